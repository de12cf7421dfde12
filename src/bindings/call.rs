//! One question about a stack, with the answers as arrays want them.

use std::cell::RefCell;

use super::messages::Failure;
use super::table::Table;
use crate::grid::{Connectivity, Wrap};
use crate::pipeline::stack::{GivenMarks, Image, StackSolver, is_one_job};
use crate::problem::{Cell, Column, Columns, Problem, Request, Rules, SelectionRequest};
use crate::read::{Places, Stack};
use crate::solve::Answers;
use crate::solve::path::letters;
use crate::sys::pages::prefer_large_pages;

/// Making a solver costs more than solving this many cells, and its scratch memory for them is small.
const MOST_CELLS_OF_A_KEPT_SOLVER: usize = 1 << 16;

/// All distances cost as much as so many queries, or in a large map one for every eight cells of its
/// side. A still larger map's would take too much memory.
const LEAST_SHARED_QUERIES: usize = 32;
const MOST_SHARED_CELLS: usize = 1 << 26;

const KEPT_SOLVERS: usize = 8;

thread_local! {
    /// For callers who pass one small grid after another. The one used last comes last.
    static SOLVERS: RefCell<Vec<(Purpose, StackSolver)>> = const { RefCell::new(Vec::new()) };
}

/// Each is the [`Batch`](crate::Batch) method of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Settings {
    pub connectivity: Connectivity,
    pub wrap: Wrap,
    pub by_value: bool,
    pub min_area: Option<u64>,
    pub max_area: Option<u64>,
    pub enclosed: bool,
    pub largest: Option<u64>,
}

