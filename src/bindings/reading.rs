//! A file's grids, with a number for each cell.

use std::ffi::OsStr;
use std::path::Path;

use super::messages::{Failure, choice, keyword};
use crate::error::printable;
use crate::grid::Map;
use crate::io::Input;
use crate::pipeline::MapReader;
use crate::problem::{Cell, CellValue, Problem, ProblemArg, Request, Rules};
use crate::simd::Level;

/// Each is the command's option of that name.
#[derive(Debug)]
#[expect(missing_docs)]
pub struct Reading<'a> {
    pub problem: Option<&'a OsStr>,
    /// `empty` and `filled`.
    pub of_count: [Option<String>; 2],
    /// `open`, `wall`, `target` and `start`, of which a map may have any number.
    pub of_path: [Option<String>; 4],
    pub by_value: bool,
    pub grid_format: Option<&'a str>,
    pub header: Option<&'a str>,
    pub skip_lines: Option<u64>,
    pub skip_columns: Option<u64>,
    pub past_end: bool,
    pub max_cells: Option<u64>,
}

/// A grid's cells, row after row, in bytes if they fit.
#[derive(Debug)]
#[expect(missing_docs)]
pub enum Cells {
    Bytes(Vec<u8>),
    Numbers(Vec<i64>),
}

/// Reads on the calling thread.
pub struct Reader {
    maps: MapReader<'static>,
    rules: Rules,
    /// Whether a filled character stands for its code, and not for 1.
    tells_characters_apart: bool,
}

impl Reading<'_> {
    /// Also returns whether characters are told apart.
    fn rules(self) -> Result<(Rules, bool), Failure> {
        let names_any = |names: &[Option<String>]| names.iter().any(Option::is_some);
        let (is_count, is_path) = (names_any(&self.of_count), names_any(&self.of_path));
        let named = self.problem.map(ProblemArg::named).transpose().map_err(Failure::Value)?;
        let implied = ProblemArg::Question(if is_path { Problem::Path } else { Problem::Count });
        let loaded = named.as_ref().unwrap_or(&implied).load().map_err(Failure::of)?;
        let [empty, filled] = self.of_count;
        let characters = match loaded.question {
            Problem::Count if !is_path => [empty, filled, None, None],
            Problem::Path if !is_count => self.of_path,
            _ => {
                let why = "filled and empty are for masks; wall, open, start and target for maps";
                return Err(Failure::Value(why.into()));
            }
        };
        let mut request = Request {
            has_many_starts: characters[Cell::Start as usize].is_some() && loaded.file.is_none(),
            characters,
            format: self.grid_format.map(|name| choice("grid_format", name)).transpose()?,
            header: self.header.map(|name| choice("header", name)).transpose()?,
            skip_lines: self.skip_lines,
            skip_columns: self.skip_columns,
            past_end: self.past_end,
            max_cells: self.max_cells,
            ..Request::default()
        };
        // Where nothing says what the numbers mean, they are handed on as they are.
        let is_unexplained = named.is_none() && !is_count && !is_path;
        request.regions.by_value = self.by_value || is_unexplained;
        Ok((loaded.rules(&request).map_err(Failure::of)?, !is_unexplained))
    }
}

impl Reader {
    /// Opens the file, but reads no grid yet.
    pub fn new(path: &Path, reading: Reading) -> Result<Self, Failure> {
        let (rules, tells_characters_apart) = reading.rules()?;
        let maps = MapReader::new(rules.clone(), Input::path(path)).map_err(Failure::of)?;
        Ok(Self { maps, rules, tells_characters_apart })
    }

    /// Reads for a moment at most, and returns whether the next grid, or the end, is at hand.
    pub fn read_on(&mut self) -> bool {
        self.maps.read_on()
    }

    /// The next grid's rows and columns, and its cells. There is none after a failure.
    pub fn grid(&mut self) -> Result<Option<([usize; 2], Cells)>, Failure> {
        let Some(map) = self.maps.next().transpose().map_err(Failure::of)? else { return Ok(None) };
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        let mut bytes = vec![0; rows * cols];
        map.grid.write_bytes(Level::new(), 0..rows, &mut bytes);
        let cells = match self.rules.question.is_by_value() {
            true => self.values(&map, bytes)?,
            false => Cells::Bytes(self.marked(&map, bytes)),
        };
        Ok(Some(([rows, cols], cells)))
    }

    /// Those that have come up since the last call.
    pub fn warnings(&mut self) -> Vec<String> {
        let warnings = self.maps.notices.drain(..).filter(|notice| notice.is_warning);
        warnings.map(|warning| warning.spelt(keyword)).collect()
    }

    /// Adds the starts and targets that the file itself gives. A wall stays a wall.
    fn marked(&self, map: &Map, mut bytes: Vec<u8>) -> Vec<u8> {
        let [start, target] = self.rules.fixed_ends();
        let starts = map.starts().filter(|_| start.is_none()).map(|at| (at, Cell::Start));
        let targets = map.targets().filter(|_| target.is_none()).map(|at| (at, Cell::Target));
        for (at, cell) in starts.chain(targets) {
            if self.rules.question.is_usable(map, at) {
                bytes[at.0 * map.grid.cols() + at.1] = cell as u8;
            }
        }
        bytes
    }

    /// Gives each filled cell its value.
    fn values(&self, map: &Map, mut bytes: Vec<u8>) -> Result<Cells, Failure> {
        let numbers = map.grid.set_cells().map(|(row, col)| {
            let cell = row * map.grid.cols() + col;
            let number = match CellValue::at(&map.values, cell) {
                CellValue::Number(number) => number,
                CellValue::Character(it) if self.tells_characters_apart => u32::from(it).into(),
                _ => 1,
            };
            (cell, number)
        });
        let mut wide: Option<Vec<i64>> = None;
        for (cell, number) in numbers {
            match (&mut wide, u8::try_from(number), i64::try_from(number)) {
                (_, Ok(0), _) => return Err(self.no_value(number, "as empty cells are")),
                (.., Err(_)) => return Err(self.no_value(number, "which is too large for int64")),
                (None, Ok(byte), _) => bytes[cell] = byte,
                (wide, _, Ok(number)) => {
                    let widened = || bytes.iter().map(|&byte| byte.into()).collect();
                    wide.get_or_insert_with(widened)[cell] = number;
                }
            }
        }
        Ok(wide.map_or(Cells::Bytes(bytes), Cells::Numbers))
    }

    fn no_value(&self, number: i128, why: &str) -> Failure {
        let file = printable(&self.maps.name);
        Failure::Value(format!("{file}: a filled cell would be read as {number}, {why}"))
    }
}
