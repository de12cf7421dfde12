//! The work that any thread can do.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use super::collector::{Collector, Harvest, Role, summarise};
use super::{Answers, Job};
use crate::count::Band;
use crate::format::{Parser, Sheet, View};
use crate::grid::Grid;
use crate::problem::Solver;

/// What the jobs of one run share.
pub(super) struct Workshop<'a> {
    pub job: &'a Job<'a>,
    /// The offsets at which this shard's grids begin.
    pub own: Range<u64>,
    /// Not thread-local, because a waiting thread may take up another job.
    idle_solvers: Mutex<Vec<Solver>>,
    /// Storage for a chunk's first rows. Fresh memory would cost a page fault for every 4 KiB.
    idle_grids: Mutex<Vec<Grid>>,
}

/// A chunk as read from a guess.
pub(super) struct Guess<'a> {
    pub parser: Parser<'a>,
    pub harvest: Harvest,
    /// The grid that was open at the chunk's start, if it has ended.
    pub head: Option<Sheet>,
    /// The summaries of that grid's rows, and of the rows of a later grid that is open at the end.
    pub head_bands: Vec<Band>,
    pub tail_bands: Vec<Band>,
}

impl<'a> Workshop<'a> {
    pub fn new(job: &'a Job<'a>, own: Range<u64>) -> Self {
        Self { job, own, idle_solvers: Mutex::default(), idle_grids: Mutex::default() }
    }

    pub fn with_solver<T>(&self, work: impl FnOnce(&mut Solver) -> T) -> T {
        let Job { rules, level, .. } = *self.job;
        let solver = locked(&self.idle_solvers).pop();
        let mut solver =
            solver.unwrap_or_else(|| Solver::at_level(rules.problem, rules.connectivity, level));
        let result = work(&mut solver);
        locked(&self.idle_solvers).push(solver);
        result
    }

    /// `None` if the range cannot be read from this guess.
    pub fn guess(
        &self,
        mut parser: Parser<'a>,
        view: View,
        range: Range<usize>,
    ) -> Option<Guess<'a>> {
        parser.sheet.map.grid = locked(&self.idle_grids).pop().unwrap_or_default();
        parser.sheet.map.grid.restart(0);
        self.with_solver(|solver| {
            let (mut head, mut head_bands, mut tail_bands) = (None, Vec::new(), Vec::new());
            let mut collector =
                Collector::new(self.job, solver, Role::Guessing(&mut head), self.own.clone());
            let outcome = parser.feed(view, range, &mut collector);
            let harvest = collector.finish();
            outcome.ok()?;
            let first = head.as_mut().unwrap_or(&mut parser.sheet);
            summarise(self.job, solver, first, |band| head_bands.push(band));
            let rows_left = first.map.grid.clone();
            locked(&self.idle_grids).push(std::mem::replace(&mut first.map.grid, rows_left));
            if parser.sheet.is_open() {
                summarise(self.job, solver, &mut parser.sheet, |band| tail_bands.push(band));
            }
            Some(Guess { parser, harvest, head, head_bands, tail_bands })
        })
    }

    /// Solves what was put off, and writes the text.
    pub fn complete(&self, harvest: Harvest) -> Answers {
        let Harvest { mut answers, unsolved, .. } = harvest;
        for (index, map) in unsolved {
            answers.values[index] = self.with_solver(|solver| solver.solve(&map));
            if let Some(kept) = answers.maps.get_mut(index) {
                *kept = map;
            }
        }
        if let Some(text) = &self.job.text {
            answers.text = text.render(self.job.rules, &answers);
        }
        answers
    }
}

fn locked<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().expect("nothing panics under this lock")
}
