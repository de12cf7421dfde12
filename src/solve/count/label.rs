//! The labeller: a union-find over the runs of [strips](super::strips), with no label image.
//!
//! Runs are numbered in reading order, so a run's number is a popcount of the starts before it.
//!
//! ```text
//! upper strip   @@@..@@...@@@@@
//! lower strip   .@@@@@@...@@.@@
//! contacts       F   M    F  F
//! ```
//!
//! A lower run's first contact (F) needs no search: the run copies the label above it. Only a
//! merge (M), where it meets a further upper run, needs a union.
//! Regions = runs − first contacts − unions that joined two sets.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::forest::Label;
use super::links::{LINKS_AT_ONCE, Link, follow};
use super::runs::Follower;
use super::strips::{Strip, Strips, checkpoint_if_wide};

pub(super) struct Labeller {
    /// The forest of the rows labelled last, indexed by run number from 1, and their runs.
    pub parents: Vec<Label>,
    pub runs: Label,
    pub links: Box<[Link; LINKS_AT_ONCE]>,
}

impl Default for Labeller {
    fn default() -> Self {
        Self { parents: Vec::new(), runs: 0, links: Box::new([Link::default(); LINKS_AT_ONCE]) }
    }
}

impl Labeller {
    /// The number of regions in one or more rows of `stride` words, and their last strip.
    #[inline(always)]
    pub fn label<'a, S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &'a [u64],
        stride: usize,
    ) -> (u64, Strip<'a>) {
        // A constant stride unrolls the loop along a row.
        match stride {
            1 => label::<S, DIAGONAL, 1>(simd, self, words, stride),
            2 => label::<S, DIAGONAL, 2>(simd, self, words, stride),
            _ => label::<S, DIAGONAL, 0>(simd, self, words, stride),
        }
    }
}

/// A strip, as a sweep along it sees it.
#[derive(Default)]
struct StripScan {
    follower: Follower,
    carry: bool,
}

impl StripScan {
    /// The word's run starts, and each run's first contact: adding a start to the run's cells
    /// without the contacts carries it along to the first of them.
    #[inline(always)]
    fn next(&mut self, cells: u64, contacts: u64) -> (u64, u64) {
        let starts = self.follower.starts(cells);
        let sum;
        (sum, self.carry) = (cells & !contacts).overflowing_add(starts | u64::from(self.carry));
        (starts, sum & contacts)
    }
}

#[inline(never)]
#[simd]
fn label<'a, S: Simd, const DIAGONAL: bool, const STRIDE: usize>(
    simd: S,
    labeller: &mut Labeller,
    words: &'a [u64],
    stride: usize,
) -> (u64, Strip<'a>) {
    let stride = if STRIDE == 0 { stride } else { STRIDE };
    let (parents, links) = (&mut labeller.parents, &mut *labeller.links);
    parents.clear();
    let strips = Strips::<DIAGONAL>::new(words, stride);
    let mut upper = strips.current;
    let (mut runs, mut upper_runs, mut joined, mut count) = (upper.runs(), 0, 0, 0);
    for lower in strips {
        checkpoint_if_wide(stride);
        let [upper_top, upper_bottom, top, bottom] =
            [upper.top, upper.bottom, lower.top, lower.bottom].map(|row| &row[..stride]);
        let (mut above, mut below) = (StripScan::default(), StripScan::default());
        let (mut along_over, mut along_under) = (Follower::default(), Follower::default());
        for word in 0..stride {
            let (over, under) = (upper_bottom[word], top[word]);
            let mut contacts = over & under;
            if DIAGONAL {
                contacts |=
                    over & along_under.after_set(under) | under & along_over.after_set(over);
            }
            let (upper_starts, upper_firsts) = above.next(upper_top[word] | over, contacts);
            let (starts, firsts) = below.next(under | bottom[word], contacts);
            // A contact that is the first for neither run repeats the pair before it.
            links[count % LINKS_AT_ONCE] = Link {
                starts: [upper_starts, starts],
                runs_before: [upper_runs, runs],
                firsts,
                merges: upper_firsts & !firsts,
            };
            count += usize::from(upper_firsts | firsts != 0);
            upper_runs += upper_starts.count_ones();
            runs += starts.count_ones();
            if count == LINKS_AT_ONCE {
                joined += follow_a_full_list(simd, parents, runs, links);
                count = 0;
            }
        }
        upper = lower;
    }
    labeller.runs = runs;
    joined += follow(simd, parents, runs, &mut links[..count]);
    (u64::from(runs - joined), upper)
}

#[cold]
fn follow_a_full_list<S: Simd>(
    simd: S,
    parents: &mut Vec<Label>,
    runs: Label,
    links: &mut [Link],
) -> Label {
    follow(simd, parents, runs, links)
}
