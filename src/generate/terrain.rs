//! The patterns that have a density. Each is drawn on a clear grid.

use super::random::{Random, Share};
use crate::grid::{Grid, ones};

/// Squares of `grain` cells a side, each set by chance.
pub(super) fn noise(grid: &mut Grid, random: &mut Random, density: Share, grain: usize) {
    let (cols, stride, mask) = (grid.cols(), grid.stride(), grid.last_word_mask());
    let band = stride * grain.min(grid.rows());
    for rows in grid.words_mut().chunks_mut(band) {
        let (row, repeats) = rows.split_at_mut(stride);
        if grain == 1 {
            row[..cols.div_ceil(64)].fill_with(|| random.bits(density));
            row[stride - 1] &= mask;
            continue;
        }
        for first in (0..cols.div_ceil(grain)).step_by(64) {
            for square in ones(random.bits(density)).map(|bit| first + bit) {
                set_run(row, square * grain, cols.min((square + 1) * grain));
            }
        }
        repeats.chunks_exact_mut(stride).for_each(|repeat| repeat.copy_from_slice(row));
    }
}

fn set_run(row: &mut [u64], mut from: usize, end: usize) {
    while from < end {
        let length = (end - from).min(64 - from % 64);
        row[from / 64] |= u64::MAX >> (64 - length) << (from % 64);
        from += length;
    }
}

/// Heights are below this: three parts of a broad swell and one of a fine one, each below 256.
const HEIGHTS: usize = 1024;

/// Floods a hilly landscape until the wanted share of it is under water. The landscape is made
/// twice, first to find that level, so that it is never held whole.
pub(super) fn caves(grid: &mut Grid, random: &mut Random, density: Share) {
    let (rows, cols) = (grid.rows(), grid.cols());
    let mut cells_at = [0u64; HEIGHTS];
    landscape(rows, cols, &mut random.clone(), |_, heights| {
        heights.iter().for_each(|&height| cells_at[usize::from(height)] += 1);
    });
    let mut wanted = density.of((rows * cols) as u64);
    let mut level = 0;
    while wanted > cells_at[level] {
        wanted -= cells_at[level];
        level += 1;
    }
    // What is still wanted comes from the cells at the water's very level.
    landscape(rows, cols, random, |row, heights| {
        for (word, heights) in grid.row_mut(row).iter_mut().zip(heights.chunks(64)) {
            for (bit, &height) in heights.iter().enumerate() {
                let is_shore = usize::from(height) == level && wanted > 0;
                wanted -= u64::from(is_shore);
                *word |= u64::from(usize::from(height) < level || is_shore) << bit;
            }
        }
    });
}

fn landscape(rows: usize, cols: usize, random: &mut Random, mut visit: impl FnMut(usize, &[u16])) {
    let broad = random.within(4..=9);
    let mut swells = [(broad, 3), (2, 1)].map(|(span, weight)| Swell::new(span, weight, cols));
    let mut heights = vec![0; cols];
    for row in 0..rows {
        heights.fill(0);
        swells.iter_mut().for_each(|swell| swell.add(row, random, &mut heights));
        visit(row, &heights);
    }
}

/// Random heights at posts `span` cells apart, and straight slopes between them.
struct Swell {
    span: usize,
    weight: usize,
    above: Vec<u8>,
    below: Vec<u8>,
}

impl Swell {
    fn new(span: usize, weight: usize, cols: usize) -> Self {
        let posts = vec![0; cols.div_ceil(span) + 1];
        Self { span, weight, above: posts.clone(), below: posts }
    }

    /// Rows must come in order.
    fn add(&mut self, row: usize, random: &mut Random, heights: &mut [u16]) {
        let (span, down) = (self.span, row % self.span);
        for _ in 0..usize::from(down == 0) + usize::from(row == 0) {
            std::mem::swap(&mut self.above, &mut self.below);
            self.below.fill_with(|| random.below(256) as u8);
        }
        let post = |index: usize| {
            usize::from(self.above[index]) * (span - down) + usize::from(self.below[index]) * down
        };
        let scale = (self.weight << 16) / (span * span);
        for (index, heights) in heights.chunks_mut(span).enumerate() {
            let (left, right) = (post(index), post(index + 1));
            for (along, height) in heights.iter_mut().enumerate() {
                *height += (((left * (span - along) + right * along) * scale) >> 16) as u16;
            }
        }
    }
}
