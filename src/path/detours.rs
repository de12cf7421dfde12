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
        target_col: target.1,
        may_step_away: 0,
        gained: 0,
    };
    let mut steps = (start.0.abs_diff(target.0) + start.1.abs_diff(target.1)) as u64;
    let mut swept = 0;
    // Only rows beside the last flood's gains can gain.
    let (mut top, mut bottom) = (start.0, start.0);
    loop {
        let (mut new_top, mut new_bottom) = (usize::MAX, 0);
        // Both sweeps end at the target's row, which comes last.
        let mut row = top;
        while row < target.0 {
            swept += stride as u64;
            if rows.flood(row, Wet::Above) {
                (new_top, new_bottom) = (new_top.min(row), row);
            } else if row >= bottom {
                break;
            }
            row += 1;
        }
        let mut row = bottom;
        while row > target.0 {
            swept += stride as u64;
            if rows.flood(row, Wet::Below) {
                (new_top, new_bottom) = (new_top.min(row), new_bottom.max(row));
            } else if row <= top {
                break;
            }
            row -= 1;
        }
        swept += stride as u64;
        if rows.flood(target.0, Wet::Both) {
            (new_top, new_bottom) = (new_top.min(target.0), new_bottom.max(target.0));
        }
        if rows.wet[(target.0 + 1) * stride + target.1 / 64] >> (target.1 % 64) & 1 == 1 {
            return Outcome::Route(steps);
        }
        if rows.may_step_away == 0 {
            (new_top, new_bottom) = (new_top.min(start.0), new_bottom.max(start.0));
        } else if new_top == usize::MAX {
            return Outcome::NoRoute;
        }
        if swept > FREE_WORDS + WORDS_A_CELL * rows.gained {
            return Outcome::TooWinding;
        }
        (top, bottom) = (new_top.saturating_sub(1), (new_bottom + 1).min(walls.rows() - 1));
        rows.may_step_away = !0;
        steps += 2;
        swept += WORDS_A_FLOOD;
    }
}

/// Which neighbouring rows this flood has already passed, and flows on from.
#[derive(Clone, Copy, PartialEq)]
enum Wet {
    Above,
    Below,
    Both,
}

struct Rows<'a, const STRIDE: usize> {
    walls: &'a [u64],
    wet: &'a mut [u64],
    stride: usize,
    last_word_mask: u64,
    target_col: usize,
    /// All ones, but for the first flood.
    may_step_away: u64,
    gained: u64,
}

impl<const STRIDE: usize> Rows<'_, STRIDE> {
    /// Floods one row toward the target's column. True if it gained a cell; in the first flood,
    /// if it has one.
    #[inline(always)]
    fn flood(&mut self, row: usize, from: Wet) -> bool {
        let stride = if STRIDE == 0 { self.stride } else { STRIDE };
        let walls = &self.walls[row * stride..][..stride];
        let (above, rest) = self.wet[row * stride..][..3 * stride].split_at_mut(stride);
        let (wet, below) = rest.split_at_mut(stride);
        let away = self.may_step_away;
        let from_above = if from == Wet::Below { away } else { !0 };
        let from_below = if from == Wet::Above { away } else { !0 };
        let (target_word, target_bit) = (self.target_col / 64, self.target_col % 64);
        let last_word_mask = self.last_word_mask;
        let open =
            |word: usize| !walls[word] & if word + 1 == stride { last_word_mask } else { !0 };
        // The cells of a word up to the target's column.
        let left_side = |word: usize| match word.cmp(&target_word) {
            std::cmp::Ordering::Less => !0,
            std::cmp::Ordering::Equal => !0u64 >> (63 - target_bit),
            std::cmp::Ordering::Greater => 0,
        };

        let (mut gained, mut before, mut carry, mut right_of_target, mut any) = (0, 0, false, 0, 0);
        for word in 0..stride {
            let (old, after) = (wet[word], wet.get(word + 1).copied().unwrap_or(0));
            let beside = old << 1 | before >> 63 | old >> 1 | after << 63;
            // The start is wet even if it is a wall.
            let open = open(word) | old;
            let seeds =
                (old | beside & away | above[word] & from_above | below[word] & from_below) & open;
            let track = open & left_side(word);
            let sum;
            (sum, carry) = track.overflowing_add((seeds | u64::from(carry)) & track);
            let new = seeds | track & !sum;
            right_of_target |= (new & !old | new & !away) & !left_side(word);
            gained += (new ^ old).count_ones();
            any |= new;
            (wet[word], before) = (new, old);
        }
        if right_of_target != 0 {
            let mut entering = 0;
            for word in (target_word..stride).rev() {
                let old = wet[word];
                let track = open(word) & !(left_side(word) >> u32::from(word == target_word));
                let new = old | spread_down(old & !left_side(word) | entering & track, track);
                gained += (new ^ old).count_ones();
                (wet[word], entering) = (new, new << 63);
            }
        }
        self.gained += u64::from(gained);
        u64::from(gained) | any & !away != 0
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
