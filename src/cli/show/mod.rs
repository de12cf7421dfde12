//! `gridmill show`

mod described;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::console::{Console, Progress};
use super::failure::Failure;
use super::files::{STANDARD, name, place, total_size};
use super::input::{input, report};
use super::options::{ReadArgs, RuleArgs, WorkArgs};
use super::plan;
use super::problems::PROBLEM_HELP;
use crate::check::pick::{Picked, Picker};
use crate::draw::{Look, picture_of, png};
use crate::error::counted;
use crate::grid::CompactMap;
use crate::io::compress::Content;
use crate::io::output::Output;
use crate::io::{Input, is_npy_name};
use crate::problem::{Format, OutputForm, Problem, ProblemArg, Question, Rules};
use crate::write::Writer;

#[derive(Args)]
#[command(after_help = "Examples:
  gridmill show count data/deposits.in --index 2
  gridmill gen path --pattern maze --rows 15 --cols 39 | gridmill show path
  gridmill show count data/deposits.in -o deposits.png
  gridmill show path data/maps.in --index 2 --raw")]
pub(super) struct ShowArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    problem: ProblemArg,

    /// The grids; none, or -, is standard input
    #[arg(default_value = STANDARD, hide_default_value = true)]
    file: PathBuf,

    /// Which grid, from 1
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = index)]
    index: u64,

    /// Write a PNG here, or with --raw the input
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// path: colour each cell by its steps from the nearest start, as with --farthest
    #[arg(long, conflicts_with = "raw")]
    distances: bool,

    /// Print the grid alone as a valid input, instead of a picture
    #[arg(long)]
    raw: bool,

    /// With --raw: leave out the terminator
    #[arg(long, requires = "raw")]
    single: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    reading: ReadArgs,

    #[command(flatten)]
    work: WorkArgs,
}

impl ShowArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        let has_options = self.rules != RuleArgs::default() || self.reading != ReadArgs::default();
        if let Some(description) = self.problem.description(has_options || self.distances)? {
            return self.run_described(&description);
        }
        let mut rules = self.reading.apply(self.rules.rules(&self.problem)?);
        match &mut rules.question {
            _ if !self.distances => {}
            Question::Count(_) => {
                return Err(Failure::Message("--distances is for path, not count".into()));
            }
            Question::Path(search) => {
                search.is_for_the_farthest = true;
                rules.output = OutputForm::plain(Problem::Path, false).into();
            }
        }
        let destination = self.output.as_deref().unwrap_or(Path::new(STANDARD));
        plan::entries(std::slice::from_ref(&self.file), Some(destination), None)?;
        let content = match self.raw {
            true if rules.dialect.format == Some(Format::Npy) || is_npy_name(destination) => {
                Content::Npy
            }
            false if self.output.is_some() => Content::Png,
            _ => Content::Text,
        };
        let mut output = Output::named(destination, content).map_err(Failure::at(destination))?;
        self.work.start_pool()?;
        let size = total_size(std::slice::from_ref(&self.file));
        let console = Console::new(self.work.quiet).with_progress(Progress::Bytes(size));

        let picker = Picker::new(&rules, &self.file);
        let grids = input(&self.file, !self.reading.no_mmap);
        let bytes = if self.raw {
            let (picked, map) = self.find(&picker, grids, &console)?;
            let mut map = map.into_upright();
            // Maps come as arrays or as text, and the program that is to read this knows only one.
            let mut rules = rules.clone();
            if rules.problem().facts().is_numeric && !rules.limits.has_one_format {
                let is_written = |format: &Format| *format != Format::Npy;
                rules.dialect.format = rules.dialect.format.or(picked.format.filter(is_written));
            }
            if is_npy_name(destination) {
                rules.dialect.format = Some(Format::Npy);
            }
            let writer = Writer::new(&rules, self.single)?;
            if rules.dialect.is_square() && map.grid.rows() != map.grid.cols() {
                return Err(Failure::Message("this grid is not square: drop --header side".into()));
            }
            writer.keep_values(&mut map).ok_or_else(|| {
                Failure::Message(
                    "--raw writes only named values: list them all with --filled".into(),
                )
            })?;
            writer.input([&map])
        } else if self.output.is_some() {
            let (_, map) = self.find(&picker, grids, &console)?;
            let (image, notice) = png(&map, &rules);
            notice.into_iter().for_each(|notice| console.note(notice));
            image
        } else {
            let (picked, map) = self.find(&picker, grids, &console)?;
            let look =
                if io::stdout().is_terminal() { Look::of(io::stdout()) } else { Look::LARGE };
            (self.heading(&picked, &rules) + &picture_of(&map, &rules, look)).into()
        };
        drop(console);
        output
            .write_all(&bytes)
            .and_then(|()| output.commit())
            .map_err(Failure::writing_to(destination))?;
        Ok(ExitCode::SUCCESS)
    }

    fn find(
        &self,
        picker: &Picker,
        grids: Input,
        console: &Console,
    ) -> Result<(Picked, CompactMap), Failure> {
        let trouble = |why: String| Failure::Message(format!("{} {why}", name(&self.file)));
        let found =
            Picker::find(&picker.job(), grids, self.index - 1, |results| report(console, results))?;
        let mut picked = found.map_err(|grids| match grids {
            0 => trouble("has no grids".into()),
            _ => trouble(format!(
                "has only {}, so there is no grid {}",
                counted(grids, "grid"),
                self.index
            )),
        })?;
        picker.verify_archive().map_err(Failure::at(&self.file))?;
        let map =
            picker.cells(&mut picked).ok_or_else(|| trouble("changed while it was read".into()))?;
        Ok((picked, map))
    }

    fn heading(&self, Picked { record, answer, .. }: &Picked, rules: &Rules) -> String {
        let unit = rules.problem().facts().unit;
        let answer = answer.number().map_or("no route".into(), |number| counted(number, unit));
        let (file, size) =
            (place(&self.file, record.line), format!("{} by {}", record.rows, record.cols));
        format!("{file}: grid {}, {size}: {answer}\n", self.index)
    }
}

fn index(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&index| index > 0).ok_or("expected a grid's number, from 1")
}
