//! Puts the nodes of a graph in an order in which values can be worked back.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::levels::Levels;
use crate::engine::best::graph::{Atlas, Graph, Node, NodeId};

/// Nodes whose values are worked out in one go.
pub enum Batch {
    /// Nodes that have ways. Each comes after all that it leads to.
    Nodes(Vec<NodeId>),
    /// Contexts that share this graph, and of which none leads to another.
    Contexts(usize, Vec<u32>),
}

pub struct Stage {
    pub batches: Vec<Batch>,
    /// If the batches lead back to each other, and so must be swept until they settle: all their nodes.
    pub cycle: Option<Vec<NodeId>>,
}

pub struct Order {
    /// The nodes that lead nowhere and are no exit.
    pub leaves: Vec<NodeId>,
    /// Each comes after all that it leads to.
    pub stages: Vec<Stage>,
    /// By node, the most steps by which it can be reached.
    pub depths: Vec<u32>,
}

/// The order of each graph of an atlas, worked out when it is first wanted.
pub struct Orders(Vec<OnceLock<Order>>);

impl Orders {
    pub fn new(atlas: &Atlas) -> Self {
        Self(atlas.graphs.iter().map(|_| OnceLock::new()).collect())
    }

    pub fn of(&self, graph: &Graph) -> &Order {
        self.0[graph.id].get_or_init(|| Order::of(graph))
    }
}

impl Stage {
    /// Adds nodes that don't lead to each other, or whose order is to be kept. Callers are left out, since their
    /// contexts give them their values.
    fn add(&mut self, graph: &Graph, nodes: &[NodeId]) {
        let mut contexts = Vec::new();
        for &node in nodes {
            match (graph.node(node), self.batches.last_mut()) {
                (Node::Ways { .. }, Some(Batch::Nodes(batch))) => batch.push(node),
                (Node::Ways { .. }, _) => self.batches.push(Batch::Nodes(vec![node])),
                (Node::Context(context), _) => contexts.push(context),
                _ => {}
            }
        }
        let inner = |context: &u32| graph.contexts[*context as usize].graph;
        contexts.sort_by_key(inner);
        let alike = contexts.chunk_by(|a, b| inner(a) == inner(b));
        self.batches.extend(alike.map(|batch| Batch::Contexts(inner(&batch[0]), batch.to_vec())));
    }

    /// A sweep goes through a cycle from the end of its loop's body back to the start, and so is one round of it.
    fn of_cycle(graph: &Graph, mut members: Vec<NodeId>) -> Self {
        let station = |node: &NodeId| match graph.node(*node) {
            Node::Context(context) => graph.homes[graph.contexts[context as usize].callers[0] as usize].station,
            _ => graph.homes[*node as usize].station,
        };
        members.sort_unstable_by_key(|node| Reverse((station(node), *node)));
        let mut stage = Self { batches: Vec::new(), cycle: None };
        members.chunk_by(|a, b| station(a) == station(b)).for_each(|at_one_station| stage.add(graph, at_one_station));
        Self { cycle: Some(members), ..stage }
    }
}

impl Order {
    fn of(graph: &Graph) -> Self {
        let Levels { depths, mut cycles } = Levels::of(graph.len(), |node| graph.successors(node));
        let mut is_in_a_cycle = vec![false; graph.len()];
        cycles.iter().flatten().for_each(|&node| is_in_a_cycle[node as usize] = true);
        cycles.sort_by_key(|members| depths[members[0] as usize]);

        let mut leaves = Vec::new();
        let mut by_depth = vec![Vec::new(); depths.iter().max().map_or(0, |deepest| *deepest as usize + 1)];
        for (node, kind) in (0..).zip(&graph.nodes) {
            match kind {
                Node::Nowhere | Node::Waiting | Node::OutOfRounds | Node::Fault(_) => leaves.push(node),
                Node::Exit | Node::Call { .. } => {}
                _ if is_in_a_cycle[node as usize] => {}
                _ => by_depth[depths[node as usize] as usize].push(node),
            }
        }

        let mut stages = Vec::new();
        let mut stage = Stage { batches: Vec::new(), cycle: None };
        for (depth, nodes) in by_depth.iter().enumerate().rev() {
            stage.add(graph, nodes);
            while let Some(members) = cycles.pop_if(|members| depths[members[0] as usize] as usize == depth) {
                if !stage.batches.is_empty() {
                    stages.push(Stage { batches: std::mem::take(&mut stage.batches), cycle: None });
                }
                stages.push(Stage::of_cycle(graph, members));
            }
        }
        stages.push(stage);
        Self { leaves, stages, depths }
    }
}
