//! Takes the count of a loop's rounds out of the round, so that all the rounds can share one graph.
//!
//! A counter is a variable that every round moves by the same step, such as days worked. What a round asks of its
//! counters is known before it starts, so `days >= 20` is worked out beforehand, and the round reads only the answer.
//! Nineteen days then share one graph, and the last has another.

use crate::program::passes::VarSet;
use crate::program::{Expr, Label, Op, Stmt, Var, walk};

/// A stretch's statements, in which no counter is read.
pub struct Round {
    /// These work out what the body would have read of the counters.
    pub beforehand: Vec<Stmt>,
    pub body: Vec<Stmt>,
    pub counters: Vec<Var>,
}

impl Round {
    pub fn uncounted(body: &[Stmt]) -> Self {
        Self { beforehand: Vec::new(), body: body.to_vec(), counters: Vec::new() }
    }
}

struct Counter {
    var: Var,
    step: i32,
    /// Whether the statement that moves it has been passed.
    has_moved: bool,
}

pub struct Counters<'a> {
    counters: Vec<Counter>,
    /// All that the round sets.
    written: &'a VarSet,
    /// Each thing that the round reads of the counters, as it follows from their values at its start.
    readings: Vec<Expr>,
    /// The readings go into variables from this one on.
    first_variable: usize,
}

/// The variable that a statement moves by a known step that can't overflow, and the step.
fn step(stmt: &Stmt) -> Option<(Var, i32)> {
    let Stmt::Set(var, expr) = stmt else { return None };
    let (op, step) = expr.step_of(*var).filter(|_| !expr.might_fault(|_| true))?;
    let step = if op == Op::Add { step.constant()? } else { step.constant()?.checked_neg()? };
    (step != 0).then_some((*var, step))
}

/// Adds the statements that every round runs, unless it leaves the loop first. `open` holds the round's own blocks.
fn add_unavoidable<'a>(body: &'a [Stmt], open: &mut Vec<Label>, found: &mut Vec<&'a Stmt>) {
    for stmt in body {
        match stmt {
            Stmt::Scene(_, inner) => add_unavoidable(inner, open, found),
            Stmt::Block(label, inner) => {
                open.push(*label);
                add_unavoidable(inner, open, found);
                open.pop();
            }
            _ => found.push(stmt),
        }
        let may_skip_the_rest = stmt.holds(&|inner| matches!(inner, Stmt::Leave(label) if open.contains(label)));
        if may_skip_the_rest {
            return;
        }
    }
}

impl<'a> Counters<'a> {
    /// Those among the variables that `may_count`. None if the round has none.
    pub fn of(round: &[Stmt], written: &'a VarSet, may_count: &dyn Fn(Var) -> bool) -> Option<Self> {
        let mut targets: Vec<Var> = Vec::new();
        walk(round, &mut |stmt| targets.extend(stmt.targets()));
        let mut unavoidable = Vec::new();
        add_unavoidable(round, &mut Vec::new(), &mut unavoidable);

        let mut counters = Vec::new();
        for (var, step) in unavoidable.into_iter().filter_map(step) {
            let is_set_once = targets.iter().filter(|&&target| target == var).count() == 1;
            if is_set_once && may_count(var) {
                counters.push(Counter { var, step, has_moved: false });
            }
        }
        (!counters.is_empty()).then_some(Self { counters, written, readings: Vec::new(), first_variable: 0 })
    }

    /// None if the round reads a count itself, as in `x += day`, since then no two rounds are alike.
    pub fn taken_out_of(mut self, round: &[Stmt], variables: &mut usize) -> Option<Round> {
        self.first_variable = *variables;
        let body = self.list(round);
        let is_a_count =
            |reading: &Expr| matches!(reading, Expr::Var(_) | Expr::Binary(Op::Add | Op::Sub | Op::Mul, ..));
        if self.readings.iter().any(is_a_count) {
            return None;
        }
        *variables += self.readings.len();
        let held_in = (self.first_variable as u32..).map(Var);
        let beforehand = held_in.zip(self.readings).map(|(var, reading)| Stmt::Set(var, reading)).collect();
        Some(Round { beforehand, body, counters: self.counters.iter().map(|counter| counter.var).collect() })
    }

    fn list(&mut self, body: &[Stmt]) -> Vec<Stmt> {
        let mut out = Vec::new();
        for stmt in body {
            if let Some(counter) = self.counters.iter_mut().find(|counter| stmt.targets() == [counter.var]) {
                counter.has_moved = true;
                out.push(stmt.clone());
                continue;
            }
            // A condition is read before anything under it moves a counter.
            let mut anew = stmt.clone();
            anew.expressions_mut().into_iter().for_each(|expr| self.replace_readings(expr));
            out.push(anew.with_bodies(|inner| self.list(inner)));
        }
        out
    }

    fn counter(&self, var: Var) -> Option<&Counter> {
        self.counters.iter().find(|counter| counter.var == var)
    }

    /// Puts a variable in the place of each largest part that reads counters and is known before the round.
    fn replace_readings(&mut self, expr: &mut Expr) {
        let mut reads_a_counter = false;
        let mut is_known = !expr.might_fault(|_| true);
        expr.each_var(&mut |var| {
            let is_counter = self.counter(var).is_some();
            reads_a_counter |= is_counter;
            is_known &= is_counter || !self.written.contains(var.index());
        });
        if reads_a_counter && is_known {
            let mut reading = expr.clone();
            self.move_to_the_start(&mut reading);
            let known = self.readings.iter().position(|other| *other == reading);
            *expr = Var((self.first_variable + known.unwrap_or(self.readings.len())) as u32).into();
            self.readings.extend(known.is_none().then_some(reading));
        } else if reads_a_counter {
            expr.parts_mut().iter_mut().for_each(|part| self.replace_readings(part));
        }
    }

    /// Makes an expression give, at the start of the round, what it gives here.
    fn move_to_the_start(&self, expr: &mut Expr) {
        match *expr {
            Expr::Var(var) if let Some(Counter { step, has_moved: true, .. }) = self.counter(var) => {
                *expr = Expr::unchecked(Op::Add, var, *step);
            }
            _ => expr.parts_mut().iter_mut().for_each(|part| self.move_to_the_start(part)),
        }
    }
}
