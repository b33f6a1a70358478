//! Scenarios: from text as people type it to checked cells. Nothing past this folder sees unchecked input.
//!
//! Text becomes a tree of [`node`]s that remember their places. Each file is a [`layer`]; layers merge into
//! [`settings`]; variants and `[vary]` multiply those into [`Cell`]s; and each cell is checked into a game's setup.

mod check;
mod flatten;
mod game;
mod load;
mod loaded;
mod read;
mod settings;
mod sources;
mod sweep;
mod unread;

pub use check::Terms;
pub use load::{Loaded, Loader, find_attempt};
pub use loaded::Scenario;
pub use read::{Assignment, Audience, Files, Folder, Key, decode, plain};
pub use sweep::{Cell, Label, Typed, spread_values};
