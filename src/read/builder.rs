//! The grid being read.

use super::cells::Cells;
use super::error::{ParseError, Place};
use crate::error::counted;
use crate::grid::{Grid, Map, Marks, Position, Record};
use crate::message::{Setting, message};
use crate::problem::{Alphabet, Cell, Ends};

/// The most cells in a row.
pub(crate) const MAX_COLS: usize = 1 << 26;

/// How a text row's cells are set apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Separation {
    #[default]
    SideBySide,
    Blanks,
    Commas,
    Semicolons,
}

#[derive(Default)]
pub(crate) struct GridBuilder {
    /// The rows that have not been handed on, and the marks of all. The width is 0 until it is
    /// known.
    pub map: Map,
    /// Rows that the sink has reduced, and that are no longer in the map.
    pub rows_handed_on: usize,
    /// The start marks, until the map is complete.
    starts: Marks,
    /// Where the grid begins.
    pub place: Place,
    /// Whether this is only the end, or the middle, of a grid that began in an earlier piece.
    pub is_fragment: bool,
    pub(super) is_open: bool,
    /// The rows that the header promises; 0 without a header.
    pub(super) promised_rows: usize,
    pub(super) separation: Separation,
}

impl GridBuilder {
    pub(super) fn fragment() -> Self {
        Self { is_fragment: true, is_open: true, ..Self::default() }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows_handed_on + self.map.grid.rows()
    }

    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.map.grid.cols()
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Begins a grid; a size that is not known yet is 0.
    #[inline(always)]
    pub fn open(&mut self, place: Place, rows: usize, cols: usize) {
        self.map.grid.restart(cols);
        self.map.targets.clear();
        self.map.start = (0, 0);
        self.map.values.clear();
        self.starts.clear();
        (self.place, self.promised_rows, self.rows_handed_on) = (place, rows, 0);
        (self.is_open, self.is_fragment) = (true, false);
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.rows() == self.promised_rows
    }

    /// Forgets the rows here, once the caller has reduced them.
    pub fn hand_on(&mut self) {
        self.rows_handed_on = self.rows();
        self.map.grid.restart(self.cols());
    }

    /// Keeps a copy of the rows here, and gives up their storage, which may be far larger.
    pub fn release_storage(&mut self) -> Grid {
        let rows = self.map.grid.clone();
        let mut storage = std::mem::replace(&mut self.map.grid, rows);
        storage.restart(0);
        storage
    }

    /// Gives up the finished map. The size stays, since a message about the next line may need it.
    pub fn take_map(&mut self) -> Map {
        let (rows, cols, map) = (self.rows(), self.cols(), std::mem::take(&mut self.map));
        self.rows_handed_on = rows;
        self.map.grid.restart(cols);
        map
    }

    /// For a complete map: applies `--from` and `--to`, and checks the start mark.
    pub fn place_ends(&mut self, ends: &Ends, alphabet: &Alphabet) -> Result<(), ParseError> {
        let (rows, cols) = (self.rows(), self.cols());
        if let Err(end) = ends.place(&mut self.map, rows, cols) {
            let cause = end.and(format!(" lies outside this {rows}x{cols} map"));
            return Err(
                ParseError::of_grid(self.place, cause).hint("rows and columns count from 0")
            );
        }
        self.settle_marks(alphabet);
        if alphabet.marks_start() && !alphabet.has_many_starts() && self.starts.only().is_none() {
            let how_many = if self.starts.is_empty() { "no start" } else { "more than one start" };
            let cause = message![
                format!("the map has {how_many}; "),
                Setting::Start.with(&*alphabet.text(Cell::Start)),
                " must occur exactly once"
            ];
            return Err(ParseError::of_grid(self.place, cause));
        }
        Ok(())
    }

    /// For a complete map: gives its marks the meaning that the alphabet has for them.
    fn settle_marks(&mut self, alphabet: &Alphabet) {
        if alphabet.fills_targets() {
            self.map.targets.set_in(&mut self.map.grid);
        } else if alphabet.has_many_starts() {
            std::mem::swap(self.map.starts.get_or_insert_default(), &mut self.starts);
        } else if let Some(start) = self.starts.only() {
            self.map.start = start;
        }
    }

