use fastrand::Rng;
use fearless_simd::dispatch;

use super::corridors::Corridors;
use super::*;
use crate::fast_paths::FastPath;
use crate::grid::tiny_batch::{LANES, Lanes};
use crate::grid::{Connectivity, Grid, Map, Position};
use crate::samples::{self, CONNECTIVITIES};
use crate::simd::{self, Level};

/// Walks the route, which must lead over open cells to a target in so many steps.
fn assert_walks(map: &Map, connectivity: Connectivity, route: &[Position], steps: u64) {
    assert_eq!(route.len() as u64 - 1, steps, "{map:?}");
    assert!(route[0] == map.start && map.targets.contains(route[route.len() - 1]), "{map:?}");
    for pair in route.windows(2) {
        let is_a_step = map.grid.neighbours(pair[0], connectivity).any(|cell| cell == pair[1]);
        assert!(is_a_step && !map.grid.get(pair[1].0, pair[1].1), "{pair:?} {map:?}");
    }
}

/// Checks letters, of which there are none without a route.
fn assert_spells(map: &Map, connectivity: Connectivity, letters: &[u8], steps: Option<u64>) {
    let Some(steps) = steps else { return assert_eq!(letters, b"") };
    let (mut route, mut rest) = (vec![map.start], letters);
    while !rest.is_empty() {
        let (down, right);
        (down, right, rest) = match rest {
            [b'U', rest @ ..] => (-1, 0, rest),
            [b'D', rest @ ..] => (1, 0, rest),
            [b'L', rest @ ..] => (0, -1, rest),
            [b'R', rest @ ..] => (0, 1, rest),
            [b'u', b'l', rest @ ..] => (-1, -1, rest),
            [b'u', b'r', rest @ ..] => (-1, 1, rest),
            [b'd', b'l', rest @ ..] => (1, -1, rest),
            [b'd', b'r', rest @ ..] => (1, 1, rest),
            _ => panic!("not a step: {}", rest.escape_ascii()),
        };
        let (row, col) = route[route.len() - 1];
        route.push((row.wrapping_add_signed(down), col.wrapping_add_signed(right)));
    }
    assert_walks(map, connectivity, &route, steps);
}

/// Used finders on every instruction set must give the route that a new one gives.
fn assert_agrees(maps: impl IntoIterator<Item = Map>) {
    let finders = |connectivity| -> Vec<_> {
        simd::levels().into_iter().map(|level| PathFinder::at_level(connectivity, level)).collect()
    };
    let mut all = CONNECTIVITIES.map(finders);
    for map in maps {
        for (connectivity, finders) in CONNECTIVITIES.into_iter().zip(&mut all) {
            let (expected, mut route) = (reference::steps(&map, connectivity), b"ul".to_vec());
            assert_eq!(PathFinder::new(connectivity).append_route(&map, &mut route), expected);
            assert_eq!(&route[..2], b"ul");
            assert_spells(&map, connectivity, &route[2..], expected);
            match finders[0].route(&map) {
                Some(cells) => assert_walks(&map, connectivity, cells, expected.unwrap()),
                None => assert_eq!(expected, None),
            }
            for finder in finders {
                assert_eq!(finder.steps(&map), expected, "{finder:?} {:?} {map:?}", finder.level);
                let mut letters = vec![];
                assert_eq!(finder.append_route(&map, &mut letters), expected);
                assert_eq!(letters, route[2..], "{finder:?} {:?} {map:?}", finder.level);
            }
        }
    }
}

#[test]
fn the_reference_knows_the_answers() {
    let steps = |rows: &[&[u8]], connectivity| {
        reference::steps(&Map::from_rows(rows).unwrap(), connectivity)
    };
    assert_eq!(steps(&[&[0, 1, 2], &[0, 1, 0], &[0, 0, 0]], Connectivity::Four), Some(6));
    assert_eq!(steps(&[&[0, 1], &[1, 2]], Connectivity::Eight), Some(1));
    assert_eq!(steps(&[&[0, 1], &[1, 2]], Connectivity::Four), None);
    assert_eq!(steps(&[&[1, 0, 2, 2]], Connectivity::Four), Some(2));
    assert_eq!(steps(&[&[2]], Connectivity::Four), Some(0));
    assert_eq!(steps(&[], Connectivity::Four), None);
}

