//! Fits a few rules of thumb to a policy. Each new rule is the one that wins back most of what the earlier ones lose.

use std::collections::BTreeMap;

use crate::program::{Expr, Operand, Sight};

const MOST_RULES: usize = 3;
const MOST_CONDITIONS: usize = 3;

/// The examples and the fixed amounts that are tried, those that matter most first.
const MOST_EXAMPLES: usize = 6_000;
const MOST_AMOUNTS: usize = 8;

/// What a rule, and each of its conditions, must win to be worth saying, as a share of all that best play gains.
const RULE_WORTH: f64 = 0.008;
const CONDITION_WORTH: f64 = 0.003;

/// One situation: what the player sees, and what each option from the lowest is worth, times how often it comes up.
pub struct Example {
    pub seen: Vec<i32>,
    pub lowest: i32,
    pub worths: Vec<f64>,
}

/// The option that a rule wants. The nearest one that there is, is taken.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Amount {
    Lowest,
    Highest,
    Exactly(i32),
    /// The same, where there aren't always so many to be had.
    UpTo(i32),
    /// As many as the sight at this position shows.
    Matching(usize),
}

/// That a sight lies between two numbers, where it has them.
#[derive(Debug, Clone, Copy)]
pub struct Condition {
    pub sight: usize,
    pub least: Option<i32>,
    pub most: Option<i32>,
}

#[derive(Debug, Clone)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    pub amount: Amount,
}

impl Amount {
    pub(super) fn expr(self, sights: &[Sight], [low, high]: &[Expr; 2]) -> Expr {
        match self {
            Self::Lowest => low.clone(),
            Self::Highest => high.clone(),
            Self::Exactly(number) | Self::UpTo(number) => number.into(),
            Self::Matching(sight) => sights[sight].value.clone(),
        }
    }

    fn worth(self, example: &Example) -> f64 {
        let wanted = match self {
            Self::Lowest => i32::MIN,
            Self::Highest => i32::MAX,
            Self::Exactly(number) | Self::UpTo(number) => number,
            Self::Matching(sight) => example.seen[sight],
        };
        example.worths[(wanted.saturating_sub(example.lowest).max(0) as usize).min(example.worths.len() - 1)]
    }
}

impl Condition {
    fn holds(&self, example: &Example) -> bool {
        (self.least.unwrap_or(i32::MIN)..=self.most.unwrap_or(i32::MAX)).contains(&example.seen[self.sight])
    }
}

impl Rule {
    pub(super) fn test(&self, sights: &[Sight]) -> Expr {
        self.conditions.iter().fold(true.into(), |all: Expr, Condition { sight, least, most }| {
            all.and(
                sights[*sight]
                    .value
                    .clone()
                    .lies_within(least.unwrap_or(i32::MIN).into(), most.unwrap_or(i32::MAX).into()),
            )
        })
    }

    /// Its gains, less the price of saying its conditions.
    fn wins(&self, gains: &[(&Example, f64)]) -> f64 {
        gains.iter().filter(|(example, _)| self.fits(example)).map(|(_, gain)| gain).sum::<f64>()
            - CONDITION_WORTH * self.conditions.len() as f64
    }

    fn fits(&self, example: &Example) -> bool {
        self.conditions.iter().all(|condition| condition.holds(example))
    }
}

/// The stretch of one sight's values over which the gains add up to most. It stays open on a side where that costs
/// next to nothing.
fn best_stretch(sight: usize, gains: &[(&Example, f64)]) -> Option<(f64, Condition)> {
    let mut by_value = BTreeMap::<i32, f64>::new();
    gains.iter().for_each(|(example, gain)| *by_value.entry(example.seen[sight]).or_default() += gain);
    let (mut best, mut running) = (None::<(f64, i32, i32)>, (0.0, 0));
    for (&value, &gain) in &by_value {
        running = if running.0 > 0.0 { (running.0 + gain, running.1) } else { (gain, value) };
        best = best.filter(|best| best.0 >= running.0).or(Some((running.0, running.1, value)));
    }
    let (sum, least, most) = best?;
    let beyond = [by_value.range(..least), by_value.range(most..)]
        .map(|side| side.filter(|(value, _)| **value != most).map(|(_, gain)| gain).sum::<f64>());
    let is_open = beyond.map(|lost| lost > -CONDITION_WORTH / 3.0);
    let sum = sum + beyond.iter().zip(is_open).filter(|(_, is_open)| *is_open).map(|(lost, _)| lost).sum::<f64>();
    Some((sum, Condition { sight, least: (!is_open[0]).then_some(least), most: (!is_open[1]).then_some(most) }))
}

