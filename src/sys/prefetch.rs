//! Asking the processor for memory before it is needed.

/// Starts loading the cache line at `bytes[at]`, which need not exist.
#[inline(always)]
pub(crate) fn prefetch<Byte>(bytes: &[Byte], at: usize) {
    let address = bytes.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
