//! Follows the range of every variable through a procedure, to fold constants, drop branches that are never taken
//! and drop the checks on arithmetic that cannot overflow.
//!
//! It runs after house rules are spliced in, so nothing assumes that a value stays in its built-in range.

use std::marker::PhantomData;

use foldhash::HashMap;

use super::measure::Measure;
use super::simplify_expression::Ranges;
use super::{Program, Range, address};
use crate::program::expr::{Expr, Op, Var};
use crate::program::stmt::{Chance, Draw, Label, Loop, Roll, Scene, Stmt, walk};

/// Loops nested deeper than this are not iterated to a fixed point, which would take exponential time.
const ITERATED_DEPTH: usize = 3;

/// The ranges just before each statement that holds a draw.
#[derive(Default)]
pub struct KnownRanges<'a> {
    before: HashMap<usize, Ranges>,
    rounds: HashMap<usize, Ranges>,
    given: HashMap<(usize, Var), Range>,
    statements: PhantomData<&'a Stmt>,
}

impl KnownRanges<'_> {
    pub fn before(&self, stmt: &Stmt, var: Var) -> Range {
        self.before.get(&address(stmt)).map_or(Range::ANY, |ranges| ranges.0[var.index()])
    }

    /// What an expression can come to just before a statement.
    pub fn of(&self, stmt: &Stmt, expr: &Expr) -> Range {
        self.before.get(&address(stmt)).map_or(Range::ANY, |ranges| ranges.simplify(expr).1)
    }

    /// What a statement can set a variable to; none if it is never reached.
    pub fn given_by(&self, stmt: &Stmt, var: Var) -> Option<Range> {
        self.given.get(&(address(stmt), var)).copied()
    }

    /// At the start of any round of a loop.
    pub fn in_rounds_of(&self, stmt: &Stmt, var: Var) -> Range {
        self.rounds.get(&address(stmt)).map_or(Range::ANY, |ranges| ranges.0[var.index()])
    }
}

impl Program {
    pub(super) fn simplified(&self) -> Self {
        let (body, end) = Simplifier::default().program(self);
        let end = end.unwrap_or_else(|| Ranges(vec![Range::ANY; self.variables]));
        let simplify = |measure: &Measure| {
            let (value, range) = end.simplify(&measure.value);
            Measure { value, by: end.simplify(&measure.by).0, range }
        };
        Self { body, measures: self.measures.iter().map(simplify).collect(), ..*self }
    }

    /// All that each variable can be, at any point.
    pub(super) fn ranges_anywhere(&self) -> Ranges {
        let mut ranges = self.start();
        for ((_, var), given) in self.known_ranges().given {
            ranges.0[var.index()] = ranges.0[var.index()].join(given);
        }
        ranges
    }

    fn start(&self) -> Ranges {
        let mut start = vec![Range::only(0); self.variables];
        start[self.variables - self.unknown..].fill(Range::ANY);
        Ranges(start)
    }

    /// What an expression can come to when a trial ends.
    pub fn range_at_the_end(&self, expr: &Expr) -> Range {
        let (_, end) = Simplifier::default().program(self);
        end.map_or(Range::ANY, |end| end.simplify(expr).1)
    }

    pub fn known_ranges(&self) -> KnownRanges<'_> {
        self.recording(None)
    }

    /// The same, which also has the ranges before each statement that sets this variable.
    pub fn known_ranges_of_setting(&self, var: Var) -> KnownRanges<'_> {
        self.recording(Some(var))
    }

    fn recording(&self, watched: Option<Var>) -> KnownRanges<'_> {
        let mut simplifier = Simplifier { recorded: Some(KnownRanges::default()), watched, ..Simplifier::default() };
        simplifier.program(self);
        simplifier.recorded.unwrap_or_default()
    }
}

/// The most that one pass over some statements can take from and add to each variable.
type Growth = HashMap<Var, (f64, f64)>;

#[derive(Default)]
struct Simplifier {
    /// The enclosing blocks, each with what holds on the paths that leave it.
    exits: Vec<(Label, Option<Ranges>)>,
    growth: Growth,
    depth: usize,
    /// Whether to keep a statement that sets a variable to what it already is, since it is then dead before that.
    keeps_resets: bool,
    recorded: Option<KnownRanges<'static>>,
    /// A variable whose every setting is recorded.
    watched: Option<Var>,
}

impl Simplifier {
    fn program(&mut self, program: &Program) -> (Vec<Stmt>, Option<Ranges>) {
        self.keeps_resets = program.unknown > 0;
        self.block(program.exit, &program.body, program.start())
    }

