//! Keeps a large sweep small in memory. A cell with wide distributions holds only their outlines, which give all that
//! a line of a table needs, and is found again where its every value is to be written.

use super::evaluate::{Request, evaluate};
use super::readings::Scope;
use crate::analysis::{Distribution, Odds, Options};
use crate::language::Asked;
use crate::scenario::Cell;

/// The values that all the cells of some results may hold between them.
pub const KEPT_VALUES: usize = 2_000_000;

/// The percentiles of a metric that tables and files give.
const PERCENTILES: [f64; 3] = [0.1, 0.5, 0.9];

/// What was asked of every cell, and how it was found.
#[derive(Clone)]
pub struct Asking {
    pub scope: Scope,
    pub questions: Vec<Asked>,
    pub options: Options,
}

impl std::fmt::Debug for Asking {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Asking").field("scope", &self.scope).finish_non_exhaustive()
    }
}

impl Asking {
    pub fn again(&self, cell: &Cell) -> Odds {
        let request = Request { questions: &self.questions, habit_will_do: true, ..Request::of(self.scope) };
        evaluate(cell, request, &self.options).expect("what was found once is found the same way again").1
    }
}

impl Odds {
    /// How many values its metrics have.
    pub(super) fn size(&self) -> usize {
        self.metrics.iter().flat_map(|each| each.given_success.iter().chain([&each.all])).map(Distribution::size).sum()
    }

    pub(super) fn outline(&mut self) {
        let metrics = self.metrics.iter_mut().flat_map(|each| each.given_success.iter_mut().chain([&mut each.all]));
        metrics.for_each(|of| of.outline(&PERCENTILES));
    }
}
