//! `gridmill check`

mod helped;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use clap::Args;

use super::console::{Console, Progress};
use super::failure::{FOUND_WRONG, Failure, conclude, shown};
use super::files::{STANDARD, name, place, total_size};
use super::helpers::{CHECKER_HELP, REFERENCE_HELP, TRUST_HELP};
use super::input::{input, open, report};
use super::kattis::{self, CASE_SENSITIVE, ConstraintsArg, SPACE_SENSITIVE};
use super::limits::time_limit;
use super::options::{DetailArgs, ReadArgs, RuleArgs, WorkArgs};
use super::problems::PROBLEM_HELP;
use super::shape::space;
use crate::check::compare::{Comparison, MOST_SURPLUS};
use crate::check::pick::{Picked, Picker};
use crate::check::{Judge, first_line_spaced_otherwise};
use crate::draw::{Look, picture_of};
use crate::error::counted;
use crate::generate::Shape;
use crate::io::folder::{Otherwise, answers_for, below, inputs_in};
use crate::io::{is_standard, plain_text};
use crate::problem::{ProblemArg, Rules};

/// The most failed files of a folder that are named.
const LISTED_FILES: usize = 20;

/// Drawing a grid of more cells would take much longer than checking it.
const MOST_CELLS_DRAWN: usize = 1 << 24;

#[derive(Args)]
#[command(after_help = "Examples:
  gridmill check count data/deposits.in data/deposits.out
  gridmill path data/maps.in --connectivity 8 | gridmill check path data/maps.in -  # status 1
  gridmill gen path --files 5 --out-dir maps && gridmill check path maps
  gridmill path --route data/maps.in | gridmill check path --route data/maps.in -")]
pub(super) struct CheckArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    problem: ProblemArg,

    /// The grids, or a folder of .in files or of Polygon's 01, 02 and so on
    input: PathBuf,

    /// A program's answers; - is standard input. For a folder: the folder with the .out, .ans or .a
    /// files, if it is another
    output: Option<PathBuf>,

    /// With --kattis: the folder for judgemessage.txt
    #[arg(requires = "kattis")]
    feedback_dir: Option<PathBuf>,

    /// With --kattis: the package's validator flags. case_sensitive and space_change_sensitive are
    /// obeyed, and others ignored
    #[arg(requires = "kattis", value_name = "FLAG")]
    flags: Vec<String>,

    /// Be a problem package's output validator: take INPUT, the judge's ANSWER and FEEDBACK_DIR,
    /// check standard input, and end with status 42 if it is right and 43 if not
    #[arg(long, requires = "feedback_dir")]
    kattis: bool,

    #[arg(long, value_name = "SOURCE", help = REFERENCE_HELP, conflicts_with = "kattis")]
    reference: Option<PathBuf>,

    /// The time that the reference may take for one input [default: 60s]
    #[arg(long, value_name = "TIME", requires = "reference", value_parser = time_limit)]
    reference_time: Option<Duration>,

    #[arg(long, value_name = "SOURCE", help = CHECKER_HELP, conflicts_with = "kattis")]
    checker: Option<PathBuf>,

    #[arg(long, help = TRUST_HELP)]
    trust: bool,

    #[command(flatten)]
    _constraints: ConstraintsArg,

    #[command(flatten)]
    details: DetailArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    reading: ReadArgs,

    #[command(flatten)]
    work: WorkArgs,
}

