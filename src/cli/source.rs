//! A user's source file, as the commands take it.

use std::path::Path;

use super::console::Console;
use super::failure::{Failure, shown};
use super::lines::message_lines;
use crate::problem::{Rules, Run};
use crate::process::{Language, SourceFile, StreamFiles, Trust, can_confine, tells_of_denial};
use crate::stress::{InputSpace, Method, suits_a_driver};

/// For a failure that confinement has likely caused.
pub(super) const TRUST_HINT: &str = "a source and its compiler are confined, and may have \
    been denied something here; if you trust the source, --trust lifts that";

/// A compiler's `message`, to stand indented below an error.
pub(super) fn rejection(message: &[u8], trust: Trust) -> String {
    let mut lines = message_lines(message);
    if trust == Trust::Confined && tells_of_denial(message) {
        lines.push(format!("hint: {TRUST_HINT}"));
    }
    lines.join("\n  ")
}

/// How so many `sources` are run, with `--trust` or without.
pub(super) fn trust(is_given: bool, sources: usize, console: &Console) -> Result<Trust, Failure> {
    const UNABLE: &str =
        "this system cannot confine a source (that takes Linux 5.13, with Landlock)";
    match sources {
        _ if is_given => {}
        0 => {}
        _ if can_confine() => return Ok(Trust::Confined),
        1 => console.note(format_args!("{UNABLE}, so it can do whatever you can")),
        _ => {
            return Err(Failure::Message(format!(
                "{UNABLE}\n  hint: --trust runs several anyway, and each can then do whatever you can"
            )));
        }
    }
    Ok(Trust::Trusted)
}

/// Reads a source, and makes sure that its tools are there.
pub(super) fn read_program(path: &Path) -> Result<SourceFile, Failure> {
    let Some(language) = Language::of(path) else {
        return Err(refuse(path, &format!("expected a source in {}", Language::list())));
    };
    let source = SourceFile::read(path, language).map_err(Failure::at(path))?;
    source.find_tools().map_err(|why| refuse(path, &why.to_string()))?;
    Ok(source)
}

/// Reads a solution, and gives a class its driver, for grids of up to so many `cells`.
pub(super) fn read(path: &Path, rules: &Rules, cells: usize) -> Result<SourceFile, Failure> {
    let source = read_solution(path, &rules.run, Method::of(&rules.run, cells))?;
    if source.driver.is_some() {
        suits_a_driver(rules).map_err(|why| refuse(path, why))?;
    }
    Ok(source)
}

/// As [`read`], for any problem.
pub(super) fn read_for(path: &Path, space: &InputSpace) -> Result<SourceFile, Failure> {
    match space.recipe() {
        Some(recipe) => read(path, &recipe.rules, space.most_cells()),
        None => read_solution(path, space.run(), method(space)),
    }
}

fn read_solution(path: &Path, run: &Run, method: Option<Method>) -> Result<SourceFile, Failure> {
    let mut source = read_program(path)?;
    source.files = stream_files(run);
    method.inspect(|method| method.drive(&mut source));
    Ok(source)
}

pub(super) fn method(space: &InputSpace) -> Option<Method> {
    let mut method = Method::of(space.run(), space.most_cells())?;
    method.may_work_in_place = space.recipe().is_none();
    Some(method)
}

pub(super) fn stream_files(run: &Run) -> StreamFiles {
    let (input, output) = (run.input_file.clone(), run.output_file.clone());
    StreamFiles { input, output, are_optional: false }
}

pub(super) fn refuse(path: &Path, why: &str) -> Failure {
    Failure::Message(format!("{}: {why}", shown(path)))
}
