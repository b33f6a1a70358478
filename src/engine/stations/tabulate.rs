//! Finds the table that each state draws from, and makes those that are new.
//!
//! A folded step has a table for each set of values that it reads. Many are made in one run of its statements, with a
//! variable that says which case each state belongs to.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::draws::{Cases, TableId};
use super::lanes::{BATCH, Lanes};
use super::plan::{Plan, Totals};
use super::roster::Roster;
use super::solver::Solver;
use super::states::States;
use crate::dice::Table;
use crate::program::passes::VarSet;
use crate::program::{Cause, Chance, Draw, Expr, Fault, Folded, Label, Var};

/// What a new table costs, in transitions, however few rows it has.
const TABLE_COST: u64 = 50;
const MULTIPLICATIONS_PER_TRANSITION: u64 = 100;

/// The cases that are first tabulated together. After that, as many as take about so many transitions.
const FIRST_CASES: usize = 16;
const TRANSITIONS_AT_ONCE: u64 = 200_000;

impl Solver {
    /// A table, and the lanes to put its rows in; or why it can't be made.
    #[inline]
    pub fn table_and_lanes(&mut self, id: TableId) -> Result<(&Table, &mut Lanes), Fault> {
        let table = self.draws.tables[id as usize].as_deref().map_err(Fault::clone)?;
        Ok((table, &mut self.lanes))
    }

    /// The table of each of some states. It fails only if the budget runs out; other faults stand in a table's place.
    pub fn tables_of(&mut self, draw: &Draw, roster: &Roster, states: Range<usize>) -> Result<Vec<TableId>, Fault> {
        let varying: Vec<&Expr> = draw.arguments.iter().filter(|argument| argument.constant().is_none()).collect();
        let held_in: Vec<Var> = (self.own_variables.0 + 1..).map(Var).take(varying.len()).collect();
        self.lanes.make_room_for(self.own_variables.index() + 1 + varying.len());
        let address = std::ptr::from_ref(draw).addr();
        let no_cases = || Cases { roster: Roster::new(held_in.clone()), tables: Vec::new() };
        let mut cases = self.draws.cases.remove(&address).unwrap_or_else(no_cases);

        // With constant arguments, one state speaks for all.
        let asked = if varying.is_empty() { states.start..states.start + 1 } else { states.clone() };
        let mut case_of = vec![0; states.len()];
        let mut faults = Vec::new();
        for first in asked.clone().step_by(BATCH) {
            let offset = first - states.start;
            self.lanes.load(roster, first..asked.end.min(first + BATCH));
            self.lanes.work_out(held_in.iter().copied().zip(varying.iter().copied()));
            self.lanes.admit(&mut cases.roster, |lane, case| case_of[offset + lane] = case as TableId);
            faults.extend(self.lanes.faults.drain(..).map(|(lane, fault)| (offset + lane, fault)));
        }
        self.make_new_tables(draw, &mut cases)?;
        case_of.iter_mut().for_each(|case| *case = cases.tables.get(*case as usize).copied().unwrap_or(0));
        faults.into_iter().for_each(|(state, fault)| case_of[state] = self.draws.add(Err(fault)));
        self.draws.cases.insert(address, cases);
        Ok(case_of)
    }

    fn make_new_tables(&mut self, draw: &Draw, cases: &mut Cases) -> Result<(), Fault> {
        let arguments_of = |case: usize| {
            let mut varying = cases.roster.columns().map(|(_, values)| values[case]);
            draw.arguments.iter().filter_map(|argument| argument.constant().or_else(|| varying.next())).collect()
        };
        let new: Vec<Vec<i32>> = (cases.tables.len()..cases.roster.len()).map(arguments_of).collect();
        let tables = match &draw.chance {
            Chance::Folded(folded) => self.tabulate(folded, &new)?,
            Chance::Tables(tables) => new.iter().map(|arguments| Ok(tables[arguments[0] as usize].clone())).collect(),
            Chance::Roll(roll) => {
                let mut tables = Vec::new();
                for arguments in &new {
                    let table = roll.table(arguments, draw.site);
                    self.spend(table.as_ref().map_or(0, |table| table.work / MULTIPLICATIONS_PER_TRANSITION))?;
                    tables.push(table);
                }
                tables
            }
        };
        cases.tables.extend(tables.into_iter().map(|table| self.draws.add(table)));
        self.spend(TABLE_COST * new.len() as u64)
    }

    /// The results of folded statements, for each of these values of their parameters. It fails only if they are too
    /// big; any other fault stands in its own case's place.
    pub fn tabulate(
        &mut self,
        folded: &Folded,
        mut cases: &[Vec<i32>],
    ) -> Result<Vec<Result<Arc<Table>, Fault>>, Fault> {
        let mut tables = Vec::new();
        let mut at_once = FIRST_CASES;
        while !cases.is_empty() {
            let (some, rest) = cases.split_at(at_once.min(cases.len()));
            let spent_before = self.spent();
            match self.tabulate_together(folded, some) {
                Ok(made) => tables.extend(made.into_iter().map(Ok)),
                Err(fault) if some.len() == 1 && *fault.cause() == Cause::TooBig => return Err(fault),
                Err(fault) if some.len() == 1 => tables.push(Err(fault)),
                // Fewer may fit, or show which of them is at fault.
                Err(_) => {
                    self.spend(0)?;
                    at_once = some.len() / 2;
                    continue;
                }
            }
            let each = (self.spent() - spent_before) / some.len() as u64 + 1;
            at_once = ((TRANSITIONS_AT_ONCE / each) as usize).clamp(1, 4 * some.len());
            cases = rest;
        }
        Ok(tables)
    }

    fn tabulate_together(&mut self, folded: &Folded, cases: &[Vec<i32>]) -> Result<Vec<Arc<Table>>, Fault> {
        let case = self.own_variables;
        let plan = self.draws.plans.entry(std::ptr::from_ref(folded).addr()).or_insert_with(|| {
            let mut results = VarSet::with_capacity(case.index() + 1);
            results.extend(folded.results.iter().chain([&case]).map(|var| var.index()));
            // Folded statements leave no block but their own, so any label will do for the exit.
            Rc::new(Plan::new(&folded.body, &results, (Label(u32::MAX), &results), Totals::Carried).0)
        });
        let plan = plan.clone();
        self.lanes.count = cases.len();
        self.lanes.columns[case.index()] = (0..cases.len() as i32).collect();
        for (at, parameter) in folded.parameters.iter().enumerate() {
            self.lanes.columns[parameter.index()] = cases.iter().map(|arguments| arguments[at]).collect();
        }
        let start = States::certain(&[&folded.parameters[..], &[case]].concat(), &mut self.lanes);
        let [ended, _] = self.run(&plan, &start)?;

        let mut rows = vec![Vec::new(); cases.len()];
        (0..).zip(ended.roster.column(case).unwrap_or_default()).for_each(|(row, &case)| rows[case as usize].push(row));
        let columns: Vec<&[i32]> = folded.results.iter().filter_map(|&var| ended.roster.column(var)).collect();
        Ok(rows.into_iter().map(|rows| Arc::new(Table::of_rows(&columns, &ended.weights, rows))).collect())
    }
}
