//! The states of each piece of a procedure, and the ways between them.

use std::fmt::{self, Display, Formatter};

use super::failure::{Failure, TooBig};
use crate::engine::stations::{ENDED, Roster};
use crate::procedure::Payoff;
use crate::program::passes::Range;
use crate::program::print::commas;
use crate::program::{Fault, Var};

/// A node's position in its graph.
pub type NodeId = u32;

/// Every graph's first node. No play comes to it.
pub const NOWHERE: NodeId = 0;

/// Where the chances of a way with one target are.
pub const CERTAIN: u32 = 0;

/// The position of the payoff of a way that has none.
pub const NO_PAYOFF: u32 = 0;

#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Nowhere,
    /// It has not been explored. If it stays so, it is out of the reach of any play.
    Waiting,
    /// The options of a decision, or the one way on from any other state.
    Ways {
        first: u32,
        count: u32,
    },
    /// A smaller piece is played in the context at this position, from this node of its graph.
    Call {
        context: u32,
        entry: NodeId,
    },
    /// It stands for the context at this position, and leads to all that the context returns to.
    Context(u32),
    /// The piece is over. What that is worth depends on its context.
    Exit,
    /// A loop can come to it only by running out of rounds.
    OutOfRounds,
    /// The fault at this position among the atlas's.
    Fault(u32),
}

/// So many targets, each with its chance, and what is gained on the way to them.
#[derive(Clone, Copy)]
pub struct Way {
    pub first_target: u32,
    pub rows: u32,
    /// Positions among the atlas's.
    pub first_chance: u32,
    pub payoff: u32,
}

/// The states that have been met at one station.
pub struct Station {
    pub roster: Roster,
    /// By state.
    pub nodes: Vec<NodeId>,
}

impl Station {
    pub fn new(vars: impl Iterator<Item = Var>) -> Self {
        Self { roster: Roster::new(vars.collect()), nodes: Vec::new() }
    }
}

/// Which state a node is.
#[derive(Clone, Copy)]
pub struct Home {
    pub station: u32,
    /// Its position among that station's states.
    pub state: u32,
}

/// A smaller piece, as it is played with one set of values of all that it doesn't set.
pub struct Context {
    pub node: NodeId,
    /// Its position among the piece's calls.
    pub call: usize,
    /// The graph in which it is played.
    pub graph: usize,
    /// The nodes that call it.
    pub callers: Vec<NodeId>,
    /// By exit of that graph, the node at which play goes on, or [`NOWHERE`] if it can't end there.
    pub returns: Vec<NodeId>,
    /// By exit, what is gained on the way to that node.
    pub payoffs: Vec<u32>,
}

/// How far one loop has been explored.
#[derive(Default)]
pub struct Circuit {
    /// The nodes at which its first round can start.
    pub first_rounds: Vec<NodeId>,
    /// The states that its station had when exploring last left off.
    pub states_met: usize,
    /// The rounds that have been explored since it last had no state waiting.
    pub rounds: u32,
    pub runs_out_of_rounds: bool,
}

/// One piece, for one set of values of its parameters.
#[derive(Default)]
pub struct Graph {
    /// Its position in the atlas.
    pub id: usize,
    pub piece: usize,
    pub nodes: Vec<Node>,
    pub homes: Vec<Home>,
    pub ways: Vec<Way>,
    pub targets: Vec<NodeId>,
    pub contexts: Vec<Context>,
    /// Those of the piece's plan, then one for the states that it starts in, then one for each call's contexts.
    pub stations: Vec<Station>,
    /// The position of the station for the states that it starts in.
    pub entry: usize,
    /// By station, how many of its states have been explored.
    pub explored: Vec<usize>,
    /// One for each of the piece's loops.
    pub circuits: Vec<Circuit>,
}

/// All the graphs of a procedure. The first is that of the whole.
pub struct Atlas {
    pub graphs: Vec<Graph>,
    pub chances: Vec<f64>,
    pub payoffs: Vec<Payoff>,
    pub faults: Vec<Fault>,
}

