//! Moves a batch of states from one station to the next, with a lane for each and a column for each variable.
//!
//! Between stations the code only jumps forwards. So the lanes that take a jump wait at its end, while the others run
//! on under a mask until they catch up.

use super::plan::{Instruction, Plan};
use super::roster::{Arrivals, Roster};
use crate::engine::vector::Vectors;
use crate::engine::vector::kernels::{self, Input};
use crate::program::{Expr, Fault, Var};

/// About how many lanes are moved together: enough to pay for reading the code, and few enough to stay in the cache.
pub const BATCH: usize = 1024;

/// A run is filled by writing this many lanes at a time, even if that is too many. The next run writes over the rest.
const STORE: usize = 16;

/// For each lane, -1 if it is active and 0 if it isn't.
type Mask = Vec<i32>;

/// So many lanes in a row, which all start from one state.
#[derive(Clone, Copy)]
pub struct LaneRun {
    pub state: u32,
    pub lanes: u32,
}

/// What an expression comes to in every lane.
enum Worked {
    Const(i32),
    Var(Var),
    Own(Vec<i32>),
}

pub struct Lanes {
    /// By variable. One that is too short counts as 0 in the lanes that it lacks.
    pub columns: Vec<Vec<i32>>,
    /// How many are in use.
    pub count: usize,
    /// By variable, whether the last move set it.
    pub was_set: Vec<bool>,
    /// The lanes that have dropped out, each with its fault.
    pub faults: Vec<(usize, Fault)>,
    pub vectors: Vectors,
    /// The lanes that have just come to a station.
    arrived: Vec<u32>,
    keys: Vec<i32>,
    spare: Vec<Vec<i32>>,
    /// Whether an operation in the statement that is being run might have faulted in an active lane.
    is_doubtful: bool,
}

/// Turns a condition into the mask of the active lanes in which it is 0, and takes those from the active ones. Says
/// whether any lane was taken, and whether any is left.
#[inline(always)]
fn split(condition: &mut [i32], active: &mut [i32]) -> (bool, bool) {
    let mut any_jumps = 0;
    let mut any_stays = 0;
    for (jumps, stays) in condition.iter_mut().zip(active) {
        *jumps = -i32::from(*jumps == 0) & *stays;
        *stays ^= *jumps;
        any_jumps |= *jumps;
        any_stays |= *stays;
    }
    (any_jumps != 0, any_stays != 0)
}

impl Lanes {
    pub fn new(variables: usize, vectors: Vectors) -> Self {
        Self {
            columns: vec![Vec::new(); variables],
            count: 0,
            was_set: vec![false; variables],
            faults: Vec::new(),
            vectors,
            arrived: Vec::new(),
            keys: Vec::new(),
            spare: Vec::new(),
            is_doubtful: false,
        }
    }

    /// Makes sure that there are columns for so many variables.
    pub fn make_room_for(&mut self, variables: usize) {
        if self.columns.len() < variables {
            self.columns.resize(variables, Vec::new());
            self.was_set.resize(variables, false);
        }
    }

    /// Starts a batch with a lane for each of some states that follow one another.
    pub fn load(&mut self, roster: &Roster, states: std::ops::Range<usize>) {
        self.count = states.len();
        for (var, values) in roster.columns() {
            values[states.clone()].clone_into(&mut self.columns[var.index()]);
        }
    }

    /// Starts a batch with these runs of lanes. The variables in `except` have their columns filled already.
    pub fn load_runs(&mut self, roster: &Roster, runs: &[LaneRun], except: &[Var]) {
        self.count = runs.iter().map(|run| run.lanes as usize).sum();
        for (var, values) in roster.columns().filter(|(var, _)| !except.contains(var)) {
            self.fill(var, values, runs);
        }
    }

    /// Gives each run of a variable's column the value that its state has.
    pub fn fill(&mut self, var: Var, by_state: &[i32], runs: &[LaneRun]) {
        let column = &mut self.columns[var.index()];
        column.resize(self.count + STORE, 0);
        self.vectors.run(
            #[inline(always)]
            || {
                let mut lane = 0;
                for run in runs {
                    let end = lane + run.lanes as usize;
                    while lane < end {
                        column[lane..lane + STORE].fill(by_state[run.state as usize]);
                        lane += STORE;
                    }
                    lane = end;
                }
            },
        );
        column.truncate(self.count);
    }

