//! Each region's box, centroid and perimeter, from the pieces of its runs.
//!
//! A piece is what one word holds of a run of one row. All measures are sums, minima or maxima over
//! pieces, so no run needs following from word to word, and rows that repeat are taken at once.
//!
//! A perimeter is four sides a cell, less two for each pair of neighbours. A cell answers for the
//! pairs with its left and its upper neighbour, and a popcount finds those for a whole piece.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::Cells;
use super::run_index::{IndexedStrip, RunIndex};
use super::runs::{Follower, rank};
use crate::grid::{Region, Wrap};

/// The measures of a region, or of its part in one band.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The least index of a cell, in reading order.
    first: u64,
    left: u64,
    bottom: u64,
    right: u64,
    /// Twice the sums of the rows and of the columns.
    double_sums: [u64; 2],
    /// Pairs of its cells that share a side.
    pairs: u64,
}

impl Shape {
    pub const EMPTY: Self = Self {
        first: u64::MAX,
        left: u64::MAX,
        bottom: 0,
        right: 0,
        double_sums: [0; 2],
        pairs: 0,
    };

    #[inline(always)]
    pub fn absorb(&mut self, other: Self) {
        (self.first, self.left) = (self.first.min(other.first), self.left.min(other.left));
        (self.bottom, self.right) = (self.bottom.max(other.bottom), self.right.max(other.right));
        self.double_sums = [0, 1].map(|axis| self.double_sums[axis] + other.double_sums[axis]);
        self.pairs += other.pairs;
    }

    /// The region in a grid of so many columns.
    #[inline]
    pub fn region(&self, cols: u64, has_pairs: bool, area: u64) -> Region {
        Region {
            area,
            top: self.first / cols,
            left: self.left,
            bottom: self.bottom,
            right: self.right,
            first_col: self.first % cols,
            row_sum: self.double_sums[0] / 2,
            col_sum: self.double_sums[1] / 2,
            perimeter: if has_pairs { 4 * area - 2 * self.pairs } else { 0 },
            is_enclosed: false,
        }
    }
}

/// The rows of a band, with a label for each run.
#[derive(Clone, Copy)]
pub(super) struct Labelled<'a> {
    pub cells: Cells<'a>,
    pub first_row: usize,
    pub index: &'a RunIndex,
    pub labels: &'a [u32],
}

/// Adds each run to `shapes[its label]`. Pairs are counted only if `pairs` gives the wrap.
#[inline(never)]
#[simd]
pub(super) fn measure<S: Simd>(simd: S, band: Labelled, pairs: Option<Wrap>, shapes: &mut [Shape]) {
    let filled = band.cells.filled;
    for strip in band.index.strips(&filled.words()[band.first_row * filled.stride()..]) {
        let (mut row, end) =
            (band.first_row + strip.row, band.first_row + strip.row + strip.height);
        let mut height = if strip.top == strip.bottom { strip.height } else { 1 };
        while row < end {
            match pairs {
                // A constant height spares most products.
                Some(wrap) if height == 1 => {
                    add_rows::<S, true>(simd, band, &strip, (row, 1), wrap, shapes)
                }
                Some(wrap) => add_rows::<S, true>(simd, band, &strip, (row, height), wrap, shapes),
                None => add_rows::<S, false>(simd, band, &strip, (row, height), Wrap::None, shapes),
            }
            (row, height) = (row + height, strip.height - 1);
        }
    }
}

/// Adds `height` equal rows of a strip.
#[inline(always)]
fn add_rows<S: Simd, const PAIRS: bool>(
    simd: S,
    Labelled { cells, labels, .. }: Labelled,
    strip: &IndexedStrip,
    (row, height): (usize, usize),
    wrap: Wrap,
    shapes: &mut [Shape],
) {
    let (size, mut follower) = ((cells.filled.rows(), cells.filled.cols()), Follower::default());
    let above = wrap.step(size, (row, 0), (-1, 0)).map(|cell| cell.0);
    let mut wraps = u64::from(wrap.is_horizontal() && cells.are_alike((row, 0), (row, size.1 - 1)));
    let (first, bottom, height) = ((row * size.1) as u64, (row + height) as u64, height as u64);
    let (double_rows, mut runs) = (height * (row as u64 + bottom - 1), strip.runs_before);
    for (word, (&set, &run_starts)) in cells.filled.row(row).iter().zip(strip.starts).enumerate() {
        let goes_on = set & follower.after_set(set) & !run_starts;
        let beside = goes_on | std::mem::take(&mut wraps);
        let over = match above {
            Some(above) if PAIRS => cells.alike(simd, [row, above], word),
            _ => 0,
        };
        let (mut starts, mut ends) = (set & !(goes_on & !1), set & !(goes_on >> 1));
        while starts != 0 {
            let [left, last] = [starts, ends].map(|bits| u64::from(bits.trailing_zeros()));
            let (length, left) = (last + 1 - left, 64 * word as u64 + left);
            let piece = (ends ^ (ends - 1)) & (starts | starts.wrapping_neg());
            let count = |bits: u64| u64::from((bits & piece).count_ones());
            let label = labels[(runs + rank(run_starts, starts)) as usize];
            shapes[label as usize].absorb(Shape {
                first: first + left,
                left,
                bottom,
                right: left + length,
                double_sums: [length * double_rows, length * height * (2 * left + length - 1)],
                pairs: match PAIRS {
                    true => count(beside) * height + count(over) + length * (height - 1),
                    false => 0,
                },
            });
            (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
        }
        runs += run_starts.count_ones();
    }
}
