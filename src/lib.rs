//! Grid problems in bulk.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

mod alphabet;
mod batch;
mod count;
mod error;
mod format;
mod grid;
mod io;
mod lanes;
mod map;
mod ordered;
mod path;
mod problem;
mod rules;
mod run;
#[cfg(test)]
mod samples;
mod simd;
mod sys;

#[cfg(feature = "cli")]
mod draw;
#[cfg(feature = "cli")]
mod generate;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod measure;
#[cfg(feature = "cli")]
mod process;
#[cfg(feature = "cli")]
mod stress;

pub use batch::{Answer, Batch, Summary};
pub use count::DepositCounter;
pub use error::{Error, Fault};
pub use grid::{Connectivity, Grid};
pub use io::Input;
pub use map::Map;
pub use path::PathFinder;
pub use problem::Problem;
pub use rules::{Format, Header};
pub use run::Notice;
