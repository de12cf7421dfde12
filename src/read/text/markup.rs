//! Lines around grids that are no rows: Markdown fences, and comments.

use crate::problem::{Alphabet, Dialect};
use crate::read::token::{fields, is_all_cells, is_made_of_cells, is_prose, words};

/// Whether a trimmed line has the form of a fence: three marks or more, then perhaps a language.
pub(in crate::read) fn is_fence(text: &[u8], alphabet: &Alphabet) -> bool {
    let mark = match text {
        [b'`', b'`', b'`', ..] if !alphabet.names('`') => b'`',
        [b'~', b'~', b'~', ..] if alphabet.meaning('~').is_none() => b'~',
        _ => return false,
    };
    let rest = &text[text.iter().take_while(|&&byte| byte == mark).count()..];
    words(rest, true).next().is_none_or(|(_, language)| {
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() && !alphabet.names((*byte).into());
        language.iter().any(is_letter)
            && (language[0] == b'{'
                || language[0].is_ascii_alphabetic()
                    && language.iter().all(|c| c.is_ascii_alphanumeric() || b"+#-_".contains(c)))
    })
}

/// Whether a fenced block is open. That matters only where a backtick could be a cell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::read) struct Fence {
    pub is_open: bool,
    /// The opening line's length, until a warning has said that it could be a row.
    pub doubtful_width: usize,
}

impl Fence {
    /// Takes a line that was read as a fence.
    pub fn toggle(&mut self, text: &[u8], alphabet: &Alphabet) {
        if alphabet.meaning('`').is_some() {
            let is_open = !self.is_open;
            *self = Self { is_open, doubtful_width: if is_open { text.len() } else { 0 } };
        }
    }
}

/// Whether a trimmed line is a `#` comment, and not a row of `cols` cells (0 if not known) that
/// begins with `#` by design or by damage.
pub(in crate::read) fn is_comment(
    text: &[u8],
    cols: usize,
    alphabet: &Alphabet,
    rows_have_digits: bool,
    dialect: &Dialect,
) -> bool {
    if text.first() != Some(&b'#') || alphabet.names('#') || is_all_cells(text, alphabet) {
        return false;
    }
    if is_made_of_cells(text, alphabet) {
        // Among digits `# 3 4` is a comment, unless a problem allows any character as a cell.
        let is_like_a_row = matches!(text, [_, b',' | b';', ..]) || text[1..].contains(&b'#');
        let is_no_cell = alphabet.meaning('#').is_none()
            || rows_have_digits && !is_like_a_row && dialect.stated.is_none();
        return is_no_cell && cols > 0 && fields(text, alphabet).count() != cols;
    }
    text.get(1) == Some(&b' ') || is_prose(text, alphabet)
}
