//! Grids as bits: one grid, a map with its marks, a batch of tiny grids, and transposition.

mod bits;
pub(crate) mod bytes;
mod compact;
pub(crate) mod map;
mod marks;
mod neighbours;
mod record;
mod region;
pub(crate) mod tiny_batch;
pub(crate) mod transpose;
mod value_planes;
mod values;

pub use bits::Grid;
pub(crate) use bits::{ensure_words, ones};
pub(crate) use compact::CompactMap;
pub use map::Map;
pub(crate) use marks::Marks;
pub use neighbours::{Connectivity, Wrap};
pub(crate) use neighbours::{Neighbourhood, Position};
pub(crate) use record::Record;
pub use region::Region;
pub(crate) use region::RegionFilter;
pub(crate) use value_planes::{Coding, ValuePlanes};
pub(crate) use values::Values;
