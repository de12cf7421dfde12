//! The commands that make, validate, check and show corpora.

pub(super) mod shape;

use std::process::ExitCode;

use clap::Subcommand;

use super::failure::Failure;

#[derive(Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self) -> Result<ExitCode, Failure> {
        match self {}
    }
}
