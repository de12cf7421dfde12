//! `gridmill bench`.

mod helped;
mod sources;
mod table;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::spelling::flag;
use crate::bench::{self, Bench, BenchError, ExternalCommand, Sweep, Table, Workload, plot};
use crate::cli::console::{Console, Progress};
use crate::cli::failure::{FOUND_WRONG, Failure, conclude, shown};
use crate::cli::helpers::{CHECKER_HELP, REFERENCE_HELP};
use crate::cli::limits::{memory_limit, time_limit};
use crate::cli::options::{DetailArgs, ReadArgs, RuleArgs, WorkArgs, size};
use crate::cli::problems::PROBLEM_HELP;
use crate::cli::shape::space;
use crate::cli::source;
use crate::error::{counted, printable};
use crate::generate::Shape;
use crate::grid::{RegionFilter, Wrap};
use crate::io::is_standard;
use crate::io::output::{Output, is_same_file};
use crate::problem::Selection;
use crate::problem::{AfterTerminator, Cell, Column, Coordinates, ProblemArg, Rules};
use crate::process::{ResourceLimits, RunError, Trust, catch_interrupts, interruption};

/// The size of a generated input. Other programs may be a thousand times slower than we are.
const BYTES_ALONE: u64 = 64 << 20;
const BYTES_WITH_EXTERNALS: u64 = 8 << 20;

#[derive(Args)]
#[command(mut_args = RuleArgs::help_for_both_ways)]
#[command(mut_arg("skip_lines", |option| option.requires("file")))]
#[command(after_help = "Examples:
  gridmill bench count --bytes 256K --runs 2
  gridmill bench path data/maps.in --json
  cc -O2 -o mine data/solutions/count.c && gridmill bench count data/deposits.in --vs ./mine
  gridmill bench path --sweep density --bytes 256K --runs 2 --plot density.svg")]
pub(super) struct BenchArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    problem: ProblemArg,

    /// The input [default: a generated suite]
    file: Option<PathBuf>,

    /// Another program, or a source to build. It reads the input on standard input; {} gives its path
    #[arg(long, value_name = "COMMAND", value_parser = ExternalCommand::parse)]
    vs: Vec<ExternalCommand>,

    #[arg(long, value_name = "SOURCE", help = REFERENCE_HELP, conflicts_with_all = ["sweep", "bytes", "no_strict"])]
    reference: Option<PathBuf>,

    #[arg(long, value_name = "SOURCE", help = CHECKER_HELP, requires = "reference")]
    checker: Option<PathBuf>,

    /// Show how the cost grows with this
    #[arg(long, value_name = "WHAT")]
    sweep: Option<Sweep>,

    /// Draw the sweep
    #[arg(long, value_name = "FILE.svg", requires = "sweep")]
    plot: Option<PathBuf>,

    /// Print all figures as one JSON object
    #[arg(long)]
    json: bool,

    /// Measured runs of each program, after one to warm up
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,

    /// The size of each generated input [default: 64M, or 8M with --vs]
    #[arg(long, value_name = "SIZE", conflicts_with = "file", value_parser = size)]
    bytes: Option<u64>,

    /// Which inputs are generated
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Give --vs programs the generated inputs that pass the statement's limits too
    #[arg(long)]
    no_strict: bool,

    /// Stop a --vs program whose run takes longer [default: no limit]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time_limit: Option<Duration>,

    /// Stop a --vs program that holds more resident memory [default: no limit]
    #[arg(long, value_name = "SIZE", value_parser = memory_limit)]
    memory_limit: Option<u64>,

    /// Let --vs sources and their compilers read, write and connect to whatever you can
    #[arg(long)]
    trust: bool,

    // These two are how `bench` runs its baselines as processes of their own.
    #[arg(long, hide = true, requires = "file")]
    only_read: bool,

    #[arg(long, hide = true, requires = "file")]
    only_plain: bool,

    #[command(flatten)]
    details: DetailArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    read: ReadArgs,

    #[command(flatten)]
    work: WorkArgs,
}

