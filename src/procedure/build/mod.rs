//! Builds a procedure statement by statement.

mod choosing;
mod idle_rules;
mod loops;
mod marks;
mod pools;
mod series;
mod steps;

pub use choosing::Points;
pub(crate) use marks::Handful;
use std::borrow::Cow;

use super::series::Carry;
use super::{Binding, Figure, HouseRule, Play, Procedure, Scope, Series, Site, Sum};
use crate::dice::{Dice, Part};
use crate::problem::{Problem, Problems, Result};
use crate::program::{Draw, Expr, Label, OUTCOME, Scene, SiteId, Stmt, Var};
use crate::terms::{Metric, Outcome, SUCCESS, Step, UNFINISHED};
use crate::words::suggestion;
use marks::Pools;

/// How much has been spent on writing out users' functions.
#[derive(Default)]
pub(super) struct Expansion {
    pub tenths: usize,
    pub depth: usize,
}

pub struct Builder<'a> {
    /// The procedure so far; its body is the list of statements now being written.
    pub(super) procedure: Procedure,
    /// Where an ending goes: the end of the step being written, or of the trial.
    pub(super) ending: Label,
    pub(super) carry: Carry,
    pub(super) steps: &'a [Step],
    pub(crate) pools: Pools,
    pub(super) expansion: Expansion,
    /// Whether the step `start` has been written.
    pub(super) has_started: bool,
    pub(super) problems: Problems,
    pub(super) rules: &'a [HouseRule],
    pub(super) spliced: Vec<bool>,
    /// The variables that have a value before the first step.
    opening: Vec<i32>,

    /// Gives their first values to the inputs that have become variables.
    pub(super) starts: Vec<Stmt>,
    /// What follows whenever a user's rule changes one of these variables.
    consequences: Vec<(Var, Vec<Stmt>)>,
}

impl<'a> Builder<'a> {
    pub fn new(scope: Scope, steps: &'a [Step], rules: &'a [HouseRule], series: Option<Series>, play: Play) -> Self {
        let (variables, outcomes, sites) = (vec![None], vec![SUCCESS, UNFINISHED], vec![Site::BuiltIn]);
        Self::around(
            Procedure { variables, outcomes, sites, series, play, scope, ..Procedure::default() },
            steps,
            rules,
        )
    }

    pub(super) fn around(procedure: Procedure, steps: &'a [Step], rules: &'a [HouseRule]) -> Self {
        Self {
            ending: procedure.exit,
            pools: Pools::default(),
            expansion: Expansion::default(),
            has_started: false,
            procedure,
            carry: Carry::default(),
            steps,
            problems: Problems::default(),
            rules,
            spliced: vec![false; rules.len()],
            opening: Vec::new(),
            starts: Vec::new(),
            consequences: Vec::new(),
        }
    }

    /// Adds an outcome, or describes one that is there already.
    pub fn outcome(&mut self, outcome: Outcome) {
        match self.procedure.outcomes.iter_mut().find(|known| known.name == outcome.name) {
            Some(known) => *known = outcome,
            None => self.procedure.outcomes.push(outcome),
        }
    }

    /// Reports the variable of this name, in place of any metric that has its name or role.
    pub fn metric(&mut self, metric: Metric) {
        let var = self.introduce(&metric.name);
        for (other, _) in &mut self.procedure.metrics {
            other.role = other.role.filter(|&role| Some(role) != metric.role);
        }
        match self.procedure.metrics.iter_mut().find(|(_, known)| *known == var) {
            Some((known, _)) => *known = metric,
            None => self.procedure.metrics.push((metric, var)),
        }
    }

    /// Adds a metric that a scenario asks for, which must name a number.
    pub fn report(&mut self, metric: Metric) -> Result<()> {
        if let Some(Binding::Number(_) | Binding::Variable(_) | Binding::ReadOnly(_)) =
            self.procedure.scope.get(&metric.name)
        {
            self.metric(metric);
            return Ok(());
        }
        let numbers = self.procedure.scope.variables();
        let problem = Problem::new(format!("nothing sets the metric `{}`", metric.name))
            .about(&format!("metrics.{}", metric.name));
        Err(problem.remedy(suggestion(&metric.name, numbers.map(|(name, _)| name))).into())
    }

