//! Everything that a scenario settles, checked and ready to become a procedure.

use std::sync::Arc;

use super::{Attempt, Rules, Tables, Values};
use crate::problem::Result;
use crate::procedure::language::Script;
use crate::procedure::{Builder, HouseRule, Metric, Outcome, Procedure, Series};

#[derive(Debug, Clone)]
pub struct Setup {
    pub attempt: Arc<Attempt>,
    /// With their defaults filled in, as are the rulings.
    pub inputs: Values,
    pub rulings: Values,
    pub tables: Tables,
    pub series: Option<Series>,
    /// The keys that its `[series]` gives.
    pub series_values: Values,
    pub house_rules: Vec<HouseRule>,

    /// What the scenario's own `[outcomes]` and `[metrics]` declare.
    pub outcomes: Vec<Outcome>,
    pub metrics: Vec<Metric>,
}

impl Setup {
    /// Its house rules, and its procedure if a file gives that.
    pub(super) fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.house_rules.iter().map(|rule| &rule.script).chain(self.attempt.script())
    }

    pub fn procedure(&self) -> Result<Procedure> {
        let attempt = &*self.attempt;
        let mut b = Builder::new(self.scope(), &attempt.steps, &self.house_rules, self.series.clone());
        for field in &attempt.carries {
            b.carry(&field.name, self.inputs.number(field));
        }
        attempt.outcomes.iter().chain(&self.outcomes).for_each(|outcome| b.outcome(outcome.clone()));
        attempt.metrics.iter().for_each(|metric| b.metric(metric.clone()));
        for (name, _) in attempt.steps.iter().flat_map(|step| step.names) {
            b.named(name);
        }
        for field in attempt.inputs.iter().filter(|field| field.is_variable && self.inputs.optional(field).is_some()) {
            b.named(&field.name);
        }
        let figures: Vec<&str> = attempt.figures.iter().map(|figure| &*figure.name).collect();
        let reported: Vec<&str> = self.metrics.iter().map(|metric| &*metric.name).collect();
        b.declare(&self.scripts().collect::<Vec<_>>(), &figures, &reported)?;
        for (figure, formula) in attempt.figures.iter().filter_map(|figure| Some((figure, figure.formula.as_ref()?))) {
            let working = b.working(formula)?;
            b.figure(figure, working)?;
        }
        match &attempt.rules {
            Rules::BuiltIn(build) => build(self, &mut b)?,
            Rules::Scripted(script) => {
                let names = script.iter().flat_map(Script::numbers_set).filter(|_| reported.is_empty());
                names.filter(|name| !figures.contains(name)).for_each(|name| b.metric(Metric::named(name)));
                script.iter().for_each(|script| b.script(script));
            }
        }
        for metric in &self.metrics {
            b.report(metric.clone())?;
        }
        b.finish()
    }

    /// The question whose answer a crafter wants as high as it can be, unless they say otherwise.
    pub fn usual_aim(&self) -> &'static str {
        if self.series.as_ref().is_some_and(|series| series.goal.is_none()) { "mean(successes)" } else { "P(success)" }
    }
}
