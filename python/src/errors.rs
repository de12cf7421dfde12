//! The library's failures as Python's exceptions.

use gridmill::bindings::Failure;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;

pub fn exception(failure: Failure) -> PyErr {
    match failure {
        Failure::Value(why) => PyValueError::new_err(why),
        Failure::Memory => PyMemoryError::new_err("not enough memory for these grids"),
        Failure::Read(file, error) => match error.raw_os_error() {
            // From the number, Python picks a class such as `FileNotFoundError`.
            Some(number) => PyOSError::new_err((number, error.kind().to_string(), file)),
            None => PyOSError::new_err(format!("{file}: {error}")),
        },
    }
}
