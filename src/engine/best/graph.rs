//! The states of a procedure and the ways between them, and what each state is worth under best play.

use std::ops::Range;

use crate::engine::simulate::widely;
use crate::limits;
use crate::procedure::{AIMS, Cause, Fault, SiteId};

/// What is still to come of each aim, turned so that more is better.
pub type Merit = [f64; AIMS];

/// Two options tie on an aim if they are this close, or for large amounts this share of them.
const TIES: Merit = [1e-12, 1e-9, 1e-9, 1e-9];

/// A cycle has settled once a sweep moves no value by more than this share.
const SETTLED: f64 = 4e-15;

/// The sweeps that ties may go on being settled for, once the aim itself has.
const SWEEPS_FOR_TIES: u32 = 2_000;

/// One option of a node, or its only way on: so many targets, with their chances from this position.
#[derive(Clone, Copy)]
pub struct Way {
    pub node: u32,
    pub rows: u32,
    pub chances: u32,
}

#[derive(Clone, Copy)]
struct Stored {
    first: u32,
    rows: u32,
    chances: u32,
    gain: u32,
}

pub struct Graph {
    /// Each node's ways. One that has not been explored has none.
    nodes: Vec<Range<u32>>,
    ways: Vec<Stored>,
    /// The nodes that have ways, in the order that they got them.
    explored: Vec<u32>,
    pub targets: Vec<u32>,
    chances: Vec<f64>,
    gains: Vec<Merit>,
}

/// The nodes, each after all that it leads to, but for those of a cycle, which stand together.
pub struct Order {
    pub nodes: Vec<u32>,
    cycles: Vec<Range<usize>>,
}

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

impl Graph {
    /// Where the chances of a way with one target are.
    pub const CERTAIN: u32 = 0;

    /// With only the start.
    pub fn new() -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            ways: Vec::new(),
            explored: Vec::new(),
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

    fn ways(&self, node: u32) -> &[Stored] {
        let ways = &self.nodes[node as usize];
        &self.ways[ways.start as usize..ways.end as usize]
    }

    /// Where a node's targets are, those of all its ways together.
    fn span(&self, node: u32) -> Range<usize> {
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
        let way = self.ways(node)[option];
        self.targets[way.first as usize..].iter().copied().zip(self.chances(way.chances, way.rows).iter().copied())
    }

    #[inline(always)]
    fn merit(&self, way: &Stored, gain: Merit, values: &[Merit]) -> Merit {
        let rows = self.targets[way.first as usize..].iter().zip(self.chances(way.chances, way.rows));
        let mut sum = gain;
        for (&target, chance) in rows {
            let value = &values[target as usize];
            (0..AIMS).for_each(|aim| sum[aim] += chance * value[aim]);
        }
        sum
    }

    /// The merit of each of a node's options.
    pub fn merits(&self, node: u32, values: &[Merit]) -> impl Iterator<Item = Merit> {
        self.ways(node).iter().map(|way| self.merit(way, self.gains[way.gain as usize], values))
    }

    pub fn order(&self) -> Order {
        self.as_explored().unwrap_or_else(|| self.components())
    }

    /// The reverse of the order that they were explored in, if no way leads back to an earlier one, as when days are counted.
    fn as_explored(&self) -> Option<Order> {
        let mut is_past = vec![false; self.nodes.len()];
        for &node in &self.explored {
            is_past[node as usize] = true;
            if self.targets[self.span(node)].iter().fold(false, |any, &target| any | is_past[target as usize]) {
                return None;
            }
        }
        let unexplored = (0..self.len()).filter(|&node| !is_past[node as usize]);
        Some(Order { nodes: unexplored.chain(self.explored.iter().rev().copied()).collect(), cycles: Vec::new() })
    }

