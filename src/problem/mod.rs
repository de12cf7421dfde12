//! What a problem is, as data. [`Rules`] is the one value that every command works from.

mod alphabet;
#[cfg(feature = "problem-files")]
mod argument;
#[cfg(feature = "problem-files")]
pub(crate) mod catalogue;
mod cell_limits;
mod class;
mod columns;
#[cfg(feature = "problem-files")]
mod common_keys;
#[cfg(feature = "problem-files")]
pub(crate) mod described;
mod dialect;
mod ends;
mod exact_form;
#[cfg(feature = "problem-files")]
mod file;
mod header;
mod header_template;
#[cfg(feature = "problem-files")]
mod keys;
mod limits;
mod output_form;
mod question;
#[cfg(feature = "problem-files")]
mod question_keys;
mod rules;
mod run;
#[cfg(feature = "problem-files")]
mod sections;
mod selection;
mod template;
mod test_data;
#[cfg(feature = "problem-files")]
pub(crate) mod units;
mod value;
mod warnings;

pub(crate) use alphabet::{Alphabet, NumberSet};
#[cfg(feature = "problem-files")]
pub(crate) use argument::ProblemArg;
pub(crate) use cell_limits::CellLimits;
pub(crate) use columns::{Column, Columns};
pub use dialect::Format;
pub(crate) use dialect::{AfterTerminator, Dialect, Grids};
pub(crate) use ends::{Coordinates, Ends};
pub(crate) use exact_form::ExactForm;
#[cfg(feature = "problem-files")]
pub(crate) use file::ProblemFile;
pub use header::Header;
pub(crate) use header_template::{HeaderTemplate, HeaderValues};
pub(crate) use limits::{Bounds, Limits};
pub(crate) use output_form::{AnswerField, OutputForm};
pub use question::Problem;
pub(crate) use question::{MAX_REGION, Question, SIDES, Search};
pub(crate) use rules::{Request, Rules};
pub(crate) use run::CellType;
#[cfg(feature = "problem-files")]
pub(crate) use run::Run;
pub(crate) use selection::{Selection, SelectionRequest};
pub(crate) use template::{Piece, Template};
pub(crate) use value::{Cell, CellValue};
pub(crate) use warnings::Observed;
