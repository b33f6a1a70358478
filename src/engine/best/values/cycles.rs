//! Settles the values of states that lead back to each other, and notes where a loop's limit on rounds may matter.
//!
//! Best play is the best among the plays that finish. Running out of rounds is no part of any game, so it must never
//! look like a way to dodge a cost. A cycle's values therefore start far below any real one, and rise: after so many
//! sweeps they are those of the best play that is out of the cycle within so many rounds.
//!
//! That is right as long as good play is over long before the limit. Where it may not be, the loop is reported, and the
//! search is made again with its rounds counted.

use std::collections::{BTreeMap, BTreeSet};

use super::merit::{Merit, Number, Scoring};
use super::order::Batch;
use super::{Valued, Valuer, Width};
use crate::engine::best::failure::Failure;
use crate::engine::best::graph::{Graph, NodeId};
use crate::limits;

/// It is below any sum of the numbers that a procedure can hold.
const NEVER_FINISHING: f64 = -1e12;

/// What a state is worth from which the loop can only run out of rounds. Its `thrift` is so low that even a negligible
/// chance of coming to it shows in an earlier state, as a `thrift` below [`TAINTED`].
pub const OUT_OF_ROUNDS: Merit = Merit { thrift: -1e36, ..Merit::all(NEVER_FINISHING) };
const TAINTED: f64 = -1e11;

/// A cycle has settled once a sweep moves no value by more than this share of it, or of [`SMALL`] if that is more.
const SETTLED: f64 = 4e-15;
const SMALL: f64 = 1e-3;

/// A cycle that takes more sweeps than this, or more ways than that in all its sweeps, is left unsettled.
const MOST_SWEEPS: u32 = 2 * limits::LOOP_ROUNDS;
const MOST_WAYS_SWEPT: usize = 10 * limits::PLAY_TRANSITIONS;

/// A loop, as its piece and the station at which its rounds start.
pub type LoopPlace = (usize, usize);

/// What has been learned of the loops while their values were worked out.
#[derive(Default)]
pub struct Cycles {
    /// The most sweeps that any cycle of each loop took.
    pub sweeps: BTreeMap<LoopPlace, u32>,
    /// The loops whose values can't be trusted until their rounds are counted.
    pub unsound: BTreeSet<LoopPlace>,
    /// The loops that have states from which they never end.
    endless: BTreeSet<LoopPlace>,
}

impl Cycles {
    pub fn has_unsettled(&self) -> bool {
        !self.unsound.is_empty()
    }

    /// Notes each loop that may run out of rounds from its very start, however it is played.
    pub(super) fn note_first_rounds<N: Number>(&mut self, graph: &Graph, valued: &Valued<N>) {
        for circuit in &graph.circuits {
            let Some(&first) = circuit.first_rounds.first() else { continue };
            let place = (graph.piece, graph.homes[first as usize].station as usize);
            let is_tainted =
                |node: &NodeId| valued.merits[*node as usize].thrift.lanes().iter().any(|&low| low < TAINTED);
            let can_run_out = circuit.runs_out_of_rounds || self.endless.contains(&place);
            if can_run_out && circuit.first_rounds.iter().any(is_tainted) {
                self.unsound.insert(place);
            }
        }
    }
}

fn has_moved<N: Number>(old: &N, new: &N) -> bool {
    let moves = |(old, new): (&f64, &f64)| (new - old).abs() > SETTLED * new.abs().max(SMALL);
    old.lanes().iter().zip(new.lanes()).any(moves)
}

impl Valuer<'_> {
    /// Sweeps a cycle until its values stop moving.
    pub(super) fn settle<N: Width>(
        &mut self,
        graph: &Graph,
        batches: &[Batch],
        members: &[NodeId],
        valued: &mut Valued<N>,
    ) -> Result<(), Failure> {
        let is_for_an_aim = !matches!(self.scoring, Scoring::Reaching(_));
        let start = Merit::everywhere(Merit::all(if is_for_an_aim { NEVER_FINISHING } else { 0.0 }));
        members.iter().for_each(|&node| valued.merits[node as usize] = start);
        // The last member is where a round of the outermost loop starts.
        let place = (graph.piece, graph.homes[members[members.len() - 1] as usize].station as usize);
        let ways_in_a_sweep: usize = members.iter().map(|&node| graph.successors(node).len()).sum();
        let most_sweeps = MOST_SWEEPS.min((MOST_WAYS_SWEPT / ways_in_a_sweep) as u32);

        let ways = self.ways.take();
        let mut before = vec![start; members.len()];
        let mut sweeps = 0;
        loop {
            self.sweep(graph, batches, valued)?;
            self.spend::<N>(ways_in_a_sweep)?;
            sweeps += 1;
            let mut aim_has_moved = false;
            let mut ties_have_moved = false;
            for (old, &node) in before.iter_mut().zip(members) {
                let new = &valued.merits[node as usize];
                aim_has_moved |= has_moved(&old.aim, &new.aim);
                ties_have_moved |= has_moved(&old.safety, &new.safety)
                    || has_moved(&old.speed, &new.speed)
                    || has_moved(&old.thrift, &new.thrift);
                *old = *new;
            }
            if aim_has_moved && sweeps >= most_sweeps {
                self.cycles.unsound.insert(place);
            }
            if !aim_has_moved && !ties_have_moved || sweeps >= most_sweeps {
                break;
            }
        }
        let most = self.cycles.sweeps.entry(place).or_default();
        *most = sweeps.max(*most);

        self.ways = ways;
        if self.ways.is_some() && batches.iter().any(|batch| matches!(batch, Batch::Contexts(..))) {
            self.sweep(graph, batches, valued)?;
        }
        self.mark_the_endless(place, members, valued);
        Ok(())
    }

    /// A state whose value has never risen has no way out.
    fn mark_the_endless<N: Number>(&mut self, place: LoopPlace, members: &[NodeId], valued: &mut Valued<N>) {
        for &node in members {
            let merit = &mut valued.merits[node as usize];
            for lane in 0..N::LANES {
                if merit.lane(lane).aim <= NEVER_FINISHING / 2.0 {
                    merit.set_lane(lane, OUT_OF_ROUNDS);
                    self.cycles.endless.insert(place);
                }
            }
        }
    }
}
