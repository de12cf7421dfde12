//! The careful reading, which explains every violation: one thread reads the form in batches, and
//! the pool judges them.

use std::io::{self, Read};

use super::batch::ReadGrids;
use super::content;
use super::exact::Accepted;
use super::reader::StrictReader;
use super::report::Report;
use super::validator::Validator;
use crate::error::counted;
use crate::io::scanner::{LineColumn, Scanner};
use crate::io::text::BYTE_ORDER_MARK;
use crate::ordered;
use crate::problem::ExactForm;

const BATCH_BYTES: u64 = 256 << 10;
const BATCH_GRIDS: usize = 2048;

impl Validator {
    /// `rest` begins where the accepted grids end.
    pub(super) fn explain(
        &self,
        rest: &mut dyn Read,
        accepted: Accepted,
        form: &ExactForm,
    ) -> io::Result<Report> {
        let mut scanner = Scanner::new(
            Box::new(rest),
            self.limits.cols.end() * form.most_cell_bytes().div_ceil(4),
        );
        (scanner.offset, scanner.place.line) =
            (accepted.bytes, self.skipped_lines() + accepted.lines + 1);
        let (mut reader, mut whole) = (StrictReader::new(scanner, self, form), accepted.report);
        reader.grids = whole.grids;
        if reader.grids > 0 && !form.between().is_empty() {
            // Only a blank line, or the input's end, has shown that the last grid was complete.
            let has_blank_line = reader.next_line();
            reader.end_bare_grid(has_blank_line);
        }

        let may_be_giant = self.most_cells() > 1 << 24;
        let in_flight = if may_be_giant { 1 } else { (2 * rayon::current_num_threads()).min(16) };
        let batches = std::iter::from_fn(|| reader.next_batch());
        let judge = |batch| content::judge(self, batch);
        ordered::for_each(batches, in_flight, judge, |report| {
            whole.absorb(report);
            Ok::<(), io::Error>(())
        })?;
        reader.scanner.into_error().map_or(Ok(whole), Err)
    }
}

impl StrictReader<'_> {
    pub fn next_batch(&mut self) -> Option<ReadGrids> {
        if self.is_done {
            return None;
        }
        let first_byte = self.scanner.offset;
        if first_byte == 0 && self.scanner.ahead(BYTE_ORDER_MARK.len()).starts_with(BYTE_ORDER_MARK)
        {
            self.complain(self.scanner.place, "a byte-order mark");
            self.scanner.skip(BYTE_ORDER_MARK.len(), 0);
        }
        if first_byte == 0 && self.form.is_counted {
            self.read_count();
        }
        while !self.is_done
            && self.scanner.offset - first_byte < BATCH_BYTES
            && self.batch.records.len() < BATCH_GRIDS
        {
            if self.form.is_array { self.read_array() } else { self.read_text() }
        }
        if self.is_done {
            self.check_count();
        }
        if self.is_done && self.grids == 0 && !self.has_complained && !self.states_its_end {
            self.complain(LineColumn { line: 1, column: 1 }, "the input has no grid");
        }
        Some(std::mem::take(&mut self.batch))
    }

    fn read_count(&mut self) {
        if !self.next_line() {
            return;
        }
        let (text, place) = (&self.line.text, self.line.place);
        let number = str::from_utf8(text).ok().and_then(|text| text.parse::<u64>().ok());
        match number.filter(|number| number.to_string().as_bytes() == text) {
            Some(number) => (self.count, self.states_its_end) = (Some(number), true),
            None => self.give_up(place, "expected the number of grids, alone on its line"),
        }
    }

    /// At the input's end.
    fn check_count(&mut self) {
        let grids = self.grids;
        if let Some(number) = self.count.filter(|&count| count != grids) {
            self.complain(
                self.scanner.place,
                &format!(
                    "the first line announces {}, but the input has {grids}",
                    counted(number, "grid")
                ),
            );
        }
    }
}
