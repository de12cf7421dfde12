//! One grid out of an input, with its place and its answer.
//!
//! Keeping every grid's cells in case one is wanted slows the solver down. So for a file that can be
//! read again only places are kept, and the one grid is read a second time from its own.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;

use crate::error::Error;
use crate::grid::{CompactMap, Record};
use crate::io::{Input, Opened, can_reread};
use crate::pipeline::{Job, Results};
use crate::problem::{Format, Grids, Rules};
use crate::solve::Value;

pub(crate) struct Picked {
    /// From 0.
    pub index: u64,
    pub record: Record,
    pub answer: Value,
    pub format: Option<Format>,
    /// `None` until [`Picker::cells`] has fetched them.
    map: Option<CompactMap>,
}

pub(crate) struct Picker<'a> {
    rules: &'a Rules,
    /// The input, if it can be read twice.
    file: Option<&'a Path>,
}

impl<'a> Picker<'a> {
    pub fn new(rules: &'a Rules, path: &'a Path) -> Self {
        Self { rules, file: can_reread(path).then_some(path) }
    }

    /// A job whose answers [`Self::pick`] can take.
    pub fn job(&self) -> Job<'a> {
        Job { records: true, maps: self.file.is_none(), compact: true, ..Job::new(self.rules) }
    }

    /// Grid `index` (from 0) of the input, if it is in this batch.
    pub fn pick(results: &mut Results, index: u64) -> Option<Picked> {
        let at = usize::try_from(index.checked_sub(results.first?)?).ok()?;
        let (&answer, &record) = results.answers.values.get(at).zip(results.records.get(at))?;
        let format = results.dialect.map(|found| found.format);
        Some(Picked {
            index,
            record,
            answer,
            format,
            map: results.maps.get_mut(at).map(|map| CompactMap::of(std::mem::take(map), &record)),
        })
    }

    /// Reads up to grid `index`, showing each batch to `observe`. If the input has no such grid,
    /// gives the number that it has.
    pub fn find(
        job: &Job,
        input: Input,
        index: u64,
        mut observe: impl FnMut(&Results),
    ) -> Result<Result<Picked, u64>, Error> {
        let mut picked = None;
        let outcome = job.run(input, &mut |results| {
            observe(results);
            picked = Self::pick(results, index);
            Ok(if picked.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        // A fault after the grid is of no concern.
        picked.map_or_else(|| outcome.map(|totals| Err(totals.grids)), |picked| Ok(Ok(picked)))
    }

    /// Reads on to an archive's checksum, which comes after any grid that was found early. Frames
    /// that are decoded one by one each have their own, and a pipe is gone.
    pub fn verify_archive(&self) -> io::Result<()> {
        match self.file.map(|path| Input::path(path).open(false)).transpose()? {
            Some(Opened::Stream(mut stream)) if stream.is_archive => stream.drain(),
            _ => Ok(()),
        }
    }

    /// The grid itself; `None` if its file no longer has it.
    pub fn cells(&self, picked: &mut Picked) -> Option<CompactMap> {
        let Some(path) = self.file else { return picked.map.take() };
        let job = Job { maps: true, ..self.job() };
        let read = |job: &Job, input, index| {
            let again = Self::find(job, input, index, |_| {}).ok()?.ok()?;
            let size = |record: Record| (record.rows, record.cols);
            let is_same =
                size(again.record) == size(picked.record) && again.answer == picked.answer;
            again.map.filter(|_| is_same)
        };
        // An archive has no such offset, and some layouts cannot be told from the middle.
        let from_its_place = || {
            picked.format.filter(|&format| format != Format::Npy)?;
            let mut file = File::open(path).ok()?;
            file.seek(SeekFrom::Start(picked.record.offset)).ok()?;
            let mut rules = self.rules.clone();
            rules.dialect.skip_lines = Some(0);
            rules.dialect.layout.grids = Grids::UntilEnd;
            read(&Job { rules: &rules, ..job.clone() }, Input::reader(file), 0)
        };
        from_its_place().or_else(|| read(&job, Input::path(path), picked.index))
    }
}
