//! Plays attempts one at a time, with real faces on real dice.

use super::play::{Decided, decide};
use super::readings::{Readings, Scope};
use crate::analysis::{Basis, Odds, Options};
use crate::engine::Histogram;
use crate::engine::best::{Best, Record};
use crate::engine::exact::find_fault;
use crate::engine::narrate::{Trial, play, seeded_dice};
use crate::language::Asked;
use crate::limits;
use crate::problem::{Problem, Result};
use crate::procedure::{Played, Procedure};
use crate::scenario::{Cell, Scenario};
use crate::terms::Kind;
use crate::words::{canonical, suggestion};

/// The operations that a search for an ending may take, which is a few seconds' worth.
const SEARCH_OPERATIONS: u64 = 300_000_000;

/// The first cell of a scenario that the rules allow, ready to play.
pub struct Roller<'a> {
    pub scenario: &'a Scenario,
    pub cell: &'a Cell,
    pub procedure: Procedure,
    /// Best play and its aim, if that makes any decision.
    pub best: Option<(Best, Asked)>,
    played: Option<Played>,
}

impl<'a> Roller<'a> {
    pub fn new(scenario: &'a Scenario) -> Result<Self> {
        let cell = scenario.cells.iter().find(|cell| cell.build().is_ok()).unwrap_or(&scenario.cells[0]);
        let (setup, mut procedure) = cell.build()?;
        let Decided { played, best } = decide(&mut procedure, &setup, Record::Policy, &Options::default())?;
        find_fault(&procedure.program(&[]).optimised(), Options::default().vectors())
            .map_err(|fault| procedure.explain(&fault).at(cell.place()))?;
        Ok(Self { scenario, cell, procedure, best: best.zip(setup.aim().ok()), played })
    }

    /// `throw` is given a die's sides and gives its face.
    pub fn play(&self, throw: &mut dyn FnMut(i32) -> i32, record: bool) -> Result<Trial<'_>> {
        Ok(play(&self.procedure, throw, record)
            .map_err(|fault| self.procedure.explain(&fault).at(self.cell.place()))?)
    }

    /// The first seed from this one on whose attempt ends in an outcome, or a kind of outcome, if any does within the limit.
    pub fn seed_that_ends(&self, wanted: &str, from: u64) -> Result<Option<u64>> {
        let (wanted, outcomes) = (canonical(wanted), &self.procedure.outcomes);
        if self.procedure.code_of(&wanted).is_none() && Kind::named(&wanted).is_none() {
            let known =
                outcomes.iter().map(|outcome| &*outcome.name).chain(Kind::ALL[1..].iter().map(|kind| kind.name()));
            return Err(Problem::new(format!("there is no outcome `{wanted}`"))
                .remedy(suggestion(&wanted, known))
                .into());
        }
        let mut operations = 0;
        for seed in (0..limits::ROLLS_SEARCHED).map(|tries| from.wrapping_add(tries)) {
            let trial = self.play(&mut seeded_dice(seed), false)?;
            let ended = &outcomes[trial.outcome()];
            if ended.name == wanted || ended.kind.name() == wanted {
                return Ok(Some(seed));
            }
            operations += trial.operations;
            if operations > SEARCH_OPERATIONS {
                break;
            }
        }
        Ok(None)
    }
}

/// A seed that is different each time, and short enough to type.
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) % 1_000_000_000
}

impl Scenario {
    /// Its odds from so many attempts played as [`Self::roll`] does, on one core. Every die is thrown, so this is a slow
    /// and independent check on [`Self::odds`].
    pub fn odds_by_rolling(&self, trials: u64, seed: u64) -> Result<Odds> {
        self.only_cell()?;
        let (roller, mut dice, trials) = (Roller::new(self)?, seeded_dice(seed), trials.max(1));
        let (procedure, explain) = (&roller.procedure, |fault| roller.procedure.explain(&fault));
        let readings = Readings::new(procedure, &[], Scope::Metrics);
        let mut histograms = vec![Histogram::default(); readings.measures.len()];
        for _ in 0..trials {
            let trial = roller.play(&mut dice, false)?;
            for (histogram, measure) in histograms.iter_mut().zip(&readings.measures) {
                let [value, by] = measure.expressions().map(|expr| expr.eval(&trial.values).map_err(explain));
                histogram.add(value?, by?, 1.0);
            }
        }
        let joints: Vec<_> =
            histograms.into_iter().map(Histogram::finish).collect::<Result<_, _>>().map_err(explain)?;
        let program = procedure.program(&readings.measures).optimised();
        Ok(Odds {
            played: roller.played.clone(),
            ..readings.odds(&program, Basis::Simulated { trials, seed }, &joints, 0)
        })
    }
}
