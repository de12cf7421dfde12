//! A number for each cell of a grid, for regions of equal values.
//!
//! The numbers are kept a byte at a time, in as many planes as the largest needs. That is nearly
//! always one, and the same code compares numbers of any width.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u8x64};

use crate::cancel::checkpoint;

/// What the numbers stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Coding {
    /// A character's code, and beyond those the numbers of several digits.
    #[default]
    Text,
    Unsigned,
    /// In two's complement of so many bits.
    Signed(u32),
    /// The bytes of an `f64`, the highest first, so that small numbers need few planes.
    Float,
}

/// Cells are counted in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ValuePlanes {
    pub coding: Coding,
    low: Vec<u8>,
    /// The further bytes, each plane as long as `low`.
    high: Vec<Vec<u8>>,
}

impl ValuePlanes {
    #[inline]
    pub fn len(&self) -> usize {
        self.low.len()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.low.clear();
        self.high.clear();
    }

    pub fn truncate(&mut self, cells: usize) {
        [&mut self.low].into_iter().chain(&mut self.high).for_each(|plane| plane.truncate(cells));
    }

    pub fn bytes(&self) -> usize {
        self.len() * (1 + self.high.len())
    }

    pub fn get(&self, cell: usize) -> u64 {
        let high = self.high.iter().rfold(0, |value, plane| value << 8 | u64::from(plane[cell]));
        high << 8 | u64::from(self.low[cell])
    }

    #[inline]
    pub fn push(&mut self, value: u64) {
        match u8::try_from(value) {
            Ok(byte) if self.high.is_empty() => self.low.push(byte),
            _ => self.extend(std::iter::once(value)),
        }
    }

    /// Adds cells of one byte each.
    #[inline]
    pub fn extend_bytes<Byte>(&mut self, bytes: impl IntoIterator<Item = Byte>)
    where
        Vec<u8>: Extend<Byte>,
    {
        self.low.extend(bytes);
        self.high.iter_mut().for_each(|plane| plane.resize(self.low.len(), 0));
    }

    #[inline(always)]
    pub fn extend(&mut self, values: impl Iterator<Item = u64> + Clone) {
        let all = values.clone().fold(0, |all, value| all | value);
        self.deepen(all.checked_ilog2().unwrap_or(0) as usize / 8);
        for (byte, plane) in [&mut self.low].into_iter().chain(&mut self.high).enumerate() {
            plane.extend(values.clone().map(|value| (value >> (8 * byte)) as u8));
        }
    }

    pub fn append(&mut self, later: &Self) {
        if later.len() > 0 {
            self.coding = later.coding;
        }
        self.deepen(later.high.len());
        self.high.iter_mut().zip(&later.high).for_each(|(plane, later)| plane.extend(later));
        self.extend_bytes(&later.low);
    }

    /// Becomes some columns of `whole`, whose rows have `width` cells.
    pub fn copy_columns(&mut self, whole: &Self, width: usize, cols: Range<usize>) {
        self.copy_planes(whole, |from, to| {
            from.chunks_exact(width).for_each(|row| to.extend_from_slice(&row[cols.clone()]));
        });
    }

    /// Becomes the transpose of `upright`, whose rows have `width` cells.
    pub fn copy_transposed(&mut self, upright: &Self, width: usize) {
        /// Rows that stay in the cache while their columns are taken.
        const BLOCK: usize = 1024;
        self.copy_planes(upright, |from, to| {
            if width <= 1 || from.len() <= width {
                return to.extend_from_slice(from);
            }
            to.resize(from.len(), 0);
            for (index, block) in from.chunks(BLOCK * width).enumerate() {
                checkpoint();
                for (col, line) in to.chunks_exact_mut(from.len() / width).enumerate() {
                    let cells = line[index * BLOCK..].iter_mut().zip(block.chunks_exact(width));
                    cells.for_each(|(cell, row)| *cell = row[col]);
                }
            }
        });
    }

    /// `copy` fills each plane, which is empty, from that of `other`.
    fn copy_planes(&mut self, other: &Self, copy: impl Fn(&[u8], &mut Vec<u8>)) {
        self.coding = other.coding;
        self.high.resize_with(other.high.len(), Vec::new);
        let own = [&mut self.low].into_iter().chain(&mut self.high);
        for (to, from) in own.zip([&other.low].into_iter().chain(&other.high)) {
            to.clear();
            copy(from, to);
        }
    }

    #[inline]
    fn deepen(&mut self, high_planes: usize) {
        while self.high.len() < high_planes {
            self.high.push(vec![0; self.len()]);
        }
    }

    /// Whether the `length` cells from `a` on equal those from `b` on.
    #[inline(always)]
    pub fn repeats(&self, a: usize, b: usize, length: usize) -> bool {
        let repeats = |plane: &Vec<u8>| plane[a..a + length] == plane[b..b + length];
        repeats(&self.low) && self.high.iter().all(repeats)
    }

    /// The lowest byte of 64 cells; 0 beyond the last.
    #[inline(always)]
    pub fn low_bytes<S: Simd>(&self, simd: S, first: usize) -> u8x64<S> {
        load(simd, &self.low, first)
    }

    /// Bit n tells whether cell `a + n` equals cell `b + n`. Beyond the last cell it means nothing.
    #[inline(always)]
    pub fn equal_cells<S: Simd>(&self, simd: S, a: usize, b: usize) -> u64 {
        let mut equal = load(simd, &self.low, a).simd_eq(load(simd, &self.low, b)).to_bitmask();
        for plane in &self.high {
            equal &= load(simd, plane, a).simd_eq(load(simd, plane, b)).to_bitmask();
        }
        equal
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, plane: &[u8], first: usize) -> u8x64<S> {
    let bytes = plane.get(first..).unwrap_or_default();
    match bytes.first_chunk() {
        Some(block) => u8x64::load_array_ref(simd, block),
        None => u8x64::load_array(simd, super::bytes::padded(bytes)),
    }
}
