//! Answers as text, one a line. `check` compares an output with this same text.

use std::fmt;

use super::wording::{CaseNumber, Wording};
use crate::error::Fault;
use crate::grid::Record;
use crate::problem::{Detail, Rules};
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

/// What JSON says of some grids beside their answers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Provenance<'a> {
    /// The input's name, if it is to be given.
    pub file: Option<&'a str>,
    /// The first grid's index, from 0, if that is known.
    pub first: Option<u64>,
    /// One for each grid.
    pub records: &'a [Record],
    /// One for each bad grid.
    pub faults: &'a [Fault],
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(spell(*self, &mut itoa::Buffer::new()))
    }
}

#[inline]
pub(crate) fn spell(value: Value, digits: &mut itoa::Buffer) -> &str {
    value.signed().map_or("error", |number| digits.format(number))
}

pub(crate) fn render(rules: &Rules, answers: &Answers, provenance: Provenance) -> Vec<u8> {
    let mut out = Vec::new();
    match (&rules.output, rules.style.detail) {
        _ if rules.style.is_json => json(rules, answers, provenance, &mut out),
        (Some(form), _) => Wording::new(form).all(answers, provenance.first, &mut out),
        (None, Detail::None) => lines(&answers.values, &mut out),
        (None, detail) => lines_with_details(detail, answers, &mut out),
    }
    out
}

/// Appends the answers without details.
pub(crate) fn lines(values: &[Value], out: &mut Vec<u8>) {
    let mut text = [0; 4 * LINES_AT_ONCE + 4];
    out.reserve(3 * values.len());
    for values in values.chunks(LINES_AT_ONCE) {
        let mut length = 0;
        for &value in values {
            if let Some((line, used)) = SHORT_LINES.get(value.rank()) {
                text[length % (4 * LINES_AT_ONCE)..][..4].copy_from_slice(line);
                length += *used as usize;
            } else {
                out.extend_from_slice(&text[..std::mem::take(&mut length)]);
                out.extend_from_slice(spell(value, &mut itoa::Buffer::new()).as_bytes());
                out.push(b'\n');
            }
        }
        out.extend_from_slice(&text[..length]);
    }
}

fn lines_with_details(detail: Detail, answers: &Answers, out: &mut Vec<u8>) {
    for (index, &value) in answers.values.iter().enumerate() {
        match value.number() {
            Some(value) => number(b"", value, out),
            None => out.extend(spell(value, &mut itoa::Buffer::new()).as_bytes()),
        }
        if detail != Detail::Route {
            answers.sizes(index).iter().for_each(|&size| number(b" ", size, out));
        } else if let route @ [_, ..] = answers.route(index) {
            out.push(b' ');
            out.extend_from_slice(route);
        }
        out.push(b'\n');
    }
}

fn json(rules: &Rules, answers: &Answers, provenance: Provenance, out: &mut Vec<u8>) {
    let form = rules.is_stated().then(|| rules.output_form());
    let (wording, mut text) = (form.as_ref().map(Wording::new), Vec::new());
    let mut faults = provenance.faults.iter();
    for (index, (&value, record)) in answers.values.iter().zip(provenance.records).enumerate() {
        out.push(b'{');
        if let Some(file) = provenance.file {
            string(b"\"file\":", file, out);
            out.push(b',');
        }
        match provenance.first {
            Some(first) => number(b"\"grid\":", first + index as u64 + 1, out),
            None => number(b"\"offset\":", record.offset, out),
        }
        if value == Value::BAD_GRID {
            string(b",\"error\":", &faults.next().map(Fault::to_string).unwrap_or_default(), out);
        } else {
            number(b",\"rows\":", record.rows as u64, out);
            number(b",\"cols\":", record.cols as u64, out);
            out.extend(b",\"answer\":");
            out.extend(spell(value, &mut itoa::Buffer::new()).as_bytes());
            json_detail(rules.style.detail, answers, index, out);
            if let Some(wording) = &wording {
                let case = CaseNumber::new(provenance.first.unwrap_or(0) + index as u64 + 1);
                text.clear();
                wording.one(answers, index, &case, None, &mut text);
                string(b",\"text\":", &String::from_utf8_lossy(&text[..text.len() - 1]), out);
            }
        }
        out.extend(b"}\n");
    }
}

fn json_detail(detail: Detail, answers: &Answers, index: usize, out: &mut Vec<u8>) {
    match detail {
        Detail::None => {}
        Detail::SizeRange => {
            number(b",\"largest\":", answers.sizes(index).first().copied().unwrap_or(0), out);
        }
        Detail::Sizes => {
            out.extend(b",\"sizes\":[");
            for (rank, &size) in answers.sizes(index).iter().enumerate() {
                number(if rank == 0 { b"" } else { b"," }, size, out);
            }
            out.push(b']');
        }
        Detail::Route if answers.values[index] == Value::NO_ROUTE => out.extend(b",\"route\":null"),
        Detail::Route => {
            out.extend(b",\"route\":\"");
            out.extend_from_slice(answers.route(index));
            out.push(b'"');
        }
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

fn string(prefix: &[u8], text: &str, out: &mut Vec<u8>) {
    out.extend_from_slice(prefix);
    serde_json::to_writer(out, text).expect("a string can be written to memory");
}
