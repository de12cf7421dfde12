//! What all solutions of one command share, and the test of one.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::StressArgs;
use super::new_file::write_new;
use crate::cli::console::{Console, Progress};
use crate::cli::failure::{Failure, shown};
use crate::cli::helpers::Helpers;
use crate::cli::input;
use crate::cli::lines::message_lines;
use crate::cli::options::{RuleArgs, SkipArgs};
use crate::cli::shape::space;
use crate::cli::source;
use crate::error::counted;
use crate::pipeline::Results;
use crate::process::{
    BuildError, Program, ResourceLimits, RunError, SourceFile, Trust, interruption,
};
use crate::stress::{
    Budget, Builds, Campaign, CaseInput, Diagnosis, Examiner, FailedRun, InputOptions, InputSpace,
    Inputs, Oracle, Submission, Tried, files,
};

const DURATION: Duration = Duration::from_secs(10);
const TIME_LIMIT: Duration = Duration::from_secs(2);
pub(in crate::cli) const MEMORY_LIMIT: u64 = 256 << 20;

/// By the clock, a slow source would get fewer inputs than a fast one.
const RUNS_OF_SEVERAL_SOURCES: u64 = 200;

pub(super) struct Session<'a> {
    pub args: &'a StressArgs,
    pub space: InputSpace,
    pub oracle: Oracle,
    pub seed: u64,
    pub limits: ResourceLimits,
    pub trust: Trust,
    /// The inputs, if the user gave them.
    pub files: Vec<PathBuf>,
    inputs: Inputs,
}

pub(super) enum Conclusion {
    Passed,
    Failed(Box<Diagnosis>),
    /// It does not build, and this is the compiler's message.
    NotBuilt(Vec<u8>),
    /// One of several sources could not be tested, for this reason.
    Trouble(String),
}

impl<'a> Session<'a> {
    pub fn new(args: &'a StressArgs) -> Result<Self, Failure> {
        let has_options = args.rules != RuleArgs::default() || args.skip != SkipArgs::default();
        let rules = || Ok(args.skip.apply(args.rules.rules(&args.problem)?));
        let space = space(args.problem.description(has_options)?, rules, args.shape.shape())?;
        let helpers = Helpers {
            reference: args.reference.as_deref(),
            checker: args.checker.as_deref(),
            validator: args.validator.as_deref(),
            reference_time: args.reference_time.or(args.time_limit).or(Some(TIME_LIMIT)),
        };
        helpers.must_suffice(&space)?;
        // Short enough to type, and exact in any reader of JSON.
        let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000_000);
        let time_limit = args.time_limit.or(space.run().time_limit).unwrap_or(TIME_LIMIT);
        let memory = args.memory_limit.or(space.run().memory_limit).unwrap_or(MEMORY_LIMIT);
        let stack = args.stack_limit.or(Some(ResourceLimits::judges_stack(memory)));
        let limits =
            ResourceLimits { time: Some(time_limit), memory: Some(memory), stack, output: None };
        let options =
            InputOptions { seed, time_limit, most_grids: args.grids, is_messy: args.messy };

