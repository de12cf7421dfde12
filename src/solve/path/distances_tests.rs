//! Many starts, edges that wrap, distances and the farthest cell, against the reference.

use fastrand::Rng;

use super::{PathFinder, reference};
use crate::fast_paths::FastPath;
use crate::grid::{Connectivity, Grid, Map, Marks, Neighbourhood, Wrap};
use crate::{samples, simd};

fn with_starts(mut map: Map, cells: impl IntoIterator<Item = (usize, usize)>) -> Map {
    let mut starts = Marks::default();
    cells.into_iter().for_each(|cell| starts.add(cell, map.grid.cols()));
    map.starts = Some(starts);
    map
}

fn assert_agrees(finder: &mut PathFinder, neighbourhood: Neighbourhood, map: &Map) {
    let case = format!("{neighbourhood:?} {:?} {map:?}", finder.level);
    let (distances, farthest) = reference::distances(map, neighbourhood);
    let mut written = vec![7; distances.len()];
    assert_eq!(finder.distances(map, &mut written), farthest, "{case}");
    assert!(written == distances, "{case}");
    assert_eq!(finder.farthest(map), farthest, "{case}");
    let steps = reference::steps(map, neighbourhood);
    assert_eq!(finder.steps(map), steps, "{case}");
    let route = finder.route(map);
    assert_eq!(route.map(|cells| cells.len() as u64 - 1), steps, "{case}");
    let Some(route @ [first, ..]) = route else { return };
    assert!(map.starts().any(|start| start == *first), "{case}");
    assert!(map.targets.contains(route[route.len() - 1]), "{case}");
    for pair in route.windows(2) {
        let is_a_step = map.grid.neighbours(pair[0], neighbourhood).any(|cell| cell == pair[1]);
        assert!(is_a_step && !map.grid.get(pair[1].0, pair[1].1), "{pair:?} {case}");
    }
}

#[test]
fn the_reference_knows_the_distances() {
    let map = Map::from_rows(&[[0, 0, 1, 0], [1, 0, 1, 0]]).unwrap();
    let distances = |map: &Map, wrap| {
        reference::distances(map, Neighbourhood { connectivity: Connectivity::Four, wrap })
    };
    assert_eq!(distances(&map, Wrap::None), (vec![0, 1, -1, -1, -1, 2, -1, -1], None));
    assert_eq!(distances(&map, Wrap::Horizontal), (vec![0, 1, -1, 1, -1, 2, -1, 2], Some(2)));
    let two = with_starts(map.clone(), [(1, 1), (0, 3), (0, 2)]);
    assert_eq!(distances(&two, Wrap::None), (vec![2, 1, -1, 0, -1, 0, -1, 1], Some(2)));
    assert_eq!(distances(&with_starts(map, []), Wrap::Both), (vec![-1; 8], None));
    assert_eq!(distances(&Map::from_rows(&[[1]]).unwrap(), Wrap::None), (vec![-1], Some(0)));
}

#[test]
fn any_starts_in_any_neighbourhood() {
    let rng = &mut Rng::with_seed(1);
    for neighbourhood in samples::neighbourhoods() {
        for level in simd::levels() {
            let mut finder = PathFinder::at_level(neighbourhood, level);
            for _ in 0..if neighbourhood.wrap == Wrap::None { 300 } else { 60 } {
                let (rows, cols) = samples::size(rng);
                let grid = match rng.u8(..3) {
                    0 => samples::noise(rng, rows, cols, 4),
                    _ => samples::any(rng, rows, cols),
                };
                let mut map = samples::marked(rng, grid);
                if let Some(starts) =
                    rng.choice([None, None, Some(0), Some(1), Some(3), Some(90)]).flatten()
                {
                    map = with_starts(
                        map,
                        (0..starts).map(|_| (rng.usize(..rows), rng.usize(..cols))),
                    );
                }
                assert_agrees(&mut finder, neighbourhood, &map);
            }
        }
    }
}

#[test]
fn maps_without_cells_and_with_very_long_routes() {
    let rng = &mut Rng::with_seed(2);
    let long = [samples::shape(4, 401, 401), Grid::new(700, 30), samples::noise(rng, 3, 7000, 2)];
    for grid in long.into_iter().chain([Grid::new(0, 5), Grid::new(5, 0)]) {
        for wrap in [Wrap::None, Wrap::Vertical] {
            let neighbourhood = Neighbourhood { connectivity: Connectivity::Four, wrap };
            let mut finder = PathFinder::at_level(neighbourhood, simd::Level::new());
            assert_agrees(&mut finder, neighbourhood, &Map::new(grid.clone()));
        }
    }
}