impl Graph {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, node: NodeId) -> Node {
        self.nodes[node as usize]
    }

    /// Adds a node that is no state.
    pub fn add_apart(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.homes.push(Home { station: ENDED as u32, state: 0 });
        self.nodes.len() as NodeId - 1
    }

    /// The station that holds the contexts of the call at this position.
    pub fn contexts_station(&self, call: usize) -> usize {
        self.entry + 1 + call
    }

    /// Where a graph of the whole starts.
    pub fn start(&self) -> NodeId {
        self.stations[self.entry].nodes[0]
    }

    /// The node of each of its exits, in order.
    pub fn exits(&self) -> impl Iterator<Item = NodeId> {
        self.stations[ENDED].nodes.iter().copied()
    }

    /// Sets the variables as they are at a node.
    pub fn load(&self, node: NodeId, values: &mut [i32]) {
        let Home { station, state } = self.homes[node as usize];
        self.stations[station as usize].roster.load(state as usize, values);
    }

    /// Adds a node's next way. A node's ways are added one straight after another.
    #[inline]
    pub fn add_way(&mut self, node: NodeId, way: Way) {
        let node = &mut self.nodes[node as usize];
        *node = match *node {
            Node::Ways { first, count } => Node::Ways { first, count: count + 1 },
            _ => Node::Ways { first: self.ways.len() as u32, count: 1 },
        };
        self.ways.push(way);
    }

    #[inline(always)]
    pub fn ways(&self, node: NodeId) -> &[Way] {
        match self.node(node) {
            Node::Ways { first, count } => &self.ways[first as usize..][..count as usize],
            _ => &[],
        }
    }

    #[inline(always)]
    pub fn targets_of(&self, way: &Way) -> &[NodeId] {
        &self.targets[way.first_target as usize..][..way.rows as usize]
    }

    /// Every node that this one's value depends on.
    #[inline]
    pub fn successors(&self, node: NodeId) -> &[NodeId] {
        match self.node(node) {
            Node::Ways { first, count } => {
                let last = self.ways[(first + count - 1) as usize];
                &self.targets[self.ways[first as usize].first_target as usize..(last.first_target + last.rows) as usize]
            }
            Node::Call { context, .. } => std::slice::from_ref(&self.contexts[context as usize].node),
            Node::Context(context) => &self.contexts[context as usize].returns,
            _ => &[],
        }
    }
}

impl Atlas {
    pub fn new() -> Self {
        Self { graphs: Vec::new(), chances: vec![1.0], payoffs: vec![Payoff::NOTHING], faults: Vec::new() }
    }

    pub fn whole(&self) -> &Graph {
        &self.graphs[0]
    }

    #[inline(always)]
    pub fn chances_of(&self, way: &Way) -> &[f64] {
        &self.chances[way.first_chance as usize..][..way.rows as usize]
    }

    /// Says, of a search that is too big, which variables make it so.
    pub fn explain(&self, failure: Failure) -> Failure {
        let Failure::TooBig(TooBig { limit, .. }) = failure else { return failure };
        let mut widest: Vec<(Var, u64)> = Vec::new();
        for station in self.graphs.iter().flat_map(|graph| &graph.stations) {
            for (var, column) in station.roster.columns() {
                let values = Range::spanning(column.iter().copied()).len().min(column.len() as u64);
                match widest.iter_mut().find(|(other, _)| *other == var) {
                    Some((_, most)) => *most = values.max(*most),
                    None => widest.push((var, values)),
                }
            }
        }
        widest.sort_by_key(|(_, values)| std::cmp::Reverse(*values));
        Failure::TooBig(TooBig { limit, widest })
    }

    fn write_payoff(&self, payoff: u32, f: &mut Formatter<'_>) -> fmt::Result {
        let Payoff { top, bottom, disasters, time, .. } = self.payoffs[payoff as usize];
        let parts = [(top, "gains"), (bottom, "below the line"), (disasters, "disasters"), (time, "time")];
        parts
            .iter()
            .filter(|(amount, _)| *amount != 0.0)
            .try_for_each(|(amount, what)| write!(f, " [{amount:.3} {what}]"))
    }

    fn write_node(&self, graph: &Graph, node: NodeId, f: &mut Formatter<'_>) -> fmt::Result {
        match graph.node(node) {
            Node::Nowhere => write!(f, " nowhere"),
            Node::Waiting => write!(f, " out of reach"),
            Node::Exit => write!(f, " exit {}", graph.homes[node as usize].state),
            Node::OutOfRounds => write!(f, " out of rounds"),
            Node::Fault(fault) => write!(f, " {:?}", self.faults[fault as usize].cause()),
            Node::Call { context, entry } => {
                let context = &graph.contexts[context as usize];
                write!(f, " plays graph {} from n{entry}, in context n{}", context.graph, context.node)
            }
            Node::Context(context) => {
                let Context { returns, payoffs, .. } = &graph.contexts[context as usize];
                for (exit, (target, payoff)) in
                    returns.iter().zip(payoffs).enumerate().filter(|(_, (to, _))| **to != NOWHERE)
                {
                    write!(f, "\n    exit {exit} to n{target}")?;
                    self.write_payoff(*payoff, f)?;
                }
                Ok(())
            }
            Node::Ways { .. } => graph.ways(node).iter().try_for_each(|way| {
                let rows = self.chances_of(way).iter().zip(graph.targets_of(way));
                let onward = commas(rows.map(|(chance, target)| format!("{chance:.3} to n{target}")));
                write!(f, "\n    {}", if onward.is_empty() { "the end" } else { &onward })?;
                self.write_payoff(way.payoff, f)
            }),
        }
    }
}

/// Each node with its station and state, and then a line for each way on from it.
impl Display for Atlas {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for graph in &self.graphs {
            writeln!(f, "graph {}, of piece {}", graph.id, graph.piece)?;
            for (at, station) in graph.stations.iter().enumerate() {
                for (state, &node) in station.nodes.iter().enumerate() {
                    let values = station.roster.columns().map(|(var, column)| format!("{var} = {}", column[state]));
                    write!(f, "  n{node} at station {at} ({})", commas(values))?;
                    self.write_node(graph, node, f)?;
                    writeln!(f)?;
                }
            }
        }
        Ok(())
    }
}
