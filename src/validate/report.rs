//! What validating found: the violations, and which bounds the grids reach.

use crate::io::scanner::LineColumn;
use crate::solve::Value;

/// The most violations that are kept; the rest are only counted.
pub(crate) const LISTED: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Violation {
    pub place: LineColumn,
    /// From 1; `None` outside any grid.
    pub grid: Option<u64>,
    /// Safe to print.
    pub cause: String,
}

/// The least and the greatest of some numbers, if there were any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent {
    least: u64,
    most: u64,
}

impl Default for Extent {
    fn default() -> Self {
        Self { least: u64::MAX, most: 0 }
    }
}

impl Extent {
    pub fn ends(self) -> Option<(u64, u64)> {
        (self.least <= self.most).then_some((self.least, self.most))
    }

    #[inline]
    pub fn include(&mut self, value: impl TryInto<u64>) {
        let value = value.try_into().unwrap_or(u64::MAX);
        self.absorb(Self { least: value, most: value });
    }

    #[inline]
    fn absorb(&mut self, other: Self) {
        *self = Self { least: self.least.min(other.least), most: self.most.max(other.most) };
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Report {
    /// The first violations, in the order of their places.
    pub listed: Vec<Violation>,
    pub violations: u64,
    pub grids: u64,
    /// The grids that could be read well enough to be solved.
    pub solved: u64,
    pub no_route: u64,
    pub rows: Extent,
    pub cols: Extent,
    /// Of the maps that have a route, or of all grids.
    pub answers: Extent,
    /// Cells a region; known only where they have a limit.
    pub regions: Extent,
}

impl Report {
    pub(super) fn add(&mut self, place: LineColumn, grid: Option<u64>, cause: &str) {
        self.violations += 1;
        let rank = self.listed.partition_point(|listed| listed.place <= place);
        if rank < LISTED {
            self.listed.insert(rank, Violation { place, grid, cause: cause.into() });
            self.listed.truncate(LISTED);
        }
    }

    #[inline]
    pub(super) fn add_answer(&mut self, value: Value) {
        self.solved += 1;
        match value.number() {
            Some(answer) => self.answers.include(answer),
            None => self.no_route += 1,
        }
    }

    /// Adds the report on what comes next.
    pub fn absorb(&mut self, later: Self) {
        self.listed.extend(later.listed);
        self.listed.truncate(LISTED);
        self.violations += later.violations;
        self.grids += later.grids;
        self.solved += later.solved;
        self.no_route += later.no_route;
        self.rows.absorb(later.rows);
        self.cols.absorb(later.cols);
        self.answers.absorb(later.answers);
        self.regions.absorb(later.regions);
    }
}
