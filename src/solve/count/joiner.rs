//! Putting one grid together from the pieces in which it arrives.
//!
//! A [seam](super::seam) costs by the run, however few rows lie behind it. Most pieces are worth
//! theirs, and come as bands. But a piece of a very wide grid has only a few rows, and one of
//! stripes only a few that differ. Such rows wait as bits, until there are enough for a band.

use rayon::prelude::*;

use super::band_counter::{BandCounter, Goal};
use super::band_sizes::{BandSizes, SizeCount};
use super::seam::{Band, Seams};
use super::strips::{ROWS_A_WIDE_BAND, Strip, WIDE_STRIDE};
use super::tiles::Tiling;
use crate::grid::{Connectivity, Grid};
use crate::simd::Level;

/// The most bytes of bands that wait to be joined.
const WAITING_BYTES: usize = 1 << 20;

/// Fewer bytes of bands than this are not worth another thread.
const BYTES_TO_SHARE: usize = 64 << 10;

/// A seam with fewer runs costs little.
const MANY_RUNS: u32 = 1024;

/// Unless they are very wide, more rows that differ than this are labelled as they come.
const FEW_ROWS: usize = 8;

/// Rows that repeat the one above take so little time that so many are needed to be worth a seam.
const REPEATS_A_BAND: usize = 2048;

/// Some rows of a larger grid.
pub(crate) enum Piece {
    Band(Box<Band>),
    Rows(WaitingRows),
}

pub(crate) struct WaitingRows {
    connectivity: Connectivity,
    level: Level,
    goal: Goal,
    cols: usize,
    /// Each with the number of times that it comes in a row.
    rows: Vec<(Vec<u64>, usize)>,
}

impl WaitingRows {
    /// `None` if there are no rows, or if they are worth a band of their own.
    pub(super) fn of(grid: &Grid, counter: &BandCounter, goal: Goal) -> Option<Self> {
        let rows = grid.words().chunks(grid.stride());
        let (top, is_wide) = (rows.clone().next()?, grid.stride() >= WIDE_STRIDE);
        if !is_wide
            && (grid.rows() >= REPEATS_A_BAND || Strip { top, bottom: top }.runs() < MANY_RUNS)
        {
            return None;
        }
        let mut different: Vec<(&[u64], usize)> = Vec::new();
        for row in rows {
            let is_full = !is_wide && different.len() == FEW_ROWS;
            match different.last_mut() {
                Some((last, times)) if *last == row => *times += 1,
                _ if is_full => return None,
                _ => different.push((row, 1)),
            }
        }
        let rows = different.into_iter().map(|(row, times)| (row.to_vec(), times)).collect();
        let BandCounter { connectivity, level, .. } = *counter;
        Some(Self { connectivity, level, goal, cols: grid.cols(), rows })
    }

    fn append(&mut self, later: Self) {
        for (row, more) in later.rows {
            match self.rows.last_mut() {
                Some((last, times)) if *last == row => *times += more,
                _ => self.rows.push((row, more)),
            }
        }
    }

    /// The rows that are to be labelled. Repeats change no count.
    fn each_row(&self) -> impl Iterator<Item = &[u64]> {
        let most = if self.goal == Goal::Count { 1 } else { usize::MAX };
        self.rows
            .iter()
            .flat_map(move |(row, times)| std::iter::repeat_n(&row[..], most.min(*times)))
    }

    fn are_worth_a_seam(&self) -> bool {
        self.rows.len() >= ROWS_A_WIDE_BAND || self.each_row().nth(REPEATS_A_BAND).is_some()
    }
}

/// The count, or the sizes, of a grid whose pieces arrive top first.
#[derive(Default)]
pub(crate) struct BandJoiner {
    bands: Vec<Band>,
    waiting_bytes: usize,
    /// They lie below the bands.
    rows: Option<WaitingRows>,
    /// Whether the current rayon pool may help.
    is_parallel: bool,
}

impl BandJoiner {
    pub fn new(is_parallel: bool) -> Self {
        Self { is_parallel, ..Self::default() }
    }

    pub fn add(&mut self, piece: Piece) {
        match (piece, &mut self.rows) {
            (Piece::Rows(later), Some(rows)) if !rows.are_worth_a_seam() => rows.append(later),
            (piece, _) => {
                self.label_rows(true);
                match piece {
                    Piece::Band(band) => self.add_band(*band),
                    Piece::Rows(rows) => self.rows = Some(rows),
                }
            }
        }
    }

    /// Leaves the joiner ready for another grid.
    pub fn take_regions(&mut self) -> u64 {
        self.label_rows(false);
        self.join_all().map_or(0, |band| band.regions)
    }

    /// The regions' sizes, largest first, if the pieces were made with sizes. Leaves the joiner
    /// ready for another grid.
    pub fn take_sizes(&mut self) -> Vec<SizeCount> {
        self.label_rows(false);
        self.join_all().and_then(|band| band.sizes).map_or_else(Vec::new, BandSizes::finish)
    }

    /// Makes a band of the rows that wait.
    fn label_rows(&mut self, has_more_below: bool) {
        let Some(waiting) = self.rows.take() else { return };
        let WaitingRows { connectivity, level, goal, cols, .. } = waiting;
        let seams = Seams { above: !self.bands.is_empty(), below: has_more_below };
        let band = Tiling { rows: &Vec::from_iter(waiting.each_row()), cols, seams, goal }
            .band(&mut BandCounter::new(connectivity, level), self.is_parallel);
        drop(waiting);
        self.add_band(band);
    }

    fn add_band(&mut self, band: Band) {
        self.waiting_bytes += band.bytes();
        self.bands.push(band);
        if self.waiting_bytes > WAITING_BYTES {
            self.bands = Vec::from_iter(self.join_all());
        }
    }

    fn join_all(&mut self) -> Option<Band> {
        let bands = std::mem::take(&mut self.bands);
        if std::mem::take(&mut self.waiting_bytes) >= BYTES_TO_SHARE && self.is_parallel {
            bands.into_par_iter().reduce_with(Band::join)
        } else {
            bands.into_iter().reduce(Band::join)
        }
    }
}
