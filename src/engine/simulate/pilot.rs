//! A short run before the real one, to see which values and dice turn up and how long the loops are.
//!
//! Its seed is fixed and its trials are not counted. What it misses takes a slower path later, never a wrong one.

use fearless_simd::Level;

use super::compile::{Graph, Node, RollsMet, Value, emit};
use super::run::{Effort, Machine, Random};
use crate::engine::vector::column::WIDTH;
use crate::engine::vector::key::Seen;
use crate::limits;
use crate::program::{Cause, Fault};

pub struct Pilot {
    /// By value, for those outside loops that the measures depend on.
    pub seen: Vec<Option<Seen>>,
    pub rolls: RollsMet,
    effort: Effort,
}

impl Pilot {
    pub fn fly(graph: &Graph, measures: &[[Value; 2]], level: Level) -> Result<Self, Fault> {
        let needed = graph.needed_for(measures.as_flattened());
        let is_number = |value: &Value| matches!(graph.nodes[value.0], Node::Pure(_) | Node::Row(..) | Node::Part(..));
        let watched: Vec<Value> =
            graph.top().iter().copied().filter(|value| needed[value.0] && is_number(value)).collect();
        let code = emit(graph, &watched, &RollsMet::default());
        let (mut machine, mut random) = (Machine::new(&code), Random::new(0, 0, u64::MAX));
        let mut seen = vec![None; graph.nodes.len()];
        let effort = machine.play(level, &code, &mut random)?;
        for (value, &output) in watched.iter().zip(&code.outputs) {
            let lanes = if graph.constant(*value).is_some() { 1 } else { WIDTH };
            seen[value.0] = Seen::of((0..lanes).map(|lane| machine.number(output, lane)));
        }
        let rolls = machine.spares.into_iter().map(|(roll, spares)| (roll, spares.into_keys().collect())).collect();
        Ok(Self { seen, rolls, effort })
    }

    /// The loop operations that so many trials are likely to take.
    pub fn operations(&self, trials: u64) -> u64 {
        self.effort.operations * trials.div_ceil(WIDTH as u64)
    }

    /// Refuses a run whose loops would take many minutes.
    pub fn allow(&self, trials: u64) -> Result<(), Fault> {
        let (unfinished, site) = self.effort.unfinished;
        if unfinished * trials.div_ceil(WIDTH as u64) > limits::UNFINISHED_ROUNDS / u64::from(limits::LOOP_ROUNDS) {
            return Err(Cause::Endless.at(site));
        }
        if self.operations(trials) > limits::RUN_OPERATIONS {
            let most = limits::RUN_OPERATIONS / self.effort.operations * WIDTH as u64;
            return Err(Cause::TooSlow(10u64.pow(most.ilog10())).at(self.effort.last_loop));
        }
        Ok(())
    }
}
