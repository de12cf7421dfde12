//! The shortcut for rows that repeat a known layout.
//!
//! ```text
//! [0, 1, 1, 0],⏎ [1, 0, 0, 2],⏎ [0, ...
//!   ╰╯ ╰╯ ╰╯ ╰───╯
//!   separator  between = close + what leads to the next row's first cell
//! ```
//!
//! The grammar has already accepted these very bytes around other cells, so comparing them is a
//! full check. Cells lie at a fixed stride: they are packed together 32 at a time, and compared with
//! the usual set and clear character. Any other cell, such as a target, is looked up afterwards.
//!
//! [`tiny`] grids, [`narrow`] rows and [`long`] rows each have a way of their own.

mod block;
mod gap;
pub(super) mod grid_ends;
mod layout;
pub(super) mod long;
mod narrow;
pub(super) mod stencil;
pub(super) mod tiny;
mod values;

use block::BlockScanner;
pub(super) use block::PREFETCH_DISTANCE;
use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x32};
use fearless_simd_macros::simd;
pub(super) use gap::{Gap, Word};
use layout::BLOCK;
pub(super) use layout::{Layout, Spelling, dispatch_stride};

use super::builder::{GridBuilder, MAX_COLS};
use crate::fast_paths::FastPath;
use crate::grid::{Map, ones};
use crate::problem::Cell;

/// Words read before the unusual cells are looked up.
const WORDS_AT_ONCE: usize = 512;

/// After so many rows, a narrow grid is worth setting up [`narrow`] for.
const TALL: usize = 128;

/// The cells of one word that are neither the usual set nor the usual clear character.
#[derive(Clone, Copy)]
pub(super) struct Unusual {
    row: u32,
    word: u32,
    cells: u64,
}

/// Reads rows from `bytes[..end]`. It may look at, but never takes, the bytes beyond.
pub(super) struct RowReader<'a, S: Simd, const STRIDE: usize> {
    scanner: BlockScanner<S, STRIDE>,
    pub layout: &'a Layout,
    pub bytes: &'a [u8],
    /// No row's close may end beyond this.
    pub end: usize,
    unusual: &'a mut Vec<Unusual>,
    /// The last clear and set character that were not the usual ones, or 0.
    pub new_characters: [u8; 2],
}

impl<'a, S: Simd, const STRIDE: usize> RowReader<'a, S, STRIDE> {
    #[inline(always)]
    pub fn new(
        simd: S,
        layout: &'a Layout,
        bytes: &'a [u8],
        end: usize,
        unusual: &'a mut Vec<Unusual>,
    ) -> Self {
        let scanner = BlockScanner::new(simd, layout);
        let end = end.min(bytes.len().saturating_sub(scanner.overhang()));
        Self { scanner, layout, bytes, end, unusual, new_characters: [0; 2] }
    }

    /// The width of the row whose first cell is at `first`, if it turns out to be regular.
    #[inline(always)]
    pub fn measure(&self, first: usize) -> Option<usize> {
        let (stops, stop_in_close) = self.layout.stop;
        let mut at = first;
        while at < self.end {
            let bytes = u8x32::from_slice(self.scanner.simd, &self.bytes[at..at + BLOCK]);
            let found = (bytes.simd_eq(stops[0]) | bytes.simd_eq(stops[1])).to_bitmask();
            if found != 0 {
                let last = (at + found.trailing_zeros() as usize)
                    .checked_sub(first + stop_in_close + 1)?;
                return Some(last / self.scanner.stride() + 1).filter(|&cols| cols <= MAX_COLS);
            }
            at += BLOCK;
        }
        None
    }

    /// Adds up to `most` rows to the builder, whose width is set. Returns how many, and if there are
    /// any, the offset after the last one's close.
    // Inlined, this would be compiled again for each format, and lengthen the build's time.
    #[inline(never)]
    pub fn read(&mut self, first: usize, most: usize, builder: &mut GridBuilder) -> (usize, usize) {
        let (layout, cols, words) = (self.layout, builder.cols(), builder.map.grid.stride());
        let span = (cols - 1) * self.scanner.stride() + 1;
        let (length, pitch) = (span + layout.close.len(), span + layout.between.len());
        if first + length > self.end || most == 0 {
            return (0, first);
        }
        let most = most.min((self.end - first - length) / pitch + 1);
        let (simd, bytes, mut rows) = (self.scanner.simd, &self.bytes[first..], 0);
        if builder.rows() >= TALL && pitch <= narrow::LONGEST_PITCH && layout.between.is_known() {
            let most = most.min(8 * WORDS_AT_ONCE);
            rows =
                narrow::scan(simd, layout, bytes, cols, &mut builder.map.grid.room(most)[..most]);
            FastPath::NarrowRows.count(rows);
            if layout.keeps_values {
                values::keep_rows(layout, bytes, [rows, cols, pitch], &mut builder.map.values);
            }
        }
        if rows == 0 {
            let most = most.min(WORDS_AT_ONCE.div_ceil(words));
            let out = &mut builder.map.grid.room(most * words)[..most * words];
            // Knowing a row's blocks takes the loops out of it.
            let scan = match cols {
                ..=BLOCK => scan::<S, STRIDE, 1>,
                _ if words == 1 => scan::<S, STRIDE, 2>,
                _ if words == 2 => scan::<S, STRIDE, 4>,
                _ => scan::<S, STRIDE, 0>,
            };
            rows = scan(simd, layout, bytes, cols, out, self.unusual);
            if layout.keeps_values {
                rows = self.look_up_with_values((first, pitch), rows, builder);
            } else if !self.unusual.is_empty() {
                rows = self.look_up((first, pitch), rows, builder);
            }
        }
        FastPath::VectorRows.count(rows);
        builder.map.grid.admit(rows);
        (rows, (first + rows * pitch + length).wrapping_sub(pitch))
    }

