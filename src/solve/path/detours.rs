//! Shortest paths by counting detours (Hadlock), for four neighbours and one target.
//!
//! The search runs from the end that lies further left. Call a step forward if it goes right, or up
//! or down toward the other end's row. A route's length is then the Manhattan distance plus twice
//! its other steps. Flood all that steps forward can reach, then allow one more step in any
//! direction and flood again, until the far end is flooded.
//!
//! ```text
//! S 0 # 1 1       Each cell shows its flood. One addition fills a row's runs
//! 0 0 0 0 #       from left to right, so a flood costs a few instructions for
//! 0 # # 0 T       64 cells, and open maps need only four or five.
//! ```
//!
//! A route enters each cell by a step forward from the same flood, or by another step from the flood
//! before. Neighbours' floods differ by at most one, so it is enough to keep which are odd and even.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::planes::{Planes, is_set};
use super::pocket::is_walled_in;
pub(crate) use super::search_end::SearchEnd;
use super::tiles;
use crate::cancel::checkpoint;
use crate::fast_paths::FastPath;
use crate::grid::{Grid, Position};
use crate::simd::Level;

/// What may be swept before the floods have to show progress: words, or rows if that is more.
const FREE_WORDS: u64 = 128;
const FREE_ROWS: u64 = 32;

/// Words that a newly reached cell pays for: about what the queue would have spent on it.
const WORDS_A_CELL: u64 = 3;

/// What beginning and ending a flood costs in mispredicted branches, as words swept.
const WORDS_A_FLOOD: u64 = 16;

/// The most sweeps of the whole map that floods may save up, to waste on a winding part later.
const SAVED_SWEEPS: u64 = 12;

/// All floods of a smaller map are over in a moment, and each too soon for a checkpoint.
const MOST_UNCHECKED_WORDS: usize = 1 << 12;

/// Whether a search between these ends is over sooner in the transposed map. A flood's edge runs
/// along the line between them, and crosses fewer words if that is level. The edges of all floods
/// take about a quarter of the square of the rows between the ends, and transposing two for a word.
pub(super) fn pays_to_transpose(walls: &Grid, start: Position, target: Position) -> bool {
    let (height, words) = (start.0.abs_diff(target.0), walls.words().len());
    tiles::suit(height)
        && 2 * height > 3 * start.1.abs_diff(target.1)
        && height.saturating_mul(height) > 8 * words
}

/// The fewest steps; also appends the route if there are `letters`.
pub(super) fn search(
    level: Level,
    walls: &Grid,
    start: Position,
    target: Position,
    planes: &mut Planes,
    letters: Option<&mut Vec<u8>>,
) -> SearchEnd {
    if is_walled_in(walls, target, start) {
        return SearchEnd::NoRoute;
    }
    let (is_backwards, is_wide) = (start.1 > target.1, tiles::suit(walls.cols()));
    let (start, target) = match is_backwards {
        // A wall can be left, but not entered.
        true if !is_wide && walls.get(start.0, start.1) => return SearchEnd::GivenUp,
        true => (target, start),
        false => (start, target),
    };
    let planes = planes.cleared(walls, if letters.is_some() { 3 } else { 1 });
    let (flooded, kept) = planes.split_at_mut((walls.rows() + 2) * walls.stride());
    let end = (target.0 + 1) * 64 * walls.stride() + target.1;
    let outcome = match is_wide {
        true => tiles::flood(level, walls, (start, target), flooded, kept),
        false => flood(level, walls, start, target.0, flooded, &mut |detours, flooded, words| {
            if !kept.is_empty() {
                keep(flooded, kept, detours, words);
            }
            is_set(flooded, end)
        }),
    };
    let SearchEnd::Found(detours) = outcome else { return outcome };
    FastPath::Detours.count(1);
    let steps = (start.0.abs_diff(target.0) + target.1 - start.1) as u64 + 2 * detours;
    if let Some(letters) = letters {
        let first = letters.len();
        letters.resize(first + steps as usize, 0);
        let names = if is_backwards { *b"LUDR" } else { *b"RDUL" };
        walk_back(kept, walls.stride(), target, names, &mut letters[first..]);
        if !is_backwards {
            letters[first..].reverse();
        }
    }
    SearchEnd::Found(steps)
}

