//! Mapping a file into memory.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use memmap2::{Mmap, UncheckedAdvice};

use crate::io::Input;

pub(crate) struct Mapping(Mmap);

impl Mapping {
    /// Only for the command, or for a caller who has accepted the terms of [`Input::mapped`].
    pub fn new(file: &File) -> io::Result<Self> {
        // SAFETY: the caller of `Input::mapped` has promised that the file does not change; the
        // command offers `--no-mmap` for files that might.
        unsafe { Mmap::map(file) }.map(Self)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Takes the range's pages out of resident memory. They come back if they are touched again.
    pub fn release(&self, range: Range<usize>) {
        let end = range.end.min(self.0.len());
        if range.start < end {
            // SAFETY: the range lies inside a shared, read-only file mapping, whose contents the
            // advice does not change. If it fails, the pages merely stay.
            unsafe {
                self.0.unchecked_advise_range(
                    UncheckedAdvice::DontNeed,
                    range.start,
                    end - range.start,
                )
            }
            .ok();
        }
    }
}

impl Input<'_> {
    /// The file at `path`, mapped into memory if it is large and that is possible, or else read.
    ///
    /// # Safety
    /// Nothing may change the file during the run. If it is truncated, the process gets `SIGBUS`.
    pub unsafe fn mapped(path: impl AsRef<Path>) -> Self {
        let mut input = Self::path(path);
        input.may_map = true;
        input
    }
}
