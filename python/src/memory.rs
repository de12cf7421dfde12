//! Living on when memory runs out.
//!
//! Rust aborts the process where an allocation fails, and the interpreter with it. Its one way to
//! unwind instead is a hook that is not stable yet, which `pyproject.toml` allows for this crate alone.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};

use gridmill::bindings::Failure;
use pyo3::PyResult;

use crate::errors::exception;

/// The allocations that have failed. A panic's own payload cannot tell: another thread's may come first.
static FAILURES: AtomicU64 = AtomicU64::new(0);

/// It bears only on this module's own copy of Rust's library.
pub fn unwind_when_exhausted() {
    #[cfg(feature = "wheel")]
    std::alloc::set_alloc_error_hook(|_| {
        FAILURES.fetch_add(1, Ordering::Relaxed);
        resume_unwind(Box::new(()))
    });
}

/// Raises what the work fails with, or `MemoryError`.
pub fn within_memory<T>(work: impl FnOnce() -> Result<T, Failure>) -> PyResult<T> {
    let failures = FAILURES.load(Ordering::Relaxed);
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map_err(exception),
        Err(_) if FAILURES.load(Ordering::Relaxed) > failures => Err(exception(Failure::Memory)),
        Err(panic) => resume_unwind(panic),
    }
}
