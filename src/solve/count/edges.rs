//! Which runs of a band's edges belong together, once the band has been labelled.

use super::forest::{Label, root};
use super::label::Labeller;
use super::runs::{Follower, rank};
use super::seam::{Band, Edge};
use super::strips::{Strip, Strips};

impl Labeller {
    /// Labels the band's edges, which are the top row of its first strip and the bottom of its
    /// last.
    #[inline(always)]
    pub fn label_edges(&mut self, first: Strip, last: Strip, band: &mut Band) {
        if !band.top.row.is_empty() {
            band.top.labels = self.roots(first.top, first.bottom, 0);
        }
        if !band.bottom.row.is_empty() {
            band.bottom.labels = self.roots(last.bottom, last.top, self.runs - last.runs());
        }
    }

    /// Labels the edges that are the first and the last column of the rows labelled last.
    #[inline(always)]
    pub fn label_sides<const DIAGONAL: bool>(
        &mut self,
        words: &[u64],
        cols: usize,
        [left, right]: [&mut Edge; 2],
    ) {
        let strips = Strips::<DIAGONAL>::new(words, cols / 64 + 1);
        let (mut runs, mut are_set_above) = (0, [false; 2]);
        for strip in [strips.current].into_iter().chain(strips) {
            let first_run = runs + 1;
            runs += strip.runs();
            let sides = [(&mut *left, 0, first_run), (&mut *right, cols - 1, runs)];
            for ((edge, col, run), is_set_above) in sides.into_iter().zip(&mut are_set_above) {
                for row in [strip.top, strip.bottom] {
                    let is_set = row[col / 64] >> (col % 64) & 1 == 1;
                    if !std::mem::replace(is_set_above, is_set) && is_set && !edge.row.is_empty() {
                        edge.labels.push(root(&mut self.parents, run));
                    }
                }
            }
        }
    }

    /// The root of each run in a row, whose strip also holds `partner`.
    #[inline(always)]
    fn roots(&mut self, row: &[u64], partner: &[u64], mut runs_before: Label) -> Vec<Label> {
        let (mut along_row, mut along_strip) = (Follower::default(), Follower::default());
        let mut roots = Vec::with_capacity(Strip { top: row, bottom: row }.runs() as usize);
        for (&cells, &partner) in row.iter().zip(partner) {
            let strip_starts = along_strip.starts(cells | partner);
            let mut starts = along_row.starts(cells);
            while starts != 0 {
                roots.push(root(&mut self.parents, runs_before + rank(strip_starts, starts)));
                starts &= starts - 1;
            }
            runs_before += strip_starts.count_ones();
        }
        roots
    }

    /// Replaces the edges' roots by numbers from 0, in the order in which they first appear. The
    /// forest has served, so it can hold them meanwhile.
    pub fn renumber(&mut self, band: &mut Band) {
        band.edge_labels().for_each(|root| self.parents[root as usize] = Label::MAX);
        let mut labels = 0;
        band.relabel(|root| {
            let number = &mut self.parents[root as usize];
            *number = labels.min(*number);
            labels += Label::from(*number == labels);
            *number
        });
        band.labels = labels;
    }
}
