//! The labeller: a union-find over runs, with no label image.
//!
//! With eight neighbours, each run in the OR of two rows is connected, so two rows make one strip.
//! With four, a strip is one row. Runs are numbered in reading order, so a run's number is a
//! popcount of the starts before it.
//!
//! ```text
//! upper strip   @@@..@@...@@@@@
//! lower strip   .@@@@@@...@@.@@
//! contacts       F   M    F  F
//! ```
//!
//! A lower run's first contact (F) needs no search: the run copies the label above it. Only a
//! merge (M), where it meets a further upper run, needs a union.
//! Deposits = runs − first contacts − unions that joined two sets.

use std::cell::Cell;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::forest::{Label, root, union};
use super::runs::{Contacts, Follower, rank};
use super::seam::{Band, Edge};

/// The most runs that start in one word, and so the most merges.
const RUNS_A_WORD: usize = 32;

/// More than any popcount of a word, plus one.
const RANKS: usize = 66;

const COPIES_AT_ONCE: usize = 4;

#[derive(Default)]
pub(super) struct Labeller {
    /// Indexed by run number, from 1.
    parents: Vec<Label>,
    merges: Vec<[Label; 2]>,
    /// The first word of the last strip, and the number of runs before it.
    last_strip: usize,
    before_last_strip: Label,
}

/// A strip, as a sweep along it sees it.
#[derive(Default)]
struct Sweep {
    follower: Follower,
    carry: bool,
}

impl Sweep {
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

/// The top and bottom row of the strip that begins `words`; the same row if it has only one.
#[inline(always)]
fn strip<const DIAGONAL: bool>(words: &[u64], stride: usize) -> (&[u64], &[u64]) {
    let (top, rest) = words.split_at(stride);
    (top, if DIAGONAL { rest.get(..stride).unwrap_or(top) } else { top })
}

impl Labeller {
    /// The number of deposits in rows of `stride` words.
    #[inline(always)]
    pub fn label<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        stride: usize,
    ) -> u64 {
        if words.is_empty() {
            return 0;
        }
        // A constant stride unrolls the loop along a row.
        match stride {
            1 => label::<S, DIAGONAL, 1>(simd, self, words, stride),
            2 => label::<S, DIAGONAL, 2>(simd, self, words, stride),
            _ => label::<S, DIAGONAL, 0>(simd, self, words, stride),
        }
    }

    /// After [`Self::label`] on the same rows: which runs of the top and bottom row belong together.
    #[inline(always)]
    pub fn describe_edges<const DIAGONAL: bool>(
        &mut self,
        words: &[u64],
        stride: usize,
        band: &mut Band,
    ) {
        let (top, under_top) = strip::<DIAGONAL>(words, stride);
        let (over_bottom, bottom) = strip::<DIAGONAL>(&words[self.last_strip..], stride);
        band.top = self.edge(top, under_top, 0);
        band.bottom = self.edge(bottom, over_bottom, self.before_last_strip);
        // The forest has served, so its roots can now hold the band's own numbering.
        for &root in band.top.labels.iter().chain(&band.bottom.labels) {
            self.parents[root as usize] = Label::MAX;
        }
        for label in band.top.labels.iter_mut().chain(&mut band.bottom.labels) {
            let number = &mut self.parents[*label as usize];
            *number = band.labels.min(*number);
            band.labels += Label::from(*number == band.labels);
            *label = *number;
        }
    }

    #[inline(always)]
    fn edge(&mut self, row: &[u64], partner: &[u64], mut runs_before: Label) -> Edge {
        let (mut along_row, mut along_strip) = (Follower::default(), Follower::default());
        let mut labels = Vec::new();
        for (&cells, &partner) in row.iter().zip(partner) {
            let strip_starts = along_strip.starts(cells | partner);
            let mut starts = along_row.starts(cells);
            while starts != 0 {
                labels.push(root(&mut self.parents, runs_before + rank(strip_starts, starts)));
                starts &= starts - 1;
            }
            runs_before += strip_starts.count_ones();
        }
        Edge { row: row.to_vec(), labels }
    }

