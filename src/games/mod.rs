//! The games: what each attempt takes, and how it builds its procedure.
//!
//! An input is declared once, as a [`Field`]. Validation, `explain`, `new`, the schema, the web form and the
//! reference pages all come from these declarations. A new game is a folder here and a line in [`GAMES`].

mod asmythe;
mod attempt;
mod burning_wheel;
mod choices;
mod custom;
mod exalted;
mod field;
mod mythmaster;
mod setup;
mod shadowrun;
mod table;
mod values;
mod worth;

pub use attempt::{Attempt, Game};
pub use choices::{Alteration, Choices};
pub use custom::CUSTOM;
pub use field::{Fallback, Field, Group, SERIES, Shape};
pub use setup::Setup;
pub use table::{Cell, Column, ColumnKind, Row, Table, Tables};
pub use values::{Value, Values};
pub use worth::{Weights, Worth};

pub static GAMES: [&Game; 5] =
    [&shadowrun::GAME, &exalted::GAME, &asmythe::GAME, &mythmaster::GAME, &burning_wheel::GAME];

/// Every built-in attempt.
pub fn attempts() -> impl Iterator<Item = &'static Attempt> {
    GAMES.iter().flat_map(|game| game.attempts.iter().copied())
}
