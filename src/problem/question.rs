//! The questions: their settings, and the facts in which they differ.

use std::ops::RangeInclusive;

use super::class::Options;
use super::ends::Ends;
use super::selection::Selection;
use super::value::Cell::{self, Clear, Set, Target};
use crate::grid::{Connectivity, Map, Position};
use crate::message::Setting;

/// The original statements' bounds on rows and on columns, and on the cells of a region.
pub(crate) const SIDES: RangeInclusive<usize> = 1..=100;
pub(crate) const MAX_REGION: u64 = 100;

/// The question asked of each grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "problem-files", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Problem {
    /// The number of oil deposits (UVa 572)
    Count,
    /// The fewest steps to a target (LintCode 1563)
    Path,
}

/// What is asked of each grid, with the settings that only this question has. Match on it without
/// a wildcard, so that the compiler lists the places that a new question must touch.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    Count(Selection),
    Path(Search),
}

/// The settings of [`Question::Path`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Search {
    pub ends: Ends,
    /// Whether a start on a wall means no route. If not, it is walked out of.
    pub walls_block_the_start: bool,
    /// Whether a map may have any number of starts, of which the nearest counts.
    pub has_many_starts: bool,
    /// Whether the answer is the steps until every open cell is reached, and not those to a target.
    pub is_for_the_farthest: bool,
}

impl Search {
    /// Whether a map has no route, wherever its target is.
    #[inline]
    pub fn is_blocked(&self, map: &Map) -> bool {
        let (grid, (row, col)) = (&map.grid, map.start);
        self.walls_block_the_start
            && map.starts.is_none()
            && row < grid.rows()
            && col < grid.cols()
            && grid.get(row, col)
    }
}

impl Question {
    pub fn problem(&self) -> Problem {
        match self {
            Self::Count(_) => Problem::Count,
            Self::Path(_) => Problem::Path,
        }
    }

    /// `None` for a question whose grids have no start and no target.
    #[inline]
    pub fn search(&self) -> Option<&Search> {
        match self {
            Self::Count(_) => None,
            Self::Path(search) => Some(search),
        }
    }

    /// `None` for a question that is not about regions.
    pub fn selection(&self) -> Option<&Selection> {
        match self {
            Self::Count(selection) => Some(selection),
            Self::Path(_) => None,
        }
    }

    pub fn is_by_value(&self) -> bool {
        self.selection().is_some_and(|selection| selection.by_value)
    }

    pub fn needs_a_target(&self) -> bool {
        self.search().is_some_and(|search| !search.is_for_the_farthest)
    }

    /// Whether a cell is one that the question is about: filled for regions, and open for a search.
    #[inline]
    pub fn is_usable(&self, map: &Map, (row, col): Position) -> bool {
        map.grid.get(row, col) == self.search().is_none()
    }

    pub fn make_usable(&self, map: &mut Map, (row, col): Position) {
        map.grid.set(row, col, self.search().is_none());
    }

    /// The options that name its cells.
    pub(super) fn options(&self) -> Options {
        use Setting::{Empty, Filled, Holding, Open, Starts, Target, Wall};
        match self {
            Self::Count(selection) if selection.must_hold_a_mark => &[Empty, Filled, Holding],
            Self::Path(search) if search.has_many_starts => &[Open, Wall, Target, Starts],
            Self::Count(_) | Self::Path(_) => self.problem().facts().options,
        }
    }

    /// The places that each grid's start and target are given by.
    #[inline]
    pub fn ends(&self) -> Ends {
        self.search().map(|search| search.ends).unwrap_or_default()
    }
}

/// What the original statement of a question says, and how messages speak of it.
pub(crate) struct Facts {
    pub name: &'static str,
    /// What an answer is a number of.
    pub unit: &'static str,
    pub connectivity: Connectivity,
    /// The first of each kind is the one that gets written.
    pub characters: &'static [(char, Cell)],
    pub options: Options,
    /// Whether a grid has a start and targets.
    pub has_ends: bool,
    /// Whether grids come as arrays, and in text with blanks between the cells.
    pub is_numeric: bool,
    /// The most cells in a region.
    pub deposit: Option<u64>,
    /// The method that a class solution has.
    pub method: Option<&'static str>,
}

const COUNT: Facts = Facts {
    name: "count",
    unit: "deposit",
    connectivity: Connectivity::Eight,
    characters: &[('@', Set), ('*', Clear), ('1', Set), ('0', Clear)],
    options: &[Setting::Empty, Setting::Filled],
    has_ends: false,
    is_numeric: false,
    deposit: Some(MAX_REGION),
    method: None,
};

const PATH: Facts = Facts {
    name: "path",
    unit: "step",
    connectivity: Connectivity::Four,
    characters: &[('0', Clear), ('1', Set), ('2', Target)],
    options: &[Setting::Open, Setting::Wall, Setting::Target, Setting::Start],
    has_ends: true,
    is_numeric: true,
    deposit: None,
    method: Some("shortestPath"),
};

impl Problem {
    pub(crate) fn facts(self) -> &'static Facts {
        match self {
            Self::Count => &COUNT,
            Self::Path => &PATH,
        }
    }
}
