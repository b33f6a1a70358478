//! Applies a change made in the form to the scenario's text, keeping its comments and layout.

use serde::Deserialize;
use toml_edit::{DocumentMut, Item, TableLike};

use super::draft::Draft;
use super::library::{Entry, Library};
use crate::games::{Shape, Tables, Value, Values};
use crate::limits;
use crate::problem::{Problem, Result};
use crate::scenario::{Key, Scenario};
use crate::words::canonical;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Sets what lies at a path such as `inputs/effects/0/amount`. Nothing, or no text, removes it.
    Set { path: String, value: Option<String> },
    /// Adds an entry to the list at a path.
    Add { path: String },
    /// Takes the crafter from this file, or from no file if it is empty.
    Character(String),
}

/// Text from a form's control, as the value that it looks like.
fn typed(text: &str) -> Value {
    let text = text.trim();
    text.parse().map(Value::Number).or(text.parse().map(Value::Flag)).unwrap_or_else(|_| Value::Word(text.to_owned()))
}

/// A value to start a new entry of a list with.
fn blank(shape: &Shape, tables: &Tables) -> Value {
    match shape {
        Shape::Record(fields) => {
            Value::Record(Values([(fields[0].name.to_string(), blank(&fields[0].shape, tables))].into()))
        }
        Shape::Die => Value::Number(6),
        _ => shape.options(tables).into_iter().next().unwrap_or(Value::Number(1)),
    }
}

/// The value with what lies at `path` within it replaced.
fn replaced(whole: Option<Value>, path: &[&str], new: Option<Value>) -> Option<Value> {
    let [first, rest @ ..] = path else { return new };
    match whole? {
        Value::List(mut entries) => {
            let index = first.parse().ok().filter(|&index: &usize| index < entries.len())?;
            let entry = replaced(Some(entries[index].clone()), rest, new);
            entries.splice(index..=index, entry);
            Some(Value::List(entries))
        }
        Value::Record(mut values) => {
            match new {
                Some(new) => values.0.insert((*first).to_owned(), new),
                None => values.0.shift_remove(*first),
            };
            Some(Value::Record(values))
        }
        other => Some(other),
    }
}

/// Drops the keys of a list's entries that are at their defaults, or that their kind doesn't take.
fn tidied(value: Value, shape: &Shape) -> Value {
    match (value, shape) {
        (Value::List(entries), Shape::List { of, .. }) => {
            Value::List(entries.into_iter().map(|entry| tidied(entry, of)).collect())
        }
        (Value::Record(values), Shape::Record(fields)) => {
            let kept = fields.iter().filter(|field| (field.matters)(&values));
            let kept = kept.filter_map(|field| {
                Some((
                    field.name.to_string(),
                    values.get(field).filter(|&value| field.default().as_ref() != Some(value))?.clone(),
                ))
            });
            Value::Record(Values(kept.collect()))
        }
        (value, _) => value,
    }
}

fn written(value: &Value) -> toml_edit::Value {
    match value {
        Value::Number(number) => i64::from(*number).into(),
        Value::Flag(flag) => (*flag).into(),
        Value::Word(word) => word.into(),
        Value::List(entries) => entries.iter().map(written).collect::<toml_edit::Array>().into(),
        Value::Record(values) => {
            values.0.iter().map(|(name, value)| (name, written(value))).collect::<toml_edit::InlineTable>().into()
        }
    }
}

/// A key as the table spells it, or else as we do.
fn spelling(table: &dyn TableLike, name: &str) -> String {
    table.iter().map(|(key, _)| key).find(|key| canonical(key) == name).unwrap_or(name).to_owned()
}

fn write(table: &mut dyn TableLike, name: &str, value: Option<&Value>) {
    let key = spelling(table, name);
    match (value.map(written), table.get_mut(&key)) {
        (Some(mut new), Some(Item::Value(old))) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (Some(new), _) => drop(table.insert(&key, new.into())),
        (None, _) => drop(table.remove(&key)),
    }
}

fn set(document: &mut DocumentMut, section: &str, name: &str, value: Option<&Value>) {
    let section = spelling(document.as_table(), section);
    if let Some(table) = document.entry(&section).or_insert_with(toml_edit::table).as_table_like_mut() {
        write(table, name, value);
        if table.is_empty() {
            document.remove(&section);
        }
    }
}

