//! Turns the ways in which each piece is played into tables that the engines can follow.
//!
//! Only the states that best play itself comes to get a place, which keeps the tables short. So this first follows
//! the policy from the start, and marks what it meets.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::lookup::{Grid, looked_up_by_way};
use crate::engine::best::failure::Limit;
use crate::engine::best::graph::{Atlas, Graph, NOWHERE, Node, NodeId};
use crate::engine::best::layout::{Layout, Piece};
use crate::engine::best::values::Repertoire;
use crate::procedure::{Aims, Policy};
use crate::program::passes::within;
use crate::program::{Expr, Var};

/// What best play comes to in a graph that is played in one way.
struct Met {
    /// The way's number in the policy. Ways that best play never comes to have none.
    number: usize,
    nodes: FixedBitSet,
    exits: Vec<u32>,
}

struct Tracer<'a> {
    aims: &'a Aims,
    layout: &'a Layout,
    atlas: &'a Atlas,
    repertoires: &'a [Repertoire],
    /// By piece, and then by the position of a way in its repertoire.
    met: Vec<BTreeMap<u32, Met>>,
}

pub fn policy(aims: &Aims, layout: &Layout, atlas: &Atlas, repertoires: &[Repertoire]) -> Result<Policy, Limit> {
    let met = layout.pieces.iter().map(|_| BTreeMap::new()).collect();
    let mut tracer = Tracer { aims, layout, atlas, repertoires, met };
    // The whole is played in one way.
    tracer.trace(layout.whole(), 0, vec![atlas.whole().start()]);

    let mut policy = Policy::default();
    for (at, piece) in layout.pieces.iter().enumerate() {
        for (decision, (_, choice)) in piece.choices.iter().enumerate() {
            policy.options.insert(choice.point, choice.lowest.clone() + tracer.options(at, decision)?);
        }
        for (position, call) in piece.calls.iter().enumerate().filter(|(_, call)| tracer.met[call.piece].len() > 1) {
            let way = tracer.inner_ways(at, position)?;
            policy.ways.extend(layout.pieces[call.piece].stretch.map(|stretch| (stretch, way)));
        }
    }
    Ok(policy)
}

impl<'a> Tracer<'a> {
    fn graph_of(&self, piece: usize, way: u32) -> &'a Graph {
        &self.atlas.graphs[self.repertoires[piece].ways[way as usize].graph]
    }

    /// Marks all that follows from these nodes when a piece is played in one way.
    fn trace(&mut self, piece: usize, way: u32, mut waiting: Vec<NodeId>) {
        let graph = self.graph_of(piece, way);
        let repertoire = &self.repertoires[piece];
        let played = &repertoire.ways[way as usize];
        let choices = &self.layout.pieces[piece].choices;
        let number = self.met[piece].len();
        let fresh = || Met { number, nodes: FixedBitSet::with_capacity(graph.len()), exits: Vec::new() };
        let mut met = self.met[piece].remove(&way).unwrap_or_else(fresh);

        // A context waits until nothing else is left, so that it is entered with as much as can be at once.
        let mut entries: BTreeMap<u32, Vec<NodeId>> = BTreeMap::new();
        waiting.retain(|&node| !met.nodes.put(node as usize));
        loop {
            while let Some(node) = waiting.pop() {
                let home = graph.homes[node as usize];
                match graph.node(node) {
                    Node::Exit => met.exits.push(home.state),
                    Node::Call { context, entry } => entries.entry(context).or_default().push(entry),
                    Node::Ways { count, .. } => {
                        let decision =
                            choices.iter().position(|(station, _)| count > 1 && *station == home.station as usize);
                        let picks =
                            decision.map(|decision| &repertoire.picks[decision][played.picks[decision] as usize]);
                        let option = picks.map_or(0, |picks| picks.options[home.state as usize]);
                        let onward = graph.targets_of(&graph.ways(node)[option as usize]);
                        waiting.extend(onward.iter().filter(|&&next| !met.nodes.put(next as usize)));
                    }
                    _ => {}
                }
            }
            let Some((position, entries)) = entries.pop_first() else { break };
            let context = &graph.contexts[position as usize];
            let inner_piece = self.atlas.graphs[context.graph].piece;
            let inner_way = played.inner[position as usize];
            met.nodes.insert(context.node as usize);
            self.trace(inner_piece, inner_way, entries);
            let exits = self.met[inner_piece][&inner_way].exits.iter();
            let onward = exits.filter_map(|&exit| context.returns.get(exit as usize).filter(|&&next| next != NOWHERE));
            waiting.extend(onward.filter(|&&next| !met.nodes.put(next as usize)));
        }
        self.met[piece].insert(way, met);
    }

    /// The option that is taken at one of a piece's decisions, counted from the lowest.
    fn options(&self, piece: usize, decision: usize) -> Result<Expr, Limit> {
        let station = self.layout.pieces[piece].choices[decision].0;
        let repertoire = &self.repertoires[piece];
        let mut table = Table::new(self, piece);
        let mut columns = IndexSet::<u32, RandomState>::default();
        let mut column_of_way = vec![0; self.met[piece].len()];
        // Ways that differ only in other decisions share a column.
        let mut states_met: Vec<FixedBitSet> = Vec::new();
        for (&way, met) in &self.met[piece] {
            let nodes = &self.graph_of(piece, way).stations[station].nodes;
            let (column, is_new) = columns.insert_full(repertoire.ways[way as usize].picks[decision]);
            states_met.extend(is_new.then(|| FixedBitSet::with_capacity(nodes.len())));
            states_met[column].extend((0..nodes.len()).filter(|&state| met.nodes.contains(nodes[state] as usize)));
            column_of_way[met.number] = column as i32;
        }
        for (column, (&picks, states)) in columns.iter().zip(&states_met).enumerate() {
            let picks = &repertoire.picks[decision][picks as usize];
            for state in states.ones() {
                table.set(&self.atlas.graphs[picks.graph], station, state, column, picks.options[state] as i32);
            }
        }
        table.finish(&column_of_way)
    }

    /// The way in which the piece that is called at one of a piece's calls is played.
    fn inner_ways(&self, piece: usize, call: usize) -> Result<Expr, Limit> {
        let inner_met = &self.met[self.layout.pieces[piece].calls[call].piece];
        let mut table = Table::new(self, piece);
        for (&way, met) in &self.met[piece] {
            let graph = self.graph_of(piece, way);
            let inner_ways = &self.repertoires[piece].ways[way as usize].inner;
            for (context, inner_way) in graph.contexts.iter().zip(inner_ways) {
                if context.call == call && met.nodes.contains(context.node as usize) {
                    let state = graph.homes[context.node as usize].state as usize;
                    table.set(
                        graph,
                        graph.contexts_station(call),
                        state,
                        met.number,
                        inner_met[inner_way].number as i32,
                    );
                }
            }
        }
        table.finish(&(0..self.met[piece].len() as i32).collect::<Vec<i32>>())
    }
}

