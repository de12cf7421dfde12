//! A large grid in parts whose scratch memory stays in the cache, and where their regions touch.
//!
//! ```text
//! @@.@@..@      @@.|@@.|.@
//! .@....@.      .@.|...|@.
//! --------      @..|@.@|@.
//! @..@.@@.
//!  bands           tiles
//! ```

use std::ops::Range;

use fearless_simd::dispatch;

use super::band_regions::{BandLabeller, BandRegions, Table, Task};
use super::cells::{Cells, CellsCopy};
use super::contacts::{Row, between_rows};
use super::forest::Label;
use super::strips::band_height;
use super::tiles::{TILE_WORDS, tile_stride};
use super::wrapped::WrappedShrinker;
use crate::cancel::checkpoint;
use crate::fast_paths::FastPath;
use crate::grid::{Grid, Wrap};

/// Bands are made smaller for the cache's sake, but to no fewer strips: seams would cost more.
const LEAST_STRIPS: usize = 128;

#[derive(Clone, Copy, Debug)]
pub(super) enum Cut {
    /// Of so many rows each.
    Bands(usize),
    /// Of so many words in each row. Their regions come in no order, and have no image.
    Tiles(usize),
}

/// One side of a part, at a seam.
#[derive(Default)]
pub(super) struct Edge {
    /// A band's row, or a tile's column.
    at: usize,
    /// For a band, where its strip's runs start.
    starts: Vec<u64>,
    /// The label of each of those runs from index 1 on; for a tile, of each row's cell.
    labels: Vec<u32>,
}

pub(super) struct Part {
    pub table: Table,
    /// Toward the part before it, and the one after.
    pub edges: [Edge; 2],
    /// Only if an image has rows in it.
    pub band: Option<BandRegions>,
}

impl Cut {
    pub fn suiting(task: &Task) -> Self {
        let (rows, stride) = (task.cells.filled.rows(), task.cells.filled.stride());
        let is_pair = task.neighbourhood.is_diagonal() && task.cells.values.is_none();
        let height = band_height(stride, is_pair);
        if task.wanted.needs_places() || rows * stride <= TILE_WORDS {
            return Self::Bands(height);
        }
        let height = height.min((TILE_WORDS / stride).max(LEAST_STRIPS) << u32::from(is_pair));
        match tile_stride(rows) {
            words if rows * words < rows.min(height) * stride => Self::Tiles(words),
            _ => Self::Bands(height),
        }
    }

    /// The rows or the columns of one part, and of the grid.
    fn lengths(self, grid: &Grid) -> (usize, usize) {
        match self {
            Self::Bands(rows) => (rows, grid.rows()),
            Self::Tiles(words) => (64 * words, grid.cols()),
        }
    }

    pub fn parts(self, grid: &Grid) -> usize {
        let (part, whole) = self.lengths(grid);
        if part >= whole { 1 } else { whole.div_ceil(part) }
    }

    /// Whether the last part meets the first.
    pub fn wraps(self, wrap: Wrap) -> bool {
        match self {
            Self::Bands(_) => wrap.is_vertical(),
            Self::Tiles(_) => wrap.is_horizontal(),
        }
    }

    /// Calls `touch` at least once with the labels of each two regions that touch across a seam.
    pub fn across(self, task: &Task, [before, after]: [&Edge; 2], touch: &mut dyn FnMut(u32, u32)) {
        let Task { level, cells, neighbourhood, .. } = *task;
        let mut touch = |a: usize, b: usize| touch(before.labels[a], after.labels[b]);
        if let Self::Bands(_) = self {
            let rows = [before, after].map(|edge| Row { row: edge.at, starts: &edge.starts });
            let touch = |a: Label, b: Label| touch(a as usize, b as usize);
            return dispatch!(level, simd => between_rows(simd, cells, neighbourhood, rows, touch));
        }
        let size = (cells.filled.rows(), cells.filled.cols());
        let reach = isize::from(neighbourhood.is_diagonal());
        for cell in (0..size.0).map(|row| (row, before.at)) {
            (-reach..=reach)
                .filter_map(|down| neighbourhood.wrap.step(size, cell, (down, 1)))
                .filter(|&next| cells.are_alike(cell, next))
                .for_each(|next| touch(cell.0, next.0));
        }
    }
}

