//! The first lines of an input, read before its format is known.

use super::Place;
use super::text::markup::{Fence, is_fence};
use super::token::{is_all_cells, is_line_end, trim};
use crate::problem::{Alphabet, Dialect, Format};

/// A line is judged by this many bytes at most; a longer one is neither a header nor a title.
pub(super) const LONGEST_LINE: usize = 4096;

/// The place after what `--skip-lines` passes over, and after the blank lines that follow.
/// `bytes` begin at `place`, and are the rest of the input if `is_all`.
pub(super) fn skip(bytes: &[u8], mut place: Place, is_all: bool, dialect: &Dialect) -> Place {
    let (last, space_is_blank) = (dialect.skip_lines.unwrap_or(0), !dialect.alphabet.names(' '));
    let (first, mut at) = (place.offset, 0);
    while let Some(&byte) = bytes.get(at) {
        let length = match byte {
            b'\n' => 1,
            b'\r' => {
                let returns = bytes[at..]
                    .iter()
                    .take(LONGEST_LINE)
                    .take_while(|&&byte| byte == b'\r')
                    .count();
                match bytes.get(at + returns) {
                    Some(b'\n') => returns + 1,
                    None if !is_all => break,
                    // So long a run holds lone carriage returns, whatever follows it.
                    _ if returns == LONGEST_LINE && place.line > last => {
                        place.line += returns as u64 - 2;
                        returns - 1
                    }
                    _ => 1,
                }
            }
            _ if place.line <= last => {
                at += 1;
                place = place.plus(1);
                continue;
            }
            b'\t' | b' ' if space_is_blank => {
                at += 1;
                continue;
            }
            _ => break,
        };
        at += length;
        place = Place::line_at(first + at as u64, place.line + 1);
    }
    place
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Trimmed.
    pub text: &'a [u8],
    pub place: Place,
    pub follows_a_blank_line: bool,
    /// The fence that it lies in.
    pub fence: Fence,
}

impl Line<'_> {
    /// Its length as a row of cells side by side.
    pub fn characters(&self) -> usize {
        String::from_utf8_lossy(self.text).chars().count()
    }
}

/// The lines that are neither blank nor fences.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    bytes: &'a [u8],
    pub place: Place,
    is_all: bool,
    alphabet: &'a Alphabet,
    /// Whether a line is a row of blank cells, though it looks empty.
    pub blanks_are_rows: bool,
    pub may_be_array: bool,
    pub has_seen_a_fence: bool,
    fence: Fence,
}

/// The bytes at hand do not show the answer yet.
pub(super) struct NeedMore;

impl<'a> Lines<'a> {
    /// `bytes` begin at `place`, and are the rest of the input if `is_all`.
    pub fn new(bytes: &'a [u8], place: Place, is_all: bool, dialect: &'a Dialect) -> Self {
        Self {
            bytes,
            place,
            is_all,
            alphabet: &dialect.alphabet,
            blanks_are_rows: false,
            may_be_array: dialect.format != Some(Format::Text),
            has_seen_a_fence: false,
            fence: Fence::default(),
        }
    }

