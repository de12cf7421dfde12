//! The strict form of text: headers, terminators and what stands between grids. After a violation it reads on as the writer most likely meant, so that
//! one slip is reported once.

use super::line::is_blank;
use super::reader::{ONE_GRID, StrictReader};
use crate::error::printable;
use crate::problem::{Header, HeaderTemplate, HeaderValues};

impl StrictReader<'_> {
    /// Reads one grid, or one line that belongs to none.
    pub fn read_text(&mut self) {
        if self.form.single && self.grids > 0 {
            return self.expect_end(ONE_GRID);
        }
        if !self.next_line() {
            let lacks_terminator = !self.form.terminator().is_empty() && self.grids > 0;
            if lacks_terminator && !self.is_done {
                let terminator = printable(self.form.terminator().trim_end());
                let cause = format!("the terminator '{terminator}' is missing");
                self.complain(self.scanner.place, &cause);
            }
            self.refuse_last_blank_line();
            self.is_done = true;
        } else if self.line.text.is_empty() {
            if !self.form.has_blank_line || self.blank_line.replace(self.line.place).is_some() {
                self.complain(self.line.place, "a blank line");
            }
        } else if let Some(template) = &self.form.template {
            self.read_templated_header(template);
        } else if self.form.header == Header::None {
            self.read_bare_grid();
        } else {
            self.read_header();
        }
    }

    fn read_header(&mut self) {
        let (place, numbers) = (self.line.place, self.line.numbers(self.form.header));
        let is_terminator =
            numbers.is_some_and(|[first, _]| first.0 == 0) || self.line.text == b"0";
        if is_terminator && !self.form.terminator().is_empty() {
            let terminator = self.form.terminator().trim_end();
            if self.line.text != terminator.as_bytes() {
                self.complain(place, &format!("the terminator must be exactly '{terminator}'"));
            }
            return self.end_at_terminator();
        }
        let Some([rows, cols]) = numbers.map(|numbers| self.form.header.order(numbers)) else {
            return self.reject_header();
        };
        self.line.seeks_a_header = false;
        let grid = self.begin_grid(place, Some(cols.0));
        self.check_header_spelling();
        self.read_rows(grid, [rows, cols]);
    }

    /// Reads a grid or the terminator, of which the current line is the first.
    fn read_templated_header(&mut self, template: &HeaderTemplate) {
        let (opening, mut values, mut lines) =
            (self.line.place, HeaderValues::default(), Vec::new());
        let expected = format!("expected the header {}", template.shown());
        for index in 0..template.lines().count() {
            if index > 0 && !self.next_line() {
                return self.give_up(self.scanner.place, "the input ends inside a header");
            } else if let Err(at) = template.read(&self.line.text, &mut values) {
                return self.give_up(self.line.after(at), &expected);
            }
            lines.push((self.line.place, self.line.text.clone()));
        }
        if !template.is_complete(&values) {
            return self.give_up(opening, &expected);
        }
        let mut exact = Vec::new();
        template.write(&values, &mut exact);
        for ((place, text), exact) in lines.into_iter().zip(exact.split(|&byte| byte == b'\n')) {
            if text != exact {
                self.complain(place, &format!("this line must be exactly '{}'", printable(exact)));
            }
        }
        if values.is_terminator() && !self.form.terminator().is_empty() {
            return self.end_at_terminator();
        }
        let [rows, cols] = values.size().map(|side| side.try_into().unwrap_or(usize::MAX));
        let mut grid = self.begin_grid(opening, Some(cols));
        match template.ends(&values) {
            Ok([start, target]) => {
                grid.record.cells.map.start = start.unwrap_or_default();
                target.into_iter().for_each(|at| grid.record.cells.map.targets.add(at, cols));
            }
            Err(cause) => {
                self.complain(opening, &cause);
                grid.is_sound = false;
            }
        }
        self.read_rows(grid, [(rows, opening), (cols, opening)]);
    }

    /// No grid follows.
    fn refuse_last_blank_line(&mut self) {
        if let Some(place) = self.blank_line.take() {
            self.complain(place, "a blank line above no grid");
        }
    }

    fn end_at_terminator(&mut self) {
        self.states_its_end = true;
        self.refuse_last_blank_line();
        self.expect_end("nothing may follow the terminator");
    }

    fn reject_header(&mut self) {
        if std::mem::replace(&mut self.line.seeks_a_header, true) {
            return;
        }
        let is_row = self.grids > 0 && self.cells.read(&self.line.text, &mut self.row).is_ok();
        let (grid, is_side) = (self.grids, self.form.header.is_square());
        let cause = match is_row {
            true => &format!("grid {grid} has more rows than its header says"),
            false if is_side => "expected a header: the side of a square",
            false => "expected a header: two numbers with one blank between them",
        };
        self.complain(self.line.place, cause);
    }

    fn check_header_spelling(&mut self) {
        let text = &self.line.text;
        if self.form.header.is_square() {
            if matches!(text[..], [b'0', _, ..]) {
                self.complain(self.line.place, "a number with a leading zero");
            }
            return;
        }
        let gap = text.iter().position(is_blank).unwrap_or(0);
        let second = text.iter().rposition(is_blank).unwrap_or(0) + 1;
        let bad_gap = (&text[gap..second] != b" ").then(|| gap + usize::from(text[gap] == b' '));
        let padded =
            [0, second].map(|at| matches!(text[at..], [b'0', b'0'..=b'9', ..]).then_some(at));
        if let Some(at) = bad_gap {
            self.complain(
                self.line.after(at),
                "a header's numbers need exactly one blank between them",
            );
        }
        for at in padded.into_iter().flatten() {
            self.complain(self.line.after(at), "a number with a leading zero");
        }
    }

    fn expect_end(&mut self, rule: &str) {
        if self.line.is_put_back {
            self.give_up(self.line.place, rule);
        } else if self.scanner.peek().is_some() {
            self.give_up(self.scanner.place, rule);
        }
        self.is_done = true;
    }
}
