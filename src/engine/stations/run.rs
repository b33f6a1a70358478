//! The states at each station of a plan that is being run, and how they move on.
//!
//! While a loop carries a total, every station within it holds spreads of that total. They become plain states again
//! on the way out, before anything can read it.

use super::lanes::{BATCH, LaneRun, Lanes};
use super::plan::{Plan, Rounds};
use super::states::{Cargo, Overflow, States};
use super::totals::Total;
use crate::dice::Table;
use crate::limits;
use crate::program::{Cause, Fault, SiteId, Var};

/// Carrying a total pays if it leaves this many times fewer states, with no more than so many places for each old one.
const LEAST_GAIN: usize = 3;
const MOST_PLACES: usize = 64;

pub struct Run<'a> {
    plan: &'a Plan,
    pub stations: Vec<States>,
    /// The states that are leaving a station.
    pub moving: States,
    /// The one that is being carried.
    pub total: Option<Total>,
    pub may_carry: bool,
    negligible: f64,
    /// The batch that is being gathered from the moving states.
    runs: Vec<LaneRun>,
    cargo: Cargo,
}

/// Where a batch goes.
#[derive(Clone, Copy)]
enum Onward {
    /// Through the code, from this position.
    From(usize),
    /// Straight to this station.
    To(usize),
}

fn arrive(station: &mut States, lanes: &mut Lanes, cargo: &Cargo, from: &States, site: SiteId) -> Result<(), Fault> {
    station.take_in(lanes, cargo, &from.spreads).map_err(|Overflow| Cause::Overflow.at(site))?;
    if station.len() > limits::EXACT_STATES || station.places > limits::EXACT_PLACES {
        return Err(Cause::TooBig.at(SiteId::BUILT_IN));
    }
    Ok(())
}

