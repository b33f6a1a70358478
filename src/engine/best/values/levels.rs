//! Sorts the nodes of any directed graph into levels, so that every edge but those of a cycle leads to a deeper one.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

pub struct Levels {
    /// By node, the most steps by which it can be reached. A whole cycle counts as one step.
    pub depths: Vec<u32>,
    /// Each set of nodes that all lead back to each other.
    pub cycles: Vec<Vec<u32>>,
}

impl Levels {
    pub fn of<'a>(nodes: usize, successors: impl Fn(u32) -> &'a [u32]) -> Self {
        // Kahn's method: a node is placed once all that lead to it are. Only a cycle leaves any over.
        let mut unplaced_before = vec![0_u32; nodes];
        for node in 0..nodes as u32 {
            successors(node).iter().for_each(|&next| unplaced_before[next as usize] += 1);
        }
        let mut ready: Vec<u32> = (0..nodes as u32).filter(|&node| unplaced_before[node as usize] == 0).collect();
        let mut levels = Self { depths: vec![0; nodes], cycles: Vec::new() };
        while let Some(node) = ready.pop() {
            let deeper = levels.depths[node as usize] + 1;
            for &next in successors(node) {
                levels.depths[next as usize] = levels.depths[next as usize].max(deeper);
                unplaced_before[next as usize] -= 1;
                if unplaced_before[next as usize] == 0 {
                    ready.push(next);
                }
            }
        }
        let left_over: Vec<u32> = (0..nodes as u32).filter(|&node| unplaced_before[node as usize] > 0).collect();
        if !left_over.is_empty() {
            levels.place_cycles(&left_over, successors);
        }
        levels
    }

    /// Places the nodes that lie in a cycle or beyond one. They lead only to each other.
    fn place_cycles<'a>(&mut self, nodes: &[u32], successors: impl Fn(u32) -> &'a [u32]) {
        let mut graph = DiGraph::<u32, ()>::new();
        let mut indices = vec![NodeIndex::end(); self.depths.len()];
        nodes.iter().for_each(|&node| indices[node as usize] = graph.add_node(node));
        for &node in nodes {
            for &next in successors(node) {
                graph.add_edge(indices[node as usize], indices[next as usize], ());
            }
        }
        // The components come with the deepest first.
        for component in kosaraju_scc(&graph).into_iter().rev() {
            let members: Vec<u32> = component.into_iter().map(|index| graph[index]).collect();
            let depth = members.iter().map(|&node| self.depths[node as usize]).max().unwrap_or(0);
            for &next in members.iter().flat_map(|&node| successors(node)) {
                self.depths[next as usize] = self.depths[next as usize].max(depth + 1);
            }
            members.iter().for_each(|&node| self.depths[node as usize] = depth);
            if members.len() > 1 || successors(members[0]).contains(&members[0]) {
                self.cycles.push(members);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(edges: &[&[u32]]) -> Levels {
        Levels::of(edges.len(), |node| edges[node as usize])
    }

    #[test]
    fn a_node_is_as_deep_as_the_longest_way_to_it() {
        let found = levels(&[&[1, 3], &[2], &[3], &[]]);
        assert_eq!(found.depths, [0, 1, 2, 3]);
        assert!(found.cycles.is_empty());
    }

    #[test]
    fn a_cycle_stands_on_one_level_and_a_node_may_be_one_by_itself() {
        let mut found = levels(&[&[1], &[2], &[1, 3], &[3, 4], &[]]);
        assert_eq!(found.depths, [0, 1, 1, 2, 3]);
        found.cycles.iter_mut().for_each(|cycle| cycle.sort_unstable());
        assert_eq!(found.cycles, [vec![1, 2], vec![3]]);
    }

    #[test]
    fn a_long_cycle_needs_no_deep_stack() {
        let next: Vec<[u32; 1]> = (1..=200_000).map(|node| [node % 200_000]).collect();
        assert_eq!(Levels::of(next.len(), |node| &next[node as usize]).cycles[0].len(), 200_000);
    }
}
