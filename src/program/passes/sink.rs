//! Moves the code that only leaves a loop to after the loop, where it is worked out once and not in every round.

use super::Program;
use crate::program::stmt::{Label, Labels, Stmt};

impl Program {
    pub(super) fn with_exits_sunk(mut self) -> Self {
        sink_loops(&mut self.body, &mut self.labels);
        self
    }
}

fn sink_loops(body: &mut [Stmt], labels: &mut Labels) {
    for stmt in body {
        stmt.bodies_mut().into_iter().for_each(|inner| sink_loops(inner, labels));
        let Stmt::Loop(repeat) = stmt else { continue };
        let mut sunk = Vec::new();
        take_exits(&mut repeat.body, &mut Vec::new(), &mut sunk, labels);
        if sunk.is_empty() {
            continue;
        }
        // Each branch follows a block that holds the loop, and a loop that runs out of rounds goes past them all.
        let past = labels.fresh();
        let mut inner = vec![std::mem::replace(stmt, Stmt::Leave(past)), Stmt::Leave(past)];
        for (label, branch) in sunk {
            inner = std::iter::once(Stmt::Block(label, inner)).chain(branch).collect();
        }
        *stmt = Stmt::Block(past, inner);
    }
}

/// Replaces each branch that always leaves the loop, and does something first, with a jump. `inside` holds the
/// blocks that lie within the loop.
fn take_exits(body: &mut [Stmt], inside: &mut Vec<Label>, sunk: &mut Vec<(Label, Vec<Stmt>)>, labels: &mut Labels) {
    /// Each one nests the loop a level deeper.
    const MOST: usize = 8;
    for stmt in body.iter_mut().filter(|stmt| !matches!(stmt, Stmt::Loop(_))) {
        let (is_branch, depth) = (matches!(stmt, Stmt::If(..)), inside.len());
        if let Stmt::Block(label, _) = stmt {
            inside.push(*label);
        }
        for inner in stmt.bodies_mut() {
            let stays = |stmt: &Stmt| stmt.holds(&|stmt| matches!(stmt, Stmt::Leave(label) if inside.contains(label)));
            let is_exit = never_ends(inner) && !matches!(inner[..], [Stmt::Leave(_)]) && !inner.iter().any(stays);
            if is_branch && is_exit && sunk.len() < MOST {
                let label = labels.fresh();
                sunk.push((label, std::mem::replace(inner, vec![Stmt::Leave(label)])));
            } else {
                take_exits(inner, inside, sunk, labels);
            }
        }
        inside.truncate(depth);
    }
}

fn never_ends(body: &[Stmt]) -> bool {
    match body.last() {
        Some(Stmt::Leave(_)) => true,
        Some(Stmt::If(_, yes, no)) => never_ends(yes) && never_ends(no),
        Some(Stmt::Scene(_, inner)) => never_ends(inner),
        _ => false,
    }
}
