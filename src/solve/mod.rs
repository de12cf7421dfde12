//! Answers from bits. [`Solver`] is the one way in for whatever does not know the question; the
//! kernels are in [`count`] and [`path`], each beside its reference, and the solvers beside them
//! make columns of what they find: [`path_solver`], [`count_solver`] for counts and sizes, and
//! [`region_solver`] for all else about regions.

mod answers;
pub(crate) mod count;
mod count_solver;
mod parts;
pub(crate) mod path;
mod path_solver;
mod question_solver;
mod reference;
mod region_solver;
mod solver;

pub(crate) use answers::{Answers, Images, Lists, SizeRange, Value};
pub(crate) use count::Seams;
pub(crate) use parts::{Part, Parts, Unsolved};
pub(crate) use solver::{Solver, SpareImages};
