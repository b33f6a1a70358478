//! A question and its answer.

use super::estimate::Confidence;
use super::quotient::Quotients;
use crate::analysis::{Distribution, Estimate};
use crate::language::{Arithmetic, Combination, Statistic};
use crate::procedure::{Question, Subject};
use crate::terms::Better;

/// A question and its answer.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Answer {
    /// As it was asked.
    pub question: String,
    /// Which way a crafter wants it to move, if that is known.
    pub better: Option<Better>,
    pub(crate) subject: Subject,
    pub(crate) parts: Vec<Part>,
    pub(crate) combination: Combination,
}

/// One figure that an answer is worked out from.
#[derive(Debug, Clone)]
pub(crate) enum Part {
    Whole(Statistic, Distribution),
    Quotient(Quotients),
}

impl Part {
    /// It holds no more of a wide distribution than its figure needs.
    pub fn of(statistic: Statistic, mut of: Distribution) -> Self {
        const NARROW: usize = 100;
        if of.size() > NARROW {
            of.outline(if let Statistic::Percentile(share) = &statistic { std::slice::from_ref(share) } else { &[] });
        }
        Self::Whole(statistic, of)
    }

    fn estimate(&self, confidence: Confidence) -> Option<Estimate> {
        match self {
            Self::Whole(statistic, distribution) => distribution.estimate(*statistic, confidence),
            Self::Quotient(quotients) => quotients.mean(confidence),
        }
    }

    fn is_counted(&self) -> bool {
        match self {
            Self::Whole(_, distribution) => distribution.is_counted(),
            Self::Quotient(quotients) => quotients.is_counted(),
        }
    }
}

impl Answer {
    /// The answer to a question of one part.
    pub(crate) fn of(question: String, subject: Subject, better: Option<Better>, of: Distribution) -> Self {
        let statistic = if matches!(subject, Subject::Mean { .. }) { Statistic::Mean } else { Statistic::Chance };
        Self { question, better, subject, parts: vec![Part::of(statistic, of)], combination: Combination::Part(0) }
    }

    /// The answer to an aim, which is known without any distribution.
    pub(crate) fn known(question: &Question, value: f64) -> Self {
        let is_a_chance = question.combination == Combination::Part(0) && question.parts[0].0 == Statistic::Chance;
        let (parts, combination) = if is_a_chance {
            let either = Distribution::new([(0, 1.0 - value), (1, value)].into_iter(), false);
            (vec![Part::of(Statistic::Chance, either)], Combination::Part(0))
        } else {
            (Vec::new(), Combination::Number(value))
        };
        Self {
            question: question.text.clone(),
            better: question.better,
            subject: question.subject.clone(),
            parts,
            combination,
        }
    }

    /// The answer, with a 95% interval; none if it is given a condition that never held, or divides by 0.
    pub fn estimate(&self) -> Option<Estimate> {
        self.estimate_with(Confidence::usual())
    }

    pub(crate) fn estimate_with(&self, confidence: Confidence) -> Option<Estimate> {
        self.work_out(&self.combination, confidence)
    }

    fn work_out(&self, combination: &Combination, confidence: Confidence) -> Option<Estimate> {
        match combination {
            Combination::Part(index) => self.parts[*index].estimate(confidence),
            Combination::Number(number) => Some(Estimate::exact(*number)),
            Combination::Of(how, pair) => {
                self.work_out(&pair[0], confidence)?.combined(*how, self.work_out(&pair[1], confidence)?)
            }
        }
    }

    /// The two figures that it holds against each other, if it is a claim's.
    pub(crate) fn sides(&self) -> Option<[Answer; 2]> {
        let Combination::Of(Arithmetic::Against, pair) = &self.combination else { return None };
        Some(pair.clone().map(|combination| Self { combination, ..self.clone() }))
    }

    /// What kind of figure it is. Any combination is an amount, as a mean is.
    pub(crate) fn statistic(&self) -> Statistic {
        match self.combination {
            Combination::Part(index) if let Part::Whole(statistic, _) = self.parts[index] => statistic,
            _ => Statistic::Mean,
        }
    }

    pub(crate) fn is_chance(&self) -> bool {
        self.statistic() == Statistic::Chance
    }

    pub(crate) fn is_counted(&self) -> bool {
        self.parts.iter().any(Part::is_counted)
    }
}

impl Estimate {
    /// The interval holds all that the two intervals allow, so it is honest however their errors go together.
    pub(crate) fn combined(self, how: Arithmetic, other: Self) -> Option<Self> {
        let value = Some(how.apply(self.value, other.value)).filter(|value| value.is_finite())?;
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| how.apply(a, b)));
        let corners = corners.as_flattened().iter().copied();
        let (low, high) = match how {
            Arithmetic::Divide if other.low <= 0.0 && other.high >= 0.0 => (f64::NEG_INFINITY, f64::INFINITY),
            _ => (corners.clone().fold(value, f64::min), corners.fold(value, f64::max)),
        };
        Some(Self { value, low, high, trials: self.trials.into_iter().chain(other.trials).min() })
    }
}
