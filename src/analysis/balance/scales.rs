//! Measures what one set of settings is worth.

use super::measured::Measured;
use super::picking::Picker;
use super::verdict::Judgement;
use crate::analysis::odds::{Request, Scope, odds_of};
use crate::analysis::{Odds, Options, allowed};
use crate::games::{Setup, Worth};
use crate::language::Asked;
use crate::problem::{Problem, Result, Setback};
use crate::scenario::{Cell, Terms};
use crate::terms::{Better, Kind, Metric};

const USUAL_BAND: f64 = 0.15;

/// How much to find out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Depth {
    Verdicts,
    /// Also every row of the book's, the prices that would be fair, and what isn't priced.
    Everything,
}

/// A simulation stops once it knows the worth to within this share, unless that leaves a verdict open.
const CLOSE_ENOUGH: f64 = 0.005;

/// How much to measure. Less is quicker.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Worth,
    /// All that a verdict rests on.
    Measures,
    /// Also whatever the worth leaves out.
    Unpriced,
}

impl Detail {
    pub fn of(depth: Depth) -> Self {
        if depth == Depth::Everything { Self::Unpriced } else { Self::Measures }
    }
}

pub struct Scales<'a> {
    pub worth: Asked,
    pub band: f64,
    pub depth: Depth,
    pub options: &'a Options,
}

impl<'a> Scales<'a> {
    /// Also gives the usual worth, if that is the one in use.
    pub fn new(
        cells: &[Cell],
        picker: Option<&Picker>,
        terms: &Terms,
        depth: Depth,
        options: &'a Options,
    ) -> Result<(Self, Option<Worth>)> {
        // The input that chooses a row need not have been given.
        let examples = cells.iter().flat_map(|cell| {
            let others = picker
                .into_iter()
                .flat_map(|picker| picker.table.rows.iter().map(|row| picker.choosing(cell, None, row)));
            std::iter::once(cell.clone()).chain(others)
        });
        let built = examples.map(|cell| cell.build()).find(Result::is_ok);
        let (setup, mut procedure) = built.unwrap_or_else(|| cells[0].build())?;
        let usual = setup.usual_worth();
        let worth = terms.worth.clone().map_or_else(|| Asked::typed(&usual.question()), Ok)?;
        if terms.worth.is_some() && procedure.question(&worth)?.better == Some(Better::Less) {
            let problem =
                Problem::new("less of this is better, and a worth is something of which more is").at(worth.place());
            return Err(problem
                .remedy("turn it over, with what is got above what is paid: `P(success) / mean(cost)`")
                .into());
        }
        let scales =
            Self { worth: worth.wanting(Better::More), band: terms.band.unwrap_or(USUAL_BAND), depth, options };
        Ok((scales, terms.worth.is_none().then_some(usual)))
    }

    /// The inner error is the rules' refusal, or that best play is too big to find.
    pub fn measure(&self, cell: &Cell, setup: &Result<Setup>, detail: Detail) -> Result<Result<Measured>> {
        self.measure_within(cell, setup, detail, CLOSE_ENOUGH)
    }

    fn measure_within(
        &self,
        cell: &Cell,
        setup: &Result<Setup>,
        detail: Detail,
        within: f64,
    ) -> Result<Result<Measured>> {
        let built = setup.as_ref().map_err(Clone::clone).and_then(|setup| Ok((setup, cell.procedure(setup)?)));
        let (setup, procedure) = match allowed(built)? {
            Ok(built) => built,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let is_set_by_rule =
            |name: &str| setup.house_rules.iter().any(|rule| rule.script.assigned().any(|set| set == name));
        // A variable that a rule goes on to read is only its working.
        let is_working = |metric: &Metric| {
            metric.better.is_none() && setup.house_rules.iter().any(|rule| rule.script.reads(&metric.name))
        };
        let unlisted = procedure.unlisted().filter(|metric| !is_working(metric)).map(|metric| &*metric.name);
        let unlisted =
            unlisted.filter(|name| detail == Detail::Unpriced && is_set_by_rule(name) && !self.worth.reads(name));
        let questions = unlisted.map(|name| Asked::typed(&format!("mean({name})")));
        let questions: Vec<Asked> = [Ok(self.worth.clone())].into_iter().chain(questions).collect::<Result<_>>()?;
        let enough =
            |odds: &Odds| odds.answers[0].estimate().is_some_and(|worth| worth.margin() < within * worth.value.abs());
        let scope = match detail {
            Detail::Worth => Scope::Outcomes,
            Detail::Measures => Scope::Roles,
            Detail::Unpriced => Scope::Metrics,
        };
        self.options.expect(1);
        let request = Request { questions: &questions, enough: Some(&enough), ..Request::of(scope) };
        let odds = match odds_of(cell, setup, procedure, request, self.options) {
            Err(error) if error.setback() == Some(Setback::NoBestPlay) => return Ok(Err(error)),
            found => found?,
        };

        let mut measures = vec![odds.chance_of_kind(Kind::Success), odds.chance_of_kind(Kind::Disaster)];
        measures.extend(odds.roles().map(|metric| metric.mean_of_all()).chain([odds.answers[0].clone()]));
        let mut others: Vec<_> = odds
            .metrics
            .iter()
            .filter(|each| detail == Detail::Unpriced && !self.worth.reads(&each.metric.name))
            .collect();
        others.sort_by_key(|each| (!is_set_by_rule(&each.metric.name), each.metric.role.is_none()));
        let unpriced = odds.answers[1..].iter().cloned().chain(others.iter().map(|each| each.mean_of_all()));
        Ok(Ok(Measured { basis: odds.basis, played: odds.played.clone(), measures, unpriced: unpriced.collect() }))
    }

    /// Measures a row and its model, and holds one against the other. If noise leaves that open, it plays every trial
    /// that it may.
    pub fn judge(
        &self,
        cell: &Cell,
        own: &Result<Setup>,
        (name, model): (&str, &Result<Setup>),
        detail: Detail,
    ) -> Result<(Result<Measured>, Judgement)> {
        let measured = [self.measure(cell, own, detail)?, self.measure(cell, model, detail)?];
        self.settle(cell, [own, model], measured, name, detail)
    }

    /// The same, for two that have been measured.
    pub fn settle(
        &self,
        cell: &Cell,
        setups: [&Result<Setup>; 2],
        [own, model]: [Result<Measured>; 2],
        name: &str,
        detail: Detail,
    ) -> Result<(Result<Measured>, Judgement)> {
        let judgement = Judgement::of(&own, &model, name, self.band);
        if !judgement.wants_more_trials() {
            return Ok((own, judgement));
        }
        let [own, model] = setups.map(|setup| self.measure_within(cell, setup, detail, 0.0));
        let (own, model) = (own?, model?);
        let judgement = Judgement::of(&own, &model, name, self.band);
        Ok((own, judgement))
    }
}
