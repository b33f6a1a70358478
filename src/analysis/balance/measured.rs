//! What one set of settings comes to.

use crate::analysis::{Answer, Basis};

#[derive(Debug, Clone)]
pub struct Measured {
    pub basis: Basis,
    pub played: Option<crate::procedure::Played>,
    /// Success, disasters, each role's mean, and last the worth.
    pub measures: Vec<Answer>,
    /// The mean of each number that the worth doesn't read: those that house rules set, those with a role, and the rest.
    pub unpriced: Vec<Answer>,
}

impl Measured {
    pub fn worth(&self) -> &Answer {
        &self.measures[self.measures.len() - 1]
    }

    pub fn value(&self) -> Option<f64> {
        self.worth().estimate().map(|worth| worth.value)
    }
}
