//! Options that several commands share, defined once.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::failure::{Failure, shown};
use crate::grid::{Connectivity, Wrap};
use crate::io::is_npy_name;
use crate::ordered::useful_threads;
pub(super) use crate::problem::units::size;
use crate::problem::{
    AfterTerminator, Column, Coordinates, Ends, Format, Header, Problem, ProblemArg, Request,
    Rules, SelectionRequest,
};
use crate::solve::Images;
use crate::sys::allocation::advise;

/// More threads than any machine has cores is a slip of the finger.
const MAX_THREADS: i64 = 1024;

// Every option that bears on an answer.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Grids")]
pub(super) struct RuleArgs {
    /// Neighbours of a cell [default: 8 for count, 4 for path]
    #[arg(long, value_name = "4|8", hide_possible_values = true, value_parser = connectivity())]
    connectivity: Option<Connectivity>,

    /// Edges that meet: the left and right, the top and bottom, or both pairs
    #[arg(long, value_name = "horizontal|vertical|both", hide_possible_values = true, value_parser = wrap())]
    wrap: Option<Wrap>,

    /// How grids are written [default: told from the content]
    #[arg(long, value_name = "FORMAT")]
    grid_format: Option<Format>,

    /// What stands above each text grid [default: rows-cols, or none if the first line is no header]
    #[arg(long)]
    header: Option<Header>,

    /// count: the counted cells, as characters or as numbers such as 100,-1; all others are then empty
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    filled: Option<String>,

    /// count: the empty cells; '' names blank ones
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    empty: Option<String>,

    /// count: neighbours join only if they have the same character or number
    #[arg(long)]
    by_value: bool,

    /// count: keep the regions of at least N cells
    #[arg(long, value_name = "N")]
    min_area: Option<u64>,

    /// count: keep the regions of at most N cells
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_area: Option<u64>,

    /// count: keep the regions with no cell on a border; an edge that wraps is none
    #[arg(long)]
    enclosed: bool,

    /// count: keep the regions that hold one of these cells, which count as filled
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true, conflicts_with = "target")]
    holding: Option<String>,

    /// count: of the regions left, keep the K largest; ties go to the first in reading order
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..))]
    largest: Option<u64>,

    /// path: the walls, as characters or as numbers such as 100,-1; all others are then open
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    wall: Option<String>,

    /// path: the open cells; '' names blank ones
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    open: Option<String>,

    /// path: the targets
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    target: Option<String>,

    /// path: the start, which must occur once in each map
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true)]
    start: Option<String>,

    /// path: any number of starts, also none; the nearest counts
    #[arg(long, value_name = "CELLS", allow_hyphen_values = true, conflicts_with = "start")]
    starts: Option<String>,

    /// path: the steps until every open cell is reached, instead of those to a target
    #[arg(long)]
    farthest: bool,

    /// path: the start's place, from 0; -1 is the last row or column [default: 0,0]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = coordinates)]
    from: Option<Coordinates>,

    /// path: the target's place, instead of marks
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = coordinates)]
    to: Option<Coordinates>,

    /// path: whether a start on a wall is walked out of, or has no route [default: walk-out]
    #[arg(long, value_name = "walk-out|no-route", hide_possible_values = true, value_parser = blocked_ends())]
    blocked_ends: Option<bool>,
}

impl RuleArgs {
    /// For a command that solves one problem: hides the options of the other, and drops the
    /// problem's name from the help of its own.
    pub fn hide_foreign(argument: clap::Arg, problem: Problem) -> clap::Arg {
        let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        let is_foreign = !help.starts_with(problem.facts().name);
        let own = help.strip_prefix("count: ").or(help.strip_prefix("path: "));
        match own.and_then(|help| help.split_at_checked(1)) {
            Some((first, rest)) => argument.help(first.to_uppercase() + rest).hide(is_foreign),
            None => argument,
        }
    }

