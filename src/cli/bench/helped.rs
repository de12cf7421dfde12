//! `gridmill bench` with a reference: it takes gridmill's place, both as the judge and in the table.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::{BenchArgs, sources};
use crate::bench::Timing;
use crate::cli::console::Console;
use crate::cli::failure::{FOUND_WRONG, Failure, conclude, shown};
use crate::cli::helpers::{Helpers, on_input, too_slow};
use crate::cli::source;
use crate::error::{counted, printable};
use crate::generate::{Scale, Sequence};
use crate::process::{Ending, Program, RunError};
use crate::stress::{Case, Expected, GridList, InputSpace, Oracle};

/// Without a file, the first of the problem's extremes are measured.
const INPUTS: u64 = 4;

/// A program's name, and its times or what is wrong with it.
type Row = (String, Result<Timing, String>);

impl BenchArgs {
    pub(super) fn run_helped(&self, space: &InputSpace) -> Result<ExitCode, Failure> {
        let (reference, checker) = (self.reference.as_deref(), self.checker.as_deref());
        let helpers = Helpers { reference, checker, ..Helpers::default() };
        helpers.must_suffice(space)?;
        self.work.start_pool()?;
        let console = Console::new(self.work.quiet);
        let to_build = self.vs.iter().filter(|it| it.source().is_some()).count();
        let trust = source::trust(self.trust, to_build.max(1), &console)?;
        let oracle = helpers.build(space, trust)?;
        let read = |path: &Path| source::read_for(path, space);
        let (externals, _builds) =
            match sources::build(&self.vs, space.run(), &read, self.limits(), trust)? {
                Ok(built) => built,
                Err(status) => return Ok(status.into()),
            };
        let (mut text, mut tables, mut status) = (String::new(), Vec::new(), 0);
        for number in 0..if self.file.is_some() { 1 } else { INPUTS } {
            let mut made = tempfile::NamedTempFile::new().map_err(RunError::from)?;
            let (name, path, mut case) = match &self.file {
                Some(path) => (shown(path), path.clone(), space.load(path)?.0),
                None => {
                    let case = space.case(extreme(space, self.seed, number), None);
                    case.exact_text().and_then(|it| made.write_all(&it)).map_err(RunError::from)?;
                    (format!("extreme {}", number + 1), made.path().into(), case)
                }
            };
            case.consult(&oracle, &|| false).map_err(on_input(name.as_ref()))?;
            if let Some(Expected::Unknown) = case.expected {
                return Err(on_input(name.as_ref())(too_slow()));
            }
            let own = oracle.reference.iter().zip(reference);
            let own = own.map(|(helper, source)| (shown(source), helper.program().clone()));
            let others =
                externals.iter().map(|it| (printable(&it.text), it.program(&path, self.limits())));
            let row = |(name, program)| Ok((name, self.time(program, &path, &case, &oracle)?));
            let rows = own.chain(others).map(row).collect::<Result<Vec<Row>, Failure>>()?;
            if rows.iter().any(|row| row.1.is_err()) {
                status = FOUND_WRONG;
            }
            let (rows_of_grid, cols) = case.held.largest();
            let grids = counted(case.grids(), "grid");
            text += &format!("\n{name}: {grids}, up to {rows_of_grid} by {cols}\n{}", table(&rows));
            let row = |(name, result): &Row| match result {
                Ok(timing) => {
                    json!({"name": name, "median_s": timing.median, "times_s": timing.times})
                }
                Err(fault) => json!({"name": name, "fault": fault}),
            };
            tables.push(json!({"input": name, "rows": rows.iter().map(row).collect::<Vec<_>>()}));
        }
        let runs = counted(self.runs, "run");
        let text = match self.json {
            true => format!(
                "{}\n",
                json!({"problem": self.name(), "seed": self.seed, "inputs": tables})
            ),
            false => format!(
                "{}: median of {runs}, and its ratio to the reference's\n{text}",
                self.name()
            ),
        };
        conclude(&text, status)
    }

    /// Every run is judged, and the first only warms up.
    fn time(
        &self,
        mut program: Program,
        input: &Path,
        case: &Case,
        oracle: &Oracle,
    ) -> Result<Result<Timing, String>, Failure> {
        program.limits.output = Some(1 << 28);
        let mut times = Vec::new();
        for _ in 0..=self.runs {
            let (file, mut output) = (File::open(input).map_err(Failure::at(input))?, Vec::new());
            let outcome = program.run(file, &mut output, &|| false)?;
            match outcome.ending {
                Ending::Status(0) => times.push(outcome.elapsed),
                Ending::Cancelled => return Err(Failure::Interrupted),
                ending => return Ok(Err(ending.to_string())),
            }
            if let Some(objection) = case.objection(oracle, &output, &|| false)? {
                return Ok(Err(format!("wrong answer: {}", objection.words)));
            }
        }
        Ok(Ok(Timing::of(&times[1..]).expect("there is at least one run")))
    }
}

fn extreme(space: &InputSpace, seed: u64, number: u64) -> GridList {
    match space {
        InputSpace::Maps(recipe, _) => {
            GridList::Maps(vec![Sequence::new(recipe, seed).extreme(number)])
        }
        InputSpace::Described(maker) => {
            GridList::Described(vec![maker.make(seed, number, Scale::Extreme(2 * number))])
        }
    }
}

fn table(rows: &[Row]) -> String {
    let width = rows.iter().map(|row| row.0.width()).max().unwrap_or(0);
    let first = rows.first().and_then(|row| row.1.as_ref().ok()).map_or(f64::NAN, |it| it.median);
    let line = |(name, result): &Row| {
        let figures = match result {
            Ok(Timing { median, .. }) => {
                format!("{:>10.1} ms  {:>8.2}", 1e3 * median, median / first)
            }
            Err(fault) => fault.clone(),
        };
        format!("  {name}{}  {figures}\n", " ".repeat(width - name.width()))
    };
    rows.iter().map(line).collect()
}
