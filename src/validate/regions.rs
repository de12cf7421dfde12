//! Each region's first cell and size, in memory for two rows.

use std::ops::Range;

use crate::grid::{CompactMap, Connectivity, Position, ones};

/// A run of set cells, and a node in the forest of the regions that reach its row.
struct Run {
    cols: Range<usize>,
    parent: usize,
    /// At a root, of the whole region so far.
    first: Position,
    cells: u64,
}

/// Calls `visit(first cell, cells)` for each region, once the row below it has been seen.
pub(super) fn each_region(
    map: &CompactMap,
    connectivity: Connectivity,
    mut visit: impl FnMut(Position, u64),
) {
    let (rows, reach) = (map.size().0, usize::from(connectivity == Connectivity::Eight));
    // Those of the row above, then this row's. A parent never comes before its child, so a region
    // that goes on has its root in this row.
    let mut runs: Vec<Run> = Vec::new();
    for row in 0..=rows {
        let (above, mut next_above) = (runs.len(), 0);
        if row < rows {
            add_runs(row, map.row(row, &mut 0), &mut runs);
        }
        for run in above..runs.len() {
            let Range { start, end } = runs[run].cols;
            while next_above < above && runs[next_above].cols.end + reach <= start {
                next_above += 1;
            }
            for other in next_above..above {
                if runs[other].cols.start >= end + reach {
                    break;
                }
                // This run is the last so far to have joined any, and so is a root.
                let root = find(&mut runs, other);
                if root != run {
                    runs[root].parent = run;
                    runs[run].cells += runs[root].cells;
                    runs[run].first = runs[run].first.min(runs[root].first);
                }
            }
        }
        let ended = runs.drain(..above).enumerate().filter(|(index, run)| run.parent == *index);
        ended.for_each(|(_, run)| visit(run.first, run.cells));
        runs.iter_mut().for_each(|run| run.parent -= above);
    }
}

fn add_runs(row: usize, words: &[u64], runs: &mut Vec<Run>) {
    let (mut start, mut carry) = (None, 0);
    for (index, &word) in words.iter().enumerate() {
        for col in ones(word ^ (word << 1 | carry)).map(|bit| 64 * index + bit) {
            let Some(start) = start.take().or_else(|| start.replace(col)) else { continue };
            let (parent, cells) = (runs.len(), (col - start) as u64);
            runs.push(Run { cols: start..col, parent, first: (row, start), cells });
        }
        carry = word >> 63;
    }
}

fn find(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].parent != run {
        runs[run].parent = runs[runs[run].parent].parent;
        run = runs[run].parent;
    }
    run
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Map, Wrap};
    use crate::samples;
    use crate::solve::count::reference;

    #[test]
    fn it_finds_the_regions_of_the_reference() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (rows, cols) = (rng.usize(1..40), rng.usize(1..140));
            let upright = Map::new(samples::any(rng, rows, cols));
            let map = CompactMap::at_will(&upright, Wrap::None, rng.bool());
            let connectivity = rng.choice(samples::CONNECTIVITIES).unwrap();
            let (grid, mut found, mut expected) = (&upright.grid, vec![], vec![]);
            each_region(&map, connectivity, |first, cells| found.push((first, cells)));
            reference::each_region(grid, connectivity, |first, cells| {
                expected.push((first, cells));
            });
            found.sort_unstable();
            assert_eq!(found, expected, "{connectivity:?} {grid:?}");
        }
    }
}
