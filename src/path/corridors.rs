//! Breadth-first search from both ends, for winding four-neighbour maps that fit in the cache.
//!
//! In a maze a search is one long chain of dependent steps, so what counts is the time from one
//! cell to the next. Each cell gets a byte that lists its open neighbours. That byte, less the way
//! we came, picks a ready-made set of queue entries: two loads and an addition a step, and no
//! branch. Searching from both ends makes two chains that the processor runs side by side.
//!
//! ```text
//! entry:  | cell | level | side (2 bits)           | ways not leading back (4 bits) |
//! byte:                  | side that has been here | ways out; none once visited    |
//! ```

use fearless_simd::{Simd, mask8x32, prelude::*, u8x32};
use fearless_simd_macros::simd;

use crate::grid::{Grid, Position};

/// The most cells, with padding: a byte each must stay in the level 2 cache.
const CELL_BITS: u32 = 18;
const MOST_CELLS: usize = 1 << CELL_BITS;

/// An entry crosses an edge between two cells, at most once each way. Only the part of the queue
/// that is used takes memory. With sizes that are constants, indexing needs no checks.
const MOST_ENTRIES: usize = 4 * MOST_CELLS;

/// The fewest entries between two looks at whether both sides are still going.
const ROUND: usize = 32;

const CELL_SHIFT: u32 = 64 - CELL_BITS;
const LEVEL_SHIFT: u32 = 8;

const LEFT: u64 = 1;
const RIGHT: u64 = 2;
const UP: u64 = 4;
const DOWN: u64 = 8;
const WAYS: u64 = 15;
const FROM_START: u64 = 16;
const FROM_TARGET: u64 = 32;

#[derive(Default)]
pub(super) struct Corridors {
    cells: Vec<u8>,
    queue: Vec<u64>,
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
        if self.cells.is_empty() {
            (self.cells, self.queue) = (vec![0; MOST_CELLS], vec![0; MOST_ENTRIES + 4]);
        }
        list_ways(simd, walls, &mut self.cells);
        let pitch = walls.stride() * 64;
        let entry = |(row, col): Position, side: u64| {
            ((row * pitch + col) as u64) << CELL_SHIFT | side | WAYS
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
fn meet<S: Simd>(_: S, cells: &mut [u8], queue: &mut [u64], pitch: usize) -> Option<u64> {
    let (cells, queue) = (&mut cells[..MOST_CELLS], &mut queue[..MOST_ENTRIES + 4]);
    // `moves[n][ways]` is what to add to an entry to get the nth that follows it.
    let mut moves = [[0; 16]; 4];
    let steps = [
        (LEFT, RIGHT, -1),
        (RIGHT, LEFT, 1),
        (UP, DOWN, -(pitch as i64)),
        (DOWN, UP, pitch as i64),
    ];
    for ways in 0..=WAYS {
        for (moves, (_, back, step)) in
            moves.iter_mut().zip(steps.iter().filter(|step| ways & step.0 != 0))
        {
            moves[ways as usize] = (*step as u64) << CELL_SHIFT | 1 << LEVEL_SHIFT | WAYS & !back;
        }
    }
    let (mut head, mut tail) = (0, 2);
    let (mut round_end, mut sides) = (ROUND, 0);
    // A side with nothing left to take has filled its part of the map, so there is no route.
    while head + 1 < tail {
        if head >= round_end {
            if !sides & (FROM_START | FROM_TARGET) != 0 {
                return None;
            }
            (round_end, sides) = (tail.max(head + ROUND), 0);
        }
        // Two entries are loaded before anything is queued, or the second would wait for that.
        let pair = &queue[head % MOST_ENTRIES..][..2];
        head += 2;
        sides |= pair[0] | pair[1];
        for entry in [pair[0], pair[1]] {
            let (cell, onward) = ((entry >> CELL_SHIFT) as usize, entry & !WAYS);
            let byte = u64::from(std::mem::replace(&mut cells[cell], onward as u8));
            if byte & !(onward | WAYS) != 0 {
                return Some(level(entry));
            }
            let ways = (byte & entry & WAYS) as usize;
            let next = &mut queue[tail % MOST_ENTRIES..][..4];
            let mut push = |nth: usize| next[nth] = onward.wrapping_add(moves[nth][ways]);
            (0..2).for_each(&mut push);
            if ways.count_ones() > 2 {
                (2..4).for_each(push);
            }
            tail += ways.count_ones() as usize;
        }
    }
    // The one entry left may still be the meeting.
    let last = queue[head..tail].first()?;
    (u64::from(cells[(last >> CELL_SHIFT) as usize]) & !(last | WAYS) != 0).then(|| level(*last))
}

fn level(entry: u64) -> u64 {
    entry << CELL_BITS >> CELL_BITS >> LEVEL_SHIFT
}
