//! Measures, filters, equal values and edges that wrap, against the reference.

use fastrand::Rng;

use super::region_parts::Cut;
use super::{Cells, RegionFinder, TinyRegions, Wanted, reference};
use crate::fast_paths::FastPath;
use crate::grid::tiny_batch::{LANES, TinyBatch};
use crate::grid::{Connectivity, Grid, Neighbourhood, Region, RegionFilter, ValuePlanes, Wrap};
use crate::samples;
use crate::simd::{self, Level};

/// Patches of a few values, which may differ only in a high byte.
fn values(rng: &mut Rng, rows: usize, cols: usize) -> ValuePlanes {
    let (kinds, shift) = (rng.u64(1..5), rng.choice([0, 0, 8, 56]).unwrap());
    let (mut values, [height, width]) =
        (ValuePlanes::default(), [(); 2].map(|()| 1 << rng.u8(..3)));
    let patches: Vec<_> = (0..rows * cols).map(|_| rng.u64(..kinds) << shift).collect();
    for cell in 0..rows * cols {
        values.push(patches[cell / cols / height * cols + cell % cols / width]);
    }
    values
}

fn filter(rng: &mut Rng) -> RegionFilter {
    let mut sometimes = |value: u64, otherwise| match rng.u8(..5) {
        0 => rng.u64(..value),
        _ => otherwise,
    };
    RegionFilter {
        min_area: sometimes(8, 1),
        max_area: sometimes(30, u64::MAX),
        enclosed: sometimes(9, 0) > 0,
        largest: sometimes(6, u64::MAX) as usize,
    }
}

fn any_cut(rng: &mut Rng, rows: usize) -> Option<Cut> {
    let cuts = [None, Some(Cut::Bands(rng.usize(1..=rows))), Some(Cut::Tiles(rng.usize(1..=2)))];
    rng.choice(cuts).unwrap()
}

/// Asks for each set of measures in turn that the finder's cut allows.
fn assert_agrees(
    finder: &mut RegionFinder,
    cells: Cells,
    expected: (Vec<Region>, Vec<u32>),
    case: &str,
) {
    let (size @ (rows, cols), (regions, labels)) =
        ((cells.filled.rows(), cells.filled.cols()), expected);
    let nothing = Wanted::default();
    assert_eq!(finder.find(cells, nothing), regions.len() as u64, "{case}");

    finder.find(cells, Wanted { areas: true, ..nothing });
    let mut areas = [
        Vec::from_iter(finder.regions().map(|one| one.area)),
        regions.iter().map(|one| one.area).collect(),
    ];
    areas.iter_mut().for_each(|areas| areas.sort_unstable());
    assert_eq!(areas[0], areas[1], "{case}");
    if let Some(Cut::Tiles(_)) = finder.cut {
        return;
    }

    finder.find(cells, Wanted { shapes: true, ..nothing });
    let shapes = regions.iter().map(|&one| Region { perimeter: 0, is_enclosed: false, ..one });
    assert!(finder.regions().eq(shapes), "{case}");

    finder.find(cells, Wanted { perimeters: true, enclosed: true, image_rows: rows, ..nothing });
    assert_eq!(Vec::from_iter(finder.regions()), regions, "{case}");
    let assert_labels = |finder: &mut RegionFinder| {
        let mut written = vec![7; rows * cols];
        finder.write_labels(cells.filled, size, &mut written);
        assert_eq!(written, labels, "{case}");
    };
    assert_labels(finder);
    finder.find(cells, Wanted { order: true, image_rows: rows, ..nothing });
    assert_labels(finder);

    let mut kept = samples::shape(0, 9, 70);
    finder.find(cells, Wanted { image_rows: rows, ..nothing });
    finder.write_kept(cells.filled, &mut kept);
    assert_eq!(kept, Grid::from_fn(rows, cols, |row, col| labels[row * cols + col] > 0), "{case}");
}

