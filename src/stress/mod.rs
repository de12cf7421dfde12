//! The search for a failing input, and the shrinker.
//!
//! [`Inputs`] says what input number k of a seed is, and a `trial` judges one run on one input, by
//! what an [`Oracle`] says: the solver, or the user's programs.
//! A [`Campaign`] runs many at once but heeds them in order, first to find a failure and then to
//! `shrink` it by the `steps` that keep it failing. An [`Examiner`] decides on which build of a
//! [`Submission`] that happens, and finds out what else the report says.

mod campaign;
mod class;
mod driver;
mod examine;
pub(crate) mod files;
mod grid_list;
mod habit;
mod inputs;
mod instance_steps;
mod legal;
mod oracle;
mod schedule;
mod shrink;
mod space;
mod spans;
mod steps;
mod submission;
mod trial;

pub(crate) use campaign::{Budget, Campaign, Shrinking};
pub(crate) use class::{Method, suits_a_driver};
pub(crate) use driver::DriverLanguage;
pub(crate) use examine::{Diagnosis, Examiner};
pub(crate) use grid_list::{Extent, GridList, larger};
pub(crate) use habit::Habit;
pub(crate) use inputs::Inputs;
pub(crate) use oracle::{Expected, Helper, Oracle, Unanswered, freopen_hint};
pub(crate) use schedule::InputOptions;
pub(crate) use space::InputSpace;
pub(crate) use submission::Submission;
pub(crate) use trial::{Builds, Case, CaseInput, FailedRun, Tried, Verdict};
