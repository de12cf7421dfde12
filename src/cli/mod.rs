//! The command: arguments, messages, progress and exit status. It holds no algorithm.
//! Public only so that `main.rs` can call it: this is no part of the library's interface.

mod bench;
mod check;
mod console;
mod driver;
mod failure;
mod files;
mod generate;
mod helpers;
mod images;
mod input;
mod kattis;
mod limits;
mod lines;
mod manual;
mod options;
mod plan;
mod problems;
mod shape;
mod show;
mod solve;
mod source;
mod spelling;
mod stress;
mod validate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use failure::Failure;

pub use crate::sys::allocation::ExitOnFailure;

/// Only the command may end the process, so only `main.rs` installs this.
pub const ALLOCATOR: ExitOnFailure = ExitOnFailure(failure::TROUBLE);

/// Solves, generates, checks and stress-tests grid problems in bulk
#[derive(Parser)]
#[command(name = "gridmill", version, max_term_width = 100)]
#[command(after_help = "Examples:
  gridmill count data/deposits.in
  gridmill gen path --grids 5 | gridmill path
  gridmill gen cses-1193 --rows 5 --cols 8 | gridmill solve cses-1193")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's arguments are built, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Count the oil deposits in each grid (UVa 572)
    Count(solve::CountArgs),
    /// Find the fewest steps to a target in each map (LintCode 1563)
    Path(solve::PathArgs),
    /// Answer each grid exactly as a problem's judge wants it
    Solve(solve::ProblemSolveArgs),
    /// List the judges' problems that are built in, or print one's file
    Problems(problems::ProblemsArgs),
    /// Write test inputs, and their answers
    Gen(generate::GenArgs),
    /// Make sure that inputs keep exactly to the statement
    Validate(validate::ValidateArgs),
    /// Compare a program's output with the right answers
    Check(check::CheckArgs),
    /// Draw one grid with its deposits or its route, or cut it out
    Show(show::ShowArgs),
    /// Find an input that breaks a solution, and shrink it until the bug is plain
    ///
    /// Builds each SOURCE as a judge would, or takes COMMAND as it is. Runs it on generated inputs,
    /// over its standard input, and compares its output with the right answers. On Linux a SOURCE
    /// and its compiler are kept from your files and the network; a COMMAND can do whatever you can.
    ///
    /// The status is 0 if nothing was found, 1 for a find or a source that does not build, and 2
    /// for bad options, a missing compiler or a COMMAND that cannot be started. Before a find,
    /// Ctrl-C ends it with 130 and SIGTERM with 143.
    Stress(Box<stress::StressArgs>),
    /// Print the few lines that turn a class into a program
    ///
    /// They read arrays as `gridmill gen` writes them, call the problem's method on a fresh
    /// Solution for each, and print its answer. `gridmill stress` adds them to a source by itself.
    Driver(driver::DriverArgs),
    /// Measure gridmill on this machine, and other programs beside it
    ///
    /// Times whole processes on FILE, or on a suite that it generates: gridmill on one to all
    /// threads, the plain reference solver, and merely reading the same bytes. All answers are
    /// checked.
    ///
    /// The status is 1 if a program is wrong, crashes or passes a limit, and 2 for bad input or
    /// options.
    Bench(Box<bench::BenchArgs>),
    /// Print a shell's completion script
    #[command(after_help = "Examples:\n  gridmill completions bash > gridmill.bash")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Examples:\n  gridmill man > gridmill.1")]
    Man,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    crate::process::serve_if_launcher();
    crate::sys::allocation::keep_freed_blocks();
    let outcome: Result<ExitCode, Failure> = match Arguments::parse().command {
        Command::Count(command) => command.run(),
        Command::Path(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Problems(command) => command.run(),
        Command::Completions { shell } => manual::completions(shell, Arguments::command()),
        Command::Man => manual::man(Arguments::command()),
        Command::Gen(command) => command.run(),
        Command::Validate(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Stress(command) => command.run(),
        Command::Driver(command) => command.run(),
        Command::Bench(command) => command.run(),
    };
    outcome.unwrap_or_else(Failure::report)
}