/// One thread's scratch memory.
#[derive(Default)]
pub(super) struct PartLabeller {
    tile: CellsCopy,
    shrinker: WrappedShrinker,
    labeller: BandLabeller,
    band: BandRegions,
}

impl PartLabeller {
    /// For a grid that is not cut.
    pub fn whole(&mut self, task: &Task, band: &mut BandRegions) {
        (band.rows, band.seams) = (0..task.cells.filled.rows(), Default::default());
        find(&mut self.shrinker, &mut self.labeller, task, band);
    }

    pub fn part(&mut self, whole: &Task, cut: Cut, index: usize) -> Part {
        checkpoint();
        let Self { tile, shrinker, labeller, band } = self;
        let (grid, wrap) = (whole.cells.filled, whole.neighbourhood.wrap);
        let (step, length) = cut.lengths(grid);
        let (span, mut task) = (index * step..length.min((index + 1) * step), *whole);
        let seams = [span.start > 0, span.end < length].map(|goes_on| goes_on || cut.wraps(wrap));
        let edges = if let Cut::Bands(_) = cut {
            (band.rows, band.seams) = (span.clone(), [seams, [false; 2]]);
            let labelled = find(shrinker, labeller, &task, band);
            ends(labeller, band, labelled, span, grid.stride())
        } else {
            FastPath::Tiles.count(grid.rows());
            task.cells = tile.columns(whole.cells, span.clone());
            task.neighbourhood.wrap = if wrap.is_vertical() { Wrap::Vertical } else { Wrap::None };
            (band.rows, band.seams) = (0..grid.rows(), [[false; 2], seams]);
            let labelled = find(shrinker, labeller, &task, band);
            sides(labeller, band, labelled, span, grid.rows())
        };
        let table = std::mem::take(&mut band.table);
        let is_in_the_image = band.rows.start < task.wanted.image_rows;
        Part { table, edges, band: is_in_the_image.then(|| std::mem::take(band)) }
    }
}

/// Fills the band's table. Returns the grid that it then tells of, which may be a shrunk copy.
fn find<'a>(
    shrinker: &'a mut WrappedShrinker,
    labeller: &mut BandLabeller,
    task: &Task<'a>,
    band: &mut BandRegions,
) -> &'a Grid {
    let (mut task, mut vanished) = (*task, 0);
    if task.counts_all()
        && task.cells.values.is_none()
        && let Some((regions, shrunk)) = shrinker.shrink(&task, band.rows.clone())
    {
        (vanished, band.rows, task.cells) = (regions, 0..shrunk.rows(), Cells::of(shrunk));
    }
    let regions = labeller.label(&task, band);
    band.table.clear();
    if task.counts_all() && band.is_whole() {
        band.table.unlisted = regions.into();
    } else {
        labeller.tabulate(&task, band, regions);
    }
    band.table.unlisted += vanished;
    task.cells.filled
}

/// The first and the last of these `rows`, which have `stride` words unless they were shrunk.
fn ends(
    labeller: &BandLabeller,
    band: &BandRegions,
    labelled: &Grid,
    rows: Range<usize>,
    stride: usize,
) -> [Edge; 2] {
    let [first, last] = band.index.ends(labelled.rows_in(band.rows.clone()));
    [(first, rows.start), (last, rows.end - 1)].map(|(strip, at)| {
        let runs = strip.runs_before..strip.last_run + 1;
        let labels = runs.map(|run| labeller.label_of(band, run)).collect();
        Edge { at, starts: strip.starts[..stride].to_vec(), labels }
    })
}

/// The first and the last of these `cols`. Shrinking adds to their `rows` at the top.
fn sides(
    labeller: &BandLabeller,
    band: &BandRegions,
    labelled: &Grid,
    cols: Range<usize>,
    rows: usize,
) -> [Edge; 2] {
    let mut edges = [cols.start, cols.end - 1].map(|at| Edge { at, ..Edge::default() });
    for strip in band.index.strips(labelled.words()) {
        let end = (strip.row + strip.height + rows).saturating_sub(labelled.rows());
        for (edge, run) in edges.iter_mut().zip(strip.outer_runs(labelled.cols())) {
            edge.labels.resize(end, labeller.label_of(band, run));
        }
    }
    edges
}
