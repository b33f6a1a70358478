//! What do I need, and what is best? Tries the values of some settings one by one, since dice are often not monotonic.

use super::wide_values::{Search, Standing};
use crate::analysis::gate::decide;
use crate::analysis::odds::{Request, Scope, evaluate};
use crate::analysis::statistics::Confidence;
use crate::analysis::{Answer, Basis, Difference, Odds, Options, Status, allowed, each};
use crate::games::{Shape, Value};
use crate::language::{Asked, Claim};
use crate::problem::{Place, Problem, Result};
use crate::procedure::Played;
use crate::scenario::{Cell, Key, Label, Scenario, Typed, spread_values};
use crate::terms::Better;

/// A number with more legal values than this is searched, and not tried at every one.
const WIDEST: u32 = 100;

/// What a search may spend on simulating one of its values, however far out.
const SEARCH_OPERATIONS: u64 = 50_000_000;

/// What the values should achieve: a claim, the best by one or two aims, or the best of those that meet a claim.
#[derive(Debug, Clone, Default)]
pub struct Goal {
    pub(crate) claim: Option<Claim>,
    /// Each says which way is better.
    pub(crate) aims: Vec<Asked>,
}

/// One choice of values that was tried.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Candidate {
    /// One for each key.
    pub values: Vec<Value>,
    /// What it comes to, or why it comes to nothing.
    pub found: Result<Found, String>,
    /// Whether that is because best play is too big to find for it, and not because the rules refuse it.
    pub is_left_out: bool,
    /// Whether it achieves the goal: it meets any claim, and no other that does beats it by the aims.
    pub is_answer: bool,
}

impl Candidate {
    /// Why the rules don't allow it, if they don't.
    pub fn why_refused(&self) -> Option<&str> {
        self.found.as_ref().err().filter(|_| !self.is_left_out).map(String::as_str)
    }

    /// Why it has no figure, if the rules allow it and it has none.
    pub fn why_left_out(&self) -> Option<&str> {
        self.found.as_ref().err().filter(|_| self.is_left_out).map(String::as_str)
    }
}

/// What one choice of values comes to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Found {
    /// How its odds were found.
    pub basis: Basis,
    /// How any decisions were made.
    pub played: Option<Played>,
    /// The answer to the claim's question, and whether that meets it.
    pub claim: Option<(Answer, Status)>,
    /// The answer to each aim.
    pub aims: Vec<Answer>,
}

/// The values that were tried for one cell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// Its scenario's title.
    pub title: String,
    /// Its attempt's name.
    pub attempt: String,
    /// The cell that it is of.
    pub label: Label,
    /// How its odds were found; of several ways, the weakest.
    pub basis: Basis,
    /// How any decisions were made.
    pub played: Option<Played>,
    /// What was solved for.
    pub keys: Vec<String>,
    pub(crate) goal: Goal,
    /// Each choice of their values.
    pub candidates: Vec<Candidate>,
    /// Whether there are legal values besides those tried.
    pub is_partial: bool,
}

impl Found {
    /// To the claim, and then to each aim.
    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.claim.iter().map(|(answer, _)| answer).chain(&self.aims)
    }

    pub(crate) fn status(&self) -> Option<Status> {
        self.claim.as_ref().map(|(_, status)| *status)
    }

    /// Each aim's answer, turned so that higher is better; none unless it meets the claim and they are all defined.
    fn scores(&self) -> Option<Vec<f64>> {
        let score =
            |aim: &Answer| Some(aim.estimate()?.value * if aim.better == Some(Better::Less) { -1.0 } else { 1.0 });
        self.status().is_none_or(|status| status == Status::Passed).then(|| self.aims.iter().map(score).collect())?
    }

    /// How far outside the claim's bounds its answer lies; negative inside them.
    fn miss(&self, claim: Option<&Claim>) -> Option<(f64, bool)> {
        let ((low, high), value) = (claim?.bound.ends(), self.claim.as_ref()?.0.estimate()?.value);
        Some(((low - value).max(value - high), value < low))
    }
}

impl Solution {
    pub(crate) fn allowed(&self) -> impl Iterator<Item = (&Candidate, &Found)> {
        self.candidates.iter().filter_map(|candidate| Some((candidate, candidate.found.as_ref().ok()?)))
    }

    /// The candidates that achieve the goal.
    pub fn answers(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| candidate.is_answer)
    }

    /// The allowed candidates, best first: the answers, the others that meet the claim, and then the nearest misses.
    pub fn ranked(&self) -> Vec<(&Candidate, &Found)> {
        let merit = |(candidate, found): &(&Candidate, &Found)| {
            let miss = found.miss(self.goal.claim.as_ref()).map_or(f64::INFINITY, |(miss, _)| miss);
            // Sums that differ only in their last digits tie.
            let scores = found.scores().map(|scores| scores.iter().map(|&score| score as f32).collect::<Vec<_>>());
            (candidate.is_answer, scores, -miss as f32)
        };
        let mut ranked: Vec<_> = self.allowed().map(|each| (merit(&each), each)).collect();
        ranked.sort_by(|a, b| b.0.partial_cmp(&a.0).unwrap_or(std::cmp::Ordering::Equal));
        ranked.into_iter().map(|(_, each)| each).collect()
    }

    /// If nothing meets the claim, the candidate that comes closest.
    pub(crate) fn nearest_miss(&self) -> Option<(&Candidate, &Found)> {
        let is_unmet = self.goal.claim.is_some() && self.answers().next().is_none();
        is_unmet.then(|| self.ranked().first().copied())?
    }
}

