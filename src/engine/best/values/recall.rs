//! Remembers what a graph's entries were worth, by what its exits were worth.
//!
//! Contexts often have the very same values at their exits. In a cycle, the steps that lead out of it are the same in
//! every sweep. And in a long series with a goal, one more day to spare soon changes no digit of any value.

use foldhash::HashMap;

use super::Merit;
use crate::engine::best::graph::Graph;

/// All is forgotten once this many merits are held, which is 16 MB.
const MOST_MERITS: usize = 500_000;

/// A graph is remembered if it has this many ways for each exit, since looking it up means reading all its exits.
const WAYS_PER_EXIT: usize = 16;

/// A graph, and the bits of each of its exits' merits.
#[derive(PartialEq, Eq, Hash)]
pub struct Cue {
    graph: usize,
    exits: Vec<[u64; 4]>,
}

impl Cue {
    /// None if the graph is as quick to go through again.
    pub fn of(graph: &Graph, exits: impl Iterator<Item = Merit>) -> Option<Self> {
        let is_slow = !graph.contexts.is_empty() || graph.targets.len() >= WAYS_PER_EXIT * graph.exits().count();
        let bits = |merit: Merit| [merit.aim, merit.safety, merit.speed, merit.thrift].map(f64::to_bits);
        is_slow.then(|| Self { graph: graph.id, exits: exits.map(bits).collect() })
    }
}

pub struct Memory {
    /// By state of the graph's first station.
    pub entries: Vec<Merit>,
    /// The way in which it was played, if ways were being kept.
    pub way: Option<u32>,
}

#[derive(Default)]
pub struct Recall {
    memories: HashMap<Cue, Memory>,
    merits: usize,
}

impl Recall {
    pub fn find(&self, cue: &Cue) -> Option<&Memory> {
        self.memories.get(cue)
    }

    pub fn keep(&mut self, cue: Cue, memory: Memory) {
        if self.merits > MOST_MERITS {
            *self = Self::default();
        }
        self.merits += cue.exits.len() + memory.entries.len();
        self.memories.insert(cue, memory);
    }
}
