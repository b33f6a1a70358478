//! Best play once it is found: as a table for the engines, and as the situations that a player comes to.

use foldhash::HashMap;

use super::graph::{Graph, Merit, Order};
use super::station::{Axis, Station};
use crate::procedure::passes::{Range, within};
use crate::procedure::{Aims, Choice, Expr, Fault, Listed, Op, Var};

/// A policy is looked up in stages, each a list of at most about this many entries.
const LONGEST_STAGE: usize = 1 << 15;

/// A variable with more values than this is looked up digit by digit.
const BASE: i32 = 64;

pub struct Best {
    graph: Graph,
    /// Those at which a decision is made.
    stations: Vec<(Station, Choice)>,
    order: Order,
    values: Vec<Merit>,
    /// By node, the best option.
    chosen: Vec<u32>,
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

impl Best {
    pub(super) fn new(graph: Graph, stations: Vec<Station>, aims: &Aims) -> Result<Self, Fault> {
        let stations = stations
            .into_iter()
            .filter_map(|mut station| station.choice.take().map(|choice| (station, choice)))
            .collect();
        let order = graph.order();
        let (values, chosen) = graph.values(&order)?;
        Ok(Self {
            values,
            chosen,
            graph,
            stations,
            order,
            sign: aims.signs[0],
            so_far: aims.so_far.clone(),
            kept_within: aims.kept_within.clone(),
        })
    }

    /// The answer to the aim.
    pub fn value(&self) -> f64 {
        self.sign * self.values[0][0]
    }

    fn chosen(&self, node: u32) -> usize {
        self.chosen[node as usize] as usize
    }

    fn at(&self, point: usize) -> Option<&(Station, Choice)> {
        self.stations.iter().find(|(_, choice)| choice.point == point)
    }

    /// The answer to the aim after each option at a point, from the lowest, given the variables there.
    pub fn prospects(&self, point: usize, values: &[i32]) -> Option<Vec<f64>> {
        let state: Vec<i32> =
            values.iter().zip(&self.kept_within).map(|(&value, range)| value.clamp(range.low, range.high)).collect();
        let (node, so_far) = (self.at(point)?.0.find(&state)?, self.so_far.eval(values).ok()?);
        Some(self.graph.merits(node, &self.values).map(|merit| f64::from(so_far) + self.sign * merit[0]).collect())
    }

    /// By point, the option that is wanted, as it follows from the variables.
    pub fn tables(&self) -> HashMap<usize, Expr> {
        let (mut is_reached, mut waiting) = (vec![false; self.graph.len() as usize], vec![0]);
        is_reached[0] = true;
        while let Some(node) = waiting.pop() {
            if self.graph.options(node) > 0 {
                for (next, _) in self.graph.onward(node, self.chosen(node)) {
                    if !std::mem::replace(&mut is_reached[next as usize], true) {
                        waiting.push(next);
                    }
                }
            }
        }
        let table = |(station, choice): &(Station, Choice)| {
            let rows = station
                .states
                .iter()
                .filter(|&&(_, node)| is_reached[node as usize] && self.graph.options(node) > 0)
                .map(|&(key, node)| (key, self.chosen(node) as i32));
            (choice.point, choice.terms[0].clone() + looked_up(&station.axes, &self.kept_within, rows.collect()))
        };
        self.stations.iter().map(table).collect()
    }

