//! A mapped file in chunks, with the pages behind them given back.

use std::ops::Range;

use super::chunk::{Bytes, CONTEXT_BEFORE, Chunk, Cutter, LONGEST_OVERRUN};
use super::read_ahead::ReadAhead;
use crate::sys::mapping::Mapping;

/// Pages go back in aligned steps of this size: the kernel maps up to 2 MiB at a touch, and each
/// release interrupts the other cores.
const RELEASE_STEP: usize = 4 << 20;

/// The search for a cut first reads this many bytes. It runs on one thread, and touching the
/// mapping would make that thread map the pages of the next chunk too.
const PEEKS: [usize; 2] = [1 << 10, 32 << 10];

pub(crate) struct MappedCursor<'a> {
    mapped: &'a Mapping,
    /// What is still to be handed out.
    rest: Range<usize>,
    released: usize,
    /// From when the file has proved to be cold.
    read_ahead: Option<ReadAhead>,
}

impl<'a> MappedCursor<'a> {
    pub fn new(mapped: &'a Mapping, rest: Range<usize>) -> Self {
        Self { mapped, released: rest.start, rest, read_ahead: None }
    }

    pub(super) fn read_on(&mut self) {
        self.rest.end = self.mapped.bytes().len();
    }

    pub(super) fn next(&mut self, size: usize, cut: Cutter) -> Option<Chunk<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let bytes = self.mapped.bytes();
        let earliest = (self.rest.start + size).min(self.rest.end);
        let latest = (earliest + LONGEST_OVERRUN).min(self.rest.end);
        let cut = |bytes: &[u8]| cut(earliest as u64, bytes);
        // A peek at a cold place would put small pages in the way of the mapping's large ones.
        let peeks: &[usize] = if self.is_cached(earliest) { &PEEKS } else { &[] };
        let peek =
            |&length: &usize| cut(&self.mapped.peek(earliest..latest.min(earliest + length))?);
        let found = peeks.iter().find_map(peek).or_else(|| cut(&bytes[earliest..latest]));
        let range = self.rest.start..found.map_or(latest, |found| earliest + found);
        self.rest.start = range.end;
        Some(Chunk {
            storage: Bytes::Mapped(bytes),
            offset: 0,
            progress: range.len() as u64,
            range,
            is_cut_well: found.is_some(),
            is_stalled: false,
        })
    }

    /// Also keeps a cold file's reading ahead of `offset`.
    fn is_cached(&mut self, offset: usize) -> bool {
        if self.read_ahead.is_none() && self.mapped.is_cached(offset) {
            return true;
        }
        let Range { start, end } = self.rest;
        let ahead = self.read_ahead.get_or_insert_with(|| ReadAhead::new(self.mapped, start, end));
        ahead.advance(offset, end);
        ahead.has_read(offset + PEEKS[1])
    }

    /// Nothing before `offset` is needed any more.
    pub(super) fn leave_behind(&mut self, offset: usize) -> Option<impl FnOnce() + Send + use<'a>> {
        let range =
            self.released..offset.saturating_sub(CONTEXT_BEFORE) / RELEASE_STEP * RELEASE_STEP;
        let mapped = self.mapped;
        self.released = self.released.max(range.end);
        (!range.is_empty()).then_some(move || mapped.release(range))
    }
}
