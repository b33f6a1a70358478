//! Finds every state that some play can reach, and the ways on from each.

use std::rc::Rc;

use foldhash::HashMap;

use super::clock::{Clock, TURN};
use super::graph::{Graph, Merit, Way};
use super::lanes::Lanes;
use super::station::Station;
use super::values::chance_of_going_past;
use crate::dice::NEGLIGIBLE;
use crate::engine::exact::Solver;
use crate::engine::exact::plan::{ENDED, LEFT, Phase, Plan};
use crate::engine::simulate::widely;
use crate::limits;
use crate::procedure::passes::Program;
use crate::procedure::{AIMS, Aims, Cause, Draw, Fault, SiteId};

/// The lanes that are moved together.
const BATCH: usize = 1024;

/// A row of a table that is less likely than this leads nowhere. All of them come to far less than a tie.
const UNSEEN: f64 = 1e-16;

/// Where states have no end, as when weeks are counted without limit, the search stops once no play can get past those
/// that it has met with more than this chance. It first looks after so many states.
const OUT_OF_REACH: f64 = 1e-14;
const FIRST_LOOK: u32 = 200_000;

/// The most rounds that a loop is explored for while what follows it waits, since it may have no end.
const ROUNDS_AHEAD: u32 = 64;

/// The most sweeps between one turn and the next. What needs more may have no end, which only plain states can tell.
const SWEEPS_A_ROUND: u32 = 128;

/// A table's columns, and where its chances are in the graph.
struct Rows {
    columns: Vec<Vec<i32>>,
    count: usize,
    chances: u32,
}

struct Explorer<'a> {
    plan: &'a Plan,
    program: &'a Program,
    aims: &'a Aims,
    /// How many times the graph counts towards the limits. Rounds that share one are cheap, and count half each.
    weight: usize,
    graph: Graph,
    stations: Vec<Station>,
    lanes: Lanes,
    /// The ways of the lanes in use, which have no gain yet.
    pending: Vec<Way>,
    solver: Solver,
    /// By station, and then by a draw's arguments.
    tables: Vec<HashMap<Vec<i32>, Rc<Rows>>>,
    values: Vec<i32>,
    /// For each lane in use, the key of the state that it comes from.
    lanes_of: Vec<u64>,
    keys: Vec<u64>,
    /// By station, the states that have been explored.
    done: Vec<usize>,
}

fn flattened<'a>(phases: &'a [Phase], all: &mut Vec<&'a Phase>) {
    for phase in phases {
        all.push(phase);
        if let Phase::Loop { rounds, .. } = phase {
            flattened(&rounds.phases, all);
        }
    }
}

/// The graph, whose first node is the start, and the states of each station.
pub fn explore(
    plan: &Plan,
    program: &Program,
    clock: &Clock,
    aims: &Aims,
    go_on: &dyn Fn() -> bool,
) -> Result<(Graph, Vec<Station>), Fault> {
    let station = |vars: &Vec<_>| Station::new(vars.iter().copied().filter(|var| !aims.gains.contains(var)));
    let mut explorer = Explorer {
        plan,
        program,
        aims,
        weight: clock.rounds().div_ceil(2),
        graph: Graph::new(),
        stations: plan.stations.iter().map(station).collect(),
        lanes: Lanes::new(program.variables),
        pending: Vec::new(),
        solver: Solver::new(program.variables, limits::EXACT_TRANSITIONS, NEGLIGIBLE),
        tables: plan.stations.iter().map(|_| HashMap::default()).collect(),
        values: vec![0; program.variables],
        keys: Vec::new(),
        lanes_of: Vec::new(),
        done: vec![0; plan.stations.len()],
    };
    explorer.add_way(0, 1, Graph::CERTAIN);
    explorer.flush(0, false)?;
    let mut phases = Vec::new();
    flattened(&plan.phases, &mut phases);
    match phases.iter().find(|phase| is_turn(phase)) {
        Some(turn) => explorer.by_rounds(turn, clock, go_on)?,
        None => explorer.as_far_as_play_goes(go_on)?,
    }
    for phase in phases.into_iter().filter(|phase| !is_turn(phase)) {
        if let Phase::Choice { station, choice, .. } = phase {
            explorer.stations[*station].choice = Some(choice.clone());
        }
    }
    Ok((explorer.graph, explorer.stations))
}

fn is_turn(phase: &Phase) -> bool {
    matches!(phase, Phase::Choice { choice, .. } if choice.point == TURN)
}

