//! From a problem's name, or the path of its file, to what it says.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::catalogue::{CATALOGUE, nearest};
use super::described::Description;
use super::file::ProblemFile;
use super::question::Problem;
use super::rules::{Request, Rules};
use crate::error::{Error, printable};

/// No problem needs a thousandth of this.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A problem as a user names it.
#[derive(Clone, Debug)]
pub(crate) enum ProblemArg {
    /// `count` or `path`.
    Question(Problem),
    /// A name and its file's text.
    Listed(&'static str, &'static str),
    File(PathBuf),
}

/// A problem with a question, before any option has changed it.
pub(crate) struct LoadedProblem {
    pub question: Problem,
    pub file: Option<ProblemFile>,
}

impl LoadedProblem {
    pub fn rules(self, request: &Request) -> Result<Rules, Error> {
        match self.file {
            Some(file) => file.rules(request),
            None => Rules::new(self.question, request),
        }
    }
}

impl ProblemArg {
    /// `count`, `path` and the catalogue's.
    pub fn names() -> impl Iterator<Item = &'static str> {
        ["count", "path"].into_iter().chain(CATALOGUE.iter().map(|entry| entry.0))
    }

    /// The error is safe to print.
    pub fn named(word: &OsStr) -> Result<Self, String> {
        let is_named = |problem: &&Problem| word == problem.facts().name;
        if let Some(&problem) = Problem::value_variants().iter().find(is_named) {
            return Ok(Self::Question(problem));
        } else if let Some((name, text)) = CATALOGUE.iter().find(|entry| word == entry.0) {
            return Ok(Self::Listed(name, text));
        } else if word.as_encoded_bytes().ends_with(b".toml") {
            return Ok(Self::File(word.into()));
        }
        let guess = match nearest(&word.to_string_lossy(), Self::names()).join(", ") {
            none if none.is_empty() => none,
            nearest => format!("; nearest: {nearest}"),
        };
        Err(format!("no problem is named '{}'{guess}", printable(word.as_encoded_bytes())))
    }

    /// As it was typed.
    pub fn word(&self) -> &OsStr {
        match self {
            Self::Question(problem) => problem.facts().name.as_ref(),
            Self::Listed(name, _) => name.as_ref(),
            Self::File(path) => path.as_ref(),
        }
    }

    /// The text of its file; `count` and `path` have none.
    pub fn text(&self) -> Result<Option<String>, Error> {
        match self {
            Self::Question(_) => Ok(None),
            Self::Listed(_, text) => Ok(Some((*text).to_owned())),
            Self::File(path) => read(path).map(Some),
        }
    }

    /// It is an error if it has no question.
    pub fn load(&self) -> Result<LoadedProblem, Error> {
        if let Self::Question(question) = *self {
            return Ok(LoadedProblem { question, file: None });
        }
        let (name, text) = (self.word().to_string_lossy(), self.text()?.unwrap_or_default());
        if Description::parse(&text, &name)?.is_some() {
            return Err(Error::options(format!(
                "{}: this needs a question, and the problem only describes its input\n  hint: \
                stress, check, gen and bench take your own solution, as --reference SOURCE",
                printable(&*name)
            )));
        }
        let file = ProblemFile::parse(&text, &name)?;
        Ok(LoadedProblem { question: file.problem, file: Some(file) })
    }

    /// What its file says, if it has no question. The caller says whether it `has_options` for how
    /// grids are read or solved, which would then have no meaning.
    pub fn description(&self, has_options: bool) -> Result<Option<Description>, Error> {
        let Some(text) = self.text()? else { return Ok(None) };
        match Description::parse(&text, &self.word().to_string_lossy())? {
            Some(_) if has_options => Err(Error::options(
                "this problem has no question, and only its file says how grids are written: drop \
                the options for reading and solving them",
            )),
            description => Ok(description),
        }
    }
}

fn read(path: &Path) -> Result<String, Error> {
    let (mut bytes, file) = (Vec::new(), path.to_string_lossy().into_owned());
    let unreadable = |source| Error::Read { file: file.clone(), source };
    let read = |file: File| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if File::open(path).and_then(read).map_err(unreadable)? as u64 > MAX_FILE_BYTES {
        return Err(Error::options(format!(
            "{}: a problem's file has at most 1 MiB",
            printable(&file)
        )));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        Error::options(format!("{}:{line}: this is not UTF-8 text", printable(&file)))
    })
}
