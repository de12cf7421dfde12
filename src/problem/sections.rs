//! The sections of a problem's file that has a question, each as the part of the rules that it gives.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::class::{Naming, digit, numbers_in};
use super::common_keys::{ONLY_IN_TEXT, base, grids, is_array, most_cells, separator, sides};
use super::dialect::{Grids, InputLayout};
use super::ends::{Coordinates, Ends};
use super::header::Header;
use super::header_template::HeaderTemplate;
use super::keys::Keys;
use super::limits::{Limits, is_too_large};
use super::output_form::OutputForm;
use super::question::Problem;
use super::question_keys;
use super::rules::Request;
use super::run::{CellType, Run};
use super::template::refuse_unfit;
use super::value::Cell;
use crate::error::Error;
use crate::message::{Argument, Setting};

/// Gives the question's own characters to the kinds of cell that other ones would leave without.
pub(super) fn complete(request: &mut Request, problem: Problem, input: &InputLayout) {
    let (facts, characters) = (problem.facts(), &mut request.characters);
    if characters.iter().all(Option::is_none) && !input.gives_target() {
        return;
    }
    let lacks_ground = characters[..2].iter().all(Option::is_none);
    let lacks_a_target = request.ends.to.is_none() && !input.gives_target() && !request.farthest;
    for (cell, lacks) in
        [(Cell::Clear, lacks_ground), (Cell::Set, lacks_ground), (Cell::Target, lacks_a_target)]
    {
        let own = facts.characters.iter().find(|named| named.1 == cell && lacks);
        let named = &mut characters[cell as usize];
        *named = named.take().or(own.map(|named| named.0.to_string()));
    }
}

pub(super) fn cells(
    keys: &Keys,
    problem: Problem,
    asked: Request,
    input: &mut InputLayout,
) -> Result<Request, Error> {
    let settings = asked.question(problem).options();
    let names: Vec<_> = settings.iter().map(|&setting| cell_key(setting, None)).collect();
    let mut request = Request { namings: [Naming::Characters; 4], ..asked };
    for (cell, key) in names.iter().enumerate() {
        let Some((text, naming)) = keys.class(key)? else { continue };
        let numbers = numbers_in(&text).filter(|_| naming == Naming::Numbers);
        let is_long = numbers.iter().flatten().any(|&number| digit(number).is_none());
        if is_long && input.is_array == Some(false) && !keys.has("input.separator") {
            input.separator = Some(" ");
        }
        let is_a_digit = |cell: char| cell.is_ascii_digit();
        let why = if is_long && input.is_array == Some(false) && input.separator == Some("") {
            "numbers of several digits need an input.separator"
        } else if numbers.is_none()
            && text.contains(|cell| input.separator.unwrap_or("").contains(cell))
        {
            "a character of input.separator cannot be a cell too"
        } else if input.is_array == Some(true) && text.contains(['"', '\\']) {
            "a quote or a backslash cannot be a cell in an array"
        } else if keys.has("run.method")
            && !input.quotes_cells
            && !text.chars().all(is_a_digit)
            && (is_long || numbers.is_none())
        {
            "a method's cells are digits, unless run.cell-type = \"char\""
        } else {
            (request.characters[cell], request.namings[cell]) = (Some(text), naming);
            continue;
        };
        return Err(keys.error(key, why));
    }
    let place = |key| {
        let expected = "[row, col], from 0; -1 is the last row or column";
        keys.pair(key, expected, |row, col| Some(Coordinates(row, col)))
    };
    request.ends = Ends { from: place("cells.from")?, to: place("cells.to")? };
    for ([mark, place], is_in_header) in [
        (["cells.start", "cells.from"], input.gives_start()),
        (["cells.starts", "cells.from"], input.gives_start()),
        (["cells.target", "cells.to"], input.gives_target()),
    ] {
        if is_in_header {
            keys.refuse(&[mark, place], "input.header gives this place too: choose one")?;
        } else if keys.has(mark) {
            keys.refuse(&[place], &format!("{mark} gives this place too: choose one"))?;
        }
    }
    let mut whole = request.clone();
    complete(&mut whole, problem, input);
    if let Err(Error::Options(why)) = Alphabet::new(&whole.characters, whole.namings, &[], settings)
    {
        let mut named = settings.iter().zip(&names).filter(|(setting, _)| why.names(**setting));
        let key = named.rfind(|(_, key)| keys.has(key)).map_or(&names[0], |(_, key)| key);
        return Err(keys.error(key, why.spelt(cell_key)));
    }
    Ok(request)
}

