//! `gridmill validate`

mod described;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::console::{Console, Progress};
use super::failure::{FOUND_WRONG, Failure, conclude};
use super::files::{STANDARD, place, total_size};
use super::helpers::{TRUST_HELP, VALIDATOR_HELP};
use super::input::{input, open};
use super::kattis::{self, CASE_SENSITIVE, ConstraintsArg, SPACE_SENSITIVE};
use super::options::{RuleArgs, SkipArgs, WorkArgs};
use super::problems::PROBLEM_HELP;
use super::shape::BoundArgs;
use crate::error::counted;
use crate::io::can_reread;
use crate::io::folder::{Otherwise, inputs_in};
use crate::problem::ProblemArg;
use crate::validate::{Extent, LISTED, Report, Validator};

#[derive(Args)]
#[command(mut_arg("grid_format", |option| option.help("How grids must be written [default: text for count, either for path]")))]
#[command(mut_arg("header", |option| option.help("What must stand above each text grid [default: rows-cols]")))]
#[command(after_help = "Examples:
  gridmill validate count data/deposits.in
  gridmill gen path --grids 1000 | gridmill validate path
  gridmill gen path --single --rows 500 | gridmill validate path --single --rows 1..1000")]
pub(super) struct ValidateArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    problem: ProblemArg,

    /// Inputs, or folders of .in files [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Be a problem package's input validator: unpack nothing, and end with status 42 if valid and 43 if not
    #[arg(long)]
    kattis: bool,

    #[arg(long, value_name = "SOURCE", help = VALIDATOR_HELP)]
    validator: Option<PathBuf>,

    #[arg(long, help = TRUST_HELP)]
    trust: bool,

    #[command(flatten)]
    _constraints: ConstraintsArg,

    #[command(flatten)]
    bounds: BoundArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    skip: SkipArgs,

    #[command(flatten)]
    work: WorkArgs,
}

impl ValidateArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let has_options = self.rules != RuleArgs::default() || self.skip != SkipArgs::default();
        if let Some(description) = self.problem.description(has_options)? {
            return self.run_described(description);
        } else if self.validator.is_some() {
            let why = "validate takes --validator only for a problem without a question";
            return Err(Failure::Message(why.into()));
        }
        let rules = self.skip.apply(self.rules.rules(&self.problem)?);
        let validator = Validator::new(rules, &self.bounds.bounds())?;
        let inputs = self.inputs()?;
        self.work.start_pool()?;

        let console =
            Console::new(self.work.quiet).with_progress(Progress::Bytes(total_size(&inputs)));
        let (mut whole, mut invalid_files, mut text) = (Report::default(), 0, String::new());
        for path in &inputs {
            let report = match self.validate(&validator, path, &console) {
                Ok(report) => report,
                Err(error) => {
                    console.suspend(|| io::stdout().write_all(text.as_bytes())).ok();
                    return Err(Failure::at(path)(error));
                }
            };
            for violation in report.listed.iter().take(LISTED - whole.listed.len()) {
                let (line, column) = (violation.place.line, violation.place.column);
                let grid = violation.grid.map(|grid| format!("grid {grid}: ")).unwrap_or_default();
                let column = if line == 0 { String::new() } else { format!(":{column}") };
                text += &format!("{}{column}: {grid}{}\n", place(path, line), violation.cause);
            }
            invalid_files += usize::from(report.violations > 0);
            whole.absorb(report);
        }
        drop(console);
        text += &verdict(
            [whole.grids, whole.violations, whole.listed.len() as u64],
            invalid_files,
            inputs.len(),
        );
        text += &bounds_reached(&whole, &validator);
        self.conclude(&text, whole.violations)
    }

    fn conclude(&self, text: &str, violations: u64) -> Result<ExitCode, Failure> {
        conclude(
            text,
            match (self.kattis, violations) {
                (false, 0) => 0,
                (false, _) => FOUND_WRONG,
                (true, 0) => kattis::GOOD,
                (true, _) => kattis::BAD,
            },
        )
    }

    fn inputs(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut inputs = Vec::new();
        let is_a_flag =
            |path: &Path| [CASE_SENSITIVE, SPACE_SENSITIVE].map(Path::new).contains(&path);
        for path in self.files.iter().filter(|path| !(self.kattis && is_a_flag(path))) {
            inputs.extend(if path.is_dir() {
                inputs_in(path, Otherwise::Numbered)?
            } else {
                vec![path.clone()]
            });
        }
        Ok(if inputs.is_empty() { vec![STANDARD.into()] } else { inputs })
    }

    fn validate(
        &self,
        validator: &Validator,
        path: &Path,
        console: &Console,
    ) -> io::Result<Report> {
        if self.kattis {
            validator.validate_bytes(&mut Watched(open(path)?, console))
        } else if can_reread(path) {
            let file = Watched(File::open(path)?, console);
            validator.validate_file(file, input(path, true), &|bytes| console.advance(bytes))
        } else {
            validator.validate(Watched(open(path)?, console))
        }
    }
}

/// Moves the progress bar on as it is read.
struct Watched<'a, R>(R, &'a Console);

impl<R: Seek> Seek for Watched<'_, R> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.0.seek(place)
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| self.1.advance(bytes as u64))
    }
}

fn verdict([grids, found, listed]: [u64; 3], invalid_files: usize, files: usize) -> String {
    let (grids, all_files) = (counted(grids, "grid"), counted(files, "file"));
    let violations = counted(found, "violation");
    let unlisted = match found - listed {
        0 => String::new(),
        more => format!("... and {more} more\n"),
    };
    match (invalid_files, files) {
        (0, 1) => format!("valid: {grids}\n"),
        (0, _) => format!("valid: {grids} in {all_files}\n"),
        (_, 1) => format!("{unlisted}invalid: {violations}; {grids}\n"),
        _ => {
            format!("{unlisted}invalid: {violations} in {invalid_files} of {all_files}; {grids}\n")
        }
    }
}

fn bounds_reached(report: &Report, validator: &Validator) -> String {
    let span = |extent: Extent| extent.ends().map(|(least, most)| format!("{least} to {most}"));
    let sides = |extent: Extent, bounds: &RangeInclusive<usize>| {
        Some(format!("{} (allowed: {} to {})", span(extent)?, bounds.start(), bounds.end()))
    };
    let deposits = span(report.regions)
        .zip(validator.limits.deposit)
        .map(|(span, most)| format!("{span} cells (allowed: {most})"));
    let no_route = (validator.rules.question.search().is_some() && report.solved > 0).then(|| {
        let percent = 100.0 * report.no_route as f64 / report.solved as f64;
        format!("{} of {} ({percent:.1}%)", report.no_route, counted(report.solved, "map"))
    });
    let lines = [
        ("rows", sides(report.rows, &validator.limits.rows)),
        ("columns", sides(report.cols, &validator.limits.cols)),
        ("deposits", deposits),
        ("answers", span(report.answers)),
        ("no route", no_route),
    ];
    lines
        .into_iter()
        .filter_map(|(name, value)| Some(format!("  {name:<9} {}\n", value?)))
        .collect()
}
