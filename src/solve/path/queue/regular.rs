//! Corridors that run side by side, where branches are faster than doing without.
//!
//! With few cells in the front, each step waits for the loads of the one before. A predicted branch
//! spares that wait, but in a maze it would be mispredicted at every other cell.

use super::entry::{DOWN, LEFT, Offsets, RIGHT, STEPS_SHIFT, UP};

/// The entries that must keep to the pattern. A wider front keeps the processor busy anyway.
const SAMPLE: usize = 32;

/// Whether the last of these entries have moved on by the same two steps again and again.
pub(super) fn repeat_their_steps(entries: &[u64]) -> bool {
    let Some(&last) = entries.last() else { return false };
    let levels_back = |entry: u64| (last >> STEPS_SHIFT).wrapping_sub(entry >> STEPS_SHIFT) as u16;
    let recent = entries.iter().rev().take(4 * SAMPLE);
    let period = recent.filter(|&&entry| matches!(levels_back(entry), 1 | 2)).count();
    let Some(first) = entries.len().checked_sub(2 * period + SAMPLE) else { return false };
    let moved = |at: usize| entries[at + period].wrapping_sub(entries[at]);
    period > 0 && (first..first + SAMPLE).all(|at| moved(at) == moved(at + period))
}

/// Writes an entry's four neighbours at most to the first of eight slots, and returns their number.
#[inline(always)]
pub(super) fn enqueue(entry: u64, ways: u32, offsets: &Offsets, slots: &mut [u64]) -> usize {
    let (slots, mut count) = (&mut slots[..8], 0);
    for way in [UP, LEFT, RIGHT, DOWN] {
        if ways & way != 0 {
            slots[count] = entry.wrapping_add(offsets[way.ilog2() as usize]);
            count += 1;
        }
    }
    count
}
