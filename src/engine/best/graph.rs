//! The states of a procedure, and the ways between them.

use std::ops::Range;

use crate::procedure::AIMS;

/// What is still to come of each aim, turned so that more is better.
pub type Merit = [f64; AIMS];

/// One option of a node, or its only way on: so many targets, with their chances from this position.
#[derive(Clone, Copy)]
pub struct Way {
    pub node: u32,
    pub rows: u32,
    pub chances: u32,
}

#[derive(Clone, Copy)]
pub struct Stored {
    first: u32,
    rows: u32,
    chances: u32,
    gain: u32,
}

/// A node whose ways lead into the next round, one for each kind of round.
#[derive(Clone, Copy)]
pub struct Turn {
    pub node: u32,
    first_way: u32,
}

pub struct Graph {
    /// Each node's ways within a round. A turn has none, and nor has a node that has not been explored.
    nodes: Vec<Range<u32>>,
    ways: Vec<Stored>,
    /// The nodes that have ways, in the order that they got them.
    pub explored: Vec<u32>,
    turns: Vec<Turn>,
    pub targets: Vec<u32>,
    chances: Vec<f64>,
    gains: Vec<Merit>,
}

impl Graph {
    /// Where the chances of a way with one target are.
    pub const CERTAIN: u32 = 0;

    /// With only the start.
    pub fn new() -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            ways: Vec::new(),
            explored: Vec::new(),
            turns: Vec::new(),
            targets: Vec::new(),
            chances: vec![1.0],
            gains: vec![Merit::default()],
        };
        graph.grow_to(1);
        graph
    }

    pub fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    pub fn grow_to(&mut self, nodes: u32) {
        self.nodes.resize(nodes as usize, 0..0);
    }

    pub fn add_chances(&mut self, chances: &[f64]) -> u32 {
        self.chances.extend_from_slice(chances);
        (self.chances.len() - chances.len()) as u32
    }

    pub fn chances(&self, first: u32, rows: u32) -> &[f64] {
        &self.chances[first as usize..][..rows as usize]
    }

    /// Adds a node's next way, whose targets start at `first`.
    #[inline]
    pub fn add(&mut self, way: Way, first: usize, gain: Merit) {
        let (last, is_it) = (self.gains.len() - 1, |at: &usize| self.gains[*at] == gain);
        let known = [last, 0, last.saturating_sub(1), last.saturating_sub(2)].into_iter().find(is_it);
        if known.is_none() {
            self.gains.push(gain);
        }
        let (ways, next) = (&mut self.nodes[way.node as usize], self.ways.len() as u32);
        if ways.end == 0 {
            self.explored.push(way.node);
        }
        *ways = if ways.end == 0 { next } else { ways.start }..next + 1;
        self.ways.push(Stored {
            first: first as u32,
            rows: way.rows,
            chances: way.chances,
            gain: known.unwrap_or(self.gains.len() - 1) as u32,
        });
    }

    /// Makes a turn of a node that has all its ways.
    pub fn cut(&mut self, node: u32) {
        let ways = std::mem::take(&mut self.nodes[node as usize]);
        self.turns.extend((!ways.is_empty()).then_some(Turn { node, first_way: ways.start }));
    }

    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        self.turns.iter().copied()
    }

    pub fn way_of(&self, turn: Turn, kind: usize) -> &Stored {
        &self.ways[turn.first_way as usize + kind]
    }

    #[inline(always)]
    pub fn targets_of(&self, way: &Stored) -> &[u32] {
        &self.targets[way.first as usize..][..way.rows as usize]
    }

    #[inline(always)]
    pub fn ways(&self, node: u32) -> &[Stored] {
        let ways = &self.nodes[node as usize];
        &self.ways[ways.start as usize..ways.end as usize]
    }

    /// Where a node's targets are, those of all its ways together.
    pub fn span(&self, node: u32) -> Range<usize> {
        let ways = self.ways(node);
        ways.first()
            .zip(ways.last())
            .map_or(0..0, |(first, last)| first.first as usize..(last.first + last.rows) as usize)
    }

    pub fn options(&self, node: u32) -> usize {
        self.ways(node).len()
    }

    /// Where one of a node's ways leads, with the chance of each.
    pub fn onward(&self, node: u32, option: usize) -> impl Iterator<Item = (u32, f64)> {
        let way = &self.ways(node)[option];
        self.targets_of(way).iter().copied().zip(self.chances(way.chances, way.rows).iter().copied())
    }

    #[inline(always)]
    pub fn merit(&self, way: &Stored, values: &[Merit]) -> Merit {
        let rows = self.targets_of(way).iter().zip(self.chances(way.chances, way.rows));
        let mut sum = self.gains[way.gain as usize];
        for (&target, chance) in rows {
            let value = &values[target as usize];
            (0..AIMS).for_each(|aim| sum[aim] += chance * value[aim]);
        }
        sum
    }

    /// The merit of each of a node's options.
    pub fn merits(&self, node: u32, values: &[Merit]) -> impl Iterator<Item = Merit> {
        self.ways(node).iter().map(|way| self.merit(way, values))
    }
}
