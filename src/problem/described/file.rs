//! The keys of a problem's file that has no question.

use std::ops::RangeInclusive;

use super::description::Description;
use super::templates::{Field, Templates};
use super::variable::{Domain, Variable};
use crate::error::{Error, is_invisible};
use crate::problem::common_keys::{base, grids, is_array, most_cells, run, separator, sides};
use crate::problem::dialect::Grids;
use crate::problem::keys::Keys;
use crate::problem::run::CellType;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "title", "cells.characters", "cells.once", "cells.numbers", "numbers.*", "places.*",
    "input.format", "input.grids", "input.header", "input.footer", "input.list", "input.base",
    "input.separator", "input.blank-line",
    "limits.rows", "limits.cols", "limits.square", "limits.grids", "limits.cells", "limits.lines",
    "output.unique", "output.ignore-case",
    "run.time-limit", "run.memory-limit", "run.method", "run.cell-type", "run.input-file",
    "run.output-file",
];

#[rustfmt::skip]
const ONLY_WITHOUT_A_QUESTION: &[&str] = &[
    "cells.characters", "cells.once", "cells.numbers", "input.footer", "input.list", "limits.lines",
];

const MOST_LINES: usize = 1 << 24;
const MOST_CHARACTERS: usize = 256;

impl Description {
    /// `None` for a file that has a question, or must have one since it describes no cells.
    pub fn parse(text: &str, file: &str) -> Result<Option<Self>, Error> {
        let keys = &Keys::read(text, file, KEYS)?;
        if keys.has("question") {
            let named = keys.below("numbers").chain(keys.below("places"));
            let own: Vec<_> = named.chain(ONLY_WITHOUT_A_QUESTION.iter().copied()).collect();
            return keys.refuse(&own, "allowed only in a file without a question").map(|()| None);
        }
        let of_a_question = ["cells.filled", "cells.empty", "cells.wall", "cells.open"];
        if !keys.has("cells.characters") && !keys.has("cells.numbers") {
            if keys.below("cells").count() > 0 && !of_a_question.iter().any(|key| keys.has(key)) {
                keys.refuse_unknown(KEYS)?;
            }
            return Ok(None);
        }
        keys.refuse_unknown(KEYS)?;
        let name = file.rsplit('/').next().unwrap_or(file);
        let description = Self::of(keys, name)?;
        description.refuse_misfits(keys)?;
        Ok(Some(description))
    }

    fn of(keys: &Keys, name: &str) -> Result<Self, Error> {
        let run = run(keys)?;
        let is_array = is_array(keys)?;
        let (characters, common_values) = cells(keys)?;
        let declared = variables(keys, &characters, &common_values)?;
        let Templates { header, footer, list, variables, list_variables } =
            Templates::of(keys, &declared, is_array)?;
        let grids = grids(keys)?;

        let (is_square, [rows, cols]) =
            sides(keys, header.has(Field::Side) || footer.has(Field::Side))?;
        let lines = match (keys.range_from("limits.lines", 0)?, keys.has("input.list")) {
            (None, false) => 0..=0,
            (Some(lines), true) if *lines.end() <= MOST_LINES => lines,
            (Some(_), true) => return Err(keys.error("limits.lines", "too many; allowed: 2^24")),
            (Some(_), false) => return Err(keys.error("limits.lines", "there is no input.list")),
            (None, true) => return Err(keys.error("input.list", "a list needs limits.lines")),
        };
        let most_grids = keys.number_from("limits.grids", 1)?.unwrap_or(u64::MAX);
        Ok(Self {
            title: keys.text("title")?.unwrap_or(name).into(),
            quotes_cells: run.cell_type == CellType::Char
                || !characters.iter().all(char::is_ascii_digit),
            separator: separator(keys)?.unwrap_or(if characters.is_empty() { " " } else { "" }),
            characters,
            common: common_values,
            variables,
            list_variables,
            has_one_height: rows.start() == rows.end(),
            rows,
            cols,
            is_square,
            most_cells: most_cells(keys)?,
            most_grids: if grids == Grids::One { 1 } else { most_grids },
            lines,
            ignores_case: keys.is_true("output.ignore-case")?,
            run,
            is_array,
            grids,
            has_blank_line: keys.is_true("input.blank-line")?,
            base: base(keys)?,
            header,
            footer,
            list,
        })
    }

