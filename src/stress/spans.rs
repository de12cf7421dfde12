//! The runs of grids, lines and cells that a step of shrinking takes, in any kind of problem.

use std::ops::Range;

use crate::grid::Position;

/// In a grid of at most so many cells, every combination is cheap enough to try.
pub(super) const SMALL: usize = 64;

/// From `widest` down to 1, each about half the one before; none for 0.
pub(super) fn halves(widest: usize) -> Vec<usize> {
    let halve = |&span: &usize| (span > 1).then(|| span.div_ceil(2));
    std::iter::successors(Some(widest).filter(|&span| span > 0), halve).collect()
}

/// `0..length` in pieces of `span`, the last first: a deletion leaves the earlier ones in place.
pub(super) fn pieces(length: usize, span: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length.div_ceil(span)).map(move |piece| {
        let end = length - piece * span;
        end.saturating_sub(span)..end
    })
}

/// Gives `cut` some rows and as many columns, to delete at once.
pub(super) fn corners<Cut>(
    (rows, cols): (usize, usize),
    span: usize,
    cut: fn(Range<usize>, Range<usize>) -> Cut,
) -> Vec<Cut> {
    if span == 1 && rows * cols <= SMALL {
        let crossing_at = |row, col| cut(row..row + 1, col..col + 1);
        return (0..rows * cols).map(|cell| crossing_at(cell / cols, cell % cols)).collect();
    } else if span >= rows.min(cols) {
        return Vec::new();
    }
    let ends = |length| [length - span..length, 0..span];
    let cuts = |rows: Range<_>| ends(cols).map(|cols| cut(rows.clone(), cols));
    // Only these take the middle out of a grid that must stay square.
    let crosses = pieces(rows, span).filter(|_| rows == cols).map(|it| cut(it.clone(), it));
    ends(rows).into_iter().flat_map(cuts).chain(crosses).collect()
}

/// The rows and the columns that a cut leaves; some of each.
pub(super) struct Remainder([Vec<usize>; 2]);

impl Remainder {
    pub fn of(size: (usize, usize), rows: &Range<usize>, cols: &Range<usize>) -> Option<Self> {
        let kept = [(size.0, rows), (size.1, cols)]
            .map(|(length, gone)| Vec::from_iter((0..length).filter(|it| !gone.contains(it))));
        kept.iter().all(|lines| !lines.is_empty()).then_some(Self(kept))
    }

    pub fn size(&self) -> (usize, usize) {
        (self.0[0].len(), self.0[1].len())
    }

    /// Where a cell was before the cut.
    pub fn origin(&self, (row, col): Position) -> Position {
        (self.0[0][row], self.0[1][col])
    }

    /// Where a cell is after the cut. From a deleted line it moves to the nearest that is left.
    pub fn moved(&self, (row, col): Position) -> Position {
        let new = |kept: &[usize], old| kept.partition_point(|&it| it < old).min(kept.len() - 1);
        (new(&self.0[0], row), new(&self.0[1], col))
    }
}
