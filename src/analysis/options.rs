//! How to find odds.

use std::sync::Arc;

use crate::engine::vector::{InstructionSet, Vectors};

/// Which engine to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Play many trials.
    Simulate,
    /// Solve exactly, or fail if that is past the limits.
    Exact,
    /// Solve exactly if that takes at most this many transitions, or no longer than simulating; otherwise simulate.
    ExactWithin(u64),
}

impl Method {
    /// Exact where that is about as quick as simulating.
    pub const QUICKEST: Self = Self::ExactWithin(3_000_000);
}

/// Hears how a long run is getting on.
pub trait Progress: Send + Sync {
    /// So many more results are to be found.
    fn expect(&self, results: usize);
    /// This share of one result has been found.
    fn advance(&self, share: f64);
    /// Whether to give up, with an error. It is asked before each result and each block of trials.
    fn should_stop(&self) -> bool {
        false
    }
}

/// How to find odds. By default: ten million trials from seed 1, on the machine's best instructions.
#[derive(Clone)]
pub struct Options {
    /// Which engine to use.
    pub method: Method,
    /// The trials of a simulation; with a `precision`, or a claim to decide, the most that it may take.
    pub trials: u64,
    /// Stop once every outcome's chance is known to within this, either way.
    pub precision: Option<f64>,
    /// The same seed gives the same results on any machine.
    pub seed: u64,
    /// The fastest instructions to use. They change nothing but speed.
    pub instructions: InstructionSet,
    /// Whether to run the optimiser. It changes no odds, though it changes which trials a seed plays.
    pub optimise: bool,
    /// Play fewer trials than asked for where they would take more than this many operations on columns.
    pub most_operations: Option<u64>,
    /// Told how the work is getting on.
    pub progress: Option<Arc<dyn Progress>>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Simulate,
            trials: 10_000_000,
            precision: None,
            seed: 1,
            instructions: InstructionSet::Avx512,
            optimise: true,
            most_operations: None,
            progress: None,
        }
    }
}

impl Options {
    /// The default options, but solving exactly.
    pub fn exact() -> Self {
        Self { method: Method::Exact, ..Self::default() }
    }

    pub(crate) fn vectors(&self) -> Vectors {
        self.instructions.vectors()
    }

    pub(super) fn expect(&self, results: usize) {
        self.progress.iter().for_each(|progress| progress.expect(results));
    }

    pub(super) fn should_stop(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.should_stop())
    }

    pub(super) fn advance(&self, share: f64) {
        self.progress.iter().for_each(|progress| progress.advance(share));
    }
}
