//! Finds every state that some play can reach, and the ways on from each.
//!
//! States wait at their stations, and the stations are emptied in the order that they are played, a loop's once for
//! each round. A loop whose states have no end is left off once no play can get past those that have been met, or else
//! at its limit on rounds.

mod calls;
mod moves;
mod ways;

use crate::engine::best::effort::Effort;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::failure::{Failure, Limit};
use super::graph::{Atlas, Circuit, Graph, Node, NodeId, Station};
use super::layout::{Layout, Piece};
use super::values::{Target, chance_of_reaching};
use crate::dice::NEGLIGIBLE;
use crate::engine::stations::{ENDED, LEFT, Phase, Rounds, Solver};
use crate::limits;
use crate::procedure::Aims;
use crate::program::Length;
use moves::Mover;

/// States that no play comes to with more than this chance are left unexplored. It is far less than a tie.
const OUT_OF_REACH: f64 = 1e-14;

/// A fault that no play comes to with more than this chance is none, as it is to the exact solver.
const NEVER: f64 = 1e-21;

/// The rounds of a loop, and the new nodes, that are explored before the first look at whether more are in reach.
const FIRST_ROUNDS: u32 = 32;
const FIRST_NODES: usize = 200_000;

/// A loop of a known length is likely to be played to its end, so it is looked at only once there are this many nodes.
const MANY_NODES: usize = 1_000_000;

/// The states that an explorer has met, and what it has learned on the way.
struct Explorer<'a> {
    layout: &'a Layout,
    aims: &'a Aims,
    effort: Effort<'a>,
    /// A graph is taken out of it while it is being explored.
    atlas: Atlas,
    /// The graph of each piece, by the values of its parameters.
    graph_of: HashMap<(usize, Vec<i32>), usize>,
    /// The exits that some play can come to from a set of nodes of a graph.
    exits_from: HashMap<(usize, Vec<NodeId>), Rc<[u32]>>,
    mover: Mover,
    /// It makes the tables of draws, and its lanes move all the states.
    solver: Solver,
    /// By table, where its chances are in the atlas, once they are there.
    chances_of: HashMap<u32, u32>,
    /// The variables of one state.
    values: Vec<i32>,
}

/// How far to explore before the next look.
struct Allowance {
    rounds: u32,
    nodes: usize,
}

pub fn explore(layout: &Layout, aims: &Aims, effort: Effort) -> Result<Atlas, Failure> {
    let variables = layout.program.variables;
    let mut explorer = Explorer {
        layout,
        aims,
        effort,
        atlas: Atlas::new(),
        graph_of: HashMap::default(),
        exits_from: HashMap::default(),
        mover: Mover::default(),
        solver: Solver::new(variables, limits::EXACT_TRANSITIONS, NEGLIGIBLE, effort.vectors),
        chances_of: HashMap::default(),
        values: vec![0; variables],
    };
    match explorer.explore_whole() {
        Ok(()) => Ok(explorer.atlas),
        Err(failure) => Err(explorer.atlas.explain(failure)),
    }
}

impl Graph {
    /// The states of a station that have not been explored, and now are to be.
    fn take_waiting(&mut self, station: usize) -> Range<usize> {
        let met = self.stations[station].nodes.len();
        std::mem::replace(&mut self.explored[station], met)..met
    }

    fn has_waiting(&self, station: usize) -> bool {
        self.explored[station] < self.stations[station].nodes.len()
    }
}

impl<'a> Explorer<'a> {
    fn explore_whole(&mut self) -> Result<(), Failure> {
        let whole = self.new_graph(self.layout.whole());
        // Every variable starts at 0, which is what an empty column holds.
        self.solver.lanes.count = 1;
        self.enter(whole);
        self.explore(whole)?;
        for fault in 0..self.atlas.faults.len() {
            if chance_of_reaching(Target::Fault(fault as u32), &self.atlas, self.atlas.whole(), self.effort)? > NEVER {
                return Err(self.atlas.faults[fault].clone().into());
            }
        }
        Ok(())
    }