    /// Tells `found` the state on a roster of each lane that has just arrived.
    #[inline]
    pub fn admit(&mut self, roster: &mut Roster, found: impl FnMut(usize, usize)) {
        roster.vars.iter().for_each(|var| self.columns[var.index()].resize(self.count, 0));
        self.keys.resize(self.count, 0);
        let arrivals =
            Arrivals { columns: &self.columns, lanes: &self.arrived, keys: &mut self.keys, vectors: self.vectors };
        roster.admit(arrivals, found);
    }

    /// Counts every lane as having arrived where it is.
    pub fn all_arrive(&mut self) {
        self.arrived.clear();
        self.arrived.extend(0..self.count as u32);
    }

    fn arrive(&mut self, active: &[i32]) {
        // Writing every lane and moving on only past the active ones takes no branch.
        self.arrived.resize(active.len(), 0);
        let mut count = 0;
        for (lane, &is_active) in (0..).zip(active) {
            self.arrived[count] = lane;
            count += usize::from(is_active != 0);
        }
        self.arrived.truncate(count);
    }

    /// Sets each variable to its expression in every lane. The lanes in which none faults count as having arrived.
    pub fn work_out<'a>(&mut self, settings: impl Iterator<Item = (Var, &'a Expr)>) {
        let mut active = self.all_active();
        for (var, expr) in settings {
            let value = self.checked(expr, &mut active);
            self.set(var, value, None);
        }
        self.arrive(&active);
        self.spare.push(active);
    }

    /// Runs the code from a position. `stop` hears of each station as lanes arrive at it.
    pub fn advance<E>(
        &mut self,
        plan: &Plan,
        mut at: usize,
        mut stop: impl FnMut(usize, &mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut active = self.all_active();
        // Each mask with the position that its lanes wait at, the nearest last.
        let mut waiting: Vec<(usize, Mask)> = Vec::new();
        let mut has_any_stopped = false;
        self.was_set.fill(false);
        loop {
            let needs_a_mask = has_any_stopped || !waiting.is_empty();
            let mut goes_on = true;
            match &plan.code[at] {
                Instruction::Set(var, expr) => {
                    let value = self.checked(expr, &mut active);
                    self.set(*var, value, needs_a_mask.then_some(&active));
                }
                Instruction::Unless(condition, mark) => {
                    let holds = self.checked(condition, &mut active);
                    let mut jumping = self.owned(holds);
                    let any_jumps;
                    (any_jumps, goes_on) = self.vectors.run(
                        #[inline(always)]
                        || split(&mut jumping, &mut active),
                    );
                    if any_jumps {
                        self.wait(&mut waiting, plan.marks[*mark], jumping);
                    } else {
                        self.spare.push(jumping);
                    }
                }
                Instruction::Go(mark) => {
                    self.wait(&mut waiting, plan.marks[*mark], std::mem::take(&mut active));
                    goes_on = false;
                }
                Instruction::Stop(station) => {
                    self.arrive(&active);
                    if !self.arrived.is_empty() {
                        stop(*station, self)?;
                        has_any_stopped = true;
                    }
                    goes_on = false;
                }
            }
            at += 1;
            if !goes_on {
                self.spare.extend((active.capacity() > 0).then_some(active));
                let Some(next) = waiting.pop() else { return Ok(()) };
                (at, active) = next;
            } else if let Some((_, others)) = waiting.pop_if(|(position, _)| *position == at) {
                self.join(&mut active, others);
            }
        }
    }

    fn wait(&mut self, waiting: &mut Vec<(usize, Mask)>, position: usize, lanes: Mask) {
        let place = waiting.partition_point(|(other, _)| *other > position);
        match waiting.get_mut(place).filter(|(other, _)| *other == position) {
            Some((_, others)) => self.join(others, lanes),
            None => waiting.insert(place, (position, lanes)),
        }
    }

    fn join(&mut self, lanes: &mut Mask, others: Mask) {
        lanes.iter_mut().zip(&others).for_each(|(is_active, other)| *is_active |= other);
        self.spare.push(others);
    }

    /// A column whose contents are left over from some other use.
    fn column(&mut self) -> Vec<i32> {
        let mut column = self.spare.pop().unwrap_or_default();
        column.resize(self.count, 0);
        column
    }

    fn all_active(&mut self) -> Mask {
        let mut mask = self.column();
        mask.fill(-1);
        mask
    }

    fn input<'a>(&'a self, worked: &'a Worked) -> Input<'a> {
        match worked {
            Worked::Const(number) => Input::Const(*number),
            Worked::Var(var) => Input::Column(&self.columns[var.index()]),
            Worked::Own(column) => Input::Column(column),
        }
    }

    fn release(&mut self, worked: Worked) {
        if let Worked::Own(column) = worked {
            self.spare.push(column);
        }
    }

    fn owned(&mut self, worked: Worked) -> Vec<i32> {
        if let Worked::Own(column) = worked {
            return column;
        }
        let mut column = self.column();
        match self.input(&worked) {
            Input::Const(number) => column.fill(number),
            Input::Column(values) => column.copy_from_slice(values),
        }
        column
    }

    /// Puts a value into the lanes of a column where the condition is not 0.
    fn blend(&self, condition: &[i32], value: &Worked, column: &mut [i32]) {
        let put =
            |lane: &mut i32, holds: i32, value: i32| *lane = std::hint::select_unpredictable(holds != 0, value, *lane);
        let lanes = column.iter_mut().zip(condition);
        self.vectors.run(
            #[inline(always)]
            || match self.input(value) {
                Input::Const(value) => lanes.for_each(|(lane, &holds)| put(lane, holds, value)),
                Input::Column(values) => lanes.zip(values).for_each(|((lane, &holds), &value)| put(lane, holds, value)),
            },
        )
    }

    /// Works an expression out in every lane, and notes whether it might fault in any that is `active`.
    fn work(&mut self, expr: &Expr, active: &[i32]) -> Worked {
        match expr {
            Expr::Const(number) => Worked::Const(*number),
            Expr::Var(var) => {
                self.columns[var.index()].resize(self.count, 0);
                Worked::Var(*var)
            }
            Expr::Binary(op, pair, site) => {
                let first = self.work(&pair[0], active);
                let second = self.work(&pair[1], active);
                let mut result = self.column();
                let (a, b) = (self.input(&first), self.input(&second));
                let is_doubtful = self.vectors.run(
                    #[inline(always)]
                    || {
                        let in_some_lane = site.is_some() && kernels::might_fault(*op, a, b, &mut result);
                        let is_doubtful = in_some_lane && result.iter().zip(active).any(|(mark, is)| mark & is != 0);
                        kernels::binary(*op, a, b, &mut result);
                        is_doubtful
                    },
                );
                self.is_doubtful |= is_doubtful;
                self.release(first);
                self.release(second);
                Worked::Own(result)
            }
            Expr::Select(parts) => self.select(parts, active),
            Expr::Entry(list, position) => {
                let position = self.work(position, active);
                let mut column = self.owned(position);
                column.iter_mut().for_each(|lane| *lane = list.at(*lane));
                Worked::Own(column)
            }
        }
    }

    fn select(&mut self, [condition, yes, no]: &[Expr; 3], active: &[i32]) -> Worked {
        let condition = self.work(condition, active);
        let condition = self.owned(condition);
        // Only the side that a lane takes can fault in it.
        let mut side = |expr: &Expr, is_taken: fn(i32) -> bool| {
            if !expr.might_fault(|_| true) {
                return self.work(expr, active);
            }
            let taking: Mask =
                condition.iter().zip(active).map(|(&holds, is)| is & -i32::from(is_taken(holds))).collect();
            self.work(expr, &taking)
        };
        let yes = side(yes, |holds| holds != 0);
        let no = side(no, |holds| holds == 0);
        let mut result = self.owned(no);
        self.blend(&condition, &yes, &mut result);
        self.spare.push(condition);
        self.release(yes);
        Worked::Own(result)
    }

    /// Works an expression out. An active lane in which it faults goes no further.
    fn checked(&mut self, expr: &Expr, active: &mut [i32]) -> Worked {
        let worked = self.work(expr, active);
        if std::mem::take(&mut self.is_doubtful) {
            let mut values = vec![0; self.columns.len()];
            for (lane, is_active) in active.iter_mut().enumerate().filter(|(_, is_active)| **is_active != 0) {
                expr.each_var(&mut |var| values[var.index()] = self.columns[var.index()][lane]);
                if let Err(fault) = expr.eval(&values) {
                    self.faults.push((lane, fault));
                    *is_active = 0;
                }
            }
        }
        worked
    }

    /// Sets a variable in the active lanes, or with no mask in all of them.
    fn set(&mut self, var: Var, value: Worked, active: Option<&[i32]>) {
        let column = match active {
            None => self.owned(value),
            Some(_) if matches!(value, Worked::Var(same) if same == var) => return,
            Some(active) => {
                let mut column = std::mem::take(&mut self.columns[var.index()]);
                column.resize(self.count, 0);
                self.blend(active, &value, &mut column);
                self.release(value);
                column
            }
        };
        let old = std::mem::replace(&mut self.columns[var.index()], column);
        self.spare.extend((old.capacity() > 0).then_some(old));
        self.was_set[var.index()] = true;
    }
}
