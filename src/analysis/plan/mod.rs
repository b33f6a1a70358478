//! What should I do? Best play in a few rules, beside what other ways of playing get and what each point is worth.

mod choices;
mod thumb;

pub use choices::Choices;
pub use thumb::{Amount, Condition, Rule};

use super::evaluate::{Request, odds_of};
use super::play::best_play;
use super::readings::Scope;
use super::{Answer, Basis, Options, allowed, each};
use crate::games::{Field, Group, Setup, Shape, Value};
use crate::problem::{Problem, Result};
use crate::procedure::language::Asked;
use crate::procedure::{Play, Procedure, Sights, Style};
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
        let Ok(mut procedure) = allowed(cell.setup().and_then(|setup| cell.procedure(&playing(&setup, Style::Best))))?
        else {
            return Ok(None);
        };
        Ok(best_play(&mut procedure, aim, Sights::Dropped, options)?.map(|best| (amount, best.value())))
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
    let mut open = cell.procedure(&at_its_best)?;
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
    if let Some(best) = best_play(&mut open, &aim, Sights::Kept, options)? {
        decisions = choices::of(&open, &best);
        let (mut short, mut tables) = (open.clone(), best.tables());
        short.decide(|point| decisions.iter().find(|choices| choices.position == point).map(Choices::by_rules));
        open.decide(|point| tables.remove(&point));
        ways.extend([(Way::Plan, at_its_best.clone(), short), (Way::Best, at_its_best, open)]);
    }
    options.expect(ways.len());
    let request = Request { questions: std::slice::from_ref(&aim), ..Request::of(Scope::Outcomes) };
    let scored =
        each(&ways, |(way, setup, procedure)| Ok((*way, odds_of(cell, setup, procedure.clone(), request, options)?)))?;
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
    })
}

/// One for each cell that the rules allow.
pub fn plan(scenario: &Scenario, options: &Options) -> Result<Vec<Plan>> {
    let all = each(&scenario.cells, |cell| allowed(of_cell(scenario, cell, options)))?;
    Ok(all.into_iter().flatten().collect())
}
