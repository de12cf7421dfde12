//! Every plain header of a tiny grid, in a perfect hash table.
//!
//! Each header says where the next one is, so the time from its bytes to that place bounds the
//! speed of reading. One lookup takes a third as long as reading digits and multiplying them.

use std::sync::OnceLock;

use crate::grid::tiny_batch::LANES;
use crate::problem::Header;
use crate::read::vector::tiny::pitch;

const INDEX_BITS: u32 = 10;

/// Found by trying random numbers until no two headers of one table had the same index.
const MULTIPLIER: u64 = 0xc9ea_7352_d83c_2f13;

/// What decides a table.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    pub header: Header,
    /// Whether a carriage return follows the header, and not a line feed.
    pub has_return: bool,
    /// The bytes from cell to cell, up to 3; and between rows, up to 8.
    pub stride: usize,
    pub between: usize,
}

#[derive(Clone, Copy)]
pub(super) struct TinyHeader {
    /// With the first byte of the line end. The first byte is the lowest.
    text: u64,
    pub rows: u8,
    pub cols: u8,
    /// Without the line end.
    pub length: u8,
}

pub(super) struct TinyHeaders {
    headers: [TinyHeader; 1 << INDEX_BITS],
    /// Each header's length, and that of its rows with a gap after each. They lie apart from the
    /// rest because a small entry is addressed a cycle sooner.
    spans: [u16; 1 << INDEX_BITS],
}

impl TinyHeaders {
    pub fn of(spacing: Spacing) -> &'static Self {
        static TABLES: [OnceLock<Box<TinyHeaders>>; 4 * 2 * 4 * 9] = [const { OnceLock::new() }; _];
        let Spacing { header, has_return, stride, between } = spacing;
        let table = ((header as usize * 2 + usize::from(has_return)) * 4 + stride) * 9 + between;
        TABLES[table].get_or_init(|| Self::new(spacing))
    }

    fn new(Spacing { header, has_return, stride, between }: Spacing) -> Box<Self> {
        // No text goes on after a control character.
        let unused = TinyHeader { text: 0x100, rows: 0, cols: 0, length: 0 };
        let mut table = Box::new(Self { headers: [unused; _], spans: [0; _] });
        for first in 1..=LANES as u8 {
            for second in (1..=LANES as u8).filter(|&side| side == first || !header.is_square()) {
                let line = [first, second].map(|side| side.to_string());
                let line = line[..header.form().numbers].join(" ");
                let line_end = u64::from(if has_return { b'\r' } else { b'\n' });
                let text = line.bytes().rfold(line_end, |text, byte| text << 8 | u64::from(byte));
                let [rows, cols] = header.order([first, second]);
                let span = line.len() + usize::from(rows) * pitch(cols.into(), stride, between);
                table.headers[index(text)] =
                    TinyHeader { text, rows, cols, length: line.len() as u8 };
                table.spans[index(text)] = span as u16;
            }
        }
        table
    }

    /// The header that `bytes` begin with, and its span. The caller checks the line end.
    #[inline(always)]
    pub fn find(&self, bytes: [u8; 8]) -> Option<(&TinyHeader, usize)> {
        let bytes = u64::from_le_bytes(bytes);
        // Digits and the blank have this bit, and line ends do not.
        let ends = !bytes & 0x2020_2020_2020_2020;
        let text = bytes & ends.wrapping_sub(1);
        let (header, span) = (&self.headers[index(text)], self.spans[index(text)]);
        (header.text == text).then_some((header, span.into()))
    }
}

#[inline(always)]
fn index(text: u64) -> usize {
    (text.wrapping_mul(MULTIPLIER) >> (u64::BITS - INDEX_BITS)) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(header: Header, line: &str) -> Option<[usize; 4]> {
        let [plain, with_return] = [(false, "\n"), (true, "\r\n")].map(|(has_return, end)| {
            let bytes = *format!("{line}{end}@*@*@*@").as_bytes().first_chunk().unwrap();
            let table = TinyHeaders::of(Spacing { header, has_return, stride: 2, between: 1 });
            let (found, span) = table.find(bytes)?;
            Some([found.rows.into(), found.cols.into(), found.length.into(), span])
        });
        assert_eq!(plain, with_return);
        plain
    }

    #[test]
    fn exactly_the_headers_of_tiny_grids_are_found() {
        for (first, second) in (0..120).flat_map(|first| (0..120).map(move |next| (first, next))) {
            let (pair, side) = (format!("{first} {second}"), first.to_string());
            let tiny = |rows, cols, line: &str| {
                let fits = (1..=16).contains(&rows) && (1..=16).contains(&cols);
                fits.then_some([rows, cols, line.len(), line.len() + rows * 2 * cols])
            };
            assert_eq!(find(Header::RowsCols, &pair), tiny(first, second, &pair));
            assert_eq!(find(Header::ColsRows, &pair), tiny(second, first, &pair));
            assert_eq!(find(Header::Side, &side), tiny(first, first, &side));
            assert_eq!(find(Header::Side, &pair).or(find(Header::RowsCols, &side)), None);
        }
        for line in ["", "\u{1}", "\0\u{1}", "01 1", "1  1", " 1 1", "1 1 ", "1\t1", "1 1 1 1 1"] {
            assert_eq!(find(Header::RowsCols, line), None, "{line:?}");
        }
    }
}
