//! The finder: which search takes a map, and the searches' scratch memory.

use super::backoff::Backoff;
use super::breadth_first::BreadthFirst;
use super::corridors::Corridors;
use super::detours::{self, SearchEnd};
use super::distances::{self, StepBits};
use super::planes::Planes;
use super::{letters, straight, tiles};
use crate::grid::{Connectivity, Map, Neighbourhood, Position, transpose};
use crate::simd::Level;

/// Finds the fewest steps from a map's start to its nearest target. It keeps its scratch memory
/// from map to map.
///
/// ```
/// use gridmill::{Connectivity, Map, PathFinder};
///
/// let mut finder = PathFinder::new(Connectivity::Four);
/// let open = Map::from_rows(&[[0, 0, 0], [0, 0, 1], [0, 0, 2]]).unwrap();
/// let shut = Map::from_rows(&[[0, 1], [1, 2]]).unwrap();
/// assert_eq!(finder.steps(&open), Some(4));
/// assert_eq!(finder.steps(&shut), None);
/// ```
pub struct PathFinder {
    pub(super) level: Level,
    planes: Planes,
    backoff: Backoff,
    corridors: Corridors,
    breadth_first: BreadthFirst,
    step_bits: StepBits,
    transposed: Map,
    /// The last [route](Self::route).
    letters: Vec<u8>,
    cells: Vec<Position>,
}

impl PathFinder {
    /// A finder that steps as `connectivity` says. A diagonal step counts 1, and may pass between
    /// two walls.
    pub fn new(connectivity: Connectivity) -> Self {
        Self::at_level(connectivity, Level::new())
    }

    pub(crate) fn at_level(neighbourhood: impl Into<Neighbourhood>, level: Level) -> Self {
        let (planes, backoff, corridors, step_bits, transposed, letters, cells) =
            Default::default();
        let breadth_first = BreadthFirst::new(neighbourhood, level);
        Self {
            step_bits,
            level,
            planes,
            backoff,
            corridors,
            breadth_first,
            transposed,
            letters,
            cells,
        }
    }

    /// Lets the current rayon pool help with a large map.
    pub(crate) fn share_with_the_pool(&mut self) {
        self.corridors.moves.is_shared = true;
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.breadth_first.neighbourhood
    }

    /// Swaps the edges that wrap, before transposed maps and again after them.
    pub(crate) fn transpose_edges(&mut self) {
        self.breadth_first.neighbourhood.wrap = self.neighbourhood().wrap.transposed();
    }

    /// The length of a shortest route; `None` if there is no route, or no target.
    pub fn steps(&mut self, map: &Map) -> Option<u64> {
        self.search(map, None).map(|(_, steps)| steps)
    }

    /// The rows and columns of a shortest route's cells, from the start to a target; `None` if
    /// there is no route, or no target. Which of several it is depends on the map alone.
    ///
    /// ```
    /// use gridmill::{Connectivity, Map, PathFinder};
    ///
    /// let map = Map::from_rows(&[[0, 1, 2], [0, 0, 0]]).unwrap();
    /// let mut finder = PathFinder::new(Connectivity::Four);
    /// assert_eq!(finder.route(&map).unwrap(), [(0, 0), (1, 0), (1, 1), (1, 2), (0, 2)]);
    /// ```
    pub fn route(&mut self, map: &Map) -> Option<&[(usize, usize)]> {
        let mut letters = std::mem::take(&mut self.letters);
        letters.clear();
        let found = self.search(map, Some(&mut letters));
        self.letters = letters;
        let (size, (start, _)) = ((map.grid.rows(), map.grid.cols()), found?);
        letters::cells(size, start, &self.letters, &mut self.cells);
        Some(&self.cells)
    }

    /// Like [`Self::steps`], and appends the route's [`letters`] if there is one.
    #[cfg(test)]
    pub(crate) fn append_route(&mut self, map: &Map, letters: &mut Vec<u8>) -> Option<u64> {
        self.search(map, Some(letters)).map(|(_, steps)| steps)
    }

    /// The steps until every open cell is reached; `None` if one never is.
    pub(crate) fn farthest(&mut self, map: &Map) -> Option<u64> {
        let farthest = |finder: &mut Self, map: &Map| {
            let is_diagonal = finder.neighbourhood().is_diagonal();
            distances::farthest(&mut finder.breadth_first, map, is_diagonal)
        };
        match transpose::pays(map.grid.rows(), map.grid.cols()) {
            true => self.with_transposed(map, farthest),
            false => farthest(self, map),
        }
    }

