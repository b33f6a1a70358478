//! Makes the tables of the steps that the simulator folds.

use std::sync::Arc;

use super::sampler::is_quick_to_draw;
use crate::dice::Table;
use crate::engine::stations::Solver;
use crate::engine::stations::fold::{Wanted, fold};
use crate::engine::vector::Vectors;
use crate::program::passes::Program;

/// The transitions that are spent on one step's tables, and on all of them.
const TABLE_BUDGET: u64 = 200_000;
const TOTAL_BUDGET: u64 = 1_000_000;
/// What the tables may leave out at each transition; in all it stays far below 1e-9.
const UNSEEN: f64 = 1e-16;

/// Folds each step whose tables are quick to make, and quicker than the step to play. One that can fault has none:
/// whether a trial ever reaches the fault is for the simulator to find.
pub fn folded(program: &Program, vectors: Vectors) -> Program {
    let mut budget = TOTAL_BUDGET;
    let mut tabulate = |wanted: Wanted| {
        let mut solver = Solver::new(wanted.variables, TABLE_BUDGET.min(budget), UNSEEN, vectors);
        let tables = solver.tabulate(wanted.folded, &wanted.cases);
        let tables: Result<Vec<Arc<Table>>, _> = tables.and_then(|tables| tables.into_iter().collect());
        budget = budget.saturating_sub(solver.spent());
        tables.ok().filter(|tables| !wanted.is_short || is_quick_to_draw(tables))
    };
    fold(program, Some(&mut tabulate))
}
