//! Best play, found exactly by backward induction.
//!
//! Every state that any play can reach is laid out as a [`graph`], between the exact solver's stations. Values then
//! flow back from the end, and round any cycle until they settle. The [`policy`] that they give goes back into the
//! procedure as a table.

mod explore;
mod graph;
mod lanes;
mod policy;
mod station;

pub use graph::Merit;
pub use policy::{Best, Situation};

use super::exact::plan::{Plan, Totals};
use super::fold::fold;
use crate::limits;
use crate::procedure::{Aims, Fault, Label, Loop, Operand, Stmt, Var};

/// Labels from here up belong to the loops that are given counts.
const FIRST_LABEL: u32 = 1 << 31;

/// Gives a count to each loop of few rounds that has none, so that the round is part of the state.
fn counting(body: &[Stmt], variables: &mut usize) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        match stmt.with_bodies(|inner| counting(inner, variables)) {
            Stmt::Loop(Loop { rounds, mut body, site }) if rounds < limits::LOOP_ROUNDS && !stmt.is_open() => {
                let (left, done) = (Var(*variables as u32), Label(FIRST_LABEL + *variables as u32));
                *variables += 1;
                body.extend([
                    Stmt::Set(left, left - 1),
                    Stmt::If(left.is_under(1), vec![Stmt::Leave(done)], Vec::new()),
                ]);
                out.extend([
                    Stmt::Set(left, (rounds as i32).into()),
                    Stmt::Block(done, vec![Stmt::Loop(Loop { rounds, body, site })]),
                ]);
            }
            other => out.push(other),
        }
    }
    out
}

/// Finds best play, asking `go_on` now and then whether to.
pub fn solve(aims: &Aims, go_on: &dyn Fn() -> bool) -> Result<Best, Fault> {
    let mut program = fold(&aims.program, None);
    program.body = counting(&program.body, &mut program.variables);
    let measured = program.read_by(&program.measures);
    let (plan, _) = Plan::new(&program.body, &measured, (program.exit, &measured), Totals::InStates);
    let (graph, stations) = explore::explore(&plan, &program, aims, go_on)?;
    Best::new(graph, stations, aims)
}
