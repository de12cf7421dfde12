//! What each cell of a picture shows.

use super::regions;
use super::search::Explorer;
use crate::grid::{CompactMap, Position};
use crate::problem::{Question, Rules, Search, Selection};

/// Laid out like a label, so that a large picture's tiles can take over its labels' memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub(super) enum Tile {
    /// An empty cell, or open ground that the search did not reach.
    Ground,
    /// A filled cell, with its region's number modulo [`SHADES`].
    Region(u16),
    Wall,
    Explored,
    /// The last digit of a cell's steps, and their share of the most steps, out of 255.
    Distance {
        digit: u8,
        share: u8,
    },
    Route,
    Start,
    Target,
}

/// The most rows and columns of any picture; viewers choke on more.
pub(super) const MAX_SIDE: usize = 4096;

/// A multiple of the number of letters, so that they go round evenly.
const SHADES: u32 = 52 * 1260;

/// The top left part of a solved grid.
pub(super) struct Scene {
    pub rows: usize,
    pub cols: usize,
    tiles: Vec<Tile>,
}

impl Scene {
    /// Shows at most `limit` rows and columns, as the whole grid decides them.
    pub fn new(map: &CompactMap, rules: &Rules, limit: Position) -> Self {
        let (rows, cols) = (map.size().0.min(limit.0), map.size().1.min(limit.1));
        let mut scene = Self { rows, cols, tiles: Vec::new() };
        match rules.question {
            Question::Count(selection) => scene.draw_regions(map, rules, selection),
            Question::Path(search) if search.is_for_the_farthest => {
                scene.draw_distances(map, rules)
            }
            Question::Path(search) => scene.draw_search(map, rules, search),
        }
        scene
    }

    fn draw_regions(&mut self, map: &CompactMap, rules: &Rules, selection: Selection) {
        // Only regions in sight get a number, so that none of the letters is skipped.
        let labels = regions::labels(map, rules.neighbourhood(), selection, (self.rows, self.cols));
        let tile = |label: u32| match label.checked_sub(1) {
            Some(number) => Tile::Region((number % SHADES) as u16),
            None => Tile::Ground,
        };
        self.tiles = labels.into_iter().map(tile).collect();
    }

    fn draw_walls(&mut self, map: &CompactMap) {
        self.tiles = vec![Tile::Ground; self.rows * self.cols];
        map.corner((self.rows, self.cols)).set_cells().for_each(|cell| self.put(cell, Tile::Wall));
    }

    fn draw_distances(&mut self, compact: &CompactMap, rules: &Rules) {
        let reach = |visit: &mut dyn FnMut(Position, u64)| {
            let starts = compact.map.starts().map(|start| compact.turn(start));
            let open_starts = starts.filter(|&start| !compact.is_set(start));
            Explorer::new(compact, rules.neighbourhood()).explore(open_starts, |cell, steps| {
                visit(cell, steps);
                false
            });
        };
        let mut farthest = 1;
        self.draw_walls(compact);
        reach(&mut |_, steps| farthest = farthest.max(steps));
        reach(&mut |cell, steps| {
            let (digit, share) = ((steps % 10) as u8, (steps * 255 / farthest) as u8);
            self.put(cell, if steps == 0 { Tile::Start } else { Tile::Distance { digit, share } });
        });
    }

    fn draw_search(&mut self, compact: &CompactMap, rules: &Rules, search: Search) {
        let (map, turn) = (&compact.map, |cell| compact.turn(cell));
        self.draw_walls(compact);
        if !search.is_blocked(map) {
            let mut explorer = Explorer::new(compact, rules.neighbourhood());
            let end = explorer.explore(map.starts().map(turn), |cell, _| {
                self.put(cell, Tile::Explored);
                map.targets.contains(turn(cell))
            });
            let route = end.into_iter().flat_map(|end| explorer.way_back(end));
            route.for_each(|cell| self.put(cell, Tile::Route));
        }
        map.starts().for_each(|cell| self.put(turn(cell), Tile::Start));
        map.targets().for_each(|cell| self.put(turn(cell), Tile::Target));
        // Where a wall on an end is legal, it is why there is no route, and must show.
        if !rules.limits.has_open_ends {
            let ends = map.targets().chain(search.is_blocked(map).then_some(map.start)).map(turn);
            ends.filter(|&cell| compact.is_set(cell)).for_each(|cell| self.put(cell, Tile::Wall));
        }
    }

    fn put(&mut self, (row, col): Position, tile: Tile) {
        if row < self.rows && col < self.cols {
            self.tiles[row * self.cols + col] = tile;
        }
    }

    /// What to tell the user if this is not all of the grid.
    pub fn cropping(&self, map: &CompactMap) -> Option<String> {
        let (rows, cols) = map.size();
        ((self.rows, self.cols) != (rows, cols)).then(|| {
            format!("cropped to the top left {} by {} of {rows} by {cols}", self.rows, self.cols)
        })
    }

    pub fn row(&self, row: usize) -> &[Tile] {
        &self.tiles[row * self.cols..][..self.cols]
    }
}
