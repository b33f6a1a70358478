//! What should I spend? The effect on one question of each small change to a cell.

use crate::analysis::odds::{Answered, answer};
use crate::analysis::statistics::Confidence;
use crate::analysis::{Answer, Basis, Difference, Options, each};
use crate::games::{Field, Group, SERIES, Setup, Shape, Tables, Value, Values};
use crate::language::Asked;
use crate::problem::Result;
use crate::procedure::Played;
use crate::scenario::{Cell, Key, Label, Scenario};

/// A setting, or a part of one that is a list. It is written as `magic`, `rulings.decay` or `effects[1].amount`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Setting {
    pub(crate) key: Key,
    /// The entry of the list, counted from 1.
    pub(crate) entry: Option<usize>,
    /// The key within that entry.
    pub(crate) part: Option<String>,
    pub(crate) is_die: bool,
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.key)?;
        self.entry.iter().try_for_each(|entry| write!(f, "[{entry}]"))?;
        self.part.iter().try_for_each(|part| write!(f, ".{part}"))
    }
}

impl serde::Serialize for Setting {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One setting changed, and what that does.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Change {
    /// What is changed.
    pub key: Setting,
    pub(crate) group: Group,
    /// What it is now.
    pub from: Value,
    /// What it is changed to.
    pub to: Value,
    /// The answer then, and how far that has moved.
    pub difference: Difference,
}

impl Change {
    /// Whether it is a number going up, or down, that leaves the crafter worse, or better, off.
    pub(crate) fn more_is_worse(&self) -> bool {
        let (Value::Number(from), Value::Number(to)) = (&self.from, &self.to) else { return false };
        self.difference.is_better() == Some(to < from)
    }
}

/// A change that has no figure, since best play is too big to find for it, time ran out, or a rule faults with it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LeftOut {
    /// What is changed.
    pub key: Setting,
    pub(crate) group: Group,
    /// What it is changed to.
    pub to: Value,
    /// Why it has no figure.
    pub reason: String,
}

/// What each small change to one cell does.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Sensitivity {
    /// Its scenario's title.
    pub title: String,
    /// Its attempt's name.
    pub attempt: String,
    /// The cell that it is of.
    pub label: Label,
    /// How its odds were found; of several ways, the weakest.
    pub basis: Basis,
    /// How any decisions were made.
    pub played: Option<Played>,
    /// The answer as things stand.
    pub base: Answer,
    /// By group, and within each the largest effect first.
    pub changes: Vec<Change>,
    /// The changes that the rules refuse: the setting, its value and the reason.
    pub refused: Vec<(Setting, Value, String)>,
    /// The changes that are allowed, but whose effect was not found.
    pub left_out: Vec<LeftOut>,
}

/// A value next to the present one: where within it they differ, how, and the whole new value.
struct Neighbour {
    entry: Option<usize>,
    part: Option<String>,
    is_die: bool,
    from: Value,
    to: Value,
    whole: Value,
}

fn neighbours(shape: &Shape, value: &Value, tables: &Tables) -> Vec<Neighbour> {
    let beside = |allowed: &[i32]| {
        let at = allowed.iter().position(|&number| Some(number) == value.number()).unwrap_or(0);
        [allowed.get(at + 1), allowed.get(at.wrapping_sub(1))]
            .into_iter()
            .flatten()
            .map(|&number| Value::Number(number))
            .collect()
    };
    let mut within = Vec::new();
    let others: Vec<Value> = match (&shape.holding(Some(value)), value) {
        (&Shape::Number { low, high }, &Value::Number(number)) => {
            let steps = [number.checked_add(1), number.checked_sub(1)].into_iter().flatten();
            steps.filter(|next| (low..=high).contains(next)).map(Value::Number).collect()
        }
        _ if let Some(numbers) = shape.among() => beside(numbers),
        (Shape::Level(table), _) => beside(&tables.levels(table)),
        (Shape::List { of, .. }, Value::List(entries)) => {
            for (index, entry) in entries.iter().enumerate() {
                within.extend(neighbours(of, entry, tables).into_iter().map(|inner| {
                    let mut entries = entries.clone();
                    entries[index] = inner.whole;
                    Neighbour { entry: Some(index + 1), whole: Value::List(entries), ..inner }
                }));
            }
            let first = matches!(of, Shape::Die).then_some(Value::Number(6));
            let more = entries.last().cloned().or(first).map(|entry| [entries.clone(), vec![entry]].concat());
            let fewer = entries.split_last().map(|(_, rest)| rest.to_vec());
            let is_plain = !matches!(of, Shape::Record(_));
            [more, fewer].into_iter().flatten().filter(|_| is_plain).map(Value::List).collect()
        }
        // The first key says what the entry is, and another kind would be another item.
        (Shape::Record(fields), Value::Record(values)) => {
            for field in &fields[1..] {
                let inner = values.get(field).map(|value| neighbours(&field.shape, value, tables)).unwrap_or_default();
                within.extend(inner.into_iter().filter(|_| (field.matters)(values)).map(|inner| {
                    let mut values = values.clone();
                    values.0.insert(field.name.to_string(), inner.whole);
                    Neighbour { part: Some(field.name.to_string()), whole: Value::Record(values), ..inner }
                }));
            }
            Vec::new()
        }
        _ => shape.options(tables).into_iter().filter(|other| other != value).collect(),
    };
    let is_die = matches!(shape, Shape::Die);
    let whole = |to: Value| Neighbour { entry: None, part: None, is_die, from: value.clone(), whole: to.clone(), to };
    others.into_iter().map(whole).chain(within).collect()
}

