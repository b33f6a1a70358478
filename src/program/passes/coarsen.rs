//! Makes fewer states of a program, by forgetting the differences between values that nothing can tell apart.

use super::measure::Measure;
use super::simplify_expression::Ranges;
use super::{Faults, Program, Range};
use crate::program::expr::{Expr, Op, Operand, Var};
use crate::program::stmt::{Label, Stmt, walk};

/// A number with no more values than this is worth keeping exact so that another can be kept near it.
const FEW_VALUES: u64 = 1_000;

/// A variable whose range is still growing after so many passes feeds on itself, and all its values matter.
const PASSES_TO_SETTLE: usize = 20;

struct Told {
    /// For each variable, the values outside which it might as well be the nearest one inside. None if it is never read.
    apart: Vec<Option<Range>>,
    /// All that each variable can ever be.
    anywhere: Ranges,
}

impl Told {
    fn range(&self, expr: &Expr) -> Range {
        self.anywhere.simplify(expr).1
    }

    /// Notes that only the differences within `matter` count in this expression.
    fn read(&mut self, expr: &Expr, matter: Range) {
        let around = |number: i32| Range::clamped(i64::from(number) - 1, i64::from(number) + 1);
        match expr {
            Expr::Const(_) => {}
            Expr::Var(var) => {
                self.apart[var.index()] = Some(self.apart[var.index()].map_or(matter, |known| known.join(matter)))
            }
            Expr::Binary(Op::Min | Op::Max, pair, _) => pair.iter().for_each(|side| self.read(side, matter)),
            Expr::Binary(Op::Less, pair, _) if let Some(number) = pair[1].constant() => {
                self.read(&pair[0], Range::clamped(i64::from(number) - 1, number.into()))
            }
            Expr::Binary(Op::Less | Op::AtMost | Op::Equal | Op::Unequal, pair, _) => {
                // The side that can vary less is kept exact. The other need only be known near it.
                let [left, right] = [0, 1].map(|side| self.range(&pair[side]));
                let (exact, near, other) = if left.len() < right.len() { (0, left, 1) } else { (1, right, 0) };
                self.read(&pair[exact], Range::ANY);
                self.read(&pair[other], around(near.low).join(around(near.high)));
            }
            // What is taken from a number that varies little, as in a margin of failure.
            Expr::Binary(Op::Sub, pair, _) if matter != Range::ANY && self.range(&pair[0]).len() <= FEW_VALUES => {
                let whole = self.range(&pair[0]);
                let low = i64::from(whole.low) - i64::from(matter.high);
                let high = i64::from(whole.high) - i64::from(matter.low);
                self.read(&pair[0], Range::ANY);
                self.read(&pair[1], Range::clamped(low, high));
            }
            // A part of a sum that is enough alone is as good as any more. A count that goes up by a constant gains nothing.
            Expr::Binary(Op::Add, pair, _)
                if matter.high < i32::MAX
                    && pair.iter().all(|side| side.constant().is_none() && self.range(side).low >= 0) =>
            {
                pair.iter().for_each(|side| self.read(side, Range { low: 0, high: matter.high.max(0) }))
            }
            Expr::Binary(_, pair, _) => pair.iter().for_each(|side| self.read(side, Range::ANY)),
            Expr::Select(parts) => {
                parts.iter().zip([around(0), matter, matter]).for_each(|(part, matter)| self.read(part, matter))
            }
            _ => expr.each_var(&mut |var| self.apart[var.index()] = Some(Range::ANY)),
        }
    }
}

/// Drops each branch that only goes where the statements would go anyway. `next` is the block that they end by leaving.
fn without_idle_exits(body: &[Stmt], mut next: Option<Label>) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body.iter().rev() {
        if matches!(stmt, Stmt::If(_, yes, no) if no.is_empty() && matches!(yes[..], [Stmt::Leave(label)] if Some(label) == next))
            && !stmt.might_fault()
        {
            continue;
        }
        let inside = if let Stmt::Loop(_) = stmt { None } else { next };
        out.push(stmt.with_bodies(|inner| without_idle_exits(inner, inside)));
        next = if let Stmt::Leave(label) = stmt { Some(*label) } else { None };
    }
    out.reverse();
    out
}

/// The nearest value that is within a range.
pub fn within(value: Expr, range: Range) -> Expr {
    if range == Range::ANY { value } else { value.at_least(range.low).at_most(range.high) }
}

impl Program {
    /// The same odds from fewer states, and the range that each variable is now kept within.
    pub fn coarsened(&self) -> (Self, Vec<Range>) {
        let program =
            Self { body: without_idle_exits(&self.body, Some(self.exit)), ..self.clone() }.pruned(Faults::Kept);
        let mut told = Told { apart: vec![None; program.variables], anywhere: program.ranges_anywhere() };
        program.measures.iter().flat_map(Measure::expressions).for_each(|expr| told.read(expr, Range::ANY));
        for pass in 0.. {
            let known = told.apart.clone();
            walk(&program.body, &mut |stmt| match stmt {
                Stmt::Set(var, expr) if !stmt.might_fault() => {
                    told.apart[var.index()].into_iter().for_each(|matter| told.read(expr, matter))
                }
                _ => {
                    let sights = if let Stmt::Choose(choice) = stmt { &choice.sights[..] } else { &[] };
                    let targets: Vec<Expr> = stmt.targets().iter().map(|&var| var.into()).collect();
                    let exprs =
                        stmt.expressions().into_iter().chain(sights.iter().map(|sight| &sight.value)).chain(&targets);
                    exprs.for_each(|expr| told.read(expr, Range::ANY));
                }
            });
            if known == told.apart {
                break;
            }
            if pass >= PASSES_TO_SETTLE {
                let growing =
                    told.apart.iter_mut().zip(known).filter(|(now, before)| before.is_some() && *now != before);
                growing.for_each(|(now, _)| *now = Some(Range::ANY));
            }
        }
        // A variable starts at 0, which must stay what it is.
        let ranges: Vec<Range> =
            told.apart.iter().map(|matter| matter.map_or(Range::ANY, |matter| matter.join(Range::only(0)))).collect();
        fn kept(body: &[Stmt], range_of: &impl Fn(Var) -> Range) -> Vec<Stmt> {
            let narrowed = |stmt: &Stmt| match stmt {
                Stmt::Set(var, expr) => Stmt::Set(*var, within(expr.clone(), range_of(*var))),
                _ => stmt.with_bodies(|inner| kept(inner, range_of)),
            };
            body.iter().map(narrowed).collect()
        }
        (Self { body: kept(&program.body, &|var| ranges[var.index()]), ..program }, ranges)
    }
}
