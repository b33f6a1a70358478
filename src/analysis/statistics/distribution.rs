//! The distribution of one whole number, and the figures read from it.

use std::sync::Arc;

use super::estimate::{Confidence, EXACT_SLACK, Estimate, WELL_SEEN};
use crate::language::Statistic;
use crate::program::passes::Range;

/// How likely each value of a number is. It is empty if it is given a condition that never held.
#[derive(Debug, Clone, PartialEq)]
pub struct Distribution {
    /// In rising order, each with a chance or a count of trials.
    weights: Arc<[(i32, f64)]>,
    total: f64,
    /// The weighted sum of the values, and that of their squared distances from the mean.
    sums: [f64; 2],
    /// Whether runs of values have been lumped together.
    is_outline: bool,
    is_counted: bool,
    unseen: Unseen,
}

/// What the rules allow of a number, whatever the trials have shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Unseen {
    pub range: Range,
    /// The most that one stroke of luck could move it.
    pub swing: f64,
}

/// A run of values that are shown as one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bin {
    pub low: i32,
    pub high: i32,
    /// Whether it takes in a long thin tail below, or above.
    pub tails: (bool, bool),
    pub chance: Estimate,
}

impl Distribution {
    /// Takes values in rising order, in which one may repeat.
    pub(crate) fn new(values: impl Iterator<Item = (i32, f64)>, is_counted: bool) -> Self {
        let mut weights: Vec<(i32, f64)> = Vec::new();
        for (value, weight) in values.filter(|(_, weight)| *weight > 0.0) {
            match weights.last_mut() {
                Some((last, sum)) if *last == value => *sum += weight,
                _ => weights.push((value, weight)),
            }
        }
        let sum_of =
            |term: &dyn Fn(f64) -> f64| weights.iter().map(|&(value, weight)| term(value.into()) * weight).sum();
        let (total, sum): (f64, f64) = (sum_of(&|_| 1.0), sum_of(&|value| value));
        let mean = if let [(only, _)] = weights[..] { only.into() } else { sum / total };
        Self {
            total,
            sums: [sum, sum_of(&|value| (value - mean) * (value - mean))],
            weights: weights.into(),
            is_outline: false,
            is_counted,
            unseen: Unseen { range: Range::ANY, swing: 0.0 },
        }
    }

    pub(crate) fn allowing_for(self, unseen: Unseen) -> Self {
        Self { unseen, ..self }
    }

    /// How many values it has.
    pub(crate) fn size(&self) -> usize {
        self.weights.len()
    }

    /// Keeps only what gives the same mean, deviation, chance of not being 0 and percentiles at these shares, each with
    /// the same interval.
    pub(crate) fn outline(&mut self, shares: &[f64]) {
        // Wider than any interval that is asked for.
        const DEVIATIONS: f64 = 7.0;
        let (total, is_counted, mut so_far) = (self.total, self.is_counted, 0.0);
        let reach = |share: f64| match is_counted {
            true => DEVIATIONS * (total * share * (1.0 - share)).sqrt() + WELL_SEEN + 2.0,
            false => 2.0 * EXACT_SLACK * total,
        };
        let (mut kept, mut is_lumping) = (Vec::<(i32, f64)>::new(), false);
        for (at, &(value, weight)) in self.weights.iter().enumerate() {
            let before = so_far;
            so_far += weight;
            let is_near = |&share: &f64| (before - reach(share)..=so_far + reach(share)).contains(&(share * total));
            let is_end = at == 0 || at + 1 == self.weights.len() || is_counted && [0.0, 1.0].iter().any(is_near);
            let is_needed = is_end || value == 0 || shares.iter().any(is_near);
            match kept.last_mut().filter(|_| is_lumping && !is_needed) {
                Some(lump) => *lump = (value, lump.1 + weight),
                None => kept.push((value, weight)),
            }
            is_lumping = !is_needed;
        }
        (self.weights, self.is_outline) = (kept.into(), true);
    }

    /// Every value, which an outline no longer has.
    fn whole(&self) -> &[(i32, f64)] {
        debug_assert!(!self.is_outline);
        &self.weights
    }

    /// The distribution of 1 where a value passes the test, and 0 elsewhere.
    pub(crate) fn of_whether(&self, test: impl Fn(i32) -> bool) -> Self {
        let weight = |wanted: bool| {
            self.weights.iter().filter(|(value, _)| test(*value) == wanted).map(|(_, weight)| weight).sum()
        };
        Self::new([(0, weight(false)), (1, weight(true))].into_iter(), self.is_counted)
    }

