//! Why a run has no outcome.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::outcome::Outcome;
use super::shell::quoted;

/// It displays as text that is safe to print.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error("cannot start {}: {source}{}", quoted(.program), advice(.program, .source))]
    Start { program: OsString, source: io::Error },
    /// The system refused to start a tool in its confinement.
    #[error("cannot start {} confined: {source}", quoted(.program))]
    Confined { program: OsString, source: io::Error },
    #[error("the {} {} failed: {}", .0.role, quoted(&.0.path), .0.outcome.ending)]
    Helper(Box<HelperFault>),
    #[error("{0}")]
    Other(String),
    /// Our own trouble: no room for a file, no more processes.
    #[error("cannot run the program: {0}")]
    System(#[from] io::Error),
}

/// A run of a program that a verdict on another depends on, which ended as it must not.
#[derive(Debug)]
pub(crate) struct HelperFault {
    pub role: &'static str,
    pub path: PathBuf,
    pub outcome: Outcome,
    pub input: Vec<u8>,
    /// Whether its confinement is the likely cause.
    pub is_likely_denied: bool,
}

fn advice(program: &OsStr, error: &io::Error) -> String {
    let (is_file, name) = (Path::new(program).is_file(), program.as_encoded_bytes());
    let hint = match error.kind() {
        ErrorKind::NotFound if is_file && !name.contains(&b'/') => {
            format!("for the file in this folder, write ./{}", quoted(program))
        }
        ErrorKind::NotFound if is_file => "the interpreter on its #! line is missing".into(),
        ErrorKind::NotFound if name.contains(&b' ') => {
            "no shell splits the command: give each word as an argument of its own".into()
        }
        _ if is_file => "compile it, or name its interpreter, as in: python3 solution.py".into(),
        _ => return String::new(),
    };
    format!("\n  hint: {hint}")
}
