//! One file, or one variant, as it was written: parsed, but not yet held against an attempt.

use indexmap::IndexMap;

use super::coerce;
use super::fields::unknown_keys;
use super::key::Key;
use super::node::{Item, Map, Node};
use crate::games::{SERIES, attempts};
use crate::problem::{Place, Problem, Problems, Result};
use crate::procedure::Timing;
use crate::procedure::language::{Claim, Code, Script};

/// The tables that merge key by key.
pub const SECTIONS: [&str; 6] = ["inputs", "rulings", "tables", "series", "outcomes", "metrics"];
const SHARED_KEYS: [&str; 5] = ["extends", "procedure", "house_rule", "vary", "check"];
const FILE_KEYS: [&str; 5] = ["title", "attempt", "for", "balance", "variant"];

/// A `[[check]]`.
#[derive(Debug, Clone)]
pub struct Check {
    /// What it is called; by default its claim.
    pub name: String,
    pub(crate) claim: Claim,
    /// Where the claim was typed.
    pub place: Place,
}

/// A `[[house_rule]]` whose step has not been looked up.
#[derive(Debug, Clone)]
pub struct Rule {
    pub name: Option<String>,
    pub timing: Timing,
    pub step: Node,
    pub script: Script,
}

#[derive(Debug, Clone, Default)]
pub struct Layer {
    pub title: Option<String>,
    pub extends: Vec<Node>,
    pub attempt: Option<Node>,
    /// The `for` of a fragment.
    pub audience: Option<Node>,
    pub balance: Option<Node>,
    pub procedure: Option<Script>,
    pub sections: Map,
    pub rules: Vec<Rule>,
    pub vary: IndexMap<Key, Node>,
    pub checks: Vec<Check>,
    pub variants: Vec<(String, Layer)>,
    /// For a variant, the layers of the files that it extends.
    pub beneath: Vec<Layer>,
}

/// Where a stray key belongs, if it is an input, a ruling or a key of `[series]` in any game.
fn belongs_under(name: &str) -> Option<String> {
    let section = if attempts().any(|attempt| attempt.all_inputs().any(|field| field.name == name)) {
        "inputs"
    } else if attempts().any(|attempt| attempt.rulings.iter().any(|field| field.name == name)) {
        "rulings"
    } else {
        SERIES.iter().any(|field| field.name == name).then_some("series")?
    };
    Some(format!("it belongs below the line `[{section}]`; move it there"))
}

/// Where a key belongs that has been typed below a table's heading, if it is one of the file's own.
pub fn belongs_on_top(name: &str) -> Option<String> {
    let is_top = ["title", "attempt", "for", "balance", "extends", "procedure"].contains(&name);
    is_top.then(|| "it belongs at the top of the file, above every `[table]`; move it there".to_owned())
}

impl Layer {
    pub fn parse(place: &Place) -> Result<Self> {
        Self::read(&Node::document(place)?, &FILE_KEYS, "a scenario")
    }

    fn read(map: &Map, own_keys: &[&str], within: &str) -> Result<Self> {
        let mut problems = Problems::default();
        problems.keep(unknown_keys(map, &[own_keys, &SECTIONS, &SHARED_KEYS].concat(), within, &belongs_under));
        let node = |name: &str| map.get(name).map(|entry| &entry.value);
        let each = |name: &str| node(name).map_or(&[][..], Node::entries);

        let mut layer = Self {
            title: node("title").and_then(|title| problems.keep(coerce::text(title, "title"))),
            extends: each("extends").to_vec(),
            attempt: node("attempt").cloned(),
            audience: node("for").cloned(),
            balance: node("balance").cloned(),
            procedure: node("procedure")
                .and_then(|text| problems.keep(code(text, "procedure", "the procedure").and_then(Script::parse))),
            rules: each("house_rule").iter().filter_map(|entry| problems.keep(rule(entry))).collect(),
            checks: each("check").iter().filter_map(|entry| problems.keep(check(entry))).collect(),
            ..Self::default()
        };
        for (name, entry) in map.iter().filter(|(name, _)| SECTIONS.contains(&name.as_str())) {
            problems.keep(entry.value.table(name));
            layer.sections.insert(name.clone(), entry.clone());
        }
        if let Some(vary) = node("vary").and_then(|vary| problems.keep(vary.table("vary"))) {
            flatten(vary, "", &mut layer.vary);
        }
        if own_keys.contains(&"variant") {
            layer.variants = each("variant").iter().filter_map(|entry| problems.keep(variant(entry))).collect();
            let mut names = foldhash::HashSet::default();
            if let Some(twice) = layer.variants.iter().position(|(name, _)| !names.insert(name)) {
                let problem = Problem::new(format!("two variants are named \"{}\"", layer.variants[twice].0));
                problems.add(
                    problem.at(each("variant").get(twice).map(|node| &node.place)).remedy("give each its own name"),
                );
            }
        }
        problems.check().map(|()| layer)
    }
}

