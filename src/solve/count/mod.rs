//! Counting regions: groups of set cells that touch.
//!
//! [`shrink`] wears away the fine detail with vector operations, and [`label`] joins the runs that
//! are left with a union-find. A large grid goes through in bands, which [`seam`] joins by their
//! [`edges`] as the [`joiner`] gets them. A narrow one is [transposed](crate::grid::transpose) first,
//! and a very wide one cut into [`tiles`]. Tiny grids go through [`tiny`] sixteen at a time.
//! [`mod@reference`] is what they must all agree with.
//!
//! Shrinking keeps only the count, so all else starts from the forest of the grid as it is, and the
//! [`run_index`] that leads from a cell to its run. [`measure`] adds the runs up to [`sizes`]. Tiny
//! grids go through [`lane_flood`] instead, for [`tiny_sizes`] and [`tiny_regions`].
//!
//! [`regions`] answers all further questions, for each of the [`region_parts`] in [`band_regions`]:
//! [`contacts`] joins equal values and edges that wrap, [`filter`] chooses among the regions,
//! [`first_cells`] puts them in reading order, [`shapes`] measures them, and [`image`] writes their
//! cells. A part whose regions are all merely counted is shrunk first, in [`wrapped`].

mod band_counter;
mod band_regions;
mod band_sizes;
mod cells;
mod contacts;
mod counter;
mod edges;
mod filter;
mod first_cells;
mod forest;
mod image;
mod joiner;
mod label;
mod lane_flood;
mod links;
mod measure;
pub(crate) mod reference;
mod region_parts;
mod regions;
#[cfg(test)]
mod regions_tests;
mod run_index;
mod runs;
mod seam;
mod shapes;
mod shrink;
mod sizes;
mod strips;
#[cfg(test)]
mod tests;
mod tiles;
pub(crate) mod tiny;
mod tiny_regions;
mod tiny_sizes;
mod wrapped;

pub(crate) use band_regions::Wanted;
pub(crate) use band_sizes::SizeCount;
pub(crate) use cells::Cells;
pub use counter::DepositCounter;
pub(crate) use joiner::{BandJoiner, Piece};
pub(crate) use regions::RegionFinder;
pub(crate) use seam::Seams;
pub(crate) use sizes::Extremes;
pub(crate) use strips::MIN_BAND_ROWS;
pub(crate) use tiny_regions::TinyRegions;
pub(crate) use tiny_sizes::TinySizes;
