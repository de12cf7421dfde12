//! The size of each region, from the labeller's forest.
//!
//! At the start of each run, note how many cells came before it: two popcounts. A run's size is
//! then the difference of two neighbours, however many words it spans.
//!
//! ```text
//! strip          @@..@...@@@
//!                .@@.@....@.
//! cells before   0   4   6   10
//! sizes          4   2   4
//! ```
//!
//! A parent comes before its children, so one pass from the last run to the first, which hands each
//! run's cells on to its parent, gathers them in the roots.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, mask8x64, u8x64, u64x8};
use fearless_simd_macros::simd;

use super::band_sizes::BandSizes;
use super::forest::Label;
use super::label::Labeller;
use super::run_index::RunIndex;
use super::runs::Follower;
use super::seam::Band;
use super::strips::Strips;
use crate::simd::Level;
use crate::sys::pages::lengthen;

/// Sizes below this are sorted by counting. Where there are many regions, most are that small.
const SMALL: usize = 64;

/// Runs between two tests for a word's end, which is then easier to predict.
const RUNS_AT_ONCE: usize = 4;

/// Room for the runs that start in one word.
const RUNS_A_WORD: usize = 64usize.next_multiple_of(RUNS_AT_ONCE);

/// Its vectors only ever grow, and may be longer than the rows measured last need.
#[derive(Default)]
pub(super) struct Measurer {
    /// Indexed by run number; a root has the size of its region, and any other run 0.
    pub cells: Vec<u32>,
    runs: usize,
    roots: Vec<Label>,
    regions: usize,
}

impl Measurer {
    /// Measures the indexed rows, whose runs' forest is `parents`.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &mut self,
        simd: S,
        index: &RunIndex,
        words: &[u64],
        parents: &[Label],
    ) {
        let parents = &parents[..=self.make_room(words, index.runs())];
        cells_before(simd, index, words, &mut self.cells);
        add_up(simd, parents, &mut self.cells);
    }

    /// The same for the rows that `labeller` has just labelled. Where nothing else needs an index,
    /// making one would cost a tenth more.
    #[inline(always)]
    pub fn measure_set_cells<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        stride: usize,
        labeller: &Labeller,
    ) {
        let runs = self.make_room(words, labeller.runs);
        // A constant stride unrolls the loop along a row.
        match stride {
            1 => set_cells_before::<S, DIAGONAL, 1>(simd, words, stride, &mut self.cells),
            2 => set_cells_before::<S, DIAGONAL, 2>(simd, words, stride, &mut self.cells),
            _ => set_cells_before::<S, DIAGONAL, 0>(simd, words, stride, &mut self.cells),
        }
        add_up(simd, &labeller.parents[..=runs], &mut self.cells);
    }

    /// Lists the [roots](Self::roots) of a forest of so many runs.
    #[inline(always)]
    pub fn find_roots<S: Simd>(&mut self, simd: S, runs: Label, parents: &[Label]) {
        let parents = &parents[..=runs as usize];
        lengthen(&mut self.roots, parents.len());
        self.regions = list_roots(simd, parents, &mut self.roots);
    }

    #[inline(always)]
    fn make_room(&mut self, words: &[u64], runs: Label) -> usize {
        assert!(words.len() < 1 << 26, "a band has too many cells");
        self.runs = runs as usize;
        lengthen(&mut self.cells, self.runs + 1 + RUNS_A_WORD);
        self.runs
    }

    /// The roots, in rising order.
    #[inline(always)]
    pub fn roots(&self) -> &[Label] {
        &self.roots[..self.regions]
    }

    /// The sizes of the smallest and of the largest region; 0 if there is none.
    pub fn size_range(&self, level: Level) -> [u64; 2] {
        dispatch!(level, simd => range_above_zero(simd, &self.cells[1..=self.runs])).map(u64::from)
    }

    /// The sizes of the band measured last, whose edges still hold roots.
    pub fn band_sizes(&mut self, level: Level, band: &Band, sorted: &mut Vec<u64>) -> BandSizes {
        // Each root gives its size where it first appears, which is how the edges get numbered.
        let roots = band.edge_labels();
        let taken = roots.map(|root| std::mem::take(&mut self.cells[root as usize]));
        let open = taken.filter(|&size| size > 0).map(u64::from).collect();
        self.sort_sizes(level, sorted);
        BandSizes::new(open, sorted)
    }

    /// Lists the sizes measured last, largest first, without those that have been set to 0. That
    /// uses them up.
    pub fn sort_sizes(&mut self, level: Level, sorted: &mut Vec<u64>) {
        let (mut counts, mut present) = ([0usize; SMALL], 0u64);
        let sizes = &mut self.cells[1..=self.runs];
        let (regions, lone_cells) = dispatch!(level, simd => gather_larger(simd, sizes));
        sorted.clear();
        for size in sizes[..regions].iter().copied().map(u64::from) {
            if size < SMALL as u64 {
                counts[size as usize] += 1;
                present |= 1 << size;
            } else {
                sorted.push(size);
            }
        }
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        while present > 0 {
            let size = present.ilog2();
            sorted.extend(std::iter::repeat_n(u64::from(size), counts[size as usize]));
            present ^= 1 << size;
        }
        sorted.extend(std::iter::repeat_n(1, lone_cells));
    }
}

