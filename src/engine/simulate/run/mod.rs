//! Runs instructions over a batch of trials.

mod machine;
mod random;
mod rounds;

pub use machine::{Effort, Machine};
pub use random::Random;