#[test]
fn every_grid_up_to_four_by_four() {
    let rng = &mut Rng::with_seed(1);
    assert_agrees(samples::all_up_to_4x4().map(|grid| samples::marked(rng, grid)));
}

#[test]
fn shapes_and_noise_around_word_boundaries() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..3 {
        assert_agrees(samples::awkward(rng).into_iter().map(|grid| samples::marked(rng, grid)));
    }
}

/// A depth-first maze with a few holes in its walls, so that there are routes to choose from.
fn maze(rng: &mut Rng, rows: usize, cols: usize) -> Grid {
    let (mut walls, mut trail) =
        (Grid::from_fn(rows, cols, |row, col| row + col > 0), vec![(0, 0)]);
    while let Some(&(row, col)) = trail.last() {
        let ways = walls.neighbours((row, col), Connectivity::Four);
        let rooms = ways
            .map(|door| (door, ((2 * door.0).wrapping_sub(row), (2 * door.1).wrapping_sub(col))));
        let fresh: Vec<_> = rooms
            .filter(|&(_, (row, col))| row < rows && col < cols && walls.get(row, col))
            .collect();
        let Some((door, room)) = rng.choice(fresh) else {
            trail.pop();
            continue;
        };
        walls.set(door.0, door.1, false);
        walls.set(room.0, room.1, false);
        trail.push(room);
    }
    for _ in 0..rng.usize(..=rows) {
        walls.set(rng.usize(..rows), rng.usize(..cols), rng.u8(..8) == 0);
    }
    walls
}

#[test]
fn mazes_with_loops() {
    let rng = &mut Rng::with_seed(6);
    assert_agrees((0..500).map(|_| {
        let (rows, cols) = (rng.usize(1..100), rng.usize(1..200));
        let grid = maze(rng, rows, cols);
        samples::marked(rng, grid)
    }));
}

/// A map with enough room around its ends that most have a route, but perhaps a wall at the start.
fn with_ends(rng: &mut Rng, mut walls: Grid) -> Map {
    let (rows, cols) = (walls.rows(), walls.cols());
    let mut anywhere = |length: usize| [0, length - 1, rng.usize(..length)][rng.usize(..3)];
    let ends = [(); 2].map(|()| (anywhere(rows), anywhere(cols)));
    for end in ends {
        let around: Vec<_> = walls.neighbours(end, Connectivity::Eight).collect();
        around.into_iter().for_each(|(row, col)| walls.set(row, col, false));
    }
    walls.set(ends[1].0, ends[1].1, false);
    let mut map = Map::new(walls);
    map.set_start(ends[0].0, ends[0].1);
    map.add_target(ends[1].0, ends[1].1);
    map
}

#[test]
fn wide_and_tall_maps_with_their_ends_anywhere() {
    let rng = &mut Rng::with_seed(10);
    assert_agrees((0..240).map(|index| {
        let (short, long) = (rng.usize(1..70), [575, 576, 577, rng.usize(512..900)][index / 2 % 4]);
        let (rows, cols) = if index % 2 == 0 { (short, long) } else { (long, short) };
        let percent = rng.choice([0, 5, 15, 25, 32, 38]).unwrap();
        let walls = samples::noise(rng, rows, cols, percent);
        with_ends(rng, walls)
    }));
}

