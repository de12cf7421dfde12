//! Making a failing input simpler, step by step, for as long as it still fails.
//!
//! Each kind of step is tried with large spans first, then with halves of those, down to single
//! grids, lines and cells. Rounds of all kinds repeat until one changes nothing. The first step
//! that works is always the one taken, so the result does not depend on the number of threads.
//!
//! Where a kind and span has very many steps, they are sampled, until a whole sample fails to help.
//! A bug that needs 2,048 cells would else cost 4,096 runs a round, to learn that it needs them all.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::steps::{Change, Kind, Step, weight};
use crate::grid::Map;
use crate::problem::Problem;

/// Up to so many steps of one kind and span are all tried.
const THOROUGH: usize = 128;
const SAMPLE: usize = 32;

/// Where shrinking starts.
#[derive(Clone, Copy, Default)]
pub(super) struct Clues {
    /// The first grid whose answer was wrong.
    pub culprit: Option<usize>,
    /// The problem, and that grid's right answer.
    pub answer: Option<(Problem, usize)>,
}

/// The steps for one kind of grid.
pub(super) trait Simplifier {
    type Grid;
    /// A family of steps, each taking a span of grids, lines or cells at once.
    type Kind: Copy;
    type Step: Clone;

    fn kinds(&self) -> Vec<Self::Kind>;
    /// Long shots that are tried first, while they work.
    fn openings(&self, grids: &[Self::Grid]) -> Vec<Self::Step>;
    /// Each is about half the one before.
    fn spans(&self, kind: Self::Kind, grids: &[Self::Grid]) -> Vec<usize>;
    fn steps(&self, kind: Self::Kind, span: usize, grids: &[Self::Grid]) -> Vec<Self::Step>;
    /// `None` unless the result is legal.
    fn apply(&self, step: &Self::Step, grids: &[Self::Grid]) -> Option<Vec<Self::Grid>>;
    /// What every step must lower, so that shrinking ends.
    fn weight(&self, grids: &[Self::Grid]) -> Vec<u128>;
    fn fingerprint(&self, grids: &[Self::Grid]) -> u64;
}

pub(super) struct MapSimplifier<'a> {
    pub clues: Clues,
    /// Makes a changed map legal, or refuses it.
    pub make_legal: &'a dyn Fn(Map) -> Option<Map>,
}

impl Simplifier for MapSimplifier<'_> {
    type Grid = Map;
    type Kind = Kind;
    type Step = Step;

    fn kinds(&self) -> Vec<Kind> {
        Kind::ALL.to_vec()
    }

    fn openings(&self, maps: &[Map]) -> Vec<Step> {
        // With no better clue, the first grid is worth a try: some programs fail on anything.
        let culprit = self.clues.culprit.unwrap_or(0);
        let starts = [culprit, culprit.saturating_sub(1), 0];
        // An answer that overflows does so in any arrangement, and no small step finds this one.
        let tightest = match self.clues.answer.filter(|_| maps.len() == 1) {
            Some((Problem::Count, answer)) => Change::Dots(answer),
            Some((Problem::Path, answer)) => Change::Snake(answer),
            None => return starts.map(|start| Step::Keep(start..culprit + 1)).to_vec(),
        };
        vec![Step::Change(0..1, tightest)]
    }

    fn spans(&self, kind: Kind, maps: &[Map]) -> Vec<usize> {
        kind.spans(maps)
    }

    fn steps(&self, kind: Kind, span: usize, maps: &[Map]) -> Vec<Step> {
        kind.steps(span, maps)
    }

    fn apply(&self, step: &Step, maps: &[Map]) -> Option<Vec<Map>> {
        step.apply(maps, self.make_legal)
    }

    fn weight(&self, maps: &[Map]) -> Vec<u128> {
        weight(maps).map(|part| part as u128).to_vec()
    }

    fn fingerprint(&self, maps: &[Map]) -> u64 {
        fingerprint(maps)
    }
}

