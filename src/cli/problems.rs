//! `gridmill problems`, and the PROBLEM that other commands take.

use std::ffi::OsStr;
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PossibleValue, TypedValueParser, ValueParserFactory};
use clap::error::ErrorKind;

use super::failure::{Failure, conclude};
use crate::error::printable;
use crate::problem::catalogue::CATALOGUE;
use crate::problem::described::Description;
use crate::problem::{ProblemArg, ProblemFile};

pub(super) const PROBLEM_HELP: &str =
    "count, path, a name that `gridmill problems` lists, or a problem's .toml file";

impl ValueParserFactory for ProblemArg {
    type Parser = ProblemParser;

    fn value_parser() -> ProblemParser {
        ProblemParser
    }
}

#[derive(Clone)]
pub(crate) struct ProblemParser;

impl TypedValueParser for ProblemParser {
    type Value = ProblemArg;

    fn parse_ref(
        &self,
        command: &clap::Command,
        _: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<ProblemArg, clap::Error> {
        ProblemArg::named(word).map_err(|why| {
            let why = format!("{why}\n\n  PROBLEM is {PROBLEM_HELP}");
            command.clone().error(ErrorKind::InvalidValue, why)
        })
    }

    /// For completions.
    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(ProblemArg::names().map(PossibleValue::new)))
    }
}

#[derive(Args)]
#[command(after_help = "Examples:
  gridmill problems
  gridmill problems cses-1193 > mine.toml")]
pub(super) struct ProblemsArgs {
    /// Print this problem's file, to read or to adapt; a .toml file is checked first
    #[arg(hide_possible_values = true)]
    problem: Option<ProblemArg>,
}

impl ProblemsArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let text = match &self.problem {
            None => catalogue()?,
            Some(problem) => match problem.text()? {
                Some(text) => {
                    summary(&text, &problem.word().to_string_lossy())?;
                    // Comments may hold anything.
                    text.lines().map(|line| shown_line(line) + "\n").collect()
                }
                None => {
                    let name = problem.word().display();
                    return Err(Failure::Message(format!(
                        "{name} is a question, and has no file: `gridmill problems` lists those \
                         that ask it"
                    )));
                }
            },
        };
        conclude(&text, 0)
    }
}

fn shown_line(line: &str) -> String {
    line.split('\t').map(printable).collect::<Vec<_>>().join("\t")
}

/// A problem's title, and its question or else the programs that it needs.
fn summary(text: &str, name: &str) -> Result<(String, &'static str), Failure> {
    Ok(match Description::parse(text, name)? {
        Some(it) if it.run.needs_checker => (it.title, "needs --reference and --checker"),
        Some(it) => (it.title, "needs --reference"),
        None => ProblemFile::parse(text, name).map(|it| (it.title, it.problem.facts().name))?,
    })
}

fn catalogue() -> Result<String, Failure> {
    let summaries = CATALOGUE.iter().map(|(name, text)| summary(text, name));
    let summaries = summaries.collect::<Result<Vec<_>, _>>()?;
    let names = ProblemArg::names().map(str::len).fold(0, usize::max);
    let titles = summaries.iter().map(|it| it.0.chars().count()).fold(0, usize::max);
    let line = |((name, _), (title, kind)): (&(&str, &str), &(String, &str))| {
        format!("{name:names$}  {title:titles$}  {kind}\n")
    };
    Ok(CATALOGUE.iter().zip(&summaries).map(line).collect())
}
