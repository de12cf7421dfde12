//! Guessing where the next tiny grids end, if no header tells.
//!
//! A search from each grid's start would wait for the one before. One sweep lists all ends instead.
//!
//! ```text
//! [[0,1],[1,2]]⏎[[0],[2]]⏎
//!      ^     ^     ^   ^       stops: each ends a row
//!             ^         ^      signs: a byte that never stands there if another row follows
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use super::block::PREFETCH_DISTANCE;
use super::gap::Word;
use super::layout::Layout;
use super::stencil::WINDOW;
use crate::grid::tiny_batch::LANES;
use crate::sys::prefetch::prefetch;

/// So many ends are taken from a block before it is asked whether it has more.
const ENDS_AT_ONCE: usize = 3;

pub(in crate::read) struct GridEnds<S: Simd> {
    /// The byte that marks a row's end, and how far it is from there to the end of the row's close.
    stop: (u8x64<S>, usize),
    /// The byte that shows the row to be the last, and how far it lies from the other.
    sign: (u8x64<S>, usize),
    /// Where rows were found to stop, counted from `base`. There is room for a block that is full of them.
    stops: [u16; LANES + 64 + ENDS_AT_ONCE],
    base: usize,
    found: usize,
    taken: usize,
}

impl<S: Simd> GridEnds<S> {
    /// `ending` follows the close of a grid's last row.
    #[inline(always)]
    pub fn new(simd: S, layout: &Layout, ending: Word) -> Self {
        let ending = ending.bytes().to_le_bytes();
        let shared =
            layout.lead.bytes().iter().zip(ending).take_while(|(a, b)| *a == b).count() % 8;
        let to_end = layout.close.len().saturating_sub(layout.stop.1) % 8;
        Self {
            stop: (u8x64::splat(simd, layout.stop.0[0]), to_end),
            sign: (u8x64::splat(simd, ending[shared]), to_end + shared),
            stops: [0; _],
            base: 0,
            found: 0,
            taken: 0,
        }
    }

    /// The offset after the last row's close, for the grid whose first cell is `at`, if that is the
    /// one after the grid asked for before. It looks ahead for `wanted` grids in all.
    #[inline(always)]
    pub fn next(&mut self, bytes: &[u8], at: usize, wanted: usize) -> Option<usize> {
        if self.taken == self.found {
            self.sweep(bytes, at, wanted.min(LANES));
        }
        self.taken += 1;
        Some(self.base + usize::from(*self.stops[..self.found].get(self.taken - 1)?))
    }

    #[inline(always)]
    fn sweep(&mut self, bytes: &[u8], first: usize, wanted: usize) {
        let ((stop, _), (sign, distance)) = (self.stop, self.sign);
        let (bytes, mut at, mut found) =
            (&bytes[first..bytes.len().min(first + wanted * WINDOW)], 0, 0);
        while found < wanted
            && let Some(block) = bytes.get(at..at + 64 + 16)
        {
            prefetch(block, PREFETCH_DISTANCE);
            let load = |at: usize| u8x64::from_slice(stop.simd, &block[at..][..64]);
            let mut ends = (load(0).simd_eq(stop) & load(distance % 16).simd_eq(sign)).to_bitmask();
            let mut next = found;
            found += ends.count_ones() as usize;
            loop {
                for slot in &mut self.stops[next..][..ENDS_AT_ONCE] {
                    *slot = at as u16 + ends.trailing_zeros() as u16;
                    ends &= ends.wrapping_sub(1);
                }
                next += ENDS_AT_ONCE;
                if ends == 0 {
                    break;
                }
            }
            at += 64;
        }
        (self.base, self.found, self.taken) = (first + self.stop.1, found, 0);
    }
}
