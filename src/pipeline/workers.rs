//! The work that any thread can do.

use std::ops::Range;
use std::sync::Mutex;

use super::collector::{ChunkResult, Collector, Head, Role, reduce};
use super::job::Job;
use super::results::Results;
use crate::grid::Grid;
use crate::ordered::locked;
use crate::read::{Parser, View};
use crate::solve::{Part, Solver, SpareImages};
use crate::write::json::Provenance;

/// What the jobs of one run share.
pub(super) struct Workers<'a> {
    pub job: &'a Job<'a>,
    /// The offsets at which this shard's grids begin.
    pub own: Range<u64>,
    /// Not thread-local, because a waiting thread may take up another job.
    idle_solvers: Mutex<Vec<Solver>>,
    /// Storage for a chunk's rows. Fresh memory would cost a page fault for every 4 KiB.
    idle_grids: Mutex<Vec<Grid>>,
    spare_images: SpareImages,
}

/// A chunk as read from a guess.
pub(super) struct Guess<'a> {
    pub parser: Parser<'a>,
    pub result: ChunkResult,
    pub head: Head,
    /// The parts of a later grid that is open at the chunk's end.
    pub tail_parts: Vec<Part>,
}

impl<'a> Workers<'a> {
    pub fn new(job: &'a Job<'a>, own: Range<u64>) -> Self {
        let (idle_solvers, idle_grids, spare_images) = Default::default();
        Self { job, own, idle_solvers, idle_grids, spare_images }
    }

    pub fn with_solver<T>(&self, work: impl FnOnce(&mut Solver) -> T) -> T {
        let Job { rules, columns, level, .. } = *self.job;
        let solver = locked(&self.idle_solvers).pop();
        let mut solver = solver.unwrap_or_else(|| {
            let mut solver = Solver::for_columns(rules, columns, level);
            solver.spare_images = self.spare_images.clone();
            if !self.job.is_serial {
                solver.share_with_the_pool();
            }
            solver
        });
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
        parser.builder.map.grid = locked(&self.idle_grids).pop().unwrap_or_default();
        self.with_solver(|solver| {
            let (mut head, mut tail_parts) = (Head::default(), Vec::new());
            let mut collector =
                Collector::new(self.job, solver, Role::Guessing(&mut head), self.own.clone());
            let outcome = parser.feed(view, range, &mut collector);
            let result = collector.finish();
            // A notice needs its true line, so the ordered stage reads the chunk again.
            outcome.ok().filter(|()| result.notices.is_empty())?;
            if parser.builder.is_open() {
                let parts = if head.builder.is_some() { &mut tail_parts } else { &mut head.parts };
                reduce(self.job, solver, &mut parser.builder, &mut |part| parts.push(part));
            }
            let storage = parser.builder.release_storage();
            locked(&self.idle_grids).push(storage);
            Some(Guess { parser, result, head, tail_parts })
        })
    }

    /// Solves what was put off, and writes the text.
    pub fn complete(&self, ChunkResult { mut results, unsolved, .. }: ChunkResult) -> Results {
        for unsolved in unsolved {
            self.with_solver(|solver| solver.finish(&unsolved, &mut results.answers));
            if let Some(kept) = results.maps.get_mut(unsolved.index)
                && !unsolved.is_transposed
            {
                *kept = unsolved.map;
            }
        }
        if let Some(format) = self.job.text {
            let Results { first, ref records, ref faults, .. } = results;
            let provenance = Provenance { first, records, faults };
            results.text = format.render(&self.job.rules.output, &results.answers, provenance);
        }
        results
    }

    /// Takes back the storage of results that have been delivered.
    pub fn recycle(&self, results: Results) {
        let storage = results.answers.images.storage;
        if !storage.is_empty() {
            locked(&self.spare_images).push(storage);
        }
    }
}