/// The key that names a kind of cell.
fn cell_key(setting: Setting, _: Option<&Argument>) -> String {
    let table = if setting == Setting::Holding { "regions" } else { "cells" };
    format!("{table}.{setting:?}").to_lowercase()
}

/// The header is `None` for arrays.
pub(super) fn input(
    keys: &Keys,
    problem: Problem,
    run: &Run,
) -> Result<(Option<Header>, InputLayout), Error> {
    let (is_array, base) = (is_array(keys)?, base(keys)?);
    if is_array {
        keys.refuse(&["input.base"], ONLY_IN_TEXT)?;
    }
    let has_ends = problem.facts().has_ends;
    let parse = |text: &str| HeaderTemplate::parse(text, base as u64, has_ends);
    let (header, template) =
        keys.parsed("input.header", parse)?.unwrap_or((Header::RowsCols, None));
    let grids = grids(keys)?;
    if grids == Grids::Terminated && (is_array || header == Header::None) {
        let why = "a terminator is a header of zeros, and these grids have no header; \
                   allowed: \"one\", \"counted\", \"until-end\"";
        return Err(keys.error("input.grids", why));
    }
    let input = InputLayout {
        is_array: Some(is_array),
        grids,
        template: template.map(Arc::new),
        separator: separator(keys)?.or(Some("")),
        has_blank_line: keys.is_true("input.blank-line")?,
        quotes_cells: run.cell_type == CellType::Char,
    };
    Ok(((!is_array).then_some(header), input))
}

pub(super) fn limits(
    keys: &Keys,
    problem: Problem,
    header: Option<Header>,
    grids: Grids,
) -> Result<Limits, Error> {
    let (is_square, [rows, cols]) = sides(keys, header == Some(Header::Side))?;
    let last = if keys.has("limits.cols") { "limits.cols" } else { "limits.rows" };
    let area = most_cells(keys)?;
    if rows.is_empty() {
        return Err(keys.error(last, "the grids are square, but rows and cols share no size"));
    } else if rows.start().saturating_mul(*cols.start()) > area {
        return Err(keys.error("limits.cells", "the smallest grid has more cells than that"));
    } else if is_too_large(*rows.end(), *cols.end(), area) {
        return Err(keys.error(last, "too large; allowed: 2^26 cells a side, and 2^32 in all"));
    }
    let has_ends = problem.facts().has_ends;
    let has_open_ends = has_ends && keys.flag("limits.open-ends")? != Some(false);
    Ok(Limits {
        rows,
        cols,
        is_square,
        area,
        single: grids == Grids::One,
        grids: keys.number_from("limits.grids", 1)?,
        deposit: keys.number_from("limits.deposit", 1)?,
        cells: question_keys::cell_limits(keys)?,
        has_one_target: has_ends,
        has_open_ends,
        has_distinct_ends: has_open_ends,
        has_border: keys.is_true("limits.border")?,
        is_reachable: keys.is_true("limits.reachable")?,
        has_one_format: true,
        are_assumed: false,
    })
}

pub(super) fn output(keys: &Keys, problem: Problem) -> Result<OutputForm, Error> {
    let plain = OutputForm::plain(problem, false);
    let answer = keys.parsed("output.answer", |text| OutputForm::parse_answer(text, problem))?;
    let no_route = keys.parsed("output.no-route", OutputForm::parse_no_route)?;
    let order = keys.choice("output.sizes-order", &[("descending", false), ("ascending", true)])?;
    let separator = keys.parsed("output.sizes-separator", |text| match text {
        "" => Err("sizes would run together; expected at least one character".into()),
        _ => refuse_unfit(text).map(|()| text.to_owned()),
    })?;
    Ok(OutputForm {
        problem,
        answer: answer.unwrap_or(plain.answer),
        no_route: no_route.unwrap_or(plain.no_route),
        is_ascending: order == Some(true),
        sizes_separator: separator.unwrap_or(plain.sizes_separator),
        has_blank_line: keys.is_true("output.blank-line")?,
        ignores_case: keys.is_true("output.ignore-case")?,
    })
}
