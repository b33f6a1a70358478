//! Works out what each state is worth under best play, from the last round back to the first.

use std::borrow::Cow;

use super::clock::Clock;
use super::graph::{Graph, Merit};
use super::order::Order;
use crate::engine::simulate::widely;
use crate::limits;
use crate::procedure::{AIMS, Cause, Fault, SiteId};

/// Two options tie on an aim if they are this close, or for large amounts this share of them.
const TIES: Merit = [1e-12, 1e-9, 1e-9, 1e-9];

/// A cycle has settled once a sweep moves no value by more than this share.
const SETTLED: f64 = 4e-15;

/// The sweeps that ties may go on being settled for, once the aim itself has.
const SWEEPS_FOR_TIES: u32 = 2_000;

#[inline(always)]
fn is_better(one: &Merit, other: &Merit) -> bool {
    let (mut ahead, mut behind) = (0u32, 0u32);
    for aim in 0..AIMS {
        let (lead, tie) = (one[aim] - other[aim], TIES[aim] * other[aim].abs().max(1.0));
        (ahead, behind) = (ahead << 1 | u32::from(lead > tie), behind << 1 | u32::from(lead < -tie));
    }
    // The first aim on which they differ is the highest bit.
    ahead > behind
}

/// Sets each node's value, given how it follows from those of the nodes that it leads to.
#[inline(always)]
fn settle(
    graph: &Graph,
    order: &Order,
    values: &mut [Merit],
    mut value: impl FnMut(u32, &[Merit]) -> Merit,
) -> Result<(), Fault> {
    let (mut done, mut work) = (0, 0);
    for cycle in order.cycles.iter().chain([&(order.nodes.len()..order.nodes.len())]) {
        for &node in &order.nodes[std::mem::replace(&mut done, cycle.end)..cycle.start] {
            values[node as usize] = value(node, values);
        }
        let members = &order.nodes[cycle.clone()];
        members.iter().for_each(|&node| values[node as usize] = Merit::default());
        let (edges, mut quiet) = (members.iter().map(|&node| graph.span(node).len()).sum::<usize>(), 0);
        while quiet < SWEEPS_FOR_TIES {
            let mut has_moved = [false; AIMS];
            for &node in members {
                let new = value(node, values);
                let old = std::mem::replace(&mut values[node as usize], new);
                (0..AIMS)
                    .for_each(|aim| has_moved[aim] |= (new[aim] - old[aim]).abs() > SETTLED * new[aim].abs().max(1e-3));
            }
            if !has_moved.contains(&true) {
                break;
            }
            (quiet, work) = (if has_moved[0] { 0 } else { quiet + 1 }, work + edges);
            if work > 10 * limits::PLAY_TRANSITIONS {
                return Err(Cause::TooBig.at(SiteId::BUILT_IN));
            }
        }
    }
    Ok(())
}

/// The greatest chance that any play has of coming to a node that has not been explored.
pub fn chance_of_going_past(graph: &Graph) -> Result<f64, Fault> {
    // Scaled up, since a cycle counts as settled long before a tiny value has.
    const SCALE: f64 = 1e9;
    let mut values = vec![Merit::default(); graph.len() as usize];
    settle(graph, &Order::of(graph), &mut values, |node, values| {
        let onward = |option| graph.onward(node, option).map(|(next, chance)| chance * values[next as usize][0]).sum();
        [(0..graph.options(node)).map(onward).reduce(f64::max).unwrap_or(SCALE); AIMS]
    })?;
    Ok(values[0][0] / SCALE)
}

/// One round's part in best play.
struct Round {
    /// The merit of each turn, from which that of every other node follows.
    at_turns: Vec<Merit>,
    /// By node, the first of the best options.
    chosen: Vec<u32>,
}

pub struct Values {
    pub order: Order,
    rounds: Vec<Round>,
    /// By node, in the first round.
    first: Vec<Merit>,
}

/// Sets the merit of each node in one round, and gives the best options.
fn work_back(graph: &Graph, order: &Order, at_turns: &[Merit], values: &mut [Merit]) -> Result<Vec<u32>, Fault> {
    graph.turns().zip(at_turns).for_each(|(turn, merit)| values[turn.node as usize] = *merit);
    let mut chosen = vec![0; values.len()];
    widely(
        #[inline(always)]
        || {
            settle(
                graph,
                order,
                values,
                #[inline(always)]
                |node, values| {
                    let mut best = values[node as usize];
                    for (option, way) in (0..).zip(graph.ways(node)) {
                        let merit = graph.merit(way, values);
                        if option == 0 || is_better(&merit, &best) {
                            (chosen[node as usize], best) = (option, merit);
                        }
                    }
                    best
                },
            )
        },
    )?;
    Ok(chosen)
}

impl Values {
    pub fn of(graph: &Graph, clock: &Clock) -> Result<Self, Fault> {
        let order = if clock.kinds.is_empty() { Order::of(graph) } else { Order::of(graph).in_levels(graph) };
        let mut rounds = Vec::new();
        let mut values = vec![Merit::default(); graph.len() as usize];
        for round in (0..clock.rounds()).rev() {
            let after =
                |&kind: &usize| graph.turns().map(|turn| graph.merit(graph.way_of(turn, kind), &values)).collect();
            let at_turns: Vec<Merit> = clock.kinds.get(round).map(after).unwrap_or_default();
            rounds.push(Round { chosen: work_back(graph, &order, &at_turns, &mut values)?, at_turns });
        }
        rounds.reverse();
        Ok(Self { order, rounds, first: values })
    }

    pub fn chosen(&self, round: usize, node: u32) -> usize {
        self.rounds[round].chosen[node as usize] as usize
    }

    /// The value of the aim itself. A certainty that has been round a cycle comes out a hair from 1, and is put back.
    pub fn at_start(&self) -> f64 {
        let value = self.first[0][0];
        if (value.abs() - 1.0).abs() < TIES[0] { value.signum() } else { value }
    }

    /// The merit of each node. That of a later round is worked out again, which costs less than keeping it.
    pub fn in_round(&self, graph: &Graph, round: usize) -> Cow<'_, [Merit]> {
        if round == 0 {
            return Cow::Borrowed(&self.first);
        }
        let mut values = vec![Merit::default(); self.first.len()];
        work_back(graph, &self.order, &self.rounds[round].at_turns, &mut values).expect("it has settled once already");
        values.into()
    }
}
