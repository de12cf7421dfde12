//! The regions that pass a filter, with their measures, their labels and their cells.
//!
//! A large grid goes through in [parts](super::region_parts), side by side on the pool. Each drops
//! the regions that lie wholly inside it and fail the filter, so that memory follows the regions that
//! are listed. The parts' tables then make one forest, in which the seams are joined. For bands its
//! order is the reading order, and a root comes before the rest of its tree, so the roots are in
//! reading order too.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::band_regions::{BandRegions, Table, Task, Wanted};
use super::cells::{Cells, CellsCopy};
use super::filter::{ON_BORDER, Tests, keep_largest};
use super::forest::{Label, flatten, union};
use super::image::{write_kept, write_labels};
use super::region_parts::{Cut, Edge, Part, PartLabeller};
use super::strips::BAND_STRIP_WORDS;
use crate::cancel::checkpoint;
use crate::grid::{Grid, Neighbourhood, Position, Region, RegionFilter, transpose};
use crate::simd::Level;

/// It keeps its scratch memory from grid to grid, and tells of the grid that it was given last.
pub(crate) struct RegionFinder {
    level: Level,
    neighbourhood: Neighbourhood,
    filter: RegionFilter,
    /// Whether the current rayon pool may help with a large grid.
    pub is_parallel: bool,
    /// `None` suits the parts to the grid.
    pub(super) cut: Option<Cut>,
    transposed: Option<Box<CellsCopy>>,
    labeller: PartLabeller,
    /// Those with rows of an image, or the whole grid.
    bands: Vec<BandRegions>,
    table: Table,
    cols: usize,
    wanted: Wanted,
    /// For a label image: each column's label along one strip.
    line: Vec<[u32; 8]>,
}

impl RegionFinder {
    pub fn new(neighbourhood: Neighbourhood, filter: RegionFilter, level: Level) -> Self {
        let (is_parallel, cut, transposed, labeller, bands, table, cols, wanted, line) =
            Default::default();
        Self {
            level,
            neighbourhood,
            filter,
            is_parallel,
            cut,
            transposed,
            labeller,
            bands,
            table,
            cols,
            wanted,
            line,
        }
    }

    /// Swaps the edges that wrap, before transposed grids and again after them.
    pub fn transpose_edges(&mut self) {
        self.neighbourhood.wrap = self.neighbourhood.wrap.transposed();
    }

    /// Finds the regions that pass the filter, and returns their number.
    pub fn find(&mut self, cells: Cells, wanted: Wanted) -> u64 {
        if wanted.needs_places() || !transpose::pays(cells.filled.rows(), cells.filled.cols()) {
            return self.find_as_it_lies(cells, self.neighbourhood, wanted);
        }
        let mut copy = self.transposed.take().unwrap_or_default();
        let wrap = self.neighbourhood.wrap.transposed();
        let neighbourhood = Neighbourhood { wrap, ..self.neighbourhood };
        let regions =
            self.find_as_it_lies(copy.transposed(self.level, cells), neighbourhood, wanted);
        self.transposed = Some(copy);
        regions
    }

    fn find_as_it_lies(
        &mut self,
        cells: Cells,
        neighbourhood: Neighbourhood,
        wanted: Wanted,
    ) -> u64 {
        let Self { level, filter, .. } = *self;
        let (mut wanted, all) = (wanted.with_implied(), RegionFilter::default());
        let lists_regions = wanted != Wanted::default();
        wanted.areas |= RegionFilter { enclosed: false, ..filter } != all;
        // Of equally large regions, the first are kept.
        wanted.order |= wanted.image_rows > 0 && filter.largest < all.largest;
        let task = Task { level, cells, neighbourhood, filter: &filter, wanted, lists_regions };
        (self.cols, self.wanted) = (cells.filled.cols(), wanted);
        self.table.clear();
        if cells.filled.rows() == 0 || self.cols == 0 {
            self.bands.clear();
            return 0;
        }
        let cut = self.cut.unwrap_or_else(|| Cut::suiting(&task));
        if cut.parts(cells.filled) > 1 {
            self.find_in_parts(&task, cut);
        } else {
            self.bands.resize_with(1, BandRegions::default);
            self.labeller.whole(&task, &mut self.bands[0]);
            std::mem::swap(&mut self.table, &mut self.bands[0].table);
            if self.table.tallies.len() > filter.largest {
                let all = Vec::from_iter(0..self.table.tallies.len() as Label);
                self.keep(all.clone(), &all, &[0]);
            }
        }
        (self.table.unlisted + self.table.tallies.len() as u64).min(filter.largest as u64)
    }

