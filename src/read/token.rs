//! Words of both formats: blanks, numbers, and cells that stand apart.

use crate::problem::{Alphabet, Cell};

/// A longer line is no prose.
const LONGEST_PROSE: usize = 1024;

/// The longest spelling of one cell; NumPy's `savetxt` takes 24 bytes.
pub(super) const MAX_TOKEN: usize = 64;

/// Blanks beyond ASCII: the no-break space of web pages, and a joined file's byte-order mark.
pub(super) const WIDE_BLANKS: [&[u8]; 2] = ["\u{a0}".as_bytes(), "\u{feff}".as_bytes()];

/// The end-of-file mark of DOS.
pub(super) const DOS_END: u8 = 0x1a;

pub(super) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// The length of the blank that `bytes` begin with; 0 if they don't.
#[inline]
pub(super) fn blank_length(bytes: &[u8], space_is_blank: bool) -> usize {
    match bytes.first() {
        Some(b' ') => usize::from(space_is_blank),
        Some(b'\t') => 1,
        Some(0x80..) => {
            WIDE_BLANKS.iter().find(|blank| bytes.starts_with(blank)).map_or(0, |b| b.len())
        }
        _ => 0,
    }
}

/// The text without blanks or a DOS end mark around it, and how many bytes went from its start.
pub(super) fn trim(mut text: &[u8], space_is_blank: bool) -> (&[u8], usize) {
    loop {
        text = match text {
            [rest @ .., b'\t' | DOS_END] => rest,
            [rest @ .., b' '] if space_is_blank => rest,
            _ => match WIDE_BLANKS.iter().find_map(|blank| text.strip_suffix(*blank)) {
                Some(rest) => rest,
                None => break,
            },
        };
    }
    let mut skipped = 0;
    while let length @ 1.. = blank_length(&text[skipped..], space_is_blank) {
        skipped += length;
    }
    (&text[skipped..], skipped)
}

/// The pieces of a trimmed text that blanks set apart, each with its offset.
pub(super) fn words(text: &[u8], space_is_blank: bool) -> impl Iterator<Item = (usize, &[u8])> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while let length @ 1.. = blank_length(&text[at..], space_is_blank) {
            at += length;
        }
        let start = at;
        while at < text.len() && blank_length(&text[at..], space_is_blank) == 0 {
            at += 1;
        }
        (at > start).then(|| (start, &text[start..at]))
    })
}

/// The fields of a trimmed line of a table: between commas or semicolons, or else between blanks.
pub(super) fn fields<'a>(
    text: &'a [u8],
    alphabet: &Alphabet,
) -> Box<dyn Iterator<Item = &'a [u8]> + 'a> {
    // What is named as a cell separates nothing.
    let separates = |byte: u8| !alphabet.names(char::from(byte));
    match memchr::memchr2_iter(b',', b';', text).find(|&at| separates(text[at])) {
        Some(at) => {
            Box::new(text.split(move |&byte| byte == text[at]).map(|field| trim(field, true).0))
        }
        None => Box::new(words(text, separates(b' ')).map(|(_, word)| word)),
    }
}

/// The quote around a token, or 0, and what is inside.
pub(super) fn unquote(token: &[u8]) -> (u8, &[u8]) {
    match token {
        [quote @ (b'"' | b'\''), inner @ .., last] if quote == last => (*quote, inner),
        _ => (0, token),
    }
}

/// The value of a word of digits, or `u64::MAX` if it is larger.
pub(super) fn number(word: &[u8]) -> Option<u64> {
    let digit = |value: u64, byte: &u8| {
        byte.is_ascii_digit()
            .then(|| value.saturating_mul(10).saturating_add(u64::from(byte - b'0')))
    };
    word.iter().try_fold(0, digit).filter(|_| !word.is_empty())
}

/// The character that the bytes begin with.
#[inline]
pub(super) fn first_character(bytes: &[u8]) -> Option<char> {
    match *bytes.first()? {
        byte @ ..0x80 => Some(char::from(byte)),
        _ => bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next(),
    }
}

/// The character that a token stands for: itself, or the digit of `1.0`, `1.` or `1.000e+00`.
#[inline]
pub(super) fn cell_character(token: &[u8]) -> Option<char> {
    let first = first_character(token)?;
    if first.len_utf8() == token.len() {
        return Some(first);
    }
    match token {
        _ if token.len() > MAX_TOKEN => None,
        [digit @ b'0'..=b'9', rest @ ..] => adds_nothing(rest).then_some(char::from(*digit)),
        [b'-', b'0', rest @ ..] => (rest.starts_with(b".") && adds_nothing(rest)).then_some('0'),
        b"True" | b"true" | b"TRUE" => Some('1'),
        b"False" | b"false" | b"FALSE" => Some('0'),
        _ => None,
    }
}

/// The value of `255`, `-1`, `255.0` or `2.55e+02`. With a leading zero it is more likely a row.
pub(super) fn whole_number(token: &[u8]) -> Option<f64> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let is_number = matches!(digits, [b'1'..=b'9', ..]) && token.len() <= MAX_TOKEN;
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| is_number && value.fract() == 0.0)
}

/// What a token that stands apart means. Where only `0` is named, as clear, any other whole number
/// is set.
#[inline]
pub(super) fn token_meaning(token: &[u8], alphabet: &Alphabet) -> Option<Cell> {
    match cell_character(token) {
        Some(character) => alphabet.meaning(character),
        None if alphabet.others() == Some(Cell::Set) && alphabet.names('0') => {
            let digit = char::from_digit(whole_number(token)? as u32, 10).filter(|&d| d != '0');
            digit.map_or(Some(Cell::Set), |digit| alphabet.meaning(digit))
        }
        None => None,
    }
}

/// Whether a line could be a row of cells side by side.
pub(super) fn is_all_cells(text: &[u8], alphabet: &Alphabet) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.chars().all(|cell| alphabet.meaning(cell).is_some()))
}

/// Whether each field of a line is spelt like one cell.
pub(super) fn is_made_of_cells(text: &[u8], alphabet: &Alphabet) -> bool {
    fields(text, alphabet)
        .all(|field| field.is_empty() || cell_character(unquote(field).1).is_some())
}

/// Whether a line has a word in it, and is not just a row with a damaged cell or two.
pub(super) fn is_prose(text: &[u8], alphabet: &Alphabet) -> bool {
    if text.len() >= LONGEST_PROSE || is_made_of_cells(text, alphabet) {
        return false;
    }
    let is_letter = |character: char| {
        (character.is_alphabetic() || character == char::REPLACEMENT_CHARACTER)
            && !alphabet.names(character)
    };
    let text: Vec<char> = String::from_utf8_lossy(text).chars().collect();
    let letters = text.iter().filter(|&&character| is_letter(character)).count();
    let cells =
        text.iter().filter(|&&character| character != ' ' && alphabet.names(character)).count();
    text.windows(2).any(|pair| is_letter(pair[0]) && is_letter(pair[1]))
        && (letters >= cells || text.contains(&' '))
}

/// Whether a fraction and an exponent, if any, are zero.
fn adds_nothing(mut tail: &[u8]) -> bool {
    if let [b'.', fraction @ ..] = tail {
        tail = &fraction[fraction.iter().take_while(|&&byte| byte == b'0').count()..];
    }
    match tail {
        [] => true,
        [b'e' | b'E', b'+' | b'-', power @ ..] | [b'e' | b'E', power @ ..] => {
            number(power) == Some(0)
        }
        _ => false,
    }
}
