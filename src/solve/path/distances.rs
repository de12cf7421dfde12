//! Each cell's steps from the nearest start, and the most of them.
//!
//! Picking a front's few cells out of its many words would cost more than finding it. So the steps
//! are kept as planes of their binary digits: a front joins a few planes, whole vectors at a time,
//! and at the end each word of the planes becomes 64 numbers. One more than the steps is kept, so
//! that a cell in no plane comes out as -1.
//!
//! ```text
//! steps    0 1 2 # .
//! ones     1 0 1 0 0
//! twos     0 1 1 0 0
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, mask8x64, u8x64, u64x8};
use fearless_simd_macros::simd;

use super::breadth_first::{AnyReached, BreadthFirst, Reached, Use};
use super::planes::Positions;
use super::queue::ReachedCells;
use crate::cancel::checkpoint;
use crate::grid::{Grid, Map, Position, ones};
use crate::simd::Level;

/// The steps until every open cell is reached; `None` if one never is.
pub(super) fn farthest(search: &mut BreadthFirst, map: &Map, is_diagonal: bool) -> Option<u64> {
    match has_a_walled_in_cell(map, is_diagonal) {
        true => None,
        false => reach_all(search, map, Use::LookedAt, &mut |_| {}),
    }
}

/// A start on a wall has no distance, and so reaches nothing.
fn open_starts(map: &Map) -> impl Iterator<Item = Position> {
    map.starts().filter(|&(row, col)| !map.grid.get(row, col))
}

/// Like [`farthest`], and shows `visit` all cells that are reached, but for the starts.
fn reach_all(
    search: &mut BreadthFirst,
    map: &Map,
    usage: Use,
    visit: &mut dyn FnMut(AnyReached),
) -> Option<u64> {
    if map.grid.rows() * map.grid.cols() == 0 {
        return Some(0);
    }
    let mut farthest = 0;
    search.search(&map.grid, open_starts(map), usage, |reached| {
        farthest = match reached {
            Reached::Front { steps, .. } => steps,
            Reached::Cells(cells) => cells.iter().next_back().map_or(farthest, |cell| cell.1),
            Reached::Blocks(blocks) => blocks.most_steps(),
        };
        visit(reached);
        None::<()>
    });
    (!search.has_missed_a_cell()).then_some(farthest)
}

/// True only if an open cell that is no start has walls all around it. A map that cannot be reached
/// whole mostly has one, and this look costs about as much as a few levels of a search.
fn has_a_walled_in_cell(map: &Map, is_diagonal: bool) -> bool {
    let (walls, stride) = (map.grid.words(), map.grid.stride());
    walls.windows(2 * stride + 1).enumerate().any(|(above, rows)| {
        let (row, upright) = (rows[stride], rows[0] & rows[2 * stride]);
        let side = if is_diagonal { row & upright } else { row };
        let cell = |bit| (above / stride + 1, above % stride * 64 + bit);
        ones(!row & upright & side << 1 & side >> 1).any(|bit| !map.is_start(cell(bit)))
    })
}

/// The planes, each as long as the map's words, lowest digit first.
#[derive(Default)]
pub(super) struct StepBits(Vec<u64>);

impl StepBits {
    /// Like [`farthest`], and writes each cell's steps.
    pub fn distances(
        &mut self,
        level: Level,
        search: &mut BreadthFirst,
        map: &Map,
        out: &mut [i32],
    ) -> Option<u64> {
        let (walls, planes) = (&map.grid, &mut self.0);
        let (cols, positions, length) = (walls.cols(), Positions::of(walls), walls.words().len());
        assert!(out.len() == walls.rows() * cols && out.len() < 1 << 31);
        planes.clear();
        let mut is_written = false;
        let mut write_once = |planes: &[u64], out: &mut [i32]| match planes {
            _ if std::mem::replace(&mut is_written, true) => {}
            [] => out.chunks_mut(1 << 20).for_each(|cells| {
                checkpoint();
                cells.fill(-1);
            }),
            _ => dispatch!(level, simd => write_numbers(simd, planes, walls, out)),
        };
        let farthest = reach_all(search, map, Use::Kept, &mut |reached| match reached {
            Reached::Front { steps, first, words } => {
                planes.resize(((steps + 1).ilog2() as usize + 1) * length, 0);
                dispatch!(level, simd => keep(simd, steps + 1, words, &mut planes[first..], length));
            }
            Reached::Cells(cells) => {
                write_once(planes, out);
                write_cells(cells, positions, cols, out);
            }
            Reached::Blocks(blocks) => {
                blocks.for_each(cols, |cell, steps| out[cell] = steps as i32)
            }
        });
        write_once(planes, out);
        open_starts(map).for_each(|(row, col)| out[row * cols + col] = 0);
        farthest
    }
}

/// A function of its own, so that the loop keeps what it needs in registers.
#[inline(never)]
fn write_cells(cells: ReachedCells, positions: Positions, cols: usize, out: &mut [i32]) {
    for (bit, steps) in cells.iter() {
        let (row, col) = positions.get(bit);
        out[row * cols + col] = steps as i32;
    }
}

/// Adds a front to the plane of each digit of `number`. The planes lie `length` words apart.
#[simd]
fn keep<S: Simd>(simd: S, number: u64, front: &[u64], planes: &mut [u64], length: usize) {
    for digit in ones(number) {
        let plane = &mut planes[digit * length..][..front.len()];
        let unite = |kept: &mut [u64; 8], words: &[u64; 8]| {
            (u64x8::load_array_ref(simd, kept) | u64x8::load_array_ref(simd, words))
                .store_array(kept)
        };
        // The last vector overlaps those before it, which spares a loop over the odd words.
        let Some((last, words)) = plane.last_chunk_mut().zip(front.last_chunk()) else {
            plane.iter_mut().zip(front).for_each(|(kept, word)| *kept |= word);
            continue;
        };
        unite(last, words);
        for (kept, words) in plane.as_chunks_mut().0.iter_mut().zip(front.as_chunks().0) {
            unite(kept, words);
        }
    }
}

/// Writes each cell's number in the planes, less one.
#[simd]
fn write_numbers<S: Simd>(simd: S, planes: &[u64], walls: &Grid, out: &mut [i32]) {
    let (cols, stride, length) = (walls.cols(), walls.stride(), walls.words().len());
    let digits = planes.len() / length;
    for row in 0..walls.rows() {
        for word in 0..cols.div_ceil(64) {
            let mut numbers = [-1; 64];
            for lowest in (0..digits).step_by(8) {
                let mut bytes = u8x64::splat(simd, 0);
                for digit in lowest..digits.min(lowest + 8) {
                    let bits = planes[digit * length + row * stride + word];
                    let is_set = mask8x64::from_bitmask(simd, bits);
                    bytes = is_set.select(bytes | 1 << (digit - lowest), bytes);
                }
                for (number, byte) in numbers.iter_mut().zip(bytes.to_array()) {
                    *number += i32::from(byte) << lowest;
                }
            }
            // What spills over the row's end is overwritten by the next.
            let rest = &mut out[row * cols + 64 * word..];
            match rest.first_chunk_mut() {
                Some(whole) => *whole = numbers,
                None => rest.copy_from_slice(&numbers[..rest.len()]),
            }
        }
    }
}
