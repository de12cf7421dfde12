//! Numbers as digits, fast.

use std::fmt;

use crate::solve::{Answers, Lists, Value};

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

/// The bytes of any number, with a blank before it.
const LONGEST_NUMBER: usize = 21;

/// Most tiny grids' sizes take fewer bytes.
const SHORT_LIST: usize = 32;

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

/// Appends a line for each of so many lists: its length, and then its numbers.
pub(super) fn counted_lists(lists: &Lists<u64>, count: usize, out: &mut Vec<u8>) {
    let all = lists.items();
    if all.len() <= count * SHORT_LIST / 2 {
        return short_counted_lists(lists, count, out);
    }
    out.reserve(3 * (count + all.len()));
    let mut text = [0; LONGEST_NUMBER * LINES_AT_ONCE];
    for list in (0..count).map(|index| lists.get(index)) {
        number(b"", list.len() as u64, out);
        for numbers in list.chunks(LINES_AT_ONCE) {
            let length = numbers.iter().fold(0, |at, &number| after_a_blank(number, &mut text, at));
            out.extend_from_slice(&text[..length]);
        }
        out.push(b'\n');
    }
}

/// A short list's end cannot be guessed. So all are written as one, and each line copies its part.
fn short_counted_lists(lists: &Lists<u64>, count: usize, out: &mut Vec<u8>) {
    let all = lists.items();
    let most_digits = all.iter().fold(1, |bits, number| bits | number).ilog10() as usize + 1;
    let (mut text, mut at) = (vec![0; (1 + most_digits) * all.len() + SHORT_LIST], 0);
    let mut starts = Vec::with_capacity(all.len() + 1);
    starts.push(0);
    starts.extend(all.iter().map(|&number| {
        at = after_a_blank(number, &mut text, at);
        at
    }));
    out.reserve(at + 3 * count);
    let mut lines = [0; (LONGEST_NUMBER + SHORT_LIST + 1) * LINES_AT_ONCE];
    for first in (0..count).step_by(LINES_AT_ONCE) {
        let mut length = 0;
        for span in (first..count.min(first + LINES_AT_ONCE)).map(|index| lists.span(index)) {
            let (start, end) = (starts[span.start], starts[span.end]);
            length = digits(span.len() as u64, &mut lines, length);
            if end - start <= SHORT_LIST {
                lines[length..][..SHORT_LIST].copy_from_slice(&text[start..][..SHORT_LIST]);
                length += end - start;
            } else {
                out.extend_from_slice(&lines[..std::mem::take(&mut length)]);
                out.extend_from_slice(&text[start..end]);
            }
            lines[length] = b'\n';
            length += 1;
        }
        out.extend_from_slice(&lines[..length]);
    }
}

#[inline(always)]
fn after_a_blank(number: u64, text: &mut [u8], at: usize) -> usize {
    text[at] = b' ';
    digits(number, text, at + 1)
}

/// Writes a number at `at`, and returns where it ends. Up to three bytes after that may change too.
#[inline(always)]
fn digits(number: u64, text: &mut [u8], at: usize) -> usize {
    #[cold]
    fn long(number: u64, text: &mut [u8]) -> usize {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number).as_bytes();
        text[..digits.len()].copy_from_slice(digits);
        digits.len()
    }
    match SHORT_LINES[1..].get(number as usize) {
        Some((line, used)) => {
            text[at..at + 4].copy_from_slice(line);
            at + *used as usize - 1
        }
        None => at + long(number, &mut text[at..]),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counted_lists_of_any_length_agree_with_plain_formatting() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let (count, mut lists, mut expected) = (rng.usize(..300), Lists::default(), Vec::new());
            let (longest, bits) = (rng.choice([1, 5, 25, 400]).unwrap(), rng.u32(1..=64));
            for index in 0..count {
                let length = rng.usize(..longest);
                let list = (0..length).map(|_| rng.u64(..) >> rng.u32(64 - bits..64));
                let list = Vec::from_iter(list);
                let words = list.iter().map(|number| format!(" {number}"));
                expected.extend(format!("{}{}\n", list.len(), String::from_iter(words)).bytes());
                lists.set(index, |all| all.extend(list));
            }
            let mut written = Vec::new();
            counted_lists(&lists, count, &mut written);
            assert!(written == expected, "{count} {longest} {bits}");
        }
    }
}
