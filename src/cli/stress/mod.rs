//! `gridmill stress`.

mod json;
mod replay;
mod report;
mod save;
mod session;
pub(super) mod source;
mod table;
mod text;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{ArgGroup, Args};
use report::{Standing, StressReport};
use save::Destination;
pub(super) use session::MEMORY_LIMIT;
use session::StressRun;
pub(super) use text::message_lines;

use super::limits::{duration, memory_limit, stack_limit, time_limit};
use crate::cli::console::{Console, Progress};
use crate::cli::failure::{FOUND_WRONG, Failure, TROUBLE, conclude, shown};
use crate::cli::options::{RuleArgs, SkipArgs, WorkArgs};
use crate::cli::problems::{PROBLEM_HELP, ProblemArg};
use crate::cli::shape::ShapeArgs;
use crate::draw::Look;
use crate::process::{RunError, SourceFile, catch_interrupts, interruption};

#[derive(Args)]
#[command(mut_args = RuleArgs::help_for_both_ways)]
#[command(mut_arg("skip_lines", |option| option.requires("input")))]
#[command(group = ArgGroup::new("solution").required(true).args(["sources", "command"]))]
#[command(override_usage = "gridmill stress [OPTIONS] <PROBLEM> <SOURCE>...
       gridmill stress [OPTIONS] <PROBLEM> -- <COMMAND>...")]
#[command(after_help = "Examples:
  gridmill stress uva-572 data/solutions/count-buggy.c
  gridmill stress count data/solutions/count*.c --seed 1 --runs 20 --save failures
  cc -o buggy data/solutions/count-buggy.c && gridmill stress count -- ./buggy
  gridmill stress count --input data/deposits.in -- gridmill count")]
pub(super) struct StressArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    problem: ProblemArg,

    /// Files in C, C++, Python, Java or Rust; several get the same inputs, and a table
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// Instead of a source: a program and its arguments; no shell sees them
    #[arg(last = true)]
    command: Vec<OsString>,

    /// Stop searching after this long [default: 10s; several sources get 200 runs each instead]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    duration: Option<Duration>,

    /// Stop searching after so many runs; with --seed, the duration no longer counts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,

    /// Which inputs to try [default: a fresh seed, which is printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// The time that one run may take, by the wall clock [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,

    /// The resident memory that one run may take [default: the problem's, or 256M]
    #[arg(long, value_name = "SIZE", value_parser = memory_limit)]
    memory_limit: Option<u64>,

    /// How far the stack may grow [default: about the memory limit; as it is for a COMMAND under
    /// count or path]
    #[arg(long, value_name = "SIZE", value_parser = stack_limit)]
    stack_limit: Option<u64>,

    /// The most grids in one input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    grids: Option<u64>,

    /// Also try what real judges' data has: CRLF, stray blanks and blank lines, a cut-off end
    #[arg(long)]
    messy: bool,

    /// Run C and C++ under the address and undefined-behaviour sanitizers too, from the start
    #[arg(long, conflicts_with = "command")]
    sanitize: bool,

    /// Stop shrinking after this long; 0 skips it
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    shrink_time: Duration,

    /// Where a failing input goes; a folder for several sources [default: a new stress-SEED.in]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Run exactly this file, or a folder's .in files, instead of searching; may be repeated
    #[arg(long, value_name = "FILE")]
    input: Vec<PathBuf>,

    /// Print the report as one JSON object, or one for each source
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    shape: ShapeArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    skip: SkipArgs,

    #[command(flatten)]
    work: WorkArgs,
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        Self::Message(error.to_string())
    }
}

impl StressArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let threads = self.work.threads();
        // This thread stays out of the pool, as a campaign needs.
        (rayon::ThreadPoolBuilder::new().num_threads(threads).build_global())
            .map_err(|why| Failure::Message(format!("cannot start {threads} threads: {why}")))?;
        let session = StressRun::new(&self)?;
        let read = |path: &PathBuf| source::read(path, &session.recipe.rules, session.most_cells());
        let sources = self.sources.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let mut destination = Destination::prepare(&session)?;
        catch_interrupts().map_err(RunError::from)?;
        session.announce(&sources);

        let mut reports = match &sources[..] {
            [] | [_] => vec![session.test(sources.first(), &|| {})?],
            several => self.test_each(&session, several),
        };
        // A report holds the input too, so it is worth printing even if saving fails.
        let mut saving = Ok(());
        for report in &mut reports {
            saving = saving.and(destination.save(report));
        }
        let status = |report: &StressReport| match report.standing {
            Standing::Passed => 0,
            Standing::Failed(_) | Standing::Rejected(_) => FOUND_WRONG,
            Standing::Trouble(_) => TROUBLE,
        };
        let status = reports.iter().map(status).max().filter(|&worst| worst > 0);
        let text = match &reports[..] {
            _ if self.json => reports.iter().map(StressReport::json).collect(),
            [report] if sources.len() <= 1 => report.text(Look::of(io::stdout())),
            _ => table::text(&reports),
        };
        saving.and(conclude(&text, status.or(interruption()).unwrap_or(0)))
    }

    /// One after the other, so that none takes time or memory from another.
    fn test_each<'a>(
        &self,
        session: &'a StressRun,
        sources: &'a [SourceFile],
    ) -> Vec<StressReport<'a>> {
        let progress = Progress::Items("sources", Some(sources.len() as u64));
        let console = Console::new(self.work.quiet).with_progress(progress);
        let test = |source| {
            let tested = session.test(Some(source), &|| console.advance(0));
            console.advance(1);
            tested.unwrap_or_else(|failure| {
                let why = match failure {
                    Failure::Run(error) => error.to_string(),
                    Failure::Message(message) => message,
                };
                console.error(format_args!("{}: {why}", shown(&source.path)));
                StressReport::new(session, Some(source), Standing::Trouble(why))
            })
        };
        sources.iter().take_while(|_| interruption().is_none()).map(test).collect()
    }
}