#[test]
fn the_reference_knows_the_measures() {
    let rows = [b"@..@", b"@.@.", b"....", b".@@."];
    let grid = Grid::from_fn(4, 4, |row, col| rows[row][col] == b'@');
    let regions = |connectivity, wrap, filter: RegionFilter| {
        reference::regions(Cells::of(&grid), Neighbourhood { connectivity, wrap }, &filter)
    };
    let (all, four) = (RegionFilter::default(), Connectivity::Four);
    let (top, left, bottom, right, first_col, row_sum, col_sum) = (0, 2, 2, 4, 3, 1, 5);
    let (area, perimeter, is_enclosed) = (2, 8, false);
    assert_eq!(
        regions(Connectivity::Eight, Wrap::None, all).0[1],
        Region {
            area,
            top,
            left,
            bottom,
            right,
            first_col,
            row_sum,
            col_sum,
            perimeter,
            is_enclosed
        }
    );
    let measures = |wrap, filter| -> Vec<_> {
        regions(four, wrap, filter).0.iter().map(|one| (one.area, one.perimeter)).collect()
    };
    assert_eq!(measures(Wrap::Horizontal, all), [(3, 8), (1, 4), (2, 6)]);
    assert_eq!(measures(Wrap::Vertical, RegionFilter { enclosed: true, ..all }), [(1, 4), (2, 6)]);
    let largest = regions(four, Wrap::None, RegionFilter { largest: 1, ..all }).1;
    assert_eq!(largest, [1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn any_filter_in_any_neighbourhood_whole_or_in_parts() {
    let rng = &mut Rng::with_seed(1);
    for neighbourhood in samples::neighbourhoods().cycle().take(240) {
        let filter = filter(rng);
        let finder = |level| RegionFinder::new(neighbourhood, filter, level);
        let mut finders: Vec<_> = simd::levels().into_iter().map(finder).collect();
        for _ in 0..10 {
            let (rows, cols) = samples::size(rng);
            let (mut filled, tall) =
                (samples::any(rng, rows, cols), rng.choice([1, 1, 3]).unwrap());
            filled = Grid::from_fn(rows, cols, |row, col| filled.get(row / tall, col));
            let values = rng.bool().then(|| values(rng, rows, cols));
            let percent = rng.choice([0, 2, 2, 60]).unwrap();
            let marks = (rng.u8(..4) == 0).then(|| samples::noise(rng, rows, cols, percent));
            let cells = Cells { filled: &filled, values: values.as_ref(), holding: marks.as_ref() };
            let expected = reference::regions(cells, neighbourhood, &filter);
            for finder in &mut finders {
                let cut = any_cut(rng, rows);
                (finder.cut, finder.is_parallel) = (cut, rng.u8(..8) == 0);
                let case = format!("{neighbourhood:?} {filter:?} {cut:?} {filled:?} {values:?}");
                assert_agrees(finder, cells, expected.clone(), &case);
            }
        }
    }
}

#[test]
fn grids_without_cells_and_larger_than_a_band() {
    let rng = &mut Rng::with_seed(2);
    let neighbourhood = Neighbourhood { connectivity: Connectivity::Four, wrap: Wrap::Both };
    let filter = RegionFilter { min_area: 3, ..RegionFilter::default() };
    let mut finder = RegionFinder::new(neighbourhood, filter, Level::new());
    finder.is_parallel = true;
    for grid in [samples::noise(rng, 70_000, 5, 55), Grid::new(0, 70), Grid::new(70, 0)] {
        let expected = reference::regions(Cells::of(&grid), neighbourhood, &filter);
        assert_agrees(&mut finder, Cells::of(&grid), expected, "");
    }
}

#[test]
fn a_long_grid_goes_through_in_tiles_whichever_way_it_lies() {
    let rng = &mut Rng::with_seed(5);
    let sizes = [(300_000, 1), (90_000, 3), (3, 90_000)].into_iter().cycle();
    for (neighbourhood, (rows, cols)) in samples::neighbourhoods().zip(sizes) {
        let (filled, values) = (samples::noise(rng, rows, cols, 70), values(rng, rows, cols));
        let (cells, filter) = (Cells { values: Some(&values), ..Cells::of(&filled) }, filter(rng));
        let expected = reference::regions(cells, neighbourhood, &filter).0.len() as u64;
        let mut finder = RegionFinder::new(neighbourhood, filter, Level::new());
        assert_eq!(finder.find(cells, Wanted::default()), expected, "{neighbourhood:?} {filter:?}");
        assert_eq!(FastPath::Tiles.take(), 2 * rows.min(cols));
    }
}

#[test]
fn noise_that_wraps_is_shrunk_and_keeps_its_count() {
    let (rng, all, mut rows_in_all) = (&mut Rng::with_seed(3), RegionFilter::default(), 0);
    for neighbourhood in samples::neighbourhoods().cycle().take(600) {
        let (rows, cols) =
            (rng.usize(12..50), rng.choice([54, 118, 182]).unwrap() + rng.usize(..12));
        let percent = rng.u8(35..60);
        let grid = samples::noise(rng, rows, cols, percent);
        let expected = reference::regions(Cells::of(&grid), neighbourhood, &all).0.len() as u64;
        for level in simd::levels() {
            let mut finder = RegionFinder::new(neighbourhood, all, level);
            finder.cut = any_cut(rng, rows);
            let count = finder.find(Cells::of(&grid), Wanted::default());
            assert_eq!(count, expected, "{neighbourhood:?} {level:?} {:?} {grid:?}", finder.cut);
            rows_in_all += rows;
        }
    }
    assert!(FastPath::Shrinking.take() > rows_in_all / 2);
}

#[test]
fn each_lane_has_its_grid_s_regions_and_images() {
    let rng = &mut Rng::with_seed(4);
    let levels = simd::levels();
    for level in levels.iter().cycle().take(1200) {
        let neighbourhood = rng.choice(samples::CONNECTIVITIES).unwrap().into();
        let (filter, must_hold) =
            (RegionFilter { largest: usize::MAX, ..filter(rng) }, rng.u8(..4) == 0);
        let any_size = |rng: &mut Rng| [(); 2].map(|()| rng.usize(1..LANES + 4).min(LANES)).into();
        let (first_size, is_stack): ((_, _), _) = (any_size(rng), rng.bool());
        let (mut batch, mut expected) = (TinyBatch::default(), Vec::new());
        for _ in 0..rng.usize(1..=LANES) {
            let (rows, cols) = if is_stack { first_size } else { any_size(rng) };
            let (grid, marks) = (samples::any(rng, rows, cols), samples::noise(rng, rows, cols, 9));
            let lane = batch.add(&grid);
            marks.set_cells().for_each(|cell| batch.targets.set(lane, cell));
            let cells = Cells { holding: must_hold.then_some(&marks), ..Cells::of(&grid) };
            expected.push((reference::regions(cells, neighbourhood, &filter), grid));
        }
        let mut found = TinyRegions::new(neighbourhood, filter, must_hold, *level).unwrap();
        let all =
            Wanted { perimeters: true, enclosed: true, image_rows: LANES, ..Wanted::default() };
        found.find(&mut batch, all);
        let (mut cells, case) =
            (Grid::default(), format!("{neighbourhood:?} {filter:?} {level:?}"));
        for (lane, ((regions, labels), grid)) in expected.iter().enumerate() {
            assert_eq!(usize::from(found.counts[lane]), regions.len(), "{case} {grid:?}");
            assert_eq!(&Vec::from_iter(found.of(lane)), regions, "{case} {grid:?}");
            for passed in [true, false] {
                let (rows, cols) = (grid.rows(), grid.cols());
                found.write_cells(lane, (rows, cols), passed, &mut cells);
                let is_one =
                    |row, col| grid.get(row, col) && (labels[row * cols + col] > 0) == passed;
                assert_eq!(cells, Grid::from_fn(rows, cols, is_one), "{case} {grid:?}");
            }
        }
        if is_stack {
            let labels =
                Vec::from_iter(expected.iter().flat_map(|((_, labels), _)| labels.clone()));
            let mut written = vec![7; labels.len()];
            found.write_labels(first_size, &mut written);
            assert_eq!(written, labels, "{case} {expected:?}");
        }
    }
}
