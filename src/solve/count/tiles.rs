//! A band that is far wider than high, labelled in tiles that fit the cache.
//!
//! The tiles' first and last columns are joined as a [seam](super::seam) is, and their top and
//! bottom rows make the band's edges.
//!
//! ```text
//! @@.@|@..@|.@@.      the top edge
//! .@..|..@.|@..@
//! @..@|.@@.|..@@      the bottom edge
//! ```

use rayon::prelude::*;

use super::band_counter::{BandCounter, Goal};
use super::seam::{Band, Seams};
use crate::cancel::checkpoint;
use crate::fast_paths::FastPath;
use crate::grid::Grid;

/// The runs of so many words fit the cache.
pub(super) const TILE_WORDS: usize = 1 << 12;

/// Narrower tiles would be mostly sides.
const LEAST_WORDS_A_ROW: usize = 16;

/// The words in each row of a tile.
pub(super) fn tile_stride(rows: usize) -> usize {
    (TILE_WORDS / rows).max(LEAST_WORDS_A_ROW)
}

/// One or more rows of `cols` cells, and at least one cell.
#[derive(Clone, Copy)]
pub(super) struct Tiling<'a> {
    pub rows: &'a [&'a [u64]],
    pub cols: usize,
    pub seams: Seams,
    pub goal: Goal,
}

impl Tiling<'_> {
    /// If `is_parallel`, the current rayon pool helps.
    pub fn band(self, counter: &mut BandCounter, is_parallel: bool) -> Band {
        self.band_of_tiles(tile_stride(self.rows.len()), counter, is_parallel)
    }

    /// With so many words in a tile's row.
    pub fn band_of_tiles(self, words: usize, counter: &mut BandCounter, is_parallel: bool) -> Band {
        FastPath::Tiles.count(self.rows.len());
        let one_tile = |counter: &mut BandCounter, tile: &mut Grid, index: usize| {
            checkpoint();
            let cols = 64 * words * index..self.cols.min(64 * words * (index + 1));
            tile.copy_columns(self.rows.iter().copied(), cols);
            counter.tile(tile, self.seams, self.goal)
        };
        let (indices, mut tile) = (0..self.cols.div_ceil(64 * words), Grid::default());
        let tiles = if is_parallel {
            let scratch = || (BandCounter::new(counter.connectivity, counter.level), tile.clone());
            let indices = indices.into_par_iter();
            indices.map_init(scratch, |(counter, tile), at| one_tile(counter, tile, at)).collect()
        } else {
            indices.map(|at| one_tile(counter, &mut tile, at)).collect()
        };
        let ends = [self.rows[0], self.rows[self.rows.len() - 1]];
        Band::new(counter.connectivity, counter.level, self.seams, ends).of_tiles(tiles, words)
    }
}
