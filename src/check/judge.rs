//! A program's output against a problem's answers, however they are worded.
//!
//! Each answer is written out and compared token by token. A route is left open in that text, and
//! the program's own is walked.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::compare::{Comparer, Comparison, Complaint, Mismatch, SHOWN_BYTES, is_space};
use super::difference::{Difference, output_limit};
use super::pick::{Picked, Picker};
use super::route::walk;
use crate::error::{Error, printable};
use crate::grid::{Connectivity, Map};
use crate::io::{Input, can_reread};
use crate::pipeline::{Job, Results};
use crate::problem::{Column, Columns, Rules};
use crate::simd::Level;
use crate::solve::{Answers, Solver, Value};
use crate::write::answers::{AnswerFormat, write_worded};
use crate::write::wording::{CaseNumber, Wording};

/// Stands for a route. No template holds it, since it is not UTF-8.
const ROUTE: u8 = 0xff;

/// Messages show this many characters of an answer.
const SHOWN_ANSWER: usize = 60;

/// One right output for these maps: what `solve` prints.
pub(crate) fn right_output(rules: &Rules, maps: &[Map]) -> Vec<u8> {
    let mut output = Vec::new();
    write_worded(&rules.output, &Solver::new(rules).answers(maps), Some(0), &mut output);
    output
}

/// Where to cut off a program that owes the answers to so many grids, of so many cells in all.
pub(crate) fn output_limit_for(rules: &Rules, grids: u64, cells: u64) -> u64 {
    let form = &rules.output;
    let has_distances = form.columns().has(Column::Distances);
    let digits = if has_distances { u64::from(cells.max(1).ilog10()) } else { 0 };
    let separator = form.sizes_separator.len() as u64;
    let bytes_a_cell = if form.has_a_list() { 4 + digits + separator } else { 0 };
    output_limit(2 * grids * form.expansion() as u64) + bytes_a_cell * cells
}

/// Where an output for these maps first goes wrong.
pub(crate) fn judge(rules: &Rules, maps: &[Map], output: &[u8]) -> Option<Difference> {
    let mut judge = Judge::new(rules, output);
    let answers = Solver::for_columns(rules, judge.columns(), Level::new()).answers(maps);
    judge.take(&answers, maps, None);
    Difference::of(judge.comparer.finish().expect("memory can be read"))
}

