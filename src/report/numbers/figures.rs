//! Figures in words, each printed to the digits that it has earned.

use crate::analysis::{Answer, Basis, Difference, Direction, Estimate};
use crate::language::Statistic;
use crate::terms::Metric;
use crate::words::{grouped, measured};

/// The decimals of an exact percentage, and of an exact amount.
const EXACT_PERCENT: usize = 2;
const EXACT_AMOUNT: usize = 3;

/// The decimals that give an amount four digits, or as many as an exact one gets.
fn usable_decimals(amount: f64) -> usize {
    decimals_of(amount.abs().max(1e-9) / 1e3).min(EXACT_AMOUNT)
}

/// The decimals that show the first digit of a size.
fn decimals_of(size: f64) -> usize {
    (-size.log10().floor()).clamp(0.0, 20.0) as usize
}

/// A number that is ready to be rounded. A half rounds away from 0, even where adding up left it a hair short, as
/// dice with even sides often do.
fn nudged(number: f64, decimals: usize) -> f64 {
    let hair = (number.abs() * 1e-12).min(1e-4 / 10f64.powi(decimals as i32));
    number + hair.copysign(number)
}

/// A chance in whole points, rounded as it is when it is shown.
pub fn whole_points(chance: f64) -> f64 {
    nudged(chance * 100.0, 0).round()
}

fn fixed(number: f64, decimals: usize) -> String {
    let text = grouped(format!("{:.decimals$}", nudged(number, decimals)));
    if text.chars().all(|letter| "-0.".contains(letter)) { text.replace('-', "") } else { text }
}

