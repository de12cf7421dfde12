//! What the readers of both formats share: taking lines, and collecting rows into grids.

use super::batch::{ReadGrid, ReadGrids};
use super::cells::{CellSyntax, RowBits};
use super::line::{TrimmedLine, is_blank};
use super::validator::Validator;
use crate::error::counted;
use crate::grid::transpose::transpose;
use crate::grid::{CompactMap, Grid, Map, Position};
use crate::io::scanner::{LineColumn, LineEnd, Scanner, describe};
use crate::problem::{Cell, ExactForm};
use crate::simd::Level;

pub(super) const ONE_GRID: &str = "an input is one grid, and nothing may follow it";

/// A grid that is being read.
pub(super) struct OpenGrid {
    pub record: ReadGrid,
    /// The earlier rows of a narrow, tall grid, transposed.
    pieces: Vec<Grid>,
    /// The first two cells with a start mark.
    starts: Vec<Position>,
    pub rows: usize,
    /// From the header, or else the first row.
    pub cols: Option<usize>,
    /// Whether every cell so far is known and kept.
    pub is_sound: bool,
}

impl OpenGrid {
    fn set_rows_aside(&mut self) {
        let (rows, mut piece) = (&mut self.record.cells.map.grid, Grid::default());
        transpose(Level::new(), rows.words(), rows.cols(), &mut piece);
        rows.restart(rows.cols());
        self.pieces.push(piece);
    }
}

pub(super) struct StrictReader<'a> {
    pub scanner: Scanner<'a>,
    pub validator: &'a Validator,
    pub form: &'a ExactForm,
    pub cells: CellSyntax,
    pub row: RowBits,
    pub line: TrimmedLine,
    /// Grids begun so far.
    pub grids: u64,
    pub is_done: bool,
    /// Whether a count or a terminator has been read. Only so can an input have no grid.
    pub states_its_end: bool,
    /// The number of grids that the first line announces.
    pub count: Option<u64>,
    /// The blank line that belongs above the next grid, once it has been read.
    pub blank_line: Option<LineColumn>,
    is_in_grid: bool,
    pub has_complained: bool,
    pub batch: ReadGrids,
}

impl<'a> StrictReader<'a> {
    pub fn new(scanner: Scanner<'a>, validator: &'a Validator, form: &'a ExactForm) -> Self {
        Self {
            scanner,
            validator,
            form,
            cells: CellSyntax::new(&validator.rules.dialect.alphabet, form),
            row: RowBits::new(*validator.limits.cols.end(), validator.rules.question.is_by_value()),
            line: TrimmedLine::default(),
            grids: 0,
            is_done: false,
            states_its_end: false,
            count: None,
            blank_line: None,
            is_in_grid: false,
            has_complained: false,
            batch: ReadGrids::default(),
        }
    }

    pub fn complain(&mut self, place: LineColumn, cause: &str) {
        self.has_complained = true;
        self.batch.report.add(place, self.is_in_grid.then_some(self.grids), cause);
    }

    /// A violation after which the rest of the input is not read.
    pub fn give_up(&mut self, place: LineColumn, cause: &str) {
        self.complain(place, cause);
        (self.is_done, self.count) = (true, None);
    }

    pub fn begin_grid(&mut self, opening: LineColumn, cols: Option<usize>) -> OpenGrid {
        (self.grids, self.is_in_grid) = (self.grids + 1, true);
        self.batch.report.grids += 1;
        if self.form.has_blank_line && self.blank_line.take().is_none() {
            self.complain(opening, "a blank line is missing above the grid");
        }
        if let Some(most) = self.validator.limits.grids.filter(|most| most + 1 == self.grids) {
            self.complain(opening, &format!("an input has at most {}", counted(most, "grid")));
        }
        let (number, cells) = (self.grids, Map::default().into());
        let record = ReadGrid { number, opening, spacing: None, cells };
        OpenGrid { record, pieces: Vec::new(), starts: Vec::new(), rows: 0, cols, is_sound: true }
    }

    /// Adds `self.row` to the grid. `end` is where a wrong length is reported.
    pub fn add_row(&mut self, grid: &mut OpenGrid, end: LineColumn) {
        let (row, found) = (grid.rows, self.row.cols);
        let cols = *grid.cols.get_or_insert(found);
        grid.rows += 1;
        if found != cols {
            self.complain(end, &format!("the row has {}, not {cols}", counted(found, "cell")));
        }
        let fits = grid.rows <= *self.validator.limits.rows.end()
            && cols <= *self.validator.limits.cols.end();
        grid.is_sound &= found == cols && cols > 0 && fits;
        if !grid.is_sound {
            return;
        }
        let may_transpose =
            self.row.values.is_none() && CompactMap::may_transpose(cols, self.validator.rules.wrap);
        if row > 0 && row % CompactMap::TALL == 0 && may_transpose {
            grid.set_rows_aside();
        }
        let (map, starts) = (&mut grid.record.cells.map, &mut grid.starts);
        if row == 0 {
            map.grid.restart(cols);
        }
        self.row.words.resize(map.grid.stride(), 0);
        map.grid.append(&self.row.words);
        self.row.values.iter().for_each(|values| map.values.append(values));
        let has_many_starts = self.validator.rules.dialect.alphabet.has_many_starts();
        for &(col, mark) in &self.row.marks {
            match mark {
                Cell::Target => map.targets.add((row, col), cols),
                _ if has_many_starts => map.starts.get_or_insert_default().add((row, col), cols),
                _ if starts.len() < 2 => starts.push((row, col)),
                _ => {}
            }
        }
    }

