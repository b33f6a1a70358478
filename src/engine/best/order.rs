//! Puts the nodes of a graph in an order in which values can be worked back.

use std::ops::Range;

use super::graph::Graph;

/// The nodes, each after all that it leads to, but for those of a cycle, which stand together.
pub struct Order {
    pub nodes: Vec<u32>,
    pub cycles: Vec<Range<usize>>,
}

impl Order {
    pub fn of(graph: &Graph) -> Self {
        Self::as_explored(graph).unwrap_or_else(|| Self::of_components(graph))
    }

    /// The same with each node as far as can be from those that it waits for, and like ones together. It is quicker to
    /// sweep, which pays once there are many rounds.
    pub fn in_levels(mut self, graph: &Graph) -> Self {
        if self.cycles.is_empty() {
            let mut levels = vec![0; self.nodes.len()];
            for &node in &self.nodes {
                let below = graph.targets[graph.span(node)].iter().map(|&target| levels[target as usize] + 1);
                levels[node as usize] = below.max().unwrap_or(0u32);
            }
            self.nodes.sort_unstable_by_key(|&node| (levels[node as usize], node));
        }
        self
    }

    /// The reverse of the order that they were explored in, if no way leads back to an earlier one, as when days are counted.
    fn as_explored(graph: &Graph) -> Option<Self> {
        let mut is_past = vec![false; graph.len() as usize];
        for &node in &graph.explored {
            is_past[node as usize] = true;
            if graph.targets[graph.span(node)].iter().fold(false, |any, &target| any | is_past[target as usize]) {
                return None;
            }
        }
        let unexplored = (0..graph.len()).filter(|&node| !is_past[node as usize]);
        Some(Self { nodes: unexplored.chain(graph.explored.iter().rev().copied()).collect(), cycles: Vec::new() })
    }

    /// Tarjan's search for strongly connected components, without recursion.
    fn of_components(graph: &Graph) -> Self {
        const PLACED: u32 = u32::MAX;
        let mut order = Self { nodes: Vec::with_capacity(graph.len() as usize), cycles: Vec::new() };
        // By node: 0 until it is met, and then the earliest rank that it is known to lead back to.
        let (mut earliest, mut unplaced, mut met) = (vec![0; graph.len() as usize], Vec::new(), 0);
        let (mut path, mut roots) = (Vec::<(u32, u32, Range<usize>, bool)>::new(), 0..graph.len());
        loop {
            let Some((node, rank, edges, leads_to_itself)) = path.last_mut() else {
                let Some(root) = roots.find(|&node| earliest[node as usize] == 0) else { return order };
                met += 1;
                earliest[root as usize] = met;
                unplaced.push(root);
                path.push((root, met, graph.span(root), false));
                continue;
            };
            let own = *node as usize;
            if let Some(target) =
                edges.by_ref().map(|edge| graph.targets[edge]).find(|&target| earliest[target as usize] != PLACED)
            {
                *leads_to_itself |= target == *node;
                if earliest[target as usize] == 0 {
                    met += 1;
                    earliest[target as usize] = met;
                    unplaced.push(target);
                    path.push((target, met, graph.span(target), false));
                } else {
                    earliest[own] = earliest[own].min(earliest[target as usize]);
                }
                continue;
            }
            if earliest[own] == *rank {
                let first = order.nodes.len();
                while earliest[own] != PLACED
                    && let Some(member) = unplaced.pop()
                {
                    earliest[member as usize] = PLACED;
                    order.nodes.push(member);
                }
                order
                    .cycles
                    .extend((*leads_to_itself || order.nodes.len() > first + 1).then_some(first..order.nodes.len()));
            }
            path.pop();
            if let Some((parent, ..)) = path.last() {
                earliest[*parent as usize] = earliest[*parent as usize].min(earliest[own]);
            }
        }
    }
}
