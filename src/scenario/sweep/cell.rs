//! A cell of a scenario: one choice of character, variant and varied values.

use std::fmt;
use std::sync::Arc;

use crate::games::{Attempt, Crafter, Field, SERIES, Setup, Value, attempts};
use crate::problem::{Place, Problem, Problems, Result};
use crate::procedure::{HouseRule, Procedure};
use crate::scenario::check::{read_metrics, read_outcomes, read_play, read_series, read_tables};
use crate::scenario::read::{Check, Entry, Item, Key, Map, Node, belongs_on_top, free_value, read_fields, section};
use crate::scenario::settings::{Settings, merge_sections};
use crate::scenario::unread::Mentioned;
use crate::words::canonical;

/// What tells a cell from the others of its scenario.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// The character that `--with` gave it.
    pub character: Option<String>,
    /// The name of its `[[variant]]`.
    pub variant: Option<String>,
    /// Each varied key, with its value here.
    pub varied: Vec<(String, Value)>,
}

impl Label {
    /// Its character and variant.
    pub fn name(&self) -> String {
        self.character.iter().chain(&self.variant).cloned().collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let varied = self.varied.iter().map(|(key, value)| format!("{key} = {value}"));
        let parts: Vec<String> = self.character.iter().chain(&self.variant).cloned().chain(varied).collect();
        f.write_str(&parts.join(", "))
    }
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub label: Label,
    pub(crate) settings: Arc<Settings>,
    /// Each is shared by all the cells of a sweep that have it.
    pub(super) changes: Vec<Arc<(Key, Node)>>,
}

/// Where a key of `[inputs]` or `[rulings]` belongs, if not where it is.
fn misplaced(attempt: &Attempt, name: &str) -> Option<String> {
    let is_it = |field: &Field| field.name == name;
    let section = if attempt.rulings.iter().any(is_it) {
        "rulings"
    } else if attempt.inputs.iter().any(is_it) {
        "inputs"
    } else if SERIES.iter().any(is_it) {
        "series"
    } else {
        let other = attempts().find(|other| {
            attempt.game().is_some()
                && other.game().map(|game| game.name) == attempt.game().map(|game| game.name)
                && other.inputs.iter().any(is_it)
        });
        return belongs_on_top(name).or(other.map(|other| format!("it is an input of {}; remove it here", other.name)));
    };
    Some(format!("it belongs under [{section}], which is `{section}.{name}=…` on the command line"))
}

impl Cell {
    pub fn attempt(&self) -> &Attempt {
        &self.settings.attempt
    }

    /// Its attempt, with the outcomes and metrics that its files add.
    pub fn described(&self) -> Result<Attempt> {
        let (mut attempt, sections) = (self.attempt().clone(), &self.settings.sections);
        let ended: Vec<_> = attempt.script().iter().flat_map(|script| script.outcomes()).collect();
        for outcome in read_outcomes(section(sections, "outcomes"), &attempt)?.into_iter().chain(ended) {
            if outcome.name != "success" && attempt.outcomes.iter().all(|known| known.name != outcome.name) {
                attempt.outcomes.push(outcome);
            }
        }
        attempt.metrics.extend(read_metrics(section(sections, "metrics"), &attempt)?);
        Ok(attempt)
    }

    /// The character whose inputs it starts from.
    pub fn crafter(&self) -> Option<Crafter> {
        let (name, own) = self.settings.crafter.as_ref()?;
        let given = section(&self.settings.sections, "inputs");
        let read = |entry: &Entry| free_value(&entry.value, "").ok().map(|value| canonical(&value.to_string()));
        let is_changed = own.iter().any(|(name, entry)| given.get(name).is_some_and(|now| read(now) != read(entry)));
        Some(Crafter { name: name.clone(), is_changed })
    }

    /// Where its attempt was named.
    pub fn place(&self) -> &Place {
        &self.settings.place
    }

    pub fn checks(&self) -> impl Iterator<Item = &Check> + Clone {
        self.settings.checks.values()
    }

    pub fn house_rules(&self) -> impl Iterator<Item = &HouseRule> {
        self.settings.house_rules.iter()
    }

    pub fn has_homebrew(&self) -> bool {
        !self.settings.rules.is_empty()
            || section(&self.settings.sections, "tables")
                .values()
                .any(|table| !matches!(&table.value.item, Item::Table(rows) if rows.is_empty()))
            || self.changes.iter().any(|change| change.0.path()[0] == "tables")
    }