#[test]
fn floods_take_a_large_open_map_wherever_the_target_lies() {
    let rng = &mut Rng::with_seed(11);
    let mut walls = samples::noise(rng, 1200, 1200, 25);
    let places = [0, 20, 300, 1199];
    for (row, col) in places.into_iter().flat_map(|row| places.map(|col| (row, col))) {
        let near = |at: usize| at.saturating_sub(4)..1200.min(at + 5);
        near(row).for_each(|row| near(col).for_each(|col| walls.set(row, col, false)));
    }
    for (row, col) in places.into_iter().flat_map(|at| [(at, 1199), (1199, at)]) {
        let mut map = Map::new(walls.clone());
        map.add_target(row, col);
        let steps = PathFinder::new(Connectivity::Four).steps(&map);
        assert_eq!(steps, reference::steps(&map, Connectivity::Four));
        let is_straight = straight::has_a_route(&walls, (0, 0), (row, col));
        assert_eq!((is_straight, FastPath::Detours.take()), (row == col, usize::from(row != col)));
    }
}

/// Its many short branches give each flood a few cells in many tiles, which does not pay.
#[test]
fn floods_leave_a_large_bushy_maze_to_the_corridors() {
    const ROOMS: usize = 300;
    let (rng, side) = (&mut Rng::with_seed(12), 2 * ROOMS - 1);
    let mut walls = Grid::from_fn(side, side, |row, col| row % 2 + col % 2 > 0);
    let mut doors: Vec<_> = walls.set_cells().filter(|(row, col)| (row + col) % 2 == 1).collect();
    rng.shuffle(&mut doors);
    let mut parents: Vec<_> = (0..ROOMS * ROOMS).collect();
    for (row, col) in doors {
        let rooms = [row / 2 * ROOMS + col / 2, row.div_ceil(2) * ROOMS + col.div_ceil(2)];
        let [one, other] = rooms.map(|mut room| {
            while parents[room] != room {
                parents[room] = parents[parents[room]];
                room = parents[room];
            }
            room
        });
        walls.set(row, col, one == other);
        parents[one] = other;
    }
    let mut map = Map::new(walls);
    map.add_target(side - 1, side - 1);
    assert_agrees([map]);
    assert_eq!(FastPath::Detours.take(), 0);
}

#[test]
fn corridors_take_mazes_of_several_bands_alone_or_with_the_pool() {
    let (rng, mut corridors) = (&mut Rng::with_seed(13), Corridors::default());
    for index in 0..60 {
        let (rows, cols) =
            if index == 0 { (2100, 2100) } else { (rng.usize(120..400), rng.usize(1..140)) };
        let walls = if index % 2 == 0 {
            samples::noise(rng, rows, cols, 33)
        } else {
            maze(rng, rows, cols)
        };
        let map = with_ends(rng, walls);
        let (walls, start, target) = (&map.grid, map.start, map.targets.only().unwrap());
        if Corridors::suits(walls, start, target) {
            let [alone, shared] = [false, true].map(|is_shared| {
                let mut letters = vec![];
                corridors.moves.is_shared = is_shared;
                (corridors.search(Level::new(), walls, start, target, Some(&mut letters)), letters)
            });
            assert!(alone == shared && alone.0 == reference::steps(&map, Connectivity::Four));
            assert_spells(&map, Connectivity::Four, &alone.1, alone.0);
        }
    }
}

#[test]
fn maps_too_large_for_the_wavefront() {
    let mut open = Map::new(Grid::new(33_000, 64));
    open.set_start(700, 30);
    open.add_target(0, 0);
    open.add_target(1500, 63);
    // Its route is also longer than the steps that a queue's entry can hold.
    let mut flat = Map::new(samples::shape(5, 3, 1_400_000));
    flat.add_target(2, 50_000);
    assert_agrees([open, flat]);
}

#[test]
fn frontiers_longer_than_the_queues() {
    // The snake at the top makes the searches by words give up.
    let snake = samples::shape(4, 60, 700);
    let mut map = Map::new(Grid::from_fn(700, 700, |row, col| row < 60 && snake.get(row, col)));
    map.add_target(699, 699);
    assert_agrees([map]);
}

#[test]
fn a_route_longer_than_the_levels_that_an_entry_can_hold() {
    let mut map = Map::new(samples::shape(4, 801, 801));
    map.add_target(800, 800);
    assert_agrees([map]);
}

