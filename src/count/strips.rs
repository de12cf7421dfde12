//! The rows of a grid, as the labeller takes them.
//!
//! With eight neighbours, each run in the OR of two rows is connected, so two rows make one strip.
//! With four, a strip is one row. A row that repeats the one above changes nothing, and is left
//! out.

use super::forest::Label;
use super::runs::Follower;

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
            Some((bottom, rest)) if DIAGONAL => Self { current: Strip { top, bottom }, rest },
            _ => Self { current: Strip { top, bottom: top }, rest },
        }
    }
}

/// Yields the strips after the first.
impl<'a, const DIAGONAL: bool> Iterator for Strips<'a, DIAGONAL> {
    type Item = Strip<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Strip<'a>> {
        let above = self.current.bottom;
        loop {
            let row;
            (row, self.rest) = self.rest.split_at_checked(above.len())?;
            if row[0] != above[0] || row[1..] != above[1..] {
                *self = Self::under(row, self.rest);
                return Some(self.current);
            }
        }
    }
}
