//! Finds the stretches that are worth a graph of their own, and puts a call in the place of each.

use std::sync::Arc;

use super::counters::{Counters, Round};
use super::{Call, Piece, all_phases};
use crate::engine::stations::{Phase, Plan, Totals};
use crate::procedure::Aims;
use crate::program::passes::{Faults, Liveness, Program, VarSet};
use crate::program::{
    Chance, Draw, Expr, Folded, Label, Op, Operand, Scene, SiteId, Stmt, Stretch, StretchKind, Var, walk,
};

pub struct Cutter<'a> {
    aims: &'a Aims,
    /// It hands out new variables and labels.
    program: &'a mut Program,
    pieces: Vec<Piece>,
}

/// Where a statement stands, within its piece.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    InNoLoop,
    /// It is the whole body of a loop that lies in no other.
    Round,
    InALoop,
}

/// The piece that is being made.
struct Making<'a> {
    liveness: Liveness<'a>,
    counters: &'a [Var],
    /// Its calls so far, each with the draw that stands for it. Their stations are not known yet.
    calls: Vec<(Arc<Folded>, Call)>,
}

/// What some statements do with the world outside them.
struct Usage {
    read: VarSet,
    written: VarSet,
    /// Each block outside that they leave, with what is live where it ends.
    exits: Vec<(Label, VarSet)>,
}

impl Usage {
    fn of(body: &[Stmt], liveness: &Liveness) -> Self {
        let mut usage = Self { read: VarSet::new(), written: VarSet::new(), exits: Vec::new() };
        let mut own_blocks = Vec::new();
        walk(body, &mut |stmt| {
            stmt.targets().iter().for_each(|var| usage.written.grow_and_insert(var.index()));
            for expr in stmt.expressions() {
                expr.each_var(&mut |var| usage.read.grow_and_insert(var.index()));
            }
            match stmt {
                Stmt::Block(label, _) => own_blocks.push(*label),
                Stmt::Leave(label)
                    if !own_blocks.contains(label) && usage.exits.iter().all(|(seen, _)| seen != label) =>
                {
                    usage.exits.push((*label, liveness.after(stmt).clone()));
                }
                _ => {}
            }
        });
        usage
    }
}

fn vars(set: &VarSet) -> impl Iterator<Item = Var> {
    set.ones().map(|index| Var(index as u32))
}

impl<'a> Cutter<'a> {
    pub fn new(aims: &'a Aims, program: &'a mut Program) -> Self {
        Self { aims, program, pieces: Vec::new() }
    }

    pub fn cut_whole(mut self, body: &[Stmt]) -> Vec<Piece> {
        let measured: Vec<Var> = vars(&self.program.read_by(&self.program.measures)).collect();
        self.piece(None, body, &measured, &[]);
        self.pieces
    }

    fn variable(&mut self) -> Var {
        self.program.variables += 1;
        Var(self.program.variables as u32 - 1)
    }

