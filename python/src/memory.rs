//! Living on when memory runs out.
//!
//! Rust aborts the process where an allocation fails, and the interpreter with it. Its one way to
//! unwind instead is a hook that is not stable yet, which `pyproject.toml` allows for this crate alone.

use std::sync::atomic::{AtomicU64, Ordering};

static FAILURES: AtomicU64 = AtomicU64::new(0);

/// It bears only on this module's own copy of Rust's library.
pub fn unwind_when_exhausted() {
    #[cfg(feature = "wheel")]
    std::alloc::set_alloc_error_hook(|_| {
        FAILURES.fetch_add(1, Ordering::Relaxed);
        std::panic::resume_unwind(Box::new(()))
    });
}

/// The allocations that have failed. A panic's own payload cannot tell: another thread's may come first.
pub fn failures() -> u64 {
    FAILURES.load(Ordering::Relaxed)
}
