//! Breadth-first search from both ends, two steps at a time, for winding four-neighbour maps.
//!
//! In a maze a search is one long chain of dependent steps, so what counts is the time from one
//! cell to the next. A cell's byte of [`Moves`], less the way we came, picks ready-made queue
//! entries: two loads and an addition for two steps, and no branch. Searching from both ends makes
//! two chains that the processor runs side by side.
//!
//! ```text
//! entry:  | cell | level (16 bits) | the byte to leave there | moves not leading back |
//! ```
//!
//! The bytes left behind hold the way in, so a route is read from the meeting point to both ends.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::moves::{CLOSED, MOVES, Moves, OPPOSITE};
use super::planes::is_set;
use crate::cancel::{checkpoint, checkpoint_at};
use crate::grid::{Connectivity, Grid, Position};
use crate::simd::Level;
use crate::sys::prefetch::prefetch;

/// Entries taken between two looks at whether both sides are still going: at first, and at most.
const ROUNDS: (usize, usize) = (32, 1024);

/// The most entries that three add to the queue.
const ROOM: usize = 24;

/// A larger table of moves falls out of the cache, so its rows are asked for ahead of the search.
const CACHED_BYTES: usize = 1 << 19;

const CELL_SHIFT: u32 = 32;
const LEVEL_SHIFT: u32 = 16;
const MARK_SHIFT: u32 = 8;

/// The parts of a closed cell's byte.
const MOVE: u8 = 7;
const FROM_START: u8 = 8;
const FROM_TARGET: u8 = 16;
const SIDES: u8 = FROM_START | FROM_TARGET;

/// The bits of an entry that tell how it came to its cell.
const WAY_IN: u64 = (MOVE as u64) << MARK_SHIFT | 0xff;

#[derive(Default)]
pub(super) struct Corridors {
    pub moves: Moves,
    additions: Additions,
    queue: Vec<u64>,
}

impl Corridors {
    /// Whether the ends are a move apart, an entry can hold any cell, and the table's margins of
    /// four rows are little memory.
    pub fn suits(walls: &Grid, start: Position, target: Position) -> bool {
        let words = walls.words().len();
        start.0.abs_diff(target.0) + start.1.abs_diff(target.1) >= 2
            && words < 1 << 26
            && (walls.rows() >= 16 || words < 1 << 16)
    }

    /// The fewest steps; also appends the route if there are `letters`. The target is open.
    pub fn search(
        &mut self,
        level: Level,
        walls: &Grid,
        start: Position,
        target: Position,
        letters: Option<&mut Vec<u8>>,
    ) -> Option<u64> {
        self.moves.list(level, walls, start, target);
        let (seeds, is_white) = self.seed(walls, start, target);
        let Self { moves, additions, queue } = self;
        let offsets = moves.offsets();
        let (cells, table) = (moves.bytes_mut(), additions.table(offsets));
        let (entry, levels) = dispatch!(level, simd => match cells.len() <= CACHED_BYTES {
            true => meet::<_, false>(simd, cells, 0, table, queue, seeds),
            false => meet::<_, true>(simd, cells, 2 * offsets[1] as usize, table, queue, seeds),
        })?;
        // In each level the start's side goes first, so it meets only the level before.
        let moves = 2 * levels - u64::from(mark(entry) & FROM_START != 0);
        if let Some(letters) = letters {
            self.append_route(walls, start, entry, moves as usize, letters);
        }
        Some(2 * moves + u64::from(is_white))
    }

    /// Queues the start, or its neighbours if it is white, and then the target. Returns the number
    /// of entries, and whether the start is white.
    fn seed(&mut self, walls: &Grid, start: Position, target: Position) -> (usize, bool) {
        self.queue.resize(self.queue.len().max(2 * ROUNDS.1), 0);
        let (mut seeds, is_white) = (0, self.moves.number(start) % 2 == 1);
        let mut push = |cell: Position, side: u8| {
            let index = self.moves.number(cell) as u64 / 2;
            self.queue[seeds] = index << CELL_SHIFT | u64::from(CLOSED | side) << MARK_SHIFT | 0xff;
            seeds += 1;
        };
        match is_white {
            true => walls.neighbours(start, Connectivity::Four).for_each(|at| push(at, FROM_START)),
            false => push(start, FROM_START),
        }
        push(target, FROM_TARGET);
        (seeds, is_white)
    }

