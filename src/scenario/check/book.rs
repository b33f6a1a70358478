//! Reads the tables that a file brings with it. Their first rows are its game's book; later changes are homebrew.

use indexmap::IndexMap;

use super::declare::{CELL_RANGE, own_column, read_column};
use super::tables;
use crate::games::{Column, ColumnKind, Row, Table};
use crate::language::Formula;
use crate::problem::{Problem, Result};
use crate::scenario::read::{Entry, Item, Map, Node, code, coerce};

/// Whether a row starts from another, and so is homebrew wherever it stands.
pub fn is_like_another(row: &Entry) -> bool {
    matches!(&row.value.item, Item::Table(cells) if cells.contains_key("like"))
}

/// What a column holds, going by its cells. Text is a formula if it reads nothing but inputs.
fn kind_of(cells: &[&Node], is_input: &dyn Fn(&str) -> bool) -> ColumnKind {
    let is_number = |node: &&Node| {
        let formula = code(node, "", "").and_then(Formula::parse);
        coerce::as_number(node).is_some() || formula.is_ok_and(|formula| formula.names_read().all(is_input))
    };
    if cells.iter().all(|node| coerce::as_flag(node).is_some()) {
        ColumnKind::Flag
    } else if cells.iter().any(is_number) {
        ColumnKind::Number(CELL_RANGE)
    } else {
        ColumnKind::Text
    }
}

/// Adds the columns that `[declare]` has for a table, or says more of those that its own rows have.
pub fn declare_columns(columns: &mut Vec<Column>, declared: &Map, built_in: usize) -> Result<()> {
    for (name, entry) in declared {
        match columns.iter().position(|column| column.name == **name) {
            Some(at) if at >= built_in => columns[at] = read_column(name, entry, Some(&columns[at]))?,
            None if name != "like" => columns.push(read_column(name, entry, None)?),
            _ => {
                let problem = Problem::new(format!("this table has `{name}` already")).at(&entry.key);
                return Err(problem.remedy("give the column another name").into());
            }
        }
    }
    Ok(())
}

pub fn read_table(name: &str, entry: &Entry, declared: &Map, is_input: &dyn Fn(&str) -> bool) -> Result<Table> {
    let given = entry.value.table(&format!("tables.{name}"))?;
    let mut found: IndexMap<&str, Vec<&Node>> = IndexMap::new();
    for row in given.values() {
        if let Item::Table(cells) = &row.value.item {
            cells.iter().for_each(|(column, cell)| found.entry(column).or_default().push(&cell.value));
        }
    }
    // A bare value stands for a row's first column.
    for row in given.values().filter(|row| !matches!(row.value.item, Item::Table(_))) {
        let first = found.keys().next().copied().or(declared.keys().next().map(String::as_str));
        found.entry(first.unwrap_or("value")).or_default().push(&row.value);
    }
    if found.is_empty() {
        let problem = Problem::new(format!("the table `{name}` has no rows of its own")).at(&entry.key);
        return Err(problem.remedy("give it one, such as `trained = { bonus = 2 }`").into());
    }
    let mut columns = found.iter().map(|(column, cells)| own_column(column, kind_of(cells, is_input))).collect();
    declare_columns(&mut columns, declared, 0)?;
    let mut table = Table {
        name: name.to_owned().into(),
        help: "".into(),
        columns: columns.into(),
        rows: Vec::new().into(),
        is_open: true,
    };
    table.rows = tables::edited(&table, entry)?
        .into_iter()
        .map(|row| Row { is_homebrew: false, changed: Vec::new(), ..row })
        .collect();
    Ok(table)
}
