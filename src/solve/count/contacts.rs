//! Joining runs where the labeller of set cells does not: between rows of values, across a seam,
//! and across edges that wrap.
//!
//! Comparing two rows, straight and moved one cell either way, gives three words of contacts. A
//! straight one counts only where it does not go on from the left, and a diagonal one only where
//! there is no straight one.
//!
//! ```text
//! upper      aabbbcca
//! lower      abbcabba
//! straight   ^ ^    ^
//! diagonal     . ^^^       where the right one of its two cells lies
//! ```

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::forest::{Label, union};
use super::run_index::{IndexedStrip, RunIndex};
use super::runs::{Follower, rank};
use crate::grid::{Neighbourhood, ones};

/// A row of the grid, and the starts of its strip's runs.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub row: usize,
    pub starts: &'a [u64],
}

/// Calls `touch(upper run, lower run)` at least once for each two runs that touch. Each row's runs
/// count from 1.
#[inline(always)]
pub(super) fn between_rows<S: Simd>(
    simd: S,
    cells: Cells,
    neighbourhood: Neighbourhood,
    [upper, lower]: [Row; 2],
    mut touch: impl FnMut(Label, Label),
) {
    let (mut upper_runs, mut lower_runs) = (0, 0);
    for (word, (&above, &below)) in upper.starts.iter().zip(lower.starts).enumerate() {
        let straight = cells.alike(simd, [lower.row, upper.row], word);
        let up_left = cells.alike_leftward(simd, [lower.row, upper.row], word);
        let down_left = cells.alike_leftward(simd, [upper.row, lower.row], word);
        let corners = if neighbourhood.is_diagonal() { !straight } else { 0 };
        // Moving a row's starts one cell right finds the run of the cell to the left.
        for (mut contacts, above, below) in [
            (straight & !(up_left & down_left), above, below),
            (up_left & corners, above << 1, below),
            (down_left & corners, above, below << 1),
        ] {
            while contacts != 0 {
                touch(upper_runs + rank(above, contacts), lower_runs + rank(below, contacts));
                contacts &= contacts - 1;
            }
        }
        upper_runs += above.count_ones();
        lower_runs += below.count_ones();
    }
    if neighbourhood.is_diagonal() && neighbourhood.wrap.is_horizontal() {
        let last = cells.filled.cols() - 1;
        if cells.are_alike((upper.row, 0), (lower.row, last)) {
            touch(1, lower_runs);
        }
        if cells.are_alike((upper.row, last), (lower.row, 0)) {
            touch(upper_runs, 1);
        }
    }
}

/// Joins the runs in the bottom row of `upper` with those in the top row of `lower`, and returns
/// how many sets that saves. The strips' rows count from `first_row`.
#[inline(never)]
#[simd]
pub(super) fn join_strips<S: Simd>(
    simd: S,
    cells: Cells,
    neighbourhood: Neighbourhood,
    first_row: usize,
    [upper, lower]: [&IndexedStrip; 2],
    parents: &mut [Label],
) -> Label {
    let rows = [
        Row { row: first_row + upper.row + upper.height - 1, starts: upper.starts },
        Row { row: first_row + lower.row, starts: lower.starts },
    ];
    let mut joined = 0;
    between_rows(
        simd,
        cells,
        neighbourhood,
        rows,
        #[inline(always)]
        |a, b| joined += Label::from(union(parents, upper.runs_before + a, lower.runs_before + b)),
    );
    joined
}

/// Joins the runs that touch across the left and right edge, and returns how many sets that saves.
/// The edges' cells are gathered for 64 strips at a time, so that few branches depend on them.
#[inline(never)]
#[simd]
pub(super) fn join_sides<S: Simd>(
    _: S,
    cells: Cells,
    is_diagonal: bool,
    first_row: usize,
    index: &RunIndex,
    parents: &mut [Label],
) -> Label {
    let (stride, last, before) = (cells.filled.stride(), cells.filled.cols() - 1, index.before());
    let words = &cells.filled.words()[first_row * stride..];
    let (mut joined, mut along_left, mut along_right) =
        (0, Follower::default(), Follower::default());
    for first in (0..before.len() - 1).step_by(64) {
        let [mut top_left, mut top_right, mut bottom_left, mut bottom_right] = [0u64; 4];
        for pair in before[first..before.len().min(first + 65)].windows(2).rev() {
            let (top, bottom) = (pair[0].0 * stride, (pair[1].0 - 1) * stride);
            top_left = top_left << 1 | words[top] & 1;
            bottom_left = bottom_left << 1 | words[bottom] & 1;
            top_right = top_right << 1 | words[top + last / 64] >> (last % 64) & 1;
            bottom_right = bottom_right << 1 | words[bottom + last / 64] >> (last % 64) & 1;
        }
        let corners = if is_diagonal { u64::MAX } else { 0 };
        // Each kind of contact, and whether its left and its right cell lie in the strip above.
        for (contacts, [left_up, right_up]) in [
            ((top_left | bottom_left) & (top_right | bottom_right), [0, 0]),
            (top_left & along_right.after_set(bottom_right) & corners, [0, 1]),
            (along_left.after_set(bottom_left) & top_right & corners, [1, 0]),
        ] {
            for strip in ones(contacts).map(|bit| first + bit) {
                let row = first_row + before[strip].0;
                if cells.have_one_value((row - left_up, 0), (row - right_up, last)) {
                    let (left, right) =
                        (before[strip - left_up].1 + 1, before[strip + 1 - right_up].1);
                    joined += Label::from(union(parents, left, right));
                }
            }
        }
    }
    joined
}