    pub fn next(&mut self) -> Result<Option<Line<'a>>, NeedMore> {
        let mut follows_a_blank_line = false;
        while !self.bytes.is_empty() {
            let length = memchr::memchr2(b'\n', b'\r', self.bytes).unwrap_or(self.bytes.len());
            let rest = &self.bytes[length..];
            let returns = rest.iter().take_while(|&&byte| byte == b'\r').count();
            let (end, lines) = match rest.get(returns) {
                Some(b'\n') => (returns + 1, 1),
                _ => (returns, returns as u64),
            };
            let (text, place) = (trim(&self.bytes[..length], true).0, self.place);
            let is_empty =
                text.is_empty() && !(self.blanks_are_rows && self.bytes[..length].contains(&b' '));
            let may_go_on = !self.is_all && returns == rest.len();
            let shows_an_array = self.may_be_array && surely_opens_an_array(text, self.alphabet);
            if may_go_on && end.max(length) < LONGEST_LINE && !shows_an_array {
                return Err(NeedMore);
            }
            self.bytes = &rest[end..];
            self.place = match end {
                0 => place.plus(length),
                _ => Place::line_at(place.offset + (length + end) as u64, place.line + lines),
            };
            if is_fence(text, self.alphabet) {
                self.has_seen_a_fence = true;
                self.fence.toggle(text, self.alphabet);
            } else if !is_empty {
                let text = &text[..text.len().min(LONGEST_LINE)];
                return Ok(Some(Line { text, place, follows_a_blank_line, fence: self.fence }));
            }
            follows_a_blank_line = true;
        }
        if self.is_all { Ok(None) } else { Err(NeedMore) }
    }
}

/// Whether [`opens_an_array`] holds for a line that begins like this, however it goes on.
fn surely_opens_an_array(start: &[u8], alphabet: &Alphabet) -> bool {
    // What a bracket at the very end holds is not known yet.
    let known =
        start.iter().rposition(|byte| !b"[{ \t\x0c".contains(byte)).map_or(0, |last| last + 1);
    let known = &start[..known];
    // Comments and damaged arrays are told by the whole line.
    let begins_with_a_list = known.first().is_some_and(|&first| is_opener(first, alphabet));
    known.windows(2).any(|pair| matches!(pair, [b'[' | b'{', b'[' | b'{' | b'"' | b'\'']))
        && (begins_with_a_list && opens_an_array(known, alphabet)
            || declares_an_array(known, alphabet))
}

/// Whether an array begins on this line, perhaps behind a declaration.
pub(super) fn opens_an_array(text: &[u8], alphabet: &Alphabet) -> bool {
    match *text {
        [b'/', b'*', ..] => !alphabet.names('/') && !is_all_cells(text, alphabet) || text == b"/*",
        [first, second, third, ..]
            if is_opener(first, alphabet) && second.is_ascii_alphabetic() =>
        {
            !third.is_ascii_alphabetic()
        }
        [first, ..] if is_opener(first, alphabet) => true,
        _ => {
            is_opener(b'[', alphabet) && has_rows_in_brackets(text) && !is_all_cells(text, alphabet)
                || declares_an_array(text, alphabet)
        }
    }
}

fn is_opener(byte: u8, alphabet: &Alphabet) -> bool {
    matches!(byte, b'[' | b'{') && !alphabet.names(char::from(byte))
}

/// Whether a line begins with a name, and a list of rows opens behind that.
fn declares_an_array(text: &[u8], alphabet: &Alphabet) -> bool {
    let holds_rows = |at: usize| {
        let next = text[at + 1..].iter().find(|byte| !byte.is_ascii_whitespace());
        next.is_none_or(|&next| {
            is_opener(next, alphabet) || is_line_end(next) || b"\"'#/".contains(&next)
        })
    };
    let may_declare = |at: usize| text[..at].iter().any(|byte| b" =(:".contains(byte));
    text.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && (0..text.len())
            .any(|at| is_opener(text[at], alphabet) && holds_rows(at) && may_declare(at))
}

/// The rows of an array whose first bracket is damaged, or that stands in backticks.
fn has_rows_in_brackets(text: &[u8]) -> bool {
    let is_between_rows = |four: &[u8]| {
        matches!(four, [b'0'..=b'9' | b'"' | b'\'', b']', b',' | b']', b'[' | b' ' | b'`'])
    };
    match text {
        [] | [b'#', ..] | [b'/', b'/', ..] => false,
        [.., b'0'..=b'9' | b'"' | b'\'', b']', b']']
        | [.., b'0'..=b'9' | b'@' | b'*', b'"' | b'\'', b']'] => true,
        [first, ..] => !first.is_ascii_alphabetic() && text.windows(4).any(is_between_rows),
    }
}
