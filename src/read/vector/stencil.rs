//! Comparing the rows of tiny grids with what they should look like, several at once.
//!
//! A unit is a cell with the separator before it, and takes one lane of a vector. A row is loaded
//! as sixteen units, from a little before its first cell, so that the gap before it is checked too:
//!
//! ```text
//! ... 1 ] , [ 0 , 1 , 0 ] , [ ...
//!      ╰───┴───┴───┴───╯
//!        ],  [0  ,0  ,0  ,0 ...    the stencil for clear cells
//!        ],  [1  ,1  ,1  ,1 ...    the stencil for set cells
//! ```
//!
//! A unit is right if it equals one of the stencils, which are the same for rows of any width. Every
//! grid is compared to the same depth, with no branch; what lies outside it is masked afterwards,
//! for all lanes together.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x16, u8x64, u16x16, u16x32, u32x16, u64x8};
use fearless_simd_macros::simd;

use super::gap::Word;
use crate::grid::tiny_batch::{LANES, TinyBatch};

/// The most bytes from a row to the next. It is a mask, which spares the checks of bounds.
const MOST_PITCH: usize = 63;

/// Bytes looked at from the first row's first unit.
pub(in crate::read) const WINDOW: usize = LANES * (MOST_PITCH + 1);

/// Rows that are turned into lanes at once.
const PAIR: usize = 2;

/// Where a grid's rows lie in the input.
#[derive(Clone, Copy, Default)]
pub(super) struct Rows {
    pub first_cell: usize,
    pub pitch: usize,
}

/// A bit for each unit: by pair of rows, then by lane, then by row.
#[repr(align(64))]
struct Matches([[u16; LANES * PAIR]; LANES / PAIR]);

/// `STRIDE` is from 1 to 3.
pub(super) struct Stencil<S: Simd, const STRIDE: usize, const TARGETS: bool> {
    simd: S,
    /// The bytes of a row's units before its first cell.
    before: usize,
    /// With the clear, set and target character in every cell, and 0 in bytes never compared.
    expected: [u8x64<S>; 3],
    /// All ones in the bytes to be compared: of the vector that has a grid's first row, which
    /// follows no gap, and of the others.
    compared: [u8x64<S>; 2],
}

impl<S: Simd, const STRIDE: usize, const TARGETS: bool> Stencil<S, STRIDE, TARGETS> {
    /// Bytes in a vector's lane.
    const WIDTH: usize = STRIDE.next_power_of_two();

    /// Rows in a vector.
    const ROWS: usize = 64 / (LANES * Self::WIDTH);

    /// For each byte of a vector, its offset from its row's first unit; -1 where a lane is padded.
    const OFFSETS: [u8; 64] = {
        let (mut offsets, mut byte) = ([u8::MAX; 64], 0);
        while byte < 64 {
            if byte % Self::WIDTH < STRIDE {
                offsets[byte] = (byte / Self::WIDTH % LANES * STRIDE + byte % Self::WIDTH) as u8;
            }
            byte += 1;
        }
        offsets
    };

    /// `characters` are the clear, set and target one.
    #[inline(always)]
    pub fn new(simd: S, gap: Word, separator: Word, characters: [u8; 3]) -> Self {
        let before = gap.length / STRIDE * STRIDE + STRIDE - 1;
        let (offsets, gap_start) = (u8x64::load_array(simd, Self::OFFSETS), before - gap.length);
        let gap_bytes: u8x64<S> = u64x8::splat(simd, gap.bytes().to_le()).bitcast();
        let gap_bytes = gap_bytes.swizzle_dyn_within_blocks((offsets - gap_start as u8) & 7);
        let (is_gap, nothing) = (offsets.simd_lt(before as u8), u8x64::splat(simd, 0));
        let is_ignored = offsets.simd_lt(gap_start as u8) | offsets.simd_eq(u8::MAX);
        let compared = is_ignored.select(nothing, !nothing);
        let is_first_row = SimdMask::from_bitmask(simd, u64::MAX >> (64 - LANES * Self::WIDTH));
        let mut expected = [nothing; 3];
        for (expected, character) in expected.iter_mut().zip(characters) {
            let unit = separator.bytes() as u32 | u32::from(character) << (8 * (STRIDE - 1));
            let units = unit * [0x0101_0101, 0x0001_0001, 1][STRIDE - 1];
            let units = u32x16::splat(simd, units.to_le()).bitcast();
            *expected = is_gap.select(gap_bytes, units) & compared;
        }
        let at_first = (is_gap & is_first_row).select(nothing, compared);
        Self { simd, before, expected, compared: [at_first, compared] }
    }

    /// The units before a row's first cell.
    #[inline(always)]
    pub fn gap_units(&self) -> usize {
        self.before / STRIDE
    }

