//! Joining bands of one grid that were counted apart.
//!
//! All that matters of a band is its count and which runs of its top and bottom row belong
//! together. Each contact across a seam that joins two sets takes one from the sum of the counts.
//! Two bands make a band, so seams can be joined in any order, and in parallel. Where sizes are
//! wanted, a band also has [`BandSizes`].

use fearless_simd::dispatch;

use super::band_sizes::BandSizes;
use super::forest::{Label, flatten, union};
use super::runs::{Contacts, Follower, rank};
use crate::cancel::checkpoint;
use crate::grid::Connectivity;
use crate::simd::Level;
use crate::sys::pages::{lengthen, reserve};

/// On which sides of some rows their grid may go on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seams {
    pub above: bool,
    pub below: bool,
}

/// A band's first or last row, with a label for each of its runs; empty where the grid ends.
#[derive(Default)]
pub(super) struct Edge {
    pub row: Vec<u64>,
    pub labels: Vec<Label>,
}

pub(crate) struct Band {
    diagonal: bool,
    level: Level,
    pub(super) regions: u64,
    pub(super) top: Edge,
    pub(super) bottom: Edge,
    /// Only a tile has these: its first and last column, each as a row.
    pub(super) sides: [Edge; 2],
    /// All edges' labels are below this.
    pub(super) labels: Label,
    pub(super) sizes: Option<BandSizes>,
}

impl Band {
    /// A band with this first and last row, which is still to be counted and labelled.
    pub(super) fn new(
        connectivity: Connectivity,
        level: Level,
        seams: Seams,
        [first, last]: [&[u64]; 2],
    ) -> Self {
        let diagonal = connectivity == Connectivity::Eight;
        let [top, bottom] = [(first, seams.above), (last, seams.below)].map(|(row, is_at_seam)| {
            Edge { row: if is_at_seam { row.to_vec() } else { Vec::new() }, labels: Vec::new() }
        });
        let (regions, sides, labels, sizes) = Default::default();
        Self { diagonal, level, regions, top, bottom, sides, labels, sizes }
    }

    pub(super) fn bytes(&self) -> usize {
        let bytes = |edge: &Edge| size_of_val(&edge.row[..]) + size_of_val(&edge.labels[..]);
        let sizes = self.sizes.as_ref().map_or(0, BandSizes::bytes);
        size_of::<Self>() + bytes(&self.top) + bytes(&self.bottom) + sizes
    }

    pub(super) fn edge_labels(&self) -> impl Iterator<Item = Label> {
        let edges = [&self.top, &self.bottom].into_iter().chain(&self.sides);
        edges.flat_map(|edge| edge.labels.iter().copied())
    }

    /// Replaces each of [those](Self::edge_labels), in their order.
    pub(super) fn relabel(&mut self, mut new: impl FnMut(Label) -> Label) {
        for edge in [&mut self.top, &mut self.bottom].into_iter().chain(&mut self.sides) {
            edge.labels.iter_mut().for_each(|label| *label = new(*label));
        }
    }

    pub(super) fn join(mut self, mut lower: Self) -> Self {
        checkpoint();
        let mut parents = Vec::new();
        reserve(&mut parents, (self.labels + lower.labels) as usize);
        parents.extend(0..self.labels);
        self.take_in(&mut lower, &mut parents);
        self.regions -= self.unite([&self.bottom, &lower.top], &mut parents);
        self.bottom = lower.bottom;
        drop(lower.top);
        self.settle(parents)
    }

    /// Fills a new band from its tiles, left first, each of so many `words` a row.
    pub(super) fn of_tiles(mut self, tiles: Vec<Self>, words: usize) -> Self {
        let (mut parents, mut side) = (Vec::new(), None);
        reserve(&mut parents, tiles.iter().map(|tile| tile.labels as usize).sum());
        reserve(&mut self.top.labels, tiles.iter().map(|tile| tile.top.labels.len()).sum());
        reserve(&mut self.bottom.labels, tiles.iter().map(|tile| tile.bottom.labels.len()).sum());
        for (mut tile, first) in tiles.into_iter().zip((0..).step_by(words)) {
            self.take_in(&mut tile, &mut parents);
            let [left, right] = tile.sides;
            if let Some(before) = side.replace(right) {
                self.regions -= self.unite([&before, &left], &mut parents);
            }
            for (edge, part) in [(&mut self.top, tile.top), (&mut self.bottom, tile.bottom)] {
                // A run that goes on from the tile before has its label already.
                let goes_on = first > 0
                    && !edge.row.is_empty()
                    && edge.row[first - 1] >> 63 & edge.row[first] == 1;
                edge.labels.extend_from_slice(&part.labels[usize::from(goes_on)..]);
            }
        }
        self.settle(parents)
    }

    /// Adds another band's regions to these, and its labels to the forest.
    fn take_in(&mut self, other: &mut Self, parents: &mut Vec<Label>) {
        let first = parents.len() as Label;
        parents.extend(first..first + other.labels);
        other.relabel(|label| first + label);
        self.regions += other.regions;
        if let Some(sizes) = other.sizes.take() {
            self.sizes.get_or_insert_default().append(sizes);
        }
    }

    /// Joins the sets that touch between two edges, and returns how many that saves.
    fn unite(&self, [upper, lower]: [&Edge; 2], parents: &mut [Label]) -> u64 {
        assert_eq!(upper.row.len(), lower.row.len(), "both bands expect this seam");
        dispatch!(self.level, _ => {
            let (mut above, mut below) = (Follower::default(), Follower::default());
            let (mut between, mut upper_runs, mut lower_runs) = (Contacts::default(), 0, 0);
            let mut joined = 0;
            for (&over, &under) in upper.row.iter().zip(&lower.row) {
                let (upper_starts, lower_starts) = (above.starts(over), below.starts(under));
                let mut contacts = between.next(over, under, self.diagonal);
                while contacts != 0 {
                    let a = upper.labels[(upper_runs + rank(upper_starts, contacts) - 1) as usize];
                    let b = lower.labels[(lower_runs + rank(lower_starts, contacts) - 1) as usize];
                    joined += u64::from(union(parents, a, b));
                    contacts &= contacts - 1;
                }
                upper_runs += upper_starts.count_ones();
                lower_runs += lower_starts.count_ones();
            }
            joined
        })
    }

    /// Numbers the sets that reach an edge from 0, so that the labels stay few. The others are closed.
    fn settle(mut self, mut parents: Vec<Label>) -> Self {
        self.labels = 0;
        if self.sizes.is_none() && self.edge_labels().next().is_none() {
            return self;
        }
        flatten(&mut parents);
        self.relabel(|label| parents[label as usize]);
        let mut is_open = Vec::new();
        lengthen(&mut is_open, parents.len());
        self.edge_labels().for_each(|root| is_open[root as usize] = true);
        self.sizes.iter_mut().for_each(|sizes| sizes.settle(&parents, &is_open));
        // The forest has served, so it can hold the new numbers.
        for (number, is_open) in parents.iter_mut().zip(is_open) {
            *number = self.labels;
            self.labels += Label::from(is_open);
        }
        self.relabel(|root| parents[root as usize]);
        self
    }
}