pub(super) type Candidates<'a, Grid> = &'a mut dyn Iterator<Item = Vec<Grid>>;

/// Gives the number of the first candidate that still fails, and keeps it; or says to stop.
type FirstFailing<'a, Grid, Stop> =
    &'a mut dyn FnMut(Candidates<Grid>) -> Result<Option<usize>, Stop>;

/// Shrinks `grids` until no single step helps. The last that `first_failing` keeps is the result.
pub(super) fn shrink<'a, S: Simplifier, Stop>(
    simplifier: &'a S,
    grids: Vec<S::Grid>,
    first_failing: FirstFailing<'a, S::Grid, Stop>,
) -> Result<(), Stop> {
    let mut shrinker =
        InputShrinker { simplifier, grids, sampled: 0, passed: HashSet::new(), first_failing };
    while shrinker.take_first(&simplifier.openings(&shrinker.grids))?.is_some() {}
    loop {
        let before = simplifier.weight(&shrinker.grids);
        for kind in simplifier.kinds() {
            for span in simplifier.spans(kind, &shrinker.grids) {
                shrinker.sweep(kind, span)?;
            }
        }
        if simplifier.weight(&shrinker.grids) == before {
            return Ok(());
        }
    }
}

struct InputShrinker<'a, S: Simplifier, Stop> {
    simplifier: &'a S,
    grids: Vec<S::Grid>,
    /// Where the next sample begins.
    sampled: usize,
    /// The fingerprints of inputs that did not fail.
    passed: HashSet<u64>,
    first_failing: FirstFailing<'a, S::Grid, Stop>,
}

impl<S: Simplifier, Stop> InputShrinker<'_, S, Stop> {
    /// Goes once through the steps of one kind and span, taking each that works.
    fn sweep(&mut self, kind: S::Kind, span: usize) -> Result<(), Stop> {
        let mut position = 0;
        loop {
            let steps = self.simplifier.steps(kind, span, &self.grids);
            if steps.len() <= THOROUGH {
                let rest = steps.get(position..).unwrap_or_default();
                let Some(taken) = self.take_first(rest)? else { return Ok(()) };
                position += taken;
            } else {
                let pick = |turn| steps[scattered(turn, steps.len())].clone();
                let sample: Vec<_> = (self.sampled..self.sampled + SAMPLE).map(pick).collect();
                let Some(taken) = self.take_first(&sample)? else { return Ok(()) };
                self.sampled += taken + 1;
            }
        }
    }

    /// Takes the first of `steps` after which the input still fails, and returns its number.
    fn take_first(&mut self, steps: &[S::Step]) -> Result<Option<usize>, Stop> {
        let simplifier = self.simplifier;
        let heaviest = simplifier.weight(&self.grids);
        let (mut offered, mut fresh) = (Vec::new(), HashSet::new());
        let mut candidates = steps.iter().enumerate().filter_map(|(number, step)| {
            let grids = simplifier.apply(step, &self.grids);
            let grids = grids.filter(|grids| simplifier.weight(grids) < heaviest)?;
            let print = simplifier.fingerprint(&grids);
            (!self.passed.contains(&print) && fresh.insert(print)).then(|| {
                offered.push((number, print));
                grids
            })
        });
        let failing = (self.first_failing)(&mut candidates)?;
        self.passed.extend(offered[..failing.unwrap_or(offered.len())].iter().map(|tried| tried.1));
        let Some(failing) = failing else { return Ok(None) };
        let number = offered[failing].0;
        self.grids = simplifier.apply(&steps[number], &self.grids).expect("it applied before");
        Ok(Some(number))
    }
}

/// A number below `length`. Those of successive turns spread evenly, by the golden ratio.
fn scattered(turn: usize, length: usize) -> usize {
    let fraction = (turn as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(fraction) * length as u128) >> 64) as usize
}

