//! Regions' measures, as a column for each.

use super::messages::{Failure, choice};
use crate::grid::Region;
use crate::problem::{Column, Columns};
use crate::read::Stack;
use crate::solve::Answers;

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
        self.0.into_iter().map(|column| column.1)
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
        let rows = Rows { answers, first };
        let (height, width) = (stack.rows() as u64, stack.cols() as u64);
        for (field, values) in &mut self.0 {
            match (*field, values) {
                (Field::Row, Values::Real(out)) => rows.add(out, |_, _, it| it.centroid().0),
                (_, Values::Real(out)) => rows.add(out, |_, _, it| it.centroid().1),
                (_, Values::Flags(out)) => rows.add(out, |_, _, it| it.is_enclosed),
                (Field::Grid, Values::Whole(out)) => rows.add(out, |grid, _, _| grid as i64),
                (Field::Label, Values::Whole(out)) => rows.add(out, |_, at, _| at as i64 + 1),
                (Field::Value, Values::Whole(out)) => rows.add(out, |grid, _, it| {
                    ((grid as u64 * height + it.top) * width + it.first_col) as i64
                }),
                (Field::Area, Values::Whole(out)) => rows.add(out, |_, _, it| it.area as i64),
                (Field::Top, Values::Whole(out)) => rows.add(out, |_, _, it| it.top as i64),
                (Field::Left, Values::Whole(out)) => rows.add(out, |_, _, it| it.left as i64),
                (Field::Bottom, Values::Whole(out)) => rows.add(out, |_, _, it| it.bottom as i64),
                (Field::Right, Values::Whole(out)) => rows.add(out, |_, _, it| it.right as i64),
                (_, Values::Whole(out)) => rows.add(out, |_, _, it| it.perimeter as i64),
            }
        }
    }
}

struct Rows<'a> {
    answers: &'a Answers,
    first: usize,
}

impl Rows<'_> {
    /// `measure` takes the grid's index, the region's index in that grid, and the region.
    fn add<T>(&self, column: &mut Vec<T>, measure: impl Fn(usize, usize, &Region) -> T) {
        for grid in 0..self.answers.values.len() {
            let regions = self.answers.regions.get(grid).iter().enumerate();
            column.extend(regions.map(|(at, region)| measure(self.first + grid, at, region)));
        }
    }
}