    /// Like [`Self::farthest`], and writes each cell's steps, row by row, with -1 for a wall and for
    /// a cell that is not reached. The map has fewer than 2³¹ cells.
    pub(crate) fn distances(&mut self, map: &Map, out: &mut [i32]) -> Option<u64> {
        self.step_bits.distances(self.level, &mut self.breadth_first, map, out)
    }

    /// The steps, and if the `letters` are appended, the start that they leave from.
    pub(crate) fn search(
        &mut self,
        map: &Map,
        mut letters: Option<&mut Vec<u8>>,
    ) -> Option<(Position, u64)> {
        if map.targets.is_empty() {
            return None;
        }
        let (walls, start, target) = (&map.grid, map.start, self.target_of_floods(map));
        let on_a_target = match map.starts {
            None => map.targets.contains(start).then_some(start),
            Some(_) => map.starts().find(|&start| map.targets.contains(start)),
        };
        if let Some(start) = on_a_target {
            return Some((start, 0));
        }
        if target.is_some_and(|(row, col)| walls.get(row, col)) {
            return None;
        }
        if let Some(target) = target
            && (letters.is_none() && tiles::suit(walls.cols()))
            && straight::has_a_route(walls, start, target)
        {
            return Some((start, (start.0.abs_diff(target.0) + start.1.abs_diff(target.1)) as u64));
        }
        if !transpose::pays(walls.rows(), walls.cols())
            && !target.is_some_and(|target| detours::pays_to_transpose(walls, start, target))
        {
            return self.search_as_it_lies(map, letters);
        }
        let first = letters.as_ref().map_or(0, |letters| letters.len());
        let ((col, row), steps) = self.with_transposed(map, |finder, map| {
            finder.search_as_it_lies(map, letters.as_deref_mut())
        })?;
        if let Some(letters) = letters {
            letters::transpose(&mut letters[first..]);
        }
        Some(((row, col), steps))
    }

    fn with_transposed<T>(&mut self, map: &Map, work: impl FnOnce(&mut Self, &Map) -> T) -> T {
        let mut transposed = std::mem::take(&mut self.transposed);
        transpose::transpose(self.level, map.grid.words(), map.grid.cols(), &mut transposed.grid);
        transposed.mark_as_transposed(map);
        self.transpose_edges();
        let outcome = work(self, &transposed);
        self.transpose_edges();
        self.transposed = transposed;
        outcome
    }

    /// Floods take four neighbours within borders, one start and one target.
    fn target_of_floods(&self, map: &Map) -> Option<Position> {
        let is_plain = self.neighbourhood() == Connectivity::Four.into() && map.starts.is_none();
        map.targets.only().filter(|_| is_plain)
    }

    fn search_as_it_lies(
        &mut self,
        map: &Map,
        mut letters: Option<&mut Vec<u8>>,
    ) -> Option<(Position, u64)> {
        let (walls, start) = (&map.grid, map.start);
        if let Some(target) = self.target_of_floods(map) {
            let is_suited = Corridors::suits(walls, start, target);
            // Another search would find another route, and a route depends on its map alone.
            let end = if is_suited && letters.is_none() && self.backoff.skips() {
                SearchEnd::GivenUp
            } else {
                let (planes, route) = (&mut self.planes, letters.as_deref_mut());
                let end = detours::search(self.level, walls, start, target, planes, route);
                self.backoff.note(matches!(end, SearchEnd::GivenUp));
                end
            };
            match end {
                SearchEnd::Found(steps) => return Some((start, steps)),
                SearchEnd::NoRoute => return None,
                SearchEnd::GivenUp if is_suited => {
                    self.planes.free_if_large();
                    let steps = self.corridors.search(self.level, walls, start, target, letters);
                    return steps.map(|steps| (start, steps));
                }
                SearchEnd::GivenUp => {}
            }
        }
        match letters {
            Some(letters) => self.breadth_first.route(map, &mut self.planes, letters),
            None => self.breadth_first.steps(map).map(|steps| (start, steps)),
        }
    }
}

impl Clone for PathFinder {
    /// A finder with the same connectivity, and scratch memory of its own.
    fn clone(&self) -> Self {
        Self::at_level(self.neighbourhood(), self.level)
    }
}

impl std::fmt::Debug for PathFinder {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("PathFinder").field(&self.neighbourhood().connectivity).finish()
    }
}