impl CheckArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let has_options = self.rules != RuleArgs::default() || self.reading != ReadArgs::default();
        let description = self.problem.description(has_options || self.details.any())?;
        if description.is_some() {
            return self.run_helped(&space(description, || self.rules(), Shape::default())?);
        }
        let rules = self.rules()?;
        if rules.run.needs_checker || self.helpers().count() > 0 {
            return self.run_helped(&space(None, || Ok(rules), Shape::default())?);
        }
        let is_folder = !is_standard(&self.input) && self.input.is_dir();
        let inputs = if is_folder {
            inputs_in(&self.input, Otherwise::Numbered)?
        } else {
            vec![self.input.clone()]
        };
        self.work.start_pool()?;
        let console =
            Console::new(self.work.quiet).with_progress(Progress::Bytes(total_size(&inputs)));
        let mut checker = Checker {
            rules: &rules,
            may_map: !self.reading.no_mmap,
            console,
            grids: 0,
            has_drawn: false,
            look: Look::of(io::stdout()),
        };
        if let Some((answer, feedback)) = self.output.as_ref().zip(self.feedback_dir.as_ref()) {
            return checker.kattis(&self.input, answer, feedback, self.has_flag(SPACE_SENSITIVE));
        }
        let (report, agrees) = match &self.output {
            folder if is_folder => {
                checker.folder(&self.input, &inputs, folder.as_ref().unwrap_or(&self.input))?
            }
            Some(output) => checker.file(&self.input, output)?,
            None => {
                fs::metadata(&self.input).map_err(Failure::at(&self.input))?;
                let why = "name the OUTPUT to check too, or - for standard input";
                return Err(Failure::Message(why.into()));
            }
        };
        if checker.grids == 0 {
            let lack = if is_folder { "no grids that have an .out file" } else { "no grids" };
            return Err(Failure::Message(format!(
                "nothing to check: {} has {lack}",
                name(&self.input)
            )));
        }
        drop(checker);
        conclude(&report, if agrees { 0 } else { FOUND_WRONG })
    }

    fn rules(&self) -> Result<Rules, Failure> {
        let mut rules = self.details.apply(self.reading.apply(self.rules.rules(&self.problem)?))?;
        Arc::make_mut(&mut rules.output).ignores_case &= !self.has_flag(CASE_SENSITIVE);
        Ok(rules)
    }

    fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }
}

struct Checker<'a> {
    rules: &'a Rules,
    may_map: bool,
    console: Console,
    grids: u64,
    /// Only the very first wrong answer gets a picture.
    has_drawn: bool,
    look: Look,
}

