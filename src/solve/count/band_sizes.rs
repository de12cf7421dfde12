//! The sizes of a band's regions, in a form that stays small however many there are.
//!
//! A region that reaches an edge is open: it may still grow across the seam. Of the closed ones it
//! is enough to know how many have each size, and n cells allow fewer than √(2n) different sizes.

use std::cmp::Reverse;

use super::forest::Label;
use crate::sys::pages::reserve;

/// How many regions have one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SizeCount {
    pub size: u64,
    pub regions: u64,
}

impl SizeCount {
    /// Appends each region's size.
    pub fn expand(counts: &[Self], sizes: &mut Vec<u64>) {
        reserve(sizes, counts.iter().map(|count| count.regions as usize).sum());
        for count in counts {
            sizes.extend(std::iter::repeat_n(count.size, count.regions as usize));
        }
    }
}

#[derive(Default)]
pub(super) struct BandSizes {
    /// For each label on the band's edges, the cells of its region so far.
    open: Vec<u64>,
    /// Largest first, each size once.
    closed: Vec<SizeCount>,
}

impl BandSizes {
    /// `closed` is sorted, largest first.
    pub fn new(open: Vec<u64>, closed: &[u64]) -> Self {
        Self { open, closed: counts(closed).collect() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.open[..]) + size_of_val(&self.closed[..])
    }

    /// Adds the sizes of a band whose labels follow this one's.
    pub fn append(&mut self, other: Self) {
        reserve(&mut self.open, other.open.len());
        self.open.extend(other.open);
        self.closed.extend(other.closed);
    }

    /// Adds each label's cells to its root's. The sets that stay open keep the order of their roots.
    pub fn settle(&mut self, roots: &[Label], is_open: &[bool]) {
        let (sizes, mut open) = (&mut self.open, 0);
        for (label, &root) in roots.iter().enumerate() {
            sizes[root as usize] += std::mem::take(&mut sizes[label]);
        }
        for (label, &is_open) in is_open.iter().enumerate() {
            if is_open {
                sizes.swap(open, label);
                open += 1;
            }
        }
        self.close_from(open);
    }

    /// All sizes, largest first, for a band that is the whole grid.
    pub fn finish(mut self) -> Vec<SizeCount> {
        self.close_from(0);
        self.closed
    }

    /// Closes the open sets from this one on.
    fn close_from(&mut self, first: usize) {
        // A label that has given its cells to its root stands for no set.
        self.open.retain(|&size| size > 0);
        self.open[first..].sort_unstable_by(|a, b| b.cmp(a));
        self.closed.extend(counts(&self.open[first..]));
        self.open.truncate(first);
        sort_and_merge(&mut self.closed);
    }
}

fn counts(sorted: &[u64]) -> impl Iterator<Item = SizeCount> {
    sorted.chunk_by(u64::eq).map(|equal| SizeCount { size: equal[0], regions: equal.len() as u64 })
}

fn sort_and_merge(counts: &mut Vec<SizeCount>) {
    // The stable sort makes use of the parts that are in order already.
    counts.sort_by_key(|count| Reverse(count.size));
    counts.dedup_by(|next, kept| {
        let is_same = next.size == kept.size;
        kept.regions += if is_same { next.regions } else { 0 };
        is_same
    });
}
