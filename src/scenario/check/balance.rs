//! A scenario's `balance`: the terms on which its homebrew is judged.

use crate::games::Attempt;
use crate::language::Asked;
use crate::problem::{Place, Result};
use crate::scenario::read::{Entry, Item, Map, Node, belongs_on_top, code, coerce, unknown_keys};
use crate::words::share;

/// The terms on which homebrew is judged. Whatever is left out has its usual value.
#[derive(Debug, Clone, Default)]
pub struct Terms {
    /// Without one, all the homebrew is weighed.
    pub(crate) table: Option<String>,
    pub(crate) worth: Option<Asked>,
    pub(crate) band: Option<f64>,
    pub(crate) against: Option<String>,
    /// Where a scenario gives them, which makes them a gate.
    pub(crate) place: Option<Place>,
}

/// The keys of `balance`, however it is written; none if it is `false`.
pub(crate) fn keys(node: &Node) -> Result<Option<Map>> {
    if let Item::Table(map) = &node.item {
        unknown_keys(map, &["table", "worth", "band", "against"], "[balance]", &belongs_on_top)?;
        return Ok(Some(map.clone()));
    }
    Ok(match coerce::as_flag(node) {
        Some(is_wanted) => is_wanted.then(Map::new),
        None => Some(Map::from([("table".to_owned(), Entry { key: node.place.clone(), value: node.clone() })])),
    })
}

impl Terms {
    pub(crate) fn read(keys: &Map, place: &Place, attempt: &Attempt) -> Result<Self> {
        let node = |key: &str| keys.get(key).map(|entry| &entry.value);
        let tables = || attempt.tables.iter().map(|table| &table.name);
        let table = node("table").map(|node| coerce::choice(node, "balance", tables())).transpose()?;
        let band = node("band").map(|node| {
            let band = coerce::text(node, "band").ok().and_then(|text| share(&text));
            band.ok_or_else(|| {
                node.mismatch("band", "a share").remedy("write a percentage in quotes: `band = \"15%\"`")
            })
        });
        Ok(Self {
            table: table.map(|at| attempt.tables[at].name.to_string()),
            worth: node("worth").map(|node| Asked::parse(code(node, "worth", "the worth")?)).transpose()?,
            band: band.transpose()?,
            against: node("against").map(|node| coerce::text(node, "against")).transpose()?,
            place: Some(place.clone()),
        })
    }

    /// These, with whatever they leave out taken from others.
    pub(crate) fn or(self, others: &Self) -> Self {
        let is_same_table = self.table.is_none() || self.table == others.table;
        Self {
            against: self.against.or(others.against.clone().filter(|_| is_same_table)),
            table: self.table.or(others.table.clone()),
            worth: self.worth.or(others.worth.clone()),
            band: self.band.or(others.band),
            place: self.place.or(others.place.clone()),
        }
    }
}
