//! What became of one solution, and what its text, its JSON and the table all say of it.

use std::path::{Path, PathBuf};

use super::replay;
use super::session::{Conclusion, Session};
use crate::check::Difference;
use crate::cli::failure::{Failure, shown};
use crate::cli::helpers::refused_sizes;
use crate::cli::limits::mebibytes;
use crate::cli::source::{self, TRUST_HINT};
use crate::draw::{Look, picture_of};
use crate::error::{counted, printable};
use crate::process::{
    CauseKind, Language, SourceFile, Trust, command_line, interruption, is_likely_denied, quoted,
    tells_of_denial,
};
use crate::stress::{Diagnosis, FailedRun, InputSpace, Method, Tried, Verdict, freopen_hint};

pub(super) struct StressReport<'a> {
    pub session: &'a Session<'a>,
    /// `None` for a command.
    pub source: Option<&'a SourceFile>,
    pub conclusion: Conclusion,
    pub tried: Tried,
    pub was_interrupted: bool,
    pub saved: Option<PathBuf>,
}

impl<'a> StressReport<'a> {
    pub fn new(
        session: &'a Session,
        source: Option<&'a SourceFile>,
        conclusion: Conclusion,
    ) -> Self {
        let was_interrupted = interruption().is_some();
        Self { session, source, conclusion, tried: Tried::default(), was_interrupted, saved: None }
    }

    /// Tests `source`, or else the command. `on_run` is called once for each run.
    pub fn of(
        session: &'a Session,
        source: Option<&'a SourceFile>,
        on_run: &dyn Fn(),
    ) -> Result<Self, Failure> {
        let (tried, conclusion) = session.test(source, on_run)?;
        Ok(Self { tried, ..Self::new(session, source, conclusion) })
    }

