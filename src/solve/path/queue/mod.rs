//! Breadth-first search on bits, with hardly a branch that depends on the map.
//!
//! A cell takes all its free neighbours out of the bit plane at once, writes two entries to the
//! queue whether it has them or not, and moves the queue's end on by the number it has. In a maze,
//! where each turn is a surprise, that beats asking about each neighbour.
//! In [`regular`] corridors it does not, so the search changes over while they last.

mod edges;
mod entry;
mod regular;
mod runs;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use self::edges::Edges;
use self::entry::{MARGIN, ORIGIN, Offsets, STEPS_SHIFT, bit, steps};
use super::planes::{Positions, write_open};
use crate::cancel::checkpoint;
use crate::fast_paths::FastPath;
use crate::grid::{Grid, Neighbourhood, Position};
use crate::simd::Level;
use crate::sys::pages::prefer_large_pages;

/// Cells that are handed out together, at first and at most; a search overshoots by as many.
const BATCHES: (usize, usize) = (64, 1024);

/// After so many steps in one direction, a corridor may well be a long one.
const STRAIGHT: usize = 16;

#[derive(Default)]
pub(super) struct Queue {
    /// Open cells not yet queued: the map's rows between two clear ones, in bytes so that a window
    /// can begin anywhere.
    free: Vec<u8>,
    size: Position,
    positions: Positions,
    row_bytes: usize,
    offsets: Vec<u64>,
    entries: Vec<u64>,
    head: usize,
    tail: usize,
    batch: usize,
    /// The steps to the entry at the head.
    steps: u64,
    /// Whether the last batch ended in a pattern that the processor can predict.
    is_regular: bool,
}

/// Cells in order of distance.
#[derive(Clone, Copy)]
pub(crate) struct ReachedCells<'a> {
    entries: &'a [u64],
    /// No cell is nearer, and none much further.
    least_steps: u64,
    free: &'a [u8],
}

impl ReachedCells<'_> {
    pub(super) fn count(self) -> usize {
        self.entries.len()
    }

    /// The steps to the cell with this bit, if it is among these.
    pub fn steps_to(self, bit: usize) -> Option<u64> {
        let is_free = self.free[bit / 8] >> (bit % 8) & 1 == 1;
        if is_free { None } else { Some(self.iter().find(|cell| cell.0 == bit)?.1) }
    }

    /// Each cell's bit in the grid's words, and its steps.
    #[inline(always)]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = (usize, u64)> {
        self.entries.iter().map(move |&entry| (bit(entry) - ORIGIN, steps(entry, self.least_steps)))
    }
}

impl Queue {
    /// Begins at the bits of `front`, which are `steps` away. It may enter the cells of `free`, or
    /// without that all open ones.
    pub fn begin(
        &mut self,
        walls: &Grid,
        free: Option<&[u64]>,
        front: impl Iterator<Item = usize>,
        steps: u64,
    ) {
        let (row_bytes, pitch) = (walls.stride() * 8, walls.stride() * 64);
        let length = 2 * MARGIN + (walls.rows() + 2) * row_bytes;
        self.free.truncate(length);
        self.free.reserve_exact(length - self.free.len());
        prefer_large_pages(&mut self.free);
        self.free.resize(length, 0);
        self.free[..MARGIN + row_bytes].fill(0);
        self.free[length - MARGIN - row_bytes..].fill(0);
        let words = self.free[MARGIN + row_bytes..].as_chunks_mut::<8>().0;
        match free {
            Some(free) => {
                words.iter_mut().zip(free).for_each(|(to, from)| *to = from.to_le_bytes())
            }
            None => write_open(walls, words, u64::to_le_bytes),
        }
        (self.size, self.positions) = ((walls.rows(), walls.cols()), Positions::of(walls));
        self.row_bytes = row_bytes;
        self.resume(front, steps);
        let step = (1u64 << STEPS_SHIFT) - (pitch as u64 + 1);
        self.offsets.clear();
        self.offsets.extend((0..9).map(|way| step + (way / 3 * pitch + way % 3) as u64));
        self.offsets.resize(33, 0);
    }

