use fastrand::Rng;

use super::*;
use crate::samples::{self, CONNECTIVITIES};
use crate::simd;

fn assert_agrees(grids: impl IntoIterator<Item = Grid>) {
    let counters = |connectivity| -> Vec<_> {
        simd::levels()
            .into_iter()
            .map(|level| DepositCounter::at_level(connectivity, level))
            .collect()
    };
    let mut all = CONNECTIVITIES.map(counters);
    for grid in grids {
        for counters in &mut all {
            let expected = reference::count(&grid, counters[0].connectivity);
            for counter in counters {
                assert_eq!(
                    counter.count(&grid),
                    expected,
                    "{counter:?} {:?} {grid:?}",
                    counter.level
                );
            }
        }
    }
}

#[test]
fn the_reference_knows_the_answers() {
    let checkerboard = samples::shape(0, 5, 5);
    assert_eq!(reference::count(&checkerboard, Connectivity::Four), 13);
    assert_eq!(reference::count(&checkerboard, Connectivity::Eight), 1);
    assert_eq!(reference::sizes(&samples::shape(1, 7, 7), Connectivity::Eight), [16, 1]);
}

#[test]
fn every_grid_up_to_four_by_four() {
    assert_agrees(samples::all_up_to_4x4());
}

#[test]
fn shapes_and_noise_around_word_boundaries() {
    assert_agrees(samples::awkward(&mut Rng::with_seed(1)));
}

#[test]
fn grids_without_cells() {
    assert_agrees([Grid::new(0, 0), Grid::new(0, 70), Grid::new(70, 0)]);
}

#[test]
fn grids_larger_than_a_band() {
    let rng = &mut Rng::with_seed(2);
    assert_agrees([
        samples::noise(rng, 2400, 1900, 42),
        samples::noise(rng, 100_000, 1, 50),
        samples::noise(rng, 70_000, 9, 55),
        samples::noise(rng, 1, 4_300_000, 50),
        samples::shape(2, 2100, 2100),
    ]);
}

#[test]
fn narrow_bands_are_turned_and_still_add_up() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..1500 {
        let (rows, cols, height) = (rng.usize(1..600), rng.usize(1..24), rng.usize(4..200));
        let grid = samples::any(rng, rows, cols);
        assert_bands_add_up(rng, &grid, height);
    }
}

#[test]
fn many_wide_bands_are_joined_in_parallel() {
    let rng = &mut Rng::with_seed(5);
    for percent in [30, 41, 41, 50, 59, 59, 70] {
        let (grid, height) = (samples::noise(rng, 400, 4000, percent), rng.usize(1..4));
        assert_bands_add_up(rng, &grid, height);
    }
}

#[test]
fn bands_cut_anywhere_add_up() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..1500 {
        let (rows, cols) = (rng.usize(1..90), rng.choice(samples::WIDTHS).unwrap());
        let grid = samples::any(rng, rows, cols);
        let height = rng.usize(1..40);
        assert_bands_add_up(rng, &grid, height);
    }
}

fn assert_bands_add_up(rng: &mut Rng, grid: &Grid, height: usize) {
    let (connectivity, level) =
        (rng.choice(CONNECTIVITIES).unwrap(), rng.choice(simd::levels()).unwrap());
    let (mut counter, mut tally) =
        (DepositCounter::at_level(connectivity, level), Tally::new(rng.bool()));
    for (index, words) in grid.words().chunks(height * grid.stride()).enumerate() {
        let mut piece = Grid::new(0, grid.cols());
        piece.append(words);
        counter.bands(&piece, Seams { above: index > 0, below: true }, |band| tally.add(band));
    }
    assert_eq!(tally.take_deposits(), reference::count(grid, connectivity), "{counter:?} {grid:?}");
}
