//! The user's own inputs: finding them, reading them, and writing their grids the same way again.

use std::io;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use super::grid_list::GridList;
use super::habit::Habit;
use super::trial::{Case, CaseInput};
use crate::error::{Error, Notice};
use crate::generate::{Recipe, Shape};
use crate::grid::Map;
use crate::io::Input;
use crate::io::folder::{Otherwise, inputs_in};
use crate::message::Setting;
use crate::pipeline::Job;
use crate::problem::{Format, Rules};
use crate::read::FoundDialect;
use crate::write::Writer;

/// The grids of a larger file are not held, so it cannot be shrunk.
const MOST_BYTES: u64 = 64 << 20;
const MOST_GRIDS: usize = 100_000;

/// The file at `path`, or the inputs in and below the folder at `path`, by name.
pub(crate) fn inputs_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let unreadable = |source| Error::Read { file: path.to_string_lossy().into(), source };
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.is_file() {
        return Ok(vec![path.into()]);
    } else if !metadata.is_dir() {
        let why = "an input is read more than once, so it must be a regular file";
        return Err(unreadable(io::Error::other(why)));
    }
    inputs_in(path, Otherwise::AnyFile)
}

/// Solves a file on the calling thread.
pub(crate) fn load(path: &Path, rules: &Rules) -> Result<(Case, Vec<Notice>), Error> {
    let unreadable = |source| Error::Read { file: path.to_string_lossy().into(), source };
    if Input::path(path).into_stream().map_err(unreadable)?.is_archive {
        return Err(unreadable(io::Error::other(
            "the program gets a file as it is: unpack it first",
        )));
    }
    let is_small = path.metadata().map_err(unreadable)?.len() <= MOST_BYTES;
    let mut case = Case::new(CaseInput::File(path.into(), None), rules);
    let (job, mut notices) =
        (Job { maps: is_small, is_serial: true, ..Job::new(rules) }, Vec::new());
    let mut maps = Vec::new();
    let mut outcome = job.run(Input::path(path), &mut |batch| {
        case.answers.append(&mut batch.answers.values);
        maps.append(&mut batch.maps);
        if case.answers.len() > MOST_GRIDS {
            maps.clear();
        }
        case.text = CaseInput::File(path.into(), batch.dialect);
        notices.append(&mut batch.notices);
        Ok(ControlFlow::Continue(()))
    });
    if let Err(Error::Input(fault)) = &mut outcome {
        // The program gets the file as it is, so these are not to be had.
        fault.hint.take_if(|hint| hint.names(Setting::MaxCells) || hint.names(Setting::PastEnd));
    }
    outcome?;
    case.held = GridList::Maps(maps);
    Ok((case, notices))
}

/// A recipe that allows a file's maps, and the maps as it needs them to write the file's `text` again
/// but for white space. In any other layout a program might fail for a new reason, and shrinking
/// would chase that.
pub(super) fn recipe_for(
    text: &[u8],
    found: FoundDialect,
    maps: &[Map],
    rules: &Rules,
    shape: &Shape,
) -> Option<(Recipe, Vec<Map>)> {
    // A problem's own least side stays, unless the file has a lesser one.
    let sides = |side: fn(&Map) -> usize, own: &RangeInclusive<usize>| {
        let least = maps.iter().map(side).fold(*own.start(), usize::min);
        let most = maps.iter().map(side).max()?;
        Some(least..=most.max(*own.end()))
    };
    let (rows, cols) = (
        sides(|map| map.grid.rows(), &rules.limits.rows),
        sides(|map| map.grid.cols(), &rules.limits.cols),
    );
    // The file decides what is legal, but no more rules are lifted than it breaks.
    let wider = Shape { rows, cols, ..shape.clone() };
    let shapes = [shape.clone(), wider.clone(), Shape { no_strict: true, ..wider }];
    let allows_all = |shape: &Shape| {
        Recipe::new(rules.clone(), shape)
            .is_ok_and(|recipe| maps.iter().all(|map| recipe.allows(map)))
    };
    let shape = shapes.into_iter().find(allows_all)?;

    let mut rules = rules.clone();
    (rules.dialect.format, rules.dialect.header) = (Some(found.format), found.header);
    if found.has_digits {
        rules.dialect.alphabet.narrow_to('1');
    }
    // Where the problem does not say that there is a terminator, the file decides.
    let single = match rules.limits.are_assumed {
        true => {
            !found.has_terminator && found.header.is_some_and(|it| !it.form().terminator.is_empty())
        }
        false => shape.single,
    };
    let recipe = Recipe::new(rules, &Shape { single, ..shape }).ok()?;
    let maps = with_members(maps, text, recipe.writer());
    let texts = [recipe.writer().input(&maps), Habit::NoTerminator.write(&maps, &recipe)];
    let is_same = |ours: &Vec<u8>| words(ours, found.format).eq(words(text, found.format));
    texts.iter().any(is_same).then_some((recipe, maps))
}

/// The reader keeps only a cell's kind. This finds which member of its class each is, by going
/// through the text in step with the writer. In a layout that is not the writer's, it finds nonsense.
fn with_members(maps: &[Map], text: &[u8], writer: &Writer) -> Vec<Map> {
    let (mut maps, mut rest) = (maps.to_vec(), text);
    let mut before = writer.opening(maps.len() as u64, (0, 0));
    for map in &mut maps {
        before.extend(writer.header(map));
        for _ in before.drain(..).filter(|byte| !byte.is_ascii_whitespace()) {
            rest = rest.trim_ascii_start().get(1..).unwrap_or_default();
        }
        writer.choose_members(map, |class| {
            while !rest.is_empty() {
                let found = (0..class.len()).filter(|&member| rest.starts_with(&class[member]));
                let member = found.max_by_key(|&member| class[member].len());
                rest = &rest[member.map_or(1, |member| class[member].len())..];
                if let Some(member) = member {
                    return member;
                }
            }
            0
        });
    }
    maps
}

/// The pieces between white space; in an array, each visible byte.
fn words(text: &[u8], format: Format) -> impl Iterator<Item = &[u8]> {
    let longest = if format == Format::Array { 1 } else { usize::MAX };
    text.split(u8::is_ascii_whitespace).flat_map(move |word| word.chunks(longest))
}
