//! A header beyond the plain ones: with the start and the target, with words, or on several lines.

use super::header::Header;
use super::template::{Piece, Template};
use crate::error::printable;
use crate::grid::{Map, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Rows,
    Cols,
    Side,
    StartRow,
    StartCol,
    TargetRow,
    TargetCol,
}

use Field::{Cols, Rows, Side, StartCol, StartRow, TargetCol, TargetRow};

const FIELDS: [(&str, Field); 7] = [
    ("rows", Rows),
    ("cols", Cols),
    ("side", Side),
    ("start-row", StartRow),
    ("start-col", StartCol),
    ("target-row", TargetRow),
    ("target-col", TargetCol),
];

#[derive(Clone, Debug)]
pub(crate) struct HeaderTemplate {
    source: String,
    template: Template<Field>,
    /// Its words and numbers, without the white space between them.
    items: Vec<Piece<Field>>,
    /// The number of the first row and column.
    base: u64,
}

/// A header as far as it has been read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HeaderValues {
    items: usize,
    numbers: [Option<u64>; FIELDS.len()],
}

impl HeaderValues {
    /// Whether it has a size, and nothing but zeros.
    pub fn is_terminator(&self) -> bool {
        self.numbers[..=Side as usize].contains(&Some(0))
            && self.numbers.iter().flatten().all(|&number| number == 0)
    }

    /// The rows and columns of a complete header.
    pub fn size(&self) -> [u64; 2] {
        [Rows, Cols].map(|side| self.get(side).or(self.get(Side)).unwrap_or(0))
    }

    fn get(&self, field: Field) -> Option<u64> {
        self.numbers[field as usize]
    }
}

impl HeaderTemplate {
    /// The plain header that `text` is; or else the one that gives the size as it does, and itself.
    pub fn parse(text: &str, base: u64, has_ends: bool) -> Result<(Header, Option<Self>), String> {
        match text {
            "{rows} {cols}" => return Ok((Header::RowsCols, None)),
            "{cols} {rows}" => return Ok((Header::ColsRows, None)),
            "{side}" => return Ok((Header::Side, None)),
            "" => return Ok((Header::None, None)),
            _ => {}
        }
        let template =
            Template::parse_readable(text, &FIELDS[..if has_ends { FIELDS.len() } else { 3 }])?;
        let uses = |fields: [Field; 2]| fields.map(|field| template.uses(field));
        let is_a_pair = |fields| matches!(uses(fields), [0, 0] | [1, 1]);
        if !matches!((uses([Rows, Cols]), template.uses(Side)), ([1, 1], 0) | ([0, 0], 1)) {
            return Err("a header has {rows} and {cols}, or {side}, once each; \"\" is none".into());
        } else if !is_a_pair([StartRow, StartCol]) || !is_a_pair([TargetRow, TargetCol]) {
            return Err("the start or the target needs its row and its column, once each".into());
        }
        let items = template.pieces.iter().flat_map(|piece| match piece {
            Piece::Text(text) => text.split_whitespace().map(|w| Piece::Text(w.into())).collect(),
            field => vec![field.clone()],
        });
        let plain = if template.has(Side) { Header::Side } else { Header::RowsCols };
        Ok((plain, Some(Self { source: text.into(), items: items.collect(), template, base })))
    }

    pub fn gives_start(&self) -> bool {
        self.template.has(StartRow)
    }

    pub fn gives_target(&self) -> bool {
        self.template.has(TargetRow)
    }

    /// As the problem's file has them.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.source.split('\n')
    }

    /// For a message.
    pub fn shown(&self) -> String {
        format!("'{}'", printable(&self.source))
    }

    /// Takes the header's next words and numbers, however they are spaced. The error is the offset
    /// of what does not fit.
    pub fn read(&self, line: &[u8], values: &mut HeaderValues) -> Result<(), usize> {
        let mut rest = line.trim_ascii_start();
        while !rest.is_empty() {
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let length = match self.items.get(values.items) {
                Some(Piece::Text(word)) if rest.starts_with(word.as_bytes()) => word.len(),
                Some(&Piece::Field(field)) if digits > 0 => {
                    let add = |sum: u64, digit: &u8| {
                        sum.saturating_mul(10).saturating_add(u64::from(digit - b'0'))
                    };
                    values.numbers[field as usize] = Some(rest[..digits].iter().fold(0, add));
                    digits
                }
                _ => return Err(line.len() - rest.len()),
            };
            values.items += 1;
            rest = rest[length..].trim_ascii_start();
        }
        Ok(())
    }

    pub fn is_complete(&self, values: &HeaderValues) -> bool {
        values.items == self.items.len()
    }

    /// The start and the target of a complete header, where it gives them.
    pub fn ends(&self, values: &HeaderValues) -> Result<[Option<Position>; 2], String> {
        let [rows, cols] = values.size();
        let end = |name: &str, row: Field, col: Field| {
            let Some((row, col)) = values.get(row).zip(values.get(col)) else { return Ok(None) };
            let along = |index: u64, length: u64| {
                index.checked_sub(self.base).filter(|&at| at < length).map(|at| at as usize)
            };
            along(row, rows).zip(along(col, cols)).map(Some).ok_or_else(|| {
                format!(
                    "the {name} {row},{col} lies outside this {rows}x{cols} map, \
                     whose rows and columns count from {}",
                    self.base
                )
            })
        };
        Ok([end("start", StartRow, StartCol)?, end("target", TargetRow, TargetCol)?])
    }

    pub fn values_of(&self, map: &Map) -> HeaderValues {
        let (rows, cols) = (map.grid.rows() as u64, map.grid.cols() as u64);
        let (start, target) = (map.start, map.targets().next().unwrap_or_default());
        let [a, b, c, d] = [start.0, start.1, target.0, target.1].map(|at| at as u64 + self.base);
        HeaderValues { items: self.items.len(), numbers: [rows, cols, rows, a, b, c, d].map(Some) }
    }

    /// Appends the exact text, with its last line end. A number that is not known is 0.
    pub fn write(&self, values: &HeaderValues, out: &mut Vec<u8>) {
        for piece in &self.template.pieces {
            match piece {
                Piece::Text(text) => out.extend(text.as_bytes()),
                &Piece::Field(field) => {
                    out.extend(itoa::Buffer::new().format(values.get(field).unwrap_or(0)).bytes());
                }
            }
        }
        out.push(b'\n');
    }

    /// A field's name and braces take about as many bytes as the longest side.
    pub fn most_bytes(&self) -> usize {
        self.source.len() + 8
    }
}
