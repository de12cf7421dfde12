//! The programs that a user brings to answer and to judge: a reference, a checker, a validator.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::console::Console;
use super::failure::{Failure, shown};
use super::lines::{input_lines, stderr_lines};
use super::source;
use crate::problem::AnswerField;
use crate::process::{
    Build, BuildError, HelperFault, ResourceLimits, RunError, SourceFile, Trust, catch_interrupts,
};
use crate::stress::{Helper, InputSpace, Oracle, Unanswered, larger};

pub(super) const REFERENCE_HELP: &str =
    "A source whose output is right; it overrides gridmill's own answers";
pub(super) const CHECKER_HELP: &str = "A source that judges an output, as testlib's do: it gets INPUT OUTPUT ANSWER, and ends with 0 \
    if it is right and 1 or 2 if not";
pub(super) const VALIDATOR_HELP: &str =
    "A source that reads an input, and ends with 0 if that keeps the problem's further promises";
pub(super) const TRUST_HELP: &str =
    "Let the sources and their compilers read, write and connect to whatever you can";

/// These programs get no verdict, so their limits only stop one that has run away.
const TIME: Duration = Duration::from_secs(60);
const MEMORY: u64 = 1 << 30;

#[derive(Clone, Copy, Default)]
pub(super) struct Helpers<'a> {
    pub reference: Option<&'a Path>,
    pub checker: Option<&'a Path>,
    pub validator: Option<&'a Path>,
    pub reference_time: Option<Duration>,
}

impl Helpers<'_> {
    pub fn count(&self) -> usize {
        [self.reference, self.checker, self.validator].iter().flatten().count()
    }

    /// Makes sure that an output can be judged.
    pub fn must_suffice(&self, space: &InputSpace) -> Result<(), Failure> {
        let lacks_reference = space.recipe().is_none() && self.reference.is_none();
        let lacks_checker = space.run().needs_checker && self.checker.is_none();
        let has_a_route =
            space.recipe().is_some_and(|it| it.rules.output.answer.has(AnswerField::Route));
        let lacks = [
            (
                has_a_route && self.reference.is_some() && self.checker.is_none() && !lacks_checker,
                "takes any shortest route, so --reference needs a judge of them: --checker SOURCE\n  \
                hint: without --reference, gridmill walks each route itself",
            ),
            (lacks_reference, "has no question, so it needs a right solution: --reference SOURCE"),
            (
                lacks_checker,
                "has many right outputs, so it needs a judge of them: --checker SOURCE",
            ),
        ];
        let lacks: Vec<_> = lacks.iter().filter(|it| it.0).map(|it| it.1).collect();
        match lacks.join("\n  and it ") {
            none if none.is_empty() => Ok(()),
            why => Err(Failure::Message(format!("this problem {why}"))),
        }
    }

    /// As [`Self::build`], for a command that builds nothing else.
    pub fn build_alone(
        &self,
        space: &InputSpace,
        is_trusted: bool,
        console: &Console,
    ) -> Result<Oracle, Failure> {
        self.build(space, source::trust(is_trusted, self.count().min(1), console)?)
    }

    pub fn build(&self, space: &InputSpace, trust: Trust) -> Result<Oracle, Failure> {
        let memory = space.run().memory_limit.unwrap_or(0).max(MEMORY);
        let limits = ResourceLimits {
            time: Some(TIME),
            memory: Some(memory),
            stack: Some(ResourceLimits::judges_stack(memory)),
            output: Some(1 << 28),
        };
        let mut oracle = Oracle::default();
        oracle.ignores_case = space.ignores_case();
        if let Some(path) = self.reference {
            let mut source = source::read_for(path, space)?;
            source.files.are_optional = true;
            let limits = ResourceLimits { time: self.reference_time.or(limits.time), ..limits };
            let build = built("reference", source, trust)?;
            oracle.reference = Some(Helper::new("reference", build, limits));
        }
        if let Some(path) = self.checker {
            let build = built("checker", source::read_program(path)?, trust)?;
            oracle.checker = Some(Helper::checker(build, limits));
        }
        if let Some(path) = self.validator {
            let build = built("validator", source::read_program(path)?, trust)?;
            oracle.validator = Some(Helper::new("validator", build, limits));
        }
        Ok(oracle)
    }
}

fn built(role: &str, source: SourceFile, trust: Trust) -> Result<Build, Failure> {
    catch_interrupts().map_err(RunError::from)?;
    let name = shown(&source.path);
    Build::new(source, trust).map_err(|error| match error {
        BuildError::Trouble(error) => error.into(),
        BuildError::Interrupted => Unanswered::Cancelled.into(),
        BuildError::Rejected(message) => {
            let lines = source::rejection(&message, trust);
            Failure::Message(format!("the {role} {name} does not build:\n  {lines}"))
        }
    })
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        Self::Message(match error {
            RunError::Helper(ref fault) => format!("{error}{}", details(fault)),
            RunError::Confined { .. } => format!("{error}\n  hint: {}", source::TRUST_HINT),
            _ => error.to_string(),
        })
    }
}

impl From<Unanswered> for Failure {
    fn from(why: Unanswered) -> Self {
        match why {
            Unanswered::Cancelled => Self::Interrupted,
            Unanswered::Trouble(error) => error.into(),
        }
    }
}

/// What goes below the first line of the message on a helper's failure.
fn details(HelperFault { outcome, input, is_likely_denied, .. }: &HelperFault) -> String {
    let hint = is_likely_denied.then(|| format!("hint: {}\n", source::TRUST_HINT));
    let parts = [input_lines(input), stderr_lines(&outcome.stderr), hint].into_iter().flatten();
    parts.collect::<String>().lines().map(|line| format!("\n  {line}")).collect()
}

/// For `map_err` on the oracle's work on the input at `path`.
pub(super) fn on_input(path: &Path) -> impl Fn(Unanswered) -> Failure + '_ {
    move |why| match why.into() {
        Failure::Message(why) => Failure::Message(format!("{}: {why}", super::files::name(path))),
        other => other,
    }
}

/// For an input that the reference must answer, and cannot.
pub(super) fn too_slow() -> Unanswered {
    let why = "the reference passes its limit on time or memory\n  hint: --reference-time gives it \
        longer; for a brute force, keep --rows and --cols small";
    Unanswered::Trouble(RunError::Other(why.into()))
}

/// What to say if the validator has passed no grid as large as one that it refused.
pub(super) fn refused_sizes(passed: (usize, usize), refused: (usize, usize)) -> Option<String> {
    (larger(passed, refused) != passed).then(|| {
        format!(
            "the largest grid that the validator passed is {} by {}; it refused all with more \
            cells, up to {} by {}",
            passed.0, passed.1, refused.0, refused.1
        )
    })
}

/// An input's whole text, unpacked.
pub(super) fn whole_text(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    io::copy(&mut crate::io::plain_text(super::input::open(path)?)?.whole(), &mut text)?;
    Ok(text)
}
