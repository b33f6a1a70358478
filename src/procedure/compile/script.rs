//! Turns a user's statements into a procedure's own, through the builder that games use.

use super::{Compiler, Powers, Setting};
use crate::dice::Part;
use crate::language::Script;
use crate::language::syntax::{Form, Match, Name, Repetition, Span, Statement, Term};
use crate::limits;
use crate::problem::{Problem, Result};
use crate::procedure::{Binding, Builder, HouseRule, Timing};
use crate::program::{Expr, Label, OUTCOME, Operand, ROUNDS, Stmt, Var};
use crate::terms::Step;

impl Builder<'_> {
    /// Writes a user's whole procedure, noting any problems with it.
    pub fn script(&mut self, script: &Script) {
        self.start();
        Compiler { b: self, at: &Setting::new(&script.code, Powers::Play(None)) }.all(&script.statements);
    }

    /// Writes a house rule in the same way. Its `end` leaves `ending`.
    pub(in crate::procedure) fn house_rule(&mut self, rule: &HouseRule, ending: Label) {
        let not_yet = self.names_not_yet_set(rule);
        let setting =
            Setting { not_yet: &not_yet, ..Setting::new(&rule.script.code, Powers::Play(Some((rule.timing, ending)))) };
        Compiler { b: self, at: &setting }.all(&rule.script.statements);
    }
}

impl<'b> Builder<'b> {
    /// The names that only later steps set, which would always read as 0 in this rule.
    fn names_not_yet_set(&self, rule: &HouseRule) -> Vec<(&'b str, &'b str)> {
        let at = self.steps.iter().position(|step| step.name == rule.step);
        let repeats = at.is_some_and(|at| self.steps[at].repeats);
        let run = self.steps.iter().enumerate().map(|(index, step)| {
            let just_ran = rule.timing == Timing::After && (Some(index) == at || step.within == Some(&rule.step));
            (step, Some(index) < at || just_ran || repeats && step.repeats)
        });
        let (earlier, later): (Vec<_>, Vec<_>) = run.partition(|(_, has_run)| *has_run);
        let is_set = |name: &str| {
            earlier.iter().any(|(step, _)| step.names.iter().any(|(exposed, _)| *exposed == name))
                || self.rules.iter().any(|rule| rule.script.assigned().any(|target| target == name))
        };
        let names = later.iter().flat_map(|(step, _)| step.names.iter().map(|(name, _)| (*name, &*step.name)));
        names.filter(|(name, _)| rule.script.reads(name) && !is_set(name)).collect()
    }
}

/// Whether a `break` among these statements would leave them.
fn breaks(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Break(_) => true,
        Statement::Repeat(..) => false,
        _ => statement.bodies().into_iter().any(breaks),
    })
}

impl Compiler<'_, '_> {
    /// Notes each statement's problems, so that a user sees them all at once.
    fn all(&mut self, statements: &[Statement]) {
        for statement in statements {
            let written = self.statement(statement);
            self.b.problems.keep(written);
        }
    }

