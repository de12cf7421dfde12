//! Skipping a search that has been given up on many maps in a row, as in a corpus of mazes.

/// Each so many failures in a row skip one more map before the next try.
const FAILURES_A_SKIP: u32 = 4;
const MOST_SKIPS: u32 = 15;

#[derive(Default)]
pub(super) struct Backoff {
    failures: u32,
    skips: u32,
}

impl Backoff {
    /// Whether to skip the search on this map.
    pub fn skips(&mut self) -> bool {
        let is_skipped = self.skips > 0;
        self.skips -= u32::from(is_skipped);
        is_skipped
    }

    pub fn note(&mut self, has_failed: bool) {
        self.failures = if has_failed { self.failures.saturating_add(1) } else { 0 };
        self.skips = MOST_SKIPS.min(self.failures / FAILURES_A_SKIP);
    }
}
