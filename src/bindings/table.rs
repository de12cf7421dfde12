//! Regions' measures, as a column for each.

use super::messages::{Failure, choice};
use crate::cancel::checkpoint;
use crate::grid::Region;
use crate::problem::{Column, Columns};
use crate::read::Stack;
use crate::solve::Answers;
use crate::sys::pages::reserve;

/// The most room that a column gets, as a multiple of the rows that it has.
const MOST_GROWTH: f64 = 64.0;

/// The columns of `count --regions`.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Field {
    Grid,
    Label,
    Area,
    Top,
    Left,
    Bottom,
    Right,
    Row,
    Col,
    Perimeter,
    Enclosed,
    Value,
}

/// One column of a [`Table`].
#[derive(Debug)]
#[expect(missing_docs)]
pub enum Values {
    Whole(Vec<i64>),
    Real(Vec<f64>),
    Flags(Vec<bool>),
}

/// A row for each region of a stack. `value` holds the flat index of the region's first cell, where
/// the caller finds the value in its own type.
#[derive(Debug)]
pub struct Table(Vec<(Field, Values)>);

impl Table {
    /// With these columns, and no rows.
    pub fn new(names: &[String]) -> Result<Self, Failure> {
        let empty = |field| match field {
            Field::Row | Field::Col => (field, Values::Real(Vec::new())),
            Field::Enclosed => (field, Values::Flags(Vec::new())),
            _ => (field, Values::Whole(Vec::new())),
        };
        let columns = names.iter().map(|name| choice("each of the columns", name).map(empty));
        columns.collect::<Result<_, _>>().map(Self)
    }

    /// In the order of their names.
    pub fn into_columns(self) -> impl Iterator<Item = Values> {
        self.0.into_iter().map(|(_, mut values)| {
            match &mut values {
                Values::Whole(column) => column.shrink_to_fit(),
                Values::Real(column) => column.shrink_to_fit(),
                Values::Flags(column) => column.shrink_to_fit(),
            }
            values
        })
    }

    /// What the solver must find.
    pub(super) fn needs(&self) -> Columns {
        let need = |(field, _): &(Field, Values)| match field {
            Field::Grid | Field::Label | Field::Area => Column::Regions,
            Field::Perimeter => Column::Perimeters,
            Field::Enclosed => Column::Enclosed,
            _ => Column::Shapes,
        };
        self.0.iter().map(need).collect()
    }

    /// Adds the regions of some grids, of which the first has the index `first`.
    pub(super) fn append(&mut self, answers: &Answers, first: usize, stack: &Stack) {
        let rows = Rows { answers, first, grids: stack.grids() };
        let (height, width) = (stack.rows() as u64, stack.cols() as u64);
        for (field, values) in &mut self.0 {
            checkpoint();
            match (*field, values) {
                (Field::Row, Values::Real(out)) => rows.add(out, |it| it.centroid().0),
                (_, Values::Real(out)) => rows.add(out, |it| it.centroid().1),
                (_, Values::Flags(out)) => rows.add(out, |it| it.is_enclosed),
                (Field::Grid, Values::Whole(out)) => {
                    rows.add_by_grid(out, |grid, _, _| grid as i64)
                }
                (Field::Label, Values::Whole(out)) => {
                    rows.add_by_grid(out, |_, at, _| at as i64 + 1)
                }
                (Field::Value, Values::Whole(out)) => rows.add_by_grid(out, |grid, _, it| {
                    ((grid as u64 * height + it.top) * width + it.first_col) as i64
                }),
                (Field::Area, Values::Whole(out)) => rows.add(out, |it| it.area as i64),
                (Field::Top, Values::Whole(out)) => rows.add(out, |it| it.top as i64),
                (Field::Left, Values::Whole(out)) => rows.add(out, |it| it.left as i64),
                (Field::Bottom, Values::Whole(out)) => rows.add(out, |it| it.bottom as i64),
                (Field::Right, Values::Whole(out)) => rows.add(out, |it| it.right as i64),
                (_, Values::Whole(out)) => rows.add(out, |it| it.perimeter as i64),
            }
        }
    }
}

/// The regions of some of a stack's grids. Those are all of one size, and so were solved in order.
struct Rows<'a> {
    answers: &'a Answers,
    first: usize,
    /// In the whole stack.
    grids: usize,
}

impl Rows<'_> {
    fn add<T>(&self, column: &mut Vec<T>, measure: impl Fn(&Region) -> T) {
        self.make_room(column);
        column.extend(self.answers.regions.items().iter().map(measure));
    }

    /// `measure` takes the grid's index, the region's index in that grid, and the region.
    fn add_by_grid(&self, column: &mut Vec<i64>, measure: impl Fn(usize, usize, &Region) -> i64) {
        self.make_room(column);
        for grid in 0..self.answers.values.len() {
            let regions = self.answers.regions.get(grid).iter().enumerate();
            column.extend(regions.map(|(at, region)| measure(self.first + grid, at, region)));
        }
    }

    /// Growing by steps would copy the column again and again, into small pages. So it grows at once
    /// to what the grids so far suggest for all, within bounds in case they mislead.
    fn make_room<T>(&self, column: &mut Vec<T>) {
        let needed = column.len() + self.answers.regions.len();
        if needed > column.capacity() {
            let share = (self.first + self.answers.values.len()) as f64 / self.grids as f64;
            let growth = if share < 1.0 { (1.125 / share).min(MOST_GROWTH) } else { 1.0 };
            reserve(column, (needed as f64 * growth) as usize - column.len());
        }
    }
}