    fn gains(&self) -> impl Iterator<Item = Var> + use<'a> {
        self.aims.accounts.iter().map(|account| account.gain)
    }

    /// These variables and the gains, in a set with room for every variable so far.
    fn with_gains(&self, live: &[Var]) -> VarSet {
        let mut set = VarSet::with_capacity(self.program.variables);
        set.extend(live.iter().copied().chain(self.gains()).map(Var::index));
        set
    }

    /// Lays statements out as a piece that ends with these results, and gives its position.
    fn piece(&mut self, stretch: Option<Stretch>, body: &[Stmt], results: &[Var], counters: &[Var]) -> usize {
        let exit = self.program.exit;
        let live = self.with_gains(results);
        let liveness = Liveness::of(body, &live, (exit, &live), Faults::Kept);
        let written = Usage::of(body, &liveness).written;
        let mut making = Making { liveness, counters, calls: Vec::new() };
        let with_calls = self.list(body, Place::InNoLoop, &mut making);

        let live = self.with_gains(results);
        let (plan, needed) = Plan::new(&with_calls, &live, (exit, &live), Totals::InStates);
        let inputs: Vec<Var> = vars(&needed).filter(|&var| !self.aims.is_gain(var)).collect();
        let parameters = inputs.iter().copied().filter(|var| !written.contains(var.index())).collect();
        let mut calls = Vec::new();
        let mut choices = Vec::new();
        let mut loops = Vec::new();
        let mut phases = Vec::new();
        all_phases(&plan.phases, &mut phases);
        for phase in phases {
            match phase {
                Phase::Draw { station, draw: Draw { chance: Chance::Folded(folded), .. }, .. } => {
                    let found = making.calls.extract_if(.., |(own, _)| Arc::ptr_eq(own, folded));
                    calls.extend(found.map(|(_, call)| Call { station: *station, ..call }));
                }
                Phase::Draw { .. } => {}
                Phase::Choice { station, choice, .. } => choices.push((*station, choice.clone())),
                Phase::Loop { station, rounds, .. } => loops.push((*station, rounds.length, rounds.most)),
            }
        }
        let counters = counters.to_vec();
        self.pieces.push(Piece { stretch, plan, inputs, parameters, counters, calls, choices, loops });
        self.pieces.len() - 1
    }

    fn list(&mut self, body: &[Stmt], place: Place, making: &mut Making) -> Vec<Stmt> {
        let mut out = Vec::new();
        for stmt in body {
            if !stmt.is_open() {
                out.push(stmt.clone());
            } else if let Some(call) = self.call_for(stmt, place, making) {
                out.extend(call);
            } else {
                let inside = match (stmt, place) {
                    (Stmt::Loop(repeat), Place::InNoLoop) if repeat.body.len() == 1 => Place::Round,
                    (Stmt::Loop(_), _) | (_, Place::Round) => Place::InALoop,
                    _ => place,
                };
                out.push(stmt.with_bodies(|inner| self.list(inner, inside, making)));
            }
        }
        out
    }

    /// The statements that stand for a stretch, if it is one that is worth cutting out.
    ///
    /// A context's value can be worked out in one go only if no play comes back to that context. So within a loop, only
    /// an attempt or a whole round is cut out, since the count of those moves on every time.
    fn call_for(&mut self, stmt: &Stmt, place: Place, making: &mut Making) -> Option<Vec<Stmt>> {
        let Stmt::Scene(Scene::Stretch(stretch), body) = stmt else { return None };
        let usage = Usage::of(body, &making.liveness);
        let live = making.liveness.before(stmt);
        let has_context = vars(live).any(|var| {
            !usage.read.contains(var.index()) && !usage.written.contains(var.index()) && !self.aims.is_gain(var)
        });
        let is_a_series = stmt.holds(&|inner| matches!(inner, Stmt::Scene(Scene::Attempt, _)));
        let round = match (stretch.kind, place) {
            (StretchKind::Attempt, _) | (StretchKind::Step, Place::InNoLoop) if has_context => Round::uncounted(body),
            (StretchKind::Round, Place::Round) if !is_a_series => {
                let may_count = |var: Var| live.contains(var.index()) && !self.aims.is_gain(var);
                Counters::of(body, &usage.written, &may_count)?.taken_out_of(body, &mut self.program.variables)?
            }
            _ => return None,
        };
        let live_after = making.liveness.after(stmt).clone();
        Some(self.call(*stretch, round, &usage, &live_after, making))
    }

    fn call(&mut self, stretch: Stretch, round: Round, usage: &Usage, live: &VarSet, making: &mut Making) -> Vec<Stmt> {
        let is_live_somewhere =
            |var: &Var| live.contains(var.index()) || usage.exits.iter().any(|(_, there)| there.contains(var.index()));
        let mut results: Vec<Var> =
            vars(&usage.written).filter(is_live_somewhere).filter(|&var| !self.aims.is_gain(var)).collect();
        let way_out = self.variable();
        let body = self.with_ways_out(round.body, &results, way_out, live, usage);
        results.push(way_out);
        let counters = [making.counters, &round.counters].concat();
        let piece = self.piece(Some(stretch), &body, &results, &counters);

        let mut afterwards = Vec::new();
        let mut taken = Vec::new();
        for &var in &results {
            if round.counters.contains(&var) {
                let added = self.variable();
                afterwards.push(Stmt::Set(var, Expr::unchecked(Op::Add, var, added)));
                taken.push((var, added));
            } else {
                taken.push((var, var));
            }
        }
        for (code, (label, _)) in (1..).zip(&usage.exits) {
            afterwards.push(Stmt::If(way_out.is(code), vec![Stmt::Leave(*label)], Vec::new()));
        }

        let Piece { inputs, parameters, .. } = &self.pieces[piece];
        let arguments: Vec<Var> = inputs.iter().copied().filter(|var| !round.counters.contains(var)).collect();
        let entry = arguments.iter().copied().filter(|var| !parameters.contains(var)).collect();
        // The piece pays the gains itself. To the passes, that is reading and setting them.
        let mark = Arc::new(Folded { parameters: Vec::new(), body: Vec::new(), results: Vec::new() });
        let draw = Draw {
            chance: Chance::Folded(mark.clone()),
            arguments: arguments.iter().copied().chain(self.gains()).map(Expr::from).collect(),
            into: taken.iter().map(|(_, into)| *into).chain(self.gains()).collect(),
            site: SiteId::BUILT_IN,
            might_fault: false,
        };
        making.calls.push((mark, Call { station: 0, piece, arguments, entry, results: taken }));
        [round.beforehand, vec![Stmt::Draw(Box::new(draw))], afterwards].concat()
    }

    /// The statements, made to leave no block but their own. `way_out` says which they would have left, or is 0.
    /// A result that nothing reads on that way out is set to 0, so that it tells no states apart on the way there.
    fn with_ways_out(
        &mut self,
        body: Vec<Stmt>,
        results: &[Var],
        way_out: Var,
        live: &VarSet,
        usage: &Usage,
    ) -> Vec<Stmt> {
        let done = self.program.labels.fresh();
        let ending = |code: i32, live: &VarSet| {
            let unread = results.iter().filter(|var| !live.contains(var.index()));
            let cleared = unread.map(|&var| Stmt::Set(var, 0.into()));
            cleared.chain([Stmt::Set(way_out, code.into()), Stmt::Leave(done)]).collect::<Vec<Stmt>>()
        };
        let mut body = [body, ending(0, live)].concat();
        for (code, (label, there)) in (1..).zip(&usage.exits) {
            body = [vec![Stmt::Block(*label, body)], ending(code, there)].concat();
        }
        vec![Stmt::Block(done, body)]
    }
}
