//! Moves a batch of states on to their next stations, and says where each went and what it gained.

use foldhash::HashMap;

use crate::engine::best::graph::{Atlas, Graph, Home, NO_PAYOFF, Node, NodeId};
use crate::engine::stations::{Lanes, Plan};
use crate::procedure::{Aims, Payoff};
use crate::program::{Fault, Var};

#[derive(Default)]
pub struct Mover {
    /// By lane, the node that it has come to.
    pub arrivals: Vec<NodeId>,
    /// Over the whole search, to hold against its limits.
    pub nodes_made: usize,
    pub lanes_moved: usize,
    /// The accounts that the last move paid into.
    paid: Vec<(Var, Payoff)>,
    /// The position in the atlas of each payoff so far, by its bits.
    payoffs: HashMap<[u64; 5], u32>,
}

impl Atlas {
    /// The node that stands for a fault.
    pub(super) fn faulty(&mut self, fault: Fault) -> Node {
        let known = self.faults.iter().position(|other| *other == fault);
        let position = known.unwrap_or(self.faults.len());
        self.faults.extend(known.is_none().then_some(fault));
        Node::Fault(position as u32)
    }
}

impl Mover {
    /// Gives the state of each lane that has just arrived its node at a station.
    fn admit(&mut self, lanes: &mut Lanes, graph: &mut Graph, at: usize) {
        let Graph { stations, nodes, homes, .. } = graph;
        let station = &mut stations[at];
        let nodes_before = nodes.len();
        self.arrivals.resize(lanes.count, 0);
        lanes.admit(&mut station.roster, |lane, state| {
            if state == station.nodes.len() {
                station.nodes.push(nodes.len() as NodeId);
                nodes.push(Node::Waiting);
                homes.push(Home { station: at as u32, state: state as u32 });
            }
            self.arrivals[lane] = station.nodes[state];
        });
        self.nodes_made += nodes.len() - nodes_before;
    }

    /// Gives every lane's state its node at a station, without moving it.
    pub fn admit_all(&mut self, lanes: &mut Lanes, graph: &mut Graph, station: usize) {
        lanes.all_arrive();
        self.admit(lanes, graph, station);
    }

    /// Moves every lane on from a position in the code.
    pub fn advance(
        &mut self,
        lanes: &mut Lanes,
        graph: &mut Graph,
        from: (&Plan, usize),
        aims: &Aims,
        atlas: &mut Atlas,
    ) {
        let (plan, resume) = from;
        aims.accounts.iter().for_each(|account| lanes.columns[account.gain.index()].clear());
        self.arrivals.resize(lanes.count, 0);
        let Ok(()) = lanes.advance(plan, resume, |station, lanes| {
            self.admit(lanes, graph, station);
            Ok::<(), std::convert::Infallible>(())
        });
        for (lane, fault) in lanes.faults.drain(..) {
            self.arrivals[lane] = graph.add_apart(atlas.faulty(fault));
        }
        self.lanes_moved += lanes.count;
        self.paid.clear();
        let paid = aims.accounts.iter().filter(|account| lanes.was_set[account.gain.index()]);
        self.paid.extend(paid.map(|account| (account.gain, account.each)));
    }

    /// What the lanes from this one on have gained on average, given the chance of each.
    #[inline]
    pub fn gained(&self, lanes: &Lanes, first_lane: usize, chances: &[f64]) -> Payoff {
        let mut payoff = Payoff::NOTHING;
        for (gain, each) in &self.paid {
            let amounts = chances.iter().zip(&lanes.columns[gain.index()][first_lane..]);
            payoff.add(amounts.map(|(chance, &amount)| chance * f64::from(amount)).sum(), each);
        }
        payoff
    }

    /// A payoff's position in the atlas, to which it is added if it is new.
    #[inline]
    pub fn position_of(&mut self, payoff: Payoff, atlas: &mut Atlas) -> u32 {
        if payoff == Payoff::NOTHING {
            return NO_PAYOFF;
        }
        let Payoff { top, bottom, disasters, time, points_spent } = payoff;
        let bits = [top, bottom, disasters, time, points_spent].map(f64::to_bits);
        *self.payoffs.entry(bits).or_insert_with(|| {
            atlas.payoffs.push(payoff);
            atlas.payoffs.len() as u32 - 1
        })
    }
}
