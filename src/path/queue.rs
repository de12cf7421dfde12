//! Breadth-first search on bits, with hardly a branch that depends on the map.
//!
//! A cell takes all its free neighbours out of the bit plane at once, writes two entries to the
//! queue whether it has them or not, and moves the queue's end on by the number it has. In a maze,
//! where each turn is a surprise, that beats asking about each neighbour.

use bitvec::vec::BitVec;
use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::map::Map;
use crate::sys::pages::prefer_large_pages;

/// The queue's first length. It slides back when it reaches the end, and grows only if it is full.
const QUEUE_LENGTH: usize = 1 << 11;

/// Clear bytes before and after the plane, for windows that overhang it.
const MARGIN: usize = 8;

#[derive(Default)]
pub(super) struct Search {
    /// Open cells not yet queued: the map's rows between two clear ones, in bytes so that a window
    /// can begin anywhere.
    free: BitVec<u8>,
    queue: Vec<usize>,
}

impl Search {
    /// The start is not a target.
    #[inline(always)]
    pub fn steps<S: Simd, const DIAGONAL: bool>(&mut self, simd: S, map: &Map) -> Option<u64> {
        let (row_bytes, pitch) = (map.grid.stride() * 8, map.grid.stride() * 64);
        let mut bytes = std::mem::take(&mut self.free).into_vec();
        bytes.clear();
        let length = 2 * MARGIN + (map.grid.rows() + 2) * row_bytes;
        bytes.reserve_exact(length);
        prefer_large_pages(&mut bytes);
        bytes.resize(length, 0);
        let rows = bytes[MARGIN + row_bytes..].chunks_exact_mut(row_bytes);
        for (free, walls) in rows.zip(map.grid.words().chunks_exact(map.grid.stride())) {
            let free = free.as_chunks_mut::<8>().0;
            for (free, wall) in free.iter_mut().zip(walls) {
                *free = (!wall).to_le_bytes();
            }
            free[walls.len() - 1] =
                (!walls[walls.len() - 1] & map.grid.last_word_mask()).to_le_bytes();
        }
        self.free = BitVec::from_vec(bytes);

        // The queue knows a cell by its upper left neighbour, where its window begins.
        let origin = 8 * MARGIN - 1;
        let start = origin + map.start.0 * pitch + map.start.1;
        self.free.set(start + pitch + 1, false);
        self.queue.resize(self.queue.len().max(QUEUE_LENGTH), 0);
        self.queue[0] = start;
        let (free, queue) = (self.free.as_raw_mut_slice(), &mut self.queue);
        if let Some((row, col)) = map.targets.only() {
            let target = origin + row * pitch + col;
            search::<S, DIAGONAL>(simd, free, row_bytes, queue, |cell| cell == target)
        } else {
            let targets = map.targets.plane();
            let is_target = |cell: usize| {
                let bit = cell - origin;
                targets.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
            };
            search::<S, DIAGONAL>(simd, free, row_bytes, queue, is_target)
        }
    }
}

/// From a cell to each of the 3×3 around it. The rest are for a spare entry.
type Offsets = [usize; 33];

#[simd]
fn search<S: Simd, const DIAGONAL: bool>(
    _: S,
    free: &mut [u8],
    row_bytes: usize,
    queue: &mut Vec<usize>,
    is_target: impl Fn(usize) -> bool,
) -> Option<u64> {
    // With this known, no index can overflow, and the compiler drops those checks.
    assert!(row_bytes < isize::MAX as usize / 8);
    let pitch = 8 * row_bytes;
    let offsets: Offsets =
        std::array::from_fn(|way| (way / 3 * pitch + way % 3).wrapping_sub(pitch + 1));
    let (mut head, mut tail, mut level_end, mut steps) = (0, 1, 1, 0);
    loop {
        if tail + 8 > queue.len() {
            queue.copy_within(head..tail, 0);
            (head, tail, level_end) = (0, tail - head, level_end - head);
            queue.resize(queue.len().max(2 * tail + 8), 0);
        }
        let cells = &mut queue[..];
        if head == tail {
            return None;
        } else if head + 1 == tail {
            steps += u64::from(head == level_end);
            let ways;
            (cells[head], ways, steps) =
                walk::<DIAGONAL>(free, row_bytes, &offsets, &is_target, cells[head], steps);
            if is_target(cells[head]) {
                return Some(steps);
            }
            (head, level_end) = (tail, tail);
            tail += enqueue::<DIAGONAL>(cells[head - 1], ways, &offsets, &mut cells[tail..]);
        }
        while head + 1 < tail && tail + 8 <= cells.len() {
            let is_next_level = head == level_end;
            steps += u64::from(is_next_level);
            level_end = std::hint::select_unpredictable(is_next_level, tail, level_end);
            let cell = cells[head];
            head += 1;
            if is_target(cell) {
                return Some(steps);
            }
            let ways = take_neighbours::<DIAGONAL>(free, row_bytes, cell);
            tail += enqueue::<DIAGONAL>(cell, ways, &offsets, &mut cells[tail..]);
        }
    }
}

/// Takes the only cell in the queue, and follows its corridor for as long as that runs straight.
/// Betting on that spares each step the wait for the last. Returns the cell at which it stops, which
/// may be a target, with its ways and steps.
#[inline(always)]
fn walk<const DIAGONAL: bool>(
    free: &mut [u8],
    row_bytes: usize,
    offsets: &Offsets,
    is_target: impl Fn(usize) -> bool,
    mut cell: usize,
    mut steps: u64,
) -> (usize, u32, u64) {
    let ahead = take_neighbours::<DIAGONAL>(free, row_bytes, cell);
    let (mut ways, offset) = (ahead, offsets[ahead.trailing_zeros() as usize]);
    while ahead.is_power_of_two() && ways == ahead && !is_target(cell) {
        (cell, steps) = (cell.wrapping_add(offset), steps + 1);
        ways = take_neighbours::<DIAGONAL>(free, row_bytes, cell);
    }
    (cell, ways, steps)
}

/// Writes a cell's neighbours to the first of eight slots, and returns their number.
#[inline(always)]
fn enqueue<const DIAGONAL: bool>(
    cell: usize,
    mut ways: u32,
    offsets: &Offsets,
    slots: &mut [usize],
) -> usize {
    let (slots, count) = (&mut slots[..8], ways.count_ones() as usize);
    let mut push = |slot: &mut usize| {
        *slot = cell.wrapping_add(offsets[ways.trailing_zeros() as usize]);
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
fn take_neighbours<const DIAGONAL: bool>(free: &mut [u8], row_bytes: usize, cell: usize) -> u32 {
    let (byte, shift) = (cell / 16 * 2, cell % 16);
    let beside = if DIAGONAL { 0b111 } else { 0b010 };
    let mut ways = 0;
    for (row, wanted) in [beside, 0b101u32, beside].into_iter().enumerate() {
        let at = byte + row * row_bytes;
        let window = free[at..at + 4].first_chunk_mut().expect("four bytes");
        let bits = u32::from_le_bytes(*window);
        *window = (bits & !(wanted << shift)).to_le_bytes();
        ways |= (bits >> shift & wanted) << (3 * row);
    }
    ways
}
