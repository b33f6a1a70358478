//! Takes the count of a loop's rounds out of the states, so that all its rounds share one graph.
//!
//! A counter is a variable that every round moves by the same step, such as days worked. Most rounds are of one kind:
//! nothing that reads the counters tells them apart until the last. So where the counters are first read goes a
//! *turn*, which is laid out as a decision among the kinds. It is the round, not the player, that makes it.

use foldhash::HashMap;
use indexmap::IndexMap;

use crate::procedure::passes::{Faults, Program, VarSet};
use crate::procedure::{Choice, Expr, Listed, Loop, Op, Stmt, Var, walk};

/// The point of the turn.
pub const TURN: usize = usize::MAX;

/// With more rounds than this, few trials come to most of them, and plain states leave those out.
const MOST_ROUNDS: usize = 500;

/// A counter, as it stands at some place in a round.
#[derive(Clone, Copy)]
pub struct Counter {
    pub var: Var,
    first: i32,
    step: i32,
}

impl Counter {
    pub fn in_round(self, round: usize) -> i32 {
        self.first.wrapping_add(self.step.wrapping_mul(round as i32))
    }

    pub fn round_of(self, value: i32) -> Option<usize> {
        value.checked_sub(self.first)?.checked_div(self.step)?.try_into().ok()
    }
}

/// A procedure with no such loop has the default, which never turns.
#[derive(Default)]
pub struct Clock {
    /// By round, the option that its turn takes.
    pub kinds: Vec<usize>,
    /// By point, for the decisions in the loop.
    counters: HashMap<usize, Vec<Counter>>,
}

impl Clock {
    /// The program with a turn in the first loop that can take one.
    pub fn of(program: &Program) -> Option<(Program, Self)> {
        fn outermost<'a>(body: &'a [Stmt], loops: &mut Vec<(&'a Stmt, &'a Loop)>) {
            for stmt in body.iter().filter(|stmt| stmt.is_open()) {
                match stmt {
                    Stmt::Loop(repeat) => loops.push((stmt, repeat)),
                    _ => stmt.bodies().into_iter().for_each(|inner| outermost(inner, loops)),
                }
            }
        }
        let mut loops = Vec::new();
        outermost(&program.body, &mut loops);
        loops.into_iter().find_map(|(stmt, repeat)| Self::of_loop(program, stmt, repeat))
    }

    fn of_loop(program: &Program, stmt: &Stmt, repeat: &Loop) -> Option<(Program, Self)> {
        let round = every_round(&repeat.body);
        let mut counters = counters(program, stmt, &round);
        let is_counter = |var: Var| counters.iter().any(|counter| counter.var == var);
        let turn = round.iter().position(|stmt| !readings(stmt, &is_counter).is_empty())?;
        if round[turn..].iter().any(|stmt| stmt.is_open()) {
            return None;
        }

        let mut clock = Self::default();
        for stmt in &round[..turn] {
            counters.iter_mut().filter(|counter| stmt.targets() == [counter.var]).for_each(|counter| {
                counter.first = counter.in_round(1);
            });
            walk(std::slice::from_ref(stmt), &mut |inner| {
                if let Stmt::Choose(choice) = inner {
                    clock.counters.insert(choice.point, counters.clone());
                }
            });
        }
        let examples;
        (clock.kinds, examples) = kinds(&round[turn..], &counters, program.variables)?;

        // Each kind of round goes on with the counters of the first of that kind.
        let (into, last) = (counters[0].var, examples.len() as i32 - 1);
        let terms = [0.into(), last.into(), 0.into()];
        let mut turning =
            vec![Stmt::Choose(Box::new(Choice { point: TURN, into, terms, is_open: true, sights: vec![] }))];
        turning.extend(counters.iter().rev().map(|counter| {
            let values = Listed::new(examples.iter().map(|&round| counter.in_round(round)).collect());
            Stmt::Set(counter.var, Expr::Entry(values, Box::new(into.into())))
        }));
        let turned = Program { body: inserted(&program.body, &turning, round[turn]), ..program.clone() };
        Some((turned.pruned(Faults::Kept), clock))
    }

    /// The stretches between turns that a trial can pass through: the first, and one after each turn.
    pub fn rounds(&self) -> usize {
        self.kinds.len() + 1
    }

    /// None for a decision outside the loop, which is the same in every round.
    pub fn counters_at(&self, point: usize) -> &[Counter] {
        self.counters.get(&point).map_or(&[], Vec::as_slice)
    }
}

/// The statements of a loop's body that every round runs, unless it leaves the loop.
fn every_round(body: &[Stmt]) -> Vec<&Stmt> {
    body.iter()
        .flat_map(|stmt| if let Stmt::Scene(_, inner) = stmt { every_round(inner) } else { vec![stmt] })
        .collect()
}

