//! From rows of numbers to rows of bits.

use std::ops::Range;

use super::element::{Element, NOT_WHOLE, OTHER_WHOLE};
use super::view::Stack;
use crate::fast_paths::FastPath;
use crate::grid::Position;
use crate::grid::bytes::{ByteClass, ByteClasses};
use crate::problem::{Alphabet, Cell, CellValue};
use crate::read::builder::GridBuilder;
use crate::read::error::{ParseError, Place};
use crate::simd::Level;

/// Cells that are converted at once: few enough to stay in the processor's cache.
const CELLS_AT_ONCE: usize = 16 << 10;

/// The code of a named number of several digits is this, plus its [`ByteClass`].
const NAMED: u8 = NOT_WHOLE + 1;

/// For stacks of one element type.
pub(crate) struct Packer {
    pub element: Element,
    pub alphabet: Alphabet,
    /// The class of each code, or of each byte where those are packed as they lie.
    classes: ByteClasses,
    /// The numbers of several digits that need a code of their own.
    named: Vec<(i128, u8)>,
    level: Option<Level>,
    gathered: Vec<u8>,
    codes: Vec<u8>,
    others: Vec<Position>,
}

/// A number that is no cell.
pub(crate) struct NoCell {
    pub row: usize,
    pub col: usize,
    /// `None` if it is too large.
    number: Option<Result<i128, f64>>,
}

impl Packer {
    /// Without a `level`, it converts numbers the plain way.
    pub fn new(element: Element, alphabet: Alphabet, level: Option<Level>) -> Self {
        let (named, gathered, codes, others) = Default::default();
        let classes = [ByteClass::Other; _];
        let mut packer = Self { element, alphabet, classes, named, level, gathered, codes, others };
        packer.classify();
        packer
    }

    /// The same, with scratch memory of its own.
    pub fn afresh(&self) -> Self {
        Self::new(self.element, self.alphabet.clone(), self.level)
    }

    /// Marks, faults and named numbers that have not occurred yet are looked at one by one.
    fn classify(&mut self) {
        let (alphabet, element) = (&self.alphabet, self.element);
        let class = |kind| match kind {
            Some((Cell::Clear, number)) if number & !alphabet.seen() == 0 => ByteClass::Clear,
            Some((Cell::Set, number)) if number & !alphabet.seen() == 0 => ByteClass::Set,
            _ => ByteClass::Other,
        };
        let of_number = |number| class(alphabet.kind(CellValue::Number(number)));
        let of_others = class(alphabet.other_numbers().map(|cell| (cell, 0)));
        let differs = |number: &i128| !(0..10).contains(number) && of_number(*number) != of_others;
        let named = alphabet.numbers().iter().map(|named| named.0).filter(differs);
        self.named = named.map(|number| (number, NAMED + of_number(number) as u8)).collect();
        let has_codes = element.width > 1 || !self.named.is_empty();
        self.classes = std::array::from_fn(|index| {
            match if has_codes { index as u8 } else { element.code_of_byte(index as u8) } {
                digit @ ..OTHER_WHOLE => of_number(digit.into()),
                OTHER_WHOLE => of_others,
                NAMED => ByteClass::Clear,
                code if code == NAMED + ByteClass::Set as u8 => ByteClass::Set,
                _ => ByteClass::Other,
            }
        });
    }

    /// Adds some rows of one of the stack's grids to the builder's.
    pub fn append(
        &mut self,
        stack: &Stack,
        grid: usize,
        mut rows: Range<usize>,
        builder: &mut GridBuilder,
    ) -> Result<(), NoCell> {
        if stack.cols() == 0 {
            builder.map.grid.grow(std::mem::take(&mut rows).len());
        }
        while !rows.is_empty() {
            let count = match rows.len() * stack.cols() <= CELLS_AT_ONCE {
                true => rows.len(),
                false => CELLS_AT_ONCE.div_ceil(stack.cols()),
            };
            self.append_at_once(stack, grid, rows.start..rows.start + count, builder)?;
            rows.start += count;
        }
        Ok(())
    }

