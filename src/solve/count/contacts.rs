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

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::forest::{Label, union};
use super::label::Labeller;
use super::links::{LINKS_AT_ONCE, Link, follow};
use super::run_index::RunIndex;
use super::runs::{Follower, rank};
use crate::grid::{Neighbourhood, ones};

/// A row of the grid, and the starts of its strip's runs.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub row: usize,
    pub starts: &'a [u64],
}

/// One word's straight contacts, those up to the left, and those down to the left. Each kind comes
/// with the starts by which it finds its upper and its lower run.
#[inline(always)]
fn in_word<S: Simd>(
    simd: S,
    cells: Cells,
    is_diagonal: bool,
    [upper, lower]: [usize; 2],
    word: usize,
    [above, below]: [u64; 2],
) -> [(u64, [u64; 2]); 3] {
    let straight = cells.alike(simd, [lower, upper], word);
    let up_left = cells.alike_leftward(simd, [lower, upper], word);
    let down_left = cells.alike_leftward(simd, [upper, lower], word);
    let corners = if is_diagonal { !straight } else { 0 };
    // Moving a row's starts one cell right finds the run of the cell to the left.
    [
        (straight & !(up_left & down_left), [above, below]),
        (up_left & corners, [above << 1, below]),
        (down_left & corners, [above, below << 1]),
    ]
}

/// Builds the forest of the runs of equal values in some `rows`, and returns the number of its trees.
#[inline(never)]
#[simd]
pub(super) fn label_values<S: Simd>(
    simd: S,
    cells: Cells,
    is_diagonal: bool,
    rows: Range<usize>,
    index: &RunIndex,
    labeller: &mut Labeller,
) -> Label {
    let (parents, links) = (&mut labeller.parents, &mut *labeller.links);
    let (words, mut joined, mut count) = (cells.filled.rows_in(rows.clone()), 0, 0);
    parents.clear();
    for (upper, lower) in index.strips(words).zip(index.strips(words).skip(1)) {
        let (row, mut runs_before) =
            (rows.start + lower.row, [upper.runs_before, lower.runs_before]);
        for (word, (&above, &below)) in upper.starts.iter().zip(lower.starts).enumerate() {
            let [straight, up_left, down_left] =
                in_word(simd, cells, is_diagonal, [row - 1, row], word, [above, below]);
            // A corner beside a straight contact repeats it. A contact where a run starts is its first,
            // and must come before its merges.
            for ((contacts, starts), if_first, if_new) in
                [(up_left, below, below), (straight, below, !0), (down_left, 0, above)]
            {
                let (firsts, merges) = (contacts & if_first, contacts & if_new & !if_first);
                links[count % LINKS_AT_ONCE] = Link { starts, runs_before, firsts, merges };
                count += usize::from(firsts | merges != 0);
            }
            runs_before =
                [runs_before[0] + above.count_ones(), runs_before[1] + below.count_ones()];
            if count + 3 > LINKS_AT_ONCE {
                joined += follow(simd, parents, runs_before[1], &mut links[..count]);
                count = 0;
            }
        }
    }
    index.runs() - joined - follow(simd, parents, index.runs(), &mut links[..count])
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
        let is_diagonal = neighbourhood.is_diagonal();
        for (mut contacts, [above, below]) in
            in_word(simd, cells, is_diagonal, [upper.row, lower.row], word, [above, below])
        {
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

/// Joins the runs of a grid's last strip with those of its first, and returns how many sets that saves.
#[inline(never)]
#[simd]
pub(super) fn join_ends<S: Simd>(
    simd: S,
    cells: Cells,
    neighbourhood: Neighbourhood,
    index: &RunIndex,
    parents: &mut [Label],
) -> Label {
    let [lower, upper] = index.ends(cells.filled.words());
    let rows = [
        Row { row: cells.filled.rows() - 1, starts: upper.starts },
        Row { row: 0, starts: lower.starts },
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
