//! Filling in a maze's dead ends, 512 cells at a time, before it is searched cell by cell.
//!
//! No shortest route passes a cell with only one open neighbour. Each pass fills all such cells,
//! which costs as much as searching a few of them.
//!
//! ```text
//! S . . . .      S . . . #      S . . . #
//! # . # . #  →   # . # . #  →   # # # . #
//! # . # T #      # # # T #      # # # T #
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, u64x8};
use fearless_simd_macros::simd;

use super::planes::write_open_rows;
use crate::grid::{Grid, Position};
use crate::simd::Level;

/// Words in a vector.
const LANES: usize = 8;

/// It is even. Further passes fill too few cells to pay.
const PASSES: usize = 6;

/// Two planes of open cells, each behind a margin, which the passes write in turn.
#[derive(Default)]
pub(super) struct DeadEnds([Vec<u64>; 2]);

impl DeadEnds {
    /// The words of some rows, with at least those cells set that lie on a shortest route between
    /// the `ends`. Those count as open, and no other wall is set.
    pub fn fill(
        &mut self,
        level: Level,
        walls: &Grid,
        rows: Range<usize>,
        ends: [Position; 2],
    ) -> &[u64] {
        let stride = walls.stride();
        let (margin, words) = (stride + 1, rows.len() * stride);
        // Any cell of the other rows may be open.
        let [above, below] =
            [rows.start > 0, rows.end < walls.rows()].map(|is| if is { !0 } else { 0 });
        for plane in &mut self.0 {
            plane.resize(words + 2 * margin + LANES, 0);
            plane[..margin].fill(above);
            plane[margin + words..].fill(below);
        }
        let [open, other] = &mut self.0;
        write_open_rows(walls, rows.clone(), &mut open[margin..], |word| word);
        let ends = ends.map(|(row, col)| match rows.contains(&row) {
            true => (margin + (row - rows.start) * stride + col / 64, 1 << (col % 64)),
            false => (0, 0),
        });
        ends.into_iter().for_each(|(word, bit)| open[word] |= bit);
        dispatch!(level, simd => fill(simd, open, other, stride, ends));
        &open[margin..][..words]
    }
}

#[simd]
fn fill<S: Simd>(
    simd: S,
    open: &mut [u64],
    other: &mut [u64],
    stride: usize,
    ends: [(usize, u64); 2],
) {
    for _ in 0..PASSES / 2 {
        pass(simd, open, other, stride, ends);
        pass(simd, other, open, stride, ends);
    }
}

#[inline(always)]
fn pass<S: Simd>(simd: S, from: &[u64], to: &mut [u64], stride: usize, ends: [(usize, u64); 2]) {
    let length = (from.len() - 2 * (stride + 1)) / LANES;
    let vectors = |first: usize| &from[first..].as_chunks::<LANES>().0[..length];
    let [above, before, here, after, below] =
        [1, stride, stride + 1, stride + 2, 2 * stride + 1].map(vectors);
    let out = &mut to[stride + 1..].as_chunks_mut::<LANES>().0[..length];
    for index in 0..length {
        let (up, down) = (
            u64x8::load_array_ref(simd, &above[index]),
            u64x8::load_array_ref(simd, &below[index]),
        );
        let cells = u64x8::load_array_ref(simd, &here[index]);
        let left = cells << 1 | u64x8::load_array_ref(simd, &before[index]) >> 63;
        let right = cells >> 1 | u64x8::load_array_ref(simd, &after[index]) << 63;
        (cells & (up & down | left & right | (up | down) & (left | right)))
            .store_array(&mut out[index]);
    }
    ends.into_iter().for_each(|(word, bit)| to[word] |= bit);
}
