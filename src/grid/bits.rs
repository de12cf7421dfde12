//! The bit-packed grid.
//!
//! Each row is padded to whole words, with at least one spare bit. Spare bits are always clear,
//! so a kernel can shift the whole grid sideways without one row's end touching the next row.

use std::fmt;
use std::mem::MaybeUninit;
use std::ops::Range;

use bitvec::vec::BitVec;
use rayon::prelude::*;

use super::neighbours::{Neighbourhood, Position};
use crate::sys::pages::prefer_large_pages;

/// A rectangle of cells, one bit each. A set cell is filled to a
/// [`DepositCounter`](crate::DepositCounter), and a wall in a [`Map`](crate::Map).
///
/// ```
/// use gridmill::Grid;
///
/// let mut grid = Grid::from_fn(2, 3, |row, col| row == col);
/// grid.set(0, 2, true);
/// assert!(grid.get(1, 1) && grid.get(0, 2) && !grid.get(1, 0));
/// ```
#[derive(Default)]
pub struct Grid {
    rows: usize,
    cols: usize,
    /// May be longer than the rows need, so that a reused grid does not allocate.
    bits: BitVec<u64>,
}

impl Grid {
    /// A grid with no cell set.
    ///
    /// # Panics
    /// If its size in bits overflows `usize`.
    pub fn new(rows: usize, cols: usize) -> Self {
        let mut grid = Self::default();
        grid.reset(rows, cols);
        grid
    }

    /// A grid whose cells are set where `is_set(row, col)` says so, asked in reading order.
    pub fn from_fn(rows: usize, cols: usize, mut is_set: impl FnMut(usize, usize) -> bool) -> Self {
        let mut grid = Self::new(rows, cols);
        for row in 0..rows {
            let words = grid.row_mut(row);
            for col in 0..cols {
                words[col / 64] |= u64::from(is_set(row, col)) << (col % 64);
            }
        }
        grid
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Whether a cell is set.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    #[inline]
    pub fn get(&self, row: usize, col: usize) -> bool {
        self.assert_inside((row, col));
        self.bits[self.bit((row, col))]
    }

    /// Sets or clears a cell.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    #[inline]
    pub fn set(&mut self, row: usize, col: usize, value: bool) {
        self.assert_inside((row, col));
        let bit = self.bit((row, col));
        self.bits.set(bit, value);
    }

    #[inline]
    fn bit(&self, (row, col): Position) -> usize {
        row * self.stride() * 64 + col
    }

    #[inline]
    pub(crate) fn assert_inside(&self, (row, col): Position) {
        assert!(row < self.rows && col < self.cols, "the cell is outside the grid");
    }

    /// Words a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.cols / 64 + 1
    }

