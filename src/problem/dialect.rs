//! How an input writes its grids: all that a reader needs to know.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::header::Header;
use super::header_template::HeaderTemplate;
use crate::message::Argument;

pub(crate) const DEFAULT_MAX_CELLS: u64 = 1 << 34;

/// How grids are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "problem-files", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// One row a line
    Text,
    /// Nested lists, as in JSON or source code
    Array,
    /// NumPy's binary .npy: one grid, or a stack of them
    Npy,
}

impl From<Format> for Argument {
    fn from(format: Format) -> Self {
        Self::Choice(format!("{format:?}"))
    }
}

/// How an input shows where its grids end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Grids {
    One,
    /// Their number comes first.
    Counted,
    /// A header of zeros follows them.
    Terminated,
    /// As `Terminated` where the header has two numbers, and else as `UntilEnd`.
    #[default]
    AsTheHeaderAllows,
    UntilEnd,
}

/// How a problem lays its grids out. The default is that of `count` and `path`.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputLayout {
    /// Whether grids are written as arrays; `None` leaves that to the question and its cells.
    pub is_array: Option<bool>,
    pub grids: Grids,
    /// Stands in place of the dialect's header, which then only says whether grids are square.
    pub template: Option<Arc<HeaderTemplate>>,
    /// Between the cells of text; `None` leaves that to the content, or to the cells to be written.
    pub separator: Option<&'static str>,
    /// Above each grid of text.
    pub has_blank_line: bool,
    /// Whether even digits are in quotes in an array.
    pub quotes_cells: bool,
}

impl InputLayout {
    pub fn gives_start(&self) -> bool {
        self.template.as_ref().is_some_and(|header| header.gives_start())
    }

    pub fn gives_target(&self) -> bool {
        self.template.as_ref().is_some_and(|header| header.gives_target())
    }
}

/// What is done about grids behind a terminator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AfterTerminator {
    #[default]
    Refuse,
    Read,
    /// As a judge's own solution does.
    Stop,
}

#[derive(Clone, Debug)]
pub(crate) struct Dialect {
    /// `None`, here and for the header, leaves it to the content.
    pub format: Option<Format>,
    pub header: Option<Header>,
    pub alphabet: Alphabet,
    /// `Some(0)` skips nothing, but says that the first line is no column names.
    pub skip_lines: Option<u64>,
    /// The fields that each row of text begins with. `Some(0)` says that there is no index.
    pub skip_columns: Option<u64>,
    pub after_terminator: AfterTerminator,
    pub max_cells: u64,
    pub layout: InputLayout,
}

impl Dialect {
    #[inline]
    pub fn template(&self) -> Option<&HeaderTemplate> {
        self.layout.template.as_deref()
    }

    #[inline]
    pub fn skipped_columns(&self) -> u64 {
        self.skip_columns.unwrap_or(0)
    }

    /// Whether a blank line must stand above each grid.
    pub fn has_blank_line(&self) -> bool {
        self.layout.has_blank_line
    }

    /// Whether the number of grids must come first.
    pub fn is_counted(&self) -> bool {
        self.layout.grids == Grids::Counted
    }

    /// What stands between the cells of a row, if a problem in text says so.
    pub fn text_separator(&self) -> Option<&'static str> {
        self.layout.separator.filter(|_| self.layout.is_array != Some(true))
    }

    /// Whether a grid must have as many rows as columns.
    pub fn is_square(&self) -> bool {
        self.header.is_some_and(Header::is_square)
    }
}
