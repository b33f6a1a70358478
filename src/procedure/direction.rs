//! Works out which way a crafter wants a question's answer to move, from what is declared of the metrics in it.

use super::Procedure;
use crate::language::{Arithmetic, Combination};
use crate::program::{Expr, OUTCOME, Op};
use crate::terms::{Better, Kind};

/// How a number depends on the crafter's fortunes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Lean {
    /// It doesn't.
    Fixed,
    Towards(Better),
    /// It mixes good with bad, or reads something of which nothing is declared.
    Unknown,
}

impl Lean {
    pub fn better(self) -> Option<Better> {
        if let Self::Towards(better) = self { Some(better) } else { None }
    }

    fn flipped(self) -> Self {
        self.better().map_or(self, |better| Self::Towards(better.opposite()))
    }

    fn flipped_if(self, is_flipped: bool) -> Self {
        if is_flipped { self.flipped() } else { self }
    }

    /// The lean of a number that rises with both.
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fixed, lean) | (lean, Self::Fixed) => lean,
            _ if self == other => self,
            _ => Self::Unknown,
        }
    }

    /// The lean of one number over another, which is above 0.
    pub fn over(self, divisor: Self) -> Self {
        self.with(divisor.flipped())
    }

    /// The lean of a combination of questions. Answers that are multiplied or divided are taken to be positive.
    pub fn of_combination(combination: &Combination, parts: &[Self]) -> Self {
        match combination {
            Combination::Part(index) => parts[*index],
            Combination::Number(_) => Self::Fixed,
            Combination::Of(how, pair) => {
                let [a, b] = pair.each_ref().map(|side| Self::of_combination(side, parts));
                let is_negative = pair.iter().any(|side| matches!(side, Combination::Number(number) if *number < 0.0));
                match how {
                    Arithmetic::Add => a.with(b),
                    Arithmetic::Subtract | Arithmetic::Against => a.with(b.flipped()),
                    Arithmetic::Multiply => a.with(b).flipped_if(is_negative),
                    Arithmetic::Divide => a.with(b.flipped()).flipped_if(is_negative),
                }
            }
        }
    }
}

impl Procedure {
    pub(super) fn lean(&self, expr: &Expr) -> Lean {
        match expr {
            Expr::Const(_) | Expr::Entry(..) => Lean::Fixed,
            Expr::Var(var) => {
                let metric = self.metrics.iter().chain(&self.unlisted).find(|(_, own)| own == var);
                metric.and_then(|(metric, _)| metric.better).map_or(Lean::Unknown, Lean::Towards)
            }
            Expr::Binary(op, pair, _) => self.lean_of_operation(*op, &pair[0], &pair[1]),
            Expr::Select(parts) => {
                let [condition, yes, no] = parts.each_ref().map(|part| self.lean(part));
                match (parts[1].constant(), parts[2].constant()) {
                    (Some(yes), Some(no)) => condition.flipped_if(yes < no),
                    // These are how `and` and `or` are written.
                    (_, Some(0)) => condition.with(yes),
                    (Some(1), _) => condition.with(no),
                    _ => Lean::Unknown,
                }
            }
        }
    }

    fn lean_of_operation(&self, op: Op, a: &Expr, b: &Expr) -> Lean {
        if let (Op::Equal, Expr::Var(OUTCOME), Expr::Const(code)) = (op, a, b) {
            let is_success = self.outcomes[*code as usize - 1].kind == Kind::Success;
            return Lean::Towards(if is_success { Better::More } else { Better::Less });
        }
        let (left, right) = (self.lean(a), self.lean(b));
        match (op, a.constant(), b.constant()) {
            (Op::Add | Op::Min | Op::Max, ..) => left.with(right),
            (Op::Sub, ..) => left.with(right.flipped()),
            (Op::Less | Op::AtMost, ..) => left.flipped().with(right),
            (Op::Mul | Op::Div, _, Some(factor)) => left.flipped_if(factor < 0),
            (Op::Mul, Some(factor), _) => right.flipped_if(factor < 0),
            (Op::Equal | Op::Unequal, _, Some(0)) => left.flipped_if(op == Op::Equal),
            _ => Lean::Unknown,
        }
    }
}
