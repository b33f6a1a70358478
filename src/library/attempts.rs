//! The built-in attempts, for a program that offers a choice of them.

use crate::games::{self, Fallback, Value};
use crate::report::{markdown, starter, view};

/// One thing that a crafter can try in a built-in game.
#[derive(Debug, Clone, Copy)]
pub struct Attempt(&'static games::Attempt);

/// One of an attempt's inputs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Input {
    /// Its key under `[inputs]`.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// Whether a scenario must give it.
    pub is_required: bool,
    /// What it is when a scenario leaves it out, if anything.
    pub default: Option<Value>,
}

/// Every built-in attempt, game by game.
pub fn attempts() -> impl Iterator<Item = Attempt> {
    games::attempts().map(|attempt| Attempt(attempt))
}

impl Attempt {
    /// What a scenario's `attempt` calls it, such as `shadowrun/preparation`.
    pub fn name(self) -> &'static str {
        &self.0.name
    }

    /// What it is, in a sentence.
    pub fn summary(self) -> &'static str {
        &self.0.summary
    }

    /// What it takes.
    pub fn inputs(self) -> impl Iterator<Item = Input> {
        self.0.inputs.iter().map(|field| Input {
            name: &field.name,
            help: &field.help,
            is_required: field.fallback == Fallback::Required,
            default: field.default(),
        })
    }

    /// A commented scenario that runs as it is, as `craftodds new` writes it.
    pub fn example(self) -> String {
        starter::commented(self.0, None)
    }

    /// Its inputs, tables, steps and outcomes, as `craftodds explain --format markdown` prints them.
    pub fn to_markdown(self) -> String {
        markdown::render(&view::explain::attempt(self.0), None)
    }
}
