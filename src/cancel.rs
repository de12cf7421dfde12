//! Giving up a long call, for a host that must answer Ctrl-C and live on.
//!
//! It unwinds, so that no kernel needs a way to fail. Only threads that were given a flag do so.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static FLAG: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// From now on, this thread's work unwinds at its next checkpoint while the flag is set.
#[cfg(any(test, feature = "bindings"))]
pub fn cancel_when(flag: Arc<AtomicBool>) {
    FLAG.with(|own| own.set(flag)).expect("a thread has one flag");
}

/// Work that can take seconds calls this at least every few million cells.
#[inline]
pub(crate) fn checkpoint() {
    if FLAG.with(|flag| flag.get().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        std::panic::resume_unwind(Box::new("cancelled"));
    }
}

/// For a loop whose turns are too short for a [`checkpoint`] each.
#[inline(always)]
pub(crate) fn checkpoint_at(turn: usize) {
    #[cold]
    fn seldom() {
        checkpoint();
    }
    if turn as u16 == u16::MAX {
        seldom();
    }
}
