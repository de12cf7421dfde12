//! Passing a long, straight corridor faster than the queue would, and with the same entries.

use super::entry::{DOWN, LEFT, RIGHT, UP, bit};

/// Goes on from an entry whose only way has been taken: its bit, and what it adds to an entry.
/// Writes the cells to `slots`, and returns their number. The same holds for the last of them.
#[inline(never)]
pub(super) fn pass(
    free: &mut [u8],
    row_bytes: usize,
    entry: u64,
    way @ (ahead, _): (u32, u64),
    slots: &mut [u64],
) -> usize {
    match ahead {
        LEFT | RIGHT => along_the_row(free, row_bytes, entry, way, slots),
        UP | DOWN => along_the_column(free, row_bytes, entry, way, slots),
        _ => 0,
    }
}

/// A word at a time.
fn along_the_row(
    free: &mut [u8],
    row_bytes: usize,
    mut entry: u64,
    (ahead, offset): (u32, u64),
    slots: &mut [u64],
) -> usize {
    /// A word holds these, one more, and the rest of their first byte.
    const MOST: usize = 48;
    let mut passed = 0;
    for slots in slots.as_chunks_mut::<MOST>().0 {
        // The next cell, which has been taken already, and those beyond it.
        let first = if ahead == RIGHT { bit(entry) + 2 } else { bit(entry) - MOST };
        let (byte, cells) = (first / 8, ((1 << (MOST + 1)) - 1) << (first % 8));
        let word = |row: usize| {
            u64::from_le_bytes(*free[byte + row * row_bytes..].first_chunk().expect("a margin"))
        };
        let wanted = cells & if ahead == RIGHT { cells << 1 } else { cells >> 1 };
        let middle = word(1);
        if (word(0) | word(2)) & cells != 0 || middle & cells != wanted {
            break;
        }
        free[byte + row_bytes..][..8].copy_from_slice(&(middle ^ wanted).to_le_bytes());
        for slot in slots {
            entry = entry.wrapping_add(offset);
            *slot = entry;
        }
        passed += MOST;
    }
    passed
}

/// Each step looks only at the row ahead.
fn along_the_column(
    free: &mut [u8],
    row_bytes: usize,
    mut entry: u64,
    (ahead, offset): (u32, u64),
    slots: &mut [u64],
) -> usize {
    let shift = entry % 16;
    let step = if ahead == DOWN { row_bytes } else { row_bytes.wrapping_neg() };
    let mut at = (bit(entry) / 16 * 2 + row_bytes).wrapping_add(step);
    let window =
        |free: &[u8], at: usize| u32::from_le_bytes(*free[at..].first_chunk().expect("a margin"));
    if window(free, at) >> shift & 0b111 != 0 {
        return 0;
    }
    for (passed, slot) in slots.iter_mut().enumerate() {
        at = at.wrapping_add(step);
        let bits = window(free, at);
        if bits >> shift & 0b111 != 0b010 {
            return passed;
        }
        free[at..][..4].copy_from_slice(&(bits ^ 0b010 << shift).to_le_bytes());
        entry = entry.wrapping_add(offset);
        *slot = entry;
    }
    slots.len()
}