impl Explorer<'_> {
    fn as_far_as_play_goes(&mut self, go_on: &dyn Fn() -> bool) -> Result<(), Fault> {
        let mut next_look = FIRST_LOOK;
        while self.sweep_all(go_on)? {
            if self.graph.len() >= next_look {
                next_look = self.graph.len() * 4;
                if chance_of_going_past(&self.graph)? < OUT_OF_REACH {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Explores what each round adds to those before it.
    fn by_rounds(&mut self, turn: &Phase, clock: &Clock, go_on: &dyn Fn() -> bool) -> Result<(), Fault> {
        for round in 0..clock.rounds() {
            if round > 0 {
                let states = self.waiting(turn.station());
                self.expand(turn, states, go_on)?;
            }
            let mut sweeps = 0..SWEEPS_A_ROUND;
            while self.sweep_all(go_on)? {
                sweeps.next().ok_or(Cause::TooBig.at(SiteId::BUILT_IN))?;
            }
        }
        self.stations[turn.station()].states.iter().for_each(|&(_, node)| self.graph.cut(node));
        Ok(())
    }

    /// Goes through the procedure once, and says whether any state was waiting.
    fn sweep_all(&mut self, go_on: &dyn Fn() -> bool) -> Result<bool, Fault> {
        let explored = self.graph.explored.len();
        self.sweep(&self.plan.phases, true, go_on)?;
        for station in [ENDED, LEFT] {
            self.waiting(station).try_for_each(|state| self.end(station, state))?;
        }
        Ok(self.graph.explored.len() > explored)
    }

    /// The states of a station that have not been explored, and now are to be.
    fn waiting(&mut self, station: usize) -> std::ops::Range<usize> {
        let met = self.stations[station].states.len();
        std::mem::replace(&mut self.done[station], met)..met
    }

    /// Explores every state that is waiting. With `runs_ahead`, a plain loop gets many rounds before what follows it
    /// gets any, so that the order of exploring is often one in which values can be worked back.
    fn sweep(&mut self, phases: &[Phase], runs_ahead: bool, go_on: &dyn Fn() -> bool) -> Result<(), Fault> {
        for phase in phases.iter().filter(|phase| !is_turn(phase)) {
            let station = phase.station();
            for _ in 0..ROUNDS_AHEAD {
                let states = self.waiting(station);
                self.expand(phase, states, go_on)?;
                let Phase::Loop { rounds, .. } = phase else { break };
                self.sweep(&rounds.phases, false, go_on)?;
                let is_plain = rounds.phases.iter().all(|inner| !matches!(inner, Phase::Loop { .. }));
                let is_over = self.done[station] == self.stations[station].states.len();
                if is_over || !runs_ahead || !is_plain || self.graph.len() >= FIRST_LOOK {
                    break;
                }
            }
        }
        Ok(())
    }

    fn add_way(&mut self, node: u32, rows: usize, chances: u32) {
        self.pending.push(Way { node, rows: rows as u32, chances });
        self.lanes.count += rows;
    }

    fn end(&mut self, station: usize, state: usize) -> Result<(), Fault> {
        let (key, node) = self.stations[station].states[state];
        self.stations[station].load(key, &mut self.values);
        let mut merit = Merit::default();
        for ((merit, measure), sign) in merit.iter_mut().zip(&self.program.measures).zip(self.aims.signs) {
            *merit = sign * f64::from(measure.value.eval(&self.values)?);
        }
        self.graph.add(Way { node, rows: 0, chances: Graph::CERTAIN }, self.graph.targets.len(), merit);
        Ok(())
    }

    fn rows(&mut self, station: usize, draw: &Draw, arguments: &[i32]) -> Result<Rc<Rows>, Fault> {
        if let Some(rows) = self.tables[station].get(arguments) {
            return Ok(rows.clone());
        }
        let table = self.solver.table(draw, arguments)?;
        let count = table.chances().partition_point(|&chance| chance >= UNSEEN);
        let columns = (0..draw.into.len()).map(|column| table.column(column).take(count).collect()).collect();
        let rows = Rc::new(Rows { columns, count, chances: self.graph.add_chances(&table.chances()[..count]) });
        self.tables[station].insert(arguments.to_vec(), rows.clone());
        Ok(rows)
    }

    fn expand(&mut self, phase: &Phase, states: std::ops::Range<usize>, go_on: &dyn Fn() -> bool) -> Result<(), Fault> {
        let (station, resume, set) = match phase {
            Phase::Draw { station, draw, resume } => (*station, *resume, &draw.into[..]),
            Phase::Choice { station, choice, resume } => (*station, *resume, std::slice::from_ref(&choice.into)),
            Phase::Loop { station, resume, .. } => (*station, *resume, &[][..]),
        };
        let terms = match phase {
            Phase::Draw { draw, .. } => &draw.arguments[..],
            _ => &[],
        };
        let mut read = Vec::new();
        terms.iter().for_each(|term| term.each_var(&mut |var| read.push(var)));
        // The last rows are known by the part of a key that the dice depend on. A flush may lay the keys out anew.
        let (mut first, mut known, mut mask) = (states.start, None::<(u64, Rc<Rows>)>, 0);
        for state in states.clone() {
            if state == first {
                set.iter().for_each(|var| self.lanes.columns[var.index()].clear());
                let axes = self.stations[station].axes.iter().filter(|axis| read.contains(&axis.var));
                (known, mask) = (None, axes.fold(0, |mask, axis| mask | axis.mask()));
                self.lanes_of.clear();
            }
            let (key, node) = self.stations[station].states[state];
            match phase {
                Phase::Draw { draw, .. } => {
                    let (_, rows) = match &mut known {
                        Some(known) if known.0 == key & mask => known,
                        other => {
                            self.stations[station].load(key, &mut self.values);
                            let arguments: Result<Vec<i32>, _> =
                                terms.iter().map(|term| term.eval(&self.values)).collect();
                            other.insert((key & mask, self.rows(station, draw, &arguments?)?))
                        }
                    };
                    set.iter()
                        .zip(&rows.columns)
                        .for_each(|(var, column)| self.lanes.columns[var.index()].extend_from_slice(column));
                    self.add_way(node, rows.count, rows.chances);
                }
                Phase::Choice { choice, .. } => {
                    self.stations[station].load(key, &mut self.values);
                    let (low, high) = (choice.terms[0].eval(&self.values)?, choice.terms[1].eval(&self.values)?);
                    if high.abs_diff(low) >= limits::OPTIONS {
                        return Err(Cause::TooBig.at(SiteId::BUILT_IN));
                    }
                    self.lanes.columns[choice.into.index()].extend(low..=high);
                    (low..=high).for_each(|_| self.add_way(node, 1, Graph::CERTAIN));
                }
                Phase::Loop { .. } => self.add_way(node, 1, Graph::CERTAIN),
            }
            self.lanes_of.resize(self.lanes.count, key);
            if self.lanes.count >= BATCH || state + 1 == states.end {
                first = state + 1;
                for &axis in self.stations[station].axes.iter().filter(|axis| !set.contains(&axis.var)) {
                    let column = &mut self.lanes.columns[axis.var.index()];
                    column.resize(self.lanes.count, 0);
                    widely(
                        #[inline(always)]
                        || column.iter_mut().zip(&self.lanes_of).for_each(|(value, &key)| *value = axis.value(key)),
                    );
                }
                self.flush(resume, matches!(phase, Phase::Choice { .. }) && !is_turn(phase))?;
                let [nodes, targets] =
                    [self.graph.len() as usize, self.graph.targets.len()].map(|count| count * self.weight);
                if nodes > limits::PLAY_STATES || targets > limits::PLAY_TRANSITIONS {
                    return Err(Cause::TooBig.at(SiteId::BUILT_IN));
                } else if !go_on() {
                    return Err(Cause::Stopped.at(SiteId::BUILT_IN));
                }
            }
        }
        Ok(())
    }

    /// Moves the lanes on from a position in the code, and puts their ways in the graph.
    fn flush(&mut self, resume: usize, are_options: bool) -> Result<(), Fault> {
        // A decision counts as a hair's worth of spending, so that no tie is settled by putting the end off for ever.
        const DITHERING: f64 = 1e-6;
        let Self { lanes, graph, stations, keys, aims, .. } = self;
        let (mut first, mut nodes) = (graph.targets.len(), graph.len());
        graph.targets.resize(first + lanes.count, 0);
        keys.resize(lanes.count, 0);
        for gain in aims.gains {
            lanes.columns[gain.index()].clear();
        }
        lanes.advance(self.plan, resume, |station, lanes, active| {
            stations[station].axes.iter().for_each(|axis| lanes.columns[axis.var.index()].resize(lanes.count, 0));
            stations[station].admit(&lanes.columns, active, keys, &mut nodes, &mut graph.targets[first..])
        })?;
        graph.grow_to(nodes);
        let paid: Vec<usize> = (0..AIMS).filter(|&aim| lanes.was_set[aims.gains[aim].index()]).collect();
        let mut lane = 0;
        for way in self.pending.drain(..) {
            let mut gain = Merit::default();
            for &aim in &paid {
                let amounts =
                    graph.chances(way.chances, way.rows).iter().zip(&lanes.columns[aims.gains[aim].index()][lane..]);
                gain[aim] = aims.signs[aim] * amounts.map(|(chance, &amount)| chance * f64::from(amount)).sum::<f64>();
            }
            gain[AIMS - 1] -= if are_options { DITHERING } else { 0.0 };
            graph.add(way, first, gain);
            (lane, first) = (lane + way.rows as usize, first + way.rows as usize);
        }
        lanes.count = 0;
        Ok(())
    }
}
