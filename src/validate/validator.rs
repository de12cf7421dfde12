//! What a legal input is.

use crate::error::Error;
use crate::problem::{Bounds, ExactForm, Format, Limits, Rules};
use crate::read::NPY_MAGIC;

#[derive(Clone, Debug)]
pub(crate) struct Validator {
    pub rules: Rules,
    /// The rules' limits, as the options change them.
    pub limits: Limits,
    pub(super) form: ExactForm,
    /// For maps, whose two forms are told apart by content unless one was asked for.
    text_instead: Option<ExactForm>,
}

impl Validator {
    pub fn new(rules: Rules, bounds: &Bounds) -> Result<Self, Error> {
        let limits = rules.limits.with(bounds)?;
        let form = ExactForm::new(&rules, limits.single)?;
        let mut as_text = rules.clone();
        let is_open =
            as_text.dialect.format.replace(Format::Text).is_none() && !limits.has_one_format;
        let text_instead = is_open.then(|| ExactForm::new(&as_text, limits.single)).transpose()?;
        Ok(Self { rules, limits, form, text_instead })
    }

    pub(super) fn takes_as_npy(&self, opening: &[u8]) -> bool {
        self.form.is_npy || !self.limits.has_one_format && opening.starts_with(NPY_MAGIC)
    }

    pub(super) fn form_of(&self, opening: &[u8]) -> &ExactForm {
        let opens_with_digit = opening.first().is_some_and(u8::is_ascii_digit);
        self.text_instead.as_ref().filter(|_| opens_with_digit).unwrap_or(&self.form)
    }

    pub(super) fn skipped_lines(&self) -> u64 {
        self.rules.dialect.skip_lines.unwrap_or(0)
    }

    pub(super) fn most_grids(&self) -> Option<u64> {
        if self.limits.single { Some(1) } else { self.limits.grids }
    }

    pub(super) fn most_cells(&self) -> u64 {
        (*self.limits.rows.end() as u64 * *self.limits.cols.end() as u64)
            .min(self.limits.area as u64)
    }
}
