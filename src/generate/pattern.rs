//! The patterns by name.

/// What a generated grid looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "problem-files", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Pattern {
    /// Those from noise to rooms in turn, leaning on the bounds of sizes, regions and answers
    Mixed,
    /// Each cell set by chance; takes --density and --grain
    Noise,
    /// Rounded blobs; takes --density
    Caves,
    /// No cell set: nothing filled, or no walls
    Empty,
    /// Every cell set
    Full,
    /// Lone cells, as many as fit
    Dots,
    /// A chessboard
    Checker,
    /// Slanted lines that hang together by their corners
    Diagonals,
    /// Straight lines
    Stripes,
    /// Teeth that join only at one edge
    Comb,
    /// Rectangles inside each other
    Rings,
    /// One line that winds inwards
    Spiral,
    /// One line that runs to and fro
    Snake,
    /// A maze without loops
    Maze,
    /// Rectangles with doors between them
    Rooms,
    /// One line that runs to and fro on a slant, through two thirds of the cells
    DiagonalSnake,
    /// A line that forks again and again, with all its tips equally far from the middle
    HTree,
}

impl Pattern {
    pub(super) fn takes_density(self) -> bool {
        matches!(self, Self::Noise | Self::Caves)
    }
}
