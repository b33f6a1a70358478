//! One file, or one variant, as it was written: parsed, but not yet held against an attempt.

use indexmap::IndexMap;

use super::audience::Audience;
use super::coerce;
use super::key::Key;
use super::node::{Item, Map, Node};
use super::unknown_keys::unknown_keys;
use crate::games::{Attempt, SERIES, attempts};
use crate::language::{Claim, Code, Script};
use crate::problem::{Place, Problem, Problems, Result};
use crate::procedure::{HouseRule, Timing};
use crate::words::{canonical, lookalike};

/// The tables that merge key by key.
pub const SECTIONS: [&str; 9] =
    ["play", "declare", "inputs", "rulings", "tables", "series", "sheet", "outcomes", "metrics"];
const SHARED_KEYS: [&str; 5] = ["extends", "procedure", "house_rule", "vary", "check"];
const FILE_KEYS: [&str; 7] = ["title", "description", "attempt", "game", "for", "balance", "variant"];

/// A `[[check]]`.
#[derive(Debug, Clone)]
pub struct Check {
    /// What it is called; by default its claim.
    pub name: String,
    pub(crate) claim: Claim,
    /// Where the claim was typed.
    pub place: Place,
    /// The variant whose own it is.
    pub variant: Option<String>,
}

impl Check {
    /// A later file's check replaces an earlier one's with the same key.
    pub(crate) fn key(&self) -> String {
        self.name.to_lowercase()
    }
}

/// A `[[house_rule]]` whose step has not been looked up.
#[derive(Debug, Clone)]
pub struct Rule {
    pub name: Option<String>,
    pub timing: Timing,
    pub step: Node,
    pub script: Script,
}

impl Rule {
    pub fn attached(&self, attempt: &Attempt) -> Result<HouseRule> {
        let steps: Vec<&str> = attempt.all_steps().map(|step| &*step.name).collect();
        let unmarked = |problem: Problem| match attempt.steps.is_empty() {
            true => problem.remedy("mark the step in the `procedure`, as `step NAME { … }`"),
            false => problem,
        };
        let step = steps[coerce::choice(&self.step, self.timing.key(), &steps).map_err(|error| error.map(unmarked))?];
        let name = self.name.clone().unwrap_or_else(|| format!("{} {step}", self.timing.key()));
        Ok(HouseRule { name, timing: self.timing, step: step.into(), script: self.script.clone(), is_suspended: false })
    }
}

#[derive(Debug, Clone, Default)]
pub struct Layer {
    /// The name of the game that it is.
    pub game: Option<Node>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub extends: Vec<Node>,
    pub attempt: Option<Node>,
    /// The `for` of a fragment.
    pub audience: Option<Audience>,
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
    let section = if attempts().any(|attempt| attempt.inputs.iter().any(|field| field.name == name)) {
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
    let is_top = ["title", "description", "attempt", "game", "for", "balance", "extends", "procedure"].contains(&name);
    is_top.then(|| "it belongs at the top of the file, above every `[table]`; move it there".to_owned())
}

/// Whether a TOML file is plainly another program's: it has keys, and none that would make it a scenario or a part
/// of one, even misspelt or in the wrong place.
pub fn is_another_programs(map: &Map) -> bool {
    fn names_an_attempt(map: &Map) -> bool {
        map.iter().any(|(name, entry)| {
            ["attempt", "procedure"].contains(&name.as_str())
                || matches!(&entry.value.item, Item::Table(inner) if names_an_attempt(inner))
        })
    }
    let ours = || SECTIONS.into_iter().chain(SHARED_KEYS).chain(FILE_KEYS);
    let is_ours = |name: &String| {
        ours().any(|key| key == name) || lookalike(name, ours()).is_some() || belongs_under(name).is_some()
    };
    // Many programs have a title or a description.
    let mut keys = map.keys().filter(|name| !["title", "description"].contains(&name.as_str())).peekable();
    keys.peek().is_some() && !keys.any(is_ours) && !names_an_attempt(map)
}

/// Refuses the second of two entries of one name, which would replace the first unseen. Each is a key, a name as it
/// was typed and a place.
fn require_distinct<'a>(what: &str, entries: impl Iterator<Item = (String, &'a str, Option<&'a Place>)>) -> Result<()> {
    let mut keys = foldhash::HashSet::default();
    for (key, name, place) in entries {
        if !keys.insert(key) {
            let problem = Problem::new(format!("two {what} are named \"{name}\"")).at(place);
            return Err(problem.remedy(format!("give this one its own name: `name = \"{name} 2\"`")).into());
        }
    }
    Ok(())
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
            description: node("description").and_then(|text| problems.keep(coerce::text(text, "description"))),
            extends: each("extends").to_vec(),
            attempt: node("attempt").cloned(),
            game: node("game").cloned(),
            audience: node("for").and_then(|node| problems.keep(Audience::read(node))),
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
            let variants = layer.variants.iter().zip(each("variant"));
            let variants = variants.map(|((name, _), node)| (name.clone(), name.as_str(), Some(&node.place)));
            problems.keep(require_distinct("variants", variants));
        }
        let rules = layer.rules.iter().filter_map(|rule| Some((rule.name.as_deref()?, rule.script.place())));
        problems.keep(require_distinct("house rules", rules.map(|(name, place)| (canonical(name), name, place))));
        // The same claim made twice loses nothing.
        let checks: IndexMap<_, _> =
            layer.checks.iter().map(|check| ((check.key(), check.claim.text()), check)).collect();
        let checks = checks.into_iter().map(|((key, _), check)| (key, check.name.as_str(), Some(&check.place)));
        problems.keep(require_distinct("checks", checks));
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
    Ok(Check { name: name.unwrap_or_else(|| claim.text().to_owned()), claim, place: that.place.clone(), variant: None })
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