/// The variable that a statement moves by a known step that can't overflow, and the step.
fn step(stmt: &Stmt) -> Option<(Var, i32)> {
    let Stmt::Set(var, expr) = stmt else { return None };
    let (op, step) = expr.step_of(*var).filter(|_| !expr.might_fault(|_| true))?;
    Some((*var, if op == Op::Add { step.constant()? } else { step.constant()?.checked_neg()? }))
}

/// The counters of a loop as it starts: those that one statement of it moves, and that nothing outside it reads.
fn counters(program: &Program, the_loop: &Stmt, round: &[&Stmt]) -> Vec<Counter> {
    fn read_outside(body: &[Stmt], the_loop: &Stmt, read: &mut VarSet) {
        for stmt in body.iter().filter(|stmt| !std::ptr::eq(*stmt, the_loop)) {
            stmt.expressions().iter().for_each(|expr| expr.each_var(&mut |var| read.insert(var.index())));
            stmt.bodies().into_iter().for_each(|inner| read_outside(inner, the_loop, read));
        }
    }
    let (mut read, mut set, known) = (program.read_by(&program.measures), Vec::new(), program.known_ranges());
    read_outside(&program.body, the_loop, &mut read);
    walk(std::slice::from_ref(the_loop), &mut |stmt| set.extend(stmt.targets().iter().copied()));
    let is_own = |var: Var| !read.contains(var.index()) && set.iter().filter(|&&other| other == var).count() == 1;
    let steps = round.iter().filter_map(|stmt| step(stmt)).filter(|&(var, step)| step != 0 && is_own(var));
    steps
        .filter_map(|(var, step)| Some(Counter { var, first: known.before(the_loop, var).constant()?, step }))
        .collect()
}

/// The largest parts of a statement's expressions, at any depth, that read counters and nothing else. A counter's own
/// step has none.
fn readings<'a>(stmt: &'a Stmt, is_counter: &dyn Fn(Var) -> bool) -> Vec<&'a Expr> {
    let (mut waiting, mut readings) = (Vec::<&Expr>::new(), Vec::new());
    if !stmt.targets().iter().any(|&var| is_counter(var)) {
        walk(std::slice::from_ref(stmt), &mut |inner| waiting.extend(inner.expressions()));
    }
    while let Some(expr) = waiting.pop() {
        let (mut any, mut all) = (false, true);
        expr.each_var(&mut |var| (any, all) = (any | is_counter(var), all & is_counter(var)));
        match (any, all) {
            (true, true) => readings.push(expr),
            (true, false) => waiting.extend(expr.parts()),
            (false, _) => {}
        }
    }
    readings
}

/// The kind of each round and the first round of each kind, given the statements from the turn on. None unless the
/// counters end the loop.
fn kinds(rest: &[&Stmt], counters: &[Counter], variables: usize) -> Option<(Vec<usize>, Vec<usize>)> {
    let is_counter = |var: Var| counters.iter().any(|counter| counter.var == var);
    let readings: Vec<Vec<&Expr>> = rest.iter().map(|stmt| readings(stmt, &is_counter)).collect();
    let (mut kinds, mut examples, mut values) = (Vec::new(), IndexMap::new(), vec![0; variables]);
    for round in 0..MOST_ROUNDS {
        counters.iter().for_each(|counter| values[counter.var.index()] = counter.in_round(round));
        let (mut read, mut is_last) = (Vec::new(), false);
        for (stmt, readings) in rest.iter().zip(&readings) {
            for reading in readings {
                read.push(reading.eval(&values).ok()?);
            }
            match stmt {
                Stmt::Set(var, sum) if is_counter(*var) => values[var.index()] = sum.eval(&values).ok()?,
                Stmt::If(condition, yes, _)
                    if matches!(yes.last(), Some(Stmt::Leave(_))) && readings.contains(&condition) =>
                {
                    is_last |= condition.eval(&values).ok()? != 0;
                }
                _ => {}
            }
        }
        let kind = examples.entry(read);
        kinds.push(kind.index());
        kind.or_insert(round);
        if is_last {
            return Some((kinds, examples.into_values().collect()));
        }
    }
    None
}

fn inserted(body: &[Stmt], new: &[Stmt], before: &Stmt) -> Vec<Stmt> {
    let anew = |stmt: &Stmt| {
        let ahead = if std::ptr::eq(stmt, before) { new } else { &[] };
        ahead.iter().cloned().chain([stmt.with_bodies(|inner| inserted(inner, new, before))])
    };
    body.iter().flat_map(anew).collect()
}
