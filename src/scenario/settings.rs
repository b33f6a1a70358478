//! Merges layers for one attempt: later ones win key by key, and a fragment adds only what applies.

use std::sync::Arc;

use indexmap::IndexMap;

use super::check::{AIMS, balance, is_like_another};
use super::read::{Check, Item, Key, Layer, Map, Node, Rule, coerce, section};
use crate::games::Attempt;
use crate::language::Script;
use crate::problem::{Place, Result};
use crate::procedure::HouseRule;
use crate::words::canonical;

#[derive(Debug, Clone)]
pub struct Settings {
    /// The attempt that is named.
    pub base: Arc<Attempt>,
    /// That attempt with all that the files declare, once they are settled.
    pub attempt: Arc<Attempt>,
    /// The tables that the files bring, as each was first given.
    pub book: Map,
    /// Where the attempt was named, for problems that have no closer place.
    pub place: Place,
    /// The keys of `balance`, and where it was last given.
    pub balance: Option<(Map, Place)>,
    pub procedure: Option<Script>,
    /// The title and the inputs of the last character among the files.
    pub crafter: Option<(String, Map)>,
    pub set_by_variant: Vec<Key>,
    pub sections: Map,
    /// By canonical name; one with no name has a key that starts with a space, as no canonical name does.
    pub rules: IndexMap<String, Rule>,
    /// The same rules on their steps, once the files are settled.
    pub house_rules: Vec<HouseRule>,
    pub vary: IndexMap<Key, Node>,
    pub checks: IndexMap<String, Check>,
}

/// Whether an attempt has the input, ruling, table or step of this name.
fn has(attempt: &Attempt, section: &str, name: &str) -> bool {
    match section {
        "inputs" => attempt.inputs.iter().any(|field| field.name == name),
        "rulings" => attempt.rulings.iter().any(|field| field.name == name),
        "tables" | "declare" => attempt.table(name).is_some(),
        "steps" => attempt.all_steps().any(|step| step.name == name),
        _ => false,
    }
}

/// Merges tables down to `depth`, below which the later value replaces the earlier.
fn merge(into: &mut Map, from: &Map, depth: usize) {
    for (name, entry) in from {
        match (into.get_mut(name).map(|old| &mut old.value.item), &entry.value.item) {
            (Some(Item::Table(old)), Item::Table(new)) if depth > 0 => {
                merge(old, new, if name == "inputs" { 0 } else { depth - 1 })
            }
            _ => drop(into.insert(name.clone(), entry.clone())),
        }
    }
}

pub fn merge_sections(into: &mut Map, from: &Map) {
    let is_aim = |key: &String| AIMS.iter().any(|(aim, _)| aim == key);
    if let Some(Item::Table(play)) = into.get_mut("play").map(|play| &mut play.value.item)
        && matches!(from.get("play").map(|play| &play.value.item), Some(Item::Table(new)) if new.keys().any(is_aim))
    {
        play.retain(|key, _| !is_aim(key));
    }
    merge(into, from, 3);
}

impl Settings {
    pub fn new(base: Arc<Attempt>, place: Place) -> Self {
        let (book, sections, rules, house_rules, vary, checks) = Default::default();
        Self {
            attempt: base.clone(),
            base,
            place,
            balance: None,
            procedure: None,
            crafter: None,
            set_by_variant: Vec::new(),
            book,
            sections,
            rules,
            house_rules,
            vary,
            checks,
        }
    }

    /// Its procedure and house rules.
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.procedure.iter().chain(self.rules.values().map(|rule| &rule.script))
    }

    /// Whether a layer has anything to add to this attempt.
    pub fn takes(&self, layer: &Layer) -> Result<bool> {
        let Some(audience) = &layer.audience else { return Ok(true) };
        audience.require_no_slip_for([&*self.base.name].into_iter()).map(|()| audience.includes(&self.base))
    }

    pub fn add(&mut self, layer: &Layer) -> Result<()> {
        if !self.takes(layer)? {
            return Ok(());
        }
        let attempt = &self.base.clone();
        let siblings = attempt.game().filter(|_| layer.audience.is_some()).map_or(&[][..], |game| &game.attempts);
        let is_for_a_sibling = |section: &str, name: &str| {
            !has(attempt, section, name) && siblings.iter().any(|other| has(other, section, name))
        };
        let names = |node: &Node| coerce::text(node, "").map(|text| canonical(&text)).unwrap_or_default();

        let mut sections = layer.sections.clone();
        for (section, entry) in &mut sections {
            if let Item::Table(map) = &mut entry.value.item {
                map.retain(|name, _| !is_for_a_sibling(section, name));
                if section == "tables" {
                    self.take_new_tables(map);
                }
            }
        }
        merge_sections(&mut self.sections, &sections);
        for rule in layer.rules.iter().filter(|rule| !is_for_a_sibling("steps", &names(&rule.step))) {
            let key = rule.name.as_deref().map_or_else(|| format!(" {}", self.rules.len()), canonical);
            self.rules.insert(key, rule.clone());
        }
        let vary = layer.vary.iter().filter(|(key, _)| !is_for_a_sibling(key.path()[0], key.path()[1]));
        self.vary.extend(vary.map(|(key, values)| (key.clone(), values.clone())));
        self.checks.extend(layer.checks.iter().map(|check| (check.key(), check.clone())));
        if let Some(node) = &layer.balance {
            let keys = balance::keys(node)?;
            let table = keys.as_ref().and_then(|keys| keys.get("table"));
            if !table.is_some_and(|table| is_for_a_sibling("tables", &names(&table.value))) {
                let earlier = self.balance.take().map(|(keys, _)| keys).unwrap_or_default();
                self.balance = keys.map(|keys| (earlier.into_iter().chain(keys).collect(), node.place.clone()));
            }
        }
        if layer.audience.is_some() && layer.sections.contains_key("inputs") {
            let inputs = || section(&sections, "inputs").clone();
            self.crafter = layer.title.clone().map(|title| (title, inputs())).or(self.crafter.take());
        }
        self.procedure = layer.procedure.clone().or(self.procedure.take());
        Ok(())
    }

    /// Adds a variant, with the files that it extends.
    pub fn add_variant(&mut self, name: &str, variant: &Layer) -> Result<()> {
        for layer in variant.beneath.iter().chain([variant]) {
            for name in layer.sections.keys().filter(|_| self.takes(layer) == Ok(true)).collect::<Vec<_>>() {
                let keys = section(&layer.sections, name).keys();
                self.set_by_variant.extend(keys.map(|key| Key::new(&format!("{name}.{key}"))));
            }
            let owned = |check: &Check| Check { variant: Some(name.to_owned()), ..check.clone() };
            self.add(&Layer { checks: layer.checks.iter().map(owned).collect(), ..layer.clone() })?;
        }
        Ok(())
    }

    /// Moves into the book the rows of each table that is new, but for those that are `like` another.
    fn take_new_tables(&mut self, tables: &mut Map) {
        for (name, entry) in tables.iter_mut().filter(|(name, _)| self.base.table(name).is_none()) {
            if let (None, Item::Table(rows)) = (self.book.get(name), &mut entry.value.item) {
                let own = Item::Table(rows.extract_if(.., |_, row| !is_like_another(row)).collect());
                let mut table = entry.clone();
                table.value.item = own;
                self.book.insert(name.clone(), table);
            }
        }
    }
}
