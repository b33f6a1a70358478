//! Cuts a program into pieces, each of which gets a graph of its own.
//!
//! A stretch is worth cutting out if the player must remember something that it doesn't read, as an attempt doesn't
//! read the successes so far. Such variables are its *context*. In the piece that holds it, the stretch then stands as
//! one draw, a *call*, which takes the variables that the stretch reads and gives those that it sets.

mod counters;
mod cutter;

use crate::engine::stations::fold::fold;
use crate::engine::stations::{Phase, Plan};
use crate::procedure::Aims;
use crate::program::passes::Program;
use crate::program::{Choice, Labels, Length, Stmt, Stretch, Var};
use cutter::Cutter;

/// The whole program, or one stretch of it.
pub struct Piece {
    /// None for the whole.
    pub stretch: Option<Stretch>,
    pub plan: Plan,
    /// The variables that it needs as it starts.
    pub inputs: Vec<Var>,
    /// The inputs that it never sets. It gets a graph for each set of their values.
    pub parameters: Vec<Var>,
    /// The counters of its own loop and of those around it. In here they hold only what has been added since it began.
    pub counters: Vec<Var>,
    pub calls: Vec<Call>,
    /// Each decision that is made in it and in no smaller piece, with its station.
    pub choices: Vec<(usize, Choice)>,
    /// The station at which each of its loops starts a round, with how the loop ends and its limit on rounds.
    pub loops: Vec<(usize, Length, u32)>,
}

/// The place in one piece where another is played.
pub struct Call {
    pub station: usize,
    pub piece: usize,
    /// The variables that the other piece starts from. Any more that it needs start at 0.
    pub arguments: Vec<Var>,
    /// Those of them that it sets, and which so are no part of its context.
    pub entry: Vec<Var>,
    /// Each variable that it ends with, and the one that takes its value here.
    pub results: Vec<(Var, Var)>,
}

pub struct Layout {
    /// Each comes after those that it calls, so the whole is last.
    pub pieces: Vec<Piece>,
    /// What is measured at the end of the whole.
    pub program: Program,
}

impl Layout {
    pub fn of(aims: &Aims) -> Self {
        let mut program = fold(&aims.program, None);
        program.body = with_counters(&program.body, &mut program.variables, &mut program.labels);
        let body = std::mem::take(&mut program.body);
        let pieces = Cutter::new(aims, &mut program).cut_whole(&body);
        Self { pieces, program }
    }

    pub fn whole(&self) -> usize {
        self.pieces.len() - 1
    }
}

impl Piece {
    /// The position among its calls of the one at this station.
    pub fn call_at(&self, station: usize) -> Option<usize> {
        self.calls.iter().position(|call| call.station == station)
    }
}

/// Every phase, at any depth, in the order played.
fn all_phases<'a>(phases: &'a [Phase], all: &mut Vec<&'a Phase>) {
    for phase in phases {
        all.push(phase);
        if let Phase::Loop { rounds, .. } = phase {
            all_phases(&rounds.phases, all);
        }
    }
}

/// Gives a counter to each loop of a fixed length, since nothing but the state can say when such a loop ends.
fn with_counters(body: &[Stmt], variables: &mut usize, labels: &mut Labels) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        match stmt.with_bodies(|inner| with_counters(inner, variables, labels)) {
            Stmt::Loop(repeat) if repeat.length == Length::Fixed => {
                out.extend(repeat.counted_in(Var(*variables as u32), labels.fresh()));
                *variables += 1;
            }
            other => out.push(other),
        }
    }
    out
}
