//! The declaration of an input or a ruling.

use serde::Serialize;

use super::{Table, Tables, Value, Values};
use crate::limits;
use crate::problem::{Error, Problem};

/// The values that a field takes.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Number {
        low: i32,
        high: i32,
    },
    Flag,
    /// The sides of a d4, d6, d8, d10 or d12.
    Die,
    Choice(&'static [&'static str]),
    /// The name of a row.
    Row(&'static Table),
    /// A number that names a row.
    Level(&'static Table),
    Text,
    /// Any number of entries, or one word that stands for a whole list.
    List {
        of: &'static Shape,
        or_word: Option<&'static str>,
    },
    Record(&'static [Field]),
}

impl Shape {
    pub const DIE_SIDES: [i32; 5] = [4, 6, 8, 10, 12];

    pub const fn list(of: &'static Shape) -> Self {
        Self::List { of, or_word: None }
    }

    /// The shape of a value that nothing declares.
    pub fn of_free(value: &Value) -> Self {
        match value {
            Value::Number(_) => Self::Number { low: i32::MIN, high: i32::MAX },
            Value::Flag(_) => Self::Flag,
            _ => Self::Text,
        }
    }

    /// All its values; none if they can't be listed.
    pub fn options(&self, tables: &Tables) -> Vec<Value> {
        match *self {
            Self::Number { low, high } => (low..=high).map(Value::Number).collect(),
            Self::Flag => vec![Value::Flag(false), Value::Flag(true)],
            Self::Die => Self::DIE_SIDES.map(Value::Number).into(),
            Self::Choice(options) => options.iter().map(|&option| Value::Word(option.into())).collect(),
            Self::Row(table) => tables.rows(table).iter().map(|row| Value::Word(row.name.to_string())).collect(),
            Self::Level(table) => tables.levels(table).into_iter().map(Value::Number).collect(),
            Self::Text | Self::List { .. } | Self::Record(_) => Vec::new(),
        }
    }
}

/// What a field is when a scenario leaves it out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fallback {
    Required,
    Absent,
    Number(i32),
    Flag(bool),
    Word(&'static str),
    EmptyList,
}

/// What a player can do about an input, from the most to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// Something to spend on this attempt.
    Spend,
    /// Who the crafter is.
    Character,
    /// What is being made, and where.
    Task,
    /// How the table reads the rules.
    Ruling,
}

#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub help: &'static str,
    pub shape: Shape,
    pub fallback: Fallback,
    pub group: Group,
    /// Whether the built-in rules read it, given the other values.
    pub matters: fn(&Values) -> bool,
}

impl Field {
    /// A required field.
    pub const fn new(name: &'static str, shape: Shape, help: &'static str) -> Self {
        Self { name, help, shape, fallback: Fallback::Required, group: Group::Task, matters: |_| true }
    }

    pub const fn number(name: &'static str, range: std::ops::RangeInclusive<i32>, help: &'static str) -> Self {
        Self::new(name, Shape::Number { low: *range.start(), high: *range.end() }, help)
    }

    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self { fallback: Fallback::Flag(default), ..Self::new(name, Shape::Flag, help) }
    }

    /// A choice whose first option is its default.
    pub const fn choice(name: &'static str, options: &'static [&'static str], help: &'static str) -> Self {
        Self::new(name, Shape::Choice(options), help).or_word(options[0])
    }

    pub const fn or(self, default: i32) -> Self {
        Self { fallback: Fallback::Number(default), ..self }
    }

    pub const fn or_word(self, default: &'static str) -> Self {
        Self { fallback: Fallback::Word(default), ..self }
    }

    pub const fn or_empty(self) -> Self {
        Self { fallback: Fallback::EmptyList, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { fallback: Fallback::Absent, ..self }
    }

    pub const fn spent(self) -> Self {
        Self { group: Group::Spend, ..self }
    }

    pub const fn of_character(self) -> Self {
        Self { group: Group::Character, ..self }
    }

    pub const fn only_if(self, matters: fn(&Values) -> bool) -> Self {
        Self { matters, ..self }
    }

    pub fn default(&self) -> Option<Value> {
        match self.fallback {
            Fallback::Required | Fallback::Absent => None,
            Fallback::Number(number) => Some(Value::Number(number)),
            Fallback::Flag(flag) => Some(Value::Flag(flag)),
            Fallback::Word(word) => Some(Value::Word(word.to_owned())),
            Fallback::EmptyList => Some(Value::List(Vec::new())),
        }
    }

    /// Refuses this input's value, naming the rule that it breaks.
    pub fn refused(&self, rule: impl Into<String>, remedy: impl Into<String>) -> Error {
        Problem::refusal(self.name, rule).remedy(remedy).into()
    }
}

/// The keys of `[series]`.
pub const SERIES: [Field; 7] = [
    Field::number("attempts", 1..=limits::SERIES_ATTEMPTS, "At most this many attempts.").optional(),
    Field::number("days", 1..=100_000, "Days of downtime.").optional(),
    Field::number("hours_a_day", 1..=24, "Working hours in each of those days; by default 12 (assumed).").optional(),
    Field::number("goal", 1..=limits::SERIES_ATTEMPTS, "Stop at this many successes.").optional(),
    Field::new("stop_when", Shape::Text, "Stop once this holds of the totals and of what is carried.").optional(),
    Field::number("time_limit", 1..=i32::MAX, "Working time available, in the attempt's unit of time.").optional(),
    Field::number("rest_every", 1..=limits::SERIES_ATTEMPTS, "A night's rest after every so many attempts.").optional(),
];
