//! A cell's settings as far as they can be read, for a form that must show the rest as they are put right.

use indexmap::IndexMap;

use crate::games::{Field, Shape, Tables, Value, Values};
use crate::scenario::Cell;
use crate::scenario::check::read_tables;
use crate::scenario::read::{Item, Key, Node, coerce, section};

/// The inputs, rulings and keys of a series that a cell is given. No default is filled in.
pub struct Typed {
    pub tables: Tables,
    pub values: IndexMap<Key, Value>,
}

fn as_it_stands(node: &Node) -> Value {
    coerce::free_value(node, "")
        .unwrap_or_else(|_| Value::Word(coerce::text(node, "").unwrap_or_else(|_| node.place.text().to_owned())))
}

/// A slip in one part of a list leaves the other parts as they are.
fn leniently(node: &Node, shape: Option<&Shape>, tables: &Tables) -> Value {
    let entry = |fields: &[Field], name: &str, node: &Node| {
        let shape = fields.iter().find(|field| field.name == name).map(|field| &field.shape);
        (name.to_owned(), leniently(node, shape, tables))
    };
    let read = || coerce::value(node, "", shape?, tables).ok();
    match (shape, &node.item) {
        (Some(Shape::Record(fields)), Item::Table(map)) => {
            Value::Record(Values(map.iter().map(|(name, own)| entry(fields, name, &own.value)).collect()))
        }
        (Some(Shape::Record(fields)), _) => Value::Record(Values([entry(fields, &fields[0].name, node)].into())),
        (Some(Shape::List { .. }), Item::Text(_)) if let Some(value) = read() => value,
        (Some(Shape::List { of, .. }), _) => {
            Value::List(node.entries().iter().map(|entry| leniently(entry, Some(of), tables)).collect())
        }
        _ => read().unwrap_or_else(|| as_it_stands(node)),
    }
}

impl Cell {
    pub fn typed(&self) -> Typed {
        let (attempt, sections) = (self.attempt(), self.sections());
        let tables =
            read_tables(attempt, section(&sections, "tables")).unwrap_or_else(|_| Tables(attempt.tables.clone()));
        let mut values = IndexMap::new();
        for name in ["inputs", "rulings", "series"] {
            for (key, entry) in section(&sections, name) {
                let key = Key::new(&format!("{name}.{key}"));
                let value = leniently(&entry.value, key.field(attempt).map(|field| &field.shape), &tables);
                values.insert(key, value);
            }
        }
        Typed { tables, values }
    }

    /// Whether its variant or `[vary]` settles this key, whatever the scenario itself gives.
    pub fn overrides(&self, key: &Key) -> bool {
        self.settings.vary.contains_key(key) || self.settings.set_by_variant.contains(key)
    }
}
