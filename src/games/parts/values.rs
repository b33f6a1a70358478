//! Checked values of inputs and rulings.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

/// The value of an input or a ruling.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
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

/// Values by name.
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
