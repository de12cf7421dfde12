//! A grid with its marks: one start and any number of targets.

use super::bits::Grid;
use super::marks::Marks;
use super::neighbours::Position;
use super::value_planes::ValuePlanes;
use super::values::Values;

/// A grid of walls with a start and any number of targets.
///
/// ```
/// use gridmill::{Grid, Map};
///
/// let mut map = Map::new(Grid::new(2, 3));
/// map.add_target(1, 2);
/// assert_eq!(Some(map), Map::from_rows(&[[0, 0, 0], [0, 0, 2]]));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Map {
    pub(crate) grid: Grid,
    pub(crate) start: Position,
    /// Where a kind of cell has several characters or numbers: which of them each cell is written
    /// as, from 0. `None` is the first everywhere. Solvers do not look at it, nor do readers set it.
    pub(crate) members: Option<Box<Values<u16>>>,
    /// If given, any number of starts, which take the place of `start`.
    pub(crate) starts: Option<Marks>,
    /// For regions, the cells of which a region must hold one.
    pub(crate) targets: Marks,
    /// Each cell's value, where regions are of equal values; otherwise none.
    pub(crate) values: ValuePlanes,
}

impl Map {
    /// A map whose walls are the set cells, with the start at row 0, column 0, and no target.
    pub fn new(walls: Grid) -> Self {
        Self { grid: walls, ..Self::default() }
    }

    /// A map in LintCode's numbers: 0 is open, 1 is a wall, 2 is a target.
    /// `None` if the rows differ in length or hold another number.
    pub fn from_rows<Row: AsRef<[u8]>>(rows: &[Row]) -> Option<Self> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        let mut map = Self::new(Grid::new(rows.len(), cols));
        for (row, cells) in rows.iter().map(AsRef::as_ref).enumerate() {
            if cells.len() != cols {
                return None;
            }
            for (col, cell) in cells.iter().enumerate() {
                match cell {
                    0 => {}
                    1 => map.grid.set(row, col, true),
                    2 => map.add_target(row, col),
                    _ => return None,
                }
            }
        }
        Some(map)
    }

    /// The grid whose set cells are the walls.
    pub fn walls(&self) -> &Grid {
        &self.grid
    }

    /// The start's row and column.
    pub fn start(&self) -> (usize, usize) {
        self.start
    }

    /// Moves the start. A start on a wall is walked out of.
    ///
    /// # Panics
    /// If the cell is outside the map.
    pub fn set_start(&mut self, row: usize, col: usize) {
        self.grid.assert_inside((row, col));
        self.start = (row, col);
    }

    /// Adds a target. One on a wall cannot be reached, unless it is the start.
    ///
    /// # Panics
    /// If the cell is outside the map.
    pub fn add_target(&mut self, row: usize, col: usize) {
        self.grid.assert_inside((row, col));
        self.targets.add((row, col), self.grid.cols());
    }

    /// Removes all targets.
    ///
    /// ```
    /// let mut map = gridmill::Map::from_rows(&[[0, 2, 2]]).unwrap();
    /// map.clear_targets();
    /// assert_eq!(map.targets().count(), 0);
    /// ```
    pub fn clear_targets(&mut self) {
        self.targets.clear();
    }

    /// Each target's row and column, in reading order.
    pub fn targets(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.targets.iter()
    }

    /// The cells from which a search sets out. Of many starts, those on a wall do not count.
    pub(crate) fn starts(&self) -> impl Iterator<Item = Position> + '_ {
        let has_one = self.starts.is_none() && self.grid.rows() * self.grid.cols() > 0;
        let many = self.starts.iter().flat_map(Marks::iter);
        has_one
            .then_some(self.start)
            .into_iter()
            .chain(many.filter(|at| !self.grid.get(at.0, at.1)))
    }

    #[inline]
    pub(crate) fn is_start(&self, cell: Position) -> bool {
        self.starts.as_ref().map_or(cell == self.start, |starts| starts.contains(cell))
    }

    /// Its many starts, if it has those, at their `new_place` in a map of so many columns.
    pub(crate) fn moved_starts(
        &self,
        cols: usize,
        new_place: impl FnMut(Position) -> Option<Position>,
    ) -> Option<Marks> {
        let mut moved = Marks::default();
        self.starts.as_ref()?.iter().filter_map(new_place).for_each(|cell| moved.add(cell, cols));
        Some(moved)
    }

    /// Takes the marks of a map whose rows are this one's columns.
    pub(crate) fn mark_as_transposed(&mut self, upright: &Self) {
        self.start = (upright.start.1, upright.start.0);
        self.starts = upright.moved_starts(self.grid.cols(), |(row, col)| Some((col, row)));
        self.targets.clear();
        upright.targets().for_each(|(row, col)| self.add_target(col, row));
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        (&self.grid, self.start, &self.values) == (&other.grid, other.start, &other.values)
            && self.starts().eq(other.starts())
            && self.targets().eq(other.targets())
    }
}

impl Eq for Map {}
