//! From grids to answers: the parser's sink.

use std::ops::Range;

use super::job::Job;
use super::results::Results;
use super::shard::Ownership;
use crate::grid::tiny_batch::TinyBatch;
use crate::grid::{Map, Record};
use crate::read::{GridBuilder, Halt, ParseError, ParseNotice, Sink};
use crate::solve::{Part, Parts, Seams, Solver, Unsolved};

/// The ordered stage leaves a grid of more words than this to the pool.
const MOST_WORDS_IN_ORDER: usize = 32;

/// What some bytes gave, before the grids are numbered and all of them are solved.
#[derive(Default)]
pub(super) struct ChunkResult {
    pub results: Results,
    /// Each with the index of the value that stands for it, or would.
    pub errors: Vec<(usize, ParseError)>,
    pub notices: Vec<ParseNotice>,
    pub unsolved: Vec<Unsolved>,
    pub cells: u64,
    pub has_a_target: bool,
    pub ownership: Ownership,
}

pub(super) enum Role<'a> {
    /// Knows where it is, and has the parts of the open grid.
    InOrder(&'a mut Parts),
    /// Reads from a guess. The first grid is set aside when it ends.
    Guessing(&'a mut Head),
}

/// The rows of a chunk that belong to the grid that was open at its start.
#[derive(Default)]
pub(super) struct Head {
    /// That grid, if it has ended.
    pub builder: Option<GridBuilder>,
    pub parts: Vec<Part>,
}

pub(super) struct Collector<'a> {
    job: &'a Job<'a>,
    solver: &'a mut Solver,
    role: Role<'a>,
    /// The offsets at which this shard's grids begin.
    own: Range<u64>,
    /// Whether a whole grid needs nothing but its answer and its record.
    is_plain: bool,
    result: ChunkResult,
}

impl<'a> Collector<'a> {
    pub fn new(job: &'a Job<'a>, solver: &'a mut Solver, role: Role<'a>, own: Range<u64>) -> Self {
        let (ends, dialect) = (job.rules.question.ends(), &job.rules.dialect);
        let places_marks = ends.from.or(ends.to).is_some()
            || dialect.alphabet.marks_start()
            || dialect.alphabet.fills_targets();
        let is_plain = matches!(role, Role::Guessing(_))
            && own == (0..u64::MAX)
            && !(places_marks || job.needs_whole_grids());
        Self { job, solver, role, own, is_plain, result: ChunkResult::default() }
    }

    pub fn finish(mut self) -> ChunkResult {
        self.solver.flush(&mut self.result.results.answers);
        self.result.has_a_target |= std::mem::take(&mut self.solver.batch.has_met_a_target);
        self.result
    }

    /// Moves the builder's rows to the parts of the open grid, where they can be reduced.
    pub fn hand_on(&mut self, builder: &mut GridBuilder) {
        if let Role::InOrder(parts) = &mut self.role {
            reduce(self.job, self.solver, builder, &mut |part| parts.add(part));
        }
    }

    #[inline(never)]
    fn grid_slow_path(&mut self, builder: &mut GridBuilder) -> Result<(), Halt> {
        if let (true, Role::Guessing(head)) = (builder.is_fragment, &mut self.role) {
            reduce(self.job, self.solver, builder, &mut |part| head.parts.push(part));
            let storage = builder.release_storage();
            head.builder = Some(std::mem::take(builder));
            builder.map.grid = storage;
            return Ok(());
        }
        let is_in_parts = builder.rows_handed_on > 0;
        if is_in_parts {
            self.hand_on(builder);
        }
        if !self.result.ownership.claim(&self.own, builder.place.offset) {
            self.drop_parts();
            return Ok(());
        }
        if let Err(error) =
            builder.place_ends(&self.job.rules.question.ends(), &self.job.rules.dialect.alphabet)
        {
            return self.error(error);
        }
        let joined = match &self.role {
            Role::InOrder(parts) if is_in_parts && self.job.needs_cells() => {
                Some(parts.map(&builder.map).map)
            }
            _ => None,
        };
        let whole = joined.as_ref().unwrap_or(&builder.map);
        if self.job.accepts.is_some_and(|accepts| !accepts(whole)) {
            return self.error(ParseError::of_grid(builder.place, "the grid is not legal"));
        }
        self.note(builder.record());
        self.result.has_a_target |= !builder.map.targets.is_empty();
        let ChunkResult { results: Results { answers, maps, .. }, unsolved, .. } = &mut self.result;
        let is_large = builder.map.grid.words().len() > MOST_WORDS_IN_ORDER;
        match &mut self.role {
            Role::InOrder(parts) if is_in_parts => {
                unsolved.extend(self.solver.join(parts, &builder.map, answers));
                if let Some(map) = joined {
                    parts.clear();
                    maps.last_mut().into_iter().zip([map]).for_each(|(kept, map)| *kept = map);
                }
            }
            Role::InOrder(_) if is_large && !self.job.is_serial => {
                unsolved.push(self.solver.put_off(builder.take_map(), answers));
            }
            _ => {
                self.solver.submit(&builder.map, answers);
                maps.last_mut().into_iter().for_each(|kept| kept.clone_from(&builder.map));
            }
        }
        Ok(())
    }

