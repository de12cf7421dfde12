//! The grids at an input's start that are exactly right, at the solver's speed.

use std::ops::ControlFlow;

use super::report::Report;
use super::validator::Validator;
use crate::grid::{Map, Record};
use crate::io::Input;
use crate::pipeline::{Job, Results};
use crate::problem::{Column, Columns, ExactForm};
use crate::solve::SizeRange;

/// Where the careful reader takes over, and the report on all before that.
#[derive(Default)]
pub(super) struct Accepted {
    pub report: Report,
    /// The bytes and lines up to the end of the last grid that was right, without those skipped.
    pub bytes: u64,
    pub lines: u64,
}

impl Validator {
    /// Reads from the offset `start`. Calls `observe` with the bytes of each batch, and those
    /// accepted so far.
    pub(super) fn accept_exact(
        &self,
        form: &ExactForm,
        (input, start): (Input, u64),
        observe: &dyn Fn(u64, u64),
    ) -> Accepted {
        let (mut accepted, limits, mut rules) =
            (Accepted::default(), &self.limits, self.rules.clone());
        // The solver would measure only the regions that pass a filter, and the limit is on all.
        let is_filtered = rules.question.selection().is_some_and(|it| *it != Default::default());
        if is_filtered && limits.deposit.is_some() || !form.is_plain() {
            return accepted;
        }
        rules.dialect.max_cells = self.most_cells();
        let columns = match limits.deposit {
            Some(_) => Columns::from_iter([Column::SizeRange, Column::OnlyWiderRanges]),
            None => Columns::default(),
        };
        let is_legal = |map: &Map| {
            limits.end_violations(map).next().is_none()
                && limits.gap_in_border(&map.grid).is_none()
                && limits.cells.violation(&rules.question, map).is_none()
        };
        let looks_at_cells = limits.has_one_target
            || limits.has_open_ends
            || limits.has_border
            || limits.cells != Default::default();
        let job = Job {
            columns,
            records: true,
            compact: true,
            exact: Some((form, start)),
            accepts: looks_at_cells.then_some(&is_legal as _),
            ..Job::new(&rules)
        };
        let outcome = job.run(input, &mut |results| {
            let taken = self.take_legal(results, &mut accepted.report);
            if let Some(last) = results.records[..taken].last() {
                let (bytes, lines) = length(form, last);
                (accepted.bytes, accepted.lines) =
                    (last.offset + bytes - start, last.line - 1 + lines);
            }
            observe(results.progress, accepted.bytes);
            let goes_on = taken == results.records.len();
            Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        });
        // Whatever ended the run, the careful reader meets it again and explains it.
        drop(outcome);
        accepted
    }

    /// Adds a batch's grids to the report as far as they are legal, and returns how many are.
    fn take_legal(&self, Results { records, answers, .. }: &Results, whole: &mut Report) -> usize {
        let (limits, mut report) = (&self.limits, Report::default());
        let room = self.most_grids().map_or(usize::MAX, |most| (most - whole.grids) as usize);
        for (index, (record, &value)) in records.iter().zip(&answers.values).enumerate().take(room)
        {
            let SizeRange { largest, smallest } = answers.size_ranges.get(index);
            if !limits.allows_size(record.rows, record.cols)
                || !limits.allows_region(largest)
                || limits.is_reachable && value.number().is_none()
            {
                break;
            }
            report.grids += 1;
            report.rows.include(record.rows);
            report.cols.include(record.cols);
            if largest > 0 {
                report.regions.include(largest);
                report.regions.include(smallest);
            }
            report.add_answer(value);
        }
        let taken = report.grids as usize;
        whole.absorb(report);
        taken
    }
}

/// The bytes and lines of a grid that was read exactly, and so has one byte for each cell.
fn length(form: &ExactForm, &Record { rows, cols, .. }: &Record) -> (u64, u64) {
    let (rows, cols) = (rows as u64, cols as u64);
    let (separator, quote) = (form.separator.len() as u64, form.quote.len() as u64);
    let cells = cols * (1 + 2 * quote + separator) - separator;
    if form.is_array {
        // Two brackets around each row and around all, and a comma or the line feed after each.
        return (rows * (cells + 3) + 2, 1);
    }
    let numbers = &[rows, cols][..form.header.form().numbers];
    let header: u64 = numbers.iter().map(|number| u64::from(number.ilog10()) + 2).sum();
    (header + rows * (cells + 1), rows + u64::from(header > 0))
}
