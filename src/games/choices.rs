//! A record of what a scenario has chosen, to tell one from another and to say what has changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Row, Setup, Table};
use crate::language::Asked;
use crate::procedure::{Play, Style};
use crate::terms::Better;

type Named<T> = BTreeMap<String, T>;

/// Everything that sets a cell apart from its game's defaults.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// By the key that sets each.
    values: Named<String>,
    /// By table, row and column.
    #[serde(skip_serializing_if = "Named::is_empty")]
    tables: Named<Named<Named<String>>>,
    /// The fingerprint of each house rule, or of the procedure, by what it is called in a sentence.
    #[serde(skip_serializing_if = "Named::is_empty")]
    code: Named<u32>,
}

/// One way in which two [`Choices`] differ. A value that is missing is the game's own.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Alteration {
    Value { row: Option<String>, key: String, was: Option<String>, now: Option<String> },
    Code { name: String, was_there: bool, is_there: bool },
}

fn cells(table: &Table, row: &Row) -> Named<String> {
    let given = table.columns.iter().filter(|column| row.is_homebrew || row.changed.contains(&column.name));
    let cells = given.map(|column| (column.name.to_string(), row.cell(table, column).to_string()));
    cells.chain(row.like.clone().map(|like| ("like".to_owned(), like))).collect()
}

impl Setup {
    pub fn choices(&self) -> Choices {
        let mut choices = Choices::default();
        choices.values.insert("attempt".into(), self.attempt.name.clone());
        let fields = || self.attempt.fields();
        let is_usual =
            |name: &str, value| fields().any(|field| field.name == name && field.default().as_ref() == Some(value));
        for (section, values) in [("", &self.inputs), ("rulings.", &self.rulings), ("series.", &self.series_values)] {
            let given = values.0.iter().filter(|(name, value)| !is_usual(name, value));
            choices.values.extend(given.map(|(name, value)| (format!("{section}{name}"), value.to_string())));
        }
        let Play { style, aim, rules } = &self.play;
        choices.values.extend((*style != Style::Best).then(|| ("play.style".into(), style.name().into())));
        let key = |aim: &Asked| if aim.better == Some(Better::Less) { "play.minimize" } else { "play.maximize" };
        choices.values.extend(aim.iter().map(|aim| (key(aim).into(), aim.text().into())));
        choices.values.extend(rules.iter().map(|(name, rule)| (format!("play.rules.{name}"), rule.text().into())));
        for table in &self.tables.0 {
            for row in table.rows.iter().filter(|row| row.is_ours()) {
                choices
                    .tables
                    .entry(table.name.to_string())
                    .or_default()
                    .insert(row.name.to_string(), cells(table, row));
            }
        }
        for rule in self.house_rules.iter().filter(|rule| !rule.is_suspended) {
            let sum = choices.code.entry(format!("house rule \"{}\"", rule.name)).or_default();
            *sum = crc32fast::hash(
                format!("{sum} {} {} {}", rule.timing.key(), rule.step, rule.script.fingerprint()).as_bytes(),
            );
        }
        choices.code.extend(self.attempt.script().map(|script| ("the procedure".into(), script.fingerprint())));
        choices
    }
}

/// Each name that either has, with what each has under it.
fn side_by_side<'a, T>(
    was: Option<&'a Named<T>>,
    now: Option<&'a Named<T>>,
) -> Vec<(&'a String, Option<&'a T>, Option<&'a T>)> {
    let names: std::collections::BTreeSet<&String> = was.into_iter().chain(now).flat_map(Named::keys).collect();
    names.into_iter().map(|name| (name, was.and_then(|all| all.get(name)), now.and_then(|all| all.get(name)))).collect()
}

impl Choices {
    pub fn alterations_from(&self, old: &Self) -> Vec<Alteration> {
        let values = |row: Option<&String>, was, now| {
            let altered = side_by_side::<String>(was, now).into_iter().filter(|(_, was, now)| was != now);
            let altered = altered.map(|(key, was, now)| Alteration::Value {
                row: row.cloned(),
                key: key.clone(),
                was: was.cloned(),
                now: now.cloned(),
            });
            altered.collect::<Vec<_>>()
        };
        let tables = side_by_side(Some(&old.tables), Some(&self.tables)).into_iter();
        let rows = tables
            .flat_map(|(_, was, now)| side_by_side(was, now))
            .flat_map(|(row, was, now)| values(Some(row), was, now));
        let code = side_by_side(Some(&old.code), Some(&self.code)).into_iter().filter(|(_, was, now)| was != now);
        let code = code.map(|(name, was, now)| Alteration::Code {
            name: name.clone(),
            was_there: was.is_some(),
            is_there: now.is_some(),
        });
        rows.chain(values(None, Some(&old.values), Some(&self.values))).chain(code).collect()
    }
}
