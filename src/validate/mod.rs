//! Whether an input has exactly the problem's form and limits.
//!
//! The pipeline accepts grids for as long as they are exactly right (`exact`). From there on a
//! careful reader explains the rest (`careful`): one thread reads the form (`text`, `array`) into
//! batches of grids, and tasks judge and solve them (`content`). Neither shares the forgiving grammar
//! of the solvers' reader.

mod array;
mod batch;
mod careful;
mod cells;
mod content;
mod exact;
mod line;
mod npy;
mod reader;
mod regions;
mod report;
mod rows;
#[cfg(test)]
mod tests;
mod text;
mod validator;

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use exact::Accepted;
pub(crate) use report::{Extent, LISTED, Report};
pub(crate) use validator::Validator;

use crate::io::replay::Replay;
use crate::io::scanner::LineColumn;
use crate::io::{Input, LocalReader, OPENING_BYTES, is_encoded, peek, plain_text};

impl Validator {
    /// Reads one input, which may be an archive, on the current rayon pool. Memory is bounded by the
    /// largest grid that the limits allow.
    pub fn validate(&self, input: impl Read) -> io::Result<Report> {
        let text = plain_text(LocalReader::new(input))?;
        if text.is_utf16 {
            return Ok(refusal("the input is UTF-16"));
        }
        let (opening, mut text) = peek(text.whole(), OPENING_BYTES)?;
        match self.takes_as_npy(&opening) {
            true => self.validate_npy(Input::reader(text), &|_| {}),
            false => self.validate_text(&mut text),
        }
    }

    /// For a judge, which gives a program the bytes as they are.
    pub fn validate_bytes(&self, input: &mut dyn Read) -> io::Result<Report> {
        let (opening, mut input) = peek(input, OPENING_BYTES)?;
        match self.form.is_npy {
            _ if is_encoded(&opening) => Ok(refusal("the input is compressed, UTF-16 or no text")),
            true => self.validate_npy(Input::reader(input), &|_| {}),
            false => self.validate_text(&mut input),
        }
    }

    /// Faster than [`Self::validate`]. `again` is the same file, of which `on_progress` hears.
    pub fn validate_file(
        &self,
        mut file: impl Read + Seek,
        again: Input,
        on_progress: &dyn Fn(u64),
    ) -> io::Result<Report> {
        let opening = peek(&mut file, OPENING_BYTES)?.0;
        if is_encoded(&opening) {
            file.rewind()?;
            return self.validate(file);
        } else if self.takes_as_npy(&opening) {
            return self.validate_npy(again, on_progress);
        }
        file.rewind()?;
        let mut text = BufReader::new(file);
        let start = self.skip_lines(&mut text)?;
        let form = self.form_of(&peek(&mut text, OPENING_BYTES)?.0);
        let accepted = self.accept_exact(form, (again, start), &|bytes, _| on_progress(bytes));
        text.seek(SeekFrom::Start(start + accepted.bytes))?;
        self.explain(&mut text, accepted, form)
    }

    fn validate_text(&self, text: &mut dyn Read) -> io::Result<Report> {
        let mut text = BufReader::new(text);
        self.skip_lines(&mut text)?;
        let (opening, text) = peek(text, OPENING_BYTES)?;
        let (mut text, form) = (Replay::new(text), self.form_of(&opening));
        // The pipeline would unpack what stands behind the skipped lines.
        let accepted = match is_encoded(&opening) {
            true => Accepted::default(),
            false => {
                self.accept_exact(form, (Input::reader(&text), 0), &|_, at| text.forget_before(at))
            }
        };
        self.explain(&mut text, accepted, form)
    }

    /// Returns their bytes.
    fn skip_lines(&self, text: &mut dyn BufRead) -> io::Result<u64> {
        let mut bytes = 0;
        for _ in 0..self.skipped_lines() {
            match text.skip_until(b'\n')? {
                0 => break,
                line => bytes += line as u64,
            }
        }
        Ok(bytes)
    }
}

/// The report on an input that is not read at all.
fn refusal(cause: &str) -> Report {
    let mut report = Report::default();
    report.add(LineColumn { line: 1, column: 1 }, None, cause);
    report
}
