//! Decides a scenario's claims on every cell, and whether its homebrew rows are too strong.

use serde::Serialize;

use crate::analysis::odds::{Request, Scope, evaluate};
use crate::analysis::statistics::{Confidence, EXACT_SLACK};
use crate::analysis::{Answer, Balance, Basis, Doubt, Judgement, Odds, Options, allowed, each};
use crate::language::{Asked, Bound, Claim};
use crate::problem::{Place, Result};
use crate::scenario::{Cell, Label, Scenario};

/// A claim is looked at up to about twenty times as trials are added, so each look must be this sure.
const CHANCE_OF_ERROR: f64 = 5e-5;

/// How a check fared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It holds.
    Passed,
    /// It doesn't hold.
    Failed,
    /// The most trials allowed could not tell, or best play is too big to find. This fails the gate.
    Undecided,
    /// The rules don't allow the cell, and the claim is decided on others.
    NotAllowed,
    /// The rules allow none of the cells that the claim is made of, which fails the gate.
    Unchecked,
}

impl Status {
    /// Whether it fails the gate.
    pub fn fails(self) -> bool {
        matches!(self, Self::Failed | Self::Undecided | Self::Unchecked)
    }
}

/// What was held to account.
#[derive(Debug, Clone)]
pub enum Checked {
    /// A claim, with its answer or the reason that it has none.
    Claim(String, Result<Answer, String>),
    /// A homebrew row, and what was made of it.
    Row(String, Box<Judgement>),
}

/// One check on one cell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CheckResult {
    /// Its scenario's title.
    pub title: String,
    /// Its scenario's path.
    pub path: String,
    /// Its attempt's name.
    pub attempt: String,
    /// The cell that it is of.
    pub label: Label,
    /// The check's name.
    pub name: String,
    /// Where it was typed.
    pub place: Place,
    /// How its odds were found; of several ways, the weakest.
    pub basis: Basis,
    /// How any decisions were made.
    pub played: Option<crate::procedure::Played>,
    pub(crate) checked: Checked,
    /// How it fared.
    pub status: Status,
}

impl Bound {
    /// The least and the most that the answer may come near.
    pub(crate) fn ends(self) -> (f64, f64) {
        match self {
            Self::AtLeast(low) | Self::Above(low) => (low, f64::INFINITY),
            Self::AtMost(high) | Self::Below(high) => (f64::NEG_INFINITY, high),
            Self::Between(low, high) => (low, high),
            Self::Not(value) => (value, value),
        }
    }
}

/// An answer that is undefined meets no claim.
pub(crate) fn decide(claim: &Claim, answer: &Answer) -> Status {
    let Some(estimate) = answer.estimate_with(Confidence::erring(CHANCE_OF_ERROR)) else {
        return if answer.is_counted() { Status::Undecided } else { Status::Failed };
    };
    let (low, high) = claim.bound.ends();
    let size = answer.sides().and_then(|[side, _]| side.estimate()).unwrap_or(estimate).value;
    let slack = EXACT_SLACK * size.abs().max(1.0);
    let slack = if matches!(claim.bound, Bound::Above(_) | Bound::Below(_)) { -slack } else { slack };
    let (low, high) = (low - slack, high + slack);
    let (inside, outside) = (low <= estimate.low && estimate.high <= high, estimate.high < low || high < estimate.low);
    match (inside || outside, inside != matches!(claim.bound, Bound::Not(_))) {
        (false, _) => Status::Undecided,
        (true, true) => Status::Passed,
        (true, false) => Status::Failed,
    }
}

fn claims_of(scenario: &Scenario, cell: &Cell, options: &Options) -> Result<Vec<CheckResult>> {
    let questions: Vec<Asked> = cell.checks().map(|check| check.claim.question.clone()).collect();
    if questions.is_empty() {
        return Ok(Vec::new());
    }
    options.expect(1);
    let enough = |odds: &Odds| {
        cell.checks().zip(&odds.answers).all(|(check, answer)| decide(&check.claim, answer) != Status::Undecided)
    };
    let found = allowed(evaluate(
        cell,
        Request { questions: &questions, enough: Some(&enough), ..Request::of(Scope::Outcomes) },
        options,
    ))?;
    let without_an_answer = match &found {
        Err(error) if !error.is_refusal() => Status::Undecided,
        _ => Status::NotAllowed,
    };
    let results = cell.checks().enumerate().map(|(index, check)| {
        let answer = found.as_ref().map(|(_, odds)| odds.answers[index].clone()).map_err(|refusal| refusal.summary());
        CheckResult {
            title: scenario.title.clone(),
            path: scenario.path.clone(),
            attempt: scenario.attempt.name.clone(),
            label: cell.label.clone(),
            name: check.name.clone(),
            place: check.place.clone(),
            basis: found.as_ref().map_or(Basis::Exact, |(_, odds)| odds.basis),
            played: found.iter().find_map(|(_, odds)| odds.played.clone()),
            status: answer.as_ref().map_or(without_an_answer, |answer| decide(&check.claim, answer)),
            checked: Checked::Claim(check.claim.text().to_owned(), answer),
        }
    });
    Ok(results.collect())
}

/// Every claim on every cell, then every judged row of these balances.
pub fn check(scenario: &Scenario, balances: &[Balance], options: &Options) -> Result<Vec<CheckResult>> {
    let mut results: Vec<CheckResult> = each(&scenario.cells, |cell| claims_of(scenario, cell, options))?.concat();
    let checks = scenario.cells.iter().flat_map(Cell::checks).map(|check| (&check.variant, &check.name));
    let decided = checks.clone().zip(&results).filter(|(_, result)| result.status != Status::NotAllowed);
    let decided: foldhash::HashSet<_> = decided.map(|(check, _)| check).collect();
    for (_, result) in checks.zip(&mut results).filter(|(check, _)| !decided.contains(check)) {
        result.status = Status::Unchecked;
    }
    for (balance, crafter) in
        balances.iter().flat_map(|balance| balance.crafters.iter().map(move |each| (balance, each)))
    {
        results.extend(crafter.rows.iter().filter_map(|row| {
            let (judgement, table) = (row.judgement.as_ref()?, balance.table.as_ref().map(|table| &table.name));
            let place =
                table.and_then(|table| scenario.place_of_row(table, &row.row)).or(scenario.balance.place.as_ref())?;
            Some(CheckResult {
                title: scenario.title.clone(),
                path: scenario.path.clone(),
                attempt: scenario.attempt.name.clone(),
                label: crafter.label.clone(),
                name: table.map_or("The homebrew is not too strong".into(), |table| {
                    format!("{table}: {} is not too strong", row.row)
                }),
                place: place.clone(),
                basis: judgement.basis,
                played: crafter.played.clone(),
                checked: Checked::Row(row.row.clone(), Box::new(judgement.clone())),
                status: match judgement.doubt {
                    Some(Doubt::Noise | Doubt::NoBestPlay(_)) => Status::Undecided,
                    Some(_) => Status::Unchecked,
                    None if judgement.passes() => Status::Passed,
                    None => Status::Failed,
                },
            })
        }));
    }
    Ok(results)
}
