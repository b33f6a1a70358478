//! Chooses what to count for each trial.
//!
//! Most measures follow from a few independent values. Those are packed into one key and counted, and the
//! measures are worked out afterwards, once for each key. Where the key would be too big there are several.
//! The choice changes only the speed of a run, never its counts.

use crate::engine::simulate::compile::{Graph, Value};
use crate::engine::vector::key::{Layout, Seen};

/// Adding to one count again and again makes each addition wait for the last, so the likeliest key has stand-ins.
pub const STAND_INS: u32 = 16;

/// The cells of a key that several measures share, which fits 16 bits, and of one that a single wide measure needs.
const SHARED_CELLS: u64 = (1 << 16) - 1 - STAND_INS as u64;
const MOST_CELLS: u32 = (1 << 20) - 1 - STAND_INS;

/// Rough costs for each trial, in instructions.
const AXIS_COST: usize = 3;
const COUNT_COST: usize = 35;
const MAP_COST: usize = 700;

/// Values that are counted together, and the measures that follow from them.
pub struct Key {
    pub values: Vec<Value>,
    pub layout: Layout,
    pub measures: Vec<usize>,
}

struct Planner<'a> {
    graph: &'a Graph,
    seen: &'a [Option<Seen>],
}

/// `seen` holds what a pilot run saw of every value that the measures depend on, outside loops.
pub fn plan(graph: &Graph, measures: &[[Value; 2]], seen: &[Option<Seen>]) -> Vec<Key> {
    let planner = Planner { graph, seen };
    let plans = [SHARED_CELLS, 4096, 512, 64, 8, 0].map(|cells| planner.keys(measures, cells));
    plans.into_iter().min_by_key(|keys| planner.cost(keys)).unwrap_or_default()
}

fn union(a: &[Value], b: &[Value]) -> Vec<Value> {
    let mut both = [a, b].concat();
    both.sort_unstable();
    both.dedup();
    both
}

impl Planner<'_> {
    fn spread(&self, value: Value) -> Option<Seen> {
        self.seen[value.0].map(|seen| seen.widened(self.graph.range(value)))
    }

    fn cells(&self, values: &[Value]) -> u64 {
        values.iter().filter_map(|&value| self.spread(value)).map(Seen::count).fold(1, u64::saturating_mul)
    }

    /// Keys for which a value is traced back to what it follows from, as long as that has at most `cells` cells.
    fn keys(&self, measures: &[[Value; 2]], cells: u64) -> Vec<Key> {
        let mut sources: Vec<Vec<Value>> = vec![Vec::new(); self.seen.len()];
        for &value in self.graph.top().iter().filter(|value| self.seen[value.0].is_some()) {
            let operands = self.graph.pure(value).map(|_| self.graph.inputs(value));
            let traced = operands
                .map(|operands| operands.iter().fold(Vec::new(), |all, operand| union(&all, &sources[operand.0])));
            let fits =
                |traced: &Vec<Value>| traced.len() <= 16 && self.cells(traced) <= cells.max(self.cells(&[value]));
            sources[value.0] = traced.filter(fits).unwrap_or_else(|| vec![value]);
        }
        let of_measure = |&[value, by]: &[Value; 2]| {
            let traced = union(&sources[value.0], &sources[by.0]);
            let mut own = union(&[value], &[by]);
            own.retain(|&value| self.graph.constant(value).is_none());
            if self.cells(&traced) <= SHARED_CELLS { traced } else { own }
        };
        let mut wanted: Vec<(usize, Vec<Value>)> = measures.iter().map(of_measure).enumerate().collect();
        wanted.sort_by_key(|(_, values)| std::cmp::Reverse(self.cells(values)));

        let mut groups: Vec<(Vec<Value>, Vec<usize>)> = Vec::new();
        for (measure, values) in wanted {
            let fits = |known: &[Value]| self.cells(&union(known, &values)) <= SHARED_CELLS.max(self.cells(known));
            let homes = groups.iter_mut().filter(|(known, _)| fits(known) && self.cells(known) <= MOST_CELLS.into());
            match homes.min_by_key(|(known, _)| self.cells(&union(known, &values)) / self.cells(known)) {
                Some((known, measures)) => {
                    *known = union(known, &values);
                    measures.push(measure);
                }
                None => groups.push((values, vec![measure])),
            }
        }
        let key = |(values, measures): (Vec<Value>, _)| {
            let seen: Vec<Seen> = values.iter().filter_map(|&value| self.spread(value)).collect();
            Key { layout: Layout::new(&seen, MOST_CELLS), values, measures }
        };
        groups.into_iter().map(key).collect()
    }

    fn cost(&self, keys: &[Key]) -> usize {
        let values: Vec<Value> = keys.iter().flat_map(|key| key.values.clone()).collect();
        let instructions = self.graph.needed_for(&values).into_iter().filter(|&needed| needed).count();
        let counting = keys.iter().map(|key| if key.layout.cells == 0 { MAP_COST } else { COUNT_COST });
        instructions + AXIS_COST * values.len() + counting.sum::<usize>()
    }
}
