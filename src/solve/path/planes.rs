//! Scratch bit planes, which the searches use in turn.

use std::ops::Range;

use bitvec::vec::BitVec;

use crate::grid::{Grid, Position, ensure_words};

#[derive(Default)]
pub(super) struct Planes(BitVec<u64>);

impl Planes {
    /// `count` clear planes, one after the other. Each holds the grid's rows between two more.
    #[inline(always)]
    pub fn cleared(&mut self, grid: &Grid, count: usize) -> &mut [u64] {
        let (words, was_used) = (count * (grid.rows() + 2) * grid.stride(), !self.0.is_empty());
        ensure_words(&mut self.0, words);
        let planes = &mut self.0.as_raw_mut_slice()[..words];
        if was_used {
            planes.fill(0);
        }
        planes
    }

    /// Gives a giant map's planes back, before a search that needs other memory.
    pub fn free_if_large(&mut self) {
        if self.0.len() > 1 << 26 {
            *self = Self::default();
        }
    }
}

/// From a cell's bit in a grid's words to its row and column, without a division.
#[derive(Clone, Copy, Default)]
pub(super) struct Positions {
    pitch: usize,
    /// 2⁶³ over the stride, rounded up: exact while words times stride are fewer than that.
    reciprocal: u64,
}

impl Positions {
    pub fn of(grid: &Grid) -> Self {
        Self { pitch: 64 * grid.stride(), reciprocal: (1u64 << 63).div_ceil(grid.stride() as u64) }
    }

    #[inline(always)]
    pub fn get(self, bit: usize) -> Position {
        let row = ((u128::from(self.reciprocal) * (bit / 64 * 2) as u128) >> 64) as usize;
        (row, bit - row * self.pitch)
    }
}

/// Whether a bit of a plane is set. All beyond its end are clear.
#[inline(always)]
pub(super) fn is_set(plane: &[u64], bit: usize) -> bool {
    plane.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

/// Each word of the grid, with its open cells set.
#[inline(always)]
pub(super) fn write_open<T>(walls: &Grid, open: &mut [T], convert: impl Fn(u64) -> T) {
    write_open_rows(walls, 0..walls.rows(), open, convert);
}

#[inline(always)]
pub(super) fn write_open_rows<T>(
    walls: &Grid,
    rows: Range<usize>,
    open: &mut [T],
    convert: impl Fn(u64) -> T,
) {
    let (words, stride) = (walls.rows_in(rows), walls.stride());
    let inside = if stride == 1 { walls.last_word_mask() } else { !0 };
    open.iter_mut().zip(words).for_each(|(open, wall)| *open = convert(!wall & inside));
    if stride > 1 {
        for last in (stride - 1..words.len()).step_by(stride) {
            open[last] = convert(!words[last] & walls.last_word_mask());
        }
    }
}