fn flatten(map: &Map, prefix: &str, into: &mut IndexMap<Key, Node>) {
    for (name, entry) in map {
        match &entry.value.item {
            Item::Table(inner) => flatten(inner, &format!("{prefix}{name}."), into),
            _ => drop(into.insert(Key::new(&format!("{prefix}{name}")), entry.value.clone())),
        }
    }
}

/// A string's text as it stands, so that positions in it can be traced to the file.
pub fn code(node: &Node, name: &str, owner: impl Into<String>) -> Result<Code> {
    match &node.item {
        Item::Text(text) => Ok(Code::new(owner, text, Some(node.place.clone()))),
        _ => Err(node
            .mismatch(name, "text")
            .remedy("put it in quotes, or in \"\"\"triple quotes\"\"\" for several lines")
            .into()),
    }
}

fn required<'a>(map: &'a Map, key: &str, whole: &Node, what: &str, example: &str) -> Result<&'a Node> {
    let missing = || {
        Problem::new(format!("this {what} has no `{key}`")).at(&whole.place).remedy(format!("add `{key} = {example}`"))
    };
    Ok(&map.get(key).ok_or_else(missing)?.value)
}

fn optional_name(map: &Map) -> Result<Option<String>> {
    map.get("name").map(|entry| coerce::text(&entry.value, "name")).transpose()
}

fn rule(node: &Node) -> Result<Rule> {
    let map = node.table("[house_rule]")?;
    unknown_keys(map, &["name", "before", "after", "instead_of", "do"], "a house rule", &belongs_on_top)?;
    let timings: Vec<_> = Timing::ALL.iter().filter_map(|&timing| Some((timing, map.get(timing.key())?))).collect();
    let [(timing, step)] = timings[..] else {
        let problem = Problem::new("a house rule needs exactly one of `before`, `after` and `instead_of`");
        let place = timings.last().map_or(&node.place, |(_, entry)| &entry.key);
        return Err(problem.at(place).remedy("name one step, as in `after = \"drain\"`").into());
    };
    let name = optional_name(map)?;
    let owner = match &name {
        Some(name) => format!("house rule \"{name}\""),
        None => format!("the house rule {} {}", timing.key(), step.value.described()),
    };
    let script = Script::parse(code(required(map, "do", node, "house rule", "\"potency += 1\"")?, "do", owner)?)?;
    Ok(Rule { name, timing, step: step.value.clone(), script })
}

fn check(node: &Node) -> Result<Check> {
    let map = node.table("[check]")?;
    unknown_keys(map, &["name", "that"], "a check", &belongs_on_top)?;
    let (name, that) = (optional_name(map)?, required(map, "that", node, "check", "\"P(success) >= 50%\"")?);
    let owner = name.as_ref().map_or("a check".into(), |name| format!("check \"{name}\""));
    let claim = Claim::parse(code(that, "that", owner)?)?;
    Ok(Check { name: name.unwrap_or_else(|| claim.text().to_owned()), claim, place: that.place.clone() })
}

fn variant(node: &Node) -> Result<(String, Layer)> {
    let map = node.table("[variant]")?;
    let name = coerce::text(required(map, "name", node, "variant", "\"Novice\"")?, "name")?;
    Ok((name, Layer::read(map, &["name"], "a variant").map_err(|error| error.map(inside_variant))?))
}

fn inside_variant(problem: Problem) -> Problem {
    let remedy = problem.remedy.as_ref().map(|remedy| remedy.replace("the line `[", "a line `[variant."));
    Problem { remedy, ..problem }
}
