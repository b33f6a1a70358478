//! Amounts in the units that people think in, and settings in the words that they use.

use crate::analysis::{Bin, MetricOdds};
use crate::games::{Field, Shape, Value, attempts};
use crate::scenario::Label;
use crate::terms::{Clock, Metric};
use crate::words::{capitalised, grouped, listed, measured, spoken};

/// "Drain (boxes)", or "Shelf hours" where the name says the unit.
pub fn metric_title(metric: &Metric) -> String {
    let name = capitalised(&spoken(&metric.name));
    let says_unit = name.to_lowercase().contains(&metric.unit.to_lowercase());
    if says_unit { name } else { format!("{name} ({})", metric.unit) }
}

const UNITS: [(f64, &str); 4] = [(365.0 * 1440.0, "years"), (1440.0, "days"), (60.0, "hours"), (1.0, "minutes")];

/// So many minutes in the two largest units that they reach: "25 days 11 hours".
pub fn span(minutes: f64) -> String {
    let at =
        UNITS.iter().position(|(size, _)| minutes >= size * if *size > 60.0 { 2.0 } else { 1.0 }).unwrap_or(3).min(2);
    let [(large, large_name), (small, small_name)] = [UNITS[at], UNITS[at + 1]];
    // Beside ten hours or more, minutes are noise.
    let small_step = if minutes >= large * if at == 2 { 10.0 } else { 100.0 } && at != 0 { large } else { small };
    let rounded = (minutes / small_step).round() * small_step;
    let parts = [((rounded / large).floor(), large_name), (rounded % large / small, small_name)];
    let said: Vec<String> = parts
        .iter()
        .filter(|(count, _)| *count > 0.0)
        .map(|(count, name)| measured(&grouped(format!("{count:.0}")), name))
        .collect();
    if said.is_empty() { "0 minutes".into() } else { said.join(" ") }
}

/// An amount of a metric in larger units, if it is a time too long to picture in its own.
pub fn in_larger_units(amount: f64, metric: &Metric) -> Option<String> {
    let (clock, too_long) = [(Clock::Minutes, 120.0), (Clock::Hours, 72.0), (Clock::Days, 730.0)]
        .into_iter()
        .find(|(clock, _)| clock.unit() == metric.unit)?;
    (amount >= too_long).then(|| span(amount * clock.minutes()))
}

/// A whole amount with its unit, or else its metric's name.
pub fn amount(amount: f64, metric: &Metric) -> String {
    let number = grouped(format!("{amount:.0}"));
    in_larger_units(amount, metric).unwrap_or_else(|| {
        if metric.unit.is_empty() {
            format!("{number} {}", spoken(&metric.name))
        } else {
            measured(&number, &metric.unit)
        }
    })
}

/// Whether a metric is so many minutes that its values are better given in days and hours.
fn runs_to_days(each: &MetricOdds) -> bool {
    each.metric.unit == Clock::Minutes.unit()
        && each.shown().percentile(0.5).is_some_and(|median| median.value >= 2.0 * Clock::Days.minutes())
}

/// What a metric's values are headed by.
pub fn title(each: &MetricOdds) -> String {
    match runs_to_days(each) {
        true if each.metric.name == each.metric.unit => "Time".into(),
        true => capitalised(&spoken(&each.metric.name)),
        false => metric_title(&each.metric),
    }
}

/// The title of an axis of a metric's values, and how many of the metric's units make one of the axis's.
pub fn axis(each: &MetricOdds) -> (String, f64) {
    if runs_to_days(each) { (format!("{} (days)", title(each)), Clock::Days.minutes()) } else { (title(each), 1.0) }
}

/// One of a metric's values, under that heading: "12", "25d 13h".
pub fn value(value: i32, each: &MetricOdds) -> String {
    let hours = (f64::from(value) / 60.0).round() as i32;
    if runs_to_days(each) { format!("{}d {}h", hours / 24, hours % 24) } else { grouped(value) }
}

pub fn bin(bin: &Bin, each: &MetricOdds) -> String {
    let (low, high) = (value(bin.low, each), value(bin.high, each));
    match bin.tails {
        (false, true) => format!("{low}+"),
        (true, false) => format!("≤{high}"),
        _ if low == high => low,
        _ if bin.low < 0 => format!("{low} to {high}"),
        _ => format!("{low}–{high}"),
    }
}