/// Of the two planes in `kept`, adds to that of the flood's parity what it gained in `words`.
fn keep(flooded: &[u64], kept: &mut [u64], flood: u64, words: Range<usize>) {
    let (even, odd) = kept.split_at_mut(flooded.len());
    let (this, other) = if flood.is_multiple_of(2) { (even, odd) } else { (odd, even) };
    let sources = flooded[words.clone()].iter().zip(&other[words.clone()]);
    this[words]
        .iter_mut()
        .zip(sources)
        .for_each(|(this, (flooded, other))| *this = flooded & !other);
}

/// Fills `letters` with the steps that led to `end`, last first. `names` are for a step right,
/// down, up and left.
fn walk_back(kept: &[u64], stride: usize, end: Position, names: [u8; 4], letters: &mut [u8]) {
    let ([right, down, up, left], pitch) = (names, 64 * stride);
    let end_row = (end.0 + 1) * pitch..(end.0 + 2) * pitch;
    let (mut at, (mut this, mut other)) = (end_row.start + end.1, kept.split_at(kept.len() / 2));
    if !is_set(this, at) {
        (this, other) = (other, this);
    }
    for letter in letters {
        (*letter, at) = if at < end_row.end && is_set(this, at - pitch) {
            (down, at - pitch)
        } else if at >= end_row.start && is_set(this, at + pitch) {
            (up, at + pitch)
        } else if is_set(this, at - 1) {
            (right, at - 1)
        } else {
            (this, other) = (other, this);
            if is_set(this, at + 1) {
                (left, at + 1)
            } else if at < end_row.start {
                (up, at + pitch)
            } else {
                (down, at - pitch)
            }
        };
    }
}

/// Is shown each flood's detours, the plane of flooded cells, and the words of it that may have
/// gained. Returns whether that flood is the last.
pub(crate) type Watcher<'a> = dyn FnMut(u64, &[u64], Range<usize>) -> bool + 'a;

/// Floods rightward and toward `last_row`. `flooded` is clear, and has a row more above and below.
pub(crate) fn flood(
    level: Level,
    walls: &Grid,
    start: Position,
    last_row: usize,
    flooded: &mut [u64],
    is_last: &mut Watcher,
) -> SearchEnd {
    // A constant stride unrolls the loops along a row.
    dispatch!(level, simd => match walls.stride() {
        1 => flood_rows::<_, 1>(simd, walls, start, last_row, flooded, is_last),
        2 => flood_rows::<_, 2>(simd, walls, start, last_row, flooded, is_last),
        _ => flood_rows::<_, 0>(simd, walls, start, last_row, flooded, is_last),
    })
}

#[simd]
fn flood_rows<S: Simd, const STRIDE: usize>(
    _: S,
    walls: &Grid,
    start: Position,
    last_row: usize,
    flooded: &mut [u64],
    is_last: &mut Watcher,
) -> SearchEnd {
    let stride = if STRIDE == 0 { walls.stride() } else { STRIDE };
    flooded[(start.0 + 1) * stride + start.1 / 64] = 1 << (start.1 % 64);
    let mut rows = Rows::<STRIDE> {
        walls: walls.words(),
        flooded,
        stride,
        last_word_mask: walls.last_word_mask(),
        last_row,
        gained: 0,
        swept: 0,
    };
    let mut credit = FREE_WORDS.max(FREE_ROWS * stride as u64);
    let most_credit = credit + SAVED_SWEEPS * walls.words().len() as u64;
    let (mut top, mut bottom) = rows.flood::<false>(start.0, start.0);
    let mut detours = 0;
    while top <= bottom {
        if walls.words().len() > MOST_UNCHECKED_WORDS {
            checkpoint();
        }
        if is_last(detours, rows.flooded, (top + 1) * stride..(bottom + 2) * stride) {
            return SearchEnd::Found(detours);
        }
        let (earned, spent) = (WORDS_A_CELL * rows.gained, rows.swept + WORDS_A_FLOOD);
        let Some(left) = (credit + earned).checked_sub(spent) else { return SearchEnd::GivenUp };
        (credit, rows.gained, rows.swept) = (left.min(most_credit), 0, 0);
        // Only rows beside the last flood's gains can gain.
        (top, bottom) =
            rows.flood::<true>(top.saturating_sub(1), (bottom + 1).min(walls.rows() - 1));
        detours += 1;
    }
    SearchEnd::NoRoute
}