    /// The same cell with one setting changed.
    pub fn with(&self, key: &Key, value: &Value) -> Self {
        let mut cell = self.clone();
        let node = Node::of(value, &Place::whole("the values tried", format!("{key}={value}")));
        cell.changes.push(Arc::new((key.clone(), node)));
        cell
    }

    /// The same cell, ready to have this key set. In a game that declares no inputs, any that it reads can be.
    pub fn admitting(&self, key: &Key, place: &Place) -> Result<Self> {
        let mut cell = self.clone();
        if let Some(name) = key.input().filter(|_| self.settings.infers_inputs() && key.field(self.attempt()).is_none())
        {
            let mut mentioned = Mentioned::default();
            mentioned.add(&self.settings);
            mentioned.require_input(name, place)?;
            let settings = Arc::make_mut(&mut cell.settings);
            settings.vary.insert(key.clone(), Node::of(&Value::List(Vec::new()), place));
            settings.settle()?;
        }
        Ok(cell)
    }

    pub(super) fn sections(&self) -> Map {
        let mut sections = self.settings.sections.clone();
        self.changes
            .iter()
            .map(Arc::as_ref)
            .for_each(|(key, value)| merge_sections(&mut sections, &key.holding(value.clone())));
        sections
    }

    /// Gives a problem about a setting the place where that was typed.
    fn locate(&self, problem: Problem, sections: &Map) -> Problem {
        let typed = problem.input.as_deref().and_then(|input| match input.strip_prefix("metrics.") {
            Some(metric) => section(sections, "metrics").get(metric).map(|entry| &entry.key),
            None => Key::new(input)
                .nearest_in(sections)
                .map(|(entry, is_it)| if is_it { &entry.value.place } else { &entry.key }),
        });
        let place = typed.unwrap_or(&self.settings.place).clone();
        problem.at(&place)
    }

    /// The cell's checked settings.
    pub fn setup(&self) -> Result<Setup> {
        let sections = self.sections();
        self.read(&sections).map_err(|error| error.map(|problem| self.locate(problem, &sections)))
    }

    /// Its settings, and the procedure that its game builds from them.
    pub fn build(&self) -> Result<(Setup, Procedure)> {
        let setup = self.setup()?;
        self.procedure(&setup).map(|procedure| (setup, procedure))
    }

    /// The procedure of its settings, or of some that were made from them.
    pub fn procedure(&self, setup: &Setup) -> Result<Procedure> {
        setup.procedure().map_err(|error| {
            let sections = self.sections();
            error.map(|problem| self.locate(problem, &sections))
        })
    }

    fn read(&self, sections: &Map) -> Result<Setup> {
        let Settings { attempt, place, house_rules, .. } = &*self.settings;
        let tables = read_tables(attempt, section(sections, "tables"))?;
        let mut problems = Problems::default();
        let fields = |fields: &[Field], name: &str| {
            let within = format!("[{name}] for {}", attempt.name);
            let whole = sections.get(name).map_or(place, |entry| &entry.key);
            read_fields(fields, section(sections, name), &tables, &within, whole, &|key| misplaced(attempt, key))
        };
        let inputs = problems.keep(fields(&attempt.inputs, "inputs")).unwrap_or_default();
        let as_ruling = |problem: Problem| Problem {
            input: problem.input.as_ref().map(|name| format!("rulings.{name}")),
            ..problem
        };
        let rulings = problems
            .keep(fields(&attempt.rulings, "rulings").map_err(|error| error.map(as_ruling)))
            .unwrap_or_default();
        let outcomes = problems.keep(read_outcomes(section(sections, "outcomes"), attempt)).unwrap_or_default();
        let metrics = problems.keep(read_metrics(section(sections, "metrics"), attempt)).unwrap_or_default();
        let play = problems.keep(read_play(section(sections, "play"))).unwrap_or_default();
        let series = sections.get("series").and_then(|entry| problems.keep(read_series(entry, attempt, &metrics)));
        problems.check()?;
        let (series, series_values) = series.unzip();
        Ok(Setup {
            attempt: attempt.clone(),
            inputs,
            rulings,
            tables,
            series,
            series_values: series_values.unwrap_or_default(),
            house_rules: house_rules.clone(),
            play,
            crafter: self.crafter(),
            outcomes,
            metrics,
        })
    }
}
