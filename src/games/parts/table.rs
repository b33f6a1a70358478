//! A game's price lists and constants, as data that a scenario can change.

use std::borrow::Cow::{self, Borrowed};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::language::{Code, Formula};
use crate::terms::Better;
use crate::words::grouped;

#[derive(Debug, Clone)]
pub struct Table {
    pub name: Cow<'static, str>,
    pub help: Cow<'static, str>,
    /// The first is the row's price, and the one that a bare value sets.
    pub columns: Cow<'static, [Column]>,
    pub rows: Cow<'static, [Row]>,
    /// Whether a scenario may add rows.
    pub is_open: bool,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub name: Cow<'static, str>,
    pub help: Cow<'static, str>,
    pub kind: ColumnKind,
    /// For a row that doesn't give it.
    pub default: TableCell,
    /// Whether every row must give it.
    pub is_required: bool,
    pub price: Option<Price>,
}

/// That a row can be priced in a column.
#[derive(Debug, Clone, Copy)]
pub enum Price {
    /// Which way is cheaper for the crafter.
    Cheaper(Better),
    /// Only trying it tells which way that is.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ColumnKind {
    Number(RangeInclusive<i32>),
    Flag,
    Text,
}

#[derive(Debug, Clone)]
pub enum TableCell {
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
    pub cells: Cow<'static, [TableCell]>,
    /// The built-in row whose special rules it follows, if any.
    pub behaviour: &'static str,
    /// The row that a scenario started it from.
    pub like: Option<String>,
    /// The least that its numbers may be, where that is more than their column allows.
    pub least: i32,
    /// The columns that a scenario has set.
    pub changed: Vec<Cow<'static, str>>,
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
pub(crate) use row;

impl Table {
    /// Named numbers, to which no rows can be added.
    pub const fn constants(rows: &'static [Row]) -> Self {
        Self {
            name: Borrowed("constants"),
            help: Borrowed("The fixed numbers of the rules."),
            columns: Borrowed(const { &[Column::number("value", 0..=100_000_000, "The number.")] }),
            rows: Borrowed(rows),
            is_open: false,
        }
    }

    /// An attempt's list of built-in tables.
    pub(crate) fn all(tables: &[&Self]) -> Vec<Arc<Self>> {
        tables.iter().map(|&table| Arc::new(table.clone())).collect()
    }

    pub(crate) const fn static_name(&'static self) -> &'static str {
        match &self.name {
            Borrowed(name) => name,
            Cow::Owned(name) => name.as_str(),
        }
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// Whether its rows are named by numbers.
    pub fn has_levels(&self) -> bool {
        self.rows.iter().all(|row| row.name.parse::<i32>().is_ok())
    }
}

fn position(columns: &[Column], column: &Column) -> usize {
    columns.iter().position(|own| own.name == column.name).expect("a game reads only its tables' columns")
}

impl Column {
    pub const fn new(name: &'static str, kind: ColumnKind, default: TableCell, help: &'static str) -> Self {
        Self { name: Borrowed(name), help: Borrowed(help), kind, default, is_required: false, price: None }
    }

    pub const fn number(name: &'static str, range: RangeInclusive<i32>, help: &'static str) -> Self {
        let default = TableCell::Number(if *range.start() > 0 { *range.start() } else { 0 });
        Self::new(name, ColumnKind::Number(range), default, help)
    }

    /// Makes it a price, which is cheaper this way.
    pub const fn priced(mut self, cheaper: Better) -> Self {
        self.price = Some(Price::Cheaper(cheaper));
        self
    }

    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Self::new(name, ColumnKind::Flag, TableCell::Flag(false), help)
    }

    pub const fn text(name: &'static str, default: &'static str, help: &'static str) -> Self {
        Self::new(name, ColumnKind::Text, TableCell::text(default), help)
    }
}

impl TableCell {
    pub const fn text(text: &'static str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    pub const fn by_amount(numbers: &'static [i32]) -> Self {
        Self::ByAmount(Cow::Borrowed(numbers))
    }

    pub fn formula(&self) -> Option<Formula> {
        match self {
            Self::BuiltIn(text) => Formula::parse(Code::new("a built-in table", *text, None)).ok(),
            Self::Formula(formula) => Some(formula.clone()),
            _ => None,
        }
    }
}

impl fmt::Display for TableCell {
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
    pub const fn new(name: &'static str, cells: &'static [TableCell], help: &'static str) -> Self {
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

    pub fn cell<'a>(&'a self, table: &'a Table, column: &Column) -> &'a TableCell {
        let position = position(&table.columns, column);
        self.cells.get(position).unwrap_or(&table.columns[position].default)
    }

    /// Whether any of its cells depends on this name.
    pub fn reads(&self, name: &str) -> bool {
        let reads = |cell: &TableCell| match cell {
            TableCell::ByAmount(_) => name == "amount",
            _ => cell.formula().is_some_and(|formula| formula.reads(name)),
        };
        self.cells.iter().any(reads)
    }

    pub fn set(&mut self, columns: &[Column], column: &Column, cell: TableCell) {
        let defaults = columns[self.cells.len()..].iter().map(|column| &column.default);
        let mut cells: Vec<TableCell> = self.cells.iter().chain(defaults).cloned().collect();
        cells[position(columns, column)] = cell;
        self.cells = cells.into();
        self.changed.push(column.name.clone());
    }

    /// The numbers that a cell of this row may come to.
    pub fn range(&self, column: &Column) -> RangeInclusive<i32> {
        match &column.kind {
            ColumnKind::Number(range) => self.least.max(*range.start())..=*range.end(),
            _ => i32::MIN..=i32::MAX,
        }
    }
}
