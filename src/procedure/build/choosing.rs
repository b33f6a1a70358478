//! Writes decisions, and the spending of points.

use std::ops::RangeInclusive;

use crate::procedure::{Builder, Decision, Occasion, Play, Point, Style};
use crate::program::{Choice, Expr, Operand, Stmt, Var};

/// Points in hand, and the count of those spent.
#[derive(Clone, Copy)]
pub struct Points {
    pub left: Var,
    spent: Var,
}

impl Points {
    pub fn spend(self, b: &mut Builder, points: impl Into<Expr> + Clone) {
        // No decision spends more than is left, but only the floor shows the engines that narrow lanes will do.
        b.set(self.left, (self.left - points.clone()).at_least(self.left.at_most(0)));
        b.add(self.spent, points);
    }
}

impl Builder<'_> {
    /// The points of a carried input, unless there can never be any.
    pub fn points(&mut self, input: &str, spent: &str) -> Option<Points> {
        let [left, spent] = self.names([input, spent]);
        let is_given = self.rules.iter().any(|rule| rule.script.assigned().any(|name| name == input));
        (is_given || self.at_start(left).is_ok_and(|held| held > 0)).then_some(Points { left, spent })
    }

    /// A decision among the numbers from 0 to `most`.
    pub fn choose(
        &mut self,
        decision: &Decision,
        occasion: &Occasion,
        most: impl Into<Expr>,
        habit: impl Into<Expr>,
    ) -> Var {
        self.choose_within(decision, occasion, 0.into()..=most.into(), habit.into())
    }

    pub(in crate::procedure) fn choose_within(
        &mut self,
        decision: &Decision,
        occasion: &Occasion,
        options: RangeInclusive<Expr>,
        habit: Expr,
    ) -> Var {
        let (lowest, highest) = options.into_inner();
        let Play { style, rules, .. } = self.procedure.play.clone();
        let rule = rules.iter().find(|(name, _)| *name == decision.name).map(|(_, rule)| self.amount(rule));
        let is_open = rule.is_none() && style == Style::Best;
        let wanted = match rule.and_then(|rule| self.problems.keep(rule)) {
            Some(by_rule) => by_rule,
            None if style == Style::Never => lowest.clone(),
            None => habit,
        };
        let point = self.procedure.points.len();
        self.procedure.points.push(Point { decision: decision.clone(), occasion: occasion.name.clone() });
        let into = self.procedure.variable(None);
        let sights = occasion.sights.clone();
        self.push(Stmt::Choose(Box::new(Choice { point, into, lowest, highest, wanted, is_open, sights })));
        into
    }
}
