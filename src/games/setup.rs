//! Makes a procedure from everything that a scenario has settled.

use super::{Rules, Setup, Value};
use crate::language::{Asked, Script};
use crate::problem::{Problem, Result};
use crate::procedure::{Builder, Procedure};
use crate::terms::{Better, Metric};
use crate::words::suggestion;

impl Setup {
    /// Its house rules, and its procedure if a file gives that.
    pub(super) fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.house_rules.iter().map(|rule| &rule.script).chain(self.attempt.script())
    }

    pub fn procedure(&self) -> Result<Procedure> {
        let attempt = &*self.attempt;
        let mut b =
            Builder::new(self.scope(), &attempt.steps, &self.house_rules, self.series.clone(), self.play.clone());
        for field in &attempt.carries {
            b.carry(&field.name, self.inputs.optional(field).unwrap_or(0));
        }
        attempt.outcomes.iter().chain(&self.outcomes).for_each(|outcome| b.outcome(outcome.clone()));
        attempt.metrics.iter().for_each(|metric| b.metric(metric.clone()));
        for (name, _) in attempt.steps.iter().flat_map(|step| step.names) {
            b.introduce(name);
        }
        for field in attempt
            .inputs
            .iter()
            .filter(|field| field.is_variable && self.inputs.get(field).and_then(Value::number).is_some())
        {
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
        let mut procedure = b.finish()?;
        self.require_known_play(&mut procedure).map(|()| procedure)
    }

    /// A slip in `[play]` is an error even where nothing is decided.
    fn require_known_play(&self, procedure: &mut Procedure) -> Result<()> {
        self.play.aim.iter().try_for_each(|aim| procedure.question(aim).map(drop))?;
        let own = procedure.points.iter().map(|point| &point.decision);
        let known: indexmap::IndexSet<&str> =
            self.attempt.decisions.iter().chain(own).map(|decision| &*decision.name).collect();
        let Some((name, _)) = self.play.rules.iter().find(|(name, _)| !known.contains(name.as_str())) else {
            return Ok(());
        };
        let remedy =
            if known.is_empty() { "remove the rule, or add a `choose`".into() } else { suggestion(name, known) };
        Err(Problem::new(format!("there is no decision `{name}`"))
            .about(&format!("play.rules.{name}"))
            .remedy(remedy)
            .into())
    }

    /// The question that best play does best by, which says which way is better.
    pub fn aim(&self) -> Result<Asked> {
        let counts_items = self.series.as_ref().is_some_and(|series| series.goal.is_none());
        let usual = || Asked::typed(if counts_items { "mean(successes)" } else { "P(success)" });
        self.play.aim.clone().map_or_else(|| Ok(usual()?.wanting(Better::More)), Ok)
    }
}
