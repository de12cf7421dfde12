//! `gridmill gen`

mod described;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{ArgGroup, Args};

use super::console::{Console, Progress};
use super::failure::Failure;
use super::files::{STANDARD, is_same_output};
use super::helpers::{Helpers, REFERENCE_HELP, TRUST_HELP, VALIDATOR_HELP, on_input, too_slow};
use super::limits::time_limit;
use super::options::{self, RuleArgs, WorkArgs};
use super::problems::PROBLEM_HELP;
use super::shape::ShapeArgs;
use crate::error::counted;
use crate::generate::{
    Corpus, Exhaustive, GridSource, InstanceMaker, Recipe, Written, folder, test_set,
};
use crate::io::compress::{Compression, Content};
use crate::io::output::{Output, output_metadata};
use crate::io::{is_standard, plain_text};
use crate::problem::ProblemArg;
use crate::stress::{Expected, Extent, InputSpace, Oracle};

const MAX_FILES: i64 = 100_000;

#[derive(Args)]
#[command(group(ArgGroup::new("answered").args(["answers", "files"]).multiple(true)))]
#[command(group(ArgGroup::new("counted").args(["grids", "exhaustive"])))]
#[command(mut_arg("grid_format", |option| option.help("How to write grids [default: text for count and with own characters or a header, else array]")))]
#[command(mut_arg("header", |option| option.help("What stands above each text grid [default: rows-cols]")))]
#[command(after_help = "Examples:
  gridmill gen count --grids 3 --rows 4 --cols 1..12 --seed 7
  gridmill gen path --pattern maze,rooms --bytes 1M -o mazes.in.zst --answers mazes.out
  gridmill gen count --files 30 --out-dir cases --grids 10
  gridmill gen path --exhaustive --rows 2 --cols 2
  gridmill gen boj-2178 --files 20 --out-dir cases --answer-extension ans")]
pub(super) struct GenArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    problem: ProblemArg,

    /// The same seed and options give the same grids, on any machine and in any release
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Grids to write, in each file; K, M and G are powers of 1024 [default: 1; it rises through
    /// the --files of a judge's problem]
    #[arg(long, value_name = "N", value_parser = options::size)]
    grids: Option<u64>,

    /// Write grids until each file has this size before compression, such as 64K or 10G
    #[arg(long, value_name = "SIZE", value_parser = options::size, conflicts_with_all = ["counted", "single", "shard"])]
    bytes: Option<u64>,

    /// Write every legal grid of the small sizes that --rows and --cols give
    #[arg(long, conflicts_with_all = ["pattern", "density", "grain", "single", "files"])]
    exhaustive: bool,

    /// Write only the K-th of N runs of the grids, as a complete input
    #[arg(long, value_name = "K/N", value_parser = options::shard, requires = "counted")]
    shard: Option<(u64, u64)>,

    /// Write here instead of to standard output; NAME.npy is an array, and .gz or .zst compresses
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the answers too
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,

    /// Write a test folder of N different inputs with their answers: 01.in, 01.out and so on
    #[arg(long, value_name = "N", requires = "out_dir", value_parser = clap::value_parser!(u32).range(1..=MAX_FILES))]
    files: Option<u32>,

    /// The folder for --files
    #[arg(long, value_name = "DIR", requires = "files", conflicts_with_all = ["output", "answers", "shard"])]
    out_dir: Option<PathBuf>,

    /// With --files: number them from N, to add other inputs to a folder [default: 1]
    #[arg(long, value_name = "N", requires = "files", value_parser = clap::value_parser!(u32).range(1..=MAX_FILES))]
    first: Option<u32>,

    /// With --files: how the answers' names end, such as ans for Kattis [default: out]
    #[arg(long, value_name = "ENDING", requires = "files", value_parser = ending)]
    answer_extension: Option<String>,

    #[arg(long, value_name = "SOURCE", help = REFERENCE_HELP, requires = "answered")]
    reference: Option<PathBuf>,

    /// The time that the reference may take for one input [default: 60s]
    #[arg(long, value_name = "TIME", requires = "reference", value_parser = time_limit)]
    reference_time: Option<Duration>,

    #[arg(long, value_name = "SOURCE", help = VALIDATOR_HELP)]
    validator: Option<PathBuf>,

    #[arg(long, help = TRUST_HELP)]
    trust: bool,

    #[command(flatten)]
    shape: ShapeArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    work: WorkArgs,
}

