//! Answers as text, in one of the formats. `check` compares an output with this same text.

use super::json::{Json, Provenance};
use super::numbers::{counted_lists, lines, lines_with_routes};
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
        true if form.is_a_number_with_sizes() => {
            counted_lists(&answers.sizes, answers.values.len(), out)
        }
        true if form.is_a_number_with_a_route() => lines_with_routes(answers, out),
        _ => Wording::new(form).all(answers, first, out),
    }
}
