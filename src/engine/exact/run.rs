//! The states at each station of a plan that is being run, and how they move on.
//!
//! While a loop carries a total, every station within it holds spreads of that total. They become plain states again
//! on the way out, before anything can read it.

use super::plan::{Plan, Rounds};
use super::spread::Spread;
use super::states::States;
use super::totals::Total;
use crate::limits;
use crate::procedure::{Cause, Fault, SiteId};

pub struct Run<'a> {
    plan: &'a Plan,
    pub stations: Vec<States>,
    /// The states that are leaving a station.
    pub moving: States,
    pub values: Vec<i32>,
    /// The one that is being carried.
    pub total: Option<Total>,
    pub may_carry: bool,
    negligible: f64,
}

#[inline]
fn arrive(
    station: &mut States,
    values: &[i32],
    weight: f64,
    from: Option<(&Spread, f64)>,
    site: SiteId,
) -> Result<(), Fault> {
    if !station.add(values, weight, from) {
        Err(Cause::Overflow.at(site))
    } else if station.len() > limits::EXACT_STATES || station.places > limits::EXACT_PLACES {
        Err(Cause::TooBig.at(SiteId::BUILT_IN))
    } else {
        Ok(())
    }
}

impl<'a> Run<'a> {
    pub fn start(plan: &'a Plan, states: &States, variables: usize, negligible: f64) -> Result<Self, Fault> {
        let stations = plan.stations.iter().map(|vars| States::new(vars, None)).collect();
        let mut run = Self {
            plan,
            stations,
            moving: States::default(),
            values: vec![0; variables],
            total: None,
            may_carry: true,
            negligible,
        };
        for state in 0..states.len() {
            // What the states don't hold is dead, or has not been set yet and so is 0.
            run.values.fill(0);
            let weight = states.load(state, &mut run.values);
            run.advance(0, state, weight, 1.0)?;
        }
        Ok(run)
    }

    /// Whether a station's spreads have passed their limit.
    pub fn has_overspread(&self) -> bool {
        self.stations.iter().any(|station| station.places > limits::EXACT_PLACES)
    }

    /// Makes a station's states the moving ones.
    pub fn empty(&mut self, station: usize) {
        self.stations[station].empty_into(&mut self.moving, self.negligible);
    }

    /// Takes a share of a moving state, which has been loaded, from a position in the code to its next station.
    #[inline]
    pub fn advance(&mut self, from: usize, state: usize, weight: f64, chance: f64) -> Result<(), Fault> {
        let station = &mut self.stations[self.plan.advance(from, &mut self.values)?];
        let spread = self.moving.spread(state).map(|spread| (spread, chance));
        arrive(station, &self.values, weight * chance, spread, self.total.map_or(SiteId::BUILT_IN, |total| total.site))
    }

    pub fn advance_all(&mut self, station: usize, from: usize) -> Result<(), Fault> {
        self.empty(station);
        (0..self.moving.len()).try_for_each(|state| {
            let weight = self.moving.load(state, &mut self.values);
            self.advance(from, state, weight, 1.0)
        })
    }

    /// Between a loop's rounds, starts to carry the total that leaves the fewest states, if any pays.
    pub fn try_carrying(&mut self, rounds: &Rounds) -> Result<(), Fault> {
        let (head, values) = (&self.stations[rounds.stations.start], &mut self.values);
        let tried = rounds.totals.iter().filter_map(|&total| Some((total, head.carrying(total.var, values)?)));
        if let Some((total, states)) = tried.min_by_key(|(_, states)| states.len()) {
            self.let_out(rounds)?;
            self.lay_out(rounds, Some(total));
            self.stations[rounds.stations.start] = states;
        }
        Ok(())
    }

    /// Between a loop's rounds or after them, goes back to plain states. Gives the transitions that that took.
    pub fn stop_carrying(&mut self, rounds: &Rounds) -> Result<u64, Fault> {
        let mut transitions = self.let_out(rounds)?;
        if self.total.is_some() {
            self.empty(rounds.stations.start);
            self.lay_out(rounds, None);
            let head = &mut self.stations[rounds.stations.start];
            self.moving
                .each(&mut self.values, |values, weight| arrive(head, values, weight, None, SiteId::BUILT_IN))?;
            transitions += head.len() as u64;
        }
        Ok(transitions)
    }

    /// Sends on, as plain states, those that have left a loop.
    fn let_out(&mut self, rounds: &Rounds) -> Result<u64, Fault> {
        let mut transitions = 0;
        for &(exit, resume) in &rounds.exits {
            self.empty(exit);
            self.moving.each(&mut self.values, |values, weight| {
                transitions += 1;
                arrive(&mut self.stations[self.plan.advance(resume, values)?], values, weight, None, SiteId::BUILT_IN)
            })?;
        }
        Ok(transitions)
    }

    fn lay_out(&mut self, rounds: &Rounds, total: Option<Total>) {
        self.total = total;
        for station in rounds.stations.clone() {
            self.stations[station] = States::new(&self.plan.stations[station], total.map(|total| total.var));
        }
    }
}
