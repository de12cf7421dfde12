//! Keeping the cells' bytes, for regions of equal values.
//!
//! Such grids have many characters, so that most cells are unusual, and too many to look up one by
//! one. Two shuffles look up 64: a byte's low half picks a column of the ASCII table, as eight bits,
//! and its high half picks one of those.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x16, u8x64};
use fearless_simd_macros::simd;

use super::layout::Layout;
use crate::grid::ValuePlanes;

/// Adds the cells of so many rows, which lie `pitch` bytes apart. A block of bytes follows the last.
pub(super) fn keep_rows(
    layout: &Layout,
    bytes: &[u8],
    [rows, cols, pitch]: [usize; 3],
    values: &mut ValuePlanes,
) {
    /// A short row is copied as so many bytes, which needs no call. The next overwrites the surplus.
    const SHORT: usize = 32;
    const ROWS_AT_ONCE: usize = 128;
    let (stride, row) = (layout.stride(), |row: usize| &bytes[row * pitch..]);
    if stride == 1 && cols <= SHORT {
        let mut cells = [0; SHORT * ROWS_AT_ONCE];
        for first in (0..rows).step_by(ROWS_AT_ONCE) {
            let count = ROWS_AT_ONCE.min(rows - first);
            for at in 0..count {
                cells[at * cols..][..SHORT].copy_from_slice(&row(first + at)[..SHORT]);
            }
            values.extend_bytes(&cells[..count * cols]);
        }
        return;
    }
    for row in (0..rows).map(row) {
        match stride {
            1 => values.extend_bytes(&row[..cols]),
            _ => values.extend_bytes((0..cols).map(|col| row[col * stride])),
        }
    }
}

/// The clear and the set cells among the 64 from `first` on.
#[simd]
pub(super) fn classify_kept<S: Simd>(
    simd: S,
    layout: &Layout,
    values: &ValuePlanes,
    first: usize,
) -> [u64; 2] {
    classify(layout, values.low_bytes(simd, first))
}

/// The same among 64 bytes.
#[inline(always)]
pub(super) fn classify<S: Simd>(layout: &Layout, bytes: u8x64<S>) -> [u64; 2] {
    let simd = bytes.simd;
    let table = |entries| u8x64::block_splat(u8x16::load_array(simd, entries));
    let bit = table([1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
    let bit = bit.swizzle_dyn_within_blocks(bytes >> 4);
    let [clear, set] = layout.ascii_columns;
    [
        !(table(clear).swizzle_dyn_within_blocks(bytes & 15) & bit).simd_eq(0).to_bitmask(),
        !(table(set).swizzle_dyn_within_blocks(bytes & 15) & bit).simd_eq(0).to_bitmask(),
    ]
}