    pub fn record(&self) -> Record {
        let Place { offset, line, .. } = self.place;
        Record { rows: self.rows(), cols: self.cols(), offset, line }
    }

    /// Notes a start or a target.
    #[inline(always)]
    pub(super) fn mark(&mut self, cell: Cell, at: Position) {
        if cell == Cell::Target {
            self.map.targets.add(at, self.map.grid.cols());
        } else {
            self.starts.add(at, self.map.grid.cols());
        }
    }

    /// Adds a row of the right width, or a first row, which ends at `place`.
    pub(super) fn push_row(
        &mut self,
        cells: &Cells,
        place: Place,
        max_cells: u64,
    ) -> Result<(), ParseError> {
        if self.rows() == 0 {
            self.map.grid.restart(cells.len());
        }
        if (self.rows() as u64 + 1).saturating_mul(cells.len() as u64) > max_cells {
            return Err(too_many_cells(place, max_cells));
        }
        let (row, stride) = (self.rows(), self.map.grid.stride());
        let words = &mut self.map.grid.room(stride)[..stride];
        words[stride - 1] = 0;
        words.iter_mut().zip(cells.words(Cell::Set)).for_each(|(word, set)| *word = set);
        self.map.grid.admit(1);
        self.map.values.append(&cells.values);
        for mark in [Cell::Target, Cell::Start] {
            cells.columns(mark).for_each(|col| self.mark(mark, (row, col)));
        }
        Ok(())
    }

    /// Whether reading on from here would have given the fragment's rows, and ended with them if
    /// and only if it `has_ended`.
    pub(super) fn can_take(&self, fragment: &Self, has_ended: bool, max_cells: u64) -> bool {
        let rows = self.rows() + fragment.rows();
        if fragment.rows() == 0 {
            // Only a grid without a header can end with no more rows.
            return has_ended && (!self.is_open || self.promised_rows == 0);
        }
        let has_room = match self.promised_rows {
            0 => (rows as u64).saturating_mul(self.cols() as u64) <= max_cells,
            promised => rows == promised || (rows < promised && !has_ended),
        };
        self.is_open
            && has_room
            && self.cols() == fragment.cols()
            && (self.rows() == 0 || self.separation == fragment.separation)
    }

    pub fn extend(&mut self, fragment: &mut Self) {
        if fragment.rows() == 0 {
            return;
        }
        let above = self.rows();
        self.separation = fragment.separation;
        self.rows_handed_on += fragment.rows_handed_on;
        assert!(self.map.grid.rows() == 0 || fragment.rows_handed_on == 0, "rows stay in order");
        self.map.grid.append(fragment.map.grid.words());
        for (row, col) in fragment.map.targets() {
            self.mark(Cell::Target, (above + row, col));
        }
        for (row, col) in fragment.starts.iter() {
            self.mark(Cell::Start, (above + row, col));
        }
        self.map.values.append(&fragment.map.values);
    }
}

/// Refuses a size that a header at `place` claims, if it is past a limit.
pub(crate) fn check_size(
    rows: u64,
    cols: u64,
    place: Place,
    max_cells: u64,
) -> Result<(), ParseError> {
    if rows.checked_mul(cols).is_none_or(|cells| cells > max_cells.min(isize::MAX as u64)) {
        return Err(too_many_cells(place, max_cells));
    }
    if cols > MAX_COLS as u64 { Err(row_too_long(place)) } else { Ok(()) }
}

fn too_many_cells(place: Place, max_cells: u64) -> ParseError {
    ParseError::new(place, format!("the grid has more than {}", counted(max_cells, "cell")))
        .hint(message![Setting::MaxCells, " raises this limit"])
}

pub(super) fn row_too_long(place: Place) -> ParseError {
    ParseError::new(place, format!("a row may have at most {MAX_COLS} cells"))
}
