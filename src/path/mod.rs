//! Shortest paths from a map's start to its nearest target.
//!
//! [`detours`] floods whole rows at once and wins on open maps. When it stops paying, the search
//! goes cell by cell: by [`corridors`] if the map fits in the cache, and else by [`queue`], which
//! also takes eight neighbours and several targets. Tiny maps go through [`tiny`] sixteen at a
//! time, and narrow ones are [turned](mod@turn). [`mod@reference`] is what they must all agree
//! with.

mod corridors;
mod detours;
mod pocket;
mod queue;
pub(crate) mod reference;
#[cfg(test)]
mod tests;
pub(crate) mod tiny;

use fearless_simd::{Simd, dispatch};

use crate::grid::Connectivity;
use crate::map::Map;
use crate::simd::Level;
use crate::turn;
use corridors::Corridors;
use detours::{Flood, Outcome};
use queue::Search;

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
    connectivity: Connectivity,
    level: Level,
    flood: Flood,
    corridors: Corridors,
    search: Search,
    turned: Map,
}

impl PathFinder {
    /// A finder that steps as `connectivity` says. A diagonal step counts 1, and may pass between
    /// two walls.
    pub fn new(connectivity: Connectivity) -> Self {
        Self::at_level(connectivity, Level::new())
    }

    pub(crate) fn at_level(connectivity: Connectivity, level: Level) -> Self {
        let (flood, corridors, search, turned) = Default::default();
        Self { connectivity, level, flood, corridors, search, turned }
    }

    /// The length of a shortest route; `None` if there is no route, or no target.
    pub fn steps(&mut self, map: &Map) -> Option<u64> {
        if map.targets.is_empty() {
            return None;
        }
        if map.targets.contains(map.start) {
            return Some(0);
        }
        if !turn::pays(map.grid.rows(), map.grid.cols()) {
            return self.search_as_it_lies(map);
        }
        let mut turned = std::mem::take(&mut self.turned);
        turn::turn(self.level, map.grid.words(), map.grid.cols(), &mut turned.grid);
        turned.mark_as_turned(map);
        let steps = self.search_as_it_lies(&turned);
        self.turned = turned;
        steps
    }

    fn search_as_it_lies(&mut self, map: &Map) -> Option<u64> {
        dispatch!(self.level, simd => self.search(simd, map))
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, map: &Map) -> Option<u64> {
        if self.connectivity == Connectivity::Eight {
            return self.search.steps::<S, true>(simd, map);
        }
        if let Some(target) = map.targets.only() {
            match self.flood.steps(simd, &map.grid, map.start, target) {
                Outcome::Route(steps) => return Some(steps),
                Outcome::NoRoute => return None,
                Outcome::GivenUp if Corridors::suits(&map.grid) => {
                    return self.corridors.steps(simd, &map.grid, map.start, target);
                }
                Outcome::GivenUp => {}
            }
        }
        self.search.steps::<S, false>(simd, map)
    }
}

impl std::fmt::Debug for PathFinder {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_tuple("PathFinder").field(&self.connectivity).finish()
    }
}
