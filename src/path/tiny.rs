//! Searching sixteen tiny maps at once: each step spreads every reached cell to its neighbours.

use fearless_simd::{Simd, prelude::*, u16x16};
use fearless_simd_macros::simd;

use crate::lanes::{LANES, Lanes};

/// A lane's result if it has no route.
pub(crate) const UNREACHED: u16 = u16::MAX;

/// Each lane's fewest steps from its `reached` cell to a target. No map has more than `rows` rows.
#[simd]
pub(crate) fn steps<S: Simd, const DIAGONAL: bool>(
    simd: S,
    open: &Lanes,
    targets: &Lanes,
    reached: &mut Lanes,
    rows: usize,
) -> [u16; LANES] {
    let nothing = u16x16::splat(simd, 0);
    let mut fewest = u16x16::splat(simd, UNREACHED);
    for step in 0.. {
        let (mut above, mut hits, mut gains) = (nothing, nothing, nothing);
        let mut cells = u16x16::load_array_ref(simd, &reached.rows[0]);
        for row in 0..rows.min(LANES) {
            let below = u16x16::load_array_ref(simd, &reached.rows[row + 1]);
            let side = if DIAGONAL { above | cells | below } else { cells };
            let around = above | below | side << 1 | side >> 1;
            let gained = around & u16x16::load_array_ref(simd, &open.rows[row]) & !cells;
            (cells | gained).store_array(&mut reached.rows[row]);
            hits |= cells & u16x16::load_array_ref(simd, &targets.rows[row]);
            gains |= gained;
            (above, cells) = (cells, below);
        }
        let missed = hits.simd_eq(nothing);
        fewest = missed.select(fewest, fewest.min(u16x16::splat(simd, step)));
        if missed.select(gains, nothing).simd_eq(nothing).all_true() {
            break;
        }
    }
    fewest.to_array()
}