    /// Appends the route of so many moves whose sides met at `entry`.
    fn append_route(
        &self,
        walls: &Grid,
        start: Position,
        entry: u64,
        moves: usize,
        letters: &mut Vec<u8>,
    ) {
        const LETTERS: [[u8; 2]; 8] =
            [*b"UU", *b"DD", *b"LL", *b"UL", *b"DL", *b"DR", *b"UR", *b"RR"];
        let (bytes, offsets) = (self.moves.bytes(), self.moves.offsets());
        let (first, start_number) = (letters.len(), self.moves.number(start));
        letters.resize(first + start_number % 2 + 2 * moves, 0);
        let (first_step, pairs) = letters[first..].as_rchunks_mut::<2>();

        // Each side is a cell and the byte that it left there, or would have.
        let meeting = (entry >> CELL_SHIFT) as usize;
        let mut sides = [(meeting, mark(entry)), (meeting, bytes[meeting])];
        if mark(entry) & FROM_TARGET != 0 {
            sides.reverse();
        }
        let retreat = |(cell, byte): &mut (usize, u8)| {
            let way = usize::from(*byte & MOVE);
            *cell = cell.wrapping_add_signed(-offsets[way]);
            *byte = bytes[*cell];
            way
        };
        let [from_start, from_target] = &mut sides;
        let (before, after) = pairs.split_at_mut(moves.div_ceil(2));
        for (index, pair) in before.iter_mut().rev().enumerate() {
            checkpoint_at(index);
            pair[0] = retreat(from_start) as u8;
            if let Some(pair) = after.get_mut(index) {
                pair[0] = OPPOSITE[retreat(from_target)] as u8;
            }
        }

        let pitch = 64 * walls.stride();
        let mut at = start;
        if let [letter] = first_step {
            let is_first = |&cell: &Position| self.moves.number(cell) == 2 * from_start.0;
            at = walls.neighbours(start, Connectivity::Four).find(is_first).expect("a seed");
            *letter = match at.0 == start.0 {
                true => b"LR"[usize::from(at.1 > start.1)],
                false => b"UD"[usize::from(at.0 > start.0)],
            };
        }
        // A move around a corner takes the vertical step first, unless a wall is there.
        let (mut bit, words) = (at.0 * pitch + at.1, walls.words());
        let corners =
            MOVES.map(|(down, right)| (down % 2 * pitch as isize, down * pitch as isize + right));
        for (index, pair) in pairs.iter_mut().enumerate() {
            checkpoint_at(index);
            let way = usize::from(pair[0] & MOVE);
            let (corner, end) = corners[way];
            let is_blocked = is_set(words, bit.wrapping_add_signed(corner));
            *pair = u16::from_le_bytes(LETTERS[way])
                .rotate_left(8 * u32::from(is_blocked))
                .to_le_bytes();
            bit = bit.wrapping_add_signed(end);
        }
    }
}

#[inline(always)]
fn mark(entry: u64) -> u8 {
    (entry >> MARK_SHIFT) as u8
}

#[inline(always)]
fn level(entry: u64) -> u64 {
    u64::from((entry >> LEVEL_SHIFT) as u16)
}

/// For each set of moves, what to add to an entry to get the one that follows by its first move;
/// and the same for its second.
type MoveTable = [[u64; 256]; 2];

/// A [`MoveTable`], which is kept for as long as maps have the same width.
#[derive(Default)]
struct Additions {
    offsets: [isize; 8],
    table: Option<Box<MoveTable>>,
}

impl Additions {
    fn table(&mut self, offsets: [isize; 8]) -> &MoveTable {
        let table = self.table.get_or_insert_with(|| Box::new([[0; 256]; 2]));
        if std::mem::replace(&mut self.offsets, offsets) != offsets {
            for way in (0..8).rev() {
                let way_in = (way as u64) << MARK_SHIFT | u64::from(onward(way));
                let addition = (offsets[way] as u64) << CELL_SHIFT | 1 << LEVEL_SHIFT | way_in;
                for later in (0..256).step_by(2 << way) {
                    let ways = later | 1 << way;
                    (table[0][ways], table[1][ways]) = (addition, table[0][later]);
                }
            }
        }
        table
    }
}