struct Rows<'a, const STRIDE: usize> {
    walls: &'a [u64],
    flooded: &'a mut [u64],
    stride: usize,
    last_word_mask: u64,
    /// The row toward which the sweeps run.
    last_row: usize,
    /// Cells reached and words swept by the last flood.
    gained: u64,
    swept: u64,
}

impl<const STRIDE: usize> Rows<'_, STRIDE> {
    /// One flood from rows `top..=bottom`, after a step in any direction if `DETOUR`. Returns the
    /// first and last row that gained, which are out of order if none did.
    #[inline(always)]
    fn flood<const DETOUR: bool>(&mut self, top: usize, bottom: usize) -> (usize, usize) {
        // The row behind a sweep holds this flood, and the row ahead still holds the last one: a
        // step from there is a step back.
        let (downward, upward) = (top..self.last_row, self.last_row + 1..bottom + 1);
        let (first_above, last_above) = self.sweep::<DETOUR>(downward, |row| row >= bottom);
        let (last_below, first_below) = self.sweep::<DETOUR>(upward.rev(), |row| row <= top);
        let (middle, _) = self.sweep::<DETOUR>([self.last_row], |_| true);
        let first = first_above.min(middle).min(first_below);
        let last = [last_above, middle, last_below]
            .map(|row| row.wrapping_add(1))
            .into_iter()
            .fold(0, usize::max);
        (first, last.saturating_sub(1))
    }

    /// Floods rows until one gains nothing though `may_end` there. Returns the first and last of
    /// them that gained, or `usize::MAX`.
    #[inline(always)]
    fn sweep<const DETOUR: bool>(
        &mut self,
        rows: impl IntoIterator<Item = usize>,
        may_end: impl Fn(usize) -> bool,
    ) -> (usize, usize) {
        let stride = if STRIDE == 0 { self.stride } else { STRIDE };
        let (mut first, mut last, gained_before) = (usize::MAX, usize::MAX, self.gained);
        for row in rows {
            let walls = &self.walls[row * stride..][..stride];
            let flooded = &mut self.flooded[row * stride..][..3 * stride];
            let gained = flood_row::<DETOUR>(walls, flooded, self.last_word_mask);
            first = select_unpredictable(self.gained == gained_before, row, first);
            last = select_unpredictable(gained == 0, last, row);
            (self.gained, self.swept) = (self.gained + gained, self.swept + stride as u64);
            if gained | u64::from(!may_end(row)) == 0 {
                break;
            }
        }
        (first | select_unpredictable(self.gained == gained_before, usize::MAX, 0), last)
    }
}

/// Floods the middle one of three rows. Returns the number of cells that it gains, of which
/// the start is one in the first flood.
#[inline(always)]
fn flood_row<const DETOUR: bool>(walls: &[u64], flooded: &mut [u64], last_word_mask: u64) -> u64 {
    let stride = walls.len();
    let (above, rest) = flooded.split_at_mut(stride);
    let (flooded, below) = rest.split_at_mut(stride);
    let (mut gained, mut carry) = (0, false);
    for word in 0..stride {
        let old = flooded[word];
        // The start is flooded even if it is a wall.
        let open = old | !walls[word] & if word + 1 == stride { last_word_mask } else { !0 };
        let mut sources = old | above[word] | below[word] | u64::from(carry);
        if DETOUR {
            sources |= old >> 1 | flooded.get(word + 1).map_or(0, |after| after << 63);
        }
        let sum;
        (sum, carry) = open.overflowing_add(sources & open);
        flooded[word] = open & (sources | !sum);
        gained +=
            u64::from((if DETOUR { flooded[word] ^ old } else { flooded[word] }).count_ones());
    }
    gained
}
