//! Best play once it is found: as a table for the engines, and as the situations that a player comes to.

use foldhash::HashMap;

use super::clock::{Clock, Counter};
use super::graph::{Graph, Merit};
use super::lookup::looked_up;
use super::station::{Axis, Station};
use super::values::Values;
use crate::procedure::passes::Range;
use crate::procedure::{Aims, Choice, Expr, Fault, Var};

/// A station at which a decision is made.
struct Deciding {
    station: Station,
    choice: Choice,
    /// Those that its states leave out, and where the first would go in their keys.
    counters: Vec<Counter>,
    dated: Option<Axis>,
}

pub struct Best {
    graph: Graph,
    clock: Clock,
    /// In the order played.
    decisions: Vec<Deciding>,
    values: Values,
    sign: f64,
    so_far: Expr,
    kept_within: Vec<Range>,
}

/// One state in which a decision is made.
pub struct Situation {
    /// The values of its point's variables.
    pub state: Vec<i32>,
    /// How often a trial comes to it, on average.
    pub visits: f64,
    /// Of each option, from the lowest.
    pub merits: Vec<Merit>,
    pub best: usize,
}

impl Deciding {
    fn vars(&self) -> Vec<Var> {
        self.station.axes.iter().map(|axis| axis.var).chain(self.counters.iter().map(|counter| counter.var)).collect()
    }

    fn state(&self, key: u64, round: usize) -> Vec<i32> {
        let counters = self.counters.iter().map(|counter| counter.in_round(round));
        self.station.axes.iter().map(|axis| axis.value(key)).chain(counters).collect()
    }
}

impl Best {
    pub(super) fn new(graph: Graph, stations: Vec<Station>, clock: Clock, aims: &Aims) -> Result<Self, Fault> {
        let mut decisions = Vec::new();
        for mut station in stations {
            let Some(choice) = station.choice.take() else { continue };
            let counters = clock.counters_at(choice.point).to_vec();
            let dated = counters.first().map(|counter| {
                station.further_axis(counter.var, Range::spanning([0, clock.rounds()].map(|end| counter.in_round(end))))
            });
            decisions.push(Deciding { dated: dated.transpose()?, station, choice, counters });
        }
        decisions.sort_by_key(|deciding| deciding.choice.point);
        Ok(Self {
            values: Values::of(&graph, &clock)?,
            graph,
            clock,
            decisions,
            sign: aims.signs[0],
            so_far: aims.so_far.clone(),
            kept_within: aims.kept_within.clone(),
        })
    }

    /// The answer to the aim.
    pub fn value(&self) -> f64 {
        self.sign * self.values.at_start()
    }

    /// The answer to the aim after each option at a point, from the lowest, given the variables there.
    pub fn prospects(&self, point: usize, values: &[i32]) -> Option<Vec<f64>> {
        let deciding = self.decisions.iter().find(|deciding| deciding.choice.point == point)?;
        let state: Vec<i32> =
            values.iter().zip(&self.kept_within).map(|(&value, range)| value.clamp(range.low, range.high)).collect();
        let round =
            deciding.counters.first().map_or(Some(0), |counter| counter.round_of(state[counter.var.index()]))?;
        let (node, so_far) = (deciding.station.find(&state)?, self.so_far.eval(values).ok()?);
        let values = self.values.in_round(&self.graph, round);
        Some(self.graph.merits(node, &values).map(|merit| f64::from(so_far) + self.sign * merit[0]).collect())
    }

    /// Where each turn leads in a round.
    fn turning(&self, round: usize) -> impl Iterator<Item = (u32, u32)> {
        self.clock.kinds.get(round).into_iter().flat_map(move |&kind| {
            self.graph.turns().map(move |turn| (turn.node, self.graph.targets_of(self.graph.way_of(turn, kind))[0]))
        })
    }

    /// The states of a decision that have been explored, each with its key.
    fn states<'a>(&'a self, deciding: &'a Deciding) -> impl Iterator<Item = (u64, u32)> + 'a {
        deciding.station.states.iter().copied().filter(|&(_, node)| self.graph.options(node) > 0)
    }

