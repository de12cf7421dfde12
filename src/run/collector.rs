//! From grids to answers: the parser's sink.

use std::ops::Range;

use super::{Answers, BAD_GRID, Job, Record};
use crate::alphabet::Cell;
use crate::count::{Band, Seams, Tally};
use crate::format::{Flaw, Halt, Remark, Sheet, Sink};
use crate::lanes::Tray;
use crate::map::Map;
use crate::problem::{Problem, Solver, Value};
use crate::rules::Coordinates;
use crate::turn;

/// The ordered stage leaves a grid of more words than this to the pool.
const MOST_WORDS_IN_ORDER: usize = 32;

/// Answers that are not final yet.
#[derive(Default)]
pub(super) struct Harvest {
    pub answers: Answers,
    /// Each with the index of the value that stands for it, or would.
    pub flaws: Vec<(usize, Flaw)>,
    pub remarks: Vec<Remark>,
    /// Large grids still to be solved, each with the index of its value.
    pub unsolved: Vec<(usize, Map)>,
    pub cells: u64,
    pub has_a_target: bool,
    /// Grids passed over because they lie before this shard.
    pub passed: u64,
    /// Whether a grid of a later shard has been seen.
    pub has_overshot: bool,
}

pub(super) enum Role<'a> {
    /// Knows where it is. The tally counts the open grid's rows that were handed on.
    InOrder(&'a mut Tally),
    /// Reads from a guess. The first grid is set aside when it ends.
    Guessing(&'a mut Head),
}

/// The part of a chunk that belongs to the grid that was open at its start.
#[derive(Default)]
pub(super) struct Head {
    /// That grid, if it has ended.
    pub sheet: Option<Sheet>,
    pub bands: Vec<Band>,
}

pub(super) struct Collector<'a> {
    job: &'a Job<'a>,
    solver: &'a mut Solver,
    role: Role<'a>,
    /// The offsets at which this shard's grids begin.
    own: Range<u64>,
    /// Whether a whole grid needs nothing but its answer.
    is_plain: bool,
    harvest: Harvest,
}

impl<'a> Collector<'a> {
    pub fn new(job: &'a Job<'a>, solver: &'a mut Solver, role: Role<'a>, own: Range<u64>) -> Self {
        let rules = job.rules;
        let places_marks = rules.from.or(rules.to).is_some()
            || rules.alphabet.characters(Cell::Start).next().is_some();
        let is_plain = matches!(role, Role::Guessing(_))
            && own == (0..u64::MAX)
            && !(places_marks || job.keeps_records() || job.keeps_maps());
        Self { job, solver, role, own, is_plain, harvest: Harvest::default() }
    }

    pub fn finish(mut self) -> Harvest {
        self.solver.flush(&mut self.harvest.answers.values);
        self.harvest.has_a_target |= std::mem::take(&mut self.solver.has_met_a_target);
        self.harvest
    }

    /// Counts or turns the sheet's rows, so that they need not be kept as they are.
    pub fn hand_on(&mut self, sheet: &mut Sheet) {
        if let Role::InOrder(tally) = &mut self.role {
            summarise(self.job, self.solver, sheet, |band| tally.add(band));
        }
    }

    #[inline(never)]
    fn grid_with_care(&mut self, sheet: &mut Sheet) -> Result<(), Halt> {
        if let (true, Role::Guessing(head)) = (sheet.is_fragment, &mut self.role) {
            summarise(self.job, self.solver, sheet, |band| head.bands.push(band));
            let storage = sheet.release_storage();
            head.sheet = Some(std::mem::take(sheet));
            sheet.map.grid = storage;
            return Ok(());
        }
        let is_in_pieces = sheet.rows_handed_on > 0;
        if is_in_pieces {
            self.hand_on(sheet);
        }
        let counted =
            (is_in_pieces && self.job.rules.problem == Problem::Count).then(|| self.take_tally());
        if !self.owns(sheet.place.offset) {
            return Ok(());
        }
        if let Err(flaw) = self.place_marks(sheet) {
            return self.flaw(flaw);
        }
        let (rows, cols, place) = (sheet.rows(), sheet.cols(), sheet.place);
        self.note(Record { rows, cols, offset: place.offset, line: place.line });
        self.harvest.has_a_target |= !sheet.map.targets.is_empty();
        let is_for_the_pool = matches!(self.role, Role::InOrder(_))
            && !self.job.is_serial
            && sheet.map.grid.words().len() > MOST_WORDS_IN_ORDER;
        let Harvest { answers, unsolved, .. } = &mut self.harvest;
        if let Some(deposits) = counted {
            answers.values.push(deposits as Value);
        } else if is_in_pieces || is_for_the_pool {
            unsolved.push((answers.values.len(), sheet.take_map()));
            answers.values.push(0);
        } else {
            self.solver.submit(&sheet.map, &mut answers.values);
            if let Some(kept) = answers.maps.last_mut() {
                kept.clone_from(&sheet.map);
            }
        }
        Ok(())
    }