/// Writes how many cells come before each run, and after the last run the total.
struct Tally<'a> {
    before: &'a mut [u32],
    run: usize,
    total: u32,
}

impl Tally<'_> {
    /// `cells_in` counts the word's cells under a mask.
    #[inline(always)]
    fn add_one_by_one(&mut self, mut starts: u64, cells_in: impl Fn(u64) -> u32) {
        let (room, mut next) = (&mut self.before[self.run..self.run + RUNS_A_WORD], 0);
        self.run += starts.count_ones() as usize;
        while starts != 0 {
            for _ in 0..RUNS_AT_ONCE {
                // Spare turns write where later runs will.
                room[next % RUNS_A_WORD] = self.total + cells_in(!starts & starts.wrapping_sub(1));
                starts &= starts.wrapping_sub(1);
                next += 1;
            }
        }
        self.total += cells_in(u64::MAX);
    }

    /// Takes the next word of a strip, with a weight of `bottoms` for its second row.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, starts: u64, [top, bottom]: [u64; 2], bottoms: u32) {
        // Narrower vectors compress bytes no faster than the plain loop lists them. Only runs of
        // values can be more than 32.
        let is_worth_a_vector = (RUNS_AT_ONCE + 1..=32).contains(&(starts.count_ones() as usize));
        if S::u8s::LEN < 64 || bottoms > 1 || !is_worth_a_vector {
            return self.add_one_by_one(
                starts,
                #[inline(always)]
                |mask| cells_of(top, mask) + bottoms * cells_of(bottom, mask),
            );
        }
        let bottom = bottom & u64::from(bottoms).wrapping_neg();
        let all = cells_to_the_left(simd, top) + cells_to_the_left(simd, bottom);
        let listed = all.compress(mask8x64::from_bitmask(simd, starts)).to_array();
        for (before, cells) in self.before[self.run..][..32].iter_mut().zip(listed) {
            *before = self.total + u32::from(cells);
        }
        self.run += starts.count_ones() as usize;
        self.total += top.count_ones() + bottom.count_ones();
    }
}

/// For each cell of a word, how many set ones come before it: in its own byte, and in those before.
#[inline(always)]
fn cells_to_the_left<S: Simd>(simd: S, word: u64) -> u8x64<S> {
    let bytes: u8x64<S> = u64x8::splat(simd, word).bitcast();
    let own = bytes.swizzle_dyn_within_blocks(u8x64::from_fn(simd, |cell| cell as u8 / 8));
    let own = own & u8x64::from_fn(simd, |cell| (1 << (cell % 8)) - 1);
    let earlier = u64x8::from_fn(simd, |byte| (1 << (8 * byte)) - 1) & word;
    let earlier: u8x64<S> = earlier.count_ones().bitcast();
    own.count_ones()
        + earlier.swizzle_dyn_within_blocks(u8x64::from_fn(simd, |cell| cell as u8 & 8))
}

#[inline(always)]
fn cells_of(row: u64, mask: u64) -> u32 {
    (row & mask).count_ones()
}

