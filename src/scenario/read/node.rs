//! A TOML document as a tree that keeps every place, with each key in its one canonical spelling.

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::decode::explain_syntax;
use crate::games::Value;
use crate::limits;
use crate::problem::{Error, Place, Problem, Result};
use crate::words::canonical;

#[derive(Debug, Clone)]
pub struct Node {
    pub item: Item,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub enum Item {
    Number(f64),
    Flag(bool),
    Text(String),
    List(Vec<Node>),
    Table(Map),
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub key: Place,
    pub value: Node,
}

pub type Map = IndexMap<String, Entry>;

impl Node {
    /// Parses all of a source.
    pub fn document(place: &Place) -> Result<Map> {
        let (table, errors) = DeTable::parse_recoverable(&place.source.text);
        let mut problems: Vec<Problem> = errors.iter().take(20).map(|error| explain_syntax(error, place)).collect();
        // One slip can upset the parser several times on its line.
        problems.sort_by_key(|problem| problem.place.as_ref().map(|place| place.span.start));
        problems.dedup_by_key(|problem| problem.place.as_ref().map(Place::line));
        Error::unless_empty(problems)?;
        map(table.get_ref(), &|span| place.at(span), 0)
    }

    /// A value from the command line: as in TOML, but with quotes optional.
    pub fn typed(text: &str, place: &Place) -> Result<Self> {
        let text = text.trim();
        if !text.starts_with(['[', '{', '"', '\'']) {
            return Ok(Self { item: Item::Text(text.to_owned()), place: place.clone() });
        }
        match DeValue::parse(&with_quotes(text)) {
            Ok(value) => node(&value, &|_| place.clone(), 0),
            Err(error) => {
                let problem = Problem::new(format!("this value can't be read: {}", error.message())).at(place);
                Err(problem
                    .remedy("write it as in a scenario, such as `[6, 8]` or `[{kind = trait, amount = 2}]`")
                    .into())
            }
        }
    }

    pub fn of(value: &Value, place: &Place) -> Self {
        let item = match value {
            Value::Number(number) => Item::Number((*number).into()),
            Value::Flag(flag) => Item::Flag(*flag),
            Value::Word(word) => Item::Text(word.clone()),
            Value::List(entries) => Item::List(entries.iter().map(|entry| Self::of(entry, place)).collect()),
            Value::Record(values) => {
                let entry = |(name, value): (&String, _)| {
                    (name.clone(), Entry { key: place.clone(), value: Self::of(value, place) })
                };
                Item::Table(values.0.iter().map(entry).collect())
            }
        };
        Self { item, place: place.clone() }
    }

    /// What it is, for a message that says what was wanted in its place.
    pub fn described(&self) -> String {
        match &self.item {
            Item::Number(number) => format!("`{}`", number.to_string().to_lowercase()).chars().take(40).collect(),
            Item::Flag(flag) => format!("`{flag}`"),
            Item::Text(text) => format!("\"{}\"", text.chars().take(60).collect::<String>()),
            Item::List(_) => "a list".into(),
            Item::Table(_) => "a table".into(),
        }
    }

    pub fn mismatch(&self, name: &str, wanted: &str) -> Problem {
        Problem::new(format!("`{name}` must be {wanted}, not {}", self.described())).at(&self.place)
    }

    pub fn table(&self, name: &str) -> Result<&Map> {
        match &self.item {
            Item::Table(map) => Ok(map),
            _ => Err(self
                .mismatch(name, "a table")
                .remedy(format!("write `[{name}]`, with its keys on the lines below"))
                .into()),
        }
    }

    /// Its entries; anything but a list is a list of one.
    pub fn entries(&self) -> &[Node] {
        match &self.item {
            Item::List(entries) => entries,
            _ => std::slice::from_ref(self),
        }
    }
}

/// Puts quotes round every bare value. Commas inside round brackets belong to a formula.
fn with_quotes(text: &str) -> String {
    let (mut quoted, mut bare) = (String::new(), String::new());
    let (mut quote, mut brackets) = (None, 0);
    let finish = |bare: &mut String, quoted: &mut String| {
        if !bare.trim().is_empty() {
            *quoted += &toml::Value::from(bare.trim()).to_string();
        }
        bare.clear();
    };
    for letter in text.chars() {
        if quote.is_some() || matches!(letter, '"' | '\'') && bare.trim().is_empty() {
            quote = if quote == Some(letter) { None } else { quote.or(Some(letter)) };
            quoted.push(letter);
        } else if brackets == 0 && "[]{},=".contains(letter) {
            finish(&mut bare, &mut quoted);
            quoted.push(letter);
        } else {
            brackets += i32::from(letter == '(') - i32::from(letter == ')');
            bare.push(letter);
        }
    }
    finish(&mut bare, &mut quoted);
    quoted
}

type Locate<'a> = &'a dyn Fn(std::ops::Range<usize>) -> Place;

fn map(table: &DeTable, locate: Locate, depth: usize) -> Result<Map> {
    let mut map = Map::new();
    for (key, value) in table {
        let name = key.get_ref().split('.').map(canonical).collect::<Vec<_>>().join(".");
        let entry = Entry { key: locate(key.span()), value: node(value, locate, depth + 1)? };
        let place = entry.key.clone();
        if let Some(earlier) = map.insert(name.clone(), entry) {
            let message =
                format!("`{}` and `{}` are two spellings of the key `{name}`", earlier.key.text(), place.text());
            return Err(Problem::new(message)
                .at(&place)
                .remedy(format!("remove this or the one on line {}", earlier.key.line()))
                .into());
        }
    }
    Ok(map)
}

fn node(value: &Spanned<DeValue>, locate: Locate, depth: usize) -> Result<Node> {
    let place = locate(value.span());
    if depth > limits::NESTING {
        let message = format!("this is past the nesting limit of {} levels", limits::NESTING);
        return Err(Problem::new(message).at(&place).remedy("no key takes more than a list of tables").into());
    }
    let item = match value.get_ref() {
        DeValue::String(text) => Item::Text(text.to_string()),
        DeValue::Integer(digits) => {
            Item::Number(i64::from_str_radix(digits.as_str(), digits.radix()).map_or(f64::MAX, |number| number as f64))
        }
        DeValue::Float(digits) => Item::Number(digits.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Item::Flag(*flag),
        DeValue::Datetime(date) => Item::Text(date.to_string()),
        DeValue::Array(entries) => {
            Item::List(entries.iter().map(|entry| node(entry, locate, depth + 1)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Item::Table(map(table, locate, depth)?),
    };
    Ok(Node { item, place })
}

static NO_KEYS: std::sync::LazyLock<Map> = std::sync::LazyLock::new(Map::new);

pub fn section<'a>(sections: &'a Map, name: &str) -> &'a Map {
    match sections.get(name).map(|entry| &entry.value.item) {
        Some(Item::Table(map)) => map,
        _ => &NO_KEYS,
    }
}
