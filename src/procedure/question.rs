//! What a run measures, and users' questions as things to measure.

use super::language::{Asked, Statistic};
use super::{Expr, Kind, Operand, Procedure};
use crate::problem::Result;

/// A pair of numbers read from each finished trial, whose joint distribution an engine finds.
#[derive(Debug, Clone)]
pub struct Measure {
    pub value: Expr,
    /// A condition or a second metric; 0 if only the value matters.
    pub by: Expr,
}

impl Measure {
    pub fn of(value: impl Into<Expr>) -> Self {
        Self { value: value.into(), by: 0.into() }
    }

    /// The value in the trials where `condition` holds, which have `by` at 1. It isn't worked out in the others.
    pub fn given(value: impl Into<Expr>, condition: Expr) -> Self {
        Self { value: condition.clone().pick(value, 0), by: condition }
    }

    pub fn expressions(&self) -> [&Expr; 2] {
        [&self.value, &self.by]
    }
}

/// A question about one procedure.
#[derive(Debug, Clone)]
pub struct Question {
    pub text: String,
    pub statistic: Statistic,
    pub measure: Measure,
    /// Whether it is about something that a crafter wants less of.
    pub is_unwanted: bool,
}

impl Procedure {
    /// Checks a question's names against this procedure.
    pub fn question(&mut self, asked: &Asked) -> Result<Question> {
        let (value, given) = self.compile_question(asked)?;
        let is_bad = |name: &String| {
            self.metrics.iter().any(|(metric, _)| metric.name == *name && metric.spent)
                || name != "success" && (self.code_of(name).is_some() || Kind::named(name).is_some())
        };
        // "Drain is at most 2" and "not a disaster" are good things said of bad ones.
        let is_unwanted = asked.reads.first().is_some_and(is_bad) != asked.is_about_less();
        let (text, statistic) = (asked.text().to_owned(), asked.statistic);
        Ok(Question { text, statistic, measure: Measure::given(value, given), is_unwanted })
    }
}