    fn drop_parts(&mut self) {
        if let Role::InOrder(parts) = &mut self.role {
            parts.clear();
        }
    }

    fn note(&mut self, record: Record) {
        self.result.cells += record.rows as u64 * record.cols as u64;
        if self.job.keeps_records() {
            self.result.results.records.push(record);
        }
        if self.job.maps {
            self.result.results.maps.push(Map::default());
        }
    }
}

/// Replaces the builder's rows by parts, where the job and the solver allow that.
pub(super) fn reduce(
    job: &Job,
    solver: &mut Solver,
    builder: &mut GridBuilder,
    each: &mut dyn FnMut(Part),
) {
    let above = builder.is_fragment || builder.rows_handed_on > 0;
    let seams = Seams { above, below: builder.is_open() };
    let rows = &builder.map.grid;
    if job.needs_whole_grids() && !job.may_transpose(rows.cols()) {
        return;
    }
    let mut lacks_cells = job.needs_cells() && rows.rows() > 0;
    let is_reduced = solver.reduce(rows, seams, &mut |part| {
        lacks_cells &= !matches!(part, Part::Transposed(_));
        each(part);
    });
    if is_reduced {
        if lacks_cells {
            each(Part::transposed(job.level, rows));
        }
        builder.hand_on();
    }
}

impl Sink for Collector<'_> {
    fn grid(&mut self, builder: &mut GridBuilder) -> Result<(), Halt> {
        if !self.is_plain || builder.is_fragment {
            return self.grid_slow_path(builder);
        }
        self.note(builder.record());
        self.result.has_a_target |= !builder.map.targets.is_empty();
        self.solver.submit(&builder.map, &mut self.result.results.answers);
        Ok(())
    }

    fn tiny_batch(&mut self) -> Option<&mut TinyBatch> {
        (self.is_plain && self.solver.takes_lanes).then_some(&mut self.solver.batch)
    }

    fn take_tiny_grids(&mut self) {
        if self.job.keeps_records() {
            self.result.results.records.extend(self.solver.tiny_records());
        }
        self.result.cells += self.solver.submit_tiny(&mut self.result.results.answers);
    }

    fn error(&mut self, error: ParseError) -> Result<(), Halt> {
        // After a guess, an error may be the guess's. The ordered stage reads the chunk again.
        if matches!(self.role, Role::Guessing(_)) {
            return Err(Halt);
        }
        self.drop_parts();
        let (index, offset) = (self.result.results.answers.values.len(), error.place.offset);
        if !self.job.keep_going {
            // A later shard's fault is that shard's to report.
            if !self.result.ownership.has_overshot {
                self.result.errors.push((index, error));
            }
            return Err(Halt);
        }
        if self.result.ownership.claim(&self.own, offset) {
            self.result.errors.push((index, error));
            self.note(Record { offset, ..Record::default() });
            self.result.results.answers.add_bad_grid();
        }
        Ok(())
    }

    fn notice(&mut self, notice: ParseNotice) {
        self.result.notices.push(notice);
    }
}
