//! Says what each option is worth in one position.

use super::Best;
use crate::engine::best::graph::{Graph, Node, NodeId};
use crate::engine::best::values::Scoring;
use crate::procedure::Payoff;
use crate::program::Var;

/// A station of a piece.
#[derive(Clone, Copy)]
struct Stop {
    piece: usize,
    station: usize,
}

impl Best {
    /// The answer to the aim after each option at a point, from the lowest, given the variables there. None if the
    /// decision makes no difference, or the position is out of any play's reach.
    ///
    /// For a rate, it is the best rate, moved by how far ahead of that this trial stands, as a share of a usual trial.
    pub fn prospects(&self, point: usize, values: &[i32]) -> Option<Vec<f64>> {
        let path = self.path_to(point, self.layout.whole())?;
        let mut valuer = self.valuer();
        let mut graph = self.atlas.whole();
        let mut inner_values = None;
        for (at, stop) in path[..path.len() - 1].iter().enumerate() {
            let call = self.layout.pieces[stop.piece].call_at(stop.station)?;
            let node = self.node_at(graph, graph.contexts_station(call), values, &path[at + 1..])?;
            let Node::Context(context) = graph.node(node) else { return None };
            let context = &graph.contexts[context as usize];
            inner_values = Some(valuer.value_within(context, inner_values.as_ref().unwrap_or(&self.valued)).ok()?);
            graph = &self.atlas.graphs[context.graph];
        }
        let node = self.node_at(graph, path[path.len() - 1].station, values, &[])?;
        let merits = &inner_values.as_ref().unwrap_or(&self.valued).merits;

        let mut so_far = Payoff::NOTHING;
        for account in &self.aims.accounts {
            so_far.add(account.so_far.eval(values).ok()?.into(), &account.each);
        }
        let banked = self.scoring.merit(&so_far).aim;
        let prospect = |way| {
            let in_all = self.aims.better.sign() * (banked + valuer.merit_of(graph, way, merits).aim);
            match (self.rate, self.scoring) {
                (Some(best), Scoring::Aim { rate, .. }) => rate + in_all / best.bottom,
                _ => in_all,
            }
        };
        Some(graph.ways(node).iter().map(prospect).collect())
    }

    /// The calls that lead from a piece to a decision, and then the decision's own station.
    fn path_to(&self, point: usize, piece: usize) -> Option<Vec<Stop>> {
        let own = &self.layout.pieces[piece];
        if let Some((station, _)) = own.choices.iter().find(|(_, choice)| choice.point == point) {
            return Some(vec![Stop { piece, station: *station }]);
        }
        own.calls.iter().find_map(|call| {
            let mut path = self.path_to(point, call.piece)?;
            path.insert(0, Stop { piece, station: call.station });
            Some(path)
        })
    }

    /// What a counter holds at a station within its loop's round, which is what the round has added to it by then.
    fn added_by(&self, stop: Stop, counter: Var) -> i32 {
        let mut graphs = self.atlas.graphs.iter().filter(|graph| graph.piece == stop.piece);
        graphs.find_map(|graph| graph.stations[stop.station].roster.column(counter)?.first().copied()).unwrap_or(0)
    }

    /// The node at a station of the state that the variables were in there, given that play has since gone `within`.
    fn node_at(&self, graph: &Graph, station: usize, values: &[i32], within: &[Stop]) -> Option<NodeId> {
        let piece = &self.layout.pieces[graph.piece];
        let station = &graph.stations[station];
        let value_of = |var: Var| {
            let range = self.aims.kept_within[var.index()];
            let inner = within.first().filter(|stop| self.layout.pieces[stop.piece].counters.contains(&var));
            values[var.index()].clamp(range.low, range.high) - inner.map_or(0, |&stop| self.added_by(stop, var))
        };
        // The others are the same in all the station's states, or follow from these.
        let tells = |var: Var| self.aims.is_the_procedures(var) && !piece.counters.contains(&var);
        let telling = station.roster.columns().filter(|(var, _)| tells(*var));
        let wanted: Vec<(&[i32], i32)> = telling.map(|(var, column)| (column, value_of(var))).collect();
        let is_it = |state: &usize| wanted.iter().all(|(column, value)| column[*state] == *value);
        (0..station.nodes.len()).find(is_it).map(|state| station.nodes[state])
    }
}
