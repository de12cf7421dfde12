//! Cuts regions down to a limit.
//!
//! A breadth-first flood keeps a region's first cells, say 100. What is then left in its queue is
//! exactly the cells that touch them, and clearing those parts them from the rest. So the repair
//! leaves many regions right at the limit.
//!
//! The order of the queue decides which cells are kept, so the flood must go cell by cell. But under
//! UVa 572's limits it takes all of a cell's neighbours at once: their bits choose a list of steps
//! from a table.
//!
//! ```text
//! .@.
//! .+@  →  010 001 100  →  up, right, down left  →  the queue
//! @..
//! ```
//!
//! Each cell waits for the one before it, so several grids are flooded in step.

use std::collections::VecDeque;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, u16x8};
use fearless_simd_macros::simd;

use crate::grid::{Connectivity, Grid};
use crate::problem::{MAX_REGION, SIDES};
use crate::simd::Level;
use crate::solve::count::DepositCounter;

/// Cells a row in the working copy, which has a clear border.
const WIDTH: usize = 128;
const KEPT: usize = MAX_REGION as usize;

/// Rows down and columns right to each neighbour, in the order in which they join the queue.
const STEPS: [(isize, isize); 8] =
    [(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];

/// For the nine cells around one, the steps to those that are set.
static STEPS_TO: [[u16; 8]; 512] = {
    let (mut table, mut around) = ([[0; 8]; 512], 0);
    while around < 512 {
        let (mut step, mut found) = (0, 0);
        while step < STEPS.len() {
            let (down, right) = STEPS[step];
            table[around][found] = (down * WIDTH as isize + right) as u16;
            found += around >> (3 * down + right + 4) & 1;
            step += 1;
        }
        around += 1;
    }
    table
};

/// With fewer filled cells in a hundred, most grids need no cut, and measuring shows that sooner.
const SPARSE: u64 = 38;

/// Grids that are flooded in step.
const LANES: usize = 4;

/// More than a flood can queue: the first cell has 8 neighbours, and each later one 5 new ones.
const MOST_QUEUED: usize = 512;
const QUEUE: usize = 2 * MOST_QUEUED;

/// A grid, and a flag to set if any of its cells is cleared.
pub(super) type Uncut<'a> = (&'a mut Grid, &'a mut bool);

pub(super) fn cut_regions<'a>(
    grids: impl Iterator<Item = Uncut<'a>>,
    most: u64,
    connectivity: Connectivity,
) {
    let suits_the_table = most == MAX_REGION && connectivity == Connectivity::Eight;
    let (mut small, mut counter) = (Vec::new(), DepositCounter::new(connectivity));
    for (grid, was_cut) in grids {
        let filled: u64 = grid.words().iter().map(|word| u64::from(word.count_ones())).sum();
        let is_sparse = 100 * filled < SPARSE * (grid.rows() * grid.cols()) as u64;
        if filled <= most || is_sparse && counter.extremes(grid).largest <= most {
            continue;
        } else if suits_the_table && grid.rows().max(grid.cols()) <= *SIDES.end() {
            small.push((grid, was_cut));
        } else {
            *was_cut |= cut_plainly(grid, most, connectivity.steps());
        }
    }
    if !small.is_empty() {
        dispatch!(Level::new(), simd => cut(simd, small));
    }
}

fn cut_plainly(grid: &mut Grid, most: u64, steps: &[(isize, isize)]) -> bool {
    let (whole, mut unvisited, mut queue) = (grid.clone(), grid.clone(), VecDeque::new());
    let mut take = |(row, col): (usize, usize)| {
        let is_new = row < whole.rows() && col < whole.cols() && unvisited.get(row, col);
        is_new.then(|| unvisited.set(row, col, false)).map(|()| (row, col))
    };
    for first in whole.set_cells() {
        queue.extend(take(first));
        for _ in 0..most {
            let Some((row, col)) = queue.pop_front() else { break };
            let next =
                |&(down, right)| (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
            queue.extend(steps.iter().map(next).filter_map(&mut take));
        }
        queue.drain(..).for_each(|(row, col)| grid.set(row, col, false));
    }
    *grid != whole
}

#[inline(always)]
fn cut<S: Simd>(simd: S, mut waiting: Vec<Uncut>) {
    // The largest go first, so that the lanes end at about the same time.
    waiting.sort_unstable_by_key(|(grid, _)| grid.rows() * grid.cols());
    let mut lanes: [Lane; LANES] = std::array::from_fn(|_| Lane::new());
    let (mut are_all_busy, mut head) = (true, 0);
    for lane in &mut lanes {
        are_all_busy &= lane.next_flood(head, &mut waiting);
    }
    while are_all_busy {
        head = flood(simd, &mut lanes, head);
        for lane in lanes.iter_mut().filter(|lane| lane.end.min(lane.tail) == head) {
            are_all_busy &= lane.next_flood(head, &mut waiting);
        }
    }
    for lane in &mut lanes {
        let mut head = head;
        while lane.uncut.is_some() {
            head = flood(simd, std::array::from_mut(lane), head);
            lane.next_flood(head, &mut waiting);
        }
    }
}

/// Goes on with each lane's flood until one of them ends. All queues have the same `head`, which
/// spares registers. Returns the new one.
#[inline(never)]
#[simd]
fn flood<S: Simd, const N: usize>(simd: S, lanes: &mut [Lane; N], mut head: usize) -> usize {
    if head + MOST_QUEUED > QUEUE {
        for lane in &mut *lanes {
            lane.queue.copy_within(head..lane.tail, 0);
            (lane.tail, lane.end) = (lane.tail - head, lane.end - head);
        }
        head = 0;
    }
    let mut tails = lanes.each_ref().map(|lane| lane.tail);
    let end = lanes.iter().fold(QUEUE, |end, lane| end.min(lane.end));
    while head < end && tails.iter().all(|&tail| tail != head) {
        for (lane, tail) in lanes.iter_mut().zip(&mut tails) {
            let cell = lane.queue[head];
            let around = lane.take_around(cell);
            let next = u16x8::load_array_ref(simd, &STEPS_TO[around]) + cell;
            next.store_slice(&mut lane.queue[*tail % QUEUE..][..8]);
            *tail += around.count_ones() as usize;
        }
        head += 1;
    }
    lanes.iter_mut().zip(tails).for_each(|(lane, tail)| lane.tail = tail);
    head
}

/// The flood of one grid after another.
#[repr(C, align(16))]
struct Lane<'a> {
    /// The cells that no flood has reached, moved one cell down and one right. A cell's number,
    /// `WIDTH` times its row plus its column, is then the bit at the top left of the nine around it.
    unvisited: [[u8; 16]; WIDTH + 4],
    queue: [u16; QUEUE + 8],
    tail: usize,
    /// The cells from here on in the queue are not kept.
    end: usize,
    /// The cells that were unvisited before this flood, and the first row that may have one.
    left: usize,
    row: usize,
    uncut: Option<Uncut<'a>>,
}

