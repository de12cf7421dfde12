//! Bytes in and out: mapping, streams, archives and safe output files. It knows no grids.

#[cfg(feature = "cli")]
pub(crate) mod output;
