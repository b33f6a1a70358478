//! Counts how the trials ended.

mod plan;
mod tally;

pub use plan::{Key, plan};
pub use tally::Tally;
