//! Gives users' code the names of a scenario's inputs, rulings and tables.

use super::{Field, Row, Setup, Shape, Table, TableCell, Value};
use crate::language::{Formula, Script};
use crate::procedure::{Binding, Entry, Lookup, LookupRow, Scope};
use crate::words::canonical;

fn entry(cell: &TableCell) -> Entry {
    match cell {
        TableCell::Number(number) => Entry::Number(*number),
        TableCell::Flag(flag) => Entry::Number((*flag).into()),
        _ => cell.formula().map_or_else(|| Entry::Word(canonical(&cell.to_string())), Entry::Formula),
    }
}

fn lookup(table: &Table) -> Lookup {
    let row = |row: &Row| LookupRow {
        spellings: row.spellings().map(str::to_owned).collect(),
        cells: table.columns.iter().map(|column| entry(row.cell(table, column))).collect(),
    };
    Lookup {
        columns: table.columns.iter().map(|column| column.name.to_string()).collect(),
        rows: table.rows.iter().map(row).collect(),
    }
}

impl Setup {
    pub(super) fn scope(&self) -> Scope {
        let mut scope = Scope::default();
        for (fields, values) in [(&self.attempt.rulings, &self.rulings), (&self.attempt.inputs, &self.inputs)] {
            fields.iter().for_each(|field| scope.bind_input(&field.name, self.binding(field, values.get(field))));
        }
        let cells = self.tables.0.iter().flat_map(|table| &*table.rows).flat_map(|row| &*row.cells);
        let formulas =
            cells.filter_map(|cell| if let TableCell::Formula(formula) = cell { Some(formula) } else { None });
        let formulas = formulas.chain(self.attempt.figures.iter().flat_map(|figure| &figure.formula));
        let formulas = formulas.chain(self.series.iter().flat_map(|series| &series.stop_when));
        // Most scenarios look nothing up, and needn't pay for it.
        if self.scripts().flat_map(Script::tables_read).chain(formulas.flat_map(Formula::tables_read)).next().is_some()
        {
            self.tables.0.iter().for_each(|table| scope.bind_table(&table.name, lookup(table)));
        }
        scope
    }

    fn binding(&self, field: &Field, value: Option<&Value>) -> Binding {
        let same = |option: &str| (option.to_owned(), option.to_owned());
        let known = match &field.shape {
            Shape::Choice(options) => options.words().into_iter().map(same).collect(),
            Shape::Row(table) => {
                let rows = self.tables.rows(table).iter().rev();
                rows.flat_map(|row| row.spellings().map(|spelling| (spelling.to_owned(), row.name.to_string())))
                    .collect()
            }
            Shape::List { .. } => return Binding::List,
            _ => Vec::new(),
        };
        match value {
            None => Binding::Missing,
            Some(Value::Word(word)) => Binding::Choice { chosen: canonical(word), known },
            Some(value) => value.number().map_or(Binding::List, Binding::Number),
        }
    }
}
