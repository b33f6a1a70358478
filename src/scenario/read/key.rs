//! The path of one setting, such as `magic` or `tables.triggers.hair.drain`, and `key=value` as it is typed.

use std::fmt;

use super::node::{Entry, Item, Map, Node};
use crate::games::{Attempt, Field, SERIES};
use crate::problem::{Place, Problem, Result};
use crate::words::canonical;

/// The tables that a key may start with. Any other key is an input.
const SECTIONS: [&str; 5] = ["play", "inputs", "rulings", "tables", "series"];

/// One setting of a scenario.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Key(Vec<String>);

impl Key {
    /// Reads `magic`, `rulings.decay`, `series.goal` or `tables.triggers.contact.drain`.
    pub fn new(text: &str) -> Self {
        let mut path: Vec<String> = text.split('.').map(canonical).collect();
        if path.len() == 1 || !SECTIONS.contains(&path[0].as_str()) {
            path = vec!["inputs".into(), path.join(".")];
        }
        Self(path)
    }

    /// The section, and then the names within it.
    pub(crate) fn path(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// The name of the input that it is, if it is one.
    pub(crate) fn input(&self) -> Option<&str> {
        (self.0[0] == "inputs").then(|| self.0[1].as_str())
    }

    /// Its declaration, unless it is a table's cell.
    pub(crate) fn field<'a>(&self, attempt: &'a Attempt) -> Option<&'a Field> {
        match self.path()[..] {
            ["inputs", name] => attempt.inputs.iter().find(|field| field.name == name),
            ["rulings", name] => attempt.rulings.iter().find(|field| field.name == name),
            ["series", name] => SERIES.iter().find(|field| field.name == name),
            _ => None,
        }
    }

    /// The deepest entry on the way to it.
    pub(crate) fn nearest_in<'a>(&self, mut map: &'a Map) -> Option<(&'a Entry, bool)> {
        let mut found = None;
        for (depth, name) in (1..).zip(&self.0) {
            let Some(entry) = map.get(name) else { break };
            found = Some((entry, depth == self.0.len()));
            let Item::Table(inner) = &entry.value.item else { break };
            map = inner;
        }
        found
    }

    /// The value as a document of its own, ready to merge.
    pub(crate) fn holding(&self, value: Node) -> Map {
        let place = value.place.clone();
        let wrap = |value: Node, name: &String| Map::from([(name.clone(), Entry { key: place.clone(), value })]);
        let inner = self.0[1..]
            .iter()
            .rev()
            .fold(value, |value, name| Node { item: Item::Table(wrap(value, name)), place: place.clone() });
        wrap(inner, &self.0[0])
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0[usize::from(self.0[0] == "inputs")..].join("."))
    }
}

/// A `key=value` from the command line.
#[derive(Debug, Clone)]
pub struct Assignment {
    pub(crate) key: Key,
    pub(crate) text: String,
    pub(crate) place: Place,
}

impl Assignment {
    /// Splits it at its `=`.
    pub fn new(typed: &str) -> Result<Self> {
        let place = Place::whole("the command line", typed);
        match typed.split_once('=') {
            Some((key, text)) if !key.trim().is_empty() => {
                Ok(Self { key: Key::new(key), text: text.to_owned(), place })
            }
            _ => Err(Problem::new("this is not a key and a value").at(&place).remedy("write it as `magic=6`").into()),
        }
    }

    pub(crate) fn value(&self) -> Result<Node> {
        Node::typed(&self.text, &self.place)
    }
}