/// The floods would take most of these maps.
#[test]
fn a_run_of_winding_maps_changes_neither_steps_nor_routes() {
    let (rng, mut finder) = (&mut Rng::with_seed(9), PathFinder::new(Connectivity::Four));
    for index in 0..300 {
        let mut map = Map::new(match index % 50 < 40 {
            true => samples::shape(4, 61, 61),
            false => samples::noise(rng, 61, 61, 30),
        });
        map.add_target(60, 60);
        assert_eq!(finder.steps(&map), reference::steps(&map, Connectivity::Four));
        if index % 5 == 0 {
            assert_eq!(finder.clone().route(&map), finder.route(&map));
        }
    }
}

#[test]
fn sides_that_go_apart_find_the_steps_however_far_each_gets() {
    let (rng, mut corridors) = (&mut Rng::with_seed(14), Corridors::default());
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            for index in 0..300 {
                let (rows, cols) = (rng.usize(16..250), rng.usize(1..250));
                let percent = rng.u8(..45);
                let walls = match index % 2 {
                    0 => samples::noise(rng, rows, cols, percent),
                    _ => maze(rng, rows, cols),
                };
                let map = with_ends(rng, walls);
                let (walls, start, target) = (&map.grid, map.start, map.targets.only().unwrap());
                if Corridors::suits(walls, start, target) {
                    corridors.round = rng.choice([2, 3, 7, 60]);
                    let steps = corridors.search(Level::new(), walls, start, target, None);
                    let expected = reference::steps(&map, Connectivity::Four);
                    assert_eq!(steps, expected, "{:?} {map:?}", corridors.round);
                }
            }
            assert!(FastPath::SidesApart.take() > 2000);
        });
    }
}

#[test]
fn corridors_alone_take_any_map() {
    let (rng, mut corridors) = (&mut Rng::with_seed(4), Corridors::default());
    for grid in samples::awkward(rng) {
        let map = samples::marked(rng, grid);
        let (walls, start) = (&map.grid, map.start);
        let suits = |&target: &Position| {
            !walls.get(target.0, target.1) && Corridors::suits(walls, start, target)
        };
        let Some(target) = map.targets.only().filter(suits) else { continue };
        let expected = reference::steps(&map, Connectivity::Four);
        for level in simd::levels() {
            let mut letters = vec![];
            let steps = corridors.search(level, walls, start, target, Some(&mut letters));
            assert_eq!(steps, expected, "{level:?} {map:?}");
            assert_spells(&map, Connectivity::Four, &letters, steps);
        }
    }
}

fn tiny_map(rng: &mut Rng) -> Map {
    let (rows, cols) = (rng.usize(1..=20).min(LANES), rng.usize(1..=20).min(LANES));
    let grid = samples::any(rng, rows, cols);
    samples::marked(rng, grid)
}

/// The open cells, targets and starts of up to sixteen tiny maps, and their most rows.
fn in_lanes(maps: &[Map]) -> (Lanes, Lanes, Lanes, usize) {
    let (mut open, mut targets, mut starts): (Lanes, Lanes, Lanes) = Default::default();
    for (lane, map) in maps.iter().enumerate() {
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        let cells = Grid::from_fn(rows, cols, |row, col| !map.grid.get(row, col));
        cells.set_cells().for_each(|cell| open.set(lane, cell));
        map.targets().for_each(|cell| targets.set(lane, cell));
        starts.set(lane, map.start);
    }
    (open, targets, starts, maps.iter().map(|map| map.grid.rows()).max().unwrap())
}

