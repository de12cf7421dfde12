//! The questions about a stack. An `out` is in C order, and shares no memory with the input.

use gridmill::bindings::{Call, Output, Table, Values};
use numpy::prelude::*;
use numpy::{PyArray1, PyReadwriteArrayDyn};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arrays::{Array, Marks, stack};
use crate::errors::exception;
use crate::options::Options;
use crate::running;

type Out<'py, T> = PyReadwriteArrayDyn<'py, T>;
type Answer<'py> = PyResult<Bound<'py, PyAny>>;

/// What [`Marks`] are made of.
type End<'py> = Bound<'py, PyAny>;

/// Gives each grid's number: an `int` for one grid, and else an array of the stack's shape. Each
/// argument comes with its name for messages.
fn ask<'py>(
    (name, grids): (&str, &Array<'py>),
    ends: [Option<(&str, &End)>; 2],
    Options { settings, threads }: Options,
    output: Output,
) -> Answer<'py> {
    let (py, stack) = (grids.py(), &stack(name, grids)?);
    let [starts, targets] =
        ends.map(|end| end.map(|(name, end)| Marks::new(name, end)).transpose());
    let (starts, targets) = (starts?, targets?);
    let [starts, targets] = [&starts, &targets].map(|marks| marks.as_ref().map(Marks::places));
    let call = Call { settings, stack, starts, targets, output };
    let values = running::run(py, call.is_small(), threads, || call.run())?;
    match &grids.shape()[..grids.ndim() - 2] {
        [] => values[0].into_bound_py_any(py),
        shape => PyArray1::from_vec(py, values).call_method1("reshape", (shape,)),
    }
}

fn of_regions<'py>(
    cells: &Array<'py>,
    holding: Option<&End>,
    options: Options,
    output: Output,
) -> Answer<'py> {
    ask(("cells", cells), [None, holding.map(|mask| ("holding", mask))], options, output)
}

fn of_search<'py>(
    walls: &Array<'py>,
    (start, target): (&End, Option<&End>),
    options: Options,
    output: Output,
) -> Answer<'py> {
    let ends = [Some(("start", start)), target.map(|target| ("target", target))];
    ask(("walls", walls), ends, options, output)
}

#[pyfunction]
pub fn count<'py>(cells: &Array<'py>, holding: Option<&End>, options: Options) -> Answer<'py> {
    of_regions(cells, holding, options, Output::Counts)
}

#[pyfunction]
pub fn label<'py>(
    cells: &Array<'py>,
    holding: Option<&End>,
    options: Options,
    mut out: Out<i32>,
) -> Answer<'py> {
    of_regions(cells, holding, options, Output::Labels(out.as_slice_mut()?))
}

#[pyfunction]
pub fn keep<'py>(
    cells: &Array<'py>,
    holding: Option<&End>,
    options: Options,
    mut out: Out<u8>,
) -> Answer<'py> {
    of_regions(cells, holding, options, Output::Kept(out.as_slice_mut()?))
}

#[pyfunction]
pub fn fill_holes<'py>(cells: &Array<'py>, options: Options, mut out: Out<u8>) -> Answer<'py> {
    of_regions(cells, None, options, Output::FilledHoles(out.as_slice_mut()?))
}

#[pyfunction]
pub fn regions<'py>(
    cells: &Array<'py>,
    holding: Option<&End>,
    options: Options,
    columns: Vec<String>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, mut table) = (cells.py(), Table::new(&columns).map_err(exception)?);
    of_regions(cells, holding, options, Output::Regions(&mut table))?;
    let array = |column| match column {
        Values::Whole(values) => PyArray1::from_vec(py, values).into_any(),
        Values::Real(values) => PyArray1::from_vec(py, values).into_any(),
        Values::Flags(values) => PyArray1::from_vec(py, values).into_any(),
    };
    Ok(table.into_columns().map(array).collect())
}

#[pyfunction]
pub fn distances<'py>(
    walls: &Array<'py>,
    start: &End,
    options: Options,
    mut out: Out<i32>,
) -> Answer<'py> {
    of_search(walls, (start, None), options, Output::Distances(out.as_slice_mut()?))
}

#[pyfunction]
pub fn steps<'py>(walls: &Array<'py>, start: &End, target: &End, options: Options) -> Answer<'py> {
    of_search(walls, (start, Some(target)), options, Output::Steps)
}

/// Gives the steps, and the rows and columns of all routes' cells.
#[pyfunction]
pub fn route<'py>(
    walls: &Array<'py>,
    start: &End,
    target: &End,
    options: Options,
) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyArray1<i64>>)> {
    let mut cells = Vec::new();
    let steps = of_search(walls, (start, Some(target)), options, Output::Routes(&mut cells))?;
    Ok((steps, PyArray1::from_vec(walls.py(), cells)))
}
