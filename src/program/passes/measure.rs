//! What a run measures.

use super::Range;
use crate::program::expr::{Expr, Operand};

/// A pair of numbers read from each finished trial, whose joint distribution an engine finds.
#[derive(Debug, Clone)]
pub struct Measure {
    pub value: Expr,
    /// A condition, a divisor or a second metric; 0 if only the value matters.
    pub by: Expr,
    /// What is sure of the value, once the optimiser has looked.
    pub range: Range,
}

impl Measure {
    pub fn of(value: impl Into<Expr>) -> Self {
        Self::by(value, 0)
    }

    pub fn by(value: impl Into<Expr>, by: impl Into<Expr>) -> Self {
        Self { value: value.into(), by: by.into(), range: Range::ANY }
    }

    /// The value by its divisor, in the trials where `condition` holds. In the others neither is worked out, and both
    /// are 0.
    pub fn given(value: Expr, divisor: Expr, condition: Expr) -> Self {
        let by = if divisor.constant() == Some(1) { condition.clone() } else { condition.clone().pick(divisor, 0) };
        Self::by(condition.pick(value, 0), by)
    }

    pub fn expressions(&self) -> [&Expr; 2] {
        [&self.value, &self.by]
    }
}
