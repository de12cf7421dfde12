//! The header, the footer and the list of a description, and the fields that they hold.

use super::variable::{Domain, Variable};
use crate::error::Error;
use crate::problem::keys::Keys;
use crate::problem::template::{Piece, Template};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Rows,
    Cols,
    Side,
    Lines,
    /// These hold the number of their variable.
    Number(usize),
    Row(usize),
    Col(usize),
}

const COUNTS: [(&str, Field); 4] =
    [("rows", Field::Rows), ("cols", Field::Cols), ("side", Field::Side), ("lines", Field::Lines)];

pub(super) struct Templates {
    pub header: Template<Field>,
    pub footer: Template<Field>,
    pub list: Template<Field>,
    pub variables: Vec<Variable>,
    pub list_variables: Vec<Variable>,
}

impl Templates {
    /// Each of the `declared` variables comes with its key.
    pub fn of(keys: &Keys, declared: &[(&str, Variable)], is_array: bool) -> Result<Self, Error> {
        let mut names = COUNTS.map(|(name, field)| (name.to_owned(), field)).to_vec();
        for (index, (key, Variable { name, domain })) in declared.iter().enumerate() {
            let own = match domain {
                Domain::Number(_) => vec![(name.clone(), Field::Number(index))],
                Domain::Place(_) => vec![
                    (format!("{name}-row"), Field::Row(index)),
                    (format!("{name}-col"), Field::Col(index)),
                ],
            };
            if let Some((name, _)) = own.iter().find(|it| names.iter().any(|old| old.0 == it.0)) {
                return Err(keys.error(key, format!("{{{name}}} is a field already")));
            }
            names.extend(own);
        }
        let fields: Vec<_> = names.iter().map(|(name, field)| (name.as_str(), *field)).collect();
        let template = |key, fields: &[(&str, Field)], default| {
            let text = keys.text(key)?.unwrap_or(default);
            Template::parse_readable(text, fields).map_err(|why| keys.error(key, why))
        };
        let mut header =
            template("input.header", &fields, if is_array { "" } else { "{rows} {cols}" })?;
        let mut footer = template("input.footer", &fields, "")?;
        let mut list = template("input.list", &fields[COUNTS.len()..], "")?;
        let variables = renumber(keys, declared, &mut [&mut header, &mut footer])?;
        let list_variables = renumber(keys, declared, &mut [&mut list])?;

        for (key, own) in declared {
            let is_own = |it: &Variable| it.name == own.name && it.domain == own.domain;
            if !variables.iter().chain(&list_variables).any(is_own) {
                return Err(keys.error(key, "no header, footer or list holds this field"));
            }
        }
        match (header.has(Field::Lines) || footer.has(Field::Lines), keys.has("input.list")) {
            (true, true) if list_variables.is_empty() => {
                Err(keys.error("input.list", "expected a field of [numbers] or [places] in it"))
            }
            (false, true) => {
                Err(keys
                    .error("input.list", "{lines} must stand in input.header or in input.footer"))
            }
            (true, false) => {
                let key = if header.has(Field::Lines) { "input.header" } else { "input.footer" };
                Err(keys.error(key, "{lines} counts the lines of input.list, which is missing"))
            }
            _ => Ok(Self { header, footer, list, variables, list_variables }),
        }
    }
}

/// The variables that these templates use. Their fields then count among those alone.
fn renumber(
    keys: &Keys,
    declared: &[(&str, Variable)],
    templates: &mut [&mut Template<Field>],
) -> Result<Vec<Variable>, Error> {
    let has = |field| templates.iter().any(|template| template.has(field));
    let mut used = Vec::new();
    for (index, (key, _)) in declared.iter().enumerate() {
        if has(Field::Row(index)) != has(Field::Col(index)) {
            return Err(keys.error(key, "a place needs both its row and its column"));
        }
        used.extend((has(Field::Row(index)) || has(Field::Number(index))).then_some(index));
    }
    for piece in templates.iter_mut().flat_map(|template| &mut template.pieces) {
        if let Piece::Field(Field::Number(index) | Field::Row(index) | Field::Col(index)) = piece {
            *index = used.partition_point(|other| other < index);
        }
    }
    Ok(used.into_iter().map(|index| declared[index].1.clone()).collect())
}
