//! From the kernels of [`path`] to the columns of that question.

use fearless_simd::{Simd, dispatch};

use super::answers::{Answers, Value};
use super::count::Seams;
use super::parts::{Joined, Part, Parts};
use super::path::tiny::Routes;
use super::path::{self, PathFinder, letters};
use super::question_solver::{QuestionSolver, set_lanes};
use crate::grid::tiny_batch::{Lanes, TinyBatch};
use crate::grid::{Connectivity, Grid, Map, Neighbourhood, Wrap, transpose};
use crate::problem::{Column, Columns, Search};
use crate::simd::Level;

pub(super) struct PathSolver {
    search: Search,
    connectivity: Connectivity,
    columns: Columns,
    /// Whether only the steps or the route from one start are asked for, within borders.
    is_plain: bool,
    level: Level,
    finder: PathFinder,
    tiny_routes: Routes,
}

impl PathSolver {
    pub fn new(search: Search, around: Neighbourhood, columns: Columns, level: Level) -> Self {
        let is_of_all_cells = search.is_for_the_farthest
            || (columns.has(Column::Farthest) || columns.has(Column::Distances));
        Self {
            search,
            connectivity: around.connectivity,
            columns,
            is_plain: !is_of_all_cells && !search.has_many_starts && around.wrap == Wrap::None,
            level,
            finder: PathFinder::at_level(around, level),
            tiny_routes: Routes::default(),
        }
    }

    fn has_routes(&self) -> bool {
        self.columns.has(Column::Route)
    }

    #[inline(always)]
    fn solve_lanes_as<S: Simd, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        batch: &mut TinyBatch,
        slots: &[usize],
        answers: &mut Answers,
    ) {
        let (rows, has_a_target) = batch.trim(simd, true);
        batch.has_met_a_target |= has_a_target;
        let TinyBatch { set: open, targets, starts, .. } = batch;
        if self.search.walls_block_the_start {
            let pairs = starts.rows.as_flattened_mut().iter_mut().zip(open.rows.as_flattened());
            pairs.for_each(|(start, open)| *start &= open);
        }
        let (has_routes, routes) = (self.has_routes(), &mut self.tiny_routes);
        let steps = match has_routes {
            true => path::tiny::routes::<S, DIAGONAL>(simd, open, targets, starts, rows, routes),
            false => path::tiny::steps::<S, DIAGONAL>(simd, open, targets, starts, rows),
        };
        *starts = Lanes::default();
        let value =
            |steps| Value::of_steps((steps != path::tiny::UNREACHED).then_some(steps as u64));
        set_lanes(slots, steps.map(value), answers);
        if has_routes {
            for (lane, &slot) in slots.iter().enumerate() {
                answers.routes.set(slot, |all| routes.append(lane, all));
            }
        }
    }
}

impl QuestionSolver for PathSolver {
    fn value(&mut self, map: &Map) -> Value {
        Value::of_steps(match self.search.is_for_the_farthest {
            true => self.finder.farthest(map),
            false if self.search.is_blocked(map) => None,
            false => self.finder.steps(map),
        })
    }

    fn solve(&mut self, map: &Map, index: usize, answers: &mut Answers, image: Option<&mut [u32]>) {
        let Self { search, columns, finder, .. } = self;
        let mut distances: Option<&mut [i32]> = image.map(bytemuck::cast_slice_mut);
        let farthest = match &mut distances {
            Some(distances) => Some(finder.distances(map, distances)),
            None => columns.has(Column::Farthest).then(|| finder.farthest(map)),
        };
        let farthest = farthest.map(Value::of_steps);
        farthest.into_iter().for_each(|steps| answers.farthest.set(index, steps));
        answers.values[index] = match farthest {
            Some(steps) if search.is_for_the_farthest => steps,
            _ if columns.has(Column::Route) && !search.is_blocked(map) => {
                let found = answers.routes.set(index, |all| finder.search(map, Some(all)));
                if map.starts.is_some() {
                    answers.route_starts.set(index, found.map(|(start, _)| start));
                }
                Value::of_steps(found.map(|(_, steps)| steps))
            }
            _ => match distances {
                // A start on a wall has no distance, but may have a route.
                Some(distances) if map.starts().all(|(row, col)| !map.grid.get(row, col)) => {
                    let steps =
                        map.targets().map(|(row, col)| distances[row * map.grid.cols() + col]);
                    Value::of_steps(steps.filter_map(|steps| u64::try_from(steps).ok()).min())
                }
                _ => self.value(map),
            },
        };
    }

    fn solve_transposed(&mut self, map: &Map, index: usize, answers: &mut Answers) {
        self.finder.transpose_edges();
        self.solve(map, index, answers, None);
        self.finder.transpose_edges();
        letters::transpose(answers.routes.get_mut(index));
        if map.starts.is_some() {
            let start = answers.route_starts.get(index).map(|(col, row)| (row, col));
            answers.route_starts.set(index, start);
        }
    }

    fn share_with_the_pool(&mut self) {
        self.finder.share_with_the_pool();
    }

    fn takes_lanes(&self) -> bool {
        self.is_plain
    }

    fn solve_lanes(&mut self, batch: &mut TinyBatch, slots: &[usize], answers: &mut Answers) {
        dispatch!(self.level, simd => match self.connectivity {
            Connectivity::Four => self.solve_lanes_as::<_, false>(simd, batch, slots, answers),
            Connectivity::Eight => self.solve_lanes_as::<_, true>(simd, batch, slots, answers),
        });
    }

    fn reduce(&mut self, rows: &Grid, _: Seams, each: &mut dyn FnMut(Part)) -> bool {
        !self.columns.has_image() && Part::if_narrow(self.level, rows, each)
    }

    fn join(&mut self, parts: &mut Parts, rest: &Map, _: &mut Answers) -> Joined {
        let mut map = Map::new(parts.take_transposed());
        let (cols, rows) = (map.grid.rows(), map.grid.cols());
        let is_searched_upright = TinyBatch::fits(rows, cols) || !transpose::pays(rows, cols);
        if self.has_routes() && is_searched_upright {
            // Which route is found depends on how the map lies, and must not on the chunks.
            let grid = Grid::from_fn(rows, cols, |row, col| map.grid.get(col, row));
            return Joined::Upright(Map { grid, ..rest.clone() });
        }
        map.mark_as_transposed(rest);
        Joined::Transposed(map)
    }
}
