//! An array's numbers, reduced to what can matter in a cell.

use fearless_simd::dispatch;

use crate::grid::{Coding, ValuePlanes};
use crate::simd::Level;

/// A number's code is itself from 0 to 9, or one of these.
pub(super) const OTHER_WHOLE: u8 = 10;
pub(super) const NOT_WHOLE: u8 = 11;

#[derive(Clone, Copy, PartialEq, Eq)]
enum NumberKind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Element {
    kind: NumberKind,
    pub width: usize,
    is_big_endian: bool,
}

impl Element {
    /// From NumPy's name of a dtype, such as `<f8`.
    pub fn parse(name: &str) -> Option<Self> {
        let is_big_endian =
            name.starts_with('>') || !name.starts_with('<') && cfg!(target_endian = "big");
        let (letter, width) =
            name.strip_prefix(['<', '>', '|', '=']).unwrap_or(name).split_at_checked(1)?;
        let width = width.parse().ok()?;
        let kind = match (letter, width) {
            ("b", 1) => NumberKind::Bool,
            ("i", 1 | 2 | 4 | 8) => NumberKind::Signed,
            ("u", 1 | 2 | 4 | 8) => NumberKind::Unsigned,
            ("f", 2 | 4 | 8 | 12 | 16) => NumberKind::Float,
            _ => return None,
        };
        Some(Self { kind, width, is_big_endian })
    }

    /// The code of a byte, for an element of one byte.
    pub fn code_of_byte(self, byte: u8) -> u8 {
        byte.min(if self.kind == NumberKind::Bool { 1 } else { OTHER_WHOLE })
    }

    /// The index of the first element that is too large to be told from others as a value.
    pub fn first_too_large(self, bytes: &[u8]) -> Option<usize> {
        let bound: u128 = match (self.kind, self.width) {
            (NumberKind::Float, ..=8) => i128::MAX as u128,
            // A long double is read by way of a double.
            (NumberKind::Float, _) => 1 << f64::MANTISSA_DIGITS,
            _ => return None,
        };
        let is_too_large =
            |bytes| self.read(bytes).is_ok_and(|number| number.unsigned_abs() >= bound);
        bytes.chunks(self.width).position(is_too_large)
    }

    /// Adds the elements, which are whole numbers, to a grid's values.
    pub fn append_values(self, level: Level, bytes: &[u8], values: &mut ValuePlanes) {
        macro_rules! extend {
            ($unsigned:ty) => {{
                let numbers = bytes.as_chunks().0.iter().map(|&it| <$unsigned>::from_le_bytes(it));
                dispatch!(level, _ => values.extend(numbers.map(u64::from)))
            }};
        }
        values.coding = match self.kind {
            NumberKind::Bool | NumberKind::Unsigned => Coding::Unsigned,
            NumberKind::Signed => Coding::Signed(8 * self.width as u32),
            NumberKind::Float => Coding::Float,
        };
        let numbers = bytes.chunks(self.width).map(|bytes| self.read(bytes).unwrap_or_default());
        match (self.kind, self.width, self.is_big_endian) {
            (NumberKind::Float, ..) => {
                numbers.for_each(|number| values.push((number as f64).to_bits().swap_bytes()));
            }
            (NumberKind::Bool, ..) => values.extend_bytes(bytes.iter().map(|&byte| byte.min(1))),
            (_, 1, _) => values.extend_bytes(bytes),
            (_, _, true) => numbers.for_each(|number| values.push(number as u64)),
            (_, 2, _) => extend!(u16),
            (_, 4, _) => extend!(u32),
            _ => extend!(u64),
        }
    }

    /// The plain way to one element's value: a whole number, or else a float.
    pub fn read(self, bytes: &[u8]) -> Result<i128, f64> {
        let add = |bits: u128, &byte: &u8| bits << 8 | u128::from(byte);
        let bytes = bytes[..self.width].iter();
        let bits = if self.is_big_endian { bytes.fold(0, add) } else { bytes.rfold(0, add) };
        let spare = 128 - 8 * self.width as u32;
        let (value, is_whole) = match (self.kind, self.width) {
            (NumberKind::Bool, _) => return Ok((bits != 0).into()),
            (NumberKind::Unsigned, _) => return Ok(bits as i128),
            (NumberKind::Signed, _) => return Ok((bits << spare) as i128 >> spare),
            (NumberKind::Float, 2) => float(bits, 5, 10, true),
            (NumberKind::Float, 4) => float(bits, 8, 23, true),
            (NumberKind::Float, 8) => float(bits, 11, 52, true),
            // As in NumPy, a long double is this machine's: the file does not say which it is.
            _ if cfg!(any(target_arch = "x86", target_arch = "x86_64")) => {
                float(bits, 15, 64, false)
            }
            _ => float(bits, 15, 112, true),
        };
        if is_whole { Ok((value as i128).max(-i128::MAX)) } else { Err(value) }
    }

