//! The games: what each attempt takes, and how it builds its procedure.
//!
//! An input is declared once, as a [`Field`]. Validation, `explain`, `new`, the schema, the web form and the
//! reference pages all come from these declarations. A new game is a folder here and a line in [`GAMES`].

mod asmythe;
mod attempt;
mod burning_wheel;
mod choices;
mod exalted;
mod mythmaster;
mod parts;
mod scope;
mod scripted;
mod setup;
mod shadowrun;
mod worth;

use std::sync::{Arc, LazyLock};

use attempt::joined;
pub use attempt::{Attempt, Crafter, Game, Rules, Setup, Weights};
pub use choices::{Alteration, Choices};
pub use parts::{
    Column, ColumnKind, Fallback, Field, Group, Options, Price, Row, SERIES, Shape, Table, TableCell, Tables, Value,
    Values,
};
pub use scripted::CUSTOM;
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