/// Rooms and corridors in turn, so that the search changes between the queue and blocks.
#[test]
fn large_maps_with_open_and_winding_parts() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..60 {
        let (rows, cols) = rng.choice([(70, 600), (9, 4000), (200, 577), (61, 639)]).unwrap();
        let percent = rng.choice([0, 10, 30]).unwrap();
        let (room, width) = (samples::noise(rng, rows, cols, percent), rng.usize(40..400));
        let snake = samples::shape(4, cols, rows);
        let is_wall = |row, col| match col / width % 2 {
            0 => room.get(row, col),
            _ => snake.get(col, row),
        };
        let mut map = samples::marked(rng, Grid::from_fn(rows, cols, is_wall));
        if rng.bool() {
            map = with_starts(map, (0..9).map(|_| (rng.usize(..rows), rng.usize(..cols))));
        }
        let neighbourhood = rng.choice(samples::CONNECTIVITIES).unwrap().into();
        let level = rng.choice(simd::levels()).unwrap();
        assert_agrees(&mut PathFinder::at_level(neighbourhood, level), neighbourhood, &map);
    }
    assert!(FastPath::Blocks.take() > 100_000);
}

#[test]
fn long_corridors_in_each_direction_with_doors_and_blocks() {
    let rng = &mut Rng::with_seed(4);
    for index in 0..200 {
        let (short, long) = (rng.usize(1..12), rng.usize(100..1200));
        let mut snake = samples::shape(4, short, long);
        for _ in 0..rng.usize(..8) {
            snake.set(rng.usize(..short), rng.usize(..long), rng.u8(..6) == 0);
        }
        let margin = rng.usize(20..70);
        let grid = match index % 2 {
            0 => snake,
            _ => Grid::from_fn(long, margin + short, |row, col| {
                col < margin || snake.get(col - margin, row)
            }),
        };
        let start = (rng.usize(..grid.rows()), grid.cols() - 1 - rng.usize(..short));
        let mut map = samples::marked(rng, grid);
        map.set_start(start.0, start.1);
        let neighbourhood = rng.choice(samples::CONNECTIVITIES).unwrap().into();
        assert_agrees(
            &mut PathFinder::at_level(neighbourhood, simd::Level::new()),
            neighbourhood,
            &map,
        );
    }
}

#[test]
fn corridors_side_by_side_are_taken_by_branches() {
    let rng = &mut Rng::with_seed(6);
    for neighbourhood in samples::neighbourhoods().filter(|it| !it.is_diagonal()).cycle().take(40) {
        let (rows, cols) = (rng.usize(3..12), rng.usize(2000..4000));
        let mut comb = Grid::from_fn(rows, cols, |row, col| row % 2 == 1 && col > 0);
        for _ in 0..rng.usize(..6) {
            comb.set(rng.usize(..rows), rng.usize(1..cols), rng.bool());
        }
        let mut finder = PathFinder::at_level(neighbourhood, rng.choice(simd::levels()).unwrap());
        assert_agrees(&mut finder, neighbourhood, &samples::marked(rng, comb));
    }
    assert!(FastPath::RegularCorridors.take() > 100);
}

#[test]
fn narrow_maps_in_any_neighbourhood() {
    let rng = &mut Rng::with_seed(5);
    for neighbourhood in samples::neighbourhoods().cycle().take(240) {
        let (rows, cols, percent) = (rng.usize(30..400), rng.usize(1..9), rng.choice([0, 3, 20]));
        let grid = samples::noise(rng, rows, cols, percent.unwrap());
        let mut map = samples::marked(rng, grid);
        if rng.bool() {
            map = with_starts(map, (0..3).map(|_| (rng.usize(..rows), rng.usize(..cols))));
        }
        assert_agrees(
            &mut PathFinder::at_level(neighbourhood, simd::Level::new()),
            neighbourhood,
            &map,
        );
    }
}

#[test]
fn every_search_of_a_large_map_can_be_cancelled() {
    type Search = fn(&mut PathFinder, &Map) -> Option<u64>;
    let searches: [Search; 3] = [
        |finder, map| finder.steps(map),
        |finder, map| finder.append_route(map, &mut Vec::new()),
        |finder, map| finder.distances(map, &mut vec![0; map.grid.rows() * map.grid.cols()]),
    ];
    let work = move || {
        crate::cancel::cancel_when(std::sync::Arc::new(true.into()));
        for (rows, cols) in [(301, 1001), (3001, 101), (5, 30_001)] {
            let mut map = Map::new(samples::shape(4, rows, cols));
            map.add_target(rows - 1, cols - 1);
            for (neighbourhood, search) in
                samples::neighbourhoods().flat_map(|it| searches.map(|search| (it, search)))
            {
                let run =
                    || search(&mut PathFinder::at_level(neighbourhood, simd::Level::new()), &map);
                assert!(std::panic::catch_unwind(run).is_err(), "{rows} {neighbourhood:?}");
            }
        }
    };
    std::thread::spawn(work).join().unwrap();
}
