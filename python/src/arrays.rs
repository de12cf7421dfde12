//! NumPy's arrays as the library's stacks and places, where they lie.

use gridmill::{Places, Stack};
use numpy::prelude::*;
use numpy::{PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::memory::within_memory;

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// `name` is the argument's, for a message.
pub fn stack<'a>(name: &str, array: &'a Array) -> PyResult<Stack<'a>> {
    let (dtype, shape, strides) = (array.dtype(), array.shape(), array.strides());
    if !b"biuf".contains(&dtype.kind()) {
        let why = format!("{name} must hold bools, integers or floats, not {dtype}");
        return Err(PyTypeError::new_err(why));
    }
    let mut dtype_name = String::from_iter([dtype.byteorder(), dtype.kind()].map(char::from));
    dtype_name += itoa::Buffer::new().format(dtype.itemsize());
    let (bytes, first) = memory(array, dtype.itemsize());
    Stack::strided(bytes, &dtype_name, first, shape, strides).ok_or_else(|| {
        let why =
            format!("{name} needs rows and columns as its last two axes, but has {}", shape.len());
        PyValueError::new_err(why + if shape.len() == 1 { " axis" } else { " axes" })
    })
}

/// The bytes from an array's lowest element to its highest, and where among them its first begins.
#[expect(unsafe_code, reason = "no safe call lends an array of any dtype and alignment")]
fn memory<'a>(array: &'a Array, element_bytes: usize) -> (&'a [u8], usize) {
    if array.is_empty() {
        return (&[], 0);
    }
    let (mut before, mut after) = (0, element_bytes);
    for (&length, &stride) in array.shape().iter().zip(array.strides()) {
        *if stride < 0 { &mut before } else { &mut after } += (length - 1) * stride.unsigned_abs();
    }
    // SAFETY: NumPy keeps these bytes in one allocation while the array lives, and it is borrowed.
    // The package never passes an `out` that shares them. As with NumPy's own functions, a thread
    // that writes to the array meanwhile spoils the answer; any byte is a valid `u8`.
    let bytes = unsafe {
        let first = (*array.as_array_ptr()).fields.data.cast::<u8>();
        std::slice::from_raw_parts(first.sub(before), before + after)
    };
    (bytes, before)
}

/// The owner of what [`Places`] borrow.
pub enum Marks<'a> {
    Each(Vec<(usize, usize)>),
    Mask(Stack<'a>),
}

impl<'a> Marks<'a> {
    /// From one place, from a mask, or from one axis with a row and a column for each grid.
    pub fn new(name: &str, given: &'a Bound<PyAny>) -> PyResult<Self> {
        let Ok(array) = given.cast::<PyUntypedArray>() else {
            return Ok(Self::Each(vec![given.extract()?]));
        };
        if array.ndim() != 1 {
            return stack(name, array).map(Self::Mask);
        }
        let numbers = array.extract::<PyReadonlyArray1<usize>>()?;
        let pairs = numbers.as_slice()?.as_chunks().0;
        Ok(Self::Each(within_memory(|| Ok(pairs.iter().map(|&[row, col]| (row, col)).collect()))?))
    }

    pub fn places(&self) -> Places<'_> {
        match self {
            Self::Each(places) => Places::Each(places),
            Self::Mask(mask) => Places::Mask(mask),
        }
    }
}

/// Raises unless the array is a stack of grids.
#[pyfunction]
pub fn check(name: &str, array: &Array) -> PyResult<()> {
    stack(name, array).map(drop)
}
