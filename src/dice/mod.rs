//! Dice: what a roll is, how one die is thrown, and the table of a roll's results.
//!
//! A die is a small state machine ([`Throw`]). Tables come from enumerating it, and narration feeds
//! it real faces, so each mechanic is defined once.

mod die;
mod pool;
mod roll;
mod table;

pub use die::{Reading, Throw};
pub use roll::{Dice, DiceError, Faces, Hits, Keep, Part, Reroll};
pub use table::{NEGLIGIBLE, Table};

#[cfg(test)]
mod tests;
