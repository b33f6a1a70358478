//! Writes a scenario as one file that needs no other.

use toml::{Table, Value};

use super::read::{Entry, Item, Map, Node};
use super::settings::{Settings, merge_sections};
use super::{Scenario, find_attempt};

fn value(node: &Node) -> Value {
    match &node.item {
        Item::Number(number) if number.fract() == 0.0 => Value::Integer(*number as i64),
        Item::Number(number) => Value::Float(*number),
        Item::Flag(flag) => Value::Boolean(*flag),
        Item::Text(text) => text.as_str().into(),
        Item::List(entries) => Value::Array(entries.iter().map(value).collect()),
        Item::Table(map) => table(map).into(),
    }
}

fn table(map: &Map) -> Table {
    map.iter().map(|(name, entry)| (name.clone(), value(&entry.value))).collect()
}

fn texts<const N: usize>(pairs: [(&str, Option<&str>); N]) -> Table {
    pairs.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?.into()))).collect()
}

fn settings(settings: &Settings, mut into: Table) -> Table {
    into.extend(texts([("procedure", settings.procedure.as_ref().map(|script| script.text()))]));
    let mut sections = Map::new();
    if let Some(first) = settings.book.values().next() {
        let value = Node { item: Item::Table(settings.book.clone()), place: first.key.clone() };
        sections.insert("tables".into(), Entry { key: first.key.clone(), value });
    }
    merge_sections(&mut sections, &settings.sections);
    into.extend(table(&sections));
    let vary: Table = settings.vary.iter().map(|(key, values)| (key.to_string(), value(values))).collect();
    into.extend((!vary.is_empty()).then(|| ("vary".into(), vary.into())));

    let rules = settings.rules.values().zip(&settings.house_rules).map(|(given, rule)| {
        texts([
            ("name", given.name.as_deref()),
            (rule.timing.key(), Some(&rule.step)),
            ("do", Some(rule.script.text())),
        ])
    });
    let checks =
        settings.checks.values().map(|check| texts([("name", Some(&check.name)), ("that", Some(check.claim.text()))]));
    let lists = [("house_rule", rules.collect::<Vec<_>>()), ("check", checks.collect())];
    into.extend(lists.into_iter().filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key.into(), list.into())));
    into
}

impl Scenario {
    /// The scenario as TOML, with all that it extends merged in. Each variant is written out in full.
    pub(crate) fn flattened(&self) -> String {
        let is_own = find_attempt(&self.attempt.name).is_err();
        let mut file = texts([
            ("title", Some(&self.title)),
            ("description", self.description.as_deref()),
            (if is_own { "game" } else { "attempt" }, Some(&self.attempt.name)),
        ]);
        file.extend(self.cells[0].settings.balance.iter().map(|(keys, _)| ("balance".into(), table(keys).into())));
        let firsts = self.cells.chunk_by(|a, b| a.label.variant == b.label.variant).map(|cells| &cells[0]);
        let variants = firsts
            .filter_map(|cell| Some(settings(&cell.settings, texts([("name", Some(cell.label.variant.as_ref()?))]))));
        match variants.collect::<Vec<_>>() {
            none if none.is_empty() => file = settings(&self.cells[0].settings, file),
            variants => drop(file.insert("variant".into(), variants.into())),
        }
        file.to_string()
    }
}
