//! The odds of one cell.

use crate::analysis::{Answer, Distribution, Estimate};
use crate::procedure::{Played, SHORT, SUCCESSES, Series, Sheet, Subject};
use crate::terms::{Better, Kind, Metric, Outcome, Risk, Role};

/// How odds were found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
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

/// How a series falls short, for any reason.
const TOO_LITTLE: Outcome =
    Outcome::new("too_little_made", Kind::Failure, "The series runs out, or is stopped, with too few successes.");

/// One outcome and its chance.
#[derive(Debug, Clone)]
#[non_exhaustive]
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
#[non_exhaustive]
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
        self.mean(&self.all, false)
    }

    /// The question of its mean over the trials that reports show.
    pub(crate) fn mean_shown(&self) -> Answer {
        self.mean(self.shown(), self.given_success.is_some())
    }

    fn mean(&self, of: &Distribution, if_it_works: bool) -> Answer {
        let name = self.metric.name.to_string();
        let question = format!("mean({name}{})", if if_it_works { " given success" } else { "" });
        Answer::of(question, Subject::Mean { name, if_it_works }, self.metric.better, of.clone())
    }

    /// The question of how often it is not 0.
    pub(crate) fn chance_of_any(&self) -> Answer {
        let name = self.metric.name.to_string();
        Answer::of(
            format!("P({name})"),
            Subject::Any(name),
            self.metric.better,
            self.all.of_whether(|value| value != 0),
        )
    }
}

/// The joint distribution of potency and drain, binned for a heat map.
#[derive(Debug, Clone)]
pub struct Pairs {
    pub potency: Vec<crate::analysis::Bin>,
    pub drain: Vec<crate::analysis::Bin>,
    /// By drain, then by potency.
    pub chances: Vec<Vec<Estimate>>,
}

/// Everything found about one attempt, or one series.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Odds {
    /// How they were found.
    pub basis: Basis,
    /// How any decisions were made.
    pub played: Option<Played>,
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
    pub(crate) series: Option<Series>,
    /// Of the outcomes' positions in `outcomes`.
    pub(super) endings: Distribution,
}

impl Odds {
    /// The chance of success.
    pub fn success(&self) -> Estimate {
        match self.outcomes[1..].iter().any(|odds| odds.outcome.kind == Kind::Success) {
            true => self.chance_of_kind(Kind::Success).estimate().unwrap_or(self.outcomes[0].chance),
            false => self.outcomes[0].chance,
        }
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

    /// Whether they are by habit only because best play is too big to find.
    pub(crate) fn stands_in_for_best_play(&self) -> bool {
        self.played.as_ref().is_some_and(|played| played.is_too_big)
    }

    pub(crate) fn roles(&self) -> impl Iterator<Item = &MetricOdds> {
        Role::ALL.into_iter().filter_map(|role| self.role(role))
    }

    /// The working items that a series makes, if it has no goal to be judged by.
    pub(crate) fn items_made(&self) -> Option<&MetricOdds> {
        self.series.as_ref().filter(|series| series.goal.is_none()).and(self.metric(&SUCCESSES.name))
    }

    pub(crate) fn share_of(&self, kind: Kind) -> f64 {
        self.outcomes.iter().filter(|odds| odds.outcome.kind == kind).map(|odds| odds.chance.value).sum::<f64>() + 0.0
    }

    /// The chance of a disaster; in a series, of its likeliest harm at any point.
    pub(crate) fn disaster(&self) -> f64 {
        self.risks()
            .filter_map(|each| each.chance_of_any().estimate())
            .map(|chance| chance.value)
            .fold(self.share_of(Kind::Disaster), f64::max)
    }

    /// The hours by the clock that each working item takes in the long run, failed tries included.
    pub(crate) fn hours_to_an_item(&self) -> Option<f64> {
        let time = self.role(Role::Time)?;
        Some(time.all.mean()?.value * time.metric.clock?.minutes() / 60.0 / self.success().value)
            .filter(|hours| hours.is_normal() && *hours > 0.0)
    }

    /// The same odds, once it is known that the one outcome seen is the only one there can be.
    pub(super) fn with_a_certain_outcome(mut self) -> Self {
        for odds in &mut self.outcomes {
            (odds.chance, odds.is_possible) = (Estimate::exact(odds.chance.value), odds.chance.value > 0.0);
        }
        Self { endings: self.endings.certain(), ..self }
    }

    /// The figure to lead with.
    pub(crate) fn headline(&self) -> Answer {
        self.items_made().map_or_else(|| self.chance_of_kind(Kind::Success), MetricOdds::mean_of_all)
    }

    /// The harms that a series can do, however it ends.
    pub(crate) fn risks(&self) -> impl Iterator<Item = &MetricOdds> {
        let is_risk = |each: &&MetricOdds| each.metric.risk.is_some() && each.all.only_value() != Some(0);
        self.metrics.iter().filter(|_| self.series.is_some()).filter(is_risk)
    }

    /// The ways to end that can happen, besides plain success, the likeliest first.
    ///
    /// A collapse has one figure, which is its risk. So the trials that it stops short are counted here with the others
    /// that fall short.
    pub(crate) fn failures(&self) -> Vec<OutcomeOdds> {
        let mut failures: Vec<OutcomeOdds> =
            self.outcomes[1..].iter().filter(|odds| odds.is_possible).cloned().collect();
        if failures.iter().any(|odds| self.is_collapse(&odds.outcome)) {
            let falls_short = |outcome: &Outcome| self.is_collapse(outcome) || outcome.name == SHORT.name;
            failures.retain(|odds| !falls_short(&odds.outcome));
            let chance = self.chance_of(&TOO_LITTLE.name, falls_short).estimate();
            failures.extend(chance.map(|chance| OutcomeOdds { outcome: TOO_LITTLE, chance, is_possible: true }));
        }
        failures.sort_by(|a, b| b.chance.value.total_cmp(&a.chance.value));
        failures
    }

    /// Whether it is the ending of a series that a collapse has stopped.
    fn is_collapse(&self, outcome: &Outcome) -> bool {
        let risk = self.metric(&outcome.name).and_then(|each| each.metric.risk);
        self.series.is_some() && risk == Some(Risk::StopsSeries)
    }

    fn chance_of(&self, name: &str, test: impl Fn(&Outcome) -> bool) -> Answer {
        let distribution = self.endings.of_whether(|index| test(&self.outcomes[index as usize].outcome));
        let is_settled = self.outcomes.iter().filter(|odds| odds.is_possible).all(|odds| !test(&odds.outcome));
        let distribution = if is_settled { distribution.certain() } else { distribution };
        let question = if self.metric(name).is_some() { format!("P(outcome.{name})") } else { format!("P({name})") };
        let is_success = self.outcomes.iter().any(|odds| test(&odds.outcome) && odds.outcome.kind == Kind::Success);
        let better = if is_success { Better::More } else { Better::Less };
        Answer::of(question, Subject::Ending(name.to_owned()), Some(better), distribution)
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