    fn block(&mut self, label: Label, body: &[Stmt], ranges: Ranges) -> (Vec<Stmt>, Option<Ranges>) {
        self.exits.push((label, None));
        let (mut body, fell_through) = self.list(body, Some(ranges));
        drop_last_leave(&mut body, label);
        (body, Ranges::join(fell_through, self.exits.pop().and_then(|(_, left)| left)))
    }

    fn list(&mut self, body: &[Stmt], mut ranges: Option<Ranges>) -> (Vec<Stmt>, Option<Ranges>) {
        let mut out = Vec::with_capacity(body.len());
        for stmt in body {
            let Some(before) = ranges else { break };
            if let Some(recorded) = &mut self.recorded
                && (stmt.draws() || self.watched.is_some_and(|var| stmt.targets().contains(&var)))
            {
                recorded.before.insert(address(stmt), before.clone());
            }
            ranges = self.statement(stmt, before, &mut out);
            if let Some((recorded, after)) = self.recorded.as_mut().zip(ranges.as_ref()) {
                recorded.given.extend(stmt.targets().iter().map(|&var| ((address(stmt), var), after.0[var.index()])));
            }
        }
        (out, ranges)
    }

    fn statement(&mut self, stmt: &Stmt, mut ranges: Ranges, out: &mut Vec<Stmt>) -> Option<Ranges> {
        match stmt {
            Stmt::Set(var, expr) => {
                self.grow(*var, expr.step_of(*var).map(|(op, step)| (op, ranges.simplify(step).1)));
                let (expr, range) = ranges.simplify(expr);
                let old = std::mem::replace(&mut ranges.0[var.index()], range);
                if expr != Expr::Var(*var) && (expr.constant().is_none() || old != range || self.keeps_resets) {
                    out.push(Stmt::Set(*var, expr));
                }
            }
            Stmt::Draw(draw) => self.draw(draw, &mut ranges, out),
            Stmt::Choose(choice) => {
                let mut choice = choice.clone();
                let [low, high, _] = [&mut choice.lowest, &mut choice.highest, &mut choice.wanted].map(|term| {
                    let range;
                    (*term, range) = ranges.simplify(term);
                    range
                });
                choice.sights.iter_mut().for_each(|sight| sight.value = ranges.simplify(&sight.value).0);
                self.grow(choice.into, None);
                ranges.0[choice.into.index()] = Range { low: low.low, high: high.high.max(low.high) };
                out.push(Stmt::Choose(choice));
            }
            Stmt::If(condition, yes, no) => {
                let condition = ranges.simplify(condition).0;
                let (if_yes, if_no) = (ranges.clone().given(&condition, true), ranges.given(&condition, false));
                let is_settled = (if_yes.is_none() || if_no.is_none()) && !condition.might_fault(|_| true);
                let ((yes, after_yes), (no, after_no)) = (self.list(yes, if_yes), self.list(no, if_no));
                if is_settled {
                    out.extend(yes.into_iter().chain(no));
                } else if after_yes.is_none() {
                    out.extend([Stmt::If(condition, yes, Vec::new())].into_iter().chain(no));
                } else {
                    out.push(Stmt::If(condition, yes, no));
                }
                return Ranges::join(after_yes, after_no);
            }
            Stmt::Block(label, body) => {
                let (body, after) = self.block(*label, body, ranges);
                if body.iter().any(|stmt| stmt.holds(&|inner| matches!(inner, Stmt::Leave(left) if left == label))) {
                    out.push(Stmt::Block(*label, body));
                } else {
                    out.extend(body);
                }
                return after;
            }
            Stmt::Leave(label) => {
                let (_, left) = self.exits.iter_mut().rfind(|(open, _)| open == label)?;
                *left = Ranges::join(left.take(), Some(ranges));
                out.push(stmt.clone());
                return None;
            }
            Stmt::Loop(repeat) => return self.repeat(stmt, repeat, ranges, out),
            Stmt::Scene(scene, body) => {
                let (body, after) = self.list(body, Some(ranges));
                match scene {
                    Scene::HouseRule { .. } | Scene::Consequence => out.extend(body),
                    _ => out.push(Stmt::Scene(scene.clone(), body)),
                }
                return after;
            }
        }
        Some(ranges)
    }

    fn grow(&mut self, var: Var, step: Option<(Op, Range)>) {
        if self.depth == 0 {
            return;
        }
        let (down, up) = match step {
            Some((Op::Add, step)) => (f64::from(step.low), f64::from(step.high)),
            Some((_, step)) => (-f64::from(step.high), -f64::from(step.low)),
            None => (f64::NEG_INFINITY, f64::INFINITY),
        };
        let growth = self.growth.entry(var).or_default();
        *growth = (growth.0 + down.min(0.0), growth.1 + up.max(0.0));
    }