/// The steps and the route of each of up to sixteen tiny maps.
fn tiny_routes(maps: &[Map], connectivity: Connectivity, level: Level) -> Vec<(u16, Vec<u8>)> {
    let (open, targets, mut starts, rows) = in_lanes(maps);
    let (routes, starts) = (&mut tiny::Routes::default(), &mut starts);
    let steps = dispatch!(level, simd => match connectivity {
        Connectivity::Four => tiny::routes::<_, false>(simd, &open, &targets, starts, rows, routes),
        Connectivity::Eight => tiny::routes::<_, true>(simd, &open, &targets, starts, rows, routes),
    });
    let answer = |lane: usize| {
        let mut letters = vec![];
        routes.append(lane, &mut letters);
        (steps[lane], letters)
    };
    (0..maps.len()).map(answer).collect()
}

#[test]
fn tiny_routes_are_shortest_whatever_lies_in_the_other_lanes() {
    let rng = &mut Rng::with_seed(5);
    for _ in 0..600 {
        let mut maps: Vec<_> = (0..LANES).map(|_| tiny_map(rng)).collect();
        if rng.bool() {
            maps.iter_mut().for_each(|map| map.start.0 = 0);
        }
        let connectivity = rng.choice(CONNECTIVITIES).unwrap();
        let alone = |map| tiny_routes(std::slice::from_ref(map), connectivity, Level::new());
        let expected: Vec<_> = maps.iter().flat_map(alone).collect();
        for (map, (steps, letters)) in maps.iter().zip(&expected) {
            let steps = (*steps != tiny::UNREACHED).then_some(u64::from(*steps));
            assert_eq!(steps, reference::steps(map, connectivity), "{map:?}");
            assert_spells(map, connectivity, letters, steps);
        }
        for level in simd::levels() {
            assert_eq!(tiny_routes(&maps, connectivity, level), expected, "{level:?}");
        }
    }
}

#[test]
fn tiny_floods_take_any_maps_of_at_most_one_target() {
    let rng = &mut Rng::with_seed(7);
    for _ in 0..1000 {
        let maps = std::iter::repeat_with(|| tiny_map(rng)).filter(|map| map.targets().count() < 2);
        let maps: Vec<_> = maps.take(LANES).collect();
        let plainly = |map| reference::steps(map, Connectivity::Four).map(|steps| steps as u16);
        let expected = std::array::from_fn(|lane| plainly(&maps[lane]).unwrap_or(tiny::UNREACHED));
        for level in simd::levels() {
            let (open, targets, mut flooded, rows) = in_lanes(&maps);
            let steps = dispatch!(level, simd => tiny_detours::steps(simd, &open, &targets, &mut flooded, rows));
            assert_eq!(steps, Some(expected), "{level:?} {maps:?}");
        }
    }
}

#[test]
fn the_references_routes_are_shortest_and_walkable() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..2000 {
        let (rows, cols) = (rng.usize(1..30), rng.usize(1..30));
        let grid = samples::any(rng, rows, cols);
        let (map, connectivity) = (samples::marked(rng, grid), rng.choice(CONNECTIVITIES).unwrap());
        let (route, steps) =
            (reference::route(&map, connectivity), reference::steps(&map, connectivity));
        assert_eq!(route.is_some(), steps.is_some());
        if let Some((route, steps)) = route.zip(steps) {
            assert_walks(&map, connectivity, &route, steps);
        }
    }
}

#[test]
fn open_maps_are_searched_by_words() {
    let rng = &mut Rng::with_seed(8);
    let (mut routes, mut levels) = (0, 0);
    for _ in 0..50 {
        let mut map = Map::new(samples::noise(rng, 100, 100, 20));
        map.grid.set(99, 99, false);
        map.add_target(99, 99);
        routes += usize::from(PathFinder::new(Connectivity::Four).steps(&map).is_some());
        levels += PathFinder::new(Connectivity::Eight).steps(&map).unwrap_or(0) as usize;
    }
    assert!(routes > 30 && levels > 3000, "{routes} {levels}");
    let (detours, wavefront) = (FastPath::Detours.take(), FastPath::Wavefront.take());
    assert!(detours >= routes * 9 / 10, "{detours} of {routes} routes");
    assert!(wavefront >= levels * 9 / 10, "{wavefront} of {levels} levels");
}