/// What is asked beside each grid's number, and where it goes. Images lie in C order.
#[derive(Debug)]
pub enum Output<'a> {
    /// Only the counts of regions.
    Counts,
    /// Each cell's region.
    Labels(&'a mut [i32]),
    /// The stack's own numbers, with 0 outside the regions.
    Kept(&'a mut [u8]),
    /// 1 for a filled cell or one in a hole. The settings are about the holes.
    FilledHoles(&'a mut [u8]),
    /// A row for each region.
    Regions(&'a mut Table),
    /// Only the fewest steps.
    Steps,
    /// Each cell's steps.
    Distances(&'a mut [i32]),
    /// The row and column of each cell of each route. A route has one more cell than steps.
    Routes(&'a mut Vec<i64>),
}

/// For a search, any number but 0 is a wall, and a start on a wall reaches nothing.
#[derive(Debug)]
#[expect(missing_docs)]
pub struct Call<'a> {
    pub settings: Settings,
    pub stack: &'a Stack<'a>,
    pub starts: Option<Places<'a>>,
    /// For regions, the cells to hold.
    pub targets: Option<Places<'a>>,
    pub output: Output<'a>,
}

/// All that a solver depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Purpose {
    settings: Settings,
    problem: Problem,
    columns: Columns,
    has_many_starts: bool,
    is_holding: bool,
}

impl Call<'_> {
    /// Whether it is over in a moment, and needs no pool.
    pub fn is_small(&self) -> bool {
        is_one_job(self.stack, self.purpose().columns)
    }

    /// Returns each grid's number of regions or steps, with -1 for no route.
    pub fn run(self) -> Result<Vec<i64>, Failure> {
        let (purpose, stack) = (self.purpose(), self.stack);
        let misfit = [self.starts, self.targets].iter().flatten().find_map(|it| it.misfit(stack));
        misfit.map_or(Ok(()), |why| Err(Failure::Value(why)))?;
        if let Some(steps) = self.steps_by_distances() {
            return Ok(steps);
        }
        let new_solver = || Ok(StackSolver::new(purpose.rules()?, purpose.columns, stack));
        if !self.is_small() || stack.rows() * stack.cols() > MOST_CELLS_OF_A_KEPT_SOLVER {
            return self.run_on(&new_solver()?);
        }
        SOLVERS.with_borrow_mut(|kept| {
            match kept.iter().rposition(|solver| solver.0 == purpose) {
                Some(found) => kept[found..].rotate_left(1),
                None => kept.push((purpose, new_solver()?)),
            }
            if kept.len() > KEPT_SOLVERS {
                kept.remove(0);
            }
            self.run_on(&kept[kept.len() - 1].1)
        })
    }

    /// Where many queries share their map and an end, one search from there answers them all.
    fn steps_by_distances(&self) -> Option<Vec<i64>> {
        let (Output::Steps, Some(Places::Each(starts)), Some(Places::Each(targets))) =
            (&self.output, self.starts, self.targets)
        else {
            return None;
        };
        let (queries, cols) = (self.stack.grids(), self.stack.cols());
        let cells = self.stack.rows() * cols;
        if queries < LEAST_SHARED_QUERIES.max(cells.isqrt() / 8) || cells > MOST_SHARED_CELLS {
            return None;
        }
        let (shared, others) = [(starts, targets), (targets, starts)]
            .into_iter()
            .find(|(ends, _)| ends.iter().all(|end| *end == ends[0]))?;
        let (stack, mut distances) = (&self.stack.only_grid()?, vec![0; cells]);
        let (starts, output) =
            (Some(Places::Each(&shared[..1])), Output::Distances(&mut distances));
        let outcome = Call { settings: self.settings, stack, starts, targets: None, output }.run();
        // A fault is met again by the first query, which knows its index in the stack.
        outcome.ok()?;
        let others = others.iter().cycle().take(queries);
        let mut steps = Vec::new();
        steps.try_reserve_exact(queries).ok()?;
        steps.extend(others.map(|&(row, col)| i64::from(distances[row * cols + col])));
        Some(steps)
    }

    fn purpose(&self) -> Purpose {
        let only = |column| Columns::default().with(column);
        let (problem, columns) = match &self.output {
            Output::Counts => (Problem::Count, Columns::default()),
            Output::Labels(_) => (Problem::Count, only(Column::Labels)),
            Output::Kept(_) | Output::FilledHoles(_) => (Problem::Count, only(Column::Kept)),
            Output::Regions(table) => (Problem::Count, table.needs()),
            Output::Steps => (Problem::Path, Columns::default()),
            Output::Distances(_) => (Problem::Path, only(Column::Distances)),
            Output::Routes(_) => (Problem::Path, only(Column::Route)),
        };
        let enclosed = self.settings.enclosed || matches!(self.output, Output::FilledHoles(_));
        Purpose {
            settings: Settings { enclosed, ..self.settings },
            problem,
            columns,
            has_many_starts: matches!(self.starts, Some(Places::Mask(_))),
            is_holding: problem == Problem::Count && self.targets.is_some(),
        }
    }

    fn run_on(self, solver: &StackSolver) -> Result<Vec<i64>, Failure> {
        let Self { stack, starts, targets, output, .. } = self;
        let mut values = Vec::new();
        values.try_reserve_exact(stack.grids()).map_err(|_| Failure::Memory)?;
        let (mut table, mut routes, mut image) = (None, None, None);
        match output {
            Output::Counts | Output::Steps => {}
            Output::Labels(cells) | Output::Distances(cells) => {
                image = Some(Image::Numbers(bytemuck::cast_slice_mut(cells)));
            }
            Output::Kept(bytes) => image = Some(Image::KeptNumbers(bytes)),
            Output::FilledHoles(bytes) => image = Some(Image::FilledHoles(bytes)),
            Output::Regions(rows) => table = Some(rows),
            Output::Routes(cells) => routes = Some(cells),
        }
        let mut consume = |answers: Answers| {
            table.iter_mut().for_each(|table| table.append(&answers, values.len(), stack));
            routes.iter_mut().for_each(|cells| append_routes(&answers, stack, cells));
            values.extend(answers.values.iter().map(|value| value.signed()));
        };
        let marks = GivenMarks { starts, targets };
        solver.solve(stack, marks, image, &mut consume).map_err(Failure::in_array)?;
        Ok(values)
    }
}

impl Purpose {
    fn rules(&self) -> Result<Rules, Failure> {
        let Settings { connectivity, wrap, by_value, min_area, max_area, enclosed, largest } =
            self.settings;
        let Self { has_many_starts, is_holding, .. } = *self;
        let mut request = Request {
            connectivity: Some(connectivity),
            wrap: Some(wrap),
            regions: SelectionRequest {
                by_value,
                is_holding,
                min_area,
                max_area,
                enclosed,
                largest,
            },
            has_many_starts,
            farthest: self.columns.has(Column::Distances),
            ..Request::default()
        };
        if self.problem == Problem::Path {
            request.characters[Cell::Clear as usize] = Some("0".into());
            request.walls_block_the_start = Some(true);
        }
        Rules::new(self.problem, &request).map_err(Failure::of)
    }
}

fn append_routes(answers: &Answers, stack: &Stack, numbers: &mut Vec<i64>) {
    let (size, capacity) = ((stack.rows(), stack.cols()), numbers.capacity());
    numbers.reserve(2 * (answers.routes.len() + answers.values.len()));
    if numbers.capacity() > capacity {
        prefer_large_pages(numbers);
    }
    for (grid, steps) in answers.values.iter().enumerate() {
        if let Some((steps, start)) = steps.number().zip(answers.route_starts.get(grid)) {
            let first = numbers.len();
            numbers.resize(first + 2 * (steps as usize + 1), 0);
            let (letters, cells) = (answers.routes.get(grid), numbers[first..].as_chunks_mut().0);
            letters::write_cells(size, start, letters, cells, |(row, col)| {
                [row as i64, col as i64]
            });
        }
    }
}
