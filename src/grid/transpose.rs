//! Turning a grid on its side, mostly a tall and narrow one.
//!
//! A row takes a whole word however short it is, and every kernel pays by the word. Swapping rows
//! and columns changes neither a count nor a distance, and fills the words.
//!
//! ```text
//! @.
//! @@  →  @@..@
//! .@     .@@..
//! ..
//! @.
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch, u8x64};

use super::bits::Grid;
use crate::simd::Level;

/// Transposing pays where it leaves at most one word in this many.
const LEAST_GAIN: usize = 3;

/// Whether a grid of this width pays for being transposed if it is tall enough.
#[inline]
pub(crate) fn is_narrow(cols: usize) -> bool {
    cols * LEAST_GAIN < 64
}

/// Whether a grid of this size is solved sooner if it is transposed first.
#[inline]
pub(crate) fn pays(rows: usize, cols: usize) -> bool {
    cols > 0 && is_narrow(cols) && cols * (rows / 64 + 1) * LEAST_GAIN < rows
}

/// Makes `transposed` the grid whose columns are the rows in `words`, each of `cols` cells.
pub(crate) fn transpose(level: Level, words: &[u64], cols: usize, transposed: &mut Grid) {
    /// Blocks that fill a cache line of each transposed row.
    const BLOCKS: usize = 8;
    let (from_stride, rows) = (cols / 64 + 1, words.len() / (cols / 64 + 1));
    transposed.reset(cols, rows);
    let (stride, out) = (transposed.stride(), transposed.words_mut());
    dispatch!(level, simd => for top in (0..rows).step_by(64 * BLOCKS) {
        for left in (0..cols).step_by(64) {
            for top in (top..rows.min(top + 64 * BLOCKS)).step_by(64) {
                let (rest, mut gathered) = (&words[top * from_stride + left / 64..], [0; 64]);
                let block = rest.first_chunk().filter(|_| from_stride == 1).unwrap_or_else(|| {
                    let column = rest.iter().step_by(from_stride);
                    gathered.iter_mut().zip(column).for_each(|(to, from)| *to = *from);
                    &gathered
                });
                for first in (left..cols.min(left + 64)).step_by(8) {
                    let bytes = bytes_at(simd, block, first % 64);
                    for col in first..cols.min(first + 8) {
                        let bit = 1 << (col % 8);
                        out[col * stride + top / 64] = (bytes & bit).simd_eq(bit).to_bitmask();
                    }
                }
            }
        }
    });
}

/// Eight cells of each row, from column `first` on.
#[inline(always)]
fn bytes_at<S: Simd>(simd: S, rows: &[u64; 64], first: usize) -> u8x64<S> {
    let mut bytes = [0; 64];
    bytes.iter_mut().zip(rows).for_each(|(byte, row)| *byte = (row >> first) as u8);
    u8x64::load_array_ref(simd, &bytes)
}

/// One grid from pieces of the same height, left to right.
pub(crate) fn side_by_side(pieces: &[Grid]) -> Grid {
    let rows = pieces.first().map_or(0, Grid::rows);
    let mut whole = Grid::new(rows, pieces.iter().map(Grid::cols).sum());
    for row in 0..rows {
        let (words, mut col) = (whole.row_mut(row), 0);
        for piece in pieces {
            let (shift, mut before) = (col as u32 % 64, 0u64);
            for (out, &word) in words[col / 64..].iter_mut().zip(piece.row(row).iter().chain(&[0]))
            {
                *out |=
                    word << shift | std::mem::replace(&mut before, word).unbounded_shr(64 - shift);
            }
            col += piece.cols();
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{samples, simd};

    #[test]
    fn pieces_transposed_apart_join_up_to_the_transposed_whole() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (rows, cols) = (rng.usize(1..700), rng.choice([20, 64, 200]).unwrap());
            let cols = rng.usize(1..=cols);
            let (grid, level) = (samples::noise(rng, rows, cols, 50), rng.choice(simd::levels()));
            let transposed = |rows| {
                let mut piece = samples::shape(0, 70, 300);
                transpose(level.unwrap(), rows, cols, &mut piece);
                piece
            };
            let height = rng.choice(samples::WIDTHS).unwrap();
            let pieces: Vec<_> =
                grid.words().chunks(height * grid.stride()).map(transposed).collect();
            let expected = Grid::from_fn(cols, rows, |row, col| grid.get(col, row));
            assert_eq!(side_by_side(&pieces), expected);
        }
    }
}
