//! What an input's first lines say: the format, whether grids have headers, and where they begin.

use super::text::{header_numbers, is_fence};
use super::token::{is_line_end, number, trim, words};
use super::{Flaw, Place};
use crate::alphabet::Alphabet;
use crate::rules::{Format, Header, Rules};

/// A line is judged by this many bytes at most; a longer one is neither a header nor a title.
const LONGEST_LINE: usize = 4096;

/// The most bytes of titles and comments.
const LONGEST_PREAMBLE: usize = 1 << 16;

/// How many more bytes to hold before looking again.
pub(super) const STEP: usize = 2 * LONGEST_LINE;

pub(super) struct Opening {
    pub format: Format,
    pub header: Header,
    /// Where the format's reader takes over.
    pub place: Place,
    /// The first line that was skipped as a title.
    pub title: Option<u64>,
    pub announced: Option<u64>,
}

pub(super) enum Verdict {
    Found(Opening),
    NeedMore,
    /// Nothing before this place matters.
    BlankUpTo(Place),
    Bad(Flaw),
}

#[derive(Clone, Copy)]
struct Line<'a> {
    /// Trimmed.
    text: &'a [u8],
    place: Place,
    follows_a_blank_line: bool,
}

/// The lines that are neither blank nor fences.
struct Lines<'a> {
    bytes: &'a [u8],
    place: Place,
    is_all: bool,
    alphabet: &'a Alphabet,
    /// Whether a line is a row of blank cells, though it looks empty.
    blanks_are_rows: bool,
    may_be_array: bool,
    has_seen_a_fence: bool,
}

struct NeedMore;

impl<'a> Lines<'a> {
    fn next(&mut self) -> Result<Option<Line<'a>>, NeedMore> {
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
            let is_empty = text.is_empty() && !(self.blanks_are_rows && self.bytes[0] == b' ');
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
            } else if !is_empty {
                let text = &text[..text.len().min(LONGEST_LINE)];
                return Ok(Some(Line { text, place, follows_a_blank_line }));
            }
            follows_a_blank_line = true;
        }
        if self.is_all { Ok(None) } else { Err(NeedMore) }
    }
}

/// `bytes` begin at `place`, and are the whole input if `is_all`.
pub(super) fn examine(bytes: &[u8], place: Place, is_all: bool, rules: &Rules) -> Verdict {
    let alphabet = &rules.alphabet;
    let mut lines = Lines {
        bytes,
        place,
        is_all,
        alphabet,
        blanks_are_rows: false,
        may_be_array: rules.format != Some(Format::Text),
        has_seen_a_fence: false,
    };
    let is_too_long = bytes.len() > LONGEST_PREAMBLE;
    // Rows of blank cells above the first visible line belong to a grid that has no header.
    let first_row = Lines { blanks_are_rows: alphabet.names(' '), ..lines }.next();
    let first = match lines.next() {
        Ok(Some(first)) => first,
        Ok(None) if lines.has_seen_a_fence => return Verdict::Bad(no_grid(place)),
        Ok(None) => match first_row {
            Ok(Some(row)) if rules.header == Some(Header::None) => row,
            _ => return Verdict::NeedMore,
        },
        Err(NeedMore) if !is_too_long => return Verdict::NeedMore,
        Err(NeedMore) => match first_row {
            Ok(Some(row)) => row,
            _ => return Verdict::BlankUpTo(lines.place),
        },
    };
    let bare = Opening {
        format: rules.format.unwrap_or(Format::Text),
        header: rules.header.unwrap_or(Header::None),
        place: first_row.ok().flatten().unwrap_or(first).place,
        title: None,
        announced: None,
    };
    let stands_alone =
        matches!(Lines { ..lines }.next(), Ok(Some(next)) if next.follows_a_blank_line);
    match look_for_a_start(first, &mut lines, rules) {
        Ok(Some(verdict)) => verdict,
        Err(NeedMore) if !is_too_long => Verdict::NeedMore,
        // A binary file may have no line end for a long time.
        _ if bare.format == Format::Text && first.text.contains(&0) => {
            let line = &bytes[(first.place.offset - place.offset) as usize..];
            let place = first.place.plus(memchr::memchr(0, line).unwrap_or(0));
            Verdict::Bad(Flaw::no_cell(place, b"\0", alphabet, rules.problem))
        }
        Err(NeedMore)
            if bare.format == Format::Text
                && !is_all_cells(first.text, alphabet)
                && is_prose(first.text, alphabet) =>
        {
            let cause =
                format!("no grid begins within {LONGEST_PREAMBLE} bytes of titles and comments");
            Verdict::Bad(
                Flaw::new(first.place, cause)
                    .hint("for arrays, --grid-format array lifts this limit"),
            )
        }
        _ if stands_alone
            && rules.header.is_none()
            && bare.format == Format::Text
            && is_only_words(first.text, alphabet) =>
        {
            let cause = "this looks like a title, but no header, count or array follows it";
            Verdict::Bad(
                Flaw::new(first.place, cause)
                    .hint("remove it; or if it is a grid, say --header none"),
            )
        }
        _ if bare.format == Format::Text
            && rules.header.is_none()
            && is_odd_header(first.text, alphabet) =>
        {
            Verdict::Bad(
                Flaw::new(
                    first.place,
                    "this line is neither a header (two numbers) nor like a row",
                )
                .hint("a header gives both sizes; if this is a row, say --header none"),
            )
        }
        _ => Verdict::Found(bare),
    }
}

