//! Applies a scenario's `[tables]` to its game's.

use std::borrow::Cow;
use std::sync::Arc;

use crate::games::{Attempt, Column, ColumnKind, Row, Table, TableCell, Tables};
use crate::language::Formula;
use crate::limits;
use crate::problem::{Problem, Problems, Result};
use crate::scenario::read::{Entry, Item, Map, Node, code, coerce, unknown_keys};
use crate::words::{canonical, grouped, lookalike, suggestion};

pub fn read_tables(attempt: &Attempt, given: &Map) -> Result<Tables> {
    let names: Vec<&str> = attempt.tables.iter().map(|table| &*table.name).collect();
    unknown_keys(given, &names, &format!("[tables] for {}", attempt.name), &|_| None)?;
    let (mut tables, mut problems) = (Tables(attempt.tables.clone()), Problems::default());
    for table in &mut tables.0 {
        if let Some(rows) = given.get(&*table.name).and_then(|entry| problems.keep(edited(table, entry))) {
            Arc::make_mut(table).rows = rows.into();
        }
    }
    problems.check().map(|()| tables)
}

/// A table's rows with these changes.
pub fn edited(table: &Table, entry: &Entry) -> Result<Vec<Row>> {
    let changes = entry.value.table(&format!("tables.{}", table.name))?;
    if changes.len() > limits::NAMES {
        let message = format!("this table is past the limit of {} rows", grouped(limits::NAMES));
        return Err(Problem::new(message).at(&entry.key).remedy("use fewer").into());
    }
    let (mut rows, mut problems) = (table.rows.to_vec(), Problems::default());
    let mut editor = Editor { table, rows: &mut rows, changes, done: Vec::new(), open: Vec::new() };
    for name in changes.keys() {
        problems.keep(editor.apply(name));
    }
    problems.check().map(|()| rows)
}

struct Editor<'a> {
    table: &'a Table,
    rows: &'a mut Vec<Row>,
    changes: &'a Map,
    done: Vec<&'a str>,
    /// The rows that are waiting for the row that they are `like`.
    open: Vec<&'a str>,
}

impl<'a> Editor<'a> {
    fn apply(&mut self, name: &str) -> Result<()> {
        let Some((name, entry)) = self.changes.get_key_value(name).filter(|_| !self.done.contains(&name)) else {
            return Ok(());
        };
        self.done.push(name);
        let (table, path) = (self.table, format!("tables.{}.{name}", self.table.name));
        let bare = Map::from([(table.columns[0].name.to_string(), entry.clone())]);
        let cells = if let Item::Table(cells) = &entry.value.item { cells } else { &bare };
        let columns: Vec<&str> = table.columns.iter().map(|column| &*column.name).chain(["like"]).collect();
        unknown_keys(cells, &columns, &format!("[{path}]"), &crate::scenario::read::belongs_on_top)?;

        let model = cells.get("like").map(|like| self.model(name, &like.value)).transpose()?;
        let known = Row::position(self.rows, name).filter(|&index| model.is_none() || self.rows[index].name == **name);
        let index = match known {
            Some(index) => index,
            None => self.add_row(name, entry, model.is_some())?,
        };
        let is_missing = |column: &&Column| column.is_required && !cells.contains_key(&*column.name);
        if let Some(Column { name: column, .. }) =
            table.columns.iter().find(is_missing).filter(|_| known.is_none() && model.is_none())
        {
            let remedy = format!(
                "give it one, start it from a row with `like`, or set `{}.{column}.default` under [declare]",
                table.name
            );
            return Err(Problem::new(format!("the row `{name}` has no `{column}`"))
                .at(&entry.key)
                .remedy(remedy)
                .into());
        }
        let row = &mut self.rows[index];
        if let Some(model) = model.filter(|model| model.name != row.name) {
            (row.cells, row.behaviour, row.like) = (model.cells, model.behaviour, Some(model.name.into_owned()));
        }
        for column in &*table.columns {
            if let Some(entry) = cells.get(&*column.name) {
                let cell = cell(&entry.value, &format!("{path}.{}", column.name), table, row, column)?;
                row.set(&table.columns, column, cell);
            }
        }
        Ok(())
    }

