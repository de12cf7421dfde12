//! The regions that pass a filter in sixteen tiny grids at once, with their measures and labels.
//!
//! Each round of the [flood](super::lane_flood) gives one region a lane, and popcounts of its rows
//! give its measures. Labels are kept as planes, one for each of their bits.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, mask32x16, u16x16, u32x16};
use fearless_simd_macros::simd;

use super::band_regions::Wanted;
use super::lane_flood::{Rows, count_cells, take_first};
use crate::grid::tiny_batch::{LANES, Lanes, TinyBatch};
use crate::grid::{Connectivity, Grid, Neighbourhood, Position, Region, RegionFilter, Wrap};
use crate::simd::Level;

/// A tiny grid has at most 128 regions.
const LABEL_BITS: usize = 8;

/// It tells of the batch that it was given last.
pub(crate) struct TinyRegions {
    level: Level,
    connectivity: Connectivity,
    filter: RegionFilter,
    must_hold_a_target: bool,
    rounds: Vec<Round>,
    pub counts: [u16; LANES],
    /// If an image was wanted: the cells of the regions that passed, and of those that failed.
    kept: Lanes,
    dropped: Lanes,
    label_planes: [Lanes; LABEL_BITS],
}

/// The fields of each lane's next [`Region`]. The area is 0 where the lane has no more.
#[derive(Clone, Copy, Default)]
struct Round {
    area: [u16; LANES],
    top: [u16; LANES],
    left: [u16; LANES],
    bottom: [u16; LANES],
    right: [u16; LANES],
    first_col: [u16; LANES],
    row_sum: [u16; LANES],
    col_sum: [u16; LANES],
    perimeter: [u16; LANES],
    is_enclosed: [u16; LANES],
}

impl TinyRegions {
    /// `None` if edges wrap, or the filter compares regions with each other.
    pub fn new(
        Neighbourhood { connectivity, wrap }: Neighbourhood,
        filter: RegionFilter,
        must_hold_a_target: bool,
        level: Level,
    ) -> Option<Self> {
        let (rounds, counts, kept, dropped, label_planes) = Default::default();
        (wrap == Wrap::None && filter.largest == usize::MAX).then_some(Self {
            level,
            connectivity,
            filter,
            must_hold_a_target,
            rounds,
            counts,
            kept,
            dropped,
            label_planes,
        })
    }

    /// Finds each lane's regions, and empties the batch.
    pub fn find(&mut self, batch: &mut TinyBatch, wanted: Wanted) {
        let wanted = wanted.with_implied();
        dispatch!(self.level, simd => match (self.connectivity, batch.trim(simd, false).0) {
            (Connectivity::Four, ..=8) => find::<_, false, 8>(simd, self, batch, wanted),
            (Connectivity::Four, _) => find::<_, false, LANES>(simd, self, batch, wanted),
            (Connectivity::Eight, ..=8) => find::<_, true, 8>(simd, self, batch, wanted),
            (Connectivity::Eight, _) => find::<_, true, LANES>(simd, self, batch, wanted),
        });
    }

    /// A lane's regions in reading order, if their areas were wanted.
    #[inline]
    pub fn of(&self, lane: usize) -> impl Iterator<Item = Region> + Clone {
        let lane = lane % LANES;
        self.rounds.iter().filter(move |round| round.area[lane] > 0).map(move |round| Region {
            area: round.area[lane].into(),
            top: round.top[lane].into(),
            left: round.left[lane].into(),
            bottom: round.bottom[lane].into(),
            right: round.right[lane].into(),
            first_col: round.first_col[lane].into(),
            row_sum: round.row_sum[lane].into(),
            col_sum: round.col_sum[lane].into(),
            perimeter: round.perimeter[lane].into(),
            is_enclosed: round.is_enclosed[lane] != 0,
        })
    }

    /// Makes `cells` those of a lane's regions that passed, or else of those that failed. An image
    /// was wanted.
    pub fn write_cells(&self, lane: usize, (rows, cols): Position, passed: bool, cells: &mut Grid) {
        let lanes = if passed { &self.kept } else { &self.dropped };
        cells.reset(rows, cols);
        for (word, row) in cells.words_mut().iter_mut().zip(&lanes.rows) {
            *word = row[lane].into();
        }
    }

    /// Fills `labels` with the images of the first lanes, which all have this size. Those were
    /// wanted, in order.
    pub fn write_labels(&self, (rows, cols): Position, labels: &mut [u32]) {
        let most = self.counts.into_iter().max().unwrap_or(0);
        let planes = &self.label_planes[..(u16::BITS - most.leading_zeros()) as usize];
        dispatch!(self.level, simd => for lane in 0..labels.len() / (rows * cols) {
            for row in 0..rows {
                let mut line = u32x16::splat(simd, 0);
                for (bit, plane) in planes.iter().enumerate() {
                    let cells = plane.rows[row % LANES][lane % LANES];
                    line = mask32x16::from_bitmask(simd, cells.into()).select(line | 1 << bit, line);
                }
                // What spills over the row's end is overwritten by the next.
                let rest = &mut labels[(lane * rows + row) * cols..];
                match rest.first_chunk_mut() {
                    Some(whole) => line.store_array(whole),
                    None => rest.copy_from_slice(&line.to_array()[..rest.len()]),
                }
            }
        });
    }
}

