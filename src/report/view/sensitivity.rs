//! What each small change is worth.

use indexmap::IndexSet;

use super::{difference, opening, titled, tone};
use crate::analysis::{Change, Sensitivity};
use crate::games::{Group, Value};

use crate::report::chart::{Chart, Mark, Plot, Scale};
use crate::report::{Block, Document, Grid, figures};

const MOST_BARS: usize = 16;
const GROUPS: [(Group, &str); 4] = [
    (Group::Spend, "What you can spend now"),
    (Group::Character, "The character"),
    (Group::Task, "The task"),
    (Group::Ruling, "The rulings"),
];

fn said(change: &Change) -> String {
    match (&change.from, &change.to) {
        (Value::Number(from), Value::Number(to)) => format!("{} {from} → {to}", change.key),
        (_, to) => format!("{} = {to}", change.key),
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
    let now = format!("{} is {}", result.base.question, figures::answer(&result.base));
    let makes =
        |change: &Change| format!("{}, which makes it {}", said(change), figures::answer(&change.difference.answer));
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

pub fn sensitivity(result: &Sensitivity) -> Document {
    let mut document = opening(&result.title, &result.label, &result.attempt, result.basis, result.played.as_ref());
    document.add(Block::Lead(lead(result).into()));
    if result.base.better.is_none() {
        document.note(
            "Nothing says whether more of this is better; `--maximize` or `--minimize` in place of `--ask` does.",
        );
    }
    document.add(Block::Charts(vec![tornado(result)]));
    let change = if result.base.is_chance() { "Points" } else { "Change" };
    for (group, heading) in GROUPS {
        let mut grid = Grid::new([""]).figures([result.base.question.as_str(), change]).words([""]);
        for change in moving(result).filter(|change| change.group == group) {
            let warning = if change.more_is_worse() { "more is worse" } else { "" };
            grid.row([
                said(change).into(),
                figures::answer(&change.difference.answer).into(),
                difference(&change.difference),
                warning.into(),
            ]);
        }
        document.table(2, heading, grid);
    }
    let moves: IndexSet<&str> = moving(result).map(|change| change.key.as_str()).collect();
    let still: IndexSet<&str> =
        result.changes.iter().map(|change| change.key.as_str()).filter(|key| !moves.contains(key)).collect();
    document.add(Block::Facts("Ties", still.into_iter().map(str::to_owned).collect()));
    document.add(Block::Facts("Refused", result.refused.iter().map(|(key, to, _)| format!("{key} = {to}")).collect()));
    document
}

/// The largest effects, either way.
pub fn tornado(result: &Sensitivity) -> Chart {
    let mut changes: Vec<&Change> = moving(result).collect();
    changes.sort_by(|a, b| b.difference.size().total_cmp(&a.difference.size()));
    let is_chance = result.base.is_chance();
    let marks = changes.into_iter().take(MOST_BARS).filter_map(|change| {
        let value = change.difference.change?.value * if is_chance { 100.0 } else { 1.0 };
        Some(Mark {
            label: said(change),
            value,
            figure: figures::difference(&change.difference),
            tone: tone(&change.difference),
        })
    });
    let scale =
        Scale::amount(format!("Change in {}{}", result.base.question, if is_chance { ", in points" } else { "" }));
    Chart {
        name: "sensitivity".into(),
        title: "What each change is worth".into(),
        subtitle: titled(&result.title, &result.label),
        plot: Plot::Bars { scale, marks: marks.collect() },
    }
}
