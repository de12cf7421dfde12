//! Joining bands of one grid that were counted apart.
//!
//! All that matters of a band is its count and which runs of its top and bottom row belong
//! together. Each contact across a seam that joins two sets takes one from the sum of the counts.

use fearless_simd::dispatch;

use super::forest::{Label, root, union};
use super::runs::{Contacts, Follower, rank};
use crate::grid::Connectivity;
use crate::simd::Level;

/// A band's first or last row, with a label for each of its runs.
#[derive(Default)]
pub(super) struct Edge {
    pub row: Vec<u64>,
    pub labels: Vec<Label>,
}

pub(crate) struct Band {
    diagonal: bool,
    level: Level,
    pub(super) deposits: u64,
    pub(super) top: Edge,
    pub(super) bottom: Edge,
    /// Both edges' labels are below this.
    pub(super) labels: Label,
}

impl Band {
    /// A band with these edges, which is still to be counted and labelled.
    pub(super) fn new(
        connectivity: Connectivity,
        level: Level,
        top: &[u64],
        bottom: &[u64],
    ) -> Self {
        let diagonal = connectivity == Connectivity::Eight;
        let [top, bottom] = [top, bottom].map(|row| Edge { row: row.to_vec(), labels: Vec::new() });
        Self { diagonal, level, deposits: 0, top, bottom, labels: 0 }
    }
}

/// The count so far of a grid whose bands arrive top first.
#[derive(Default)]
pub(crate) struct Tally {
    deposits: u64,
    bottom: Edge,
    labels: Label,
}

impl Tally {
    pub fn deposits(&self) -> u64 {
        self.deposits
    }

    pub fn add(&mut self, band: Band) {
        dispatch!(band.level, _ => self.join(band));
    }

    #[inline(always)]
    fn join(&mut self, mut band: Band) {
        // The band's labels come first, so its sets keep roots among them.
        let mut parents: Vec<Label> = (0..band.labels + self.labels).collect();
        let (mut above, mut below) = (Follower::default(), Follower::default());
        let (mut between, mut upper_runs, mut lower_runs) = (Contacts::default(), 0, 0);
        self.deposits += band.deposits;
        for (&upper, &lower) in self.bottom.row.iter().zip(&band.top.row) {
            let (upper_starts, lower_starts) = (above.starts(upper), below.starts(lower));
            let mut contacts = between.next(upper, lower, band.diagonal);
            while contacts != 0 {
                let old =
                    self.bottom.labels[(upper_runs + rank(upper_starts, contacts) - 1) as usize];
                let new = band.top.labels[(lower_runs + rank(lower_starts, contacts) - 1) as usize];
                self.deposits -= u64::from(union(&mut parents, band.labels + old, new));
                contacts &= contacts - 1;
            }
            upper_runs += upper_starts.count_ones();
            lower_runs += lower_starts.count_ones();
        }
        for label in &mut band.bottom.labels {
            *label = root(&mut parents, *label);
        }
        (self.bottom, self.labels) = (band.bottom, band.labels);
    }
}
