//! Large pages for large vectors.

/// Below this many bytes, a vector would hardly fill a large page.
const WORTHWHILE: usize = 4 << 20;

/// Asks for a vector's whole capacity to be backed by large pages, which spares a fault for every
/// 4 KiB touched.
pub(crate) fn prefer_large_pages<T>(storage: &mut Vec<T>) {
    let bytes = storage.capacity() * size_of::<T>();
    if bytes >= WORTHWHILE {
        advise_large_pages(storage.as_mut_ptr().cast(), bytes);
    }
}

/// It only gives advice, so any range will do.
pub(super) fn advise_large_pages(_start: *mut u8, _bytes: usize) {
    #[cfg(target_os = "linux")]
    {
        // Whole pages around an allocation: advice on part of a mapping would split it, and the
        // allocator could then no longer grow it in place.
        let before = _start.addr() % rustix::param::page_size();
        let start = _start.wrapping_byte_sub(before).cast();
        // SAFETY: this advice changes neither the contents nor the protection of any memory.
        unsafe { rustix::mm::madvise(start, before + _bytes, rustix::mm::Advice::LinuxHugepage) }
            .ok();
    }
}

/// Makes room for `more` items, on large pages if that is a lot.
#[inline]
pub(crate) fn reserve<T>(storage: &mut Vec<T>, more: usize) {
    if storage.capacity() - storage.len() < more {
        storage.reserve(more);
        prefer_large_pages(storage);
    }
}

/// Makes scratch memory at least so long. What it held may be lost.
#[inline]
pub(crate) fn lengthen<T: Clone + Default>(scratch: &mut Vec<T>, length: usize) {
    if scratch.len() < length {
        // Zeroed pages cost nothing until they are touched.
        *scratch = vec![T::default(); length.max(2 * scratch.len())];
        prefer_large_pages(scratch);
    }
}