/// Looks past titles for a header, a count or an array. `None` if the first line must be a row.
fn look_for_a_start(
    first: Line,
    lines: &mut Lines,
    rules: &Rules,
) -> Result<Option<Verdict>, NeedMore> {
    let alphabet = &rules.alphabet;
    let may_be_array = lines.may_be_array;
    let may_have_headers =
        rules.format != Some(Format::Array) && rules.header != Some(Header::None);
    let format_of = |line: Line| {
        let is_header = may_have_headers && header_numbers(line.text).is_some();
        let is_array = may_be_array && opens_an_array(line.text, alphabet);
        is_header.then_some(Format::Text).or(is_array.then_some(Format::Array))
    };
    let (mut line, mut title, mut row_length) = (first, None, None);
    loop {
        let found = |format, start: Line, announced| {
            let header = rules.header.unwrap_or(Header::RowsCols);
            // Comments are part of the array format, but titles in text.
            let title = title
                .or((format == Format::Text && first.place != line.place)
                    .then_some(first.place.line));
            Ok(Some(Verdict::Found(Opening {
                format,
                header,
                place: start.place,
                title,
                announced,
            })))
        };
        if let Some(format) = format_of(line) {
            return found(format, line, None);
        }
        if let Some(count) =
            plausible_count(line.text).filter(|_| rules.header != Some(Header::None))
        {
            let Some(next) = lines.next()? else { return Ok(None) };
            return match format_of(next) {
                Some(format) => found(format, next, Some(count)),
                None if next.follows_a_blank_line
                    && first.place == line.place
                    && rules.header.is_none() =>
                {
                    let cause = "this number could be the count of grids, or a grid of one row";
                    let hint = "if it is a grid, say --header none; if it is a count, remove it";
                    Ok(Some(Verdict::Bad(Flaw::new(line.place, cause).hint(hint))))
                }
                None => Ok(None),
            };
        }
        let could_be_a_row = is_all_cells(line.text, alphabet);
        let is_comment = [&b"#"[..], b"//"].iter().any(|mark| line.text.starts_with(mark))
            && !alphabet.names(char::from(line.text[0]));
        let is_prose = is_prose(line.text, alphabet);
        let is_rule = line.text.len() > 2 && line.text.iter().all(|byte| b"-=".contains(byte));
        let repeats_a_row = could_be_a_row && row_length == Some(line.text.len());
        if repeats_a_row || !(is_prose || (is_comment || is_rule) && !could_be_a_row) {
            return Ok(None);
        }
        if !is_comment && !line.text.ends_with(b"=") {
            title = title.or(Some(line.place.line));
        }
        row_length = could_be_a_row.then_some(line.text.len());
        let Some(next) = lines.next()? else { return Ok(None) };
        line = next;
    }
}

