//! Moves states from station to station of a plan, within a budget.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::plan::{ENDED, LEFT, Phase, Plan};
use super::states::States;
use crate::dice::Table;
use crate::limits;
use crate::procedure::passes::VarSet;
use crate::procedure::{Cause, Chance, Draw, Fault, Folded, Label, SiteId};

/// What a round of a loop and a new table cost, in transitions, however few states they hold.
const ROUND_COST: u64 = 10;
const TABLE_COST: u64 = 50;
const MULTIPLICATIONS_PER_TRANSITION: u64 = 100;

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

/// The states at each station of a plan that is being run.
struct Run<'a> {
    plan: &'a Plan,
    stations: Vec<States>,
    /// The states that are leaving a station.
    moving: States,
    values: Vec<i32>,
}

impl Run<'_> {
    #[inline]
    fn advance(&mut self, from: usize, weight: f64) -> Result<(), Fault> {
        let station = &mut self.stations[self.plan.advance(from, &mut self.values)?];
        station.add(&self.values, weight);
        if station.len() > limits::EXACT_STATES { Err(Cause::TooBig.at(SiteId::BUILT_IN)) } else { Ok(()) }
    }

    fn advance_all(&mut self, station: usize, from: usize) -> Result<(), Fault> {
        self.stations[station].empty_into(&mut self.moving);
        (0..self.moving.len()).try_for_each(|state| {
            let weight = self.moving.load(state, &mut self.values);
            self.advance(from, weight)
        })
    }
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
        let stations = plan.stations.iter().map(|vars| States::new(vars)).collect();
        let mut run = Run { plan, stations, moving: States::default(), values: vec![0; self.variables] };
        for state in 0..start.len() {
            // What the states don't hold is dead, or has not been set yet and so is 0.
            run.values.fill(0);
            let weight = start.load(state, &mut run.values);
            run.advance(0, weight)?;
        }
        self.phases(&plan.phases, &mut run)?;
        Ok([ENDED, LEFT].map(|station| std::mem::take(&mut run.stations[station])))
    }

    fn phases(&mut self, phases: &[Phase], run: &mut Run) -> Result<(), Fault> {
        for phase in phases {
            match phase {
                Phase::Draw { station, draw, resume } => self.draw(draw, *station, *resume, run)?,
                Phase::Choice { .. } => unreachable!("decisions are made before a program is run"),
                Phase::Loop { station, resume, rounds, phases, out_of_rounds, site } => {
                    let outer = std::mem::replace(&mut self.site, *site);
                    for _ in 0..*rounds {
                        if run.stations[*station].mass() < 1e3 * self.negligible {
                            run.stations[*station].empty_into(&mut run.moving);
                            break;
                        }
                        self.spend(ROUND_COST + run.stations[*station].len() as u64)?;
                        run.advance_all(*station, *resume)?;
                        self.phases(phases, run)?;
                    }
                    run.advance_all(*station, *out_of_rounds)?;
                    self.site = outer;
                }
            }
        }
        Ok(())
    }

    fn draw(&mut self, draw: &Draw, station: usize, resume: usize, run: &mut Run) -> Result<(), Fault> {
        run.stations[station].empty_into(&mut run.moving);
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
            self.spend(rows as u64)?;
            for (row, chance) in table.chances()[..rows].iter().enumerate() {
                run.moving.load(state, &mut run.values);
                for (var, value) in draw.into.iter().zip(table.row(row)) {
                    run.values[var.index()] = *value;
                }
                run.advance(resume, weight * chance)?;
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
            Rc::new(Plan::new(&folded.body, &results, (Label(u32::MAX), &results)).0)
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
