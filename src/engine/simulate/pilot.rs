//! A short run before the real one, to see which values and dice turn up and how long the loops are.
//!
//! Its seed is fixed and its trials are not counted. What it misses takes a slower path later, never a wrong one.

use super::code::Code;
use super::emit::{RollsMet, emit};
use super::graph::{Graph, Node, Value};
use super::kernels::{Input, WIDTH};
use super::key::Seen;
use super::machine::{Effort, Machine};
use super::random::Random;
use super::vectors::{InstructionSet, Job, Vectors};
use crate::limits;
use crate::procedure::{Cause, Fault};

const BATCHES: usize = 2;

pub struct Pilot {
    /// By value, for those outside loops that the measures depend on.
    pub seen: Vec<Option<Seen>>,
    pub rolls: RollsMet,
    /// Of its last batch.
    effort: Effort,
}

struct Batch<'a>(&'a mut Machine, &'a Code, &'a mut Random);

impl Job for Batch<'_> {
    type Output = Result<Effort, Fault>;

    #[inline(always)]
    fn run(self, vectors: impl Vectors) -> Self::Output {
        self.0.run(vectors, self.1, self.2)
    }
}

/// Plays one batch of trials.
pub fn play(
    instructions: InstructionSet,
    machine: &mut Machine,
    code: &Code,
    random: &mut Random,
) -> Result<Effort, Fault> {
    instructions.run(Batch(machine, code, random))
}

impl Pilot {
    pub fn fly(graph: &Graph, measures: &[[Value; 2]], instructions: InstructionSet) -> Result<Self, Fault> {
        let needed = graph.needed_for(measures.as_flattened());
        let is_number = |value: &Value| matches!(graph.nodes[value.0], Node::Pure(_) | Node::Row(..) | Node::Part(..));
        let watched: Vec<Value> =
            graph.top().iter().copied().filter(|value| needed[value.0] && is_number(value)).collect();
        let code = emit(graph, &watched, &RollsMet::default());
        let (mut machine, mut random) = (Machine::new(&code), Random::new(0, 0, u64::MAX));
        let mut seen = vec![None; graph.nodes.len()];
        let mut effort = Effort::default();
        for _ in 0..BATCHES {
            effort = play(instructions, &mut machine, &code, &mut random)?;
            for (value, &output) in watched.iter().zip(&code.outputs) {
                let numbers = match machine.output(output) {
                    Input::Column(column) => column,
                    Input::Const(ref number) => &[*number],
                };
                seen[value.0] = numbers.iter().fold(seen[value.0], |seen, &number| Some(Seen::with(seen, number)));
            }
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
