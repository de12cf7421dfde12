//! The breadth-first search that a picture shows, in two bits a cell whatever the map's shape.

use std::collections::VecDeque;

use crate::grid::{CompactMap, Neighbourhood, Position};

pub(super) struct Explorer<'a> {
    map: &'a CompactMap,
    size: Position,
    neighbourhood: Neighbourhood,
    /// For each cell 0 until it is reached, and then its [`stamp`].
    stamps: Vec<u8>,
}

/// Neighbours' distances differ by at most one, so a distance modulo 3 shows the way back.
fn stamp(steps: u64) -> u8 {
    1 + (steps % 3) as u8
}

impl<'a> Explorer<'a> {
    pub fn new(map: &'a CompactMap, neighbourhood: Neighbourhood) -> Self {
        let size = map.size();
        Self { map, size, neighbourhood, stamps: vec![0; (size.0 * size.1).div_ceil(4)] }
    }

    /// Calls `ends_at(cell, steps)` for each cell in order of distance, and returns the two for which
    /// it first holds.
    pub fn explore(
        &mut self,
        starts: impl Iterator<Item = Position>,
        mut ends_at: impl FnMut(Position, u64) -> bool,
    ) -> Option<(Position, u64)> {
        let mut queue: VecDeque<_> = starts.map(|start| (start, 0)).collect();
        queue.iter().for_each(|&(start, steps)| self.reach(start, steps));
        while let Some((cell, steps)) = queue.pop_front() {
            if ends_at(cell, steps) {
                return Some((cell, steps));
            }
            for next in self.neighbourhood.around(self.size, cell) {
                if self.stamp_at(next) == 0 && !self.map.is_set(next) {
                    self.reach(next, steps + 1);
                    queue.push_back((next, steps + 1));
                }
            }
        }
        None
    }

    /// The cells of a shortest route, from where the search ended back to a start.
    pub fn way_back(&self, end: (Position, u64)) -> impl Iterator<Item = Position> {
        let nearer = |&(cell, steps): &(Position, u64)| {
            let steps = steps.checked_sub(1)?;
            let mut around = self.neighbourhood.around(self.size, cell);
            Some((around.find(|&next| self.stamp_at(next) == stamp(steps))?, steps))
        };
        std::iter::successors(Some(end), nearer).map(|(cell, _)| cell)
    }

    fn reach(&mut self, (row, col): Position, steps: u64) {
        let index = row * self.size.1 + col;
        self.stamps[index / 4] |= stamp(steps) << (index % 4 * 2);
    }

    fn stamp_at(&self, (row, col): Position) -> u8 {
        let index = row * self.size.1 + col;
        self.stamps[index / 4] >> (index % 4 * 2) & 3
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Wrap;
    use crate::samples;
    use crate::solve::path::reference;

    #[test]
    fn it_explores_and_goes_back_as_the_reference_does() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let (rows, cols) = (rng.usize(1..20), rng.usize(1..20));
            let grid = samples::any(rng, rows, cols);
            let map = samples::marked(rng, grid);
            let around = Neighbourhood {
                connectivity: rng.choice(samples::CONNECTIVITIES).unwrap(),
                wrap: rng.choice([Wrap::None, Wrap::Horizontal, Wrap::Both]).unwrap(),
            };
            let compact = CompactMap::at_will(&map, around.wrap, rng.bool());
            let (mut seen, mut expected) = (vec![], vec![]);
            let mut explorer = Explorer::new(&compact, around);
            let end = explorer.explore(map.starts(), |cell, steps| {
                seen.push((cell, steps));
                map.targets.contains(cell)
            });
            reference::explore(&map, around, |cell, steps| expected.push((cell, steps)));
            assert_eq!(seen, expected);
            let route = end.map(|end| Vec::from_iter(explorer.way_back(end)));
            let forwards = route.map(|route| Vec::from_iter(route.into_iter().rev()));
            assert_eq!(forwards, reference::route(&map, around), "{map:?}");
        }
    }
}
