//! What a run may ask about each grid, beside its number of regions or steps.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    /// Each region's cells, largest first.
    Sizes,
    /// Only the largest and the smallest of those, which is cheaper.
    SizeRange,
    /// Lets a grid have no size range if that would lie within an earlier grid's in the batch.
    OnlyWiderRanges,
    /// The cells of all regions together.
    Area,
    /// All perimeters together, and the least among the largest regions.
    PerimeterSums,
    /// A list of the regions in reading order, with their areas. The next four each imply it, and
    /// add to it: boxes and centroids, perimeters, whether they are enclosed, and their values.
    Regions,
    Shapes,
    Perimeters,
    Enclosed,
    Values,
    /// The letters of one shortest route.
    Route,
    /// The steps until every open cell is reached.
    Farthest,
    /// Which cells lie in a region, for [`Solver::kept_cells`](crate::solve::Solver::kept_cells).
    Kept,
    /// An image of each cell's steps from the nearest start, as `i32`.
    Distances,
    /// An image of each cell's region.
    Labels,
}

impl Column {
    /// Whether it has a number for each cell, so that a grid must be solved whole.
    fn is_image(self) -> bool {
        matches!(self, Self::Labels | Self::Distances)
    }

    /// About the most bytes that it takes for a byte of input.
    fn expansion(self) -> usize {
        match self {
            Self::Sizes
            | Self::SizeRange
            | Self::OnlyWiderRanges
            | Self::Area
            | Self::PerimeterSums
            | Self::Route
            | Self::Farthest
            | Self::Kept => 4,
            Self::Labels | Self::Distances => 8,
            Self::Regions | Self::Shapes | Self::Perimeters | Self::Enclosed => 16,
            Self::Values => 64,
        }
    }
}

/// A set of columns, of which at most one is an image. A question ignores those that it lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Columns {
    members: u16,
    has_image: bool,
    expansion: usize,
}

impl Columns {
    pub fn with(self, column: Column) -> Self {
        Self {
            members: self.members | 1 << column as u16,
            has_image: self.has_image || column.is_image(),
            expansion: self.expansion.max(column.expansion()),
        }
    }

    /// For a column that is no image.
    pub fn without(self, column: Column) -> Self {
        Self { members: self.members & !(1 << column as u16), ..self }
    }

    #[inline]
    pub fn has(self, column: Column) -> bool {
        self.members & 1 << column as u16 != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            members: self.members | other.members,
            has_image: self.has_image || other.has_image,
            expansion: self.expansion.max(other.expansion),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.members == 0
    }

    #[inline]
    pub fn has_image(self) -> bool {
        self.has_image
    }

    /// Whether a member tells of each cell: an image, or the kept cells.
    pub fn has_cells(self) -> bool {
        self.has_image || self.has(Column::Kept)
    }

    /// Whether a member lists each region.
    #[inline]
    pub fn has_table(self) -> bool {
        [Column::Regions, Column::Shapes, Column::Perimeters, Column::Enclosed, Column::Values]
            .into_iter()
            .any(|column| self.has(column))
    }

    /// That of the largest member.
    pub fn expansion(self) -> usize {
        self.expansion
    }
}

impl FromIterator<Column> for Columns {
    fn from_iter<Members: IntoIterator<Item = Column>>(members: Members) -> Self {
        members.into_iter().fold(Self::default(), Self::with)
    }
}