    /// The bits of a row's last word that are cells.
    #[inline]
    pub(crate) fn last_word_mask(&self) -> u64 {
        (1 << (self.cols % 64)) - 1
    }

    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.bits.as_raw_slice()[..self.rows * self.stride()]
    }

    /// The caller keeps the spare bits clear.
    #[inline]
    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        let used = self.rows * self.stride();
        &mut self.bits.as_raw_mut_slice()[..used]
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.words()[row * self.stride()..][..self.stride()]
    }

    #[inline]
    pub(crate) fn rows_in(&self, rows: Range<usize>) -> &[u64] {
        &self.words()[rows.start * self.stride()..rows.end * self.stride()]
    }

    /// The caller keeps the spare bits clear.
    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words_mut()[row * stride..][..stride]
    }

    /// Gives the grid a new size and clears it, keeping its storage.
    #[inline]
    pub(crate) fn reset(&mut self, rows: usize, cols: usize) {
        self.restart(cols);
        self.grow(rows);
    }

    /// Drops all rows and sets the width of those to come.
    #[inline]
    pub(crate) fn restart(&mut self, cols: usize) {
        (self.rows, self.cols) = (0, cols);
    }

    /// Adds clear rows.
    #[inline]
    pub(crate) fn grow(&mut self, rows: usize) {
        let words = rows.checked_mul(self.stride()).expect("the grid is too large");
        self.room(words)[..words].fill(0);
        self.rows += rows;
    }

    /// At least `words` words behind the last row, holding anything.
    /// Rows written there join the grid through [`Self::admit`].
    #[inline]
    pub(crate) fn room(&mut self, words: usize) -> &mut [u64] {
        let used = self.rows * self.stride();
        ensure_words(&mut self.bits, used + words);
        &mut self.bits.as_raw_mut_slice()[used..]
    }

    #[inline]
    pub(crate) fn admit(&mut self, rows: usize) {
        self.rows += rows;
    }

    /// Prepares a large grid for `coming` more words. Most of the cost of appending is in page
    /// faults: this makes them few, and lets the current rayon pool share them.
    pub(crate) fn grow_ahead(&mut self, coming: usize) {
        const LARGE: usize = 1 << 15;
        const LARGE_PAGE: usize = 1 << 18;
        /// Room that is never touched costs nothing, and growing to it by steps would split pages.
        const LEAST_CAPACITY: usize = 16 * LARGE_PAGE;
        let used = self.words().len();
        if used < LARGE {
            return;
        }
        let mut storage = std::mem::take(&mut self.bits).into_vec();
        if storage.capacity() < LEAST_CAPACITY {
            let rows = std::mem::replace(&mut storage, Vec::with_capacity(LEAST_CAPACITY));
            prefer_large_pages(&mut storage);
            storage.extend_from_slice(&rows[..used]);
        }
        let pages = (2 * rayon::current_num_threads()).next_power_of_two();
        let step = (used + coming).next_power_of_two().div_ceil(2).min(pages * LARGE_PAGE);
        if used / step < (used + coming) / step {
            let ahead = storage.spare_capacity_mut().par_chunks_mut(LARGE_PAGE);
            ahead.take(step / LARGE_PAGE + 1).for_each(|page| page[0] = MaybeUninit::new(0));
        }
        self.bits = BitVec::from_vec(storage);
    }

    /// Adds whole rows of this grid's width.
    pub(crate) fn append(&mut self, words: &[u64]) {
        let used = self.words().len();
        if self.bits.len() / 64 >= used + words.len() {
            self.room(words.len())[..words.len()].copy_from_slice(words);
        } else {
            // New storage need not be cleared first.
            let mut storage = with_capacity(&mut self.bits, used + words.len());
            storage.truncate(used);
            storage.extend_from_slice(words);
            self.bits = BitVec::from_vec(storage);
        }
        self.rows += words.len() / self.stride();
    }

    /// Becomes some columns of these rows. They begin at a word's edge, and end at one or with the rows.
    pub(crate) fn copy_columns<'a>(
        &mut self,
        rows: impl ExactSizeIterator<Item = &'a [u64]>,
        cols: Range<usize>,
    ) {
        self.reset(rows.len(), cols.len());
        let (stride, words) = (self.stride(), cols.start / 64..cols.end.div_ceil(64));
        for (own, row) in self.words_mut().chunks_exact_mut(stride).zip(rows) {
            own[..words.len()].copy_from_slice(&row[words.clone()]);
        }
    }

    /// The set cells, in reading order.
    pub(crate) fn set_cells(&self) -> impl Iterator<Item = Position> + '_ {
        let stride = self.stride();
        self.words().iter().enumerate().flat_map(move |(index, &word)| {
            ones(word).map(move |bit| (index / stride, index % stride * 64 + bit))
        })
    }

    /// The neighbours of a cell.
    #[inline]
    pub(crate) fn neighbours<N: Into<Neighbourhood>>(
        &self,
        cell: Position,
        neighbourhood: N,
    ) -> impl Iterator<Item = Position> + use<N> {
        neighbourhood.into().around((self.rows, self.cols), cell)
    }

    /// Sets the clear cells, and clears the others.
    pub(crate) fn invert(&mut self) {
        let (stride, mask) = (self.stride(), self.last_word_mask());
        let words = self.words_mut();
        words.iter_mut().for_each(|word| *word = !*word);
        words.iter_mut().skip(stride - 1).step_by(stride).for_each(|word| *word &= mask);
    }

    /// Also sets the cells that are set in these words of its first rows.
    pub(crate) fn unite(&mut self, words: &[u64]) {
        self.words_mut().iter_mut().zip(words).for_each(|(word, other)| *word |= other);
    }
}

/// Makes `bits` at least `words` words long.
#[inline]
pub(crate) fn ensure_words(bits: &mut BitVec<u64>, words: usize) {
    #[cold]
    fn lengthen(bits: &mut BitVec<u64>, words: usize) {
        let mut storage = with_capacity(bits, words);
        storage.resize(words, 0);
        *bits = BitVec::from_vec(storage);
    }
    if bits.len() / 64 < words {
        lengthen(bits, words);
    }
}

/// Takes the words out of `bits`, with a capacity of at least `words`, which is more than they are.
fn with_capacity(bits: &mut BitVec<u64>, words: usize) -> Vec<u64> {
    let mut storage = std::mem::take(bits).into_vec();
    if storage.is_empty() {
        // Zeroed pages cost nothing until they are touched.
        storage = vec![0; words];
    }
    let capacity = storage.capacity();
    storage.reserve(words - storage.len());
    if storage.capacity() > capacity || storage.len() == words {
        prefer_large_pages(&mut storage);
    }
    storage
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

impl Clone for Grid {
    fn clone(&self) -> Self {
        Self { rows: self.rows, cols: self.cols, bits: BitVec::from_vec(self.words().to_vec()) }
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.cols) == (other.rows, other.cols) && self.words() == other.words()
    }
}

impl Eq for Grid {}

impl fmt::Debug for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} {}", self.rows, self.cols)?;
        for row in 0..self.rows {
            let cells = (0..self.cols).map(|col| if self.get(row, col) { '@' } else { '*' });
            writeln!(out, "{}", cells.collect::<String>())?;
        }
        Ok(())
    }
}
