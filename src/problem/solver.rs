//! The fast solver for either problem, one grid at a time or a batch at a time.

use fearless_simd::{Simd, dispatch};

use super::{Problem, Value, steps_value};
use crate::count::{self, DepositCounter};
use crate::grid::Connectivity;
use crate::lanes::{LANES, Lanes};
use crate::map::Map;
use crate::path::{self, PathFinder};
use crate::simd::Level;

/// Reusable from grid to grid. For `count`, a map's walls are the oil and its marks mean nothing.
pub(crate) struct Solver {
    problem: Problem,
    connectivity: Connectivity,
    level: Level,
    pub counter: DepositCounter,
    finder: PathFinder,
    waiting: Waiting,
}

/// Tiny grids that wait to be solved together.
#[derive(Default)]
struct Waiting {
    /// Oil, or open ground.
    cells: Lanes,
    starts: Lanes,
    targets: Lanes,
    /// Where each lane's answer belongs.
    slots: [usize; LANES],
    used: usize,
    most_rows: usize,
}

impl Solver {
    pub fn new(problem: Problem, connectivity: Connectivity) -> Self {
        Self::at_level(problem, connectivity, Level::new())
    }

    pub fn at_level(problem: Problem, connectivity: Connectivity, level: Level) -> Self {
        let counter = DepositCounter::at_level(connectivity, level);
        let finder = PathFinder::at_level(connectivity, level);
        Self { problem, connectivity, level, counter, finder, waiting: Waiting::default() }
    }

    pub fn solve(&mut self, map: &Map) -> Value {
        match self.problem {
            Problem::Count => self.counter.count(&map.grid) as Value,
            Problem::Path => steps_value(self.finder.steps(map)),
        }
    }

    /// Adds the map's answer to `values`, where it is valid only after [`Self::flush`].
    #[inline(always)]
    pub fn submit(&mut self, map: &Map, values: &mut Vec<Value>) {
        if !Lanes::fits(&map.grid) {
            return values.push(self.solve(map));
        }
        let waiting = &mut self.waiting;
        let lane = waiting.used % LANES;
        if self.problem == Problem::Count {
            waiting.cells.load(lane, &map.grid, 0);
        } else {
            waiting.cells.load(lane, &map.grid, map.grid.last_word_mask() as u16);
            waiting.starts.set(lane, map.start.0, map.start.1);
            match map.targets.only() {
                Some((row, col)) => waiting.targets.set(lane, row, col),
                None => map.targets().for_each(|(row, col)| waiting.targets.set(lane, row, col)),
            }
        }
        waiting.most_rows = waiting.most_rows.max(map.grid.rows());
        waiting.slots[lane] = values.len();
        waiting.used += 1;
        values.push(0);
        if waiting.used == LANES {
            self.flush(values);
        }
    }

    /// Fills in the answers that [`Self::submit`] has put off.
    pub fn flush(&mut self, values: &mut [Value]) {
        if self.waiting.used > 0 {
            dispatch!(self.level, simd => match self.connectivity {
                Connectivity::Four => self.solve_waiting::<_, false>(simd, values),
                Connectivity::Eight => self.solve_waiting::<_, true>(simd, values),
            });
        }
    }

    #[inline(always)]
    fn solve_waiting<S: Simd, const DIAGONAL: bool>(&mut self, simd: S, values: &mut [Value]) {
        let Waiting { cells, starts, targets, slots, used, most_rows } = &mut self.waiting;
        let results = if self.problem == Problem::Count {
            count::tiny::count::<S, DIAGONAL>(simd, cells, *most_rows)
        } else {
            let steps = path::tiny::steps::<S, DIAGONAL>(simd, cells, targets, starts, *most_rows);
            (*cells, *starts, *targets) = Default::default();
            steps
        };
        const { assert!(path::tiny::UNREACHED as i16 as Value == super::NO_ROUTE) };
        for (&slot, result) in slots[..*used].iter().zip(results) {
            values[slot] = Value::from(result as i16);
        }
        (*used, *most_rows) = (0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{samples, simd};

    fn assert_agrees(problem: Problem, maps: &[Map]) {
        for connectivity in samples::CONNECTIVITIES {
            let expected: Vec<_> =
                maps.iter().map(|map| problem.solve_plainly(map, connectivity)).collect();
            for level in simd::levels() {
                let (mut solver, mut values) =
                    (Solver::at_level(problem, connectivity, level), vec![]);
                maps.iter().for_each(|map| solver.submit(map, &mut values));
                solver.flush(&mut values);
                for ((map, value), expected) in maps.iter().zip(values).zip(&expected) {
                    assert_eq!(value, *expected, "{connectivity:?} {level:?} {map:?}");
                }
            }
        }
    }

    #[test]
    fn lanes_agree_with_the_reference_among_larger_grids() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut maps = vec![];
        for _ in 0..5000 {
            let (rows, cols) = (rng.usize(1..=18), rng.usize(1..=18));
            let grid = samples::any(&mut rng, rows, cols);
            maps.push(samples::marked(&mut rng, grid));
        }
        assert_agrees(Problem::Count, &maps);
        assert_agrees(Problem::Path, &maps);
    }

    #[test]
    fn lanes_agree_on_every_grid_up_to_four_by_four() {
        let mut rng = fastrand::Rng::with_seed(2);
        let maps: Vec<_> =
            samples::all_up_to_4x4().map(|grid| samples::marked(&mut rng, grid)).collect();
        assert_agrees(Problem::Count, &maps);
        assert_agrees(Problem::Path, &maps);
    }
}
