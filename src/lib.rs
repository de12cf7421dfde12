//! Grid problems in bulk: counting oil deposits (UVa 572) and shortest paths (LintCode 1563).
//!
//! - [`Batch`] solves every grid of an [`Input`] in parallel, and gives the answers in order.
//! - [`DepositCounter`] solves one [`Grid`], and [`PathFinder`] one [`Map`].
//!
//! ```
//! use gridmill::{Batch, Error, Input, Problem};
//!
//! let mut answers = Vec::new();
//! Batch::new(Problem::Path).write(Input::path("data/maps.in"), &mut answers)?;
//! assert_eq!(answers, std::fs::read("data/maps.out").unwrap());
//!
//! let bad = Input::reader("1 3\n@x@\n".as_bytes());
//! let Err(Error::Input(fault)) = Batch::new(Problem::Count).write(bad, &mut answers) else { panic!() };
//! assert_eq!((fault.line(), fault.column(), fault.grid()), (Some(2), Some(2), Some(1)));
//! # Ok::<(), Error>(())
//! ```
//!
//! The library never prints and installs no signal handler. With `default-features = false` it
//! builds without the command and the crates that only the command needs.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod unstable;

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
mod turn;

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
