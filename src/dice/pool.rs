//! The chances of a whole roll, from the chances of one of its dice.

use std::collections::BTreeMap;

use super::die::{Die, Throw};
use super::spread::{Results, Spread};
use super::{Dice, DiceError, NEGLIGIBLE, Part, Reading};
use crate::limits;

/// The most totals, possible or not, that a roll may span.
const WIDEST: u64 = 20_000_000;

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
        let count = self.count as usize;
        let spread = if let Some(&keep) = self.keep_among_separate() {
            self.kept_among_separate(die, keep)
        } else if self.kept(count).len() == count && then.is_none() {
            die.endings(die.unthrown()).and_then(|endings| all_dice(&results_of(endings, count)?, self.count, parts))
        } else {
            die.endings(die.unthrown()).and_then(|endings| self.kept_dice(endings, then, parts))
        };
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
        let (count, mut kept) = (self.count as usize, self.kept(self.count as usize));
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
                if before.is_empty() {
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
