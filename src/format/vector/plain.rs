//! A whole row at once, on the bet that it holds only usual cells.
//!
//! Finding *which* cell is unusual costs as much as finding the set ones. Here all of a row's
//! comparisons are gathered in one vector, and only a row that fails is looked at again.

use fearless_simd::{Simd, mask8x32, mask16x32, prelude::*, u8x32, u8x64, u16x32};

use super::block::{BLOCK, PREFETCH_DISTANCE};
use super::layout::Layout;
use crate::sys::prefetch::prefetch;

/// A window onto this is clear for as many bytes as it begins before the middle.
static RAMP: [u8; 128] = {
    let (mut ramp, mut at) = ([0; 128], 64);
    while at < 128 {
        (ramp[at], at) = (!0, at + 1);
    }
    ramp
};

/// For rows of exactly `BLOCKS` blocks, with cells side by side or one byte apart.
pub(super) struct PlainRows<S: Simd, const STRIDE: usize, const BLOCKS: usize> {
    simd: S,
    /// A block of clear cells and one of set cells, with their separators.
    stencils: [u8x64<S>; 2],
    /// Ones in the last block's bytes that follow the last cell.
    beyond: u8x64<S>,
    /// The last block's cells.
    wanted: u64,
}

impl<S: Simd, const STRIDE: usize, const BLOCKS: usize> PlainRows<S, STRIDE, BLOCKS> {
    #[inline(always)]
    pub fn new(simd: S, layout: &Layout, cols: usize) -> Option<Self> {
        if !matches!(STRIDE, 1 | 2) || cols.div_ceil(BLOCK) != BLOCKS {
            return None;
        }
        let (clear, set, last_cells) = (layout.usual.0, layout.usual.1?, (cols - 1) % BLOCK + 1);
        let pair = |cell| {
            let separator = if STRIDE == 2 { layout.separator.bytes()[0] } else { cell };
            u16::from_ne_bytes([cell, separator])
        };
        Some(Self {
            simd,
            stencils: [
                u16x32::splat(simd, pair(clear)).bitcast(),
                u16x32::splat(simd, pair(set)).bitcast(),
            ],
            beyond: u8x64::from_slice(simd, &RAMP[63 - (last_cells - 1) * STRIDE..][..64]),
            wanted: (1 << last_cells) - 1,
        })
    }

    /// Writes the row's set cells to `out`. False if it has an unusual cell or separator.
    #[inline(always)]
    pub fn read(&self, row: &[u8], out: &mut [u64]) -> bool {
        let (simd, row) = (self.simd, &row[..BLOCKS * BLOCK * STRIDE]);
        for line in (0..row.len()).step_by(64) {
            prefetch(row, PREFETCH_DISTANCE + line);
        }
        let mut words = [0; 3];
        let mut usual_bytes: mask8x32<S> = SimdMask::splat(simd, true);
        let mut usual_pairs: mask16x32<S> = SimdMask::splat(simd, true);
        for block in 0..BLOCKS {
            let (bytes, is_last) = (&row[block * BLOCK * STRIDE..], block + 1 == BLOCKS);
            // Bytes beyond the row are made ones on both sides of the comparison.
            let beyond = if is_last { self.beyond } else { u8x64::splat(simd, 0) };
            let [clear, set] = [self.stencils[0] | beyond, self.stencils[1] | beyond];
            let set = if STRIDE == 1 {
                let cells = u8x32::from_slice(simd, &bytes[..32]) | beyond.split().0;
                let is_set = cells.simd_eq(set.split().0);
                usual_bytes &= is_set | cells.simd_eq(clear.split().0);
                is_set.to_bitmask()
            } else {
                let pairs: u16x32<S> = (u8x64::from_slice(simd, &bytes[..64]) | beyond).bitcast();
                let is_set = pairs.simd_eq(set.bitcast::<u16x32<S>>());
                usual_pairs &= is_set | pairs.simd_eq(clear.bitcast::<u16x32<S>>());
                bitmask(is_set)
            };
            words[block / 2] |=
                (if is_last { set & self.wanted } else { set }) << (block % 2 * BLOCK);
        }
        out.copy_from_slice(&words[..out.len()]);
        if STRIDE == 1 { usual_bytes.all_true() } else { usual_pairs.all_true() }
    }
}

#[inline(always)]
fn bitmask<S: Simd>(mask: mask16x32<S>) -> u64 {
    if S::u8s::LEN == 64 {
        return mask.to_bitmask();
    }
    // Where the mask takes several registers, packing them first is cheaper than taking each apart.
    let (low, high) = mask.to_vector().split();
    mask8x32::from_vector(low.saturating_narrow(high)).to_bitmask()
}
