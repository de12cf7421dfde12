//! A route as letters: `UDLR`, and a diagonal step as two in lower case, the vertical one first.

use super::planes::is_set;
use crate::cancel::{checkpoint, checkpoint_at};
use crate::grid::{Connectivity, Neighbourhood, Position, Wrap};

/// Where a step may have come from, as (rows down, columns right), with its letters. The straight
/// ones come first.
pub(super) const WAYS_BACK: [((isize, isize), [u8; 2]); 8] = [
    ((1, 0), *b"U\0"),
    ((0, 1), *b"L\0"),
    ((-1, 0), *b"D\0"),
    ((0, -1), *b"R\0"),
    ((1, 1), *b"ul"),
    ((1, -1), *b"ur"),
    ((-1, 1), *b"dl"),
    ((-1, -1), *b"dr"),
];

/// A plane of cells for each remainder of their distance modulo 3. Neighbours' distances differ by
/// at most one, so that shows the way back. Clear rows lie between the planes.
pub(super) struct Remainders<'a> {
    pub words: &'a [u64],
    /// The bits from plane to plane, and from row to row.
    pub plane_bits: usize,
    pub pitch: usize,
}

/// Appends a route of `steps` steps to the cell with the bit `end`, found backwards. Returns the
/// bit of its start.
pub(super) fn walk_back(
    Remainders { words, plane_bits, pitch }: Remainders,
    mut end: usize,
    steps: u64,
    connectivity: Connectivity,
    letters: &mut Vec<u8>,
) -> usize {
    let offsets = WAYS_BACK.map(|((down, right), _)| (down * pitch as isize + right) as usize);
    let (first, mut plane) = (letters.len(), (steps % 3) as usize * plane_bits);
    let most_letters = if connectivity == Connectivity::Eight { 2 * steps } else { steps };
    letters.resize(first + most_letters as usize + 1, 0);
    let (backwards, mut length) = (&mut letters[first..], 0);
    // No step leads from a cell to itself, so the first is searched for.
    let (mut offset, mut names, mut width) = (0, [0; 2], 0);
    for step in 0..steps {
        checkpoint_at(step as usize);
        plane = plane.checked_sub(plane_bits).unwrap_or(2 * plane_bits);
        let leads_back = |offset: usize| is_set(words, (plane + end).wrapping_add(offset));
        if !leads_back(offset) {
            let bit = |way: usize| u32::from(leads_back(offsets[way])) << way;
            let mut ways = bit(0) | bit(1) | bit(2) | bit(3);
            if connectivity == Connectivity::Eight {
                ways |= bit(4) | bit(5) | bit(6) | bit(7);
            }
            let way = ways.trailing_zeros() as usize;
            let [one, other] = WAYS_BACK[way].1;
            (offset, width) = (offsets[way], 1 + way / 4);
            names = if way < 4 { [one, other] } else { [other, one] };
        }
        backwards[length..length + 2].copy_from_slice(&names);
        (end, length) = (end.wrapping_add(offset), length + width);
    }
    letters.truncate(first + length);
    letters[first..].reverse();
    end
}

/// Like [`walk_back`] in a map of this size, whose edges may wrap.
pub(super) fn walk_back_wrapped(
    Remainders { words, plane_bits, pitch }: Remainders,
    end: usize,
    steps: u64,
    (size, Neighbourhood { connectivity, wrap }): (Position, Neighbourhood),
    letters: &mut Vec<u8>,
) -> usize {
    let (first, mut cell) = (letters.len(), (end / pitch, end % pitch));
    for nearer in (0..steps).rev() {
        checkpoint_at(nearer as usize);
        let plane = (nearer % 3) as usize * plane_bits;
        let way_back = WAYS_BACK[..connectivity.steps().len()].iter().find_map(|&(step, names)| {
            let (row, col) = wrap.step(size, cell, step)?;
            is_set(words, plane + row * pitch + col).then_some(((row, col), names))
        });
        let names;
        (cell, names) = way_back.expect("each cell was reached from a nearer one");
        letters.extend(names.into_iter().rev().filter(|&letter| letter != 0));
    }
    letters[first..].reverse();
    cell.0 * pitch + cell.1
}

/// Makes a route through a transposed map one through the upright map.
pub(in crate::solve) fn transpose(letters: &mut [u8]) {
    for letter in letters.iter_mut() {
        *letter ^=
            if matches!(*letter, b'U' | b'L' | b'u' | b'l') { b'U' ^ b'L' } else { b'D' ^ b'R' };
    }
    if !letters.iter().fold(false, |any, letter| any | letter.is_ascii_lowercase()) {
        return;
    }
    let mut halves = letters.iter_mut().filter(|letter| letter.is_ascii_lowercase());
    while let (Some(horizontal), Some(vertical)) = (halves.next(), halves.next()) {
        std::mem::swap(horizontal, vertical);
    }
}

/// Each letter's step, as (rows down, columns right), by its low five bits.
const STEPS: [(isize, isize); 32] = {
    let mut steps = [(0, 0); 32];
    let mut way = 0;
    while way < 4 {
        let ((down, right), [letter, _]) = WAYS_BACK[way];
        steps[letter as usize % 32] = (-down, -right);
        way += 1;
    }
    steps
};

/// Writes the cells of a route in a map of this size, from `start` to its end. There is a place in
/// `out` for the start and for each step.
#[inline]
pub(crate) fn write_cells<T>(
    size: Position,
    start: Position,
    letters: &[u8],
    out: &mut [T],
    convert: impl Fn(Position) -> T,
) {
    #[cold]
    fn across(size: Position, cell: Position, step: (isize, isize)) -> Position {
        Wrap::Both.step(size, cell, step).expect("there is no border")
    }
    let (mut cell, mut letters) = (start, letters.iter());
    out[0] = convert(start);
    for places in out[1..].chunks_mut(1 << 16) {
        checkpoint();
        for place in places {
            let letter = letters.next().expect("each step has a letter");
            let mut step = STEPS[usize::from(letter % 32)];
            if letter.is_ascii_lowercase() {
                step.1 = letters.next().map_or(0, |letter| STEPS[usize::from(letter % 32)].1);
            }
            let next = (cell.0.wrapping_add_signed(step.0), cell.1.wrapping_add_signed(step.1));
            cell = if next.0 < size.0 && next.1 < size.1 { next } else { across(size, cell, step) };
            *place = convert(cell);
        }
    }
}

/// Like [`write_cells`], and replaces `cells`.
pub(crate) fn cells(size: Position, start: Position, letters: &[u8], cells: &mut Vec<Position>) {
    let halves = letters.iter().filter(|letter| letter.is_ascii_lowercase()).count();
    cells.resize(1 + letters.len() - halves / 2, start);
    write_cells(size, start, letters, cells, |cell| cell);
}
