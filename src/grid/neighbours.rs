//! Which cells touch: along a side or also at a corner, and across the edges that meet.

/// A cell's row and column, both from 0.
pub(crate) type Position = (usize, usize);

/// Which cells count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Connectivity {
    /// Cells that share a side.
    Four,
    /// Cells that share a side or a corner.
    Eight,
}

impl Connectivity {
    /// The steps to each neighbour, as (rows down, columns right); the straight ones come first.
    pub(crate) fn steps(self) -> &'static [(isize, isize)] {
        #[rustfmt::skip]
        const STEPS: [(isize, isize); 8] =
            [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        match self {
            Self::Four => &STEPS[..4],
            Self::Eight => &STEPS,
        }
    }
}

/// Which opposite edges of a grid meet, so that their cells are neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// All four edges are borders.
    #[default]
    None,
    /// The left and the right edge meet, as on a map of the world.
    Horizontal,
    /// The top and the bottom edge meet.
    Vertical,
    /// Both pairs meet, as on a torus.
    Both,
}

impl Wrap {
    pub(crate) fn is_horizontal(self) -> bool {
        matches!(self, Self::Horizontal | Self::Both)
    }

    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Vertical | Self::Both)
    }

    /// The same edges, in a grid whose rows are this one's columns.
    pub(crate) fn transposed(self) -> Self {
        match self {
            Self::Horizontal => Self::Vertical,
            Self::Vertical => Self::Horizontal,
            Self::None | Self::Both => self,
        }
    }

    /// Where a step to a neighbour leads in a grid of this size, unless it crosses a border.
    #[inline(always)]
    pub(crate) fn step(
        self,
        (rows, cols): Position,
        (row, col): Position,
        (down, right): (isize, isize),
    ) -> Option<Position> {
        let along = |index: usize, length: usize, wraps: bool| match index {
            _ if index < length => Some(index),
            _ if !wraps => None,
            _ => Some(if index == length { 0 } else { length - 1 }),
        };
        let row = along(row.wrapping_add_signed(down), rows, self.is_vertical())?;
        Some((row, along(col.wrapping_add_signed(right), cols, self.is_horizontal())?))
    }
}

/// All that decides whether two cells touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neighbourhood {
    pub connectivity: Connectivity,
    pub wrap: Wrap,
}

impl Neighbourhood {
    pub fn is_diagonal(self) -> bool {
        self.connectivity == Connectivity::Eight
    }

    /// The neighbours of a cell in a grid of this size.
    #[inline(always)]
    pub fn around(self, size: Position, cell: Position) -> impl Iterator<Item = Position> {
        self.connectivity.steps().iter().filter_map(move |&step| self.wrap.step(size, cell, step))
    }
}

impl From<Connectivity> for Neighbourhood {
    fn from(connectivity: Connectivity) -> Self {
        Self { connectivity, wrap: Wrap::None }
    }
}
