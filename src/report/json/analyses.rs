//! The JSON of `sensitivity`, `solve` and `balance`.

use serde::Serialize;

use super::{Answered, Differs, Figure, Head, Interval, document};
use crate::analysis::{
    Answer, Balance, BalanceRow, Candidate, Change, Found, Judgement, LeftOut, Pricing, Sensitivity, Solution, Status,
    Verdict,
};
use crate::games::{Group, Value, Values};

#[derive(Serialize)]
struct Results<T> {
    results: Vec<T>,
}

fn results<'a, S, T: From<&'a S>>(all: &'a [S]) -> Results<T> {
    Results { results: each(all) }
}

fn each<'a, S, T: From<&'a S>>(all: &'a [S]) -> Vec<T> {
    all.iter().map(T::from).collect()
}

fn answers<E>(found: &Result<Vec<Answer>, E>) -> Vec<Answered<'_>> {
    each(found.as_deref().unwrap_or_default())
}

#[derive(Serialize)]
struct Ranking<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    base: Answered<'a>,
    changes: Vec<Changed<'a>>,
    refused: Vec<RefusedChange<'a>>,
    left_out: Vec<LeftOutChange<'a>>,
}

#[derive(Serialize)]
struct Changed<'a> {
    key: &'a crate::analysis::Setting,
    group: Group,
    from: &'a Value,
    to: &'a Value,
    #[serde(flatten)]
    answer: Figure,
    difference: Differs<'a>,
    more_is_worse: bool,
}

#[derive(Serialize)]
struct RefusedChange<'a> {
    key: &'a crate::analysis::Setting,
    to: &'a Value,
    refused: &'a str,
}

#[derive(Serialize)]
struct LeftOutChange<'a> {
    key: &'a crate::analysis::Setting,
    to: &'a Value,
    reason: &'a str,
}

impl<'a> From<&'a LeftOut> for LeftOutChange<'a> {
    fn from(LeftOut { key, to, reason, .. }: &'a LeftOut) -> Self {
        Self { key, to, reason }
    }
}

impl<'a> From<&'a Sensitivity> for Ranking<'a> {
    fn from(result: &'a Sensitivity) -> Self {
        Self {
            head: Head::new(&result.title, &result.attempt, &result.label, Some(result.basis))
                .played(result.played.as_ref()),
            base: (&result.base).into(),
            changes: each(&result.changes),
            refused: result.refused.iter().map(|(key, to, refused)| RefusedChange { key, to, refused }).collect(),
            left_out: each(&result.left_out),
        }
    }
}

impl<'a> From<&'a Change> for Changed<'a> {
    fn from(change: &'a Change) -> Self {
        let Change { key, group, from, to, difference } = change;
        let (answer, more_is_worse) = (difference.answer.estimate().into(), change.more_is_worse());
        Self { key, group: *group, from, to, answer, difference: difference.into(), more_is_worse }
    }
}

pub fn sensitivity(all: &[Sensitivity]) -> String {
    document(results::<_, Ranking>(all))
}

#[derive(Serialize)]
struct Solutions<'a> {
    /// The first result's.
    values: Option<Vec<Value>>,
    results: Vec<Solved<'a>>,
}

#[derive(Serialize)]
struct Solved<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    key: String,
    values: Vec<Value>,
    nearest_miss: Option<Value>,
    every_value_tried: bool,
    tried: Vec<Tried<'a>>,
}

#[derive(Serialize)]
struct Tried<'a> {
    value: Value,
    status: Option<Status>,
    answers: Vec<Answered<'a>>,
    refused: Option<&'a str>,
    left_out: Option<&'a str>,
}

impl<'a> From<&'a Solution> for Solved<'a> {
    fn from(solution: &'a Solution) -> Self {
        // Several keys' values make an object.
        let value = |candidate: &Candidate| match &candidate.values[..] {
            [only] => only.clone(),
            several => Value::Record(Values(solution.keys.iter().cloned().zip(several.iter().cloned()).collect())),
        };
        let tried = |candidate: &'a Candidate| Tried {
            value: value(candidate),
            status: candidate.found.as_ref().ok().and_then(Found::status),
            answers: candidate.found.iter().flat_map(Found::answers).map(Answered::from).collect(),
            refused: candidate.why_refused(),
            left_out: candidate.why_left_out(),
        };
        Self {
            head: Head::new(&solution.title, &solution.attempt, &solution.label, Some(solution.basis))
                .played(solution.played.as_ref()),
            key: solution.keys.join(","),
            values: solution.answers().map(value).collect(),
            nearest_miss: solution.nearest_miss().map(|(candidate, _)| value(candidate)),
            every_value_tried: !solution.is_partial,
            tried: solution.candidates.iter().map(tried).collect(),
        }
    }
}

