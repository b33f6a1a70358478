//! Lays statements out for the solver: flat code between stations, where states gather and merge.
//!
//! There is a station before each draw and decision, and at the start of each loop's round. From one to the next, a state's
//! path is fixed.

use super::totals::{self, Total};
use crate::program::passes::{Faults, Liveness, VarSet};
use crate::program::{Choice, Draw, Expr, Label, Length, SiteId, Stmt, Var, walk};

/// The stations of the states that reach the end, and of those that leave early.
pub const ENDED: usize = 0;
pub const LEFT: usize = 1;

pub enum Instruction {
    Set(Var, Expr),
    /// Goes to a mark if the condition is 0.
    Unless(Expr, usize),
    Go(usize),
    Stop(usize),
}

/// The order in which stations are emptied. States carry on from the position `resume` in the code.
pub enum Phase {
    Draw { station: usize, draw: Draw, resume: usize },
    Choice { station: usize, choice: Choice, resume: usize },
    Loop { station: usize, resume: usize, rounds: Rounds },
}

impl Phase {
    pub fn station(&self) -> usize {
        let (Self::Draw { station, .. } | Self::Choice { station, .. } | Self::Loop { station, .. }) = *self;
        station
    }
}

pub struct Rounds {
    pub most: u32,
    pub length: Length,
    pub phases: Vec<Phase>,
    /// Where the states that are still in the loop after its last round carry on.
    pub out_of_rounds: usize,
    pub site: SiteId,
    pub totals: Vec<Total>,
    /// If it has totals, the station at each way out, and where its states carry on.
    pub exits: Vec<(usize, usize)>,
    /// Its own station, those within it and those at its ways out.
    pub stations: std::ops::Range<usize>,
}

/// Whether loops are laid out so that their totals can be carried.
#[derive(Clone, Copy, Default)]
pub enum Totals {
    #[default]
    InStates,
    Carried,
}

#[derive(Default)]
pub struct Plan {
    pub code: Vec<Instruction>,
    /// The position of each mark in the code.
    pub marks: Vec<usize>,
    /// The variables that tell states apart at each station.
    pub stations: Vec<Vec<Var>>,
    pub phases: Vec<Phase>,
    totals: Totals,
}

impl Plan {
    /// The plan, and the variables that it needs on entry.
    pub fn new(body: &[Stmt], end: &VarSet, exit: (Label, &VarSet), totals: Totals) -> (Self, VarSet) {
        let liveness = Liveness::of(body, end, exit, Faults::Kept);
        let mut plan = Self { totals, ..Self::default() };
        plan.station(end);
        plan.station(exit.1);
        let left = plan.mark();
        let mut phases = Vec::new();
        plan.list(body, &liveness, &mut vec![(exit.0, left)], &mut phases);
        plan.code.push(Instruction::Stop(ENDED));
        plan.place(left);
        plan.code.push(Instruction::Stop(LEFT));
        (Self { phases, ..plan }, liveness.entry)
    }

    fn station(&mut self, live: &VarSet) -> usize {
        self.stations.push(live.ones().map(|index| Var(index as u32)).collect());
        self.stations.len() - 1
    }

    fn mark(&mut self) -> usize {
        self.marks.push(0);
        self.marks.len() - 1
    }

    fn place(&mut self, mark: usize) {
        self.marks[mark] = self.code.len();
    }

    /// Stops at a station, and gives the position that follows.
    fn stop(&mut self, station: usize) -> usize {
        self.code.push(Instruction::Stop(station));
        self.code.len()
    }

    fn list(&mut self, body: &[Stmt], liveness: &Liveness, exits: &mut Vec<(Label, usize)>, phases: &mut Vec<Phase>) {
        for stmt in body.iter().filter(|stmt| liveness.matters(stmt)) {
            match stmt {
                Stmt::Set(var, expr) => self.code.push(Instruction::Set(*var, expr.clone())),
                Stmt::Draw(draw) => {
                    let station = self.station(liveness.before(stmt));
                    phases.push(Phase::Draw { station, draw: Draw::clone(draw), resume: self.stop(station) });
                }
                Stmt::Choose(choice) => {
                    let station = self.station(liveness.before(stmt));
                    phases.push(Phase::Choice { station, choice: Choice::clone(choice), resume: self.stop(station) });
                }
                Stmt::If(condition, yes, no) => {
                    let (otherwise, end) = (self.mark(), self.mark());
                    self.code.push(Instruction::Unless(condition.clone(), otherwise));
                    self.list(yes, liveness, exits, phases);
                    self.code.extend((!no.is_empty()).then_some(Instruction::Go(end)));
                    self.place(otherwise);
                    self.list(no, liveness, exits, phases);
                    self.place(end);
                }
                Stmt::Block(label, body) => {
                    let end = self.mark();
                    exits.push((*label, end));
                    self.list(body, liveness, exits, phases);
                    exits.pop();
                    self.place(end);
                }
                Stmt::Leave(label) => {
                    self.code.push(Instruction::Go(end_of(exits, *label).expect("only an open block is left")));
                }
                Stmt::Loop(repeat) => {
                    let (station, open) = (self.station(liveness.before(stmt)), exits.len());
                    let totals = match self.totals {
                        Totals::Carried => totals::of(repeat, liveness.before(stmt)),
                        Totals::InStates => Vec::new(),
                    };
                    let ways_out =
                        if totals.is_empty() { Vec::new() } else { self.ways_out(&repeat.body, liveness, exits) };
                    let (resume, mut inner) = (self.stop(station), Vec::new());
                    self.list(&repeat.body, liveness, exits, &mut inner);
                    exits.truncate(open);
                    let rounds = Rounds {
                        most: repeat.rounds,
                        length: repeat.length,
                        phases: inner,
                        out_of_rounds: self.stop(station),
                        site: repeat.site,
                        totals,
                        exits: ways_out,
                        stations: station..self.stations.len(),
                    };
                    phases.push(Phase::Loop { station, resume, rounds });
                }
                Stmt::Scene(_, body) => self.list(body, liveness, exits, phases),
            }
        }
    }

    /// Puts a station on the way to each open block that these statements leave.
    fn ways_out(&mut self, body: &[Stmt], liveness: &Liveness, exits: &mut Vec<(Label, usize)>) -> Vec<(usize, usize)> {
        let (mut ways, open, past) = (Vec::new(), exits.len(), self.mark());
        self.code.push(Instruction::Go(past));
        walk(body, &mut |stmt| {
            if let Stmt::Leave(label) = *stmt
                && let (Some(end), None) = (end_of(&exits[..open], label), end_of(&exits[open..], label))
            {
                let (mark, station) = (self.mark(), self.station(liveness.after(stmt)));
                self.place(mark);
                ways.push((station, self.stop(station)));
                self.code.push(Instruction::Go(end));
                exits.push((label, mark));
            }
        });
        self.place(past);
        ways
    }
}

/// The mark that leaving a block goes to.
fn end_of(exits: &[(Label, usize)], label: Label) -> Option<usize> {
    exits.iter().rfind(|(open, _)| *open == label).map(|(_, end)| *end)
}