impl<'a> Lane<'a> {
    fn new() -> Self {
        let (unvisited, queue) = ([[0; 16]; _], [0; _]);
        Self { unvisited, queue, tail: 0, end: KEPT, left: 0, row: 0, uncut: None }
    }

    /// Clears what is left in the queue, and starts a flood in this grid or else in one that waits.
    /// Returns false if there is none.
    #[inline(always)]
    fn next_flood(&mut self, head: usize, waiting: &mut Vec<Uncut<'a>>) -> bool {
        if let Some((grid, was_cut)) = self.uncut.as_mut().filter(|_| self.tail > self.end) {
            let (stride, words) = (grid.stride(), grid.words_mut());
            for cell in self.queue[self.end..self.tail].iter().copied().map(usize::from) {
                words[cell / WIDTH * stride + cell % WIDTH / 64] &= !(1 << (cell % 64));
            }
            **was_cut = true;
        }
        self.left -= self.tail + KEPT - self.end;
        while self.left <= KEPT {
            let Some(uncut) = waiting.pop() else {
                self.uncut = None;
                return false;
            };
            self.load(uncut.0);
            self.uncut = Some(uncut);
        }
        while self.unvisited[self.row + 1] == [0; 16] {
            self.row += 1;
        }
        let cells = u128::from_le_bytes(self.unvisited[self.row + 1]);
        self.unvisited[self.row + 1] = (cells & (cells - 1)).to_le_bytes();
        self.queue[head] = (self.row * WIDTH) as u16 + cells.trailing_zeros() as u16 - 1;
        (self.tail, self.end) = (head + 1, head + KEPT);
        true
    }

    #[inline(always)]
    fn load(&mut self, grid: &Grid) {
        const { assert!(*SIDES.end() + 2 <= WIDTH) };
        let filled = |row: usize| match grid.words().get(row * grid.stride()..) {
            Some([low, high, ..]) if grid.stride() == 2 => {
                u128::from(*high) << 64 | u128::from(*low)
            }
            Some([low, ..]) => u128::from(*low),
            _ => 0,
        };
        let (mut above, mut cells, mut left) = (0, filled(0), 0);
        for row in 0..=grid.rows() {
            // Lone cells need no flood.
            let below = filled(row + 1);
            let upright = above | cells | below;
            let touched = cells & (above | below | upright << 1 | upright >> 1);
            self.unvisited[row + 1] = (touched << 1).to_le_bytes();
            left += touched.count_ones() as usize;
            (above, cells) = (cells, below);
        }
        (self.left, self.row) = (left, 0);
    }

    /// Clears the nine cells around one, and returns them in reading order from the lowest bit.
    #[inline(always)]
    fn take_around(&mut self, cell: u16) -> usize {
        // Words overlap by half, so three cells in a row always lie in one, with room to spare.
        let (half, shift) = (usize::from(cell) % (WIDTH * WIDTH) / 32, cell % 32);
        let bytes = &mut self.unvisited.as_flattened_mut()[4 * half..][..40];
        let (mask, mut around) = (7u64 << shift, 0);
        for down in [2, 1, 0] {
            let word = bytes[16 * down..].first_chunk_mut().expect("there are three rows");
            let cells = u64::from_le_bytes(*word);
            *word = (cells & !mask).to_le_bytes();
            around = 8 * around + (cells & mask);
        }
        (around >> shift) as usize % 512
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{samples, simd};

    #[test]
    fn the_table_cuts_the_same_cells_as_the_plain_flood() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let any_grid = |rng: &mut fastrand::Rng| {
                let [rows, cols] = [(); 2].map(|()| rng.usize(1..=120).min(*SIDES.end()));
                (samples::any(rng, rows, cols), false)
            };
            let grids = Vec::from_iter((0..rng.usize(1..=3 * LANES)).map(|_| any_grid(rng)));
            let mut expected = grids.clone();
            for (grid, was_cut) in &mut expected {
                *was_cut = cut_plainly(grid, MAX_REGION, &STEPS);
            }
            for level in simd::levels() {
                let mut repaired = grids.clone();
                let uncut = repaired.iter_mut().map(|(grid, was_cut)| (grid, was_cut)).collect();
                dispatch!(level, simd => cut(simd, uncut));
                assert_eq!(repaired, expected, "{level:?}");
            }
        }
    }
}