        let (console, mut files) = (Console::new(args.work.quiet), Vec::new());
        for path in &args.input {
            files.extend(files::inputs_at(path)?);
        }
        // Each is read once now, so that a fault in the last shows before the first is run.
        for path in &files {
            let notices = space.load(path)?.1;
            input::report(&console, &Results { notices, ..Results::default() });
        }
        let trust =
            source::trust(args.trust, args.sources.len().max(helpers.count().min(1)), &console)?;
        let oracle = helpers.build(&space, trust)?;
        let inputs = Inputs::new(&space, &oracle, options);
        Ok(Self { args, space, oracle, seed, limits, trust, files, inputs })
    }

    pub fn has_several_sources(&self) -> bool {
        self.args.sources.len() > 1
    }

    /// Says how the options were taken.
    pub fn announce(&self, sources: &[SourceFile]) {
        let console = Console::new(self.args.work.quiet);
        if self.args.sanitize && sources.iter().any(|source| !source.language.has_sanitizers()) {
            console.note("--sanitize bears only on C and C++");
        }
        if !self.files.is_empty() {
            return;
        }
        self.space
            .recipe()
            .iter()
            .flat_map(|recipe| recipe.notes())
            .for_each(|note| console.note(note));
        let shape = self.args.shape.shape();
        if self.inputs.may_overrun() && (shape.rows.is_some() || shape.cols.is_some()) {
            console.note("one grid of these sizes may take a correct program past --time-limit");
        }
        if self.args.seed.is_none() {
            console.note(format_args!("searching with --seed {}", self.seed));
        }
    }

    pub fn test(
        &self,
        source: Option<&SourceFile>,
        on_run: &dyn Fn(),
    ) -> Result<(Tried, Conclusion), Failure> {
        let untried = |conclusion| Ok((Tried::default(), conclusion));
        let solution = match source
            .map(|source| Submission::of_source(source.clone(), self.limits, self.trust))
        {
            None => {
                let files = source::stream_files(self.space.run());
                Submission::of_command(Program::using(
                    self.args.command.clone(),
                    self.limits,
                    &files,
                ))
            }
            Some(Ok(solution)) => solution,
            Some(Err(BuildError::Rejected(message))) => {
                return untried(Conclusion::NotBuilt(message));
            }
            Some(Err(BuildError::Interrupted)) => return untried(Conclusion::Passed),
            Some(Err(BuildError::Trouble(error))) => return Err(error.into()),
        };
        let mut builds = Builds { plain: Some(&solution.program), sanitized: None };
        if let Some(source) = source.filter(|_| self.args.sanitize) {
            let refuse = |message: &Vec<u8>| {
                let (name, lines) = (shown(&source.path), message_lines(message).join("\n  "));
                Failure::Message(format!(
                    "{name}: it does not build with the sanitizers:\n  {lines}"
                ))
            };
            builds.sanitized =
                solution.sanitized()?.map(Result::as_ref).transpose().map_err(refuse)?;
        }
        let campaign =
            Campaign { builds, oracle: &self.oracle, threads: self.args.work.threads(), on_run };
        let (tried, failed) = self.search(campaign)?;
        let conclusion = match failed {
            Some(failed) => {
                Conclusion::Failed(Box::new(self.examine(failed, &solution, campaign)?))
            }
            None => self.refuse_empty_pass(&tried).map(|()| Conclusion::Passed)?,
        };
        Ok((tried, conclusion))
    }

    /// A solution has not passed unless some output of it was judged.
    fn refuse_empty_pass(&self, tried: &Tried) -> Result<(), Failure> {
        let inputs = counted(tried.inputs, "input");
        Err(Failure::Message(match &tried.refusal {
            _ if interruption().is_some() => return Ok(()),
            _ if tried.runs() > tried.uncompared => return Ok(self.oracle.refuse_silence()?),
            Some(words) if tried.runs() == 0 => {
                format!("the validator passed none of {inputs}; of the first it said: {words}")
            }
            _ => format!(
                "no answer was compared: the reference passed its limit on time or memory, even on \
                the smallest of {inputs}\n  hint: --reference-time gives it longer"
            ),
        }))
    }

    /// Saves the input on which a reference, a checker or a validator has failed.
    fn explain(&self, error: RunError) -> Failure {
        let RunError::Helper(fault) = &error else { return error.into() };
        let stem = format!("stress-{}-{}", self.seed, fault.role);
        let saved = write_new(&CaseInput::Made(fault.input.clone()), Path::new(""), stem.into());
        match (error.into(), saved) {
            (Failure::Message(why), Ok(path)) => {
                Failure::Message(format!("{why}\n  its input is saved: {}", shown(&path)))
            }
            (failure, _) => failure,
        }
    }

    fn search(&self, campaign: Campaign) -> Result<(Tried, Option<FailedRun>), Failure> {
        let budget = self.budget();
        let unit = if self.files.is_empty() { "runs" } else { "files" };
        let console = self.console(Progress::Items(unit, budget.runs));
        let on_run = || {
            console.advance(1);
            (campaign.on_run)();
        };
        let Self { files, inputs, space, oracle, .. } = self;
        let case = |run: u64| match files.get(run as usize) {
            Some(path) => {
                space.load(path).map(|it| it.0).map_err(|it| RunError::Other(it.to_string()))
            }
            None => inputs.case(space, oracle, run),
        };
        Campaign { on_run: &on_run, ..campaign }
            .search(budget, &case)
            .map_err(|error| self.explain(error))
    }

    fn budget(&self) -> Budget {
        let StressArgs { runs, duration, seed, .. } = *self.args;
        if !self.files.is_empty() {
            Budget { runs: Some(self.files.len() as u64), duration: None }
        } else if self.has_several_sources() && duration.is_none() {
            Budget { runs: runs.or(Some(RUNS_OF_SEVERAL_SOURCES)), duration: None }
        } else {
            let is_fixed = seed.is_some() && runs.is_some();
            Budget { runs, duration: (!is_fixed).then(|| duration.unwrap_or(DURATION)) }
        }
    }

    fn examine(
        &self,
        failed: FailedRun,
        solution: &Submission,
        campaign: Campaign,
    ) -> Result<Diagnosis, Failure> {
        let progress = Progress::Items("runs to shrink it; Ctrl-C keeps the best so far", None);
        let (console, shrink_time) = (self.console(progress), self.args.shrink_time);
        if !shrink_time.is_zero() {
            let (verdict, grids) =
                (failed.verdict.name().replace('-', " "), counted(failed.case.grids(), "grid"));
            console.note(format_args!("{verdict} on an input of {grids}; shrinking"));
        }
        let on_run = || {
            console.advance(1);
            (campaign.on_run)();
        };
        let campaign = Campaign { on_run: &on_run, ..campaign };
        let examiner = Examiner { solution, campaign, space: &self.space, shrink_time };
        examiner.examine(failed).map_err(|error| self.explain(error))
    }

    /// Several sources share one bar, and get no notes of their own.
    fn console(&self, progress: Progress) -> Console {
        Console::new(self.args.work.quiet || self.has_several_sources()).with_progress(progress)
    }
}
