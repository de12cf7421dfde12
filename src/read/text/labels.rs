//! Column names and row numbers, which pandas, R and spreadsheets write around a table.
//!
//! They may well be legal cells, so only the first rows of an input are watched. What looks like a
//! label becomes the hint if its row is refused, and a warning if it is not.

use crate::problem::Alphabet;
use crate::read::token::{cell_character, fields, number, trim, unquote};

/// The most rows watched, and the most fields of each.
const ROWS: u64 = 4;
const FIELDS: usize = 32;

const INDEX: &str = "the first column looks like an index (row numbers), and not like cells; \
                     write the table without it: index=False in pandas, row.names=FALSE in R";

#[derive(Clone, Copy, PartialEq)]
enum Names {
    /// `0,1,2` or `1,2,3`.
    Numbers,
    /// `a,b,c`, which are names only above numbers.
    Letters,
}

#[derive(Clone)]
pub(super) struct LabelWatch {
    first_line: u64,
    rows: u64,
    /// Whether `--skip-lines` was given, which says where the rows begin.
    skips_lines: bool,
    names: Option<Names>,
    /// The fields of the first row.
    width: usize,
    /// Whether the names begin above a column that has none.
    has_corner: bool,
    /// The first row's number, while the first column counts up from it.
    index: Option<u64>,
    /// What the opening lines suggested, should one of these rows be refused.
    opening_hint: Option<String>,
}

impl LabelWatch {
    pub fn new(first_line: u64, skips_lines: bool, opening_hint: Option<String>) -> Self {
        let (rows, names, width, has_corner, index) = Default::default();
        Self { first_line, rows, skips_lines, names, width, has_corner, index, opening_hint }
    }

    /// Takes the next line of the first grid, before it is read as a row.
    pub fn observe(&mut self, line: &[u8], alphabet: &Alphabet) {
        let text = trim(line, true).0;
        let row: Vec<&[u8]> =
            fields(text, alphabet).take(FIELDS).map(|field| unquote(field).1).collect();
        let first = row.first().and_then(|field| number(field)).filter(|_| row.len() > 1);
        if self.rows == 0 {
            self.has_corner = row.len() > 1 && row[0].is_empty();
            let has_commas = text.iter().take(8).any(|byte| b",;\t".contains(byte));
            self.names = names(&row, has_commas, alphabet);
            self.has_corner |= self.names.is_some() && line.starts_with(b"\t");
            self.has_corner |= self.names.is_some() && line.starts_with(b"  ");
            (self.width, self.index) = (row.len(), first.filter(|&first| first <= 1));
        } else {
            let is_digit = |field: &&[u8]| {
                number(field).is_some() || cell_character(field).is_some_and(char::is_numeric)
            };
            if self.names == Some(Names::Letters) && !row.iter().all(is_digit) {
                self.names = None;
            }
            self.has_corner = self.names.is_some() && row.len() == self.width + 1;
            self.index = self.index.filter(|start| first == Some(start + self.rows));
        }
        self.rows += 1;
    }

    /// The likely remedy, where the line last observed was refused.
    pub fn hint(self) -> Option<String> {
        let has_index = self.index.is_some_and(|start| self.rows > 1 && start + self.rows > 2);
        match self.names {
            _ if self.has_corner || has_index => Some(INDEX.into()),
            Some(_) if self.rows == 1 => Some(self.names_advice()),
            _ => self.opening_hint,
        }
    }

    /// What to warn of, where the line last observed was accepted.
    pub fn warning(&mut self, alphabet: &Alphabet) -> Option<(u64, String)> {
        if self.rows == 2
            && self.names.take().is_some()
            && !(self.skips_lines && (self.width <= 3 || self.first_line == 1))
        {
            let advice = self.names_advice();
            let line = self.first_line;
            return Some((line, format!("{advice}, or --skip-lines {} for a row", line - 1)));
        }
        // A plain map may well have 0, 1 and 2 down its edge.
        let enough = if alphabet.is_own() || self.first_line > 1 { ROWS - 1 } else { ROWS };
        (self.rows == enough && self.index.take().is_some())
            .then(|| (self.first_line, INDEX.into()))
    }

    pub fn is_done(&self) -> bool {
        self.rows == ROWS
            || self.names.is_none() && self.index.is_none() && self.opening_hint.is_none()
    }

    fn names_advice(&self) -> String {
        format!("this line looks like column names: say --skip-lines {} if it is", self.first_line)
    }
}

fn names(row: &[&[u8]], has_commas: bool, alphabet: &Alphabet) -> Option<Names> {
    let row = row.strip_suffix(&[&b""[..]]).unwrap_or(row);
    let counts_from = |first: u64| (first..).zip(row).all(|(n, field)| number(field) == Some(n));
    let is_new_letter = |(at, field): (usize, &&[u8])| {
        matches!(field, [letter] if letter.is_ascii_alphabetic() && !alphabet.names((*letter).into()))
            && !row[..at].contains(field)
    };
    match row.len() {
        ..=1 => None,
        2 if has_commas && counts_from(0) => Some(Names::Numbers),
        3.. if counts_from(0) || counts_from(1) => Some(Names::Numbers),
        _ => row.iter().enumerate().all(is_new_letter).then_some(Names::Letters),
    }
}