impl BenchArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let has_options = self.rules != RuleArgs::default() || self.read != ReadArgs::default();
        let description = self.problem.description(has_options || self.details.any())?;
        let rules = || self.details.apply(self.read.apply(self.rules.rules(&self.problem)?));
        if description.is_some() || self.reference.is_some() {
            return self.run_helped(&space(description, rules, Shape::default())?);
        }
        let rules = rules()?;
        if rules.run.needs_checker && !self.vs.is_empty() {
            let why = "this problem has many right outputs: --vs needs --reference and --checker";
            return Err(Failure::Message(why.into()));
        }
        if self.details.any() && self.problem.word() != rules.problem().facts().name {
            let why =
                "this problem words its own answers: --sizes and --route are for count and path";
            return Err(Failure::Message(why.into()));
        }
        self.work.start_pool()?;
        match &self.file {
            Some(path) if self.only_read => bench::read_only(path).map_err(Failure::at(path))?,
            Some(path) if self.only_plain => bench::solve_by_reference(path, &rules)?,
            _ => return self.compare(&rules),
        }
        Ok(ExitCode::SUCCESS)
    }

    fn compare(&self, rules: &Rules) -> Result<ExitCode, Failure> {
        let (workloads, options) = (self.workloads(rules)?, self.options(rules)?);
        let picture = self.plot.as_deref().map(|path| self.prepare_plot(path)).transpose()?;
        catch_interrupts().map_err(RunError::from)?;
        let console = Console::new(self.work.quiet);
        let to_build = self.vs.iter().filter_map(ExternalCommand::source).count();
        let trust = source::trust(self.trust, to_build, &console)?;
        let read = |path: &Path| source::read(path, rules, sources::CELLS);
        let (externals, builds) =
            match sources::build(&self.vs, &rules.run, &read, self.limits(), trust)? {
                Ok(built) => built,
                Err(status) => return Ok(status.into()),
            };
        let tables = match self.measure(rules, &workloads, &externals, &options) {
            Ok(tables) => tables,
            Err(BenchError::Interrupted) => return Ok(interruption().unwrap_or(130).into()),
            Err(BenchError::Input(error)) => {
                return Err(Failure::Run(error).abandoning("the plot was", self.plot.as_deref()));
            }
            Err(BenchError::Run(error)) => return Err(error.into()),
            Err(trouble) => return Err(Failure::Message(trouble.to_string())),
        };
        if trust == Trust::Confined {
            sources::explain_denials(&builds, &tables, &console);
        }
        let warnings = table::warnings(&tables);
        warnings.iter().for_each(|warning| console.warning(warning));
        if let (Some(sweep), Some(path), Some(mut output)) = (self.sweep, &self.plot, picture) {
            let title = format!("gridmill bench {} on {}", self.name(), bench::processor());
            let svg = plot::svg(&title, sweep, &tables)
                .map_err(|why| Failure::Message(format!("cannot draw the plot: {why}")))?;
            output
                .write_all(svg.as_bytes())
                .and_then(|()| output.commit())
                .map_err(Failure::at(path))?;
        }
        let has_failed = tables.iter().flat_map(|table| &table.rows).any(|row| row.result.is_err());
        let json = self.json.then(|| format!("{}\n", self.to_json(&options, &tables, &warnings)));
        conclude(&json.unwrap_or_default(), if has_failed { FOUND_WRONG } else { 0 })
    }

    /// None for a file.
    fn workloads(&self, rules: &Rules) -> Result<Vec<Workload>, Failure> {
        let Some(path) = &self.file else {
            let wants_legal = !self.vs.is_empty() && !self.no_strict;
            return Ok(bench::workloads(rules, self.sweep, self.bytes(), wants_legal)?);
        };
        let why = if matches!(self.sweep, Some(Sweep::Size | Sweep::Density)) {
            "a sweep of size or density generates its inputs: leave the file out"
        } else if is_standard(path) || !fs::metadata(path).map_err(Failure::at(path))?.is_file() {
            "bench reads its input many times, so it must be a regular file"
        } else {
            return Ok(Vec::new());
        };
        Err(Failure::Message(format!("{}: {why}", shown(path))))
    }

    fn name(&self) -> String {
        shown(self.problem.word().as_ref())
    }

    fn limits(&self) -> ResourceLimits {
        ResourceLimits {
            time: self.time_limit,
            memory: self.memory_limit,
            ..ResourceLimits::default()
        }
    }

    fn bytes(&self) -> u64 {
        self.bytes.unwrap_or(if self.vs.is_empty() { BYTES_ALONE } else { BYTES_WITH_EXTERNALS })
    }

    fn prepare_plot(&self, path: &Path) -> Result<Output, Failure> {
        let why = if self.file.as_deref().is_some_and(|file| is_same_file(path, file)) {
            "--plot would overwrite the input"
        } else if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
            "a plot is an SVG picture: give its name the ending .svg"
        } else {
            return Output::create(path).map_err(Failure::at(path));
        };
        Err(Failure::Message(format!("{}: {why}", shown(path))))
    }

    /// Prints each table as soon as it is there.
    fn measure(
        &self,
        rules: &Rules,
        workloads: &[Workload],
        externals: &[ExternalCommand],
        options: &[String],
    ) -> Result<Vec<Table>, BenchError> {
        let sweeps_threads = self.sweep == Some(Sweep::Threads);
        let mut threads = bench::thread_counts(self.work.threads(), sweeps_threads);
        if matches!(self.sweep, Some(Sweep::Size | Sweep::Density)) {
            threads.retain(|&count| count == 1 || count == self.work.threads());
        }
        let bench = Bench {
            rules,
            problem: self.problem.word(),
            options: options.to_vec(),
            threads,
            sweeps_threads,
            runs: self.runs.into(),
            externals,
            limits: self.limits(),
            no_strict: self.no_strict,
            on_run: &|| {},
        };
        let total = match self.file {
            Some(_) => bench.runs_for(None),
            None => workloads.iter().map(|workload| bench.runs_for(Some(workload))).sum(),
        };
        let console =
            Console::new(self.work.quiet).with_progress(Progress::Items("runs", Some(total)));
        let bench = Bench { on_run: &|| console.advance(1), ..bench };
        if workloads
            .iter()
            .any(|workload| bench.externals_for(Some(workload)).len() < self.vs.len())
        {
            console
                .note("--vs programs skip the inputs beyond the statement's limits (--no-strict)");
        }
        let on_file = self.file.iter().map(|path| bench.on_file(path));
        let mut tables = Vec::new();
        for measured in
            on_file.chain(workloads.iter().map(|load| bench.on_workload(load, self.seed)))
        {
            let measured = measured?;
            if !self.json {
                let heading = if tables.is_empty() { self.heading() } else { String::new() };
                let text = heading + &table::text(&measured);
                let written = console.suspend(|| io::stdout().write_all(text.as_bytes()));
                written.map_err(crate::error::Error::Write)?;
            }
            tables.push(measured);
        }
        Ok(tables)
    }

    fn heading(&self) -> String {
        let (problem, processor) = (self.name(), printable(bench::processor()));
        let seed =
            if self.file.is_none() { format!(", seed {}", self.seed) } else { String::new() };
        format!(
            "{problem} on {processor}: median of {}{seed}\n\
            ratio is the time a cell over that of gridmill on one thread\n",
            counted(self.runs, "run")
        )
    }

    /// The options that give another gridmill process these rules, beside the problem's name.
    fn options(&self, rules: &Rules) -> Result<Vec<String>, Failure> {
        let (mut options, implied) =
            (as_options(rules), as_options(&RuleArgs::default().rules(&self.problem)?));
        options.retain(|option| !implied.contains(option));
        options.extend(self.read.no_mmap.then(|| "--no-mmap".into()));
        Ok(options)
    }

    fn to_json(
        &self,
        options: &[String],
        tables: &[Table],
        warnings: &[String],
    ) -> serde_json::Value {
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "problem": self.name(),
            "processor": bench::processor(),
            "seed": self.seed,
            "options": {
                "file": self.file.as_ref().map(|path| path.to_string_lossy()),
                "bytes": self.file.is_none().then(|| self.bytes()),
                "runs": self.runs,
                "threads": self.work.threads(),
                "sweep": self.sweep.map(name_of),
                "vs": self.vs.iter().map(|external| &external.text).collect::<Vec<_>>(),
                "no_strict": self.no_strict,
                "time_limit_s": self.time_limit.map(|time| time.as_secs_f64()),
                "memory_limit_bytes": self.memory_limit,
                "rules": options,
            },
            "inputs": tables.iter().map(table::json).collect::<Vec<_>>(),
            "warnings": warnings,
        })
    }
}

