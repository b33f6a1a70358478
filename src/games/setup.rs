//! Everything that a scenario settles, checked and ready to become a procedure.

use super::{Attempt, Field, Shape, Tables, Value, Values};
use crate::problem::Result;
use crate::procedure::language::Script;
use crate::procedure::{Binding, Builder, HouseRule, Metric, Outcome, Procedure, Series};
use crate::words::canonical;

#[derive(Debug, Clone)]
pub struct Setup {
    pub attempt: &'static Attempt,
    /// With their defaults filled in, as are the rulings.
    pub inputs: Values,
    pub rulings: Values,
    pub tables: Tables,
    pub series: Option<Series>,
    /// The keys that its `[series]` gives.
    pub series_values: Values,
    pub house_rules: Vec<HouseRule>,
    /// The procedure of a custom attempt.
    pub script: Option<Script>,
    /// What the scenario's own `[outcomes]` and `[metrics]` declare.
    pub outcomes: Vec<Outcome>,
    pub metrics: Vec<Metric>,
}

impl Setup {
    pub fn procedure(&self) -> Result<Procedure> {
        let attempt = self.attempt;
        let mut b = Builder::new(attempt.steps, &self.house_rules, self.series.clone());
        for field in attempt.rulings {
            b.input(field.name, self.binding(Some(field), self.rulings.get(field)));
        }
        for field in attempt.all_inputs() {
            b.input(field.name, self.binding(Some(field), self.inputs.get(field)));
        }
        if attempt.is_custom() {
            self.inputs.0.iter().for_each(|(name, value)| b.input(name, self.binding(None, Some(value))));
        }
        for field in attempt.carries {
            b.carry(field.name, self.inputs.number(field));
        }
        attempt.outcomes.iter().chain(&self.outcomes).for_each(|outcome| b.outcome(outcome.clone()));
        attempt.all_metrics().for_each(|metric| b.metric(metric.clone()));
        for (name, _) in attempt.steps.iter().flat_map(|step| step.names) {
            b.named(name);
        }
        // A custom procedure may change its own inputs, as a shrinking pool does.
        for name in self.script.iter().flat_map(Script::assigned) {
            if self.inputs.0.get(name).and_then(Value::number).is_some() {
                b.named(name);
            }
        }

        let scripts: Vec<&Script> = self.house_rules.iter().map(|rule| &rule.script).chain(&self.script).collect();
        let figures: Vec<&str> = attempt.figures.iter().map(|figure| figure.name).collect();
        let reported: Vec<&str> = self.metrics.iter().map(|metric| &*metric.name).collect();
        b.declare(&scripts, &figures, &reported)?;
        (attempt.build)(self, &mut b)?;
        for metric in &self.metrics {
            b.report(metric.clone())?;
        }
        b.finish()
    }

    /// The question whose answer a crafter wants as high as it can be, unless they say otherwise.
    pub fn usual_aim(&self) -> &'static str {
        if self.series.as_ref().is_some_and(|series| series.goal.is_none()) { "mean(successes)" } else { "P(success)" }
    }

    fn binding(&self, field: Option<&Field>, value: Option<&Value>) -> Binding {
        let same = |option: &str| (option.to_owned(), option.to_owned());
        let known = match field.map(|field| field.shape) {
            Some(Shape::Choice(options)) => options.iter().copied().map(same).collect(),
            Some(Shape::Row(table)) => {
                let rows = self.tables.rows(table).iter().rev();
                rows.flat_map(|row| row.spellings().map(|spelling| (spelling.to_owned(), row.name.to_string())))
                    .collect()
            }
            Some(Shape::List { .. }) => return Binding::List,
            _ => Vec::new(),
        };
        match value {
            None => Binding::Missing,
            Some(Value::Word(word)) => Binding::Choice { chosen: canonical(word), known },
            Some(value) => value.number().map_or(Binding::List, Binding::Number),
        }
    }
}