    /// The row that `like` names, with the scenario's own changes to it.
    fn model(&mut self, name: &'a str, like: &Node) -> Result<Row> {
        let wanted = canonical(&coerce::text(like, "like")?);
        self.open.push(name);
        let is_circular = wanted != name && self.open.contains(&wanted.as_str()) || self.open.len() > limits::NESTING;
        let applied = if is_circular {
            let problem =
                Problem::new(format!("these rows are `like` each other without end: {}", self.open.join(", ")));
            Err(problem.at(&like.place).remedy("start one of them from a built-in row").into())
        } else {
            self.apply(&wanted)
        };
        self.open.pop();
        applied?;
        let Some(index) = Row::position(self.rows, &wanted) else {
            let remedy = suggestion(&wanted, self.rows.iter().flat_map(Row::spellings));
            let message = format!("the table `{}` has no row `{wanted}`", self.table.name);
            return Err(Problem::new(message).at(&like.place).remedy(remedy).into());
        };
        Ok(self.rows[index].clone())
    }

    fn add_row(&mut self, name: &str, entry: &Entry, has_model: bool) -> Result<usize> {
        let spellings = || self.table.rows.iter().flat_map(Row::spellings);
        let levels = || self.table.rows.iter().filter_map(|row| row.name.parse::<i32>().ok());
        let allowed =
            levels().fold(0, i32::min).saturating_mul(2)..=levels().fold(0, i32::max).saturating_mul(2).max(255);
        let has_levels = self.table.has_levels() && !self.table.rows.is_empty();
        let remedy = if !self.table.is_open {
            Some(suggestion(name, spellings()))
        } else if has_levels
            && !name.parse().is_ok_and(|level: i32| allowed.contains(&level) && level.to_string() == name)
        {
            Some(format!("the rows of this table are named by whole numbers, up to {}", grouped(allowed.end())))
        } else {
            let meant = lookalike(name, spellings()).filter(|_| !has_model && !has_levels);
            meant.map(|meant| format!("did you mean `{meant}`? For a new row of this name, give it a `like`"))
        };
        if let Some(remedy) = remedy {
            return Err(Problem::new(format!("the table `{}` has no row `{name}`", self.table.name))
                .at(&entry.key)
                .remedy(remedy)
                .into());
        }
        self.rows.push(Row { name: name.to_owned().into(), is_homebrew: true, ..Row::new("", &[], "") });
        Ok(self.rows.len() - 1)
    }
}

fn cell(node: &Node, name: &str, table: &Table, row: &Row, column: &Column) -> Result<TableCell> {
    let is_formula =
        matches!(&node.item, Item::Text(_)) && coerce::as_number(node).is_none() && coerce::as_flag(node).is_none();
    let has_amounts = table.rows.iter().any(|row| row.reads("amount"));
    Ok(match (&column.kind, &node.item) {
        (ColumnKind::Text, _) => TableCell::Text(Cow::Owned(coerce::text(node, name)?)),
        _ if is_formula => TableCell::Formula(Formula::parse(code(node, name, format!("`{name}`"))?)?),
        (ColumnKind::Flag, _) => TableCell::Flag(coerce::flag(node, name)?),
        (ColumnKind::Number(_), Item::List(entries)) if has_amounts && !entries.is_empty() => {
            let numbers = entries.iter().map(|entry| coerce::number(entry, name, row.range(column)));
            TableCell::ByAmount(numbers.collect::<Result<Vec<_>>>()?.into())
        }
        (ColumnKind::Number(_), _) => TableCell::Number(coerce::number(node, name, row.range(column))?),
    })
}
