//! `gridmill count`, `gridmill path` and `gridmill solve`.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::Args;

use super::console::{Console, Progress};
use super::failure::{Failure, TROUBLE};
use super::images::{self, ImageFile};
use super::input::{input, report};
use super::options::{self, ReadArgs, RuleArgs, WorkArgs};
use super::plan::{self, Entry};
use super::problems::PROBLEM_HELP;
use super::spelling::flag;
use crate::error::Error;
use crate::io::compress::Content;
use crate::io::output::Output;
use crate::io::{is_standard, unpacked_name};
use crate::pipeline::{Job, Results, Totals, small_files};
use crate::problem::{Problem, ProblemArg};
use crate::simd;
use crate::write::answers::AnswerFormat;
use crate::write::json::Json;
use crate::write::regions::Table;

#[derive(Args)]
pub(super) struct SolveArgs {
    /// Files of grids, or folders of .in files, answered in this order; none, or -, is standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,

    /// Write the answers to FILE, which is replaced only by a complete result; .gz or .zst compresses
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Write NAME.out in DIR for each input NAME.in
    #[arg(long, value_name = "DIR", conflicts_with = "output", help_heading = "Output")]
    out_dir: Option<PathBuf>,

    /// One JSON object a grid
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Print `error` for a bad grid and go on; the status is then 2
    #[arg(long, help_heading = "Output")]
    keep_going: bool,

    /// Print grids, cells, bytes, time and rates on standard error
    #[arg(long, help_heading = "Output")]
    stats: bool,

    /// Solve only part K of N of one file; the parts' outputs join up to the whole
    #[arg(long, value_name = "K/N", value_parser = options::shard, conflicts_with_all = ["no_mmap", "out_dir"], help_heading = "Reading")]
    shard: Option<(u64, u64)>,

    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    reading: ReadArgs,
    #[command(flatten)]
    work: WorkArgs,
}

#[derive(Args)]
#[command(
    mut_args = |argument| RuleArgs::hide_foreign(argument, Problem::Count),
    after_help = "Examples:
  gridmill count data/deposits.in
  gridmill count --sizes --json data/deposits.in
  gridmill count --regions --min-area 2 data/deposits.in
  printf '2 3\\n.#.\\n.##\\n' | gridmill count --filled . --connectivity 4"
)]
pub(super) struct CountArgs {
    /// Add the deposits' sizes, largest first
    #[arg(long, help_heading = "Output")]
    sizes: bool,

    /// Print a CSV table with a row for each region; with --json, add them to each grid's object
    #[arg(long, help_heading = "Output")]
    regions: bool,

    /// Also write each cell's deposit, from 1, as a .npy array of int32
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "keep_going", "out_dir"], help_heading = "Output")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    common: SolveArgs,
}

#[derive(Args)]
#[command(
    mut_args = |argument| RuleArgs::hide_foreign(argument, Problem::Path),
    after_help = "Examples:
  gridmill path data/maps.in
  echo '[[0,0,0],[0,0,1],[0,0,2]]' | gridmill path --route
  printf 'A#B\\n...\\n' | gridmill path --wall '#' --start A --target B
  echo '[[2,0,0],[1,0,2]]' | gridmill path --starts 2 --farthest"
)]
pub(super) struct PathArgs {
    /// Add one shortest route, as letters UDLR; a diagonal step is two lower-case letters
    #[arg(long, help_heading = "Output")]
    route: bool,

    /// Also write each cell's steps from the nearest start, or -1, as a .npy array of int32
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "keep_going", "out_dir"], help_heading = "Output")]
    distances: Option<PathBuf>,
    #[command(flatten)]
    common: SolveArgs,
}

#[derive(Args)]
#[command(after_help = "Examples:
  gridmill solve uva-572 data/deposits.in
  printf '2 3\\nA#B\\n...\\n' | gridmill solve cses-1193
  gridmill gen uva-352 --grids 3 | gridmill solve data/problems/uva-352.toml --json")]
pub(super) struct ProblemSolveArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    problem: ProblemArg,
    #[command(flatten)]
    common: SolveArgs,
}

impl ProblemSolveArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        self.common.run(&self.problem, Extras { has_text: true, ..Extras::default() })
    }
}

impl CountArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let image = self.labels.as_deref().map(|path| ImageFile { path, kind: &images::LABELS });
        self.common.run(
            &ProblemArg::Question(Problem::Count),
            Extras { has_details: self.sizes, has_regions: self.regions, image, has_text: false },
        )
    }
}

impl PathArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let image =
            self.distances.as_deref().map(|path| ImageFile { path, kind: &images::DISTANCES });
        self.common.run(
            &ProblemArg::Question(Problem::Path),
            Extras { has_details: self.route, image, ..Extras::default() },
        )
    }
}

