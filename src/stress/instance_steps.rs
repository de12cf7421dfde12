//! The ways in which an input of a described problem can become simpler. Each keeps it legal.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::shrink::Simplifier;
use super::spans::{Remainder, SMALL, corners, halves, pieces};
use crate::grid::{Position, Values};
use crate::problem::described::{Description, Domain, FieldValue, Instance, plainest};

/// So many cells and values at most are lowered one by one.
const MOST_SINGLES: usize = 4096;

type Step = super::steps::Step<Change>;

#[derive(Clone)]
pub(super) enum Change {
    DropLines(Range<usize>),
    /// Deletes these rows and these columns.
    Cut(Range<usize>, Range<usize>),
    /// Of the cells that are not the plainest, brings those with these numbers so much nearer it.
    Lower(Range<usize>, u64),
    /// Replaces the cells' numbers by the plainest ones that are in the same order.
    Rank,
    /// Brings this value's number so much nearer the plainest.
    LowerValue(usize, u64),
    /// Lowers all cells and numbers alike, so that those that are equal stay so.
    LowerAll(u64),
    MovePlace(usize, Position),
    /// Swaps the cell that stands once with that at a place.
    MoveMark(i64, Position),
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Grids,
    Lines,
    Rows,
    Cols,
    Corners,
    Cells,
    Numbers,
    Places,
}

impl Simplifier for Description {
    type Grid = Instance;
    type Kind = Kind;
    type Step = Step;

    fn kinds(&self) -> Vec<Kind> {
        use Kind::*;
        vec![Grids, Lines, Rows, Cols, Corners, Cells, Numbers, Places]
    }

    fn openings(&self, grids: &[Instance]) -> Vec<Step> {
        let alone = (0..grids.len().min(8)).map(|index| Step::Keep(index..index + 1));
        alone.collect()
    }

    fn spans(&self, kind: Kind, grids: &[Instance]) -> Vec<usize> {
        let widest = |grid: &Instance| match kind {
            Kind::Grids => grids.len() / 2,
            Kind::Lines => self.lines_of(grid),
            Kind::Rows | Kind::Cols | Kind::Corners | Kind::Places => {
                grid.size.0.max(grid.size.1).div_ceil(2)
            }
            Kind::Cells => heights(self, grid).count(),
            Kind::Numbers => {
                let of_values = numbers(self, grid).map(|(_, height)| height);
                heights(self, grid).chain(of_values).max().unwrap_or(0) as usize
            }
        };
        halves(grids.iter().map(widest).max().unwrap_or(0))
    }

    fn steps(&self, kind: Kind, span: usize, grids: &[Instance]) -> Vec<Step> {
        if let Kind::Grids = kind {
            return pieces(grids.len(), span).map(Step::Drop).collect();
        }
        let together = (grids.len() > 1).then_some(0..grids.len());
        let groups = together.into_iter().chain((0..grids.len()).map(|index| index..index + 1));
        let steps_of = |group: Range<usize>| {
            let changes = changes(self, kind, span, &grids[group.end - 1]).into_iter();
            changes.map(move |change| Step::Change(group.clone(), change))
        };
        groups.flat_map(steps_of).collect()
    }

    fn apply(&self, step: &Step, grids: &[Instance]) -> Option<Vec<Instance>> {
        let result = match step {
            Step::Keep(kept) => grids.get(kept.clone())?.to_vec(),
            Step::Drop(gone) => [grids.get(..gone.start)?, grids.get(gone.end..)?].concat(),
            Step::Change(group, change) => {
                let one = |(index, grid): (usize, &Instance)| match group.contains(&index) {
                    true => changed(self, grid, change),
                    false => Some(grid.clone()),
                };
                grids.iter().enumerate().map(one).collect::<Option<_>>()?
            }
        };
        let is_legal = (1..=self.most_grids).contains(&(result.len() as u64))
            && result.iter().all(|grid| self.allows(grid));
        is_legal.then_some(result)
    }

