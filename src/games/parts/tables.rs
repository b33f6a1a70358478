//! An attempt's tables as a scenario has them, and how a game reads their cells.

use std::sync::Arc;

use super::{Column, ColumnKind, Row, Shape, Table, TableCell, Value};
use crate::problem::{Problem, Result};
use crate::procedure::Builder;
use crate::program::Expr;
use crate::words::grouped;

/// Each of an attempt's tables, with a scenario's changes.
#[derive(Debug, Clone, Default)]
pub struct Tables(pub Vec<Arc<Table>>);

/// One row, with the means to read its cells.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    table: &'a Table,
    pub row: &'a Row,
    /// Numbers that its formulas may read besides the inputs.
    extra: &'a [(&'a str, i32)],
}

impl Tables {
    pub fn get(&self, name: &str) -> &Table {
        self.0.iter().find(|own| own.name == name).expect("an attempt reads only its own tables")
    }

    pub fn rows(&self, table: &str) -> &[Row] {
        &self.get(table).rows
    }

    /// A table, to change.
    pub fn own(&mut self, name: &str) -> &mut Table {
        Arc::make_mut(self.0.iter_mut().find(|own| own.name == name).expect("an attempt changes only its own tables"))
    }

    /// The values that a cell takes, and the one that it has. With no column it is the row's first.
    pub fn shape_of(&self, table: &str, row: &str, column: Option<&str>) -> Option<(Shape, Option<Value>)> {
        let table = self.0.iter().find(|own| own.name == table)?;
        let row = &table.rows[Row::position(&table.rows, row)?];
        let column = column.map_or(table.columns.first(), |name| table.column(name))?;
        let (low, high) = row.range(column).into_inner();
        Some(match (&column.kind, row.cell(table, column)) {
            (ColumnKind::Number(_), TableCell::Number(number)) => {
                (Shape::Number { low, high }, Some(Value::Number(*number)))
            }
            (ColumnKind::Number(_), _) => (Shape::Number { low, high }, None),
            (ColumnKind::Flag, _) => (Shape::Flag, None),
            (ColumnKind::Text, _) => (Shape::Text, None),
        })
    }

    /// The numbers that name the rows of a table of levels, in rising order.
    pub fn levels(&self, table: &str) -> Vec<i32> {
        let mut levels: Vec<i32> = self.rows(table).iter().filter_map(|row| row.name.parse().ok()).collect();
        levels.sort_unstable();
        levels
    }

    pub fn entries(&self, table: &'static Table) -> impl Iterator<Item = Entry<'_>> {
        self.rows(&table.name).iter().map(move |row| Entry { table, row, extra: &[] })
    }

    pub fn find(&self, table: &'static Table, name: &str) -> Option<Entry<'_>> {
        let rows = self.rows(&table.name);
        Row::position(rows, name).map(|index| Entry { table, row: &rows[index], extra: &[] })
    }

    /// A row that is built in, or that a checked input names.
    pub fn entry(&self, table: &'static Table, name: &str) -> Entry<'_> {
        self.find(table, name).expect("rows are never removed, and inputs are checked against them")
    }

    /// The first number of such a row.
    pub fn value(&self, b: &mut Builder, table: &'static Table, name: &str) -> Result<i32> {
        self.entry(table, name).number(b, &table.columns[0])
    }

    pub fn constants<const N: usize>(
        &self,
        b: &mut Builder,
        table: &'static Table,
        names: [&str; N],
    ) -> Result<[i32; N]> {
        let mut values = [0; N];
        for (value, name) in values.iter_mut().zip(names) {
            *value = self.value(b, table, name)?;
        }
        Ok(values)
    }
}

impl<'a> Entry<'a> {
    pub fn with(self, extra: &'a [(&'a str, i32)]) -> Self {
        Self { extra, ..self }
    }

    pub fn name(self) -> String {
        self.row.name.clone().into_owned()
    }

    /// Whether it follows the special rules of this built-in row.
    pub fn is(self, behaviour: &str) -> bool {
        self.row.behaviour == behaviour
    }

    pub fn cell(self, column: &Column) -> &'a TableCell {
        self.row.cell(self.table, column)
    }

    fn refuse<T>(self, column: &Column, why: String, remedy: &str) -> Result<T> {
        let key = format!("tables.{}.{}.{}", self.table.name, self.row.name, column.name);
        Err(Problem::refusal(&key, format!("`{key}` {why}")).remedy(remedy).into())
    }

    /// A cell's value, which in a series may follow the carried inputs.
    pub fn expr(self, b: &mut Builder, column: &Column) -> Result<Expr> {
        let amount = self.extra.iter().find(|(name, _)| *name == "amount").map_or(1, |(_, amount)| *amount);
        let expr = match self.cell(column) {
            TableCell::Number(number) => return Ok((*number).into()),
            TableCell::Flag(flag) => return Ok((*flag).into()),
            TableCell::ByAmount(numbers) => match numbers.get(amount as usize - 1) {
                Some(&number) => number.into(),
                None => {
                    return self.refuse(column, format!("has no price for an amount of {amount}"), "lower `amount`");
                }
            },
            cell => cell.formula().map_or(Ok(0.into()), |formula| b.formula(&formula, self.extra))?,
        };
        let (value, range) = (b.at_start(expr.clone())?, self.row.range(column));
        if !range.contains(&value) {
            let why = format!("comes to {value}, outside {} to {}", grouped(range.start()), grouped(range.end()));
            return self.refuse(column, why, "keep the formula in range with `min` and `max`");
        }
        Ok(expr)
    }

    /// A cell's value, for a rule that needs it to be the same in every attempt.
    pub fn number(self, b: &mut Builder, column: &Column) -> Result<i32> {
        let expr = self.expr(b, column)?;
        if b.varies(&expr) {
            let why = "reads an input that changes during the series, but must stay the same".to_owned();
            return self.refuse(column, why, "make the change with a house rule");
        }
        b.at_start(expr)
    }

    pub fn flag(self, b: &mut Builder, column: &Column) -> Result<bool> {
        self.number(b, column).map(|number| number != 0)
    }
}

impl Shape {
    /// All its values; none if they can't be listed.
    pub fn options(&self, tables: &Tables) -> Vec<Value> {
        match self {
            &Self::Number { low, high } => (low..=high).map(Value::Number).collect(),
            &Self::Points(high) => (0..=high).map(Value::Number).collect(),
            Self::Flag => vec![Value::Flag(false), Value::Flag(true)],
            Self::Die => Self::DIE_SIDES.map(Value::Number).into(),
            Self::Choice(options) => options.words().into_iter().map(|option| Value::Word(option.into())).collect(),
            Self::Among(numbers) => numbers.iter().copied().map(Value::Number).collect(),
            Self::Row(table) => tables.rows(table).iter().map(|row| Value::Word(row.name.to_string())).collect(),
            Self::Level(table) => tables.levels(table).into_iter().map(Value::Number).collect(),
            Self::Text | Self::Free | Self::List { .. } | Self::Record(_) => Vec::new(),
        }
    }
}
