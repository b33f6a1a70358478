//! A user's rule, and when it fires.

use crate::language::Script;
use crate::terms::Step;

/// When a house rule fires.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Before,
    InsteadOf,
    After,
}

impl Timing {
    pub const ALL: [Self; 3] = [Self::Before, Self::After, Self::InsteadOf];

    /// Its key in a scenario.
    pub fn key(self) -> &'static str {
        match self {
            Self::Before => "before",
            Self::InsteadOf => "instead_of",
            Self::After => "after",
        }
    }
}

/// A user's statements, attached to one of the attempt's steps.
#[derive(Debug, Clone)]
pub struct HouseRule {
    pub name: String,
    pub timing: Timing,
    pub step: String,
    pub script: Script,
    /// Whether it is left out, to see what it does. Questions can still read its names.
    pub is_suspended: bool,
}

impl HouseRule {
    pub(super) fn fires(&self, timing: Timing, step: &Step) -> bool {
        self.step == step.name && self.timing == timing && !self.is_suspended
    }
}
