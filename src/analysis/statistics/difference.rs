//! How one answer differs from another, and whether that is more than noise.

use serde::Serialize;

use super::estimate::{Confidence, EXACT_SLACK, together};
use crate::analysis::{Answer, Estimate};
use crate::terms::Better;

/// Which way an answer moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// It is higher.
    Higher,
    /// It is lower.
    Lower,
    /// It is the same, or the difference is inside the noise.
    Tie,
}

/// One answer less another to the same question.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Difference {
    /// The answer that is being compared.
    pub answer: Answer,
    /// Its interval allows for how many figures are compared. None if either answer is undefined.
    pub change: Option<Estimate>,
    /// Which way it moved.
    pub direction: Direction,
}

impl Estimate {
    /// This less an independent estimate, with the interval recovered from theirs (Newcombe's method 10).
    pub(crate) fn less(self, other: Self) -> Self {
        let value = self.value - other.value;
        let low = value - together(self.value - self.low, other.high - other.value);
        let high = value + together(self.high - self.value, other.value - other.low);
        Self { value, low, high, trials: self.trials.into_iter().chain(other.trials).min() }
    }
}

impl Difference {
    pub(crate) fn between(answer: Answer, first: &Answer, confidence: Confidence) -> Self {
        let pair = answer.estimate_with(confidence).zip(first.estimate_with(confidence));
        let slack = pair.map_or(0.0, |(a, b)| EXACT_SLACK * a.value.abs().max(b.value.abs()).max(1.0));
        let change = pair.map(|(a, b)| a.less(b));
        let direction = match change {
            Some(change) if change.low > slack => Direction::Higher,
            Some(change) if change.high < -slack => Direction::Lower,
            _ => Direction::Tie,
        };
        Self { answer, change, direction }
    }

    /// Whether it moved by more than noise.
    pub fn has_moved(&self) -> bool {
        self.direction != Direction::Tie
    }

    /// Whether it moved the way that a crafter would want, unless it is a tie or nobody has said which way that is.
    pub fn is_better(&self) -> Option<bool> {
        let better = self.answer.better.filter(|_| self.has_moved())?;
        Some((self.direction == Direction::Higher) == (better == Better::More))
    }

    /// How far it moved, either way; 0 for a tie.
    pub(crate) fn size(&self) -> f64 {
        self.change.filter(|_| self.has_moved()).map_or(0.0, |change| change.value.abs())
    }
}
