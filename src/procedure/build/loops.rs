//! Writes loops.

use crate::limits;
use crate::procedure::Builder;
use crate::program::{Expr, Label, Length, Loop, Noun, Operand, ROUNDS, Sight, SiteId, Stmt, each_choice};
use crate::terms::UNFINISHED;

impl Builder<'_> {
    /// Repeats until the label is left. A trial that reaches the limit on rounds ends `unfinished`.
    pub fn repeat(&mut self, round: impl FnOnce(&mut Self, Label)) {
        self.repeat_until_left(SiteId::BUILT_IN, limits::LOOP_ROUNDS, round);
    }

    /// Repeats so many times, unless the label is left first.
    pub fn repeat_times(&mut self, times: impl Into<Expr>, round: impl FnOnce(&mut Self, Label)) {
        self.repeat_counting(SiteId::BUILT_IN, times.into(), ROUNDS, round);
    }

    /// A trial that is still in the loop after `limit` rounds ends `unfinished`.
    pub(crate) fn repeat_until_left(&mut self, site: SiteId, limit: u32, round: impl FnOnce(&mut Self, Label)) {
        self.block(|b, done| {
            let body = b.nested(|b| round(b, done));
            b.push(Stmt::Loop(Loop { rounds: limit, body, site, length: Length::Open(done) }));
            b.end_at(&UNFINISHED.name, b.procedure.exit);
        });
    }

    /// A player who decides within the loop thinks of its rounds as `noun`, this one included.
    pub(crate) fn repeat_counting(
        &mut self,
        site: SiteId,
        times: Expr,
        noun: Noun,
        round: impl FnOnce(&mut Self, Label),
    ) {
        self.block(|b, done| {
            let known = times.constant().filter(|&times| times < limits::LOOP_ROUNDS as i32);
            let mut body = b.nested(|b| round(b, done));
            // Best play must be able to tell one round from another.
            let has_decisions = !b.procedure.points.is_empty() && body.iter().any(Stmt::is_open);
            let needs_a_counter = known.is_none() || has_decisions;
            if needs_a_counter {
                let left = b.hold(times);
                b.leave_if(left.is_under(1), done);
                each_choice(&mut body, &mut |choice| choice.sights.push(Sight::of(left, noun)));
                body.extend(b.nested(|b| {
                    b.set(left, left - 1);
                    b.leave_if(left.is_under(1), done);
                }));
            }
            match known {
                Some(times) => {
                    let length = if needs_a_counter { Length::Counted } else { Length::Fixed };
                    b.push(Stmt::Loop(Loop { rounds: times.max(0) as u32, body, site, length }));
                }
                None => {
                    b.push(Stmt::Loop(Loop { rounds: limits::LOOP_ROUNDS, body, site, length: Length::Open(done) }));
                    b.end_at(&UNFINISHED.name, b.procedure.exit);
                }
            }
        });
    }
}
