//! A grid that arrives in parts, each reduced to less than its rows.

use super::count::{BandJoiner, Piece};
use crate::grid::{CompactMap, Grid, Map, transpose};
use crate::simd::Level;

pub(crate) enum Part {
    /// For a count: mostly the regions of some rows, and how they reach the edges.
    Piece(Piece),
    /// Rows of a narrow map as columns, which take a bit a cell and not a word a row.
    Transposed(Grid),
}

impl Part {
    /// Gives `each` the rows transposed, and returns true, if they are narrow.
    pub(super) fn if_narrow(level: Level, rows: &Grid, each: &mut dyn FnMut(Self)) -> bool {
        let is_narrow = transpose::is_narrow(rows.cols());
        if is_narrow && rows.rows() > 0 {
            each(Self::transposed(level, rows));
        }
        is_narrow
    }

    pub fn transposed(level: Level, rows: &Grid) -> Self {
        let mut columns = Grid::default();
        transpose::transpose(level, rows.words(), rows.cols(), &mut columns);
        Self::Transposed(columns)
    }
}

/// What has become of a grid's parts.
pub(super) enum Joined {
    Answered,
    /// The map, still to be solved.
    Upright(Map),
    /// The same, with the input's columns as its rows.
    Transposed(Map),
}

/// A large grid that waits for a thread.
pub(crate) struct Unsolved {
    /// Where its answer goes.
    pub index: usize,
    pub map: Map,
    /// Whether the map's rows were the input's columns.
    pub is_transposed: bool,
}

/// The parts of one grid so far, top first.
pub(crate) struct Parts {
    pub(super) joiner: BandJoiner,
    transposed: Vec<Grid>,
    is_parallel: bool,
}

impl Parts {
    /// If `is_parallel`, the current rayon pool helps to join them.
    pub fn new(is_parallel: bool) -> Self {
        Self { joiner: BandJoiner::new(is_parallel), transposed: Vec::new(), is_parallel }
    }

    pub fn add(&mut self, part: Part) {
        match part {
            Part::Piece(piece) => self.joiner.add(piece),
            Part::Transposed(columns) => self.transposed.push(columns),
        }
    }

    /// The cells of the transposed parts, with the start and the targets of `marks`.
    pub fn map(&self, marks: &Map) -> CompactMap {
        CompactMap::join(&self.transposed, marks)
    }

    /// The transposed parts as one grid.
    pub(super) fn take_transposed(&mut self) -> Grid {
        transpose::side_by_side(&std::mem::take(&mut self.transposed))
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.is_parallel);
    }
}