    /// The same values, known to be the only ones possible.
    pub(crate) fn certain(self) -> Self {
        Self { is_counted: false, ..self }
    }

    pub(super) fn is_counted(&self) -> bool {
        self.is_counted
    }

    /// Whether there are no trials to read it from.
    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// Its one value, if it has only one.
    pub fn only_value(&self) -> Option<i32> {
        if let [(value, _)] = self.weights[..] { Some(value) } else { None }
    }

    /// `rest` is the weight of everything else, so that a near certainty is never rounded up to 1.
    fn share(&self, weight: f64, rest: f64, confidence: Confidence) -> Estimate {
        match self.is_counted {
            true => Estimate::wilson(weight, self.total, confidence),
            false if rest > 0.0 => Estimate::exact((weight / self.total).min(1f64.next_down())),
            false => Estimate::exact(1.0),
        }
    }

    /// Each value that came up, in rising order, with its chance.
    pub fn chances(&self) -> impl Iterator<Item = (i32, Estimate)> {
        let rest = (self.weights.len() as f64 - 1.0).max(0.0);
        self.whole().iter().map(move |&(value, weight)| (value, self.share(weight, rest, Confidence::usual())))
    }

    /// Each value that came up, in rising order, with the chance of at least that.
    pub fn at_least(&self) -> Vec<(i32, Estimate)> {
        let mut above = 0.0;
        let from_the_top = self.whole().iter().enumerate().rev().map(|(below, &(value, weight))| {
            above += weight;
            (value, self.share(above, below as f64, Confidence::usual()))
        });
        let mut chances: Vec<_> = from_the_top.collect();
        chances.reverse();
        chances
    }

    /// The chance of a value that passes the test, with a 95% interval.
    pub fn chance(&self, test: impl Fn(i32) -> bool) -> Option<Estimate> {
        debug_assert!(!self.is_outline);
        self.of_whether(test).estimate(Statistic::Chance, Confidence::usual())
    }

    /// The mean, with a 95% interval.
    pub fn mean(&self) -> Option<Estimate> {
        self.estimate(Statistic::Mean, Confidence::usual())
    }

    /// The least value that at least this share of trials don't exceed, with a 95% interval.
    pub fn percentile(&self, share: f64) -> Option<Estimate> {
        self.estimate(Statistic::Percentile(share), Confidence::usual())
    }

    /// The standard deviation.
    pub fn deviation(&self) -> Option<f64> {
        let freedom = self.total - if self.is_counted { 1.0 } else { 0.0 };
        (freedom > 0.0).then(|| (self.sums[1] / freedom).sqrt())
    }

    fn average(&self) -> Option<f64> {
        self.only_value().map(f64::from).or_else(|| (!self.is_empty()).then(|| self.sums[0] / self.total))
    }

    /// The value at which the weight so far reaches `weight`.
    fn value_at(&self, weight: f64) -> Option<i32> {
        let mut so_far = 0.0;
        let reaches = |(_, own): &&(i32, f64)| {
            so_far += own;
            so_far >= weight - EXACT_SLACK * self.total
        };
        self.weights.iter().find(reaches).map(|(value, _)| *value)
    }

    pub(super) fn estimate(&self, statistic: Statistic, confidence: Confidence) -> Option<Estimate> {
        let trials = self.is_counted.then_some(self.total as u64);
        match statistic {
            _ if self.is_empty() => None,
            Statistic::Chance => {
                let weight = |holds: bool| {
                    self.weights
                        .iter()
                        .filter(|(value, _)| (*value != 0) == holds)
                        .map(|(_, weight)| weight)
                        .fold(0.0, |a, b| a + b)
                };
                Some(self.share(weight(true), weight(false), confidence))
            }
            Statistic::Mean | Statistic::MeanOfQuotient if self.is_counted => self.simulated_mean(confidence),
            Statistic::Mean | Statistic::MeanOfQuotient => self.average().map(Estimate::exact),
            Statistic::Percentile(share) => {
                let value = f64::from(self.value_at(share * self.total)?);
                if !self.is_counted {
                    return Some(Estimate::exact(value));
                }
                // The order statistics whose ranks bracket the percentile's.
                let reach = confidence.0 * (self.total * share * (1.0 - share)).sqrt();
                let (low, high) = ((share * self.total - reach).floor(), (share * self.total + reach).ceil() + 1.0);
                let low = self.value_at(low).filter(|_| low >= 1.0).map_or(f64::NEG_INFINITY, f64::from);
                Some(Estimate { value, low, high: self.value_at(high).map_or(f64::INFINITY, f64::from), trials })
            }
        }
    }

