//! Counting deposits: groups of set cells that touch.
//!
//! [`shrink`] wears away the fine detail with vector operations, and [`label`] joins the runs that
//! are left with a union-find. A large grid goes through in bands, which [`seam`] joins by their
//! [`edges`]; a narrow one is [turned](mod@turn) first; and tiny grids go through [`tiny`] sixteen
//! at a time. [`mod@reference`] is what they must all agree with.

mod edges;
mod forest;
mod label;
mod links;
pub(crate) mod reference;
mod runs;
mod seam;
mod shrink;
mod strips;
#[cfg(test)]
mod tests;
pub(crate) mod tiny;

use fearless_simd::{Simd, dispatch};

use crate::grid::{Connectivity, Grid};
use crate::simd::Level;
use crate::turn;
use label::Labeller;
pub(crate) use seam::{Band, Seams, Tally};
use shrink::Shrinker;
use strips::Strips;

/// Words of strips in a band of a large grid. Each holds at most 32 runs, which bounds the scratch.
const BAND_STRIP_WORDS: usize = 1 << 15;

/// A seam costs about as much as this many rows of noise, so bands of very wide grids have no
/// fewer.
pub(crate) const MIN_BAND_ROWS: usize = 16;

/// Counts the groups of set cells in a grid. It keeps its scratch memory from grid to grid.
///
/// ```
/// use gridmill::{Connectivity, DepositCounter, Grid};
///
/// let diagonal = Grid::from_fn(3, 3, |row, col| row == col);
/// assert_eq!(DepositCounter::new(Connectivity::Eight).count(&diagonal), 1);
/// assert_eq!(DepositCounter::new(Connectivity::Four).count(&diagonal), 3);
/// ```
pub struct DepositCounter {
    connectivity: Connectivity,
    level: Level,
    shrinker: Shrinker,
    labeller: Labeller,
    turned: Grid,
}

impl DepositCounter {
    /// A counter for which cells touch as `connectivity` says.
    pub fn new(connectivity: Connectivity) -> Self {
        Self::at_level(connectivity, Level::new())
    }

    pub(crate) fn at_level(connectivity: Connectivity, level: Level) -> Self {
        let (shrinker, labeller, turned) = Default::default();
        Self { connectivity, level, shrinker, labeller, turned }
    }

    /// The number of deposits.
    pub fn count(&mut self, grid: &Grid) -> u64 {
        if grid.rows() == 0 {
            return 0;
        }
        if grid.words().len() > self.band_words() {
            let mut tally = Tally::default();
            self.bands(grid, Seams::default(), |band| tally.add(band));
            return tally.take_deposits();
        }
        self.label(grid.words(), grid.cols(), None)
    }

    fn band_words(&self) -> usize {
        BAND_STRIP_WORDS << u32::from(self.connectivity == Connectivity::Eight)
    }

    /// Summarises some rows of a larger grid as bands, top first, for a [`Tally`] to join.
    pub(crate) fn bands(&mut self, rows: &Grid, seams: Seams, mut each: impl FnMut(Band)) {
        let stride = rows.stride();
        let bands = rows.words().chunks((self.band_words() / stride).max(MIN_BAND_ROWS) * stride);
        let count = bands.len();
        for (index, words) in bands.enumerate() {
            let top = (seams.above || index > 0).then(|| &words[..stride]);
            let bottom = (seams.below || index + 1 < count).then(|| &words[words.len() - stride..]);
            let mut band = Band::new(self.connectivity, self.level, [top, bottom]);
            band.deposits = self.label(words, rows.cols(), Some(&mut band));
            each(band);
        }
    }

    fn label(&mut self, words: &[u64], cols: usize, band: Option<&mut Band>) -> u64 {
        dispatch!(self.level, simd => match self.connectivity {
            Connectivity::Four => self.label_as::<_, false>(simd, words, cols, band),
            Connectivity::Eight => self.label_as::<_, true>(simd, words, cols, band),
        })
    }

    #[inline(always)]
    fn label_as<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        cols: usize,
        band: Option<&mut Band>,
    ) -> u64 {
        let (mut words, mut stride, mut vanished) = (words, cols / 64 + 1, 0);
        let is_turned = turn::pays(words.len() / stride, cols);
        if is_turned {
            turn::turn(self.level, words, cols, &mut self.turned);
            (words, stride) = (self.turned.words(), self.turned.stride());
        }
        // Shrinking can spare a band's top and bottom row, but not its sides.
        if !is_turned || band.is_none() {
            (vanished, words) =
                self.shrinker.shrink::<S, DIAGONAL>(simd, words, stride, band.is_some());
        }
        let (deposits, last) = self.labeller.label::<S, DIAGONAL>(simd, words, stride);
        match band {
            Some(band) if is_turned => self.labeller.label_sides::<DIAGONAL>(&self.turned, band),
            Some(band) => {
                let first = Strips::<DIAGONAL>::new(words, stride).current;
                self.labeller.label_edges(first, last, band);
            }
            None => {}
        }
        vanished + deposits
    }
}

impl std::fmt::Debug for DepositCounter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("DepositCounter").field(&self.connectivity).finish()
    }
}
