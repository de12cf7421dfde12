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
//! A parent comes before its children, so one pass from the first run to the last finds each run's
//! root, and adds the run to it.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, mask8x64, u8x64, u64x8};
use fearless_simd_macros::simd;

use super::band_sizes::BandSizes;
use super::forest::{Label, flatten};
use super::label::Labeller;
use super::run_index::RunIndex;
use super::runs::Follower;
use super::seam::Band;
use super::strips::Strips;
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
    /// Indexed by run number; a root has the size of its region.
    pub cells: Vec<u64>,
    roots: Vec<Label>,
    regions: usize,
}

impl Measurer {
    /// Measures the indexed rows, whose runs' forest is `parents`, and flattens that.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &mut self,
        simd: S,
        index: &RunIndex,
        words: &[u64],
        parents: &mut [Label],
    ) {
        let runs = self.make_room(index.runs());
        cells_before(simd, index, words, &mut self.cells);
        self.regions = add_up(simd, &mut parents[..=runs], &mut self.cells, &mut self.roots);
    }

    /// The same for the rows that `labeller` has just labelled. Where nothing else needs an index,
    /// making one would cost a tenth more.
    #[inline(always)]
    pub fn measure_set_cells<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        words: &[u64],
        stride: usize,
        labeller: &mut Labeller,
    ) {
        let runs = self.make_room(labeller.runs);
        // A constant stride unrolls the loop along a row.
        match stride {
            1 => set_cells_before::<S, DIAGONAL, 1>(simd, words, stride, &mut self.cells),
            2 => set_cells_before::<S, DIAGONAL, 2>(simd, words, stride, &mut self.cells),
            _ => set_cells_before::<S, DIAGONAL, 0>(simd, words, stride, &mut self.cells),
        }
        self.regions =
            add_up(simd, &mut labeller.parents[..=runs], &mut self.cells, &mut self.roots);
    }

    /// Only flattens the forest of so many runs, and lists its roots. The sizes mean nothing.
    #[inline(always)]
    pub fn find_roots<S: Simd>(&mut self, simd: S, runs: Label, parents: &mut [Label]) {
        let parents = &mut parents[..=runs as usize];
        flatten(parents);
        lengthen(&mut self.roots, parents.len());
        self.regions = list_roots(simd, parents, &mut self.roots);
    }

    #[inline(always)]
    fn make_room(&mut self, runs: Label) -> usize {
        let runs = runs as usize;
        lengthen(&mut self.cells, runs + 1 + RUNS_A_WORD);
        lengthen(&mut self.roots, runs + 1);
        runs
    }

    /// The roots, in rising order.
    #[inline(always)]
    pub fn roots(&self) -> &[Label] {
        &self.roots[..self.regions]
    }

    /// Each region's size, in no particular order.
    #[inline(always)]
    pub fn sizes(&self) -> impl Iterator<Item = u64> {
        self.roots().iter().map(|&root| self.cells[root as usize])
    }

    /// The sizes of the band measured last, whose edges still hold roots.
    pub fn band_sizes(&mut self, band: &Band, sorted: &mut Vec<u64>) -> BandSizes {
        // Each root gives its size where it first appears, which is how the edges get numbered.
        let roots = band.edge_labels();
        let taken = roots.map(|root| std::mem::take(&mut self.cells[root as usize]));
        let open = taken.filter(|&size| size > 0).collect();
        self.sort_sizes(sorted);
        BandSizes::new(open, sorted)
    }

    /// Lists the sizes measured last, largest first, without those that have been set to 0.
    pub fn sort_sizes(&self, sorted: &mut Vec<u64>) {
        let (mut counts, mut present) = ([0usize; SMALL], 0u64);
        sorted.clear();
        for size in self.sizes() {
            if size < SMALL as u64 {
                counts[size as usize] += 1;
                present |= 1 << size;
            } else {
                sorted.push(size);
            }
        }
        sorted.sort_unstable_by(|a, b| b.cmp(a));
        while present > 1 {
            let size = present.ilog2();
            sorted.extend(std::iter::repeat_n(u64::from(size), counts[size as usize]));
            present ^= 1 << size;
        }
    }
}

/// Writes how many cells come before each run, and after the last run the total.
struct Tally<'a> {
    before: &'a mut [u64],
    run: usize,
    total: u64,
}

impl Tally<'_> {
    /// Takes the next word of a strip. `cells_in` counts its cells under a mask.
    #[inline(always)]
    fn add(&mut self, mut starts: u64, cells_in: impl Fn(u64) -> u64) {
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

    /// Takes the next word of a strip of set cells, with a weight of `bottoms` for its second row.
    #[inline(always)]
    fn add_set_cells<S: Simd>(
        &mut self,
        simd: S,
        starts: u64,
        [top, bottom]: [u64; 2],
        bottoms: u64,
    ) {
        // Narrower vectors compress bytes no faster than the plain loop lists them.
        if S::u8s::LEN < 64 || bottoms > 1 || starts.count_ones() as usize <= RUNS_AT_ONCE {
            return self.add(
                starts,
                #[inline(always)]
                |mask| cells_of(top, mask) + bottoms * cells_of(bottom, mask),
            );
        }
        let bottom = bottom & bottoms.wrapping_neg();
        let all = cells_to_the_left(simd, top) + cells_to_the_left(simd, bottom);
        let listed = all.compress(mask8x64::from_bitmask(simd, starts)).to_array();
        // Runs of set cells lie apart, so at most every other cell starts one.
        for (before, cells) in self.before[self.run..][..32].iter_mut().zip(listed) {
            *before = self.total + u64::from(cells);
        }
        self.run += starts.count_ones() as usize;
        self.total += u64::from(top.count_ones() + bottom.count_ones());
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
fn cells_of(row: u64, mask: u64) -> u64 {
    (row & mask).count_ones().into()
}

#[inline(never)]
#[simd]
fn cells_before<S: Simd>(_: S, index: &RunIndex, words: &[u64], before: &mut [u64]) {
    let mut tally = Tally { before, run: 1, total: 0 };
    for strip in index.strips(words) {
        let bottoms = strip.height as u64 - 1;
        for ((&top, &bottom), &starts) in strip.top.iter().zip(strip.bottom).zip(strip.starts) {
            tally.add(
                starts,
                #[inline(always)]
                |mask| cells_of(top, mask) + bottoms * cells_of(bottom, mask),
            );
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
    before: &mut [u64],
) {
    let stride = if STRIDE == 0 { stride } else { STRIDE };
    let mut tally = Tally { before, run: 1, total: 0 };
    for (strip, height) in Strips::<DIAGONAL>::new(words, stride).with_heights() {
        let (mut follower, height) = (Follower::default(), height as u64);
        for (&top, &bottom) in strip.top[..stride].iter().zip(&strip.bottom[..stride]) {
            tally.add_set_cells(simd, follower.starts(top | bottom), [top, bottom], height - 1);
        }
    }
    tally.before[tally.run] = tally.total;
}

/// Turns the cells before each run into the cells of each root's region, and flattens the forest.
/// Lists the roots, and returns how many there are.
#[inline(never)]
#[simd]
fn add_up<S: Simd>(
    simd: S,
    parents: &mut [Label],
    cells: &mut [u64],
    roots: &mut [Label],
) -> usize {
    let (cells, mut before) = (&mut cells[..=parents.len()], 0);
    for run in 1..parents.len() {
        let (root, after) = (parents[parents[run] as usize], cells[run + 1]);
        (parents[run], cells[run]) = (root, 0);
        cells[root as usize] += after - std::mem::replace(&mut before, after);
    }
    list_roots(simd, parents, roots)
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
