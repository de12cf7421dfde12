//! `gridmill._native`. It converts arguments and errors, and lends threads; the answers are the
//! library's. The package in `gridmill/` shapes the arrays, and is the interface.
#![cfg_attr(feature = "wheel", feature(alloc_error_hook))]

mod arrays;
mod errors;
mod grids;
mod memory;
mod options;
mod questions;
mod running;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::arrays::check;
    #[pymodule_export]
    use super::grids::{Reader, generate};
    #[pymodule_export]
    use super::questions::{count, distances, fill_holes, keep, label, regions, route, steps};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init() {
        super::memory::unwind_when_exhausted();
    }
}
