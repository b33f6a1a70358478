//! Checks and baselines.

use crate::analysis::{Baseline, CheckResult, Gate, Options};
use crate::problem::Result;
use crate::report::view::gate;
use crate::report::view::gate::findings;
use crate::report::{json, junit, markdown};
use crate::scenario::Scenario;

fn sound(scenarios: &[Scenario], options: &Options, wants_figures: bool) -> Result<Gate> {
    let gate = Gate::new(scenarios.iter().cloned().map(Ok).collect(), options, wants_figures.then_some(options));
    gate.errors.first().cloned().map_or(Ok(gate), Err)
}

impl Scenario {
    /// Holds it to its `[[check]]`s and its `balance`.
    pub fn check(&self, options: &Options) -> Result<Gate> {
        sound(std::slice::from_ref(self), options, false)
    }
}

impl Baseline {
    /// Today's figures for some scenarios, which it knows by their paths.
    pub fn find(scenarios: &[Scenario], options: &Options) -> Result<Self> {
        Ok(sound(scenarios, options, true)?.figures.expect("figures were asked for"))
    }

    /// Holds scenarios to their checks, and to these figures. `tolerance` is the drift allowed: in points for a chance,
    /// and as a share of a mean; the command's is 0.001.
    pub fn check(&self, scenarios: &[Scenario], tolerance: f64, options: &Options) -> Result<Gate> {
        let mut gate = sound(scenarios, options, true)?;
        gate.compare_with(self, tolerance);
        Ok(gate)
    }
}

impl Gate {
    /// What passed and what failed, in one sentence.
    pub fn summary(&self) -> String {
        gate::summary(self)
    }

    /// As `craftodds check --format json` prints it.
    pub fn to_json(&self) -> String {
        json::gate(self)
    }

    /// As `craftodds check --format markdown` prints it.
    pub fn to_markdown(&self) -> String {
        markdown::render(&gate::gate(self, true), None)
    }

    /// As `craftodds check --format junit` prints it.
    pub fn to_junit(&self) -> String {
        junit::render(self, &str::to_owned)
    }
}

impl CheckResult {
    /// The claim and what was found, in words.
    pub fn found(&self) -> String {
        findings::found(self)
    }
}