    /// Goes on from the bits of `front` instead, which are `steps` away.
    pub fn resume(&mut self, front: impl Iterator<Item = usize>, steps: u64) {
        (self.batch, self.head, self.tail, self.steps) = (BATCHES.0, 0, 0, steps);
        self.is_regular = false;
        for cell in front {
            self.free[MARGIN + self.row_bytes + cell / 8] &= !(1 << (cell % 8));
            if self.tail == self.entries.len() {
                self.entries.push(0);
            }
            self.entries[self.tail] = steps << STEPS_SHIFT | (ORIGIN + cell) as u64;
            self.tail += 1;
        }
    }

    /// The grid's words with the cells that it may still enter.
    pub fn free(&self) -> &[[u8; 8]] {
        self.free[MARGIN + self.row_bytes..][..self.size.0 * self.row_bytes].as_chunks().0
    }

    pub fn free_mut(&mut self) -> &mut [[u8; 8]] {
        self.free[MARGIN + self.row_bytes..][..self.size.0 * self.row_bytes].as_chunks_mut().0
    }

    /// The cells that have been reached, and not yet left.
    pub fn waiting(&self) -> ReachedCells<'_> {
        let (entries, free) = (&self.entries[self.head..self.tail], self.free().as_flattened());
        ReachedCells { entries, least_steps: self.steps, free }
    }

    pub fn has_free_cells(&self) -> bool {
        self.free.iter().fold(0, |any, free| any | free) != 0
    }

    /// The next few cells, unless there are no more.
    pub fn advance(
        &mut self,
        level: Level,
        neighbourhood: Neighbourhood,
    ) -> Option<ReachedCells<'_>> {
        checkpoint();
        let room = self.batch + 8;
        self.batch = BATCHES.1.min(self.batch + self.batch / 2);
        if self.tail + room > self.entries.len() {
            self.entries.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
            self.entries.resize(self.entries.len().max(2 * self.tail + room), 0);
        }
        let (first, entries) = (self.tail, &mut self.entries[..self.tail + room]);
        self.steps = steps(*entries[self.head..first].first()?, self.steps);
        let (free, offsets) = (&mut self.free[..], self.offsets.first_chunk().expect("begun"));
        let (row_bytes, ends) = (self.row_bytes, (self.head, self.tail));
        let edges = Edges::of(self.size, self.positions, neighbourhood.wrap);
        let plane = (free, row_bytes, edges);
        (self.head, self.tail) = dispatch!(level, simd => {
            let search = match (neighbourhood.is_diagonal(), edges, self.is_regular) {
                (false, None, false) => search::<_, false, false, false>,
                (false, None, true) => search::<_, false, false, true>,
                (false, Some(_), false) => search::<_, false, true, false>,
                (false, Some(_), true) => search::<_, false, true, true>,
                (true, None, _) => search::<_, true, false, false>,
                (true, Some(_), _) => search::<_, true, true, false>,
            };
            search(simd, plane, offsets, entries, ends)
        });
        FastPath::RegularCorridors.count(usize::from(self.is_regular));
        self.is_regular = self.batch == BATCHES.1
            && !neighbourhood.is_diagonal()
            && regular::repeat_their_steps(&self.entries[first..self.tail]);
        let free = &self.free[MARGIN + row_bytes..];
        Some(ReachedCells {
            entries: &self.entries[first..self.tail],
            least_steps: self.steps,
            free,
        })
    }
}

