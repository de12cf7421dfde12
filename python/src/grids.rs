//! Grids from a seed, and from a file. Python gives the keywords as a dictionary.

use std::ffi::OsString;
use std::path::PathBuf;

use gridmill::bindings::{self, Cells, Generation, Reading, Wishes};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray3};
use pyo3::prelude::*;

use crate::errors::exception;
use crate::options::{flag, optional, shares, text, whole};
use crate::running;

type Any<'py> = Bound<'py, PyAny>;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct GenerateKeywords<'py> {
    grids: Any<'py>,
    rows: Any<'py>,
    cols: Any<'py>,
    problem: Any<'py>,
    seed: Any<'py>,
    pattern: Any<'py>,
    density: Any<'py>,
    grain: Any<'py>,
    strict: Any<'py>,
    threads: Any<'py>,
}

/// Gives the stack, and warnings about it.
#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    given: GenerateKeywords,
) -> PyResult<(Bound<'py, PyArray3<u8>>, Vec<String>)> {
    let wishes = Wishes {
        problem: &text("problem", given.problem.as_borrowed())?,
        rows: whole("rows", 1, given.rows.as_borrowed())?,
        cols: whole("cols", 1, given.cols.as_borrowed())?,
        seed: whole("seed", 0, given.seed.as_borrowed())?,
        pattern: &text("pattern", given.pattern.as_borrowed())?,
        density: shares("density", given.density.as_borrowed())?,
        grain: optional("grain", 1, given.grain.as_borrowed())?,
        strict: flag("strict", given.strict.as_borrowed())?,
    };
    let shape = (whole::<usize>("grids", 0, given.grids.as_borrowed())?, wishes.rows, wishes.cols);
    let threads = optional("threads", 1, given.threads.as_borrowed())?;
    let generation = Generation::new(&wishes).map_err(exception)?;
    // Unlike the crate's constructors, NumPy's own raises where memory is short.
    let stack = py.import("numpy")?.call_method1("empty", (shape, "uint8"))?;
    let stack = stack.cast_into::<PyArray3<u8>>()?;
    let mut cells = stack.readwrite();
    let cells = cells.as_slice_mut()?;
    let is_small = generation.is_small(cells.len());
    let warnings = running::run(py, is_small, threads, || Ok(generation.fill(cells)))?;
    Ok((stack, warnings))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadKeywords<'py> {
    problem: Option<OsString>,
    of_count: [Option<String>; 2],
    of_path: [Option<String>; 4],
    by_value: Any<'py>,
    grid_format: Option<String>,
    header: Option<String>,
    skip_lines: Any<'py>,
    skip_columns: Any<'py>,
    past_end: Any<'py>,
    max_cells: Any<'py>,
    threads: Any<'py>,
}

#[pyclass(module = "gridmill._native")]
pub struct Reader(std::sync::Mutex<bindings::Reader>);

#[pymethods]
impl Reader {
    #[new]
    fn new(py: Python, path: PathBuf, given: ReadKeywords) -> PyResult<Self> {
        optional::<usize>("threads", 1, given.threads.as_borrowed())?;
        let reading = Reading {
            problem: given.problem.as_deref(),
            of_count: given.of_count,
            of_path: given.of_path,
            by_value: flag("by_value", given.by_value.as_borrowed())?,
            grid_format: given.grid_format.as_deref(),
            header: given.header.as_deref(),
            skip_lines: optional("skip_lines", 0, given.skip_lines.as_borrowed())?,
            skip_columns: optional("skip_columns", 0, given.skip_columns.as_borrowed())?,
            past_end: flag("past_end", given.past_end.as_borrowed())?,
            max_cells: optional("max_cells", 1, given.max_cells.as_borrowed())?,
        };
        running::here(py, || bindings::Reader::new(&path, reading)).map(|it| Self(it.into()))
    }

    /// Gives the next grid, or `None` at the end, and the warnings up to there.
    fn next<'py>(&mut self, py: Python<'py>) -> PyResult<(Option<Any<'py>>, Vec<String>)> {
        // The lock is only there to make the class `Sync`.
        let reader = self.0.get_mut().expect("it is never locked");
        let grid = loop {
            match running::here(py, || reader.read_on().then(|| reader.grid()).transpose())? {
                Some(grid) => break grid,
                None => py.check_signals()?,
            }
        };
        let array = grid.map(|(shape, cells)| match cells {
            Cells::Bytes(cells) => {
                PyArray1::from_vec(py, cells).reshape(shape).map(Bound::into_any)
            }
            Cells::Numbers(cells) => {
                PyArray1::from_vec(py, cells).reshape(shape).map(Bound::into_any)
            }
        });
        Ok((array.transpose()?, reader.warnings()))
    }
}
