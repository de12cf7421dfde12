//! Entering the contacts between two strips into the forest.
//!
//! The sweep along a strip only notes each word's contacts. They are followed later, a few hundred
//! words at a time, in two short loops that each have the registers to themselves.
//!
//! ```text
//! sweep ──► link, link, link, ... ──► copy the first contacts' labels ──► unite the merges
//! ```

use std::cell::Cell;
use std::hint::select_unpredictable;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::forest::{Label, union};
use super::runs::rank;
use crate::sys::pages::reserve;

/// Few enough to stay in the level 1 cache.
pub(super) const LINKS_AT_ONCE: usize = 256;

/// The values that a popcount of a word can take.
const RANKS: usize = 65;

/// Copies between two tests for the end, which is then easier to predict.
const COPIES_AT_ONCE: usize = 4;

/// Only a regular pattern has so many in a word, and there branches are easy to predict.
const MANY_MERGES: u32 = 12;

/// One word of two strips that touch. Each pair is for the upper strip and the lower one.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub starts: [u64; 2],
    pub runs_before: [Label; 2],
    /// The contacts that are the first of their lower run, and those that bring it a further upper
    /// run.
    pub firsts: u64,
    pub merges: u64,
}

/// Extends the forest to `runs` runs and joins those that touch. Returns how many sets that saves.
#[inline(never)]
#[simd]
pub(super) fn follow<S: Simd>(
    simd: S,
    parents: &mut Vec<Label>,
    runs: Label,
    links: &mut [Link],
) -> Label {
    assert!(runs < Label::MAX / 2, "a band has too many runs");
    // Whole vectors, so that there is no loop for the odd ones.
    let new = parents.len() as Label..(runs + RANKS as Label).next_multiple_of(32);
    reserve(parents, new.len());
    parents.extend(new);
    let (mut joined, mut merging, mut count) = (0, [0u8; LINKS_AT_ONCE], 0);
    let parents = &mut parents[..];
    for (index, link) in links.iter().enumerate() {
        if link.firsts != 0 {
            joined += link.firsts.count_ones();
            copy_labels(Cell::from_mut(&mut *parents).as_slice_of_cells(), link);
        }
        if link.merges.count_ones() >= MANY_MERGES {
            joined += merge_all(simd, parents, link);
            continue;
        }
        merging[count % LINKS_AT_ONCE] = index as u8;
        count += usize::from(link.merges != 0);
    }

    // One merge a turn, whichever word it lies in, so that no loop's end has to be guessed.
    let mut next = 0;
    while let Some(&index) = merging[..count].get(next) {
        let link = &mut links[usize::from(index)];
        let run = |strip: usize| link.runs_before[strip] + rank(link.starts[strip], link.merges);
        joined += Label::from(union(parents, run(0), run(1)));
        link.merges &= link.merges - 1;
        next += usize::from(link.merges == 0);
    }
    joined
}

#[inline(never)]
#[simd]
fn merge_all<S: Simd>(_: S, parents: &mut [Label], link: &Link) -> Label {
    let (mut merges, mut joined) = (link.merges, 0);
    while merges != 0 {
        let [a, b] = [0, 1].map(|at| link.runs_before[at] + rank(link.starts[at], merges));
        if parents[a as usize] != parents[b as usize] {
            joined += Label::from(union(parents, a, b));
        }
        merges &= merges - 1;
    }
    joined
}

#[inline(always)]
fn copy_labels(labels: &[Cell<Label>], link: &Link) {
    // No rank can leave these windows, so the loop needs no bounds checks.
    let [from, to] = link.runs_before.map(|runs| &labels[runs as usize..runs as usize + RANKS]);
    let (mut firsts, mut rest) = (link.firsts, link.firsts);
    while rest != 0 {
        for _ in 0..COPIES_AT_ONCE {
            let [upper, lower] = link.starts.map(|starts| rank(starts, firsts) as usize);
            to[lower].set(from[upper].get());
            // Spare turns repeat the last copy.
            rest = firsts & firsts.wrapping_sub(1);
            firsts = select_unpredictable(rest == 0, firsts, rest);
        }
    }
}
