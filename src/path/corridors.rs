//! Breadth-first search from both ends, for winding four-neighbour maps that fit in the cache.
//!
//! In a maze a search is one long chain of dependent steps, so what counts is the time from one
//! cell to the next. Each cell gets a byte that lists its open neighbours. That byte, less the way
//! we came, picks a ready-made set of queue entries: two loads and an addition a step, and no
//! branch. Searching from both ends makes two chains that the processor runs side by side.
//!
//! ```text
//! entry:  | cell (24 bits) | side (2 bits) | ways not leading back (4 bits) |
//! byte:                    | side that has been here | ways out, 0 once visited |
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
    queue: Vec<[u8; 4]>,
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
        if self.cells.len() < cells {
            self.cells.resize(cells, 0);
            // An entry crosses an edge between two cells, at most once each way.
            self.queue.resize(4 * cells + 8, [0; 4]);
        }
        list_ways(simd, walls, &mut self.cells);
        let entry = |(row, col): Position, side: u32| {
            (((row * pitch + col) as u32) << 8 | side | WAYS).to_le_bytes()
        };
        self.queue[..2].copy_from_slice(&[entry(start, FROM_START), entry(target, FROM_TARGET)]);
        // The sides meet on a cell or pass on an edge; on a chequerboard, parity says which.
        let is_odd = (start.0 + start.1 + target.0 + target.1) as u64 % 2;
        meet(simd, &mut self.cells, &mut self.queue, pitch).map(|level| 2 * level - is_odd)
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
#[simd]
fn meet<S: Simd>(_: S, cells: &mut [u8], queue: &mut [[u8; 4]], pitch: usize) -> Option<u64> {
    // For each set of ways: what to add to an entry to get the next ones, two to a word.
    let mut moves = [[0u64; 2]; 16];
    let steps = [
        (LEFT, RIGHT, -1),
        (RIGHT, LEFT, 1),
        (UP, DOWN, -(pitch as i64)),
        (DOWN, UP, pitch as i64),
    ];
    for (ways, moves) in moves.iter_mut().enumerate() {
        for (slot, (_, back, step)) in
            steps.iter().filter(|step| ways as u32 & step.0 != 0).enumerate()
        {
            let change = (step << 8) + i64::from(WAYS & !back);
            moves[slot / 2] = moves[slot / 2].wrapping_add((change << (slot % 2 * 32)) as u64);
        }
    }
    let (mut head, mut tail, mut level_end, mut level) = (0, 2, 2, 0);
    while head < tail {
        let is_next_level = head == level_end;
        level += u64::from(is_next_level);
        level_end = std::hint::select_unpredictable(is_next_level, tail, level_end);
        let entry = u32::from_le_bytes(queue[head]);
        head += 1;
        let side = entry & (FROM_START | FROM_TARGET);
        let byte = u32::from(std::mem::replace(&mut cells[(entry >> 8) as usize], side as u8));
        if byte & !(side | WAYS) != 0 {
            return Some(level);
        }
        let ways = byte & entry & WAYS;
        let twice = u64::from(entry & !WAYS) * 0x1_0000_0001;
        let next = queue[tail..tail + 4].as_flattened_mut();
        next[..8].copy_from_slice(&twice.wrapping_add(moves[ways as usize][0]).to_le_bytes());
        if ways.count_ones() > 2 {
            next[8..].copy_from_slice(&twice.wrapping_add(moves[ways as usize][1]).to_le_bytes());
        }
        tail += ways.count_ones() as usize;
    }
    None
}
