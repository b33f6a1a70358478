//! Runs a program on sets of states, which gather at stations and merge there.
//!
//! A program is first [`fold`]ed and laid out as a [`Plan`]. [`Lanes`] move a batch of states from one station to the
//! next, and a [`Roster`] at each tells which are the same. The [`Solver`] does this with a weight on each state, which
//! gives exact odds and the tables of folded steps. Best play does it without weights.

mod draws;
pub mod fold;
mod lanes;
mod plan;
mod roster;
mod run;
mod solver;
mod spread;
mod states;
mod tabulate;
mod totals;

pub use lanes::{BATCH, LaneRun, Lanes};
pub use plan::{ENDED, LEFT, Phase, Plan, Rounds, Totals};
pub use roster::Roster;
pub use solver::Solver;