fn as_options(rules: &Rules) -> Vec<String> {
    let (dialect, ends) = (&rules.dialect, rules.question.ends());
    let characters = |cell| {
        let text = dialect.alphabet.text(cell);
        (dialect.alphabet.is_own() && !text.is_empty()
            || cell == Cell::Clear && dialect.alphabet.names_blank())
        .then(|| format!("{}={text}", flag(dialect.alphabet.option(cell), None)))
    };
    let Selection { by_value, filter, .. } =
        rules.question.selection().copied().unwrap_or_default();
    let all = RegionFilter::default();
    let options = [
        (rules.wrap != Wrap::None).then(|| format!("--wrap={:?}", rules.wrap).to_lowercase()),
        by_value.then(|| "--by-value".into()),
        (filter.min_area != all.min_area).then(|| format!("--min-area={}", filter.min_area)),
        (filter.max_area != all.max_area).then(|| format!("--max-area={}", filter.max_area)),
        filter.enclosed.then(|| "--enclosed".into()),
        (filter.largest != all.largest).then(|| format!("--largest={}", filter.largest)),
        rules.question.search().filter(|it| it.is_for_the_farthest).map(|_| "--farthest".into()),
        Some(format!("--connectivity={}", rules.connectivity.steps().len())),
        dialect.format.map(|format| format!("--grid-format={}", name_of(format))),
        dialect.header.map(|header| format!("--header={}", name_of(header))),
        ends.from.map(|Coordinates(row, col)| format!("--from={row},{col}")),
        ends.to.map(|Coordinates(row, col)| format!("--to={row},{col}")),
        Some(format!("--max-cells={}", dialect.max_cells)),
        dialect.skip_lines.map(|lines| format!("--skip-lines={lines}")),
        dialect.skip_columns.map(|columns| format!("--skip-columns={columns}")),
        (dialect.after_terminator == AfterTerminator::Read).then(|| "--past-end".into()),
        rules.question.search().and_then(|search| match search.walls_block_the_start {
            true => Some("--blocked-ends=no-route".into()),
            false => (!search.is_for_the_farthest).then(|| "--blocked-ends=walk-out".into()),
        }),
        rules.output.columns().has(Column::Sizes).then(|| "--sizes".into()),
        rules.output.columns().has(Column::Route).then(|| "--route".into()),
    ];
    options.into_iter().chain(Cell::ALL.map(characters)).flatten().collect()
}

fn name_of(choice: impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
