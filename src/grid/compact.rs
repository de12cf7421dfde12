//! A map that takes about a bit a cell, whatever its shape.

use super::bits::Grid;
use super::map::Map;
use super::neighbours::{Position, Wrap};
use super::record::Record;
use super::transpose::{is_narrow, side_by_side};

/// A row takes a whole word however short it is, so a narrow map of very many rows is held
/// transposed. The methods speak of the map as it was written.
pub(crate) struct CompactMap {
    pub map: Map,
    pub is_transposed: bool,
}

impl CompactMap {
    /// Only a map of more rows is transposed.
    pub const TALL: usize = 1 << 18;

    /// Its users solve it under the rules of the upright map, so no edge may wrap.
    pub fn may_transpose(cols: usize, wrap: Wrap) -> bool {
        cols > 0 && is_narrow(cols) && wrap == Wrap::None
    }

    /// Transposed where that may be, however few its rows.
    #[cfg(test)]
    pub fn at_will(map: &Map, wrap: Wrap, is_wanted: bool) -> Self {
        if !(is_wanted && Self::may_transpose(map.grid.cols(), wrap)) {
            return map.clone().into();
        }
        let mut columns = Grid::default();
        super::transpose::transpose(
            crate::simd::Level::new(),
            map.grid.words(),
            map.grid.cols(),
            &mut columns,
        );
        Self::transposed(columns, map)
    }

    fn transposed(columns: Grid, marks: &Map) -> Self {
        let mut map = Map::new(columns);
        map.mark_as_transposed(marks);
        Self { map, is_transposed: true }
    }

    /// From the transposed pieces of a map, top first. Only the starts and targets of `marks` count.
    pub fn join(pieces: &[Grid], marks: &Map) -> Self {
        let joined = Self::transposed(side_by_side(pieces), marks);
        if joined.size().0 > Self::TALL { joined } else { joined.into_upright().into() }
    }

    /// From the `map` of a joined one, and the record of the same grid.
    pub fn of(map: Map, record: &Record) -> Self {
        Self { is_transposed: map.grid.rows() != record.rows, map }
    }

    /// From a cell as it was written to its place in `map`, or back.
    #[inline]
    pub fn turn(&self, (row, col): Position) -> Position {
        if self.is_transposed { (col, row) } else { (row, col) }
    }

    pub fn size(&self) -> Position {
        self.turn((self.map.grid.rows(), self.map.grid.cols()))
    }

    #[inline]
    pub fn is_set(&self, cell: Position) -> bool {
        let (row, col) = self.turn(cell);
        self.map.grid.get(row, col)
    }

    /// The words of a row. They may be put together in `spare`.
    #[inline]
    pub fn row<'a>(&'a self, row: usize, spare: &'a mut u64) -> &'a [u64] {
        let grid = &self.map.grid;
        if !self.is_transposed {
            return grid.row(row);
        }
        *spare = (0..grid.rows()).rfold(0, |word, col| word << 1 | u64::from(grid.get(col, row)));
        std::slice::from_ref(spare)
    }

    /// The top left cells.
    pub fn corner(&self, (rows, cols): Position) -> Grid {
        let mut corner = Grid::new(rows, cols);
        let (stride, mask) = (corner.stride(), corner.last_word_mask());
        for (row, words) in corner.words_mut().chunks_exact_mut(stride).enumerate() {
            words.copy_from_slice(&self.row(row, &mut 0)[..stride]);
            words[stride - 1] &= mask;
        }
        corner
    }

    pub fn into_upright(self) -> Map {
        if !self.is_transposed {
            return self.map;
        }
        let mut upright = Map::new(self.corner(self.size()));
        upright.mark_as_transposed(&self.map);
        upright
    }
}

impl From<Map> for CompactMap {
    fn from(map: Map) -> Self {
        Self { map, is_transposed: false }
    }
}
