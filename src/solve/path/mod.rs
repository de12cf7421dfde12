//! Shortest paths from a map's start to its nearest target.
//!
//! For four neighbours and one target, [`detours`] floods whole rows at once and wins on open maps;
//! in wide ones it goes by [`tiles`], after a look along the [`straight`] line. When it stops
//! paying, [`corridors`] goes cell by cell, once the [`dead_ends`] are shortened. [`breadth_first`]
//! takes eight neighbours, several starts or targets, and edges that wrap, and serves [`distances`]
//! too. Tiny maps go through [`tiny`] or [`tiny_detours`] sixteen at a time, and narrow ones are
//! transposed. [`mod@reference`] is what they must all agree with.

mod backoff;
mod blocks;
pub(crate) mod breadth_first;
mod corridors;
mod dead_ends;
pub(crate) mod detours;
mod distances;
#[cfg(test)]
mod distances_tests;
mod finder;
pub(crate) mod letters;
mod moves;
mod planes;
mod pocket;
mod queue;
pub(crate) mod reference;
mod search_end;
mod straight;
#[cfg(test)]
mod tests;
mod tiles;
pub(crate) mod tiny;
mod tiny_detours;
mod wavefront;

pub use finder::PathFinder;
