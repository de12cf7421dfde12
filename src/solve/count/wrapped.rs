//! Counting the regions of a grid whose edges wrap, after [shrinking](super::shrink) it.
//!
//! Shrinking must leave the edges as they are, or they would no longer fit each other. It can spare
//! the top and bottom row by itself. Change creeps one column to the right in each pass, so that
//! many copies of the first and of the last column shield the sides. Those on the left are worn
//! away, and cut off again. Repeating a column changes no count.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::shrink::{PASSES, Shrinker, worthwhile_passes};
use crate::grid::Grid;
use crate::simd::Level;

#[derive(Default)]
pub(super) struct WrappedShrinker {
    shrinker: Shrinker,
    wide: Grid,
    shrunk: Grid,
}

impl WrappedShrinker {
    /// Returns the regions that vanished, and a grid that holds the others, however it wraps.
    pub fn shrink<'a>(
        &'a mut self,
        level: Level,
        grid: &'a Grid,
        diagonal: bool,
    ) -> (u64, &'a Grid) {
        dispatch!(level, simd => match diagonal {
            true => self.shrink_as::<_, true>(simd, grid),
            false => self.shrink_as::<_, false>(simd, grid),
        })
    }

    #[inline(always)]
    fn shrink_as<'a, S: Simd, const DIAGONAL: bool>(
        &'a mut self,
        simd: S,
        grid: &'a Grid,
    ) -> (u64, &'a Grid) {
        if worthwhile_passes::<DIAGONAL>(grid.words(), grid.stride()) == 0 {
            return (0, grid);
        }
        let Self { shrinker, wide, shrunk } = self;
        widen(simd, grid, wide);
        let (vanished, words) =
            shrinker.shrink::<S, DIAGONAL>(simd, wide.words(), wide.stride(), true);
        shrunk.reset(words.len() / wide.stride(), grid.cols() + PASSES);
        cut_off_left(simd, words, wide.stride(), shrunk);
        (vanished, shrunk)
    }
}

#[simd]
fn widen<S: Simd>(_: S, grid: &Grid, wide: &mut Grid) {
    const COPIES: u64 = (1 << PASSES) - 1;
    wide.reset(grid.rows(), grid.cols() + 2 * PASSES);
    let (stride, last, end) = (wide.stride(), grid.cols() - 1, grid.cols() + PASSES);
    let (from, to) = (grid.words(), wide.words_mut());
    for (from, to) in rows_together(from, grid.stride(), to, stride) {
        to[0] = from[0] << PASSES;
        for ((to, word), before) in to[1..].iter_mut().zip(&from[1..]).zip(from) {
            *to = word << PASSES | before >> (64 - PASSES);
        }
        if let Some(further) = to.get_mut(from.len()) {
            *further = from[from.len() - 1] >> (64 - PASSES);
        }
    }
    for (row, wide) in from.chunks_exact(grid.stride()).zip(to.chunks_exact_mut(stride)) {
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
