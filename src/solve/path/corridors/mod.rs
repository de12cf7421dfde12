//! Breadth-first search from both ends, two steps at a time, for winding four-neighbour maps.
//!
//! In a maze a search is one long chain of dependent steps, so what counts is the time from one
//! cell to the next. A cell's byte of [`Moves`], less the way we came, picks ready-made queue
//! entries: two loads and an addition for two steps, and no branch. Searching from both ends makes
//! two chains that the processor runs side by side.
//!
//! The bytes left behind hold the way in, so a route is read from the meeting point to both ends.
//! In a giant maze whose route is not wanted, the sides first go most of the way [`apart`].

mod apart;
mod entry;

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use self::apart::{Maze, approach};
use self::entry::{
    AT_ONCE, Additions, FROM_START, FROM_TARGET, LEVEL_SHIFT, MOST_FOLLOWERS, MOVE, MoveTable,
    ROOM, SIDES, cell, enqueue, idle, is_closed, is_met, level, mark, prefetch_rows, seed,
};
use super::moves::{MOVES, Moves, OPPOSITE};
use super::planes::is_set;
use crate::cancel::{checkpoint, checkpoint_at};
use crate::grid::{Connectivity, Grid, Position};
use crate::simd::Level;
use crate::sys::atomic::as_atomic;

/// Entries taken between two looks at whether both sides are still going: at first, and at most.
const ROUNDS: (usize, usize) = (32, 1024);

/// A larger table of moves falls out of the cache, so its rows are asked for ahead of the search.
const CACHED_BYTES: usize = 1 << 19;

/// A map with so large a table is mostly solved alone, and leaves a thread free for each side.
const GIANT_BYTES: usize = 32 << 20;
const LEVELS_A_ROUND: u64 = 256;

#[derive(Default)]
pub(super) struct Corridors {
    pub moves: Moves,
    /// The levels in a round of the sides [`apart`]; `None` leaves those to giant maps.
    pub round: Option<u64>,
    additions: Additions,
    /// The cells from which the start's and the target's side set out.
    fronts: [Vec<usize>; 2],
    queue: Vec<u64>,
}

impl Corridors {
    /// Whether the ends are a move apart, an entry can hold any cell, and the table's margins of
    /// four rows at most double it.
    pub fn suits(walls: &Grid, start: Position, target: Position) -> bool {
        let words = walls.words().len();
        start.0.abs_diff(target.0) + start.1.abs_diff(target.1) >= 2
            && words < 1 << 26
            && (walls.rows() >= 4 || words < 1 << 16)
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
        let is_white = self.moves.number(start) % 2 == 1;
        let index = |cell: Position| self.moves.number(cell) / 2;
        self.fronts.iter_mut().for_each(Vec::clear);
        match is_white {
            true => self.fronts[0].extend(walls.neighbours(start, Connectivity::Four).map(index)),
            false => self.fronts[0].push(index(start)),
        }
        self.fronts[1].push(index(target));

        let Self { moves, round, additions, fronts, queue } = self;
        let (offsets, is_shared) = (moves.offsets(), moves.is_shared);
        let (cells, additions) = (moves.bytes_mut(), additions.table(offsets));
        let two_rows = offsets[1] as usize;
        let is_giant = is_shared && cells.len() >= GIANT_BYTES && rayon::current_num_threads() > 1;
        // A route needs the marks of both sides.
        let round = round.or(is_giant.then_some(LEVELS_A_ROUND)).filter(|_| letters.is_none());
        let maze = Maze { cells: as_atomic(cells), two_rows, additions };
        let saved = round.map_or(0, |levels| approach(level, maze, levels, fronts));
        let seeds = fronts[0].len() + fronts[1].len();
        queue.resize(queue.len().max(2 * ROUNDS.1).max(2 * seeds + ROOM), 0);
        let (near, far) = queue.split_at_mut(fronts[0].len());
        for (slots, front, side) in [(near, &fronts[0], FROM_START), (far, &fronts[1], FROM_TARGET)]
        {
            slots.iter_mut().zip(front).for_each(|(slot, &cell)| *slot = seed(cell, side));
        }
        let (entry, levels) = dispatch!(level, simd => match cells.len() <= CACHED_BYTES {
            true => meet::<_, false>(simd, cells, 0, additions, queue, seeds),
            false => meet::<_, true>(simd, cells, two_rows, additions, queue, seeds),
        })?;
        // In each level the start's side goes first, so it meets only the level before.
        let moves = saved + 2 * levels - u64::from(mark(entry) & FROM_START != 0);
        if let Some(letters) = letters {
            self.append_route(walls, start, entry, moves as usize, letters);
        }
        Some(2 * moves + u64::from(is_white))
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
        let meeting = cell(entry);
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

/// The first entry that finds its cell taken by the other side, and its level.
#[simd]
fn meet<S: Simd, const PREFETCH: bool>(
    _: S,
    cells: &mut [u8],
    two_rows: usize,
    additions: &MoveTable,
    queue: &mut Vec<u64>,
    mut tail: usize,
) -> Option<(u64, u64)> {
    let (mut round, mut levels) = (ROUNDS.0, 0);
    // It has no moves, and leaves the table's last byte open. Taking it is cheaper than a branch.
    let idle = idle(cells.len() - 1);
    loop {
        checkpoint();
        // With this known, no index can overflow, and the compiler drops those checks.
        assert!(tail <= queue.len() && queue.len() >= ROOM);
        let (entries, mut head) = (&mut queue[..], 0);
        let (last_head, last_tail) = (round.max(tail), entries.len() - ROOM);
        while head + 1 < tail && head < last_head && tail <= last_tail {
            let &[first, second, third] = entries[head..].first_chunk().expect("there is room");
            let third = select_unpredictable(head + 2 < tail, third, idle);
            head = tail.min(head + AT_ONCE);
            if PREFETCH {
                for entry in [first, second, third] {
                    prefetch_rows(cells, entry, two_rows);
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
    let byte = cells[cell(entry)];
    if is_closed(byte) {
        return is_met(entry, byte);
    }
    cells[cell(entry)] = mark(entry);
    *tail += enqueue(entry, byte, additions, &mut queue[*tail..*tail + MOST_FOLLOWERS]);
    false
}