    /// Grids, cells, values, how far cells and numbers are from the plainest, and how far places
    /// and marks are from the first cell.
    fn weight(&self, grids: &[Instance]) -> Vec<u128> {
        let total = |size: &dyn Fn(&Instance) -> u128| grids.iter().map(size).sum();
        let spread = |grid: &Instance| {
            let places = places(grid).map(|it| it.1).chain(marks(self, grid).map(|it| it.1));
            places.map(|(row, col)| (row * grid.size.1 + col) as u128).sum()
        };
        vec![
            grids.len() as u128,
            total(&|grid| grid.cells.cells().len() as u128),
            total(&|grid| grid.values.len() as u128),
            total(&|grid| heights(self, grid).map(u128::from).sum()),
            total(&|grid| numbers(self, grid).map(|it| u128::from(it.1)).sum()),
            total(&spread),
        ]
    }

    fn fingerprint(&self, grids: &[Instance]) -> u64 {
        let mut hasher = DefaultHasher::new();
        grids.hash(&mut hasher);
        hasher.finish()
    }
}

fn changes(form: &Description, kind: Kind, span: usize, grid: &Instance) -> Vec<Change> {
    let (rows, cols) = grid.size;
    let is_small = span == 1 && rows * cols <= SMALL;
    let everywhere = (0..rows * cols).map(|index| grid.place(index));
    match kind {
        Kind::Grids => Vec::new(),
        Kind::Lines => pieces(form.lines_of(grid), span).map(Change::DropLines).collect(),
        Kind::Rows => pieces(rows, span).map(|rows| Change::Cut(rows, 0..0)).collect(),
        Kind::Cols => pieces(cols, span).map(|cols| Change::Cut(0..0, cols)).collect(),
        Kind::Corners => corners(grid.size, span, Change::Cut),
        Kind::Cells => {
            let pieces = pieces(heights(form, grid).count(), span);
            let ranks = form.characters.is_empty().then_some(Change::Rank);
            ranks.into_iter().chain(pieces.map(|cells| Change::Lower(cells, u64::MAX))).collect()
        }
        Kind::Numbers => {
            let amount = span as u64;
            let cells = heights(form, grid).enumerate().filter(|it| it.1 >= amount);
            let cells = cells.map(|(rank, _)| Change::Lower(rank..rank + 1, amount));
            let values = numbers(form, grid).filter(|it| it.1 >= amount);
            let values = values.map(|(index, _)| Change::LowerValue(index, amount));
            let all = [Change::LowerAll(amount), Change::Lower(0..usize::MAX, amount)].into_iter();
            all.chain(values.take(MOST_SINGLES)).chain(cells.take(MOST_SINGLES)).collect()
        }
        Kind::Places => {
            let nearer = |(row, col): Position| match is_small {
                true => everywhere.clone().take(row * cols + col).collect(),
                false => vec![(row.saturating_sub(span), col), (row, col.saturating_sub(span))],
            };
            let of_places = places(grid).take(SMALL).flat_map(|(index, at)| {
                nearer(at).into_iter().map(move |to| Change::MovePlace(index, to))
            });
            let of_marks = marks(form, grid).flat_map(|(mark, at)| {
                nearer(at).into_iter().map(move |to| Change::MoveMark(mark, to))
            });
            of_places.chain(of_marks).collect()
        }
    }
}

