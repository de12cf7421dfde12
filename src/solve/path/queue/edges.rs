//! Steps across the edges that wrap.

use super::entry::{MARGIN, ORIGIN, STEPS_SHIFT, bit};
use crate::grid::{Connectivity, Position, Wrap};
use crate::solve::path::planes::Positions;

/// The edges that meet, and so give their cells more neighbours.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    size: Position,
    wrap: Wrap,
    positions: Positions,
    /// The first row and column off those edges, and how many there are.
    inner: [Position; 2],
}

impl Edges {
    /// `None` if no cell gains a neighbour. Where a side has at most two cells, they touch anyway.
    pub fn of(size @ (rows, cols): Position, positions: Positions, wrap: Wrap) -> Option<Self> {
        let down = usize::from(wrap.is_vertical() && rows > 2);
        let across = usize::from(wrap.is_horizontal() && cols > 2);
        let inner = [(down, across), (rows - 2 * down, cols - 2 * across)];
        (down + across > 0).then_some(Self { size, wrap, positions, inner })
    }

    /// An entry's cell, if that lies on an edge.
    #[inline(always)]
    pub fn cell(&self, entry: u64) -> Option<Position> {
        let ((row, col), [first, inner]) = (self.positions.get(bit(entry) - ORIGIN), self.inner);
        (row.wrapping_sub(first.0) >= inner.0 || col.wrapping_sub(first.1) >= inner.1)
            .then_some((row, col))
    }

    /// Takes the free neighbours across the edges, writes them to `slots`, and returns their number.
    #[inline(always)]
    pub fn cross<const DIAGONAL: bool>(
        &self,
        free: &mut [u8],
        row_bytes: usize,
        entry: u64,
        slots: &mut [u64],
    ) -> usize {
        let Some(from) = self.cell(entry) else { return 0 };
        let (further, mut count) = ((entry >> STEPS_SHIFT) + 1, 0);
        for &step in if DIAGONAL { Connectivity::Eight } else { Connectivity::Four }.steps() {
            if Wrap::None.step(self.size, from, step).is_none()
                && let Some((row, col)) = self.wrap.step(self.size, from, step)
            {
                let cell = row * 8 * row_bytes + col;
                let (byte, mask) = (&mut free[MARGIN + row_bytes + cell / 8], 1 << (cell % 8));
                if *byte & mask != 0 {
                    *byte ^= mask;
                    slots[count] = further << STEPS_SHIFT | (ORIGIN + cell) as u64;
                    count += 1;
                }
            }
        }
        count
    }
}
