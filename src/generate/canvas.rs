//! A view of a grid in one of its eight orientations, so that each figure is drawn only one way.

use super::random::Random;
use crate::grid::{Grid, Position};

pub(super) struct Canvas<'a> {
    grid: &'a mut Grid,
    pub rows: usize,
    pub cols: usize,
    transposed: bool,
    upside_down: bool,
    mirrored: bool,
    /// Whether the figure is the grid's clear cells: a map's corridors.
    inverted: bool,
}

impl<'a> Canvas<'a> {
    /// The whole grid, turned and flipped at random.
    pub fn whole(grid: &'a mut Grid, random: &mut Random) -> Self {
        let [transposed, upside_down, mirrored] = [(); 3].map(|()| random.one_in(2));
        let (rows, cols) =
            if transposed { (grid.cols(), grid.rows()) } else { (grid.rows(), grid.cols()) };
        Self { grid, rows, cols, transposed, upside_down, mirrored, inverted: false }
    }

    /// Like [`Self::whole`], but with row 0, column 0 left where it is.
    pub fn anchored(grid: &'a mut Grid, random: &mut Random) -> Self {
        Self { upside_down: false, mirrored: false, ..Self::whole(grid, random) }
    }

    /// Lets `draw` work on odd sides, where a figure of lines on even rows and columns touches all
    /// four edges. An even side then gets its last line twice.
    pub fn lattice(
        grid: &mut Grid,
        random: &mut Random,
        inverted: bool,
        draw: impl FnOnce(&mut Canvas, &mut Random),
    ) {
        let odd = |side: usize| (side - 1) | 1;
        let whole = Canvas::whole(grid, random);
        let mut canvas = Canvas { rows: odd(whole.rows), cols: odd(whole.cols), inverted, ..whole };
        if inverted {
            invert(canvas.grid);
        }
        draw(&mut canvas, random);

        let (rows, cols, stride) = (grid.rows(), grid.cols(), grid.stride());
        if cols % 2 == 0 {
            (0..rows).for_each(|row| grid.set(row, cols - 1, grid.get(row, cols - 2)));
        }
        if rows % 2 == 0 {
            let last = (rows - 1) * stride;
            grid.words_mut().copy_within(last - stride..last, last);
        }
    }

    #[inline]
    fn place(&self, (row, col): Position) -> Position {
        let row = if self.upside_down { self.rows - 1 - row } else { row };
        let col = if self.mirrored { self.cols - 1 - col } else { col };
        if self.transposed { (col, row) } else { (row, col) }
    }

    #[inline]
    pub fn get(&self, at: Position) -> bool {
        let (row, col) = self.place(at);
        self.grid.get(row, col) != self.inverted
    }

    #[inline]
    pub fn set(&mut self, at: Position, in_figure: bool) {
        let (row, col) = self.place(at);
        self.grid.set(row, col, in_figure != self.inverted);
    }

    /// Draws every cell. The order of the calls is not fixed, so `in_figure` may draw no randoms.
    pub fn paint(&mut self, in_figure: impl Fn(usize, usize) -> bool) {
        let (rows, cols) =
            if self.transposed { (self.cols, self.rows) } else { (self.rows, self.cols) };
        for row in 0..rows {
            for first in (0..cols).step_by(64) {
                let mut word = 0;
                for col in first..cols.min(first + 64) {
                    let (down, right) = if self.transposed { (col, row) } else { (row, col) };
                    let down = if self.upside_down { self.rows - 1 - down } else { down };
                    let right = if self.mirrored { self.cols - 1 - right } else { right };
                    word |= u64::from(in_figure(down, right) != self.inverted) << (col - first);
                }
                self.grid.row_mut(row)[first / 64] = word;
            }
        }
    }
}

/// Sets the clear cells and clears the set ones.
pub(super) fn invert(grid: &mut Grid) {
    let (stride, mask) = (grid.stride(), grid.last_word_mask());
    for row in grid.words_mut().chunks_exact_mut(stride) {
        row.iter_mut().for_each(|word| *word = !*word);
        row[stride - 1] &= mask;
    }
}
