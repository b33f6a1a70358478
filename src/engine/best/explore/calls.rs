//! Explores the states in which a smaller piece is about to be played.
//!
//! Each such state is split in two. The part that the piece sets becomes an entry of the piece's graph, and the rest is
//! its context. Then each context is joined with each exit that its entries can come to, and play goes on from there.

use std::collections::BTreeMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::Explorer;
use crate::engine::best::failure::Failure;
use crate::engine::best::graph::{Context, Graph, NO_PAYOFF, NOWHERE, Node, NodeId};
use crate::engine::best::layout::Call;
use crate::engine::stations::{BATCH, ENDED, LaneRun};

/// A waiting state, by its position at its station, and its context.
#[derive(Clone, Copy)]
struct Caller {
    state: usize,
    context: u32,
}

/// An exit that is new to a context.
#[derive(Clone, Copy)]
struct Return {
    context: u32,
    exit: u32,
}

fn one_lane_each(states: impl Iterator<Item = usize>) -> Vec<LaneRun> {
    states.map(|state| LaneRun { state: state as u32, lanes: 1 }).collect()
}

impl Explorer<'_> {
    /// Explores the states that are waiting at the call that has this position.
    pub(super) fn call(&mut self, graph: &mut Graph, position: usize, resume: usize) -> Result<(), Failure> {
        let call = &self.piece_of(graph).calls[position];
        for (inner, callers) in self.callers_by_graph(graph, position) {
            let mut entries = self.enter_from(graph, call, inner, &callers);
            self.explore(inner)?;
            entries.sort_unstable();
            let mut returns = Vec::new();
            for of_one_context in entries.chunk_by(|a, b| a.0 == b.0) {
                let context = of_one_context[0].0;
                let exits = self.exits_from(inner, of_one_context.iter().map(|(_, entry)| *entry).collect());
                let known = &mut graph.contexts[context as usize];
                let room = exits.iter().max().map_or(0, |last| *last as usize + 1).max(known.returns.len());
                self.mover.lanes_moved += room - known.returns.len();
                known.returns.resize(room, NOWHERE);
                known.payoffs.resize(room, NO_PAYOFF);
                let new = exits.iter().filter(|&&exit| known.returns[exit as usize] == NOWHERE);
                returns.extend(new.map(|&exit| Return { context, exit }));
                self.keep_within_limits()?;
            }
            for batch in returns.chunks(BATCH) {
                self.go_on_from(graph, position, inner, batch, resume)?;
            }
        }
        Ok(())
    }

    /// Gives each waiting state its context, and sorts the states by the graph in which they go on.
    fn callers_by_graph(&mut self, graph: &mut Graph, position: usize) -> BTreeMap<usize, Vec<Caller>> {
        let station = self.piece_of(graph).calls[position].station;
        let waiting = graph.take_waiting(station);
        let mut by_graph: BTreeMap<usize, Vec<Caller>> = BTreeMap::new();
        for first in waiting.clone().step_by(BATCH) {
            let states = first..waiting.end.min(first + BATCH);
            self.solver.lanes.load(&graph.stations[station].roster, states.clone());
            self.mover.admit_all(&mut self.solver.lanes, graph, graph.contexts_station(position));
            for (lane, state) in states.enumerate() {
                let node = self.mover.arrivals[lane];
                let context = match graph.node(node) {
                    Node::Context(context) => context,
                    _ => self.new_context(graph, position, node),
                };
                by_graph.entry(graph.contexts[context as usize].graph).or_default().push(Caller { state, context });
            }
        }
        by_graph
    }

    fn new_context(&mut self, graph: &mut Graph, call: usize, node: NodeId) -> u32 {
        let piece = self.piece_of(graph).calls[call].piece;
        graph.load(node, &mut self.values);
        let parameters = self.layout.pieces[piece].parameters.iter().map(|var| self.values[var.index()]);
        let wanted = (piece, parameters.collect());
        let inner = match self.graph_of.get(&wanted) {
            Some(&known) => known,
            None => {
                let new = self.new_graph(piece);
                self.graph_of.insert(wanted, new);
                new
            }
        };
        let context = graph.contexts.len() as u32;
        graph.nodes[node as usize] = Node::Context(context);
        graph.contexts.push(Context {
            node,
            call,
            graph: inner,
            callers: Vec::new(),
            returns: Vec::new(),
            payoffs: Vec::new(),
        });
        context
    }

    /// Gives each caller its entry to the inner graph. Gives those back, each after its context.
    fn enter_from(&mut self, graph: &mut Graph, call: &Call, inner: usize, callers: &[Caller]) -> Vec<(u32, NodeId)> {
        let station = &graph.stations[call.station];
        let mut entries = Vec::with_capacity(callers.len());
        for batch in callers.chunks(BATCH) {
            self.solver.lanes.load_runs(&station.roster, &one_lane_each(batch.iter().map(|caller| caller.state)), &[]);
            let inputs = &self.layout.pieces[call.piece].inputs;
            for starts_at_0 in inputs.iter().filter(|input| !call.arguments.contains(input)) {
                self.solver.lanes.columns[starts_at_0.index()].clear();
            }
            self.enter(inner);
            for (&Caller { state, context }, &entry) in batch.iter().zip(&self.mover.arrivals) {
                let node = station.nodes[state];
                graph.nodes[node as usize] = Node::Call { context, entry };
                graph.contexts[context as usize].callers.push(node);
                entries.push((context, entry));
            }
        }
        entries
    }

    /// The exits that can be reached from these nodes. Most contexts have the same entries as some earlier one.
    fn exits_from(&mut self, inner: usize, entries: Vec<NodeId>) -> Rc<[u32]> {
        let graph = &self.atlas.graphs[inner];
        let search = |(_, entries): &(usize, Vec<NodeId>)| {
            let mut is_met = FixedBitSet::with_capacity(graph.len());
            let mut waiting = entries.clone();
            let mut exits = Vec::new();
            while let Some(node) = waiting.pop() {
                if graph.node(node) == Node::Exit {
                    exits.push(graph.homes[node as usize].state);
                }
                waiting.extend(graph.successors(node).iter().filter(|&&next| !is_met.put(next as usize)));
            }
            exits.sort_unstable();
            exits.into()
        };
        self.exits_from.entry((inner, entries)).or_insert_with_key(search).clone()
    }

    /// Plays on from some exits, each in its context.
    fn go_on_from(
        &mut self,
        graph: &mut Graph,
        position: usize,
        inner: usize,
        batch: &[Return],
        resume: usize,
    ) -> Result<(), Failure> {
        let piece = self.piece_of(graph);
        let contexts = &graph.stations[graph.contexts_station(position)];
        let state_of = |back: &Return| graph.homes[graph.contexts[back.context as usize].node as usize].state as usize;
        let lanes = &mut self.solver.lanes;
        lanes.load_runs(&contexts.roster, &one_lane_each(batch.iter().map(state_of)), &[]);
        let exits = one_lane_each(batch.iter().map(|back| back.exit as usize));
        for (result, into) in &piece.calls[position].results {
            let by_exit = self.atlas.graphs[inner].stations[ENDED].roster.column(*result).unwrap_or_default();
            lanes.fill(*into, by_exit, &exits);
        }
        self.mover.advance(lanes, graph, (&piece.plan, resume), self.aims, &mut self.atlas);

        for (lane, &Return { context, exit }) in batch.iter().enumerate() {
            let payoff = self.mover.gained(lanes, lane, &[1.0]);
            let context = &mut graph.contexts[context as usize];
            context.payoffs[exit as usize] = self.mover.position_of(payoff, &mut self.atlas);
            context.returns[exit as usize] = self.mover.arrivals[lane];
        }
        self.keep_within_limits()
    }
}
