//! Reads `[declare]`: the inputs and columns that a file's game, or its homebrew, has of its own.

use std::ops::RangeInclusive;

use crate::games::{Column, ColumnKind, Fallback, Field, Group, Options, Price, Shape, TableCell, Tables, Value};
use crate::limits;
use crate::problem::{Problem, Result};
use crate::scenario::read::{Entry, Item, Map, Node, belongs_on_top, coerce, unknown_keys};
use crate::words::{canonical, listed};

const INPUT_KEYS: [&str; 11] =
    ["from", "to", "choices", "table", "default", "help", "character", "spend", "ruling", "optional", "carries"];

/// What a cell of a file's own column may be, unless that is declared.
pub const CELL_RANGE: RangeInclusive<i32> = -100_000_000..=100_000_000;

/// The keys of one declaration.
struct Keys<'a> {
    name: &'a str,
    entry: &'a Entry,
    map: Map,
}

impl<'a> Keys<'a> {
    /// A bare list stands for the choices, and any other bare value for the default.
    fn read(name: &'a str, entry: &'a Entry, known: &[&str]) -> Result<Self> {
        let map = match &entry.value.item {
            Item::Table(map) => map.clone(),
            Item::List(_) => Map::from([("choices".to_owned(), entry.clone())]),
            _ => Map::from([("default".to_owned(), entry.clone())]),
        };
        let synonym = |key: &str| {
            let meant =
                [("min", "from"), ("max", "to"), ("options", "choices")].into_iter().find(|(other, _)| *other == key);
            meant.map(|(_, ours)| format!("write `{ours}`")).or(belongs_on_top(key))
        };
        unknown_keys(&map, known, &format!("the declaration of `{name}`"), &synonym).map(|()| Self { name, entry, map })
    }

    fn get(&self, key: &str) -> Option<&Node> {
        self.map.get(key).map(|entry| &entry.value)
    }

    fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.get(key).map(|node| coerce::flag(node, key)).transpose()
    }

    fn help(&self) -> Result<String> {
        self.get("help").map_or(Ok(String::new()), |node| coerce::text(node, "help"))
    }

    fn refuse<T>(&self, why: &str, remedy: impl Into<String>) -> Result<T> {
        Err(Problem::new(format!("`{}` {why}", self.name)).at(&self.entry.key).remedy(remedy).into())
    }

    /// Its `from` and `to`, if it has either.
    fn range(&self, widest: RangeInclusive<i32>) -> Result<Option<RangeInclusive<i32>>> {
        let end = |key| self.get(key).map(|node| coerce::number(node, key, widest.clone())).transpose();
        let (low, high) = (end("from")?, end("to")?);
        let range = low.unwrap_or(*widest.start())..=high.unwrap_or(*widest.end());
        if range.is_empty() {
            self.refuse("has a `from` above its `to`", "swap them")
        } else {
            Ok(low.or(high).map(|_| range))
        }
    }

    fn choices(&self, node: &Node) -> Result<Shape> {
        let entries = node.entries();
        if !(2..=limits::NAMES).contains(&entries.len()) {
            return self.refuse(
                &format!("needs from 2 to {} choices", limits::NAMES),
                "list them: `choices = [\"iron\", \"silver\"]`",
            );
        }
        let values: Vec<Value> =
            entries.iter().map(|entry| coerce::free_value(entry, "choices")).collect::<Result<_>>()?;
        let number = |value: &Value| if let Value::Number(number) = value { Some(*number) } else { None };
        if let Some(numbers) = values.iter().map(number).collect::<Option<std::collections::BTreeSet<i32>>>() {
            return Ok(Shape::Among(numbers.into_iter().collect()));
        }
        let words = entries.iter().map(|entry| Ok(canonical(&coerce::text(entry, "choices")?)));
        Ok(Shape::Choice(Options::Declared(words.collect::<Result<indexmap::IndexSet<_>>>()?.into_iter().collect())))
    }

    fn shape(&self, tables: &Tables) -> Result<Shape> {
        Ok(match (self.range(i32::MIN..=i32::MAX)?, self.get("choices"), self.get("table")) {
            (Some(range), None, None) => Shape::Number { low: *range.start(), high: *range.end() },
            (None, Some(choices), None) => self.choices(choices)?,
            (None, None, Some(table)) => {
                let table = &tables.0[coerce::choice(table, "table", tables.0.iter().map(|table| &table.name))?];
                (if table.has_levels() { Shape::Level } else { Shape::Row })(table.name.clone())
            }
            (None, None, None) => {
                match self.get("default").map(|node| coerce::free_value(node, self.name)).transpose()? {
                    Some(Value::Flag(_)) => Shape::Flag,
                    Some(Value::Word(_)) => {
                        return self.refuse("is a word, but has no choices", "give it `choices` or a `table`");
                    }
                    _ => Shape::Number { low: i32::MIN, high: i32::MAX },
                }
            }
            _ => return self.refuse("is declared in two ways", "keep one: `from` and `to`, `choices`, or `table`"),
        })
    }

    fn group(&self) -> Result<Group> {
        let mut groups = Vec::new();
        for (key, group) in [("character", Group::Character), ("spend", Group::Spend), ("ruling", Group::Ruling)] {
            groups.extend((self.flag(key)? == Some(true)).then_some((key, group)));
        }
        match groups[..] {
            [] => Ok(Group::Task),
            [(_, group)] => Ok(group),
            // Points that a character holds are still something to spend.
            [(_, Group::Character), (_, Group::Spend)] => Ok(Group::Spend),
            _ => self.refuse(
                &format!("can't be {}", listed(groups.iter().map(|(key, _)| format!("`{key}`")), "and")),
                "keep one",
            ),
        }
    }
}

