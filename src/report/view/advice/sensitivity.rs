//! What each small change is worth.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::analysis::{Change, Sensitivity, Setting};
use crate::games::{Group, Value};
use crate::report::units::{key_in_words, unquoted, value_in_words};
use crate::report::view::{difference, heading, opening, subject, titled, tone};
use crate::words::{counted, spoken};

use crate::report::chart::{Bars, Chart, Colour, Mark, Scale};
use crate::report::{Block, Document, Grid, figures};

const MOST_BARS: usize = 16;
const GROUPS: [(Group, &str); 4] = [
    (Group::Spend, "What you can spend now"),
    (Group::Character, "The character"),
    (Group::Task, "The task"),
    (Group::Ruling, "The rulings"),
];

/// "helpers no. 1".
fn setting(setting: &Setting) -> String {
    let entry = setting.entry.map(|entry| format!(" no. {entry}")).unwrap_or_default();
    let part = setting.part.as_ref().map(|part| format!(", {}", spoken(part))).unwrap_or_default();
    key_in_words(&setting.key.to_string()) + &entry + &part
}

fn becomes(key: &Setting, to: &Value) -> String {
    format!("{}: {}", setting(key), value_in_words(to, key.is_die))
}

/// "helpers no. 1: d6 → d8".
fn in_words(Change { key, from, to, .. }: &Change) -> String {
    let value = |value| value_in_words(value, key.is_die);
    match (from, to) {
        (Value::Number(_), Value::Number(_)) => format!("{}: {} → {}", setting(key), value(from), value(to)),
        (Value::List(from), Value::List(to)) => {
            format!("{}: one {}", setting(key), if to.len() > from.len() { "more" } else { "fewer" })
        }
        _ => becomes(key, to),
    }
}

fn moving(result: &Sensitivity) -> impl Iterator<Item = &Change> {
    result.changes.iter().filter(|change| change.difference.has_moved())
}

fn lead(result: &Sensitivity) -> String {
    let largest = |is_counted: &dyn Fn(&Change) -> bool| {
        let changes = moving(result).filter(|change| is_counted(change));
        changes.reduce(|most, change| if change.difference.size() > most.difference.size() { change } else { most })
    };
    let best = |is_spent: bool| {
        largest(&|change| (change.group == Group::Spend) == is_spent && change.difference.is_better() == Some(true))
    };
    let now = format!("{} is {}", subject(&result.base), figures::answer(&result.base));
    let makes = |change: &Change| {
        format!("{}, which makes it {}", in_words(change), figures::answer(&change.difference.answer))
    };
    let is_spending_known = result.left_out.iter().all(|change| change.group != Group::Spend);
    let among = match result.left_out.len() {
        0 => String::new(),
        count => format!(" That leaves out {}, whose effect was not found.", counted(count, "change")),
    };
    let sentence = match (best(true), best(false)) {
        (Some(change), _) => format!("{now}, and the best thing to spend is {}.", makes(change)),
        (None, Some(change)) if !is_spending_known => format!("{now}, and the best change found is {}.", makes(change)),
        (None, Some(change)) => {
            format!("{now}; nothing that you can spend helps, and the best change is {}.", makes(change))
        }
        (None, None) if result.base.better.is_none() => match largest(&|_| true) {
            Some(change) => format!("{now}, and the change that moves it most is {}.", makes(change)),
            None if !result.left_out.is_empty() => format!("{now}."),
            None => format!("{now}, and no single change moves it."),
        },
        (None, None) if !result.left_out.is_empty() => format!("{now}."),
        (None, None) => format!("{now}, and no single change improves on it."),
    };
    sentence + &among
}

pub fn sensitivity(result: &Sensitivity) -> Document {
    let mut document = opening(&result.title, &result.label, &result.attempt, result.basis, result.played.as_ref());
    document.add(Block::Lead(lead(result).into()));
    if result.base.better.is_none() {
        document.note("Nothing says whether more of this is better; --maximize or --minimize in place of --ask does.");
    }
    document.add(Block::Charts(tornado(result).into_iter().collect()));
    let change = if result.base.is_chance() { "Points" } else { "Change" };
    for (group, heading) in GROUPS {
        let mut grid = Grid::new([""]).figures([&*subject(&result.base), change]).words([""]);
        for change in moving(result).filter(|change| change.group == group) {
            let warning = if change.more_is_worse() { "more is worse" } else { "" };
            grid.row([
                in_words(change).into(),
                figures::answer(&change.difference.answer).into(),
                difference(&change.difference),
                warning.into(),
            ]);
        }
        document.table(2, heading, grid);
    }
    let moves: IndexSet<&Setting> = moving(result).map(|change| &change.key).collect();
    let still: IndexSet<_> =
        result.changes.iter().map(|change| &change.key).filter(|key| !moves.contains(key)).collect();
    document.add(Block::Facts("Ties", still.into_iter().map(setting).collect()));
    document.add(Block::Facts("Refused", result.refused.iter().map(|(key, to, _)| becomes(key, to)).collect()));
    let mut left_out = Grid::new(["", ""]);
    for change in &result.left_out {
        left_out.row([becomes(&change.key, &change.to), unquoted(&change.reason)]);
    }
    document.table(2, "Left out", left_out);
    document
}

/// The largest effects, either way; none if nothing has any.
pub fn tornado(result: &Sensitivity) -> Option<Chart> {
    let mut changes: Vec<&Change> = moving(result).collect();
    changes.sort_by(|a, b| b.difference.size().total_cmp(&a.difference.size()));
    let (scale, unit) = if result.base.is_chance() { (100.0, ", in points") } else { (1.0, "") };
    let mark = |change: &Change| {
        Some(Mark {
            label: in_words(change),
            value: change.difference.change?.value * scale,
            figure: figures::difference(&change.difference),
            colour: Colour::Tone(tone(&change.difference)),
        })
    };
    let marks = Some(changes.into_iter().filter_map(mark).collect::<Vec<_>>()).filter(|marks| !marks.is_empty())?;
    let axis = Scale::amount(format!("Change in {}{unit}", heading(&result.base)));
    let bars = Bars::new(axis, marks).at_most(MOST_BARS, "largest");
    Some(Chart::new("sensitivity", "What each change is worth", &titled(&result.title, &result.label), Arc::new(bars)))
}
