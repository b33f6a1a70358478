//! Writes loops.

use super::stmt::each_choice;
use super::{Builder, Expr, Label, Loop, Noun, Operand, Sight, SiteId, Stmt, UNFINISHED};
use crate::limits;

pub(in crate::procedure) const ROUNDS: Option<Noun> = Some(["round left", "rounds left"]);

impl Builder<'_> {
    /// Repeats until the label is left. A trial that reaches the limit on rounds ends `unfinished`.
    pub fn repeat(&mut self, round: impl FnOnce(&mut Self, Label)) {
        self.repeat_at(SiteId::BUILT_IN, None, None, round);
    }

    /// Repeats so many times, unless the label is left first.
    pub fn repeat_times(&mut self, times: impl Into<Expr>, round: impl FnOnce(&mut Self, Label)) {
        self.repeat_at(SiteId::BUILT_IN, Some(times.into()), ROUNDS, round);
    }

    /// A player who decides within the loop thinks of its rounds as `noun`, this one included.
    pub(super) fn repeat_at(
        &mut self,
        site: SiteId,
        times: Option<Expr>,
        noun: Option<Noun>,
        round: impl FnOnce(&mut Self, Label),
    ) {
        self.block(|b, done| {
            let known = times.as_ref().and_then(Expr::constant).filter(|&times| times < limits::LOOP_ROUNDS as i32);
            let mut body = b.nested(|b| round(b, done));
            // Best play must be able to tell one round from another.
            let is_counted = known.is_none() || !b.procedure.points.is_empty() && body.iter().any(Stmt::is_open);
            if let Some(left) = times.filter(|_| is_counted).map(|times| b.hold(times)) {
                b.leave_if(left.is_under(1), done);
                each_choice(&mut body, &mut |choice| choice.sights.extend(noun.map(|noun| Sight::of(left, noun))));
                body.extend(b.nested(|b| {
                    b.set(left, left - 1);
                    b.leave_if(left.is_under(1), done);
                }));
            }
            b.push(Stmt::Loop(Loop {
                rounds: known.map_or(limits::LOOP_ROUNDS, |times| times.max(0) as u32),
                body,
                site,
            }));
            if known.is_none() {
                b.end_at(&UNFINISHED.name, b.procedure.exit);
            }
        });
    }
}
