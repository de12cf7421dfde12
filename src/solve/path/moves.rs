//! A table of each cell's moves of two steps, for the [corridor search](super::corridors).
//!
//! Two steps lead from a black square of a chequerboard to another, so only those get a byte. With
//! an odd number of cells from row to row, they are the cells of even number.
//!
//! ```text
//! . . 0 . .      Bit n is set if move n leads over an open cell to an open cell.
//! . 3 . 6 .
//! 2 . x . 7      A byte 110..... would list moves 7 and 6 but not 5, whose end must then be a wall.
//! . 4 . 5 .      It lists 5 too, which does no harm, and those 32 values are free to mark the
//! . . 1 . .      cells that are closed: 110, the side that has been here or none, and its move.
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, i8x64, u8x32, u8x64, u64x4};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::dead_ends::DeadEnds;
use crate::cancel::checkpoint;
use crate::grid::{Grid, Position};
use crate::simd::Level;
use crate::sys::pages::prefer_large_pages;

/// Each move as (rows down, columns right).
pub(super) const MOVES: [(isize, isize); 8] =
    [(-2, 0), (2, 0), (0, -2), (-1, -1), (1, -1), (1, 1), (-1, 1), (0, 2)];

/// The move that undoes each.
pub(super) const OPPOSITE: [usize; 8] = [1, 0, 7, 5, 6, 3, 4, 2];

/// The first three bits of a closed cell's byte, and all of a wall's.
pub(super) const CLOSED: u8 = 0b1100_0000;

/// The table ends in bytes without moves that are no cell's, more than a cache line of them.
pub(super) const IDLE_BYTES: usize = 65;

/// Bytes for a word of cells, and in a vector of moves.
const WORD_BYTES: usize = 32;
const LANES: usize = 64;

/// Before the moves are listed, a byte tells which of its black cell and the next are open.
const BLACK: u8 = 0x7f;
const WHITE: u8 = 0x80;

/// Rows that are listed together, so that their flags stay in the cache. It is even.
const BAND_ROWS: usize = 128;

/// A smaller table is listed before another thread would have woken.
const LEAST_SHARED_BYTES: usize = 2 << 20;

#[derive(Default)]
pub(super) struct Moves {
    /// Whether the current rayon pool may help.
    pub is_shared: bool,
    /// May be longer than this map needs.
    bytes: Vec<u8>,
    length: usize,
    scratch: Scratch,
    /// From a cell's number to that of the cell below. So many bytes are two rows.
    pitch: usize,
    /// The number of the grid's first cell.
    origin: usize,
}

impl Moves {
    /// Lists the moves of the cells that have the colour of `black`, but for some that lead to
    /// neither that cell nor the start. The start counts as open.
    pub fn list(&mut self, level: Level, walls: &Grid, start: Position, black: Position) {
        (self.pitch, self.origin) = ((walls.cols() + 1) | 1, (black.0 + black.1) % 2);
        let (pitch, origin) = (self.pitch, self.origin);
        let used = self.number((walls.rows(), 0)).div_ceil(2);
        self.length = used + pitch + IDLE_BYTES;
        if self.bytes.len() < self.length {
            self.bytes = vec![0; self.length];
            prefer_large_pages(&mut self.bytes);
        }
        let (listed, margin) = self.bytes[..self.length].split_at_mut(used);
        margin.fill(CLOSED);
        margin[pitch..].fill(0);
        let list = |scratch: &mut Scratch, (index, moves): (usize, &mut [u8])| {
            checkpoint();
            Band { walls, ends: [start, black], pitch, origin, top: index * BAND_ROWS }
                .list(level, scratch, moves);
        };
        let band_bytes = BAND_ROWS / 2 * pitch;
        if self.is_shared && used >= LEAST_SHARED_BYTES {
            // Most of the time goes into the first touch of each page, so threads keep far apart.
            listed.par_chunks_mut(band_bytes).enumerate().for_each_init(Scratch::default, list);
        } else {
            listed
                .chunks_mut(band_bytes)
                .enumerate()
                .for_each(|band| list(&mut self.scratch, band));
        }
    }

    /// The moves, two rows of walls, and the [`IDLE_BYTES`].
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.length]
    }

    /// A black cell's number is twice the index of its byte.
    pub fn number(&self, (row, col): Position) -> usize {
        self.origin + row * self.pitch + col
    }

    /// What each move adds to an index.
    pub fn offsets(&self) -> [isize; 8] {
        MOVES.map(|(down, right)| (down * self.pitch as isize + right) / 2)
    }
}

#[derive(Default)]
struct Scratch {
    dead_ends: DeadEnds,
    flags: Vec<u8>,
}

/// Some rows of the map, from `top` on.
struct Band<'a> {
    walls: &'a Grid,
    ends: [Position; 2],
    pitch: usize,
    origin: usize,
    top: usize,
}

