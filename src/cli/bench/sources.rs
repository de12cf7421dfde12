//! Building the sources among the `--vs` programs.

use std::path::Path;

use crate::bench::{ExternalCommand, RunFault, Table};
use crate::cli::console::Console;
use crate::cli::failure::{FOUND_WRONG, Failure, shown};
use crate::cli::source;
use crate::cli::stress::MEMORY_LIMIT;
use crate::problem::Run;
use crate::process::{
    Build, BuildError, ResourceLimits, SourceFile, Trust, interruption, is_likely_denied,
};

/// An input's grids may be of any size. A Python class may recurse as if they had so many cells.
pub(super) const CELLS: usize = 1 << 20;

/// All the programs, and the build of each source with its name.
type Built = (Vec<ExternalCommand>, Vec<(String, Build)>);

/// The inner error is the status to end with, after an interrupt or a compiler's message.
pub(super) fn build(
    externals: &[ExternalCommand],
    run: &Run,
    read: &dyn Fn(&Path) -> Result<SourceFile, Failure>,
    limits: ResourceLimits,
    trust: Trust,
) -> Result<Result<Built, u8>, Failure> {
    let memory = limits.memory.or(run.memory_limit).unwrap_or(MEMORY_LIMIT);
    let limits = ResourceLimits { stack: Some(ResourceLimits::judges_stack(memory)), ..limits };
    let (mut externals, mut builds) = (externals.to_vec(), Vec::new());
    for external in &mut externals {
        *external.files = source::stream_files(run);
        let Some(path) = external.source() else { continue };
        let build = match Build::new(read(path)?, trust) {
            Ok(build) => build,
            Err(BuildError::Trouble(error)) => return Err(error.into()),
            Err(BuildError::Interrupted) => return Ok(Err(interruption().unwrap_or(130))),
            Err(BuildError::Rejected(message)) => {
                let lines = source::rejection(&message, trust);
                Console::new(false)
                    .error(format_args!("{}: compile error\n  {lines}", shown(path)));
                return Ok(Err(FOUND_WRONG));
            }
        };
        external.built = Some(build.program(limits).into());
        builds.push((external.text.clone(), build));
    }
    Ok(Ok((externals, builds)))
}

/// Names each confined source whose failure is likely due to that.
pub(super) fn explain_denials(builds: &[(String, Build)], tables: &[Table], console: &Console) {
    for (name, Build { source, .. }) in builds {
        let rows = tables.iter().flat_map(|table| &table.rows);
        let mut own = rows.filter(|row| row.subject.name() == name).map(|row| &row.result);
        if own.any(|it| matches!(it, Err(RunFault::Ended(run)) if is_likely_denied(source, run))) {
            console.line(format_args!("hint: {}: {}", shown(&source.path), source::TRUST_HINT));
        }
    }
}
