//! How a command ends when it cannot do its job.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use super::console::Console;
use crate::error::{Error, printable};

/// The status for bad input, bad options and failed reads or writes.
pub(super) const TROUBLE: u8 = 2;

#[derive(Debug)]
pub(super) enum Failure {
    Run(Error),
    /// Already safe to print.
    Message(String),
}

impl Failure {
    /// For `map_err` on a read or write of `path`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self + '_ {
        move |error| match error.kind() {
            ErrorKind::BrokenPipe => Self::writing(error),
            _ => Self::Message(format!("{}: {error}", shown(path))),
        }
    }

    /// For `map_err` on a write of the command's main output.
    pub fn writing(error: io::Error) -> Self {
        Self::Run(Error::Write(error))
    }

    pub fn report(self) -> ExitCode {
        let console = Console::new(false);
        match self {
            // The reader has all it wants, as with `| head`.
            Self::Run(Error::Write(error)) if error.kind() == ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Run(Error::Input(fault)) => console.fault(&fault),
            Self::Run(error) => console.error(error),
            Self::Message(message) => console.error(message),
        }
        ExitCode::from(TROUBLE)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Run(error)
    }
}

/// A path as messages show it.
pub(super) fn shown(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}