impl GenArgs {
    pub fn run(self) -> Result<ExitCode, Failure> {
        if let Some(description) = self.problem.description(self.rules != RuleArgs::default())? {
            return self.run_described(InstanceMaker::new(description, &self.shape.shape())?);
        } else if self.validator.is_some() {
            let why = "gen takes --validator only for a problem without a question";
            return Err(Failure::Message(why.into()));
        }
        let input = self.output.as_deref().unwrap_or(Path::new(STANDARD));
        let recipe = self.shape.recipe(self.rules.writing_to(input)?.rules(&self.problem)?)?;
        let every = self.exhaustive.then(|| every_grid(&recipe)).transpose()?;
        let corpus = self.corpus(&recipe, every.as_ref())?;
        self.work.start_pool()?;

        let (inputs, files) = (self.inputs(corpus)?, u64::from(self.files.unwrap_or(1)));
        let progress = match self.bytes {
            Some(bytes) => Progress::Bytes(bytes.checked_mul(files)),
            None => {
                let mut grids = inputs.iter().map(|input| input.indices.end - input.indices.start);
                Progress::Items("grids", grids.try_fold(0, u64::checked_add))
            }
        };
        let mut console = Console::new(self.work.quiet);
        // Grids that scroll by on the terminal would be mixed with the bar.
        if self.out_dir.is_some() || !is_standard(input) || !io::stdout().is_terminal() {
            console = console.with_progress(progress);
        }
        recipe.notes().iter().for_each(|note| console.note(note));
        let space = InputSpace::Maps(Box::new(recipe.clone()), self.shape.shape());
        let oracle = self.helpers().build_alone(&space, self.trust, &console)?;
        let written = match &self.out_dir {
            Some(folder) => self.write_folder(inputs, folder, &oracle, &console)?,
            None => write(inputs[0].clone(), input, self.answers.as_deref(), &oracle, &console)?,
        };
        if let Some(most) =
            recipe.limits.grids.filter(|&most| written.grids > most.saturating_mul(files))
        {
            console
                .note(format_args!("the problem allows only {} an input", counted(most, "grid")));
        }
        if written.repaired > 0 && recipe.is_particular() {
            console.note(recipe.repair_note(written.repaired, written.grids));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn helpers(&self) -> Helpers<'_> {
        let (reference, validator) = (self.reference.as_deref(), self.validator.as_deref());
        Helpers { reference, checker: None, validator, reference_time: self.reference_time }
    }

    fn corpus<'a>(
        &self,
        recipe: &'a Recipe,
        every: Option<&'a Exhaustive>,
    ) -> Result<Corpus<'a>, Failure> {
        let wants_several = self.grids.is_some_and(|grids| grids != 1) || self.bytes.is_some();
        if recipe.rules.limits.single && (wants_several || every.is_some()) {
            let why = "an input of this problem is one grid: use --files for several inputs";
            return Err(Failure::Message(why.into()));
        } else if recipe.limits.single && self.grids.is_some_and(|grids| grids != 1) {
            let why = "--single writes one grid: drop --grids, or use --files for several inputs";
            return Err(Failure::Message(why.into()));
        }
        let grids = if self.bytes.is_some() { u64::MAX } else { self.grids.unwrap_or(1) };
        let mut corpus = Corpus { bytes: self.bytes, ..Corpus::new(recipe, self.seed, 0..grids) };
        if let Some(every) = every {
            (corpus.source, corpus.indices) = (GridSource::Every(every), 0..every.len());
        }
        let (part, parts) = self.shard.unwrap_or((1, 1));
        Ok(corpus.shard(part, parts))
    }

    /// What goes into each file.
    fn inputs<'a>(&self, corpus: Corpus<'a>) -> Result<Vec<Corpus<'a>>, Failure> {
        let (first, recipe) = (self.first.unwrap_or(1) as usize, corpus.recipe);
        Ok(match self.files.map(|files| files as usize) {
            None => vec![corpus],
            Some(files) if recipe.rules.test_data.plans_folders && self.bytes.is_none() => {
                test_set::inputs(recipe, self.seed, first, files, self.grids)?
            }
            Some(files) => folder::different(&corpus, first - 1 + files)?.split_off(first - 1),
        })
    }

    fn write_folder(
        &self,
        inputs: Vec<Corpus>,
        folder: &Path,
        oracle: &Oracle,
        console: &Console,
    ) -> Result<Written, Failure> {
        fs::create_dir_all(folder).map_err(Failure::at(folder))?;
        let mut written = Written::default();
        for ((input, answers), corpus) in self.names_in(folder, inputs.len()).zip(inputs) {
            written += write(corpus, &input, Some(&answers), oracle, console)?;
        }
        oracle.refuse_silence()?;
        Ok(written)
    }

    /// Of so many inputs, each with that of its answers.
    fn names_in(&self, folder: &Path, files: usize) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        let first = self.first.unwrap_or(1) as usize;
        let digits = (first - 1 + files).to_string().len().max(2);
        (first..first + files).map(move |number| {
            let named = |extension| folder.join(format!("{number:0digits$}.{extension}"));
            (named("in"), named(self.answer_extension.as_deref().unwrap_or("out")))
        })
    }
}

