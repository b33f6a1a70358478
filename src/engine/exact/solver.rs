//! Moves states from station to station of a plan, within a budget.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::plan::{ENDED, LEFT, Phase, Plan, Rounds, Totals};
use super::run::Run;
use super::states::States;
use crate::dice::Table;

use crate::procedure::passes::VarSet;
use crate::procedure::{Cause, Chance, Draw, Fault, Folded, Label, SiteId};

/// What a round of a loop and a new table cost, in transitions, however few states they hold.
const ROUND_COST: u64 = 10;
const TABLE_COST: u64 = 50;
const MULTIPLICATIONS_PER_TRANSITION: u64 = 100;
const PLACES_PER_TRANSITION: usize = 128;

/// A loop first tries to carry a total when it has this many states, and again each time that they double.
const FEW_STATES: usize = 48;

/// The tables of one draw or one folded run, by their arguments.
type Tables = HashMap<Vec<i32>, Arc<Table>>;

pub struct Solver {
    variables: usize,
    budget: u64,
    spent: u64,
    /// A transition of less weight than this is dropped.
    negligible: f64,
    /// Both are keyed by the address of something in the program, which outlives the solver's work on it.
    tables: HashMap<usize, Tables>,
    plans: HashMap<usize, Rc<Plan>>,
    /// The loop being run, to blame if the budget runs out.
    site: SiteId,
}

impl Solver {
    pub fn new(variables: usize, budget: u64, negligible: f64) -> Self {
        let (tables, plans) = Default::default();
        Self { variables, budget, spent: 0, negligible, tables, plans, site: SiteId::BUILT_IN }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    fn spend(&mut self, transitions: u64) -> Result<(), Fault> {
        self.spent += transitions;
        if self.spent > self.budget { Err(Cause::TooBig.at(self.site)) } else { Ok(()) }
    }

    /// The states that reach the plan's end, and those that leave it early.
    pub(super) fn run(&mut self, plan: &Plan, start: &States) -> Result<[States; 2], Fault> {
        let mut run = Run::start(plan, start, self.variables, self.negligible)?;
        if let Err(fault) = self.phases(&plan.phases, &mut run) {
            if !run.has_overspread() {
                return Err(fault);
            }
            // A total's values fell far apart within one round. Plain states hold only those that there are.
            run = Run::start(plan, start, self.variables, self.negligible)?;
            run.may_carry = false;
            self.phases(&plan.phases, &mut run)?;
        }
        Ok([ENDED, LEFT].map(|station| std::mem::take(&mut run.stations[station])))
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
        let (outer, is_outermost) = (std::mem::replace(&mut self.site, rounds.site), run.total.is_none());
        let mut next_try = FEW_STATES;
        for _ in 0..rounds.most {
            let states = &run.stations[station];
            if states.mass() < 1e3 * self.negligible {
                run.empty(station);
                break;
            }
            self.spend(ROUND_COST + (states.len() + states.places / PLACES_PER_TRANSITION) as u64)?;
            if run.may_carry && run.total.is_none() && states.len() >= next_try {
                next_try = 2 * states.len();
                run.try_carrying(rounds)?;
            } else if is_outermost && states.is_sparse() {
                self.spend(run.stop_carrying(rounds)?)?;
                next_try = 2 * run.stations[station].len();
            }
            run.advance_all(station, resume)?;
            self.phases(&rounds.phases, run)?;
        }
        if is_outermost {
            self.spend(run.stop_carrying(rounds)?)?;
        } else {
            rounds.exits.iter().try_for_each(|&(exit, resume)| run.advance_all(exit, resume))?;
        }
        self.site = outer;
        run.advance_all(station, rounds.out_of_rounds)
    }

    fn draw(&mut self, draw: &Draw, station: usize, resume: usize, run: &mut Run) -> Result<(), Fault> {
        run.empty(station);
        let mut last: Option<(Vec<i32>, Arc<Table>)> = None;
        let mut arguments = Vec::new();
        for state in 0..run.moving.len() {
            let weight = run.moving.load(state, &mut run.values);
            arguments.clear();
            for argument in &draw.arguments {
                arguments.push(argument.eval(&run.values)?);
            }
            let (_, table) = match &mut last {
                Some(last) if last.0 == arguments => last,
                other => other.insert((arguments.clone(), self.table(draw, &arguments)?)),
            };
            let rows = table.chances().partition_point(|chance| chance * weight >= self.negligible);
            let places = run.moving.spread(state).map_or(0, |spread| spread.len());
            self.spend((rows + rows * places / PLACES_PER_TRANSITION) as u64)?;
            for (row, chance) in table.chances()[..rows].iter().enumerate() {
                run.moving.load(state, &mut run.values);
                for (var, value) in draw.into.iter().zip(table.row(row)) {
                    run.values[var.index()] = *value;
                }
                run.advance(resume, state, weight, *chance)?;
            }
        }
        Ok(())
    }

    pub fn table(&mut self, draw: &Draw, arguments: &[i32]) -> Result<Arc<Table>, Fault> {
        let key = std::ptr::from_ref(draw).addr();
        if let Some(table) = self.tables.get(&key).and_then(|tables| tables.get(arguments)) {
            return Ok(table.clone());
        }
        let table = match &draw.chance {
            Chance::Folded(folded) => self.tabulate(folded, arguments)?,
            Chance::Tables(tables) => tables[arguments[0] as usize].clone(),
            Chance::Roll(roll) => roll.table(arguments, draw.site)?,
        };
        self.spend(TABLE_COST + table.work / MULTIPLICATIONS_PER_TRANSITION)?;
        self.tables.entry(key).or_default().insert(arguments.to_vec(), table.clone());
        Ok(table)
    }

    /// The results of folded statements, for these values of their parameters.
    pub fn tabulate(&mut self, folded: &Folded, arguments: &[i32]) -> Result<Arc<Table>, Fault> {
        let plan = self.plans.entry(std::ptr::from_ref(folded).addr()).or_insert_with(|| {
            let mut results = VarSet::with_capacity(self.variables);
            results.extend(folded.results.iter().map(|var| var.index()));
            // Folded statements leave no block but their own, so any label will do for the exit.
            Rc::new(Plan::new(&folded.body, &results, (Label(u32::MAX), &results), Totals::Carried).0)
        });
        let plan = plan.clone();
        let [ended, _] = self.run(&plan, &States::one(&folded.parameters, arguments))?;
        let mut values = vec![0; self.variables];
        let rows = (0..ended.len()).map(|state| {
            let chance = ended.load(state, &mut values);
            (folded.results.iter().map(|var| values[var.index()]).collect(), chance)
        });
        Ok(Arc::new(Table::new(folded.results.len(), rows.collect())))
    }
}
