//! The arguments of `gridmill stress`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use crate::cli::helpers::{CHECKER_HELP, REFERENCE_HELP, TRUST_HELP, VALIDATOR_HELP};
use crate::cli::limits::{duration, memory_limit, stack_limit, time_limit};
use crate::cli::options::{RuleArgs, SkipArgs, WorkArgs};
use crate::cli::problems::PROBLEM_HELP;
use crate::cli::shape::ShapeArgs;
use crate::problem::ProblemArg;

#[derive(Args)]
#[command(mut_args = RuleArgs::help_for_both_ways)]
#[command(mut_arg("skip_lines", |option| option.requires("input")))]
#[command(group = ArgGroup::new("solution").required(true).args(["sources", "command"]))]
#[command(override_usage = "gridmill stress [OPTIONS] <PROBLEM> <SOURCE>...
       gridmill stress [OPTIONS] <PROBLEM> -- <COMMAND>...")]
#[command(after_help = "Examples:
  gridmill stress uva-572 data/solutions/count-buggy.c  # status 1
  gridmill stress count data/solutions/count*.c --seed 1 --runs 20 --save failures  # status 1
  cc -o buggy data/solutions/count-buggy.c && gridmill stress count -- ./buggy  # status 1
  gridmill stress count --input data/deposits.in -- gridmill count")]
pub(in crate::cli) struct StressArgs {
    #[arg(help = PROBLEM_HELP, hide_possible_values = true)]
    pub(super) problem: ProblemArg,

    /// Files in C, C++, Python, Java, Rust, Go or JavaScript; several get the same inputs, and a table
    #[arg(value_name = "SOURCE")]
    pub(super) sources: Vec<PathBuf>,

    /// Instead of a source: a program and its arguments; no shell sees them
    #[arg(last = true)]
    pub(super) command: Vec<OsString>,

    #[arg(long, value_name = "SOURCE", help = REFERENCE_HELP)]
    pub(super) reference: Option<PathBuf>,

    /// The time that the reference may take for one input [default: --time-limit if that is given, or 2s]
    #[arg(long, value_name = "TIME", requires = "reference", value_parser = time_limit)]
    pub(super) reference_time: Option<Duration>,

    #[arg(long, value_name = "SOURCE", help = CHECKER_HELP)]
    pub(super) checker: Option<PathBuf>,

    #[arg(long, value_name = "SOURCE", help = VALIDATOR_HELP)]
    pub(super) validator: Option<PathBuf>,

    /// Stop searching after this long [default: 10s; several sources get 200 runs each instead]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(super) duration: Option<Duration>,

    /// Stop searching after so many runs; with --seed, the duration no longer counts
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) runs: Option<u64>,

    /// Which inputs to try [default: a fresh seed, which is printed]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,

    /// The time that one run may take, by the wall clock [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    pub(super) time_limit: Option<Duration>,

    /// The resident memory that one run may take [default: the problem's, or 256M]
    #[arg(long, value_name = "SIZE", value_parser = memory_limit)]
    pub(super) memory_limit: Option<u64>,

    /// How far the stack may grow [default: about the memory limit]
    #[arg(long, value_name = "SIZE", value_parser = stack_limit)]
    pub(super) stack_limit: Option<u64>,

    /// The most grids in one input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) grids: Option<u64>,

    /// Also try what real judges' data has: CRLF, stray blanks and blank lines, a cut-off end
    #[arg(long)]
    pub(super) messy: bool,

    /// Run C and C++ under the address and undefined-behaviour sanitizers too, from the start
    #[arg(long, conflicts_with = "command")]
    pub(super) sanitize: bool,

    #[arg(long, help = TRUST_HELP)]
    pub(super) trust: bool,

    /// Stop shrinking after this long; 0 skips it
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    pub(super) shrink_time: Duration,

    /// Where a failing input goes; a folder for several sources [default: a new stress-SEED.in]
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,

    /// Run exactly this file, or a folder's .in files, instead of searching; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) input: Vec<PathBuf>,

    /// Print the report as one JSON object, or one for each source
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    pub(super) shape: ShapeArgs,

    #[command(flatten)]
    pub(super) rules: RuleArgs,

    #[command(flatten)]
    pub(super) skip: SkipArgs,

    #[command(flatten)]
    pub(super) work: WorkArgs,
}
