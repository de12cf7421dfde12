//! The regions of sixteen tiny grids, one after another.
//!
//! Each round floods the first region of every lane and takes it away, until all lanes are clear.
//! So the regions come in reading order.
//!
//! ```text
//! @@.@      ...@      ....
//! @...  →   ....  →   ....
//! ..@@      ..@@      ..@@
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u16x16};

/// So many rows of every lane. A constant height unrolls the loops, and keeps them in registers.
pub(super) type Rows<S, const ROWS: usize> = [u16x16<S>; ROWS];

/// A flood's step takes every row of this many together. Row after row it would get further, but
/// each would have to wait for the last.
const PHASES: usize = 2;

/// Takes each lane's first region out of `left`. `None` if all lanes are clear.
#[inline(always)]
pub(super) fn take_first<S: Simd, const DIAGONAL: bool, const ROWS: usize>(
    simd: S,
    left: &mut Rows<S, ROWS>,
) -> Option<Rows<S, ROWS>> {
    let nothing = u16x16::splat(simd, 0);
    let (mut region, mut above) = ([nothing; ROWS], nothing);
    for (first, &cells) in region.iter_mut().zip(&*left) {
        *first = above.simd_eq(nothing).select(cells & (nothing - cells), nothing);
        above |= cells;
    }
    if above.simd_eq(nothing).all_true() {
        return None;
    }
    // Two steps between tests make the end easier to predict.
    loop {
        spread::<S, DIAGONAL, ROWS>(simd, left, &mut region);
        if !spread::<S, DIAGONAL, ROWS>(simd, left, &mut region) {
            break;
        }
    }
    for (left, &taken) in left.iter_mut().zip(&region) {
        *left ^= taken;
    }
    Some(region)
}

/// Extends `region` to some of the set cells that it touches. Returns whether there were any.
#[inline(always)]
fn spread<S: Simd, const DIAGONAL: bool, const ROWS: usize>(
    simd: S,
    set: &Rows<S, ROWS>,
    region: &mut Rows<S, ROWS>,
) -> bool {
    let nothing = u16x16::splat(simd, 0);
    let mut gained = nothing;
    for phase in 0..PHASES {
        for step in 0..ROWS / PHASES {
            let row = step * PHASES + phase;
            let [above, below] =
                [row.wrapping_sub(1), row + 1].map(|row| *region.get(row).unwrap_or(&nothing));
            let (cells, set) = (region[row], set[row]);
            let near = above | cells | below;
            let side = if DIAGONAL { near } else { cells };
            let reached = (near | side << 1 | side >> 1) & set;
            // The carry of an addition runs along the set cells to the right.
            region[row] = reached | set & !(set + reached);
            gained |= region[row] ^ cells;
        }
    }
    !gained.simd_eq(nothing).all_true()
}

#[inline(always)]
pub(super) fn count_cells<S: Simd>(simd: S, rows: &[u16x16<S>]) -> u16x16<S> {
    let mut cells = u16x16::splat(simd, 0);
    for row in rows {
        cells += row.count_ones();
    }
    cells
}
