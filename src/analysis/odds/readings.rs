//! What to measure in a procedure, and how an engine's findings are read back as odds.

use crate::analysis::statistics::{Part, Quotients, Unseen};
use crate::analysis::{Answer, Basis, Bin, Distribution, MetricOdds, Odds, OutcomeOdds, Pairs};
use crate::engine::{Joint, Weighted};
use crate::language::Statistic;
use crate::procedure::{Procedure, Question};
use crate::program::passes::measure::Measure;
use crate::program::passes::{Program, read_by};
use crate::program::{Expr, OUTCOME, Scene, Stmt};
use crate::terms::{Kind, Metric, Role, UNFINISHED};

/// Which metrics to find. Fewer are quicker.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// None: only the outcomes and the answers.
    Outcomes,
    /// Those that have a role, or that a series adds up.
    Roles,
    /// All of them.
    Metrics,
    /// All of them, and potency against drain.
    Everything,
}

/// Names one of the measures, and so the joint that an engine finds for it.
#[derive(Clone, Copy)]
struct Slot(usize);

pub struct Readings<'a> {
    procedure: &'a Procedure,
    pub measures: Vec<Measure>,
    outcome: Slot,
    metrics: Vec<(&'a Metric, Slot)>,
    questions: Vec<(&'a Question, Vec<(Statistic, Slot)>)>,
    /// Potency by drain.
    pairs: Option<Slot>,
}

impl<'a> Readings<'a> {
    pub fn new(procedure: &'a Procedure, questions: &'a [Question], scope: Scope) -> Self {
        let mut measures = Vec::new();
        let mut measure = |measure: Measure| {
            measures.push(measure);
            Slot(measures.len() - 1)
        };
        let outcome = measure(Measure::of(OUTCOME));
        let is_wanted = |metric: &Metric| {
            let is_risk = metric.risk.is_some() && procedure.series.is_some();
            scope >= Scope::Metrics
                || scope == Scope::Roles && (metric.role.is_some() || metric.is_users || metric.spent || is_risk)
        };
        let metrics = procedure.metrics.iter().filter(|(metric, _)| is_wanted(metric)).map(|(metric, var)| {
            let by = if metric.given_success { procedure.ended_as(Kind::Success) } else { 0.into() };
            (metric, measure(Measure::by(*var, by)))
        });
        let metrics = metrics.collect();
        let questions = questions.iter().map(|question| {
            (question, question.parts.iter().map(|(statistic, part)| (*statistic, measure(part.clone()))).collect())
        });
        let questions = questions.collect();
        let pair =
            procedure.role(Role::Potency).zip(procedure.role(Role::Drain)).filter(|_| scope == Scope::Everything);
        let pairs = pair.map(|((_, potency), (_, drain))| measure(Measure::by(*potency, *drain)));
        Self { procedure, measures, outcome, metrics, questions, pairs }
    }

    /// Whether a question reads only what is measured already.
    pub fn covers(&self, question: &Question) -> bool {
        let variables = self.procedure.variables.len();
        read_by(variables, question.parts.iter().map(|(_, part)| part)).is_subset(&read_by(variables, &self.measures))
    }

    /// `program` is the one that has these measures; for a simulation, as it is once optimised.
    pub fn odds(&self, program: &Program, basis: Basis, joints: &[Joint], work: u64) -> Odds {
        let is_counted = basis != Basis::Exact;
        let swings = is_counted.then(|| program.swings());
        let swing = |slot: usize| swings.as_ref().map_or(0.0, |swings| swings[slot]);
        let distribution = |Slot(slot), only_where_it_holds: bool| {
            let entries = joints[slot].iter().filter(|entry| !only_where_it_holds || entry.by == 1);
            let Measure { value, range, .. } = &program.measures[slot];
            let weights = entries.map(|entry| (entry.value, entry.weight));
            Distribution::new(weights, is_counted && value.constant().is_none())
                .allowing_for(Unseen { range: *range, swing: swing(slot) })
        };
        let metric = |&(metric, slot): &(&Metric, Slot)| MetricOdds {
            metric: metric.clone(),
            all: distribution(slot, false),
            given_success: metric.given_success.then(|| distribution(slot, true)),
        };
        let part = |&(statistic, slot): &(Statistic, Slot)| match statistic {
            Statistic::MeanOfQuotient => Part::Quotient(Quotients::new(&joints[slot.0], is_counted, swing(slot.0))),
            _ => Part::of(statistic, distribution(slot, true)),
        };
        let answer = |(question, parts): &(&Question, Vec<(Statistic, Slot)>)| Answer {
            question: question.text.clone(),
            better: question.better,
            subject: question.subject.clone(),
            parts: parts.iter().map(part).collect(),
            combination: question.combination.clone(),
        };

        let mut set = Vec::new();
        endings_set(&program.body, &mut set);
        let (mut outcomes, mut endings) = (Vec::new(), Vec::new());
        let codes = distribution(self.outcome, false);
        for (code, outcome) in (1..).zip(&self.procedure.outcomes) {
            let weight =
                joints[self.outcome.0].iter().find(|entry| entry.value == code).map_or(0.0, |entry| entry.weight);
            let is_unfinished = outcome.name == UNFINISHED.name;
            if let Some(chance) = codes.chance(|ended| ended == code).filter(|_| weight > 0.0 || !is_unfinished) {
                endings.push((outcomes.len() as i32, weight));
                let is_possible = weight > 0.0 || is_counted && set.contains(&code);
                outcomes.push(OutcomeOdds { outcome: outcome.clone(), chance, is_possible });
            }
        }
        outcomes.shrink_to_fit();
        Odds {
            basis,
            played: None,
            sheet: self.procedure.sheet.clone(),
            series: self.procedure.series.clone(),
            outcomes,
            metrics: self.metrics.iter().map(metric).collect(),
            answers: self.questions.iter().map(answer).collect(),
            work,
            pairs: self.pairs.map(|Slot(slot)| pairs(&joints[slot], is_counted)),
            endings: Distribution::new(endings.into_iter(), is_counted),
        }
    }
}

/// The outcomes that are left in a program, outside any attempt of a series.
fn endings_set(body: &[Stmt], codes: &mut Vec<i32>) {
    for stmt in body {
        match stmt {
            Stmt::Set(OUTCOME, Expr::Const(code)) => codes.push(*code),
            Stmt::Scene(Scene::Attempt, _) => {}
            _ => stmt.bodies().into_iter().for_each(|inner| endings_set(inner, codes)),
        }
    }
}

fn pairs(joint: &Joint, is_counted: bool) -> Pairs {
    let bins = |pick: fn(&Weighted) -> i32| {
        let mut values: Vec<(i32, f64)> = joint.iter().map(|entry| (pick(entry), entry.weight)).collect();
        values.sort_by_key(|(value, _)| *value);
        Distribution::new(values.into_iter(), is_counted).bins(9, 0.003)
    };
    let (potency, drain) = (bins(|entry| entry.value), bins(|entry| entry.by));
    let position = |bins: &[Bin], value: i32| bins.partition_point(|bin| bin.high < value);
    let mut weights = vec![0.0; potency.len() * drain.len()];
    joint.iter().for_each(|entry| {
        weights[position(&drain, entry.by) * potency.len() + position(&potency, entry.value)] += entry.weight
    });
    let cells = Distribution::new((0..).zip(weights), is_counted);
    let row = |row: usize| {
        (0..potency.len())
            .filter_map(|column| cells.chance(|cell| cell as usize == row * potency.len() + column))
            .collect()
    };
    Pairs { chances: (0..drain.len()).map(row).collect(), potency, drain }
}