/// The values of one key that can be tried.
enum Domain {
    Listed(Vec<Value>),
    Wide(Search),
}

fn legal_values(cell: &Cell, key: &Key) -> Result<Domain> {
    let Typed { tables, mut values } = cell.typed();
    let present = values.swap_remove(key);
    let field = key.field(cell.attempt());
    let present = present.or(field.and_then(|field| field.default()));
    let (shape, present) = match key.path()[..] {
        ["tables", table, row, ref column @ ..]
            if let Some(cell) = tables.shape_of(table, row, column.first().copied()) =>
        {
            cell
        }
        _ => (field.map_or(Shape::Free, |field| field.shape.clone()), present),
    };
    let shuns_negatives =
        !matches!(shape, Shape::Number { low: ..0, .. }) || matches!(shape, Shape::Number { low: ..-1_000_000, .. });
    let options = match shape.holding(present.as_ref().or(field.map(|_| &Value::Number(0)))) {
        Shape::Number { low, high } if high.abs_diff(low) > WIDEST => {
            let present = present.as_ref().and_then(Value::number).unwrap_or(0).clamp(low, high);
            return Ok(Domain::Wide(Search { present, legal: low..=high, shuns_negatives }));
        }
        shape => shape.options(&tables),
    };
    if options.is_empty() {
        // Setting it shows whether the key is a slip, in the words that any wrong key gets.
        allowed(cell.with(key, &present.unwrap_or(Value::Number(1))).setup())?.ok();
        let problem = Problem::new(format!("`{key}` has no list of legal values to try"));
        return Err(problem.remedy(format!("give the values: `--for {key}=0..5`")).into());
    }
    Ok(Domain::Listed(options))
}

struct Solver<'a> {
    scenario: &'a Scenario,
    /// Each with the values to try, if the user has given them.
    keys: Vec<(Key, Option<Vec<Value>>)>,
    goal: &'a Goal,
    questions: Vec<Asked>,
    options: &'a Options,
}

impl Solver<'_> {
    fn try_values(&self, cell: &Cell, values: &[Value], options: &Options) -> Result<Result<Found>> {
        let cell = self.keys.iter().zip(values).fold(cell.clone(), |cell, ((key, _), value)| cell.with(key, value));
        let found = |odds: &Odds| {
            let mut answers = odds.answers.iter().cloned();
            let claim = self.goal.claim.as_ref().and_then(|claim| answers.next().map(|answer| (claim, answer)));
            let claim = claim.map(|(claim, answer)| (answer.clone(), decide(claim, &answer)));
            Found { basis: odds.basis, played: odds.played.clone(), claim, aims: answers.collect() }
        };
        // Only a value that is in the running for an aim needs all its trials.
        let enough = |odds: &Odds| match found(odds).status() {
            Some(Status::Failed) => true,
            status => status == Some(Status::Passed) && self.goal.aims.is_empty(),
        };
        options.expect(1);
        let request = Request { questions: &self.questions, enough: Some(&enough), ..Request::of(Scope::Outcomes) };
        Ok(allowed(evaluate(&cell, request, options))?.map(|(_, odds)| found(&odds)))
    }

    fn search(&self, cell: &Cell, search: &Search) -> Result<Vec<(Vec<Value>, Result<Found>)>> {
        let thrifty = Options { most_operations: Some(SEARCH_OPERATIONS), ..self.options.clone() };
        search.run(|number| {
            let (values, is_near) = (vec![Value::Number(number)], search.nearby().contains(&number));
            let found = self.try_values(cell, &values, if is_near { self.options } else { &thrifty })?;
            let standing = match &found {
                Ok(found) if let Some(scores) = found.scores() => Standing::Meets(scores.first().copied()),
                Ok(found) if let Some((by, is_below)) = found.miss(self.goal.claim.as_ref()) => {
                    Standing::Misses(if is_below { -by.abs() } else { by.abs() })
                }
                _ => Standing::Refused,
            };
            Ok((standing, (values, found)))
        })
    }

    /// Every combination. Of a wide number, that is only the values nearby.
    fn try_all(&self, cell: &Cell, domains: Vec<Domain>, cells: usize) -> Result<Vec<(Vec<Value>, Result<Found>)>> {
        let mut combinations = vec![Vec::new()];
        for domain in domains {
            let values = match domain {
                Domain::Listed(values) => values,
                Domain::Wide(search) => search.nearby().map(Value::Number).collect(),
            };
            self.scenario.allow_cells(cells * combinations.len() * values.len())?;
            let longer = |start: &Vec<Value>| {
                values.iter().map(|value| [&start[..], std::slice::from_ref(value)].concat()).collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(longer).collect();
        }
        each(&combinations, |values| Ok((values.clone(), self.try_values(cell, values, self.options)?)))
    }

    fn solve(&self, cell: &Cell, cells: usize) -> Result<Solution> {
        let domain = |(key, given): &(Key, Option<Vec<Value>>)| {
            given.clone().map_or_else(|| legal_values(cell, key), |values| Ok(Domain::Listed(values)))
        };
        let domains: Vec<Domain> = self.keys.iter().map(domain).collect::<Result<_>>()?;
        let is_partial = domains.iter().any(|domain| matches!(domain, Domain::Wide(_)));
        let tried = match &domains[..] {
            [Domain::Wide(search)] => {
                self.scenario.allow_cells(cells * search.nearby().count())?;
                self.search(cell, search)?
            }
            _ => self.try_all(cell, domains, cells)?,
        };
        if let Some((_, Err(refusal))) =
            tried.first().filter(|_| cells == 1 && tried.iter().all(|(_, found)| found.is_err()))
        {
            return Err(refusal.clone());
        }
        let founds = || tried.iter().map(|(_, found)| found.as_ref().ok());
        let played = founds().flatten().find_map(|found| found.played.clone());
        let basis = founds().flatten().fold(Basis::Exact, |basis, found| basis.with(found.basis));
        let answers = unbeaten(&founds().collect::<Vec<_>>());
        let candidate = |(at, (values, found)): (usize, (_, Result<Found>))| Candidate {
            values,
            is_left_out: found.as_ref().is_err_and(|error| !error.is_refusal()),
            found: found.map_err(|refusal| refusal.summary()),
            is_answer: answers.contains(&at),
        };
        Ok(Solution {
            title: self.scenario.title.clone(),
            attempt: self.scenario.attempt.name.clone(),
            label: cell.label.clone(),
            basis,
            played,
            keys: self.keys.iter().map(|(key, _)| key.to_string()).collect(),
            goal: self.goal.clone(),
            candidates: tried.into_iter().enumerate().map(candidate).collect(),
            is_partial,
        })
    }
}