    fn simulated_mean(&self, confidence: Confidence) -> Option<Estimate> {
        let Unseen { range, swing } = self.unseen;
        let few = WELL_SEEN.min(self.total / 2.0);
        let beyond = |well_seen: Option<i32>, furthest: i32, sure: i32| {
            let from = |end: i32| f64::from(end.abs_diff(well_seen.unwrap_or(end)));
            swing.max(1.0).min(from(sure)).max(from(furthest))
        };
        let below = beyond(self.value_at(few), self.weights.first()?.0, range.low);
        let above = beyond(self.value_at(self.total - few), self.weights.last()?.0, range.high);
        Some(Estimate::simulated_mean(self.average()?, self.deviation(), self.total, [below, above], confidence))
    }

    /// The mean of the trials between each two of these shares, when they are put in order.
    pub(crate) fn slices(&self, shares: &[f64]) -> Vec<f64> {
        let slice = |ends: &[f64]| {
            let (from, to, mut so_far) = (ends[0] * self.total, ends[1] * self.total, 0.0);
            let part = |&(value, weight): &(i32, f64)| {
                let start = so_far;
                so_far += weight;
                f64::from(value) * (so_far.min(to) - start.max(from)).max(0.0)
            };
            self.whole().iter().map(part).sum::<f64>() / (to - from)
        };
        shares.windows(2).map(slice).collect()
    }

    /// How far noise may have moved the values on average, at 95%; 0 if they are exact.
    pub(crate) fn blur(&self) -> f64 {
        let mut so_far = 0.0;
        let step = |pair: &[(i32, f64)]| {
            so_far += pair[0].1 / self.total;
            f64::from(pair[1].0.abs_diff(pair[0].0)) * (so_far * (1.0 - so_far).max(0.0) / self.total).sqrt()
        };
        let seen = self.weights.windows(2).map(step).sum::<f64>() * Confidence::usual().0;
        self.mean().filter(|_| self.is_counted).map_or(0.0, |mean| seen + mean.margin())
    }

    /// At most `most` bins that hold every value. Tails of less than `thin` are gathered into the end bins.
    pub(crate) fn bins(&self, most: usize, thin: f64) -> Vec<Bin> {
        let (Some(&(least, _)), Some(&(greatest, _))) = (self.weights.first(), self.weights.last()) else {
            return Vec::new();
        };
        let bin = |low: i32, high: i32, tails| {
            Some(Bin { low, high, tails, chance: self.chance(|value| (low..=high).contains(&value))? })
        };
        if self.weights.len() <= most {
            return self
                .chances()
                .map(|(value, chance)| Bin { low: value, high: value, tails: (false, false), chance })
                .collect();
        }
        let core = |thin: f64| {
            let (low, high) = (
                self.value_at(thin * self.total).unwrap_or(least),
                self.value_at((1.0 - thin) * self.total).unwrap_or(greatest),
            );
            self.weights
                .iter()
                .map(|(value, _)| *value)
                .filter(|value| (low..=high).contains(value))
                .collect::<Vec<_>>()
        };
        // One value a bin is clearest, and is worth somewhat thicker tails.
        let singles = [thin / 100.0, thin / 10.0, thin, thin * 2.0, thin * 4.0]
            .map(core)
            .into_iter()
            .find(|values| values.len() <= most);
        let mut spans: Vec<(i32, i32)> = match singles {
            Some(values) => values.into_iter().map(|value| (value, value)).collect(),
            None => even_spans(&core(thin), most),
        };
        let (first, last) = (spans[0], spans[spans.len() - 1]);
        spans[0].0 = least;
        spans.last_mut().into_iter().for_each(|span| span.1 = greatest);
        let tails = |&(low, high): &(i32, i32)| (low < first.0, high > last.1);
        spans.iter().filter_map(|span| bin(span.0, span.1, tails(span))).collect()
    }
}

/// Spans of one round width that cover some values, which are in rising order.
fn even_spans(values: &[i32], most: usize) -> Vec<(i32, i32)> {
    let (low, high) = (i64::from(values[0]), i64::from(values[values.len() - 1]));
    let widths = (0..11).flat_map(|power| [1, 2, 3, 5].map(|digit| digit * 10_i64.pow(power)));
    let fits = |width: &i64| high.div_euclid(*width) - low.div_euclid(*width) < most as i64;
    let width = widths.into_iter().find(fits).unwrap_or(1 << 33);
    let span = |step: i64| ((step * width).max(low) as i32, ((step + 1) * width - 1).min(high) as i32);
    (low.div_euclid(width)..=high.div_euclid(width)).map(span).collect()
}
