//! What each line of the text format means.

use super::row::{Row, Splitter, first_cell};
use super::{Phase, TextReader, header_numbers, is_fence};
use crate::alphabet::Cell;
use crate::error::counted;
use crate::format::flaw::quoted;
use crate::format::sheet::{MAX_COLS, Sheet, Style, row_too_long, too_many_cells};
use crate::format::token::{trim, words};
use crate::format::vector::{Gap, Layout, Spelling};
use crate::format::{Context, Flaw, Halt, Place, Remark, Sink};
use crate::rules::Header;

const MAY_BE_A_ROW: &str = "if the first line is a row and not a header, say --header none";

impl TextReader {
    /// Reads one line. Its `line_end` is empty where that is not known.
    pub(super) fn line(
        &mut self,
        context: &mut Context,
        sheet: &mut Sheet,
        line: &[u8],
        line_end: &[u8],
        sink: &mut impl Sink,
    ) -> Result<(), Halt> {
        let (text, indent) = trim(line, true);
        let place = self.place.plus(indent);
        let has_headers = self.header != Header::None;
        let is_blank_cells =
            context.alphabet.names(' ') && line.contains(&b' ') && (sheet.is_open || !has_headers);
        if is_fence(text, &context.alphabet) || (text.is_empty() && !is_blank_cells) {
            if has_headers {
                return Ok(());
            }
            self.phase = Phase::Reading;
            if sheet.is_open && line.len() == sheet.cols() {
                self.doubt_spaces(line);
            }
            return self.end_bare_grid(context, sheet, sink);
        }
        match self.phase {
            Phase::Reading => {}
            Phase::Ended if self.first_header_is_doubtful => {
                let cause = "the input opens with a terminator, yet goes on";
                let hint = format!("{MAY_BE_A_ROW}; if it is a terminator, say --past-end");
                sink.flaw(Flaw::new(place, cause).hint(hint))?;
                return Err(Halt);
            }
            Phase::Ended => {
                sink.remark(Remark::DataAfterTerminator(place));
                return Err(Halt);
            }
            Phase::Skipping if has_headers && may_be_meant_as_a_header(context, text) => {
                self.phase = Phase::Reading
            }
            Phase::Skipping => return Ok(()),
        }

        if has_headers && sheet.is_open && sheet.is_fragment {
            // No header says how long this grid is, so it ends where a line fails to be its row.
            if self.row(context, sheet, line, line_end).is_ok() {
                return Ok(());
            }
            sheet.close(sink)?;
            return self.line(context, sheet, line, line_end, sink);
        }
        if !has_headers && !sheet.is_open {
            sheet.open(self.place, 0, 0);
        }
        if !sheet.is_open {
            return match self.header(context, sheet, text, place) {
                Ok(()) => Ok(()),
                Err(flaw) => self.fail(context, sheet, flaw, true, sink),
            };
        }
        match self.row(context, sheet, line, line_end) {
            Ok(()) if sheet.is_full() => {
                self.first_header_is_doubtful = false;
                sheet.close(sink)
            }
            Ok(()) => Ok(()),
            Err(flaw) => {
                let is_header = has_headers && header_numbers(text).is_some();
                let flaw = self.explain(context, sheet, flaw, line, is_header);
                let has_two_words = words(text, true).count() == 2;
                let is_plain = sheet.rows() > 0 && sheet.style != Style::Blanks;
                let rows_mislead =
                    sheet.cols() == 1 || !is_plain && (sheet.cols() == 2 || has_two_words);
                self.fail(context, sheet, flaw, rows_mislead, sink)?;
                if is_header { self.line(context, sheet, line, line_end, sink) } else { Ok(()) }
            }
        }
    }

    /// Reports a bad grid. `rows_mislead` if its rows, were they digits, could pass for headers.
    fn fail(
        &mut self,
        context: &Context,
        sheet: &mut Sheet,
        flaw: Flaw,
        rows_mislead: bool,
        sink: &mut impl Sink,
    ) -> Result<(), Halt> {
        (sheet.is_open, self.phase, self.doubtful_space) = (false, Phase::Skipping, None);
        self.first_header_is_doubtful = false;
        sink.flaw(flaw)?;
        let digits_are_cells =
            context.rows_have_digits || ('0'..='9').any(|digit| context.alphabet.names(digit));
        if self.header != Header::None && digits_are_cells && rows_mislead {
            sink.remark(Remark::LostTheThread);
            return Err(Halt);
        }
        Ok(())
    }

