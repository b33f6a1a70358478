//! From cells to answers: odds with their intervals, and the decisions built on them.
//!
//! All statistics are worked out here. Nothing here knows any game, and nothing here formats a result.

mod answer;
mod balance;
mod baseline;
mod check;
mod difference;
mod distribution;
mod drift;
mod estimate;
mod evaluate;
mod gate;
mod odds;
mod options;
mod outline;
pub mod plan;
mod play;
mod quotient;
mod readings;
mod results;
mod roller;
mod search;
mod sensitivity;
mod solve;
mod stream;

pub use answer::Answer;
pub use balance::{
    Balance, BalanceRow, Conclusion, Depth, Doubt, Judgement, Pricing, Unpriced, Verdict, Weighed, Weighing, balance,
};
pub use baseline::{Baseline, ResultKey};
pub use check::{CheckResult, Checked, Status, check};
pub use difference::{Difference, Direction};
pub use distribution::{Bin, Distribution};
pub use drift::{Drift, Drifted, Figure};
pub use estimate::Estimate;
pub use gate::Gate;
pub use odds::{Basis, MetricOdds, Odds, OutcomeOdds, Pairs};
pub use options::{Method, Options, Progress};
pub use readings::Scope;
pub(crate) use results::like_with_like;
pub use results::{CellOdds, Comparison, EVERY_METRIC, Results};
pub use roller::{Roller, fresh_seed};
pub use sensitivity::{Change, LeftOut, Sensitivity, Setting, sensitivity};
pub use solve::{Candidate, Found, Goal, Solution, solve};

use rayon::prelude::*;

use crate::problem::{Result, Setback};

/// Works on every item, on all cores if there are several. Of several errors, the first item's is given.
pub(crate) fn each<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    if items.len() < 2 {
        return items.iter().map(work).collect();
    }
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        let result = (index < first_failure.load(Relaxed)).then(|| work(item))?;
        if result.is_err() {
            first_failure.fetch_min(index, Relaxed);
        }
        Some(result)
    };
    items
        .par_iter()
        .with_max_len(items.len().div_ceil(64).min(8))
        .enumerate()
        .filter_map(attempt)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

/// Sets what leaves one result out apart from the errors that stop a whole run: a refusal by the rules, or best play
/// that is too big to find.
pub(crate) fn allowed<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if !error.is_refusal() && error.setback() != Some(Setback::NoBestPlay) => Err(error),
        result => Ok(result),
    }
}