    /// For a command that generates grids unless it is given a file.
    pub fn help_for_both_ways(argument: clap::Arg) -> clap::Arg {
        let help = match argument.get_id().as_str() {
            "grid_format" => {
                "How grids are written [default: as gen writes them; told from the content of a \
                 file]"
            }
            "header" => {
                "What stands above each text grid [default: rows-cols; none for a file whose first \
                 line is no header]"
            }
            _ => return argument,
        };
        argument.help(help)
    }

    /// With the format that the name of a file of grids asks for.
    pub fn writing_to(&self, path: &Path) -> Result<Self, Failure> {
        let named = is_npy_name(path).then_some(Format::Npy);
        let grid_format = self.grid_format.or(named);
        if named.is_some() && (grid_format != named || self.header.is_some()) {
            let why = "this name asks for an array: drop --grid-format and --header, or rename it";
            return Err(Failure::Message(format!("{}: {why}", shown(path))));
        }
        Ok(Self { grid_format, ..self.clone() })
    }

    /// The problem's rules, as these options change them.
    pub fn rules(&self, problem: &ProblemArg) -> Result<Rules, Failure> {
        let problem = problem.load()?;
        let request = self.request(problem.question)?;
        Ok(problem.rules(&request)?)
    }

    fn request(&self, problem: Problem) -> Result<Request, Failure> {
        let for_count = [&self.empty, &self.filled];
        let for_path = [&self.open, &self.wall];
        let ([clear, set], foreign, advice) = match problem {
            Problem::Count => {
                (for_count, for_path, "count takes --filled and --empty, not --wall or --open")
            }
            Problem::Path => {
                (for_path, for_count, "path takes --wall and --open, not --filled or --empty")
            }
        };
        if foreign.iter().any(|option| option.is_some()) {
            return Err(Failure::Message(advice.into()));
        }
        if (self.blocked_ends.is_some() || self.target.is_some()) && !problem.facts().has_ends {
            let why = "count has no start or target: --target and --blocked-ends are for path";
            return Err(Failure::Message(why.into()));
        }
        Ok(Request {
            connectivity: self.connectivity,
            format: self.grid_format,
            header: self.header,
            wrap: self.wrap,
            regions: SelectionRequest {
                by_value: self.by_value,
                is_holding: self.holding.is_some(),
                min_area: self.min_area,
                max_area: self.max_area,
                enclosed: self.enclosed,
                largest: self.largest,
            },
            has_many_starts: self.starts.is_some(),
            farthest: self.farthest,
            characters: [
                clear.clone(),
                set.clone(),
                self.target.clone().or(self.holding.clone()),
                self.start.clone().or(self.starts.clone()),
            ],
            ends: Ends { from: self.from, to: self.to },
            walls_block_the_start: self.blocked_ends,
            ..Request::default()
        })
    }
}

// For the commands that take another program's answers.
#[derive(Args, Clone, Debug)]
pub(super) struct DetailArgs {
    /// count: each answer goes on with the deposits' sizes, as `count --sizes` prints them
    #[arg(long, conflicts_with = "route")]
    sizes: bool,

    /// path: each answer goes on with any shortest route, as `path --route` prints one
    #[arg(long)]
    route: bool,
}

impl DetailArgs {
    pub fn any(&self) -> bool {
        self.sizes || self.route
    }

    pub fn apply(&self, rules: Rules) -> Result<Rules, Failure> {
        if !self.any() {
            return Ok(rules);
        }
        let (rules, (column, option)) = (
            rules.with_details(),
            if self.sizes { (Column::Sizes, "--sizes") } else { (Column::Route, "--route") },
        );
        match rules.output.columns().has(column) {
            true => Ok(rules.check_route().map(|()| rules)?),
            false => {
                Err(Failure::Message(format!("{} has no {option}", rules.problem().facts().name)))
            }
        }
    }
}