    /// Like [`Self::look_up`], and keeps the rows' values.
    #[inline(never)]
    fn look_up_with_values(
        &mut self,
        (first, pitch): (usize, usize),
        rows: usize,
        builder: &mut GridBuilder,
    ) -> usize {
        let (layout, Map { grid, values, .. }) = (self.layout, &mut builder.map);
        let (before, cols, stride) = (values.len(), grid.cols(), grid.stride());
        values::keep_rows(layout, &self.bytes[first..], [rows, cols, pitch], values);
        let out = grid.room(0);
        self.unusual.retain_mut(|Unusual { row, word, cells }| {
            let (row, word) = (*row as usize, *word as usize);
            let first = before + row * cols + 64 * word;
            let [clear, set] = values::classify_kept(self.scanner.simd, layout, values, first);
            out[row * stride + word] |= *cells & set;
            *cells &= !(clear | set);
            *cells != 0
        });
        let rows = self.look_up((first, pitch), rows, builder);
        builder.map.values.truncate(before + rows * cols);
        rows
    }

    /// Enters the unusual cells of the rows just read. Returns how many rows hold only cells.
    #[inline(always)]
    fn look_up(
        &mut self,
        (first, pitch): (usize, usize),
        rows: usize,
        builder: &mut GridBuilder,
    ) -> usize {
        let (layout, bytes, stride) = (self.layout, self.bytes, self.scanner.stride());
        let byte_at = |row: usize, col: usize| bytes[first + row * pitch + col * stride];
        // A row is checked whole first: one that is refused may be a header, and must leave no mark.
        let is_refused = |unusual: &&Unusual| {
            let (row, start) = (unusual.row as usize, unusual.word as usize * 64);
            ones(unusual.cells).any(|bit| layout.meaning(byte_at(row, start + bit)).is_none())
        };
        let refused = self.unusual.iter().find(is_refused);
        let rows = refused.map_or(rows, |unusual| rows.min(unusual.row as usize));
        for unusual in self.unusual.iter().take_while(|unusual| (unusual.row as usize) < rows) {
            let (row, word) = (unusual.row as usize, unusual.word as usize);
            for bit in ones(unusual.cells) {
                let byte = byte_at(row, word * 64 + bit);
                match layout.meaning(byte) {
                    Some(cell @ (Cell::Clear | Cell::Set)) => {
                        let at = row * builder.map.grid.stride() + word;
                        builder.map.grid.room(0)[at] |= u64::from(cell == Cell::Set) << bit;
                        self.new_characters[cell as usize] = byte;
                    }
                    Some(mark) => builder.mark(mark, (builder.rows() + row, word * 64 + bit)),
                    None => {}
                }
            }
        }
        rows
    }
}

/// Fills `out` with rows for as long as they are regular, and lists their unusual cells. Returns
/// the number of rows. `BLOCKS` is enough blocks for a row, or 0 for any width. A function of its
/// own, so that the loop has the registers to itself.
#[inline(never)]
#[simd]
fn scan<S: Simd, const STRIDE: usize, const BLOCKS: usize>(
    simd: S,
    layout: &Layout,
    mut bytes: &[u8],
    cols: usize,
    out: &mut [u64],
    unusual: &mut Vec<Unusual>,
) -> usize {
    let scanner = BlockScanner::<S, STRIDE>::new(simd, layout);
    let words = if BLOCKS == 0 { cols / 64 + 1 } else { BLOCKS.div_ceil(2) };
    let span = (cols - 1) * scanner.stride() + 1;
    let (pitch, most) = (span + layout.between.len(), out.len() / words);
    unusual.clear();
    for (row, out) in out.chunks_exact_mut(words).enumerate() {
        let mut is_regular = true;
        for (word, out) in out.iter_mut().enumerate() {
            let cells = if BLOCKS == 1 {
                scanner.narrow_row(layout, bytes, cols)
            } else if word + 1 < words {
                scanner.word::<true>(layout, bytes, word, cols)
            } else {
                scanner.word::<false>(layout, bytes, word, cols)
            };
            *out = cells.set;
            is_regular &= cells.is_regular;
            if cells.unusual != 0 {
                note(unusual, Unusual { row: row as u32, word: word as u32, cells: cells.unusual });
            }
        }
        if !is_regular {
            return row;
        }
        if row + 1 == most || !layout.between.begins(&bytes[span..]) {
            return row + usize::from(layout.close.begins(&bytes[span..]));
        }
        bytes = &bytes[pitch..];
    }
    most
}

#[cold]
fn note(list: &mut Vec<Unusual>, unusual: Unusual) {
    list.push(unusual);
}
