//! Best play, found exactly by backward induction.
//!
//! Every state that any play can reach is laid out as a [`graph`], between the exact solver's stations. Its [`values`]
//! then flow back from the end, and round any cycle until they settle. A loop that runs against a [`clock`] is laid out
//! once, and its values flow back once for each round. The [`policy`] that they give goes back into the procedure as a
//! table.

mod clock;
mod explore;
mod graph;
mod lanes;
mod lookup;
mod order;
mod policy;
mod station;
mod values;

pub use graph::Merit;
pub use policy::{Best, Situation};

use super::exact::plan::{Plan, Totals};
use super::fold::fold;
use crate::limits;
use crate::procedure::passes::Program;
use crate::procedure::{Aims, Cause, Fault, Label, Loop, Operand, Stmt, Var};
use clock::Clock;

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
    // Rounds that share a graph share states that only some of them can come to, which may be many or may fault.
    match Clock::of(&aims.program).map(|(program, clock)| search(&program, clock, aims, go_on)) {
        Some(Ok(best)) => Ok(best),
        Some(Err(fault)) if *fault.cause() == Cause::Stopped => Err(fault),
        _ => search(&aims.program, Clock::default(), aims, go_on),
    }
}

fn search(program: &Program, clock: Clock, aims: &Aims, go_on: &dyn Fn() -> bool) -> Result<Best, Fault> {
    let mut program = fold(program, None);
    program.body = counting(&program.body, &mut program.variables);
    let measured = program.read_by(&program.measures);
    let (plan, _) = Plan::new(&program.body, &measured, (program.exit, &measured), Totals::InStates);
    let (graph, stations) = explore::explore(&plan, &program, &clock, aims, go_on)?;
    Best::new(graph, stations, clock, aims)
}
