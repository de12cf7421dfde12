//! Counting deposits: groups of set cells that touch.
//!
//! [`shrink`] wears away the fine detail with vector operations, and [`label`] joins the runs that
//! are left with a union-find. A large grid goes through in bands, which [`seam`] joins, and tiny
//! grids go through [`tiny`] sixteen at a time. [`mod@reference`] is what they must all agree with.

mod forest;
mod label;
pub(crate) mod reference;
mod runs;
mod seam;
mod shrink;
#[cfg(test)]
mod tests;
pub(crate) mod tiny;

use fearless_simd::{Simd, dispatch};

use crate::grid::{Connectivity, Grid};
use crate::simd::Level;
use label::Labeller;
pub(crate) use seam::{Band, Tally};
use shrink::Shrinker;

/// Words of strips in a band of a large grid. Each holds at most 32 runs, which bounds the scratch.
const BAND_STRIP_WORDS: usize = 1 << 15;

/// A seam costs about as much as four rows, so bands of very wide grids keep this many.
const MIN_BAND_ROWS: usize = 16;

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
}

impl DepositCounter {
    /// A counter for which cells touch as `connectivity` says.
    pub fn new(connectivity: Connectivity) -> Self {
        Self::at_level(connectivity, Level::new())
    }

    pub(crate) fn at_level(connectivity: Connectivity, level: Level) -> Self {
        Self { connectivity, level, shrinker: Shrinker::default(), labeller: Labeller::default() }
    }

    /// The number of deposits.
    pub fn count(&mut self, grid: &Grid) -> u64 {
        if grid.words().len() > self.band_words() {
            let mut tally = Tally::default();
            self.bands(grid, |band| tally.add(band));
            return tally.deposits();
        }
        dispatch!(self.level, simd => self.label(simd, grid.words(), grid.stride(), None))
    }

    fn band_words(&self) -> usize {
        BAND_STRIP_WORDS << u32::from(self.connectivity == Connectivity::Eight)
    }

    /// Summarises some rows of a larger grid as bands, top first, for a [`Tally`] to join.
    pub(crate) fn bands(&mut self, rows: &Grid, mut each: impl FnMut(Band)) {
        let stride = rows.stride();
        for words in rows.words().chunks((self.band_words() / stride).max(MIN_BAND_ROWS) * stride) {
            let mut band = Band::new(self.connectivity, self.level);
            band.deposits =
                dispatch!(self.level, simd => self.label(simd, words, stride, Some(&mut band)));
            each(band);
        }
    }

    #[inline(always)]
    fn label<S: Simd>(
        &mut self,
        simd: S,
        words: &[u64],
        stride: usize,
        band: Option<&mut Band>,
    ) -> u64 {
        match self.connectivity {
            Connectivity::Four => self.label_as::<S, false>(simd, words, stride, band),
            Connectivity::Eight => self.label_as::<S, true>(simd, words, stride, band),
        }
    }

    #[inline(always)]
    fn label_as<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        stride: usize,
        band: Option<&mut Band>,
    ) -> u64 {
        let (vanished, words) =
            self.shrinker.shrink::<S, DIAGONAL>(simd, words, stride, band.is_some());
        let deposits = self.labeller.label::<S, DIAGONAL>(simd, words, stride);
        if let Some(band) = band {
            self.labeller.describe_edges::<DIAGONAL>(words, stride, band);
        }
        vanished + deposits
    }
}

impl std::fmt::Debug for DepositCounter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("DepositCounter").field(&self.connectivity).finish()
    }
}
