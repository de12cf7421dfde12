//! The strict form of arrays: JSON, with any of its white space, one array of rows after another.

use super::reader::{ONE_GRID, OpenGrid, StrictReader};
use crate::error::printable;
use crate::io::scanner::{LineEnd, describe};
use crate::problem::Cell;
use crate::problem::CellValue;

/// A wrong cell of more bytes is taken for a fault in the syntax.
const LONGEST_WRONG_CELL: usize = 16;

/// Any number, with its sign and quotes.
const LONGEST_CELL: usize = 42;

/// The brackets and commas went wrong, and that has been reported.
struct BadSyntax;

impl StrictReader<'_> {
    /// Reads one grid, or finds the input's end.
    pub fn read_array(&mut self) {
        if self.skip_white_space().is_none() {
            self.is_done = true;
            return;
        }
        let opening = self.scanner.place;
        if self.form.single && self.grids > 0 {
            return self.give_up(opening, ONE_GRID);
        }
        if self.expect(b'[').is_err() {
            return self.find_next_array();
        }
        let mut grid = self.begin_grid(opening, None);
        let outcome = self.read_list(|reader| reader.read_array_row(&mut grid));
        match outcome {
            Ok(()) => self.bound_sides([grid.rows, grid.cols.unwrap_or(0)], [opening; 2]),
            Err(BadSyntax) => grid.is_sound = false,
        }
        self.end_grid(grid);
        if outcome.is_err() {
            self.find_next_array();
        }
    }

    /// The items after an opening bracket, and the closing one.
    fn read_list(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<(), BadSyntax>,
    ) -> Result<(), BadSyntax> {
        if self.skip_white_space() != Some(b']') {
            item(self)?;
            while self.skip_white_space() == Some(b',') {
                self.scanner.skip(1, 1);
                item(self)?;
            }
        }
        if self.scanner.peek() != Some(b']') {
            return Err(self.unexpected("',' or ']'"));
        }
        self.scanner.skip(1, 1);
        Ok(())
    }

    fn read_array_row(&mut self, grid: &mut OpenGrid) -> Result<(), BadSyntax> {
        self.skip_white_space();
        let opening = self.scanner.place;
        self.expect(b'[')?;
        let ahead = self.scanner.ahead(1);
        let ahead = &ahead[..ahead.len().min(2 * self.validator.limits.cols.end())];
        match memchr::memchr(b']', ahead) {
            Some(end) if self.cells.read_plain(&ahead[..end], &mut self.row) => {
                self.scanner.skip(end + 1, end + 1);
            }
            _ => {
                self.row.clear();
                self.read_list(|reader| reader.read_array_cell(grid))?;
            }
        }
        self.add_row(grid, opening);
        Ok(())
    }

    fn read_array_cell(&mut self, grid: &mut OpenGrid) -> Result<(), BadSyntax> {
        self.skip_white_space();
        let (place, quote) = (self.scanner.place, self.form.quote.as_bytes());
        let ahead = self.scanner.ahead(LONGEST_CELL + 1);
        let ends_cell = |byte: &u8| matches!(byte, b',' | b']' | b'[') || is_white_space(*byte);
        // Comparing with an empty slice, which has no address, can take a hundred nanoseconds.
        let unquote =
            |text| if quote.is_empty() { Some(text) } else { <[u8]>::strip_prefix(text, quote) };
        let cell = unquote(ahead).and_then(|rest| {
            let (cell, value, text) = self.cells.first_cell(rest)?;
            let is_spelt_well =
                !quote.is_empty() || text.ends_with(|last: char| last.is_ascii_digit());
            let rest = unquote(&rest[text.len()..]).filter(|_| is_spelt_well)?;
            rest.first()
                .is_none_or(ends_cell)
                .then(|| (cell, value, ahead.len() - rest.len(), text.chars().count()))
        });
        if let Some((cell, value, bytes, characters)) = cell {
            self.row.push(cell, value);
            self.scanner.skip(bytes, characters + 2 * quote.len());
            return Ok(());
        }
        let length =
            ahead.iter().take(LONGEST_WRONG_CELL).position(ends_cell).filter(|&length| length > 0);
        let token = length.map(|length| ahead[..length].to_vec());
        let expected =
            format!("{}{}", self.cells.expected, if quote.is_empty() { "" } else { " in quotes" });
        let Some(token) = token else { return Err(self.unexpected(&expected)) };
        self.complain(place, &format!("expected {expected}, found '{}'", printable(&token)));
        self.scanner.skip(token.len(), String::from_utf8_lossy(&token).chars().count());
        self.row.push(Cell::Clear, CellValue::Blank);
        grid.is_sound = false;
        Ok(())
    }

    fn expect(&mut self, bracket: u8) -> Result<(), BadSyntax> {
        if self.scanner.peek() != Some(bracket) {
            return Err(self.unexpected(&format!("'{}'", char::from(bracket))));
        }
        self.scanner.skip(1, 1);
        Ok(())
    }

    fn unexpected(&mut self, expected: &str) -> BadSyntax {
        let found = describe(self.scanner.ahead(4), "the end of the input");
        self.complain(self.scanner.place, &format!("expected {expected}, found {found}"));
        BadSyntax
    }

    /// Returns the byte after it.
    fn skip_white_space(&mut self) -> Option<u8> {
        self.scanner.skip_while(is_white_space)
    }

    /// Goes on at the next line that opens a grid.
    fn find_next_array(&mut self) {
        while self.scanner.place.column > 1 || !self.scanner.ahead(2).starts_with(b"[[") {
            if self.scanner.take_line(&mut self.line.text) != Some(LineEnd::LineFeed) {
                self.is_done = true;
                return;
            }
        }
    }
}

fn is_white_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}