fn every_grid(recipe: &Recipe) -> Result<Exhaustive, Failure> {
    let why =
        "--exhaustive would take too many grids: give a small size, as in --rows 3 --cols 1..4";
    Exhaustive::new(recipe).ok_or(Failure::Message(why.into()))
}

fn ending(text: &str) -> Result<String, &'static str> {
    let ending = text.strip_prefix('.').unwrap_or(text);
    let is_a_word = !ending.is_empty() && ending.bytes().all(|byte| byte.is_ascii_alphanumeric());
    (is_a_word && !ending.eq_ignore_ascii_case("in"))
        .then(|| ending.into())
        .ok_or("expected letters or digits other than in, such as ans")
}

fn write(
    corpus: Corpus,
    input: &Path,
    answers: Option<&Path>,
    oracle: &Oracle,
    console: &Console,
) -> Result<Written, Failure> {
    if answers.is_some_and(|answers| is_same_output(input, answers)) {
        return Err(Failure::Message("the grids and --answers need different files".into()));
    }
    let (of_reference, answers) =
        if oracle.reference.is_some() { (answers, None) } else { (None, answers) };
    let mut copy = Vec::new();
    let compression =
        |path, content| Compression::for_output(path, content).map_err(Failure::at(path));
    let content = if corpus.recipe.is_npy() { Content::Npy } else { Content::Text };
    // Each piece is compressed by the job that makes it.
    let corpus = Corpus {
        compression: compression(input, content)?,
        answers: answers.map(|path| compression(path, Content::Text)).transpose()?,
        ..corpus
    };
    let mut outputs = Vec::new();
    for path in [Some(input), answers].into_iter().flatten() {
        outputs.push((path, Output::create(path).map_err(Failure::at(path))?));
    }
    let is_file = |path: &&Path| output_metadata(path).map_or(true, |found| found.is_file());
    let written = corpus.make(|piece| {
        copy.extend(if of_reference.is_some() { piece.input } else { &[] });
        let others = [("the answers were", answers), ("the grids were", Some(input))];
        let pieces = [piece.input, piece.answers].into_iter().zip(others);
        for ((path, output), (bytes, (what, other))) in outputs.iter_mut().zip(pieces) {
            let written = output.write_all(bytes).map_err(Failure::writing_to(path));
            written.map_err(|failure| failure.abandoning(what, other.filter(is_file)))?;
        }
        console.advance(if corpus.bytes.is_some() {
            piece.written.bytes
        } else {
            piece.written.grids
        });
        Ok::<(), Failure>(())
    })?;
    for (path, output) in outputs {
        output.commit().map_err(Failure::at(path))?;
    }
    if of_reference.is_some() {
        let mut text = Vec::new();
        let unpack = plain_text(&copy[..]).and_then(|it| io::copy(&mut it.whole(), &mut text));
        unpack.map_err(Failure::at(input))?;
        write_answers(oracle, &text, input, of_reference)?;
    }
    Ok(written)
}

/// Writes the reference's output for `text`, which went to `input`, if there is a reference.
fn write_answers(
    oracle: &Oracle,
    text: &[u8],
    input: &Path,
    answers: Option<&Path>,
) -> Result<(), Failure> {
    let Some(answers) = answers else { return Ok(()) };
    let input = if is_standard(input) { Path::new("the input") } else { input };
    match oracle.answer(text, Extent::default(), &|| false).map_err(on_input(input))? {
        Expected::Solved => Ok(()),
        Expected::Output(output) => save(answers, &output),
        Expected::Unknown => Err(on_input(input)(too_slow())),
    }
}

fn save(path: &Path, text: &[u8]) -> Result<(), Failure> {
    let mut output = Output::named(path, Content::Text).map_err(Failure::at(path))?;
    output.write_all(text).and_then(|()| output.commit()).map_err(Failure::writing_to(path))
}
