//! The size and the place of each deposit.

use crate::count::reference::flood;
use crate::grid::{Connectivity, Grid, Position, ones};

/// Up to here a list of all runs is small; past it, the flood's few bits a cell are safer.
const MOST_CELLS_BY_RUNS: usize = 1 << 20;

/// Calls `visit(first cell, cells)` for each deposit, in reading order.
pub(super) fn each(grid: &Grid, connectivity: Connectivity, visit: impl FnMut(Position, u64)) {
    if grid.rows() * grid.cols() <= MOST_CELLS_BY_RUNS {
        by_runs(grid, connectivity, visit);
    } else {
        by_flood(grid, connectivity, visit);
    }
}

fn by_flood(grid: &Grid, connectivity: Connectivity, mut visit: impl FnMut(Position, u64)) {
    let (mut current, mut first, mut cells) = (None, (0, 0), 0);
    flood(grid, connectivity, |deposit, cell| {
        if current.replace(deposit) != Some(deposit) {
            if cells > 0 {
                visit(first, cells);
            }
            (first, cells) = (cell, 0);
        }
        cells += 1;
    });
    if cells > 0 {
        visit(first, cells);
    }
}

/// A union-find over the runs of all rows, in which a deposit's root is its first run.
fn by_runs(grid: &Grid, connectivity: Connectivity, mut visit: impl FnMut(Position, u64)) {
    // Where runs begin and end, as numbers of bits in the grid. Each row has a clear spare bit, so
    // no run goes on, or touches a corner, across the end of a row.
    let (mut edges, mut carry) = (Vec::new(), 0);
    for (index, &word) in grid.words().iter().enumerate() {
        edges.extend(ones(word ^ (word << 1 | carry)).map(|bit| index * 64 + bit));
        carry = word >> 63;
    }
    let (runs, _) = edges.as_chunks::<2>();
    let (width, reach) = (grid.stride() * 64, usize::from(connectivity == Connectivity::Eight));
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let (mut upper, mut lower) = (0, 0);
    while let Some(&[begin, end]) = runs.get(lower) {
        let (upper_begin, upper_end) = (runs[upper][0] + width, runs[upper][1] + width);
        if upper_begin < end + reach && begin < upper_end + reach {
            let (one, other) = (root(&mut parents, upper), root(&mut parents, lower));
            parents[one.max(other)] = one.min(other);
        }
        let upper_ends_first = upper_end < end;
        upper += usize::from(upper_ends_first);
        lower += usize::from(!upper_ends_first);
    }
    let mut sizes = vec![0; runs.len()];
    for (run, [begin, end]) in runs.iter().enumerate() {
        // A parent comes before its child, and so already points at the root.
        parents[run] = parents[parents[run]];
        sizes[parents[run]] += (end - begin) as u64;
    }
    for ([begin, _], cells) in runs.iter().zip(sizes).filter(|deposit| deposit.1 > 0) {
        visit((begin / width, begin % width), cells);
    }
}

#[inline]
fn root(parents: &mut [usize], mut run: usize) -> usize {
    while parents[run] != run {
        parents[run] = parents[parents[run]];
        run = parents[run];
    }
    run
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_agree_with_the_flood() {
        let mut random = fastrand::Rng::with_seed(1);
        for cols in [1, 2, 7, 62, 63, 64, 65, 127, 128, 129].repeat(100) {
            let percent = random.u8(..=100);
            let grid = Grid::from_fn(random.usize(1..20), cols, |_, _| random.u8(..100) < percent);
            for connectivity in [Connectivity::Four, Connectivity::Eight] {
                let (mut fast, mut plain) = (Vec::new(), Vec::new());
                by_runs(&grid, connectivity, |first, cells| fast.push((first, cells)));
                by_flood(&grid, connectivity, |first, cells| plain.push((first, cells)));
                assert_eq!(fast, plain, "{grid:?}");
            }
        }
    }
}
