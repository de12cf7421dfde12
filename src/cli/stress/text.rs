//! The report on one solution, for people.

use super::report::StressReport;
use super::session::Conclusion;
use crate::check::{Difference, right_output};
use crate::cli::failure::shown;
use crate::cli::limits::mebibytes;
use crate::cli::lines::{
    LINE_WIDTH, input_lines, message_lines, shortened, shown_line, stderr_lines,
};
use crate::draw::Look;
use crate::error::{counted, printable};
use crate::problem::Rules;
use crate::process::{CauseKind, Ending, Role};
use crate::stress::{CaseInput, Diagnosis, Expected, FailedRun, Habit, Shrinking, Verdict};

const PICTURES: usize = 3;

/// Up to so many answers are listed whole.
const LISTED_ANSWERS: u64 = 10;

impl StressReport<'_> {
    pub fn text(&self, look: Look) -> String {
        let (runs, grids) = (self.tried.runs(), self.tried.grids);
        let seed = self.session.files.is_empty().then(|| format!("seed {}", self.session.seed));
        let hint = self.hint().map(|hint| format!("hint: {hint}\n")).unwrap_or_default();
        let mut parts = match &self.conclusion {
            Conclusion::Passed => {
                let verdict =
                    if self.was_interrupted { "interrupted, after passing" } else { "passed:" };
                let (grids, runs) = (counted(grids, "grid"), counted(runs, "run"));
                let seed = seed.map(|seed| format!(" ({seed})")).unwrap_or_default();
                let gaps: String = self.gaps().iter().map(|gap| format!("note: {gap}\n")).collect();
                vec![format!("{verdict} {grids} in {runs}{seed}\n{gaps}")]
            }
            Conclusion::NotBuilt(message) => {
                let lines = message_lines(message).join("\n  ");
                vec!["compile error\n".into(), format!("  {lines}\n"), hint]
            }
            Conclusion::Trouble(why) => vec![format!("error: {why}\n")],
            Conclusion::Failed(diagnosis) => {
                let failed = &diagnosis.failed;
                let origin = seed.or_else(|| self.failing_file().map(shown)).unwrap_or_default();
                let mut parts = vec![format!("{} (run {runs}, {origin})\n", self.headline(failed))];
                parts.extend(self.cause_with_line(failed));
                parts.extend(input(failed));
                let rules = self.session.space.recipe().map(|recipe| &recipe.rules);
                // Without a question, a picture shows no more than the input does.
                if rules.is_some() || input(failed).is_none() {
                    parts.extend(self.pictures(failed, look));
                }
                let oracle = &self.session.oracle;
                let is_solved = oracle.reference.is_none() && oracle.checker.is_none();
                parts.push(match rules.filter(|_| is_solved) {
                    Some(rules) => comparison(failed, rules),
                    None => objection(failed),
                });
                // A sanitizer's report is long, and its one line is shown already.
                parts.extend(stderr_lines(&failed.outcome.stderr).filter(|_| !failed.is_sanitized));
                let notes = self.notes(diagnosis).into_iter().map(|note| format!("note: {note}\n"));
                parts.push(notes.chain([hint]).collect());
                parts
            }
        };
        if let Some((path, replay)) = self.saved.as_ref().zip(self.replay()) {
            parts.push(format!("saved:  {}\nreplay: {replay}\n", shown(path)));
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    fn cause_with_line(&self, failed: &FailedRun) -> Option<String> {
        let line = || self.source?.line(failed.outcome.cause.as_ref()?.line?);
        let line = line().map(|line| format!("  | {}\n", shown_line(line.as_bytes())));
        let cause = self.cause().filter(|cause| !self.headline(failed).ends_with(cause))?;
        Some(format!("{cause}\n{}", line.unwrap_or_default()))
    }

    fn headline(&self, failed: &FailedRun) -> String {
        let limits = self.session.limits;
        let is_overflow = failed.cause_kind() == Some(CauseKind::StackOverflow);
        match (failed.verdict, &failed.difference) {
            (Verdict::WrongAnswer, Some(Difference { got: None, .. })) => {
                "wrong answer: missing output".into()
            }
            (Verdict::WrongAnswer, Some(Difference { expected: None, .. })) => {
                "wrong answer: surplus output".into()
            }
            (Verdict::WrongAnswer, _) => "wrong answer".into(),
            (Verdict::Crash, _) if failed.is_sanitized => "crash: undefined behaviour".into(),
            (Verdict::Crash, _) if is_overflow && self.source.is_some() => {
                "crash: stack overflow".into()
            }
            (Verdict::Crash, _) => format!("crash: {}", failed.outcome.ending),
            (Verdict::TimeLimit, _) => {
                let limit = humantime::format_duration(limits.time.unwrap_or_default());
                format!("time limit: still running after {limit}")
            }
            (Verdict::MemoryLimit, _) => {
                format!("memory limit: over {}", mebibytes(limits.memory.unwrap_or_default()))
            }
            (Verdict::OutputLimit, _) if failed.outcome.ending == Ending::FileLimit => {
                format!("output limit: over {} of files", mebibytes(Role::Submission.file_bytes()))
            }
            (Verdict::OutputLimit, _) => "output limit: far more output than answers".into(),
        }
    }

    /// All of a few grids. Of many, the culprit, or if that is not known the largest.
    fn pictures(&self, failed: &FailedRun, look: Look) -> Vec<String> {
        let sizes = failed.case.held.sizes();
        let cells = |&index: &usize| sizes[index].0 * sizes[index].1;
        let chosen = failed.culprit().or_else(|| (0..sizes.len()).max_by_key(cells));
        let draw = |index: usize| {
            let (rows, cols) = (counted(sizes[index].0, "row"), counted(sizes[index].1, "column"));
            let (number, picture) = (index + 1, self.picture(failed, index, look)?);
            Some(format!("grid {number} of {}, {rows} by {cols}:\n{picture}", sizes.len()))
        };
        let is_shown = |&index: &usize| sizes.len() <= PICTURES || Some(index) == chosen;
        (0..sizes.len()).filter(is_shown).filter_map(draw).collect()
    }

    fn notes(&self, diagnosis: &Diagnosis) -> Vec<String> {
        let (failed, space) = (&diagnosis.failed, &self.session.space);
        let is_limit = matches!(failed.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let shape = self.session.args.shape.shape();
        let least = (space.sides()[0].0, space.sides()[1].0);
        let is_held = failed.case.held.sizes().into_iter().any(|(rows, cols)| {
            (shape.rows.is_some() && least.0 > 1 && rows == least.0)
                || (shape.cols.is_some() && least.1 > 1 && cols == least.1)
        });
        let shrinking = match diagnosis.shrinking {
            Some(Shrinking::OutOfTime) => {
                Some("--shrink-time ran out; a smaller input may fail too")
            }
            Some(Shrinking::Interrupted) => Some("interrupted; this is the smallest input so far"),
            Some(Shrinking::TooLarge) => Some("the file is too large to shrink"),
            Some(Shrinking::UnknownLayout) => Some(
                "not shrunk, as gridmill cannot write this file's layout; can the program read it?",
            ),
            Some(Shrinking::Layout) => Some(
                "the file's layout matters: with plain blanks and line ends, its grids fare otherwise",
            ),
            Some(Shrinking::Finished) if is_held => Some(
                "the options allow no smaller sides; to go on, give it to --input without them",
            ),
            _ => None,
        };
        let flakiness = (diagnosis.is_flaky == Some(true)).then_some(if is_limit {
            "the program is flaky, or just at the limit: run again, this input got another verdict"
        } else {
            "the program is flaky: run again, this input got another verdict (is a variable unset?)"
        });
        let sanitizers = match (diagnosis.passes_plainly, diagnosis.lacks_sanitizers) {
            (true, _) => Some("built without sanitizers, it gets through this input by luck"),
            (_, true) => Some("the sanitizers might tell why, but it does not build with them"),
            _ => None,
        };
        let are_assumed = space.recipe().is_some_and(|recipe| recipe.limits.are_assumed);
        let is_beyond = !are_assumed && !space.allows(&failed.case);
        let legality =
            is_beyond.then_some("like the file, this input is beyond the problem's limits");
        let fixed =
            [shrinking, legality, flakiness, sanitizers].into_iter().flatten().map(String::from);
        circumstances(diagnosis).into_iter().chain(fixed).collect()
    }
}

/// What it takes, beside the grids, to make the program fail.
pub(super) fn circumstances(diagnosis: &Diagnosis) -> Vec<String> {
    let habit = diagnosis.failed.case.habit.map(Habit::description);
    let habit = habit.map(|habit| format!("it fails only on an input with {habit}"));
    let slowness = diagnosis.is_slow_alone.map(|is_alone| match is_alone {
        true => "one grid alone passes the time limit".into(),
        false => format!(
            "it takes many grids to pass the time limit, here {}; --grids caps their number",
            diagnosis.failed.case.grids()
        ),
    });
    habit.into_iter().chain(slowness).collect()
}

/// The input itself, if it is short.
fn input(failed: &FailedRun) -> Option<String> {
    let CaseInput::Made(bytes) = &failed.case.text else { return None };
    input_lines(bytes)
}

fn or_nothing(text: Option<String>) -> String {
    text.unwrap_or_else(|| "nothing".into())
}

/// The start of an output, on one line.
fn tokens(text: &[u8]) -> String {
    let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let line = tokens.take(LINE_WIDTH).map(printable).collect::<Vec<_>>().join(" ");
    or_nothing((!line.is_empty()).then(|| shortened(line, LINE_WIDTH / 3)))
}

/// As [`comparison`], where a reference or a checker judges.
fn objection(failed: &FailedRun) -> String {
    let (expected, got) = match &failed.case.expected {
        Some(Expected::Output(answer)) => (Some(tokens(answer)), tokens(&failed.output)),
        _ => (None, tokens(&failed.output)),
    };
    // Where each output is one token, the two lines say it all.
    let objection = failed
        .objection
        .as_ref()
        .filter(|it| it.expected != expected || it.got.as_ref() != Some(&got));
    let words = objection.map(|it| format!("{}\n", it.words)).unwrap_or_default();
    let expected = expected.map(|tokens| format!("expected: {tokens}\n")).unwrap_or_default();
    format!("{expected}got:      {got}\n{words}")
}

fn comparison(failed: &FailedRun, rules: &Rules) -> String {
    let complaint = failed.culprit().zip(failed.complaint());
    let complaint = complaint.map(|(index, words)| format!("answer {}: {words}\n", index + 1));
    let is_listed = failed.case.grids() <= LISTED_ANSWERS;
    let (expected, got) = match failed.difference.clone() {
        _ if failed.case.is_worded() && is_listed && failed.case.held.count() > 0 => {
            (tokens(&right_output(rules, failed.case.held.maps())), tokens(&failed.output))
        }
        Some(Difference { complaint: Some(_), .. }) => return complaint.unwrap_or_default(),
        _ if is_listed && !failed.case.is_worded() => {
            let answers: String =
                failed.case.answers.iter().map(|answer| format!("{answer} ")).collect();
            (tokens(answers.as_bytes()), tokens(&failed.output))
        }
        Some(Difference { index, expected, got, .. }) if failed.verdict == Verdict::WrongAnswer => {
            let expected = or_nothing(expected.map(|answer| answer.to_string()));
            (format!("{expected} as answer {}", index + 1), or_nothing(got))
        }
        _ => return String::new(),
    };
    // Where an answer is one token, the two lines say it all.
    let complaint = complaint.filter(|_| expected.contains(' ')).unwrap_or_default();
    format!("expected: {expected}\ngot:      {got}\n{complaint}")
}
