//! The regions that a picture shows, from no more of the grid than they depend on.

use crate::grid::{CompactMap, Grid, Neighbourhood, Position, Wrap};
use crate::problem::Selection;
use crate::simd::Level;
use crate::solve::count::{Cells, RegionFinder};

/// The rows and columns out of sight that are tried first, and the factor by which they grow.
const MARGIN: usize = 16;

/// The labels of the cells in `sight`. Only regions in sight get a number.
pub(super) fn labels(
    compact: &CompactMap,
    neighbourhood: Neighbourhood,
    selection: Selection,
    sight: Position,
) -> Vec<u32> {
    let mut finder = RegionFinder::new(neighbourhood, selection.filter, Level::new());
    if selection != Selection::default() || neighbourhood.wrap != Wrap::None {
        assert!(!compact.is_transposed, "such regions are not solved in parts");
        return finder.corner_labels(selection.cells(&compact.map, &mut Grid::default()), sight);
    }
    let (size, mut margin) = (compact.size(), MARGIN);
    loop {
        let (rows, cols) = (size.0.min(sight.0 + margin), size.1.min(sight.1 + margin));
        let corner = compact.corner((rows, cols));
        let labels = finder.corner_labels(Cells::of(&corner), sight);
        if (rows, cols) == size {
            return labels;
        }
        let mut rim = Grid::new(rows, cols);
        (0..cols).for_each(|col| rim.set(rows - 1, col, rows < size.0));
        (0..rows).filter(|_| cols < size.1).for_each(|row| rim.set(row, cols - 1, true));
        let leaving = Cells { holding: Some(&rim), ..Cells::of(&corner) };
        // Two regions that go on may join. One may begin earlier, to the right of all in sight.
        let is_settled = |(&label, leaving): (&u32, u32)| {
            leaving == 0 || leaving == 1 && (label == 1 || sight.1 == size.1)
        };
        if labels.iter().zip(finder.corner_labels(leaving, sight)).all(is_settled) {
            return labels;
        }
        margin *= MARGIN;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Map;
    use crate::samples;
    use crate::solve::count::reference;

    #[test]
    fn a_corner_has_the_labels_that_the_whole_grid_gives_it() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (rows, cols) = rng.choice([(400, 3), (3, 400), (70, 70)]).unwrap();
            let (grid, sight) = (samples::any(rng, rows, cols), (rows.min(9), cols.min(12)));
            let connectivity = rng.choice(samples::CONNECTIVITIES).unwrap();
            let expected = reference::labels(&grid, connectivity, sight);
            let compact = CompactMap::at_will(&Map::new(grid), Wrap::None, rng.bool());
            let found = labels(&compact, connectivity.into(), Selection::default(), sight);
            assert_eq!(found, expected, "{:?}", compact.map);
        }
    }
}
