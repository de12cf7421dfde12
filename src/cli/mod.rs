//! The command: arguments, messages, progress and exit status. One file a command; no algorithm.
//! Public only so that `main.rs` can call it: this is no part of the library's interface.

mod console;
mod corpora;
mod failure;
mod measuring;
mod options;
mod stressing;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// Solves, generates, checks and stress-tests grid problems in bulk
#[derive(Parser)]
#[command(name = "gridmill", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Count the oil deposits in each grid (UVa 572)
    Count(options::RuleArgs),
    #[command(flatten)]
    Corpora(corpora::Command),
    #[command(flatten)]
    Stressing(stressing::Command),
    #[command(flatten)]
    Measuring(measuring::Command),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    crate::process::serve_if_launcher();
    let outcome: Result<ExitCode, Failure> = match Arguments::parse().command {
        Command::Count(_) => Ok(ExitCode::SUCCESS),
        Command::Corpora(command) => command.run(),
        Command::Stressing(command) => command.run(),
        Command::Measuring(command) => command.run(),
    };
    outcome.unwrap_or_else(Failure::report)
}
