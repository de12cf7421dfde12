//! The counter: which kernels a grid goes through, whole or in bands, and their scratch memory.

use fearless_simd::{Simd, dispatch};

use super::band_regions::Wanted;
use super::cells::Cells;
use super::label::Labeller;
use super::measure::Measurer;
use super::regions::RegionFinder;
use super::seam::{Band, BandJoiner, Seams};
use super::shrink::Shrinker;
use super::strips::{MIN_BAND_ROWS, Strips, band_height};
use crate::grid::{Connectivity, Grid, RegionFilter, transpose};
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
    pub(super) connectivity: Connectivity,
    pub(super) level: Level,
    shrinker: Shrinker,
    pub(super) labeller: Labeller,
    pub(super) measurer: Measurer,
    transposed: Grid,
    /// What [`Self::sizes`] returned last.
    pub(super) sizes: Vec<u64>,
    /// For labels.
    finder: RegionFinder,
}

/// What is to be found out about some rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Count,
    /// The count, and each region's size in the [`Measurer`].
    Sizes,
}

impl DepositCounter {
    /// A counter for which cells touch as `connectivity` says.
    pub fn new(connectivity: Connectivity) -> Self {
        Self::at_level(connectivity, Level::new())
    }

    pub(crate) fn at_level(connectivity: Connectivity, level: Level) -> Self {
        let (shrinker, labeller, measurer, transposed, sizes) = Default::default();
        let finder = RegionFinder::new(connectivity.into(), RegionFilter::default(), level);
        Self { connectivity, level, shrinker, labeller, measurer, transposed, sizes, finder }
    }

    /// The number of regions.
    pub fn count(&mut self, grid: &Grid) -> u64 {
        if grid.rows() == 0 {
            return 0;
        }
        if self.needs_bands(grid) {
            return self
                .joiner(grid.words(), grid.cols(), Seams::default(), Goal::Count)
                .take_regions();
        }
        self.label(grid.words(), grid.cols(), Goal::Count, None)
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
        let wanted = Wanted { image_rows: grid.rows(), ..Wanted::default() };
        let regions = self.finder.find(Cells::of(grid), wanted);
        self.finder.write_labels(grid, (grid.rows(), grid.cols()), labels);
        regions
    }

    /// Summarises some rows of a larger grid as bands, top first, for a [`BandJoiner`] to join.
    pub(crate) fn bands(&mut self, rows: &Grid, seams: Seams, each: impl FnMut(Band)) {
        self.each_band(rows.words(), rows.cols(), seams, Goal::Count, each);
    }

    /// Like [`Self::bands`], for [`BandJoiner::take_sizes`].
    pub(crate) fn bands_with_sizes(&mut self, rows: &Grid, seams: Seams, each: impl FnMut(Band)) {
        self.each_band(rows.words(), rows.cols(), seams, Goal::Sizes, each);
    }

    fn band_height(&self, stride: usize) -> usize {
        band_height(stride, self.connectivity == Connectivity::Eight)
    }

    pub(super) fn needs_bands(&self, grid: &Grid) -> bool {
        grid.rows() > MIN_BAND_ROWS && grid.rows() > self.band_height(grid.stride())
    }

    pub(super) fn joiner(
        &mut self,
        words: &[u64],
        cols: usize,
        seams: Seams,
        goal: Goal,
    ) -> BandJoiner {
        let mut joiner = BandJoiner::default();
        self.each_band(words, cols, seams, goal, |band| joiner.add(band));
        joiner
    }

    fn each_band(
        &mut self,
        words: &[u64],
        cols: usize,
        seams: Seams,
        goal: Goal,
        mut each: impl FnMut(Band),
    ) {
        let stride = cols / 64 + 1;
        let bands = words.chunks(self.band_height(stride) * stride);
        let count = bands.len();
        for (index, words) in bands.enumerate() {
            let top = (seams.above || index > 0).then(|| &words[..stride]);
            let bottom = (seams.below || index + 1 < count).then(|| &words[words.len() - stride..]);
            let mut band = Band::new(self.connectivity, self.level, [top, bottom]);
            band.regions = self.label(words, cols, goal, Some(&mut band));
            band.sizes =
                (goal == Goal::Sizes).then(|| self.measurer.band_sizes(&band, &mut self.sizes));
            self.labeller.renumber(&mut band);
            each(band);
        }
    }

    /// Counts the regions in one or more rows, and gives the band's edges their roots.
    pub(super) fn label(
        &mut self,
        words: &[u64],
        cols: usize,
        goal: Goal,
        band: Option<&mut Band>,
    ) -> u64 {
        dispatch!(self.level, simd => match self.connectivity {
            Connectivity::Four => self.label_as::<_, false>(simd, words, cols, goal, band),
            Connectivity::Eight => self.label_as::<_, true>(simd, words, cols, goal, band),
        })
    }

    #[inline(always)]
    fn label_as<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        cols: usize,
        goal: Goal,
        band: Option<&mut Band>,
    ) -> u64 {
        let (mut words, mut stride, mut vanished) = (words, cols / 64 + 1, 0);
        let is_transposed = transpose::pays(words.len() / stride, cols);
        if is_transposed {
            transpose::transpose(self.level, words, cols, &mut self.transposed);
            (words, stride) = (self.transposed.words(), self.transposed.stride());
        }
        // Shrinking can spare a band's top and bottom row, but not its sides.
        if goal == Goal::Count && (!is_transposed || band.is_none()) {
            (vanished, words) =
                self.shrinker.shrink::<S, DIAGONAL>(simd, words, stride, band.is_some());
        }
        let (regions, last) = self.labeller.label::<S, DIAGONAL>(simd, words, stride);
        if goal == Goal::Sizes {
            self.measurer.measure_set_cells::<S, DIAGONAL>(simd, words, stride, &self.labeller);
        }
        match band {
            Some(band) if is_transposed => {
                self.labeller.label_sides::<DIAGONAL>(&self.transposed, band)
            }
            Some(band) => {
                let first = Strips::<DIAGONAL>::new(words, stride).current;
                self.labeller.label_edges(first, last, band);
            }
            None => {}
        }
        vanished + regions
    }
}

impl std::fmt::Debug for DepositCounter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("DepositCounter").field(&self.connectivity).finish()
    }
}
