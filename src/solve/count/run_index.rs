//! Where each run of some rows begins, so that a popcount finds the run of any cell.
//!
//! The labeller of set cells and that of equal values cut rows into different [strips] and runs.
//! All that follows them reads this index, and so serves both.
//!
//! [strips]: super::strips

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::forest::Label;
use super::runs::Follower;
use super::strips::{Strips, checkpoint_if_wide};
use crate::grid::ValuePlanes;
use crate::sys::pages::lengthen;

#[derive(Default)]
pub(super) struct RunIndex {
    stride: usize,
    before: Vec<(usize, Label)>,
    /// A row of words for each strip; it may be longer than they need.
    starts: Vec<u64>,
}

/// Rows that share their runs. All of them but the first equal `bottom`.
#[derive(Clone, Copy)]
pub(super) struct IndexedStrip<'a> {
    /// The first row, counted from the first that was indexed.
    pub row: usize,
    pub height: usize,
    pub top: &'a [u64],
    pub bottom: &'a [u64],
    pub starts: &'a [u64],
    /// Its runs are those after `runs_before`, up to and with `last_run`.
    pub runs_before: Label,
    pub last_run: Label,
}

impl IndexedStrip<'_> {
    /// The runs in the first and the last of so many columns; 0 where there is none.
    #[inline(always)]
    pub fn outer_runs(&self, cols: usize) -> [Label; 2] {
        let is_set = |col: usize| (self.top[col / 64] | self.bottom[col / 64]) >> (col % 64) & 1;
        [(self.runs_before + 1) * is_set(0) as Label, self.last_run * is_set(cols - 1) as Label]
    }
}

impl RunIndex {
    /// Indexes the runs of set cells in one or more rows, as the labeller numbers them.
    #[inline(always)]
    pub fn of_set_cells<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        stride: usize,
    ) {
        self.restart(words.len(), stride);
        // A constant stride unrolls the loop along a row.
        match stride {
            1 => index_set_cells::<S, DIAGONAL, 1>(simd, self, words),
            2 => index_set_cells::<S, DIAGONAL, 2>(simd, self, words),
            _ => index_set_cells::<S, DIAGONAL, 0>(simd, self, words),
        }
    }

    /// Indexes the runs of equal values. A strip is a row, and those that repeat it.
    #[inline(always)]
    pub fn of_values<S: Simd>(
        &mut self,
        simd: S,
        cells: Cells,
        values: &ValuePlanes,
        rows: Range<usize>,
    ) {
        let (filled, cols, stride) = (cells.filled, cells.filled.cols(), cells.filled.stride());
        self.restart(rows.len() * stride, stride);
        let mut runs = 0;
        for row in rows.clone() {
            checkpoint_if_wide(stride);
            if row > rows.start
                && filled.row(row) == filled.row(row - 1)
                && values.repeats(row * cols, (row - 1) * cols, cols)
            {
                continue;
            }
            let starts = &mut self.starts[self.before.len() * stride..][..stride];
            self.before.push((row - rows.start, runs));
            for (word, (starts, set)) in starts.iter_mut().zip(filled.row(row)).enumerate() {
                *starts = set & !cells.alike_leftward(simd, [row, row], word);
                runs += starts.count_ones();
            }
        }
        self.before.push((rows.len(), runs));
    }

    #[inline(always)]
    fn restart(&mut self, words: usize, stride: usize) {
        self.stride = stride;
        self.before.clear();
        lengthen(&mut self.starts, words);
    }

    #[inline(always)]
    pub fn runs(&self) -> Label {
        self.before.last().map_or(0, |before| before.1)
    }

    /// The rows and the runs before each strip, and after the last.
    #[inline(always)]
    pub fn before(&self) -> &[(usize, Label)] {
        &self.before
    }

    /// `words` are the rows that were indexed.
    #[inline(always)]
    pub fn strips<'a>(&'a self, words: &'a [u64]) -> IndexedStrips<'a> {
        IndexedStrips { stride: self.stride, before: &self.before, starts: &self.starts, words }
    }

    /// The first strip and the last.
    #[inline]
    pub fn ends<'a>(&'a self, words: &'a [u64]) -> [IndexedStrip<'a>; 2] {
        let (all, last) = (self.strips(words), self.before.len() - 2);
        [all.get(0), all.get(last)]
    }
}

/// A closure in a library's adapter would not always be inlined, and then lack the vector instructions.
pub(super) struct IndexedStrips<'a> {
    stride: usize,
    before: &'a [(usize, Label)],
    starts: &'a [u64],
    words: &'a [u64],
}

impl<'a> IndexedStrips<'a> {
    #[inline(always)]
    fn get(&self, strip: usize) -> IndexedStrip<'a> {
        let Self { stride, before, starts, words } = *self;
        let ((row, runs_before), (end, last_run)) = (before[strip], before[strip + 1]);
        IndexedStrip {
            row,
            height: end - row,
            top: &words[row * stride..][..stride],
            bottom: &words[(end - 1) * stride..][..stride],
            starts: &starts[strip * stride..][..stride],
            runs_before,
            last_run,
        }
    }
}

impl<'a> Iterator for IndexedStrips<'a> {
    type Item = IndexedStrip<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.before.len() < 2 {
            return None;
        }
        checkpoint_if_wide(self.stride);
        let strip = self.get(0);
        (self.before, self.starts) = (&self.before[1..], &self.starts[self.stride..]);
        Some(strip)
    }
}

#[inline(never)]
#[simd]
fn index_set_cells<S: Simd, const DIAGONAL: bool, const STRIDE: usize>(
    _: S,
    index: &mut RunIndex,
    words: &[u64],
) {
    let stride = if STRIDE == 0 { index.stride } else { STRIDE };
    let (mut row, mut runs) = (0, 0);
    let strips = Strips::<DIAGONAL>::new(words, stride).with_heights();
    for ((strip, height), starts) in strips.zip(index.starts.chunks_exact_mut(stride)) {
        index.before.push((row, runs));
        let (mut follower, top, bottom) =
            (Follower::default(), &strip.top[..stride], &strip.bottom[..stride]);
        for word in 0..stride {
            starts[word] = follower.starts(top[word] | bottom[word]);
            runs += starts[word].count_ones();
        }
        row += height;
    }
    index.before.push((row, runs));
}
