//! Caps the work of one request. The caps count steps and not time, so every machine gives the same figures.

use std::sync::Arc;

use crate::analysis::{Method, Options, Progress};
use crate::limits;
use crate::problem::{Problem, Result};
use crate::scenario::Scenario;
use crate::words::grouped;

/// What all the results of one request share: the solver's transitions, and the simulator's operations.
const TRANSITIONS: u64 = 4_000_000;
const OPERATIONS: u64 = 40_000_000;
const TRIALS: u64 = 1_000_000;

/// It holds whatever says when to give up.
pub struct Budget(pub Option<Arc<dyn Progress>>);

impl Budget {
    /// Options for a request that finds about `per_cell` results for each of a scenario's cells.
    pub fn options(&self, scenario: &Scenario, per_cell: usize) -> Result<Options> {
        if scenario.cells.len() > limits::PAGE_CELLS {
            let message = format!("this sweep is past the page's limit of {} results", grouped(limits::PAGE_CELLS));
            return Err(Problem::new(message).remedy("vary less, or download it for the full program").into());
        }
        let results = (scenario.cells.len() * per_cell) as u64;
        Ok(Options {
            method: Method::ExactWithin((TRANSITIONS / results).max(TRANSITIONS / 20)),
            trials: TRIALS,
            most_operations: Some(OPERATIONS / results),
            progress: self.0.clone(),
            ..Options::default()
        })
    }
}
