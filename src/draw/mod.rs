//! Pictures of grids, for terminals and as PNG.
//!
//! A `Scene` says what each cell shows; `text` and `image` give that letters and colours.

mod image;
mod palette;
mod regions;
mod scene;
mod search;
mod text;

pub(crate) use image::png;
pub(crate) use text::{Look, picture_of};
