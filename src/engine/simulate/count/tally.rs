//! Counts trials by key, and works out the measures from the counts. Counts are whole, so their order is nothing.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};
use hashbrown::HashMap;

use super::plan::{Key, STAND_INS};
use crate::engine::Histogram;
use crate::engine::simulate::compile::{Graph, Held, Value};
use crate::engine::simulate::run::Machine;
use crate::engine::vector::column::{CHUNK, Column, Lane, WIDTH};
use crate::limits;
use crate::program::{Cause, Fault, SiteId};

/// The counts of one key.
pub struct Tally {
    /// One for each cell, then one for the trials of this batch that fit none, then the stand-ins. There are a power
    /// of two in all.
    counts: Vec<u32>,
    /// The trials in those, which are moved on before a count can overflow.
    trials: u32,
    totals: Vec<u64>,
    outliers: HashMap<Vec<i32>, u64>,
}

#[inline(never)]
fn count<K: Lane>(counts: &mut [u32], keys: &[K]) {
    let Some(mask) = counts.len().checked_sub(1) else { return };
    let mut add = |key: K| counts[key.unsigned() as usize & mask] += 1;
    let (whole, rest) = keys.as_chunks::<8>();
    whole.iter().for_each(|keys| (0..8).for_each(|lane| add(keys[lane])));
    rest.iter().copied().for_each(add);
}

impl Tally {
    pub fn new(key: &Key) -> Self {
        let counts = vec![0; (key.layout.cells + 1 + STAND_INS).next_power_of_two() as usize];
        Self { counts, trials: 0, totals: vec![0; key.layout.cells as usize], outliers: HashMap::default() }
    }

    /// Counts the first `trials` lanes of the machine's last batch. `outputs` are where the key's values are.
    pub fn add(
        &mut self,
        level: Level,
        key: &Key,
        from: (&Machine, &[Held]),
        trials: usize,
        keys: &mut Column,
    ) -> Result<(), Fault> {
        match self.counts.len() <= 1 << 16 {
            true => dispatch!(level, _simd => self.add_by::<i16>(key, from, trials, keys.first_mut(WIDTH))),
            false => dispatch!(level, _simd => self.add_by::<i32>(key, from, trials, keys.first_mut(WIDTH))),
        }
        self.trials += trials as u32;
        if self.trials > u32::MAX / 2 {
            self.settle();
        }
        if self.outliers.len() > limits::DISTINCT_VALUES {
            return Err(Cause::TooManyValues.at(SiteId::BUILT_IN));
        }
        Ok(())
    }

    #[inline(always)]
    fn add_by<K: Lane>(&mut self, key: &Key, (machine, outputs): (&Machine, &[Held]), trials: usize, keys: &mut [K]) {
        machine.keys(&key.layout, outputs, keys);
        let cells = key.layout.cells as usize;
        let fitting = keys[..8].iter().map(|key| key.unsigned() as usize).filter(|&key| key < cells);
        let likeliest = fitting.max_by_key(|&key| self.counts[key]).unwrap_or(cells + 1);
        let stand_ins: [K; STAND_INS as usize] = std::array::from_fn(|lane| K::cut((cells + 1 + lane) as i32));
        let (usual, outlier) = (K::cut(likeliest as i32), K::cut(cells as i32));
        for keys in keys.as_chunks_mut::<{ STAND_INS as usize }>().0 {
            for (key, stand_in) in keys.iter_mut().zip(stand_ins) {
                let own = select_unpredictable(key.is_within(outlier), *key, outlier);
                *key = select_unpredictable(own == usual, stand_in, own);
            }
        }
        count(&mut self.counts, &keys[..trials]);
        let stood_in: u32 = self.counts[cells + 1..][..STAND_INS as usize].iter_mut().map(std::mem::take).sum();
        self.counts[likeliest] += stood_in;
        if std::mem::take(&mut self.counts[cells]) == 0 {
            return;
        }
        let mut values = Vec::new();
        for (start, chunk) in (0..).step_by(CHUNK).zip(keys[..trials].chunks(CHUNK)) {
            let has_any = chunk.iter().fold(false, |any, &key| any | (key == outlier));
            for (lane, _) in (start..).zip(if has_any { chunk } else { &[] }).filter(|(_, key)| **key == outlier) {
                values.clear();
                values.extend(outputs.iter().map(|&output| machine.number(output, lane)));
                *self.outliers.entry_ref(&values[..]).or_default() += 1;
            }
        }
    }

    fn settle(&mut self) {
        let counts = self.totals.iter_mut().zip(&mut self.counts).filter(|(_, count)| **count > 0);
        counts.for_each(|(total, count)| *total += u64::from(std::mem::take(count)));
        self.trials = 0;
    }

    /// Moves another worker's counts into these.
    pub fn absorb(&mut self, other: &mut Self) {
        other.settle();
        for (total, more) in self.totals.iter_mut().zip(&mut other.totals).filter(|(_, more)| **more > 0) {
            *total += std::mem::take(more);
        }
        other.outliers.drain().for_each(|(values, more)| *self.outliers.entry(values).or_default() += more);
    }

    /// Adds the counts to the histograms of the key's measures.
    pub fn read(&mut self, key: &Key, graph: &Graph, measures: &[[Value; 2]], histograms: &mut [Histogram]) {
        self.settle();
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
        for (cell, &count) in (0..).zip(&self.totals).filter(|(_, count)| **count > 0) {
            add(&mut key.layout.axes.iter().map(|axis| axis.value(cell)), count);
        }
        self.outliers.iter().for_each(|(values, &count)| add(&mut values.iter().copied(), count));
    }
}
