//! The commands that test other people's programs.

mod driver;
pub(super) mod limits;
mod report;
mod stress;

use std::process::ExitCode;

use clap::Subcommand;

use super::failure::Failure;

#[derive(Subcommand)]
pub(super) enum Command {
    Stress(Box<stress::Arguments>),
    Driver(driver::Arguments),
}

impl Command {
    pub fn run(self) -> Result<ExitCode, Failure> {
        match self {
            Self::Stress(arguments) => arguments.run(),
            Self::Driver(arguments) => arguments.run(),
        }
    }
}
