//! How large a chunk should be, so that memory stays bounded and seams stay few.

use std::ops::Range;

use super::job::Job;
use crate::read::GridBuilder;

/// The most bytes of input in flight, whatever the number of threads.
pub(super) const WINDOW_BYTES: usize = 16 << 20;
/// About the most answers, or rows of a tall grid, in flight.
const WINDOW_WORDS: usize = 1 << 19;
/// A grid that has come this far is likely to fill the next chunks too.
const TALL_ROWS: usize = 256;
/// More rows of a narrow grid would leave the cache, and take fresh pages.
const ROWS_A_CHUNK: usize = 1 << 14;
const CHUNKS_A_THREAD: usize = 4;
const CHUNK_SIZES: Range<usize> = 64 << 10..2 << 20;

/// Chunks of a very wide grid grow toward this many rows, over which a seam's cost is spread.
const ROWS_A_SEAM: usize = 250;

/// Chunks are this small while they are read in order, so that the pool soon has work.
pub(super) const OPENING_CHUNK: usize = 16 << 10;

/// The most chunks in flight on the current pool.
pub(super) fn most_in_flight() -> usize {
    CHUNKS_A_THREAD * rayon::current_num_threads()
}

/// `builder` holds the grid read last, and the chunk before had so many `bytes_a_grid`. The solver
/// wants `least_rows` in a part.
pub(super) fn chunk_size(
    job: &Job,
    builder: &GridBuilder,
    bytes_a_grid: usize,
    least_rows: usize,
) -> usize {
    let mut size = builder.cols().saturating_mul(ROWS_A_SEAM).max(CHUNK_SIZES.end);
    // Where chunks are this large, fewer of them fit the window.
    size = size.min(WINDOW_BYTES / 2 * 3 / most_in_flight());
    // With fewer rows, more threads would only make more seams, and hold them in memory.
    size = size.max((builder.cols() * least_rows).min(WINDOW_BYTES / 2));
    // An answer, or a row, takes a word however few bytes it had in the input.
    let words = WINDOW_WORDS / most_in_flight();
    size = size.min(bytes_a_grid.saturating_mul(words));
    if builder.rows() > TALL_ROWS {
        size = size.min((builder.cols() + 1).saturating_mul(words.min(ROWS_A_CHUNK)));
    }
    // Within one large grid that is reduced to parts, no answers pile up.
    let is_in_parts = least_rows > 0 && bytes_a_grid == usize::MAX && builder.rows_handed_on > 0;
    (size / if is_in_parts { 1 } else { job.expansion() }).max(CHUNK_SIZES.start)
}
