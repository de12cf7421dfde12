//! The plain forms of a grid's header.

use crate::message::{Argument, Message, Setting, message};

/// What stands above each grid in [`Format::Text`](crate::Format::Text).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "problem-files", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Header {
    /// The number of rows, then of columns
    RowsCols,
    /// The number of columns, then of rows
    ColsRows,
    /// Nothing: blank lines separate grids
    None,
    /// One number, the side of a square grid
    Side,
}

/// What a [`Header`] means. Readers, the writer and the validator all ask here.
pub(crate) struct HeaderForm {
    /// How many numbers it has. A single one is both sides of a square.
    pub numbers: usize,
    is_cols_first: bool,
    /// The line that is written after the last grid, if any.
    pub terminator: &'static str,
    /// Its numbers, for a message.
    pub words: &'static str,
}

impl Header {
    #[inline(always)]
    pub(crate) fn form(self) -> HeaderForm {
        let (numbers, is_cols_first, terminator, words) = match self {
            Self::RowsCols => (2, false, "0 0\n", "the numbers of rows and columns"),
            Self::ColsRows => (2, true, "0 0\n", "the numbers of columns and rows"),
            Self::Side => (1, false, "", "the side of a square"),
            Self::None => (0, false, "", "nothing"),
        };
        HeaderForm { numbers, is_cols_first, terminator, words }
    }

    /// Turns a header's first and second number into rows and columns, or back.
    #[inline(always)]
    pub(crate) fn order<T>(self, [first, second]: [T; 2]) -> [T; 2] {
        if self.form().is_cols_first { [second, first] } else { [first, second] }
    }

    #[inline(always)]
    pub(crate) fn is_square(self) -> bool {
        self.form().numbers == 1
    }

    /// What to try if the first row is as long as the grid should be high.
    pub(crate) fn swapping_hint(self) -> Message {
        let (first, other) = match self.form().is_cols_first {
            true => ("rows", Self::RowsCols),
            false => ("columns", Self::ColsRows),
        };
        message![
            format!("the header may give the {first} first: try "),
            Setting::Header.with(other)
        ]
    }
}

impl From<Header> for Argument {
    fn from(header: Header) -> Self {
        Self::Choice(format!("{header:?}"))
    }
}