/// The best rule for one amount, and what it wins over what is got now, less the price of saying its conditions.
fn best_rule(amount: Amount, examples: &[Example], now: &[f64]) -> (f64, Rule) {
    let all: Vec<(&Example, f64)> =
        examples.iter().zip(now).map(|(example, now)| (example, amount.worth(example) - now)).collect();
    let keenest = all.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(&[][..], |(example, _)| &example.seen);
    let just_it =
        keenest.iter().enumerate().map(|(sight, &value)| Condition { sight, least: Some(value), most: Some(value) });
    // Narrowing from everything misses a small exception, and widening from one example misses a broad rule.
    let [broad, narrow] = [Vec::new(), just_it.collect()].map(|conditions| {
        let (mut won, mut rule) = improved(Rule { conditions, amount }, &all, usize::MAX);
        while rule.conditions.len() > MOST_CONDITIONS {
            let without =
                |at: usize| Rule { conditions: [&rule.conditions[..at], &rule.conditions[at + 1..]].concat(), amount };
            let fewer = (0..rule.conditions.len())
                .map(without)
                .max_by(|a, b| a.wins(&all).total_cmp(&b.wins(&all)))
                .unwrap_or(without(0));
            (won, rule) = improved(fewer, &all, rule.conditions.len() - 1);
        }
        rule.conditions.sort_by_key(|condition| condition.sight);
        (won, rule)
    });
    if narrow.0 > broad.0 + 1e-9 { narrow } else { broad }
}

/// Sets one sight's stretch afresh at a time, given the others', for as long as that wins more.
fn improved(mut rule: Rule, gains: &[(&Example, f64)], most_conditions: usize) -> (f64, Rule) {
    let mut won = rule.wins(gains);
    loop {
        let before = won;
        for sight in 0..gains[0].0.seen.len() {
            let mut other =
                Rule { conditions: rule.conditions.iter().filter(|own| own.sight != sight).copied().collect(), ..rule };
            let within: Vec<_> = gains.iter().filter(|(example, _)| other.fits(example)).copied().collect();
            let Some((sum, condition)) = best_stretch(sight, &within) else { continue };
            let unbounded = within.iter().map(|(_, gain)| gain).sum::<f64>();
            let is_worth_saying = sum - CONDITION_WORTH > unbounded && other.conditions.len() < most_conditions;
            other.conditions.extend(is_worth_saying.then_some(condition));
            let wins = if is_worth_saying { sum } else { unbounded } - CONDITION_WORTH * other.conditions.len() as f64;
            if wins > won + 1e-9 {
                (won, rule) = (wins, other);
            }
        }
        if won == before {
            return (won, rule);
        }
    }
}

/// Rules, of which the first that fits is to be followed.
pub fn fit(mut examples: Vec<Example>) -> Vec<Rule> {
    let best_of = |example: &Example| {
        (example.lowest..)
            .zip(&example.worths)
            .reduce(|a, b| if b.1 > a.1 { b } else { a })
            .map(|(option, worth)| (option, *worth))
            .unwrap_or_default()
    };
    let stake = |example: &Example| best_of(example).1 - example.worths.iter().copied().fold(f64::INFINITY, f64::min);
    examples.sort_by_cached_key(|example| std::cmp::Reverse(stake(example).to_bits()));
    examples.truncate(MOST_EXAMPLES);
    let Some(first) = examples.first() else { return Vec::new() };
    let usual: indexmap::IndexSet<i32> = examples.iter().map(|example| best_of(example).0).collect();
    let mut amounts = vec![Amount::Lowest];
    if examples.iter().any(|example| example.worths.len() > 2) {
        amounts.extend(usual.into_iter().take(MOST_AMOUNTS).map(Amount::Exactly));
    }
    amounts.push(Amount::Highest);
    amounts.extend((0..first.seen.len()).filter(|_| amounts.len() > 2).map(Amount::Matching).collect::<Vec<_>>());

    let (mut rules, mut now) = (Vec::new(), examples.iter().map(|example| example.worths[0]).collect::<Vec<_>>());
    while rules.len() < MOST_RULES {
        // The plainer amounts come first, and keep their place unless another is clearly better.
        let best = amounts
            .iter()
            .map(|&amount| best_rule(amount, &examples, &now))
            .reduce(|best, next| if next.0 > best.0 + CONDITION_WORTH / 10.0 { next } else { best });
        let Some((_, mut rule)) = best.filter(|(won, _)| *won > RULE_WORTH) else { break };
        if let Amount::Exactly(number @ 2..) = rule.amount
            && examples
                .iter()
                .any(|example| rule.fits(example) && example.lowest + example.worths.len() as i32 <= number)
        {
            rule.amount = Amount::UpTo(number);
        }
        for (example, now) in examples.iter().zip(&mut now).filter(|(example, _)| rule.fits(example)) {
            *now = rule.amount.worth(example);
        }
        rules.insert(0, rule);
    }
    rules
}