    fn draw(&mut self, draw: &Draw, ranges: &mut Ranges, out: &mut Vec<Stmt>) {
        let (arguments, known): (Vec<Expr>, Vec<Range>) =
            draw.arguments.iter().map(|expr| ranges.simplify(expr)).unzip();
        for (column, var) in draw.into.iter().enumerate() {
            self.grow(*var, None);
            ranges.0[var.index()] = match &draw.chance {
                Chance::Roll(Roll { dice, parts, .. }) => Range::of_roll(&dice.map(|&at| known[at]), parts[column]),
                Chance::Tables(tables) => {
                    Range::spanning(tables.iter().flat_map(|table| table.column(column)).copied())
                }
                Chance::Folded(_) => Range::ANY,
            };
        }
        let is_sound =
            matches!(&draw.chance, Chance::Roll(roll) if !Range::might_not_roll(&roll.dice.map(|&at| known[at])));
        out.push(Stmt::Draw(Box::new(Draw {
            arguments,
            might_fault: draw.might_fault && !is_sound,
            chance: draw.chance.clone(),
            into: draw.into.clone(),
            ..*draw
        })));
    }

    /// A trial pass over a loop's body, which leaves no trace: what holds at its end, and the growth in it.
    fn probe(&mut self, body: &[Stmt], head: &Ranges) -> (Option<Ranges>, Growth) {
        let exits = self.exits.iter().map(|(label, _)| (*label, None)).collect();
        let mut probe = Self { exits, depth: self.depth + 1, ..Self::default() };
        (probe.list(body, Some(head.clone())).1, probe.growth)
    }

    /// What holds at the start of every round.
    fn head(&mut self, repeat: &Loop, entry: &Ranges) -> Ranges {
        let mut head = entry.clone();
        for pass in 0..if self.depth < ITERATED_DEPTH { 6 } else { 0 } {
            let (end, growth) = self.probe(&repeat.body, &head);
            let Some(mut next) = Ranges::join(end, Some(entry.clone())) else { break };
            let mut is_stable = true;
            for (head, next) in head.0.iter_mut().zip(&next.0) {
                is_stable &= head.join(*next) == *head;
                // Most things that fall are counts, which stop at 0.
                head.low = if next.low >= head.low {
                    head.low
                } else if next.low >= 0 {
                    0
                } else {
                    i32::MIN
                };
                // What rises only once, as the best roll so far does, keeps its bound.
                head.high = if next.high > head.high && pass > 0 { i32::MAX } else { head.high.max(next.high) };
            }
            if is_stable {
                // A variable that is only added to can't outgrow its steps times the rounds.
                for (var, (down, up)) in growth {
                    let (start, rounds) = (entry.0[var.index()], f64::from(repeat.rounds));
                    let (low, high) = (f64::from(start.low) + down * rounds, f64::from(start.high) + up * rounds);
                    let range = &mut next.0[var.index()];
                    *range = range.meet(Range::clamped(low as i64, high as i64)).unwrap_or(*range);
                }
                return next;
            }
        }
        walk(&repeat.body, &mut |stmt| stmt.targets().iter().for_each(|var| head.0[var.index()] = Range::ANY));
        head
    }

    fn repeat(&mut self, stmt: &Stmt, repeat: &Loop, entry: Ranges, out: &mut Vec<Stmt>) -> Option<Ranges> {
        if repeat.rounds <= 1 {
            let (body, after) = self.list(if repeat.rounds == 1 { &repeat.body } else { &[] }, Some(entry));
            out.extend(body);
            return after;
        }
        let head = self.head(repeat, &entry);
        if let Some(recorded) = &mut self.recorded {
            recorded.rounds.insert(address(stmt), head.clone());
        }
        let outer = std::mem::take(&mut self.growth);
        self.depth += 1;
        let (body, after) = self.list(&repeat.body, Some(head));
        self.depth -= 1;
        for (var, (down, up)) in std::mem::replace(&mut self.growth, outer) {
            let growth = self.growth.entry(var).or_default();
            *growth = (growth.0 + down * f64::from(repeat.rounds), growth.1 + up * f64::from(repeat.rounds));
        }
        match after {
            Some(_) => out.push(Stmt::Loop(Loop { body, ..*repeat })),
            None => out.extend(body),
        }
        after
    }
}

/// Leaving a block as its last act is the same as reaching its end.
fn drop_last_leave(body: &mut Vec<Stmt>, label: Label) {
    match body.last_mut() {
        Some(Stmt::Leave(left)) if *left == label => drop(body.pop()),
        Some(Stmt::If(_, yes, no)) => [yes, no].into_iter().for_each(|branch| drop_last_leave(branch, label)),
        Some(Stmt::Scene(_, inner)) => drop_last_leave(inner, label),
        _ => {}
    }
}