/// The positions of those that meet the claim, and that no other beats on one aim while matching them on the rest.
fn unbeaten(all: &[Option<&Found>]) -> foldhash::HashSet<usize> {
    let mut meeting: Vec<_> =
        (0..).zip(all).filter_map(|(at, found)| Some((at, (*found)?, (*found)?.scores()?))).collect();
    meeting.sort_by(|a, b| b.2.partial_cmp(&a.2).unwrap_or(std::cmp::Ordering::Equal));
    let confidence = Confidence::for_all(meeting.len());
    let beats = |one: &Found, other: &Found| {
        let moves = one.aims.iter().zip(&other.aims);
        let moves: Vec<_> = moves.map(|(a, b)| Difference::between(a.clone(), b, confidence).is_better()).collect();
        moves.contains(&Some(true)) && !moves.contains(&Some(false))
    };
    // In this order, only one that sets a record on the last aim can be needed to beat another.
    let mut record = f64::NEG_INFINITY;
    let records = meeting.iter().filter(|(.., scores)| {
        let before = record;
        record = scores.last().map_or(before, |score| score.max(before));
        record > before
    });
    let records: Vec<&Found> = records.map(|(_, found, _)| *found).collect();
    meeting.iter().filter(|(_, found, _)| !records.iter().any(|best| beats(best, found))).map(|(at, ..)| *at).collect()
}

/// Each of `settings` is keys with commas between, of which the last may have the values to try: `reagents,force=2..6`.
pub fn solve(scenario: &Scenario, settings: &[String], goal: &Goal, options: &Options) -> Result<Vec<Solution>> {
    let (mut rest, mut keys) = (scenario.clone(), Vec::<(Key, _)>::new());
    for setting in settings {
        let (names, mut typed) =
            setting.split_once('=').map_or((&**setting, None), |(names, values)| (names, Some(values)));
        let (place, first) = (Place::whole("the command line", setting), keys.len());
        for key in names.rsplit(',').map(Key::new) {
            if keys.iter().any(|(other, _)| *other == key) {
                return Err(Problem::new(format!("`{key}` is given twice")).at(&place).remedy("remove one").into());
            }
            let (cells, varied) = rest.cells_without(&key);
            rest.cells = cells.iter().map(|cell| cell.admitting(&key, &place)).collect::<Result<_>>()?;
            let given = typed.take().map(|typed| spread_values(&scenario.attempt, &key, typed)).transpose()?;
            keys.insert(first, (key, given.or(varied)));
        }
    }
    let questions = goal.claim.iter().map(|claim| &claim.question).chain(&goal.aims).cloned().collect();
    let solver = Solver { scenario, keys, goal, questions, options };
    each(&rest.cells, |cell| solver.solve(cell, rest.cells.len()))
}
