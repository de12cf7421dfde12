//! What an input's first lines say: the format, whether grids have headers, and where they begin.

use super::builder::check_size;
use super::error::quoted;
use super::lines::{LONGEST_LINE, Line, Lines, NeedMore, opens_an_array};
use super::text::header_numbers;
use super::text::markup::{Fence, is_comment};
use super::token::{
    cell_character, fields, is_all_cells, is_made_of_cells, is_prose, number, token_meaning,
    unquote, whole_number,
};
use super::{ParseError, Place, foreign};
use crate::problem::{Alphabet, Dialect, Format, Header};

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
    /// The start, rows and columns of a first grid whose header has been read.
    pub size: Option<(Place, usize, usize)>,
    pub fence: Fence,
    /// The likely remedy, should the first rows be refused.
    pub hint: Option<String>,
}

impl Opening {
    /// Grids that begin with `line`, and have no header unless the dialect says so.
    fn at(line: Line, dialect: &Dialect) -> Self {
        Self {
            format: dialect.format.unwrap_or(Format::Text),
            header: dialect.header.unwrap_or(Header::None),
            place: line.place,
            title: None,
            announced: None,
            size: None,
            fence: line.fence,
            hint: None,
        }
    }
}

pub(super) enum Detection {
    Found(Opening),
    NeedMore,
    /// Nothing before this place matters.
    BlankUpTo(Place),
    Bad(ParseError),
}

/// `bytes` begin at `place`, and are the whole input if `is_all`.
pub(super) fn examine(bytes: &[u8], place: Place, is_all: bool, dialect: &Dialect) -> Detection {
    let alphabet = &dialect.alphabet;
    let mut lines = Lines::new(bytes, place, is_all, dialect);
    let is_too_long = bytes.len() > LONGEST_PREAMBLE;
    // Rows of blank cells above the first visible line belong to a grid that has no header.
    let first_row = {
        let mut rows = lines;
        rows.blanks_are_rows = alphabet.names(' ');
        rows.next()
    };
    let first = match lines.next() {
        Ok(Some(first)) => first,
        Ok(None) if lines.has_seen_a_fence => return Detection::Bad(no_grid(place)),
        Ok(None) => match first_row {
            Ok(Some(row)) if dialect.header == Some(Header::None) => row,
            _ => return Detection::NeedMore,
        },
        Err(NeedMore) if !is_too_long => return Detection::NeedMore,
        Err(NeedMore) => match first_row {
            Ok(Some(row)) => row,
            _ => return Detection::BlankUpTo(lines.place),
        },
    };
    if dialect.format == Some(Format::Text) {
        let is_unmistakable = matches!(dialect.header, Some(Header::RowsCols | Header::ColsRows));
        if dialect.is_counted() && (!is_unmistakable || dialect.template().is_some()) {
            return after_the_count(first, lines, dialect, is_too_long);
        } else if dialect.template().is_some() {
            return Detection::Found(Opening::at(first, dialect));
        }
    }
    let mut bare = Opening::at(first_row.ok().flatten().unwrap_or(first), dialect);
    let second = { lines }.next().ok().flatten();
    let stands_alone = second.is_some_and(|next| next.follows_a_blank_line);
    bare.hint = second.and_then(|next| number_hint(first, next, dialect));
    match look_for_a_start(first, &mut lines, dialect) {
        Ok(Some(verdict)) => verdict,
        Err(NeedMore) if !is_too_long => Detection::NeedMore,
        // A binary file may have no line end for a long time.
        _ if bare.format == Format::Text && first.text.contains(&0) => {
            let line = &bytes[(first.place.offset - place.offset) as usize..];
            let place = first.place.plus(memchr::memchr(0, line).unwrap_or(0));
            Detection::Bad(ParseError::no_cell(place, b"\0", alphabet))
        }
        Err(NeedMore)
            if bare.format == Format::Text
                && !is_all_cells(first.text, alphabet)
                && is_prose(first.text, alphabet) =>
        {
            let cause =
                format!("no grid begins within {LONGEST_PREAMBLE} bytes of titles and comments");
            Detection::Bad(
                ParseError::new(first.place, cause)
                    .hint("for arrays, --grid-format array lifts this limit"),
            )
        }
        _ if stands_alone
            && dialect.header.is_none()
            && bare.format == Format::Text
            && is_only_words(first.text, alphabet) =>
        {
            let cause = "this looks like a title, but no header, count or array follows it";
            Detection::Bad(ParseError::new(first.place, cause).hint(format!(
                "if it is one, say --skip-lines {}; if it is a grid, say --header none",
                first.place.line
            )))
        }
        _ if bare.format == Format::Text
            && dialect.header.is_none()
            && is_odd_header(first.text, alphabet) =>
        {
            Detection::Bad(
                ParseError::new(
                    first.place,
                    "this line is neither a header (two numbers) nor like a row",
                )
                .hint(format!(
                    "{}; if it is a row, say --header none",
                    bare.hint.as_deref().unwrap_or("a header gives both sizes")
                )),
            )
        }
        _ => Detection::Found(bare),
    }
}