// For every command that reads grids, however strictly.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Reading")]
pub(super) struct SkipArgs {
    /// Pass over the first N lines of each input, such as column names; 0 confirms that the first is a row
    #[arg(long, value_name = "N")]
    skip_lines: Option<u64>,
}

impl SkipArgs {
    pub fn apply(&self, mut rules: Rules) -> Rules {
        rules.dialect.skip_lines = self.skip_lines.or(rules.dialect.skip_lines);
        rules
    }
}

// Options of the commands that read grids as the solvers do.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Reading")]
pub(super) struct ReadArgs {
    #[command(flatten)]
    skip: SkipArgs,

    /// Drop the first N fields of each row, such as an index; 0 confirms that there is none
    #[arg(long, value_name = "N")]
    skip_columns: Option<u64>,

    /// Read on after a terminator, through joined corpora
    #[arg(long)]
    past_end: bool,

    /// Refuse a grid with more cells; K, M and G are powers of 1024 [default: 16G]
    #[arg(long, value_name = "N", value_parser = size)]
    max_cells: Option<u64>,

    /// Read files instead of mapping them into memory
    #[arg(long)]
    pub no_mmap: bool,
}

impl ReadArgs {
    pub fn apply(&self, mut rules: Rules) -> Rules {
        advise("; --max-cells refuses a large grid before it is held");
        rules.dialect.max_cells = self.max_cells.unwrap_or(rules.dialect.max_cells);
        if rules.output.columns().has_image() {
            rules.dialect.max_cells = rules.dialect.max_cells.min(Images::MOST_CELLS as u64);
        }
        rules.dialect.skip_columns = self.skip_columns.or(rules.dialect.skip_columns);
        if self.past_end {
            rules.dialect.after_terminator = AfterTerminator::Read;
        }
        self.skip.apply(rules)
    }
}

// Options of the commands that work in parallel.
#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Running")]
pub(super) struct WorkArgs {
    /// Threads to use, up to 64 or the number of cores, whichever is more [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,

    /// No progress bar, notes or warnings
    #[arg(short, long)]
    pub quiet: bool,
}

impl WorkArgs {
    pub fn threads(&self) -> usize {
        useful_threads(self.threads.map(usize::from))
    }

    /// Makes the calling thread one of the global pool's threads. Call at most once.
    pub fn start_pool(&self) -> Result<(), Failure> {
        start_pool(self.threads())
    }
}

pub(super) fn start_pool(threads: usize) -> Result<(), Failure> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global()
        .map_err(|why| Failure::Message(format!("cannot start {threads} threads: {why}")))
}

fn connectivity() -> impl TypedValueParser<Value = Connectivity> {
    PossibleValuesParser::new(["4", "8"])
        .map(|text| if text == "4" { Connectivity::Four } else { Connectivity::Eight })
}

/// Whether a wall blocks the start.
fn blocked_ends() -> impl TypedValueParser<Value = bool> {
    PossibleValuesParser::new(["walk-out", "no-route"]).map(|text| text == "no-route")
}

fn wrap() -> impl TypedValueParser<Value = Wrap> {
    PossibleValuesParser::new(["horizontal", "vertical", "both"]).map(|text| match &*text {
        "horizontal" => Wrap::Horizontal,
        "vertical" => Wrap::Vertical,
        _ => Wrap::Both,
    })
}

fn coordinates(text: &str) -> Result<Coordinates, &'static str> {
    let parse = |(row, col): (&str, &str)| {
        Some(Coordinates(row.trim().parse().ok()?, col.trim().parse().ok()?))
    };
    text.split_once(',').and_then(parse).ok_or("expected a row and a column, such as 2,0")
}

/// Part K of N, as in `--shard 2/8`, with K from 1.
pub(super) fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parse = |(part, parts): (&str, &str)| Some((part.parse().ok()?, parts.parse().ok()?));
    text.split_once('/')
        .and_then(parse)
        .filter(|&(part, parts)| (1..=parts).contains(&part))
        .ok_or("expected K/N with K from 1 to N, such as 2/8")
}
