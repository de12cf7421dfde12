//! The ways in which an input of maps can become simpler. Nothing here runs a program or knows a rule.

use std::ops::Range;

use super::spans::{Remainder, SMALL, corners, halves, pieces};
use crate::grid::{Grid, Map, Position, Values};

/// One simplification of a list of grids.
#[derive(Clone, Debug)]
pub(super) enum Step<Change = self::Change> {
    /// Keeps only these grids.
    Keep(Range<usize>),
    Drop(Range<usize>),
    /// Changes each of these grids alike. State left over from one grid often shows only while
    /// the next has the same shape, so neither could shrink alone.
    Change(Range<usize>, Change),
}

#[derive(Clone, Debug)]
pub(super) enum Change {
    /// Deletes these rows and these columns.
    Cut(Range<usize>, Range<usize>),
    /// Clears the set cells with these numbers, in reading order.
    Clear(Range<usize>),
    /// Of many starts, removes those with these numbers.
    DropStarts(Range<usize>),
    /// Leaves one target, here.
    Aim(Position),
    /// Of the cells that are not their class's first member, makes those with these numbers so.
    FirstMember(Range<usize>),
    /// Replaces the grid by so many lone cells, packed as tightly as they can be.
    Dots(usize),
    /// Replaces the map by one corridor of so many steps, folded into a square.
    Snake(usize),
}

/// A family of steps, each taking `span` grids, lines or cells at once.
#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Grids,
    Rows,
    Cols,
    Corners,
    Cells,
    Starts,
    Target,
    Members,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Grids,
        Self::Rows,
        Self::Cols,
        Self::Corners,
        Self::Cells,
        Self::Starts,
        Self::Target,
        Self::Members,
    ];

    /// The spans to try, each about half the one before.
    pub fn spans(self, maps: &[Map]) -> Vec<usize> {
        let most = |size: fn(&Map) -> usize| maps.iter().map(size).max().unwrap_or(0);
        let widest = match self {
            Self::Grids => maps.len() / 2,
            Self::Rows | Self::Cols | Self::Corners | Self::Target => {
                most(|map| map.grid.rows().max(map.grid.cols())).div_ceil(2)
            }
            Self::Cells => most(|map| map.grid.set_cells().count()),
            Self::Starts => most(many_starts),
            Self::Members => most(other_members),
        };
        halves(widest)
    }

    pub fn steps(self, span: usize, maps: &[Map]) -> Vec<Step> {
        let mut steps = Vec::new();
        if let Self::Grids = self {
            steps.extend(pieces(maps.len(), span).map(Step::Drop));
            return steps;
        }
        if let [_, .., last] = maps {
            let together = |change| Step::Change(0..maps.len(), change);
            steps.extend(self.changes(span, last).into_iter().map(together));
        }
        for (index, map) in maps.iter().enumerate() {
            let alone = |change| Step::Change(index..index + 1, change);
            steps.extend(self.changes(span, map).into_iter().map(alone));
        }
        steps
    }

    fn changes(self, span: usize, map: &Map) -> Vec<Change> {
        let (rows, cols) = (map.grid.rows(), map.grid.cols());
        let is_small = span == 1 && rows * cols <= SMALL;
        let everywhere = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        match self {
            Self::Grids => Vec::new(),
            Self::Rows => pieces(rows, span).map(|rows| Change::Cut(rows, 0..0)).collect(),
            Self::Cols => pieces(cols, span).map(|cols| Change::Cut(0..0, cols)).collect(),
            Self::Corners => corners((rows, cols), span, Change::Cut),
            Self::Cells => pieces(map.grid.set_cells().count(), span).map(Change::Clear).collect(),
            Self::Starts => pieces(many_starts(map), span).map(Change::DropStarts).collect(),
            Self::Members => pieces(other_members(map), span).map(Change::FirstMember).collect(),
            Self::Target if map.targets.is_empty() => Vec::new(),
            Self::Target if is_small => everywhere.map(Change::Aim).collect(),
            Self::Target => {
                let toward =
                    |from: usize, to: usize| to.clamp(from.saturating_sub(span), from + span);
                let nearer = |(row, col): Position| {
                    let (new_row, new_col) = (toward(row, map.start.0), toward(col, map.start.1));
                    [(new_row, new_col), (new_row, col), (row, new_col), (row, col)]
                };
                map.targets().take(SMALL).flat_map(nearer).map(Change::Aim).collect()
            }
        }
    }
}

fn many_starts(map: &Map) -> usize {
    map.starts.as_ref().map_or(0, |starts| starts.iter().count())
}

/// The cells that are not their class's first member.
fn other_members(map: &Map) -> usize {
    map.members.iter().flat_map(|members| members.cells()).filter(|&&member| member > 0).count()
}