    /// Fills `codes` from as many elements; without a `level`, the plain way.
    pub fn read_all(self, level: Option<Level>, bytes: &[u8], codes: &mut [u8]) {
        // Adding this rounds a small number to a whole one, which then stands in the lowest bits.
        macro_rules! of_float {
            ($float:ty) => {
                |bytes, _| {
                    let (value, whole) = (<$float>::from_le_bytes(bytes), 1.0 / <$float>::EPSILON);
                    let (size, rounded) = (value.abs(), value.abs() + whole);
                    let is_whole = ((rounded - whole == size) | (size >= whole)) & size.is_finite();
                    let code = if (0.0..10.0).contains(&value) {
                        rounded.to_bits() as u8
                    } else {
                        OTHER_WHOLE
                    };
                    if is_whole { code } else { NOT_WHOLE }
                }
            };
        }
        // A negative number is a large one without its sign.
        macro_rules! of_integer {
            ($unsigned:ty) => {
                |bytes, _| <$unsigned>::from_le_bytes(bytes).min(OTHER_WHOLE.into()) as u8
            };
        }
        match (level.filter(|_| !self.is_big_endian), self.kind, self.width) {
            (Some(level), _, 1) => {
                let most = self.code_of_byte(u8::MAX);
                convert(level, bytes, codes, move |[byte], _| byte.min(most))
            }
            (Some(level), NumberKind::Float, 4) => convert(level, bytes, codes, of_float!(f32)),
            (Some(level), NumberKind::Float, 8) => convert(level, bytes, codes, of_float!(f64)),
            (Some(level), NumberKind::Signed | NumberKind::Unsigned, 2) => {
                convert(level, bytes, codes, of_integer!(u16))
            }
            (Some(level), NumberKind::Signed | NumberKind::Unsigned, 4) => {
                convert(level, bytes, codes, of_integer!(u32))
            }
            (Some(level), NumberKind::Signed | NumberKind::Unsigned, 8) => {
                convert(level, bytes, codes, of_integer!(u64))
            }
            _ => codes.iter_mut().zip(bytes.chunks(self.width)).for_each(|(code, bytes)| {
                let small = |number: i128| (number as u128).min(OTHER_WHOLE.into()) as u8;
                *code = self.read(bytes).map_or(NOT_WHOLE, small);
            }),
        }
    }

    /// Fills `out` with the elements whose flag is 1, and with zeros for those whose flag is 0.
    pub fn copy_where(self, level: Level, flags: &[u8], bytes: &[u8], out: &mut [u8]) {
        macro_rules! copy {
            ($unsigned:ty) => {{
                let pairs = out.as_chunks_mut().0.iter_mut().zip(bytes.as_chunks().0);
                dispatch!(level, _ => for ((out, &bytes), &flag) in pairs.zip(flags) {
                    let mask = <$unsigned>::from(flag).wrapping_neg();
                    *out = (<$unsigned>::from_ne_bytes(bytes) & mask).to_ne_bytes();
                })
            }};
        }
        match self.width {
            1 => copy!(u8),
            2 => copy!(u16),
            4 => copy!(u32),
            8 => copy!(u64),
            _ => (0..out.len()).for_each(|at| out[at] = bytes[at] * flags[at / self.width]),
        }
    }

