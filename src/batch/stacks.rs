//! Running a batch on a [`Stack`](crate::Stack).

use std::fmt;

use super::marked::MarkedStack;
use super::messages::{Error, public};
use super::settings::Batch;
use crate::grid::{Connectivity, Position, Region};
use crate::pipeline::stack::{Image, StackSolver};
use crate::problem::{Column, Problem, Request};
use crate::solve::Answers;
use crate::solve::path::letters;

/// The answers to all grids of a [`Stack`](crate::Stack), by the grid's index from 0.
pub struct Columns {
    answers: Answers,
    size: Position,
    has_routes: bool,
}

impl Batch {
    /// Solves all grids of a stack in parallel; the threads share a large one. Numbers mean what
    /// they do in a `.npy` file.
    ///
    /// ```
    /// use gridmill::{Batch, Problem, Stack};
    ///
    /// let masks: [u8; 8] = [255, 0, 255, 255, 0, 0, 0, 255];
    /// let stack = Stack::new(&masks, &[2, 1, 4]).unwrap();
    /// let columns = Batch::new(Problem::Count).details(true).solve_stack(&stack)?;
    /// assert!(columns.values().eq([Some(2), Some(1)]));
    /// assert_eq!(columns.sizes(0), [2, 1]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the settings contradict each other; and [`Error::Input`] for the first grid that has a
    /// number that is no cell, or no place for its start or target.
    pub fn solve_stack<'a>(&self, stack: impl Into<MarkedStack<'a>>) -> Result<Columns, Error> {
        self.run_stack(self.request.clone(), stack.into(), None)
    }

    /// Like [`Self::solve_stack`] for `Count`. It also writes each grid's
    /// [labels](crate::DepositCounter::labels), one grid after another.
    ///
    /// ```
    /// use gridmill::{Batch, Problem, Stack};
    ///
    /// let (masks, mut labels) = ([true, false, true, true, true, false], [0; 6]);
    /// Batch::new(Problem::Count).label_stack(&Stack::new(&masks, &[2, 1, 3]).unwrap(), &mut labels)?;
    /// assert_eq!(labels, [1, 0, 2, 1, 1, 0]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::solve_stack`]; also for another question, if `labels` is not as long as the stack
    /// has cells, or if a grid has 2³¹ cells or more.
    pub fn label_stack<'a>(
        &self,
        stack: impl Into<MarkedStack<'a>>,
        labels: &mut [u32],
    ) -> Result<Columns, Error> {
        self.only_for(Problem::Count, "labels")?;
        self.run_stack(
            self.request.clone(),
            stack.into(),
            Some((Column::Labels, Image::Numbers(labels))),
        )
    }

    /// Like [`Self::label_stack`], but writes 1 for each cell of a region that passes the filters, and
    /// 0 for all others.
    ///
    /// ```
    /// use gridmill::{Batch, Problem, Stack};
    ///
    /// let (mask, mut kept) = (Stack::new(&[7u8, 0, 7, 7], &[1, 4]).unwrap(), [0; 4]);
    /// Batch::new(Problem::Count).min_area(2).keep_stack(&mask, &mut kept)?;
    /// assert_eq!(kept, [0, 0, 1, 1]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::label_stack`], but the grids may be of any size.
    pub fn keep_stack<'a>(
        &self,
        stack: impl Into<MarkedStack<'a>>,
        kept: &mut [u8],
    ) -> Result<Columns, Error> {
        self.only_for(Problem::Count, "regions to keep")?;
        self.run_stack(self.request.clone(), stack.into(), Some((Column::Kept, Image::Kept(kept))))
    }

    /// Writes 1 for each cell that is filled or lies in a hole, and 0 for all others. A hole is an
    /// enclosed region of empty cells. The filters and the answers are about the holes, and so is the
    /// connectivity, which here is four by default.
    ///
    /// ```
    /// use gridmill::{Batch, Problem, Stack};
    ///
    /// let (ring, mut filled) = ([0u8, 1, 0, 1, 0, 1, 0, 1, 0], [0; 9]);
    /// Batch::new(Problem::Count).fill_holes(&Stack::new(&ring, &[3, 3]).unwrap(), &mut filled)?;
    /// assert_eq!(filled, [0, 1, 0, 1, 1, 1, 0, 1, 0]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::keep_stack`]; also with [`Self::by_value`] or [`Self::holding`], which are about
    /// filled cells.
    pub fn fill_holes<'a>(
        &self,
        stack: impl Into<MarkedStack<'a>>,
        filled: &mut [u8],
    ) -> Result<Columns, Error> {
        self.only_for(Problem::Count, "holes")?;
        let mut request = self.request.clone();
        if request.regions.by_value || request.regions.is_holding {
            return Err(Error::Options(
                "a hole has no values: drop by_value() and holding()".into(),
            ));
        }
        request.regions.enclosed = true;
        request.connectivity.get_or_insert(Connectivity::Four);
        self.run_stack(request, stack.into(), Some((Column::Kept, Image::FilledHoles(filled))))
    }

    /// For `Path`: writes each cell's steps from the nearest start, with -1 for a wall and where there
    /// is no route. A start on a wall reaches nothing. The answers are the
    /// [farthest](Self::farthest), so no target is needed.
    ///
    /// ```
    /// use gridmill::{Batch, Problem, Stack};
    ///
    /// let (walls, mut steps) = (Stack::new(&[0u8, 0, 1, 0, 1, 0], &[2, 3]).unwrap(), [0; 6]);
    /// Batch::new(Problem::Path).distance_stack(&walls, &mut steps)?;
    /// assert_eq!(steps, [0, 1, -1, 1, -1, -1]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::label_stack`].
    pub fn distance_stack<'a>(
        &self,
        stack: impl Into<MarkedStack<'a>>,
        steps: &mut [i32],
    ) -> Result<Columns, Error> {
        self.only_for(Problem::Path, "distances")?;
        let image = (Column::Distances, Image::Numbers(bytemuck::cast_slice_mut(steps)));
        self.run_stack(
            Request { farthest: true, ..self.request.clone() },
            stack.into(),
            Some(image),
        )
    }

    fn only_for(&self, problem: Problem, what: &str) -> Result<(), Error> {
        let refusal = || Error::Options(format!("only Problem::{problem:?} has {what}"));
        (self.problem == problem).then_some(()).ok_or_else(refusal)
    }

    fn run_stack(
        &self,
        mut request: Request,
        marked: MarkedStack,
        image: Option<(Column, Image)>,
    ) -> Result<Columns, Error> {
        let (stack, marks) = (marked.stack, marked.enter(self.problem, &mut request)?);
        let rules = self.rules_of(request)?;
        if rules.question.search().is_some_and(|search| search.is_for_the_farthest) {
            rules.check_route().map_err(public)?;
        }
        let (column, image) = image.unzip();
        let columns = column.into_iter().fold(self.columns(&rules), |all, one| all.with(one));
        let (solver, mut answers) = (StackSolver::new(rules, columns, stack), Answers::default());
        solver.solve(stack, marks, image, &mut |later| answers.append(later)).map_err(public)?;
        let size = (stack.rows(), stack.cols());
        Ok(Columns { answers, size, has_routes: columns.has(Column::Route) })
    }
}

