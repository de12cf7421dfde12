//! A borrowed array, by its shape and strides.

use std::fmt;
use std::ops::Range;

use super::element::Element;

/// Grids of one size, in an array of numbers that stays where it is. The last two axes are the rows
/// and columns. Any axes before them count the grids, the last of those fastest.
///
/// ```
/// use gridmill::Stack;
///
/// let cells: [u8; 12] = [1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 0, 0];
/// let stack = Stack::new(&cells, &[2, 2, 3]).unwrap();
/// assert_eq!((stack.grids(), stack.rows(), stack.cols()), (2, 2, 3));
///
/// // The second of those grids, upside down.
/// let flipped = Stack::strided(&cells, "|u1", 9, &[2, 3], &[-3, 1]).unwrap();
/// assert_eq!(flipped.grids(), 1);
/// ```
#[derive(Clone)]
pub struct Stack<'a> {
    bytes: &'a [u8],
    pub(crate) element: Element,
    /// Where the first grid's first cell begins.
    first: usize,
    /// The axes that count the grids.
    outer: Vec<Axis>,
    rows: Axis,
    cols: Axis,
}

#[derive(Clone, Copy, Debug)]
struct Axis {
    length: usize,
    /// In bytes.
    stride: isize,
}

/// A type whose slices make a [`Stack`]: `bool`, the integers of up to 64 bits, `f32` and `f64`.
pub trait Number: sealed::Number {}

mod sealed {
    pub trait Number: bytemuck::NoUninit {
        /// NumPy's letter for its kind.
        const KIND: char;
    }
}

macro_rules! numbers {
    ($($kind:literal: $($number:ty),+;)+) => {$($(
        impl Number for $number {}
        impl sealed::Number for $number {
            const KIND: char = $kind;
        }
    )+)+};
}

numbers!('b': bool; 'u': u8, u16, u32, u64; 'i': i8, i16, i32, i64; 'f': f32, f64;);

impl<'a> Stack<'a> {
    /// Cells that lie row after row, and grid after grid. `None` unless the shape has two axes or
    /// more, and exactly so many cells.
    pub fn new<T: Number>(cells: &'a [T], shape: &[usize]) -> Option<Self> {
        let (mut strides, mut bytes) = (vec![0; shape.len()], size_of::<T>());
        for (stride, &length) in strides.iter_mut().zip(shape).rev() {
            *stride = bytes.try_into().ok()?;
            bytes = bytes.checked_mul(length)?;
        }
        let dtype = format!("={}{}", T::KIND, size_of::<T>());
        Self::strided(bytemuck::cast_slice(cells), &dtype, 0, shape, &strides)
            .filter(|_| bytes == size_of_val(cells))
    }

    /// Cells that lie in any way that NumPy can describe. `dtype` is its name for a bool, integer or
    /// float, such as `<f8`. The cell of all indices 0 begins at the byte `first`, and `strides` are
    /// in bytes; they may be negative or 0, and nothing needs to be aligned.
    ///
    /// `None` for another dtype, for fewer than two axes or a stride too few or too many, and if a
    /// cell would lie outside `bytes`.
    pub fn strided(
        bytes: &'a [u8],
        dtype: &str,
        first: usize,
        shape: &[usize],
        strides: &[isize],
    ) -> Option<Self> {
        Self::of(bytes, Element::parse(dtype)?, first, shape, strides)
    }

    pub(crate) fn of(
        bytes: &'a [u8],
        element: Element,
        first: usize,
        shape: &[usize],
        strides: &[isize],
    ) -> Option<Self> {
        let axes = shape.iter().zip(strides).map(|(&length, &stride)| Axis { length, stride });
        let (mut lowest, mut highest, mut cells) = (first, first, 1usize);
        for Axis { length, stride } in axes.clone() {
            cells = cells.checked_mul(length.max(1))?;
            let reach = length.saturating_sub(1).checked_mul(stride.unsigned_abs())?;
            match stride < 0 {
                _ if shape.contains(&0) => {}
                true => lowest = lowest.checked_sub(reach)?,
                false => highest = highest.checked_add(reach)?,
            }
        }
        let is_inside = shape.contains(&0) || highest.checked_add(element.width)? <= bytes.len();
        let mut outer: Vec<_> = axes.collect();
        let (cols, rows) = (outer.pop()?, outer.pop()?);
        (is_inside && shape.len() == strides.len()).then_some(Self {
            bytes,
            element,
            first,
            outer,
            rows,
            cols,
        })
    }