impl Band<'_> {
    /// Fills `moves`. That takes the flags of two more rows above and below.
    fn list(&self, level: Level, Scratch { dead_ends, flags }: &mut Scratch, moves: &mut [u8]) {
        let &Self { walls, ends, pitch, origin, top } = self;
        let rows = top.saturating_sub(2)..walls.rows().min(top + BAND_ROWS + 2);
        let number = |row: usize| origin + (row + 2 - top) * pitch;
        let length = moves.len() + 2 * pitch + 2 * LANES;
        flags.resize(flags.len().max(length), 0);
        let (flags, first) = (&mut flags[..length], number(rows.start));
        flags[..first / 2].fill(0);
        flags[number(rows.end) / 2..].fill(0);
        let open = dead_ends.fill(level, walls, rows, ends);
        // A constant stride unrolls the loop along a row.
        dispatch!(level, simd => match walls.stride() {
            1 => spread_open_cells::<_, 1>(simd, open, 1, pitch, first, flags),
            2 => spread_open_cells::<_, 2>(simd, open, 2, pitch, first, flags),
            stride => spread_open_cells::<_, 0>(simd, open, stride, pitch, first, flags),
        });
        dispatch!(level, simd => list_moves(simd, flags, pitch, moves));
    }
}

/// Writes [`BLACK`] and [`WHITE`] for each pair of cells in some rows, which begin at the number `origin`.
#[simd]
fn spread_open_cells<S: Simd, const STRIDE: usize>(
    simd: S,
    open: &[u64],
    stride: usize,
    pitch: usize,
    origin: usize,
    bytes: &mut [u8],
) {
    // Each half of the vector holds the whole word.
    let owners = u8x32::from_fn(simd, |lane| (lane / 4) as u8);
    let blacks = u8x32::from_fn(simd, |lane| 1 << (lane % 4 * 2));
    let whites = blacks + blacks;
    let stride = if STRIDE == 0 { stride } else { STRIDE };
    for (row, words) in open.chunks_exact(stride).enumerate() {
        let first = origin + row * pitch;
        // What overhangs the row is clear, and the next row overwrites it.
        let (vectors, after) =
            bytes[first / 2..][..WORD_BYTES * stride + 1].as_chunks_mut::<WORD_BYTES>();
        after[0] = 0;
        let mut carry = 0;
        for (open, out) in words.iter().zip(vectors) {
            let pairs = open << (first % 2) | carry;
            carry = open >> 63 & first as u64;
            let pairs: u8x32<S> = u64x4::splat(simd, pairs.to_le()).bitcast();
            let pairs = pairs.swizzle_dyn_within_blocks(owners);
            let flag = |bits: u8x32<S>, flag: u8| {
                (pairs & bits).simd_eq(bits).to_vector().bitcast::<u8x32<S>>() & flag
            };
            (flag(blacks, BLACK) | flag(whites, WHITE)).store_array(out);
        }
    }
}

/// The flags begin two rows before the moves.
#[simd]
fn list_moves<S: Simd>(simd: S, flags: &[u8], pitch: usize, out: &mut [u8]) {
    assert!(pitch < isize::MAX as usize / 4);
    for (index, out) in out.chunks_mut(LANES).enumerate() {
        let window = &flags[index * LANES..][..2 * pitch + LANES];
        let load = |at: usize| u8x64::from_slice(simd, &window[at..][..LANES]);
        let (above, below) = (pitch / 2, pitch + pitch / 2);
        let (here, left, right) = (load(pitch), load(pitch - 1), load(pitch + 1));
        let (up_left, down_left) = (load(above), load(below));
        let ends = load(0) & 1
            | load(2 * pitch) & 2
            | left & 4
            | up_left & 8
            | down_left & 16
            | load(below + 1) & 32
            | load(above + 1) & 64
            | (right + right) & 128;
        let if_white = |flags: u8x64<S>, moves: u8| {
            flags.bitcast::<i8x64<S>>().simd_lt(0).to_vector().bitcast::<u8x64<S>>() & moves
        };
        let begun = if_white(up_left, 1 | 8 | 64)
            | if_white(down_left, 2 | 16 | 32)
            | if_white(left, 4 | 8 | 16)
            | if_white(here, 128 | 32 | 64);
        let moves = ends & begun;
        let looks_closed = (moves & CLOSED).simd_eq(CLOSED).to_vector().bitcast::<u8x64<S>>();
        let is_wall = (here & BLACK).simd_eq(0);
        let byte = is_wall.select(u8x64::splat(simd, CLOSED), moves | looks_closed & 32);
        match out.first_chunk_mut() {
            Some(whole) => byte.store_array(whole),
            None => out.copy_from_slice(&byte.to_array()[..out.len()]),
        }
    }
}