/// A number for each state of one station and each way of playing, in the making.
struct Table<'a> {
    aims: &'a Aims,
    piece: &'a Piece,
    /// The variables that tell its rows apart.
    vars: Vec<Var>,
    /// Their values in each row. States of different graphs may share a row, since the way tells which graph it is.
    rows: IndexSet<Vec<i32>, RandomState>,
    /// By graph and then by state, its row once that is known.
    row_of: HashMap<usize, Vec<Option<usize>>>,
    /// Each with its row and its column.
    cells: Vec<(u32, u32, i32)>,
}

impl<'a> Table<'a> {
    fn new(tracer: &Tracer<'a>, piece: usize) -> Self {
        Self {
            aims: tracer.aims,
            piece: &tracer.layout.pieces[piece],
            vars: Vec::new(),
            rows: IndexSet::default(),
            row_of: HashMap::default(),
            cells: Vec::new(),
        }
    }

    fn set(&mut self, graph: &Graph, station: usize, state: usize, column: usize, number: i32) {
        let station = &graph.stations[station];
        let known = &mut self.row_of.entry(graph.id).or_insert_with(|| vec![None; station.nodes.len()])[state];
        let row = *known.get_or_insert_with(|| {
            // Parameters follow from the way, and counters are the same all over a station.
            let tells = |var: &Var| {
                self.aims.is_the_procedures(*var)
                    && !self.piece.parameters.contains(var)
                    && !self.piece.counters.contains(var)
            };
            if self.rows.is_empty() {
                self.vars = station.roster.vars.iter().copied().filter(tells).collect();
            }
            let telling = station.roster.columns().filter(|(var, _)| self.vars.contains(var));
            self.rows.insert_full(telling.map(|(_, column)| column[state]).collect()).0
        });
        self.cells.push((row as u32, column as u32, number));
    }

    fn finish(self, column_of_way: &[i32]) -> Result<Expr, Limit> {
        let columns = column_of_way.iter().max().map_or(1, |last| *last as usize + 1);
        let mut grid = Grid::new(self.rows.len(), columns)?;
        self.cells.iter().for_each(|&(row, column, number)| grid.set(row as usize, column as usize, number));
        let terms: Vec<Expr> =
            self.vars.iter().map(|&var| within(var.into(), self.aims.kept_within[var.index()])).collect();
        let way = self.piece.stretch.map_or(0.into(), |stretch| stretch.way.into());
        Ok(looked_up_by_way(&terms, &self.rows.into_iter().collect::<Vec<_>>(), grid, way, column_of_way))
    }
}