pub fn solutions(all: &[Solution]) -> String {
    let results: Vec<Solved> = each(all);
    document(Solutions { values: results.first().map(|first| first.values.clone()), results })
}

#[derive(Serialize)]
struct Balanced<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    table: Option<&'a str>,
    price_column: Option<&'a str>,
    worth: &'a str,
    worth_is_assumed: bool,
    band: f64,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    row: &'a str,
    homebrew: bool,
    price: Option<&'a Value>,
    verdict: Option<Verdict>,
    passes: Option<bool>,
    against: Option<&'a str>,
    worth: Option<f64>,
    advantage: Option<f64>,
    advantage_interval: Interval,
    /// These two are in the table's first column.
    break_even: Option<f64>,
    fair_prices: Option<&'a [i32]>,
    prices: Vec<Price<'a>>,
    not_priced: Vec<Differs<'a>>,
    measures: Vec<Answered<'a>>,
    differences: Vec<Differs<'a>>,
    refused: Option<String>,
}

#[derive(Serialize)]
struct Price<'a> {
    column: &'a str,
    present: Option<i32>,
    break_even: Option<f64>,
    fair_prices: &'a [i32],
    /// Pairs of a price and the advantage at it.
    curve: &'a [(i32, f64)],
}

impl<'a> From<&'a Pricing> for Price<'a> {
    fn from(Pricing { column, present, break_even, curve, fair }: &'a Pricing) -> Self {
        Self { column, present: *present, break_even: *break_even, fair_prices: fair, curve }
    }
}

impl<'a> Row<'a> {
    fn new(row: &'a BalanceRow, price_column: Option<&str>) -> Self {
        let judgement = row.judgement.as_ref();
        let advantage = judgement.and_then(|judgement| judgement.advantage);
        let prices = judgement.map_or(&[][..], |judgement| &judgement.prices);
        let first = prices.iter().find(|pricing| Some(&*pricing.column) == price_column);
        Self {
            row: &row.row,
            homebrew: row.is_homebrew,
            price: row.price.as_ref(),
            verdict: judgement.map(|judgement| judgement.verdict),
            passes: judgement.map(Judgement::passes),
            against: judgement.map(|judgement| &*judgement.against),
            worth: row.worth().and_then(Answer::estimate).map(|worth| worth.value),
            advantage: advantage.map(|advantage| advantage.value),
            advantage_interval: advantage.into(),
            break_even: first.and_then(|pricing| pricing.break_even),
            fair_prices: judgement.map(|_| first.map_or(&[][..], |pricing| &pricing.fair)),
            prices: each(prices),
            not_priced: judgement
                .iter()
                .flat_map(|judgement| &judgement.unpriced)
                .map(|each| (&each.difference).into())
                .collect(),
            measures: answers(&row.measures),
            differences: judgement.map(|judgement| each(&judgement.differences)).unwrap_or_default(),
            refused: row.measures.as_ref().err().map(|refusal| refusal.summary()),
        }
    }
}

pub fn balance(all: &[Balance]) -> String {
    let results = all.iter().flat_map(|balance| {
        let price_column = balance.table.as_ref().map(|table| &*table.columns[0].name);
        balance.crafters.iter().map(move |crafter| Balanced {
            head: Head::new(&balance.title, &balance.attempt, &crafter.label, Some(crafter.basis))
                .played(crafter.played.as_ref()),
            table: balance.table.as_ref().map(|table| &*table.name),
            price_column,
            worth: balance.worth.text(),
            worth_is_assumed: balance.usual_worth.is_some(),
            band: balance.band,
            rows: crafter.rows.iter().map(|row| Row::new(row, price_column)).collect(),
        })
    });
    document(Results { results: results.collect() })
}
