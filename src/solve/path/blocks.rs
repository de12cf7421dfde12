//! Breadth-first search on blocks of 8×8 cells, for large maps with room in them.
//!
//! A front crosses a row's word in a cell or two, but a block's in up to eight. So a block is one
//! word here, and a level spreads only the blocks that hold the front.
//!
//! ```text
//! . . . x | y . . .      x: the front. What it spills over its block's edge
//! . . x y | . . . .      is offered to the next block, which may be offered
//! . x y . | . . . .      more from other sides before the level ends.
//! ```

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::planes::Positions;
use crate::cancel::checkpoint;
use crate::fast_paths::FastPath;
use crate::grid::{Connectivity, Grid, Position, ones};
use crate::simd::Level;
use crate::sys::pages::prefer_large_pages;

/// Of a block of 8 by 8 cells in one word, a row to a byte.
pub(super) const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
pub(super) const LAST_COLUMN: u64 = FIRST_COLUMN << 7;
const CORNERS: u64 = 0x8100_0000_0000_0081;

/// Blocks that are handed out together, at least.
const BATCH: usize = 256;

/// What a new cell earns, and a block and a level cost, against the [queue](super::queue).
const A_CELL: usize = 4;
const A_BLOCK: usize = 7;
const A_LEVEL: usize = 6;

/// The cells of a front that stand for all.
const SAMPLE: usize = 64;

/// What may be lost before any gain. For each block of the map, so much more may be saved up.
const FREE_CREDIT: usize = 1024;
const SAVED_A_BLOCK: usize = 4;

#[derive(Clone, Copy, Default)]
struct Block {
    /// Open cells not yet reached. Each byte is a row.
    free: u64,
    /// Those of them that the next level reaches.
    offered: u64,
}

/// A block's cells at one distance.
#[derive(Clone, Copy, Default)]
struct Part {
    block: usize,
    cells: u64,
    steps: u64,
}

#[derive(Default)]
pub(super) struct Blocks {
    /// Row after row, between two margins. A row ends in a column that is never free.
    blocks: Vec<Block>,
    layout: Layout,
    /// The first so many are the blocks that have been offered cells, some more than once.
    due: Vec<usize>,
    due_count: usize,
    parts: Vec<Part>,
    last_level: Range<usize>,
    /// The steps to the cells that are offered.
    steps: u64,
    credit: Option<usize>,
}

#[derive(Clone, Copy, Default)]
struct Layout {
    /// Blocks in a row, which are as many as the bytes in a row of the grid.
    width: usize,
    positions: Positions,
}

impl Layout {
    fn margin(self) -> usize {
        self.width + 1
    }

    /// A cell's block, and its bit there.
    fn place(self, (row, col): Position) -> (usize, u64) {
        (self.margin() + row / 8 * self.width + col / 8, 1 << (row % 8 * 8 + col % 8))
    }

    #[inline(always)]
    fn first_cell(self, block: usize) -> Position {
        let (band, col) = self.positions.get(8 * (block - self.margin()));
        (8 * band, col)
    }
}

/// Cells in order of distance.
#[derive(Clone, Copy)]
pub(super) struct ReachedBlocks<'a> {
    parts: &'a [Part],
    blocks: &'a [Block],
    layout: Layout,
}

impl ReachedBlocks<'_> {
    pub fn most_steps(self) -> u64 {
        self.parts[self.parts.len() - 1].steps
    }

    /// The steps to a cell, if it is among these.
    pub fn steps_to(self, cell: Position) -> Option<u64> {
        let (block, bit) = self.layout.place(cell);
        if self.blocks[block].free & bit != 0 {
            return None;
        }
        Some(self.parts.iter().find(|part| part.block == block && part.cells & bit != 0)?.steps)
    }

    /// Calls `visit(index, steps)` for each cell, with its index in rows of this `pitch`.
    #[inline(always)]
    pub fn for_each(self, pitch: usize, mut visit: impl FnMut(usize, u64)) {
        for &Part { block, cells, steps } in self.parts {
            let (row, col) = self.layout.first_cell(block);
            let first = row * pitch + col;
            ones(cells).for_each(|bit| visit(first + bit / 8 * pitch + bit % 8, steps));
        }
    }
}

