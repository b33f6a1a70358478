//! A saved record of results, and how today's have drifted from it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::estimate::Confidence;
use super::{Answer, Estimate, Results};
use crate::problem::{Problem, Result};

const VERSION: u32 = 1;
/// The digits that are saved. They are few enough that the order of a sum never shows in a diff.
const DIGITS: usize = 10;
/// The chance that noise alone fails a comparison, whatever its size.
const CHANCE_OF_ERROR: f64 = 1e-3;

/// An exact figure, or a simulated one between the ends of its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Saved {
    Exact(f64),
    Simulated { value: f64, low: f64, high: f64, trials: u64 },
}

/// The figures of each cell that the rules allow, by its path and label, and then by question.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    craftodds_baseline: u32,
    results: BTreeMap<String, BTreeMap<String, Saved>>,
}

/// A figure that has moved beyond both the tolerance and the noise.
#[derive(Debug, Clone)]
pub struct Drifted {
    pub key: String,
    pub question: String,
    pub is_chance: bool,
    pub was: Estimate,
    /// None if the figure has gone.
    pub now: Option<Estimate>,
    /// How far it moved, on the scale of the tolerance.
    pub size: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Drift {
    /// The results that both have.
    pub compared: Vec<String>,
    /// The largest first.
    pub drifted: Vec<Drifted>,
    pub gone: Vec<String>,
    pub new: Vec<String>,
}

impl Drift {
    pub fn fails(&self) -> bool {
        !self.drifted.is_empty() || !self.gone.is_empty()
    }
}

impl Saved {
    fn of(estimate: Estimate) -> Self {
        let round = |number: f64| format!("{:.*e}", DIGITS - 1, number.clamp(-1e300, 1e300)).parse().unwrap_or(number);
        let Estimate { value, low, high, trials } = estimate;
        trials.map_or(Self::Exact(round(value)), |trials| Self::Simulated {
            value: round(value),
            low: round(low),
            high: round(high),
            trials,
        })
    }

    /// With its interval stretched by a factor.
    fn estimate(self, stretch: f64) -> Estimate {
        match self {
            Self::Exact(value) => Estimate::exact(value),
            Self::Simulated { value, low, high, trials } => Estimate {
                value,
                low: value - (value - low) * stretch,
                high: value + (high - value) * stretch,
                trials: Some(trials),
            },
        }
    }
}

impl Baseline {
    /// Between a result's path and its label in a key.
    pub const SEPARATOR: &str = " | ";

    pub fn of<'a>(results: impl Iterator<Item = &'a Results>) -> Self {
        let mut saved = BTreeMap::new();
        for cell in results.flat_map(|results| &results.cells) {
            let Ok(odds) = &cell.odds else { continue };
            let outcomes = odds
                .outcomes
                .iter()
                .filter(|odds| odds.is_possible)
                .map(|each| odds.chance_of_outcome(&each.outcome.name));
            let answers = outcomes.chain(odds.metrics.iter().map(|metric| metric.mean_of_all()));
            let figure = |answer: Answer| Some((answer.question.clone(), Saved::of(answer.estimate()?)));
            // The order of the keys under [vary] is no part of what a cell is.
            let mut label = cell.label.clone();
            label.varied.sort_by(|a, b| a.0.cmp(&b.0));
            let key = if label == Default::default() {
                cell.path.clone()
            } else {
                format!("{}{}{label}", cell.path, Self::SEPARATOR)
            };
            saved.insert(key, answers.filter_map(figure).collect());
        }
        Self { craftodds_baseline: VERSION, results: saved }
    }

    /// Whether text is, or was before it was damaged, a baseline.
    pub fn is_one(text: &str) -> bool {
        text.contains("\"craftodds_baseline\"")
    }

    pub fn parse(name: &str, text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            craftodds_baseline: u32,
        }
        let unreadable = |error| {
            Problem::new(format!("{name} is not a baseline: {error}")).remedy("save one with `--save-baseline`")
        };
        let version = serde_json::from_str::<Header>(text).map_err(unreadable)?.craftodds_baseline;
        if version != VERSION {
            let problem = Problem::new(format!(
                "{name} is a baseline of format {version}, and this craftodds reads format {VERSION}"
            ));
            return Err(problem.remedy("upgrade craftodds").into());
        }
        Ok(serde_json::from_str(text).map_err(unreadable)?)
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    /// How `now` differs from this. The tolerance is in points for a chance, and a share of the old value (or of 1, if
    /// that is more) for a mean.
    pub fn drift(&self, now: &Self, tolerance: f64) -> Drift {
        let figures: usize = self.results.values().map(BTreeMap::len).sum();
        let stretch = Confidence::erring(CHANCE_OF_ERROR / figures.max(1) as f64).0 / Confidence::usual().0;
        let mut drift = Drift {
            new: now.results.keys().filter(|key| !self.results.contains_key(*key)).cloned().collect(),
            ..Drift::default()
        };
        for (key, old) in &self.results {
            let Some(new) = now.results.get(key) else {
                drift.gone.push(key.clone());
                continue;
            };
            drift.compared.push(key.clone());
            for question in old.keys().chain(new.keys().filter(|question| !old.contains_key(*question))) {
                // An outcome that one side lacks has a chance of 0 there.
                let is_chance = question.starts_with("P(");
                let find = |figures: &BTreeMap<String, Saved>| {
                    figures.get(question).copied().or(is_chance.then_some(Saved::Exact(0.0)))
                };
                let (Some(was), now) = (find(old), find(new)) else { continue };
                let scale = was.estimate(1.0).value.abs().max(1.0);
                let change = now.map(|now| now.estimate(stretch).less(was.estimate(stretch)));
                let size = change.map_or(f64::INFINITY, |change| change.value.abs() / scale);
                if size > tolerance + 2e-9 && change.is_none_or(|change| change.low > 0.0 || change.high < 0.0) {
                    let (key, question, was, now) =
                        (key.clone(), question.clone(), was.estimate(1.0), now.map(|now| now.estimate(1.0)));
                    drift.drifted.push(Drifted { key, question, is_chance, was, now, size });
                }
            }
        }
        drift.drifted.sort_by(|a, b| b.size.total_cmp(&a.size));
        drift
    }
}
