//! Drift in words: each file's cause and the effects that matter, and then every figure.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::{Drift, Drifted, Estimate, Figure};
use crate::games::Alteration;
use crate::report::figures;
use crate::terms::SUCCESS;
use crate::words::{listed, spoken};

/// The causes that a sentence names, and its effects.
const NAMED: usize = 3;

/// What drift calls a figure; where it can, the question that gives it.
pub fn figure_name(figure: &Figure) -> String {
    match figure {
        Figure::Chance(name) => format!("P({name})"),
        Figure::Kind(name, ..) => format!("the kind of {name}"),
        Figure::Mean(name) => format!("mean({name})"),
        Figure::Spread(name, from, to) => {
            let [from, to] = [from, to].map(|share| (share * 1000.0).round() / 10.0);
            format!("the spread of {name}, from percentile {from} to {to}")
        }
        Figure::Advantage(row) => format!("the advantage of {row}"),
        Figure::RowSuccess(row) => format!("P(success) with {row}"),
        Figure::Verdict(row, ..) => format!("the verdict on {row}"),
    }
}

fn is_in_points(figure: &Figure) -> bool {
    matches!(figure, Figure::Chance(_) | Figure::RowSuccess(_) | Figure::Advantage(_))
}

/// What it was, what it is, and the change.
pub fn movement(moved: &Drifted) -> [String; 3] {
    let figure = match moved.figure {
        Figure::Kind(_, was, now) => return [was.name(), now.name(), ""].map(Into::into),
        Figure::Verdict(_, was, now) => {
            return [was.words(), now.map_or("gone", |now| now.words()), ""].map(Into::into);
        }
        Figure::Advantage(_) => |advantage: Estimate| figures::signed_share(advantage.value),
        Figure::Chance(_) | Figure::RowSuccess(_) => figures::percent,
        Figure::Mean(_) | Figure::Spread(..) => figures::amount,
    };
    let in_points = is_in_points(&moved.figure);
    let change =
        |now: Estimate| figures::change(now.less(moved.was), in_points) + if in_points { " points" } else { "" };
    [figure(moved.was), moved.now.map_or("gone".into(), figure), moved.now.map(change).unwrap_or_default()]
}

fn cause(alteration: &Alteration) -> String {
    match alteration {
        Alteration::Value { row, key, was, now } => {
            let [was, now] = [was, now].map(|value| value.as_deref().unwrap_or("default"));
            format!("{}{key} {was} → {now}", row.as_ref().map(|row| format!("{row}: ")).unwrap_or_default())
        }
        Alteration::Code { name, was_there: false, .. } => format!("{name} is new"),
        Alteration::Code { name, is_there: false, .. } => format!("{name} has gone"),
        Alteration::Code { name, .. } => format!("{name} has changed"),
    }
}

/// How much a reader cares, from most to least; none for what is told only when there is nothing else.
fn rank(moved: &Drifted) -> Option<u8> {
    match &moved.figure {
        Figure::Chance(name) if *name == SUCCESS.name => Some(0),
        Figure::RowSuccess(_) => Some(1),
        Figure::Verdict(..) | Figure::Kind(..) => Some(2),
        Figure::Chance(_) if moved.is_disaster => Some(3),
        Figure::Advantage(_) => Some(4),
        _ => None,
    }
}

/// One figure's moves in all the results of a file. `cause_row` needs no naming again.
fn effect(moves: &[&Drifted], results: usize, cause_row: Option<&str>) -> String {
    let of_row = |row: &str| if cause_row == Some(row) { String::new() } else { format!("{} ", spoken(row)) };
    let whose = match moves.len() < results && moves.len() <= NAMED && !moves[0].key.label().is_empty() {
        true => format!(" for {}", listed(moves.iter().map(|moved| moved.key.label()), "and")),
        false => String::new(),
    };
    let name = match &moves[0].figure {
        Figure::Kind(name, _, now) => return format!("{} is now of the kind {}", spoken(name), now.name()),
        Figure::Verdict(row, _, None) => return format!("{} has gone", spoken(row)),
        Figure::Verdict(row, _, Some(now)) => return format!("{}now {}{whose}", of_row(row), now.words()),
        figure if moves[0].now.is_none() => return format!("{} has gone", figure_name(figure)),
        Figure::Spread(name, ..) => return format!("{} has a new spread{whose}", spoken(name)),
        Figure::Chance(name) => spoken(name),
        Figure::Mean(name) => format!("mean {}", spoken(name)),
        Figure::RowSuccess(row) => format!("{}success", of_row(row)),
        Figure::Advantage(row) => format!("{}advantage", of_row(row)),
    };
    let (scale, unit) = if is_in_points(&moves[0].figure) { (100.0, " points") } else { (1.0, "") };
    let changes = moves.iter().filter_map(|moved| Some((moved.now?.value - moved.was.value) * scale));
    let ends = [changes.clone().reduce(f64::min), changes.reduce(f64::max)].into_iter().flatten();
    let ends: IndexSet<String> =
        ends.map(|end| format!("{}{}", if end < 0.0 { "" } else { "+" }, figures::plain_amount(end))).collect();
    format!("{name} {}{unit}{whose}", listed(ends, "to"))
}

/// For each file that has drifted, the largest first: "amber: drain 2 → 3; success -5.8 points; now too weak".
pub fn stories(drift: &Drift) -> Vec<(&str, String)> {
    let mut files: IndexMap<&str, Vec<&Drifted>> = IndexMap::new();
    drift.drifted.iter().for_each(|moved| files.entry(&moved.key.path).or_default().push(moved));
    let mut results: IndexMap<&str, usize> = IndexMap::new();
    drift.compared.iter().for_each(|key| *results.entry(&key.path).or_default() += 1);
    let story = |(path, mut moves): (_, Vec<&Drifted>)| {
        let causes: Vec<&Alteration> = drift.causes.get(path).into_iter().flatten().collect();
        let cause_row = if let [Alteration::Value { row, .. }] = causes[..] { row.as_deref() } else { None };
        let more = (causes.len() > NAMED).then(|| format!("{} more changes", causes.len() - NAMED));
        let causes = listed(causes.into_iter().take(NAMED).map(cause).chain(more), "and");
        moves.sort_by_key(|moved| rank(moved).unwrap_or(u8::MAX));
        let mut figures: IndexMap<String, Vec<&Drifted>> = IndexMap::new();
        for moved in moves.iter().filter(|moved| rank(moved).is_some() || rank(moves[0]).is_none()) {
            let verdict =
                if let Figure::Verdict(.., now) = moved.figure { now.map_or("", |now| now.words()) } else { "" };
            figures.entry(figure_name(&moved.figure) + verdict).or_default().push(moved);
        }
        // A chosen row's success is the result's, and is said once.
        let effects: IndexSet<String> = figures.values().map(|moves| effect(moves, results[path], cause_row)).collect();
        let parts = [causes].into_iter().filter(|causes| !causes.is_empty()).chain(effects.into_iter().take(NAMED));
        (path, parts.collect::<Vec<_>>().join("; "))
    };
    files.into_iter().map(story).collect()
}
