//! The rows of a grid, as the labeller takes them.
//!
//! With eight neighbours, each run in the OR of two rows is connected, so two rows make one strip.
//! With four, a strip is one row. A row that repeats the one above changes nothing, and is left
//! out.

use super::forest::Label;
use super::runs::Follower;
use crate::cancel::checkpoint;

/// Words of strips in a band of a large grid. A word holds at most 64 runs, which bounds the scratch.
pub(super) const BAND_STRIP_WORDS: usize = 1 << 15;

/// A seam costs about as much as this many rows of noise, so bands of very wide grids have no
/// fewer.
pub(crate) const MIN_BAND_ROWS: usize = 16;

/// The rows in a band, where a strip is one row or a pair.
pub(super) fn band_height(stride: usize, is_pair: bool) -> usize {
    let words = BAND_STRIP_WORDS << u32::from(is_pair);
    (words / stride).max(MIN_BAND_ROWS)
}

/// A band of rows with so many words exceeds [`BAND_STRIP_WORDS`].
pub(super) const WIDE_STRIDE: usize = BAND_STRIP_WORDS / MIN_BAND_ROWS;

/// So many very wide rows are worth a seam, and as bits take no more memory than it may.
pub(super) const ROWS_A_WIDE_BAND: usize = 64;

/// Between bands is often enough to look for a cancellation, unless their rows are very wide.
#[inline(always)]
pub(super) fn checkpoint_if_wide(stride: usize) {
    #[cold]
    #[inline(never)]
    fn look() {
        checkpoint();
    }
    if stride >= WIDE_STRIDE {
        look();
    }
}

/// `top` and `bottom` are the same row if there is only one.
#[derive(Clone, Copy)]
pub(super) struct Strip<'a> {
    pub top: &'a [u64],
    pub bottom: &'a [u64],
}

impl Strip<'_> {
    #[inline(always)]
    pub fn runs(self) -> Label {
        let Some((top, bottom)) = self.top.first().zip(self.bottom.first()) else { return 0 };
        let mut runs = Follower::default().starts(top | bottom).count_ones();
        // Without a follower, so that the loop can be vectorised.
        for (top, bottom) in self.top.windows(2).zip(self.bottom.windows(2)) {
            let (before, cells) = (top[0] | bottom[0], top[1] | bottom[1]);
            runs += (cells & !(cells << 1 | before >> 63)).count_ones();
        }
        runs
    }
}

pub(super) struct Strips<'a, const DIAGONAL: bool> {
    /// The strip handed out last, or the first.
    pub current: Strip<'a>,
    rest: &'a [u64],
    /// The rows that `current` stands for, with the repeats that have been left out so far.
    height: usize,
}

impl<'a, const DIAGONAL: bool> Strips<'a, DIAGONAL> {
    /// There is at least one row of `stride` words.
    #[inline(always)]
    pub fn new(words: &'a [u64], stride: usize) -> Self {
        let (top, rest) = words.split_at(stride);
        Self::under(top, rest)
    }

    #[inline(always)]
    fn under(top: &'a [u64], rest: &'a [u64]) -> Self {
        match rest.split_at_checked(top.len()) {
            Some((bottom, rest)) if DIAGONAL => {
                Self { current: Strip { top, bottom }, rest, height: 2 }
            }
            _ => Self { current: Strip { top, bottom: top }, rest, height: 1 },
        }
    }

    /// Moves on to the next strip. Returns the height of the one that it leaves, and whether there
    /// was another.
    #[inline(always)]
    fn advance(&mut self) -> (usize, bool) {
        let (above, mut height) = (self.current.bottom, self.height);
        while let Some((row, rest)) = self.rest.split_at_checked(above.len()) {
            if row[0] != above[0] || row[1..] != above[1..] {
                *self = Self::under(row, rest);
                return (height, true);
            }
            (self.rest, height) = (rest, height + 1);
        }
        (height, false)
    }

    /// Every strip, the first too, with the number of rows that it stands for. All of those but
    /// the first equal its `bottom`.
    #[inline(always)]
    pub fn with_heights(self) -> WithHeights<'a, DIAGONAL> {
        WithHeights { strips: self, has_more: true }
    }
}

/// Yields the strips after the first.
impl<'a, const DIAGONAL: bool> Iterator for Strips<'a, DIAGONAL> {
    type Item = Strip<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Strip<'a>> {
        self.advance().1.then_some(self.current)
    }
}

pub(super) struct WithHeights<'a, const DIAGONAL: bool> {
    strips: Strips<'a, DIAGONAL>,
    has_more: bool,
}

impl<'a, const DIAGONAL: bool> Iterator for WithHeights<'a, DIAGONAL> {
    type Item = (Strip<'a>, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (strip, height);
        strip = self.has_more.then_some(self.strips.current)?;
        (height, self.has_more) = self.strips.advance();
        Some((strip, height))
    }
}