/// Without its last zeros, if they are all that would follow.
fn trimmed(number: f64, decimals: usize) -> String {
    let (text, scaled) = (fixed(number, decimals), number * 10f64.powi(decimals as i32));
    if text.contains('.') && (scaled - scaled.round()).abs() < 1e-6 {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// A size rounded up to its first digit.
fn rounded_up(size: f64) -> f64 {
    let scale = 10f64.powi(decimals_of(size) as i32);
    (size * scale).ceil() / scale
}

/// A chance with at most `most` decimals, or as many more as keep it from reading as 0% or 100%.
fn percent_to(chance: Estimate, most: usize, digits_when_rare: usize) -> String {
    let (value, distance) = (chance.value * 100.0, chance.value.min(1.0 - chance.value) * 100.0);
    let bound = |gap: f64| (rounded_up(gap * 100.0), decimals_of(gap * 100.0));
    match chance.trials {
        Some(_) if chance.value == 0.0 => format!("under {}%", trimmed(bound(chance.high).0, bound(chance.high).1)),
        Some(_) if chance.value == 1.0 => {
            format!("over {}%", trimmed(100.0 - bound(1.0 - chance.low).0, bound(1.0 - chance.low).1))
        }
        Some(_) => {
            let wanted = most.max(decimals_of(distance) + digits_when_rare - 1);
            format!("{}%", fixed(value, decimals_of(chance.margin() * 100.0).min(wanted).max(decimals_of(distance))))
        }
        None if distance == 0.0 => format!("{value:.0}%"),
        None if distance < 1e-10 => if value < 50.0 { "under 0.0000000001%" } else { "over 99.9999999999%" }.into(),
        None => format!("{}%", trimmed(value, most.max(decimals_of(distance) + digits_when_rare - 1))),
    }
}

/// A chance in a few characters, for a bar's label.
pub fn short_percent(chance: Estimate) -> String {
    match chance.value {
        _ if chance.trials.is_some() && chance.value == 0.0 => "unseen".into(),
        tiny if tiny > 0.0 && tiny < 1e-4 => "<0.01%".into(),
        huge if huge > 0.9999 && (huge < 1.0 || chance.trials.is_some()) && chance.low > 0.9999 => ">99.99%".into(),
        _ => percent_to(chance, 0, 1).replace("over ", ">"),
    }
}

/// A chance whose interval is not at hand, in a few characters.
pub fn rough_percent(chance: f64) -> String {
    short_percent(Estimate::exact(chance))
}

/// A chance to one decimal, for a table that has many.
pub fn table_percent(chance: Estimate) -> String {
    match chance.value {
        0.0 => "0%".into(),
        1.0 => "100%".into(),
        ..0.001 => "<0.1%".into(),
        0.999.. => ">99.9%".into(),
        _ => percent_to(chance, 1, 1),
    }
}

/// A mean of a metric, in larger units if it is a long time.
pub fn mean_of(mean: Estimate, metric: &Metric) -> String {
    super::units::in_larger_units(mean.value, metric).unwrap_or_else(|| amount(mean))
}

/// A chance without its interval.
pub fn bare_percent(chance: Estimate) -> String {
    percent_to(chance, if chance.trials.is_some() { 20 } else { EXACT_PERCENT }, 2)
}

fn rough(estimate: Estimate) -> String {
    match estimate.trials.filter(|_| estimate.is_rough()) {
        Some(1) => " (only 1 trial)".into(),
        Some(trials) => format!(" (only {trials} trials)"),
        None => String::new(),
    }
}

fn margin(size: f64) -> String {
    format!(" ±{}", fixed(size, decimals_of(size)))
}

/// A chance with its interval: "71.33% ±0.03".
pub fn percent(chance: Estimate) -> String {
    let Some(trials) = chance.trials.filter(|_| chance.value > 0.0 && chance.value < 1.0) else {
        return bare_percent(chance) + &rough(chance);
    };
    let seen = (chance.value * trials as f64).round();
    let few = if seen < 30.0 && !chance.is_rough() { format!(" (seen in {seen})") } else { rough(chance) };
    format!("{}{}{few}", bare_percent(chance), margin(chance.margin() * 100.0))
}

/// An amount without its interval.
pub fn bare_amount(amount: Estimate) -> String {
    match amount.trials {
        Some(_) if amount.margin() > 0.0 && amount.value.fract() != 0.0 => fixed(
            amount.value,
            decimals_of(amount.margin()).min(if amount.value.abs() < 1.0 { 8 } else { usable_decimals(amount.value) }),
        ),
        _ if amount.value.abs() < 0.01 && amount.value != 0.0 => {
            trimmed(amount.value, (decimals_of(amount.value.abs()) + 1).min(12))
        }
        _ => trimmed(amount.value, usable_decimals(amount.value)),
    }
}

/// A mean with its interval. One that rare values could pull far to one side has its ends spelt out.
pub fn amount(amount: Estimate) -> String {
    let (below, above) = (amount.value - amount.low, amount.high - amount.value);
    let is_lopsided = below.max(above) > 3.0 * below.min(above) || amount.margin().is_infinite();
    if is_lopsided && amount.margin() >= 1e-3 && !amount.is_rough() {
        let decimals = decimals_of(amount.margin().min(amount.value.abs().max(1e-3)));
        let [value, low, high] = [amount.value, amount.low, amount.high]
            .map(|end| if end.is_finite() { fixed(end, decimals) } else { "?".into() });
        return format!("{value} ({low} to {high})");
    }
    // A whole number that never varied is shown as it is.
    let is_past_the_digits = amount.value.abs() >= 1.0 && decimals_of(amount.margin()) > usable_decimals(amount.value);
    let is_steady =
        amount.trials.is_none() || is_past_the_digits || amount.value.fract() == 0.0 && amount.margin() < 1e-3;
    let reach = if is_steady || amount.margin().is_infinite() { String::new() } else { margin(amount.margin()) };
    format!("{}{reach}{}", bare_amount(amount), rough(amount))
}

/// A percentile, with its interval if that holds another value.
pub fn percentile(value: Estimate) -> String {
    let end = |end: f64| if end.is_finite() { fixed(end, 0) } else { "?".into() };
    let range =
        if value.low < value.high { format!(" ({} to {})", end(value.low), end(value.high)) } else { String::new() };
    format!("{}{range}{}", fixed(value.value, 0), rough(value))
}

pub fn answer(answer: &Answer) -> String {
    if let Some([left, right]) = answer.sides() {
        return format!("{} against {}", self::answer(&left), self::answer(&right));
    }
    match (answer.estimate(), answer.statistic()) {
        (None, _) => "undefined".into(),
        (Some(estimate), Statistic::Chance) => percent(estimate),
        (Some(estimate), Statistic::Mean | Statistic::MeanOfQuotient) => amount(estimate),
        (Some(estimate), Statistic::Percentile(_)) => percentile(estimate),
    }
}

/// An answer without its interval.
pub fn bare_answer(answer: &Answer) -> String {
    answer.estimate().map_or("undefined".into(), if answer.is_chance() { bare_percent } else { bare_amount })
}

/// An answer as it is said: "81%", "2.9".
pub fn round_answer(answer: &Answer) -> String {
    let said =
        |estimate: Estimate| if answer.is_chance() { percent_to(estimate, 0, 1) } else { significant(estimate.value) };
    answer.estimate().map_or("undefined".into(), said)
}

/// "15%", "0.4%".
pub fn share(share: f64) -> String {
    format!("{}%", trimmed(share * 100.0, if (share * 100.0 - (share * 100.0).round()).abs() < 1e-9 { 0 } else { 1 }))
}

/// "+22%", "-0.5%", "0%".
pub fn signed_share(share: f64) -> String {
    let (size, sign) = (share.abs() * 100.0, if share < 0.0 { '-' } else { '+' });
    match size {
        ..0.05 => "0%".into(),
        ..0.95 => format!("{sign}{}%", fixed(size, 1)),
        ..1e9 => format!("{sign}{}%", fixed(size, 0)),
        _ => format!("{sign}∞"),
    }
}

/// An amount to three digits.
pub fn significant(amount: f64) -> String {
    if amount == 0.0 { "0".into() } else { fixed(amount, decimals_of(amount.abs() / 100.0).min(12)) }
}

/// An amount as it is said: "2.2", "14".
pub fn plain_amount(amount: f64) -> String {
    trimmed((amount * 1e6).round() / 1e6, decimals_of(amount.abs().max(1e-4) / 10.0))
}

/// A change with its sign: in points for a chance.
pub fn change(change: Estimate, is_chance: bool) -> String {
    let scale = if is_chance { 100.0 } else { 1.0 };
    let (value, reach) = (change.value * scale, change.margin() * scale);
    let size = match change.trials.filter(|_| reach > 0.0 && reach.is_finite()) {
        Some(_) => fixed(value.abs(), decimals_of(reach)) + &margin(reach),
        None => trimmed(
            value.abs(),
            (if is_chance { EXACT_PERCENT } else { usable_decimals(value) }).max(decimals_of(value.abs()).min(12)),
        ),
    };
    format!("{}{size}", if value < 0.0 { '-' } else { '+' })
}

pub fn difference(difference: &Difference) -> String {
    let scale = if difference.answer.is_chance() { 100.0 } else { 1.0 };
    match difference.change {
        None => "undefined".into(),
        Some(moved) if difference.direction != Direction::Tie => change(moved, scale > 1.0),
        Some(moved) if moved.trials.is_some() && moved.value != 0.0 && moved.margin().is_finite() => {
            format!("tie{}", margin(moved.margin() * scale))
        }
        Some(_) => "tie".into(),
    }
}

/// "71%, about 5 in 7".
pub fn plain_chance(chance: Estimate) -> String {
    let (value, rarer) = (chance.value, chance.value.min(1.0 - chance.value));
    let one_in = || {
        let scale = 10f64.powf(((1.0 / rarer).log10().floor() - 1.0).max(0.0));
        grouped(format!("{:.0}", (1.0 / rarer / scale).round() * scale))
    };
    let odds = match chance.trials {
        None if rarer == 0.0 => if value == 0.0 { "never" } else { "always" }.into(),
        Some(_) if rarer == 0.0 => if value == 0.0 { "in none of the trials" } else { "in every trial" }.into(),
        _ if rarer < 1e-12 => if value < 0.5 { "next to never" } else { "all but certain" }.into(),
        _ if value < 0.095 => format!("about 1 in {}", one_in()),
        _ if value > 0.905 => format!("all but about 1 in {}", one_in()),
        _ => {
            let miss = |out_of: &f64| ((value * out_of).round() / out_of - value).abs() + out_of * 0.002;
            let out_of = (2..=10).map(f64::from).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(10.0);
            format!("about {} in {out_of}", (value * out_of).round())
        }
    };
    if chance.trials.is_none() && rarer == 0.0 { odds } else { format!("{}, {odds}", percent_to(chance, 0, 1)) }
}

pub fn basis(basis: Basis) -> String {
    match basis {
        Basis::Exact => "exact".into(),
        Basis::Simulated { trials, seed } => format!("simulated, {} trials, seed {seed}, ± at 95%", grouped(trials)),
    }
}

/// "7 hours", "1 day", "25 days 11 hours". `number` is the amount as it is written in the metric's own unit.
pub fn with_unit(amount: f64, number: &str, metric: &Metric) -> String {
    super::units::in_larger_units(amount, metric).unwrap_or_else(|| measured(number, &metric.unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simulated(value: f64, low: f64, high: f64, trials: u64) -> Estimate {
        Estimate { value, low, high, trials: Some(trials) }
    }

    #[test]
    fn a_figure_gets_the_digits_that_it_has_earned() {
        assert_eq!(percent(simulated(0.713_312, 0.713_03, 0.713_59, 10_000_000)), "71.33% ±0.03");
        assert_eq!(percent(simulated(0.713, 0.684, 0.740, 1_000)), "71% ±3");
        assert_eq!(percent(Estimate::exact(0.743_591_2)), "74.36%");
        assert_eq!(amount(simulated(1.894_21, 1.893_1, 1.895_3, 10_000_000)), "1.894 ±0.001");
    }

    #[test]
    fn the_rare_and_the_nearly_sure_are_never_rounded_away() {
        assert_eq!(percent(simulated(0.0, 0.0, 3.84e-7, 10_000_000)), "under 0.00004%");
        assert_eq!(percent(simulated(1.0, 1.0 - 3.84e-7, 1.0, 10_000_000)), "over 99.99996%");
        assert_eq!(plain_chance(Estimate::exact(0.999_96)), "99.996%, all but about 1 in 25,000");
        assert_eq!(percent(Estimate::exact(1.2e-9)), "0.00000012%");
    }

    #[test]
    fn a_chance_is_said_in_small_whole_numbers() {
        assert_eq!(plain_chance(Estimate::exact(0.7133)), "71%, about 5 in 7");
        assert_eq!(plain_chance(Estimate::exact(0.49)), "49%, about 1 in 2");
        assert_eq!(plain_chance(Estimate::exact(0.02)), "2%, about 1 in 50");
    }

    #[test]
    fn an_estimate_from_few_trials_says_so() {
        assert_eq!(percent(simulated(0.5, 0.3, 0.7, 20)), "50% ±20 (only 20 trials)");
    }
}
