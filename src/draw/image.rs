//! Pictures as PNG.

use std::io::{self, Write};

use super::scene::{MAX_SIDE, Scene};
use crate::grid::CompactMap;
use crate::problem::Rules;

/// Small grids are scaled up to about this many pixels along their longer side.
const WANTED_SIDE: usize = 800;
const MAX_SCALE: usize = 32;

/// A solved grid, which has cells, as a PNG file; and a notice if it was cropped.
pub(crate) fn png(map: &CompactMap, rules: &Rules) -> (Vec<u8>, Option<String>) {
    let scene = Scene::new(map, rules, (MAX_SIDE, MAX_SIDE));
    (encode(&scene).expect("the size is valid, and memory takes any bytes"), scene.cropping(map))
}

fn encode(scene: &Scene) -> io::Result<Vec<u8>> {
    let scale = (WANTED_SIDE / scene.rows.max(scene.cols)).clamp(1, MAX_SCALE);
    let (width, height) = (scene.cols * scale, scene.rows * scale);
    let mut image = Vec::new();
    let mut encoder = png::Encoder::new(&mut image, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    let mut pixels = writer.stream_writer()?;
    for row in 0..scene.rows {
        let colours = scene.row(row).iter().map(|tile| tile.rgb());
        let line: Vec<u8> =
            colours.flat_map(|rgb| std::iter::repeat_n(rgb, scale)).flatten().collect();
        (0..scale).try_for_each(|_| pixels.write_all(&line))?;
    }
    pixels.finish()?;
    writer.finish()?;
    Ok(image)
}
