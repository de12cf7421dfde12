//! The letter and the colour of each tile.

use super::scene::Tile;

const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Colours of the 256 that terminals share, ordered so that deposits with close numbers, which
/// often lie close together, differ in hue.
#[rustfmt::skip]
const DEPOSITS: [u8; 37] = [
    203, 39, 220, 77, 171, 208, 44, 211, 148, 99, 173, 33, 227, 35, 198, 117, 214, 141, 85, 160,
    69, 186, 164, 37, 216, 112, 63, 218, 178, 51, 168, 157, 129, 166, 153, 70, 183,
];

impl Tile {
    pub fn letter(self) -> char {
        match self {
            Self::Ground => '.',
            Self::Deposit(number) => char::from(LETTERS[usize::from(number) % LETTERS.len()]),
            Self::Wall => '#',
            Self::Explored => '-',
            Self::Route => 'o',
            Self::Start => 'S',
            Self::Target => 'T',
        }
    }

    /// A number in the terminal's palette of 256.
    pub fn colour(self) -> u8 {
        match self {
            Self::Ground => 234,
            Self::Deposit(number) => DEPOSITS[usize::from(number) % DEPOSITS.len()],
            Self::Wall => 246,
            Self::Explored => 24,
            Self::Route => 220,
            Self::Start => 46,
            Self::Target => 196,
        }
    }
}

/// Red, green and blue of a terminal colour from 16 on: a cube of six levels, then 24 greys.
pub(super) fn rgb(colour: u8) -> [u8; 3] {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    match colour {
        ..16 => [0; 3],
        16..232 => [36, 6, 1].map(|place| LEVELS[usize::from((colour - 16) / place % 6)]),
        232.. => [8 + 10 * (colour - 232); 3],
    }
}
