//! The row that a grammar is reading, at two bits a cell.

use crate::grid::{ValuePlanes, ones};
use crate::problem::{Alphabet, Cell, CellValue, NumberSet};

#[derive(Clone, Default)]
pub(super) struct Cells {
    /// For each 64 cells, the low and the high bit of each [`Cell`]. Unused bits are clear.
    words: Vec<[u64; 2]>,
    length: usize,
    has_marks: bool,
    /// The named numbers among them.
    pub numbers: NumberSet,
    /// Empty unless the alphabet keeps values.
    pub values: ValuePlanes,
}

impl Cells {
    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
        self.values.clear();
        (self.length, self.has_marks, self.numbers) = (0, false, 0);
    }

    /// `None` if the value is no cell.
    #[inline(always)]
    pub fn push_value(&mut self, value: CellValue, alphabet: &Alphabet) -> Option<()> {
        let (cell, number) = alphabet.kind(value)?;
        if alphabet.keeps_values() {
            self.values.push(value.code()?);
        }
        self.numbers |= number;
        self.push(cell);
        Some(())
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        let (bits, shift) = ([cell as u64 & 1, cell as u64 >> 1], self.length % 64);
        match self.words.last_mut() {
            Some([low, high]) if shift > 0 => {
                (*low, *high) = (*low | bits[0] << shift, *high | bits[1] << shift);
            }
            _ => self.words.push(bits),
        }
        self.length += 1;
        self.has_marks |= matches!(cell, Cell::Target | Cell::Start);
    }

    /// Adds 64 cells, each set or clear, to a multiple of 64.
    #[inline]
    pub fn push_word(&mut self, set: u64) {
        assert!(self.length.is_multiple_of(64), "a word begins at a word's edge");
        self.words.push([set, 0]);
        self.length += 64;
    }

    /// The cells of one kind, 64 to a word.
    pub fn words(&self, kind: Cell) -> impl Iterator<Item = u64> {
        let flips = [kind as u64 & 1, kind as u64 >> 1].map(|bit| bit.wrapping_sub(1));
        self.words.iter().enumerate().map(move |(word, [low, high])| {
            let used = u64::MAX >> (64 * (word + 1)).saturating_sub(self.length);
            (low ^ flips[0]) & (high ^ flips[1]) & used
        })
    }

    /// Where the targets are, or the starts.
    pub fn columns(&self, mark: Cell) -> impl Iterator<Item = usize> {
        let words = self.words(mark).take_while(|_| self.has_marks).enumerate();
        words.flat_map(|(word, cells)| ones(cells).map(move |bit| 64 * word + bit))
    }
}
