//! The command that measures speed.

mod bench;
mod table;

use std::process::ExitCode;

use clap::Subcommand;

use super::failure::Failure;

#[derive(Subcommand)]
pub(super) enum Command {
    Bench(Box<bench::Arguments>),
}

impl Command {
    pub fn run(self) -> Result<ExitCode, Failure> {
        match self {
            Self::Bench(arguments) => arguments.run(),
        }
    }
}
