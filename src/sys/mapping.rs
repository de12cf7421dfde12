//! Mapping a file into memory.

use std::fs::File;
use std::io;
use std::ops::Range;

use memmap2::Mmap;

use super::file::{is_cached, read_exact_at};

pub(crate) struct Mapping {
    map: Mmap,
    file: File,
}

impl Mapping {
    /// Only for the command, or for a caller who has accepted the terms of `Input::mapped`.
    pub fn new(file: &File) -> io::Result<Self> {
        // SAFETY: the caller of `Input::mapped` has promised that the file does not change; the
        // command offers `--no-mmap` for files that might.
        let map = unsafe { Mmap::map(file) }?;
        // A touch then reads a cold file ahead in large pages.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Ok(Self { map, file: file.try_clone()? })
    }

    /// A second mapping, whose resident pages are its own.
    pub fn again(&self) -> io::Result<Self> {
        Self::new(&self.file)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.map
    }

    pub fn is_cached(&self, offset: usize) -> bool {
        is_cached(&self.file, offset as u64)
    }

    /// A copy of the range, made without touching the mapping; `None` if it cannot be read.
    pub fn peek(&self, range: Range<usize>) -> Option<Vec<u8>> {
        let mut bytes = vec![0; range.len()];
        read_exact_at(&self.file, &mut bytes, range.start as u64).ok().map(|()| bytes)
    }

    /// Takes the range's pages out of resident memory. They come back if they are touched again.
    /// Windows takes no such advice, and trims them by itself.
    pub fn release(&self, range: Range<usize>) {
        let length = range.end.min(self.map.len()).saturating_sub(range.start);
        if length > 0 {
            #[cfg(unix)]
            // SAFETY: the range lies inside a shared, read-only file mapping, whose contents the
            // advice does not change. If it fails, the pages merely stay.
            unsafe {
                let advice = memmap2::UncheckedAdvice::DontNeed;
                self.map.unchecked_advise_range(advice, range.start, length).ok();
            }
        }
    }
}