impl Checker<'_> {
    /// The report, and whether all answers agree.
    fn file(&mut self, grids: &Path, output: &Path) -> Result<(String, bool), Failure> {
        if is_standard(grids) && is_standard(output) {
            return Err(Failure::Message("only one of the two can be standard input".into()));
        }
        self.verdict(grids, output, saved_text(output)?)
    }

    fn verdict(
        &mut self,
        grids: &Path,
        output: &Path,
        text: impl Read,
    ) -> Result<(String, bool), Failure> {
        let (found, details) = self.pair(grids, output, Box::new(text))?;
        Ok(match found.agrees() {
            true => (format!("ok: {}\n", counted(found.grids, "answer")), true),
            false => (format!("{details}failed: {}\n", counts(&found)), false),
        })
    }

    /// Judges the bytes of standard input. A judge's `answer` that is wrong is trouble, and no verdict.
    fn kattis(
        &mut self,
        grids: &Path,
        answer: &Path,
        feedback: &Path,
        minds_spacing: bool,
    ) -> Result<ExitCode, Failure> {
        let is_empty =
            |path| fs::metadata(path).map(|file| file.len() == 0).map_err(Failure::at(path));
        if is_standard(grids) || is_standard(answer) {
            return Err(Failure::Message("with --kattis, standard input is the output".into()));
        } else if is_empty(grids)? {
            return Err(Failure::Message(format!("nothing to check: {} is empty", name(grids))));
        }
        self.look = Look::PLAIN;
        // A package may leave its answers empty, unless they are the model for white space.
        if (minds_spacing || !is_empty(answer)?)
            && let (report, false) = self.file(grids, answer)?
        {
            let why = format!("the judge's own answer is wrong:\n{}", report.trim_end());
            return Err(Failure::Message(why));
        }
        let (report, agrees) = match minds_spacing {
            true => self.verdict_with_spacing(grids, answer)?,
            false => self.verdict(grids, Path::new(STANDARD), io::stdin())?,
        };
        let message = feedback.join("judgemessage.txt");
        fs::write(&message, report).map_err(Failure::at(&message))?;
        Ok(ExitCode::from(if agrees { kattis::GOOD } else { kattis::BAD }))
    }

    /// On standard input, whose white space must also be that of `answer`.
    fn verdict_with_spacing(
        &mut self,
        grids: &Path,
        answer: &Path,
    ) -> Result<(String, bool), Failure> {
        let (mut model, mut text, output) = (Vec::new(), Vec::new(), Path::new(STANDARD));
        saved_text(answer)?.read_to_end(&mut model).map_err(Failure::at(answer))?;
        // No right output is longer: a step of a route takes one letter or two.
        let most = 2 * model.len() as u64;
        io::stdin().take(most + 1).read_to_end(&mut text).map_err(Failure::at(output))?;
        let (report, agrees) = self.verdict(grids, output, &text[..])?;
        Ok(match first_line_spaced_otherwise(&text, &model).filter(|_| agrees) {
            Some(line) => (format!("{}:{line}: the white space differs\n", name(output)), false),
            None => (report, agrees),
        })
    }

    fn folder(
        &mut self,
        folder: &Path,
        inputs: &[PathBuf],
        outputs: &Path,
    ) -> Result<(String, bool), Failure> {
        if !outputs.is_dir() {
            let why = "is no folder, and the inputs are one";
            return Err(Failure::Message(format!("{} {why}", shown(outputs))));
        }
        let (mut report, mut failed) = (String::new(), 0);
        for grids in inputs {
            let output = answers_for(&outputs.join(below(folder, grids)));
            let complaint = if output.exists() {
                let (found, details) = self.pair(grids, &output, Box::new(saved_text(&output)?))?;
                (!found.agrees())
                    .then(|| format!("{details}{}: {}\n", shown(&output), counts(&found)))
            } else {
                Some(format!("{}: there is no such file\n", shown(&output)))
            };
            failed += usize::from(complaint.is_some());
            report.extend(complaint.filter(|_| failed <= LISTED_FILES));
        }
        if failed > LISTED_FILES {
            report += &format!("... and {} more\n", failed - LISTED_FILES);
        }
        let files = counted(inputs.len(), "file");
        report += &match failed {
            0 => format!("ok: {} in {files}\n", counted(self.grids, "answer")),
            _ => format!("failed: {failed} of {files}\n"),
        };
        Ok((report, failed == 0))
    }

    /// Compares, and words the first mismatch and the first surplus answer.
    fn pair(
        &mut self,
        grids: &Path,
        output: &Path,
        text: Box<dyn Read + '_>,
    ) -> Result<(Comparison, String), Failure> {
        let mut judge = Judge::new(self.rules, text);
        let picked = judge.take_input(grids, &|| input(grids, self.may_map), &mut |results| {
            report(&self.console, results);
        })?;
        let found = judge.finish().map_err(Failure::at(output))?;
        self.grids += found.grids;

        let mut details = String::new();
        if let Some((mismatch, picked)) = found.first_mismatch.as_ref().zip(picked) {
            let got = mismatch.got.as_ref().map_or("nothing".into(), |got| {
                format!("{} ({}:{})", got.text, name(output), got.line)
            });
            let place = format!("{}: grid {}", place(grids, picked.record.line), mismatch.grid);
            details += &match &mismatch.complaint {
                Some(complaint) => format!("{place}: {}\n", complaint.words(&got)),
                None => format!("{place}: expected {}, got {got}\n", mismatch.expected),
            };
            if !std::mem::replace(&mut self.has_drawn, true) {
                details += &self.draw(&Picker::new(self.rules, grids), picked);
            }
        }
        if let Some(first) = &found.first_surplus {
            details += &format!(
                "{}:{}: surplus answers begin with {}\n",
                name(output),
                first.line,
                first.text
            );
        }
        Ok((found, details))
    }

    fn draw(&self, picker: &Picker, mut picked: Picked) -> String {
        let (rows, cols) = (picked.record.rows, picked.record.cols);
        if rows * cols > MOST_CELLS_DRAWN {
            return format!("({rows} by {cols} is too large to draw here; see gridmill show)\n");
        }
        let drawn = picker.cells(&mut picked).map(|map| picture_of(&map, self.rules, self.look));
        drawn.unwrap_or_else(|| "(no picture: the file changed while it was read)\n".into())
    }
}

/// Answers as a person or a shell has saved them: perhaps packed, in UTF-16 or behind a mark.
fn saved_text(path: &Path) -> Result<impl Read + use<>, Failure> {
    let text = open(path).and_then(plain_text).map_err(Failure::at(path))?;
    Ok(text.without_byte_order_mark().whole())
}

fn counts(found: &Comparison) -> String {
    let Comparison { wrong, missing, surplus, .. } = found;
    let answers = counted(found.grids, "answer");
    let surplus = match *surplus {
        ..=MOST_SURPLUS => surplus.to_string(),
        _ => format!("over {MOST_SURPLUS}"),
    };
    match found.unjudged {
        0 => format!("{wrong} of {answers} wrong, {missing} missing, {surplus} surplus"),
        later => {
            format!("{wrong} of {answers} wrong; the last {later} cannot be told apart after that")
        }
    }
}
