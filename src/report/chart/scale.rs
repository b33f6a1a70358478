//! What an axis measures, and its values in words.

use crate::report::{figures, units};
use crate::words::grouped;

#[derive(Debug, Clone)]
pub struct Scale {
    pub(super) title: String,
    pub(super) unit: Unit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Unit {
    Amount,
    Chance,
    /// A share gained or lost.
    Change,
    /// The power of ten of a number of hours.
    Time,
    /// A position among these.
    Named(Vec<String>),
}

impl Scale {
    pub fn amount(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Amount }
    }

    pub fn chance(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Chance }
    }

    pub fn change(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Change }
    }

    /// Its values are the power of ten of a number of hours.
    pub fn time(title: impl Into<String>) -> Self {
        Self { title: title.into(), unit: Unit::Time }
    }

    /// Its values are positions among these names.
    pub fn named(title: impl Into<String>, names: Vec<String>) -> Self {
        Self { title: title.into(), unit: Unit::Named(names) }
    }

    /// The label of the tick at so many steps from 0. All of an axis's ticks have the same decimals.
    pub(super) fn tick(&self, steps: i64, step: f64) -> String {
        let is_share = self.unit != Unit::Amount;
        let step = if is_share { step * 100.0 } else { step };
        // The slack keeps a step of 0.1 that was worked out a hair short from getting two decimals.
        let decimals = (-(step.log10() + 1e-6).floor()).max(0.0) as usize;
        let digits = match decimals {
            _ if steps == 0 => "0".to_owned(),
            0 => grouped((steps as f64 * step).round() as i128),
            _ => grouped(format!("{:.decimals$}", steps as f64 * step)),
        };
        let sign = if self.unit == Unit::Change && steps > 0 { "+" } else { "" };
        let suffix = if is_share { "%" } else { "" };
        [sign, &digits, suffix].concat()
    }

    /// Any value, in a few characters.
    pub(super) fn figure(&self, value: f64) -> String {
        match &self.unit {
            Unit::Amount => figures::plain_amount(value),
            Unit::Chance => figures::rough_percent(value.min(1.0)),
            Unit::Change => figures::signed_share(value),
            Unit::Time => units::span(10f64.powf(value) * 60.0),
            Unit::Named(names) => names.get(value.round() as usize).cloned().unwrap_or_default(),
        }
    }
}