/// What only one of the commands asks for.
#[derive(Default)]
struct Extras<'a> {
    has_details: bool,
    has_regions: bool,
    image: Option<ImageFile<'a>>,
    /// Whether JSON gives each answer in the problem's words too.
    has_text: bool,
}

impl SolveArgs {
    fn run(
        &self,
        problem: &ProblemArg,
        Extras { has_details, has_regions, image, has_text }: Extras,
    ) -> Result<ExitCode, Failure> {
        let started = Instant::now();
        let rules = self.reading.apply(self.rules.rules(problem)?);
        let rules = if has_details { rules.with_details() } else { rules };
        rules.check_route()?;
        let is_a_table = has_regions && !self.json;
        if is_a_table && has_details {
            let why = "--regions has the sizes in its column area: drop --sizes, or add --json";
            return Err(Failure::Message(why.into()));
        } else if is_a_table && self.shard.is_some() {
            let why = "the table gives each grid's number, which a shard cannot know: \
                       drop --shard, or add --json";
            return Err(Failure::Message(why.into()));
        } else if self.shard.is_some() && rules.output.has_case() {
            let why = "this problem's answers give the {case}, which a shard cannot know: \
                       drop --shard";
            return Err(Failure::Message(why.into()));
        }
        image.map(|image| image.check(&self.files, self.output.as_deref())).transpose()?;
        let entries = plan::entries(&self.files, self.output.as_deref(), self.out_dir.as_deref())?;
        if self.shard.is_some() && entries.len() > 1 {
            return Err(Failure::Message(
                "--shard takes one file; give each of several files to a machine instead".into(),
            ));
        }
        // Starting threads would take longer than solving one small file.
        let is_one_small_file = matches!(&entries[..], [entry] if self.is_small(entry));
        if is_one_small_file { options::start_pool(1) } else { self.work.start_pool() }?;

        let size = entries.iter().map(|entry| entry.size).sum::<Option<u64>>();
        let size = size.map(|size| size / self.shard.map_or(1, |shard| shard.1));
        let is_typed = self.files.iter().any(|file| is_standard(file)) && io::stdin().is_terminal();
        let mut console = Console::new(self.work.quiet);
        if !is_typed {
            console = console.with_progress(Progress::Bytes(size));
        }
        let destination = self.output.as_deref().unwrap_or(Path::new("-"));
        let mut output =
            Output::named(destination, Content::Text).map_err(Failure::at(destination))?;
        let json = self.json.then_some(AnswerFormat::Json(Json {
            file: None,
            has_text,
            has_regions,
            spelling: flag,
        }));
        let table = is_a_table.then_some(AnswerFormat::Table(Table { file: None }));
        let mut columns = rules.output.columns();
        if has_regions {
            columns = Table::columns(columns, rules.question.is_by_value());
        }
        if is_a_table && self.out_dir.is_none() {
            let header = Table::header(entries.iter().any(|entry| self.names(entry)), columns);
            output.write_all(header.as_bytes()).map_err(Failure::writing)?;
        }
        let job = Job {
            columns,
            text: json.or(table).or(Some(AnswerFormat::Worded)),
            keep_going: self.keep_going,
            shard: self.shard,
            ..Job::new(&rules)
        };
        let mut session = SolveRun {
            console,
            output,
            is_on_a_terminal: io::stdout().is_terminal(),
            totals: Totals::default(),
            has_lost_a_file: false,
        };
        for run in entries.chunk_by(|a, b| self.is_small(a) && self.is_small(b)) {
            match (run, image) {
                ([entry], Some(image)) => {
                    let input = input(&entry.path, !self.reading.no_mmap);
                    let name = entry.path.to_string_lossy();
                    let job = self.job_for(&job, entry, &name);
                    session.totals =
                        image.solve(&job, input, &mut |results| session.deliver(results))?;
                }
                ([entry], None) => {
                    let outcome = self.solve(&job, entry, &mut |results| session.deliver(results));
                    session.account(outcome, self.keep_going)?;
                }
                _ => self.solve_small_files(&job, run, &mut session)?,
            }
        }
        // Bad grids keep their places in the output, but a file that was not read leaves a hole.
        if !session.has_lost_a_file {
            session.output.commit().map_err(Failure::at(destination))?;
        }
        if self.stats {
            session.console.line(stats(session.totals, started, &job));
        }
        let is_clean = session.totals.bad_grids == 0 && !session.has_lost_a_file;
        Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::from(TROUBLE) })
    }

    /// Whether the answers say which input they are for.
    fn names(&self, entry: &Entry) -> bool {
        self.files.len() > 1 || entry.folder.is_some()
    }

    /// The job for one input, whose answers give its `name` where they must.
    fn job_for<'a>(&self, job: &Job<'a>, entry: &Entry, name: &'a str) -> Job<'a> {
        let mut job = job.clone();
        if let Some(AnswerFormat::Json(Json { file, .. }) | AnswerFormat::Table(Table { file })) =
            &mut job.text
        {
            *file = self.names(entry).then_some(name);
        }
        job
    }

    fn is_small(&self, entry: &Entry) -> bool {
        entry.size.is_some_and(|size| size <= small_files::MOST_BYTES)
            && unpacked_name(&entry.path) == entry.path
            && self.shard.is_none()
    }

    /// Solves one file. If it has an output file of its own, `deliver` gets no text.
    fn solve(
        &self,
        job: &Job,
        entry: &Entry,
        deliver: &mut dyn FnMut(&mut Results) -> io::Result<()>,
    ) -> Result<Totals, Failure> {
        let input = input(&entry.path, !self.reading.no_mmap && !self.is_small(entry));
        let name = entry.path.to_string_lossy();
        let job = self.job_for(job, entry, &name);
        let Some(path) = &entry.output else {
            return Ok(job.run(input, &mut |results| {
                deliver(results).map(ControlFlow::Continue).map_err(Error::Write)
            })?);
        };
        let mut output = Output::create(path).map_err(Failure::at(path))?;
        if let Some(AnswerFormat::Table(_)) = job.text {
            let header = Table::header(self.names(entry), job.columns);
            output.write_all(header.as_bytes()).map_err(Failure::at(path))?;
        }
        let outcome = job.run(input, &mut |results| {
            let written = output.write_all(&results.text);
            results.text.clear();
            written.and_then(|()| deliver(results)).map(ControlFlow::Continue).map_err(Error::Write)
        });
        match outcome {
            Ok(totals) => output.commit().map(|()| totals).map_err(Failure::at(path)),
            Err(Error::Write(error)) => Err(Failure::at(path)(error)),
            Err(error) => Err(error.into()),
        }
    }

    fn solve_small_files(
        &self,
        job: &Job,
        entries: &[Entry],
        session: &mut SolveRun,
    ) -> Result<(), Failure> {
        let job = Job { is_serial: true, ..job.clone() };
        let solve_file = |entry: &Entry| {
            let mut held = Results::default();
            let outcome = self.solve(&job, entry, &mut |results| {
                held.hold(results);
                Ok(())
            });
            (held, outcome)
        };
        small_files::for_each(
            entries,
            |entry| entry.size.unwrap_or(0),
            solve_file,
            |group| {
                // Files with nothing to say share one write.
                let mut quiet = Results::default();
                for (mut held, outcome) in group {
                    if outcome.is_ok() && held.faults.is_empty() && held.notices.is_empty() {
                        quiet.hold(&mut held);
                    } else {
                        session.deliver(&std::mem::take(&mut quiet)).map_err(Failure::writing)?;
                        session.deliver(&held).map_err(Failure::writing)?;
                    }
                    session.account(outcome, self.keep_going)?;
                }
                session.deliver(&quiet).map_err(Failure::writing)
            },
        )
    }
}

