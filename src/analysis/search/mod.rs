//! Tries other settings: each small change, or all the values of some keys.

mod sensitivity;
mod solve;
mod wide_values;

pub use sensitivity::{Change, LeftOut, Sensitivity, Setting, sensitivity};
pub use solve::{Candidate, Found, Goal, Solution, solve};