    fn header(
        &mut self,
        context: &Context,
        sheet: &mut Sheet,
        text: &[u8],
        place: Place,
    ) -> Result<(), Flaw> {
        let Some((first, second)) = header_numbers(text) else {
            let order = if self.header == Header::ColsRows {
                "columns and rows"
            } else {
                "rows and columns"
            };
            let flaw = Flaw::new(
                place,
                format!("expected a header (the numbers of {order}), found {}", quoted(text)),
            );
            let is_like_a_row = self.splitter(context, 0).split(text, &mut self.cells).is_ok();
            return Err(
                match is_like_a_row && sheet.rows() > 0 && self.cells.len() == sheet.cols() {
                    true => flaw.hint("the grid above has more rows than its header says"),
                    false => flaw,
                },
            );
        };
        if first == 0 {
            self.terminator_is_doubtful = self.first_header_is_doubtful
                && second > 0
                && self.splitter(context, 0).split(text, &mut self.cells).is_ok();
            if !context.rules.past_end {
                self.phase = Phase::Ended;
            }
            return Ok(());
        }
        self.first_header_is_doubtful &=
            self.splitter(context, 0).split(text, &mut self.cells).is_ok();
        let (rows, cols) =
            if self.header == Header::ColsRows { (second, first) } else { (first, second) };
        if second == 0 {
            let flaw = Flaw::new(place, "the header gives an empty grid");
            return Err(if self.first_header_is_doubtful { flaw.hint(MAY_BE_A_ROW) } else { flaw });
        }
        if rows
            .checked_mul(cols)
            .is_none_or(|cells| cells > context.rules.max_cells || cells > isize::MAX as u64)
        {
            return Err(too_many_cells(place, context.rules.max_cells));
        }
        if cols > MAX_COLS as u64 {
            return Err(row_too_long(place));
        }
        sheet.open(self.place, rows as usize, cols as usize);
        Ok(())
    }

