//! Moves weighted states from station to station of a plan, within a budget.

use super::draws::Draws;
use super::lanes::Lanes;
use super::plan::{ENDED, LEFT, Phase, Plan, Rounds};
use super::run::{Drawn, Run};
use super::states::States;
use crate::engine::vector::Vectors;
use crate::program::{Cause, Draw, Fault, SiteId, Var};

/// What a round of a loop costs, in transitions, however few states it holds.
const ROUND_COST: u64 = 10;
/// Moving this many places of a spread takes as long as one transition.
const PLACES_PER_TRANSITION: usize = 32;

/// A loop first tries to carry a total when it has this many states, and again each time that they double.
const FEW_STATES: usize = 48;

/// A loop is over once all that is left in it weighs less than this many negligible transitions.
const LAST_OF_A_LOOP: f64 = 1e3;

pub struct Solver {
    pub lanes: Lanes,
    /// The first of the variables that the solver adds to the program's.
    pub(super) own_variables: Var,
    pub(super) draws: Draws,
    budget: u64,
    spent: u64,
    /// A transition of less weight than this is dropped.
    negligible: f64,
    /// The loop being run, to blame if the budget runs out.
    site: SiteId,
}

impl Solver {
    pub fn new(variables: usize, budget: u64, negligible: f64, vectors: Vectors) -> Self {
        Self {
            lanes: Lanes::new(variables + 1, vectors),
            own_variables: Var(variables as u32),
            draws: Draws::default(),
            budget,
            spent: 0,
            negligible,
            site: SiteId::BUILT_IN,
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub(super) fn spend(&mut self, transitions: u64) -> Result<(), Fault> {
        self.spent += transitions;
        if self.spent > self.budget { Err(Cause::TooBig.at(self.site)) } else { Ok(()) }
    }

    /// The one state in which a trial starts.
    pub fn start(&mut self) -> States {
        self.lanes.count = 1;
        States::certain(&[], &mut self.lanes)
    }

    /// The states that reach the plan's end, and those that leave it early.
    pub fn run(&mut self, plan: &Plan, start: &States) -> Result<[States; 2], Fault> {
        let mut run = Run::start(plan, start, &mut self.lanes, self.negligible)?;
        if let Err(fault) = self.phases(&plan.phases, &mut run) {
            if !run.has_overspread() {
                return Err(fault);
            }
            // A total's values fell far apart within one round. Plain states hold only those that there are.
            run = Run::start(plan, start, &mut self.lanes, self.negligible)?;
            run.may_carry = false;
            self.phases(&plan.phases, &mut run)?;
        }
        Ok([ENDED, LEFT].map(|station| std::mem::replace(&mut run.stations[station], States::new(&[], None))))
    }

    fn phases(&mut self, phases: &[Phase], run: &mut Run) -> Result<(), Fault> {
        for phase in phases {
            match phase {
                Phase::Draw { station, draw, resume } => self.draw(draw, *station, *resume, run)?,
                Phase::Choice { .. } => unreachable!("decisions are made before a program is run"),
                Phase::Loop { station, resume, rounds } => self.repeat(rounds, *station, *resume, run)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, rounds: &Rounds, station: usize, resume: usize, run: &mut Run) -> Result<(), Fault> {
        let outer_site = std::mem::replace(&mut self.site, rounds.site);
        // Only one total is carried at a time, so a loop within one that carries leaves that alone.
        let is_free_to_carry = run.total.is_none();
        let mut next_try = FEW_STATES;
        for _ in 0..rounds.most {
            let states = &run.stations[station];
            if states.mass() < LAST_OF_A_LOOP * self.negligible {
                run.empty(station);
                break;
            }
            self.spend(ROUND_COST + (states.len() + states.places / PLACES_PER_TRANSITION) as u64)?;
            if run.may_carry && run.total.is_none() && states.len() >= next_try {
                next_try = 2 * states.len();
                run.try_carrying(&mut self.lanes, rounds)?;
            } else if is_free_to_carry && states.is_sparse() {
                let transitions = run.stop_carrying(&mut self.lanes, rounds)?;
                self.spend(transitions)?;
                next_try = 2 * run.stations[station].len();
            }
            run.advance_all(&mut self.lanes, station, resume)?;
            self.phases(&rounds.phases, run)?;
        }
        if is_free_to_carry {
            let transitions = run.stop_carrying(&mut self.lanes, rounds)?;
            self.spend(transitions)?;
        } else {
            rounds.exits.iter().try_for_each(|&(exit, resume)| run.advance_all(&mut self.lanes, exit, resume))?;
        }
        self.site = outer_site;
        run.advance_all(&mut self.lanes, station, rounds.out_of_rounds)
    }

    fn draw(&mut self, draw: &Draw, station: usize, resume: usize, run: &mut Run) -> Result<(), Fault> {
        if run.stations[station].len() == 0 {
            return Ok(());
        }
        run.empty(station);
        let tables = self.tables_of(draw, &run.moving.roster, 0..run.moving.len())?;
        draw.into.iter().for_each(|var| self.lanes.columns[var.index()].clear());
        for (state, table) in tables.into_iter().enumerate() {
            let least_chance = self.negligible / run.moving.weights[state];
            let (table, lanes) = self.table_and_lanes(table)?;
            let rows = match table.chances().last() {
                Some(&rarest) if rarest >= least_chance => table.len(),
                _ => table.chances().partition_point(|&chance| chance >= least_chance),
            };
            let places = run.moving.spreads.get(state).map_or(0, |spread| spread.len());
            run.draw(lanes, state, Drawn { table, rows, into: &draw.into, resume })?;
            self.spend((rows + rows * places / PLACES_PER_TRANSITION) as u64)?;
        }
        run.flush(&mut self.lanes, resume, &draw.into)
    }
}
