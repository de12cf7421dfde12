//! Sixteen tiny grids side by side, so that one vector instruction works on a row of each.

use crate::grid::Grid;

/// Grids in a batch; also the most rows and columns that one may have.
pub(crate) const LANES: usize = 16;

/// `rows[r][lane]` is row r of that lane's grid. One more row, always clear, lies below them all.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Lanes {
    pub rows: [[u16; LANES]; LANES + 1],
}

impl Lanes {
    #[inline(always)]
    pub fn fits(grid: &Grid) -> bool {
        grid.rows().wrapping_sub(1) | grid.cols().wrapping_sub(1) < LANES
    }

    /// Puts a grid that [fits](Self::fits) into a clear lane, with the cells in `flip` inverted.
    #[inline(always)]
    pub fn load(&mut self, lane: usize, grid: &Grid, flip: u16) {
        for (row, &word) in self.rows.iter_mut().zip(grid.words()) {
            row[lane % LANES] = word as u16 ^ flip;
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, row: usize, col: usize) {
        self.rows[row % LANES][lane % LANES] |= 1 << (col % LANES);
    }
}