fn changed(form: &Description, grid: &Instance, change: &Change) -> Option<Instance> {
    let (plain, mut new) = (plainest(&form.common), grid.clone());
    match change {
        Change::DropLines(lines) => {
            let at = |line| form.variables.len() + line * form.list_variables.len();
            grid.values.get(at(lines.start)..at(lines.end))?;
            new.values.drain(at(lines.start)..at(lines.end));
        }
        Change::Cut(rows, cols) => new = cut(form, grid, rows, cols)?,
        Change::Lower(ranks, amount) => {
            let cells = new.cells.cells_mut().iter_mut();
            let raised = cells.filter(|cell| **cell != plain && !form.once().contains(cell));
            for cell in raised.take(ranks.end).skip(ranks.start) {
                *cell = toward(*cell, plain, *amount);
            }
        }
        &Change::LowerAll(amount) => {
            new = changed(form, grid, &Change::Lower(0..usize::MAX, amount))?;
            for (value, variable) in new.values.iter_mut().zip(form.all_variables()) {
                lower(value, &variable.domain, amount);
            }
        }
        Change::Rank => {
            let mut order = grid.cells.cells().to_vec();
            order.sort_unstable();
            order.dedup();
            let below = order.partition_point(|&other| other < plain) as i64;
            for cell in new.cells.cells_mut() {
                *cell = plain.checked_add(order.partition_point(|it| it < cell) as i64 - below)?;
            }
        }
        &Change::LowerValue(index, amount) => {
            lower(new.values.get_mut(index)?, &form.all_variables().nth(index)?.domain, amount);
        }
        &Change::MovePlace(_, to) | &Change::MoveMark(_, to)
            if to.0 >= grid.size.0 || to.1 >= grid.size.1 =>
        {
            return None;
        }
        &Change::MovePlace(index, to) => *new.values.get_mut(index)? = FieldValue::Place(to),
        &Change::MoveMark(mark, to) => {
            let from = marks(form, grid).find(|it| it.0 == mark)?.1;
            (new.cells[from], new.cells[to]) = (grid.cells[to], mark);
        }
    }
    form.settle_places(&mut new);
    Some(new)
}

/// A place or a mark in a deleted line moves to the nearest line that is left.
fn cut(
    form: &Description,
    grid: &Instance,
    rows: &Range<usize>,
    cols: &Range<usize>,
) -> Option<Instance> {
    let left = Remainder::of(grid.size, rows, cols).filter(|it| form.allows_size(it.size()))?;
    let size = left.size();
    let mut cells = Values::from_fn(size.0, size.1, |at| grid.cells[left.origin(at)]);
    for (mark, at) in marks(form, grid) {
        let (cells, (row, col)) = (cells.cells_mut(), left.moved(at));
        if !cells.contains(&mark) {
            let mut after = (row * size.1 + col..cells.len()).chain((0..cells.len()).rev());
            let free = after.find(|&index| !form.once().contains(&cells[index]))?;
            cells[free] = mark;
        }
    }
    let value = |&value| match value {
        FieldValue::Place(at) => FieldValue::Place(left.moved(at)),
        number => number,
    };
    Some(Instance { size, cells, values: grid.values.iter().map(value).collect() })
}

fn lower(value: &mut FieldValue, domain: &Domain, amount: u64) {
    if let (FieldValue::Number(number), Domain::Number(all)) = (value, domain) {
        *number = toward(*number, plainest(all), amount);
    }
}

fn toward(from: i64, to: i64, amount: u64) -> i64 {
    to.clamp(from.saturating_sub_unsigned(amount), from.saturating_add_unsigned(amount))
}

/// How far each cell is from the plainest, but for those that are it, and the marks.
fn heights<'a>(form: &Description, grid: &'a Instance) -> impl Iterator<Item = u64> + use<'a> {
    let (plain, once) = (plainest(&form.common), form.once());
    let cells = grid.cells.cells().iter();
    cells.filter(move |&&it| it != plain && !once.contains(&it)).map(move |it| it.abs_diff(plain))
}

/// Each value that is a number: which it is, and how far it is from the plainest.
fn numbers(form: &Description, grid: &Instance) -> impl Iterator<Item = (usize, u64)> {
    let values = grid.values.iter().zip(form.all_variables()).enumerate();
    values.filter_map(|(index, (value, variable))| match (value, &variable.domain) {
        (FieldValue::Number(it), Domain::Number(all)) => Some((index, it.abs_diff(plainest(all)))),
        _ => None,
    })
}

fn places(grid: &Instance) -> impl Iterator<Item = (usize, Position)> {
    grid.values.iter().enumerate().filter_map(|(index, value)| match *value {
        FieldValue::Place(at) => Some((index, at)),
        FieldValue::Number(_) => None,
    })
}

/// The cells that stand once.
fn marks(form: &Description, grid: &Instance) -> impl Iterator<Item = (i64, Position)> {
    let place = |mark| Some(grid.place(grid.cells.cells().iter().position(|&it| it == mark)?));
    form.once().filter_map(move |mark| Some((mark, place(mark)?)))
}
