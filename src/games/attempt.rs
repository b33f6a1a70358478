//! The declaration of a game and of each of its attempts.

use super::{Field, GAMES, Setup, Table, Weights};
use crate::problem::Result;
use crate::procedure::{Builder, Figure, Metric, Outcome, START, Step};

pub struct Game {
    /// What comes before the `/` in its attempts' names.
    pub name: &'static str,
    pub title: &'static str,
    pub attempts: &'static [&'static Attempt],
}

/// One thing that a crafter can try. Lists of lists are there so that attempts can share declarations.
pub struct Attempt {
    pub name: &'static str,
    pub summary: &'static str,
    pub inputs: &'static [&'static [Field]],
    pub rulings: &'static [Field],
    pub tables: &'static [&'static Table],
    pub figures: &'static [Figure],
    /// In the order that they are played.
    pub steps: &'static [Step],
    /// Besides `success`.
    pub outcomes: &'static [Outcome],
    pub metrics: &'static [&'static [Metric]],
    /// The inputs that pass from each attempt of a series to the next.
    pub carries: &'static [Field],
    /// Whether a series may have `rest_every`.
    pub rests: bool,
    /// Without this, its worth follows from its roles.
    pub worth: Option<Weights>,
    /// The `[inputs]` of a scenario that runs. These are also the inputs that a form shows first.
    pub example: &'static str,
    /// Refuses what the rules don't allow, fills in the sheet and writes the steps.
    pub build: fn(&Setup, &mut Builder) -> Result<()>,
}

impl Attempt {
    /// What an attempt declares unless it says otherwise.
    pub(super) const PLAIN: Self = Self {
        name: "",
        summary: "",
        inputs: &[],
        rulings: &[],
        tables: &[],
        figures: &[],
        steps: &[],
        outcomes: &[],
        metrics: &[],
        carries: &[],
        rests: false,
        worth: None,
        example: "",
        build: |_, _| Ok(()),
    };

    pub fn all_inputs(&self) -> impl Iterator<Item = &'static Field> + Clone + use<> {
        self.inputs.iter().copied().flatten()
    }

    pub fn all_metrics(&self) -> impl Iterator<Item = &'static Metric> + use<> {
        self.metrics.iter().copied().flatten()
    }

    /// The steps that house rules can attach to.
    pub fn all_steps(&self) -> impl Iterator<Item = &'static Step> + Clone + use<> {
        (!self.steps.is_empty()).then_some(&START).into_iter().chain(self.steps)
    }

    /// Its game; a custom attempt has none.
    pub fn game(&self) -> Option<&'static Game> {
        GAMES.into_iter().find(|game| game.attempts.iter().any(|attempt| attempt.name == self.name))
    }

    /// Its name without its game's.
    pub fn short_name(&self) -> &'static str {
        self.name.rsplit('/').next().unwrap_or(self.name)
    }

    /// The line of its example that gives this input, if one does.
    pub fn example_line(&self, field: &Field) -> Option<&'static str> {
        self.example.lines().find(|line| line.split(" = ").next() == Some(field.name))
    }

    pub fn is_custom(&self) -> bool {
        self.name == super::CUSTOM.name
    }
}

impl std::fmt::Debug for Attempt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