    /// The variable of a name that the attempt declares: an input, a figure, a metric or one that a step exposes.
    pub fn named(&mut self, name: &str) -> Var {
        debug_assert!(self.procedure.scope.get(name).is_some(), "the attempt declares no `{name}`");
        self.introduce(name)
    }

    /// The variable of this name, made if need be. One that replaces an input starts with the input's value.
    pub fn introduce(&mut self, name: &str) -> Var {
        let start = match self.procedure.scope.get(name) {
            Some(Binding::Variable(var) | Binding::ReadOnly(var)) => return *var,
            Some(Binding::Number(value)) => Some(*value),
            _ => None,
        };
        let var = self.procedure.variable(Some(name));
        self.procedure.scope.bind(name, Binding::Variable(var));
        if let Some(start) = start {
            self.open(var, start);
            self.starts.push(Stmt::Set(var, start.into()));
        }
        var
    }

    pub fn names<const N: usize>(&mut self, names: [&str; N]) -> [Var; N] {
        names.map(|name| self.named(name))
    }

    /// Lets questions know a number that is not reported for what it is.
    pub fn describe(&mut self, metric: Metric) {
        let var = self.introduce(&metric.name);
        self.procedure.unlisted.push((metric, var));
    }

    /// Says what follows whenever a user's rule changes one of these variables.
    pub fn after_any_change(&mut self, vars: &[Var], write: impl FnOnce(&mut Self)) {
        let consequence = self.nested(write);
        self.consequences.extend(vars.iter().map(|&var| (var, consequence.clone())));
    }

    /// Sets a variable as a user's rule does.
    pub(super) fn change(&mut self, var: Var, value: impl Into<Expr>) {
        self.set(var, value);
        if let Some((_, consequence)) = self.consequences.iter().find(|(changed, _)| *changed == var) {
            self.push(Stmt::Scene(Scene::Consequence, consequence.clone()));
        }
    }

    /// A new variable with no name, holding `value`.
    pub fn hold(&mut self, value: impl Into<Expr>) -> Var {
        let var = self.procedure.variable(None);
        self.set(var, value);
        var
    }

    /// The same, for a value that follows from the inputs, and that the sheet may be worked out from.
    pub fn hold_from_start(&mut self, value: Expr) -> Var {
        let (start, var) = (self.at_start(value.clone()).unwrap_or_default(), self.hold(value));
        self.open(var, start);
        var
    }

    fn open(&mut self, var: Var, value: i32) {
        self.opening.resize(self.procedure.variables.len(), 0);
        self.opening[var.index()] = value;
    }

    /// The value of an expression before the first attempt's first step.
    pub fn at_start(&mut self, expr: impl Into<Expr>) -> Result<i32> {
        self.opening.resize(self.procedure.variables.len(), 0);
        Ok(expr.into().eval(&self.opening).map_err(|fault| self.procedure.explain(&fault))?)
    }

    /// Puts a figure on the sheet, and gives the variable that holds it.
    pub fn figure(&mut self, figure: &Figure, sum: impl Into<Sum>) -> Result<Var> {
        let sum = sum.into();
        self.opening.resize(self.procedure.variables.len(), 0);
        let line = sum.line(figure, &self.opening).map_err(|fault| self.procedure.explain(&fault))?;
        let var = self.hold(sum.total());
        self.open(var, line.value);
        self.procedure.sheet.lines.push(line);
        self.procedure
            .scope
            .bind(&figure.name, if figure.changeable { Binding::Variable(var) } else { Binding::ReadOnly(var) });
        Ok(var)
    }

