//! A problem's file: what its keys mean, and which of them fit together.

use std::sync::Arc;

use super::cell_limits::CellLimits;
use super::common_keys::run;
use super::dialect::{AfterTerminator, Format, Grids, InputLayout};
use super::keys::Keys;
use super::limits::{Limits, common};
use super::output_form::OutputForm;
use super::question::Problem;
use super::question_keys;
use super::rules::{Request, Rules};
use super::run::Run;
use super::sections::{cells, complete, input, limits, output};
use super::test_data::TestData;
use super::value::Cell;
use crate::error::Error;
use crate::grid::Connectivity;
use crate::message::{Setting, message};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "title", "question", "connectivity", "wrap",
    "cells.filled", "cells.empty", "cells.wall", "cells.open", "cells.start", "cells.target",
    "cells.starts", "cells.from", "cells.to", "cells.blocked-ends",
    "regions.by-value", "regions.min-area", "regions.max-area", "regions.enclosed",
    "regions.holding", "regions.largest",
    "input.format", "input.grids", "input.header", "input.base", "input.separator",
    "input.blank-line",
    "limits.rows", "limits.cols", "limits.square", "limits.cells", "limits.grids", "limits.deposit",
    "limits.border", "limits.reachable", "limits.open-ends", "limits.starts", "limits.holding",
    "limits.all-filled", "limits.some-filled", "limits.all-open", "limits.some-open",
    "output.answer", "output.no-route", "output.sizes-order", "output.sizes-separator",
    "output.blank-line", "output.ignore-case", "output.unique",
    "run.time-limit", "run.memory-limit", "run.method", "run.cell-type",
    "run.input-file", "run.output-file",
];

#[rustfmt::skip]
const KEYS_OF_COUNT: &[&str] = &[
    "cells.filled", "cells.empty", "limits.deposit", "output.sizes-order", "output.sizes-separator",
    "regions.by-value", "regions.min-area", "regions.max-area", "regions.enclosed",
    "regions.holding", "regions.largest", "limits.holding", "limits.all-filled",
    "limits.some-filled",
];

#[rustfmt::skip]
const KEYS_OF_PATH: &[&str] = &[
    "cells.wall", "cells.open", "cells.start", "cells.target", "cells.from", "cells.to",
    "cells.blocked-ends", "input.base", "limits.border", "limits.reachable", "limits.open-ends",
    "output.no-route", "cells.starts", "limits.starts", "limits.all-open", "limits.some-open",
];

/// A problem as its file gives it. Without flags, its parts are known to fit together.
#[derive(Clone, Debug)]
pub(crate) struct ProblemFile {
    pub title: String,
    pub problem: Problem,
    /// The keys that are flags too.
    request: Request,
    input: InputLayout,
    limits: Limits,
    output: Arc<OutputForm>,
    run: Run,
}

impl ProblemFile {
    /// An error begins with `file`, the line and the key.
    pub fn parse(text: &str, file: &str) -> Result<Self, Error> {
        let keys = &Keys::parse(text, file, KEYS)?;
        let problem =
            keys.choice("question", &[("count", Problem::Count), ("path", Problem::Path)]);
        let problem = problem?.ok_or_else(|| {
            let why = "this key is required, unless cells.characters or cells.numbers describes \
                       the input; expected one of \"count\", \"path\"";
            keys.error("question", why)
        })?;
        let (foreign, other): (&[&str], _) = match problem {
            Problem::Count => (KEYS_OF_PATH, "path"),
            Problem::Path => (KEYS_OF_COUNT, "count"),
        };
        keys.refuse(foreign, &format!("allowed only with question = \"{other}\""))?;

        let run = run(keys)?;
        let (header, mut input) = input(keys, problem, &run)?;
        let output = output(keys, problem)?;
        let asked = question_keys::request(keys, &output)?;
        let cells = cells(keys, problem, asked, &mut input)?;
        let connectivity =
            keys.number("connectivity", "4 or 8", |neighbours| match neighbours {
                4 => Some(Connectivity::Four),
                8 => Some(Connectivity::Eight),
                _ => None,
            })?;
        let name = file.rsplit('/').next().unwrap_or(file);
        let blocks =
            keys.choice("cells.blocked-ends", &[("walk-out", false), ("no-route", true)])?;
        let parsed = Self {
            title: keys.text("title")?.unwrap_or(name).into(),
            problem,
            request: Request { connectivity, header, walls_block_the_start: blocks, ..cells },
            limits: limits(keys, problem, header, input.grids)?,
            input,
            output: Arc::new(output),
            run,
        };
        let rules = parsed.rules(&Request::default())?;
        let (rows, cols) = rules.limits.largest_size();
        if !rules.has_room(&rules.limits, rows, cols) {
            let causes = [
                "limits.cells",
                "limits.starts",
                "limits.holding",
                "limits.border",
                "cells.to",
                "cells.from",
                "limits.rows",
                "limits.cols",
            ];
            let key = causes.into_iter().find(|key| keys.has(key)).unwrap_or("question");
            return Err(keys.error(key, format!("no map can meet the limits: {}", rules.room())));
        }
        Ok(parsed)
    }

