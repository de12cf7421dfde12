//! An entry of the queue, and the ways that lead on from it.
//!
//! ```text
//! entry:  | steps, modulo 2^16 | the bit of the cell's upper left neighbour |
//! ```

/// Clear bytes before and after the plane, for windows that overhang it.
pub(super) const MARGIN: usize = 8;

/// What an entry holds for the grid's first cell.
pub(super) const ORIGIN: usize = 8 * MARGIN - 1;

pub(super) const STEPS_SHIFT: u32 = 48;

/// From an entry to those of the 3×3 cells around it. The rest are for a spare entry.
pub(super) type Offsets = [u64; 33];

/// The straight ways in a 3×3 block of bits.
pub(super) const UP: u32 = 1 << 1;
pub(super) const LEFT: u32 = 1 << 3;
pub(super) const RIGHT: u32 = 1 << 5;
pub(super) const DOWN: u32 = 1 << 7;

#[inline(always)]
pub(super) fn bit(entry: u64) -> usize {
    (entry & ((1 << STEPS_SHIFT) - 1)) as usize
}

#[inline(always)]
pub(super) fn steps(entry: u64, least: u64) -> u64 {
    least + u64::from(((entry >> STEPS_SHIFT) as u16).wrapping_sub(least as u16))
}