/// Takes entries until there are none or the queue is full. Returns its head and tail.
#[simd]
fn search<S: Simd, const DIAGONAL: bool, const WRAPS: bool, const REGULAR: bool>(
    _: S,
    (free, row_bytes, edges): (&mut [u8], usize, Option<Edges>),
    offsets: &Offsets,
    queue: &mut [u64],
    (mut head, mut tail): (usize, usize),
) -> (usize, usize) {
    // With this known, no index can overflow, and the compiler drops those checks.
    assert!(row_bytes < isize::MAX as usize / 8);
    let (last_tail, edges) = (queue.len() - 8, edges.filter(|_| WRAPS));
    while head < tail && tail <= last_tail {
        let mut entry = queue[head];
        let mut ways = take_neighbours::<DIAGONAL>(free, row_bytes, entry);
        head += 1;
        if head == tail && ways.is_power_of_two() {
            // The only entry is in a corridor. A bet that this runs straight, or turns back the way
            // it ran before, spares each step the wait for the last.
            let (mut ahead, mut offset) = (ways, offsets[ways.trailing_zeros() as usize]);
            let (mut before, mut look_at) = ((ahead, offset), tail + STRAIGHT);
            while tail < last_tail && edges.is_none_or(|it| it.cell(entry).is_none()) {
                if ways != ahead {
                    if ways != before.0 {
                        if !ways.is_power_of_two() {
                            break;
                        }
                        before = (ways, offsets[ways.trailing_zeros() as usize]);
                    }
                    (ahead, offset) = std::mem::replace(&mut before, (ahead, offset));
                    look_at = tail + STRAIGHT;
                }
                if tail == look_at && edges.is_none() {
                    let slots = &mut queue[tail..last_tail - 1];
                    let steps = runs::pass(free, row_bytes, entry, (ahead, offset), slots);
                    entry = entry.wrapping_add(offset.wrapping_mul(steps as u64));
                    tail += steps;
                    look_at = tail + STRAIGHT;
                }
                entry = entry.wrapping_add(offset);
                queue[tail] = entry;
                tail += 1;
                ways = take_neighbours::<DIAGONAL>(free, row_bytes, entry);
            }
            head = tail;
        }
        tail += match REGULAR {
            true => regular::enqueue(entry, ways, offsets, &mut queue[tail..]),
            false => enqueue::<DIAGONAL>(entry, ways, offsets, &mut queue[tail..]),
        };
        if let Some(edges) = &edges {
            tail += edges.cross::<DIAGONAL>(free, row_bytes, entry, &mut queue[tail..]);
        }
    }
    (head, tail)
}

/// Writes an entry's neighbours to the first of eight slots, and returns their number.
#[inline(always)]
fn enqueue<const DIAGONAL: bool>(
    entry: u64,
    mut ways: u32,
    offsets: &Offsets,
    slots: &mut [u64],
) -> usize {
    let (slots, count) = (&mut slots[..8], ways.count_ones() as usize);
    let mut push = |slot: &mut u64| {
        *slot = entry.wrapping_add(offsets[ways.trailing_zeros() as usize]);
        ways &= ways.wrapping_sub(1);
    };
    slots[..2].iter_mut().for_each(&mut push);
    if count > 2 {
        slots[2..4].iter_mut().for_each(&mut push);
        if DIAGONAL && count > 4 {
            slots[4..].iter_mut().for_each(push);
        }
    }
    count
}

/// Clears a cell's free neighbours, and returns them as a 3×3 block of bits.
#[inline(always)]
fn take_neighbours<const DIAGONAL: bool>(free: &mut [u8], row_bytes: usize, entry: u64) -> u32 {
    let (byte, shift) = (bit(entry) / 16 * 2, entry % 16);
    let [beside, middle] = [if DIAGONAL { 0b111 } else { 0b010 }, 0b101u32].map(|it| it << shift);
    let rows = &mut free[byte..][..2 * row_bytes + 4];
    let mut ways = 0;
    for (row, wanted) in [beside, middle, beside].into_iter().enumerate().rev() {
        let window = rows[row * row_bytes..].first_chunk_mut().expect("four bytes");
        let bits = u32::from_le_bytes(*window);
        *window = (bits & !wanted).to_le_bytes();
        ways = 8 * ways + (bits & wanted);
    }
    ways >> shift
}
