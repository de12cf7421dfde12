//! Counting, in tests, how much work each fast path takes. One that declines everything still gives
//! right answers, so no other test would notice.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FastPath {
    /// Rows read by vector code.
    VectorRows,
    /// Of those, the rows read several to a vector.
    NarrowRows,
    /// Numbers of any length, read in bulk.
    Numbers,
    /// Grids read straight into a tiny batch.
    TinyReader,
    /// Groups of zstd frames decoded on the pool.
    Frames,
    /// Chunks whose guess was right.
    Guesses,
    /// Grids solved sixteen at a time.
    Lanes,
    /// Grids whose rows were reduced as they came.
    Parts,
    /// Rows that were shrunk before they were labelled.
    Shrinking,
    /// Rows that were labelled in tiles.
    Tiles,
    /// Routes found by counting detours.
    Detours,
    /// Rounds in which one side of a search through corridors went on by itself.
    SidesApart,
    /// Levels of a breadth-first search that were swept by words.
    Wavefront,
    /// Batches that the queue of a breadth-first search took by branches.
    RegularCorridors,
    /// Blocks of cells that a breadth-first search spread as one.
    Blocks,
}

#[cfg(test)]
thread_local!(static TAKEN: std::cell::RefCell<Vec<(FastPath, usize)>> = Default::default());

impl FastPath {
    /// Does nothing outside tests.
    #[inline(always)]
    pub fn count(self, _amount: usize) {
        #[cfg(test)]
        TAKEN.with_borrow_mut(|taken| match taken.iter_mut().find(|entry| entry.0 == self) {
            Some(entry) => entry.1 += _amount,
            None => taken.push((self, _amount)),
        });
    }

    /// What this thread has counted since it last asked.
    #[cfg(test)]
    pub fn take(self) -> usize {
        TAKEN.with_borrow_mut(|taken| {
            taken.extract_if(.., |entry| entry.0 == self).map(|entry| entry.1).sum()
        })
    }
}
