//! The weights of one total's values, side by side, so that adding to the total moves them all at once.

use crate::engine::vector::Vectors;
use crate::program::common_step;

/// Two spreads are not joined across a gap of more values than this, and than they hold.
const WIDEST_GAP: usize = 1 << 14;

pub struct Spread {
    pub low: i32,
    /// From each value to the next; 0 while there is only one.
    step: u32,
    weights: Vec<f64>,
}

/// A spread, moved to start at `low` and scaled by a chance.
#[derive(Clone, Copy)]
pub struct Moved<'a> {
    pub low: i32,
    step: u32,
    weights: &'a [f64],
    chance: f64,
}

impl<'a> Moved<'a> {
    pub fn one(value: i32, weight: f64) -> Self {
        Self { low: value, step: 0, weights: &[1.0], chance: weight }
    }

    pub fn of(spread: &'a Spread, low: i32, chance: f64) -> Self {
        Self { low, step: spread.step, weights: &spread.weights, chance }
    }

    pub fn high(self) -> i64 {
        i64::from(self.low) + i64::from(self.step) * (self.weights.len() as i64 - 1)
    }
}

impl Spread {
    pub fn new(from: Moved) -> Self {
        Self {
            low: from.low,
            step: from.step,
            weights: from.weights.iter().map(|weight| weight * from.chance).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// Each value that has any weight.
    pub fn entries(&self) -> impl Iterator<Item = (i32, f64)> {
        let value = |at: u32| self.low.wrapping_add_unsigned(at * self.step);
        (0..).zip(&self.weights).filter(|(_, weight)| **weight > 0.0).map(move |(at, &weight)| (value(at), weight))
    }

    /// Takes in more weight, unless that lies too far off.
    #[inline]
    pub fn add(&mut self, more: Moved, vectors: Vectors) -> bool {
        let own = Moved::of(self, self.low, 1.0);
        let (low, high) = (own.low.min(more.low), own.high().max(more.high()));
        let step = common_step(common_step(own.low.abs_diff(more.low), more.step), own.step);
        let position = |value: i64| ((value - i64::from(low)) as u32 / step.max(1)) as usize;
        let length = position(high) + 1;
        if length > WIDEST_GAP + 2 * (own.weights.len() + more.weights.len()) {
            return false;
        }
        if (low, step) != (own.low, own.step) {
            let mut weights = vec![0.0; length];
            pour(own, step, &mut weights[position(own.low.into())..], vectors);
            *self = Self { low, step, weights };
        }
        self.weights.resize(length, 0.0);
        pour(more, step, &mut self.weights[position(more.low.into())..], vectors);
        true
    }

    /// Drops the values at either end that weigh less than this.
    pub fn trim(&mut self, negligible: f64) {
        let matters = |weight: &f64| *weight >= negligible;
        let (Some(first), Some(last)) = (self.weights.iter().position(matters), self.weights.iter().rposition(matters))
        else {
            return;
        };
        self.weights.truncate(last + 1);
        self.weights.drain(..first);
        self.low = self.low.wrapping_add_unsigned(first as u32 * self.step);
    }
}

/// Adds weights to those of values that are `step` apart.
#[inline]
fn pour(from: Moved, step: u32, to: &mut [f64], vectors: Vectors) {
    if from.step == step {
        vectors.run(
            #[inline(always)]
            || to.iter_mut().zip(from.weights).for_each(|(to, weight)| *to += weight * from.chance),
        );
    } else {
        let places = to.iter_mut().step_by((from.step / step).max(1) as usize);
        places.zip(from.weights).for_each(|(to, weight)| *to += weight * from.chance);
    }
}
