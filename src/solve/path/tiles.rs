//! The floods of [detours](super::detours) in a wide map, a tile at a time.
//!
//! Unless the target lies near a diagonal, the floods are about as many as the map is wide, and each
//! gains only a thin line of cells. So a flood visits only the tiles beside those that have gained.
//! A tile is one word of each row of a band, and the bands are numbered in the order of a flood:
//!
//! ```text
//! band 0   . . . . . .
//! band 2   S x x . . .      x: the last flood has gained here
//! band 4   . . x x . T      the target's row is a band by itself
//! band 3   . x x . . .
//! band 1   . . . . . .
//! ```

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::planes::is_set;
use super::search_end::SearchEnd;
use crate::cancel::checkpoint;
use crate::grid::{Grid, Position};
use crate::simd::Level;

const BAND_ROWS: usize = 8;

/// In rows of at most so many words, whole rows are swept sooner.
const NARROW: usize = 8;

/// Newly reached cells that pay for a visit to a tile, and for beginning a flood: a search cell by
/// cell would have spent about as much on them.
const CELLS_A_TILE: usize = 9;
const CELLS_A_FLOOD: usize = 4;

/// Before the floods have to show progress, they may waste a cell's time for so many of the map's
/// words. They may save up this many cells for each word.
const WORDS_A_FREE_CELL: usize = 32;
const SAVED_CELLS_A_WORD: usize = 4;

/// Whether tiles pay in a map of this width.
pub(super) fn suit(cols: usize) -> bool {
    cols / 64 >= NARROW
}

/// Floods from `start` until `end`, which lies no further left, is flooded; either may be a wall.
/// `flooded` is clear, and has a row more above and below. `kept` is empty, or two such planes for
/// the even and the odd floods.
pub(super) fn flood(
    level: Level,
    walls: &Grid,
    (start, end): (Position, Position),
    flooded: &mut [u64],
    kept: &mut [u64],
) -> SearchEnd {
    dispatch!(level, simd => flood_tiles(simd, walls, (start, end), flooded, kept))
}

#[simd]
fn flood_tiles<S: Simd>(
    _: S,
    walls: &Grid,
    (start, end): (Position, Position),
    flooded: &mut [u64],
    kept: &mut [u64],
) -> SearchEnd {
    let (stride, layout) = (walls.stride(), Layout::new(walls, end.0));
    let [mut due, mut later] = [(); 2].map(|()| TileSet::new(layout.tile(layout.middle + 1, 0)));
    due.insert_if(true, layout.tile(layout.band_of(start.0), start.1 / 64));
    let (kept, mut other) = kept.split_at_mut(kept.len() / 2);
    let mut rows = Rows { walls, flooded, kept };
    let [start_word, end_word] =
        [start, end].map(|(row, col)| (row * stride + col / 64, 1 << (col % 64)));
    let mut credit = 64 * CELLS_A_TILE + walls.words().len() / WORDS_A_FREE_CELL;
    let most_credit = credit + SAVED_CELLS_A_WORD * walls.words().len();
    for detours in 0.. {
        checkpoint();
        let (mut earned, mut spent) = (0, CELLS_A_FLOOD + due.summary.len() / 8);
        while let Some(tile) = due.pop_first() {
            let (band, word) = (tile >> layout.shift, tile % (1 << layout.shift));
            let gains = match detours == 0 || band == layout.middle {
                true => rows.flood(layout.rows_of(band), word, Some([start_word, end_word])),
                false => rows.flood(layout.rows_of(band), word, None),
            };
            (earned, spent) = (earned + gains.cells, spent + CELLS_A_TILE);
            if gains.cells == 0 {
                continue;
            }
            due.insert_if(gains.columns >> 63 == 1, tile + 1);
            later.insert_if(true, tile);
            later.insert_if(gains.columns & 1 == 1 && word > 0, tile - 1);
            later.insert_if(gains.is_in_the_first_row, layout.tile(band - 2, word));
            if band == layout.middle {
                later.insert_if(true, layout.tile(band - 1, word));
            } else {
                let ahead = layout.middle.min(band + 2);
                due.insert_if(gains.is_in_the_last_row, layout.tile(ahead, word));
            }
        }
        if is_set(rows.flooded, (end.0 + 1) * 64 * stride + end.1) {
            return SearchEnd::Found(detours);
        }
        if earned == 0 {
            break;
        }
        let Some(left) = (credit + earned).checked_sub(spent) else { return SearchEnd::GivenUp };
        credit = left.min(most_credit);
        std::mem::swap(&mut due, &mut later);
        std::mem::swap(&mut rows.kept, &mut other);
    }
    SearchEnd::NoRoute
}

/// Even bands lie above the middle one, and odd bands below. The first of each kind has no rows.
struct Layout {
    rows: usize,
    middle_row: usize,
    middle: usize,
    /// A tile's number is its band, and then so many bits for its word.
    shift: u32,
}