    /// Makes room for one more strip.
    #[inline(always)]
    fn reserve(&mut self, runs: Label, merges: usize, stride: usize) {
        #[cold]
        fn grow<T: Clone + Default>(list: &mut Vec<T>, needed: usize) {
            assert!(needed < Label::MAX as usize / 2, "a band has too many runs");
            list.resize(needed + needed / 4, T::default());
        }
        let a_strip = stride * RUNS_A_WORD + RANKS;
        if self.parents.len() < runs as usize + a_strip {
            grow(&mut self.parents, runs as usize + a_strip);
        }
        if self.merges.len() < merges + a_strip {
            grow(&mut self.merges, merges + a_strip);
        }
    }
}

#[simd]
fn label<S: Simd, const DIAGONAL: bool, const STRIDE: usize>(
    _: S,
    labeller: &mut Labeller,
    words: &[u64],
    stride: usize,
) -> u64 {
    let stride = if STRIDE == 0 { stride } else { STRIDE };
    let strip_words = stride << u32::from(DIAGONAL);
    let (mut runs, mut upper_runs, mut copies, mut merge_count): (Label, Label, u32, usize) =
        (0, 0, 0, 0);

    labeller.reserve(0, 0, stride);
    labeller.before_last_strip = 0;
    let mut upper = strip::<DIAGONAL>(words, stride);
    let mut along = Follower::default();
    for (&top, &bottom) in upper.0.iter().zip(upper.1) {
        plant(&mut labeller.parents, runs);
        runs += along.starts(top | bottom).count_ones();
    }

    let mut next = strip_words;
    labeller.last_strip = 0;
    while next < words.len() {
        // A row that repeats the one above changes nothing.
        if words[next..next + stride].iter().zip(upper.1).all(|(word, above)| word == above) {
            next += stride;
            continue;
        }
        let lower = strip::<DIAGONAL>(&words[next..], stride);
        (labeller.last_strip, next) = (next, next + strip_words);
        labeller.reserve(runs, merge_count, stride);
        labeller.before_last_strip = runs;
        let (parents, merges) = (&mut labeller.parents[..], &mut labeller.merges[..]);
        let (mut above, mut below) = (Sweep::default(), Sweep::default());
        let mut between = Contacts::default();
        for word in 0..stride {
            let contacts = between.next(upper.1[word], lower.0[word], DIAGONAL);
            let (upper_starts, upper_firsts) = above.next(upper.0[word] | upper.1[word], contacts);
            let (starts, mut firsts) = below.next(lower.0[word] | lower.1[word], contacts);
            // A contact that is the first for neither run repeats the pair before it.
            let mut merging = upper_firsts & !firsts;
            plant(parents, runs);
            copies += firsts.count_ones();
            // No rank can leave these windows, so the loop needs no bounds checks.
            let cells = Cell::from_mut(&mut *parents).as_slice_of_cells();
            let window =
                |runs: Label| cells[runs as usize..].first_chunk::<RANKS>().expect("reserved");
            let (from, to) = (window(upper_runs), window(runs));
            loop {
                // Several at a time, so that the loop's end is easier to predict. A spare copy goes
                // to the run after this word's last, which is planted later.
                for _ in 0..COPIES_AT_ONCE {
                    let run = rank(starts, firsts) + Label::from(firsts == 0);
                    to[run as usize].set(from[rank(upper_starts, firsts) as usize].get());
                    firsts &= firsts.wrapping_sub(1);
                }
                if firsts == 0 {
                    break;
                }
            }
            let mut slot = merge_count;
            merge_count += merging.count_ones() as usize;
            loop {
                // Two at a time, needed or not: spare entries are overwritten or ignored.
                for pair in &mut merges[slot..slot + 2] {
                    *pair =
                        [upper_runs + rank(upper_starts, merging), runs + rank(starts, merging)];
                    merging &= merging.wrapping_sub(1);
                }
                slot += 2;
                if merging == 0 {
                    break;
                }
            }
            upper_runs += upper_starts.count_ones();
            runs += starts.count_ones();
        }
        upper = lower;
    }

    let mut joined = 0;
    for &[a, b] in &labeller.merges[..merge_count] {
        joined += u32::from(union(&mut labeller.parents, a, b));
    }
    u64::from(runs - copies - joined)
}

/// Makes each run that could start in the next word a set of its own.
#[inline(always)]
fn plant(parents: &mut [Label], runs_before: Label) {
    let next = &mut parents[runs_before as usize + 1..][..RUNS_A_WORD];
    for (offset, parent) in next.iter_mut().enumerate() {
        *parent = runs_before + 1 + offset as Label;
    }
}