    fn append_at_once(
        &mut self,
        stack: &Stack,
        grid: usize,
        rows: Range<usize>,
        builder: &mut GridBuilder,
    ) -> Result<(), NoCell> {
        let (element, first, count, cols) = (self.element, rows.start, rows.len(), stack.cols());
        let bytes = stack.row_bytes(grid, rows, &mut self.gathered);
        let mut codes = bytes;
        if element.width > 1 || !self.named.is_empty() {
            self.codes.resize(self.codes.len().max(count * cols + 64), 0);
            let own = &mut self.codes[..count * cols];
            element.read_all(self.level, bytes, own);
            self.named.iter().for_each(|&named| element.mark(self.level, named, bytes, own));
            codes = &self.codes;
        }
        // Until they are seen, named digits go one by one. A very wide row would be full of them.
        if cols > CELLS_AT_ONCE {
            let mut numbers = 0;
            for digit in (0..OTHER_WHOLE).filter(|&digit| element.code_of_byte(digit) == digit) {
                if let Some((_, number)) = self.alphabet.kind(CellValue::Number(digit.into()))
                    && number & !self.alphabet.seen() != 0
                    && memchr::memchr(digit, &codes[..cols]).is_some()
                {
                    numbers |= number;
                }
            }
            if self.alphabet.see(numbers) {
                self.classify();
                return self.append_at_once(stack, grid, first..first + count, builder);
            }
        }
        let (above, level) = (builder.rows(), self.level.unwrap_or_else(Level::new));
        self.others.clear();
        builder.map.grid.append_bytes(level, codes, count, &self.classes, &mut self.others);
        FastPath::VectorRows.count(count);
        let mut numbers = 0;
        for &(row, col) in &self.others {
            let index = row * cols + col;
            let bytes = &bytes[index * element.width..];
            let number = if element.width > 1 && codes[index] < OTHER_WHOLE {
                Ok(codes[index].into())
            } else {
                element.read(bytes)
            };
            let kind = number.ok().and_then(|it| self.alphabet.kind(CellValue::Number(it)));
            let (cell, number) =
                kind.ok_or(NoCell { row: first + row, col, number: Some(number) })?;
            numbers |= number;
            match cell {
                Cell::Clear => {}
                Cell::Set => builder.map.grid.set(above - builder.rows_handed_on + row, col, true),
                mark => builder.mark(mark, (above + row, col)),
            }
        }
        if self.alphabet.keeps_values() {
            let bytes = &bytes[..count * cols * element.width];
            if let Some(at) = element.first_too_large(bytes) {
                return Err(NoCell { row: first + at / cols, col: at % cols, number: None });
            }
            element.append_values(level, bytes, &mut builder.map.values);
        }
        if self.alphabet.see(numbers) {
            self.classify();
        }
        Ok(())
    }
}

impl NoCell {
    /// `index` is the number's in its array, with commas.
    #[cold]
    pub fn error(&self, place: Place, index: &str, alphabet: &Alphabet) -> ParseError {
        let mut named: Vec<_> = alphabet.numbers().iter().map(|named| named.0).collect();
        named.sort_unstable();
        let named = named.iter().map(i128::to_string).collect::<Vec<_>>().join(", ");
        let (cause, hint) = match self.number {
            None => (
                format!("the number at index [{index}] is too large to tell from other values"),
                "if it stands for no data, replace it: np.where(abs(a) < 1e15, a, 0)".into(),
            ),
            Some(Ok(number)) => (
                format!("{number} at index [{index}] is not a cell; expected one of {named}"),
                alphabet.number_hint(),
            ),
            Some(Err(float)) => (
                format!("{float} at index [{index}] is no whole number"),
                "make a mask of it with a threshold, such as a > 0.5".into(),
            ),
        };
        ParseError::of_grid(place, cause).hint(hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Grid;
    use crate::problem::{Problem, Request, Rules};

    #[test]
    fn a_very_wide_first_row_is_not_taken_one_by_one() {
        let mut request = Request::default();
        request.characters[Cell::Set as usize] = Some("1,2,3".into());
        let mut alphabet = Rules::new(Problem::Count, &request).unwrap().dialect.alphabet;
        alphabet.read_binary_numbers();
        let cells = Vec::from_iter((0..=CELLS_AT_ONCE).map(|col| (col % 3) as u8));
        let stack = Stack::new(&cells, &[1, cells.len()]).unwrap();
        let mut packer = Packer::new(stack.element, alphabet, Some(Level::new()));
        let mut builder = GridBuilder::default();
        builder.open(Place::default(), 1, cells.len());
        assert!(packer.append(&stack, 0, 0..1, &mut builder).is_ok());
        assert!(builder.map.grid == Grid::from_fn(1, cells.len(), |_, col| col % 3 > 0));
        assert!(packer.others.is_empty());
        assert!(packer.alphabet.unseen().eq([(3, Cell::Set)]));
    }
}