fn fingerprint(maps: &[Map]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for map in maps {
        let marks: [Vec<_>; 2] = [map.targets().collect(), map.starts().collect()];
        (map.grid.cols(), map.grid.words(), marks, &map.members).hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Connectivity, Grid};

    fn noise(seed: u64, grids: usize) -> Vec<Map> {
        let mut random = fastrand::Rng::with_seed(seed);
        let grid = |_| {
            let (rows, cols) = (random.usize(30..=100), random.usize(30..=100));
            Map::new(Grid::from_fn(rows, cols, |_, _| random.f64() < 0.3))
        };
        (0..grids).map(grid).collect()
    }

    fn shrunk(
        maps: Vec<Map>,
        make_legal: &dyn Fn(Map) -> Option<Map>,
        fails: impl Fn(&[Map]) -> bool,
    ) -> Vec<Map> {
        assert!(fails(&maps));
        let mut best = maps.clone();
        let mut first_failing = |candidates: Candidates<Map>| {
            let found = candidates.enumerate().find(|(_, maps)| fails(maps));
            Ok::<_, ()>(found.map(|(number, maps)| {
                best = maps;
                number
            }))
        };
        shrink(&MapSimplifier { clues: Clues::default(), make_legal }, maps, &mut first_failing)
            .unwrap();
        best
    }

    fn misses_diagonals(maps: &[Map]) -> bool {
        let count = |map: &Map, moves| crate::solve::count::reference::count(&map.grid, moves);
        maps.iter().any(|map| count(map, Connectivity::Four) != count(map, Connectivity::Eight))
    }

    #[test]
    fn large_noise_becomes_two_cells_on_a_diagonal() {
        for seed in 0..20 {
            assert_eq!(weight(&shrunk(noise(seed, 5), &Some, misses_diagonals)), [1, 4, 2, 0, 0]);
        }
    }

    #[test]
    fn grids_that_fail_only_together_shrink_together() {
        let overlap = |maps: &[Map]| {
            maps.windows(2).any(|pair| {
                let first: HashSet<_> = pair[0].grid.set_cells().collect();
                pair[1].grid.set_cells().any(|cell| first.contains(&cell))
            })
        };
        for seed in 0..20 {
            assert_eq!(weight(&shrunk(noise(seed, 6), &Some, overlap)), [2, 2, 2, 0, 0], "{seed}");
        }
    }

    #[test]
    fn a_bug_that_needs_many_cells_gets_no_more_and_takes_few_runs() {
        for seed in 0..4 {
            let (mut random, runs) = (fastrand::Rng::with_seed(seed), std::cell::Cell::new(0));
            let map = Map::new(Grid::from_fn(100, 100, |_, _| random.f64() < 0.4));
            let fails = |maps: &[Map]| {
                runs.set(runs.get() + 1);
                weight(maps)[2] >= 2048
            };
            assert_eq!(weight(&shrunk(vec![map], &Some, fails))[2], 2048);
            assert!(runs.get() < 2500, "{runs:?}");
        }
    }

    #[test]
    fn a_refused_map_is_never_offered() {
        let make_legal = |map: Map| (map.grid.rows() >= 7).then_some(map);
        let fails = |maps: &[Map]| {
            assert!(maps.iter().all(|map| map.grid.rows() >= 7));
            misses_diagonals(maps)
        };
        assert_eq!(weight(&shrunk(noise(1, 2), &make_legal, fails)), [1, 14, 2, 0, 0]);
    }

    #[test]
    fn the_target_comes_as_near_as_the_failure_allows() {
        let mut map = Map::new(Grid::new(90, 80));
        map.add_target(88, 61);
        let fails = |maps: &[Map]| {
            let Map { grid, targets, .. } = &maps[0];
            grid.rows() == 90 && grid.cols() == 80 && targets.only().is_some_and(|at| at.0 >= 17)
        };
        assert_eq!(shrunk(vec![map], &Some, fails)[0].targets.only(), Some((17, 0)));
    }
}