/// A program's output, as it streams by.
pub(crate) struct Judge<'a> {
    rules: &'a Rules,
    comparer: Comparer<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(rules: &'a Rules, output: impl Read + 'a) -> Self {
        Self { rules, comparer: Comparer::new(output) }
    }

    /// Solves the grids at `path`, which `open` opens, and shows each batch to `observe`. Gives the
    /// first grid whose answer is wrong.
    pub fn take_input(
        &mut self,
        path: &Path,
        open: &dyn Fn() -> Input<'static>,
        observe: &mut dyn FnMut(&Results),
    ) -> Result<Option<Picked>, Error> {
        // Keeping many small maps costs more than solving them, so gridmill's own routes go first.
        if self.walks() && can_reread(path) && !self.rules.limits.single {
            let mut is_same = true;
            Job { text: Some(AnswerFormat::Worded), ..Job::new(self.rules) }.run(
                open(),
                &mut |results| {
                    is_same =
                        self.comparer.skip_if_same(&results.text, results.answers.values.len());
                    is_same.then(|| observe(results));
                    Ok(if is_same { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
                },
            )?;
            if is_same {
                return Ok(None);
            }
        }
        let (job, mut picked) = (Picker::new(self.rules, path).job(), None);
        let job = Job {
            columns: self.columns(),
            text: (!self.walks()).then_some(AnswerFormat::Worded),
            maps: job.maps || self.walks(),
            ..job
        };
        job.run(open(), &mut |results| {
            let (first, grids) = (results.first.unwrap_or(0), results.answers.values.len());
            let known = (self.comparer.so_far.grids - first).min(grids as u64) as usize;
            if first + known as u64 >= self.comparer.so_far.grids {
                observe(results);
            }
            match job.text.is_some() {
                true => self.take(&results.answers, &results.maps, Some(&results.text)),
                false => self.take_from(known, &results.answers, &results.maps),
            }
            if let (None, Some(mismatch)) = (&picked, &self.comparer.so_far.first_mismatch) {
                picked = Picker::pick(results, mismatch.grid - 1);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(picked)
    }

    /// Counts what is left of the output.
    pub fn finish(self) -> io::Result<Comparison> {
        self.comparer.finish()
    }

    fn walks(&self) -> bool {
        self.rules.output.columns().has(Column::Route)
    }

    /// The solver's own route is of no use here.
    fn columns(&self) -> Columns {
        self.rules.output.columns().without(Column::Route)
    }

    fn take(&mut self, answers: &Answers, maps: &[Map], text: Option<&[u8]>) {
        if text.is_some_and(|text| self.comparer.skip_if_same(text, answers.values.len())) {
            return;
        }
        match self.rules.output.is_a_bare_number() {
            true => self.comparer.compare(&answers.values),
            false => self.take_from(0, answers, maps),
        }
    }

    /// Only walking needs the maps.
    fn take_from(&mut self, first: usize, answers: &Answers, maps: &[Map]) {
        let (wording, mut text) = (Wording::new(&self.rules.output), Vec::new());
        let has_fixed_tokens = self.rules.output.has_fixed_tokens();
        let comparer = &mut self.comparer;
        for (index, &expected) in answers.values.iter().enumerate().skip(first) {
            comparer.so_far.grids += 1;
            if comparer.so_far.is_out_of_step {
                comparer.so_far.unjudged += 1;
                continue;
            }
            let (grid, mut is_wrong) = (comparer.so_far.grids, false);
            text.clear();
            wording.one(answers, index, &CaseNumber::new(grid), Some(ROUTE), &mut text);
            for (rank, token) in tokens(&text).enumerate() {
                let (line, verdict) = match maps.get(index).filter(|_| token.contains(&ROUTE)) {
                    Some(map) => take_route(comparer, token, map, self.rules, expected),
                    None => {
                        let line = comparer.next_token(token.len().max(SHOWN_BYTES));
                        (
                            line,
                            self.rules
                                .output
                                .is_same(&comparer.token, token)
                                .then_some(())
                                .ok_or(None),
                        )
                    }
                };
                let Err(of_route) = verdict else { continue };
                let is_lost = of_route.is_none() && line.is_some() && !has_fixed_tokens;
                if comparer.so_far.first_mismatch.is_none() {
                    let complaint = of_route.map_or_else(|| wanted(token, &text), Complaint::Route);
                    let got = line.map(|line| comparer.shown_token(line));
                    comparer.so_far.first_mismatch =
                        Some(Mismatch { grid, expected, got, complaint: Some(complaint) });
                }
                let so_far = &mut comparer.so_far;
                match (std::mem::replace(&mut is_wrong, true), line, rank) {
                    (true, ..) => {}
                    (false, None, 0) => so_far.missing += 1,
                    (false, ..) => so_far.wrong += 1,
                }
                so_far.is_out_of_step |= is_lost;
                if so_far.is_out_of_step || line.is_none() {
                    break;
                }
            }
        }
    }
}

/// Reads what should be `token`, which holds a route, and gives its line. The error says what is
/// wrong with the route, if one is there.
fn take_route(
    comparer: &mut Comparer,
    token: &[u8],
    map: &Map,
    rules: &Rules,
    steps: Value,
) -> (Option<u64>, Result<(), Option<String>>) {
    // A route of more letters visits a cell twice.
    let most = token.len() + 2 * map.grid.rows() * map.grid.cols() + SHOWN_BYTES;
    let (line, mut got) = (comparer.next_token(most), Cow::from(&comparer.token));
    let form = &rules.output;
    // With eight neighbours, only case tells the step `ur` from the two steps `UR`.
    if form.ignores_case && rules.connectivity == Connectivity::Four {
        got.to_mut().make_ascii_uppercase();
    }
    let at = memchr::memchr(ROUTE, token).unwrap_or(0);
    let (before, after) = (&token[..at], &token[at + 1..]);
    let letters = got.get(at..got.len().saturating_sub(after.len())).filter(|letters| {
        form.is_same(&got[..at], before) && form.is_same(&got[at + letters.len()..], after)
    });
    let verdict = match line.and(letters).zip(steps.number()) {
        _ if got.len() > most => {
            Err(Some(format!("is far too long: the shortest has {steps} steps")))
        }
        Some((letters, steps)) => walk(map, rules.neighbourhood(), letters, steps).map_err(Some),
        None => Err(None),
    };
    (line, verdict)
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|token| !token.is_empty())
}

/// `token` is the one of `answer` that the output lacks.
fn wanted(token: &[u8], answer: &[u8]) -> Complaint {
    let shown = |text: &[u8]| {
        let words: Vec<&[u8]> = tokens(text).take(SHOWN_ANSWER).collect();
        let text = words.join(&b' ');
        let parts: Vec<_> = text.split(|&byte| byte == ROUTE).map(printable).collect();
        let text = parts.join("{route}");
        let cut = text.char_indices().nth(SHOWN_ANSWER);
        cut.map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
    };
    Complaint::Token { token: shown(token), answer: shown(answer) }
}
