//! Validating inputs, checking answers, and picking out the grid to show.

pub(crate) mod compare;
pub(crate) mod pick;
mod scanner;
pub(crate) mod unpacked;
pub(crate) mod validate;
