//! Scenarios: from text as people type it to checked cells. Nothing past this folder sees unchecked input.
//!
//! Text becomes a tree of [`node`]s that remember their places. Each file is a [`layer`]; layers merge into
//! [`settings`]; variants and `[vary]` multiply those into [`Cell`]s; and each cell is checked into a game's setup.

mod audience;
mod book;
mod cell;
mod coerce;
mod declare;
mod decode;
mod extras;
mod fields;
mod files;
mod flatten;
mod game;
mod key;
mod layer;
mod load;
mod node;
mod play;
mod series;
mod settings;
mod sources;
mod sweep;
mod tables;
mod terms;
mod typed;
mod unread;
mod walk;
mod whole;

pub use audience::Audience;
pub use cell::{Cell, Label};
pub use decode::decode;
pub use files::{Files, Folder, plain};
pub use key::{Assignment, Key};
pub use load::{Loaded, Loader, find_attempt};
pub use sweep::spread_values;
pub use terms::Terms;
pub use typed::Typed;
pub use whole::Scenario;
