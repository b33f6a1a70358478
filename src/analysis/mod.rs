//! From cells to answers: odds with their intervals, and the decisions built on them.
//!
//! All statistics are worked out here. Nothing here knows any game, and nothing here formats a result.

mod balance;
mod gate;
mod odds;
mod options;
pub mod plan;
mod search;
mod statistics;

pub use balance::{
    Balance, BalanceRow, Conclusion, Depth, Doubt, Judgement, Pricing, Unpriced, Verdict, Weighed, Weighing, balance,
};
pub use gate::{Baseline, CheckResult, Checked, Drift, Drifted, Figure, Gate, ResultKey, Status, check};
pub(crate) use odds::like_with_like;
pub use odds::{
    Basis, CellOdds, Comparison, EVERY_METRIC, MetricOdds, Odds, OutcomeOdds, Pairs, Results, Roller, Scope, fresh_seed,
};
pub use options::{Method, Options, Progress};
pub use search::{Candidate, Change, Found, Goal, LeftOut, Sensitivity, Setting, Solution, sensitivity, solve};
pub use statistics::{Answer, Bin, Difference, Direction, Distribution, Estimate};

use rayon::prelude::*;

use crate::problem::{Result, Setback};

/// Works on every item, on all cores if there are several. Of several errors, the first item's is given.
pub(crate) fn each<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;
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