    pub fn note(&mut self, note: impl Into<String>) {
        self.procedure.sheet.notes.push(note.into());
    }

    /// Whether an expression can differ from one attempt to the next.
    pub fn varies(&self, expr: &Expr) -> bool {
        let mut reads_variable = false;
        expr.each_var(&mut |_| reads_variable = true);
        reads_variable && self.procedure.series.is_some()
    }

    pub(super) fn push(&mut self, stmt: Stmt) {
        self.procedure.body.push(stmt);
    }

    /// The statements that `write` makes, kept apart.
    pub(super) fn nested(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.procedure.body);
        write(self);
        std::mem::replace(&mut self.procedure.body, outer)
    }

    pub fn set(&mut self, var: Var, value: impl Into<Expr>) {
        self.push(Stmt::Set(var, value.into()));
    }

    pub fn set_named(&mut self, name: &str, value: impl Into<Expr>) {
        let var = self.named(name);
        self.set(var, value);
    }

    pub fn add(&mut self, var: Var, amount: impl Into<Expr>) {
        self.set(var, var + amount);
    }

    /// Rolls dice, and gives their total or successes.
    pub fn roll(&mut self, label: impl Into<Cow<'static, str>>, dice: Dice<Expr>) -> Var {
        let [total] = self.roll_reading(label, dice, [Part::Total]);
        total
    }

    /// Rolls dice into the variable of this name.
    pub fn roll_into(&mut self, name: &str, label: &'static str, dice: Dice<Expr>) -> Var {
        let total = self.named(name);
        self.push(Stmt::Draw(Box::new(Draw::roll(label.into(), &dice, &[(Part::Total, total)], SiteId::BUILT_IN))));
        total
    }

    /// Rolls dice once, and reads several things from them.
    pub fn roll_reading<const N: usize>(
        &mut self,
        label: impl Into<Cow<'static, str>>,
        dice: Dice<Expr>,
        parts: [Part; N],
    ) -> [Var; N] {
        let reads = parts.map(|part| (part, self.procedure.variable(None)));
        self.push(Stmt::Draw(Box::new(Draw::roll(label.into(), &dice, &reads, SiteId::BUILT_IN))));
        reads.map(|(_, var)| var)
    }

    pub fn when(&mut self, condition: impl Into<Expr>, then: impl FnOnce(&mut Self)) {
        self.either(condition, then, |_| ());
    }

    pub fn either(&mut self, condition: impl Into<Expr>, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let (yes, no) = (self.nested(yes), self.nested(no));
        self.push(Stmt::If(condition.into(), yes, no));
    }

    /// Statements that can be left early, by the label that `write` is given.
    pub fn block(&mut self, write: impl FnOnce(&mut Self, Label)) {
        let label = self.procedure.labels.fresh();
        let body = self.nested(|b| write(b, label));
        self.push(Stmt::Block(label, body));
    }

    pub fn leave_if(&mut self, condition: impl Into<Expr>, label: Label) {
        self.when(condition, |b| b.push(Stmt::Leave(label)));
    }

    /// Skips all later steps. Inside a step, the ending waits for the step's `after` rules.
    pub fn end(&mut self, outcome: &Outcome) {
        self.end_at(&outcome.name, self.ending);
    }

    pub fn end_if(&mut self, condition: impl Into<Expr>, outcome: &Outcome) {
        self.when(condition, |b| b.end(outcome));
    }

    pub(super) fn end_at(&mut self, outcome: &str, label: Label) {
        let code = self.procedure.code_of(outcome).expect("an attempt declares every outcome that it ends with");
        self.set(OUTCOME, code);
        self.push(Stmt::Leave(label));
    }

    /// Makes a variable of an input that passes from each attempt of a series to the next.
    pub fn carry(&mut self, name: &str, start: i32) {
        let var = self.procedure.variable(Some(name));
        self.procedure.scope.bind_input(name, Binding::Variable(var));
        self.open(var, start);
        self.carry.inputs.push((var, start));
    }
}
