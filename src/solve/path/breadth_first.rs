//! The cells that some starts reach, in order of distance: by the [wavefront](super::wavefront) for
//! as long as that pays, and from there by the [queue](super::queue). In a large map, that hands a
//! long front on to [blocks](super::blocks), and takes it back if they do not pay. Only the queue
//! takes edges that wrap.

use std::convert::Infallible;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::blocks::{Blocks, ReachedBlocks};
use super::letters::{Remainders, walk_back, walk_back_wrapped};
use super::planes::{Planes, is_set};
use super::queue::{Queue, ReachedCells};
use super::wavefront::Wavefront;
use crate::grid::{Grid, Map, Neighbourhood, Position, Wrap, ones};
use crate::simd::Level;

/// Newly reached cells. A cell is known by its bit in the grid's words.
#[derive(Clone, Copy)]
pub(crate) enum Reached<'a, Blocks = Infallible> {
    /// All cells at one distance, as the grid's words from `first` on.
    Front {
        steps: u64,
        first: usize,
        words: &'a [u64],
    },
    Cells(ReachedCells<'a>),
    Blocks(Blocks),
}

pub(super) type AnyReached<'a> = Reached<'a, ReachedBlocks<'a>>;

/// In rows of more words, blocks are faster than the wavefront.
const WIDEST_FOR_THE_WAVEFRONT: usize = 8;

/// In a map of fewer words, changing to blocks costs more than it could gain.
const LEAST_WORDS_FOR_BLOCKS: usize = 512;

/// The cells that the queue takes between two looks at whether blocks would pay.
const CELLS_A_LOOK: usize = 8192;

/// Changing to blocks and back costs about a cell's time for each word. So the queue first takes
/// half as many cells, and before each further try this many times more.
const PATIENCE: usize = 4;

/// Which search a map was left to.
#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Wavefront,
    Queue,
    Blocks,
}

/// What becomes of the cells that are reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// Their order and grouping count, since `gen`'s bytes depend on those.
    InOrder,
    LookedAt,
    /// Each front is stored, which makes the wavefront dearer.
    Kept,
}

/// The bits that are set in the grid's words from `first` on.
pub(crate) fn bits(first: usize, words: &[u64]) -> impl Iterator<Item = usize> {
    (first..).zip(words).flat_map(|(index, &word)| ones(word).map(move |bit| 64 * index + bit))
}

pub(crate) struct BreadthFirst {
    pub(super) neighbourhood: Neighbourhood,
    level: Level,
    wavefront: Wavefront,
    queue: Queue,
    blocks: Blocks,
    /// Where the last search ended.
    stage: Stage,
}

impl BreadthFirst {
    pub fn new(neighbourhood: impl Into<Neighbourhood>, level: Level) -> Self {
        let (wavefront, queue, blocks, stage) = Default::default();
        Self { neighbourhood: neighbourhood.into(), level, wavefront, queue, blocks, stage }
    }

    /// Shows `visit` all that `start` reaches, but for itself, until `visit` returns something.
    pub fn explore<T>(
        &mut self,
        walls: &Grid,
        start: Position,
        mut visit: impl FnMut(Reached) -> Option<T>,
    ) -> Option<T> {
        self.search(walls, [start].into_iter(), Use::InOrder, |reached| match reached {
            Reached::Front { steps, first, words } => visit(Reached::Front { steps, first, words }),
            Reached::Cells(cells) => visit(Reached::Cells(cells)),
            Reached::Blocks(_) => unreachable!("blocks keep no order"),
        })
    }

    /// Like [`Self::explore`] from any starts, in reading order, in a map that has a cell.
    /// A cell may be shown twice, with the same steps.
    pub(super) fn search<T>(
        &mut self,
        walls: &Grid,
        starts: impl Iterator<Item = Position>,
        usage: Use,
        mut visit: impl FnMut(AnyReached) -> Option<T>,
    ) -> Option<T> {
        let Self { neighbourhood, level, wavefront, queue, blocks, stage } = self;
        let starts = starts.map(|(row, col)| row * 64 * walls.stride() + col);
        *stage = Stage::Wavefront;
        if neighbourhood.wrap == Wrap::None
            && Wavefront::suits(walls)
            && (usage == Use::InOrder || walls.stride() <= WIDEST_FOR_THE_WAVEFRONT)
        {
            wavefront.begin(walls, starts, usage == Use::Kept);
            while wavefront.pays() {
                if !wavefront.advance(*level, neighbourhood.connectivity) {
                    return None;
                }
                let (steps, first, words) = wavefront.front();
                if let found @ Some(_) = visit(Reached::Front { steps, first, words }) {
                    return found;
                }
            }
            let (steps, first, words) = wavefront.front();
            queue.begin(walls, Some(wavefront.free()), bits(first, words), steps);
        } else {
            queue.begin(walls, None, starts, 0);
        }
        let (level, connectivity, words) =
            (*level, neighbourhood.connectivity, walls.words().len());
        let may_change = usage != Use::InOrder
            && neighbourhood.wrap == Wrap::None
            && words >= LEAST_WORDS_FOR_BLOCKS;
        let (mut taken, mut next_try) = (0, if may_change { words / 2 } else { usize::MAX });
        loop {
            *stage = Stage::Queue;
            loop {
                if taken >= next_try {
                    if Blocks::suit(walls, queue.waiting().iter()) {
                        break;
                    }
                    next_try = taken + CELLS_A_LOOK;
                }
                let cells = queue.advance(level, *neighbourhood)?;
                taken += cells.count();
                if let found @ Some(_) = visit(Reached::Cells(cells)) {
                    return found;
                }
            }
            (*stage, next_try) = (Stage::Blocks, PATIENCE * taken);
            blocks.begin(level, (walls, connectivity), queue.free(), queue.waiting().iter());
            while blocks.pays() {
                if let found @ Some(_) =
                    visit(Reached::Blocks(blocks.advance(level, connectivity)?))
                {
                    return found;
                }
            }
            let (steps, front) = blocks.front();
            blocks.write_free(queue.free_mut());
            queue.resume(front, steps);
        }
    }

