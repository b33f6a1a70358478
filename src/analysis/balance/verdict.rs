//! The verdict on one row for one crafter.

use serde::{Deserialize, Serialize};

use super::measured::Measured;
use crate::analysis::statistics::{Confidence, EXACT_SLACK};
use crate::analysis::{Answer, Basis, Difference, Estimate};
use crate::language::Arithmetic;
use crate::problem::Result;

/// What a row comes to at each price in one column, with its other cells as they are.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Pricing {
    /// The column's name.
    pub column: String,
    /// None for a formula.
    pub present: Option<i32>,
    /// The price, between whole numbers, at which the advantage is 0; none if no legal price gives that.
    pub break_even: Option<f64>,
    /// In rising order: the present price, the fair ones and the first unfair one on each side, with their advantages.
    pub curve: Vec<(i32, f64)>,
    /// The prices at which it is fair.
    pub fair: Vec<i32>,
}

/// The chance that noise alone gives a wrong verdict.
const CHANCE_OF_ERROR: f64 = 1e-3;

/// Whether a row is fairly priced.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Its advantage is above the band; or it is no worse on any measure, and better on one.
    TooStrong,
    /// The reverse.
    TooWeak,
    /// No measure differs.
    Even,
    /// It is within the band, and gives something up for what it gains.
    TradeOff,
    /// It or its model can't be run with these inputs, best play can't be found, or the noise leaves it open.
    Unjudged,
}

impl Verdict {
    /// Whether it is neither too strong, too weak nor unjudged.
    pub fn is_fair(self) -> bool {
        matches!(self, Self::Even | Self::TradeOff)
    }
}

/// Why a row has no verdict.
#[derive(Debug, Clone, PartialEq)]
pub enum Doubt {
    /// The rules refuse it, for this reason.
    Refused(String),
    ModelRefused(String),
    /// Best play is too big to find for it or its model, as this says.
    NoBestPlay(String),
    /// Its worth or its model's divides by 0.
    Undefined,
    Noise,
}

/// A number that differs from the model's, and that the worth doesn't read.
#[derive(Debug, Clone)]
pub struct Unpriced {
    pub difference: Difference,
    /// The change as a share of the model's, unless that is 0.
    pub share: Option<f64>,
}

/// What is made of a row beside its model.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judgement {
    /// The model's name.
    pub against: String,
    /// How its odds were found; of several ways, the weakest.
    pub basis: Basis,
    /// Whether it is fair.
    pub verdict: Verdict,
    pub(crate) doubt: Option<Doubt>,
    /// Its worth over its model's, less 1. It is infinite if only the model is worth nothing.
    pub advantage: Option<Estimate>,
    /// One for each measure.
    pub differences: Vec<Difference>,
    pub(crate) unpriced: Vec<Unpriced>,
    /// One for each column that can be its price.
    pub prices: Vec<Pricing>,
    /// If it is fair only beside other homebrew: the book's row that it descends from, and its advantage over that.
    pub(crate) creep: Option<(String, Estimate)>,
}

pub(super) fn advantage(own: &Answer, model: &Answer, confidence: Confidence) -> Option<Estimate> {
    let (own, model) = (own.estimate_with(confidence)?, model.estimate_with(confidence)?);
    if model.value == 0.0 {
        let value = if own.value == 0.0 { 0.0 } else { f64::INFINITY.copysign(own.value) };
        let trials = own.trials.or(model.trials);
        let is_sure = trials.is_none() || own.low > model.high || own.high < model.low;
        let (low, high) = if is_sure { (value, value) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        return Some(Estimate { value, low, high, trials });
    }
    // More is better even where a worth is a loss.
    let sign = Estimate::exact(model.value.signum());
    own.combined(Arithmetic::Divide, model)?
        .combined(Arithmetic::Subtract, Estimate::exact(1.0))?
        .combined(Arithmetic::Multiply, sign)
}

fn differences<'a>(own: &'a [Answer], model: &'a [Answer]) -> impl Iterator<Item = (Difference, &'a Answer)> {
    let confidence = Confidence::erring(CHANCE_OF_ERROR / own.len().max(1) as f64);
    own.iter().filter_map(move |own| {
        let model = model.iter().find(|model| model.subject == own.subject)?;
        Some((Difference::between(own.clone(), model, confidence), model))
    })
}