    fn refuse_misfits(&self, keys: &Keys) -> Result<(), Error> {
        let refuse_if = |is_misfit: bool, key: &str, why: &str| match is_misfit {
            true => Err(keys.error(key, why)),
            false => Ok(()),
        };
        let has_cell = |cells: &str| self.characters.iter().any(|&cell| cells.contains(cell));
        let (has_numbers, (least, most)) =
            (self.characters.is_empty(), self.common.clone().into_inner());
        if self.is_array {
            let why = "a quote or a backslash cannot be a cell in an array";
            refuse_if(has_cell("\"\\"), "cells.characters", why)?;
            let why = "numbers are of the type \"int\"";
            refuse_if(has_numbers && self.quotes_cells, "run.cell-type", why)?;
        } else {
            let why = "a character of input.separator cannot be a cell too";
            refuse_if(has_cell(self.separator), "input.separator", why)?;
            let why = "between separators, a blank cannot be a cell";
            refuse_if(has_cell(" ") && !self.separator.is_empty(), "input.separator", why)?;
            let is_long = has_numbers && (least < 0 || most > 9);
            let why = "numbers of several digits need a separator";
            refuse_if(is_long && self.separator.is_empty(), "input.separator", why)?;
        }
        if self.run.method.is_some() {
            let why = "a method takes the grid alone";
            keys.refuse(&["input.footer", "input.list"], why)?;
            let why = "a method's cells are digits, unless run.cell-type = \"char\"";
            refuse_if(self.quotes_cells && self.run.cell_type == CellType::Int, "run.method", why)?;
            let is_odd = has_cell(" [],") || !self.characters.iter().all(char::is_ascii);
            let why = "a method's cells are ASCII, and no blanks, brackets or commas";
            refuse_if(is_odd, "run.method", why)?;
            let is_wide = i32::try_from(least).and(i32::try_from(most)).is_err();
            refuse_if(is_wide, "run.method", "a method's numbers must fit 32 bits")?;
        }
        if self.grids == Grids::One {
            keys.refuse(&["limits.grids"], "with input.grids = \"one\", an input has one grid")?;
        }
        if keys.below("places").count() == 0 {
            keys.refuse(
                &["input.base"],
                "it counts rows and columns of [places], and there are none",
            )?;
        }
        let has_a_size = [Field::Rows, Field::Cols, Field::Side].map(|it| self.header.has(it));
        let why = "a terminator is a header of zeros, and this header gives no size";
        let is_endless = self.grids == Grids::Terminated && !has_a_size.contains(&true);
        refuse_if(is_endless, "input.grids", why)?;
        let limits = ["limits.cells", "limits.cols", "limits.rows", "input.footer"];
        let key = limits.into_iter().find(|key| keys.has(key)).unwrap_or("limits.rows");
        self.why_no_size().map_or(Ok(()), |why| Err(keys.error(key, why)))
    }
}

/// All characters, and the values that may stand any number of times.
fn cells(keys: &Keys) -> Result<(Vec<char>, RangeInclusive<i64>), Error> {
    if let Some(numbers) = numbers(keys, "cells.numbers")? {
        keys.refuse(&["cells.characters", "cells.once"], "cells.numbers gives the cells already")?;
        return Ok((Vec::new(), numbers));
    }
    let mut characters = Vec::new();
    for key in ["cells.characters", "cells.once"] {
        for character in keys.text(key)?.unwrap_or("").chars() {
            let why = if characters.contains(&character) {
                format!("{character:?} is named twice")
            } else if character != ' ' && (is_invisible(character) || character.is_whitespace()) {
                "an invisible character cannot be a cell".into()
            } else if characters.len() == MOST_CHARACTERS {
                format!("too many; allowed: {MOST_CHARACTERS}")
            } else {
                characters.push(character);
                continue;
            };
            return Err(keys.error(key, why));
        }
    }
    match keys.text("cells.characters")?.unwrap_or("").chars().count() {
        0 => Err(keys.error("cells.characters", "expected at least one character")),
        count => Ok((characters, 0..=count as i64 - 1)),
    }
}

/// Those of `[numbers]` and `[places]`, each with its key.
fn variables<'k>(
    keys: &'k Keys,
    characters: &[char],
    common: &RangeInclusive<i64>,
) -> Result<Vec<(&'k str, Variable)>, Error> {
    let value_of = |cell: char| match characters {
        [] => cell.to_digit(10).map(i64::from).filter(|digit| common.contains(digit)),
        _ => characters.iter().position(|&other| other == cell).map(|at| at as i64),
    };
    let mut declared = Vec::new();
    for key in keys.below("numbers").chain(keys.below("places")) {
        let (table, name) = key.split_once('.').unwrap_or_default();
        if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it)) {
            return Err(keys.error(key, "expected a name of letters, digits, - and _"));
        }
        let domain = match table {
            "numbers" => numbers(keys, key)?.map(Domain::Number),
            _ => keys.parsed(key, |cells| {
                let values: Option<_> = cells.chars().map(value_of).collect();
                values.map(Domain::Place).ok_or("expected characters of cells, or \"\" for any")
            })?,
        };
        declared.extend(domain.map(|domain| (key, Variable { name: name.into(), domain })));
    }
    Ok(declared)
}

fn numbers(keys: &Keys, key: &str) -> Result<Option<RangeInclusive<i64>>, Error> {
    keys.pair(key, "[least, most], rising", |least, most| (least <= most).then_some(least..=most))
}
