//! Chooses which values of a wide number to try: those near the present one, then ever further out, and then whichever
//! lie between two that tell different stories.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::analysis::each;
use crate::problem::Result;

/// All the values this near the present one are tried.
const REACH: i32 = 30;
/// Each step outwards goes this many times as far as the last.
const STRIDE: i64 = 3;

/// How a value that was tried stands with the goal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Standing {
    /// The rules don't allow it.
    Refused,
    /// Its answer is so far above the claim's bound, or if this is negative, below it.
    Misses(f64),
    /// It meets any claim, and scores so much by any aim.
    Meets(Option<f64>),
}

impl Standing {
    /// Higher is nearer to the goal.
    fn merit(self) -> (bool, f64) {
        match self {
            Self::Refused => (false, f64::NEG_INFINITY),
            Self::Misses(by) => (false, -by.abs()),
            Self::Meets(score) => (true, score.unwrap_or(0.0)),
        }
    }

    fn beats(self, other: Self) -> bool {
        let ((meets, merit), (other_meets, other_merit)) = (self.merit(), other.merit());
        meets && !other_meets || meets == other_meets && merit > other_merit + 1e-9
    }

    /// Whether the claim's bound, or the edge of what is allowed, must lie between the two.
    fn is_across_from(self, other: Self) -> bool {
        match (self, other) {
            (Self::Misses(a), Self::Misses(b)) => (a < 0.0) != (b < 0.0),
            _ => std::mem::discriminant(&self) != std::mem::discriminant(&other),
        }
    }
}

pub struct Search {
    pub present: i32,
    pub legal: RangeInclusive<i32>,
    /// Whether to go below 0 only when nothing else will do, as for a number whose range nobody has declared.
    pub shuns_negatives: bool,
}

impl Search {
    pub fn nearby(&self) -> RangeInclusive<i32> {
        let floor = if self.shuns_negatives { self.present.min(0) } else { *self.legal.start() };
        self.present.saturating_sub(REACH).max(floor)..=self.present.saturating_add(REACH).min(*self.legal.end())
    }

    /// Each value tried, in rising order. An error far from the present value only ends the search on that side.
    pub fn run<T: Send>(&self, try_one: impl Fn(i32) -> Result<(Standing, T)> + Sync) -> Result<Vec<T>> {
        let nearby: Vec<i32> = self.nearby().collect();
        let mut tried: BTreeMap<i32, _> = nearby.iter().copied().zip(each(&nearby, |&value| try_one(value))?).collect();
        let (low, high) = (*self.legal.start(), *self.legal.end());
        let floor = if self.shuns_negatives && self.present >= 0 { 0 } else { low };
        for (end, is_last_resort) in [(floor, false), (high, false), (low, true)] {
            while let Some(value) = self.further(&tried, end, is_last_resort) {
                let Ok(found) = try_one(value) else { break };
                tried.insert(value, found);
            }
        }
        let mut faulty = Vec::new();
        while let Some(value) = gaps(&tried).find(|value| !faulty.contains(value)) {
            match try_one(value) {
                Ok(found) => drop(tried.insert(value, found)),
                Err(_) => faulty.push(value),
            }
        }
        Ok(tried.into_values().map(|(_, found)| found).collect())
    }

    /// The next value towards this end, if there is anything to learn out there.
    fn further<T>(&self, tried: &BTreeMap<i32, (Standing, T)>, end: i32, is_last_resort: bool) -> Option<i32> {
        let (edge, (standing, _)) = if end > self.present { tried.last_key_value() } else { tried.first_key_value() }?;
        let standings = || tried.values().map(|(standing, _)| *standing);
        let is_wanted = match standing {
            _ if !standings().any(|standing| standing.merit().0) => true,
            _ if is_last_resort => false,
            Standing::Meets(None) => true,
            _ => standings().filter(|other| !standing.beats(*other)).count() == 1,
        };
        let (from, distance) = (i64::from(self.present), i64::from(*edge) - i64::from(self.present));
        let step = distance.abs().max(REACH.into()) * STRIDE;
        let next = if end > self.present { (from + step).min(end.into()) } else { (from - step).max(end.into()) };
        (is_wanted && (next - from).abs() > distance.abs()).then_some(next as i32)
    }
}

/// The middle of each untried stretch in which the answer changes, or beside which lies the one best value.
fn gaps<T>(tried: &BTreeMap<i32, (Standing, T)>) -> impl Iterator<Item = i32> + use<T> {
    let all: Vec<(i32, Standing)> = tried.iter().map(|(value, (standing, _))| (*value, *standing)).collect();
    let best =
        all.iter().map(|(_, standing)| *standing).reduce(|best, next| if next.beats(best) { next } else { best });
    let is_best = |standing: Standing| best.is_some_and(|best| !best.beats(standing));
    // Two that tie for the best may lie either side of a peak.
    let is_twin_peaked = all.iter().filter(|(_, standing)| is_best(*standing)).count() == 2;
    let middle = |pair: &[(i32, Standing)]| {
        let [(low, a), (high, b)] = *pair else { return None };
        let is_beside_the_best = is_best(a) != is_best(b) || is_best(a) && is_twin_peaked;
        (high.abs_diff(low) > 1 && (a.is_across_from(b) || is_beside_the_best)).then_some(low.midpoint(high))
    };
    all.windows(2).filter_map(middle).collect::<Vec<_>>().into_iter()
}
