//! Why best play was not found.

use crate::program::{Cause, Fault, Var};

#[derive(Debug)]
pub enum Failure {
    /// Some play comes to a fault, or whoever asked has given up.
    Fault(Fault),
    TooBig(TooBig),
}

#[derive(Debug)]
pub struct TooBig {
    pub limit: Limit,
    /// The variables that tell states apart, each with how many values it had come to take. The widest is first.
    pub widest: Vec<(Var, u64)>,
}

/// The limit that a search has passed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Limit {
    /// The decision at this point has so many options.
    Options { point: usize, options: u64 },
    /// There are too many states, or too many ways between them.
    States,
    /// The states fit, but working out their values or keeping the policy would take too much.
    Work,
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Self {
        Self::TooBig(TooBig { limit, widest: Vec::new() })
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        if *fault.cause() == Cause::TooBig { Limit::Work.into() } else { Self::Fault(fault) }
    }
}
