//! Searching sixteen tiny maps at once: each step spreads every reached cell to its neighbours.
//!
//! ```text
//! 0 1 2 3      For routes, the cells within each distance are kept. All lanes then walk
//! 1 # # 4      back together: each waits at its target until its own steps are due, so
//! 2 3 # T      that all look for the way among the cells of the same distance.
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x16, u16x16};
use fearless_simd_macros::simd;

use super::letters::WAYS_BACK;
use super::tiny_detours;
pub(crate) use super::tiny_detours::UNREACHED;
use crate::grid::tiny_batch::{LANES, Lanes};

/// Each lane's fewest steps from its `reached` cell to a target. No map has more than `rows` rows.
#[simd]
pub(crate) fn steps<S: Simd, const DIAGONAL: bool>(
    simd: S,
    open: &Lanes,
    targets: &Lanes,
    reached: &mut Lanes,
    rows: usize,
) -> [u16; LANES] {
    if !DIAGONAL && let Some(steps) = tiny_detours::steps(simd, open, targets, reached, rows) {
        return steps;
    }
    let heights = Heights::new(simd, reached, rows);
    spread::<S, DIAGONAL>(simd, open, targets, reached, heights, None)
}

/// How many rows hold cells. Starts mostly lie in the first, so that early steps need only a few.
#[derive(Clone, Copy)]
struct Heights {
    of_starts: usize,
    of_maps: usize,
}

impl Heights {
    #[inline(always)]
    fn new<S: Simd>(simd: S, starts: &Lanes, rows: usize) -> Self {
        let mut lower = u16x16::splat(simd, 0);
        for row in 1..LANES {
            lower |= starts.row(simd, row);
        }
        Self { of_starts: if lower.simd_eq(0).all_true() { 1 } else { rows }, of_maps: rows }
    }

    #[inline(always)]
    fn within(self, steps: usize) -> usize {
        (self.of_starts + steps).min(self.of_maps).min(LANES)
    }
}

/// The routes of the last sixteen maps.
#[derive(Default)]
pub(crate) struct Routes {
    lengths: [u16; LANES],
    has_diagonals: bool,
    /// The cells within each number of steps.
    within: Vec<Lanes>,
    /// `letters[step][lane]` is one letter or two, the first in the low byte. Whatever lies beyond
    /// a lane's length means nothing.
    letters: Vec<[u16; LANES]>,
    /// Without diagonals, the same by lane: `blocks[step / LANES][lane][step % LANES]`.
    blocks: Vec<[[u8; LANES]; LANES]>,
}

impl Routes {
    /// Appends the letters of a lane's route, if it has one.
    #[inline(always)]
    pub fn append(&self, lane: usize, out: &mut Vec<u8>) {
        let (lane, first) = (lane % LANES, out.len());
        let length = usize::from(self.lengths[lane]);
        if self.has_diagonals {
            for letters in &self.letters[..length] {
                out.extend_from_slice(&letters[lane].to_le_bytes());
                out.truncate(out.len() - usize::from(letters[lane] < 256));
            }
        } else {
            // Whole blocks are copied, so that a route's length is seldom a surprise.
            for block in &self.blocks[..=length / LANES] {
                out.extend_from_slice(&block[lane]);
            }
            out.truncate(first + length);
        }
    }

    /// Walks back from each lane's end: a row, and a column as a bit.
    #[inline(always)]
    fn walk_back<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        heights: Heights,
        (mut row, mut col): (u16x16<S>, u16x16<S>),
    ) {
        let (nothing, lengths) = (u16x16::splat(simd, 0), u16x16::from_slice(simd, &self.lengths));
        let longest = usize::from(self.lengths.into_iter().fold(0, u16::max));
        self.letters.resize(self.letters.len().max(longest + LANES), [0; LANES]);
        self.has_diagonals = DIAGONAL;
        for (step, out) in self.letters[..longest].iter_mut().enumerate().rev() {
            // Each lane's row of the plane, and those above and below it.
            let (plane, mut around) = (&self.within[step], [nothing; 3]);
            let (mut above, mut cells) = (nothing, plane.row(simd, 0));
            for index in 0..heights.within(step + 1) {
                let (is_here, below) = (row.simd_eq(index as u16), plane.row(simd, index + 1));
                for (around, cells) in around.iter_mut().zip([above, cells, below]) {
                    *around = is_here.select(cells, *around);
                }
                (above, cells) = (cells, below);
            }
            let due = lengths.simd_gt(step as u16).select(col, nothing);
            let (from, beside, mut letters) = (row, [due >> 1, due, due << 1], nothing);
            for &((down, right), name) in WAYS_BACK[..if DIAGONAL { 8 } else { 4 }].iter().rev() {
                let cell = around[(down + 1) as usize] & beside[(right + 1) as usize];
                let is_shut = cell.simd_eq(0);
                (row, col) = (is_shut.select(row, from + down as u16), is_shut.select(col, cell));
                letters = is_shut.select(letters, u16x16::splat(simd, u16::from_le_bytes(name)));
            }
            letters.store_array(out);
        }
        if !DIAGONAL {
            let steps = &self.letters.as_chunks().0[..=longest / LANES];
            self.blocks.resize(self.blocks.len().max(steps.len()), [[0; LANES]; LANES]);
            for (steps, block) in steps.iter().zip(&mut self.blocks) {
                transpose_low_bytes(simd, steps, block);
            }
        }
    }
}