#[inline(never)]
#[simd]
fn find<S: Simd, const DIAGONAL: bool, const ROWS: usize>(
    simd: S,
    out: &mut TinyRegions,
    batch: &TinyBatch,
    wanted: Wanted,
) {
    let (nothing, filter) = (u16x16::splat(simd, 0), out.filter);
    let [least, most] = [filter.min_area.max(1), filter.max_area].map(|it| it.min(999) as u16);
    let (heights, columns) = (u16x16::load_array_ref(simd, &batch.heights), batch.columns(simd));
    let (mut left, mut border, mut counts) = ([nothing; ROWS], [!nothing; ROWS], nothing);
    for row in 0..ROWS {
        left[row] = batch.set.row(simd, row);
        if row > 0 {
            let is_last = heights.simd_eq(row as u16 + 1);
            border[row] = is_last.select(!nothing, columns ^ columns >> 1 | 1);
        }
    }
    out.rounds.clear();
    if wanted.image_rows > 0 {
        (out.kept, out.dropped, out.label_planes) = Default::default();
    }
    while let Some(region) = take_first::<S, DIAGONAL, ROWS>(simd, &mut left) {
        let (area, mut on_border, mut held) = (count_cells(simd, &region), nothing, nothing);
        for row in 0..ROWS {
            on_border |= region[row] & border[row];
            held |= region[row] & batch.targets.row(simd, row);
        }
        let mut passes = area.simd_ge(least) & area.simd_le(most);
        if filter.enclosed {
            passes &= on_border.simd_eq(nothing);
        }
        if out.must_hold_a_target {
            passes &= !held.simd_eq(nothing);
        }
        let passes = passes.select(!nothing, nothing);
        counts -= passes;
        if wanted.areas {
            let mut round = Round { area: (area & passes).to_array(), ..Round::default() };
            if wanted.enclosed {
                round.is_enclosed = on_border.simd_eq(nothing).select(passes, nothing).to_array();
            }
            if wanted.shapes {
                round.measure_shape(simd, &region);
            }
            if wanted.perimeters {
                round.perimeter = perimeter(simd, &region, area).to_array();
            }
            out.rounds.push(round);
        }
        if wanted.image_rows > 0 {
            add(simd, &region, passes, &mut out.kept);
            add(simd, &region, !passes, &mut out.dropped);
            let bits =
                if wanted.order { u16::BITS - counts.reduce_max().leading_zeros() } else { 0 };
            for (bit, plane) in (0..bits).zip(&mut out.label_planes) {
                add(simd, &region, passes & (nothing - (counts >> bit & 1)), plane);
            }
        }
    }
    out.counts = counts.to_array();
}

/// Sets the region's cells in the `chosen` lanes of `plane`.
#[inline(always)]
fn add<S: Simd>(simd: S, region: &[u16x16<S>], chosen: u16x16<S>, plane: &mut Lanes) {
    for (&cells, row) in region.iter().zip(&mut plane.rows) {
        (u16x16::load_array_ref(simd, row) | cells & chosen).store_array(row);
    }
}

impl Round {
    #[inline(always)]
    fn measure_shape<S: Simd, const ROWS: usize>(&mut self, simd: S, region: &Rows<S, ROWS>) {
        let nothing = u16x16::splat(simd, 0);
        let [mut columns, mut rows, mut first_row, mut below, mut row_sum] = [nothing; 5];
        for (row, &cells) in region.iter().enumerate().rev() {
            let is_clear = cells.simd_eq(nothing);
            rows = is_clear.select(rows, rows | 1 << row);
            first_row = is_clear.select(first_row, cells);
            // A cell counts once for each row above it.
            row_sum += below;
            below += cells.count_ones();
            columns |= cells;
        }
        let mut col_sum = nothing;
        for with_a_bit in [0xff00, 0xf0f0, 0xcccc, 0xaaaa] {
            col_sum += col_sum;
            for &cells in region {
                col_sum += (cells & with_a_bit).count_ones();
            }
        }
        // A region skips no row and no column.
        let (top, left) = (trailing_zeros(rows), trailing_zeros(columns));
        (self.top, self.bottom) = (top.to_array(), (top + rows.count_ones()).to_array());
        (self.left, self.right) = (left.to_array(), (left + columns.count_ones()).to_array());
        (self.row_sum, self.col_sum) = (row_sum.to_array(), col_sum.to_array());
        self.first_col = trailing_zeros(first_row).to_array();
    }
}

#[inline(always)]
fn trailing_zeros<S: Simd>(bits: u16x16<S>) -> u16x16<S> {
    (!bits & (bits - 1)).count_ones()
}

/// Four sides a cell, less two for each pair of neighbours.
#[inline(always)]
fn perimeter<S: Simd>(simd: S, region: &[u16x16<S>], area: u16x16<S>) -> u16x16<S> {
    let [mut pairs, mut above] = [u16x16::splat(simd, 0); 2];
    for &cells in region {
        pairs += (cells & cells >> 1).count_ones() + (cells & above).count_ones();
        above = cells;
    }
    (area << 2) - (pairs << 1)
}