    /// The problem's rules, where each of the `flags` that is given overrides the file.
    pub fn rules(&self, flags: &Request) -> Result<Rules, Error> {
        let (file, mut input) = (&self.request, self.input.clone());
        let is_array = match flags.format {
            Some(format) => format == Format::Array,
            None => input.is_array == Some(true) && flags.header.is_none(),
        };
        input.is_array = Some(is_array);
        input.template.take_if(|_| is_array || flags.header.is_some());
        let is_text = !is_array && flags.format != Some(Format::Npy);
        let mut request = Request {
            connectivity: flags.connectivity.or(file.connectivity),
            wrap: flags.wrap.or(file.wrap),
            regions: flags.regions.or(file.regions),
            has_many_starts: match flags.characters[Cell::Start as usize].is_some()
                || flags.ends.from.is_some()
            {
                true => flags.has_many_starts,
                false => file.has_many_starts,
            },
            farthest: flags.farthest || file.farthest,
            // A problem in arrays takes text too, as `path` does.
            format: flags.format.or((!is_array).then_some(Format::Text)),
            header: flags.header.or(file.header.filter(|_| is_text)),
            walls_block_the_start: flags.walls_block_the_start.or(file.walls_block_the_start),
            namings: Cell::ALL.map(|cell| match flags.characters[cell as usize] {
                Some(_) => flags.namings[cell as usize],
                None => file.namings[cell as usize],
            }),
            ..flags.clone()
        };
        // A stated text has no column names and no index.
        if request.header.is_some() {
            request.skip_lines.get_or_insert(0);
            request.skip_columns.get_or_insert(0);
        }
        // An end that the flags give, in either way, replaces the file's.
        let ends = [
            (Cell::Start, &mut request.ends.from, file.ends.from, input.gives_start()),
            (Cell::Target, &mut request.ends.to, file.ends.to, input.gives_target()),
        ];
        for (cell, place, in_file, is_in_header) in ends {
            let mark = &mut request.characters[cell as usize];
            if mark.is_some() && is_in_header {
                let option = flags.question(self.problem).options()[cell as usize];
                return Err(Error::Options(message!["the header gives that place: drop ", option]));
            } else if mark.is_none() && place.is_none() {
                (*mark, *place) = (file.characters[cell as usize].clone(), in_file);
            }
        }
        for kind in [Cell::Clear as usize, Cell::Set as usize] {
            request.characters[kind] =
                flags.characters[kind].clone().or(file.characters[kind].clone());
        }
        complete(&mut request, self.problem, &input);

        if request.farthest && input.gives_target() {
            return Err(Error::Options(message![
                "the header gives a target: drop ",
                Setting::Farthest
            ]));
        }
        let mut rules = Rules::new(self.problem, &request)?;
        rules.limits = self.limits.clone().suited_to(&rules.question, rules.wrap);
        if request.has_many_starts != file.has_many_starts {
            rules.limits.cells.marks = CellLimits::default().marks;
        }
        if rules.dialect.is_square() {
            let sides = common(self.limits.rows.clone(), self.limits.cols.clone());
            (rules.limits.rows, rules.limits.cols) = (sides.clone(), sides);
            rules.limits.is_square = true;
        }
        if input
            .separator
            .unwrap_or("")
            .chars()
            .any(|between| rules.dialect.alphabet.names(between))
        {
            return Err(Error::Options("the problem's separator cannot be a cell too".into()));
        }
        // A line that begins with a cell would be taken for text.
        if is_array && rules.dialect.alphabet.names('[') {
            rules.dialect.format = Some(Format::Array);
        }
        if input.grids == Grids::Terminated && !flags.past_end {
            rules.dialect.after_terminator = AfterTerminator::Stop;
        }
        rules.dialect.layout = input;
        rules.test_data = TestData::PLANNED;
        rules.output = self.output.clone();
        rules.run = self.run.clone();
        rules.check_route()?;
        Ok(rules)
    }
}
