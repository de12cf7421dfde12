//! The rows of a grid in text, under a header or without one.

use super::cells::RowError;
use super::reader::{OpenGrid, StrictReader};
use crate::error::counted;
use crate::io::scanner::LineColumn;

impl StrictReader<'_> {
    /// The rest of a grid whose header gave these sides, at these places.
    pub fn read_rows(&mut self, mut grid: OpenGrid, [rows, cols]: [(usize, LineColumn); 2]) {
        self.bound_sides([rows.0, cols.0], [rows.1, cols.1]);
        while grid.rows < rows.0 && cols.0 > 0 {
            if !self.read_row_under_header(&mut grid) {
                if !self.is_done {
                    let place =
                        if self.line.is_put_back { self.line.place } else { self.scanner.place };
                    let read = counted(grid.rows, "row");
                    self.complain(place, &format!("the grid ends after {read} of {}", rows.0));
                }
                grid.is_sound = false;
                break;
            }
        }
        self.end_grid(grid);
    }

    /// Returns false if the grid has no more rows.
    fn read_row_under_header(&mut self, grid: &mut OpenGrid) -> bool {
        if !self.next_line() {
            return false;
        }
        if self.line.text.is_empty() {
            self.complain(self.line.place, "a blank line");
            grid.record.spacing = None;
            return true;
        }
        let outcome = self.cells.read(&self.line.text, &mut self.row);
        // Rows of digits can look like headers; a wrong length alone does not make one a header.
        let is_unlike_a_row = outcome.is_err()
            || (grid.cols != Some(self.row.cols)
                && self.line.text == b"0 0"
                && self.scanner.peek().is_none());
        self.line.is_put_back = is_unlike_a_row
            && self.line.numbers(self.form.header).is_some()
            && (!self.form.header.is_square() || grid.cols != Some(self.line.text.len()))
            && (grid.cols != Some(2) || self.form.separator.is_empty());
        if !self.line.is_put_back {
            self.take_row(grid, outcome);
        }
        !self.line.is_put_back
    }

    /// A grid with no header, whose first row is the current line.
    pub fn read_bare_grid(&mut self) {
        let opening = self.line.place;
        let mut grid = self.begin_grid(opening, None);
        let is_followed_by_blank_line = loop {
            let outcome = self.cells.read(&self.line.text, &mut self.row);
            self.take_row(&mut grid, outcome);
            let has_line = self.next_line();
            if !has_line || self.line.text.is_empty() {
                break has_line;
            }
        };
        if let Some(cols) = grid.cols {
            self.bound_sides([grid.rows, cols], [opening; 2]);
        }
        self.end_grid(grid);
        self.end_bare_grid(is_followed_by_blank_line);
    }

    pub fn end_bare_grid(&mut self, is_followed_by_blank_line: bool) {
        if is_followed_by_blank_line && self.scanner.peek().is_none() {
            self.complain(self.line.place, "a blank line after the last grid");
        } else if is_followed_by_blank_line && self.form.has_blank_line {
            self.blank_line = Some(self.line.place);
        }
    }

    fn take_row(&mut self, grid: &mut OpenGrid, outcome: Result<(), RowError>) {
        let step = 1 + self.form.separator.len();
        if grid.rows == 0 && !self.cells.has_numbers() {
            grid.record.spacing = Some((self.line.place.line, step as u64));
        }
        match outcome {
            Ok(()) => {
                let shared = self.row.cols.min(grid.cols.unwrap_or(0));
                let surplus = self.line.after(shared * step);
                let end = self.line.after((self.row.cols - 1) * step + 1);
                self.add_row(grid, surplus.min(end));
            }
            Err(error) => {
                self.complain(self.line.after(error.after), &error.cause.to_string());
                (grid.rows, grid.is_sound) = (grid.rows + 1, false);
            }
        }
    }
}
