//! From a byte a cell to a bit a cell, and back.
//!
//! One shuffle looks 64 bytes up in a table of sixteen entries, and two comparisons make words of it.
//!
//! ```text
//! bytes     0 1 2 1 0 77
//! classes   0 1 2 1 0 2       with a map's table
//! set       0 1 0 1 0 0
//! other     0 0 1 0 0 1       looked at one by one
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, mask8x64, u8x16, u8x64, u64x8};
use fearless_simd_macros::simd;

use super::bits::{Grid, ones};
use super::neighbours::Position;
use crate::simd::Level;
use crate::sys::prefetch::prefetch;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ByteClass {
    Clear,
    Set,
    Other,
}

/// The class of each byte; the last entry is for all from 15 on.
pub(crate) type ByteClasses = [ByteClass; 16];

/// Narrow rows are stored a block at a time, which may end this far past the last.
const SPARE_WORDS: usize = 64 + 8;

/// The processor's own prefetching stops at each page's end, and while a grid is being solved.
const AHEAD: usize = 4096;

impl Grid {
    /// A grid from its cells, row after row, where any byte but 0 is set. `None` unless there are
    /// exactly `rows * cols`.
    ///
    /// ```
    /// use gridmill::Grid;
    ///
    /// let grid = Grid::from_bytes(2, 3, &[0, 255, 0, 1, 0, 0]).unwrap();
    /// assert!(grid.get(0, 1) && grid.get(1, 0) && !grid.get(1, 1));
    /// ```
    pub fn from_bytes(rows: usize, cols: usize, cells: &[u8]) -> Option<Self> {
        rows.checked_mul(cols).filter(|&length| length == cells.len())?;
        let classes =
            std::array::from_fn(|byte| if byte == 0 { ByteClass::Clear } else { ByteClass::Set });
        let mut grid = Self::new(0, cols);
        grid.append_bytes(Level::new(), cells, rows, &classes, &mut Vec::new());
        Some(grid)
    }

    /// Writes 1 for each set cell of these rows and 0 for the others, row after row. Up to 63 bytes
    /// behind them may change too.
    pub(crate) fn write_bytes(&self, level: Level, rows: Range<usize>, out: &mut [u8]) {
        dispatch!(level, simd => for (row, words) in self.rows_in(rows).chunks(self.stride()).enumerate() {
            for (first, &word) in (0..self.cols()).step_by(64).zip(words) {
                let [one, nothing] = [u8x64::splat(simd, 1), u8x64::splat(simd, 0)];
                let bytes = mask8x64::from_bitmask(simd, word).select(one, nothing);
                // What spills over the row's end is overwritten by the next.
                let rest = &mut out[row * self.cols() + first..];
                match rest.first_chunk_mut() {
                    Some(whole) => bytes.store_array(whole),
                    None => rest.copy_from_slice(&bytes.to_array()[..rest.len()]),
                }
            }
        });
    }

    /// Adds so many rows from the start of `bytes`, which is faster if 64 more follow them. Cells of
    /// another class stay clear, and are added to `others` with their row in `bytes`.
    pub(crate) fn append_bytes(
        &mut self,
        level: Level,
        bytes: &[u8],
        rows: usize,
        classes: &ByteClasses,
        others: &mut Vec<Position>,
    ) {
        let (cols, words) = (self.cols(), rows * self.stride());
        let out = self.room(words + SPARE_WORDS);
        dispatch!(level, simd => match cols {
            1..=32 => pack_narrow(simd, bytes, cols, classes, out, rows, others),
            _ => pack(simd, bytes, cols, classes, &mut out[..words], others),
        });
        self.admit(rows);
    }
}

