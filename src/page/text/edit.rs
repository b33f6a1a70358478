//! Applies a change made in the form to the scenario's text. It touches its own key and no other.

use std::sync::Arc;

use serde::Deserialize;
use toml_edit::{Item, TableLike};

use super::document::{Document, get, put, replace, respace, written};
use crate::games::{Field, Shape, Tables, Value, Values};
use crate::limits;
use crate::page::draft::Draft;
use crate::page::shelf::{Shelf, Texts};
use crate::problem::{Problem, Result};
use crate::scenario::{Key, Scenario, Typed};

/// Each path is a control's, such as `inputs/effects/0/amount`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// No text removes the key.
    Set { path: String, value: String },
    /// Adds an entry to a list.
    Add(String),
    /// Removes an entry from a list.
    Remove(String),
    /// Takes the crafter from this file, or from no file if it is empty.
    Character(String),
    /// Takes the newest version of each file that is extended.
    Renew,
}

/// Text from a control, as the value that it looks like; none if it is blank.
fn entered(text: &str, shape: &Shape) -> Option<toml_edit::Value> {
    match (text.trim(), shape) {
        // Nothing declares such an input, so with its key it would leave the form.
        ("", Shape::Free) => Some("".into()),
        ("", _) => None,
        (text, Shape::Text) => Some(text.into()),
        (text, _) => Some(
            text.parse::<i64>()
                .map(Into::into)
                .or(text.parse::<bool>().map(Into::into))
                .unwrap_or_else(|_| text.into()),
        ),
    }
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

/// One field of the form, in the text.
struct Target<'a, 'b> {
    document: &'a mut Document<'b>,
    aside: &'a mut Texts,
    section: &'a str,
    field: &'a Field,
    /// Its value in effect, which may come from another file.
    given: Option<Value>,
}

impl Target<'_, '_> {
    fn path(&self) -> String {
        format!("{}/{}", self.section, self.field.name)
    }

    fn put(&mut self, value: Option<toml_edit::Value>) {
        self.document.set(self.section, &self.field.name, value);
    }

    /// The list in the text. It is written there first if it is inherited, abbreviated or has been put aside.
    fn list(&mut self) -> Option<&mut Item> {
        let item = self.document.item_mut(self.section, &self.field.name);
        if !item.is_some_and(|item| item.is_array() || item.is_array_of_tables()) {
            let given = self.given.as_ref().filter(|value| matches!(value, Value::List(_))).map(written);
            let list = given.or_else(|| self.aside.remove(&self.path())?.parse().ok());
            self.put(Some(list.unwrap_or_else(|| toml_edit::Array::new().into())));
        }
        self.document.item_mut(self.section, &self.field.name)
    }

    fn set(&mut self, text: &str) {
        match (&self.field.shape, entered(text, &self.field.shape)) {
            (Shape::List { .. }, None) => drop(self.list()),
            (_, value) => {
                if let Some(list @ Value::List(_)) = &self.given {
                    self.aside.insert(self.path(), written(list).to_string());
                }
                self.put(value);
            }
        }
    }

    fn add(&mut self, entry: toml_edit::Value) -> Option<()> {
        match self.list()? {
            Item::ArrayOfTables(tables) => tables.push(Item::from(entry).into_table().ok()?),
            list => {
                let list = list.as_array_mut().filter(|list| list.len() < limits::LIST_ENTRIES)?;
                // In a list of an entry a line, it gets a line of its own.
                let before = list.iter().last().and_then(|last| last.decor().prefix()?.as_str());
                match before.and_then(|before| Some(before[before.rfind('\n')?..].to_owned())) {
                    Some(indent) => list.push_formatted(entry.decorated(indent, "")),
                    None => list.push(entry),
                }
            }
        }
        Some(())
    }

    fn remove(&mut self, index: usize) -> Option<()> {
        let within = self.path() + "/";
        self.aside.retain(|path, _| !path.starts_with(&within));
        match self.list()? {
            Item::ArrayOfTables(tables) if index < tables.len() && tables.len() > 1 => drop(tables.remove(index)),
            Item::ArrayOfTables(_) if index == 0 => self.put(Some(toml_edit::Array::new().into())),
            list => {
                let list = list.as_array_mut().filter(|list| index < list.len())?;
                list.remove(index);
                if !list.to_string().trim().contains('\n') {
                    list.fmt();
                }
            }
        }
        Some(())
    }

    /// An emptied entry stays, as a slip to put right.
    fn set_entry(&mut self, index: usize, text: &str, of: &Shape) -> Option<()> {
        replace(self.list()?.as_array_mut()?.get_mut(index)?, entered(text, of).unwrap_or_else(|| "".into()));
        Some(())
    }

    fn set_part(&mut self, index: usize, fields: &[Field], part: &str, text: &str) -> Option<()> {
        let part = fields.iter().find(|field| field.name == part)?;
        let (within, mut aside) = (format!("{}/{index}", self.path()), self.aside.clone());
        let mut change = |entry: &mut dyn TableLike| {
            put(entry, &part.name, entered(text, &part.shape));
            if part.name == fields[0].name {
                suit_kind(entry, fields, text, &within, &mut aside);
            }
        };
        match self.list()? {
            Item::ArrayOfTables(tables) => change(tables.get_mut(index)?),
            list => {
                let entry = list.as_array_mut()?.get_mut(index)?;
                if !entry.is_inline_table() {
                    let kind = [(&*fields[0].name, entry.clone().decorated(" ", " "))];
                    replace(entry, kind.into_iter().collect::<toml_edit::InlineTable>().into());
                }
                change(entry.as_inline_table_mut()?);
                respace(entry);
            }
        }
        *self.aside = aside;
        Some(())
    }
}

/// Puts aside the keys of an entry that its new kind doesn't take, and brings back those that it does.
fn suit_kind(entry: &mut dyn TableLike, fields: &[Field], kind: &str, within: &str, aside: &mut Texts) {
    let kind = Values([(fields[0].name.to_string(), Value::Word(kind.into()))].into());
    for field in fields {
        let path = format!("{within}/{}", field.name);
        match (get(entry, &field.name).and_then(Item::as_value), (field.matters)(&kind)) {
            (Some(value), false) => {
                aside.insert(path, value.clone().decorated("", "").to_string());
                put(entry, &field.name, None);
            }
            (None, true) => put(entry, &field.name, aside.remove(&path).and_then(|value| value.parse().ok())),
            _ => {}
        }
    }
}

/// Gives nothing if the form has no such control.
fn apply(edit: &Edit, path: &str, scenario: &Scenario, document: &mut Document, aside: &mut Texts) -> Option<()> {
    let parts: Vec<&str> = path.split('/').collect();
    let [section @ ("inputs" | "rulings" | "series"), name, ref within @ ..] = parts[..] else { return None };
    let key = Key::new(&format!("{section}.{name}"));
    let cell = scenario.cells.iter().find(|cell| !cell.overrides(&key))?;
    let (field, Typed { tables, mut values }) = (key.field(cell.attempt())?, cell.typed());
    let mut target = Target { document, aside, section, field, given: values.swap_remove(&key) };
    match (edit, &field.shape, within) {
        (Edit::Set { value, .. }, _, []) => target.set(value),
        (Edit::Add(_), Shape::List { of, .. }, []) => target.add(written(&blank(of, &tables)))?,
        (Edit::Remove(_), Shape::List { .. }, [index]) => target.remove(index.parse().ok()?)?,
        (Edit::Set { value, .. }, Shape::List { of, .. }, [index]) => {
            target.set_entry(index.parse().ok()?, value, of)?
        }
        (Edit::Set { value, .. }, Shape::List { of: Shape::Record(fields), .. }, [index, part]) => {
            target.set_part(index.parse().ok()?, fields, part, value)?
        }
        _ => return None,
    }
    Some(())
}

impl Draft {
    /// A change to a control that has gone since it was made is passed over.
    pub fn edited(mut self, edit: &Edit, shelf: &Arc<Shelf>) -> Result<Self> {
        match edit {
            Edit::Set { path, .. } | Edit::Add(path) | Edit::Remove(path) => {
                let (mut document, mut aside) = (Document::new(&self.text)?, self.aside.clone());
                if apply(edit, path, &self.load(shelf)?, &mut document, &mut aside).is_some() {
                    (self.text, self.aside) = (document.finish(), aside);
                }
            }
            Edit::Character(path) => {
                let unsuited = || Problem::new("that character is kept, but is not for what is being made");
                self = self.with_character(path, shelf)?.ok_or_else(unsuited)?;
            }
            Edit::Renew => self.outdated(&self.files, shelf).iter().for_each(|path| drop(self.files.remove(path))),
        }
        Ok(self)
    }
}
