//! The JSON of `plan`.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Answered, Head, document};
use crate::analysis::plan::{Choices, Plan, Way};
use crate::report::view::advice::plan::rule;

#[derive(Serialize)]
struct Plans<'a> {
    results: Vec<Planned<'a>>,
}

#[derive(Serialize)]
struct Planned<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    scores: Vec<Score<'a>>,
    worths: IndexMap<&'a str, Vec<Worth>>,
    decisions: Vec<Decided<'a>>,
}

#[derive(Serialize)]
struct Score<'a> {
    way: Way,
    #[serde(flatten)]
    answer: Answered<'a>,
}

#[derive(Serialize)]
struct Worth {
    points: i32,
    value: f64,
}

#[derive(Serialize)]
struct Decided<'a> {
    decision: &'a str,
    occasion: &'a str,
    rules: Vec<String>,
    columns: Vec<&'a str>,
    table: Vec<Situation<'a>>,
}

#[derive(Serialize)]
struct Situation<'a> {
    seen: &'a [i32],
    visits: f64,
    choice: i32,
    gain: f64,
}

fn decided(choices: &Choices) -> Decided<'_> {
    Decided {
        decision: &choices.point.decision.name,
        occasion: &choices.point.occasion,
        rules: choices.rules.iter().map(|each| rule(choices, each)).collect(),
        columns: choices.shown.iter().map(|sight| sight.name()).collect(),
        table: choices
            .table
            .iter()
            .map(|met| Situation { seen: &met.seen, visits: met.visits, choice: met.taken, gain: met.gain })
            .collect(),
    }
}

pub fn plans(all: &[Plan]) -> String {
    let results = all.iter().map(|plan| Planned {
        head: Head::new(&plan.title, &plan.attempt, &plan.label, Some(plan.basis)),
        scores: plan.scores.iter().map(|(way, answer)| Score { way: *way, answer: answer.into() }).collect(),
        worths: plan
            .worths
            .iter()
            .map(|worth| (&*worth.key, worth.curve.iter().map(|&(points, value)| Worth { points, value }).collect()))
            .collect(),
        decisions: plan.decisions.iter().map(decided).collect(),
    });
    document(Plans { results: results.collect() })
}
