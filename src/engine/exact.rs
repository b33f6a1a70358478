//! The exact solver: pushes weighted states through a procedure, merging equal ones and dropping dead variables.
//!
//! Sums are made in the order that states first appear, so results are the same on every run and machine.

use std::collections::VecDeque;

use rayon::prelude::*;

use super::stations::fold::fold;
use super::stations::{Plan, Solver, Totals};
use super::vector::Vectors;
use super::{Histogram, Joint};
use crate::dice::NEGLIGIBLE;
use crate::program::passes::measure::Measure;
use crate::program::passes::{Faults, Liveness, Program, VarSet};
use crate::program::{Cause, Fault, SiteId, Stmt, walk};

/// The transitions spent on finding all measures together, before they are found one at a time.
const JOINT_BUDGET: u64 = 250_000;

/// The transitions spent on looking for a fault that a simulation might not happen upon.
const FAULT_BUDGET: u64 = 1_000_000;

pub struct Solution {
    /// One for each measure.
    pub joints: Vec<Joint>,
    pub transitions: u64,
}

/// One pass of the solver, and the transitions that it took.
struct Pass {
    joints: Result<Vec<Joint>, Fault>,
    transitions: u64,
    budget: u64,
}

impl Pass {
    fn over(program: &Program, budget: u64, vectors: Vectors) -> Self {
        let program = &fold(program, None);
        let mut solver = Solver::new(program.variables, budget, NEGLIGIBLE, vectors);
        let joints = together(program, &mut solver);
        Self { joints, transitions: solver.spent(), budget }
    }

    fn is_too_big(&self) -> bool {
        self.joints.as_ref().is_err_and(|fault| *fault.cause() == Cause::TooBig)
    }
}

/// Solves a program in at most `budget` transitions.
pub fn solve(program: &Program, budget: u64, vectors: Vectors) -> Result<Solution, Fault> {
    let can_be_sliced = program.measures.len() > 1;
    let whole = Pass::over(program, if can_be_sliced { budget.min(JOINT_BUDGET) } else { budget }, vectors);
    if whole.is_too_big() && can_be_sliced {
        return in_slices(program, whole.transitions, budget, vectors);
    }
    Ok(Solution { joints: whole.joints?, transitions: whole.transitions })
}

/// Finds the measures a group at a time, with some transitions already spent.
fn in_slices(program: &Program, mut transitions: u64, budget: u64, vectors: Vectors) -> Result<Solution, Fault> {
    // A statement that no measure needs must still get its chance to fault, in one of the slices.
    let mut faults = if program.liveness(Faults::Kept).kept_for_faults { Faults::Kept } else { Faults::Dropped };
    let mut joints = vec![Joint::new(); program.measures.len()];
    let mut waiting = VecDeque::from(groups(program));
    // The next few groups, each found on a core of its own before its turn comes.
    let mut ahead: VecDeque<Pass> = VecDeque::new();
    while let Some(group) = waiting.pop_front() {
        let left = budget.saturating_sub(transitions);
        let pass_over = |group: &[usize], faults| Pass::over(&slice(program, group).pruned(faults), left, vectors);
        if ahead.is_empty() {
            let others = waiting.iter().take(rayon::current_num_threads() - 1).map(|other| (other, Faults::Dropped));
            let next_few: Vec<(&Vec<usize>, Faults)> = [(&group, faults)].into_iter().chain(others).collect();
            ahead = next_few.into_par_iter().map(|(group, faults)| pass_over(group, faults)).collect();
        }
        // One that was found ahead had a larger budget, and it must come to what it would have in its turn.
        let is_within_budget = |pass: &Pass| pass.transitions <= left || pass.budget == left;
        let pass = ahead.pop_front().filter(is_within_budget).unwrap_or_else(|| pass_over(&group, faults));
        transitions += pass.transitions;
        if pass.is_too_big() && group.len() > 1 {
            waiting.extend(group.into_iter().map(|measure| vec![measure]));
            ahead.clear();
            continue;
        }
        group.iter().zip(pass.joints?).for_each(|(&measure, joint)| joints[measure] = joint);
        faults = Faults::Dropped;
    }
    Ok(Solution { joints, transitions })
}

fn slice(program: &Program, measures: &[usize]) -> Program {
    Program { measures: measures.iter().map(|&measure| program.measures[measure].clone()).collect(), ..program.clone() }
}