/// Some rows in the order of a flood.
struct Band {
    first: usize,
    step: isize,
    rows: usize,
}

impl Layout {
    fn new(walls: &Grid, middle_row: usize) -> Self {
        let (rows, shift) = (walls.rows(), walls.stride().ilog2() + 1);
        let furthest = middle_row.max(rows - 1 - middle_row);
        Self { rows, middle_row, middle: 2 * furthest.div_ceil(BAND_ROWS) + 2, shift }
    }

    #[inline(always)]
    fn tile(&self, band: usize, word: usize) -> usize {
        band << self.shift | word
    }

    fn band_of(&self, row: usize) -> usize {
        let away = row.abs_diff(self.middle_row).div_ceil(BAND_ROWS);
        self.middle - 2 * away + usize::from(row > self.middle_row)
    }

    #[inline(always)]
    fn rows_of(&self, band: usize) -> Band {
        if band == self.middle {
            return Band { first: self.middle_row, step: 1, rows: 1 };
        }
        let (step, room) = match band % 2 {
            0 => (1, self.middle_row),
            _ => (-1, self.rows - 1 - self.middle_row),
        };
        let away = (self.middle - band).div_ceil(2) * BAND_ROWS;
        let first = self.middle_row.wrapping_add_signed(-step * away.min(room) as isize);
        Band { first, step, rows: away.min(room).saturating_sub(away - BAND_ROWS) }
    }
}

struct Rows<'a> {
    walls: &'a Grid,
    flooded: &'a mut [u64],
    /// The plane for this flood's gains, or nothing.
    kept: &'a mut [u64],
}

/// What a flood has gained in a tile.
#[derive(Default)]
struct Gains {
    cells: usize,
    columns: u64,
    is_in_the_first_row: bool,
    is_in_the_last_row: bool,
}

impl Rows<'_> {
    /// The rows behind and the word before hold this flood. The others still hold the last one, so
    /// that a step from there is a detour. `ends` are the word and the bit of the start and the end.
    #[inline(always)]
    fn flood(&mut self, band: Band, word: usize, ends: Option<[(usize, u64); 2]>) -> Gains {
        let (walls, stride, mut gains) =
            (self.walls.words(), self.walls.stride(), Gains::default());
        if band.rows == 0 {
            return gains;
        }
        let inside = if word + 1 == stride { self.walls.last_word_mask() } else { !0 };
        let (mut at, step) = (band.first * stride + word, band.step * stride as isize);
        let mut behind = self.flooded[(at + stride).wrapping_add_signed(-step)];
        for row in 0..band.rows {
            let ahead = self.flooded[(at + stride).wrapping_add_signed(step)];
            // Nothing passes from row to row, since each ends in a bit that is never open.
            let [before, old, after] = self.flooded[at + stride - 1..][..3] else { unreachable!() };
            let here = |(word, bit): (usize, u64)| if word == at { bit } else { 0 };
            let (start, end) = ends.map_or((0, 0), |[start, end]| (here(start), here(end)));
            let open = !walls[at] & inside | old | start | end;
            let sources = start | old | behind | ahead | before >> 63 | old >> 1 | after << 63;
            behind = open & (sources | !open.wrapping_add(sources & open));
            self.flooded[at + stride] = behind;
            let gained = behind ^ old;
            if let Some(kept) = self.kept.get_mut(at + stride) {
                *kept |= gained;
            }
            gains.cells += gained.count_ones() as usize;
            gains.columns |= gained;
            gains.is_in_the_first_row |= row == 0 && gained != 0;
            gains.is_in_the_last_row = gained != 0;
            at = at.wrapping_add_signed(step);
        }
        gains
    }
}

/// Tiles as bits, with a bit of summary for each word of those.
struct TileSet {
    words: Vec<u64>,
    summary: Vec<u64>,
    /// The summary is clear before this word.
    first: usize,
}

impl TileSet {
    fn new(tiles: usize) -> Self {
        Self { words: vec![0; tiles / 64 + 1], summary: vec![0; tiles / 4096 + 1], first: 0 }
    }

    /// While tiles are being popped, only later ones may be inserted.
    #[inline(always)]
    fn insert_if(&mut self, is_wanted: bool, tile: usize) {
        self.words[tile / 64] |= u64::from(is_wanted) << (tile % 64);
        self.summary[tile / 4096] |= u64::from(is_wanted) << (tile / 64 % 64);
    }

    #[inline(always)]
    fn pop_first(&mut self) -> Option<usize> {
        let Some(clear) = self.summary[self.first..].iter().position(|&bits| bits != 0) else {
            self.first = 0;
            return None;
        };
        self.first += clear;
        let summary = &mut self.summary[self.first];
        let index = 64 * self.first + summary.trailing_zeros() as usize;
        let word = &mut self.words[index];
        let tile = 64 * index + word.trailing_zeros() as usize;
        *word &= *word - 1;
        *summary &= *summary - u64::from(*word == 0);
        Some(tile)
    }
}
