//! Cuts an attempt off as soon as its time would pass what a series has left.
//!
//! Time is checked wherever it has just gone up, once nothing later can bring it down again. So work that a house rule
//! goes on to halve, or that is abandoned early, is judged by what it really takes.

use crate::procedure::Builder;
use crate::program::passes::measure::Measure;
use crate::program::passes::{KnownRanges, Program, Range};
use crate::program::{Expr, Label, OUTCOME, Op, Operand, Stmt, Var};

/// Where the checks go in one attempt.
struct Checks<'a> {
    time: Var,
    /// The time that is left as the attempt starts.
    room: Var,
    /// What a check leaves when the time is up.
    cut: Label,
    ranges: KnownRanges<'a>,
}

impl Checks<'_> {
    fn check(&self) -> Stmt {
        Stmt::If(self.time.exceeds(self.room), vec![Stmt::Leave(self.cut)], Vec::new())
    }

    /// Whether the statement, or any within it, may leave less time spent than there was.
    fn may_lower(&self, stmt: &Stmt) -> bool {
        stmt.holds(&|inner| match inner {
            // It doesn't set the time, or no trial comes to it.
            _ if self.ranges.given_by(inner, self.time).is_none() => false,
            Stmt::Set(_, sum) => match sum.step_of(self.time) {
                Some((Op::Add, step)) => self.ranges.of(inner, step).low < 0,
                _ => self.ranges.of(inner, sum).low < self.ranges.before(inner, self.time).high,
            },
            _ => true,
        })
    }

    /// The statements with their checks, given that nothing after them lowers the time.
    fn added_to(&self, body: &[Stmt]) -> Vec<Stmt> {
        let last_to_lower = body.iter().rposition(|stmt| self.may_lower(stmt));
        let mut out = Vec::new();
        for (at, stmt) in body.iter().enumerate() {
            let is_last_to_lower = Some(at) == last_to_lower;
            // Within a loop, the next round comes later too.
            let is_too_early = Some(at) < last_to_lower || is_last_to_lower && matches!(stmt, Stmt::Loop(_));
            out.push(if is_too_early { stmt.clone() } else { stmt.with_bodies(|inner| self.added_to(inner)) });
            if is_last_to_lower || !is_too_early && stmt.targets().contains(&self.time) {
                out.push(self.check());
            }
        }
        out
    }
}

impl Builder<'_> {
    /// The attempt that has been written so far, as it runs with anything at all carried into it.
    fn with_anything_carried(&self, time: Var) -> Program {
        let anything = Var(self.procedure.variables.len() as u32);
        let mut body: Vec<Stmt> = self.carry.inputs.iter().map(|&(var, _)| Stmt::Set(var, anything.into())).collect();
        body.push(Stmt::Block(self.procedure.exit, self.procedure.body.clone()));
        self.procedure.program_of(body, vec![Measure::of(time)]).with_unknowns(1)
    }

    /// The least and the most time that the attempt which has been written so far can take.
    pub(super) fn length_of_attempt(&self, time: Var) -> Range {
        self.with_anything_carried(time).range_at_the_end(&Expr::from(time))
    }

    /// Makes the attempt that has been written so far stop once its time passes `room`. It then has no outcome, and
    /// the variables in `lost` go back to 0.
    pub(super) fn cut_off_at(&mut self, time: Var, room: Var, lost: &[Var]) {
        let program = self.with_anything_carried(time);
        let attempt = &program.body[self.carry.inputs.len()..];
        let cut = self.procedure.labels.fresh();
        let checks = Checks { time, room, cut, ranges: program.known_ranges_of_setting(time) };
        let mut checked = checks.added_to(attempt);
        // An ending may have skipped the checks.
        checked.push(checks.check());

        self.procedure.exit = self.procedure.labels.fresh();
        checked.push(Stmt::Leave(self.procedure.exit));
        self.procedure.body = vec![Stmt::Block(cut, checked)];
        self.set(time, room);
        for &var in lost.iter().chain([&OUTCOME]) {
            self.set(var, 0);
        }
    }
}
