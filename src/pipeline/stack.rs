//! Solving a stack that is in memory. There is nothing to guess, so this is the flow in short.
//!
//! Small grids go to the pool in groups. A large grid goes in slices of rows, which the solver
//! reduces to parts where it can, and which are put together in order.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::locate::Locator;
pub(crate) use super::stack_image::Image;
use super::stack_image::{CELLS_A_JOB, Painter};
pub(crate) use super::stack_marks::GivenMarks;
use super::stack_marks::Marker;
use crate::error::Error;
use crate::grid::tiny_batch::{LANES, TinyBatch};
use crate::ordered::{self, locked};
use crate::problem::{Column, Columns, Rules};
use crate::read::{GridBuilder, Packer, ParseError, Place, Stack, View, check_size};
use crate::simd::Level;
use crate::solve::{Answers, Part, Parts, Seams, Solver};

/// A grid costs about as much as this many more cells.
const CELLS_A_GRID: usize = 256;

/// A fault, and the index of its grid.
type Failure = (usize, ParseError);

struct Worker {
    marker: Marker,
    packer: Packer,
    builder: GridBuilder,
    solver: Solver,
    painter: Painter,
    /// The run and the offset of the builder's map, if that may serve another query.
    packed: Option<(u64, usize)>,
}

/// Answers stacks by one set of rules, and keeps its scratch memory from one to the next.
pub(crate) struct StackSolver {
    rules: Rules,
    columns: Columns,
    is_shared: bool,
    idle: Mutex<Vec<Box<Worker>>>,
    runs: AtomicU64,
}

struct Run<'a> {
    solver: &'a StackSolver,
    stack: &'a Stack<'a>,
    marks: GivenMarks<'a>,
    /// Tells this run from others of its solver.
    number: u64,
}

/// Whether a stack is solved on the calling thread alone, with no pool woken or started.
pub(crate) fn is_one_job(stack: &Stack, columns: Columns) -> bool {
    stack.grids() <= grids_a_job(stack, columns) && stack.rows() * stack.cols() <= CELLS_A_JOB
}

fn grids_a_job(stack: &Stack, columns: Columns) -> usize {
    // Anything but a bare number takes several times as long, and must stay in the cache.
    let cells = if columns.is_empty() { CELLS_A_JOB } else { CELLS_A_JOB / 4 };
    cells.div_ceil((stack.rows() * stack.cols()).saturating_add(CELLS_A_GRID))
}

impl StackSolver {
    /// For stacks that are [one job](is_one_job) if and only if `like` is.
    pub fn new(rules: Rules, columns: Columns, like: &Stack) -> Self {
        let (idle, runs) = Default::default();
        Self { rules, columns, is_shared: !is_one_job(like, columns), idle, runs }
    }

    /// Gives `consume` the answers in order, some grids at a time. The marks are known to fit.
    pub fn solve(
        &self,
        stack: &Stack,
        marks: GivenMarks,
        images: Option<Image>,
        consume: &mut dyn FnMut(Answers),
    ) -> Result<(), Error> {
        images.as_ref().map_or(Ok(()), |images| images.check(stack))?;
        let (rows, cols) = (stack.rows() as u64, stack.cols() as u64);
        let number = self.runs.fetch_add(1, Ordering::Relaxed);
        check_size(rows, cols, Place::default(), self.rules.dialect.max_cells)
            .map_err(|error| (0, error))
            .and_then(|()| Run { solver: self, stack, marks, number }.all(images, consume))
            .map_err(|(grid, error)| {
                let locator = Locator { file: "<stack>", knows_lines: true };
                Error::Input(Box::new(locator.fault(error, grid as u64 + 1, View::default())))
            })
    }
}

