//! What a problem promises about its grids, and so which inputs are legal.

use std::ops::RangeInclusive;

use super::cell_limits::CellLimits;
use super::ends::Ends;
use super::question::{Facts, Question, SIDES};
use super::selection::Selection;
use crate::error::Error;
use crate::grid::{Grid, Map, Position, Wrap};
use crate::message::{Setting, message};

/// Changes to a problem's limits, as a caller gave them; the default changes nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bounds {
    pub rows: Option<RangeInclusive<usize>>,
    pub cols: Option<RangeInclusive<usize>>,
    pub single: bool,
    /// Lifts the limits on what a grid holds.
    pub no_strict: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub rows: RangeInclusive<usize>,
    pub cols: RangeInclusive<usize>,
    pub is_square: bool,
    /// The most rows times columns.
    pub area: usize,
    /// An input is one grid, and has no terminator.
    pub single: bool,
    /// The most grids in an input.
    pub grids: Option<u64>,
    /// The most cells in a region.
    pub deposit: Option<u64>,
    pub cells: CellLimits,
    pub has_one_target: bool,
    /// Whether no wall is on the start or the target.
    pub has_open_ends: bool,
    /// Whether the two are different cells.
    pub has_distinct_ends: bool,
    /// Whether the outermost cells are walls.
    pub has_border: bool,
    /// Whether there is always a route.
    pub is_reachable: bool,
    /// Whether only the problem's own format is legal: text, or arrays.
    pub has_one_format: bool,
    /// Whether these limits only stand in for those of whichever problem the user has in mind.
    pub are_assumed: bool,
}

impl Limits {
    pub(super) fn of_statement(facts: &Facts, is_square: bool, ends: &Ends) -> Self {
        Self {
            rows: SIDES,
            cols: SIDES,
            is_square,
            area: usize::MAX,
            single: false,
            grids: None,
            deposit: facts.deposit,
            cells: CellLimits::default(),
            has_one_target: facts.has_ends,
            has_open_ends: facts.has_ends,
            has_distinct_ends: facts.has_ends && ends.to.is_none(),
            has_border: false,
            is_reachable: false,
            has_one_format: false,
            are_assumed: true,
        }
    }

    /// Without the promises that mean nothing for this question.
    pub(super) fn suited_to(mut self, question: &Question, wrap: Wrap) -> Self {
        let joins_otherwise = |it: &Selection| it.by_value || it.must_hold_a_mark;
        if wrap != Wrap::None || question.selection().is_some_and(joins_otherwise) {
            self.deposit = None;
        }
        self.has_one_target &= question.needs_a_target();
        self.has_distinct_ends &= question.needs_a_target();
        self
    }

    /// Refuses sides under which a grid might not fit in memory, or could not be read back.
    pub fn with(&self, bounds: &Bounds) -> Result<Self, Error> {
        let refuse =
            |why: &str| Err(Error::Options(message![Setting::Rows, " and ", Setting::Cols, why]));
        let [rows, cols] = squared([bounds.rows.clone(), bounds.cols.clone()], self.is_square);
        let (rows, cols) = (rows.unwrap_or(self.rows.clone()), cols.unwrap_or(self.cols.clone()));
        if rows.is_empty() {
            return refuse(" share no size, but the grids are square");
        }
        if rows.start().saturating_mul(*cols.start()) > self.area {
            return refuse(" allow no grid within the problem's limits.cells");
        }
        if is_too_large(*rows.end(), *cols.end(), self.area) {
            return refuse(
                " allow too large a grid: the limits are 2^26 cells a side and 2^32 in all",
            );
        }
        let is_strict = !bounds.no_strict;
        Ok(Self {
            rows,
            cols,
            single: self.single || bounds.single,
            grids: self.grids.filter(|_| is_strict),
            deposit: self.deposit.filter(|_| is_strict),
            cells: match is_strict {
                true => self.cells.clone(),
                // The problem may have no character for the other kind.
                false => {
                    CellLimits { are_all_usable: self.cells.are_all_usable, ..Default::default() }
                }
            },
            has_one_target: self.has_one_target && is_strict,
            has_open_ends: self.has_open_ends && is_strict,
            has_distinct_ends: self.has_distinct_ends && is_strict,
            has_border: self.has_border && is_strict,
            is_reachable: self.is_reachable && is_strict,
            ..*self
        })
    }