impl Columns {
    /// The number of grids.
    pub fn len(&self) -> usize {
        self.answers.values.len()
    }

    /// Whether there is no grid.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each grid's number of regions or steps; `None` where there is no route.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Option<u64>> + '_ {
        self.answers.values.iter().map(|value| value.number())
    }

    /// One of the [values](Self::values).
    ///
    /// # Panics
    /// If there is no such grid.
    pub fn value(&self, grid: usize) -> Option<u64> {
        self.answers.values[grid].number()
    }

    /// The cells of each region, largest first; empty without the [details](Batch::details).
    pub fn sizes(&self, grid: usize) -> &[u64] {
        self.answers.sizes.get(grid)
    }

    /// The regions in reading order, which is that of their labels; empty without any
    /// [measures](Batch::measures).
    pub fn regions(&self, grid: usize) -> &[Region] {
        self.answers.regions.get(grid)
    }

    /// The rows and columns of the [route](Self::route)'s cells, from its start to its target.
    pub fn route_cells(&self, grid: usize) -> Option<Vec<(usize, usize)>> {
        let (route, start) = (self.route(grid)?, self.answers.route_starts.get(grid)?);
        let mut cells = Vec::with_capacity(route.len() + 1);
        letters::cells(self.size, start, route.as_bytes(), &mut cells);
        Some(cells)
    }

    /// One shortest route, in the letters of [`Solution::route`](crate::Solution::route); `None` if
    /// there is none, and without the [details](Batch::details).
    pub fn route(&self, grid: usize) -> Option<&str> {
        self.answers.values.get(grid)?.number().filter(|_| self.has_routes)?;
        str::from_utf8(self.answers.routes.get(grid)).ok()
    }
}

impl fmt::Debug for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.values()).finish()
    }
}
