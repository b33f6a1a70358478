//! Checked values of inputs and rulings.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::Field;
use crate::problem::{Problem, Result};
use crate::procedure::Expr;

/// The value of an input or a ruling.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A whole number, or the sides of a die.
    Number(i32),
    /// Yes or no.
    Flag(bool),
    /// A name in its canonical spelling, or free text.
    Word(String),
    /// Several values.
    List(Vec<Value>),
    /// Several named values.
    Record(Values),
}

/// Values by name. Reading one that its declaration doesn't promise is a slip in a game's code, and gives a blank.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Values(pub IndexMap<String, Value>);

impl Value {
    /// Its number, if it is one; a flag is 0 or 1.
    pub fn number(&self) -> Option<i32> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Flag(flag) => Some(i32::from(*flag)),
            _ => None,
        }
    }

    pub(crate) fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }

    pub(crate) fn record(&self) -> Option<&Values> {
        match self {
            Self::Record(values) => Some(values),
            _ => None,
        }
    }
}

impl Values {
    pub(crate) fn get(&self, field: &Field) -> Option<&Value> {
        self.0.get(&*field.name)
    }

    pub(crate) fn optional(&self, field: &Field) -> Option<i32> {
        self.get(field).and_then(Value::number)
    }

    pub(crate) fn number(&self, field: &Field) -> i32 {
        self.optional(field).unwrap_or_default()
    }

    /// A number to calculate with, where the result might overflow.
    pub(crate) fn expr(&self, field: &Field) -> Expr {
        self.number(field).into()
    }

    pub(crate) fn flag(&self, field: &Field) -> bool {
        self.number(field) != 0
    }

    pub(crate) fn word(&self, field: &Field) -> &str {
        self.get(field).and_then(Value::word).unwrap_or_default()
    }

    pub(crate) fn list(&self, field: &Field) -> &[Value] {
        match self.get(field) {
            Some(Value::List(entries)) => entries,
            _ => &[],
        }
    }

    /// A list that may not be empty.
    pub(crate) fn some_of(&self, field: &Field) -> Result<&[Value]> {
        match self.list(field) {
            [] => Err(field.refused(format!("`{}` needs at least one entry", field.name), "add one")),
            entries => Ok(entries),
        }
    }

    pub(crate) fn numbers(&self, field: &Field) -> Vec<i32> {
        self.list(field).iter().filter_map(Value::number).collect()
    }

    /// An optional input that `reason`, such as "the `time` trigger", can't do without.
    pub(crate) fn needed(&self, field: &Field, reason: &str) -> Result<i32> {
        let missing = || {
            let rule = format!("{reason} needs `{}`", field.name);
            let remedy = format!("add `{}` under [inputs]: {}", field.name, field.help);
            Problem::refusal(&field.name, &rule).remedy(remedy).on_the_page(rule).into()
        };
        self.optional(field).ok_or_else(missing)
    }

    /// Two optional inputs that are given together or not at all.
    pub(crate) fn pair(&self, a: &Field, b: &Field) -> Result<Option<(i32, i32)>> {
        if self.get(a).is_none() && self.get(b).is_none() {
            return Ok(None);
        }
        Ok(Some((self.needed(a, &format!("`{}`", b.name))?, self.needed(b, &format!("`{}`", a.name))?)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Word(word) => f.write_str(word),
            Self::List(entries) => {
                write!(f, "[{}]", entries.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Record(values) => {
                let pairs: Vec<String> = values.0.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                write!(f, "{{ {} }}", pairs.join(", "))
            }
        }
    }
}
