//! Which of a table's rows a result's odds are for, where a scenario has homebrew rows that it doesn't use.

use indexmap::IndexMap;

use crate::analysis::CellOdds;
use crate::games::{Shape, Value};
use crate::report::units::title_in_words;
use crate::words::{listed, some_of, spoken};

/// The most variants that are named as using one row.
const MOST_NAMED: usize = 4;

/// A row that an input chooses.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Chosen {
    pub table: String,
    pub row: String,
}

fn gather(shape: &Shape, value: &Value, chosen: &mut Vec<Chosen>) {
    match (shape, value) {
        (Shape::Row(table) | Shape::Level(table), row) => {
            chosen.push(Chosen { table: table.to_string(), row: row.to_string() })
        }
        (Shape::List { of, .. }, Value::List(entries)) => entries.iter().for_each(|entry| gather(of, entry, chosen)),
        (Shape::Record(fields), Value::Record(values)) => {
            for field in fields.iter() {
                values.get(field).into_iter().for_each(|value| gather(&field.shape, value, chosen));
            }
        }
        _ => {}
    }
}

/// The rows that a result uses from tables with homebrew that it doesn't. A varied input is in its name already.
pub fn rows(cell: &CellOdds) -> Vec<Chosen> {
    let Some(setup) = cell.setup() else { return Vec::new() };
    let mut chosen = Vec::new();
    for field in setup.attempt.inputs.iter() {
        let is_varied = cell.label.varied.iter().any(|(key, _)| *key == field.name);
        if let Some(value) = setup.inputs.get(field).filter(|_| !is_varied) {
            gather(&field.shape, value, &mut chosen);
        }
    }
    let has_idle_homebrew = |table: &str| {
        let is_chosen = |row: &str| chosen.iter().any(|each| each.table == table && each.row == row);
        setup.tables.rows(table).iter().any(|row| row.is_ours() && !is_chosen(&row.name))
    };
    chosen.iter().filter(|each| has_idle_homebrew(&each.table)).cloned().collect()
}

/// "echo", "advantage and make magic".
pub fn in_words(rows: &[Chosen]) -> String {
    listed(rows.iter().map(|each| spoken(&each.row)), "and")
}

/// The variants that use each set of rows. One result speaks for all of its variant's sweep.
fn users(members: &[&CellOdds]) -> IndexMap<Vec<Chosen>, Vec<String>> {
    let mut users: IndexMap<Vec<Chosen>, Vec<String>> = IndexMap::new();
    for sweep in members.chunk_by(|a, b| a.label.name() == b.label.name()) {
        if let Some(cell) = sweep.iter().find(|cell| cell.odds.is_ok()) {
            users.entry(rows(cell)).or_default().push(cell.label.name());
        }
    }
    users
}

/// A scenario's title, with the rows that all these results of it use: "Five triggers, with echo".
pub fn title(members: &[&CellOdds]) -> String {
    let title = title_in_words(&members[0].title);
    match users(members).keys().collect::<Vec<_>>()[..] {
        [only] if !only.is_empty() => format!("{title}, with {}", in_words(only)),
        _ => title,
    }
}

/// "These odds are with echo, and none of the other triggers."
pub fn sentence(members: &[&CellOdds]) -> Option<String> {
    let users = users(members);
    let tables: indexmap::IndexSet<String> = users.keys().flatten().map(|each| spoken(&each.table)).collect();
    let clause = |(rows, names): (&Vec<Chosen>, &Vec<String>)| match users.len() {
        1 => format!("with {}", in_words(rows)),
        _ => format!("with {} for {}", in_words(rows), some_of(names, MOST_NAMED)),
    };
    let clauses = listed(users.iter().filter(|(rows, _)| !rows.is_empty()).map(clause), "and");
    let others =
        if users.len() == 1 { format!(", and none of the other {}", listed(&tables, "or")) } else { String::new() };
    (!tables.is_empty()).then(|| format!("These odds are {clauses}{others}."))
}