    fn piece_of(&self, graph: &Graph) -> &'a Piece {
        &self.layout.pieces[graph.piece]
    }

    fn new_graph(&mut self, piece: usize) -> usize {
        let Piece { plan, inputs, calls, loops, .. } = &self.layout.pieces[piece];
        let in_states = |station: usize| plan.stations[station].iter().copied().filter(|&var| !self.aims.is_gain(var));
        let mut stations: Vec<Station> = (0..plan.stations.len()).map(|at| Station::new(in_states(at))).collect();
        stations.push(Station::new(inputs.iter().copied()));
        for call in calls {
            stations.push(Station::new(in_states(call.station).filter(|var| !call.entry.contains(var))));
        }
        let mut graph = Graph {
            id: self.atlas.graphs.len(),
            piece,
            entry: plan.stations.len(),
            explored: vec![0; stations.len()],
            circuits: loops.iter().map(|_| Circuit::default()).collect(),
            stations,
            ..Graph::default()
        };
        graph.add_apart(Node::Nowhere);
        self.atlas.graphs.push(graph);
        self.atlas.graphs.len() - 1
    }

    /// Makes each lane a state that a graph can start in. The mover is left with their nodes.
    fn enter(&mut self, graph: usize) {
        let graph = &mut self.atlas.graphs[graph];
        self.mover.admit_all(&mut self.solver.lanes, graph, graph.entry);
    }

    /// Explores all that can follow from a graph's new entries.
    fn explore(&mut self, id: usize) -> Result<(), Failure> {
        let mut graph = std::mem::take(&mut self.atlas.graphs[id]);
        let explored = if graph.has_waiting(graph.entry) { self.as_far_as_play_goes(&mut graph) } else { Ok(()) };
        self.atlas.graphs[id] = graph;
        explored
    }

    fn as_far_as_play_goes(&mut self, graph: &mut Graph) -> Result<(), Failure> {
        let piece = self.piece_of(graph);
        self.pass_on(graph, graph.entry, 0)?;
        let mut allowance = Allowance { rounds: FIRST_ROUNDS, nodes: graph.len() + FIRST_NODES };
        loop {
            self.sweep(graph, &piece.plan.phases, &allowance)?;
            self.end(graph, ENDED)?;
            self.end(graph, LEFT)?;
            let mut unfinished = piece.loops.iter().filter(|(station, ..)| graph.has_waiting(*station)).peekable();
            if unfinished.peek().is_none() {
                return Ok(());
            }
            let may_be_endless = unfinished.any(|(_, _, most)| *most == limits::LOOP_ROUNDS);
            let is_worth_a_look = may_be_endless || graph.len() >= MANY_NODES;
            if is_worth_a_look && chance_of_reaching(Target::Waiting, &self.atlas, graph, self.effort)? < OUT_OF_REACH {
                return Ok(());
            }
            // Each look costs as much as working out the values, so each comes after twice as much has been explored.
            allowance.rounds = allowance.rounds.saturating_mul(2);
            allowance.nodes = allowance.nodes.max(2 * graph.len());
        }
    }

    /// Explores every state that is waiting at these phases, and all that follows from it among them.
    fn sweep(&mut self, graph: &mut Graph, phases: &[Phase], allowance: &Allowance) -> Result<(), Failure> {
        for phase in phases {
            match phase {
                Phase::Loop { station, resume, rounds } => {
                    self.go_round(graph, *station, *resume, rounds, allowance)?
                }
                _ if !graph.has_waiting(phase.station()) => {}
                Phase::Draw { station, resume, .. } if let Some(call) = self.piece_of(graph).call_at(*station) => {
                    self.call(graph, call, *resume)?;
                }
                Phase::Draw { station, draw, resume } => self.roll(graph, *station, draw, *resume)?,
                Phase::Choice { station, choice, resume } => self.choose(graph, *station, choice, *resume)?,
            }
        }
        Ok(())
    }

    fn go_round(
        &mut self,
        graph: &mut Graph,
        station: usize,
        resume: usize,
        rounds: &Rounds,
        allowance: &Allowance,
    ) -> Result<(), Failure> {
        let loops = &self.piece_of(graph).loops;
        let at = loops.partition_point(|(earlier, ..)| *earlier < station);
        let circuit = &mut graph.circuits[at];
        circuit.first_rounds.extend_from_slice(&graph.stations[station].nodes[circuit.states_met..]);

        for _ in 0..allowance.rounds {
            let is_at_its_limit = matches!(rounds.length, Length::Open(_)) && graph.circuits[at].rounds >= rounds.most;
            if is_at_its_limit {
                for state in graph.take_waiting(station) {
                    graph.nodes[graph.stations[station].nodes[state] as usize] = Node::OutOfRounds;
                    graph.circuits[at].runs_out_of_rounds = true;
                }
            }
            self.pass_on(graph, station, resume)?;
            self.sweep(graph, &rounds.phases, allowance)?;
            graph.circuits[at].rounds += 1;
            if !graph.has_waiting(station) {
                graph.circuits[at].rounds = 0;
                break;
            } else if graph.len() >= allowance.nodes {
                break;
            }
        }
        graph.circuits[at].states_met = graph.stations[station].nodes.len();
        Ok(())
    }

    /// Fails if the search has passed a limit, or is no longer wanted.
    fn keep_within_limits(&self) -> Result<(), Failure> {
        if self.mover.nodes_made > limits::PLAY_STATES || self.mover.lanes_moved > limits::PLAY_TRANSITIONS {
            return Err(Limit::States.into());
        }
        self.effort.unless_stopped()
    }
}