impl Run<'_> {
    fn all(
        &self,
        mut images: Option<Image>,
        consume: &mut dyn FnMut(Answers),
    ) -> Result<(), Failure> {
        let (grids, at_once) = (self.stack.grids(), grids_a_job(self.stack, self.solver.columns));
        let groups = (0..grids).step_by(at_once).map(|first| {
            let group = first..grids.min(first + at_once);
            let image = images.as_mut().and_then(|rest| rest.split_off(group.len(), self.stack));
            (group, image)
        });
        let solve = |(group, images)| self.with_worker(|worker| self.group(worker, group, images));
        let consume = |answers: Result<Answers, Failure>| answers.map(&mut *consume);
        match grids <= at_once {
            true => groups.map(solve).try_for_each(consume),
            false => ordered::for_each(groups, in_flight(), solve, consume),
        }
    }

    fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        let StackSolver { rules, columns, is_shared, idle, .. } = self.solver;
        let spare = locked(idle).pop().filter(|it| it.packer.element == self.stack.element);
        let mut worker = spare.unwrap_or_else(|| {
            let (mut alphabet, level) = (rules.dialect.alphabet.clone(), Level::new());
            alphabet.read_binary_numbers();
            let mut solver = Solver::for_columns(rules, *columns, level);
            if *is_shared {
                solver.share_with_the_pool();
            }
            Box::new(Worker {
                marker: Marker::default(),
                packer: Packer::new(self.stack.element, alphabet, Some(level)),
                builder: GridBuilder::default(),
                solver,
                painter: Painter::default(),
                packed: None,
            })
        });
        let outcome = work(&mut worker);
        locked(idle).push(worker);
        outcome
    }

    fn group(
        &self,
        worker: &mut Worker,
        grids: Range<usize>,
        mut images: Option<Image>,
    ) -> Result<Answers, Failure> {
        let mut answers = Answers::default();
        let paints_lanes = worker.solver.tiny_regions().is_some()
            && TinyBatch::fits(self.stack.rows(), self.stack.cols())
            && images.is_some();
        let at_once = if paints_lanes { LANES } else { 1 };
        let outcome = grids.clone().step_by(at_once).try_for_each(|first| {
            let some = first..grids.end.min(first + at_once);
            match images.as_mut().and_then(|rest| rest.split_off(some.len(), self.stack)) {
                Some(images) if paints_lanes => self.lanes(worker, some, images, &mut answers),
                image => self.grid(worker, first, image, &mut answers).map_err(|why| (first, why)),
            }
        });
        worker.solver.flush(&mut answers);
        outcome.map(|()| answers)
    }

    /// Up to a batch of tiny grids, with the images of their regions.
    fn lanes(
        &self,
        Worker { marker, packer, builder, solver, painter, .. }: &mut Worker,
        grids: Range<usize>,
        images: Image,
        answers: &mut Answers,
    ) -> Result<(), Failure> {
        for grid in grids.clone() {
            self.pack(packer, grid, 0..self.stack.rows(), builder)
                .and_then(|()| {
                    builder.place_ends(&self.solver.rules.question.ends(), &packer.alphabet)
                })
                .and_then(|()| marker.mark(&self.marks, grid, &mut builder.map))
                .map_err(|error| (grid, error))?;
            if matches!(images, Image::FilledHoles(_)) {
                builder.map.grid.invert();
            }
            solver.submit_lane(&builder.map, answers);
        }
        solver.flush(answers);
        let regions = solver.tiny_regions().expect("only such a solver is given these lanes");
        painter.lanes(regions, self.stack, grids, images);
        Ok(())
    }

    fn grid(
        &self,
        Worker { marker, packer, builder, solver, painter, packed }: &mut Worker,
        grid: usize,
        image: Option<Image>,
        answers: &mut Answers,
    ) -> Result<(), ParseError> {
        let (rows, cols) = (self.stack.rows(), self.stack.cols());
        let mut parts = Parts::new(true);
        // Only searches are given starts, and they leave the walls as they are.
        let place = self.marks.starts.map(|_| (self.number, self.stack.offset(grid, 0, 0)));
        let is_packed = packed.take().is_some_and(|packed| Some(packed) == place);
        if is_packed {
            // A broadcast stack has one map for many queries.
        } else if rows * cols <= CELLS_A_JOB {
            self.pack(packer, grid, 0..rows, builder)?;
        } else {
            self.pack(packer, grid, 0..0, builder)?;
            let at_once = (CELLS_A_JOB / cols).max(solver.least_rows_a_part()).max(1);
            let slices = (0..rows).step_by(at_once).map(|first| first..rows.min(first + at_once));
            ordered::for_each(
                slices,
                in_flight(),
                |rows| self.slice(grid, rows),
                |slice| {
                    let (mut rows, reduced) = slice?;
                    builder.map.grid.grow_ahead(rows.map.grid.words().len());
                    builder.extend(&mut rows);
                    reduced.into_iter().for_each(|part| parts.add(part));
                    Ok(())
                },
            )?;
        }
        if !is_packed {
            builder.place_ends(&self.solver.rules.question.ends(), &packer.alphabet)?;
        }
        *packed = place.filter(|_| builder.rows_handed_on == 0);
        let map = &mut builder.map;
        marker.mark(&self.marks, grid, map)?;
        if self.solver.columns.has(Column::Route) {
            answers.route_starts.set(answers.values.len(), Some(map.start));
        }
        match image {
            Some(Image::Numbers(image)) => solver.submit_with_image(map, answers, image),
            Some(Image::Kept(bytes)) => {
                solver.submit(map, answers);
                painter.flags(solver.kept_cells(map), bytes);
            }
            Some(Image::KeptNumbers(bytes)) => {
                solver.submit(map, answers);
                painter.numbers(solver.kept_cells(map), self.stack, grid, bytes);
            }
            Some(Image::FilledHoles(bytes)) => {
                map.grid.invert();
                solver.submit(map, answers);
                let holes = solver.kept_cells(map);
                map.grid.invert();
                holes.unite(map.grid.words());
                painter.flags(holes, bytes);
            }
            None if builder.rows_handed_on == 0 => solver.submit(&builder.map, answers),
            None => {
                let unsolved = solver.join(&mut parts, &builder.map, answers);
                unsolved.into_iter().for_each(|unsolved| solver.finish(&unsolved, answers));
            }
        }
        Ok(())
    }

    /// Some rows of a large grid: in a builder, or as parts with only their marks left in it.
    fn slice(
        &self,
        grid: usize,
        rows: Range<usize>,
    ) -> Result<(GridBuilder, Vec<Part>), ParseError> {
        self.with_worker(|Worker { packer, solver, .. }| {
            let (mut builder, mut parts) = (GridBuilder::default(), Vec::new());
            let seams = Seams { above: rows.start > 0, below: rows.end < self.stack.rows() };
            self.pack(packer, grid, rows, &mut builder)?;
            if solver.reduce(&builder.map.grid, seams, &mut |part| parts.push(part)) {
                builder.hand_on();
            }
            Ok((builder, parts))
        })
    }

    /// Makes the builder's grid of these rows.
    fn pack(
        &self,
        packer: &mut Packer,
        grid: usize,
        rows: Range<usize>,
        builder: &mut GridBuilder,
    ) -> Result<(), ParseError> {
        let place = |row, col| Place::line_at(self.stack.offset(grid, row, col) as u64, 0);
        builder.open(place(0, 0), rows.len(), self.stack.cols());
        packer.append(self.stack, grid, rows, builder).map_err(|cell| {
            let index = self.stack.index(grid, cell.row, cell.col);
            cell.error(place(cell.row, cell.col), &index, &packer.alphabet)
        })
    }
}

fn in_flight() -> usize {
    2 * rayon::current_num_threads()
}