    /// Inside a function the first problem ends the call, which may be one of very many.
    fn statements(&mut self, statements: &[Statement]) -> Result<()> {
        if self.at.calls.is_empty() {
            self.all(statements);
            return Ok(());
        }
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    pub fn statement(&mut self, statement: &Statement) -> Result<()> {
        self.counted(&(0..0), 10, |this| this.write(statement))
    }

    fn write(&mut self, statement: &Statement) -> Result<()> {
        let rule = if let Powers::Play(rule) = self.at.powers { rule } else { None };
        match statement {
            Statement::Assign(name, op, term) => {
                let var = self.target(name)?;
                let value = match op {
                    Some(op) => {
                        let (old, operand) = self.then_value(var.into(), term)?;
                        self.operation(*op, old, operand, &(name.span.start..term.span.end))
                    }
                    None => self.value(term)?,
                };
                self.b.change(var, value);
            }
            Statement::Read([total, ones], roll) => {
                let reads = [Part::Total, Part::Ones].map(|part| (part, self.b.procedure.variable(None)));
                self.roll(roll, &reads)?;
                for (name, (_, read)) in [total, ones].into_iter().zip(reads) {
                    let var = self.target(name)?;
                    self.b.change(var, read);
                }
            }
            Statement::Pool(name, rolls) => self.keep(name, rolls)?,
            Statement::If(condition, yes, no) => self.branch(condition, yes, no, Self::statements)?,
            Statement::Match(choice) => self.arms(choice, false, Self::statements)?,
            Statement::Repeat(repetition, body, span) => self.repeat(repetition, body, span)?,
            Statement::Break(span) if self.at.way_out.is_none() => {
                return self.refuse(
                    span,
                    "there is no loop to leave here",
                    "`break` belongs inside a `repeat` or a `while`",
                );
            }
            Statement::Break(_) => self.leave_loop(),
            Statement::Step(name, _, body) if rule.is_none() => self.step(name, body),
            Statement::Step(name, ..) => {
                return self.refuse(&name.span, "a house rule can't hold a step", "put it in the `procedure`");
            }
            Statement::End(outcome, _) => {
                self.b.end_at(&outcome.text, rule.map_or(self.b.ending, |(_, ending)| ending))
            }
            Statement::CarryOn(_) if matches!(rule, Some((Timing::After, _))) => self.b.set(OUTCOME, 0),
            Statement::CarryOn(span) => {
                return self.refuse(
                    span,
                    "there is no ending to cancel here",
                    "`carry_on` belongs in a rule that comes `after` a step",
                );
            }
            Statement::Refuse(reason, span) => {
                let refusal = Problem { message: reason.clone(), is_refusal: true, ..self.at.code.problem(span, "") };
                let refusal = self.fault(refusal.remedy("change the inputs to a choice that the game allows"));
                self.b.hold(refusal);
            }
            Statement::Value(Term { form: Form::Call(function, arguments), .. }) => {
                drop(self.call(function, arguments, false)?)
            }
            Statement::Value(term) => {
                return self.refuse(
                    &term.span,
                    "this value goes nowhere",
                    "a function's value comes last, or after `return`",
                );
            }
            Statement::Return(term) => {
                let value = self.value(term)?;
                self.at.result.into_iter().for_each(|(result, done)| {
                    self.b.set(result, value.clone());
                    self.b.push(Stmt::Leave(done));
                });
            }
        }
        Ok(())
    }

    /// A condition, or a stand-in with its problem noted, so that the statements under it are still checked.
    fn test(&mut self, term: &Term) -> Expr {
        let condition = self.condition(term);
        self.b.problems.keep(condition).unwrap_or(true.into())
    }

    pub fn branch(
        &mut self,
        condition: &Term,
        yes: &[Statement],
        no: &[Statement],
        write: impl Fn(&mut Self, &[Statement]) -> Result<()>,
    ) -> Result<()> {
        let condition = self.test(condition);
        let ((first, yes), (second, no)) = (self.apart(|this| write(this, yes)), self.apart(|this| write(this, no)));
        self.b.push(Stmt::If(condition, yes, no));
        first.and(second)
    }

    /// The first arm that matches; if none does, nothing, unless one must.
    pub fn arms(
        &mut self,
        choice: &Match<Vec<Statement>>,
        must_match: bool,
        write: impl Fn(&mut Self, &[Statement]) -> Result<()>,
    ) -> Result<()> {
        let (tests, done, mut arms) = (self.arm_tests(choice)?, self.b.procedure.labels.fresh(), Vec::new());
        for (test, (_, body)) in tests.into_iter().zip(&choice.arms) {
            let (written, mut body) = self.apart(|this| write(this, body));
            body.push(written.map(|()| Stmt::Leave(done))?);
            arms.push(Stmt::If(test, body, Vec::new()));
        }
        let (written, otherwise) = self.apart(|this| {
            if must_match && choice.otherwise.is_none() {
                let unmatched = this.unmatched(&choice.value);
                this.b.hold(unmatched);
            }
            write(this, choice.otherwise.as_deref().unwrap_or_default())
        });
        self.b.push(Stmt::Block(done, [arms, otherwise].concat()));
        written
    }

    fn repeat(&mut self, repetition: &Repetition, body: &[Statement], span: &Span) -> Result<()> {
        let (times, before, after) = match repetition {
            Repetition::Times(times, until) => (Some(self.value(times)?), None, until.as_ref()),
            Repetition::While(condition) => (None, Some(self.test(condition)), Some(condition)),
            Repetition::Until(condition) => (None, None, Some(condition)),
        };
        let (site, is_while, at, mut written) = (self.site(span), before.is_some(), self.at, Ok(()));
        // A `while` is tested at the end of each round, as `until` is, so that it may use them all.
        self.b.when(before.unwrap_or(true.into()), |b| {
            let round = |b: &mut Builder, done: Label| {
                let mut round = Compiler { b, at: &Setting { way_out: Some((done, None)), ..at.clone() } };
                written = round.statements(body);
                if let Some(condition) = after.map(|term| round.test(term)) {
                    b.leave_if(if is_while { condition.not() } else { condition }, done);
                }
            };
            match times {
                Some(times) => b.repeat_counting(site, times, ROUNDS, round),
                None => b.repeat_until_left(site, limits::LOOP_ROUNDS, round),
            }
        });
        written
    }

    fn leave_loop(&mut self) {
        if let Some((label, flag)) = self.at.way_out {
            flag.into_iter().for_each(|flag| self.b.set(flag, true));
            self.b.push(Stmt::Leave(label));
        }
    }

    /// A `break` inside a step waits for the step's `after` rules, as an ending does.
    fn step(&mut self, name: &Name, body: &[Statement]) {
        let (step, at) = (Step::written(&name.text, ""), self.at);
        let has_broken = (at.way_out.is_some() && breaks(body)).then(|| self.b.hold(false));
        // Rules may replace the step, and a slip in it is still an error.
        let mut is_written = false;
        let write = |b: &mut Builder| {
            b.block(|b, out| {
                let way_out = has_broken.map(|flag| (out, Some(flag)));
                Compiler { b, at: &Setting { way_out, ..at.clone() } }.all(body);
            })
        };
        self.b.step(&step, |b| {
            is_written = true;
            write(b);
        });
        if !is_written {
            self.b.nested(write);
        }
        if let Some(flag) = has_broken {
            let (_, leaving) = self.apart(Self::leave_loop);
            self.b.push(Stmt::If(flag.into(), leaving, Vec::new()));
        }
    }

    fn target(&self, Name { text: name, span }: &Name) -> Result<Var> {
        let (message, remedy) = match self.meaning(name) {
            Some(Binding::Variable(var)) => return Ok(*var),
            Some(Binding::Pool(_)) => (format!("`{name}` is a kept roll"), "give this number a name of its own"),
            _ => (
                format!("`{name}` can't be changed, since the sheet is settled before any die is rolled"),
                "change a metric, a pool such as `dice` or a step's own names; or change it under [inputs] or [tables]",
            ),
        };
        self.refuse(span, message, remedy)
    }
}