#[inline(never)]
#[simd]
fn cells_before<S: Simd>(simd: S, index: &RunIndex, words: &[u64], before: &mut [u32]) {
    let mut tally = Tally { before, run: 1, total: 0 };
    for strip in index.strips(words) {
        let bottoms = strip.height as u32 - 1;
        for ((&top, &bottom), &starts) in strip.top.iter().zip(strip.bottom).zip(strip.starts) {
            tally.add(simd, starts, [top, bottom], bottoms);
        }
    }
    tally.before[tally.run] = tally.total;
}

#[inline(never)]
#[simd]
fn set_cells_before<S: Simd, const DIAGONAL: bool, const STRIDE: usize>(
    simd: S,
    words: &[u64],
    stride: usize,
    before: &mut [u32],
) {
    let stride = if STRIDE == 0 { stride } else { STRIDE };
    let mut tally = Tally { before, run: 1, total: 0 };
    for (strip, height) in Strips::<DIAGONAL>::new(words, stride).with_heights() {
        let (mut follower, height) = (Follower::default(), height as u32);
        for (&top, &bottom) in strip.top[..stride].iter().zip(&strip.bottom[..stride]) {
            tally.add(simd, follower.starts(top | bottom), [top, bottom], height - 1);
        }
    }
    tally.before[tally.run] = tally.total;
}

/// Turns the cells before each run into the cells of each root's region, and 0 for the other runs.
#[inline(never)]
#[simd]
fn add_up<S: Simd>(_: S, parents: &[Label], cells: &mut [u32]) {
    let cells = &mut cells[..=parents.len()];
    for run in 1..parents.len() {
        cells[run] = cells[run + 1] - cells[run];
    }
    let cells = &mut cells[..parents.len()];
    for run in (1..parents.len()).rev() {
        let size = std::mem::take(&mut cells[run]);
        cells[parents[run] as usize] += size;
    }
}

#[inline(never)]
#[simd]
fn range_above_zero<S: Simd>(_: S, sizes: &[u32]) -> [u32; 2] {
    let (mut below_least, mut most) = (u32::MAX, 0);
    for &size in sizes {
        (below_least, most) = (below_least.min(size.wrapping_sub(1)), most.max(size));
    }
    [below_least.wrapping_add(1), most]
}

/// Moves the sizes above 1 to the front. Returns their number, and that of the ones.
#[inline(never)]
#[simd]
fn gather_larger<S: Simd>(simd: S, sizes: &mut [u32]) -> (usize, usize) {
    let (lanes, mut larger, mut ones) = (S::u32s::LEN, 0, 0);
    let whole = sizes.len() / lanes * lanes;
    for first in (0..whole).step_by(lanes) {
        let some = S::u32s::from_slice(simd, &sizes[first..][..lanes]);
        some.compress(some.simd_gt(1)).store_slice(&mut sizes[larger..][..lanes]);
        larger += some.simd_gt(1).to_bitmask().count_ones() as usize;
        ones += some.simd_eq(1).to_bitmask().count_ones() as usize;
    }
    for at in whole..sizes.len() {
        let size = sizes[at];
        sizes[larger] = size;
        (larger, ones) = (larger + usize::from(size > 1), ones + usize::from(size == 1));
    }
    (larger, ones)
}

/// Returns how many there are. `roots` has room for all runs.
#[inline(never)]
#[simd]
fn list_roots<S: Simd>(simd: S, parents: &[Label], roots: &mut [Label]) -> usize {
    let whole = parents[1..].chunks_exact(S::u32s::LEN);
    let (mut runs, mut count) = (S::u32s::from_fn(simd, |lane| lane as Label + 1), 0);
    let rest = whole.remainder();
    for parents in whole {
        let is_root = S::u32s::from_slice(simd, parents).simd_eq(runs);
        runs.compress(is_root).store_slice(&mut roots[count..][..S::u32s::LEN]);
        count += is_root.to_bitmask().count_ones() as usize;
        runs += S::u32s::LEN as Label;
    }
    for (run, &parent) in (runs[0]..).zip(rest) {
        roots[count] = run;
        count += usize::from(parent == run);
    }
    count
}
