//! The games: what each attempt takes, and how it builds its procedure.
//!
//! An input is declared once, as a [`Field`]. Validation, `explain`, `new`, the schema, the web form and the
//! reference pages all come from these declarations. A new game is a folder here and a line in [`GAMES`].

mod asmythe;
mod attempt;
mod burning_wheel;
mod choices;
mod exalted;
mod field;
mod mythmaster;
mod reading;
mod scope;
mod scripted;
mod setup;
mod shadowrun;
mod table;
mod tables;
mod values;
mod worth;

use std::sync::{Arc, LazyLock};

use attempt::joined;
pub use attempt::{Attempt, Crafter, Game, Rules, Setup, Weights};
pub use choices::{Alteration, Choices};
pub use field::{Fallback, Field, Group, Options, SERIES, Shape};
pub use scripted::CUSTOM;
pub use table::{Cell, Column, ColumnKind, Price, Row, Table};
pub use tables::Tables;
pub use values::{Value, Values};
pub use worth::Worth;

pub static GAMES: LazyLock<[Game; 5]> =
    LazyLock::new(|| [shadowrun::game(), exalted::game(), asmythe::game(), mythmaster::game(), burning_wheel::game()]);

/// Every built-in attempt.
pub fn attempts() -> impl Iterator<Item = &'static Arc<Attempt>> {
    GAMES.iter().flat_map(|game| &game.attempts)
}

impl Attempt {
    /// The built-in game that it is of.
    pub fn game(&self) -> Option<&'static Game> {
        GAMES.iter().find(|game| game.attempts.iter().any(|attempt| attempt.name == self.name))
    }
}
