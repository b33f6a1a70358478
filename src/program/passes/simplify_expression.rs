//! Simplifies expressions from the ranges of their variables, and narrows those ranges under a condition.

use super::Range;
use crate::program::expr::{Expr, Op};

/// The range of each variable at some point of a procedure.
#[derive(Debug, Clone, PartialEq)]
pub struct Ranges(pub Vec<Range>);

fn is_safe(expr: &Expr) -> bool {
    !expr.might_fault(|_| true)
}

impl Ranges {
    /// What holds on either of two paths. `None` is a path that is never taken.
    pub fn join(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        match (a, b) {
            (Some(mut a), Some(b)) => {
                a.0.iter_mut().zip(b.0).for_each(|(a, b)| *a = a.join(b));
                Some(a)
            }
            (a, b) => a.or(b),
        }
    }

    /// An equal expression that is no dearer, and its range.
    pub fn simplify(&self, expr: &Expr) -> (Expr, Range) {
        let (expr, range) = match expr {
            Expr::Const(value) => return (expr.clone(), Range::only(*value)),
            Expr::Var(var) => (expr.clone(), self.0[var.index()]),
            Expr::Binary(op, operands, site) => {
                let ((a, left), (b, right)) = (self.simplify(&operands[0]), self.simplify(&operands[1]));
                let (range, might_fault) = Range::of(*op, left, right);
                let is = |range: Range, value| range.constant() == Some(value);
                let expr = match op {
                    Op::Add | Op::Sub if is(right, 0) && is_safe(&b) => a,
                    Op::Mul | Op::Div if is(right, 1) && is_safe(&b) => a,
                    Op::Add if is(left, 0) && is_safe(&a) => b,
                    Op::Min if left.high <= right.low && is_safe(&b) => a,
                    Op::Max if left.low >= right.high && is_safe(&b) => a,
                    Op::Min if right.high <= left.low && is_safe(&a) => b,
                    Op::Max if right.low >= left.high && is_safe(&a) => b,
                    Op::Unequal if left.is_flag() && is(right, 0) && is_safe(&b) => a,
                    _ => Expr::Binary(*op, Box::new([a, b]), site.filter(|_| might_fault)),
                };
                (expr, range)
            }
            Expr::Select(parts) => self.simplify_choice(parts),
            Expr::Entry(list, position) => match self.simplify(position).0 {
                Expr::Const(position) => (list.at(position).into(), Range::only(list.at(position))),
                position => (Expr::Entry(list.clone(), Box::new(position)), Range::spanning(list.ends)),
            },
        };
        match range.constant() {
            Some(value) if is_safe(&expr) => (value.into(), range),
            _ => (expr, range),
        }
    }

    fn simplify_choice(&self, parts: &[Expr; 3]) -> (Expr, Range) {
        let (condition, test) = self.simplify(&parts[0]);
        if let Some(known) = condition.constant() {
            return self.simplify(&parts[if known != 0 { 1 } else { 2 }]);
        }
        let ((yes, if_yes), (no, if_no)) = (self.simplify(&parts[1]), self.simplify(&parts[2]));
        let all_flags = test.is_flag() && if_yes.is_flag() && if_no.is_flag();
        let expr = match (yes.constant(), no.constant()) {
            (Some(1), Some(0)) if all_flags => condition,
            (_, Some(0)) if all_flags && is_safe(&yes) => Expr::unchecked(Op::Min, condition, yes),
            (Some(1), _) if all_flags && is_safe(&no) => Expr::unchecked(Op::Max, condition, no),
            _ => Expr::Select(Box::new([condition, yes, no])),
        };
        (expr, if_yes.join(if_no))
    }

    /// The ranges where `condition` turns out as `holds`, unless it never can.
    pub fn given(mut self, condition: &Expr, holds: bool) -> Option<Self> {
        let range = |expr| self.simplify(expr).1;
        let zero = Expr::Const(0);
        let (op, a, b) = match condition {
            Expr::Binary(op @ (Op::Min | Op::Max), operands, _)
                if (*op == Op::Min) == holds && operands.iter().all(|operand| range(operand).low >= 0) =>
            {
                return self.given(&operands[0], holds)?.given(&operands[1], holds);
            }
            Expr::Binary(op @ (Op::Less | Op::AtMost | Op::Equal | Op::Unequal), operands, _) => {
                (*op, &operands[0], &operands[1])
            }
            _ => (Op::Unequal, condition, &zero),
        };
        let (op, a, b) = match op {
            _ if holds => (op, a, b),
            Op::Less => (Op::AtMost, b, a),
            Op::AtMost => (Op::Less, b, a),
            Op::Equal => (Op::Unequal, a, b),
            _ => (Op::Equal, a, b),
        };
        let (left, right) = (range(a), range(b));
        let without = |range: Range, other: Range| match other.constant() {
            Some(value) if range.constant() == Some(value) => None,
            Some(value) if range.low == value => Some(Range { low: value + 1, ..range }),
            Some(value) if range.high == value => Some(Range { high: value - 1, ..range }),
            _ => Some(range),
        };
        let gap = i32::from(op == Op::Less);
        let (left, right) = match op {
            Op::Equal => (left.meet(right)?, right.meet(left)?),
            Op::Unequal => (without(left, right)?, without(right, left)?),
            _ => (
                left.meet(Range { low: i32::MIN, high: right.high.checked_sub(gap)? })?,
                right.meet(Range { low: left.low.checked_add(gap)?, high: i32::MAX })?,
            ),
        };
        for (operand, range) in [(a, left), (b, right)] {
            if let Expr::Var(var) = operand {
                self.0[var.index()] = range;
            }
        }
        Some(self)
    }
}
