//! The regions that pass a filter, with their measures, their labels and their cells.
//!
//! A large grid goes through in bands, side by side on the pool. Each band drops the regions that
//! lie wholly inside it and fail the filter, so that memory follows the regions that are kept. The
//! bands' tables then make one forest, in which the seams are joined. Its order is the reading
//! order, and a root comes before the rest of its tree, so the roots are in reading order too.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::band_regions::{BandLabeller, BandRegions, Table, Task, Wanted};
use super::cells::Cells;
use super::contacts::{Row, between_rows};
use super::filter::{ON_BORDER, Tests, keep_largest};
use super::forest::{Label, flatten, union};
use super::image::{write_kept, write_labels};
use super::strips::band_height;
use super::wrapped::WrappedShrinker;
use crate::cancel::checkpoint;
use crate::grid::{Grid, Neighbourhood, Position, Region, RegionFilter};
use crate::simd::Level;
use crate::sys::pages::reserve;

/// It keeps its scratch memory from grid to grid, and tells of the grid that it was given last.
pub(crate) struct RegionFinder {
    level: Level,
    neighbourhood: Neighbourhood,
    filter: RegionFilter,
    /// Whether the current rayon pool may help with a large grid.
    pub is_parallel: bool,
    /// Rows in a band; `None` suits them to the grid.
    pub(super) band_height: Option<usize>,
    shrinker: WrappedShrinker,
    labeller: BandLabeller,
    bands: Vec<BandRegions>,
    table: Table,
    cols: usize,
    wanted: Wanted,
    /// For a label image: each column's label along one strip.
    line: Vec<[u32; 8]>,
}

/// A band's first or last row, with the label of each run of its strip from index 1 on.
struct Edge {
    row: usize,
    starts: Vec<u64>,
    labels: Vec<u32>,
}

impl RegionFinder {
    pub fn new(neighbourhood: Neighbourhood, filter: RegionFilter, level: Level) -> Self {
        let (is_parallel, band_height, shrinker, labeller, bands, table, cols, wanted, line) =
            Default::default();
        Self {
            level,
            neighbourhood,
            filter,
            is_parallel,
            band_height,
            shrinker,
            labeller,
            bands,
            table,
            cols,
            wanted,
            line,
        }
    }

    /// Finds the regions that pass the filter, and returns their number.
    pub fn find(&mut self, cells: Cells, wanted: Wanted) -> u64 {
        let Self { level, neighbourhood, filter, .. } = *self;
        let (mut wanted, all) = (wanted.with_implied(), RegionFilter::default());
        let is_only_counted = wanted == Wanted::default();
        wanted.areas |= RegionFilter { enclosed: false, ..filter } != all;
        // Of equally large regions, the first are kept.
        wanted.order |= wanted.image_rows > 0 && filter.largest < all.largest;
        let task = Task { level, cells, neighbourhood, filter: &filter, wanted };
        let (rows, cols) = (cells.filled.rows(), cells.filled.cols());
        (self.cols, self.wanted) = (cols, wanted);
        self.table.tallies.clear();
        self.table.shapes.clear();
        if rows == 0 || cols == 0 {
            self.bands.clear();
            return 0;
        }
        let has_pairs_of_rows = neighbourhood.is_diagonal() && cells.values.is_none();
        let height = band_height(cells.filled.stride(), has_pairs_of_rows);
        let height = self.band_height.unwrap_or(height);
        if rows > height {
            self.find_in_bands(&task, height);
            return self.table.tallies.len() as u64;
        }
        self.bands.resize_with(1, BandRegions::default);
        let band = &mut self.bands[0];
        if is_only_counted && filter == all && cells.holding.is_none() {
            let (vanished, filled) = match cells.values {
                Some(_) => (0, cells.filled),
                None => self.shrinker.shrink(level, cells.filled, neighbourhood.is_diagonal()),
            };
            band.rows = 0..filled.rows();
            let task = Task { cells: Cells { filled, ..cells }, ..task };
            return vanished + u64::from(self.labeller.label(&task, band));
        }
        band.rows = 0..rows;
        self.labeller.label(&task, band);
        self.labeller.tabulate(&task, band);
        std::mem::swap(&mut self.table, &mut band.table);
        if self.table.tallies.len() > filter.largest {
            let all = Vec::from_iter(0..self.table.tallies.len() as Label);
            self.keep(all.clone(), &all, &[0]);
        }
        self.table.tallies.len() as u64
    }

    fn find_in_bands(&mut self, task: &Task, height: usize) {
        let rows = task.cells.filled.rows();
        let one_band = |labeller: &mut BandLabeller, band: usize| {
            checkpoint();
            let rows = band * height..rows.min((band + 1) * height);
            let mut band = BandRegions { rows, ..BandRegions::default() };
            labeller.label(task, &mut band);
            labeller.tabulate(task, &mut band);
            let edges = edges(&band, task.cells.filled);
            if band.rows.start >= task.wanted.image_rows {
                (band.index, band.labels) = Default::default();
            }
            (band, edges)
        };
        let (bands, edges): (_, Vec<[Edge; 2]>);
        bands = 0..rows.div_ceil(height);
        (self.bands, edges) = match self.is_parallel {
            true => bands.into_par_iter().map_init(BandLabeller::default, one_band).collect(),
            false => bands.map(|band| one_band(&mut self.labeller, band)).collect(),
        };

        let (mut offsets, Table { tallies, shapes }) = (Vec::new(), &mut self.table);
        reserve(tallies, self.bands.iter().map(|band| band.table.tallies.len()).sum());
        reserve(shapes, self.bands.iter().map(|band| band.table.shapes.len()).sum());
        for band in &mut self.bands {
            checkpoint();
            offsets.push(tallies.len() as Label);
            let table = std::mem::take(&mut band.table);
            tallies.extend(table.tallies);
            shapes.extend(table.shapes);
        }
        let parts = Label::try_from(tallies.len()).expect("a grid has too many regions");
        let mut parents = Vec::from_iter(0..parts);
        for upper in 0..edges.len() - usize::from(!task.neighbourhood.wrap.is_vertical()) {
            checkpoint();
            let lower = (upper + 1) % edges.len();
            let (above, below) = (&edges[upper][1], &edges[lower][0]);
            let rows = [above, below].map(|edge| Row { row: edge.row, starts: &edge.starts });
            let touch: &mut dyn FnMut(Label, Label) = &mut |a, b| {
                let (a, b) = (above.labels[a as usize], below.labels[b as usize]);
                union(&mut parents, offsets[upper] + a - 1, offsets[lower] + b - 1);
            };
            dispatch!(task.level, simd => {
                between_rows(simd, task.cells, task.neighbourhood, rows, touch)
            });
        }

        flatten(&mut parents);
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
        let kept = (0..parts).filter(passes).collect();
        self.keep(kept, &parents, &offsets);
    }

    /// Leaves in the table only the largest of the rows `kept`, and gives each run its new label.
    /// `roots` tells into which row each has gone, and `offsets` where each band's rows begin.
    fn keep(&mut self, mut kept: Vec<Label>, roots: &[Label], offsets: &[Label]) {
        let Table { tallies, shapes } = &mut self.table;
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

fn edges(band: &BandRegions, filled: &Grid) -> [Edge; 2] {
    let [first, last] = band.index.ends(filled.rows_in(band.rows.clone()));
    [(first, band.rows.start), (last, band.rows.end - 1)].map(|(strip, row)| {
        let labels = band.labels[strip.runs_before as usize..=strip.last_run as usize].to_vec();
        Edge { row, starts: strip.starts.to_vec(), labels }
    })
}
