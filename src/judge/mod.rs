//! Validating inputs and checking answers.

pub(crate) mod validate;
