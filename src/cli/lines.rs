//! Lines that a program or a compiler wrote, made safe and short enough to print.

use crate::error::printable;

const INPUT_LINES: usize = 16;
const MESSAGE_LINES: usize = 10;
pub(super) const LINE_WIDTH: usize = 200;

/// A compiler's first lines, safe to print.
pub(super) fn message_lines(message: &[u8]) -> Vec<String> {
    let lines = message.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.take(MESSAGE_LINES).map(shown_line).collect()
}

/// An input below its heading, if it is short.
pub(super) fn input_lines(input: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(input);
    let is_short =
        text.lines().count() <= INPUT_LINES && text.lines().all(|line| line.len() <= LINE_WIDTH);
    // A carriage return is spelled out.
    let lines = text.split_terminator('\n').map(|line| printable(line) + "\n");
    is_short.then(|| format!("input:\n{}", lines.collect::<String>()))
}

/// The end of a program's standard error below its heading, if there is any.
pub(super) fn stderr_lines(stderr: &[u8]) -> Option<String> {
    let text = stderr.trim_ascii_end();
    let lines: Vec<String> = text.split(|&byte| byte == b'\n').map(shown_line).collect();
    let last = lines[lines.len().saturating_sub(MESSAGE_LINES)..].join("\n  ");
    (!text.is_empty()).then(|| format!("standard error ends with:\n  {last}\n"))
}

pub(super) fn shown_line(line: &[u8]) -> String {
    let tabs_as_blanks = line.trim_ascii_end().split(|&byte| byte == b'\t').map(printable);
    shortened(tabs_as_blanks.collect::<Vec<_>>().join("    "), LINE_WIDTH)
}

pub(super) fn shortened(text: String, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
