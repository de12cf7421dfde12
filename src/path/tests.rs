use fastrand::Rng;

use super::*;
use crate::grid::Grid;
use crate::samples::{self, CONNECTIVITIES};
use crate::simd;

fn assert_agrees(maps: impl IntoIterator<Item = Map>) {
    let finders = |connectivity| -> Vec<_> {
        simd::levels().into_iter().map(|level| PathFinder::at_level(connectivity, level)).collect()
    };
    let mut all = CONNECTIVITIES.map(finders);
    for map in maps {
        for finders in &mut all {
            let expected = reference::steps(&map, finders[0].connectivity);
            for finder in finders {
                assert_eq!(finder.steps(&map), expected, "{finder:?} {:?} {map:?}", finder.level);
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

#[test]
fn a_frontier_longer_than_the_queue() {
    let mut map = Map::new(Grid::new(1400, 1400));
    map.set_start(700, 700);
    map.add_target(0, 0);
    map.add_target(1399, 1399);
    assert_agrees([map]);
}

#[test]
fn routes_are_shortest_and_walkable() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..2000 {
        let (rows, cols) = (rng.usize(1..30), rng.usize(1..30));
        let grid = samples::any(rng, rows, cols);
        let (map, connectivity) = (samples::marked(rng, grid), rng.choice(CONNECTIVITIES).unwrap());
        let route = reference::route(&map, connectivity);
        let steps = route.as_ref().map(|route| route.len() as u64 - 1);
        assert_eq!(steps, reference::steps(&map, connectivity));
        let Some(route) = route else { continue };
        assert!(route[0] == map.start && map.targets.contains(route[route.len() - 1]));
        for pair in route.windows(2) {
            assert!(map.grid.neighbours(pair[0], connectivity).any(|cell| cell == pair[1]));
            assert!(!map.grid.get(pair[1].0, pair[1].1));
        }
    }
}
