//! Writing a stack's images into the caller's memory.

use std::ops::Range;

use rayon::prelude::*;

use crate::cancel::checkpoint;
use crate::error::Error;
use crate::grid::Grid;
use crate::read::Stack;
use crate::simd::Level;
use crate::solve::Images;
use crate::solve::count::TinyRegions;

/// About the cells of one job: a fraction of a millisecond.
pub(super) const CELLS_A_JOB: usize = 1 << 20;

/// Cells that are copied at once: few enough to stay in the processor's cache.
const CELLS_AT_ONCE: usize = 8 << 10;

/// Room for something in each cell of some grids.
pub(crate) enum Image<'a> {
    /// For the column that is an image.
    Numbers(&'a mut [u32]),
    /// 1 for a cell in a region.
    Kept(&'a mut [u8]),
    /// The bytes of the stack's own number for a cell in a region, and zeros for the others.
    KeptNumbers(&'a mut [u8]),
    /// The regions are those of the empty cells; 1 for a cell in one, or a filled cell.
    FilledHoles(&'a mut [u8]),
}

impl Image<'_> {
    pub(super) fn check(&self, stack: &Stack) -> Result<(), Error> {
        let length = match self {
            Self::Numbers(_) if stack.rows() * stack.cols() > Images::MOST_CELLS => {
                return Err(Error::options("the grids are too large for 32-bit numbers"));
            }
            Self::Numbers(cells) => cells.len(),
            Self::Kept(bytes) | Self::KeptNumbers(bytes) | Self::FilledHoles(bytes) => bytes.len(),
        };
        let fits = self.items_a_grid(stack).checked_mul(stack.grids()) == Some(length);
        fits.then_some(()).ok_or_else(|| Error::options("each cell needs one place in the image"))
    }

    fn items_a_grid(&self, stack: &Stack) -> usize {
        let width = if matches!(self, Self::KeptNumbers(_)) { stack.element.width } else { 1 };
        (stack.rows() * stack.cols()).saturating_mul(width)
    }

    /// Takes away the room of the first so many grids.
    pub(super) fn split_off(&mut self, grids: usize, stack: &Stack) -> Option<Self> {
        let first = ..grids * self.items_a_grid(stack);
        Some(match self {
            Self::Numbers(rest) => Self::Numbers(rest.split_off_mut(first)?),
            Self::Kept(rest) => Self::Kept(rest.split_off_mut(first)?),
            Self::KeptNumbers(rest) => Self::KeptNumbers(rest.split_off_mut(first)?),
            Self::FilledHoles(rest) => Self::FilledHoles(rest.split_off_mut(first)?),
        })
    }
}

/// Makes images of a bit a cell. It holds one thread's scratch memory.
#[derive(Default)]
pub(super) struct Painter {
    flags: Vec<u8>,
    gathered: Vec<u8>,
    lane: Grid,
}

impl Painter {
    /// Writes 1 for each set cell, and 0 for the others.
    pub fn flags(&mut self, cells: &Grid, out: &mut [u8]) {
        self.in_bands(cells, out, |_, rows, out| cells.write_bytes(Level::new(), rows, out));
    }

    /// Copies the numbers of one of the stack's grids where `kept` is set, and writes 0 elsewhere.
    pub fn numbers(&mut self, kept: &Grid, stack: &Stack, grid: usize, out: &mut [u8]) {
        let (level, element, cols) = (Level::new(), stack.element, kept.cols());
        self.in_bands(kept, out, |Self { flags, gathered, .. }, band, out| {
            let at_once = CELLS_AT_ONCE.div_ceil(cols);
            let pieces = out.chunks_mut(at_once * cols * element.width);
            for (first, out) in band.clone().step_by(at_once).zip(pieces) {
                let rows = first..band.end.min(first + at_once);
                // With room to spill into, no row's end needs care.
                flags.resize(flags.len().max(rows.len() * cols + 64), 0);
                kept.write_bytes(level, rows.clone(), flags);
                element.copy_where(level, flags, stack.row_bytes(grid, rows, gathered), out);
            }
        });
    }

    /// Writes the images of some of the stack's grids, which were the lanes of one batch.
    pub fn lanes(
        &mut self,
        found: &TinyRegions,
        stack: &Stack,
        grids: Range<usize>,
        mut all: Image,
    ) {
        let size = (stack.rows(), stack.cols());
        if let Image::Numbers(labels) = all {
            return found.write_labels(size, labels);
        }
        let mut cells = std::mem::take(&mut self.lane);
        for (lane, grid) in grids.enumerate() {
            let is_of_holes = matches!(all, Image::FilledHoles(_));
            found.write_cells(lane, size, !is_of_holes, &mut cells);
            match all.split_off(1, stack) {
                Some(Image::KeptNumbers(out)) => self.numbers(&cells, stack, grid, out),
                Some(Image::Kept(out)) => self.flags(&cells, out),
                Some(Image::FilledHoles(out)) => {
                    // Only the empty cells that lie in no hole stay empty.
                    cells.invert();
                    self.flags(&cells, out);
                }
                Some(Image::Numbers(_)) | None => unreachable!("each lane has its bytes"),
            }
        }
        self.lane = cells;
    }

    /// Calls `paint` with some rows and their part of `out`; for a large grid, on the pool.
    fn in_bands(
        &mut self,
        cells: &Grid,
        out: &mut [u8],
        paint: impl Fn(&mut Self, Range<usize>, &mut [u8]) + Sync,
    ) {
        let (rows, cols) = (cells.rows(), cells.cols());
        if rows * cols > CELLS_A_JOB {
            // A band is a large page or more, so that threads do not fault on the same one.
            let (at_once, row_bytes) = ((2 * CELLS_A_JOB).div_ceil(cols), out.len() / rows);
            let bands = out.par_chunks_mut(at_once * row_bytes).enumerate();
            bands.for_each_init(Self::default, |painter, (band, out)| {
                checkpoint();
                paint(painter, band * at_once..rows.min((band + 1) * at_once), out);
            });
        } else if !out.is_empty() {
            paint(self, 0..rows, out);
        }
    }
}
