//! What should I do? Best play in a few rules, beside what other ways of playing get and what each point is worth.

mod choices;
mod rules;

pub use choices::Choices;
pub use rules::{Amount, Condition, Rule};

use super::odds::{Request, Scope, Search, best_play, odds_of, require_a_rate};
use super::{Answer, Basis, Options, allowed, each};
use crate::engine::best::Record;
use crate::games::{Field, Group, Setup, Shape, Value};
use crate::language::Asked;
use crate::problem::{Problem, Result, Setback};
use crate::procedure::{Play, Policy, Procedure, Sights, Style};
use crate::scenario::{Cell, Key, Label, Scenario};

/// The further points that are valued, beyond those in hand.
const FURTHER: i32 = 2;

/// The most amounts of one kind of point that are valued.
const AMOUNTS: i32 = 12;

/// A way of making the decisions.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Way {
    /// Spending nothing.
    Nothing,
    /// By the simple rule that many tables follow.
    Habit,
    /// The scenario's `[play] rules`, with its `style` for the rest.
    OwnRules,
    /// The plan's few rules.
    Plan,
    /// By the full table of best play.
    Best,
}

/// What best play gets with each amount of one kind of point.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PointsWorth {
    /// Its input, such as `edge_points`.
    pub key: String,
    /// The amount in hand.
    pub held: i32,
    /// Each amount, with the answer to the aim.
    pub curve: Vec<(i32, f64)>,
}

/// How to make the decisions of one cell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Plan {
    /// Its scenario's title.
    pub title: String,
    /// Its attempt's name.
    pub attempt: String,
    /// The cell that it is of.
    pub label: Label,
    /// How its odds were found; of several ways, the weakest.
    pub basis: Basis,
    /// The answer to the aim by each way. It has no `Best` if that is too big to find.
    pub scores: Vec<(Way, Answer)>,
    /// Each decision that matters, in the order played.
    pub(crate) decisions: Vec<Choices>,
    /// One for each kind of point.
    pub worths: Vec<PointsWorth>,
    /// If best play is too big to find, what makes it so.
    pub why_too_big: Option<String>,
}

impl Plan {
    /// The answer to the aim by one way.
    pub fn score(&self, way: Way) -> Option<&Answer> {
        self.scores.iter().find(|(own, _)| *own == way).map(|(_, answer)| answer)
    }
}

fn playing(setup: &Setup, style: Style) -> Setup {
    Setup { play: Play { style, rules: Vec::new(), aim: setup.play.aim.clone() }, ..setup.clone() }
}

/// What best play gets with each amount of each kind of point. In a game of one's own, that is anything to `spend`.
fn worths(cell: &Cell, setup: &Setup, aim: &Asked, options: &Options) -> Result<Vec<PointsWorth>> {
    let span = |field: &Field| match field.shape {
        Shape::Points(most) => Some((0, most)),
        Shape::Number { low, high } if field.group == Group::Spend && field.is_variable => Some((low.max(0), high)),
        _ => None,
    };
    let value = |key: &Key, amount: i32| {
        let cell = cell.with(key, &Value::Number(amount));
        let Ok(procedure) = allowed(cell.setup().and_then(|setup| cell.procedure(&playing(&setup, Style::Best))))?
        else {
            return Ok(None);
        };
        let search = Search { aim, sights: Sights::Dropped, record: Record::Value };
        Ok(best_play(&procedure, search, options)?.ok().map(|found| (amount, found.best.value())))
    };
    let mut worths = Vec::new();
    for (field, (low, high)) in setup.attempt.inputs.iter().filter_map(|field| Some((field, span(field)?))) {
        let (key, held) = (Key::new(&field.name), setup.inputs.optional(field).unwrap_or(0));
        let last = high.min(held.saturating_add(FURTHER));
        let curve = each(&(low.max(last - AMOUNTS)..=last).collect::<Vec<_>>(), |&amount| value(&key, amount))?;
        worths.push(PointsWorth { key: key.to_string(), held, curve: curve.into_iter().flatten().collect() });
    }
    worths.retain(|worth| worth.curve.len() > 1);
    Ok(worths)
}

fn of_cell(scenario: &Scenario, cell: &Cell, options: &Options) -> Result<Plan> {
    let setup = cell.setup()?;
    let (aim, at_its_best) = (setup.aim()?, playing(&setup, Style::Best));
    let open = cell.procedure(&at_its_best)?;
    if open.points.is_empty() && setup.attempt.decisions.is_empty() {
        let problem =
            Problem::new(format!("{} has nothing to decide, so there is nothing to plan", setup.attempt.name));
        return Err(problem
            .at(cell.place())
            .remedy(
                "`sensitivity` ranks what can be changed beforehand; `choose` puts a decision in a rule of your own",
            )
            .into());
    }
    let mut ways: Vec<(Way, Setup, Procedure)> = Vec::new();
    let others = [(Way::Nothing, playing(&setup, Style::Never)), (Way::Habit, playing(&setup, Style::Habit))];
    for (way, setup) in others.into_iter().chain((!setup.play.rules.is_empty()).then(|| (Way::OwnRules, setup.clone())))
    {
        ways.push((way, setup.clone(), cell.procedure(&setup)?));
    }
    let mut decisions = Vec::new();
    let found = best_play(&open, Search { aim: &aim, sights: Sights::Kept, record: Record::Policy }, options)?;
    if let Ok(found) = &found {
        require_a_rate(&found.best, &setup)?;
        decisions = choices::of(&found.procedure, &found.best);
        let by_rules = decisions.iter().map(|choices| (choices.position, choices.by_rules())).collect();
        let short = found.following(Policy { options: by_rules, ..Policy::default() });
        ways.extend([(Way::Plan, at_its_best.clone(), short), (Way::Best, at_its_best, found.decided())]);
    }
    options.expect(ways.len());
    // Where a scenario's own rules leave best play too big to find, they have no score.
    let request = Request { questions: std::slice::from_ref(&aim), ..Request::of(Scope::Outcomes) };
    let scored =
        each(&ways, |(way, setup, procedure)| match odds_of(cell, setup, procedure.clone(), request, options) {
            Err(error) if error.setback() == Some(Setback::NoBestPlay) => Ok(None),
            found => Ok(Some((*way, found?))),
        })?;
    let scored: Vec<_> = scored.into_iter().flatten().collect();
    Ok(Plan {
        title: scenario.title.clone(),
        attempt: scenario.attempt.name.clone(),
        label: cell.label.clone(),
        basis: scored.iter().fold(Basis::Exact, |basis, (_, odds)| basis.with(odds.basis)),
        worths: if ways.iter().any(|(way, ..)| *way == Way::Best) {
            worths(cell, &setup, &aim, options)?
        } else {
            Vec::new()
        },
        scores: scored.into_iter().map(|(way, mut odds)| (way, odds.answers.remove(0))).collect(),
        decisions,
        why_too_big: found.err(),
    })
}

/// One for each cell that the rules allow.
pub fn plan(scenario: &Scenario, options: &Options) -> Result<Vec<Plan>> {
    let all = each(&scenario.cells, |cell| allowed(of_cell(scenario, cell, options)))?;
    Ok(all.into_iter().flatten().collect())
}
