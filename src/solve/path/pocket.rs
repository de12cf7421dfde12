//! A quick look at the target's surroundings.
//!
//! A target with no route usually lies in a small pocket, and a search from the start would have to
//! fill the whole map to learn that. The 8×8 cells around the target fit in one word.

use super::blocks::{FIRST_COLUMN, LAST_COLUMN};
use crate::grid::{Grid, Position};
const FIRST_ROW: u64 = 0xff;
const LAST_ROW: u64 = FIRST_ROW << 56;

/// True only if no four-neighbour route leads from `start`, which is another cell, to `target`.
#[inline(always)]
pub(super) fn is_walled_in(walls: &Grid, target: Position, start: Position) -> bool {
    let (rows, cols) = (walls.rows(), walls.cols());
    let corner = |at: usize, length: usize| at.saturating_sub(3).min(length.saturating_sub(8));
    let (top, left) = (corner(target.0, rows), corner(target.1, cols));
    let bit = |(row, col): Position| {
        let (row, col) = (row.wrapping_sub(top), col.wrapping_sub(left));
        if row < 8 && col < 8 { 1u64 << (row * 8 + col) } else { 0 }
    };

    let (words, stride) = (walls.words(), walls.stride());
    let (first_word, last_word) = (left / 64, (left + 7).min(cols) / 64);
    let mut open = bit(start);
    for row in 0..rows.min(8) {
        let at = (top + row) * stride;
        let pair = u128::from(words[at + last_word]) << 64 | u128::from(words[at + first_word]);
        open |= (!(pair >> (left % 64)) as u64 & ((1 << cols.min(8)) - 1)) << (row * 8);
    }

    let exits = bit(start)
        | if top > 0 { FIRST_ROW } else { 0 }
        | if top + 8 < rows { LAST_ROW } else { 0 }
        | if left > 0 { FIRST_COLUMN } else { 0 }
        | if left + 8 < cols { LAST_COLUMN } else { 0 };
    let mut pocket = bit(target) & open;
    while pocket & exits == 0 {
        let sideways = (pocket & !LAST_COLUMN) << 1 | (pocket & !FIRST_COLUMN) >> 1;
        let grown = pocket | (sideways | pocket << 8 | pocket >> 8) & open;
        if grown == pocket {
            return true;
        }
        pocket = grown;
    }
    false
}
