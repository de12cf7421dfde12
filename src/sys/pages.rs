//! Large pages for large bit planes.

/// Below this many bytes, a plane would hardly fill a large page.
const WORTHWHILE: usize = 4 << 20;

/// Asks for a vector's whole capacity to be backed by large pages, which spares a fault for every
/// 4 KiB touched.
pub(crate) fn prefer_large_pages<T>(storage: &mut Vec<T>) {
    let bytes = storage.capacity() * size_of::<T>();
    if bytes < WORTHWHILE {
        return;
    }
    #[cfg(target_os = "linux")]
    {
        // Whole pages around the allocation: advice on part of a mapping would split it, and the
        // allocator could then no longer grow it in place.
        let before = storage.as_ptr().addr() % rustix::param::page_size();
        let start = storage.as_mut_ptr().wrapping_byte_sub(before).cast();
        // SAFETY: this advice changes neither the contents nor the protection of any memory.
        unsafe { rustix::mm::madvise(start, before + bytes, rustix::mm::Advice::LinuxHugepage) }
            .ok();
    }
}
