//! The sheet: the figures known before any die is rolled, each with the parts that add up to it.

use std::borrow::Cow;

use crate::language::Formula;
use crate::program::{Expr, Fault, Operand};
use crate::words::{grouped, measured, spoken};

/// The declaration of one figure.
#[derive(Debug, Clone)]
pub struct Figure {
    pub name: Cow<'static, str>,
    /// The word after its value in the working: the "drain" of "= 7 drain". A flag has none.
    pub unit: Cow<'static, str>,
    pub help: Cow<'static, str>,
    /// How a game in a file works it out.
    pub formula: Option<Formula>,
    /// Whether house rules may change it: steps read it, and no other figure is worked out from it.
    pub changeable: bool,
}

impl Figure {
    pub const fn new(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            unit: Cow::Borrowed(unit),
            help: Cow::Borrowed(help),
            formula: None,
            changeable: false,
        }
    }

    /// A figure that is 0 or 1.
    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Self::new(name, "", help)
    }

    pub const fn changeable(mut self) -> Self {
        self.changeable = true;
        self
    }
}

/// Labelled parts to add up.
#[derive(Debug, Clone, Default)]
pub struct Sum {
    parts: Vec<(Expr, Cow<'static, str>)>,
    floor: Option<i32>,
}

impl Sum {
    pub fn of(part: impl Into<Expr>, label: impl Into<Cow<'static, str>>) -> Self {
        Self::default().plus(part, label)
    }

    pub fn plus(mut self, part: impl Into<Expr>, label: impl Into<Cow<'static, str>>) -> Self {
        self.parts.push((part.into(), label.into()));
        self
    }

    pub fn minus(self, part: impl Into<Expr>, label: impl Into<Cow<'static, str>>) -> Self {
        self.plus(Expr::from(0) - part, label)
    }

    pub fn at_least(self, floor: i32) -> Self {
        Self { floor: Some(floor), ..self }
    }

    pub(super) fn total(&self) -> Expr {
        let total = self.parts.iter().fold(Expr::from(0), |total, (part, _)| total + part.clone());
        self.floor.into_iter().fold(total, Operand::at_least)
    }

    pub(super) fn line(&self, figure: &Figure, values: &[i32]) -> Result<SheetLine, Fault> {
        let mut parts = Vec::new();
        for (part, label) in &self.parts {
            parts.push((part.eval(values)?, label.clone()));
        }
        parts.retain(|(value, label)| *value != 0 && !label.is_empty());
        // "7 drain = 7 drain to resist" says nothing.
        if matches!(&parts[..], [(_, label)] if figure.unit.starts_with(&**label)) {
            parts.clear();
        }
        Ok(SheetLine { name: figure.name.clone(), unit: figure.unit.clone(), value: self.total().eval(values)?, parts })
    }
}

impl<T: Into<Expr>> From<T> for Sum {
    fn from(value: T) -> Self {
        Self::of(value, "")
    }
}

/// One figure of a sheet.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SheetLine {
    /// Its name in rules and results.
    pub name: Cow<'static, str>,
    /// What it counts.
    pub unit: Cow<'static, str>,
    /// Its value.
    pub value: i32,
    /// The amounts that add up to it, each with what it is for.
    pub parts: Vec<(i32, Cow<'static, str>)>,
}

impl SheetLine {
    /// "6 spell + 1 contact = 7 drain".
    pub fn working(&self) -> String {
        if self.unit.is_empty() {
            return format!("{}: {}", spoken(&self.name), if self.value == 0 { "no" } else { "yes" });
        }
        let mut text = String::new();
        for (value, label) in &self.parts {
            let sign = match (text.is_empty(), *value < 0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            text += &format!("{sign}{} {}", grouped(value.unsigned_abs()), spoken(label));
        }
        let sum: i64 = self.parts.iter().map(|(value, _)| i64::from(*value)).sum();
        let joint = match (text.is_empty(), sum == i64::from(self.value)) {
            (true, _) => "",
            (false, true) => " = ",
            (false, false) => ", raised to ",
        };
        format!("{text}{joint}{}", measured(&grouped(self.value), &self.unit))
    }
}

/// The figures known before any die is rolled. A series shows its first attempt's.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Sheet {
    /// The figures, in the order that they are worked out.
    pub lines: Vec<SheetLine>,
    /// What else a player should know, in sentences.
    pub notes: Vec<String>,
    /// In a series that has no time for even one attempt, a sentence that says so.
    pub why_none_is_started: Option<String>,
}