    fn splitter<'a>(&self, context: &'a Context, expected_cols: usize) -> Splitter<'a> {
        Splitter {
            alphabet: &context.alphabet,
            problem: context.rules.problem,
            place: self.place,
            expected_cols,
            level: context.level,
        }
    }

    /// Adds a row to the open grid, or leaves the grid as it is.
    fn row(
        &mut self,
        context: &mut Context,
        sheet: &mut Sheet,
        line: &[u8],
        line_end: &[u8],
    ) -> Result<(), Flaw> {
        let (text, cols) = (trim(line, true).0, sheet.cols());
        if !context.has_seen_a_cell {
            context.rows_have_digits = header_numbers(text).is_none()
                && text.iter().fold(false, |any, byte| any | byte.is_ascii_digit());
            context.settle(first_cell(text).unwrap_or((' ', false)));
        }
        let row = self.splitter(context, cols).split(line, &mut self.cells)?;
        if self.header != Header::None
            && !context.rows_have_digits
            && header_numbers(text).is_some()
        {
            let option = context.rules.problem.option(Cell::Clear);
            let hint = format!("if digits are cells, list them with {option}");
            return Err(Flaw::new(self.place, "a row is missing").hint(hint));
        }
        if cols > 0 && self.cells.len() != cols {
            let (found, source) = (
                counted(self.cells.len(), "cell"),
                match self.header {
                    Header::None => "the first row has",
                    _ => "the header says",
                },
            );
            let flaw = Flaw::new(
                self.place.plus(row.surplus),
                format!("the row has {found}, but {source} {cols}"),
            );
            return Err(match self.header {
                _ if sheet.rows() > 0 || self.cells.len() != sheet.promised_rows => flaw,
                Header::ColsRows => {
                    flaw.hint("the header may give the rows first: try --header rows-cols")
                }
                _ => flaw.hint("the header may give the columns first: try --header cols-rows"),
            });
        }
        if sheet.rows() > 0 && row.style != sheet.style {
            let (here, above) = (describe(row.style), describe(sheet.style));
            let cause = format!("this row's cells are {here}, but those above are {above}");
            return Err(Flaw::new(self.place.plus(row.first), cause));
        }
        sheet.push_row(&self.cells, self.place, context.rules.max_cells)?;
        sheet.style = row.style;
        if self.spaces_are_doubtful {
            let shows_background = context
                .alphabet
                .others()
                .is_some_and(|others| self.cells.columns(others).next().is_some());
            let is_a_table = text.first().is_some_and(u8::is_ascii_digit)
                || matches!(row.style, Style::Commas | Style::Semicolons);
            self.spaces_are_doubtful = !shows_background && !is_a_table;
            self.doubt_spaces(&line[..row.last]);
        }
        if self.is_settled() && context.level.is_some() {
            self.learn(context, &row, line, line_end);
        }
        Ok(())
    }

    /// Adds what is known of a bad row's likely cause.
    fn explain(
        &self,
        context: &Context,
        sheet: &Sheet,
        flaw: Flaw,
        line: &[u8],
        is_header: bool,
    ) -> Flaw {
        let alphabet = &context.alphabet;
        let has_loose_spaces = line.contains(&b' ') && !alphabet.names(' ');
        if self.first_header_is_doubtful && flaw.hint.is_none() && !alphabet.is_own() {
            flaw.hint(MAY_BE_A_ROW)
        } else if is_header {
            let (row, rows) = (sheet.rows() + 1, sheet.promised_rows);
            let cause = format!("expected row {row} of {rows}, found what looks like a header");
            Flaw { place: self.place, cause, ..flaw }
        } else if alphabet.is_own() && (has_loose_spaces || self.doubtful_space.is_some()) {
            let hint = flaw
                .hint
                .iter()
                .cloned()
                .chain([spaces_hint(context)])
                .collect::<Vec<_>>()
                .join("; ");
            flaw.hint(hint)
        } else if alphabet.names(' ') && flaw.hint.is_none() && self.cells.len() < sheet.cols() {
            flaw.hint("an editor may have removed the blanks at the row's end")
        } else {
            flaw
        }
    }

    fn doubt_spaces(&mut self, text: &[u8]) {
        let space = text
            .iter()
            .position(|&byte| byte == b' ')
            .or(text.starts_with(b"\t").then_some(0))
            .map(|at| self.place.plus(at));
        self.doubtful_space = self.doubtful_space.or(space).filter(|_| self.spaces_are_doubtful);
    }

    /// Ends a grid that has no header, if one is open.
    fn end_bare_grid(
        &mut self,
        context: &Context,
        sheet: &mut Sheet,
        sink: &mut impl Sink,
    ) -> Result<(), Halt> {
        if let Some(place) = self.doubtful_space.take() {
            sheet.is_open = false;
            let cause = "these blanks could be cells, or only stand between cells";
            let option = context.rules.problem.option(Cell::Clear);
            let hint = format!(
                "{}; if they are not, list the real ones with {option}",
                spaces_hint(context)
            );
            return sink.flaw(Flaw::new(place, cause).hint(hint));
        }
        if sheet.is_open { sheet.close(sink) } else { Ok(()) }
    }

    pub(super) fn end_of_input(
        &mut self,
        context: &Context,
        sheet: &mut Sheet,
        place: Place,
        sink: &mut impl Sink,
    ) -> Result<(), Halt> {
        if self.terminator_is_doubtful && self.phase == Phase::Ended {
            sink.remark(Remark::OnlyATerminator);
        }
        if self.header == Header::None || !sheet.is_open {
            return self.end_bare_grid(context, sheet, sink);
        }
        let (found, promised) = (sheet.rows(), counted(sheet.promised_rows, "row"));
        let flaw = Flaw::of_grid(
            place,
            format!("the input ends after {found} of the header's {promised}"),
        );
        sink.flaw(if self.first_header_is_doubtful { flaw.hint(MAY_BE_A_ROW) } else { flaw })
    }

    /// Remembers the bytes around the row's cells, for the shortcut.
    fn learn(&mut self, context: &Context, row: &Row, line: &[u8], line_end: &[u8]) {
        let Some((quote, is_number)) = row.spelling.filter(|_| !line_end.is_empty()) else {
            return;
        };
        let keeps_style = self.cells.len() == 1 && self.layout.is_some();
        let style = if keeps_style { self.layout_style } else { row.style };
        let reserved: &[u8] = match (style, context.rows_have_digits) {
            (Style::SideBySide, true) => b"`\"",
            (Style::SideBySide, false) => b"`\"0123456789",
            (_, true) => b"` \"',;",
            (_, false) => b"` \"',;0123456789",
        };
        let spelling = Spelling { quote, is_number, reserved };
        let Some(layout) = Layout::for_spelling(&mut self.layout, &context.alphabet, spelling)
        else {
            return;
        };
        (self.layout_style, self.line_end) = (style, Gap::new(line_end, 1));
        layout.learn_lead(Gap::new(&line[..row.first], 0));
        layout
            .learn_close(Gap::new(&line[row.last + 1..], 0).followed_by(&self.line_end), *b"\r\n");
        if self.cells.len() > 1 {
            layout.learn_separator(&line[row.first + 1..row.second], 0);
        }
    }
}

/// While skipping a bad grid: whether the next one, good or bad, begins here.
fn may_be_meant_as_a_header(context: &Context, text: &[u8]) -> bool {
    let digits_are_cells = ('0'..='9').any(|digit| context.alphabet.meaning(digit).is_some());
    let is_damaged_header = text.first().is_some_and(|&byte| byte.is_ascii_digit() || byte == b'-')
        && words(text, true).count() > 1;
    header_numbers(text).is_some() || (is_damaged_header && !digits_are_cells)
}

fn spaces_hint(context: &Context) -> String {
    format!("if blanks are cells, say {} ' '", context.rules.problem.option(Cell::Clear))
}

fn describe(style: Style) -> &'static str {
    match style {
        Style::SideBySide => "side by side",
        Style::Blanks => "separated by blanks",
        Style::Commas => "separated by commas",
        Style::Semicolons => "separated by semicolons",
    }
}
