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

/// Few tiny grids have more regions, so with this many sizes copied there is no end to guess.
const SIZES_AT_ONCE: usize = 8;

/// The sizes in each lane. It keeps its memory from one set of lanes to the next.
#[derive(Default)]
pub(crate) struct TinySizes {
    /// `sorted[k][lane]` is the lane's k-th largest region of several cells, and else 1. There are
    /// at least [`SIZES_AT_ONCE`].
    sorted: Vec<[u16; LANES]>,
    pub regions: [u16; LANES],
    /// Both are 0 in a lane without regions.
    pub smallest: [u16; LANES],
    pub largest: [u16; LANES],
}

impl TinySizes {
    /// Appends a lane's sizes, largest first.
    #[inline(always)]
    pub fn append(&self, lane: usize, all: &mut Vec<u64>) {
        let (lane, start) = (lane % LANES, all.len());
        let regions = usize::from(self.regions[lane]);
        let (first, rest) = self.sorted.split_first_chunk::<SIZES_AT_ONCE>().expect("it is padded");
        all.extend_from_slice(&std::array::from_fn::<_, SIZES_AT_ONCE, _>(|rank| {
            first[rank][lane].into()
        }));
        if regions > SIZES_AT_ONCE {
            all.extend(rest.iter().map(|sizes| u64::from(sizes[lane])));
        }
        // The lone cells come last.
        all.resize(start + regions, 1);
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
        ..=4 => measure_in::<S, DIAGONAL, 4>(simd, set, out),
        5..=8 => measure_in::<S, DIAGONAL, 8>(simd, set, out),
        9..=12 => measure_in::<S, DIAGONAL, 12>(simd, set, out),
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
    let (mut below_smallest, mut rounds) = (largest - one, 0);
    out.sorted.clear();
    out.sorted.extend_from_slice(&[[1; LANES]; SIZES_AT_ONCE]);
    while let Some(region) = take_first::<S, DIAGONAL, ROWS>(simd, &mut left) {
        let mut size = count_cells(simd, &region);
        regions += size.min(one);
        (below_smallest, largest) = (below_smallest.min(size - one), largest.max(size));
        if rounds == out.sorted.len() {
            out.sorted.push([1; LANES]);
        }
        rounds += 1;
        for sizes in &mut out.sorted[..rounds] {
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
