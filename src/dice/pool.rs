//! The chances of a whole roll, from the chances of one of its dice.

use std::collections::BTreeMap;

use super::die::{Die, Throw};
use super::{Dice, DiceError, NEGLIGIBLE, Part, Reading};
use crate::limits;

/// The most totals, possible or not, that a roll may span.
const WIDEST: u64 = 20_000_000;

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

/// Readings with their chances.
type Results = Vec<(Reading, f64)>;

/// The chances of readings: dense over one part that adds up, and sparse over the rest.
#[derive(Clone)]
struct Spread<'a> {
    parts: &'a [Part],
    dense: Option<usize>,
    /// The dense part is 0 in each key.
    bands: BTreeMap<Reading, Band>,
}

impl<'a> Spread<'a> {
    fn empty(parts: &'a [Part]) -> Self {
        let dense = parts.iter().position(|&part| part == Part::Total).or(parts.iter().position(|part| part.adds_up()));
        Self { parts, dense, bands: BTreeMap::new() }
    }

    fn of_no_dice(parts: &'a [Part]) -> Self {
        Self {
            bands: BTreeMap::from([(Reading::of_no_dice(parts), Band { first: 0, chances: vec![1.0] })]),
            ..Self::empty(parts)
        }
    }

    /// Adds the rolls of `other`, each with more dice that give these results.
    fn add(&mut self, other: &Self, results: &[(Reading, f64)], weight: f64) {
        for (reading, chance) in results {
            for (key, band) in &other.bands {
                let mut key = key.with(reading, self.parts);
                let shift = self.dense.map_or(0, |at| std::mem::take(&mut key.0[at]));
                self.bands.entry(key).or_default().add(band, shift, weight * chance);
            }
        }
    }

    fn with_one_more(&self, die: &[(Reading, f64)]) -> Self {
        let mut next = Self::empty(self.parts);
        next.add(self, die, 1.0);
        next.trim();
        next
    }

    fn trim(&mut self) {
        self.bands.values_mut().for_each(Band::trim);
        self.bands.retain(|_, band| !band.chances.is_empty());
    }

    /// The multiplications that adding this to another takes, with an allowance for finding each band.
    fn work(&self) -> u64 {
        let finding = 30 * self.parts.len().pow(2).max(2) as u64;
        self.bands.values().map(|band| band.chances.len() as u64 + finding).sum()
    }

    fn results(&self) -> Results {
        let mut results = Vec::new();
        for (key, band) in &self.bands {
            for (total, &chance) in (band.first..).zip(&band.chances).filter(|(_, chance)| **chance > 0.0) {
                let mut reading = key.clone();
                self.dense.into_iter().for_each(|at| reading.0[at] = total);
                results.push((reading, chance));
            }
        }
        results
    }
}

/// What a die that has been kept, or that needn't be, adds to the roll. None if so many of it would span too much.
fn results_of(endings: Vec<(Throw, f64)>, dice: usize) -> Option<Results> {
    let mut results = BTreeMap::new();
    endings.into_iter().for_each(|(throw, chance)| *results.entry(throw.reading).or_insert(0.0) += chance);
    let largest = results.keys().flat_map(|reading: &Reading| &reading.0).map(|number| number.unsigned_abs()).max();
    (u64::from(largest.unwrap_or(0)) * dice as u64 <= WIDEST).then(|| results.into_iter().collect())
}

impl Dice {
    /// Each reading of a checked roll with its chance.
    pub(super) fn readings(&self, parts: &[Part]) -> Result<Results, DiceError> {
        let (die, then) = self.die(parts);
        let spread = die.endings(die.unthrown()).and_then(|endings| {
            match self.kept().len() == self.count as usize && then.is_none() {
                true => all_dice(&results_of(endings, self.count as usize)?, self.count, parts),
                false => self.kept_dice(endings, then, parts),
            }
        });
        let results = spread.ok_or_else(|| self.too_big())?.results();
        Ok(results.into_iter().map(|(reading, chance)| (reading.finished(parts), chance)).collect())
    }

    /// Deals the dice out to the die's results, from whichever end the kept ones are nearer.
    fn kept_dice<'a>(
        &self,
        mut endings: Vec<(Throw, f64)>,
        then: Option<Die>,
        parts: &'a [Part],
    ) -> Option<Spread<'a>> {
        let (count, mut kept) = (self.count as usize, self.kept());
        if count - kept.start < kept.end {
            endings.reverse();
            kept = count - kept.end..count - kept.start;
        }
        let mut as_far = 0.0;
        let share = |(_, chance): &(Throw, f64)| {
            as_far += chance;
            chance / as_far
        };
        let shares: Vec<f64> = endings.iter().map(share).collect();

        // Entry `n` holds the rolls in which `n` dice are dealt; the last, those with all the kept dice dealt.
        let mut dealt = vec![Spread::empty(parts); kept.end + 1];
        dealt[0] = Spread::of_no_dice(parts);
        let mut spent = 0;
        for ((throw, _), share) in endings.into_iter().zip(shares).rev() {
            let mut several = Several::new(throw, then, parts, kept.len())?;
            for so_far in (0..kept.end).rev() {
                let before = std::mem::replace(&mut dealt[so_far], Spread::empty(parts));
                if before.bands.is_empty() {
                    continue;
                }
                let mut taking = binomial(count - so_far, share);
                spent += 20 * taking.len() as u64;
                let enough: f64 = taking.drain(kept.end - so_far..).sum();
                taking.push(enough);
                for (taken, &chance) in taking.iter().enumerate().filter(|(_, chance)| **chance > NEGLIGIBLE) {
                    let results = several.of((so_far + taken).saturating_sub(so_far.max(kept.start)), &mut spent)?;
                    spent += before.work() * results.len() as u64;
                    if spent > limits::TABLE_WORK {
                        return None;
                    }
                    dealt[so_far + taken].add(&before, results, chance);
                }
            }
            dealt.iter_mut().for_each(Spread::trim);
        }
        dealt.pop()
    }
}

fn all_dice<'a>(die: &[(Reading, f64)], count: i32, parts: &'a [Part]) -> Option<Spread<'a>> {
    let (mut pool, mut spent) = (Spread::of_no_dice(parts), 0);
    for left in (1..=count as u64).rev() {
        // No die costs less than the last, so a hopeless roll is refused early.
        let work = pool.work() * die.len() as u64;
        if spent + work * left > limits::TABLE_WORK {
            return None;
        }
        spent += work;
        pool = pool.with_one_more(die);
    }
    Some(pool)
}

/// What any number of kept dice that came out alike add to the roll.
struct Several<'a> {
    one: Results,
    most_so_far: Spread<'a>,
    by_number: Vec<Results>,
}

impl<'a> Several<'a> {
    fn new(throw: Throw, then: Option<Die>, parts: &'a [Part], most: usize) -> Option<Self> {
        let endings = match then {
            Some(then) => {
                let mut next = then.unthrown();
                then.see(&mut next, throw.sum);
                then.endings(next)?
            }
            None => vec![(throw, 1.0)],
        };
        let none = Spread::of_no_dice(parts);
        Some(Self { one: results_of(endings, most)?, by_number: vec![none.results()], most_so_far: none })
    }

    fn of(&mut self, dice: usize, spent: &mut u64) -> Option<&Results> {
        while self.by_number.len() <= dice && *spent <= limits::TABLE_WORK {
            *spent += self.most_so_far.work() * self.one.len() as u64;
            self.most_so_far = self.most_so_far.with_one_more(&self.one);
            self.by_number.push(self.most_so_far.results());
        }
        self.by_number.get(dice)
    }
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