    fn find_in_parts(&mut self, task: &Task, cut: Cut) {
        let Self { labeller, bands, table, .. } = self;
        let (mut offsets, mut parents) = (Vec::new(), Vec::new());
        let join = |parents: &mut [Label], [before, after]: [&(Edge, Label); 2]| {
            let mut touch = |a, b| _ = union(parents, before.1 + a - 1, after.1 + b - 1);
            cut.across(task, [&before.0, &after.0], &mut touch);
        };
        // Each with the offset of its part's rows in the table.
        let (mut first_edge, mut last_edge) = (None, None);
        bands.clear();
        let mut add = |part: Part| {
            checkpoint();
            let offset = parents.len() as Label;
            table.append(part.table);
            let end = Label::try_from(table.tallies.len()).expect("a grid has too many regions");
            parents.extend(offset..end);
            offsets.push(offset);
            bands.extend(part.band);
            let [near, far] = part.edges.map(|edge| (edge, offset));
            match last_edge.replace(far) {
                Some(before) => join(&mut parents, [&before, &near]),
                None => first_edge = Some(near),
            }
        };
        let indices = 0..cut.parts(task.cells.filled);
        let is_large = task.cells.filled.words().len() > BAND_STRIP_WORDS || self.cut.is_some();
        if self.is_parallel && is_large {
            let one = |labeller: &mut PartLabeller, index| labeller.part(task, cut, index);
            let parts: Vec<_> = indices.into_par_iter().map_init(Default::default, one).collect();
            parts.into_iter().for_each(add);
        } else {
            indices.for_each(|index| add(labeller.part(task, cut, index)));
        }
        if let Some((last, first)) = last_edge.zip(first_edge)
            && cut.wraps(task.neighbourhood.wrap)
        {
            join(&mut parents, [&last, &first]);
        }

        flatten(&mut parents);
        let Table { tallies, shapes, .. } = table;
        for (part, root) in parents.iter().map(|&root| root as usize).enumerate() {
            if part != root {
                tallies[root].area += tallies[part].area;
                tallies[root].flags |= tallies[part].flags;
                if let Some(&shape) = shapes.get(part) {
                    shapes[root].absorb(shape);
                }
            }
        }
        let tests = Tests::new(task.filter, task.cells.holding.is_some());
        let passes = |&at: &Label| parents[at as usize] == at && tests.pass(tallies[at as usize]);
        let kept = (0..parents.len() as Label).filter(passes).collect();
        self.keep(kept, &parents, &offsets);
    }

    /// Leaves in the table only the largest of the rows `kept`, and gives each run its new label.
    /// `roots` tells into which row each has gone, and `offsets` where each band's rows begin.
    fn keep(&mut self, mut kept: Vec<Label>, roots: &[Label], offsets: &[Label]) {
        let Table { tallies, shapes, .. } = &mut self.table;
        keep_largest(&mut kept, tallies, self.filter.largest);
        for (to, from) in kept.iter().map(|&from| from as usize).enumerate() {
            tallies[to] = tallies[from];
            if let Some(&shape) = shapes.get(from) {
                shapes[to] = shape;
            }
        }
        tallies.truncate(kept.len());
        shapes.truncate(kept.len());
        if self.wanted.image_rows == 0 {
            return;
        }
        let mut labels = vec![0; roots.len() + 1];
        (1..).zip(kept).for_each(|(label, root)| labels[root as usize + 1] = label);
        for (part, &root) in roots.iter().enumerate() {
            labels[part + 1] = labels[root as usize + 1];
        }
        for (band, &offset) in self.bands.iter_mut().zip(offsets) {
            checkpoint();
            for label in &mut band.labels {
                *label = labels[(*label + offset * u32::from(*label > 0)) as usize];
            }
        }
    }

