use fastrand::Rng;

use fearless_simd::dispatch;

use super::band_counter::{BandCounter, Goal};
use super::tiles::Tiling;
use super::*;
use crate::fast_paths::FastPath;
use crate::grid::tiny_batch::{LANES, TinyBatch};
use crate::grid::{Connectivity, Grid};
use crate::samples::{self, CONNECTIVITIES};
use crate::simd::{self, Level};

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
            let (connectivity, whole) =
                (counters[0].bands.connectivity, (grid.rows(), grid.cols()));
            let sizes = reference::sizes(&grid, connectivity);
            let labels = reference::labels(&grid, connectivity, whole);
            for counter in counters {
                let level = counter.bands.level;
                let case = || format!("{connectivity:?} {level:?} {grid:?}");
                assert_eq!(counter.count(&grid), sizes.len() as u64, "{}", case());
                assert_eq!(counter.sizes(&grid), sizes, "{}", case());
                assert_eq!(counter.extremes(&grid), extremes_of(&sizes), "{}", case());
                let mut written = vec![7; labels.len()];
                assert_eq!(counter.labels(&grid, &mut written), sizes.len() as u64, "{}", case());
                assert_eq!(written, labels, "{}", case());
            }
        }
    }
}

fn extremes_of(sizes: &[u64]) -> Extremes {
    let [smallest, largest] = [sizes.last(), sizes.first()].map(|size| size.copied().unwrap_or(0));
    Extremes { regions: sizes.len() as u64, smallest, largest }
}