/// A key as it is said: "source penalty ruling" for `rulings.source_penalty`, "hair drain" for a table's cell.
pub fn key_in_words(key: &str) -> String {
    spoken(&match key.split('.').collect::<Vec<_>>()[..] {
        ["rulings", name] => format!("{name} ruling"),
        ["series", name] => name.to_owned(),
        ["tables", _, ref cell @ ..] => cell.join(" "),
        ref parts => parts.join(" "),
    })
}

/// A setting's value as it is said: "yes", "d8", "reroll failures".
pub fn value_in_words(value: &Value, is_die: bool) -> String {
    match value {
        Value::Number(sides) if is_die => format!("d{sides}"),
        Value::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::List(entries) if entries.is_empty() => "none".into(),
        Value::List(entries) => listed(entries.iter().map(|entry| value_in_words(entry, is_die)), "and"),
        Value::Record(values) => {
            let pairs: Vec<String> = values.0.iter().map(|(key, value)| setting_in_words(key, value)).collect();
            format!("({})", pairs.join(", "))
        }
        Value::Number(number) => number.to_string(),
        Value::Word(word) => spoken(word),
    }
}

/// A number follows its key as it does in speech, and anything else follows a colon.
fn keyed(key: &str, value: &Value, said: &str) -> String {
    let colon = if matches!(value, Value::Number(_)) { "" } else { ":" };
    format!("{}{colon} {said}", key_in_words(key))
}

/// "delay rounds 2", "carefully: yes", "trigger: slow fuse".
pub fn setting_in_words(key: &str, value: &Value) -> String {
    keyed(key, value, &value_in_words(value, false))
}

fn shaped_in_words(shape: &Shape, value: &Value) -> String {
    match (shape, value) {
        (Shape::Text, text) => text.to_string(),
        (Shape::List { of, .. }, Value::List(entries)) if !entries.is_empty() => {
            listed(entries.iter().map(|entry| shaped_in_words(of, entry)), "and")
        }
        // A record goes by its first key, such as an effect's kind, and then by whatever isn't at its default.
        (Shape::Record([first, others @ ..]), Value::Record(values)) => {
            let name = values.get(first).map(|value| shaped_in_words(&first.shape, value)).unwrap_or_default();
            let given = others.iter().filter_map(|field| {
                let value = values.get(field).filter(|&value| field.default().as_ref() != Some(value))?;
                Some(field_in_words(field, value))
            });
            match given.collect::<Vec<_>>().join(", ") {
                nothing if nothing.is_empty() => name,
                given => format!("{name} ({given})"),
            }
        }
        _ => value_in_words(value, matches!(shape, Shape::Die)),
    }
}

/// The same for a setting whose declaration is at hand: "skill die d8", "effects: advantage (amount 2)".
pub fn field_in_words(field: &Field, value: &Value) -> String {
    keyed(&field.name, value, &shaped_in_words(&field.shape, value))
}

/// What tells a result from the others, with its keys as they are said: "Novice, willpower days 2".
pub fn label_in_words(label: &Label) -> String {
    let varied = label.varied.iter().map(|(key, value)| setting_in_words(key, value));
    label.character.iter().chain(&label.variant).cloned().chain(varied).collect::<Vec<_>>().join(", ")
}

fn built_in_attempt(name: &str) -> Option<String> {
    let game = attempts().find(|attempt| attempt.name == name)?.game()?;
    Some(format!("{} {}", game.title, name.split_once('/')?.1.replace(['-', '_'], " ")))
}

/// "Shadowrun preparation" for `shadowrun/preparation`.
pub fn attempt_in_words(name: &str) -> String {
    built_in_attempt(name).unwrap_or_else(|| capitalised(&spoken(name)))
}

/// A scenario's title. One that has neither a title nor a file goes by its attempt's name, which is put in words.
pub fn title_in_words(title: &str) -> String {
    built_in_attempt(title).unwrap_or_else(|| title.to_owned())
}

/// A message with the names that it has between backticks as they are said: "the time trigger needs timer hours".
pub fn unquoted(text: &str) -> String {
    let is_name = |at: usize| at % 2 == 1;
    text.split('`').enumerate().map(|(at, part)| if is_name(at) { spoken(part) } else { part.to_owned() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_said_in_its_two_largest_units() {
        let said = [36_690.013_3, 45.0, 150.0, 1_439.9, 2_879.9, 200_000.0, 1_100_000.0].map(span);
        assert_eq!(
            said,
            [
                "25 days 12 hours",
                "45 minutes",
                "2 hours 30 minutes",
                "24 hours",
                "48 hours",
                "139 days",
                "2 years 34 days"
            ]
        );
    }
}
