//! Passes that make a procedure cheaper to run without changing its odds.

mod coarsen;
mod liveness;
pub mod measure;
mod range;
mod simplify;
mod simplify_expression;
mod sink;
mod swing;

pub use coarsen::within;
pub use liveness::{Faults, Liveness, VarSet};
pub use measure::Measure;
pub use range::Range;
pub use simplify::KnownRanges;

use super::stmt::{Label, Labels, Stmt};

/// What an engine runs: statements, and what to measure when they end.
#[derive(Debug, Clone)]
pub struct Program {
    pub body: Vec<Stmt>,
    /// Leaving this ends the trial, as does reaching the end of the body.
    pub exit: Label,
    pub measures: Vec<Measure>,
    /// How many variables there are. All start at 0, but for so many `unknown` ones at the end.
    pub variables: usize,
    pub unknown: usize,
    pub labels: Labels,
    /// Engines fold only a program that has been optimised.
    pub is_optimised: bool,
}

impl Program {
    /// The same with so many more variables, of whose values nothing is assumed.
    pub(crate) fn with_unknowns(self, count: usize) -> Self {
        Self { variables: self.variables + count, unknown: count, ..self }
    }

    /// The variables that these measures read.
    pub fn read_by<'a>(&self, measures: impl IntoIterator<Item = &'a Measure>) -> VarSet {
        read_by(self.variables, measures)
    }

    pub fn liveness(&self, faults: Faults) -> Liveness<'_> {
        let measured = self.read_by(&self.measures);
        Liveness::of(&self.body, &measured, (self.exit, &measured), faults)
    }

    /// Drops whatever the measures don't depend on.
    pub fn pruned(&self, faults: Faults) -> Self {
        Self { body: self.liveness(faults).prune(&self.body), measures: self.measures.clone(), ..*self }
    }

    /// Works out all that can be known before a die is rolled, and drops the rest that doesn't matter.
    pub fn optimised(&self) -> Self {
        Self { is_optimised: true, ..self.simplified().pruned(Faults::Kept).with_exits_sunk() }
    }
}

/// Those of so many variables that these measures read.
pub fn read_by<'a>(variables: usize, measures: impl IntoIterator<Item = &'a Measure>) -> VarSet {
    let mut vars = VarSet::with_capacity(variables);
    for expr in measures.into_iter().flat_map(Measure::expressions) {
        expr.each_var(&mut |var| vars.insert(var.index()));
    }
    vars
}

/// Tells statements apart by where they are in memory, for facts that last only while they are borrowed.
fn address(stmt: &Stmt) -> usize {
    std::ptr::from_ref(stmt).addr()
}
