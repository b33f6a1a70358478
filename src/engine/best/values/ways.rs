//! Keeps the ways in which each piece is best played. Many contexts are played alike, and share one.

use foldhash::fast::RandomState;
use indexmap::{Equivalent, IndexSet};

use crate::engine::best::failure::Limit;
use crate::engine::best::graph::Graph;
use crate::engine::best::layout::Layout;
use crate::limits;

/// The option that is taken in each state of one decision's station, in one graph.
#[derive(PartialEq, Eq, Hash)]
pub struct Picks {
    pub graph: usize,
    pub options: Vec<u32>,
}

/// The same without its own copy, to look for among those that are kept.
#[derive(Hash)]
struct Sought<'a> {
    graph: usize,
    options: &'a [u32],
}

impl Equivalent<Picks> for Sought<'_> {
    fn equivalent(&self, picks: &Picks) -> bool {
        self.graph == picks.graph && self.options == picks.options
    }
}

/// One way to play a graph from any of its states.
#[derive(PartialEq, Eq, Hash)]
pub struct WayToPlay {
    pub graph: usize,
    /// For each of the piece's decisions, a position among its picks.
    pub picks: Vec<u32>,
    /// For each of the graph's contexts, a position among the ways of the piece that it calls.
    pub inner: Vec<u32>,
}

/// The ways of one piece.
#[derive(Default)]
pub struct Repertoire {
    pub ways: IndexSet<WayToPlay, RandomState>,
    /// For each of its decisions.
    pub picks: Vec<IndexSet<Picks, RandomState>>,
}

pub struct Ways<'a> {
    layout: &'a Layout,
    /// By piece.
    pub repertoires: Vec<Repertoire>,
    /// The numbers that they hold in all.
    size: usize,
    options: Vec<u32>,
}

impl<'a> Ways<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let repertoire = |decisions: usize| Repertoire {
            picks: (0..decisions).map(|_| IndexSet::default()).collect(),
            ..Repertoire::default()
        };
        let repertoires = layout.pieces.iter().map(|piece| repertoire(piece.choices.len())).collect();
        Self { layout, repertoires, size: 0, options: Vec::new() }
    }

    /// Keeps the way that one lane of a graph is played, and gives its position. `chosen` is by node and `inner` by
    /// context, each with so many lanes side by side.
    pub fn keep(
        &mut self,
        graph: &Graph,
        chosen: &[u32],
        inner: &[u32],
        lanes: usize,
        lane: usize,
    ) -> Result<u32, Limit> {
        let repertoire = &mut self.repertoires[graph.piece];
        let mut picks = Vec::new();
        for ((station, _), known) in self.layout.pieces[graph.piece].choices.iter().zip(&mut repertoire.picks) {
            let nodes = &graph.stations[*station].nodes;
            self.options.clear();
            self.options.extend(nodes.iter().map(|&node| chosen[node as usize * lanes + lane]));
            let position =
                known.get_index_of(&Sought { graph: graph.id, options: &self.options }).unwrap_or_else(|| {
                    self.size += self.options.len();
                    known.insert_full(Picks { graph: graph.id, options: self.options.clone() }).0
                });
            picks.push(position as u32);
        }
        let inner: Vec<u32> = inner.iter().skip(lane).step_by(lanes).take(graph.contexts.len()).copied().collect();
        let size = picks.len() + inner.len();
        let (position, is_new) = repertoire.ways.insert_full(WayToPlay { graph: graph.id, picks, inner });
        self.size += if is_new { size } else { 0 };
        if self.size > limits::PLAY_TRANSITIONS { Err(Limit::Work) } else { Ok(position as u32) }
    }
}
