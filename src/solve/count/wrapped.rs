//! [Shrinking](super::shrink) a grid, or a part of one, whose edges meet others.
//!
//! Shrinking must leave the edges as they are, or they would no longer fit each other. It can spare
//! the top and bottom row by itself. Change creeps one column to the right in each pass, so that
//! many copies of the first and of the last column shield the sides. Those on the left are worn
//! away, and cut off again. Repeating a column changes no count.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::band_regions::Task;
use super::shrink::{PASSES, Shrinker, worthwhile_passes};
use crate::grid::Grid;

#[derive(Default)]
pub(super) struct WrappedShrinker {
    shrinker: Shrinker,
    wide: Grid,
    shrunk: Grid,
}

impl WrappedShrinker {
    /// Returns the regions that vanish from some rows, and a grid that holds the others and has the
    /// same edges, with copies of the top row and the last column. `None` if that would not pay.
    pub fn shrink(&mut self, task: &Task, rows: Range<usize>) -> Option<(u64, &Grid)> {
        let (words, cols) = (task.cells.filled.rows_in(rows), task.cells.filled.cols());
        let vanished = dispatch!(task.level, simd => match task.neighbourhood.is_diagonal() {
            true => self.shrink_as::<_, true>(simd, words, cols),
            false => self.shrink_as::<_, false>(simd, words, cols),
        })?;
        Some((vanished, &self.shrunk))
    }

    #[inline(always)]
    fn shrink_as<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        cols: usize,
    ) -> Option<u64> {
        if worthwhile_passes::<DIAGONAL>(words, cols / 64 + 1) == 0 {
            return None;
        }
        let Self { shrinker, wide, shrunk } = self;
        widen(simd, words, cols, wide);
        let (vanished, words) =
            shrinker.shrink::<S, DIAGONAL>(simd, wide.words(), wide.stride(), true);
        shrunk.reset(words.len() / wide.stride(), cols + PASSES);
        cut_off_left(simd, words, wide.stride(), shrunk);
        Some(vanished)
    }
}

#[simd]
fn widen<S: Simd>(_: S, from: &[u64], cols: usize, wide: &mut Grid) {
    const COPIES: u64 = (1 << PASSES) - 1;
    let from_stride = cols / 64 + 1;
    wide.reset(from.len() / from_stride, cols + 2 * PASSES);
    let (stride, last, end) = (wide.stride(), cols - 1, cols + PASSES);
    let to = wide.words_mut();
    for (from, to) in rows_together(from, from_stride, to, stride) {
        to[0] = from[0] << PASSES;
        for ((to, word), before) in to[1..].iter_mut().zip(&from[1..]).zip(from) {
            *to = word << PASSES | before >> (64 - PASSES);
        }
        if let Some(further) = to.get_mut(from.len()) {
            *further = from[from.len() - 1] >> (64 - PASSES);
        }
    }
    for (row, wide) in from.chunks_exact(from_stride).zip(to.chunks_exact_mut(stride)) {
        let [first_cells, last_cells] = [row[0], row[last / 64] >> (last % 64)]
            .map(|word| select_unpredictable(word & 1 == 1, COPIES, 0));
        wide[0] |= first_cells;
        wide[end / 64] |= last_cells << (end % 64);
        if end / 64 + 1 < stride {
            wide[stride - 1] |= last_cells >> 1 >> (63 - end % 64);
        }
    }
}

#[simd]
fn cut_off_left<S: Simd>(_: S, words: &[u64], stride: usize, narrow: &mut Grid) {
    let (narrow_stride, mask) = (narrow.stride(), narrow.last_word_mask());
    let to = narrow.words_mut();
    for (from, to) in rows_together(words, stride, to, narrow_stride) {
        to[to.len() - 1] = from[to.len() - 1] >> PASSES;
        for ((to, word), next) in to.iter_mut().zip(from).zip(&from[1..]) {
            *to = word >> PASSES | next << (64 - PASSES);
        }
    }
    to.chunks_exact_mut(narrow_stride).for_each(|row| row[narrow_stride - 1] &= mask);
}

/// The rows of two grids in pairs. If they have the same stride, all come as one, which the
/// compiler can shift by vectors.
#[inline(always)]
fn rows_together<'a>(
    from: &'a [u64],
    from_stride: usize,
    to: &'a mut [u64],
    to_stride: usize,
) -> impl Iterator<Item = (&'a [u64], &'a mut [u64])> {
    let rows = if from_stride == to_stride { from.len() / from_stride } else { 1 };
    from.chunks(rows * from_stride).zip(to.chunks_mut(rows * to_stride))
}
