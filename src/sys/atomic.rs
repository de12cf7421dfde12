//! Sharing bytes between threads for a while.

use std::sync::atomic::AtomicU8;

/// `AtomicU8::from_mut_slice`, which is not stable yet.
pub(crate) fn as_atomic(bytes: &mut [u8]) -> &[AtomicU8] {
    // SAFETY: an `AtomicU8` has the layout of a `u8`, and the borrow keeps all other access out.
    unsafe { &*(std::ptr::from_mut(bytes) as *const [AtomicU8]) }
}
