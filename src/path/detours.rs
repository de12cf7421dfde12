//! Shortest paths by counting detours (Hadlock), for four neighbours and one target.
//!
//! Every step goes toward the target or away from it, so a route's length is the Manhattan distance
//! plus twice its steps away. Flood all that steps toward the target can reach, then allow one more
//! step in any direction and flood again, until the target is wet.
//!
//! ```text
//! S 0 # 1 1       Each cell shows its flood. One addition fills a row's runs
//! 0 0 0 0 #       from left to right, so a flood costs a few instructions for
//! 0 # # 0 T       64 cells, and open maps need only four or five.
//! ```

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use bitvec::vec::BitVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::pocket::is_walled_in;
use crate::grid::{Grid, Position, ensure_words};

/// Words that may be swept before the floods have to show progress.
const FREE_WORDS: u64 = 128;

/// Words that a newly reached cell pays for: about what the queue would have spent on it.
const WORDS_A_CELL: u64 = 1;

/// What beginning and ending a flood costs in mispredicted branches, as words swept.
const WORDS_A_FLOOD: u64 = 16;

pub(super) enum Outcome {
    Route(u64),
    NoRoute,
    /// The floods gain too few cells to beat a queue.
    TooWinding,
}

#[derive(Default)]
pub(super) struct Flood {
    /// The map's rows, between two clear ones.
    wet: BitVec<u64>,
}

impl Flood {
    #[inline(always)]
    pub fn steps<S: Simd>(
        &mut self,
        simd: S,
        walls: &Grid,
        start: Position,
        target: Position,
    ) -> Outcome {
        if is_walled_in(walls, target, start) {
            return Outcome::NoRoute;
        }
        let words = (walls.rows() + 2) * walls.stride();
        let was_used = !self.wet.is_empty();
        ensure_words(&mut self.wet, words);
        let wet = &mut self.wet.as_raw_mut_slice()[..words];
        if was_used {
            wet.fill(0);
        }
        // A constant stride unrolls the loops along a row.
        match walls.stride() {
            1 => flood_until_wet::<S, 1>(simd, walls, wet, start, target),
            2 => flood_until_wet::<S, 2>(simd, walls, wet, start, target),
            _ => flood_until_wet::<S, 0>(simd, walls, wet, start, target),
        }
    }
}

#[simd]
fn flood_until_wet<S: Simd, const STRIDE: usize>(
    _: S,
    walls: &Grid,
    wet: &mut [u64],
    start: Position,
    target: Position,
) -> Outcome {
    let stride = if STRIDE == 0 { walls.stride() } else { STRIDE };
    wet[(start.0 + 1) * stride + start.1 / 64] = 1 << (start.1 % 64);
    let mut rows = Rows::<STRIDE> {
        walls: walls.words(),
        wet,
        stride,
        last_word_mask: walls.last_word_mask(),
        target,
        target_mask: !0 >> (63 - target.1 % 64),
        gained: 0,
        swept: 0,
    };
    let mut steps = (start.0.abs_diff(target.0) + start.1.abs_diff(target.1)) as u64;
    let (mut top, mut bottom) = rows.flood::<false>(start.0, start.0);
    while rows.wet[(target.0 + 1) * stride + target.1 / 64] >> (target.1 % 64) & 1 == 0 {
        if top > bottom {
            return Outcome::NoRoute;
        }
        rows.swept += WORDS_A_FLOOD;
        if rows.swept > FREE_WORDS + WORDS_A_CELL * rows.gained {
            return Outcome::TooWinding;
        }
        // Only rows beside the last flood's gains can gain.
        (top, bottom) =
            rows.flood::<true>(top.saturating_sub(1), (bottom + 1).min(walls.rows() - 1));
        steps += 2;
    }
    Outcome::Route(steps)
}

struct Rows<'a, const STRIDE: usize> {
    walls: &'a [u64],
    wet: &'a mut [u64],
    stride: usize,
    last_word_mask: u64,
    target: Position,
    /// The cells of the target's word up to its column.
    target_mask: u64,
    /// Cells reached and words swept so far.
    gained: u64,
    swept: u64,
}

