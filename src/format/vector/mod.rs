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

mod block;
mod gap;
mod layout;
pub(super) mod tiny;

use fearless_simd::{Simd, prelude::*, u8x32};

use super::sheet::{MAX_COLS, Sheet};
use crate::alphabet::Cell;
use crate::grid::ones;
use block::{BLOCK, Scanner};
pub(super) use gap::Gap;
pub(super) use layout::{Layout, Spelling};

/// Words read before the unusual cells are looked up.
const WORDS_AT_ONCE: usize = 2048;

/// Calls `$function::<_, STRIDE>(simd, ...)` with the layout's stride as a constant, if it is a
/// common one, or else with 0.
macro_rules! dispatch_stride {
    ($level:expr, $layout:expr, $function:ident($($argument:expr),*)) => {
        fearless_simd::dispatch!($level, simd => match $layout.stride() {
            1 => $function::<_, 1>(simd, $($argument),*),
            2 => $function::<_, 2>(simd, $($argument),*),
            3 => $function::<_, 3>(simd, $($argument),*),
            _ => $function::<_, 0>(simd, $($argument),*),
        })
    };
}
pub(super) use dispatch_stride;

/// The cells of one word that are neither the usual set nor the usual clear character.
#[derive(Clone, Copy, Default)]
pub(super) struct Unusual {
    row: u32,
    word: u32,
    cells: u64,
}

/// Reads rows from `bytes[..end]`. It may look at, but never takes, the bytes beyond.
pub(super) struct RowReader<'a, S: Simd, const STRIDE: usize> {
    scanner: Scanner<S, STRIDE>,
    pub layout: &'a Layout,
    pub bytes: &'a [u8],
    /// No row's close may end beyond this.
    pub end: usize,
    unusual: &'a mut Vec<Unusual>,
    /// The last clear and set character that were not the usual ones, or 0.
    pub newcomers: [u8; 2],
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
        let scanner = Scanner::new(simd, layout);
        let end = end.min(bytes.len().saturating_sub(scanner.overhang()));
        Self { scanner, layout, bytes, end, unusual, newcomers: [0; 2] }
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

    /// Adds up to `most` rows to the sheet, whose width is set. Returns how many, and if there are
    /// any, the offset after the last one's close.
    #[inline(always)]
    pub fn read(&mut self, first: usize, most: usize, sheet: &mut Sheet) -> (usize, usize) {
        // Knowing that a row is one block takes the loops out of it.
        if sheet.cols() <= BLOCK {
            self.read_rows::<true>(first, most.min(WORDS_AT_ONCE), sheet)
        } else {
            let most =
                most.min(1 + (WORDS_AT_ONCE >> (sheet.map.grid.stride() - 1).max(1).ilog2()) / 2);
            self.read_rows::<false>(first, most, sheet)
        }
    }

    #[inline(always)]
    fn read_rows<const NARROW: bool>(
        &mut self,
        first: usize,
        most: usize,
        sheet: &mut Sheet,
    ) -> (usize, usize) {
        let (layout, cols) = (self.layout, sheet.cols());
        let words = if NARROW { 1 } else { sheet.map.grid.stride() };
        let span = (cols - 1) * self.scanner.stride() + 1;
        let (length, pitch) = (span + layout.close.len(), span + layout.between.len());
        if first + length > self.end || most == 0 {
            return (0, first);
        }
        if self.unusual.len() < most * words {
            self.unusual.resize(most * words, Unusual::default());
        }
        let (unusual, mut unusual_count) = (&mut self.unusual[..], 0);
        let out = &mut sheet.map.grid.room(most * words)[..most * words];
        let (mut rows, mut at, last_start) = (0, first, self.end - length);
        loop {
            let row = &self.bytes[at..at + span + self.scanner.overhang()];
            let mut is_regular = true;
            for word in 0..words {
                let cells = if NARROW {
                    self.scanner.narrow_row(layout, row, cols)
                } else if word + 1 < words {
                    self.scanner.word::<true>(layout, row, word, cols)
                } else {
                    self.scanner.word::<false>(layout, row, word, cols)
                };
                out[rows * words + word] = cells.set;
                unusual[unusual_count] =
                    Unusual { row: rows as u32, word: word as u32, cells: cells.unusual };
                unusual_count += usize::from(cells.unusual != 0);
                is_regular &= cells.is_regular;
            }
            if !is_regular {
                break;
            }
            at += pitch;
            if rows + 1 == most || at > last_start || !layout.between.begins(&row[span..]) {
                rows += usize::from(layout.close.begins(&row[span..]));
                break;
            }
            rows += 1;
        }
        if unusual_count > 0 {
            rows = self.look_up(unusual_count, (first, pitch), rows, sheet);
        }
        sheet.map.grid.admit(rows);
        (rows, (first + rows * pitch + length).wrapping_sub(pitch))
    }

    /// Enters the unusual cells of the rows just read. Returns how many rows hold only cells.
    #[inline(always)]
    fn look_up(
        &mut self,
        count: usize,
        (first, pitch): (usize, usize),
        rows: usize,
        sheet: &mut Sheet,
    ) -> usize {
        let (layout, bytes, stride) = (self.layout, self.bytes, self.scanner.stride());
        let byte_at = |row: usize, col: usize| bytes[first + row * pitch + col * stride];
        // A row is checked whole first: one that is refused may be a header, and must leave no mark.
        let is_refused = |unusual: &&Unusual| {
            let (row, start) = (unusual.row as usize, unusual.word as usize * 64);
            ones(unusual.cells).any(|bit| layout.meaning(byte_at(row, start + bit)).is_none())
        };
        let refused = self.unusual[..count].iter().find(is_refused);
        let rows = refused.map_or(rows, |unusual| rows.min(unusual.row as usize));
        for unusual in
            self.unusual[..count].iter().take_while(|unusual| (unusual.row as usize) < rows)
        {
            let (row, word) = (unusual.row as usize, unusual.word as usize);
            for bit in ones(unusual.cells) {
                let byte = byte_at(row, word * 64 + bit);
                match layout.meaning(byte) {
                    Some(cell @ (Cell::Clear | Cell::Set)) => {
                        let at = row * sheet.map.grid.stride() + word;
                        sheet.map.grid.room(0)[at] |= u64::from(cell == Cell::Set) << bit;
                        self.newcomers[cell as usize] = byte;
                    }
                    Some(mark) => sheet.mark(mark, (sheet.map.grid.rows() + row, word * 64 + bit)),
                    None => {}
                }
            }
        }
        rows
    }
}
