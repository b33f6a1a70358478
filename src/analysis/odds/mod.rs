//! Finds the odds of cells: makes their decisions, runs an engine, and reads its findings back.

mod evaluate;
mod one_cell;
mod outline;
mod play;
mod readings;
mod results;
mod roller;
mod stream;

pub use evaluate::{Answered, Request, answer, evaluate, odds_of};
pub use one_cell::{Basis, MetricOdds, Odds, OutcomeOdds, Pairs};
pub use play::Search;
pub(crate) use play::{best_play, require_a_rate};
pub use readings::Scope;
pub(crate) use results::like_with_like;
pub use results::{CellOdds, Comparison, EVERY_METRIC, Results};
pub use roller::{Roller, fresh_seed};
