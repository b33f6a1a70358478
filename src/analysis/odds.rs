//! The odds of one cell.

use super::estimate::Confidence;
use super::{Distribution, Estimate};
use crate::procedure::language::Statistic;
use crate::procedure::{Kind, Metric, Outcome, Role, Sheet};

/// How odds were found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// Solved, with under 1e-15 left out.
    Exact,
    /// Simulated.
    Simulated {
        /// The trials played.
        trials: u64,
        /// The seed that they came from.
        seed: u64,
    },
}

impl Basis {
    /// `exact` or `simulate`.
    pub fn method(self) -> &'static str {
        if self == Self::Exact { "exact" } else { "simulate" }
    }

    /// The trials played, if any were.
    pub fn trials(self) -> Option<u64> {
        match self {
            Self::Exact => None,
            Self::Simulated { trials, .. } => Some(trials),
        }
    }

    /// The basis of a whole that has these two parts: the weaker of them.
    pub(crate) fn with(self, other: Self) -> Self {
        let strength = |basis: &Self| basis.trials().unwrap_or(u64::MAX);
        std::cmp::min_by_key(self, other, strength)
    }
}

/// One outcome and its chance.
#[derive(Debug, Clone)]
pub struct OutcomeOdds {
    /// Which it is.
    pub outcome: Outcome,
    /// How often it comes up.
    pub chance: Estimate,
    /// False if these inputs are known to rule it out.
    pub is_possible: bool,
}

/// One metric and its distribution.
#[derive(Debug, Clone)]
pub struct MetricOdds {
    /// Which it is.
    pub metric: Metric,
    /// Over all trials.
    pub all: Distribution,
    /// Over the successful trials, for a potency or a duration.
    pub given_success: Option<Distribution>,
}

impl MetricOdds {
    /// The distribution that reports show.
    pub fn shown(&self) -> &Distribution {
        self.given_success.as_ref().unwrap_or(&self.all)
    }

    /// The question of its mean over all trials.
    pub(crate) fn mean_of_all(&self) -> Answer {
        let (question, is_unwanted) = (format!("mean({})", self.metric.name), self.metric.spent);
        Answer { question, statistic: Statistic::Mean, distribution: self.all.clone(), is_unwanted }
    }

    /// The question of its mean over the trials that reports show.
    pub(crate) fn mean_shown(&self) -> Answer {
        let Some(distribution) = self.given_success.clone() else { return self.mean_of_all() };
        Answer { question: format!("mean({} given success)", self.metric.name), distribution, ..self.mean_of_all() }
    }
}

/// A question and its answer.
#[derive(Debug, Clone)]
pub struct Answer {
    /// As it was asked.
    pub question: String,
    pub(crate) statistic: Statistic,
    /// Whether a crafter would rather it were lower.
    pub(crate) is_unwanted: bool,
    pub(super) distribution: Distribution,
}

impl Answer {
    /// The answer, with a 95% interval; none if it is given a condition that never held.
    pub fn estimate(&self) -> Option<Estimate> {
        self.estimate_with(Confidence::usual())
    }

    pub(super) fn estimate_with(&self, confidence: Confidence) -> Option<Estimate> {
        self.distribution.estimate(self.statistic, confidence)
    }
}

/// The joint distribution of potency and drain, binned for a heat map.
#[derive(Debug, Clone)]
pub struct Pairs {
    pub potency: Vec<super::Bin>,
    pub drain: Vec<super::Bin>,
    /// By drain, then by potency.
    pub chances: Vec<Vec<Estimate>>,
}

/// Everything found about one attempt, or one series.
#[derive(Debug, Clone)]
pub struct Odds {
    /// How they were found.
    pub basis: Basis,
    /// The figures known before any die is rolled.
    pub sheet: Sheet,
    /// Each way that it can end, success first.
    pub outcomes: Vec<OutcomeOdds>,
    /// Each metric, in the game's order.
    pub metrics: Vec<MetricOdds>,
    /// The questions asked, in order.
    pub answers: Vec<Answer>,
    /// The work taken, which needs no clock: the solver's transitions, or the length of the simulator's code.
    pub work: u64,
    pub(crate) pairs: Option<Pairs>,
    /// Of the outcomes' positions in `outcomes`.
    pub(super) endings: Distribution,
}

impl Odds {
    /// The chance of success.
    pub fn success(&self) -> Estimate {
        self.outcomes[0].chance
    }

    /// The chance of the outcome of this name.
    pub fn outcome(&self, name: &str) -> Option<Estimate> {
        self.outcomes.iter().find(|odds| odds.outcome.name == name).map(|odds| odds.chance)
    }

    /// The metric of this name.
    pub fn metric(&self, name: &str) -> Option<&MetricOdds> {
        self.metrics.iter().find(|odds| odds.metric.name == name)
    }

    /// The metric in this role.
    pub fn role(&self, role: Role) -> Option<&MetricOdds> {
        self.metrics.iter().find(|odds| odds.metric.role == Some(role))
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = &MetricOdds> {
        Role::ALL.into_iter().filter_map(|role| self.role(role))
    }

    /// The ways to fail that can happen, the likeliest first.
    pub(crate) fn failures(&self) -> Vec<&OutcomeOdds> {
        let mut failures: Vec<_> = self.outcomes[1..].iter().filter(|odds| odds.is_possible).collect();
        failures.sort_by(|a, b| b.chance.value.total_cmp(&a.chance.value));
        failures
    }

    fn chance_of(&self, name: &str, test: impl Fn(&Outcome) -> bool) -> Answer {
        let distribution = self.endings.of_whether(|index| test(&self.outcomes[index as usize].outcome));
        let is_settled = self.outcomes.iter().filter(|odds| odds.is_possible).all(|odds| !test(&odds.outcome));
        let distribution = if is_settled { distribution.certain() } else { distribution };
        Answer {
            question: format!("P({name})"),
            statistic: Statistic::Chance,
            distribution,
            is_unwanted: name != "success",
        }
    }

    /// The question of how often it ends in an outcome of this kind.
    pub(crate) fn chance_of_kind(&self, kind: Kind) -> Answer {
        self.chance_of(kind.name(), |outcome| outcome.kind == kind)
    }

    /// The question of how often it ends in the outcome of this name, which it need not have.
    pub(crate) fn chance_of_outcome(&self, name: &str) -> Answer {
        self.chance_of(name, |outcome| outcome.name == name)
    }
}
