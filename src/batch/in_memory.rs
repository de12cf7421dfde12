//! Running a batch on grids that are already in memory.

use std::ops::ControlFlow;

use super::messages::{Error, public};
use super::outcomes::Solution;
use super::settings::Batch;
use crate::error;
use crate::grid::{Grid, Map, Record};
use crate::message::Message;
use crate::ordered;
use crate::problem::{Column, Problem};
use crate::read::MAX_COLS;
use crate::simd::Level;
use crate::solve::{Answers, Solver};

/// About the words of grids in one job: some milliseconds of work at most.
const WORDS_A_JOB: usize = 16 << 10;

impl Batch {
    /// Solves grids in parallel, and calls `each` in their order, on the calling thread, until it
    /// breaks. For `Path` the set cells are walls, and [`Self::to`] gives the target.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use gridmill::{Batch, Grid, Problem};
    ///
    /// let masks = [[1, 0, 1, 1], [0, 0, 0, 1]].map(|cells| Grid::from_bytes(1, 4, &cells).unwrap());
    /// let mut largest = Vec::new();
    /// Batch::new(Problem::Count).details(true).solve_grids(&masks, |solution| {
    ///     largest.push(solution.sizes[0]);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(largest, [2, 1]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the settings contradict each other, or `from` or `to` lies outside a grid. `each` has then
    /// had the answers before that grid. With [`Self::measures`], a row may have at most 2²⁶ cells.
    pub fn solve_grids(
        &self,
        grids: &[Grid],
        each: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.solve_all(grids, |grid| grid, |_, _| {}, each)
    }

    /// Like [`Self::solve_grids`], for maps with their own start and targets. Those from
    /// [`Self::maps`] also keep their values, and their many starts.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use gridmill::{Batch, Map, Problem};
    ///
    /// let maps = [[0, 0, 2], [0, 1, 2]].map(|row| Map::from_rows(&[row]).unwrap());
    /// let mut steps = Vec::new();
    /// Batch::new(Problem::Path).solve_maps(&maps, |solution| {
    ///     steps.push(solution.answer.value);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(steps, [Some(2), None]);
    /// # Ok::<(), gridmill::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::solve_grids`].
    pub fn solve_maps(
        &self,
        maps: &[Map],
        each: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let copy_marks = |map: &Map, copy: &mut Map| {
            (copy.start, copy.starts) = (map.start, map.starts.clone());
            (copy.targets, copy.values) = (map.targets.clone(), map.values.clone());
        };
        let mut batch = self.clone();
        batch.request.has_many_starts |= self.problem == Problem::Path
            && self.request.ends.from.is_none()
            && maps.iter().any(|map| map.starts.is_some());
        batch.solve_all(maps, Map::walls, copy_marks, each)
    }

    fn solve_all<Item: Sync>(
        &self,
        mut items: &[Item],
        grid_of: fn(&Item) -> &Grid,
        copy_marks: fn(&Item, &mut Map),
        mut each: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (rules, mut first) = (self.rules()?, 0);
        let alphabet = &rules.dialect.alphabet;
        if alphabet.has_many_starts() && alphabet.marks_start() || alphabet.fills_targets() {
            let why = "starts() and holding() name characters, which these grids do not have: \
                       use a MarkedStack";
            return Err(Error::Options(why.into()));
        }
        let columns = self.columns(&rules);
        if (columns.has_table() || columns.has(Column::PerimeterSums))
            && let Some(index) = items.iter().position(|item| grid_of(item).cols() > MAX_COLS)
        {
            let why = format!(
                "grid {} is too wide to measure: a row may have at most {MAX_COLS} cells",
                index + 1
            );
            return Err(Error::Options(why));
        }
        let jobs = std::iter::from_fn(|| {
            let mut words = 0;
            let has_room = |item: &&Item| {
                let before = words;
                words += grid_of(item).words().len() + 1;
                before < WORDS_A_JOB
            };
            items
                .split_off(..items.iter().take_while(has_room).count())
                .filter(|job| !job.is_empty())
        });
        let solve = |items: &[Item]| {
            let (mut solver, mut map) =
                (Solver::for_columns(&rules, columns, Level::new()), Map::default());
            let (mut answers, mut records) = (Answers::default(), Vec::new());
            let outcome = items.iter().try_for_each(|item| {
                let (grid, (rows, cols)) =
                    (grid_of(item), (grid_of(item).rows(), grid_of(item).cols()));
                map.grid.restart(cols);
                map.grid.append(grid.words());
                copy_marks(item, &mut map);
                map.starts.take_if(|_| !alphabet.has_many_starts());
                rules.question.ends().place(&mut map, rows, cols)?;
                solver.submit(&map, &mut answers);
                records.push(Record { rows, cols, ..Record::default() });
                Ok(())
            });
            solver.flush(&mut answers);
            (answers, records, outcome)
        };
        let in_flight = 4 * rayon::current_num_threads();
        let outcome = ordered::for_each(jobs, in_flight, solve, |(answers, records, outcome)| {
            if Solution::all(rules.output.columns(), first, &answers, &records)
                .try_for_each(&mut each)
                .is_break()
            {
                return Err(None);
            }
            first += records.len() as u64;
            outcome
                .map_err(|end: Message| Some(end.and(format!(" lies outside grid {}", first + 1))))
        });
        outcome.or_else(|why| why.map_or(Ok(()), |why| Err(public(error::Error::Options(why)))))
    }
}