fn no_grid(place: Place) -> Flaw {
    Flaw::of_grid(place, "there is text here, but no grid")
}

/// A row of digits with a leading zero, or of more digits than a count has, is only a row.
fn plausible_count(text: &[u8]) -> Option<u64> {
    number(text).filter(|_| text[0] != b'0' && text.len() < 20)
}

fn is_all_cells(text: &[u8], alphabet: &Alphabet) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.chars().all(|cell| alphabet.meaning(cell).is_some()))
}

/// Whether a line has a word in it, and is not just a row with a damaged cell or two.
fn is_prose(text: &[u8], alphabet: &Alphabet) -> bool {
    let is_letter = |character: char| {
        (character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER)
            && !alphabet.names(character)
    };
    let is_made_of_cells =
        words(text, true).all(|(_, word)| super::token::cell_character(word).is_some());
    let text: Vec<char> = String::from_utf8_lossy(text).chars().collect();
    let letters = text.iter().filter(|&&character| is_letter(character)).count();
    let cells =
        text.iter().filter(|&&character| character != ' ' && alphabet.names(character)).count();
    text.len() < LONGEST_LINE / 4
        && !is_made_of_cells
        && text.windows(2).any(|pair| is_letter(pair[0]) && is_letter(pair[1]))
        && (letters >= cells || text.contains(&' '))
}

fn is_only_words(text: &[u8], alphabet: &Alphabet) -> bool {
    is_prose(text, alphabet)
        && !String::from_utf8_lossy(text).chars().any(|sign| sign != ' ' && alphabet.names(sign))
}

/// Numbers, where any character would pass for a cell though no digit was named.
fn is_odd_header(text: &[u8], alphabet: &Alphabet) -> bool {
    alphabet.others().is_some()
        && !('0'..='9').any(|digit| alphabet.names(digit))
        && matches!(text.first(), Some(b'1'..=b'9'))
        && text.iter().all(|byte| byte.is_ascii_digit() || b" \t,;x".contains(byte))
}

/// Whether [`opens_an_array`] holds for a line that begins like this, however it goes on.
fn surely_opens_an_array(start: &[u8], alphabet: &Alphabet) -> bool {
    // What a bracket at the very end holds is not known yet.
    let known =
        start.iter().rposition(|byte| !b"[{ \t\x0c".contains(byte)).map_or(0, |last| last + 1);
    let known = &start[..known];
    known.windows(2).any(|pair| matches!(pair, [b'[' | b'{', b'[' | b'{' | b'"' | b'\'']))
        && opens_an_array(known, alphabet)
}

/// Whether an array begins on this line, perhaps behind a declaration.
fn opens_an_array(text: &[u8], alphabet: &Alphabet) -> bool {
    let is_opener = |byte: &u8| matches!(byte, b'[' | b'{') && !alphabet.names(char::from(*byte));
    let holds_rows = |at: usize| {
        let next = text[at + 1..].iter().find(|byte| !byte.is_ascii_whitespace());
        next.is_none_or(|&next| is_opener(&next) || is_line_end(next) || b"\"'#/".contains(&next))
    };
    match text {
        [b'/', b'*', ..] => !alphabet.names('/') && !is_all_cells(text, alphabet) || text == b"/*",
        [first, second, third, ..] if is_opener(first) && second.is_ascii_alphabetic() => {
            !third.is_ascii_alphabetic()
        }
        [first, ..] if is_opener(first) => true,
        [first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {
            let may_declare = |at: usize| text[..at].iter().any(|byte| b" =(:".contains(byte));
            (0..text.len()).any(|at| is_opener(&text[at]) && holds_rows(at) && may_declare(at))
        }
        _ => false,
    }
}