    /// Tarjan's search for strongly connected components, without recursion.
    fn components(&self) -> Order {
        const PLACED: u32 = u32::MAX;
        let mut order = Order { nodes: Vec::with_capacity(self.nodes.len()), cycles: Vec::new() };
        // By node: 0 until it is met, and then the earliest rank that it is known to lead back to.
        let (mut earliest, mut unplaced, mut met) = (vec![0; self.nodes.len()], vec![0], 1);
        let mut path = vec![(0, 1, self.span(0), false)];
        earliest[0] = 1;
        while let Some((node, rank, edges, leads_to_itself)) = path.last_mut() {
            let own = *node as usize;
            if let Some(target) =
                edges.by_ref().map(|edge| self.targets[edge]).find(|&target| earliest[target as usize] != PLACED)
            {
                *leads_to_itself |= target == *node;
                if earliest[target as usize] == 0 {
                    met += 1;
                    earliest[target as usize] = met;
                    unplaced.push(target);
                    path.push((target, met, self.span(target), false));
                } else {
                    earliest[own] = earliest[own].min(earliest[target as usize]);
                }
                continue;
            }
            if earliest[own] == *rank {
                let first = order.nodes.len();
                while earliest[own] != PLACED
                    && let Some(member) = unplaced.pop()
                {
                    earliest[member as usize] = PLACED;
                    order.nodes.push(member);
                }
                order
                    .cycles
                    .extend((*leads_to_itself || order.nodes.len() > first + 1).then_some(first..order.nodes.len()));
            }
            path.pop();
            if let Some((parent, ..)) = path.last() {
                earliest[*parent as usize] = earliest[*parent as usize].min(earliest[own]);
            }
        }
        order
    }

    /// Each node's value, given how it follows from those of the nodes that it leads to.
    #[inline(always)]
    fn settle(&self, order: &Order, mut value: impl FnMut(u32, &[Merit]) -> Merit) -> Result<Vec<Merit>, Fault> {
        let (mut values, mut done, mut work) = (vec![Merit::default(); self.nodes.len()], 0, 0);
        for cycle in order.cycles.iter().chain([&(order.nodes.len()..order.nodes.len())]) {
            for &node in &order.nodes[std::mem::replace(&mut done, cycle.end)..cycle.start] {
                values[node as usize] = value(node, &values);
            }
            let members = &order.nodes[cycle.clone()];
            let (edges, mut quiet) = (members.iter().map(|&node| self.span(node).len()).sum::<usize>(), 0);
            while quiet < SWEEPS_FOR_TIES {
                let mut has_moved = [false; AIMS];
                for &node in members {
                    let new = value(node, &values);
                    let old = std::mem::replace(&mut values[node as usize], new);
                    (0..AIMS).for_each(|aim| {
                        has_moved[aim] |= (new[aim] - old[aim]).abs() > SETTLED * new[aim].abs().max(1e-3)
                    });
                }
                quiet = if !has_moved.contains(&true) {
                    SWEEPS_FOR_TIES
                } else if has_moved[0] {
                    0
                } else {
                    quiet + 1
                };
                work += edges;
                if work > 10 * limits::PLAY_TRANSITIONS {
                    return Err(Cause::TooBig.at(SiteId::BUILT_IN));
                }
            }
        }
        Ok(values)
    }

    /// Each node's merit under best play, and the first of the options that have it.
    pub fn values(&self, order: &Order) -> Result<(Vec<Merit>, Vec<u32>), Fault> {
        let mut chosen = vec![0; self.nodes.len()];
        let values = widely(
            #[inline(always)]
            || {
                self.settle(
                    order,
                    #[inline(always)]
                    |node, values| {
                        let mut best = (0, Merit::default());
                        for (option, way) in (0..).zip(self.ways(node)) {
                            let merit = self.merit(way, self.gains[way.gain as usize], values);
                            if option == 0 || is_better(&merit, &best.1) {
                                best = (option, merit);
                            }
                        }
                        chosen[node as usize] = best.0;
                        best.1
                    },
                )
            },
        );
        Ok((values?, chosen))
    }

    /// The greatest chance that any play has of coming to a node that has not been explored.
    pub fn chance_of_going_past(&self) -> Result<f64, Fault> {
        let chance = |node: u32, values: &[Merit]| {
            let ways = self.ways(node).iter().map(|way| self.merit(way, Merit::default(), values)[0]);
            // Scaled up, since a cycle counts as settled long before a tiny value has.
            [ways.reduce(f64::max).unwrap_or(1e9); AIMS]
        };
        self.settle(&self.order(), chance).map(|values| values[0][0] / 1e9)
    }
}
