//! What each small change is worth.

use indexmap::IndexSet;

use super::{difference, heading, opening, titled, tone};
use crate::analysis::{Answer, Change, Sensitivity, Setting};
use crate::games::{Group, Value};
use crate::report::units::{key_in_words, value_in_words};
use crate::words::{capitalised, spoken};

use crate::report::chart::{Chart, Mark, Plot, Scale};
use crate::report::{Block, Document, Grid, figures};

const MOST_BARS: usize = 16;
const GROUPS: [(Group, &str); 4] = [
    (Group::Spend, "What you can spend now"),
    (Group::Character, "The character"),
    (Group::Task, "The task"),
    (Group::Ruling, "The rulings"),
];

/// Whom settings and questions are named for.
#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    /// Someone who will type them: "helpers[1] 6 → 8".
    Keys,
    /// Someone who has only seen a form: "helpers no. 1: d6 → d8".
    Table,
}

impl Voice {
    fn setting(self, setting: &Setting) -> String {
        let entry = setting.entry.map(|entry| format!(" no. {entry}")).unwrap_or_default();
        let part = setting.part.as_ref().map(|part| format!(", {}", spoken(part))).unwrap_or_default();
        match self {
            Self::Keys => setting.to_string(),
            Self::Table => key_in_words(&setting.key.to_string()) + &entry + &part,
        }
    }

    fn becomes(self, setting: &Setting, to: &Value) -> String {
        match self {
            Self::Keys => format!("{setting} = {to}"),
            Self::Table => format!("{}: {}", self.setting(setting), value_in_words(to, setting.is_die)),
        }
    }

    fn change(self, Change { key, from, to, .. }: &Change) -> String {
        let (name, value) = (self.setting(key), |value| value_in_words(value, key.is_die));
        match (self, from, to) {
            (Self::Keys, Value::Number(_), Value::Number(_)) => format!("{name} {from} → {to}"),
            (_, Value::Number(_), Value::Number(_)) => format!("{name}: {} → {}", value(from), value(to)),
            (Self::Table, Value::List(from), Value::List(to)) => {
                format!("{name}: one {}", if to.len() > from.len() { "more" } else { "fewer" })
            }
            _ => self.becomes(key, to),
        }
    }

    fn question(self, answer: &Answer) -> String {
        if self == Self::Keys { answer.question.clone() } else { capitalised(&heading(answer)) }
    }
}

fn moving(result: &Sensitivity) -> impl Iterator<Item = &Change> {
    result.changes.iter().filter(|change| change.difference.has_moved())
}

fn lead(result: &Sensitivity, voice: Voice) -> String {
    let largest = |is_counted: &dyn Fn(&Change) -> bool| {
        let changes = moving(result).filter(|change| is_counted(change));
        changes.reduce(|most, change| if change.difference.size() > most.difference.size() { change } else { most })
    };
    let best = |is_spent: bool| {
        largest(&|change| (change.group == Group::Spend) == is_spent && change.difference.is_better() == Some(true))
    };
    let now = format!("{} is {}", voice.question(&result.base), figures::answer(&result.base));
    let makes = |change: &Change| {
        format!("{}, which makes it {}", voice.change(change), figures::answer(&change.difference.answer))
    };
    match (best(true), best(false)) {
        (Some(change), _) => format!("{now}, and the best thing to spend is {}.", makes(change)),
        (None, Some(change)) => {
            format!("{now}; nothing that you can spend helps, and the best change is {}.", makes(change))
        }
        (None, None) if result.base.better.is_none() => match largest(&|_| true) {
            Some(change) => format!("{now}, and the change that moves it most is {}.", makes(change)),
            None => format!("{now}, and no single change moves it."),
        },
        (None, None) => format!("{now}, and no single change improves on it."),
    }
}

pub fn sensitivity(result: &Sensitivity, voice: Voice) -> Document {
    let mut document = opening(&result.title, &result.label, &result.attempt, result.basis, result.played.as_ref());
    document.add(Block::Lead(lead(result, voice).into()));
    if result.base.better.is_none() {
        document.note(
            "Nothing says whether more of this is better; `--maximize` or `--minimize` in place of `--ask` does.",
        );
    }
    document.add(Block::Charts(vec![tornado(result, voice)]));
    let change = if result.base.is_chance() { "Points" } else { "Change" };
    for (group, heading) in GROUPS {
        let mut grid = Grid::new([""]).figures([&*voice.question(&result.base), change]).words([""]);
        for change in moving(result).filter(|change| change.group == group) {
            let warning = if change.more_is_worse() { "more is worse" } else { "" };
            grid.row([
                voice.change(change).into(),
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
    document.add(Block::Facts("Ties", still.into_iter().map(|key| voice.setting(key)).collect()));
    document.add(Block::Facts("Refused", result.refused.iter().map(|(key, to, _)| voice.becomes(key, to)).collect()));
    document
}

/// The largest effects, either way.
pub fn tornado(result: &Sensitivity, voice: Voice) -> Chart {
    let mut changes: Vec<&Change> = moving(result).collect();
    changes.sort_by(|a, b| b.difference.size().total_cmp(&a.difference.size()));
    let is_chance = result.base.is_chance();
    let marks = changes.into_iter().take(MOST_BARS).filter_map(|change| {
        let value = change.difference.change?.value * if is_chance { 100.0 } else { 1.0 };
        Some(Mark {
            label: voice.change(change),
            value,
            figure: figures::difference(&change.difference),
            tone: tone(&change.difference),
        })
    });
    let scale = Scale::amount(format!(
        "Change in {}{}",
        voice.question(&result.base),
        if is_chance { ", in points" } else { "" }
    ));
    Chart {
        name: "sensitivity".into(),
        title: "What each change is worth".into(),
        subtitle: titled(&result.title, &result.label),
        plot: Plot::Bars { scale, marks: marks.collect() },
    }
}
