//! A `.npy` stack has only one form, so the solvers' reader serves, and the limits are left to judge.

use std::io;
use std::ops::ControlFlow;

use super::batch::{ReadGrid, ReadGrids};
use super::content;
use super::report::Report;
use super::validator::Validator;
use crate::error::{Error, counted};
use crate::grid::CompactMap;
use crate::io::Input;
use crate::io::scanner::LineColumn;
use crate::pipeline::{Job, Results};

impl Validator {
    pub(super) fn validate_npy(
        &self,
        input: Input,
        on_progress: &dyn Fn(u64),
    ) -> io::Result<Report> {
        let (job, mut whole) = (
            Job {
                maps: true,
                records: true,
                compact: true,
                keep_going: true,
                ..Job::new(&self.rules)
            },
            Report::default(),
        );
        let outcome = job.run(input, &mut |results| {
            on_progress(results.progress);
            whole.absorb(content::judge(self, self.grids_of(results)));
            Ok(ControlFlow::Continue(()))
        });
        match outcome {
            Err(Error::Read { source, .. }) => return Err(source),
            Err(other) => return Err(io::Error::other(other)),
            Ok(_) => {}
        }
        Ok(whole)
    }

    fn grids_of(&self, results: &mut Results) -> ReadGrids {
        let ReadGrids { mut records, mut report } = ReadGrids::default();
        let (limits, mut faults) = (&self.limits, results.faults.iter());
        let grids = results.maps.drain(..).enumerate();
        for (number, (index, map)) in (results.first.unwrap_or(0) + 1..).zip(grids) {
            // With no lines to go by, the grid's number keeps the violations in order.
            let opening = LineColumn { line: 0, column: number };
            report.grids += 1;
            if let Some(most) = self.most_grids().filter(|&most| number == most + 1) {
                report.add(
                    opening,
                    Some(number),
                    &format!("an input may have only {}", counted(most, "grid")),
                );
            }
            if results.answers.is_bad(index) {
                let cause = faults.next().map(|fault| match &fault.hint {
                    Some(hint) => format!("{}; {hint}", fault.cause),
                    None => fault.cause.to_string(),
                });
                report.add(opening, Some(number), &cause.unwrap_or_default());
                continue;
            }
            let cells = CompactMap::of(map, &results.records[index]);
            let (rows, cols) = cells.size();
            report.rows.include(rows);
            report.cols.include(cols);
            if !limits.allows_size(rows, cols) {
                report.add(
                    opening,
                    Some(number),
                    &format!("a size of {rows} by {cols} is out of bounds"),
                );
            }
            records.push(ReadGrid { number, opening, spacing: None, cells });
        }
        ReadGrids { records, report }
    }
}
