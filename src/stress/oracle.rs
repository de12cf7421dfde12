//! Who says what is legal and what is right: the solver, or programs that the user brings.

use std::io::{self, Seek, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::grid_list::Extent;
use crate::error::printable;
use crate::process::{
    Build, Ending, HelperFault, Language, Outcome, Program, ResourceLimits, RunError, SourceFile,
    Trust, is_likely_denied, quoted,
};

/// The names under which a checker finds its files, in testlib's order.
const CHECKED_FILES: [&str; 3] = ["input.txt", "output.txt", "answer.txt"];

/// Reports show so many bytes of a token, and of a checker's message.
const SHOWN_TOKEN: usize = 60;
const SHOWN_MESSAGE: usize = 400;

const FILES_HINT: &str = "If the judge wants files, name them in the problem's file, as \
    run.input-file and run.output-file";

/// Without any program, the solver answers and a problem's file says all that is legal.
#[derive(Default)]
pub(crate) struct Oracle {
    pub reference: Option<Helper>,
    pub checker: Option<Helper>,
    pub validator: Option<Helper>,
    pub ignores_case: bool,
    /// Of each input that the reference did not finish.
    too_large: Mutex<Vec<Extent>>,
    /// How often the reference has answered, and whether ever with more than white space.
    answers: AtomicU64,
    has_printed: AtomicBool,
    /// Spent on runs that the reference did not finish.
    lost_milliseconds: AtomicU64,
}

/// A reference, a checker or a validator.
pub(crate) struct Helper {
    role: &'static str,
    program: Program,
    build: Build,
}

/// What is known of an input's right output.
#[derive(Clone, Debug)]
pub(crate) enum Expected {
    Solved,
    Output(Arc<[u8]>),
    /// The reference is too slow for it, or too large.
    Unknown,
}

/// Why a reference's output or a checker rejects an output. All is safe to print.
#[derive(Clone, Debug)]
pub(crate) struct Objection {
    pub words: String,
    /// The first tokens that differ, unless a checker judged.
    pub expected: Option<String>,
    pub got: Option<String>,
}

/// Why the oracle has no answer.
pub(crate) enum Unanswered {
    Cancelled,
    Trouble(RunError),
}

impl<E: Into<RunError>> From<E> for Unanswered {
    fn from(error: E) -> Self {
        Self::Trouble(error.into())
    }
}

impl Helper {
    pub fn new(role: &'static str, build: Build, limits: ResourceLimits) -> Self {
        Self { role, program: build.program(limits), build }
    }

    pub fn checker(build: Build, limits: ResourceLimits) -> Self {
        Self { role: "checker", program: build.called_with(&CHECKED_FILES, limits), build }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    fn run(
        &self,
        input: &[u8],
        files: &[(&str, &[u8])],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<(Outcome, Vec<u8>), Unanswered> {
        let mut output = Vec::new();
        let outcome = self.program.run_beside(files, file_of(input)?, &mut output, is_cancelled)?;
        if outcome.ending == Ending::Cancelled {
            return Err(Unanswered::Cancelled);
        }
        Ok((outcome, output))
    }

    /// Whether a run ended by choice: with a status, or by an assertion that failed.
    fn has_decided(&self, outcome: &Outcome) -> bool {
        let source = &self.build.source;
        match (outcome.ending, &outcome.cause) {
            (Ending::Status(_), None) => true,
            (Ending::Signal(libc::SIGABRT), None) => {
                memchr::memmem::find(&outcome.stderr, b"Assertion").is_some()
            }
            // An assertion with a message is a panic like any other, so only its line tells.
            (Ending::Status(_), Some(cause)) if source.language == Language::Rust => {
                let line = cause.line.and_then(|line| source.line(line));
                let slips = ["panic: index out of bounds", "panic: called `", "panic: attempt to "];
                line.is_some_and(|line| line.contains("assert"))
                    && !slips.iter().any(|slip| cause.text.starts_with(slip))
            }
            (Ending::Status(_), Some(cause)) => {
                cause.text.trim_start_matches("java.lang.").starts_with("AssertionError")
            }
            _ => false,
        }
    }

    fn silence(&self, why: &str) -> RunError {
        RunError::Other(format!("the {} {} {why}", self.role, quoted(&self.build.source.path)))
    }

    fn fault(&self, outcome: Outcome, input: &[u8]) -> Unanswered {
        let Build { source, trust, .. } = &self.build;
        let fault = HelperFault {
            role: self.role,
            path: source.path.clone(),
            is_likely_denied: *trust == Trust::Confined && is_likely_denied(source, &outcome),
            outcome,
            input: input.into(),
        };
        RunError::Helper(Box::new(fault)).into()
    }
}

impl Oracle {
    /// What the validator says against an input, if it refuses it. Safe to print.
    pub fn refusal(
        &self,
        input: &[u8],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<String>, Unanswered> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let (outcome, output) = validator.run(input, &[], is_cancelled)?;
        match outcome.ending {
            Ending::Status(0) => Ok(None),
            _ if validator.has_decided(&outcome) => Ok(Some(said(&outcome, &output))),
            _ => Err(validator.fault(outcome, input)),
        }
    }

    /// Whether the reference is worth asking about an input of this extent.
    pub fn reaches(&self, extent: Extent) -> bool {
        !self.too_large.lock().expect("no holder panics").iter().any(|&it| extent.covers(it))
    }

    /// The right output of an input of this `extent`.
    pub fn answer(
        &self,
        input: &[u8],
        extent: Extent,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Expected, Unanswered> {
        let Some(reference) = &self.reference else { return Ok(Expected::Solved) };
        let (outcome, output) = reference.run(input, &[], is_cancelled)?;
        match outcome.ending {
            Ending::Status(0) => {
                if !output.trim_ascii().is_empty() {
                    self.has_printed.store(true, Ordering::Relaxed);
                } else if let Some(hint) = freopen_hint(&reference.build.source) {
                    return Err(reference
                        .silence(&format!("gave no answer\n  hint: {hint}"))
                        .into());
                }
                self.answers.fetch_add(1, Ordering::Relaxed);
                Ok(Expected::Output(output.into()))
            }
            Ending::TimeLimit | Ending::MemoryLimit => {
                self.too_large.lock().expect("no holder panics").push(extent);
                let lost = outcome.elapsed.as_millis() as u64;
                self.lost_milliseconds.fetch_add(lost, Ordering::Relaxed);
                Ok(Expected::Unknown)
            }
            _ => Err(reference.fault(outcome, input)),
        }
    }

    /// One empty answer may be right, but a reference with several and no other prints elsewhere.
    pub fn refuse_silence(&self) -> Result<(), RunError> {
        match (&self.reference, self.answers.load(Ordering::Relaxed)) {
            (Some(reference), 2..) if !self.has_printed.load(Ordering::Relaxed) => {
                let why = "printed nothing for any input\n  hint: it must print its answers";
                Err(reference.silence(&format!("{why}. {FILES_HINT}")))
            }
            _ => Ok(()),
        }
    }

    pub fn lost_time(&self) -> Duration {
        Duration::from_millis(self.lost_milliseconds.load(Ordering::Relaxed))
    }

    /// What is wrong with `output`, where `answer` is right.
    pub fn objection(
        &self,
        [input, output, answer]: [&[u8]; 3],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Objection>, Unanswered> {
        let Some(checker) = &self.checker else {
            return Ok(first_difference(answer, output, self.ignores_case));
        };
        let files: Vec<_> = CHECKED_FILES.into_iter().zip([input, output, answer]).collect();
        let (outcome, printed) = checker.run(&[], &files, is_cancelled)?;
        match outcome.ending {
            Ending::Status(0) => Ok(None),
            // An uncaught exception ends with one of these too, and is no verdict.
            Ending::Status(1 | 2) if outcome.cause.is_none() => {
                let words = format!("checker: {}", said(&outcome, &printed));
                Ok(Some(Objection { words, expected: None, got: None }))
            }
            _ => Err(checker.fault(outcome, input)),
        }
    }
}

/// For a source that has printed nothing, if it likely wrote to a file that nobody reads.
pub(crate) fn freopen_hint(source: &SourceFile) -> Option<String> {
    // Many sources open files only at home, where the judge's mark is missing.
    let may_be_meant = source.files.any() || source.text.contains("ONLINE_JUDGE");
    (!may_be_meant && source.outline().has(&["freopen"]))
        .then(|| format!("it calls freopen and printed nothing. {FILES_HINT}"))
}

/// Always a file, as in a replay: a program that does not read it cannot block us.
pub(super) fn file_of(bytes: &[u8]) -> io::Result<std::fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// A helper's message, on one line.
fn said(outcome: &Outcome, output: &[u8]) -> String {
    let cause = outcome.cause.as_ref().map_or(&[][..], |cause| cause.text.as_bytes());
    let texts = [cause, &outcome.stderr, output].map(<[u8]>::trim_ascii);
    let Some(text) = texts.into_iter().find(|text| !text.is_empty()) else {
        return outcome.ending.to_string();
    };
    let words = text[..text.len().min(SHOWN_MESSAGE)].split(u8::is_ascii_whitespace);
    words.filter(|word| !word.is_empty()).map(printable).collect::<Vec<_>>().join(" ")
}

fn first_difference(answer: &[u8], output: &[u8], ignores_case: bool) -> Option<Objection> {
    if answer == output {
        return None;
    }
    let [mut wanted, mut given] = [answer, output].map(|text| {
        let lines = text.split(|&byte| byte == b'\n').zip(1u64..);
        lines.flat_map(|(line, number)| {
            let tokens = line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
            tokens.map(move |token| (token, number))
        })
    });
    let shown = |(token, _): (&[u8], u64)| match token.split_at_checked(SHOWN_TOKEN) {
        Some((start, [_, ..])) => printable(start) + "...",
        _ => printable(token),
    };
    loop {
        let (expected, got) = (wanted.next(), given.next());
        let line = got.or(expected)?.1;
        if let (Some((one, _)), Some((other, _))) = (expected, got)
            && (one == other || ignores_case && one.eq_ignore_ascii_case(other))
        {
            continue;
        }
        let (expected, got) = (expected.map(shown), got.map(shown));
        let [one, other] = [&expected, &got].map(|it| it.as_deref().unwrap_or("nothing"));
        let words = format!("line {line}: expected {one}, got {other}");
        return Some(Objection { words, expected, got });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_are_compared_by_their_tokens() {
        let words = |output: &str, ignores_case| {
            first_difference(b"YES\n1 2\n", output.as_bytes(), ignores_case).map(|it| it.words)
        };
        assert_eq!(words(" YES 1\r\n\n2", false), None);
        assert_eq!(words("yes 1 2", true), None);
        assert_eq!(words("yes 1 2", false).unwrap(), "line 1: expected YES, got yes");
        assert_eq!(words("YES\n12", false).unwrap(), "line 2: expected 1, got 12");
        assert_eq!(words("YES 1", false).unwrap(), "line 2: expected 2, got nothing");
        assert_eq!(words("YES\n1 2\n3", false).unwrap(), "line 3: expected nothing, got 3");
    }
}