impl Blocks {
    /// Whether the first few cells of a front, by their bit and their steps, lie close enough.
    pub fn suit(walls: &Grid, front: impl Iterator<Item = (usize, u64)>) -> bool {
        let positions = Positions::of(walls);
        let block = |(row, col): Position| (row / 8, col / 8);
        let mut parts: Vec<_> =
            front.take(SAMPLE).map(|(bit, steps)| (steps, block(positions.get(bit)))).collect();
        let cells = parts.len();
        parts.sort_unstable();
        parts.dedup();
        A_CELL * cells > A_BLOCK * parts.len() + A_LEVEL
    }

    /// Begins with the cells of `front`, by their bit and their steps. Those rise, by one at most.
    /// `free` are the grid's words with the other cells that it may enter.
    pub fn begin(
        &mut self,
        level: Level,
        (walls, connectivity): (&Grid, Connectivity),
        free: &[[u8; 8]],
        front: impl Iterator<Item = (usize, u64)>,
    ) {
        let (stride, positions) = (walls.stride(), Positions::of(walls));
        let layout @ Layout { width, .. } = Layout { width: 8 * stride, positions };
        self.blocks.clear();
        self.blocks.reserve_exact(walls.rows().div_ceil(8) * width + 2 * layout.margin());
        prefer_large_pages(&mut self.blocks);
        self.blocks.resize(layout.margin(), Block::default());
        for band in free.chunks(8 * stride) {
            checkpoint();
            for word in 0..stride {
                let row =
                    |row| band.get(row * stride + word).map_or(0, |&it| u64::from_le_bytes(it));
                let blocks = transpose_bytes(std::array::from_fn(row));
                self.blocks.extend(blocks.map(|free| Block { free, offered: 0 }));
            }
        }
        self.blocks.resize(self.blocks.len() + layout.margin(), Block::default());
        (self.layout, self.credit) = (layout, Some(FREE_CREDIT));

        // The nearer cells are spread at once, and the others are reached a second time.
        let mut front = front.peekable();
        let nearest = front.peek().map_or(0, |cell| cell.1);
        self.parts.clear();
        self.due.clear();
        for (bit, steps) in front {
            let (block, cells) = layout.place(positions.get(bit));
            if steps == nearest {
                self.parts.push(Part { block, cells, steps });
            } else {
                self.blocks[block].free |= cells;
                self.blocks[block].offered |= cells;
                self.due.push(block);
            }
        }
        let Self { blocks, due, parts, .. } = self;
        let count = due.len();
        self.due_count = dispatch!(level, _simd => match connectivity {
            Connectivity::Four => spread::<false>(blocks, width, parts, due, count),
            Connectivity::Eight => spread::<true>(blocks, width, parts, due, count),
        });
        self.steps = nearest + 1;
    }

    /// False once a queue would be faster.
    pub fn pays(&self) -> bool {
        self.credit.is_some()
    }

    /// The next few levels, unless there are no more.
    pub fn advance(
        &mut self,
        level: Level,
        connectivity: Connectivity,
    ) -> Option<ReachedBlocks<'_>> {
        checkpoint();
        let count = dispatch!(level, simd => match connectivity {
            Connectivity::Four => advance::<_, false>(simd, self),
            Connectivity::Eight => advance::<_, true>(simd, self),
        });
        FastPath::Blocks.count(count);
        let (parts, blocks, layout) = (&self.parts[..count], &self.blocks[..], self.layout);
        (count > 0).then_some(ReachedBlocks { parts, blocks, layout })
    }

    /// The steps to the last level, and its cells by their bit, after an [advance](Self::advance).
    pub fn front(&self) -> (u64, impl Iterator<Item = usize>) {
        let (layout, pitch) = (self.layout, 8 * self.layout.width);
        let cells = self.parts[self.last_level.clone()].iter().flat_map(move |part| {
            let (row, col) = layout.first_cell(part.block);
            ones(part.cells).map(move |bit| (row + bit / 8) * pitch + col + bit % 8)
        });
        (self.steps - 1, cells)
    }

    /// Writes the cells that have not been reached as the grid's words.
    pub fn write_free(&self, free: &mut [[u8; 8]]) {
        let Layout { width, .. } = self.layout;
        let (bands, stride) = (self.blocks[self.layout.margin()..].chunks(width), width / 8);
        for (band, blocks) in free.chunks_mut(8 * stride).zip(bands) {
            for (word, blocks) in blocks.as_chunks::<8>().0.iter().enumerate() {
                let rows = transpose_bytes(blocks.map(|block| block.free));
                let places = band[word..].iter_mut().step_by(stride);
                places.zip(rows).for_each(|(place, row)| *place = row.to_le_bytes());
            }
        }
    }

    pub fn has_free_cells(&self) -> bool {
        self.blocks.iter().any(|block| block.free != 0)
    }
}

