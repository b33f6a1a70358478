//! All that `check` holds a set of scenarios to: their claims, their balance and a baseline.

mod baseline;
mod check;
mod drift;

pub use baseline::{Baseline, ResultKey};
pub(crate) use check::decide;
pub use check::{CheckResult, Checked, Status, check};
pub use drift::{Drift, Drifted, Figure};
use indexmap::IndexMap;

use super::{Depth, Options, Results, Scope, Weighed, each};
use crate::problem::{Error, Problem, Result};
use crate::procedure::Played;
use crate::scenario::Scenario;

/// What some scenarios were held to, and how they fared.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Gate {
    /// Every check on every cell, and every homebrew row that is judged.
    pub checks: Vec<CheckResult>,
    /// Against the baseline, if one was given.
    pub(crate) drift: Option<Drift>,
    /// One for each scenario that could not be loaded or run.
    pub(crate) errors: Vec<Error>,
    /// Today's figures, if they were wanted.
    pub(crate) figures: Option<Baseline>,
    /// How each scenario's file was named, by its path.
    pub(crate) files: IndexMap<String, String>,
}

impl Gate {
    /// Checks every scenario that is sound. `figures` are the options with which to find what a baseline holds.
    pub(crate) fn new(loaded: Vec<Result<Scenario>>, options: &Options, figures: Option<&Options>) -> Self {
        let examine = |scenario: &Scenario| {
            let weighed = match figures {
                Some(_) => Weighed::of(scenario, Depth::Verdicts, options)?,
                None => Weighed { gated: Weighed::gated(scenario, Depth::Verdicts, options)?, others: Ok(Vec::new()) },
            };
            let checks = check(scenario, &weighed.gated, options)?;
            let results = figures
                .map(|options| Results::find_within(std::slice::from_ref(scenario), &[], Scope::Metrics, options));
            let results = results.transpose()?;
            // A baseline holds a figure to what it was, which a stand-in for it can't say.
            for (cell, found) in scenario.cells.iter().zip(results.iter().flat_map(|results| &results.cells)) {
                if let Some(problem) = found.played().and_then(Played::missing_best_play) {
                    return Err(problem.at(cell.place()).into());
                }
            }
            Ok((checks, results.map(|results| (results, weighed))))
        };
        let examined =
            each(&loaded, |scenario| Ok(scenario.as_ref().map_err(Error::clone).and_then(examine))).unwrap_or_default();

        let mut gate =
            Self { checks: Vec::new(), drift: None, errors: Vec::new(), figures: None, files: IndexMap::new() };
        let mut results = Vec::new();
        for (scenario, examined) in loaded.iter().zip(examined) {
            match examined {
                Ok((checks, found)) => {
                    gate.files.extend(scenario.iter().map(|scenario| (scenario.path.clone(), scenario.source.clone())));
                    gate.checks.extend(checks);
                    results.extend(found);
                }
                Err(error) => gate.errors.push(error),
            }
        }
        gate.figures = figures.map(|_| Baseline::of(&results));
        gate
    }

    pub(crate) fn compare_with(&mut self, baseline: &Baseline, tolerance: f64) {
        self.drift = self.figures.as_ref().map(|now| baseline.drift(now, tolerance));
        // A file that is broken has not gone; it is reported as broken.
        if let Some(drift) = self.drift.as_mut().filter(|_| !self.errors.is_empty()) {
            drift.gone.retain(|key| self.files.contains_key(&key.path));
        }
    }

    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.errors.iter().flat_map(Error::problems)
    }

    /// Whether every check holds and nothing has drifted.
    pub fn passes(&self) -> bool {
        self.errors.is_empty()
            && !self.checks.iter().any(|check| check.status.fails())
            && !self.drift.as_ref().is_some_and(Drift::fails)
    }
}
