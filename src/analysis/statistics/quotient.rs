//! The mean of one whole number over another.

use super::estimate::{Confidence, WELL_SEEN};
use crate::analysis::Estimate;
use crate::engine::Joint;

/// What is kept of the values of a quotient.
#[derive(Debug, Clone)]
pub struct Quotients {
    /// The chance, or the count, of the trials that it is asked of.
    total: f64,
    mean: f64,
    /// The weighted sum of the squared distances from the mean.
    squares: f64,
    /// How far past the values that have been well seen a rare one might lie, below and above.
    beyond: [f64; 2],
    is_counted: bool,
}

impl Quotients {
    /// Takes each number by its divisor, which is 0 where the question isn't asked. `swing` is the most that one stroke
    /// of luck could move the number.
    pub fn new(joint: &Joint, is_counted: bool, swing: f64) -> Self {
        let asked = joint.iter().filter(|entry| entry.by != 0);
        let mut values: Vec<(f64, f64)> =
            asked.clone().map(|entry| (f64::from(entry.value) / f64::from(entry.by), entry.weight)).collect();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = values.iter().map(|(_, weight)| weight).sum();
        let mean = values.iter().map(|(value, weight)| value * weight).sum::<f64>() / total;
        let squares = values.iter().map(|(value, weight)| (value - mean) * (value - mean) * weight).sum();

        // A divisor that the trials have missed may be as small as 1.
        let largest = asked.map(|entry| f64::from(entry.value).abs()).fold(0.0, f64::max);
        let few = WELL_SEEN.min(total / 2.0);
        let beyond = [rare_reach(values.iter(), few), rare_reach(values.iter().rev(), few)];
        Self { total, mean, squares, beyond: beyond.map(|seen| seen.max(swing).max(largest)), is_counted }
    }

    pub fn is_counted(&self) -> bool {
        self.is_counted
    }

    /// None if the question is asked of no trial.
    pub fn mean(&self, confidence: Confidence) -> Option<Estimate> {
        if self.total <= 0.0 {
            return None;
        } else if !self.is_counted {
            return Some(Estimate::exact(self.mean));
        }
        let deviation = (self.total > 1.0).then(|| (self.squares / (self.total - 1.0)).sqrt());
        Some(Estimate::simulated_mean(self.mean, deviation, self.total, self.beyond, confidence))
    }
}

/// How far the first of these values lies from the one by which so many trials have been passed.
fn rare_reach<'a>(mut values: impl Iterator<Item = &'a (f64, f64)>, trials: f64) -> f64 {
    let Some(&(furthest, mut passed)) = values.next() else { return 0.0 };
    let mut well_seen = furthest;
    for &(value, weight) in values {
        if passed >= trials {
            break;
        }
        well_seen = value;
        passed += weight;
    }
    (furthest - well_seen).abs()
}
