//! How a judge wants its answers worded.

use super::columns::{Column, Columns};
use super::question::Problem;
use super::template::{Piece, Template};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AnswerField {
    /// The grid's number, from 1.
    Case,
    /// The regions, or the steps.
    Value,
    /// The cells of a route: one more than its steps.
    Cells,
    Largest,
    Sizes,
    Area,
    Perimeter,
    LargestPerimeter,
    Route,
    Farthest,
    Distances,
}

use AnswerField::{
    Area, Case, Cells, Distances, Farthest, Largest, LargestPerimeter, Perimeter, Route, Sizes,
    Value,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OutputForm {
    pub(super) problem: Problem,
    pub answer: Template<AnswerField>,
    pub no_route: Template<AnswerField>,
    pub is_ascending: bool,
    pub sizes_separator: String,
    /// Between answers.
    pub has_blank_line: bool,
    /// Whether the judge takes `case` for `Case`.
    pub ignores_case: bool,
}

impl OutputForm {
    /// What `count` or `path` prints, with or without the sizes or the route.
    pub fn plain(problem: Problem, has_details: bool) -> Self {
        let answer = match (problem, has_details) {
            (Problem::Count, false) => "{count}",
            (Problem::Count, true) => "{count} {sizes}",
            (Problem::Path, false) => "{steps}",
            (Problem::Path, true) => "{steps} {route}",
        };
        Self {
            problem,
            answer: Self::parse_answer(answer, problem).expect("the fields are the question's"),
            no_route: Self::parse_no_route("-1").expect("it has no field"),
            is_ascending: false,
            sizes_separator: " ".into(),
            has_blank_line: false,
            ignores_case: false,
        }
    }

    pub fn parse_answer(text: &str, problem: Problem) -> Result<Template<AnswerField>, String> {
        let fields: &[_] = match problem {
            Problem::Count => &[
                ("case", Case),
                ("count", Value),
                ("largest", Largest),
                ("sizes", Sizes),
                ("area", Area),
                ("perimeter", Perimeter),
                ("largest-perimeter", LargestPerimeter),
            ],
            Problem::Path => &[
                ("case", Case),
                ("steps", Value),
                ("cells", Cells),
                ("route", Route),
                ("farthest", Farthest),
                ("distances", Distances),
            ],
        };
        let template = Template::parse(text, fields)?;
        if template.uses(Route) > 1 { Err("{route} may occur once".into()) } else { Ok(template) }
    }

    pub fn parse_no_route(text: &str) -> Result<Template<AnswerField>, String> {
        Template::parse(text, &[("case", Case)])
    }

    /// What the solver must give beside the value.
    pub fn columns(&self) -> Columns {
        let column = |piece: &Piece<AnswerField>| match piece {
            Piece::Text(_) | Piece::Field(Case | Value | Cells) => None,
            Piece::Field(Largest) => Some(Column::SizeRange),
            Piece::Field(Sizes) => Some(Column::Sizes),
            Piece::Field(Area) => Some(Column::Area),
            Piece::Field(Perimeter | LargestPerimeter) => Some(Column::PerimeterSums),
            Piece::Field(Route) => Some(Column::Route),
            Piece::Field(Farthest) => Some(Column::Farthest),
            Piece::Field(Distances) => Some(Column::Distances),
        };
        self.answer.pieces.iter().filter_map(column).collect()
    }

    /// Whether each answer is its value alone on a line, with -1 for no route.
    pub fn is_a_bare_number(&self) -> bool {
        self.answer.pieces == [Piece::Field(Value)]
            && matches!(&self.no_route.pieces[..], [Piece::Text(text)] if text == "-1")
            && !self.has_blank_line
    }

    /// Whether each answer is its value and then its sizes, largest first, between blanks.
    pub fn is_a_number_with_sizes(&self) -> bool {
        matches!(&self.answer.pieces[..], [Piece::Field(Value), Piece::Text(text), Piece::Field(Sizes)] if text == " ")
            && self.sizes_separator == " "
            && !(self.is_ascending || self.has_blank_line)
    }

    /// Whether each answer is its value, a blank and its route, with -1 for no route.
    pub fn is_a_number_with_a_route(&self) -> bool {
        matches!(&self.answer.pieces[..], [Piece::Field(Value), Piece::Text(text), Piece::Field(Route)] if text == " ")
            && matches!(&self.no_route.pieces[..], [Piece::Text(text)] if text == "-1")
            && !self.has_blank_line
    }

    /// About how many times longer than a very small grid an answer is.
    pub fn expansion(&self) -> usize {
        let bytes = |piece: &Piece<AnswerField>| match piece {
            Piece::Text(text) => text.len(),
            Piece::Field(_) => 4,
        };
        let length = |template: &Template<_>| template.pieces.iter().map(bytes).sum::<usize>();
        1 + (length(&self.answer).max(length(&self.no_route)) + self.sizes_separator.len()) / 16
    }

    /// Whether an answer's length grows with its grid.
    pub fn has_a_list(&self) -> bool {
        [Sizes, Route, Distances].into_iter().any(|field| self.answer.has(field))
    }

    /// Whether the answer tells of all cells, and of no target.
    pub fn needs_no_target(&self) -> bool {
        let has_any = |fields: &[_]| fields.iter().any(|&field| self.answer.has(field));
        has_any(&[Farthest, Distances]) && !has_any(&[Value, Cells, Route])
    }

    /// Whether `no_route` is ever used. Distances alone are always an answer.
    pub fn may_lack_a_route(&self) -> bool {
        match self.problem {
            Problem::Count => false,
            Problem::Path => !self.needs_no_target() || self.answer.has(Farthest),
        }
    }

    /// Whether all answers have equally many tokens, so that a wrong one shows where the next begins.
    pub fn has_fixed_tokens(&self) -> bool {
        !self.has_a_list()
            && (!self.may_lack_a_route() || self.answer.tokens() == self.no_route.tokens())
    }

    /// Whether the judge takes one token for the other.
    pub fn is_same(&self, one: &[u8], other: &[u8]) -> bool {
        if self.ignores_case { one.eq_ignore_ascii_case(other) } else { one == other }
    }

    pub fn has_case(&self) -> bool {
        self.answer.has(Case) || self.no_route.has(Case)
    }
}
