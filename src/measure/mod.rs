//! Timing, and its reports.
//!
//! Everything that is measured runs as a process of its own, gridmill included, through the same
//! runner. So each time is taken in the same way, and each peak memory is that configuration's.

mod baselines;
mod bench;
mod contest;
mod machine;
pub(crate) mod plot;
mod rival;
mod suite;
mod summary;
mod survey;

pub(crate) use baselines::{read_only, solve_plainly};
pub(crate) use bench::{Bench, Trouble, thread_counts};
pub(crate) use contest::{Fault, Figures, Role, Row, Size, Table};
pub(crate) use machine::processor;
pub(crate) use rival::Rival;
pub(crate) use suite::{Sweep, Workload, workloads};