    /// Whether the last search has left an open cell that it did not reach.
    pub(super) fn has_missed_a_cell(&self) -> bool {
        match self.stage {
            Stage::Wavefront => self.wavefront.free().iter().any(|&free| free != 0),
            Stage::Queue => self.queue.has_free_cells(),
            Stage::Blocks => self.blocks.has_free_cells(),
        }
    }

    /// The steps to the nearest target. There is one, and none is a start.
    pub(super) fn steps(&mut self, map: &Map) -> Option<u64> {
        let found =
            self.search(&map.grid, map.starts(), Use::LookedAt, |cells| first_target(map, cells));
        found.map(|(_, steps)| steps)
    }

    /// Like [`Self::steps`], and appends the route. Also returns the start that it leaves from.
    pub(super) fn route(
        &mut self,
        map: &Map,
        planes: &mut Planes,
        letters: &mut Vec<u8>,
    ) -> Option<(Position, u64)> {
        // A plane for each remainder of the steps modulo 3.
        let (planes, stride) = (planes.cleared(&map.grid, 3), map.grid.stride());
        let (length, pitch) = (planes.len() / 3, 64 * stride);
        let (planes, level) = (&mut planes[stride..], self.level);
        map.starts().for_each(|(row, col)| planes[row * stride + col / 64] |= 1 << (col % 64));
        let (end, steps) = self.search(&map.grid, map.starts(), Use::Kept, |reached| {
            dispatch!(level, simd => keep(simd, reached, planes, length, pitch));
            first_target(map, reached)
        })?;
        let planes = Remainders { words: planes, plane_bits: 64 * length, pitch };
        let size = (map.grid.rows(), map.grid.cols());
        let start = match self.neighbourhood {
            Neighbourhood { wrap: Wrap::None, connectivity } => {
                walk_back(planes, end, steps, connectivity, letters)
            }
            wrapped => walk_back_wrapped(planes, end, steps, (size, wrapped), letters),
        };
        Some(((start / pitch, start % pitch), steps))
    }
}

/// Sets each cell in the plane of its steps' remainder. The planes lie `length` words apart.
#[simd]
fn keep<S: Simd>(_: S, reached: AnyReached, planes: &mut [u64], length: usize, pitch: usize) {
    match reached {
        Reached::Front { steps, first, words } => {
            let plane = &mut planes[(steps % 3) as usize * length + first..];
            plane.iter_mut().zip(words).for_each(|(kept, word)| *kept |= word);
        }
        Reached::Cells(cells) => {
            for (bit, steps) in cells.iter() {
                planes[(steps % 3) as usize * length + bit / 64] |= 1 << (bit % 64);
            }
        }
        Reached::Blocks(blocks) => blocks.for_each(pitch, |bit, steps| {
            planes[(steps % 3) as usize * length + bit / 64] |= 1 << (bit % 64);
        }),
    }
}

/// The bit and the steps of the nearest target among these cells.
#[inline(always)]
fn first_target(map: &Map, reached: AnyReached) -> Option<(usize, u64)> {
    let only = map.targets.only().map(|(row, col)| row * 64 * map.grid.stride() + col);
    match (reached, only) {
        (Reached::Front { steps, first, words }, Some(target)) => {
            is_set(words, target.wrapping_sub(64 * first)).then_some((target, steps))
        }
        (Reached::Front { steps, first, words }, None) => {
            let targets = map.targets.plane().get(first..)?;
            let hits = || words.iter().zip(targets).map(|(word, targets)| word & targets);
            // Nearly always there is none, and a loop without an exit learns that sooner.
            if hits().fold(0, |any, hits| any | hits) == 0 {
                return None;
            }
            let (index, hits) = (first..).zip(hits()).find(|&(_, hits)| hits != 0)?;
            Some((64 * index + hits.trailing_zeros() as usize, steps))
        }
        (Reached::Cells(cells), Some(target)) => Some((target, cells.steps_to(target)?)),
        (Reached::Cells(cells), None) => {
            let targets = map.targets.plane();
            cells.iter().find(|&(bit, _)| is_set(targets, bit))
        }
        (Reached::Blocks(blocks), Some(target)) => {
            Some((target, blocks.steps_to(map.targets.only()?)?))
        }
        (Reached::Blocks(blocks), None) => {
            let (targets, mut first) = (map.targets.plane(), None);
            blocks.for_each(64 * map.grid.stride(), |bit, steps| {
                if is_set(targets, bit) {
                    first.get_or_insert((bit, steps));
                }
            });
            first
        }
    }
}
