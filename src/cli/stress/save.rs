//! Where failing inputs go.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use super::new_file::{write, write_new};
use super::report::StressReport;
use super::session::Session;
use crate::cli::failure::{Failure, shown};
use crate::io::compress::{Compression, Content};
use crate::io::is_npy_name;
use crate::io::output::{Output, is_same_file};
use crate::problem::ProblemArg;
use crate::stress::CaseInput;

/// So much of a source's name goes into that of its input, which must fit in 255 bytes.
const NAME_BYTES: usize = 200;

pub(super) enum Destination {
    /// The file that `--save` names; `None` once it is written.
    File(PathBuf, Option<Output>),
    /// The folder that `--save` names.
    Folder(PathBuf),
    /// New files in the working folder.
    Here,
}

impl Destination {
    /// Called before the search, so that a bad name costs no time.
    pub fn prepare(session: &Session) -> Result<Self, Failure> {
        let args = session.args;
        let Some(path) = args.save.clone() else { return Ok(Self::Here) };
        let refuse = |why| Err(Failure::Message(format!("{}: {why}", shown(&path))));
        if session.has_several_sources() {
            if path.exists() && !path.is_dir() {
                return refuse("with several sources, --save names a folder");
            }
            fs::create_dir_all(&path).map_err(Failure::at(&path))?;
            return Ok(Self::Folder(path));
        }
        let problem =
            matches!(args.problem, ProblemArg::File(_)).then(|| args.problem.word().as_ref());
        let files = args.sources.iter().chain(&session.files).map(PathBuf::as_path).chain(problem);
        let helpers = [&args.reference, &args.checker, &args.validator].into_iter().flatten();
        let files = files.chain(helpers.map(PathBuf::as_path));
        if args.command.iter().map(Path::new).chain(files).any(|used| is_same_file(&path, used)) {
            return refuse("--save would overwrite an input, or a file that the command names");
        }
        let is_npy = session.space.recipe().is_some_and(|it| it.is_npy())
            || session.files.iter().any(|file| is_npy_name(file));
        let content = if is_npy && is_npy_name(&path) { Content::Npy } else { Content::Text };
        if Compression::for_output(&path, content).ok() != Some(Compression::Plain) {
            return refuse("--save writes the input as the program got it: choose a plain name");
        }
        let output = Output::create(&path).map_err(Failure::at(&path))?;
        Ok(Self::File(path, Some(output)))
    }

    /// Saves the report's failing input, if it has one, and tells the report where.
    pub fn save(&mut self, report: &mut StressReport) -> Result<(), Failure> {
        let Some(text) = report.diagnosis().map(|diagnosis| &diagnosis.failed.case.text) else {
            return Ok(());
        };
        let session = report.session;
        let own_name = report.source.filter(|_| session.has_several_sources()).map(|source| {
            let stem = source.path.file_stem().unwrap_or_default().as_encoded_bytes();
            OsString::from_vec(stem[..stem.len().min(NAME_BYTES)].to_vec())
        });
        report.saved = Some(match self {
            Self::File(path, output) => {
                let mut output = output.take().expect("one file is for one solution");
                write(text, &mut output)
                    .and_then(|()| output.commit())
                    .map_err(Failure::at(path))?;
                path.clone()
            }
            Self::Folder(folder) => write_new(text, folder, own_name.unwrap_or_default())?,
            // A source's replay runs a saved input, and would else leave a copy each time.
            Self::Here if report.source.is_some() && is_copy(text, report.failing_file()) => {
                report.failing_file().unwrap_or(Path::new("")).into()
            }
            Self::Here => {
                let mut stem = OsString::from(format!("stress-{}", session.seed));
                stem.extend(own_name.into_iter().flat_map(|name| ["-".into(), name]));
                write_new(text, Path::new(""), stem)?
            }
        });
        Ok(())
    }
}

fn is_copy(text: &CaseInput, file: Option<&Path>) -> bool {
    match text {
        CaseInput::Made(bytes) => {
            file.is_some_and(|file| fs::read(file).is_ok_and(|it| it == *bytes))
        }
        CaseInput::File(..) => true,
    }
}