    /// Holds a grid's rows and columns to their bounds; `places` are where each is stated.
    pub fn bound_sides(&mut self, [rows, cols]: [usize; 2], places: [LineColumn; 2]) {
        self.batch.report.rows.include(rows);
        self.batch.report.cols.include(cols);
        let sides = [
            (rows, &self.validator.limits.rows, "row"),
            (cols, &self.validator.limits.cols, "column"),
        ];
        if self.validator.limits.is_square && rows != cols {
            self.complain(places[0], &format!("the grid is {rows} by {cols}, and not square"));
        }
        let (cells, most) = (rows.saturating_mul(cols), self.validator.limits.area);
        if cells > most {
            self.complain(places[0], &format!("{cells} cells; the limit is {most}"));
        }
        let stated = if self.validator.rules.dialect.is_square() { 1 } else { 2 };
        for ((side, bounds, noun), place) in sides.into_iter().zip(places).take(stated) {
            if !bounds.contains(&side) {
                let (least, most) = (bounds.start(), bounds.end());
                self.complain(
                    place,
                    &format!("{}; the bounds are {least} to {most}", counted(side, noun)),
                );
            }
        }
    }

    pub fn end_grid(&mut self, mut grid: OpenGrid) {
        if grid.is_sound && grid.rows > 0 && self.place_ends(&mut grid).is_some() {
            if !grid.pieces.is_empty() {
                grid.set_rows_aside();
                grid.record.cells = CompactMap::join(&grid.pieces, &grid.record.cells.map);
            }
            self.batch.records.push(grid.record);
        }
        self.is_in_grid = false;
    }

    /// Gives a map the start and target that the rules name. `None` if it has no such cells.
    fn place_ends(&mut self, OpenGrid { record, starts, rows, .. }: &mut OpenGrid) -> Option<()> {
        let (rules, map) = (&self.validator.rules, &mut record.cells.map);
        if let Err(end) = rules.question.ends().place(map, *rows, map.grid.cols()) {
            self.complain(record.opening, &format!("{end} lies outside the map"));
            return None;
        }
        if rules.dialect.alphabet.has_many_starts() {
            map.starts.get_or_insert_default();
        } else if rules.dialect.alphabet.marks_start() {
            let Some(&start) = starts.first() else {
                self.complain(record.opening, "the map has no start");
                return None;
            };
            map.start = start;
            if let second @ Some(_) = starts.get(1).copied() {
                record.complain("a second start", second, &mut self.batch.report);
            }
        }
        Some(())
    }

    /// Reads a line and reports what is wrong at its ends. Returns false if there is none.
    pub fn next_line(&mut self) -> bool {
        if std::mem::take(&mut self.line.is_put_back) {
            return true;
        }
        self.line.place = self.scanner.place;
        let ending = if self.is_done { None } else { self.scanner.take_line(&mut self.line.text) };
        match ending {
            None => return false,
            Some(LineEnd::Unknown) => {
                self.give_up(self.line.place, "the line is far too long; the rest was not read");
                return false;
            }
            Some(LineEnd::EndOfInput) => {
                self.complain(self.line.end(), "the last line has no line feed");
            }
            Some(LineEnd::LineFeed) => {}
        }
        let is_clean = |byte: Option<&u8>| byte.is_none_or(|&byte| byte > b' ');
        if !is_clean(self.line.text.first()) || !is_clean(self.line.text.last()) {
            self.trim_line();
        }
        true
    }

    fn trim_line(&mut self) {
        let text = &mut self.line.text;
        let returns = text.iter().rev().take_while(|&&byte| byte == b'\r').count();
        text.truncate(text.len() - returns);
        if returns > 0 {
            self.complain(self.line.end(), "a carriage return; lines end with a line feed alone");
        }
        let is_stray =
            |byte: &&u8| is_blank(byte) && self.cells.meaning(char::from(**byte)).is_none();
        let leading = self.line.text.iter().take_while(is_stray).count();
        let trailing = self.line.text[leading..].iter().rev().take_while(is_stray).count();
        if leading > 0 {
            let found = describe(&self.line.text, "");
            self.complain(self.line.place, &format!("{found} at the start of the line"));
            self.line.text.drain(..leading);
            self.line.place = self.line.after(leading);
        }
        if trailing > 0 {
            let found = describe(&self.line.text.split_off(self.line.text.len() - trailing), "");
            self.complain(self.line.end(), &format!("{found} at the end of the line"));
        }
    }
}
