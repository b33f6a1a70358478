//! The three ways to run a procedure: [`simulate`] many trials, solve it [`exact`]ly, or [`narrate`] one.
//! Before any of them, [`best`] play can make its decisions.

pub mod best;
pub mod exact;
pub mod narrate;
pub mod simulate;
pub mod stations;
pub mod vector;

use foldhash::HashMap;

use crate::limits;
use crate::program::{Cause, Fault, SiteId};

/// How much weight one pair of a measure's numbers got: a chance, or a count of trials.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weighted {
    pub value: i32,
    pub by: i32,
    pub weight: f64,
}

/// What an engine found for one measure, in rising order of value.
pub type Joint = Vec<Weighted>;

/// A [`Joint`] in the making.
#[derive(Debug, Clone, Default)]
pub struct Histogram(HashMap<(i32, i32), f64>);

impl Histogram {
    pub fn add(&mut self, value: i32, by: i32, weight: f64) {
        *self.0.entry((value, by)).or_default() += weight;
    }

    pub fn finish(self) -> Result<Joint, Fault> {
        if self.0.len() > limits::DISTINCT_VALUES {
            return Err(Cause::TooManyValues.at(SiteId::BUILT_IN));
        }
        let mut joint: Joint = self.0.into_iter().map(|((value, by), weight)| Weighted { value, by, weight }).collect();
        joint.sort_unstable_by_key(|entry| (entry.value, entry.by));
        Ok(joint)
    }
}
