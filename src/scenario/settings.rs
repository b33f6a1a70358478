//! Merges layers for one attempt: later ones win key by key, and a fragment adds only what applies.

use indexmap::IndexMap;

use super::key::Key;
use super::layer::{Check, Layer, Rule};
use super::load::attempt_key;
use super::node::{Item, Map, Node};
use super::{coerce, terms};
use crate::games::{Attempt, CUSTOM, GAMES, attempts};
use crate::problem::{Place, Problem, Result};
use crate::procedure::HouseRule;
use crate::procedure::language::Script;
use crate::words::{canonical, suggestion};

#[derive(Debug, Clone)]
pub struct Settings {
    pub attempt: &'static Attempt,
    /// Where the attempt was named, for problems that have no closer place.
    pub place: Place,
    /// The keys of `balance`, and where it was last given.
    pub balance: Option<(Map, Place)>,
    pub procedure: Option<Script>,
    pub sections: Map,
    /// By canonical name; one with no name has a key of its own.
    pub rules: IndexMap<String, HouseRule>,
    pub vary: IndexMap<Key, Node>,
    pub checks: IndexMap<String, Check>,
}

/// The attempts that a fragment is for.
pub fn audience(node: &Node) -> Result<Vec<&'static Attempt>> {
    let name = attempt_key(&coerce::text(node, "for")?);
    let all = || attempts().chain([&CUSTOM]);
    let is_named = |attempt: &&Attempt| {
        attempt_key(attempt.name) == name || attempt.game().is_some_and(|game| attempt_key(game.name) == name)
    };
    let found: Vec<_> = all().filter(is_named).collect();
    if found.is_empty() {
        let known = GAMES.iter().map(|game| game.name).chain(all().map(|attempt| attempt.name));
        let problem = Problem::new(format!("{} is not a game or an attempt", node.described())).at(&node.place);
        return Err(problem.remedy(suggestion(&name, known)).into());
    }
    Ok(found)
}

/// Whether an attempt has the input, ruling, table or step of this name.
fn has(attempt: &Attempt, section: &str, name: &str) -> bool {
    match section {
        "inputs" => attempt.all_inputs().any(|field| field.name == name),
        "rulings" => attempt.rulings.iter().any(|field| field.name == name),
        "tables" => attempt.tables.iter().any(|table| table.name == name),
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
    merge(into, from, 3);
}

impl Settings {
    pub fn new(attempt: &'static Attempt, place: Place) -> Self {
        let (sections, rules, vary, checks) = Default::default();
        Self { attempt, place, balance: None, procedure: None, sections, rules, vary, checks }
    }

    /// Whether this key of `rules` is that of a rule with no name. No canonical name starts with a space.
    pub fn is_nameless(key: &str) -> bool {
        key.starts_with(' ')
    }

    /// Whether a layer has anything to add to this attempt.
    pub fn takes(&self, layer: &Layer) -> Result<bool> {
        let audience = layer.audience.as_ref().map(audience).transpose()?;
        Ok(audience.is_none_or(|audience| audience.iter().any(|attempt| attempt.name == self.attempt.name)))
    }

    pub fn add(&mut self, layer: &Layer) -> Result<()> {
        if !self.takes(layer)? {
            return Ok(());
        }
        let attempt = self.attempt;
        let siblings = attempt.game().filter(|_| layer.audience.is_some()).map_or(&[][..], |game| game.attempts);
        let is_for_a_sibling = |section: &str, name: &str| {
            !has(attempt, section, name) && siblings.iter().any(|other| has(other, section, name))
        };
        let names = |node: &Node| coerce::text(node, "").map(|text| canonical(&text)).unwrap_or_default();

        let mut sections = layer.sections.clone();
        for (section, entry) in &mut sections {
            if let Item::Table(map) = &mut entry.value.item {
                map.retain(|name, _| !is_for_a_sibling(section, name));
            }
        }
        merge_sections(&mut self.sections, &sections);
        for rule in layer.rules.iter().filter(|rule| !is_for_a_sibling("steps", &names(&rule.step))) {
            let key = rule.name.as_deref().map_or_else(|| format!(" {}", self.rules.len()), canonical);
            self.rules.insert(key, self.attach(rule)?);
        }
        let vary = layer.vary.iter().filter(|(key, _)| !is_for_a_sibling(key.path()[0], key.path()[1]));
        self.vary.extend(vary.map(|(key, values)| (key.clone(), values.clone())));
        self.checks.extend(layer.checks.iter().map(|check| (check.key(), check.clone())));
        if let Some(node) = &layer.balance {
            let keys = terms::keys(node)?;
            let table = keys.as_ref().and_then(|keys| keys.get("table"));
            if !table.is_some_and(|table| is_for_a_sibling("tables", &names(&table.value))) {
                let earlier = self.balance.take().map(|(keys, _)| keys).unwrap_or_default();
                self.balance = keys.map(|keys| (earlier.into_iter().chain(keys).collect(), node.place.clone()));
            }
        }
        self.procedure = layer.procedure.clone().or(self.procedure.take());
        Ok(())
    }

    /// Adds a variant, with the files that it extends.
    pub fn add_variant(&mut self, name: &str, variant: &Layer) -> Result<()> {
        for layer in variant.beneath.iter().chain([variant]) {
            let owned = |check: &Check| Check { variant: Some(name.to_owned()), ..check.clone() };
            self.add(&Layer { checks: layer.checks.iter().map(owned).collect(), ..layer.clone() })?;
        }
        Ok(())
    }

    fn attach(&self, rule: &Rule) -> Result<HouseRule> {
        if self.attempt.is_custom() {
            let problem =
                Problem::new("a custom attempt has no steps for a house rule to attach to").at(&rule.step.place);
            return Err(problem.remedy("write the rule into the `procedure`").into());
        }
        let steps: Vec<_> = self.attempt.all_steps().collect();
        let step = steps[coerce::choice(&rule.step, rule.timing.key(), steps.iter().map(|step| step.name))?].name;
        let name = rule.name.clone().unwrap_or_else(|| format!("{} {step}", rule.timing.key()));
        Ok(HouseRule { name, timing: rule.timing, step, script: rule.script.clone(), is_suspended: false })
    }
}
