//! Breadth-first search from both ends, for winding four-neighbour maps that fit in the cache.
//!
//! In a maze the frontier is a few walkers, and nearly always a walker has exactly one way on. Each
//! cell gets a byte that lists its open neighbours. That byte, less the way the walker came, picks
//! what to add to the walker: two loads and an addition a step, whichever way the corridor turns.
//! Only at a junction or a dead end does the list of walkers change. Starting from both ends gives
//! the processor twice as many independent steps.
//!
//! ```text
//! walker:  | cell (24 bits) | side (2 bits)           | ways not leading back (4 bits) |
//! byte:                     | side that has been here | ways out; none once visited    |
//! ```

use fearless_simd::{Simd, mask8x32, prelude::*, u8x32};
use fearless_simd_macros::simd;

use crate::grid::{Grid, Position};

/// The most cells, with padding: a byte each must stay in the level 2 cache.
const MOST_CELLS: usize = 1 << 18;

const LEFT: u32 = 1;
const RIGHT: u32 = 2;
const UP: u32 = 4;
const DOWN: u32 = 8;
const WAYS: u32 = 15;
const FROM_START: u32 = 16;
const FROM_TARGET: u32 = 32;

#[derive(Default)]
pub(super) struct Corridors {
    cells: Vec<u8>,
    walkers: Vec<u32>,
}

impl Corridors {
    pub fn suits(walls: &Grid) -> bool {
        walls.words().len() * 64 <= MOST_CELLS
    }

    /// The target is open, and is not the start.
    #[inline(always)]
    pub fn steps<S: Simd>(
        &mut self,
        simd: S,
        walls: &Grid,
        start: Position,
        target: Position,
    ) -> Option<u64> {
        let (pitch, cells) = (walls.stride() * 64, walls.words().len() * 64);
        self.cells.resize(self.cells.len().max(cells), 0);
        list_ways(simd, walls, &mut self.cells);
        let walker =
            |(row, col): Position, side: u32| ((row * pitch + col) as u32) << 8 | side | WAYS;
        self.walkers.clear();
        self.walkers.extend([walker(start, FROM_START), walker(target, FROM_TARGET)]);
        // The sides meet on a cell or pass on an edge; on a chequerboard, parity says which.
        let is_odd = (start.0 + start.1 + target.0 + target.1) as u64 % 2;
        meet(&mut self.cells, &mut self.walkers, pitch as u32).map(|level| 2 * level - is_odd)
    }
}

/// Gives every cell, a wall too, its ways to open neighbours.
#[simd]
fn list_ways<S: Simd>(simd: S, walls: &Grid, cells: &mut [u8]) {
    let (words, stride) = (walls.words(), walls.stride());
    let mut outputs = cells.as_chunks_mut::<32>().0.iter_mut();
    for first in (0..words.len()).step_by(stride) {
        let mut before = 0;
        for word in 0..stride {
            let inside = |word: usize| if word + 1 == stride { walls.last_word_mask() } else { !0 };
            let open =
                |at: usize, word: usize| words.get(at).map_or(0, |wall| !wall & inside(word));
            let (at, here) = (first + word, open(first + word, word));
            let after = if word + 1 < stride { open(at + 1, word + 1) } else { 0 };
            let ways = [
                (LEFT, here << 1 | before >> 63),
                (RIGHT, here >> 1 | after << 63),
                (UP, open(at.wrapping_sub(stride), word)),
                (DOWN, open(at + stride, word)),
            ];
            for (half, out) in [0, 32].into_iter().zip(&mut outputs) {
                let mut bytes = u8x32::splat(simd, 0);
                for (way, bits) in ways {
                    let mask = mask8x32::from_bitmask(simd, bits >> half & 0xffff_ffff);
                    bytes |= mask.to_vector().bitcast::<u8x32<S>>() & way as u8;
                }
                bytes.store_array(out);
            }
            before = here;
        }
    }
}

/// The level at which one side first takes a cell that the other has had.
fn meet(cells: &mut [u8], walkers: &mut Vec<u32>, pitch: u32) -> Option<u64> {
    // What a single way adds to a walker; 0 for no way or several.
    let mut moves = [0; 16];
    let steps = [
        (LEFT, RIGHT, u32::MAX),
        (RIGHT, LEFT, 1),
        (UP, DOWN, pitch.wrapping_neg()),
        (DOWN, UP, pitch),
    ];
    for (way, back, step) in steps {
        moves[way as usize] = step << 8 | WAYS & !back;
    }
    for level in 0.. {
        if walkers.is_empty() {
            break;
        }
        // Backwards, so that walkers added or moved from the end wait for the next level.
        for index in (0..walkers.len()).rev() {
            let walker = walkers[index];
            let side = walker & (FROM_START | FROM_TARGET);
            let byte = u32::from(std::mem::replace(&mut cells[(walker >> 8) as usize], side as u8));
            let mut ways = byte & walker & WAYS;
            let moved = |way: u32| (walker & !WAYS).wrapping_add(moves[(way & WAYS) as usize]);
            if moves[ways as usize] != 0 {
                walkers[index] = moved(ways);
                continue;
            }
            if byte & !(side | WAYS) != 0 {
                return Some(level);
            }
            walkers.swap_remove(index);
            while ways != 0 {
                walkers.push(moved(ways & ways.wrapping_neg()));
                ways &= ways - 1;
            }
        }
    }
    None
}
