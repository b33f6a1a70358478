//! A game's price lists and constants, as data that a scenario can change.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;

use crate::problem::{Problem, Result};
use crate::procedure::language::{Code, Formula};
use crate::procedure::{Better, Builder, Expr};
use crate::words::grouped;

#[derive(Debug)]
pub struct Table {
    pub name: &'static str,
    pub help: &'static str,
    /// The first is the row's price, and the one that a bare value sets.
    pub columns: &'static [Column],
    pub rows: &'static [Row],
    /// Whether a scenario may add rows.
    pub is_open: bool,
}

#[derive(Debug)]
pub struct Column {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: ColumnKind,
    /// For a row that doesn't give it.
    pub default: Cell,
    /// If a row can be priced in it, which way is cheaper for the crafter.
    pub price: Option<Better>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ColumnKind {
    Number(RangeInclusive<i32>),
    Flag,
    Text,
}

#[derive(Debug, Clone)]
pub enum Cell {
    Number(i32),
    Flag(bool),
    Text(Cow<'static, str>),
    /// One of ours, parsed when it is needed.
    BuiltIn(&'static str),
    Formula(Formula),
    /// A number for each `amount` from 1 up.
    ByAmount(Cow<'static, [i32]>),
}

#[derive(Debug, Clone)]
pub struct Row {
    pub name: Cow<'static, str>,
    pub aliases: &'static [&'static str],
    pub help: &'static str,
    /// The first columns' cells; the rest have their defaults.
    pub cells: Cow<'static, [Cell]>,
    /// The built-in row whose special rules it follows, if any.
    pub behaviour: &'static str,
    /// The row that a scenario started it from.
    pub like: Option<String>,
    /// The least that its numbers may be, where that is more than their column allows.
    pub least: i32,
    /// The columns that a scenario has set.
    pub changed: Vec<&'static str>,
    pub is_homebrew: bool,
    /// Whether the game's text doesn't give its numbers.
    pub is_assumed: bool,
}

/// A built-in row: its name, the cells of its first columns, and what else there is to say of it.
macro_rules! row {
    ($name:literal, $cells:expr, $help:literal) => {
        $crate::games::Row::new($name, const { &$cells }, $help)
    };
}
pub(super) use row;

impl Table {
    /// Named numbers, to which no rows can be added.
    pub const CONSTANTS: Self = Self {
        name: "constants",
        help: "The fixed numbers of the rules.",
        columns: &[Column::number("value", 0..=100_000_000, "The number.")],
        rows: &[],
        is_open: false,
    };

    fn position(&self, column: &Column) -> usize {
        self.columns.iter().position(|own| own.name == column.name).expect("a game reads only its tables' columns")
    }
}

impl Column {
    pub const fn number(name: &'static str, range: RangeInclusive<i32>, help: &'static str) -> Self {
        let default = Cell::Number(if *range.start() > 0 { *range.start() } else { 0 });
        Self { name, help, kind: ColumnKind::Number(range), default, price: None }
    }

    /// Makes it a price, which is cheaper this way.
    pub const fn priced(mut self, cheaper: Better) -> Self {
        self.price = Some(cheaper);
        self
    }

    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Self { name, help, kind: ColumnKind::Flag, default: Cell::Flag(false), price: None }
    }

    pub const fn text(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self { name, help, kind: ColumnKind::Text, default: Cell::text(default), price: None }
    }
}

impl Cell {
    pub const fn text(text: &'static str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub const fn by_amount(numbers: &'static [i32]) -> Self {
        Self::ByAmount(Cow::Borrowed(numbers))
    }

    fn formula(&self) -> Option<Formula> {
        match self {
            Self::BuiltIn(text) => Formula::parse(Code::new("a built-in table", *text, None)).ok(),
            Self::Formula(formula) => Some(formula.clone()),
            _ => None,
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&grouped(number)),
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::Text(text) => f.write_str(text),
            Self::BuiltIn(text) => f.write_str(text),
            Self::Formula(formula) => f.write_str(formula.text()),
            Self::ByAmount(numbers) => write!(f, "{numbers:?}"),
        }
    }
}

impl Row {
    pub const fn new(name: &'static str, cells: &'static [Cell], help: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            aliases: &[],
            help,
            cells: Cow::Borrowed(cells),
            behaviour: name,
            like: None,
            least: i32::MIN,
            changed: Vec::new(),
            is_homebrew: false,
            is_assumed: false,
        }
    }

