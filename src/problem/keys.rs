//! The keys of a TOML file, each with its line.

use std::ops::RangeInclusive;

use toml::de::{DeTable, DeValue};

use super::catalogue::nearest;
use super::class::Naming;
use crate::error::{Error, printable};

struct Entry<'a> {
    /// With its table: `cells.wall`.
    key: String,
    line: usize,
    value: DeValue<'a>,
}

pub(super) struct Keys<'a> {
    file: &'a str,
    /// In the file's order.
    entries: Vec<Entry<'a>>,
}

impl<'a> Keys<'a> {
    /// Refuses any key that is not `known`.
    pub fn parse(text: &'a str, file: &'a str, known: &[&str]) -> Result<Self, Error> {
        let keys = Self::read(text, file, known)?;
        keys.refuse_unknown(known).map(|()| keys)
    }

    /// Takes any key, in the tables that the `known` ones have.
    pub fn read(text: &'a str, file: &'a str, known: &[&str]) -> Result<Self, Error> {
        let line = |offset: usize| 1 + text.bytes().take(offset).filter(|&b| b == b'\n').count();
        let mut keys = Self { file, entries: Vec::new() };
        let table = DeTable::parse(text).map_err(|error| {
            let line = line(error.span().map_or(0, |span| span.start));
            keys.error_at(line, format!("this is not TOML: {}", printable(error.message())))
        })?;
        let is_a_table = |name: &str| known.iter().any(|key| table_of(key) == name);
        let mut tables = vec![(String::new(), table.into_inner())];
        while let Some((prefix, table)) = tables.pop() {
            for (name, value) in table {
                let (key, line) = (format!("{prefix}{}", name.get_ref()), line(name.span().start));
                match value.into_inner() {
                    DeValue::Table(inner) if !key.is_empty() && is_a_table(&key) => {
                        tables.push((key + ".", inner));
                    }
                    // In quotes, "cells.wall" is one name, and could stand beside the real key.
                    value if name.get_ref().contains('.') => {
                        keys.entries.push(Entry { key: format!("\"{key}\""), line, value });
                    }
                    value => keys.entries.push(Entry { key, line, value }),
                }
            }
        }
        keys.entries.sort_by_key(|entry| entry.line);
        Ok(keys)
    }

    /// `table.*` stands for any name in a table.
    pub fn refuse_unknown(&self, known: &[&str]) -> Result<(), Error> {
        let is_known = |key: &str| {
            known.iter().any(|it| *it == key || it.strip_suffix(".*") == Some(table_of(key)))
        };
        let Some(Entry { key, .. }) = self.entries.iter().find(|it| !is_known(&it.key)) else {
            return Ok(());
        };
        let mut allowed: Vec<String> = (known.iter())
            .filter_map(|other| match (table_of(key), table_of(other)) {
                (own, table) if own == table => Some(name_of(other).into()),
                ("", table) => Some(format!("[{table}]")),
                _ => None,
            })
            .collect();
        if allowed.is_empty() {
            allowed.extend(known.iter().map(|key| key.to_string()));
        }
        allowed.dedup();
        let elsewhere = known.iter().copied().find(|other| name_of(other) == name_of(key));
        let meant = elsewhere.or(nearest(key, known.iter().copied()).first().copied());
        let guess = meant.map(|meant| format!(" (is it {meant}?)")).unwrap_or_default();
        Err(self.error(key, format!("no such key{guess}; allowed: {}", allowed.join(", "))))
    }

    fn entry(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    /// The keys of a table.
    pub fn below(&self, table: &str) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.key).filter(move |key| table_of(key) == table)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    fn error_at(&self, line: usize, why: String) -> Error {
        Error::options(format!("{}:{line}: {why}", printable(self.file)))
    }

    /// At the first line, if the file lacks the key.
    pub fn error(&self, key: &str, why: impl AsRef<str>) -> Error {
        let line = self.entry(key).map_or(1, |entry| entry.line);
        self.error_at(line, format!("{}: {}", printable(key), why.as_ref()))
    }