#[test]
fn the_reference_knows_the_answers() {
    let checkerboard = samples::shape(0, 5, 5);
    assert_eq!(reference::count(&checkerboard, Connectivity::Four), 13);
    assert_eq!(reference::count(&checkerboard, Connectivity::Eight), 1);
    assert_eq!(reference::sizes(&samples::shape(1, 7, 7), Connectivity::Eight), [16, 1]);
    let comb = samples::shape(3, 2, 5);
    assert_eq!(reference::labels(&comb, Connectivity::Four, (1, 4)), [1, 0, 1, 0]);
    assert_eq!(reference::labels(&checkerboard, Connectivity::Four, (2, 2)), [1, 0, 0, 2]);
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
fn narrow_bands_are_transposed_and_still_add_up() {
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
    let mut counter = DepositCounter::at_level(connectivity, level);
    let (mut joiner, mut with_sizes) = (BandJoiner::new(rng.bool()), BandJoiner::new(rng.bool()));
    for (index, words) in grid.words().chunks(height * grid.stride()).enumerate() {
        let (mut piece, seams) =
            (Grid::new(0, grid.cols()), Seams { above: index > 0, below: true });
        piece.append(words);
        counter.pieces(&piece, seams, false, |band| joiner.add(band));
        counter.pieces(&piece, seams, true, |band| with_sizes.add(band));
    }
    assert_joined([joiner, with_sizes], grid, connectivity);
}

fn assert_joined(
    [mut joiner, mut with_sizes]: [BandJoiner; 2],
    grid: &Grid,
    connectivity: Connectivity,
) {
    let sizes = reference::sizes(grid, connectivity);
    assert_eq!(joiner.take_regions(), sizes.len() as u64, "{connectivity:?} {grid:?}");
    let count = |equal: &[u64]| SizeCount { size: equal[0], regions: equal.len() as u64 };
    let counts: Vec<_> = sizes.chunk_by(u64::eq).map(count).collect();
    assert_eq!(with_sizes.take_sizes(), counts, "{connectivity:?} {grid:?}");
}

#[test]
fn tiles_of_any_width_add_up() {
    let rng = &mut Rng::with_seed(9);
    for _ in 0..1500 {
        let (rows, cols) = (rng.usize(1..150), rng.choice(samples::WIDTHS).unwrap());
        let (cols, tall) = (cols + 64 * rng.usize(..4), rng.choice([1, 1, 3]).unwrap());
        let grid = samples::any(rng, rows, cols);
        let grid = Grid::from_fn(rows, cols, |row, col| grid.get(row / tall, col));
        let (connectivity, level) =
            (rng.choice(CONNECTIVITIES).unwrap(), rng.choice(simd::levels()).unwrap());
        let (mut counter, height) = (BandCounter::new(connectivity, level), rng.usize(1..=rows));
        let all = Vec::from_iter(grid.words().chunks(grid.stride()));
        let joiners = [Goal::Count, Goal::Sizes].map(|goal| {
            let mut joiner = BandJoiner::default();
            for (index, rows) in all.chunks(height).enumerate() {
                let seams = Seams { above: index > 0, below: (index + 1) * height < all.len() };
                let (words, is_parallel) = (rng.usize(1..4), rng.u8(..16) == 0);
                let tiling = Tiling { rows, cols, seams, goal };
                let band = tiling.band_of_tiles(words, &mut counter, is_parallel);
                joiner.add(Piece::Band(Box::new(band)));
            }
            joiner
        });
        assert_joined(joiners, &grid, connectivity);
    }
}

#[test]
fn rows_that_are_very_wide_or_mostly_repeat_wait_for_more() {
    let rng = &mut Rng::with_seed(10);
    for (rows, cols, tall, height) in
        [(70, 131_100, 1, 3), (2200, 4500, 900, 100), (300, 4500, 4, 9)]
    {
        let noise = samples::noise(rng, rows / tall + 1, cols, 45);
        let mut grid = Grid::new(0, cols);
        (0..rows).for_each(|row| grid.append(noise.row(row / tall)));
        assert_bands_add_up(rng, &grid, height);
        assert!(FastPath::Tiles.take() > rows, "{rows} by {cols}");
    }
    // Pieces that wait lie between others that do not.
    let noise = samples::noise(rng, 200, 4500, 45);
    let grid =
        Grid::from_fn(200, 4500, |row, col| noise.get(row - row % 60 / 30 * (row % 30), col));
    assert_bands_add_up(rng, &grid, 12);
    assert!((1..400).contains(&FastPath::Tiles.take()));
}

#[test]
fn a_corner_has_the_labels_of_the_whole() {
    let rng = &mut Rng::with_seed(6);
    for _ in 0..3000 {
        let (rows, cols) = (rng.usize(1..120), rng.choice(samples::WIDTHS).unwrap());
        let grid = samples::any(rng, rows, cols);
        let corner = (rng.usize(..=rows), rng.usize(..=2 * cols).min(cols));
        let (connectivity, level) =
            (rng.choice(CONNECTIVITIES).unwrap(), rng.choice(simd::levels()).unwrap());
        assert_eq!(
            RegionFinder::new(connectivity.into(), Default::default(), level)
                .corner_labels(Cells::of(&grid), corner),
            reference::labels(&grid, connectivity, corner),
            "{connectivity:?} {level:?} {corner:?} {grid:?}"
        );
    }
}

#[test]
fn each_lane_has_its_grid_s_count_and_sizes() {
    let (rng, mut measured) = (&mut Rng::with_seed(7), TinySizes::default());
    for _ in 0..600 {
        let (mut batch, side) = (TinyBatch::default(), rng.usize(1..=LANES + 4));
        let any = |rng: &mut Rng| {
            let [rows, cols] = [(); 2].map(|()| rng.usize(1..=side).min(LANES));
            samples::any(rng, rows, cols)
        };
        let grids: Vec<_> = (0..rng.usize(1..=LANES)).map(|_| any(rng)).collect();
        for grid in &grids {
            batch.add(grid);
        }
        let (rows, _) = dispatch!(Level::new(), simd => batch.trim(simd, false));
        for connectivity in CONNECTIVITIES {
            for level in simd::levels() {
                let counter = DepositCounter::at_level(connectivity, level);
                counter.tiny_sizes(&batch.set, rows, &mut measured);
                let counts = dispatch!(level, simd => match connectivity {
                    Connectivity::Four => tiny::count::<_, false>(simd, &batch.set, rows),
                    Connectivity::Eight => tiny::count::<_, true>(simd, &batch.set, rows),
                });
                let mut listed = vec![7];
                let starts = measured.append(&mut listed);
                assert_eq!((listed[0], listed.len()), (7, starts[LANES]));
                assert_eq!(counts, measured.regions, "{level:?} {grids:?}");
                for (lane, grid) in grids.iter().enumerate() {
                    let sizes = reference::sizes(grid, connectivity);
                    assert_eq!(listed[starts[lane]..starts[lane + 1]], sizes, "{level:?} {grid:?}");
                    assert_eq!(measured.extremes(lane), extremes_of(&sizes), "{level:?} {grid:?}");
                }
            }
        }
    }
}

#[test]
fn noise_is_shrunk_and_plain_shapes_are_not() {
    let noise = samples::noise(&mut Rng::with_seed(8), 100, 300, 40);
    let blocks = Grid::from_fn(100, 300, |row, col| (row / 20 + col / 20) % 2 == 0);
    for connectivity in CONNECTIVITIES {
        for (grid, rows) in [(&noise, 100), (&blocks, 0)] {
            DepositCounter::new(connectivity).count(grid);
            assert_eq!(FastPath::Shrinking.take(), rows, "{connectivity:?}");
        }
    }
}
