//! Bringing the two sides close to each other, with a thread for each.
//!
//! A side goes on in rounds of so many levels until it finds a mark of the other. Near the meeting
//! both may close the same cell unaware, but not two cells that lie a round apart on a shortest route:
//! each would have closed its first, passed a fence, and missed the other's mark on its second. So
//! once each side has taken back its last round and the whole one before it, they have not crossed,
//! and one thread can find the exact meeting from there.
//!
//! ```text
//! start ──|──|──|──|─>
//!                  <──|──|──|── target
//!               ^        ^      the fronts to go on from
//! ```

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, fence};

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::entry::{
    AT_ONCE, FROM_START, FROM_TARGET, MoveTable, ROOM, cell, enqueue, idle, is_closed, is_met,
    level, mark, prefetch_rows, seed,
};
use crate::cancel::checkpoint;
use crate::fast_paths::FastPath;
use crate::simd::Level;
use crate::solve::path::moves::IDLE_BYTES;

/// The most entries in a round. A side whose front is too wide for that gives up.
const ENTRIES: usize = 1 << 17;

/// The table of moves, and what leads from entry to entry in it.
#[derive(Clone, Copy)]
pub(super) struct Maze<'a> {
    pub cells: &'a [AtomicU8],
    pub two_rows: usize,
    pub additions: &'a MoveTable,
}

struct Round {
    /// The front that it began with, the entries that followed, and from `head` on the next front.
    queue: Vec<u64>,
    /// What each entry before `head` found in its cell.
    found: Vec<u8>,
    front: usize,
    head: usize,
    tail: usize,
}

struct Side {
    mark: u8,
    idle: u64,
    /// The last round and the one before it, each at the parity of its number.
    rounds: [Round; 2],
    begun: usize,
}

/// Replaces the start's and the target's front by later ones, and returns the moves that this saves.
/// A round has so many `levels`, at least two.
pub(super) fn approach(level: Level, maze: Maze, levels: u64, fronts: &mut [Vec<usize>; 2]) -> u64 {
    // The idle cells lie a cache line apart.
    let mut near = Side::new(&fronts[0], FROM_START, maze.cells.len() - 1);
    let mut far = Side::new(&fronts[1], FROM_TARGET, maze.cells.len() - IDLE_BYTES);
    let has_ended = AtomicBool::new(false);
    let run = |side: &mut Side| {
        while !has_ended.load(Relaxed) {
            if !side.advance(level, maze, levels) {
                has_ended.store(true, Relaxed);
            }
        }
    };
    // Both ends are marked first, so that neither side can run past the other's.
    if near.advance(level, maze, levels) & far.advance(level, maze, levels) {
        rayon::join(|| run(&mut near), || run(&mut far));
    }
    let rounds = near.retreat(maze, &mut fronts[0]) + far.retreat(maze, &mut fronts[1]);
    FastPath::SidesApart.count(rounds);
    rounds as u64 * levels
}

impl Side {
    fn new(front: &[usize], mark: u8, idle_cell: usize) -> Self {
        let mut rounds = [(); 2].map(|()| Round {
            queue: vec![0; ENTRIES],
            found: vec![0; ENTRIES],
            front: 0,
            head: 0,
            tail: 0,
        });
        rounds[1].begin(front.iter().copied(), mark);
        Self { mark, idle: idle(idle_cell), rounds, begun: 0 }
    }

    /// Returns whether the round was whole.
    fn advance(&mut self, level: Level, maze: Maze, levels: u64) -> bool {
        checkpoint();
        let [round, last] =
            self.rounds.get_disjoint_mut([0, 1].map(|it| (self.begun + it) % 2)).expect("two");
        round.begin(last.queue[last.head..last.tail].iter().map(|&entry| cell(entry)), self.mark);
        self.begun += 1;
        // A queue holds two levels at most, so only the last level must go one by one.
        let is_whole = dispatch!(level, simd => {
            take::<_, AT_ONCE>(simd, maze, levels - 1, self.idle, round)
                && take::<_, 1>(simd, maze, levels, self.idle, round)
        });
        fence(SeqCst);
        is_whole
    }

    /// Opens the cells of the last two rounds again, of which one at least was whole unless it is the
    /// first. Gives the front before them, and returns the rounds that are left.
    fn retreat(&self, maze: Maze, front: &mut Vec<usize>) -> usize {
        for round in &self.rounds {
            for (&entry, &byte) in round.queue[..round.head].iter().zip(&round.found) {
                if !is_closed(byte) {
                    maze.cells[cell(entry)].store(byte, Relaxed);
                }
            }
        }
        let left = self.begun.saturating_sub(2);
        let round = &self.rounds[left % 2];
        *front = round.queue[..round.front].iter().map(|&entry| cell(entry)).collect();
        left
    }
}

impl Round {
    fn begin(&mut self, front: impl ExactSizeIterator<Item = usize>, mark: u8) {
        (self.front, self.head, self.tail) = (front.len(), 0, front.len());
        self.queue.iter_mut().zip(front).for_each(|(slot, cell)| *slot = seed(cell, mark));
    }
}

/// Takes `N` entries at a time, until the first of them has the level `until`. False if it has met the
/// other side, or has no front left, or no room.
#[inline(never)]
#[simd]
fn take<S: Simd, const N: usize>(
    _: S,
    maze: Maze,
    until: u64,
    idle: u64,
    round: &mut Round,
) -> bool {
    let Maze { cells, two_rows, additions } = maze;
    let (queue, found) = (&mut round.queue[..ENTRIES], &mut round.found[..ENTRIES]);
    let (mut head, mut tail, mut has_met) = (round.head, round.tail, false);
    while head < tail && tail <= ENTRIES - ROOM && level(queue[head]) < until && !has_met {
        let (mut entries, found) = ([queue[head]; N], &mut found[head..][..N]);
        for at in 1..N {
            entries[at] = select_unpredictable(head + at < tail, queue[head + at], idle);
        }
        head = tail.min(head + N);
        entries.iter().for_each(|&entry| prefetch_rows(cells, entry, two_rows));
        let (slots, mut added) = (&mut queue[tail..][..ROOM], 0);
        for (entry, found) in entries.into_iter().zip(found) {
            let byte = cells[cell(entry)].load(Relaxed);
            *found = byte;
            if is_closed(byte) {
                has_met |= is_met(entry, byte);
            } else {
                cells[cell(entry)].store(mark(entry), Relaxed);
                added += enqueue(entry, byte, additions, &mut slots[added..]);
            }
        }
        tail += added;
    }
    (round.head, round.tail) = (head, tail);
    !has_met && head < tail && level(queue[head]) >= until
}
