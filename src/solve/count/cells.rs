//! The cells whose regions are wanted, and which of them may join.

use std::ops::Range;

use fearless_simd::Simd;

use crate::grid::transpose::transpose;
use crate::grid::{Grid, Position, ValuePlanes};
use crate::simd::Level;

#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub filled: &'a Grid,
    /// If given, filled neighbours join only where these are equal.
    pub values: Option<&'a ValuePlanes>,
    /// If given, only the regions that hold one of its set cells are kept. It has the same size.
    pub holding: Option<&'a Grid>,
}

impl<'a> Cells<'a> {
    pub fn of(filled: &'a Grid) -> Self {
        Self { filled, values: None, holding: None }
    }

    /// Whether two cells join if they are neighbours.
    #[inline(always)]
    pub(super) fn are_alike(self, a: Position, b: Position) -> bool {
        let is_filled =
            |(row, col): Position| self.filled.row(row)[col / 64] >> (col % 64) & 1 == 1;
        is_filled(a) & is_filled(b) && self.have_one_value(a, b)
    }

    #[inline(always)]
    pub(super) fn have_one_value(self, a: Position, b: Position) -> bool {
        let index = |(row, col): Position| row * self.filled.cols() + col;
        self.values.is_none_or(|values| values.get(index(a)) == values.get(index(b)))
    }

    /// The cells in one word of `row` that are alike with the cell in the same column of `other`.
    #[inline(always)]
    pub(super) fn alike<S: Simd>(self, simd: S, [row, other]: [usize; 2], word: usize) -> u64 {
        let (words, stride, cols) = (self.filled.words(), self.filled.stride(), self.filled.cols());
        let both = words[row * stride + word] & words[other * stride + word];
        let Some(values) = self.values else { return both };
        both & values.equal_cells(simd, row * cols + 64 * word, other * cols + 64 * word)
    }

    /// Like [`Self::alike`], with the cell of `other` that lies one column further left.
    #[inline(always)]
    pub(super) fn alike_leftward<S: Simd>(
        self,
        simd: S,
        [row, other]: [usize; 2],
        word: usize,
    ) -> u64 {
        let (words, stride, cols) = (self.filled.words(), self.filled.stride(), self.filled.cols());
        let carry = if word == 0 { 0 } else { words[other * stride + word - 1] >> 63 };
        let both = words[row * stride + word] & (words[other * stride + word] << 1 | carry);
        let Some(values) = self.values else { return both };
        let [row, other] = [row, other].map(|row| row * cols + 64 * word);
        both & match word {
            0 => values.equal_cells(simd, row + 1, other) << 1,
            _ => values.equal_cells(simd, row, other - 1),
        }
    }
}

/// Memory for some cells in another arrangement.
#[derive(Default)]
pub(super) struct CellsCopy {
    filled: Grid,
    values: ValuePlanes,
    holding: Grid,
}

impl CellsCopy {
    pub fn transposed(&mut self, level: Level, cells: Cells) -> Cells<'_> {
        let width = cells.filled.cols();
        self.copy(
            cells,
            |to, from| transpose(level, from.words(), width, to),
            |to, from| to.copy_transposed(from, width),
        )
    }

    /// They begin at a word's edge, and end at one or with the rows.
    pub fn columns(&mut self, cells: Cells, cols: Range<usize>) -> Cells<'_> {
        self.copy(
            cells,
            |to, from| to.copy_columns(from.words().chunks_exact(from.stride()), cols.clone()),
            |to, from| to.copy_columns(from, cells.filled.cols(), cols.clone()),
        )
    }

    fn copy(
        &mut self,
        cells: Cells,
        copy_bits: impl Fn(&mut Grid, &Grid),
        copy_values: impl Fn(&mut ValuePlanes, &ValuePlanes),
    ) -> Cells<'_> {
        copy_bits(&mut self.filled, cells.filled);
        cells.holding.inspect(|marks| copy_bits(&mut self.holding, marks));
        cells.values.inspect(|values| copy_values(&mut self.values, values));
        Cells {
            filled: &self.filled,
            values: cells.values.and(Some(&self.values)),
            holding: cells.holding.and(Some(&self.holding)),
        }
    }
}
