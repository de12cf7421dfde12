//! The counter: whether a grid goes through whole, in bands, or in tiles.

use super::band_counter::{BandCounter, Goal};
use super::band_regions::Wanted;
use super::cells::Cells;
use super::joiner::{BandJoiner, Piece, WaitingRows};
use super::regions::RegionFinder;
use super::seam::Seams;
use super::strips::{MIN_BAND_ROWS, ROWS_A_WIDE_BAND, WIDE_STRIDE, band_height};
use super::tiles::Tiling;
use crate::cancel::checkpoint;
use crate::grid::{Connectivity, Grid, RegionFilter};
use crate::simd::Level;

/// Counts, measures and labels the groups of set cells in a grid. It keeps its scratch memory from
/// grid to grid.
///
/// ```
/// use gridmill::{Connectivity, DepositCounter, Grid};
///
/// let diagonal = Grid::from_fn(3, 3, |row, col| row == col);
/// assert_eq!(DepositCounter::new(Connectivity::Eight).count(&diagonal), 1);
/// assert_eq!(DepositCounter::new(Connectivity::Four).count(&diagonal), 3);
/// ```
pub struct DepositCounter {
    pub(super) bands: BandCounter,
    /// What [`Self::sizes`] returned last.
    pub(super) sizes: Vec<u64>,
    /// For labels.
    finder: RegionFinder,
}

impl DepositCounter {
    /// A counter for which cells touch as `connectivity` says.
    pub fn new(connectivity: Connectivity) -> Self {
        Self::at_level(connectivity, Level::new())
    }

    pub(crate) fn at_level(connectivity: Connectivity, level: Level) -> Self {
        let finder = RegionFinder::new(connectivity.into(), RegionFilter::default(), level);
        Self { bands: BandCounter::new(connectivity, level), sizes: Vec::new(), finder }
    }

    /// The number of regions.
    pub fn count(&mut self, grid: &Grid) -> u64 {
        if grid.rows() == 0 {
            return 0;
        }
        if self.needs_bands(grid) {
            return self.joiner(grid, Goal::Count).take_regions();
        }
        self.bands.label(grid.words(), grid.cols(), Goal::Count, None)
    }

    /// Writes a label for each cell, row by row, and returns the number of regions. A clear cell
    /// gets 0. Regions are numbered from 1 in the reading order of their first cells, as
    /// `scipy.ndimage.label` does.
    ///
    /// ```
    /// use gridmill::{Connectivity, DepositCounter, Grid};
    ///
    /// let rows = [b"..@.@", b"@.@@@"];
    /// let grid = Grid::from_fn(2, 5, |row, col| rows[row][col] == b'@');
    /// let mut labels = [0; 10];
    /// assert_eq!(DepositCounter::new(Connectivity::Eight).labels(&grid, &mut labels), 2);
    /// assert_eq!(labels, [0, 0, 1, 0, 1, 2, 0, 1, 1, 1]);
    /// ```
    ///
    /// # Panics
    /// If `labels` is not as long as the grid has cells, or the grid has 2³¹ cells or more.
    pub fn labels(&mut self, grid: &Grid, labels: &mut [u32]) -> u64 {
        assert_eq!(labels.len(), grid.rows() * grid.cols(), "each cell needs one label");
        assert!(labels.len() < 1 << 31, "the grid is too large to label");
        let wanted = Wanted { order: true, image_rows: grid.rows(), ..Wanted::default() };
        let regions = self.finder.find(Cells::of(grid), wanted);
        self.finder.write_labels(grid, (grid.rows(), grid.cols()), labels);
        regions
    }

    /// Summarises some rows of a larger grid, top first, for a [`BandJoiner`] to join.
    pub(crate) fn pieces(
        &mut self,
        rows: &Grid,
        seams: Seams,
        with_sizes: bool,
        mut each: impl FnMut(Piece),
    ) {
        let goal = if with_sizes { Goal::Sizes } else { Goal::Count };
        match WaitingRows::of(rows, &self.bands, goal) {
            Some(rows) => each(Piece::Rows(rows)),
            None => self.each_band(rows, seams, goal, &mut each),
        }
    }

    fn band_height(&self, stride: usize) -> usize {
        match stride {
            WIDE_STRIDE.. => ROWS_A_WIDE_BAND,
            _ => band_height(stride, self.bands.connectivity == Connectivity::Eight),
        }
    }

    /// Whether the grid is too large to be labelled at once.
    pub(super) fn needs_bands(&self, grid: &Grid) -> bool {
        grid.stride() >= WIDE_STRIDE
            || (grid.rows() > MIN_BAND_ROWS && grid.rows() > self.band_height(grid.stride()))
    }

    pub(super) fn joiner(&mut self, grid: &Grid, goal: Goal) -> BandJoiner {
        let mut joiner = BandJoiner::default();
        self.each_band(grid, Seams::default(), goal, &mut |band| joiner.add(band));
        joiner
    }

    fn each_band(&mut self, rows: &Grid, seams: Seams, goal: Goal, each: &mut dyn FnMut(Piece)) {
        let (cols, stride) = (rows.cols(), rows.stride());
        let bands = rows.words().chunks(self.band_height(stride) * stride);
        let count = bands.len();
        for (index, words) in bands.enumerate() {
            checkpoint();
            let seams =
                Seams { above: seams.above || index > 0, below: seams.below || index + 1 < count };
            let band = match stride {
                WIDE_STRIDE.. => {
                    let rows = &Vec::from_iter(words.chunks(stride));
                    Tiling { rows, cols, seams, goal }.band(&mut self.bands, false)
                }
                _ => self.bands.band(words, cols, seams, goal),
            };
            each(Piece::Band(Box::new(band)));
        }
    }
}

impl std::fmt::Debug for DepositCounter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("DepositCounter").field(&self.bands.connectivity).finish()
    }
}