/// Every change worth trying, with the setting that it is to.
fn candidates(setup: &Setup) -> Vec<(Key, Group, Neighbour)> {
    let mut all = Vec::new();
    let mut add = |key: String, group: Group, shape: &Shape, value: &Value| {
        all.extend(
            neighbours(shape, value, &setup.tables).into_iter().map(|neighbour| (Key::new(&key), group, neighbour)),
        );
    };
    let mut declared =
        |prefix: &str, fields: &mut dyn Iterator<Item = &Field>, values: &Values, group: Option<Group>| {
            for field in fields {
                if let Some(value) = values.get(field) {
                    add(format!("{prefix}{}", field.name), group.unwrap_or(field.group), &field.shape, value);
                }
            }
        };
    declared("", &mut setup.attempt.inputs.iter(), &setup.inputs, None);
    declared("rulings.", &mut setup.attempt.rulings.iter(), &setup.rulings, Some(Group::Ruling));
    declared("series.", &mut SERIES.iter(), &setup.series_values, None);

    all
}

fn of_cell(scenario: &Scenario, cell: &Cell, question: Option<&Asked>, options: &Options) -> Result<Sensitivity> {
    let setup = cell.setup()?;
    let usual = setup.aim()?;
    let question = question.unwrap_or(&usual);
    let candidates = candidates(&setup);
    options.expect(candidates.len() + 1);
    let Answered { answer: base, mut basis, played } = answer(cell, question, options)?;
    // A change that has no answer is reported beside the rest.
    let tried =
        each(&candidates, |(key, _, neighbour)| Ok(answer(&cell.with(key, &neighbour.whole), question, options)))?;

    let confidence = Confidence::for_all(tried.iter().flatten().count());
    let played = played.or_else(|| tried.iter().flatten().find_map(|found| found.played.clone()));
    let mut changes = Vec::new();
    let mut refused = Vec::new();
    let mut left_out = Vec::new();
    for ((key, group, Neighbour { entry, part, is_die, from, to, .. }), result) in candidates.into_iter().zip(tried) {
        let key = Setting { key, entry, part, is_die };
        match result {
            Ok(found) => {
                basis = basis.with(found.basis);
                changes.push(Change {
                    key,
                    group,
                    from,
                    to,
                    difference: Difference::between(found.answer, &base, confidence),
                });
            }
            Err(error) if error.is_refusal() => refused.push((key, to, error.summary())),
            Err(error) => left_out.push(LeftOut { key, group, to, reason: error.summary() }),
        }
    }
    changes.sort_by(|a, b| a.group.cmp(&b.group).then(b.difference.size().total_cmp(&a.difference.size())));
    Ok(Sensitivity {
        title: scenario.title.clone(),
        attempt: scenario.attempt.name.clone(),
        label: cell.label.clone(),
        basis,
        played,
        base,
        changes,
        refused,
        left_out,
    })
}

/// One for each cell that the rules allow. With no question, changes are ranked by the headline.
pub fn sensitivity(scenario: &Scenario, question: Option<&Asked>, options: &Options) -> Result<Vec<Sensitivity>> {
    let all = each(&scenario.cells, |cell| match of_cell(scenario, cell, question, options) {
        Err(error) if error.is_refusal() => Ok(None),
        found => found.map(Some),
    })?;
    Ok(all.into_iter().flatten().collect())
}
