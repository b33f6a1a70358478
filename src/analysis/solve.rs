//! What do I need, and what is best? Tries every value of one setting, since dice are often not monotonic.

use super::check::decide;
use super::estimate::Confidence;
use super::evaluate::{Request, Scope, evaluate};
use super::{Answer, Basis, Difference, Direction, Odds, Options, Status, allowed, each};
use crate::games::{Shape, Value};
use crate::problem::{Problem, Result};
use crate::procedure::language::{Asked, Claim};
use crate::scenario::{Cell, Key, Label, Scenario, spread_values};

/// A number with more legal values than this is tried only this far either side of its present one.
const WIDEST: i32 = 100;
const REACH: i32 = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aim {
    Most,
    Least,
}

/// What the value should achieve: a claim, the best of a question, or the best of those that meet a claim.
#[derive(Debug, Clone)]
pub struct Goal {
    pub claim: Option<Claim>,
    pub best: Option<(Aim, Asked)>,
}

#[derive(Debug, Clone)]
pub struct Candidate {
    pub value: Value,
    /// To the claim's question and then the best's, or why the rules refuse it.
    pub answers: Result<Vec<Answer>, String>,
    /// Whether it meets the claim.
    pub status: Option<Status>,
}

#[derive(Debug, Clone)]
pub struct Solution {
    pub title: String,
    pub attempt: &'static str,
    pub label: Label,
    pub basis: Basis,
    pub key: String,
    pub goal: Goal,
    pub candidates: Vec<Candidate>,
    /// Whether there are legal values beyond those tried.
    pub is_partial: bool,
    /// The values that achieve the goal. Ties for the best are all here.
    pub values: Vec<Value>,
    /// If there are none, the position of the candidate that comes closest.
    pub nearest: Option<usize>,
}

/// The legal values of a setting, and whether they had to be cut short.
fn legal_values(cell: &Cell, key: &Key) -> Result<(Vec<Value>, bool)> {
    let (tables, settings) = cell.draft();
    let present = settings.into_iter().find(|(own, _)| own == key).map(|(_, value)| value);
    let field = key.field(cell.attempt());
    let present = present.or(field.and_then(|field| field.default()));
    let shape = field.map(|field| field.shape).or(present.as_ref().map(Shape::of_free));
    let found = match shape {
        Some(Shape::Number { low, high }) if high.abs_diff(low) > WIDEST as u32 => {
            let around = present.as_ref().and_then(Value::number).unwrap_or(0);
            let from = around.saturating_sub(REACH).max(if field.is_some() { low } else { around.min(0) });
            ((from..=around.saturating_add(REACH).min(high)).map(Value::Number).collect(), true)
        }
        Some(shape) => (shape.options(&tables), false),
        None => (Vec::new(), false),
    };
    if found.0.is_empty() {
        // Setting it shows whether the key is a slip, in the words that any wrong key gets.
        allowed(cell.with(key, &present.unwrap_or(Value::Number(1))).setup())?.ok();
        let problem = Problem::new(format!("`{key}` has no list of legal values to try"));
        return Err(problem.remedy(format!("give the values: `--for {key}=0..5`")).into());
    }
    Ok(found)
}

/// `setting` is a key, perhaps with the values to try: `force` or `force=2..6`.
pub fn solve(scenario: &Scenario, setting: &str, goal: &Goal, options: &Options) -> Result<Vec<Solution>> {
    let (key, typed) = setting.split_once('=').map_or((setting, None), |(key, values)| (key, Some(values)));
    let key = Key::new(key);
    let (cells, varied) = scenario.cells_without(&key);
    cells[0].require_known(&key, &crate::problem::Place::whole("the command line", setting))?;
    let given = typed.map(|typed| spread_values(scenario.attempt, &key, typed)).transpose()?.or(varied);
    let questions: Vec<Asked> = goal
        .claim
        .iter()
        .map(|claim| &claim.question)
        .chain(goal.best.iter().map(|(_, asked)| asked))
        .cloned()
        .collect();
    let status = |odds: &Odds| goal.claim.as_ref().map(|claim| decide(claim, &odds.answers[0]));
    let is_decided = |odds: &Odds| status(odds) != Some(Status::Undecided);
    let enough = goal.best.is_none().then_some(&is_decided as &(dyn Fn(&Odds) -> bool + Sync));

    each(&cells, |cell| {
        let (values, is_partial) =
            given.clone().map_or_else(|| legal_values(cell, &key), |values| Ok((values, false)))?;
        scenario.allow_cells(cells.len() * values.len())?;
        options.expect(values.len());
        let request = Request { scope: Scope::Outcomes, questions: &questions, enough };
        let tried = each(&values, |value| allowed(evaluate(&cell.with(&key, value), request, options)))?;
        if let Some(Err(refusal)) = tried.first().filter(|_| cells.len() == 1 && tried.iter().all(Result::is_err)) {
            return Err(refusal.clone());
        }
        let basis = tried.iter().flatten().fold(Basis::Exact, |basis, (_, odds)| basis.with(odds.basis));
        let candidate = |(value, result): (Value, Result<(_, Odds)>)| Candidate {
            value,
            status: result.as_ref().ok().and_then(|(_, odds)| status(odds)),
            answers: result.map(|(_, odds)| odds.answers).map_err(|refusal| refusal.summary()),
        };
        let candidates: Vec<Candidate> = values.into_iter().zip(tried).map(candidate).collect();
        let values = winners(&candidates, goal);
        let nearest =
            goal.claim.as_ref().filter(|_| values.is_empty()).and_then(|claim| nearest_miss(&candidates, claim));
        let (title, attempt, label) = (scenario.title.clone(), scenario.attempt.name, cell.label.clone());
        Ok(Solution {
            title,
            attempt,
            label,
            basis,
            key: key.to_string(),
            goal: goal.clone(),
            candidates,
            is_partial,
            values,
            nearest,
        })
    })
}

fn winners(candidates: &[Candidate], goal: &Goal) -> Vec<Value> {
    let meeting = candidates.iter().filter(|candidate| candidate.status.is_none_or(|status| status == Status::Passed));
    let mut meeting: Vec<(&Value, &Answer)> =
        meeting.filter_map(|candidate| Some((&candidate.value, candidate.answers.as_ref().ok()?.last()?))).collect();
    if let Some((aim, _)) = &goal.best {
        let score = |answer: &Answer| {
            answer.estimate().map(|estimate| if *aim == Aim::Most { estimate.value } else { -estimate.value })
        };
        meeting.retain(|(_, answer)| score(answer).is_some());
        let confidence = Confidence::for_all(meeting.len());
        if let Some(&(_, best)) =
            meeting.iter().max_by(|a, b| score(a.1).unwrap_or(0.0).total_cmp(&score(b.1).unwrap_or(0.0)))
        {
            meeting.retain(|(_, answer)| {
                Difference::between((*answer).clone(), best, confidence).direction == Direction::Tie
            });
        }
    }
    meeting.into_iter().map(|(value, _)| value.clone()).collect()
}

fn nearest_miss(candidates: &[Candidate], claim: &Claim) -> Option<usize> {
    let miss = |candidate: &Candidate| {
        let (low, high) = claim.bound.ends();
        let value = candidate.answers.as_ref().ok()?[0].estimate()?.value;
        Some((low - value).max(value - high))
    };
    let misses = candidates.iter().enumerate().filter_map(|(index, candidate)| Some((index, miss(candidate)?)));
    misses.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
