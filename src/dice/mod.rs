//! Dice: what a roll is, how one die is thrown, and the table of a roll's results.
//!
//! A die is a small state machine. Tables come from enumerating it, and narration feeds it real faces, so each
//! mechanic is defined once.

mod die;
mod pool;
mod reading;
mod roll;
mod separate;
mod spread;
mod table;
mod thrown;

pub use reading::{Part, Reading};
pub use roll::{Added, Dice, DiceError, Explosion, Faces, Hits, Keep, Modifier};
pub use table::{NEGLIGIBLE, Table};
pub use thrown::Thrown;

#[cfg(test)]
mod tests;
