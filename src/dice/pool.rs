//! The chances of a whole roll, from the chances of one of its dice.

use std::collections::BTreeMap;

use super::{Dice, DiceError, Keep, NEGLIGIBLE, Part, Reading};
use crate::limits;

/// The chances of a run of consecutive totals.
#[derive(Clone, Default)]
struct Band {
    first: i32,
    chances: Vec<f64>,
}

impl Band {
    /// Adds `other`, moved up by `shift` and scaled by `weight`.
    fn add(&mut self, other: &Band, shift: i32, weight: f64) {
        let first = other.first + shift;
        if self.chances.is_empty() {
            self.first = first;
        } else if first < self.first {
            self.chances.splice(0..0, std::iter::repeat_n(0.0, (self.first - first) as usize));
            self.first = first;
        }
        let start = (first - self.first) as usize;
        self.chances.resize(self.chances.len().max(start + other.chances.len()), 0.0);
        for (sum, chance) in self.chances[start..].iter_mut().zip(&other.chances) {
            *sum += chance * weight;
        }
    }

    fn trim(&mut self) {
        let counts = |chance: &f64| *chance > NEGLIGIBLE;
        self.chances.truncate(self.chances.iter().rposition(counts).map_or(0, |last| last + 1));
        let start = self.chances.iter().position(counts).unwrap_or(0);
        self.chances.drain(..start);
        self.first += start as i32;
    }
}

/// The chances of readings: dense over the total, sparse over the ones and misses.
#[derive(Clone, Default)]
struct Spread(BTreeMap<(i32, i32), Band>);

impl Spread {
    fn nothing_thrown() -> Self {
        Self(BTreeMap::from([((0, 0), Band { first: 0, chances: vec![1.0] })]))
    }

    fn add(&mut self, other: &Spread, shift: Reading, weight: f64) {
        for (&(ones, misses), band) in &other.0 {
            self.0.entry((ones + shift.ones, misses + shift.misses)).or_default().add(band, shift.total, weight);
        }
    }

    fn trim(&mut self) {
        self.0.values_mut().for_each(Band::trim);
        self.0.retain(|_, band| !band.chances.is_empty());
    }

    /// The multiplications that adding this to another takes, with an allowance for finding each band.
    fn work(&self) -> u64 {
        self.0.values().map(|band| band.chances.len() as u64 + 60).sum()
    }

    fn readings(&self) -> Vec<(Reading, f64)> {
        let of_band = |(&(ones, misses), band): (&(i32, i32), &Band)| {
            let totals = (band.first..).zip(band.chances.clone()).filter(|(_, chance)| *chance > 0.0);
            totals.map(move |(total, chance)| (Reading { total, ones, misses }, chance))
        };
        self.0.iter().flat_map(of_band).collect()
    }
}

impl Dice {
    /// Each reading of a checked roll with its chance.
    pub(super) fn readings(&self, parts: &[Part]) -> Result<Vec<(Reading, f64)>, DiceError> {
        let spread = match self.keep {
            None => all_dice(&self.one_die(parts), self.count),
            Some(keep) => kept_dice(self.one_die(&[Part::Total, Part::Ones, Part::Misses]), self.count, keep, parts),
        };
        spread.map(|spread| spread.readings()).ok_or(DiceError::TableTooBig(*self))
    }
}

fn all_dice(die: &[(Reading, f64)], count: i32) -> Option<Spread> {
    let mut pool = Spread::nothing_thrown();
    let mut spent = 0;
    for left in (1..=count as u64).rev() {
        // No die costs less than the last, so a hopeless roll is refused early.
        let work = pool.work() * die.len() as u64;
        if spent + work * left > limits::TABLE_WORK {
            return None;
        }
        spent += work;
        let mut next = Spread::default();
        for &(reading, chance) in die {
            next.add(&pool, reading, chance);
        }
        next.trim();
        pool = next;
    }
    Some(pool)
}

/// Deals the dice out to the die's results from the best down, so the first ones dealt are the ones kept.
fn kept_dice(mut die: Vec<(Reading, f64)>, count: i32, keep: Keep, parts: &[Part]) -> Option<Spread> {
    if !keep.highest {
        die.reverse();
    }
    let mut as_bad = 0.0;
    let shares: Vec<f64> = die
        .iter()
        .map(|(_, chance)| {
            as_bad += chance;
            chance / as_bad
        })
        .collect();

    // Entry `n` holds the rolls in which `n` dice are dealt; the last, those with all the kept dice dealt.
    let wanted = keep.count as usize;
    let mut dealt = vec![Spread::default(); wanted + 1];
    dealt[0] = Spread::nothing_thrown();
    let mut spent = 0;
    for (&(reading, _), share) in die.iter().zip(shares).rev() {
        for so_far in (0..wanted).rev() {
            let before = std::mem::take(&mut dealt[so_far]);
            if before.0.is_empty() {
                continue;
            }
            let mut taking = binomial(count as usize - so_far, share);
            spent += 20 * taking.len() as u64;
            let enough: f64 = taking.drain(wanted - so_far..).sum();
            taking.push(enough);
            for (taken, &chance) in taking.iter().enumerate().filter(|(_, chance)| **chance > NEGLIGIBLE) {
                spent += before.work();
                dealt[so_far + taken].add(&before, reading.only(parts).times(taken as i32), chance);
            }
            if spent > limits::TABLE_WORK {
                return None;
            }
        }
        dealt.iter_mut().for_each(Spread::trim);
    }
    dealt.pop()
}

/// The binomial chances of 0 to `tries` successes, worked outwards from the likeliest so that none underflows early.
fn binomial(tries: usize, chance: f64) -> Vec<f64> {
    let likeliest = (((tries + 1) as f64 * chance) as usize).min(tries);
    let mut terms = vec![0.0; tries + 1];
    terms[likeliest] = 1.0;
    for k in likeliest..tries {
        terms[k + 1] = terms[k] * (tries - k) as f64 / (k + 1) as f64 * chance / (1.0 - chance);
    }
    for k in (1..=likeliest).rev() {
        terms[k - 1] = terms[k] * k as f64 / (tries - k + 1) as f64 * (1.0 - chance) / chance;
    }
    let sum: f64 = terms.iter().sum();
    terms.iter().map(|term| term / sum).collect()
}