    pub const fn assumed(mut self) -> Self {
        self.is_assumed = true;
        self
    }

    pub const fn also(mut self, aliases: &'static [&'static str]) -> Self {
        self.aliases = aliases;
        self
    }

    pub const fn at_least(mut self, least: i32) -> Self {
        self.least = least;
        self
    }

    /// Where the row of this name is. A row's own name comes before another's alias.
    pub fn position(rows: &[Self], name: &str) -> Option<usize> {
        rows.iter().position(|row| row.name == name).or_else(|| rows.iter().position(|row| row.aliases.contains(&name)))
    }

    /// Whether a scenario has added or changed it.
    pub fn is_ours(&self) -> bool {
        self.is_homebrew || self.like.is_some() || !self.changed.is_empty()
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.name).chain(self.aliases.iter().copied())
    }

    pub fn cell<'a>(&'a self, table: &'a Table, column: &Column) -> &'a Cell {
        let position = table.position(column);
        self.cells.get(position).unwrap_or(&table.columns[position].default)
    }

    /// Whether any of its cells depends on this name.
    pub fn reads(&self, name: &str) -> bool {
        let reads = |cell: &Cell| match cell {
            Cell::ByAmount(_) => name == "amount",
            _ => cell.formula().is_some_and(|formula| formula.reads(name)),
        };
        self.cells.iter().any(reads)
    }

    pub fn set(&mut self, table: &Table, column: &Column, cell: Cell) {
        let mut cells: Vec<Cell> = table.columns.iter().map(|column| self.cell(table, column).clone()).collect();
        cells[table.position(column)] = cell;
        self.cells = cells.into();
        self.changed.push(column.name);
    }

    /// The numbers that a cell of this row may come to.
    pub fn range(&self, column: &Column) -> RangeInclusive<i32> {
        match &column.kind {
            ColumnKind::Number(range) => self.least.max(*range.start())..=*range.end(),
            _ => i32::MIN..=i32::MAX,
        }
    }
}

/// The rows of each of an attempt's tables, with a scenario's changes.
#[derive(Debug, Clone)]
pub struct Tables(pub Vec<(&'static Table, Cow<'static, [Row]>)>);

/// One row, with the means to read its cells.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    table: &'static Table,
    pub row: &'a Row,
    /// Numbers that its formulas may read besides the inputs.
    extra: &'a [(&'a str, i32)],
}

impl Tables {
    pub fn built_in(tables: &[&'static Table]) -> Self {
        Self(tables.iter().map(|&table| (table, Cow::Borrowed(table.rows))).collect())
    }

    pub fn rows(&self, table: &Table) -> &[Row] {
        self.0.iter().find(|(own, _)| own.name == table.name).map_or(table.rows, |(_, rows)| rows)
    }

    pub fn rows_mut(&mut self, table: &Table) -> &mut [Row] {
        self.0.iter_mut().find(|(own, _)| own.name == table.name).map_or(&mut [], |(_, rows)| rows.to_mut())
    }

    /// The numbers that name the rows of a table of levels, in rising order.
    pub fn levels(&self, table: &Table) -> Vec<i32> {
        let mut levels: Vec<i32> = self.rows(table).iter().filter_map(|row| row.name.parse().ok()).collect();
        levels.sort_unstable();
        levels
    }

    pub fn entries(&self, table: &'static Table) -> impl Iterator<Item = Entry<'_>> {
        self.rows(table).iter().map(move |row| Entry { table, row, extra: &[] })
    }

    pub fn find(&self, table: &'static Table, name: &str) -> Option<Entry<'_>> {
        let rows = self.rows(table);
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

    pub fn cell(self, column: &Column) -> &'a Cell {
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
            Cell::Number(number) => return Ok((*number).into()),
            Cell::Flag(flag) => return Ok((*flag).into()),
            Cell::ByAmount(numbers) => match numbers.get(amount as usize - 1) {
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
