//! The keys of a problem's file that choose among regions, wrap edges, or allow many starts.

use super::cell_limits::CellLimits;
use super::keys::Keys;
use super::output_form::{AnswerField, OutputForm};
use super::rules::Request;
use super::selection::SelectionRequest;
use crate::error::Error;
use crate::grid::Wrap;

/// Each key, and those that cannot go with it.
const CONFLICTS: [(&str, &[&str]); 4] = [
    ("cells.starts", &["cells.start", "cells.blocked-ends"]),
    ("limits.deposit", &["wrap", "regions.by-value", "regions.holding", "limits.all-filled"]),
    ("limits.all-open", &["limits.border"]),
    ("wrap", &["limits.border"]),
];

/// All but the characters. Whether a target is needed depends on the `output`.
pub(super) fn request(keys: &Keys, output: &OutputForm) -> Result<Request, Error> {
    let is_on = |key: &str| keys.has(key) && !matches!(keys.flag(key), Ok(Some(false)));
    for (key, others) in CONFLICTS.into_iter().filter(|conflict| is_on(conflict.0)) {
        if let Some(other) = others.iter().find(|other| is_on(other)) {
            return Err(keys.error(key, format!("not allowed together with {other}")));
        }
    }
    let regions = SelectionRequest {
        by_value: keys.is_true("regions.by-value")?,
        is_holding: keys.has("regions.holding"),
        min_area: keys.number_from("regions.min-area", 0)?,
        max_area: keys.number_from("regions.max-area", 1)?,
        enclosed: keys.is_true("regions.enclosed")?,
        largest: keys.number_from("regions.largest", 1)?,
    };
    if regions.min_area.zip(regions.max_area).is_some_and(|(least, most)| least > most) {
        return Err(keys.error("regions.max-area", "below regions.min-area, so no region is kept"));
    }
    let (has_many_starts, farthest) = (keys.has("cells.starts"), output.needs_no_target());
    if has_many_starts && output.answer.has(AnswerField::Route) {
        let why = "{route} cannot tell which of the cells.starts it leaves";
        return Err(keys.error("output.answer", why));
    } else if farthest {
        keys.refuse(&["cells.to"], "output.answer has no field that needs a target")?;
    }
    let ways =
        [("horizontal", Wrap::Horizontal), ("vertical", Wrap::Vertical), ("both", Wrap::Both)];
    let wrap = keys.choice("wrap", &ways)?;
    Ok(Request { wrap, regions, has_many_starts, farthest, ..Request::default() })
}

pub(super) fn cell_limits(keys: &Keys) -> Result<CellLimits, Error> {
    let mut limits = CellLimits::default();
    for (key, marks) in [("limits.starts", "cells.starts"), ("limits.holding", "regions.holding")] {
        let range = keys.pair(key, "[least, most], rising from 0 or more", |least, most| {
            Some(least.try_into().ok()?..=most.try_into().ok()?)
                .filter(|_| least <= most && most > 0)
        })?;
        if !keys.has(marks) {
            keys.refuse(&[key], &format!("allowed only with {marks}"))?;
        }
        limits.marks = range.unwrap_or(limits.marks);
    }
    let either = |[a, b]: [&str; 2]| Ok::<_, Error>(keys.flag(a)?.or(keys.flag(b)?) == Some(true));
    limits.are_all_usable = either(["limits.all-filled", "limits.all-open"])?;
    limits.is_one_usable = either(["limits.some-filled", "limits.some-open"])?;
    Ok(limits)
}
