//! Finding the cells of one line.

use crate::problem::Alphabet;
use crate::read::builder::{MAX_COLS, Separation, row_too_long};
use crate::read::cells::Cells;
use crate::read::token::{
    MAX_TOKEN, cell_character, first_character, token_meaning, trim, unquote, whole_number, words,
};
use crate::read::vector::long::{CELLS_UNAIDED, take_cells};
use crate::read::vector::{Layout, Spelling};
use crate::read::{ParseError, Place};
use crate::simd::Level;

/// How a row is written.
pub(super) struct Row {
    pub separation: Separation,
    /// The offsets of the first, second and last cell in the line.
    pub first: usize,
    pub second: usize,
    pub last: usize,
    /// The quote (or 0) and whether a fraction follows, if each cell is one byte and all agree.
    pub spelling: Option<(u8, bool)>,
    /// The offset of the first cell beyond the expected width, or else of the row's end.
    pub surplus: usize,
}

pub(super) struct Splitter<'a> {
    pub alphabet: &'a Alphabet,
    pub place: Place,
    pub expected_cols: usize,
    pub level: Option<Level>,
}

impl Splitter<'_> {
    /// Fills `cells` from a line that is not blank.
    pub fn split(&self, line: &[u8], cells: &mut Cells) -> Result<Row, ParseError> {
        let space_is_blank = !self.alphabet.names(' ');
        let (text, start) = trim(line, space_is_blank);
        let spelling = text.is_ascii().then_some((0, false));
        let end = start + text.len();
        let mut row = Row {
            separation: Separation::SideBySide,
            first: start,
            second: start + 1,
            last: end - 1,
            spelling,
            surplus: end,
        };
        let Err(stray) = self.side_by_side(text, start, cells, &mut row) else {
            if unquote(text).0 == b'"' && !self.alphabet.names('"') {
                let error =
                    ParseError::new(self.place.plus(start), "the row is in quotes, but in no list");
                return Err(error.hint("remove the quotes, or put [ and ] around the rows"));
            }
            return self.within_the_limit(cells).map(|()| row);
        };

        cells.clear();
        row.surplus = end;
        let separates = |byte: u8| !self.alphabet.names(char::from(byte)) && text.contains(&byte);
        if let Some(separator) = [b';', b','].into_iter().find(|&byte| separates(byte)) {
            row.separation =
                if separator == b';' { Separation::Semicolons } else { Separation::Commas };
            let (mut at, terminated) = (start, text.strip_suffix(&[separator]));
            if terminated.is_some() {
                row.separation = Separation::Terminated;
            }
            for field in terminated.unwrap_or(text).split(|&byte| byte == separator) {
                let (token, skipped) = trim(field, space_is_blank);
                self.token(token, at + skipped, cells, &mut row)?;
                at += field.len() + 1;
            }
        } else if words(text, space_is_blank).nth(1).is_some() {
            row.separation = Separation::Blanks;
            let mut last_end = 0;
            for (at, token) in words(text, space_is_blank) {
                // A spreadsheet writes an empty cell as two tabs.
                if let Some(tab) = (last_end..at).filter(|&at| text[at] == b'\t').nth(1) {
                    self.token(b"", start + tab, cells, &mut row)?;
                }
                self.token(token, start + at, cells, &mut row)?;
                last_end = at + token.len();
            }
        } else if self.token(text, start, cells, &mut row).is_err() {
            let length = first_character(&text[stray..]).map_or(1, char::len_utf8);
            return Err(self.no_cell(&text[stray..stray + length], start + stray));
        }
        Ok(row)
    }

    /// Takes each character as a cell, or gives the offset of the first that is none.
    fn side_by_side(
        &self,
        text: &[u8],
        start: usize,
        cells: &mut Cells,
        row: &mut Row,
    ) -> Result<(), usize> {
        cells.clear();
        let (mut at, mut layout) = (0, None);
        while at < text.len() && cells.len() <= MAX_COLS {
            if at > 0
                && cells.len().is_multiple_of(CELLS_UNAIDED)
                && let Some(level) = self.level
                && let Some(layout) = layout.get_or_insert_with(|| self.bare_layout())
            {
                let before = cells.len();
                let taken = take_cells(level, layout, &text[at..], cells);
                if (before..cells.len()).contains(&self.expected_cols) {
                    row.surplus = start + at + self.expected_cols - before;
                }
                at += taken;
            }
            let character = first_character(&text[at..]).ok_or(at)?;
            if cells.len() == self.expected_cols {
                row.surplus = start + at;
            }
            cells.push(self.alphabet.meaning(character).ok_or(at)?);
            at += character.len_utf8();
        }
        Ok(())
    }

    fn bare_layout(&self) -> Option<Box<Layout>> {
        let spelling = Spelling { quote: 0, is_number: false, reserved: b"" };
        let mut layout = Layout::new(self.alphabet, spelling)?;
        layout.learn_separator(b"", 0);
        Some(layout)
    }

    fn token(
        &self,
        token: &[u8],
        at: usize,
        cells: &mut Cells,
        row: &mut Row,
    ) -> Result<(), ParseError> {
        let (quote, inner) = unquote(token);
        if inner.is_empty() {
            let hint = "each cell needs a value, and only a blank line ends a grid";
            return Err(ParseError::new(self.place.plus(at), "a cell is empty").hint(hint));
        }
        let cell = token_meaning(inner, self.alphabet).ok_or_else(|| self.no_cell(inner, at))?;

        // Alone on its line, this token must not read as cells side by side.
        let stands_apart = |byte: u8| self.alphabet.meaning(char::from(byte)).is_none();
        let is_plain = cell_character(inner) == Some(char::from(inner[0]))
            && (quote == 0 || stands_apart(quote))
            && (inner.len() == 1 || inner[1] == b'.' && stands_apart(b'.'));
        let spelling = is_plain.then_some((quote, inner.len() > 1));
        row.last = at + usize::from(quote != 0);
        match cells.len() {
            0 => (row.first, row.spelling) = (row.last, spelling),
            1 => row.second = row.last,
            _ => {}
        }
        row.spelling = row.spelling.filter(|_| row.spelling == spelling);
        if cells.len() == self.expected_cols {
            row.surplus = at;
        }
        cells.push(cell);
        self.within_the_limit(cells)
    }

    fn within_the_limit(&self, cells: &Cells) -> Result<(), ParseError> {
        if cells.len() > MAX_COLS { Err(row_too_long(self.place)) } else { Ok(()) }
    }

    fn no_cell(&self, token: &[u8], at: usize) -> ParseError {
        ParseError::no_cell(self.place.plus(at), token, self.alphabet)
    }
}

/// A row's first cell, and whether it is written with a point.
pub(super) fn first_cell(line: &[u8], space_is_blank: bool) -> Option<(char, bool)> {
    let text = trim(line, space_is_blank).0;
    let text = &text[..text.len().min(2 * MAX_TOKEN)];
    let word = words(text, space_is_blank).next().map_or(text, |(_, word)| word);
    let token = word.split(|byte| b",;".contains(byte)).next().unwrap_or(word);
    let inner = unquote(token).1;
    match cell_character(inner) {
        // A line of just `1.` is as likely two cells.
        Some(character) => Some((character, inner.get(1) == Some(&b'.') && text.len() > 2)),
        None => {
            let is_a_float = whole_number(inner).is_some() && inner.contains(&b'e');
            first_character(text).map(|character| (character, is_a_float && inner.contains(&b'.')))
        }
    }
}