/// Four rounds of interleaving the first half of the rows with the second transpose sixteen.
#[inline(always)]
fn transpose_low_bytes<S: Simd>(
    simd: S,
    from: &[[u16; LANES]; LANES],
    to: &mut [[u8; LANES]; LANES],
) {
    let mut rows = [u8x16::splat(simd, 0); LANES];
    for (row, from) in rows.iter_mut().zip(from) {
        *row = u8x16::from_fn(simd, |lane| from[lane] as u8);
    }
    for _ in 0..LANES.ilog2() {
        let old = rows;
        for row in 0..LANES / 2 {
            let (upper, lower) = (old[row], old[row + LANES / 2]);
            (rows[2 * row], rows[2 * row + 1]) = (upper.zip_low(lower), upper.zip_high(lower));
        }
    }
    for (row, to) in rows.into_iter().zip(to) {
        row.store_array(to);
    }
}

/// Like [`steps`], and replaces `routes`. No lane's route depends on another lane.
#[simd]
pub(crate) fn routes<S: Simd, const DIAGONAL: bool>(
    simd: S,
    open: &Lanes,
    targets: &Lanes,
    reached: &mut Lanes,
    rows: usize,
    routes: &mut Routes,
) -> [u16; LANES] {
    let heights = Heights::new(simd, reached, rows);
    let steps =
        spread::<S, DIAGONAL>(simd, open, targets, reached, heights, Some(&mut routes.within));
    routes.lengths = steps.map(|steps| if steps == UNREACHED { 0 } else { steps });
    let (mut end_rows, mut ends) = (u16x16::splat(simd, 0), u16x16::splat(simd, 0));
    for row in 0..rows.min(LANES) {
        let hits = reached.row(simd, row) & targets.row(simd, row);
        end_rows = hits.simd_eq(0).select(end_rows, u16x16::splat(simd, row as u16));
        ends = hits.simd_eq(0).select(ends, hits);
    }
    let leftmost = ends & !(ends - 1);
    routes.walk_back::<S, DIAGONAL>(simd, heights, (end_rows, leftmost));
    steps
}

/// Spreads in each lane until it has reached a target. Keeps the cells `within` each distance.
#[inline(always)]
fn spread<S: Simd, const DIAGONAL: bool>(
    simd: S,
    open: &Lanes,
    targets: &Lanes,
    reached: &mut Lanes,
    heights: Heights,
    mut within: Option<&mut Vec<Lanes>>,
) -> [u16; LANES] {
    let nothing = u16x16::splat(simd, 0);
    let (mut steps, mut hits, mut gains) = (nothing, nothing, !nothing);
    for row in 0..heights.within(0) {
        hits |= reached.row(simd, row) & targets.row(simd, row);
    }
    let mut step = 0;
    loop {
        let is_searching = hits.simd_eq(0).select(!nothing, nothing);
        if (is_searching & gains).simd_eq(0).all_true() {
            return (steps | is_searching).to_array();
        }
        let rows = heights.within(step + 1);
        let mut kept = within.as_deref_mut().map(|within| {
            if within.len() == step {
                within.push(Lanes::default());
            }
            within[step].rows[rows] = [0; LANES];
            &mut within[step]
        });
        step += 1;
        let (mut above, mut cells) = (nothing, reached.row(simd, 0));
        (steps, gains) = (steps - is_searching, nothing);
        for row in 0..rows {
            let below = reached.row(simd, row + 1);
            let side = if DIAGONAL { above | cells | below } else { cells };
            let around = above | below | side << 1 | side >> 1;
            let grown = cells | around & open.row(simd, row) & is_searching;
            if let Some(kept) = &mut kept {
                cells.store_array(&mut kept.rows[row]);
            }
            grown.store_array(&mut reached.rows[row]);
            hits |= grown & targets.row(simd, row);
            gains |= grown ^ cells;
            (above, cells) = (cells, below);
        }
    }
}
