//! What a file without a question says of the input, and the sizes that it allows.

use std::ops::RangeInclusive;

use super::instance::Instance;
use super::templates::Field;
use super::variable::{Domain, Variable};
use crate::error::Error;
use crate::message::{Setting, message};
use crate::problem::dialect::Grids;
use crate::problem::limits::{Bounds, squared};
use crate::problem::run::Run;
use crate::problem::template::Template;

/// A grid is held whole, at eight bytes a cell.
const MOST_CELLS: usize = 1 << 26;

/// Its parts are known to fit together, and to allow some input.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub title: String,
    /// A cell's value is its place in this list. If that is empty, the cells are numbers.
    pub characters: Vec<char>,
    /// The values that any number of cells may have. Each higher one stands exactly once.
    pub common: RangeInclusive<i64>,
    /// Those of the header and the footer.
    pub variables: Vec<Variable>,
    /// Those of each line of the list.
    pub list_variables: Vec<Variable>,
    pub rows: RangeInclusive<usize>,
    pub cols: RangeInclusive<usize>,
    pub is_square: bool,
    pub most_cells: usize,
    pub most_grids: u64,
    pub lines: RangeInclusive<usize>,
    pub ignores_case: bool,
    pub run: Run,
    pub(super) is_array: bool,
    pub(super) quotes_cells: bool,
    pub(super) grids: Grids,
    pub(super) separator: &'static str,
    pub(super) has_blank_line: bool,
    /// In the file itself. A caller who asks for one height must still write the file's form.
    pub(super) has_one_height: bool,
    /// The number of the first row and column.
    pub base: i64,
    /// Each has no pieces if the file lacks it.
    pub(super) header: Template<Field>,
    pub(super) footer: Template<Field>,
    pub(super) list: Template<Field>,
}

impl Description {
    /// With the sides that a caller asks for.
    pub fn with(mut self, bounds: &Bounds) -> Result<Self, Error> {
        if bounds.no_strict {
            let why = " is for problems with a question: change the limits in the file instead";
            return Err(Error::Options(message![Setting::NoStrict, why]));
        }
        let [rows, cols] = squared([bounds.rows.clone(), bounds.cols.clone()], self.is_square);
        (self.rows, self.cols) = (rows.unwrap_or(self.rows), cols.unwrap_or(self.cols));
        self.has_one_height &= self.rows.start() == self.rows.end();
        if bounds.single {
            self.most_grids = 1;
            if self.grids == Grids::Terminated {
                self.grids = Grids::One;
            }
        }
        match self.why_no_size() {
            Some(why) => {
                Err(Error::Options(message![Setting::Rows, " and ", Setting::Cols, ": ", why]))
            }
            None => Ok(self),
        }
    }

    pub(super) fn why_no_size(&self) -> Option<&'static str> {
        let most = self.rows.end().saturating_mul(*self.cols.end()).min(self.most_cells);
        if self.rows.is_empty() {
            Some("the grids are square, but rows and columns share no size")
        } else if most > MOST_CELLS {
            Some("too large; without a question, a grid has at most 2^26 cells")
        } else if self.rows.start().saturating_mul(*self.cols.start()) > self.most_cells {
            Some("the smallest grid has more cells than limits.cells allows")
        } else if !self.has_room(self.fitted((usize::MAX, usize::MAX))) {
            Some("the largest grid has no room for cells.once and the places")
        } else if self.runs_to_a_blank_line() && !self.footer.pieces.is_empty() {
            Some("the header must give the rows if their number varies and a footer follows")
        } else if self.runs_to_a_blank_line() && !self.list.pieces.is_empty() {
            Some("the header must give the rows if their number varies and a list follows")
        } else if self.runs_to_a_blank_line() && self.grids == Grids::Terminated {
            Some("the header must give the rows if their number varies and a terminator follows")
        } else {
            None
        }
    }

    pub(super) fn runs_to_a_blank_line(&self) -> bool {
        let is_given = self.header.has(Field::Rows) || self.header.has(Field::Side);
        !self.is_array && !is_given && !self.has_one_height
    }

    pub fn allows_size(&self, (rows, cols): (usize, usize)) -> bool {
        self.rows.contains(&rows)
            && self.cols.contains(&cols)
            && (rows == cols || !self.is_square)
            && rows.saturating_mul(cols) <= self.most_cells
    }

    /// An allowed size with room for all that a grid must hold, close to this one.
    pub fn nearest_size(&self, size: (usize, usize)) -> (usize, usize) {
        let (most_rows, most_cols) = (*self.rows.end(), *self.cols.end());
        let (mut rows, mut cols) = self.fitted(size);
        while !self.has_room(self.fitted((rows, cols))) {
            let widens = cols < most_cols && (cols <= rows || rows == most_rows);
            *if widens { &mut cols } else { &mut rows } += 1;
        }
        self.fitted((rows, cols))
    }

    fn fitted(&self, (rows, cols): (usize, usize)) -> (usize, usize) {
        let within = |side: usize, sides: &RangeInclusive<usize>, most: usize| {
            side.min(most).clamp(*sides.start(), *sides.end())
        };
        if self.is_square {
            let side = within(rows, &self.rows, self.most_cells.isqrt());
            return (side, side);
        }
        let rows = within(rows, &self.rows, self.most_cells / self.cols.start());
        (rows, within(cols, &self.cols, self.most_cells / rows))
    }

    /// Whether there is a cell for each that stands once, and for each kind of place.
    fn has_room(&self, (rows, cols): (usize, usize)) -> bool {
        let mut kinds: Vec<_> = self.kinds_of_places().collect();
        kinds.retain(|values| values.iter().all(|value| self.common.contains(value)));
        kinds.sort();
        kinds.dedup();
        rows * cols >= self.once().count() + kinds.len()
    }

    /// The values that each place may have, of those that cannot be anywhere.
    pub fn kinds_of_places(&self) -> impl Iterator<Item = &[i64]> {
        self.variables.iter().chain(&self.list_variables).filter_map(|it| match &it.domain {
            Domain::Place(values) if !values.is_empty() => Some(&values[..]),
            _ => None,
        })
    }

    /// The values that stand exactly once in a grid.
    pub fn once(&self) -> std::ops::Range<i64> {
        match self.characters.len() {
            0 => 0..0,
            all => self.common.end() + 1..all as i64,
        }
    }

    /// The variable of each of an instance's values, in turn.
    pub fn all_variables(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().chain(self.list_variables.iter().cycle())
    }

    /// The lines of an instance's list.
    pub fn lines_of(&self, instance: &Instance) -> usize {
        let listed = instance.values.len() - self.variables.len();
        listed.checked_div(self.list_variables.len()).unwrap_or(0)
    }
}
