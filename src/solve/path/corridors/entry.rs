//! An entry of the search's queue, and those that follow it.
//!
//! ```text
//! entry:  | cell | level (16 bits) | the byte to leave there | moves not leading back |
//! ```

use crate::solve::path::moves::{CLOSED, MOVES};
use crate::sys::prefetch::prefetch;

pub(super) const MOST_FOLLOWERS: usize = 8;

/// Entries that are loaded before anything is queued, or each would wait for that.
pub(super) const AT_ONCE: usize = 3;
pub(super) const ROOM: usize = AT_ONCE * MOST_FOLLOWERS;

/// Memory takes about as long as the search does for so many rows.
const ROWS_AHEAD: usize = 8;

const CELL_SHIFT: u32 = 32;
pub(super) const LEVEL_SHIFT: u32 = 16;
const MARK_SHIFT: u32 = 8;

/// The parts of a closed cell's byte.
pub(super) const MOVE: u8 = 7;
pub(super) const FROM_START: u8 = 8;
pub(super) const FROM_TARGET: u8 = 16;
pub(super) const SIDES: u8 = FROM_START | FROM_TARGET;

/// The bits of an entry that tell how it came to its cell.
const WAY_IN: u64 = (MOVE as u64) << MARK_SHIFT | 0xff;

/// An entry at level 0, from which every move may follow.
#[inline(always)]
pub(super) fn seed(cell: usize, side: u8) -> u64 {
    (cell as u64) << CELL_SHIFT | u64::from(CLOSED | side) << MARK_SHIFT | 0xff
}

/// An entry without moves, which leaves its cell's byte 0.
#[inline(always)]
pub(super) fn idle(cell: usize) -> u64 {
    (cell as u64) << CELL_SHIFT
}

#[inline(always)]
pub(super) fn cell(entry: u64) -> usize {
    (entry >> CELL_SHIFT) as usize
}

#[inline(always)]
pub(super) fn is_closed(byte: u8) -> bool {
    byte ^ CLOSED <= SIDES | MOVE
}

/// Whether the other side has closed an entry's cell, which holds this closed `byte`.
#[inline(always)]
pub(super) fn is_met(entry: u64, byte: u8) -> bool {
    byte & !mark(entry) & SIDES != 0
}

#[inline(always)]
pub(super) fn prefetch_rows<Byte>(cells: &[Byte], entry: u64, two_rows: usize) {
    prefetch(cells, cell(entry).wrapping_sub(ROWS_AHEAD / 2 * two_rows));
    prefetch(cells, cell(entry) + ROWS_AHEAD / 2 * two_rows);
}

/// Writes those that follow an entry whose cell has these `moves`, and returns their number.
#[inline(always)]
pub(super) fn enqueue(entry: u64, moves: u8, additions: &MoveTable, slots: &mut [u64]) -> usize {
    let (ways, slots) = (usize::from(moves) & entry as usize, &mut slots[..MOST_FOLLOWERS]);
    let follow =
        |ways: usize| [0, 1].map(|nth| (entry & !WAY_IN).wrapping_add(additions[nth][ways]));
    slots[..2].copy_from_slice(&follow(ways));
    if ways.count_ones() > 2 {
        let mut rest = ways;
        for slots in slots[2..].as_chunks_mut::<2>().0 {
            rest &= rest.wrapping_sub(1);
            rest &= rest.wrapping_sub(1);
            *slots = follow(rest);
        }
    }
    ways.count_ones() as usize
}

#[inline(always)]
pub(super) fn mark(entry: u64) -> u8 {
    (entry >> MARK_SHIFT) as u8
}

#[inline(always)]
pub(super) fn level(entry: u64) -> u64 {
    u64::from((entry >> LEVEL_SHIFT) as u16)
}

/// For each set of moves, what to add to an entry to get the one that follows by its first move;
/// and the same for its second.
pub(super) type MoveTable = [[u64; 256]; 2];

/// A [`MoveTable`], which is kept for as long as maps have the same width.
#[derive(Default)]
pub(super) struct Additions {
    offsets: [isize; 8],
    table: Option<Box<MoveTable>>,
}

impl Additions {
    pub fn table(&mut self, offsets: [isize; 8]) -> &MoveTable {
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