    pub fn verdict(&self) -> &'static str {
        match &self.conclusion {
            Conclusion::Passed => "passed",
            Conclusion::Failed(diagnosis) => diagnosis.failed.verdict.name(),
            Conclusion::NotBuilt(_) => "compile-error",
            Conclusion::Trouble(_) => "error",
        }
    }

    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        if let Conclusion::Failed(diagnosis) = &self.conclusion { Some(diagnosis) } else { None }
    }

    pub fn failing_file(&self) -> Option<&'a Path> {
        self.session.files.get((self.tried.inputs as usize).checked_sub(1)?).map(PathBuf::as_path)
    }

    pub fn replay(&self) -> Option<String> {
        let saved = self.saved.as_ref()?;
        Some(match self.source {
            Some(source) => {
                replay::command(&source.path, saved, self.diagnosis()?.failed.is_sanitized)
            }
            None => {
                let (command, saved) = (command_line(&self.session.args.command), quoted(saved));
                match &self.session.space.run().input_file {
                    Some(name) => format!("cp -- {saved} {name} && {command}"),
                    None => format!("{command} < {saved}"),
                }
            }
        })
    }

    /// The exception or the sanitizer's line, after its place in the source. Safe to print.
    pub fn cause(&self) -> Option<String> {
        let cause = self.diagnosis()?.failed.outcome.cause.as_ref()?;
        let place = self.source.zip(cause.line);
        let place = place.map(|(source, line)| format!("{}:{line}: ", shown(&source.path)));
        Some(place.unwrap_or_default() + &printable(&cause.text))
    }

    /// Whether confinement is the likely cause of the verdict.
    pub fn is_likely_denied(&self) -> bool {
        self.session.trust == Trust::Confined
            && match (&self.conclusion, self.source) {
                (Conclusion::NotBuilt(message), _) => tells_of_denial(message),
                (Conclusion::Failed(it), Some(source)) => {
                    is_likely_denied(source, &it.failed.outcome)
                }
                _ => false,
            }
    }

    pub fn hint(&self) -> Option<String> {
        if self.is_likely_denied() {
            return Some(TRUST_HINT.into());
        }
        let failed = match &self.conclusion {
            Conclusion::Failed(diagnosis) => &diagnosis.failed,
            Conclusion::NotBuilt(_) => return self.missing_entry(),
            _ => return None,
        };
        let is_silent = failed.output.trim_ascii().is_empty();
        if let Some(hint) = self.files_hint().filter(|_| is_silent) {
            return Some(hint);
        }
        let lacks_main = memchr::memmem::find(&failed.outcome.stderr, b"main(String[]").is_some();
        let stops_after_one =
            matches!(failed.difference, Some(Difference { index: 1, got: None, .. }));
        let entry_hint = self.missing_entry().filter(|_| is_silent).or_else(|| self.own_entry());
        let may_be_single = self.session.space.recipe().is_some_and(|it| it.limits.are_assumed)
            && failed.case.habit.is_none();
        let hint = match failed.verdict {
            _ if failed.cause_kind() == Some(CauseKind::RecursionCap) => {
                "calls through C, as with functools.cache, have this cap whatever \
                sys.setrecursionlimit says. Python 3.11 has none: if your judge has that, name it \
                in PYTHON"
            }
            Verdict::Crash if failed.cause_kind() == Some(CauseKind::StackOverflow) => {
                return self.overflow_hint(failed);
            }
            Verdict::WrongAnswer | Verdict::Crash if entry_hint.is_some() => return entry_hint,
            _ if self.source.is_some() && is_silent => return None,
            Verdict::WrongAnswer | Verdict::Crash
                if is_silent && (failed.verdict == Verdict::WrongAnswer || lacks_main) =>
            {
                "it printed nothing. It must read standard input and print each answer; for a \
                LintCode class with no main, see `gridmill driver cpp|python|java`, or give its \
                source instead of a command"
            }
            Verdict::WrongAnswer if stops_after_one && may_be_single => {
                "it answered only the first grid. If it is meant to read one, add --single"
            }
            _ => return None,
        };
        Some(hint.into())
    }

    /// For a program that has printed nothing.
    fn files_hint(&self) -> Option<String> {
        let run = self.session.space.run();
        if source::stream_files(run).any() {
            let input = run.input_file.as_deref().unwrap_or("standard input");
            let output = run.output_file.as_deref().unwrap_or("standard output");
            let is_wrong = self.diagnosis()?.failed.verdict == Verdict::WrongAnswer;
            return is_wrong.then(|| format!("it must read {input} and write {output}"));
        }
        freopen_hint(self.source?)
    }

    /// What the reference and the validator have kept from being tried.
    pub fn gaps(&self) -> Vec<String> {
        let Tried { inputs, refused, uncompared, largest_compared: (rows, cols), .. } = self.tried;
        let (runs, mut gaps) = (self.tried.runs(), Vec::new());
        if uncompared > 0 && runs > uncompared {
            gaps.push(format!(
                "answers were compared up to {rows} by {cols}, as the reference is too slow for \
                more (--reference-time); {} tested only for crashes and limits",
                counted(uncompared, "run")
            ));
        }
        if refused > 0 && (runs < inputs.div_ceil(5) || !self.session.files.is_empty()) {
            let words = self.tried.refusal.as_deref().unwrap_or_default();
            gaps.push(format!(
                "the validator passed only {runs} of {inputs} inputs; of the first that it refused, it said: {words}"
            ));
        }
        if runs > 0 {
            gaps.extend(refused_sizes(self.tried.largest_passed, self.tried.largest_refused));
        }
        gaps
    }

    /// One grid of a failing input.
    pub fn picture(&self, failed: &FailedRun, index: usize, look: Look) -> Option<String> {
        Some(match &self.session.space {
            InputSpace::Maps(recipe, _) => {
                picture_of(&failed.case.held.maps().get(index)?.clone().into(), &recipe.rules, look)
            }
            InputSpace::Described(maker) => {
                let instance = failed.case.held.instances().get(index)?;
                maker.description.picture(instance, (look.lines, look.columns))
            }
        })
    }

    fn overflow_hint(&self, failed: &FailedRun) -> Option<String> {
        if failed.outcome.cause.as_ref()?.text.contains("RecursionError") {
            let is_raised = self.source.is_some_and(SourceFile::raises_recursion_limit);
            let hint = "if the recursion ends, sys.setrecursionlimit lets it go deeper";
            return (!is_raised).then(|| hint.into());
        }
        let stack = mebibytes(self.session.limits.stack?);
        Some(format!("the stack could grow to {stack} (--stack-limit)"))
    }

    fn method(&self) -> Option<Method> {
        source::method(&self.session.space)
    }

    /// For a source that has the problem's method, but is run as the program that it also is.
    fn own_entry(&self) -> Option<String> {
        let source = self.source.filter(|source| source.driver.is_none())?;
        let method = self.method().filter(|method| method.is_in(source))?;
        Some(match source.language {
            Language::C | Language::Rust | Language::Go | Language::JavaScript => {
                "it must read arrays: only C++, Python and Java get a driver".into()
            }
            _ => format!(
                "it reads standard input itself; without that, a driver would call {}",
                method.name
            ),
        })
    }

    /// For a source that is neither a program nor the problem's class.
    fn missing_entry(&self) -> Option<String> {
        let source = self.source.filter(|source| source.driver.is_none())?;
        let outline = source.outline();
        let has_entry = match source.language {
            Language::Python => outline.reads_input(),
            Language::Java => outline.has(&["main"]),
            Language::JavaScript => {
                ["stdin", "readFileSync", "readSync"].iter().any(|it| source.text.contains(it))
            }
            // What links has an entry, if only in a header.
            _ => {
                self.diagnosis().is_some()
                    || outline.has(&["main"])
                    || source.text.contains("#include \"")
            }
        };
        (!has_entry).then(|| match self.method() {
            Some(method) => format!(
                "expected a program that reads standard input, or a class with the method {} in \
                C++, Python or Java",
                method.name
            ),
            None => {
                "expected a program that reads standard input: the problem has no method".into()
            }
        })
    }
}
