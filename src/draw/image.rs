//! Pictures as PNG.

use std::io::{self, Write};

use super::palette::rgb;
use super::scene::Scene;
use crate::grid::{Connectivity, Position};
use crate::map::Map;
use crate::problem::Problem;

/// The most cells a side; viewers choke on larger images.
const MAX_SIDE: usize = 8192;

/// Small grids are scaled up to about this many pixels along their longer side.
const WANTED_SIDE: usize = 800;
const MAX_SCALE: usize = 32;

/// Writes a solved grid. Returns the rows and columns shown, which are fewer if it was cropped.
pub(crate) fn write_png(
    map: &Map,
    problem: Problem,
    connectivity: Connectivity,
    out: impl Write,
) -> io::Result<Position> {
    let scene = Scene::new(map, problem, connectivity, (MAX_SIDE, MAX_SIDE));
    let scale = (WANTED_SIDE / scene.rows.max(scene.cols).max(1)).clamp(1, MAX_SCALE);
    let (width, height) = (scene.cols * scale, scene.rows * scale);
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=u8::MAX).flat_map(rgb).collect::<Vec<u8>>());
    let mut pixels = Vec::with_capacity(width * height);
    for row in (0..scene.rows).flat_map(|row| std::iter::repeat_n(row, scale)) {
        pixels.extend(
            scene.row(row).iter().flat_map(|tile| std::iter::repeat_n(tile.colour(), scale)),
        );
    }
    let encode = || {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()
    };
    match encode() {
        Ok(()) => Ok((scene.rows, scene.cols)),
        Err(png::EncodingError::IoError(error)) => Err(error),
        Err(error) => Err(io::Error::other(error)),
    }
}
