//! `gridmill driver`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::failure::{Failure, shown};
use super::options::RuleArgs;
use super::shape::space;
use super::source;
use crate::generate::Shape;
use crate::problem::ProblemArg;
use crate::process::SourceFile;
use crate::stress::{DriverLanguage, Method, suits_a_driver};

#[derive(Args)]
#[command(after_help = "Examples:
  gridmill driver cpp
  gridmill driver java --problem leetcode-200 > Main.java")]
pub(super) struct DriverArgs {
    /// The solution's language
    language: DriverLanguage,

    /// The file with your class: prints a whole program, with the usual imports, it and the driver
    solution: Option<PathBuf>,

    /// A name or a .toml file of a problem that has a method [default: LintCode's shortestPath]
    #[arg(long, hide_possible_values = true)]
    problem: Option<ProblemArg>,
}

impl DriverArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let (language, method) =
            (self.language.language(), self.problem.as_ref().map(method_of).transpose()?);
        let read = |path: &PathBuf| SourceFile::read(path, language).map_err(Failure::at(path));
        let refuse = |source: &SourceFile, what: &str| {
            Failure::Message(format!("{}: expected source code with {what}", shown(&source.path)))
        };
        let text = match (method, self.solution.as_ref().map(read).transpose()?) {
            (None, None) => self.language.driver().to_owned(),
            (None, Some(source)) if source.text.contains("Solution") => {
                self.language.program(&source.text)
            }
            (None, Some(source)) => return Err(refuse(&source, "a class Solution")),
            (Some(method), None) => method.bare_driver(language),
            (Some(method), Some(source)) => method
                .program(&source)
                .ok_or_else(|| refuse(&source, &format!("the method {}", method.name)))?,
        };
        io::stdout().write_all(text.as_bytes()).map_err(Failure::writing)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn method_of(problem: &ProblemArg) -> Result<Method, Failure> {
    let refuse = |why: &str| Failure::Message(format!("{}: {why}", shown(problem.word().as_ref())));
    let rules = || RuleArgs::default().rules(problem);
    let space = space(problem.description(false)?, rules, Shape::default())?;
    let method = source::method(&space).ok_or_else(|| {
        refuse("this problem has no run.method: its solutions are whole programs")
    })?;
    space.recipe().map_or(Ok(()), |recipe| suits_a_driver(&recipe.rules)).map_err(refuse)?;
    Ok(method)
}