impl Judgement {
    pub(super) fn unjudged(against: &str, doubt: Doubt) -> Self {
        let (differences, unpriced, prices) = Default::default();
        let (against, verdict, doubt) = (against.to_owned(), Verdict::Unjudged, Some(doubt));
        Self {
            against,
            basis: Basis::Exact,
            verdict,
            doubt,
            advantage: None,
            differences,
            unpriced,
            prices,
            creep: None,
        }
    }

    pub(super) fn of(own: &Result<Measured>, model: &Result<Measured>, against: &str, band: f64) -> Self {
        let (own, model) = match (own, model) {
            (Ok(own), Ok(model)) => (own, model),
            (Err(error), _) | (_, Err(error)) if !error.is_refusal() => {
                return Self::unjudged(against, Doubt::NoBestPlay(error.summary()));
            }
            (Err(refusal), _) => return Self::unjudged(against, Doubt::Refused(refusal.summary())),
            (_, Err(refusal)) => return Self::unjudged(against, Doubt::ModelRefused(refusal.summary())),
        };
        let basis = own.basis.with(model.basis);
        let Some(sure) = advantage(own.worth(), model.worth(), Confidence::erring(CHANCE_OF_ERROR)) else {
            return Self { basis, ..Self::unjudged(against, Doubt::Undefined) };
        };
        let moves: Vec<Difference> = differences(&own.measures, &model.measures).map(|(moved, _)| moved).collect();
        let any = |is_better: bool| moves.iter().any(|moved| moved.is_better() == Some(is_better));
        let band = band + EXACT_SLACK;
        let verdict = match (any(true), any(false)) {
            _ if sure.low > band => Verdict::TooStrong,
            _ if sure.high < -band => Verdict::TooWeak,
            (true, false) => Verdict::TooStrong,
            _ if sure.high > band => Verdict::Unjudged,
            (false, true) => Verdict::TooWeak,
            _ if sure.low < -band => Verdict::Unjudged,
            (false, false) => Verdict::Even,
            (true, true) => Verdict::TradeOff,
        };
        let unpriced = differences(&own.unpriced, &model.unpriced).filter(|(moved, _)| moved.has_moved()).map(
            |(difference, model)| {
                let share = difference.change.zip(model.estimate()).map(|(change, was)| change.value / was.value.abs());
                Unpriced { difference, share: share.filter(|share| share.is_finite()) }
            },
        );
        Self {
            against: against.to_owned(),
            basis,
            verdict,
            doubt: (verdict == Verdict::Unjudged).then_some(Doubt::Noise),
            advantage: advantage(own.worth(), model.worth(), Confidence::usual()),
            differences: moves,
            unpriced: unpriced.collect(),
            prices: Vec::new(),
            creep: None,
        }
    }

    /// Whether it is simulated, and more trials could change it.
    pub(super) fn wants_more_trials(&self) -> bool {
        let is_clear = self.verdict == Verdict::TradeOff || self.is_past_the_band_by_its_worth();
        self.basis != Basis::Exact && !is_clear
    }

    fn is_past_the_band_by_its_worth(&self) -> bool {
        matches!(self.verdict, Verdict::TooStrong | Verdict::TooWeak)
            && self.differences.last().is_some_and(Difference::has_moved)
    }

    /// Whether a gate lets it by.
    pub fn passes(&self) -> bool {
        !matches!(self.verdict, Verdict::TooStrong | Verdict::Unjudged) && self.creep.is_none()
    }
}
