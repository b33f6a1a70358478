//! A scenario's text as something to change, in which keys are found however they are spelt.

use toml_edit::{DocumentMut, Item, TableLike};

use super::comments::with_comments_of;
use crate::games::Value;
use crate::problem::{Problem, Result};
use crate::words::canonical;

pub struct Document<'a> {
    text: &'a str,
    tree: DocumentMut,
}

pub fn written(value: &Value) -> toml_edit::Value {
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

pub fn get<'a>(table: &'a dyn TableLike, name: &str) -> Option<&'a Item> {
    table.get(&spelling(table, name))
}

/// Keeps the space and the comments around a value.
pub fn replace(old: &mut toml_edit::Value, mut new: toml_edit::Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Sets a key, or with no value removes it.
pub fn put(table: &mut dyn TableLike, name: &str, value: Option<toml_edit::Value>) {
    let key = spelling(table, name);
    match (value, table.get_mut(&key)) {
        (Some(new), Some(Item::Value(old))) => replace(old, new),
        (Some(new), _) => drop(table.insert(&key, new.into())),
        (None, _) => drop(table.remove(&key)),
    }
}

/// Puts the spaces of a table on one line right, after a key has come or gone.
pub fn respace(item: &mut toml_edit::Value) {
    item.as_inline_table_mut()
        .into_iter()
        .filter(|table| !table.to_string().trim().contains('\n'))
        .for_each(|table| table.fmt());
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let tree =
            text.parse().map_err(|_| Problem::new("the text has a slip in it").remedy("put it right under Text"))?;
        Ok(Self { text, tree })
    }

    pub fn item_mut(&mut self, section: &str, name: &str) -> Option<&mut Item> {
        let section = spelling(self.tree.as_table(), section);
        let table = self.tree.as_table_mut().get_mut(&section)?.as_table_like_mut()?;
        table.get_mut(&spelling(table, name))
    }

    pub fn set(&mut self, section: &str, name: &str, value: Option<toml_edit::Value>) {
        let section = spelling(self.tree.as_table(), section);
        let item = self.tree.entry(&section).or_insert_with(toml_edit::table);
        let Some(table) = item.as_table_like_mut() else { return };
        let keys = table.len();
        put(table, name, value);
        match table.len() {
            0 => drop(self.tree.remove(&section)),
            now if now != keys => item.as_value_mut().into_iter().for_each(respace),
            _ => {}
        }
    }

    /// The paths that it extends, as they are written.
    pub fn extends(&self) -> Vec<String> {
        let item = get(self.tree.as_table(), "extends");
        let listed = item.and_then(Item::as_array).into_iter().flatten().filter_map(toml_edit::Value::as_str);
        listed.chain(item.and_then(Item::as_str)).map(str::to_owned).collect()
    }

    pub fn extend(&mut self, paths: &[String]) {
        let value = match paths {
            [] => None,
            [only] => Some(only.into()),
            several => Some(several.iter().collect::<toml_edit::Array>().into()),
        };
        put(self.tree.as_table_mut(), "extends", value);
    }

    /// Its text now, with every comment that it ever had.
    pub fn finish(self) -> String {
        with_comments_of(self.text, &self.tree.to_string())
    }
}