/// Whether an entry that has a table's name declares that table's columns, and not an input of the same name.
pub fn is_of_columns(entry: &Entry) -> bool {
    let is_an_inputs = |(key, entry): (&String, &Entry)| {
        INPUT_KEYS.contains(&key.as_str()) && !matches!(entry.value.item, Item::Table(_))
    };
    matches!(&entry.value.item, Item::Table(map) if !map.iter().any(is_an_inputs))
}

/// An input, and whether it is said to carry through a series.
pub fn read_input(name: &str, entry: &Entry, tables: &Tables) -> Result<(Field, Option<bool>)> {
    let keys = Keys::read(name, entry, &INPUT_KEYS)?;
    let shape = keys.shape(tables)?;
    let fallback = match keys.get("default").map(|node| coerce::value(node, name, &shape, tables)).transpose()? {
        Some(Value::Number(number)) => Fallback::Number(number),
        Some(Value::Flag(flag)) => Fallback::Flag(flag),
        Some(word) => Fallback::Word(word.to_string().into()),
        None if keys.flag("optional")? == Some(true) => Fallback::Absent,
        None => Fallback::Required,
    };
    let carries = keys.flag("carries")?;
    if carries == Some(true) && matches!(shape, Shape::Choice(_) | Shape::Row(_)) {
        return keys.refuse("is a choice, which can't change, and so can't carry", "remove `carries`");
    }
    let (name, help) = (name.to_owned().into(), keys.help()?.into());
    Ok((Field { name, help, fallback, group: keys.group()?, ..Field::new("", shape, "") }, carries))
}

/// A column. `found` is what its table's own cells make of it, if they have it.
pub fn read_column(name: &str, entry: &Entry, found: Option<&Column>) -> Result<Column> {
    let keys = Keys::read(name, entry, &["from", "to", "default", "help"])?;
    let (range, given) = (keys.range(CELL_RANGE)?, keys.get("default"));
    let kind = match (range, given.map(|node| coerce::free_value(node, name)).transpose()?, found) {
        (Some(range), ..) => ColumnKind::Number(range),
        (_, _, Some(found)) => found.kind.clone(),
        (_, Some(Value::Flag(_)), _) => ColumnKind::Flag,
        (_, Some(Value::Word(_)), _) => ColumnKind::Text,
        _ => ColumnKind::Number(CELL_RANGE),
    };
    let mut column =
        Column { help: keys.help()?.into(), is_required: given.is_none() && found.is_some(), ..own_column(name, kind) };
    if let Some(node) = given {
        column.default = match &column.kind {
            ColumnKind::Number(range) => TableCell::Number(coerce::number(node, name, range.clone())?),
            ColumnKind::Flag => TableCell::Flag(coerce::flag(node, name)?),
            ColumnKind::Text => TableCell::Text(coerce::text(node, name)?.into()),
        };
    }
    Ok(column)
}

/// A column of which only the name and the kind are known.
pub fn own_column(name: &str, kind: ColumnKind) -> Column {
    let column = match kind {
        ColumnKind::Number(range) => {
            Column { price: Some(Price::Unknown), is_required: true, ..Column::number("", range, "") }
        }
        ColumnKind::Flag => Column::flag("", ""),
        ColumnKind::Text => Column::text("", "", ""),
    };
    Column { name: name.to_owned().into(), ..column }
}
