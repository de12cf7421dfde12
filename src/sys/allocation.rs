//! The command's allocator: few page faults for large grids, and a message, not an abort, when
//! memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;

use super::pages::advise_large_pages;

/// From a block of this size on, the heap gets large pages. Small inputs need no such block.
const LARGE_BLOCK: usize = 1 << 20;

/// Smaller blocks lie in the heap, which keeps them for the next grid; glibc allows no more.
const MAPPED_BLOCK: usize = 32 << 20;

/// The heap grows by so much more than it must, so that whole large pages fit.
const HEAP_STEP: usize = 8 << 20;

static ADVICE: OnceLock<&str> = OnceLock::new();

/// Gives the message an ending, for a command that has a remedy.
pub(crate) fn advise(ending: &'static str) {
    ADVICE.get_or_init(|| ending);
}

/// By default glibc gives large blocks back at once, and each grid faults their pages in anew.
pub(crate) fn keep_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (parameter, bytes) in [
        (libc::M_MMAP_THRESHOLD, MAPPED_BLOCK),
        (libc::M_TRIM_THRESHOLD, 2 * MAPPED_BLOCK),
        (libc::M_TOP_PAD, HEAP_STEP),
    ] {
        // SAFETY: it takes no pointer, and `main` calls this before there is another thread.
        unsafe { libc::mallopt(parameter, bytes as libc::c_int) };
    }
}

/// The system's allocator. Where that fails, the process ends with this status.
#[derive(Debug)]
pub struct ExitOnFailure(pub u8);

impl ExitOnFailure {
    #[inline]
    fn checked(&self, memory: *mut u8, bytes: usize) -> *mut u8 {
        if memory.is_null() {
            let parts = ["\nerror: out of memory", ADVICE.get().unwrap_or(&""), "\n"];
            // SAFETY: no call allocates, and each pointer and length are those of a string.
            unsafe {
                for part in parts {
                    libc::write(libc::STDERR_FILENO, part.as_ptr().cast(), part.len());
                }
                libc::_exit(self.0.into());
            }
        }
        if bytes >= LARGE_BLOCK {
            advise_large_pages(memory, bytes + if bytes < MAPPED_BLOCK { HEAP_STEP } else { 0 });
        }
        memory
    }
}

// SAFETY: each call goes to `System` as it came, and none unwinds.
unsafe impl GlobalAlloc for ExitOnFailure {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        self.checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        self.checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        self.checked(unsafe { System.realloc(memory, layout, size) }, size)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(memory, layout) }
    }
}
