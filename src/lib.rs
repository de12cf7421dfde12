//! Grid problems in bulk: counting oil deposits (UVa 572) and shortest paths (LintCode 1563).
//!
//! - [`Batch`] solves every grid of an [`Input`] in parallel, and gives the answers in order.
//!   It also solves a [`Stack`] of grids where it lies in memory, and reads an input's grids as
//!   [`Maps`].
//! - [`DepositCounter`] counts, measures and labels the deposits of one [`Grid`], and [`PathFinder`]
//!   finds the steps or the route in one [`Map`].
//! - A [`Generator`] makes grids from a seed.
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

// Much of the core is there for the command; the default build finds what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "bindings")]
#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "unstable")]
#[doc(hidden)]
pub mod unstable;

mod batch;
mod cancel;
mod error;
mod fast_paths;
mod generate;
mod grid;
mod io;
mod message;
mod ordered;
mod pipeline;
mod problem;
mod read;
#[cfg(test)]
mod samples;
mod simd;
mod solve;
// The tests read messages as the command prints them.
#[cfg(all(test, not(feature = "cli")))]
#[path = "cli/spelling.rs"]
mod spelling;
mod sys;
mod write;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod draw;
#[cfg(feature = "cli")]
mod process;
#[cfg(feature = "cli")]
mod stress;
#[cfg(feature = "cli")]
mod validate;

pub use batch::{
    Answer, Batch, BlockedEnds, Columns, Error, Fault, Generator, Maps, MarkedStack, Measure,
    Notice, Solution, Summary,
};
pub use generate::Pattern;
pub use grid::{Connectivity, Grid, Map, Region, Wrap};
pub use io::Input;
pub use problem::{Format, Header, Problem};
pub use read::{Number, Places, Stack};
pub use solve::count::DepositCounter;
pub use solve::path::PathFinder;