impl<'a> Run<'a> {
    pub fn start(plan: &'a Plan, states: &States, lanes: &mut Lanes, negligible: f64) -> Result<Self, Fault> {
        let mut run = Self {
            plan,
            stations: plan.stations.iter().map(|vars| States::new(vars, None)).collect(),
            moving: States::new(&[], None),
            total: None,
            may_carry: true,
            negligible,
            runs: Vec::new(),
            cargo: Cargo::default(),
        };
        for first in (0..states.len()).step_by(BATCH) {
            let batch = first..states.len().min(first + BATCH);
            // What the states don't hold is dead, or has not been set yet and so is 0.
            lanes.columns.iter_mut().for_each(Vec::clear);
            lanes.load(&states.roster, batch.clone());
            run.cargo.weights.extend_from_slice(&states.weights[batch]);
            run.send(lanes, Onward::From(0))?;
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

    /// Moves the lanes, which have been loaded, and leaves the batch empty.
    fn send(&mut self, lanes: &mut Lanes, onward: Onward) -> Result<(), Fault> {
        let Self { plan, stations, moving, cargo, total, .. } = self;
        let site = total.map_or(SiteId::BUILT_IN, |total| total.site);
        let sent = match onward {
            Onward::From(at) => {
                lanes.advance(plan, at, |to, lanes| arrive(&mut stations[to], lanes, cargo, moving, site))
            }
            Onward::To(station) => {
                lanes.all_arrive();
                arrive(&mut stations[station], lanes, cargo, moving, site)
            }
        };
        self.runs.clear();
        self.cargo.weights.clear();
        self.cargo.shares.clear();
        let first_fault = lanes.faults.drain(..).next();
        first_fault.map_or(sent, |(_, fault)| Err(fault))
    }

    /// Loads and moves the batch that has been gathered. The columns of `set` are filled already, and are left empty.
    pub fn flush(&mut self, lanes: &mut Lanes, resume: usize, set: &[Var]) -> Result<(), Fault> {
        if !self.cargo.weights.is_empty() {
            lanes.load_runs(&self.moving.roster, &self.runs, set);
            if let Some(total) = self.moving.carried {
                let lowest = self.cargo.shares.iter().map(|&(state, _)| self.moving.spreads[state as usize].low);
                lanes.columns[total.index()].clear();
                lanes.columns[total.index()].extend(lowest);
            }
            self.send(lanes, Onward::From(resume))?;
        }
        set.iter().for_each(|var| lanes.columns[var.index()].clear());
        Ok(())
    }

    /// Adds to the batch a lane for each of these shares of a moving state, and says whether the batch is now full.
    #[inline]
    fn gather(&mut self, state: usize, shares: &[f64]) -> bool {
        let weight = self.moving.weights[state];
        self.runs.push(LaneRun { state: state as u32, lanes: shares.len() as u32 });
        self.cargo.weights.extend(shares.iter().map(|share| weight * share));
        if self.moving.carried.is_some() {
            self.cargo.shares.extend(shares.iter().map(|&share| (state as u32, share)));
        }
        self.cargo.weights.len() >= BATCH
    }

    /// Sends a moving state on with each of the first rows of a table. The last rows may wait for a [`Self::flush`].
    #[inline]
    pub fn draw(&mut self, lanes: &mut Lanes, state: usize, drawn: Drawn) -> Result<(), Fault> {
        let Drawn { table, rows, into, resume } = drawn;
        for first in (0..rows).step_by(BATCH) {
            let some = first..rows.min(first + BATCH);
            for (column, var) in into.iter().enumerate() {
                lanes.columns[var.index()].extend_from_slice(&table.column(column)[some.clone()]);
            }
            if self.gather(state, &table.chances()[some]) {
                self.flush(lanes, resume, into)?;
            }
        }
        Ok(())
    }

    pub fn advance_all(&mut self, lanes: &mut Lanes, station: usize, resume: usize) -> Result<(), Fault> {
        self.empty(station);
        for state in 0..self.moving.len() {
            if self.gather(state, &[1.0]) {
                self.flush(lanes, resume, &[])?;
            }
        }
        self.flush(lanes, resume, &[])
    }

    /// Sends the moving states on as plain ones: one for each value of any total that they carry. Says how many.
    fn send_plainly(&mut self, lanes: &mut Lanes, onward: Onward) -> Result<u64, Fault> {
        let mut sent = 0;
        let mut totals = Vec::new();
        for state in 0..self.moving.len() {
            let before = self.cargo.weights.len();
            match self.moving.spreads.get(state) {
                Some(spread) => spread.entries().for_each(|(value, weight)| {
                    totals.push(value);
                    self.cargo.weights.push(weight);
                }),
                None => self.cargo.weights.push(self.moving.weights[state]),
            }
            self.runs.push(LaneRun { state: state as u32, lanes: (self.cargo.weights.len() - before) as u32 });
            if self.cargo.weights.len() >= BATCH || state + 1 == self.moving.len() {
                sent += self.cargo.weights.len() as u64;
                lanes.load_runs(&self.moving.roster, &self.runs, &[]);
                if let Some(total) = self.moving.carried {
                    lanes.columns[total.index()] = std::mem::take(&mut totals);
                }
                self.send(lanes, onward)?;
            }
        }
        Ok(sent)
    }

    /// The plain states at a station as they would be if they carried a total, unless that doesn't pay.
    fn carrying(&self, lanes: &mut Lanes, station: usize, total: Var) -> Option<States> {
        let plain = &self.stations[station];
        let mut carrying = States::new(&plain.roster.vars, Some(total));
        // Small batches find out sooner that it doesn't pay.
        for first in (0..plain.len()).step_by(BATCH / 8) {
            let batch = first..plain.len().min(first + BATCH / 8);
            let cargo = Cargo { weights: plain.weights[batch.clone()].to_vec(), shares: Vec::new() };
            lanes.load(&plain.roster, batch);
            lanes.all_arrive();
            carrying.take_in(lanes, &cargo, &[]).ok()?;
            if carrying.len() * LEAST_GAIN > plain.len() || carrying.places > plain.len() * MOST_PLACES {
                return None;
            }
        }
        Some(carrying)
    }

    /// Between a loop's rounds, starts to carry the total that leaves the fewest states, if any pays.
    pub fn try_carrying(&mut self, lanes: &mut Lanes, rounds: &Rounds) -> Result<(), Fault> {
        let head = rounds.stations.start;
        let tried = rounds.totals.iter().filter_map(|&total| Some((total, self.carrying(lanes, head, total.var)?)));
        if let Some((total, states)) = tried.min_by_key(|(_, states)| states.len()) {
            self.let_out(lanes, rounds)?;
            self.lay_out(rounds, Some(total));
            self.stations[head] = states;
        }
        Ok(())
    }

    /// Between a loop's rounds or after them, goes back to plain states. Gives the transitions that that took.
    pub fn stop_carrying(&mut self, lanes: &mut Lanes, rounds: &Rounds) -> Result<u64, Fault> {
        let mut transitions = self.let_out(lanes, rounds)?;
        if self.total.is_some() {
            self.empty(rounds.stations.start);
            self.lay_out(rounds, None);
            transitions += self.send_plainly(lanes, Onward::To(rounds.stations.start))?;
        }
        Ok(transitions)
    }

    /// Sends on, as plain states, those that have left a loop.
    fn let_out(&mut self, lanes: &mut Lanes, rounds: &Rounds) -> Result<u64, Fault> {
        let mut transitions = 0;
        for &(exit, resume) in &rounds.exits {
            self.empty(exit);
            transitions += self.send_plainly(lanes, Onward::From(resume))?;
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

/// The rows of a table that one state draws, and where they go.
pub struct Drawn<'a> {
    pub table: &'a Table,
    pub rows: usize,
    pub into: &'a [Var],
    pub resume: usize,
}