    /// Writes the cells of some lanes, whose sizes are set, as far as they fit beside the gap.
    /// Returns a bit for each lane with a wrong unit.
    // Inlined, this would be compiled again for each format, and lengthen the build's time.
    #[inline(never)]
    #[simd]
    pub fn read(
        &self,
        simd: S,
        bytes: &[u8],
        grids: &[Rows; LANES],
        lanes: Range<usize>,
        batch: &mut TinyBatch,
    ) -> u64 {
        let heights = batch.heights_of(simd, lanes.clone());
        let depth = usize::from(heights.reduce_max());
        let mut matches = [const { Matches([[0; _]; _]) }; 2];
        for lane in lanes {
            let Rows { first_cell, pitch } = grids[lane];
            let bytes = bytes[first_cell - self.before..].first_chunk().expect("a window");
            let pitch = pitch & MOST_PITCH;
            let units = self.load(bytes, pitch, 0);
            let units = units & self.compared[0] | self.expected[0] & !self.compared[0];
            self.compare(units, lane, 0, &mut matches);
            for vector in 1..LANES / Self::ROWS {
                if vector * Self::ROWS >= depth {
                    break;
                }
                let units = self.load(bytes, pitch, vector * Self::ROWS);
                let units = if STRIDE > 1 { units & self.compared[1] } else { units };
                self.compare(units, lane, vector * Self::ROWS, &mut matches);
            }
        }

        let (nothing, shift) = (u16x16::splat(simd, 0), self.gap_units() as u32);
        let (units, mut wrong) = (!(!batch.columns(simd) << shift), nothing);
        for pair in 0..depth.min(LANES).div_ceil(PAIR) {
            let clear = self.by_rows(&matches[0], pair);
            let set = self.by_rows(&matches[1], pair);
            for (index, row) in (pair * PAIR..(pair + 1) * PAIR).enumerate() {
                let is_inside = heights.simd_gt(row as u16);
                wrong |= is_inside.select(!(clear[index] | set[index]), nothing);
                let targets = if TARGETS { clear[index] & set[index] } else { nothing };
                let set = set[index] ^ targets;
                for (plane, cells) in [(&mut batch.set, set), (&mut batch.targets, targets)] {
                    let cells = is_inside.select(cells >> shift, plane.row(simd, row));
                    cells.store_array(&mut plane.rows[row]);
                }
            }
        }
        (!(wrong & units).simd_eq(0)).to_bitmask()
    }

    /// Notes which units of a lane's rows, from `row` on, are clear and which are set. A target is
    /// noted as both, which spares a third set of bits.
    #[inline(always)]
    fn compare(&self, units: u8x64<S>, lane: usize, row: usize, matches: &mut [Matches; 2]) {
        for (matches, &expected) in matches.iter_mut().zip(&self.expected) {
            let bits =
                self.equal(units, [expected, if TARGETS { self.expected[2] } else { expected }]);
            for (index, row) in (row..row + Self::ROWS).enumerate() {
                matches.0[row / PAIR][lane * PAIR + row % PAIR] = (bits >> (LANES * index)) as u16;
            }
        }
    }

    /// A bit for each unit that equals either stencil.
    #[inline(always)]
    fn equal(&self, units: u8x64<S>, [one, other]: [u8x64<S>; 2]) -> u64 {
        match Self::WIDTH {
            1 => (units.simd_eq(one) | units.simd_eq(other)).to_bitmask(),
            2 => {
                let [units, one, other] = [units, one, other].map(u8x64::bitcast::<u16x32<S>>);
                // Narrowed first, the halves need one move out of the vector registers, not two.
                let (low, high) =
                    self.simd.split_mask16x32(units.simd_eq(one) | units.simd_eq(other));
                low.narrow(high).to_bitmask()
            }
            _ => {
                let [units, one, other] = [units, one, other].map(u8x64::bitcast::<u32x16<S>>);
                (units.simd_eq(one) | units.simd_eq(other)).to_bitmask()
            }
        }
    }

    /// A pair's rows, each with all lanes.
    #[inline(always)]
    fn by_rows(&self, matches: &Matches, pair: usize) -> [u16x16<S>; PAIR] {
        let (low, high) = u16x32::load_array_ref(self.simd, &matches.0[pair]).split();
        low.deinterleave(high).into()
    }

    /// The units of as many rows as fill a vector.
    #[inline(always)]
    fn load(&self, bytes: &[u8; WINDOW], pitch: usize, row: usize) -> u8x64<S> {
        let quarter = |index: usize| {
            let start = (row + index / Self::WIDTH) * pitch;
            let at = start + index % Self::WIDTH * (16 / Self::WIDTH * STRIDE);
            u8x16::from_slice(self.simd, &bytes[at..][..16])
        };
        let units = quarter(0).combine(quarter(1)).combine(quarter(2).combine(quarter(3)));
        if STRIDE == Self::WIDTH {
            return units;
        }
        let first_quarter = u8x16::from_slice(self.simd, &Self::OFFSETS[..16]);
        units.swizzle_dyn_within_blocks(u8x64::block_splat(first_quarter & 15))
    }
}
