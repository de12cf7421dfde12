//! Numbers as digits, fast.

use std::fmt;

use crate::solve::{Answers, Value};

/// The lines of the numbers from -1 to 999, each in the first of four bytes, and how many of them
/// it takes.
static SHORT_LINES: [([u8; 4], u32); 1001] = {
    let mut lines = [(*b"-1\n\0", 3); 1001];
    let mut number = 0;
    while number < 1000 {
        let digits = [(number / 100) as u8, (number / 10 % 10) as u8, (number % 10) as u8];
        let line =
            u32::from_le_bytes([b'0' + digits[0], b'0' + digits[1], b'0' + digits[2], b'\n']);
        let zeros = (number < 100) as u32 + (number < 10) as u32;
        lines[number + 1] = ((line >> (8 * zeros)).to_le_bytes(), 4 - zeros);
        number += 1;
    }
    lines
};

/// Lines that are put together before they are appended.
const LINES_AT_ONCE: usize = 256;

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.signed().fmt(out)
    }
}

/// Appends the answers as bare numbers, one a line.
pub(crate) fn lines(values: &[Value], out: &mut Vec<u8>) {
    let mut text = [0; 4 * LINES_AT_ONCE + 4];
    out.reserve(3 * values.len());
    for values in values.chunks(LINES_AT_ONCE) {
        let mut length = 0;
        for &value in values {
            if let Some((line, used)) = SHORT_LINES.get((value.signed() + 1) as usize) {
                text[length % (4 * LINES_AT_ONCE)..][..4].copy_from_slice(line);
                length += *used as usize;
            } else {
                out.extend_from_slice(&text[..std::mem::take(&mut length)]);
                out.extend_from_slice(itoa::Buffer::new().format(value.signed()).as_bytes());
                out.push(b'\n');
            }
        }
        out.extend_from_slice(&text[..length]);
    }
}

/// Appends the answers as their steps and their route, one a line.
pub(super) fn lines_with_routes(answers: &Answers, out: &mut Vec<u8>) {
    /// A route of at most so many letters is copied with whatever follows it, which needs no call.
    const SHORT: usize = 32;
    const LINE: usize = 4 + SHORT + 1;
    let mut text = [0; LINE * LINES_AT_ONCE];
    out.reserve(4 * answers.values.len() + answers.routes.len());
    for (chunk, values) in answers.values.chunks(LINES_AT_ONCE).enumerate() {
        let mut length = 0;
        for (index, value) in (chunk * LINES_AT_ONCE..).zip(values) {
            let span = answers.routes.span(index);
            let (letters, count) = (&answers.routes.items()[span.start..], span.len());
            if let Some(letters) = letters.first_chunk::<SHORT>().filter(|_| count <= SHORT) {
                let (digits, used) = SHORT_LINES[(value.signed() + 1) as usize];
                let (line, used) = (&mut text[length..][..LINE], (used as usize).min(4));
                line[..4].copy_from_slice(&digits);
                line[used.saturating_sub(1)] = b' ';
                line[used..][..SHORT].copy_from_slice(letters);
                let used = used + count + usize::from(count > 0);
                line[used - 1] = b'\n';
                length += used;
            } else {
                out.extend_from_slice(&text[..std::mem::take(&mut length)]);
                signed(b"", value.signed(), out);
                out.extend((count > 0).then_some(b' '));
                out.extend_from_slice(&letters[..count]);
                out.push(b'\n');
            }
        }
        out.extend_from_slice(&text[..length]);
    }
}

#[inline(always)]
pub(super) fn number(prefix: &[u8], number: u64, out: &mut Vec<u8>) {
    out.extend_from_slice(prefix);
    let Some((digits, used)) = SHORT_LINES[1..].get(number as usize) else {
        return out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    };
    // A copy of fixed length needs no call.
    out.extend_from_slice(digits);
    out.truncate(out.len() + *used as usize - 5);
}

/// A number from -1 on.
#[inline(always)]
pub(super) fn signed(prefix: &[u8], value: i64, out: &mut Vec<u8>) {
    out.extend_from_slice(prefix);
    out.extend((value < 0).then_some(b'-'));
    number(b"", value.unsigned_abs(), out);
}

/// The numbers of an image, which are `i32`.
pub(super) fn image<'a>(
    rows: impl Iterator<Item = &'a [u32]>,
    between_cells: &[u8; 1],
    between_rows: &[u8],
    out: &mut Vec<u8>,
) {
    for (index, row) in rows.enumerate() {
        signed(if index == 0 { b"" } else { between_rows }, row[0].cast_signed().into(), out);
        row[1..].iter().for_each(|cell| signed(between_cells, cell.cast_signed().into(), out));
    }
}