/// For a problem whose number of grids could pass for a side or a row, and so must be there.
fn after_the_count(first: Line, lines: Lines, dialect: &Dialect, is_too_long: bool) -> Detection {
    let next = match { lines }.next() {
        Err(NeedMore) if !is_too_long => return Detection::NeedMore,
        next => next.ok().flatten(),
    };
    let lacks_its_blank_line = dialect.header == Some(Header::None)
        && dialect.stated.as_ref().is_some_and(|stated| stated.has_blank_line)
        && next
            .is_some_and(|row| !row.follows_a_blank_line && row.characters() == first.characters());
    let is_a_row = lacks_its_blank_line && is_all_cells(first.text, &dialect.alphabet);
    match plausible_count(first.text).or((first.text == b"0").then_some(0)) {
        announced @ Some(_) if !is_a_row => Detection::Found(Opening {
            announced,
            place: lines.place,
            ..Opening::at(first, dialect)
        }),
        _ => {
            let cause = format!("expected the number of grids, found {}", quoted(first.text));
            Detection::Bad(ParseError::new(first.place, cause))
        }
    }
}

/// Looks past titles for a header, a count, an array or a table. `None` if the first line must be
/// a row.
fn look_for_a_start(
    first: Line,
    lines: &mut Lines,
    dialect: &Dialect,
) -> Result<Option<Detection>, NeedMore> {
    let (alphabet, may_be_array) = (&dialect.alphabet, lines.may_be_array);
    let may_be_text = dialect.format != Some(Format::Array);
    let header = dialect.header.unwrap_or(Header::RowsCols);
    if may_be_text && let Some(error) = foreign::netpbm(first, *lines)? {
        return Ok(Some(Detection::Bad(error)));
    }
    if may_be_text && let Some((rows, cols)) = foreign::moving_ai(first, lines)? {
        let size = Some((first.place, rows as usize, cols as usize));
        let opening = Opening {
            header: Header::RowsCols,
            place: lines.place,
            size,
            ..Opening::at(first, dialect)
        };
        let checked = check_size(rows, cols, first.place, dialect.max_cells);
        return Ok(Some(checked.map_or_else(Detection::Bad, |()| Detection::Found(opening))));
    }
    let format_of = |line: Line| {
        let is_header =
            may_be_text && header != Header::None && header_numbers(line.text, header).is_some();
        // A bracket that is a cell too opens an array only where there can be no text.
        let is_array = may_be_array && opens_an_array(line.text, alphabet)
            || !may_be_text && alphabet.names('[') && line.text.starts_with(b"[");
        is_header.then_some(Format::Text).or(is_array.then_some(Format::Array))
    };
    let (mut line, mut above, mut title, mut row_length) = (first, None, None, None);
    loop {
        let found = |format, header, start: Line, announced| {
            // Comments are part of the array format, but titles in text.
            let is_below_a_title = format == Format::Text && first.place != line.place;
            let title = title.or(is_below_a_title.then_some(first.place.line));
            let opening =
                Opening { format, header, title, announced, ..Opening::at(start, dialect) };
            Ok(Some(Detection::Found(opening)))
        };
        if let Some(format) = format_of(line) {
            return found(format, header, line, None);
        }
        if let Some(count) = plausible_count(line.text).filter(|_| header != Header::None) {
            let Some(next) = lines.next()? else { return Ok(None) };
            if let Some(format) = format_of(next) {
                return found(format, header, next, Some(count));
            }
            let hint = number_hint(line, next, dialect);
            if dialect.header.is_none()
                && (next.follows_a_blank_line || above.is_some() && hint.is_some())
            {
                let cause = "this number could be the count of grids, a side, or a grid of one row";
                let hint = hint.unwrap_or_else(|| count_hint(line));
                let skip = above.map_or(String::new(), |title: Line| {
                    format!(" --skip-lines {}", title.place.line)
                });
                let hint = format!("{hint}; if it is a grid, say --header none{skip}");
                return Ok(Some(Detection::Bad(ParseError::new(line.place, cause).hint(hint))));
            }
        }
        if may_be_text
            && dialect.header.is_none_or(|header| header == Header::None)
            && above.is_some_and(|title| begins_a_table(line, title, dialect))
        {
            return found(Format::Text, Header::None, line, None);
        }
        let could_be_a_row = is_all_cells(line.text, alphabet);
        let is_comment = [&b"#"[..], b"//"].iter().any(|mark| line.text.starts_with(mark))
            && !alphabet.names(char::from(line.text[0]));
        let is_words = is_prose(line.text, alphabet) || is_column_names(line.text, alphabet);
        let is_rule = line.text.len() > 2 && line.text.iter().all(|byte| b"-=".contains(byte));
        let repeats_a_row = could_be_a_row && row_length == Some(line.characters());
        if repeats_a_row || !(is_words || (is_comment || is_rule) && !could_be_a_row) {
            return Ok(None);
        }
        if !is_comment && !line.text.ends_with(b"=") {
            title = title.or(Some(line.place.line));
        }
        row_length = could_be_a_row.then(|| line.characters());
        let Some(next) = lines.next()? else { return Ok(None) };
        (above, line) = (Some(line), next);
    }
}

