//! Counting in sixteen tiny grids at once: [shrink](super::shrink) them until nothing is left.

use fearless_simd::{Simd, prelude::*, u16x16};
use fearless_simd_macros::simd;

use super::shrink::worn;
use crate::lanes::{LANES, Lanes};

/// Each lane's number of deposits. No grid has more than `rows` rows. Leaves the lanes clear.
#[simd]
pub(crate) fn count<S: Simd, const DIAGONAL: bool>(
    simd: S,
    oil: &mut Lanes,
    rows: usize,
) -> [u16; LANES] {
    let nothing = u16x16::splat(simd, 0);
    let rows = rows.next_multiple_of(2).min(LANES);
    let mut deposits = nothing;
    loop {
        let (mut above, mut left_over) = (nothing, nothing);
        let mut cells = u16x16::load_array_ref(simd, &oil.rows[0]);
        for pair in 0..rows / 2 {
            // Lone cells never lie one above the other, so two rows share a popcount.
            let mut lone = nothing;
            for row in [2 * pair, 2 * pair + 1] {
                let below = u16x16::load_array_ref(simd, &oil.rows[row + 1]);
                let side = if DIAGONAL { above | cells | below } else { cells };
                lone |= cells & !(above | below | side << 1 | side >> 1);
                let new = worn::<S, _, DIAGONAL>([cells, cells << 1], [below, below << 1]);
                new.store_array(&mut oil.rows[row]);
                left_over |= new;
                (above, cells) = (cells, below);
            }
            deposits += lone.count_ones();
        }
        if left_over.simd_eq(nothing).all_true() {
            return deposits.to_array();
        }
    }
}
