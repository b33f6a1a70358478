//! Turns a user's statements into a procedure's own, through the builder that games use.

use super::Code;
use super::compile_expression::Compiler;
use super::syntax::{Name, Repetition, Script, Statement, Term};
use crate::dice::Part;
use crate::problem::Result;
use crate::procedure::{Binding, Builder, Expr, HouseRule, Label, OUTCOME, Operand, Timing, Var};

/// Where a script runs.
struct Setting<'a> {
    code: &'a Code,
    timing: Option<Timing>,
    ending: Label,
    not_yet: Vec<(&'a str, &'a str)>,
}

impl Builder<'_> {
    /// Writes the script's statements, noting any problems with them. Its `end` leaves `ending`.
    pub(in crate::procedure) fn compile(&mut self, script: &Script, rule: Option<&HouseRule>, ending: Label) {
        let not_yet = rule.map(|rule| self.names_not_yet_set(rule)).unwrap_or_default();
        let setting = Setting { code: &script.code, timing: rule.map(|rule| rule.timing), ending, not_yet };
        self.statements(&script.statements, &setting);
    }

    /// The names that only later steps set, which would always read as 0 in this rule.
    fn names_not_yet_set(&self, rule: &HouseRule) -> Vec<(&'static str, &'static str)> {
        let at = self.steps.iter().position(|step| step.name == rule.step);
        let repeats = at.is_some_and(|at| self.steps[at].repeats);
        let run = self.steps.iter().enumerate().map(|(index, step)| {
            let just_ran = rule.timing == Timing::After && (Some(index) == at || step.within == Some(rule.step));
            (step, Some(index) < at || just_ran || repeats && step.repeats)
        });
        let (earlier, later): (Vec<_>, Vec<_>) = run.partition(|(_, has_run)| *has_run);
        let is_set = |name: &str| {
            earlier.iter().any(|(step, _)| step.names.iter().any(|(exposed, _)| *exposed == name))
                || self.rules.iter().any(|rule| rule.script.assigned().any(|target| target == name))
        };
        let names = later.iter().flat_map(|(step, _)| step.names.iter().map(|(name, _)| (*name, step.name)));
        names.filter(|(name, _)| !is_set(name)).collect()
    }

    fn statements(&mut self, statements: &[Statement], setting: &Setting) {
        for statement in statements {
            let written = self.statement(statement, setting);
            self.problems.keep(written);
        }
    }

    fn compiler<'a>(&'a mut self, setting: &'a Setting) -> Compiler<'a> {
        Compiler { procedure: &mut self.procedure, code: setting.code, dice_allowed: true, not_yet: &setting.not_yet }
    }

    /// A condition, or a stand-in with its problem noted, so that the statements under it are still checked.
    fn test(&mut self, term: &Term, setting: &Setting) -> Expr {
        let condition = self.compiler(setting).condition(term);
        self.problems.keep(condition).unwrap_or(true.into())
    }

    fn statement(&mut self, statement: &Statement, setting: &Setting) -> Result<()> {
        match statement {
            Statement::Assign(name, op, term) => {
                let var = self.target(name, setting)?;
                let mut compiler = self.compiler(setting);
                let mut value = compiler.value(term)?;
                if let Some(op) = op {
                    value = compiler.operation(*op, var.into(), value, &(name.span.start..term.span.end));
                }
                self.change(var, value);
            }
            Statement::Read([total, ones], dice, span) => {
                let reads = [Part::Total, Part::Ones].map(|part| (part, self.procedure.variable(None)));
                self.compiler(setting).roll(dice, &reads, span)?;
                for (name, (_, read)) in [total, ones].into_iter().zip(reads) {
                    let var = self.target(name, setting)?;
                    self.change(var, read);
                }
            }
            Statement::If(condition, yes, no) => {
                let condition = self.test(condition, setting);
                self.either(condition, |b| b.statements(yes, setting), |b| b.statements(no, setting));
            }
            Statement::Repeat(repetition, body, span) => {
                let (times, before, after) = match repetition {
                    Repetition::Times(times, until) => {
                        (Some(self.compiler(setting).value(times)?), None, until.as_ref())
                    }
                    Repetition::While(condition) => (None, Some(self.test(condition, setting)), Some(condition)),
                    Repetition::Until(condition) => (None, None, Some(condition)),
                };
                let (site, is_while) = (self.site(setting.code, span.clone()), before.is_some());
                // A `while` is tested at the end of each round, as `until` is, so that it may use them all.
                self.when(before.unwrap_or(true.into()), |b| {
                    b.repeat_at(site, times, |b, done| {
                        b.statements(body, setting);
                        if let Some(condition) = after.map(|term| b.test(term, setting)) {
                            b.leave_if(if is_while { condition.not() } else { condition }, done);
                        }
                    });
                });
            }
            Statement::End(outcome, _) => self.end_at(&outcome.text, setting.ending),
            Statement::CarryOn(_) if setting.timing == Some(Timing::After) => self.set(OUTCOME, 0),
            Statement::CarryOn(span) => {
                let problem = setting.code.problem(span, "there is no ending to cancel here");
                return Err(problem.remedy("`carry_on` belongs in a rule that comes `after` a step").into());
            }
        }
        Ok(())
    }

    fn target(&self, name: &Name, setting: &Setting) -> Result<Var> {
        if let Some(Binding::Variable(var)) = self.procedure.names.get(&name.text) {
            return Ok(*var);
        }
        let message = format!("`{}` can't be changed, since the sheet is settled before any die is rolled", name.text);
        let remedy =
            "change a metric, a pool such as `dice` or a step's own names; or change it under [inputs] or [tables]";
        Err(setting.code.problem(&name.span, message).remedy(remedy).into())
    }
}