/// The measures in groups that are each as quick to find as their first, since the others need nothing more to be
/// remembered from one roll or round to the next.
fn groups(program: &Program) -> Vec<Vec<usize>> {
    let remembered = |measure: usize| {
        let read = program.read_by([&program.measures[measure]]);
        let liveness = Liveness::of(&program.body, &read, (program.exit, &read), Faults::Dropped);
        let mut live = VarSet::with_capacity(program.variables);
        walk(&program.body, &mut |stmt| {
            if matches!(stmt, Stmt::Draw(_) | Stmt::Loop(_)) && liveness.matters(stmt) {
                live.union_with(liveness.before(stmt));
                // The last roll's results are in the final states, and multiply them.
                live.extend(
                    stmt.targets().iter().map(|var| var.index()).filter(|&var| liveness.after(stmt).contains(var)),
                );
            }
        });
        (live, measure)
    };
    let mut measures: Vec<(VarSet, usize)> = (0..program.measures.len()).map(remembered).collect();
    measures.sort_by_key(|(live, _)| std::cmp::Reverse(live.count_ones(..)));
    let mut groups: Vec<(VarSet, Vec<usize>)> = Vec::new();
    for (live, measure) in measures {
        match groups.iter_mut().rfind(|(known, _)| live.is_subset(known)) {
            Some((_, group)) => group.push(measure),
            None => groups.push((live, vec![measure])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// Fails if any trial of an optimised program can fault, however seldom, as far as that is quick to find out.
pub fn find_fault(program: &Program, vectors: Vectors) -> Result<(), Fault> {
    let is_doubtful =
        |measure: &&Measure| measure.expressions().iter().any(|expr| expr.might_fault(|site| site != SiteId::BUILT_IN));
    let measures: Vec<Measure> = program.measures.iter().filter(is_doubtful).cloned().collect();
    if measures.is_empty() && !program.body.iter().any(|stmt| stmt.holds(&Stmt::might_fault)) {
        return Ok(());
    }
    match solve(&Program { measures, ..program.clone() }.pruned(Faults::Kept), FAULT_BUDGET, vectors) {
        Err(fault) if !matches!(fault.cause(), Cause::TooBig | Cause::TooManyValues) => Err(fault),
        _ => Ok(()),
    }
}

/// Whether the measure at this position is always the same, as far as that is quick to find out.
pub fn has_one_value(program: &Program, measure: usize, vectors: Vectors) -> bool {
    solve(&slice(program, &[measure]).pruned(Faults::Dropped), JOINT_BUDGET, vectors)
        .is_ok_and(|solution| solution.joints[0].len() == 1)
}

/// Finds every measure in one pass. Each is read off as soon as nothing later changes it, so that its
/// variables stop telling states apart.
fn together(program: &Program, solver: &mut Solver) -> Result<Vec<Joint>, Fault> {
    let stages: Vec<&[Stmt]> = program.body.chunk_by(|_, next| !next.draws() && !next.loops()).collect();
    let stages = if stages.is_empty() { vec![&[][..]] } else { stages };
    let mut last_set = vec![0; program.variables];
    for (stage, body) in stages.iter().enumerate() {
        walk(body, &mut |stmt| stmt.targets().iter().for_each(|var| last_set[var.index()] = stage));
    }
    let settled_at = |measure: &Measure| program.read_by([measure]).ones().map(|var| last_set[var]).max().unwrap_or(0);
    let settled: Vec<usize> = program.measures.iter().map(settled_at).collect();
    let due = |stages: std::ops::RangeInclusive<usize>| {
        (0..settled.len()).filter(|&measure| stages.contains(&settled[measure])).collect::<Vec<_>>()
    };
    let read_by = |measures: &[usize]| program.read_by(measures.iter().map(|&measure| &program.measures[measure]));

    let mut plans = Vec::new();
    let mut needed_later = read_by(&[]);
    for (stage, body) in stages.iter().enumerate().rev() {
        let (at_end, at_exit) = (due(stage..=stage), due(stage..=usize::MAX));
        needed_later.union_with(&read_by(&at_end));
        let (plan, needed) = Plan::new(body, &needed_later, (program.exit, &read_by(&at_exit)), Totals::Carried);
        needed_later = needed;
        plans.push((plan, at_end, at_exit));
    }

    let mut histograms = vec![Histogram::default(); program.measures.len()];
    let mut values = vec![0; program.variables];
    let mut running = solver.start();
    for (plan, at_end, at_exit) in plans.iter().rev() {
        let [ended, left] = solver.run(plan, &running)?;
        for (states, measures) in [(&ended, at_end), (&left, at_exit)] {
            for (state, &weight) in states.weights.iter().enumerate() {
                states.roster.load(state, &mut values);
                for &index in measures {
                    let Measure { value, by, .. } = &program.measures[index];
                    histograms[index].add(value.eval(&values)?, by.eval(&values)?, weight);
                }
            }
        }
        running = ended;
    }
    histograms.into_iter().map(Histogram::finish).collect()
}
