//! Helping a grammar through a long row whose layout is not fully known yet.
//!
//! Once the grammar has seen what stands between two cells, whole words of them can be compared with
//! that, though how the row ends is still open.
//!
//! ```text
//! [0,1, ... 0,|1,1,0, ... 0,|0,0,1, ... 1,|0,2,1]
//!  the grammar   64 at once    64 at once   the grammar
//! ```

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::block::BlockScanner;
use super::layout::{Layout, dispatch_stride};
use super::values::{classify, keep_rows};
use crate::read::builder::MAX_COLS;
use crate::read::cells::Cells;
use crate::simd::Level;

/// Cells that a grammar reads by itself before it asks for help, or asks again; whole words.
pub(in crate::read) const CELLS_UNAIDED: usize = 256;

/// Adds words of usual cells, or of values, from the start of `bytes`, for as long as a separator and
/// another cell follow each. Returns the bytes taken. `cells` holds whole words.
pub(in crate::read) fn take_cells(
    level: Level,
    layout: &Layout,
    bytes: &[u8],
    cells: &mut Cells,
) -> usize {
    dispatch_stride!(level, layout, take(layout, bytes, cells))
}

#[simd]
fn take<S: Simd, const STRIDE: usize>(
    simd: S,
    layout: &Layout,
    bytes: &[u8],
    cells: &mut Cells,
) -> usize {
    let scanner = BlockScanner::<S, STRIDE>::new(simd, layout);
    let (length, mut at) = (64 * scanner.stride(), 0);
    while cells.len() + 64 <= MAX_COLS
        && bytes.get(at + length).is_some_and(|&next| layout.meaning(next).is_some())
    {
        let word = scanner.word::<true>(layout, &bytes[at..], 0, 65);
        let (mut set, mut unknown) = (word.set, word.unusual);
        if layout.keeps_values {
            keep_rows(layout, &bytes[at..], [1, 64, 0], &mut cells.values);
            let [any_clear, any_set] = classify(layout, cells.values.low_bytes(simd, cells.len()));
            (set, unknown) = (any_set, !(any_clear | any_set));
        }
        if !word.is_regular || unknown != 0 {
            cells.values.truncate(cells.len());
            break;
        }
        cells.push_word(set);
        at += length;
    }
    at
}
