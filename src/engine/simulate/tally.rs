//! Counts trials by key, and works out the measures from the counts. Counts are whole, so their order is nothing.

use foldhash::HashMap;

use super::code::Operand;
use super::graph::{Graph, Value};
use super::kernels::{Column, Lanes};
use super::machine::Machine;
use super::tally_plan::Key;
use super::vectors::Vectors;
use crate::engine::Histogram;
use crate::limits;
use crate::procedure::{Cause, Fault, SiteId};

/// Adding to one count again and again makes each addition wait for the last, so the likeliest key has stand-ins.
const STAND_INS: usize = 16;

/// The counts of one key.
pub struct Tally {
    /// One for each cell, then one for the trials of this batch that fit none, then the stand-ins.
    counts: Vec<u64>,
    outliers: HashMap<Vec<i32>, u64>,
}

#[inline(never)]
fn count(counts: &mut [u64], keys: &[i32]) {
    let (whole, rest) = keys.as_chunks::<8>();
    whole.iter().for_each(|keys| (0..8).for_each(|lane| counts[keys[lane] as usize] += 1));
    rest.iter().for_each(|&key| counts[key as usize] += 1);
}

impl Tally {
    pub fn new(key: &Key) -> Self {
        Self { counts: vec![0; key.layout.cells as usize + 1 + STAND_INS], outliers: HashMap::default() }
    }

    /// Counts the first `trials` lanes of the machine's last batch. `outputs` are where the key's values are.
    #[inline(always)]
    pub fn add(
        &mut self,
        vectors: impl Vectors,
        key: &Key,
        (machine, outputs): (&Machine, &[Operand]),
        trials: usize,
        keys: &mut Column,
    ) -> Result<(), Fault> {
        machine.keys(&key.layout, outputs, keys);
        let stand_in = key.layout.cells as i32 + 1;
        let fitting = keys.0[..8].iter().copied().filter(|&key| key + 1 < stand_in);
        let likeliest = fitting.max_by_key(|&key| self.counts[key as usize]).unwrap_or(stand_in);
        for (lane, key) in (0..).zip(&mut keys.0) {
            *key = if *key == likeliest { stand_in + lane % STAND_INS as i32 } else { *key };
        }
        count(&mut self.counts, &keys.0[..trials]);
        let stood_in: u64 = self.counts[stand_in as usize..].iter_mut().map(std::mem::take).sum();
        self.counts[likeliest as usize] += stood_in;
        if std::mem::take(&mut self.counts[key.layout.cells as usize]) == 0 {
            return Ok(());
        }
        let lanes = Lanes::holding(vectors, &keys.0, key.layout.cells as i32);
        let mut values = Vec::new();
        for lane in lanes.list(keys).iter().map(|&lane| lane as usize).filter(|&lane| lane < trials) {
            values.clear();
            values.extend(outputs.iter().map(|&operand| machine.output(operand).at(lane)));
            match self.outliers.get_mut(&values) {
                Some(count) => *count += 1,
                None => drop(self.outliers.insert(values.clone(), 1)),
            }
        }
        if self.outliers.len() > limits::DISTINCT_VALUES {
            return Err(Cause::TooManyValues.at(SiteId::BUILT_IN));
        }
        Ok(())
    }

    /// Moves another worker's counts into these.
    pub fn absorb(&mut self, other: &mut Self) {
        for (count, more) in self.counts.iter_mut().zip(&mut other.counts).filter(|(_, more)| **more > 0) {
            *count += std::mem::take(more);
        }
        other.outliers.drain().for_each(|(values, more)| *self.outliers.entry(values).or_default() += more);
    }

    /// Adds the counts to the histograms of the key's measures.
    pub fn read(&self, key: &Key, graph: &Graph, measures: &[[Value; 2]], histograms: &mut [Histogram]) {
        let mut derived = Vec::new();
        let mut waiting: Vec<Value> = key.measures.iter().flat_map(|&measure| measures[measure]).collect();
        let mut met = vec![false; graph.nodes.len()];
        key.values.iter().for_each(|value| met[value.0] = true);
        while let Some(value) = waiting.pop() {
            if let Some(pure) = graph.pure(value).filter(|_| !std::mem::replace(&mut met[value.0], true)) {
                derived.push((value, pure));
                waiting.extend(pure.operands());
            }
        }
        derived.sort_unstable_by_key(|(value, _)| *value);

        let mut all = vec![0; graph.nodes.len()];
        let mut add = |known: &mut dyn Iterator<Item = i32>, count: u64| {
            key.values.iter().zip(known).for_each(|(value, number)| all[value.0] = number);
            derived.iter().for_each(|(value, pure)| all[value.0] = pure.eval(&all));
            for &measure in &key.measures {
                let [value, by] = measures[measure];
                histograms[measure].add(all[value.0], all[by.0], count as f64);
            }
        };
        for (cell, &count) in (0..).zip(&self.counts).filter(|(_, count)| **count > 0) {
            add(&mut key.layout.axes.iter().map(|axis| axis.value(cell)), count);
        }
        self.outliers.iter().for_each(|(values, &count)| add(&mut values.iter().copied(), count));
    }
}
