//! Errors as Python raises them, with each setting spelt as its keyword.

use std::io;

use clap::ValueEnum;
use heck::{ToKebabCase, ToSnakeCase};

use crate::error::{Error, Fault, printable};
use crate::message::{Argument, Message, Setting};

/// Why a call gave no answer.
#[derive(Debug)]
pub enum Failure {
    /// The input or an option is wrong.
    Value(String),
    /// The named file could not be opened, read or unpacked.
    Read(String, io::Error),
    /// The answers would not fit in memory.
    Memory,
}

impl Failure {
    pub(super) fn of(error: Error) -> Self {
        match error {
            Error::Input(fault) => Self::hinted(fault.spelt(keyword), fault.hint),
            Error::Read { file, source } => Self::Read(file, source),
            Error::Write(_) | Error::Options(_) => Self::Value(error.spelt(keyword)),
        }
    }

    /// In an array, the cause itself gives the index, and only `read` has a limit to raise.
    pub(super) fn in_array(error: Error) -> Self {
        let Error::Input(fault) = error else { return Self::of(error) };
        let Fault { cause, hint, .. } = *fault;
        Self::hinted(cause.spelt(keyword), hint.filter(|hint| !hint.names(Setting::MaxCells)))
    }

    fn hinted(cause: String, hint: Option<Message>) -> Self {
        let hint = hint.map(|hint| format!("\nhint: {}", hint.spelt(keyword)));
        Self::Value(cause + &hint.unwrap_or_default())
    }
}

/// The variant that the command knows by this `name`.
pub(super) fn choice<T: ValueEnum>(keyword: &str, name: &str) -> Result<T, Failure> {
    T::from_str(name, false).map_err(|_| {
        let all = T::value_variants().iter().filter_map(T::to_possible_value);
        let all: Vec<_> = all.map(|choice| format!("'{}'", choice.get_name())).collect();
        let (all, name) = (all.join(", "), printable(name));
        Failure::Value(format!("{keyword} must be one of {all}, not '{name}'"))
    })
}

pub(super) fn keyword(setting: Setting, argument: Option<&Argument>) -> String {
    let name = format!("{setting:?}").to_snake_case();
    match (setting, argument) {
        (Setting::NoStrict, _) => "strict=False".into(),
        (Setting::PastEnd | Setting::ByValue, _) => format!("{name}=True"),
        (_, None) => name,
        (_, Some(Argument::Number(number))) => format!("{name}={number}"),
        (_, Some(Argument::Text(text))) => format!("{name}={text:?}"),
        (_, Some(Argument::Place(row, col))) => format!("{name}=({row}, {col})"),
        (_, Some(Argument::Choice(variant))) => format!("{name}={:?}", variant.to_kebab_case()),
    }
}