    /// By node, whether best play comes to it in a round that starts from these.
    fn reached(&self, round: usize, mut waiting: Vec<u32>) -> Vec<bool> {
        let mut is_reached = vec![false; self.graph.len() as usize];
        waiting.iter().for_each(|&node| is_reached[node as usize] = true);
        while let Some(node) = waiting.pop() {
            let way = self.graph.ways(node).get(self.values.chosen(round, node));
            for &next in way.map_or(&[][..], |way| self.graph.targets_of(way)) {
                if !std::mem::replace(&mut is_reached[next as usize], true) {
                    waiting.push(next);
                }
            }
        }
        is_reached
    }

    /// By point, the option that is wanted, as it follows from the variables.
    pub fn tables(&self) -> HashMap<usize, Expr> {
        let (mut tables, mut starts) = (vec![Vec::new(); self.decisions.len()], vec![0]);
        for round in 0..self.clock.rounds() {
            let is_reached = self.reached(round, starts);
            for (rows, deciding) in tables.iter_mut().zip(&self.decisions) {
                let date = deciding.dated.map_or(0, |axis| axis.part(deciding.counters[0].in_round(round)));
                let met = self.states(deciding).filter(|&(_, node)| is_reached[node as usize]);
                rows.extend(met.map(|(key, node)| (key | date, self.values.chosen(round, node) as i32)));
            }
            starts = self.turning(round).filter(|&(turn, _)| is_reached[turn as usize]).map(|(_, next)| next).collect();
        }
        let table = |(Deciding { station, choice, dated, .. }, rows): (&Deciding, _)| {
            let axes: Vec<Axis> = station.axes.iter().chain(dated).copied().collect();
            (choice.point, choice.terms[0].clone() + looked_up(&axes, &self.kept_within, rows))
        };
        self.decisions.iter().zip(tables).map(table).collect()
    }

    /// How often each node is come to in a round, by a player who picks at random in this share of their decisions.
    fn visits(&self, round: usize, mut arriving: Vec<f64>, straying: f64) -> Vec<f64> {
        let mut visits = vec![0.0; arriving.len()];
        for _ in 0..1_000 {
            for &node in self.values.order.nodes.iter().rev() {
                let (weight, options) = (std::mem::take(&mut arriving[node as usize]), self.graph.options(node));
                visits[node as usize] += weight;
                let best = if weight > 1e-15 { self.values.chosen(round, node) } else { continue };
                for option in 0..options {
                    let share = straying / options as f64 + if option == best { 1.0 - straying } else { 0.0 };
                    self.graph
                        .onward(node, option)
                        .for_each(|(next, chance)| arriving[next as usize] += weight * share * chance);
                }
            }
            if arriving.iter().sum::<f64>() < 1e-12 {
                break;
            }
        }
        visits
    }

    /// Each decision that matters, in the order played, with the variables that it may depend on and the situations
    /// that a player comes to who picks at random in this share of their decisions.
    pub fn situations(&self, straying: f64) -> Vec<(&Choice, Vec<Var>, Vec<Situation>)> {
        let mut all: Vec<_> =
            self.decisions.iter().map(|deciding| (&deciding.choice, deciding.vars(), Vec::new())).collect();
        let nowhere = || vec![0.0; self.graph.len() as usize];
        let (mut arriving, mut in_all) = (nowhere(), nowhere());
        arriving[0] = 1.0;
        let mut note = |round: usize, visits: &[f64], are_dated: bool| {
            let values = self.values.in_round(&self.graph, round);
            for ((.., situations), deciding) in all.iter_mut().zip(&self.decisions) {
                if deciding.dated.is_some() == are_dated {
                    let met = self.states(deciding).filter(|&(_, node)| visits[node as usize] > 1e-12);
                    situations.extend(met.map(|(key, node)| Situation {
                        state: deciding.state(key, round),
                        visits: visits[node as usize],
                        merits: self.graph.merits(node, &values).collect(),
                        best: self.values.chosen(round, node),
                    }));
                }
            }
        };
        for round in 0..self.clock.rounds() {
            let visits = self.visits(round, std::mem::replace(&mut arriving, nowhere()), straying);
            self.turning(round).for_each(|(turn, next)| arriving[next as usize] += visits[turn as usize]);
            in_all.iter_mut().zip(&visits).for_each(|(sum, visits)| *sum += visits);
            note(round, &visits, true);
        }
        note(0, &in_all, false);
        all
    }
}
