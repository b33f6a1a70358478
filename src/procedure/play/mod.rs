//! Decisions: how a procedure offers them, how a scenario says that they are made, and the problem of making them best.

mod aim;
mod aims;
mod decision;
mod stretch;
mod style;

pub use aim::Aim;
pub use aims::{Aims, Payoff, Sights};
pub use decision::{Decision, Occasion, Point};
pub use stretch::Policy;
pub use style::{Play, Played, Style};
