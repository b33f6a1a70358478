//! The simulator: plays a few hundred trials at a time, with a column for each value and a tight loop for each
//! operation.
//!
//! A program is folded into fewer draws, lowered to a graph without branches, tried in a pilot run and emitted as
//! instructions. Threads then take fixed blocks of trials, each with random words of its own, so the counts
//! depend on the seed and on nothing about the machine.

mod compile;
mod count;
mod pilot;
mod run;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::vector::InstructionSet;
use super::vector::column::{Column, WIDTH};
use super::{Histogram, Joint};
use crate::program::passes::Program;
use crate::program::{Cause, Fault, SiteId};
use compile::{Code, Graph, Value};
use count::{Key, Tally};
use pilot::Pilot;
use run::{Machine, Random};

/// The trials that share a stream of random words.
pub const BLOCK: u64 = 8192;

/// A program made ready to simulate.
pub struct Simulator {
    graph: Graph,
    measures: Vec<[Value; 2]>,
    pilot: Pilot,
    keys: Vec<Key>,
    code: Code,
    level: fearless_simd::Level,
}

/// The trials played so far from one stream.
pub struct Run<'a> {
    simulator: &'a Simulator,
    seed: u64,
    stream: u64,
    trials: u64,
    /// Each is made by the thread that first needs it, so that threads write to no cache line in common.
    workers: Vec<Option<Worker>>,
}

/// What one thread plays with and counts into.
#[repr(align(128))]
struct Worker {
    machine: Machine,
    tallies: Vec<Tally>,
    keys: Box<Column>,
}

impl Simulator {
    pub fn new(program: &Program, instructions: InstructionSet) -> Result<Self, Fault> {
        let vectors = instructions.vectors();
        let level = vectors.level();
        let (graph, measures) = compile::lower(&compile::folded(program, vectors));
        let pilot = Pilot::fly(&graph, &measures, level)?;
        let keys = count::plan(&graph, &measures, &pilot.seen);
        let counted: Vec<Value> = keys.iter().flat_map(|key| key.values.clone()).collect();
        let code = compile::emit(&graph, &counted, &pilot.rolls);
        Ok(Self { graph, measures, pilot, keys, code, level })
    }

    /// The instructions in its code, a measure of speed that needs no clock.
    pub fn size(&self) -> usize {
        self.code.instructions.len()
    }

    /// The instructions that so many trials are likely to run.
    pub fn operations(&self, trials: u64) -> u64 {
        self.pilot.operations(trials) + self.size() as u64 * trials.div_ceil(WIDTH as u64)
    }

    /// Runs that differ in seed or stream are independent.
    pub fn start(&self, seed: u64, stream: u64) -> Run<'_> {
        Run { simulator: self, seed, stream, trials: 0, workers: Vec::new() }
    }
}

impl std::fmt::Display for Simulator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.code.fmt(f)
    }
}

impl Run<'_> {
    /// Plays on until there have been `trials` in all, asking `go_on` before each block. Only a run that has
    /// stopped at the end of a block can go on.
    pub fn play_to(&mut self, trials: u64, go_on: &(dyn Fn(u64) -> bool + Sync)) -> Result<(), Fault> {
        let Self { simulator, seed, stream, .. } = *self;
        simulator.pilot.allow(trials)?;
        let blocks = self.trials.div_ceil(BLOCK)..trials.div_ceil(BLOCK);
        let threads = if blocks.end > blocks.start + 1 { rayon::current_num_threads() } else { 1 };
        self.workers.resize_with(threads.max(self.workers.len()), || None);

        let next = AtomicU64::new(blocks.start);
        let work = |worker: &mut Option<Worker>| loop {
            let block = next.fetch_add(1, Ordering::Relaxed);
            if block >= blocks.end {
                return None;
            }
            let trials = block * BLOCK..trials.min((block + 1) * BLOCK);
            if !go_on(trials.end - trials.start) {
                return Some((block, Cause::Stopped.at(SiteId::BUILT_IN)));
            }
            let worker = worker.get_or_insert_with(|| Worker::new(simulator));
            if let Err(fault) = worker.play(simulator, Random::new(seed, stream, block), trials) {
                next.fetch_max(blocks.end, Ordering::Relaxed);
                return Some((block, fault));
            }
        };
        // Blocks are handed out in order and each is finished, so the earliest fault is always among those found.
        let fault = match &mut self.workers[..threads] {
            [only] => work(only),
            several => several.par_iter_mut().with_max_len(1).filter_map(work).min_by_key(|(block, _)| *block),
        };
        self.trials = trials;
        fault.map_or(Ok(()), |(_, fault)| Err(fault))
    }

    /// The counts so far, one joint for each measure.
    pub fn joints(&mut self) -> Result<Vec<Joint>, Fault> {
        let Simulator { graph, measures, keys, .. } = self.simulator;
        let mut histograms = vec![Histogram::default(); measures.len()];
        if let [first, others @ ..] = &mut self.workers.iter_mut().flatten().collect::<Vec<_>>()[..] {
            for (index, (tally, key)) in first.tallies.iter_mut().zip(keys).enumerate() {
                others.iter_mut().for_each(|other| tally.absorb(&mut other.tallies[index]));
                tally.read(key, graph, measures, &mut histograms);
            }
        }
        histograms.into_iter().map(Histogram::finish).collect()
    }
}

impl Worker {
    fn new(simulator: &Simulator) -> Self {
        let tallies = simulator.keys.iter().map(Tally::new).collect();
        Self { machine: Machine::new(&simulator.code), tallies, keys: Column::boxed() }
    }

    fn play(&mut self, simulator: &Simulator, mut random: Random, trials: Range<u64>) -> Result<(), Fault> {
        for first in trials.clone().step_by(WIDTH) {
            self.machine.play(simulator.level, &simulator.code, &mut random)?;
            let (lanes, mut outputs) = ((trials.end - first).min(WIDTH as u64) as usize, &simulator.code.outputs[..]);
            for (tally, key) in self.tallies.iter_mut().zip(&simulator.keys) {
                let own;
                (own, outputs) = outputs.split_at(key.values.len());
                tally.add(simulator.level, key, (&self.machine, own), lanes, &mut self.keys)?;
            }
        }
        Ok(())
    }
}
