//! Words of both formats: blanks, numbers, and cells that stand apart.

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