/// Whether `line` is a row without a header, and `title` above it cannot be one of its grid.
fn begins_a_table(line: Line, title: Line, dialect: &Dialect) -> bool {
    let alphabet = &dialect.alphabet;
    let is_cell =
        |field: &[u8]| field.is_empty() || token_meaning(unquote(field).1, alphabet).is_some();
    // The last field of a long line may be cut short.
    let cols = fields(line.text, alphabet).count();
    let is_table = fields(line.text, alphabet)
        .take(cols - usize::from(line.text.len() == LONGEST_LINE))
        .all(is_cell);
    let has_index =
        fields(title.text, alphabet).next().is_some_and(|corner| unquote(corner).1.is_empty());
    if title.text.starts_with(b"#") && !alphabet.names('#') {
        let has_digits = line.text.iter().any(u8::is_ascii_digit);
        let cols = if is_table { cols } else { line.text.len() };
        return (is_table || !alphabet.is_own() && is_all_cells(line.text, alphabet))
            && is_comment(title.text, cols, alphabet, has_digits, dialect);
    }
    if is_table && (cols > 1 || line.characters() > 1) {
        return !has_index;
    }
    // With cells side by side, a title of the same length may be a damaged row.
    is_all_cells(line.text, alphabet)
        && !is_all_cells(title.text, alphabet)
        && !is_prose(line.text, alphabet)
        && line.characters() != title.characters()
        && !line.text.iter().all(|byte| b"-=".contains(byte))
}

/// Whether a line has several fields, of which none is spelt like a cell and one has a letter.
fn is_column_names(text: &[u8], alphabet: &Alphabet) -> bool {
    let is_name = |field: &[u8]| {
        let field = unquote(field).1;
        field.is_empty()
            || cell_character(field).is_none_or(char::is_alphabetic)
                && whole_number(field).is_none()
                && field.iter().any(u8::is_ascii_alphabetic)
                && !field[0].is_ascii_digit()
    };
    fields(text, alphabet).nth(1).is_some()
        && !is_made_of_cells(text, alphabet)
        && fields(text, alphabet).take(64).all(is_name)
}

/// What `line` may mean if it is a lone number above rows, of which `next` is the first.
fn number_hint(line: Line, next: Line, dialect: &Dialect) -> Option<String> {
    let number = plausible_count(line.text).filter(|_| dialect.header.is_none())?;
    let cols = match fields(next.text, &dialect.alphabet).count() {
        1 => next.characters(),
        cols => cols,
    };
    let is_a_row =
        is_all_cells(line.text, &dialect.alphabet) && !is_odd_header(line.text, &dialect.alphabet);
    if cols as u64 == number && next.follows_a_blank_line {
        Some(format!("{}; if it is the side of a square grid, say --header side", count_hint(line)))
    } else if cols as u64 == number || next.text.len() == LONGEST_LINE {
        Some("if the first number is the side of a square grid, say --header side".into())
    } else if plausible_count(next.text).is_some() && !is_all_cells(next.text, &dialect.alphabet) {
        Some(format!("{} --header side", count_hint(line)))
    } else {
        (!is_a_row).then(|| count_hint(line))
    }
}

fn count_hint(line: Line) -> String {
    format!("if the first number is the count of grids, say --skip-lines {}", line.place.line)
}

fn no_grid(place: Place) -> ParseError {
    ParseError::of_grid(place, "there is text here, but no grid")
}

/// A row of digits with a leading zero, or of more digits than a count has, is only a row.
fn plausible_count(text: &[u8]) -> Option<u64> {
    number(text).filter(|_| text[0] != b'0' && text.len() < 20)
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
