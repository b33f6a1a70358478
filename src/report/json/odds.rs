//! The JSON of `run` and `report`.

use std::io::{self, Write};

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::{Answered, Differs, Figure, Head, Interval, write_document};
use crate::analysis::{CellOdds, Distribution, MetricOdds, Odds, Results};
use crate::games::Values;
use crate::terms::{Kind, Role};

#[derive(Serialize)]
struct Cells<'a> {
    #[serde(serialize_with = "a_batch_at_a_time")]
    results: &'a Results,
}

fn a_batch_at_a_time<S: Serializer>(results: &&Results, serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(Some(results.cells.len()))?;
    for cells in results.batches() {
        let wholes: Vec<Option<Odds>> = cells.par_iter().map(|cell| results.whole(cell)).collect();
        let cells = cells.par_iter().zip(&wholes);
        let cells: Vec<Cell> =
            cells.map(|(cell, whole)| Cell::new(cell, whole.as_ref().or(cell.odds.as_ref().ok()))).collect();
        cells.iter().try_for_each(|cell| list.serialize_element(cell))?;
    }
    list.end()
}

#[derive(Serialize)]
struct Cell<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    path: &'a str,
    refused: Option<String>,
    inputs: Option<Values>,
    rulings: Option<Values>,
    house_rules: Vec<String>,
    #[serde(flatten)]
    found: Option<Found<'a>>,
    compared_with: Option<usize>,
    differences: Vec<Differs<'a>>,
}

#[derive(Serialize)]
struct Found<'a> {
    sheet: IndexMap<&'a str, i32>,
    notes: Vec<&'a String>,

    outcomes: IndexMap<&'a str, Ending>,
    metrics: IndexMap<&'a str, Measured<'a>>,
    answers: Vec<Answered<'a>>,
}

#[derive(Serialize)]
struct Ending {
    p: f64,
    low: f64,
    high: f64,
    kind: Kind,
    possible: bool,
}

#[derive(Serialize)]
struct Measured<'a> {
    role: Option<Role>,
    unit: &'a str,
    #[serde(flatten)]
    all: Spread,
    #[serde(skip_serializing_if = "Option::is_none")]
    given_success: Option<Spread>,
}

#[derive(Serialize)]
struct Spread {
    mean: Option<f64>,
    #[serde(flatten)]
    interval: Interval,
    deviation: Option<f64>,
    median: Figure,
    p90: Figure,
    distribution: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    value: i32,
    p: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    low: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    high: Option<f64>,
}

impl<'a> Cell<'a> {
    fn new(cell: &'a CellOdds, odds: Option<&'a Odds>) -> Self {
        let setup = cell.setup();
        let house_rules = setup.iter().flat_map(|setup| &setup.house_rules).map(|rule| rule.name.clone()).collect();
        let (inputs, rulings) = setup.map(|setup| (setup.inputs, setup.rulings)).unzip();
        Self {
            head: Head::new(&cell.title, &cell.attempt, &cell.label, odds.map(|odds| odds.basis)).played(cell.played()),
            path: &cell.path,
            refused: cell.odds.as_ref().err().map(|refusal| refusal.summary()),
            inputs,
            rulings,
            house_rules,
            found: odds.map(Found::from),
            compared_with: cell.compared_with,
            differences: cell.differences.iter().map(Differs::from).collect(),
        }
    }
}

impl<'a> From<&'a Odds> for Found<'a> {
    fn from(odds: &'a Odds) -> Self {
        let outcomes = odds.outcomes.iter().map(|each| {
            let (p, low, high) = (each.chance.value, each.chance.low, each.chance.high);
            (&*each.outcome.name, Ending { p, low, high, kind: each.outcome.kind, possible: each.is_possible })
        });
        let metrics = odds.metrics.iter().map(|MetricOdds { metric, all, given_success }| {
            let given_success = given_success.as_ref().map(Spread::from);
            (&*metric.name, Measured { role: metric.role, unit: &metric.unit, all: all.into(), given_success })
        });
        Self {
            sheet: super::sheet(&odds.sheet),
            notes: odds.sheet.notes.iter().chain(&odds.sheet.why_none_is_started).collect(),

            outcomes: outcomes.collect(),
            metrics: metrics.collect(),
            answers: odds.answers.iter().map(Answered::from).collect(),
        }
    }
}

impl From<&Distribution> for Spread {
    fn from(distribution: &Distribution) -> Self {
        let rows = distribution.chances().map(|(value, chance)| Row {
            value,
            p: chance.value,
            low: chance.trials.map(|_| chance.low),
            high: chance.trials.map(|_| chance.high),
        });
        let mean = distribution.mean();
        Self {
            mean: mean.map(|mean| mean.value),
            interval: mean.into(),
            deviation: distribution.deviation(),
            median: distribution.percentile(0.5).into(),
            p90: distribution.percentile(0.9).into(),
            distribution: rows.collect(),
        }
    }
}

pub fn results(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    write_document(Cells { results }, out)
}
