//! The regions' sizes: all of them in order, or only the smallest and the largest.

use super::band_counter::Goal;
use super::band_sizes::SizeCount;
use super::counter::DepositCounter;
use crate::grid::Grid;

/// How many regions a grid has, and the range of their sizes; all 0 if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extremes {
    pub regions: u64,
    pub smallest: u64,
    pub largest: u64,
}

impl DepositCounter {
    /// The number of cells in each region, largest first.
    ///
    /// ```
    /// use gridmill::{Connectivity, DepositCounter, Grid};
    ///
    /// let rows = [b"@.@@", b"...@", b"@@.."];
    /// let grid = Grid::from_fn(3, 4, |row, col| rows[row][col] == b'@');
    /// assert_eq!(DepositCounter::new(Connectivity::Eight).sizes(&grid), [3, 2, 1]);
    /// ```
    pub fn sizes(&mut self, grid: &Grid) -> &[u64] {
        if grid.rows() == 0 {
            return &[];
        }
        if self.needs_bands(grid) {
            let counts = self.size_counts(grid);
            self.sizes.clear();
            SizeCount::expand(&counts, &mut self.sizes);
        } else {
            self.bands.label(grid.words(), grid.cols(), Goal::Sizes, None);
            self.bands.measurer.sort_sizes(self.bands.level, &mut self.sizes);
        }
        &self.sizes
    }

    /// Cheaper than [`Self::sizes`], as nothing is sorted.
    pub(crate) fn extremes(&mut self, grid: &Grid) -> Extremes {
        if self.needs_bands(grid) {
            return Extremes::of_counts(&self.size_counts(grid));
        }
        if grid.rows() == 0 {
            return Extremes::default();
        }
        let regions = self.bands.label(grid.words(), grid.cols(), Goal::Sizes, None);
        let [smallest, largest] = self.bands.measurer.size_range(self.bands.level);
        Extremes { regions, smallest, largest }
    }

    fn size_counts(&mut self, grid: &Grid) -> Vec<SizeCount> {
        self.joiner(grid, Goal::Sizes).take_sizes()
    }
}

impl Extremes {
    /// The largest come first.
    pub fn of_counts(counts: &[SizeCount]) -> Self {
        let regions = counts.iter().map(|count| count.regions).sum();
        let [smallest, largest] =
            [counts.last(), counts.first()].map(|it| it.map_or(0, |it| it.size));
        Self { regions, smallest, largest }
    }
}
