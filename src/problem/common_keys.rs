//! The keys that mean the same in a problem's file with a question and in one without.

use std::ops::RangeInclusive;

use super::dialect::Grids;
use super::keys::Keys;
use super::limits::squared;
use super::question::SIDES;
use super::run::{CellType, Run};
use super::units;
use crate::error::Error;

pub(super) const ONLY_IN_TEXT: &str = "allowed only with input.format = \"text\"";

/// Refuses the keys of the other format.
pub(super) fn is_array(keys: &Keys) -> Result<bool, Error> {
    let is_array = keys.choice("input.format", &[("text", false), ("array", true)])? == Some(true);
    if is_array {
        keys.refuse(&["input.header", "input.separator", "input.blank-line"], ONLY_IN_TEXT)?;
    } else {
        let why = "allowed only with input.format = \"array\"";
        keys.refuse(&["run.method", "run.cell-type"], why)?;
    }
    Ok(is_array)
}

/// The number of the first row and column.
pub(super) fn base(keys: &Keys) -> Result<i64, Error> {
    Ok(keys.number("input.base", "0 or 1", |it| matches!(it, 0 | 1).then_some(it))?.unwrap_or(0))
}

pub(super) fn separator(keys: &Keys) -> Result<Option<&'static str>, Error> {
    keys.choice("input.separator", &["", " ", "\t", ",", ", ", ";", "; "].map(|it| (it, it)))
}

/// Whether grids are square, and their rows and columns. The input may give just one `{side}`.
pub(super) fn sides(
    keys: &Keys,
    has_a_side: bool,
) -> Result<(bool, [RangeInclusive<usize>; 2]), Error> {
    let is_square = keys.flag("limits.square")?.unwrap_or(has_a_side);
    if has_a_side && !is_square {
        return Err(keys.error("limits.square", "with {side}, only true is allowed"));
    }
    let given = [keys.range_from("limits.rows", 1)?, keys.range_from("limits.cols", 1)?];
    Ok((is_square, squared(given, is_square).map(|sides| sides.unwrap_or(SIDES))))
}

pub(super) fn most_cells(keys: &Keys) -> Result<usize, Error> {
    let most = keys.number_from("limits.cells", 1)?;
    Ok(most.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX))
}

pub(super) fn run(keys: &Keys) -> Result<Run, Error> {
    // The name goes into source code.
    let method = keys.parsed("run.method", |name| {
        let is_a_name = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_a_name.then(|| name.to_owned()).ok_or("expected a name of letters, digits and _")
    })?;
    // It is made in the run's own folder.
    let file = |key| {
        keys.parsed(key, |name| {
            let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
                && name.len() <= 100
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
            is_plain.then(|| name.to_owned()).ok_or("expected a plain name, such as maze.in")
        })
    };
    let (input_file, output_file) = (file("run.input-file")?, file("run.output-file")?);
    if method.is_some() {
        keys.refuse(&["run.input-file", "run.output-file"], "a method uses no files")?;
    } else if input_file.is_some() && input_file == output_file {
        return Err(keys.error("run.output-file", "the input has this name"));
    }
    let types = [("int", CellType::Int), ("char", CellType::Char)];
    Ok(Run {
        time_limit: keys.amount("run.time-limit", units::time_limit)?,
        memory_limit: keys.amount("run.memory-limit", units::memory_limit)?,
        method,
        input_file,
        output_file,
        needs_checker: keys.flag("output.unique")? == Some(false),
        cell_type: keys.choice("run.cell-type", &types)?.unwrap_or_default(),
    })
}

/// How an input says how many grids it has.
pub(super) fn grids(keys: &Keys) -> Result<Grids, Error> {
    let ways = [
        ("one", Grids::One),
        ("counted", Grids::Counted),
        ("terminated", Grids::Terminated),
        ("until-end", Grids::UntilEnd),
    ];
    Ok(keys.choice("input.grids", &ways)?.unwrap_or(Grids::UntilEnd))
}
