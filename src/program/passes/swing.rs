//! How far one stroke of luck, however rare, could move each measure.
//!
//! A simulation learns nothing of a branch that it has never taken, so its intervals allow for one of this size.
//! Sure ranges won't serve for that: any loop that the dice end might run 10,000 rounds, and none does. So this
//! takes every branch that the optimiser has left, whatever its condition, but plays such a loop for only a few rounds
//! and lets a die explode only a few times. Chances fall off fast enough past those for the trials to speak for them.

use super::{Faults, Liveness, Program, Range};

use crate::limits;
use crate::program::expr::{Expr, Op};
use crate::program::stmt::{Chance, Label, Loop, Stmt, walk};

const ROUNDS: u64 = 16;
const THROWS: i64 = 3;
/// Each loop is gone through three times, so those nested deeper than this are taken to do anything.
const DEEPEST: usize = 5;

type Ranges = Vec<Range>;

fn join(a: Option<Ranges>, b: Option<Ranges>) -> Option<Ranges> {
    match (a, b) {
        (Some(a), Some(b)) => Some(a.into_iter().zip(b).map(|(a, b)| a.join(b)).collect()),
        (a, b) => a.or(b),
    }
}

fn range_of(expr: &Expr, ranges: &[Range]) -> Range {
    match expr {
        Expr::Const(number) => Range::only(*number),
        Expr::Var(var) => ranges[var.index()],
        Expr::Entry(list, _) => Range::spanning(list.ends),
        Expr::Select(parts) => range_of(&parts[1], ranges).join(range_of(&parts[2], ranges)),
        Expr::Binary(Op::Less | Op::AtMost | Op::Equal | Op::Unequal, ..) => Range::FLAG,
        Expr::Binary(op, pair, _) => {
            let range = Range::of(*op, range_of(&pair[0], ranges), range_of(&pair[1], ranges)).0;
            // `max(0, weeks - 40)` is a branch too, which a few rounds wouldn't reach.
            let is_branch = matches!(op, Op::Min | Op::Max | Op::Div) && range.constant().is_some();
            if is_branch { Range::clamped(range.low.into(), i64::from(range.high) + 1) } else { range }
        }
    }
}

struct Swinger<'a> {
    liveness: Liveness<'a>,
    exits: Vec<(Label, Option<Ranges>)>,
    depth: usize,
}

impl Program {
    /// For each measure of an optimised program, the most by which its value in a freak trial differs from a usual one.
    pub fn swings(&self) -> Vec<f64> {
        let mut swinger = Swinger { liveness: self.liveness(Faults::Kept), exits: Vec::new(), depth: 0 };
        let end = swinger.block(self.exit, &self.body, vec![Range::only(0); self.variables]);
        let swing = |value| end.as_ref().map_or(0.0, |end| (range_of(value, end).len() - 1) as f64);
        self.measures.iter().map(|measure| swing(&measure.value)).collect()
    }
}

impl Swinger<'_> {
    fn block(&mut self, label: Label, body: &[Stmt], ranges: Ranges) -> Option<Ranges> {
        self.exits.push((label, None));
        let after = self.list(body, ranges);
        join(after, self.exits.pop().and_then(|(_, left)| left))
    }

    fn list(&mut self, body: &[Stmt], ranges: Ranges) -> Option<Ranges> {
        body.iter().try_fold(ranges, |ranges, stmt| self.statement(stmt, ranges))
    }

    fn statement(&mut self, stmt: &Stmt, mut ranges: Ranges) -> Option<Ranges> {
        match stmt {
            Stmt::Set(var, expr) => ranges[var.index()] = range_of(expr, &ranges),
            Stmt::Draw(draw) => {
                let Chance::Roll(roll) = &draw.chance else { unreachable!("only the engines fold") };
                let dice = roll.dice.map(|&at| range_of(&draw.arguments[at], &ranges));
                for (var, &part) in draw.into.iter().zip(&roll.parts) {
                    ranges[var.index()] = Range::of_roll_within(&dice, part, THROWS);
                }
            }
            Stmt::Choose(_) => unreachable!("decisions are made before a program is run"),
            Stmt::If(_, yes, no) => return join(self.list(yes, ranges.clone()), self.list(no, ranges)),
            Stmt::Block(label, body) => return self.block(*label, body, ranges),
            Stmt::Leave(label) => {
                let (_, left) = self.exits.iter_mut().rfind(|(open, _)| open == label)?;
                *left = join(left.take(), Some(ranges));
                return None;
            }
            Stmt::Loop(repeat) => {
                self.depth += 1;
                let after = self.repeat(stmt, repeat, ranges);
                self.depth -= 1;
                return after;
            }
            Stmt::Scene(_, body) => return self.list(body, ranges),
        }
        Some(ranges)
    }

    /// Plays two rounds, takes what the second added to go on being added, and then plays the last.
    fn repeat(&mut self, stmt: &Stmt, repeat: &Loop, mut ranges: Ranges) -> Option<Ranges> {
        if self.depth > DEEPEST {
            walk(&repeat.body, &mut |inner| inner.targets().iter().for_each(|var| ranges[var.index()] = Range::ANY));
            return self.list(&repeat.body, ranges);
        }
        let rounds = self.rounds(stmt, repeat, &ranges) as i64;
        let first = self.list(&repeat.body, ranges)?;
        let second = self.list(&repeat.body, first.clone())?;
        if rounds <= 2 {
            return Some(second);
        }
        let later = |first: i32, second: i32| i64::from(second) + (i64::from(second) - i64::from(first)) * (rounds - 3);
        let before_last = first.iter().zip(&second).map(|(first, second)| {
            let (low, high) = (later(first.low, second.low), later(first.high, second.high));
            Range::clamped(low.min(high), low.max(high))
        });
        self.list(&repeat.body, before_last.collect())
    }

    /// A loop with no count of its own may run longer by as much as luck can have moved what it tests.
    fn rounds(&self, stmt: &Stmt, repeat: &Loop, entry: &[Range]) -> u64 {
        if repeat.rounds < limits::LOOP_ROUNDS {
            return repeat.rounds.into();
        }
        let (live, mut widest) = (self.liveness.before(stmt), 0);
        walk(&repeat.body, &mut |inner| {
            if let Stmt::If(condition, ..) = inner {
                condition.each_var(&mut |var| {
                    widest = widest.max(if live.contains(var.index()) { entry[var.index()].len() - 1 } else { 0 });
                });
            }
        });
        (ROUNDS + widest).min(repeat.rounds.into())
    }
}
