//! Which kernels some rows go through for their count or their sizes, and those kernels' scratch
//! memory.

use fearless_simd::{Simd, dispatch};

use super::label::Labeller;
use super::measure::Measurer;
use super::seam::{Band, Seams};
use super::shrink::Shrinker;
use super::strips::Strips;
use crate::grid::{Connectivity, Grid, transpose};
use crate::simd::Level;

/// What is to be found out about some rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Count,
    /// The count, and each region's size in the [`Measurer`].
    Sizes,
}

pub(super) struct BandCounter {
    pub connectivity: Connectivity,
    pub level: Level,
    shrinker: Shrinker,
    labeller: Labeller,
    pub measurer: Measurer,
    transposed: Grid,
    sorted: Vec<u64>,
}

impl BandCounter {
    pub fn new(connectivity: Connectivity, level: Level) -> Self {
        let (shrinker, labeller, measurer, transposed, sorted) = Default::default();
        Self { connectivity, level, shrinker, labeller, measurer, transposed, sorted }
    }

    /// Summarises one or more rows of a larger grid.
    pub fn band(&mut self, words: &[u64], cols: usize, seams: Seams, goal: Goal) -> Band {
        self.fill(self.empty_band(words, cols, seams), words, cols, goal)
    }

    /// The same, with the sides too.
    pub fn tile(&mut self, tile: &Grid, seams: Seams, goal: Goal) -> Band {
        let (words, cols) = (tile.words(), tile.cols());
        let mut band = self.empty_band(words, cols, seams);
        for (side, col) in band.sides.iter_mut().zip([0, cols - 1]) {
            side.row = vec![0; tile.rows() / 64 + 1];
            for (row, word) in words[col / 64..].iter().step_by(tile.stride()).enumerate() {
                side.row[row / 64] |= (word >> (col % 64) & 1) << (row % 64);
            }
        }
        self.fill(band, words, cols, goal)
    }

    fn empty_band(&self, words: &[u64], cols: usize, seams: Seams) -> Band {
        let stride = cols / 64 + 1;
        let ends = [&words[..stride], &words[words.len() - stride..]];
        Band::new(self.connectivity, self.level, seams, ends)
    }

    fn fill(&mut self, mut band: Band, words: &[u64], cols: usize, goal: Goal) -> Band {
        band.regions = self.label(words, cols, goal, Some(&mut band));
        band.sizes = (goal == Goal::Sizes)
            .then(|| self.measurer.band_sizes(self.level, &band, &mut self.sorted));
        self.labeller.renumber(&mut band);
        band
    }

    /// Counts the regions in one or more rows, and gives the band's edges their roots.
    pub fn label(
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
        let has_sides = band.as_ref().is_some_and(|band| !band.sides[0].row.is_empty());
        let is_transposed = !has_sides && transpose::pays(words.len() / stride, cols);
        if is_transposed {
            transpose::transpose(self.level, words, cols, &mut self.transposed);
            (words, stride) = (self.transposed.words(), self.transposed.stride());
        }
        // Shrinking can spare a band's top and bottom row, but not its sides.
        if goal == Goal::Count && !has_sides && (!is_transposed || band.is_none()) {
            (vanished, words) =
                self.shrinker.shrink::<S, DIAGONAL>(simd, words, stride, band.is_some());
        }
        let (regions, last) = self.labeller.label::<S, DIAGONAL>(simd, words, stride);
        if goal == Goal::Sizes {
            self.measurer.measure_set_cells::<S, DIAGONAL>(simd, words, stride, &self.labeller);
        }
        match band {
            Some(band) if is_transposed => {
                let edges = [&mut band.top, &mut band.bottom];
                self.labeller.label_sides::<DIAGONAL>(words, self.transposed.cols(), edges);
            }
            Some(band) => {
                let first = Strips::<DIAGONAL>::new(words, stride).current;
                self.labeller.label_edges(first, last, band);
                if has_sides {
                    self.labeller.label_sides::<DIAGONAL>(words, cols, band.sides.each_mut());
                }
            }
            None => {}
        }
        vanished + regions
    }
}
