//! Answers from bits. [`Solver`] is the one way in for whatever does not know the question; the
//! kernels are in [`count`] and [`path`], each beside its reference.

mod answers;
pub(crate) mod count;
mod parts;
pub(crate) mod path;
mod solver;

pub(crate) use answers::{Answers, Value};
pub(crate) use count::Seams;
pub(crate) use parts::{Part, Parts, Unsolved};
pub(crate) use solver::Solver;
