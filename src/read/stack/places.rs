//! Starts, targets and cells to hold, given beside a stack and not as its numbers.

use super::view::Stack;

/// Some cells in each grid of a [`Stack`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Places<'a> {
    /// One row and column for each grid, or one that serves for all.
    Each(&'a [(usize, usize)]),
    /// The cells other than 0 in a stack of the same size, or in one grid that serves for all.
    Mask(&'a Stack<'a>),
}

impl Places<'_> {
    /// Why they do not fit a stack, if so.
    pub(crate) fn misfit(&self, stack: &Stack) -> Option<String> {
        let (grids, rows, cols) = (stack.grids(), stack.rows(), stack.cols());
        match *self {
            Self::Each(places) if ![1, grids].contains(&places.len()) => {
                Some(format!("there are {} places for {grids} grids", places.len()))
            }
            Self::Each(places) => {
                let (grid, (row, col)) =
                    places.iter().enumerate().find(|(_, at)| at.0 >= rows || at.1 >= cols)?;
                Some(format!("({row}, {col}) lies outside the grid at index {grid}"))
            }
            Self::Mask(mask) => {
                let fits = (mask.rows(), mask.cols()) == (rows, cols)
                    && [1, grids].contains(&mask.grids());
                (!fits).then(|| format!("the mask is a {mask:?}, and does not fit a {stack:?}"))
            }
        }
    }
}