#[simd]
fn pack<S: Simd>(
    simd: S,
    bytes: &[u8],
    cols: usize,
    classes: &ByteClasses,
    out: &mut [u64],
    others: &mut Vec<Position>,
) {
    let (table, stride, last_mask) = (table(simd, classes), cols / 64 + 1, (1 << (cols % 64)) - 1);
    for (row, out) in out.chunks_exact_mut(stride).enumerate() {
        for (word, out) in out.iter_mut().enumerate() {
            prefetch(bytes, row * cols + 64 * word + AHEAD);
            let (set, other) = classify(table, &bytes[row * cols + 64 * word..]);
            let mask = if word + 1 < stride { u64::MAX } else { last_mask };
            *out = set & mask;
            if other & mask != 0 {
                note(others, (row, 64 * word), usize::MAX, other & mask);
            }
        }
    }
}

/// As many rows at once as 64 bytes hold; each is shifted out of their one word.
#[simd]
fn pack_narrow<S: Simd>(
    simd: S,
    bytes: &[u8],
    cols: usize,
    classes: &ByteClasses,
    out: &mut [u64],
    rows: usize,
    others: &mut Vec<Position>,
) {
    let (table, at_once) = (table(simd, classes), 64 / cols);
    let shifts = u64x8::from_fn(simd, |lane| (lane * cols % 64) as u64);
    for first in (0..rows).step_by(at_once) {
        let (mut set, other) = classify(table, &bytes[first * cols..]);
        for out in out[first..][..at_once.next_multiple_of(8)].as_chunks_mut().0 {
            ((u64x8::splat(simd, set) >> shifts) & ((1 << cols) - 1)).store_array(out);
            set = set.wrapping_shr(8 * cols as u32);
        }
        let other = other & u64::MAX >> (64 - at_once.min(rows - first) * cols);
        if other != 0 {
            note(others, (first, 0), cols, other);
        }
    }
}

#[inline(always)]
fn table<S: Simd>(simd: S, classes: &ByteClasses) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array(simd, classes.map(|class| class as u8)))
}

/// The set and the other cells among the first 64 bytes.
#[inline(always)]
fn classify<S: Simd>(table: u8x64<S>, bytes: &[u8]) -> (u64, u64) {
    let block = match bytes.first_chunk() {
        Some(block) => u8x64::load_array_ref(table.simd, block),
        None => u8x64::load_array(table.simd, padded(bytes)),
    };
    let found = table.swizzle_dyn_within_blocks(block.min(u8x64::splat(table.simd, 15)));
    let (set, other) = (found.simd_eq(ByteClass::Set as u8), found.simd_eq(ByteClass::Other as u8));
    (set.to_bitmask(), other.to_bitmask())
}

#[cold]
pub(super) fn padded(bytes: &[u8]) -> [u8; 64] {
    let mut block = [0; 64];
    block[..bytes.len()].copy_from_slice(bytes);
    block
}

/// `cells` go on in the next row after every `cols` of them.
#[cold]
fn note(others: &mut Vec<Position>, (row, first): Position, cols: usize, cells: u64) {
    others.extend(ones(cells).map(|bit| (row + bit / cols, first + bit % cols)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd;

    #[test]
    fn packing_agrees_with_a_lookup_for_each_cell() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for level in simd::levels().into_iter().cycle().take(2000) {
            let (rows, cols) = if rng.bool() { (6, 200) } else { (150, 35) };
            let (rows, cols) = (rng.usize(..rows), rng.usize(..cols));
            let classes = [(); 16]
                .map(|()| [ByteClass::Clear, ByteClass::Set, ByteClass::Other][rng.usize(..3)]);
            let length = rows * cols + rng.usize(..70);
            let bytes: Vec<u8> = (0..length).map(|_| rng.u8(..) >> rng.u8(..8)).collect();
            let class =
                |row: usize, col: usize| classes[usize::from(bytes[row * cols + col].min(15))];
            let (mut grid, mut others) = (Grid::new(0, cols), Vec::new());
            grid.append_bytes(level, &bytes, rows, &classes, &mut others);
            assert_eq!(
                grid,
                Grid::from_fn(rows, cols, |row, col| class(row, col) == ByteClass::Set)
            );
            let expected =
                Grid::from_fn(rows, cols, |row, col| class(row, col) == ByteClass::Other);
            assert!(others.into_iter().eq(expected.set_cells()));
        }
    }
}
