//! Decisions: how a procedure offers them, how a scenario says that they are made, and the problem of making them best.

mod aim;
mod aims;
mod choice;
mod decision;
mod stretch;
mod style;

pub use aim::Aim;
pub use aims::{Aims, Payoff, Sights};
pub use choice::{Choice, Noun, Sight, Wording};
pub use decision::{Decision, Occasion, Point, Points};
pub use stretch::{Policy, Stretch, StretchKind};
pub use style::{Play, Played, Style};