/// Where answers and messages go, and what has happened so far.
struct SolveRun {
    console: Console,
    output: Output,
    is_on_a_terminal: bool,
    totals: Totals,
    has_lost_a_file: bool,
}

impl SolveRun {
    fn deliver(&mut self, results: &Results) -> io::Result<()> {
        if !results.text.is_empty() {
            let mut write = || self.output.write_all(&results.text);
            if self.is_on_a_terminal { self.console.suspend(write) } else { write() }?;
        }
        report(&self.console, results);
        Ok(())
    }

    fn account(
        &mut self,
        outcome: Result<Totals, Failure>,
        keep_going: bool,
    ) -> Result<(), Failure> {
        match outcome {
            Ok(totals) => self.totals += totals,
            Err(Failure::Run(error @ Error::Read { .. })) if keep_going => {
                self.console.error(error);
                self.has_lost_a_file = true;
            }
            Err(failure) => return Err(failure),
        }
        Ok(())
    }
}

fn stats(totals: Totals, started: Instant, job: &Job) -> String {
    let Totals { grids, cells, bytes, .. } = totals;
    let seconds = started.elapsed().as_secs_f64();
    let rate = |amount: u64| amount as f64 / seconds;
    format!(
        "grids    {grids} ({:.0}/s)\ncells    {cells} ({:.1} million/s)\nbytes    {bytes} ({:.1} MB/s)\n\
         time     {seconds:.3} s\nthreads  {}\nvectors  {}",
        rate(grids),
        rate(cells) / 1e6,
        rate(bytes) / 1e6,
        rayon::current_num_threads(),
        simd::name(job.level),
    )
}
