//! The declaration of an input or a ruling.

use std::borrow::Cow::{self, Borrowed};
use std::sync::Arc;

use serde::Serialize;

use super::{Table, Value, Values};
use crate::limits;
use crate::problem::{Error, Problem};

/// The words that a choice is among.
#[derive(Debug, Clone)]
pub enum Options {
    BuiltIn(&'static [&'static str]),
    Declared(Arc<[String]>),
}

impl Options {
    pub fn words(&self) -> Vec<&str> {
        match self {
            Self::BuiltIn(words) => words.to_vec(),
            Self::Declared(words) => words.iter().map(String::as_str).collect(),
        }
    }
}

/// The values that a field takes.
#[derive(Debug, Clone)]
pub enum Shape {
    Number {
        low: i32,
        high: i32,
    },
    /// Points in hand, from none to this many. `true` is 1.
    Points(i32),
    Flag,
    /// The sides of a d4, d6, d8, d10 or d12.
    Die,
    Choice(Options),
    /// One of these numbers, which are in rising order.
    Among(Arc<[i32]>),
    /// The name of a row of this table.
    Row(Cow<'static, str>),
    /// A number that names a row of this table.
    Level(Cow<'static, str>),
    Text,
    /// A number, a word or a flag, whichever is given.
    Free,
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

    pub const fn row(table: &'static Table) -> Self {
        Self::Row(Borrowed(table.static_name()))
    }

    pub const fn level(table: &'static Table) -> Self {
        Self::Level(Borrowed(table.static_name()))
    }

    /// Its numbers, if they are listed.
    pub fn among(&self) -> Option<&[i32]> {
        match self {
            Self::Die => Some(&Self::DIE_SIDES),
            Self::Among(numbers) => Some(numbers),
            _ => None,
        }
    }

    /// The same shape; or for points a number's, and for a free one that of the value that it holds.
    pub fn holding(&self, value: Option<&Value>) -> Self {
        match (self, value) {
            (Self::Free, Some(Value::Number(_))) => Self::Number { low: i32::MIN, high: i32::MAX },
            (Self::Free, Some(Value::Flag(_))) => Self::Flag,
            (&Self::Points(high), _) => Self::Number { low: 0, high },
            _ => self.clone(),
        }
    }
}

/// What a field is when a scenario leaves it out.
#[derive(Debug, Clone, PartialEq)]
pub enum Fallback {
    Required,
    Absent,
    Number(i32),
    Flag(bool),
    Word(Cow<'static, str>),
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

#[derive(Debug, Clone)]
pub struct Field {
    pub name: Cow<'static, str>,
    pub help: Cow<'static, str>,
    /// Whether a user's procedure or rules may change it as they go, as a shrinking pool is changed.
    pub is_variable: bool,
    pub shape: Shape,
    pub fallback: Fallback,
    pub group: Group,
    /// Whether the built-in rules read it, given the other values.
    pub matters: fn(&Values) -> bool,
}

impl Field {
    /// A required field.
    pub const fn new(name: &'static str, shape: Shape, help: &'static str) -> Self {
        Self {
            name: Borrowed(name),
            help: Borrowed(help),
            is_variable: false,
            shape,
            fallback: Fallback::Required,
            group: Group::Task,
            matters: |_| true,
        }
    }

    pub const fn number(name: &'static str, range: std::ops::RangeInclusive<i32>, help: &'static str) -> Self {
        Self::new(name, Shape::Number { low: *range.start(), high: *range.end() }, help)
    }

    pub const fn points(name: &'static str, most: i32, help: &'static str) -> Self {
        Self::new(name, Shape::Points(most), help).or(0).spent()
    }

    pub const fn flag(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Shape::Flag, help).falling_back(Fallback::Flag(default))
    }

    /// A choice whose first option is its default.
    pub const fn choice(name: &'static str, options: &'static [&'static str], help: &'static str) -> Self {
        Self::new(name, Shape::Choice(Options::BuiltIn(options)), help).or_word(options[0])
    }

    const fn falling_back(mut self, fallback: Fallback) -> Self {
        // A constant can't drop what it replaces, and a built-in field's fallback owns nothing.
        std::mem::forget(std::mem::replace(&mut self.fallback, fallback));
        self
    }

    pub(crate) const fn or(self, default: i32) -> Self {
        self.falling_back(Fallback::Number(default))
    }

    pub(crate) const fn or_word(self, default: &'static str) -> Self {
        self.falling_back(Fallback::Word(Borrowed(default)))
    }

    pub(crate) const fn or_empty(self) -> Self {
        self.falling_back(Fallback::EmptyList)
    }

    pub(crate) const fn optional(self) -> Self {
        self.falling_back(Fallback::Absent)
    }

    pub const fn spent(mut self) -> Self {
        self.group = Group::Spend;
        self
    }

    pub const fn of_character(mut self) -> Self {
        self.group = Group::Character;
        self
    }

    pub const fn only_if(mut self, matters: fn(&Values) -> bool) -> Self {
        self.matters = matters;
        self
    }

    pub fn default(&self) -> Option<Value> {
        match self.fallback {
            Fallback::Required | Fallback::Absent => None,
            Fallback::Number(number) => Some(Value::Number(number)),
            Fallback::Flag(flag) => Some(Value::Flag(flag)),
            Fallback::Word(ref word) => Some(Value::Word(word.to_string())),
            Fallback::EmptyList => Some(Value::List(Vec::new())),
        }
    }

    /// Refuses this input's value, naming the rule that it breaks.
    pub fn refused(&self, rule: impl Into<String>, remedy: impl Into<String>) -> Error {
        Problem::refusal(&self.name, rule).remedy(remedy).into()
    }
}

/// The keys of `[series]`.
pub static SERIES: [Field; 7] = [
    Field::number("attempts", 1..=limits::SERIES_ATTEMPTS, "At most this many attempts.").optional(),
    Field::number("days", 1..=100_000, "Keep making them for this many days of downtime.").optional(),
    Field::number("hours_a_day", 1..=24, "Working hours in each of those days; by default 12 (assumed).").optional(),
    Field::number("goal", 1..=limits::SERIES_ATTEMPTS, "Stop at this many successes.").optional(),
    Field::new("stop_when", Shape::Text, "Stop once this holds of the totals and of what is carried.").optional(),
    Field::number("time_limit", 1..=i32::MAX, "Working time available, in the attempt's unit of time.").optional(),
    Field::number("rest_every", 1..=limits::SERIES_ATTEMPTS, "A night's rest after every so many attempts.").optional(),
];
