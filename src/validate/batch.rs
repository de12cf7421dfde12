//! Grids whose form has been read, on their way to be judged.

use super::report::Report;
use crate::grid::{CompactMap, Position};
use crate::io::scanner::LineColumn;

/// Grids whose form is sound, and the report on the form of all in the batch.
#[derive(Default)]
pub(super) struct ReadGrids {
    pub records: Vec<ReadGrid>,
    pub report: Report,
}

pub(super) struct ReadGrid {
    pub number: u64,
    /// Its header or opening bracket.
    pub opening: LineColumn,
    /// For text: the line of its first row, and the columns from one cell to the next.
    pub spacing: Option<(u64, u64)>,
    /// With its start and target placed.
    pub cells: CompactMap,
}

impl ReadGrid {
    /// Reports a violation of the whole grid, or at a cell as it was written.
    pub fn complain(&self, cause: &str, cell: Option<Position>, report: &mut Report) {
        let place = cell.map_or(self.opening, |cell| self.place_of(cell));
        let words = cell.map_or(cause.into(), |cell| format!("{cause}, at {}", shown(cell)));
        report.add(place, Some(self.number), &words);
    }

    /// Where a cell is written; the grid's opening if free spacing hides that.
    pub fn place_of(&self, (row, col): Position) -> LineColumn {
        self.spacing.map_or(self.opening, |(line, step)| LineColumn {
            line: line + row as u64,
            column: 1 + step * col as u64,
        })
    }
}

/// Rows and columns count from 0, as they do in settings.
pub(super) fn shown((row, col): Position) -> String {
    format!("cell {row},{col}")
}
