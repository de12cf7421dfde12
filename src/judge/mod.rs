//! Validating inputs and checking answers.