/// The moves that may follow one. The three that point most nearly back end on cells that the cell
/// before has reached in one move.
fn onward(way: usize) -> u8 {
    let (down, right) = MOVES[way];
    let is_onward = |next: usize| down * MOVES[next].0 + right * MOVES[next].1 >= 0;
    (0..8).fold(0, |ways, next| ways | u8::from(is_onward(next)) << next)
}

/// The first entry that finds its cell taken by the other side, and its level.
#[simd]
fn meet<S: Simd, const PREFETCH: bool>(
    _: S,
    cells: &mut [u8],
    four_rows: usize,
    additions: &MoveTable,
    queue: &mut Vec<u64>,
    mut tail: usize,
) -> Option<(u64, u64)> {
    let (mut round, mut levels) = (ROUNDS.0, 0);
    // It has no moves, and leaves the table's last byte open. Taking it is cheaper than a branch.
    let idle = (cells.len() as u64 - 1) << CELL_SHIFT;
    loop {
        checkpoint();
        // With this known, no index can overflow, and the compiler drops those checks.
        assert!(tail <= queue.len() && queue.len() >= ROOM);
        let (entries, mut head) = (&mut queue[..], 0);
        let (last_head, last_tail) = (round.max(tail), entries.len() - ROOM);
        while head + 1 < tail && head < last_head && tail <= last_tail {
            // Three entries are loaded before anything is queued, or each would wait for that.
            let &[first, second, third] = entries[head..].first_chunk().expect("there is room");
            let third = select_unpredictable(head + 2 < tail, third, idle);
            head = tail.min(head + 3);
            if PREFETCH {
                for entry in [first, second, third] {
                    prefetch(cells, ((entry >> CELL_SHIFT) as usize).wrapping_sub(four_rows));
                    prefetch(cells, (entry >> CELL_SHIFT) as usize + four_rows);
                }
            }
            let (slots, mut added) = (&mut entries[tail..][..ROOM], 0);
            let meeting = if take(first, cells, additions, slots, &mut added) {
                first
            } else if take(second, cells, additions, slots, &mut added) {
                second
            } else if take(third, cells, additions, slots, &mut added) {
                third
            } else {
                tail += added;
                continue;
            };
            return Some((meeting, levels + level(meeting)));
        }
        // A side with nothing left to take has filled its part of the map, so there is no route.
        let waiting = &mut entries[head..tail];
        if mark(waiting.iter().fold(0, |sides, entry| sides | entry)) & SIDES != SIDES {
            return None;
        }
        let passed = level(waiting[0]);
        waiting.iter_mut().for_each(|entry| *entry -= passed << LEVEL_SHIFT);
        entries.copy_within(head..tail, 0);
        (tail, levels, round) = (tail - head, levels + passed, ROUNDS.1.min(2 * round));
        queue.resize(queue.len().max(2 * tail + ROOM), 0);
    }
}

/// Closes an entry's cell and queues those that follow it. True if the other side has been there.
#[inline(always)]
fn take(
    entry: u64,
    cells: &mut [u8],
    additions: &MoveTable,
    queue: &mut [u64],
    tail: &mut usize,
) -> bool {
    let cell = &mut cells[(entry >> CELL_SHIFT) as usize];
    let byte = *cell;
    if byte ^ CLOSED <= SIDES | MOVE {
        return byte & !mark(entry) & SIDES != 0;
    }
    *cell = mark(entry);
    let (ways, slots) = (usize::from(byte) & entry as usize, &mut queue[*tail..*tail + 8]);
    let follow =
        |ways: usize| [0, 1].map(|nth| (entry & !WAY_IN).wrapping_add(additions[nth][ways]));
    slots[..2].copy_from_slice(&follow(ways));
    *tail += ways.count_ones() as usize;
    if ways.count_ones() > 2 {
        let mut rest = ways;
        for slots in slots[2..].as_chunks_mut::<2>().0 {
            rest &= rest.wrapping_sub(1);
            rest &= rest.wrapping_sub(1);
            *slots = follow(rest);
        }
    }
    false
}