    /// Each region with the measures that were wanted.
    #[inline]
    pub fn regions(&self) -> impl ExactSizeIterator<Item = Region> + Clone {
        let Self { table, cols, wanted, .. } = self;
        table.tallies.iter().enumerate().map(|(index, &tally)| {
            let is_enclosed = wanted.enclosed && tally.flags & ON_BORDER == 0;
            let shape = table.shapes.get(index);
            let region =
                shape.map(|shape| shape.region(*cols as u64, wanted.perimeters, tally.area));
            Region { area: tally.area, is_enclosed, ..region.unwrap_or_default() }
        })
    }

    /// Writes the labels of the top left `rows` by `cols` cells, row by row, with 0 outside the
    /// regions. That many rows of an image were wanted, in order.
    pub fn write_labels(&mut self, filled: &Grid, (rows, cols): Position, labels: &mut [u32]) {
        assert!(self.wanted.order && rows <= self.wanted.image_rows && labels.len() == rows * cols);
        let Some(first) = self.bands.first().filter(|_| !labels.is_empty()) else { return };
        let (level, cells) = (self.level, first.rows.len() * cols);
        let write = |line: &mut _, (band, labels): (&BandRegions, &mut [u32])| {
            checkpoint();
            let words = filled.rows_in(band.rows.clone());
            dispatch!(level, simd => write_labels(simd, band, words, cols, line, labels));
        };
        if self.is_parallel && labels.len() > cells {
            self.bands.par_iter().zip(labels.par_chunks_mut(cells)).for_each_init(Vec::new, write);
        } else {
            let bands = self.bands.iter().zip(labels.chunks_mut(cells));
            bands.for_each(|band| write(&mut self.line, band));
        }
    }

    /// Finds the regions, and gives the labels of the top left `rows` by `cols` cells. Regions may
    /// join out of sight, and only those in sight get a number.
    pub fn corner_labels(&mut self, cells: Cells, (rows, cols): Position) -> Vec<u32> {
        let regions =
            self.find(cells, Wanted { order: true, image_rows: rows, ..Wanted::default() });
        let (mut labels, mut numbers) = (vec![0; rows * cols], vec![0; regions as usize + 1]);
        self.write_labels(cells.filled, (rows, cols), &mut labels);
        labels.iter().for_each(|&label| numbers[label as usize] = u32::from(label > 0));
        for label in 1..numbers.len() {
            numbers[label] += numbers[label - 1];
        }
        labels.iter_mut().for_each(|label| *label = numbers[*label as usize]);
        labels
    }

    /// Makes `kept` the cells of the regions. All rows of an image were wanted.
    pub fn write_kept(&self, filled: &Grid, kept: &mut Grid) {
        assert!(filled.rows() <= self.wanted.image_rows);
        kept.reset(filled.rows(), filled.cols());
        let Some(first) = self.bands.first() else { return };
        let (level, words) = (self.level, first.rows.len() * filled.stride());
        let write = |(band, kept): (&BandRegions, &mut [u64])| {
            checkpoint();
            let words = filled.rows_in(band.rows.clone());
            dispatch!(level, simd => write_kept(simd, band, words, kept));
        };
        if self.is_parallel && self.bands.len() > 1 {
            self.bands.par_iter().zip(kept.words_mut().par_chunks_mut(words)).for_each(write);
        } else {
            self.bands.iter().zip(kept.words_mut().chunks_mut(words)).for_each(write);
        }
    }
}