    /// Gives a higher `code` to each element that is this `number`, which is no digit.
    pub fn mark(
        self,
        level: Option<Level>,
        (number, code): (i128, u8),
        bytes: &[u8],
        codes: &mut [u8],
    ) {
        let bits = match (self.kind, self.width) {
            (NumberKind::Float, 4) => (number as f32).to_bits().into(),
            (NumberKind::Float, 8) => (number as f64).to_bits(),
            _ => number as u64,
        };
        let is_spelt_so = self.width <= 8 && self.read(&bits.to_le_bytes()) == Ok(number);
        // A choice between the two codes would be compiled as a branch.
        macro_rules! compare {
            ($unsigned:ty) => {
                move |bytes, old| {
                    let is_equal = <$unsigned>::from_le_bytes(bytes) == bits as $unsigned;
                    old.max(code & u8::from(is_equal).wrapping_neg())
                }
            };
        }
        match (level.filter(|_| is_spelt_so), self.width) {
            (Some(level), 1) => convert(level, bytes, codes, compare!(u8)),
            (Some(level), 2) => convert(level, bytes, codes, compare!(u16)),
            (Some(level), 4) => convert(level, bytes, codes, compare!(u32)),
            (Some(level), 8) => convert(level, bytes, codes, compare!(u64)),
            // The type cannot hold the number.
            _ if level.is_some()
                && self.kind != NumberKind::Float
                && (!self.is_big_endian || self.width == 1) => {}
            _ => (codes.iter_mut().zip(bytes.chunks(self.width)))
                .filter(|(_, bytes)| self.read(bytes) == Ok(number))
                .for_each(|(old, _)| *old = code),
        }
    }
}

/// A loop that the compiler turns into vector code.
fn convert<const WIDTH: usize>(
    level: Level,
    bytes: &[u8],
    codes: &mut [u8],
    code_of: impl Fn([u8; WIDTH], u8) -> u8 + Copy,
) {
    dispatch!(level, _ => {
        // With a copy of its own, the compiler knows that no store changes what it holds.
        let own = code_of;
        for (code, &bytes) in codes.iter_mut().zip(bytes.as_chunks().0) {
            *code = own(bytes, *code);
        }
    });
}

/// A binary float's value, as near as may be, and whether it is exactly a whole number.
fn float(bits: u128, exponent_bits: u32, fraction_bits: u32, has_hidden_one: bool) -> (f64, bool) {
    let (fraction, all_ones) = (bits & ((1 << fraction_bits) - 1), (1 << exponent_bits) - 1);
    let exponent = (bits >> fraction_bits) as i32 & all_ones;
    let sign = if bits >> (fraction_bits + exponent_bits) & 1 == 1 { -1.0 } else { 1.0 };
    let point = fraction_bits - u32::from(!has_hidden_one);
    if exponent == all_ones {
        return (
            if fraction.trailing_zeros() < point { f64::NAN } else { sign * f64::INFINITY },
            false,
        );
    }
    let significand = fraction | u128::from(has_hidden_one && exponent > 0) << point;
    let power = exponent.max(1) - all_ones / 2 - point as i32;
    let is_whole = significand == 0 || significand.trailing_zeros() as i32 + power >= 0;
    (sign * significand as f64 * 2f64.powi(power.min(1023)), is_whole)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd;

    #[test]
    fn the_vector_loops_agree_with_the_plain_way() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let edges = [
            0.0,
            -0.0,
            0.5,
            9.0,
            9.5,
            10.0,
            -1.0,
            255.0,
            8388607.5,
            16777218.0,
            1e300,
            5e-324,
            f64::NAN,
            f64::INFINITY,
        ];
        for name in ["<f4", "<f8", "|i1", "|u1", "<i2", ">i2", "<u4", "<i8"] {
            let element = Element::parse(name).unwrap();
            let mut bytes = Vec::new();
            for _ in 0..5000 {
                let value = if rng.bool() {
                    rng.choice(edges).unwrap()
                } else {
                    f64::from(rng.i8(-4..30)) / 2.0
                };
                let bits = match name {
                    _ if rng.u8(..4) == 0 => rng.u64(..),
                    "<f4" => (value as f32).to_bits().into(),
                    "<f8" => value.to_bits(),
                    _ => value as i64 as u64,
                };
                bytes.extend(&bits.to_le_bytes()[..element.width]);
            }
            let codes = |level| {
                let mut codes = vec![0; 5000];
                element.read_all(level, &bytes, &mut codes);
                [(-1, 12), (255, 13), (1 << 40, 14)]
                    .into_iter()
                    .for_each(|named| element.mark(level, named, &bytes, &mut codes));
                codes
            };
            simd::levels()
                .into_iter()
                .for_each(|level| assert_eq!(codes(Some(level)), codes(None), "{name}"));
        }
    }

    #[test]
    fn floats_without_a_rust_type() {
        let half = Element::parse(">f2").unwrap();
        assert_eq!([half.read(&[0x40, 0]), half.read(&[0xbe, 0])], [Ok(2), Err(-1.5)]);
        assert_eq!(float(0x4000_c000_0000_0000_0000, 15, 64, false), (3.0, true));
        assert_eq!(float(0x3fff << 112 | 1, 15, 112, true), (1.0, false));
    }
}
