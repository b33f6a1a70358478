//! A table of fields that are safe for a spreadsheet to open.

use indexmap::IndexSet;

use crate::analysis::{Basis, Estimate};
use crate::games::Value;
use crate::scenario::Label;
use crate::words::{inert, printable};

/// A cell, safe for a spreadsheet to open.
#[derive(Clone, Default)]
pub struct Field(pub String);

impl From<&str> for Field {
    /// Text that a spreadsheet would take for a formula gets an apostrophe before it.
    fn from(text: &str) -> Self {
        let text = inert(&printable(text)).into_owned();
        Self(if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text })
    }
}

impl From<Option<f64>> for Field {
    fn from(number: Option<f64>) -> Self {
        let finite = number.filter(|number| number.is_finite());
        Self(finite.map_or_else(String::new, |number| {
            if number != 0.0 && number.abs() < 1e-6 { format!("{number:e}") } else { number.to_string() }
        }))
    }
}

impl From<&Value> for Field {
    fn from(value: &Value) -> Self {
        if let Value::Number(number) = value { Self(number.to_string()) } else { value.to_string().as_str().into() }
    }
}

pub fn figure(estimate: Option<Estimate>) -> [Field; 3] {
    let Some(Estimate { value, low, high, .. }) = estimate else { return Default::default() };
    let written = Field::from(Some(value));
    let [low, high] = [low, high].map(|end| if end == value { written.clone() } else { Some(end).into() });
    [written, low, high]
}

/// The word that JSON uses for a value.
pub fn word(value: impl serde::Serialize) -> Field {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

/// A table whose first columns say which cell each row is of.
pub struct Sheet {
    writer: csv::Writer<Vec<u8>>,
    has_characters: bool,
    has_variants: bool,
    varied: IndexSet<String>,
    head: Vec<Field>,
    tail: Vec<Field>,
}

impl Sheet {
    pub fn new<'a>(labels: impl Iterator<Item = &'a Label> + Clone, columns: &[&str]) -> Self {
        let (has_characters, has_variants) = (
            labels.clone().any(|label| label.character.is_some()),
            labels.clone().any(|label| label.variant.is_some()),
        );
        let varied: IndexSet<String> = labels.flat_map(|label| &label.varied).map(|(key, _)| key.clone()).collect();
        let mut first = vec!["title", "attempt"];
        first.extend(has_characters.then_some("character").into_iter().chain(has_variants.then_some("variant")));
        let last = [&["method", "trials"], columns].concat();
        let is_taken = |key: &str| first.contains(&key) || last.contains(&key);
        let keys: Vec<String> =
            varied.iter().map(|key| if is_taken(key) { format!("inputs.{key}") } else { key.clone() }).collect();
        let mut sheet = Self {
            writer: csv::Writer::from_writer(Vec::new()),
            has_characters,
            has_variants,
            varied,
            head: Vec::new(),
            tail: Vec::new(),
        };
        sheet.row(
            first.iter().copied().chain(keys.iter().map(String::as_str)).chain(last.iter().copied()).map(Field::from),
        );
        sheet
    }

    /// Says which cell the next rows are of.
    pub fn start(&mut self, title: &str, attempt: &str, label: &Label, basis: Option<Basis>) {
        self.head = vec![title.into(), attempt.into()];
        for (is_shown, name) in [(self.has_characters, &label.character), (self.has_variants, &label.variant)] {
            self.head.extend(is_shown.then(|| name.as_deref().unwrap_or_default().into()));
        }
        let value_of = |key: &String| {
            label.varied.iter().find(|(own, _)| own == key).map(|(_, value)| value.into()).unwrap_or_default()
        };
        self.head.extend(self.varied.iter().map(value_of));
        self.head.extend([
            basis.map_or("", Basis::method).into(),
            basis.and_then(Basis::trials).map(|trials| trials as f64).into(),
        ]);
    }

    /// Says what the next rows end with.
    pub fn end_with(&mut self, fields: impl IntoIterator<Item = Field>) {
        self.tail = fields.into_iter().collect();
    }

    pub fn row(&mut self, fields: impl IntoIterator<Item = Field>) {
        self.head.iter().try_for_each(|field| self.writer.write_field(&field.0)).expect("memory takes any write");
        let fields = fields.into_iter().chain(self.tail.iter().cloned());
        self.writer.write_record(fields.map(|field| field.0)).expect("every row has the header's length");
    }

    /// A sheet for more rows of the same table.
    pub fn continued(&self) -> Self {
        Self {
            writer: csv::Writer::from_writer(Vec::new()),
            varied: self.varied.clone(),
            head: Vec::new(),
            tail: Vec::new(),
            ..*self
        }
    }

    pub fn text(self) -> String {
        String::from_utf8(self.writer.into_inner().expect("memory takes any write")).expect("every field is text")
    }
}