impl<const STRIDE: usize> Rows<'_, STRIDE> {
    /// One flood from rows `top..=bottom`, after a step in any direction if `DETOUR`. Returns the
    /// first and last row that gained, which are out of order if none did.
    #[inline(always)]
    fn flood<const DETOUR: bool>(&mut self, top: usize, bottom: usize) -> (usize, usize) {
        let (mut first, mut last) = (usize::MAX, 0);
        let mut note = |row: usize, has_gained: bool| {
            first = first.min(select_unpredictable(has_gained, row, usize::MAX));
            last = last.max(select_unpredictable(has_gained, row, 0));
            has_gained
        };
        // Both sweeps run toward the target's row, which comes last. So the row behind holds this
        // flood, and the row ahead still holds the last one: a step from there is a step away.
        for row in top..self.target.0 {
            if !note(row, self.flood_row::<DETOUR>(row)) & (row >= bottom) {
                break;
            }
        }
        for row in (self.target.0 + 1..bottom + 1).rev() {
            if !note(row, self.flood_row::<DETOUR>(row)) & (row <= top) {
                break;
            }
        }
        note(self.target.0, self.flood_row::<DETOUR>(self.target.0));
        (first, last)
    }

    /// Floods one row toward the target's column. True if it gained a cell; in the first flood,
    /// if it has one.
    #[inline(always)]
    fn flood_row<const DETOUR: bool>(&mut self, row: usize) -> bool {
        let stride = if STRIDE == 0 { self.stride } else { STRIDE };
        let walls = &self.walls[row * stride..][..stride];
        let (above, rest) = self.wet[row * stride..][..3 * stride].split_at_mut(stride);
        let (wet, below) = rest.split_at_mut(stride);
        let (target_word, target_mask, last_word_mask) =
            (self.target.1 / 64, self.target_mask, self.last_word_mask);
        let open =
            |word: usize| !walls[word] & if word + 1 == stride { last_word_mask } else { !0 };
        let left_side = |word: usize| match word.cmp(&target_word) {
            Ordering::Less => !0,
            Ordering::Equal => target_mask,
            Ordering::Greater => 0,
        };

        let (mut gained, mut before, mut carry, mut on_the_right) = (0, 0, false, 0);
        for word in 0..stride {
            // The start is wet even if it is a wall.
            let old = wet[word];
            let (open, mut sources) = (open(word) | old, old | above[word] | below[word]);
            if DETOUR {
                let after = wet.get(word + 1).copied().unwrap_or(0);
                sources |= old << 1 | before >> 63 | old >> 1 | after << 63;
            }
            let track = open & left_side(word);
            let sum;
            (sum, carry) = track.overflowing_add((sources | u64::from(carry)) & track);
            let new = sources & open | track & !sum;
            let fresh = if DETOUR { new ^ old } else { new };
            on_the_right |= fresh & !left_side(word);
            gained += fresh.count_ones();
            (wet[word], before) = (new, old);
        }
        if on_the_right != 0 {
            let mut entering = 0;
            for word in (target_word..stride).rev() {
                let old = wet[word];
                let track = open(word) & !(left_side(word) >> u32::from(word == target_word));
                let new = old | spread_down(old & !left_side(word) | entering & track, track);
                gained += (new ^ old).count_ones();
                (wet[word], entering) = (new, new << 63);
            }
        }
        (self.gained, self.swept) = (self.gained + u64::from(gained), self.swept + stride as u64);
        gained != 0
    }
}

/// Spreads `seeds` toward bit 0 along `track`, in doubling steps: a carry only runs the other way.
#[inline(always)]
fn spread_down(mut seeds: u64, mut track: u64) -> u64 {
    for distance in [1, 2, 4, 8, 16, 32] {
        seeds |= seeds >> distance & track;
        track &= track >> distance;
    }
    seeds
}
