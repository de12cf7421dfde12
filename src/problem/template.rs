//! Text with `{fields}` in it. A template is only ever filled in, never run.

use crate::error::{is_invisible, printable};

const MAX_BYTES: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece<Field> {
    /// Never empty, and never next to another.
    Text(String),
    Field(Field),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Template<Field> {
    pub pieces: Vec<Piece<Field>>,
}

impl<Field: Copy + PartialEq> Template<Field> {
    /// `{{` and `}}` are braces. The error says what is allowed.
    pub fn parse(mut text: &str, fields: &[(&str, Field)]) -> Result<Self, String> {
        refuse_unfit(text)?;
        let mut pieces = Vec::new();
        while let Some(character) = text.chars().next() {
            let is_doubled = text.starts_with("{{") || text.starts_with("}}");
            if is_doubled || !matches!(character, '{' | '}') {
                match pieces.last_mut() {
                    Some(Piece::Text(last)) => last.push(character),
                    _ => pieces.push(Piece::Text(character.into())),
                }
                text = &text[character.len_utf8() + usize::from(is_doubled)..];
                continue;
            }
            let Some((name, rest)) = text.strip_prefix('{').and_then(|rest| rest.split_once('}'))
            else {
                let twice = character.to_string().repeat(2);
                return Err(format!("'{character}' has no partner; for a brace, write {twice}"));
            };
            let Some(&(_, field)) = fields.iter().find(|field| field.0 == name) else {
                let known: Vec<_> = fields.iter().map(|field| format!("{{{}}}", field.0)).collect();
                let (name, known) = (printable(name), known.join(", "));
                return Err(format!("{{{name}}} is no field here; allowed: {known}"));
            };
            pieces.push(Piece::Field(field));
            text = rest;
        }
        Ok(Self { pieces })
    }

    /// For lines of an input, which must be read back as they were written.
    pub fn parse_readable(text: &str, fields: &[(&str, Field)]) -> Result<Self, String> {
        let template = Self::parse(text, fields)?;
        let is_a_digit = |character: char| character.is_ascii_digit();
        let runs_together = template.pieces.windows(2).any(|pair| match pair {
            [Piece::Text(text), _] => text.ends_with(is_a_digit),
            [_, Piece::Text(text)] => text.starts_with(is_a_digit),
            _ => true,
        });
        if runs_together {
            Err("a field must not touch another field or a digit".into())
        } else if text.split('\n').any(|line| line.trim() != line) || text.starts_with('\n') {
            Err("no line may begin or end with a blank, and the first is not empty".into())
        } else {
            Ok(template)
        }
    }

    /// How often the field occurs.
    pub fn uses(&self, field: Field) -> usize {
        self.pieces.iter().filter(|piece| **piece == Piece::Field(field)).count()
    }

    /// Its pieces between white space, where each field is one word.
    pub fn tokens(&self) -> usize {
        let texts = self.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text,
            Piece::Field(_) => "0",
        });
        texts.collect::<String>().split_whitespace().count()
    }

    pub fn has(&self, field: Field) -> bool {
        self.uses(field) > 0
    }
}

/// Text that gets printed as it is, once for each grid, must be short and steer no terminal.
pub(super) fn refuse_unfit(text: &str) -> Result<(), String> {
    if text.len() > MAX_BYTES {
        return Err(format!("too long; allowed: {MAX_BYTES} bytes"));
    }
    match text.chars().find(|&found| is_invisible(found) && !matches!(found, '\n' | '\t')) {
        Some(found) => Err(format!(
            "'{}' is an invisible character; allowed: visible ones, blanks, \\t and \\n",
            printable(found.to_string())
        )),
        None => Ok(()),
    }
}
