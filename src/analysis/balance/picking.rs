//! Finds the input that chooses among a table's rows, and puts each row in.

use std::sync::Arc;

use crate::games::{Attempt, Field, Row, Shape, Table, Value, Values};
use crate::problem::Problem;
use crate::procedure::HouseRule;
use crate::scenario::{Cell, Key};
use crate::words::{canonical, suggestion};

/// A table, and the input that chooses from it.
pub struct Picker {
    pub table: Arc<Table>,
    pub key: Key,
    field: Field,
}

impl Picker {
    pub fn of(attempt: &Attempt, table: &Table) -> Option<Self> {
        // An input of its own comes before a key inside a list, such as each effect's trigger.
        let fields = attempt.inputs.iter().filter(|field| picks(&field.shape, table));
        let field = fields.min_by_key(|field| matches!(field.shape, Shape::List { .. }))?;
        Some(Self { table: attempt.table(&table.name)?.clone(), key: Key::new(&field.name), field: field.clone() })
    }

    pub fn all(attempt: &Attempt) -> impl Iterator<Item = Self> {
        attempt.tables.iter().filter_map(|table| Self::of(attempt, table))
    }

    pub fn named(attempt: &Attempt, name: &str) -> Result<Self, Problem> {
        let name = canonical(name);
        Self::all(attempt).find(|picker| picker.table.name == name).ok_or_else(|| {
            let problem =
                Problem::new(format!("{} has no table `{name}` whose rows an input chooses among", attempt.name));
            let tables: Vec<String> = Self::all(attempt).map(|picker| picker.table.name.to_string()).collect();
            let other = "name no table, to weigh house rules and changed constants";
            problem.remedy(if tables.is_empty() {
                other.into()
            } else {
                format!("{}; or {other}", suggestion(&name, tables))
            })
        })
    }

    /// Whether a rule reads which row is chosen, and so is part of what the rows do.
    pub fn owns(&self, rule: &HouseRule) -> bool {
        matches!(self.field.shape, Shape::Row(_)) && rule.script.reads(&self.field.name)
    }

    /// The cell with this row in place of the `present` value.
    pub fn choosing(&self, cell: &Cell, present: Option<&Value>, row: &Row) -> Cell {
        cell.with(&self.key, &with_row(&self.field.shape, present, &self.table, row))
    }
}

/// Whether a value of this shape names rows of the table.
fn picks(shape: &Shape, table: &Table) -> bool {
    match shape {
        Shape::Row(own) | Shape::Level(own) => *own == table.name,
        Shape::List { of, .. } => picks(of, table),
        Shape::Record(fields) => fields.iter().any(|field| picks(&field.shape, table)),
        _ => false,
    }
}

/// The value with the row put in: for a list, in its first entry.
fn with_row(shape: &Shape, value: Option<&Value>, table: &Table, row: &Row) -> Value {
    match (shape, value) {
        (Shape::List { of, .. }, _) => {
            let mut entries = if let Some(Value::List(entries)) = value { entries.clone() } else { Vec::new() };
            let first = with_row(of, entries.first(), table, row);
            entries.splice(..entries.len().min(1), [first]);
            Value::List(entries)
        }
        (Shape::Record(fields), _) => {
            let mut values = value.and_then(Value::record).cloned().unwrap_or_default();
            if picks(&fields[0].shape, table) {
                // Another kind of entry keeps only the keys that its own row reads.
                values = Values(
                    values.0.into_iter().filter(|(key, value)| value.word().is_some() || row.reads(key)).collect(),
                );
            }
            let field = fields.iter().find(|field| picks(&field.shape, table)).unwrap_or(&fields[0]);
            values.0.insert(field.name.to_string(), Value::Word(row.name.to_string()));
            Value::Record(values)
        }
        _ => Value::Word(row.name.to_string()),
    }
}