    /// The number of grids.
    pub fn grids(&self) -> usize {
        self.outer.iter().map(|axis| axis.length).product()
    }

    /// Each grid's height.
    pub fn rows(&self) -> usize {
        self.rows.length
    }

    /// Each grid's width.
    pub fn cols(&self) -> usize {
        self.cols.length
    }

    /// Its one grid, if all of its grids lie in the same place.
    #[cfg(feature = "bindings")]
    pub(crate) fn only_grid(&self) -> Option<Self> {
        let is_repeated = |axis: &Axis| axis.length == 1 || (axis.length > 1 && axis.stride == 0);
        self.outer.iter().all(is_repeated).then(|| Self { outer: Vec::new(), ..*self })
    }

    /// Where a cell begins.
    #[inline]
    pub(crate) fn offset(&self, mut grid: usize, row: usize, col: usize) -> usize {
        let mut offset = row as isize * self.rows.stride + col as isize * self.cols.stride;
        if let [outermost, others @ ..] = &self.outer[..] {
            for axis in others.iter().rev() {
                offset += (grid % axis.length) as isize * axis.stride;
                grid /= axis.length;
            }
            offset += grid as isize * outermost.stride;
        }
        self.first.wrapping_add_signed(offset)
    }

    /// A cell's index on each axis, with commas, for a message.
    pub(crate) fn index(&self, mut grid: usize, row: usize, col: usize) -> String {
        self.outer.iter().rfold(format!("{row}, {col}"), |inner, axis| {
            let index = grid % axis.length;
            grid /= axis.length;
            format!("{index}, {inner}")
        })
    }

    /// Bytes that begin with some rows of a grid, one after another: the array's own if they lie so,
    /// and else a copy.
    #[inline]
    pub(crate) fn row_bytes<'b>(
        &self,
        grid: usize,
        rows: Range<usize>,
        copy: &'b mut Vec<u8>,
    ) -> &'b [u8]
    where
        'a: 'b,
    {
        let (width, start) = (self.element.width, self.offset(grid, rows.start, 0));
        let row_bytes = self.cols() * width;
        let has_whole_rows = self.cols.stride == width as isize || self.cols() == 1;
        if has_whole_rows && (self.rows.stride == row_bytes as isize || rows.len() == 1) {
            return &self.bytes[start..];
        }
        copy.resize(rows.len() * row_bytes, 0);
        // The axis with the shorter stride goes innermost, so that the cache serves it.
        let down = (Axis { length: rows.len(), ..self.rows }, row_bytes);
        let along = (self.cols, width);
        match width {
            _ if has_whole_rows => self.copy(start, [along, down], 1, row_bytes, copy),
            _ if self.cols.stride.unsigned_abs() < self.rows.stride.unsigned_abs() => {
                self.copy(start, [down, along], rows.len(), width, copy);
            }
            _ => self.copy(start, [along, down], self.cols(), width, copy),
        }
        copy
    }

    /// Copies pieces of so many `bytes`, for `lines` steps of the first axis and all of the second.
    /// Each axis comes with its stride in `out`.
    fn copy(
        &self,
        start: usize,
        axes: [(Axis, usize); 2],
        lines: usize,
        bytes: usize,
        out: &mut [u8],
    ) {
        let [(outer, outer_step), (inner, inner_step)] = axes;
        for line in 0..lines {
            let from = start.wrapping_add_signed(line as isize * outer.stride);
            let places = (0..inner.length).map(|index| {
                (
                    from.wrapping_add_signed(index as isize * inner.stride),
                    line * outer_step + index * inner_step,
                )
            });
            match bytes {
                1 => places.for_each(|(from, to)| out[to] = self.bytes[from]),
                _ => places.for_each(|(from, to)| {
                    out[to..][..bytes].copy_from_slice(&self.bytes[from..][..bytes])
                }),
            }
        }
    }
}

impl fmt::Debug for Stack<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Stack")
            .field(&self.grids())
            .field(&self.rows())
            .field(&self.cols())
            .finish()
    }
}
