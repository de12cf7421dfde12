//! Keywords' values, checked. A wrong one is a `ValueError` that names its keyword.

use gridmill::bindings::Settings;
use gridmill::{Connectivity, Wrap};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub type Object<'a, 'py> = Borrowed<'a, 'py, PyAny>;

/// What all questions take. Python gives them as one tuple, in the order that `extract` shows.
pub struct Options {
    pub settings: Settings,
    pub threads: Option<usize>,
}

impl<'a, 'py> FromPyObject<'a, 'py> for Options {
    type Error = PyErr;

    fn extract(tuple: Object<'a, 'py>) -> PyResult<Self> {
        let tuple = tuple.cast::<PyTuple>()?;
        let item = |index| tuple.get_borrowed_item(index);
        let (neighbours, wrap) = (item(0)?, item(1)?);
        let connectivity = match neighbours.extract::<u8>() {
            Ok(4) => Connectivity::Four,
            Ok(8) => Connectivity::Eight,
            _ => return Err(wrong("connectivity", "4 or 8, the neighbours of a cell", neighbours)),
        };
        let wrap = match wrap.extract::<Option<&str>>() {
            Ok(None) => Wrap::None,
            Ok(Some("horizontal")) => Wrap::Horizontal,
            Ok(Some("vertical")) => Wrap::Vertical,
            Ok(Some("both")) => Wrap::Both,
            _ => return Err(wrong("wrap", "None, 'horizontal', 'vertical' or 'both'", wrap)),
        };
        let settings = Settings {
            connectivity,
            wrap,
            by_value: flag("by_value", item(2)?)?,
            min_area: optional("min_area", 0, item(3)?)?,
            max_area: optional("max_area", 0, item(4)?)?,
            enclosed: flag("enclosed", item(5)?)?,
            largest: optional("largest", 0, item(6)?)?,
        };
        Ok(Self { settings, threads: optional("threads", 1, item(7)?)? })
    }
}

/// A whole number from `least` on.
pub fn whole<T: TryFrom<u64>>(keyword: &str, least: u64, value: Object) -> PyResult<T> {
    let number = value.extract::<u64>().ok().filter(|&number| number >= least);
    (number.and_then(|number| number.try_into().ok()))
        .ok_or_else(|| wrong(keyword, &format!("an integer from {least} to 2**64 - 1"), value))
}

pub fn optional<T: TryFrom<u64>>(keyword: &str, least: u64, value: Object) -> PyResult<Option<T>> {
    (!value.is_none()).then(|| whole(keyword, least, value)).transpose()
}

pub fn flag(keyword: &str, value: Object) -> PyResult<bool> {
    value.extract().map_err(|_| wrong(keyword, "True or False", value))
}

pub fn text(keyword: &str, value: Object) -> PyResult<String> {
    value.extract().map_err(|_| wrong(keyword, "a name", value))
}

/// The least and the most of a range, which may be given as one number.
pub fn shares(keyword: &str, value: Object) -> PyResult<Option<(f64, f64)>> {
    let one = value.extract::<Option<f64>>().map(|share| share.zip(share));
    one.or_else(|_| value.extract().map(|[least, most]: [f64; 2]| Some((least, most))))
        .map_err(|_| wrong(keyword, "a share from 0 to 1, or a pair of those", value))
}

#[cold]
fn wrong(keyword: &str, expected: &str, value: Object) -> PyErr {
    PyValueError::new_err(format!("{keyword} must be {expected}, not {:?}", &*value))
}