    #[inline]
    pub fn allows_size(&self, rows: usize, cols: usize) -> bool {
        self.rows.contains(&rows)
            && self.cols.contains(&cols)
            && (rows == cols || !self.is_square)
            && rows.saturating_mul(cols) <= self.area
    }

    /// A size whose sides are allowed, scaled down to the area if it is larger.
    pub fn within_area(&self, (rows, cols): (usize, usize)) -> (usize, usize) {
        if rows.saturating_mul(cols) <= self.area {
            return (rows, cols);
        }
        let scaled = (self.area as u128 * rows as u128 / cols as u128).isqrt() as usize;
        let rows = scaled.min(self.area / self.cols.start()).max(*self.rows.start());
        (rows, if self.is_square { rows } else { cols.min(self.area / rows) })
    }

    pub fn largest_size(&self) -> (usize, usize) {
        self.within_area((*self.rows.end(), *self.cols.end()))
    }

    #[inline]
    pub fn allows_region(&self, cells: u64) -> bool {
        self.deposit.is_none_or(|most| cells <= most)
    }

    /// What is wrong with the start and the target of a map whose ends are placed, each with its
    /// cell if it has one.
    pub fn end_violations(
        &self,
        map: &Map,
    ) -> impl Iterator<Item = (&'static str, Option<Position>)> + use<> {
        let is_wall = |(row, col): Position| map.grid.get(row, col);
        let of_start = || match map.start {
            _ if map.starts.is_some() => None,
            at if is_wall(at) => Some(("a wall on the start", Some(at))),
            at if self.has_distinct_ends && map.targets.contains(at) => {
                Some(("a target on the start", Some(at)))
            }
            _ => None,
        };
        let of_target = || match map.targets.only() {
            Some(at) => (self.has_open_ends && is_wall(at) && at != map.start)
                .then_some(("a wall on the target", Some(at))),
            None if map.targets.is_empty() => Some(("the map has no target", None)),
            None => Some(("a second target", map.targets().nth(1))),
        };
        [self.has_open_ends.then(of_start), self.has_one_target.then(of_target)]
            .into_iter()
            .flatten()
            .flatten()
    }

    /// The first cell that the border lacks, if there must be one.
    pub fn gap_in_border(&self, walls: &Grid) -> Option<Position> {
        let (rows, cols) = (if self.has_border { walls.rows() } else { 0 }, walls.cols());
        let step = |row| if row == 0 || row + 1 == rows { 1 } else { cols.max(2) - 1 };
        let mut border =
            (0..rows).flat_map(|row| (0..cols).step_by(step(row)).map(move |col| (row, col)));
        border.find(|&(row, col)| !walls.get(row, col))
    }
}

/// The ranges that are given for rows and columns. For squares, each holds for both.
pub(super) fn squared(
    sides: [Option<RangeInclusive<usize>>; 2],
    is_square: bool,
) -> [Option<RangeInclusive<usize>>; 2] {
    let both = sides.iter().flatten().cloned().reduce(common);
    if is_square { [both.clone(), both] } else { sides }
}

pub(super) fn common(a: RangeInclusive<usize>, b: RangeInclusive<usize>) -> RangeInclusive<usize> {
    *a.start().max(b.start())..=*a.end().min(b.end())
}

pub(super) fn is_too_large(rows: usize, cols: usize, area: usize) -> bool {
    rows.max(cols) > 1 << 26 || (rows as u64 * cols as u64).min(area as u64) > 1 << 32
}
