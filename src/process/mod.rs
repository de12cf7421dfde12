//! Building a source, and running a child under limits.
//!
//! ```text
//! gridmill ──► launcher ──► program ──► its descendants
//!    ▲  ▲─ socket ─┘ ▲─ stderr ─┤
//!    └──────────── stdout ──────┘
//! ```
//!
//! A launcher is this same executable, started afresh, and has one run at a time. Being small, it
//! does not inflate the program's peak memory; having one child, it knows that every orphan it
//! adopts is the program's; and when its socket closes, for whatever reason, it ends them all.
//!
//! A [`Build`] that is not trusted gives its compiler and its programs their `rights`. The launcher
//! stays outside that `confinement`, which its child enters just before it becomes the program.

mod build;
mod cause;
mod channel;
mod confinement;
mod denial;
mod error;
mod files;
mod folder;
mod interrupt;
mod language;
mod launcher;
mod outcome;
mod outline;
mod process_tree;
mod program;
mod readable;
mod rights;
mod shell;
mod source;
mod tool;
mod watch;

pub(crate) use build::{Build, BuildError, STANDARD_HEADERS, Trust};
pub(crate) use cause::CauseKind;
pub(crate) use confinement::{Role, can_confine};
pub(crate) use denial::{is_likely_denied, tells_of_denial};
pub(crate) use error::{HelperFault, RunError};
pub(crate) use files::StreamFiles;
pub(crate) use interrupt::{catch_interrupts, interruption};
pub(crate) use language::Language;
pub(crate) use launcher::serve_if_launcher;
pub(crate) use outcome::{Ending, Outcome, ResourceLimits};
pub(crate) use outline::Definition;
pub(crate) use program::{Program, own_executable};
pub(crate) use shell::{command_line, quoted, undashed};
pub(crate) use source::{DRIVER_STEM, SOURCE_STEM, SourceFile};
