//! Answers as text, in one of the formats. `check` compares an output with this same text.

use super::json::{Json, Provenance};
use super::numbers::{lines, lines_with_routes, number};
use super::regions::Table;
use super::wording::Wording;
use crate::problem::OutputForm;
use crate::solve::Answers;

#[derive(Clone, Copy)]
pub(crate) enum AnswerFormat<'a> {
    /// In the problem's words.
    Worded,
    Json(Json<'a>),
    /// A row of CSV for each region. The grids' numbers must be known.
    Table(Table<'a>),
}

impl AnswerFormat<'_> {
    pub fn needs_records(self) -> bool {
        match self {
            Self::Worded | Self::Table(_) => false,
            Self::Json(_) => true,
        }
    }

    /// About how many times longer than a very small grid an answer is.
    pub fn expansion(self, form: &OutputForm) -> usize {
        match self {
            Self::Worded => form.expansion(),
            Self::Json(_) | Self::Table(_) => form.expansion().max(8),
        }
    }

    /// The answers have the form's columns.
    pub fn render(self, form: &OutputForm, answers: &Answers, provenance: Provenance) -> Vec<u8> {
        let mut out = Vec::new();
        match self {
            Self::Worded => write_worded(form, answers, provenance.first, &mut out),
            Self::Table(table) => table.write(answers, provenance.first.unwrap_or(0), &mut out),
            Self::Json(json) => json.write(form, answers, provenance, &mut out),
        }
        out
    }
}

/// Appends the answers. `first` is the first one's index, from 0, if that is known.
pub(crate) fn write_worded(
    form: &OutputForm,
    answers: &Answers,
    first: Option<u64>,
    out: &mut Vec<u8>,
) {
    // On tiny grids, a template's steps would take a fifth of the whole run.
    match answers.bad.is_empty() {
        true if form.is_a_bare_number() => lines(&answers.values, out),
        true if form.is_a_number_with_sizes() => lines_with_sizes(answers, out),
        true if form.is_a_number_with_a_route() => lines_with_routes(answers, out),
        _ => Wording::new(form).all(answers, first, out),
    }
}

fn lines_with_sizes(answers: &Answers, out: &mut Vec<u8>) {
    /// Most tiny grids' sizes take fewer bytes.
    const SHORT: usize = 32;
    let (grids, all) = (answers.values.len(), answers.sizes.items());
    out.reserve(3 * (grids + all.len()) + SHORT);
    if all.len() > grids * SHORT / 2 {
        for sizes in (0..grids).map(|index| answers.sizes.get(index)) {
            number(b"", sizes.len() as u64, out);
            sizes.iter().for_each(|&size| number(b" ", size, out));
            out.push(b'\n');
        }
        return;
    }
    // A short list's end cannot be guessed. So all are written as one, and each line copies its part.
    let (mut text, mut starts) =
        (Vec::with_capacity(3 * all.len() + SHORT), vec![0; all.len() + 1]);
    for (&size, end) in all.iter().zip(&mut starts[1..]) {
        number(b" ", size, &mut text);
        *end = text.len();
    }
    text.extend([0; SHORT]);
    for span in (0..grids).map(|index| answers.sizes.span(index)) {
        let (rest, length) = (&text[starts[span.start]..], starts[span.end] - starts[span.start]);
        number(b"", span.len() as u64, out);
        if length <= SHORT {
            out.extend_from_slice(&rest[..SHORT]);
            out.truncate(out.len() - SHORT + length);
        } else {
            out.extend_from_slice(&rest[..length]);
        }
        out.push(b'\n');
    }
}