impl Step {
    /// `make_legal` gets each changed map, and may adjust or refuse it.
    pub fn apply(&self, maps: &[Map], make_legal: &dyn Fn(Map) -> Option<Map>) -> Option<Vec<Map>> {
        let result = match self {
            Self::Keep(grids) => maps.get(grids.clone())?.to_vec(),
            Self::Drop(grids) => [&maps[..grids.start], &maps[grids.end..]].concat(),
            Self::Change(grids, change) => {
                let mut result = maps.to_vec();
                let mut any = false;
                for map in &mut result[grids.clone()] {
                    if let Some(changed) = change.apply(map).and_then(make_legal) {
                        (*map, any) = (changed, true);
                    }
                }
                any.then_some(result)?
            }
        };
        Some(result).filter(|maps| !maps.is_empty())
    }
}

impl Change {
    fn apply(&self, map: &Map) -> Option<Map> {
        let mut changed = map.clone();
        match self {
            Self::Cut(rows, cols) => return cut(map, rows, cols),
            Self::Clear(cells) => {
                for (row, col) in map.grid.set_cells().take(cells.end).skip(cells.start) {
                    changed.grid.set(row, col, false);
                }
            }
            &Self::Aim((row, col)) if row < map.grid.rows() && col < map.grid.cols() => {
                if let Some((members, old)) = changed.members.as_mut().zip(map.targets().next()) {
                    (members[old], members[(row, col)]) = (members[(row, col)], members[old]);
                }
                changed.targets.clear();
                changed.add_target(row, col);
            }
            Self::DropStarts(gone) => {
                let mut numbers = 0..;
                let kept = |cell| numbers.next().filter(|it| !gone.contains(it)).and(Some(cell));
                changed.starts = map.moved_starts(map.grid.cols(), kept);
            }
            Self::FirstMember(cells) => {
                let others = changed.members.as_mut()?.cells_mut().iter_mut().filter(|it| **it > 0);
                others.take(cells.end).skip(cells.start).for_each(|member| *member = 0);
            }
            Self::Aim(_) | Self::Dots(0) => return None,
            &Self::Dots(regions) => changed = dots(regions),
            &Self::Snake(steps) => changed = snake(steps),
        }
        Some(changed)
    }
}

fn dots(dots: usize) -> Map {
    let across = (dots - 1).isqrt() + 1;
    let is_dot = |row: usize, col: usize| (row | col) & 1 == 0 && row / 2 * across + col / 2 < dots;
    Map::new(Grid::from_fn(2 * dots.div_ceil(across) - 1, 2 * across - 1, is_dot))
}

fn snake(steps: usize) -> Map {
    // A lap is a whole row, and the door in the wall below it.
    let cols = (2 * steps).isqrt() + 1;
    let (lap, along) = (steps / (cols + 1), steps % (cols + 1));
    let col_of = |lap: usize, along: usize| if lap & 1 == 0 { along } else { cols - 1 - along };
    let target = (2 * lap + along / cols, col_of(lap, along.min(cols - 1)));
    let is_wall = |row: usize, col| row & 1 == 1 && col != col_of(row / 2, cols - 1);
    let mut map = Map::new(Grid::from_fn(target.0 + 1, cols, is_wall));
    map.add_target(target.0, target.1);
    map
}

/// A mark in a deleted line moves to the nearest line that is left, unless it is one of several starts.
fn cut(map: &Map, rows: &Range<usize>, cols: &Range<usize>) -> Option<Map> {
    let left = Remainder::of((map.grid.rows(), map.grid.cols()), rows, cols)?;
    let (rows, cols) = left.size();
    let is_set = |(row, col): Position| map.grid.get(row, col);
    let mut result =
        Map::new(Grid::from_fn(rows, cols, |row, col| is_set(left.origin((row, col)))));
    result.members = (map.members.as_ref())
        .map(|members| Box::new(Values::from_fn(rows, cols, |at| members[left.origin(at)])));
    result.start = left.moved(map.start);
    let is_alone = many_starts(map) == 1;
    let moved = |at| Some(left.moved(at)).filter(|&new| is_alone || left.origin(new) == at);
    result.starts = map.moved_starts(cols, moved);
    map.targets().map(|at| left.moved(at)).for_each(|(row, col)| result.add_target(row, col));
    Some(result)
}

/// What every step must lower, so that shrinking ends: grids, then cells, then set cells, then
/// how far the targets are from the start and how many starts there are, then cells that
/// are not their class's first member.
pub(super) fn weight(maps: &[Map]) -> [usize; 5] {
    let total = |size: fn(&Map) -> usize| maps.iter().map(size).sum();
    let spread = |map: &Map| {
        let away = |(row, col): Position| row.abs_diff(map.start.0) + col.abs_diff(map.start.1);
        map.targets().map(away).sum::<usize>() + many_starts(map)
    };
    [
        maps.len(),
        total(|map| map.grid.rows() * map.grid.cols()),
        total(|map| map.grid.words().iter().map(|word| word.count_ones() as usize).sum()),
        total(spread),
        total(other_members),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;

    #[test]
    fn tight_layouts_have_the_answer_asked_for() {
        let solve = |problem: Problem, map| {
            crate::problem::Rules::standard(problem).solve_by_reference(&map).signed()
        };
        for answer in 1..600 {
            assert_eq!(solve(Problem::Count, dots(answer)), answer as i64);
            assert_eq!(solve(Problem::Path, snake(answer)), answer as i64);
        }
    }
}