/// Makes eight rows' words eight blocks, and back.
#[inline(always)]
fn transpose_bytes(mut words: [u64; 8]) -> [u64; 8] {
    for (apart, low) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0x0000_ffff_0000_ffff), (4, 0xffff_ffff)] {
        for first in 0..8 {
            if first & apart == 0 {
                let differing = (words[first] >> (8 * apart) ^ words[first + apart]) & low;
                words[first] ^= differing << (8 * apart);
                words[first + apart] ^= differing;
            }
        }
    }
    words
}

/// Writes whole levels to the parts, and returns the number of those.
#[simd]
fn advance<S: Simd, const DIAGONAL: bool>(_: S, search: &mut Blocks) -> usize {
    let Blocks { blocks, layout, due, due_count, parts, last_level, steps, credit } = search;
    let (blocks, first_steps) = (&mut blocks[..], *steps);
    let (mut count, mut gained) = (0, 0);
    while count < BATCH && *due_count > 0 {
        if parts.len() < count + *due_count {
            parts.resize(2 * (count + *due_count), Part::default());
        }
        let (first, parts, reached) = (count, &mut parts[..], *steps);
        for &block in &due[..*due_count] {
            let Block { free, offered: cells } = blocks[block];
            blocks[block] = Block { free: free ^ cells, offered: 0 };
            parts[count] = Part { block, cells, steps: reached };
            count += usize::from(cells != 0);
            gained += cells.count_ones() as usize;
        }
        *due_count = spread::<DIAGONAL>(blocks, layout.width, &parts[first..count], due, 0);
        (*last_level, *steps) = (first..count, reached + 1);
    }
    let spent = A_BLOCK * count + A_LEVEL * (*steps - first_steps) as usize;
    let left = credit.and_then(|credit| (credit + A_CELL * gained).checked_sub(spent));
    *credit = left.map(|left| left.min(FREE_CREDIT + SAVED_A_BLOCK * blocks.len()));
    count
}

/// Offers each block its free cells beside the front, and adds it to the `count` that are due.
/// Returns their number.
#[inline(always)]
fn spread<const DIAGONAL: bool>(
    blocks: &mut [Block],
    width: usize,
    front: &[Part],
    due: &mut Vec<usize>,
    mut count: usize,
) -> usize {
    // With this known, no index can overflow, and the compiler drops those checks.
    assert!((1..isize::MAX as usize / 64).contains(&width));
    // Room for all that a long front might add would mostly stay unused.
    for some in front.chunks(BATCH) {
        due.resize(due.len().max(count + 9 * some.len() + 16), 0);
        let due = &mut due[..];
        for &Part { block, cells, .. } in some {
            let corner = block - width - 1;
            let around = &mut blocks[corner..][..2 * width + 3];
            let (slots, mut added) = (&mut due[count..][..16], 0);
            let mut offer = |row: usize, col: usize, cells: u64| {
                let block = &mut around[row * width + col];
                let cells = cells & block.free;
                block.offered |= cells;
                slots[added] = corner + row * width + col;
                added += usize::from(cells != 0);
            };
            let sideways = cells | (cells & !LAST_COLUMN) << 1 | (cells & !FIRST_COLUMN) >> 1;
            let (left, right) = ((cells & FIRST_COLUMN) << 7, (cells & LAST_COLUMN) >> 7);
            let upright = if DIAGONAL { sideways } else { cells };
            let smear = |cells: u64| if DIAGONAL { cells | cells << 8 | cells >> 8 } else { cells };
            offer(0, 1, upright << 56);
            offer(1, 0, smear(left));
            offer(1, 1, sideways | upright << 8 | upright >> 8);
            offer(1, 2, smear(right));
            offer(2, 1, upright >> 56);
            if DIAGONAL && cells & CORNERS != 0 {
                offer(0, 0, left << 56);
                offer(0, 2, right << 56);
                offer(2, 0, left >> 56);
                offer(2, 2, right >> 56);
            }
            count += added;
        }
    }
    count
}