    /// An error if the file has one of these keys.
    pub fn refuse(&self, keys: &[&str], why: &str) -> Result<(), Error> {
        keys.iter().find(|key| self.has(key)).map_or(Ok(()), |key| Err(self.error(key, why)))
    }

    fn get<'k, T>(
        &'k self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&'k DeValue<'a>) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let read = |entry: &'k Entry<'a>| {
            read(&entry.value).ok_or_else(|| self.error(key, format!("expected {expected}")))
        };
        self.entry(key).map(read).transpose()
    }

    pub fn text(&self, key: &str) -> Result<Option<&str>, Error> {
        self.get(key, "text in quotes", DeValue::as_str)
    }

    /// Text that `parse` understands.
    pub fn parsed<T, Why: AsRef<str>>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, Why>,
    ) -> Result<Option<T>, Error> {
        self.text(key)?.map(|text| parse(text).map_err(|why| self.error(key, why))).transpose()
    }

    /// As [`Self::parsed`], where a number needs no quotes.
    pub fn amount<T>(
        &self,
        key: &str,
        parse: fn(&str) -> Result<T, &'static str>,
    ) -> Result<Option<T>, Error> {
        let number = self.entry(key).and_then(|entry| match &entry.value {
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            value => integer(value).map(|number| number.to_string()),
        });
        match number {
            Some(number) => parse(&number).map(Some).map_err(|why| self.error(key, why)),
            None => self.parsed(key, parse),
        }
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, Error> {
        self.get(key, "true or false", DeValue::as_bool)
    }

    /// Whether a flag is there, and true.
    pub fn is_true(&self, key: &str) -> Result<bool, Error> {
        Ok(self.flag(key)? == Some(true))
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Error> {
        let names: Vec<_> = choices.iter().map(|choice| format!("{:?}", choice.0)).collect();
        self.get(key, &format!("one of {}", names.join(", ")), |value| {
            choices.iter().find(|choice| Some(choice.0) == value.as_str()).map(|choice| choice.1)
        })
    }

    /// A whole number that `read` accepts.
    pub fn number<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl FnOnce(i64) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        self.get(key, expected, |value| read(integer(value)?))
    }

    pub fn number_from(&self, key: &str, least: u64) -> Result<Option<u64>, Error> {
        let read = |number| u64::try_from(number).ok().filter(|&number| number >= least);
        self.number(key, &format!("a number from {least}"), read)
    }

    /// `[least, most]`, neither of them below `from`.
    pub fn range_from(&self, key: &str, from: i64) -> Result<Option<RangeInclusive<usize>>, Error> {
        self.pair(key, &format!("[least, most], rising from at least {from}"), |least, most| {
            let range = least.try_into().ok()?..=most.try_into().ok()?;
            (from..=most).contains(&least).then_some(range)
        })
    }

    /// A string, or a list of whole numbers as an option writes it.
    pub fn class(&self, key: &str) -> Result<Option<(String, Naming)>, Error> {
        self.get(key, "characters in quotes, or a list of whole numbers", |value| {
            let Some(list) = value.as_array().filter(|list| !list.is_empty()) else {
                return Some((value.as_str()?.into(), Naming::Characters));
            };
            let numbers = list.iter().map(|number| Some(integer(number.get_ref())?.to_string()));
            Some((numbers.collect::<Option<Vec<_>>>()?.join(","), Naming::Numbers))
        })
    }

    /// Two whole numbers that `read` accepts.
    pub fn pair<T>(
        &self,
        key: &str,
        expected: &str,
        read: impl FnOnce(i64, i64) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        self.get(key, expected, |value| match &value.as_array()?[..] {
            [first, second] => read(integer(first.get_ref())?, integer(second.get_ref())?),
            _ => None,
        })
    }
}

fn integer(value: &DeValue) -> Option<i64> {
    value.as_integer().and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok())
}

fn table_of(key: &str) -> &str {
    key.split_once('.').map_or("", |parts| parts.0)
}

fn name_of(key: &str) -> &str {
    key.split_once('.').map_or(key, |parts| parts.1)
}
