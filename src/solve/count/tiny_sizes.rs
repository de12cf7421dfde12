//! The sizes of the regions in sixteen tiny grids at once.
//!
//! Lone cells are counted and taken away first. Then each round of the [flood](super::lane_flood)
//! gives one size a lane, which is sorted in among the earlier ones.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, u16x16};
use fearless_simd_macros::simd;

use super::counter::DepositCounter;
use super::lane_flood::{Rows, count_cells, take_first};
use super::sizes::Extremes;
use crate::grid::Connectivity;
use crate::grid::tiny_batch::{LANES, Lanes};

/// The sizes in each lane. It keeps its memory from one set of lanes to the next.
#[derive(Default)]
pub(crate) struct TinySizes {
    /// `sorted[k][lane]` is the lane's k-th largest region of several cells, and else 1.
    sorted: Vec<[u16; LANES]>,
    pub regions: [u16; LANES],
    /// Both are 0 in a lane without regions.
    pub smallest: [u16; LANES],
    pub largest: [u16; LANES],
}

impl TinySizes {
    /// Appends each lane's sizes in turn, largest first. Returns where each begins, and the last ends.
    #[inline(always)]
    pub fn append(&self, all: &mut Vec<u64>) -> [usize; LANES + 1] {
        let mut starts = [all.len(); LANES + 1];
        for lane in 0..LANES {
            starts[lane + 1] = starts[lane] + usize::from(self.regions[lane]);
        }
        // The lone cells come last. What a lane writes beyond its end, a later one overwrites.
        all.resize(starts[LANES] + self.sorted.len(), 1);
        for (rank, sizes) in self.sorted.iter().enumerate().rev() {
            let places = &mut all[rank..];
            sizes.iter().zip(starts).for_each(|(&size, start)| places[start] = size.into());
        }
        all.truncate(starts[LANES]);
        starts
    }

    #[inline]
    pub fn extremes(&self, lane: usize) -> Extremes {
        let [regions, smallest, largest] =
            [&self.regions, &self.smallest, &self.largest].map(|lanes| lanes[lane].into());
        Extremes { regions, smallest, largest }
    }
}

impl DepositCounter {
    /// Measures each lane's regions. No grid has more than `rows` rows.
    pub(crate) fn tiny_sizes(&self, set: &Lanes, rows: usize, sizes: &mut TinySizes) {
        dispatch!(self.bands.level, simd => match self.bands.connectivity {
            Connectivity::Four => measure::<_, false>(simd, set, rows, sizes),
            Connectivity::Eight => measure::<_, true>(simd, set, rows, sizes),
        });
    }
}

#[simd]
fn measure<S: Simd, const DIAGONAL: bool>(simd: S, set: &Lanes, rows: usize, out: &mut TinySizes) {
    match rows {
        ..=6 => measure_in::<S, DIAGONAL, 6>(simd, set, out),
        7..=10 => measure_in::<S, DIAGONAL, 10>(simd, set, out),
        _ => measure_in::<S, DIAGONAL, LANES>(simd, set, out),
    }
}

#[inline(always)]
fn measure_in<S: Simd, const DIAGONAL: bool, const ROWS: usize>(
    simd: S,
    set: &Lanes,
    out: &mut TinySizes,
) {
    let one = u16x16::splat(simd, 1);
    let (mut left, mut regions) = without_lone_cells::<S, DIAGONAL, ROWS>(simd, set);
    let mut largest = regions.min(one);
    // One less, so that an empty round wraps and does not count as the smallest.
    let mut below_smallest = largest - one;
    out.sorted.clear();
    while let Some(region) = take_first::<S, DIAGONAL, ROWS>(simd, &mut left) {
        let mut size = count_cells(simd, &region);
        regions += size.min(one);
        (below_smallest, largest) = (below_smallest.min(size - one), largest.max(size));
        out.sorted.push([1; LANES]);
        for sizes in &mut out.sorted {
            let other = u16x16::load_array_ref(simd, sizes);
            other.max(size).store_array(sizes);
            size = other.min(size);
        }
    }
    [out.regions, out.smallest, out.largest] =
        [regions.to_array(), (below_smallest + one).to_array(), largest.to_array()];
}

/// The cells that have a neighbour, and how many have none.
#[inline(always)]
fn without_lone_cells<S: Simd, const DIAGONAL: bool, const ROWS: usize>(
    simd: S,
    set: &Lanes,
) -> (Rows<S, ROWS>, u16x16<S>) {
    let nothing = u16x16::splat(simd, 0);
    let (mut left, mut lone) = ([nothing; ROWS], nothing);
    for (row, left) in left.iter_mut().enumerate() {
        let cells = set.row(simd, row);
        let upright = set.row(simd, row.wrapping_sub(1)) | set.row(simd, row + 1);
        let side = if DIAGONAL { upright | cells } else { cells };
        let touched = upright | side << 1 | side >> 1;
        lone += (cells & !touched).count_ones();
        *left = cells & touched;
    }
    (left, lone)
}
