//! The declaration of a game and of each of its attempts, whether it is built in or comes from a file.

use std::sync::Arc;

use super::{Field, Table, Tables, Values};
use crate::language::Script;
use crate::problem::Result;
use crate::procedure::{Builder, Decision, Figure, HouseRule, Play, Series};
use crate::terms::{Metric, Outcome, START, Step};

/// What a game counts in its worth, where its roles would mislead.
#[derive(Debug, Clone, Copy)]
pub struct Weights {
    /// The metric that is got; without one, a success.
    pub gain: Option<&'static str>,
    pub paid: &'static str,
    /// What that takes for granted.
    pub assumption: &'static str,
}

pub struct Game {
    /// What comes before the `/` in its attempts' names.
    pub name: &'static str,
    pub title: &'static str,
    pub attempts: Vec<Arc<Attempt>>,
}

impl Game {
    pub(super) fn new(name: &'static str, title: &'static str, attempts: impl IntoIterator<Item = Attempt>) -> Self {
        Self { name, title, attempts: attempts.into_iter().map(Arc::new).collect() }
    }
}

/// How an attempt's procedure is written.
#[derive(Clone)]
pub enum Rules {
    /// Refuses what the rules don't allow, fills in the sheet and writes the steps.
    BuiltIn(fn(&Setup, &mut Builder) -> Result<()>),
    /// None until a file has given one.
    Scripted(Option<Script>),
}

impl Default for Rules {
    fn default() -> Self {
        Self::Scripted(None)
    }
}

/// One thing that a crafter can try.
#[derive(Clone, Default)]
pub struct Attempt {
    pub name: String,
    pub summary: String,
    pub inputs: Vec<Field>,
    pub rulings: Vec<Field>,
    /// As the book has them.
    pub tables: Vec<Arc<Table>>,
    pub figures: Vec<Figure>,
    /// In the order that they are played.
    pub steps: Vec<Step>,
    pub decisions: Vec<Decision>,
    /// Besides `success`.
    pub outcomes: Vec<Outcome>,
    pub metrics: Vec<Metric>,
    /// The inputs that pass from each attempt of a series to the next.
    pub carries: Vec<Field>,
    /// Whether a series may have `rest_every`.
    pub rests: bool,
    /// Without this, its worth follows from its roles.
    pub worth: Option<Weights>,
    /// The `[inputs]` of a scenario that runs. These are also the inputs that a form shows first.
    pub example: String,
    /// A whole file to start from, where an example of its inputs isn't enough.
    pub template: Option<&'static str>,
    pub rules: Rules,
}

/// The character whose inputs a scenario starts from.
#[derive(Debug, Clone)]
pub struct Crafter {
    pub name: String,
    /// Whether any of those has been given another value.
    pub is_changed: bool,
}

impl std::fmt::Display for Crafter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.name, if self.is_changed { ", with changes" } else { "" })
    }
}

/// Everything that a scenario settles about an attempt, checked. It is what the attempt's rules are written from.
#[derive(Debug, Clone)]
pub struct Setup {
    pub attempt: Arc<Attempt>,
    /// With their defaults filled in, as are the rulings.
    pub inputs: Values,
    pub rulings: Values,
    pub tables: Tables,
    pub series: Option<Series>,
    /// The keys that its `[series]` gives.
    pub series_values: Values,
    pub house_rules: Vec<HouseRule>,
    pub play: Play,
    pub crafter: Option<Crafter>,

    /// What the scenario's own `[outcomes]` and `[metrics]` declare.
    pub outcomes: Vec<Outcome>,
    pub metrics: Vec<Metric>,
}

/// One list from several, so that attempts can share declarations.
pub(super) fn joined<T: Clone>(lists: &[&[T]]) -> Vec<T> {
    lists.concat()
}

impl Attempt {
    /// The steps that house rules can attach to.
    pub fn all_steps(&self) -> impl Iterator<Item = &Step> + Clone {
        [&START].into_iter().chain(&self.steps)
    }

    /// Its inputs and its rulings.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.inputs.iter().chain(&self.rulings)
    }

    pub fn table(&self, name: &str) -> Option<&Arc<Table>> {
        self.tables.iter().find(|table| table.name == name)
    }

    /// Its procedure, if a file gives it.
    pub fn script(&self) -> Option<&Script> {
        if let Rules::Scripted(script) = &self.rules { script.as_ref() } else { None }
    }

    /// Its name without its game's.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or(&self.name)
    }

    /// The line of its example that gives this input, if one does.
    pub fn example_line(&self, field: &Field) -> Option<&str> {
        self.example.lines().find(|line| line.split(" = ").next() == Some(&field.name))
    }
}

impl std::fmt::Debug for Attempt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