    fn take_tally(&mut self) -> u64 {
        match &mut self.role {
            Role::InOrder(tally) => tally.take_deposits(),
            Role::Guessing(_) => 0,
        }
    }

    fn owns(&mut self, offset: u64) -> bool {
        self.harvest.passed += u64::from(offset < self.own.start);
        self.harvest.has_overshot |= offset >= self.own.end;
        self.own.contains(&offset)
    }

    fn note(&mut self, record: Record) {
        self.harvest.cells += record.rows as u64 * record.cols as u64;
        if self.job.keeps_records() {
            self.harvest.answers.records.push(record);
        }
        if self.job.keeps_maps() {
            self.harvest.answers.maps.push(Map::default());
        }
    }

    /// Applies `--from` and `--to`, and checks the start mark.
    fn place_marks(&self, sheet: &mut Sheet) -> Result<(), Flaw> {
        let (rules, rows, cols, place) = (self.job.rules, sheet.rows(), sheet.cols(), sheet.place);
        let inside = |at: Coordinates, option: &str| {
            at.within(rows, cols).ok_or_else(|| {
                let cause =
                    format!("{option} {},{} lies outside this {rows}x{cols} map", at.0, at.1);
                Flaw::of_grid(place, cause).hint("rows and columns count from 0")
            })
        };
        if let Some(from) = rules.from {
            sheet.map.start = inside(from, "--from")?;
        }
        if let Some(to) = rules.to {
            let to = inside(to, "--to")?;
            sheet.map.targets.clear();
            sheet.map.targets.add(to, cols);
        }
        if sheet.starts != 1 && rules.alphabet.characters(Cell::Start).next().is_some() {
            let how_many = if sheet.starts == 0 { "no start" } else { "more than one start" };
            let marks: String = rules.alphabet.characters(Cell::Start).collect();
            let cause =
                format!("the map has {how_many}; --start '{marks}' must occur exactly once");
            return Err(Flaw::of_grid(place, cause));
        }
        Ok(())
    }
}

/// Replaces the sheet's rows by something smaller, where the job allows that.
pub(super) fn summarise(job: &Job, solver: &mut Solver, sheet: &mut Sheet, each: impl FnMut(Band)) {
    match job.rules.problem {
        _ if job.keeps_maps() => {}
        Problem::Count => {
            let above = sheet.is_fragment || sheet.rows_handed_on > 0;
            solver.counter.bands(&sheet.map.grid, Seams { above, below: sheet.is_open() }, each);
            sheet.hand_on();
        }
        Problem::Path if turn::is_narrow(sheet.cols()) => sheet.turn_rows(job.level),
        Problem::Path => {}
    }
}

impl Sink for Collector<'_> {
    #[inline(always)]
    fn grid(&mut self, sheet: &mut Sheet) -> Result<(), Halt> {
        if !self.is_plain || sheet.is_fragment {
            return self.grid_with_care(sheet);
        }
        self.harvest.cells += sheet.rows() as u64 * sheet.cols() as u64;
        self.harvest.has_a_target |= !sheet.map.targets.is_empty();
        self.solver.submit(&sheet.map, &mut self.harvest.answers.values);
        Ok(())
    }

    #[inline(always)]
    fn tiny_grids(&mut self, fill: impl FnOnce(&mut Tray)) {
        if self.is_plain {
            self.harvest.cells +=
                self.solver.submit_on_tray(&mut self.harvest.answers.values, fill);
        }
    }

    fn flaw(&mut self, flaw: Flaw) -> Result<(), Halt> {
        // After a guess, a flaw may be the guess's. The ordered stage reads the chunk again.
        if matches!(self.role, Role::Guessing(_)) {
            return Err(Halt);
        }
        self.take_tally();
        let (index, offset) = (self.harvest.answers.values.len(), flaw.place.offset);
        if !self.job.keep_going {
            // A later shard's fault is that shard's to report.
            if !self.harvest.has_overshot {
                self.harvest.flaws.push((index, flaw));
            }
            return Err(Halt);
        }
        if self.owns(offset) {
            self.harvest.flaws.push((index, flaw));
            self.note(Record { offset, ..Record::default() });
            self.harvest.answers.values.push(BAD_GRID);
        }
        Ok(())
    }

    fn remark(&mut self, remark: Remark) {
        self.harvest.remarks.push(remark);
    }
}
