//! Reading the short rows of a tall grid several at a time.
//!
//! The rows repeat one pattern, so 64 bytes can be compared with two stencils: the same rows with
//! every cell clear, and with every cell set. Each byte must match one of them.
//!
//! ```text
//! input   0,1],[1,1],[0,0],[1,0],[
//! clear   0,0],[0,0],[0,0],[0,0],[
//! set     1,1],[1,1],[1,1],[1,1],[
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64, u64x4};
use fearless_simd_macros::simd;

use super::block::PREFETCH_DISTANCE;
use super::layout::Layout;
use super::values::classify;
use crate::sys::prefetch::prefetch;

/// Rows in a vector of words.
const GROUP: usize = 4;

/// The most bytes from one row to the next.
pub(super) const LONGEST_PITCH: usize = 64 / GROUP;

/// Fills `out` with rows, one a word, for as long as they hold only usual cells, or values, and
/// another row seems to follow. Returns their number; it may stop a few rows early.
#[inline(never)]
#[simd]
pub(super) fn scan<S: Simd>(
    simd: S,
    layout: &Layout,
    bytes: &[u8],
    cols: usize,
    out: &mut [u64],
) -> usize {
    let (clear, set) = layout.usual;
    let (pitch, clear) = stencil(layout, cols, clear);
    let (_, set) = stencil(layout, cols, set.unwrap_or(layout.usual.0));
    let [clear, set] = [u8x64::load_array_ref(simd, &clear), u8x64::load_array_ref(simd, &set)];
    let places = match layout.keeps_values {
        true => !u8x64::load_array(simd, stencil(layout, cols, !layout.usual.0).1)
            .simd_eq(clear)
            .to_bitmask(),
        false => 0,
    };
    let rows_at_once = 64 / pitch / GROUP * GROUP;
    let length = rows_at_once * pitch;
    let (wanted, stride) = (u64::MAX >> (64 - length), layout.stride());
    let shifts = u64x4::from_fn(simd, |row| (row * pitch) as u64);
    let (mut rows, mut at) = (0, 0);
    for out in out.chunks_exact_mut(rows_at_once) {
        let Some(window) = bytes[at..].first_chunk() else { break };
        prefetch(window, PREFETCH_DISTANCE);
        let window = u8x64::load_array_ref(simd, window);
        let (mut is_clear, mut is_set) =
            (window.simd_eq(clear).to_bitmask(), window.simd_eq(set).to_bitmask());
        if layout.keeps_values {
            let [any_clear, any_set] = classify(layout, window);
            (is_clear, is_set) = (is_clear | any_clear & places, is_set | any_set & places);
        }
        if !(is_clear | is_set) & wanted != 0 {
            break;
        }
        let mut spread = u64x4::splat(simd, !is_clear) >> shifts;
        for out in out.as_chunks_mut().0 {
            let mut cells = spread & if stride == 1 { (1 << cols) - 1 } else { 1 };
            for col in (1..cols).take_while(|_| stride > 1) {
                cells |= spread >> (col * (stride - 1)) as u32 & 1 << col;
            }
            cells.store_array(out);
            // A shift by 64 would only come after the last group.
            spread >>= (GROUP * pitch % 64) as u32;
        }
        (rows, at) = (rows + rows_at_once, at + length);
    }
    rows
}

/// The bytes from one row to the next, and rows of nothing but `cell`.
fn stencil(layout: &Layout, cols: usize, cell: u8) -> (usize, [u8; 64]) {
    let (mut bytes, mut pitch) = ([cell; 64], 0);
    for gap in std::iter::repeat_n(&layout.separator, cols - 1).chain([&layout.between]) {
        bytes[pitch + 1..][..gap.len()].copy_from_slice(gap.bytes());
        pitch += 1 + gap.len();
    }
    for at in pitch..64 {
        bytes[at] = bytes[at - pitch];
    }
    (pitch, bytes)
}