/// What a document extends, and for each the character that it is, if it is one.
fn extended(document: &DocumentMut, draft: &Draft, library: &Library) -> Vec<(String, Option<Entry>)> {
    let item = document.get(&spelling(document.as_table(), "extends"));
    let listed = item.and_then(Item::as_array).into_iter().flatten().filter_map(toml_edit::Value::as_str);
    let entry = |path: &str| {
        library.entry(&library.root.join(&draft.folder).join(path)).filter(|entry| entry.character.is_some())
    };
    listed.chain(item.and_then(Item::as_str)).map(|path| (path.to_owned(), entry(path))).collect()
}

impl Draft {
    fn document(&self) -> Result<DocumentMut> {
        Ok(self
            .text
            .parse()
            .map_err(|_| Problem::new("the text has a slip in it").remedy("put it right in the text view"))?)
    }

    /// The path of the character that it extends.
    pub fn character(&self, library: &Library) -> Option<String> {
        extended(&self.document().ok()?, self, library).into_iter().rev().find_map(|(_, entry)| Some(entry?.path))
    }

    pub fn extends_a_file(&self) -> bool {
        self.text.to_lowercase().contains("extends")
    }

    pub fn edited(&self, edit: &Edit, scenario: &Scenario, library: &Library) -> Result<Self> {
        let (mut document, (tables, values)) = (self.document()?, scenario.cells[0].draft());
        let value_of = |key: &Key| values.iter().find(|(own, _)| own == key).map(|(_, value)| value.clone());
        match edit {
            Edit::Set { path, .. } | Edit::Add { path } => {
                let path: Vec<&str> = path.split('/').collect();
                let [section @ ("inputs" | "rulings" | "series"), name, within @ ..] = &path[..] else {
                    return Err(Problem::new("the form has no such field").into());
                };
                let key = Key::new(&format!("{section}.{name}"));
                let field = key.field(&scenario.attempt);
                let value = match (edit, field.map(|field| &field.shape), value_of(&key)) {
                    (Edit::Set { value, .. }, _, old) => {
                        replaced(old, within, value.as_deref().filter(|text| !text.trim().is_empty()).map(typed))
                    }
                    (_, Some(Shape::List { of, .. }), old) => {
                        let entries = if let Some(Value::List(entries)) = old { entries } else { Vec::new() };
                        Some(Value::List(
                            entries.into_iter().chain([blank(of, &tables)]).take(limits::LIST_ENTRIES).collect(),
                        ))
                    }
                    (.., old) => old,
                };
                let value = value.map(|value| field.map_or(value.clone(), |field| tidied(value, &field.shape)));
                // A custom game's input has no default to go back to, so a blank one stays as a slip to put right.
                set(
                    &mut document,
                    section,
                    name,
                    value.or(field.is_none().then(|| Value::Word(String::new()))).as_ref(),
                );
            }
            Edit::Character(path) => {
                let (old, mut kept): (Vec<_>, Vec<_>) =
                    extended(&document, self, library).into_iter().partition(|(_, entry)| entry.is_some());
                let inputs = |entry: Option<Entry>| {
                    entry.and_then(|entry| entry.character).map(|(_, inputs)| inputs).unwrap_or_default()
                };
                for name in old.into_iter().flat_map(|(_, entry)| inputs(entry)) {
                    set(&mut document, "inputs", &name, value_of(&Key::new(&name)).as_ref());
                }
                if !path.is_empty() {
                    inputs(library.entry(&library.root.join(path)))
                        .iter()
                        .for_each(|name| set(&mut document, "inputs", name, None));
                    kept.push((
                        "../".repeat(self.folder.split('/').filter(|part| !part.is_empty()).count()) + path,
                        None,
                    ));
                }
                let paths: Vec<Value> = kept.into_iter().map(|(path, _)| Value::Word(path)).collect();
                write(document.as_table_mut(), "extends", (!paths.is_empty()).then_some(&Value::List(paths)));
            }
        }
        Ok(Self { text: document.to_string(), folder: self.folder.clone() })
    }
}