    /// How often each node is come to, by a player who picks at random in this share of their decisions.
    fn visits(&self, straying: f64) -> Vec<f64> {
        let (mut visits, mut arriving) = (vec![0.0; self.values.len()], vec![0.0; self.values.len()]);
        arriving[0] = 1.0;
        for _ in 0..1_000 {
            for &node in self.order.nodes.iter().rev() {
                let (weight, options) = (std::mem::take(&mut arriving[node as usize]), self.graph.options(node));
                visits[node as usize] += weight;
                let best = if weight > 1e-15 { self.chosen(node) } else { continue };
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
        let visits = self.visits(straying);
        let mut all: Vec<_> = self
            .stations
            .iter()
            .map(|(station, choice)| {
                let met = station
                    .states
                    .iter()
                    .filter(|&&(_, node)| visits[node as usize] > 1e-12 && self.graph.options(node) > 0);
                let situations = met.map(|&(key, node)| Situation {
                    state: station.axes.iter().map(|axis| axis.value(key)).collect(),
                    visits: visits[node as usize],
                    merits: self.graph.merits(node, &self.values).collect(),
                    best: self.chosen(node),
                });
                (choice, station.axes.iter().map(|axis| axis.var).collect(), situations.collect())
            })
            .collect();
        all.sort_by_key(|(choice, ..)| choice.point);
        all
    }
}

/// The rows with one variable left out, unless the option depends on it.
fn without(axis: Axis, rows: &[(u64, i32)]) -> Option<Vec<(u64, i32)>> {
    let mut merged = indexmap::IndexMap::<u64, i32, foldhash::fast::RandomState>::default();
    let agree = rows.iter().all(|&(key, option)| *merged.entry(key & !axis.mask()).or_insert(option) == option);
    agree.then(|| merged.into_iter().collect())
}

/// An expression that gives each row's option in that row's state, and some option in any other.
fn looked_up(axes: &[Axis], kept_within: &[Range], mut rows: Vec<(u64, i32)>) -> Expr {
    // Each digit of each variable that matters: how it is worked out, how many values it has, and each row's.
    let (mut needed, mut digits) = (Vec::new(), Vec::<(Expr, usize, Vec<i32>)>::new());
    for &axis in axes.iter().filter(|axis| axis.mask() != 0) {
        match without(axis, &rows) {
            Some(fewer) => rows = fewer,
            None => needed.push(axis),
        }
    }
    for axis in needed {
        let low = rows.iter().map(|(key, _)| axis.value(*key)).min().unwrap_or(0);
        let mut rest: Vec<i32> = rows.iter().map(|(key, _)| axis.value(*key).saturating_sub(low)).collect();
        let mut expr = Expr::unchecked(Op::Sub, within(axis.var.into(), kept_within[axis.var.index()]), low);
        while rest.iter().any(|&number| number >= 4 * BASE) {
            digits.push((
                Expr::unchecked(Op::Rem, expr.clone(), BASE),
                BASE as usize,
                rest.iter().map(|number| number.rem_euclid(BASE)).collect(),
            ));
            rest.iter_mut().for_each(|number| *number = number.div_euclid(BASE));
            expr = Expr::unchecked(Op::Div, expr, BASE);
        }
        digits.push((expr, rest.iter().max().map_or(1, |most| *most as usize + 1), rest));
    }
    // A stage's list gives a number to each combination of digits so far, and the last one gives the option.
    let (mut position, mut positions, mut length) = (Expr::from(0), vec![0; rows.len()], 1);
    for (expr, count, values) in digits {
        if length * count > LONGEST_STAGE {
            let mut entries = vec![-1; std::mem::take(&mut length)];
            for position in &mut positions {
                if entries[*position] < 0 {
                    entries[*position] = length as i32;
                    length += 1;
                }
                *position = entries[*position] as usize;
            }
            position = Expr::Entry(Listed::new(entries), Box::new(position));
        }
        position = Expr::unchecked(Op::Add, Expr::unchecked(Op::Mul, position, count as i32), expr);
        positions.iter_mut().zip(values).for_each(|(position, digit)| *position = *position * count + digit as usize);
        length *= count;
    }
    let mut entries = vec![0; length];
    positions.iter().zip(&rows).for_each(|(&position, (_, option))| entries[position] = *option);
    if length == 1 { entries[0].into() } else { Expr::Entry(Listed::new(entries), Box::new(position)) }
}
