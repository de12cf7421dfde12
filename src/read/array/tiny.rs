//! Taking tiny grids that are written as lists, straight into a [`TinyBatch`].

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::learner::GridGaps;
use crate::grid::tiny_batch::TinyBatch;
use crate::read::View;
use crate::read::vector::grid_ends::GridEnds;
use crate::read::vector::stencil::WINDOW;
use crate::read::vector::tiny::{BEHIND, Outline, TinyReader, window};
use crate::read::vector::{Gap, Layout};

/// Puts the tiny grids from an offset and line on into the batch, and returns those after them.
#[simd]
pub(super) fn fill<S: Simd, const STRIDE: usize, const TARGETS: bool>(
    simd: S,
    (layout, grid_gaps, ending): (&Layout, &GridGaps, &Gap),
    view: View,
    batch: &mut TinyBatch,
    from: (usize, u64),
) -> (usize, u64) {
    let reader = TinyReader::<S, STRIDE, TARGETS>::new(simd, layout);
    let (Some(reader), Some(lead), Some(ending)) = (reader, grid_gaps.lead.word(), ending.word())
    else {
        return from;
    };
    let (close, lines_around) =
        (grid_gaps.close.len(), grid_gaps.lead.lines + grid_gaps.close.lines);
    let mut ends = GridEnds::new(simd, layout, ending);
    reader.fill(
        view,
        from,
        grid_gaps.opening,
        batch,
        #[inline(always)]
        |at, wanted| {
            let first_cell = at + lead.length;
            let bytes = window(view.bytes, first_cell)?;
            let cols = reader.measure(bytes)?;
            let length = ends.next(view.bytes, first_cell, wanted)?.wrapping_sub(first_cell);
            let (rows, length) = (reader.rows_in(length, cols)?, length % WINDOW);
            let wrong = lead.difference(&bytes[BEHIND - lead.length..])
                | reader.wrong_close(bytes, length)
                | ending.difference(&bytes[BEHIND + length..]);
            // The reader takes no layout with a line end between cells, so the width adds none.
            let (end, lines) = (first_cell + length + close, lines_around + layout.lines(rows, 1));
            (wrong == 0).then_some(Outline { first_cell, rows, cols, end, lines })
        },
    )
}
