//! The rounds of a loop, in which the trials that are still going are packed into fewer lanes.

use crate::engine::simulate::compile::{Register, Round};
use crate::engine::vector::column::{Bits, CHUNK, Column, Marks, WIDTH, with_lanes};
use crate::engine::vector::kernels;
use crate::program::SiteId;

/// What moving one number to another lane costs, in operations on one lane.
const MOVE_COST: usize = 22;

/// A loop that is being run.
pub struct Running {
    /// The lanes in use around the loop.
    pub outer_lanes: usize,
    /// How many lanes hold trials, once they have been packed.
    packed: Option<usize>,
    pub round: u32,
    /// The work spent on finished lanes since they were last packed.
    waste: usize,
    pub site: SiteId,
}

impl Running {
    pub fn new(outer_lanes: usize, site: SiteId) -> Self {
        Self { outer_lanes, packed: None, round: 0, waste: 0, site }
    }

    /// Gives the lanes for the next round. They are packed together once the work wasted on finished ones has come to
    /// what packing costs, so that every trial is played to its end and the long ones cost little.
    #[inline(always)]
    pub fn next(
        &mut self,
        (round, length): (&Round, usize),
        (running, lanes): (&Marks, usize),
        columns: &mut [Box<Column>],
        spare: [&mut Column; 2],
    ) -> usize {
        let count = running.count;
        let narrowed = count.next_multiple_of(CHUNK);
        self.round += 1;
        self.waste += (lanes - narrowed) * length;
        let moves = count * (round.carried.len() + 1) + self.packed.unwrap_or(0) * round.results.len();
        if narrowed == lanes || self.waste < moves * MOVE_COST || self.round >= round.rounds {
            return lanes;
        }
        let [list, result] = spare;
        running.list(list);
        // The last chunk is filled up with copies of a finished lane, which stay finished.
        let finished = columns[round.running].first::<i8>(lanes).iter().position(|&flag| flag == 0);
        list.first_mut(narrowed)[count..].fill(finished.unwrap_or(0) as i16);
        self.pack(round, list.first(narrowed), columns, result);
        (self.packed, self.waste) = (Some(count), 0);
        narrowed
    }

    fn pack(&self, round: &Round, kept: &[i16], columns: &mut [Box<Column>], result: &mut Column) {
        self.hand_back(round, columns);
        let mut keep = |columns: &mut [Box<Column>], from: Register, to: Register, bits: Bits| {
            with_lanes!(bits, T => {
                kernels::gather::<T, _, T>(columns[from].first(WIDTH), kept, result.first_mut(kept.len()));
                columns[to].first_mut::<T>(kept.len()).copy_from_slice(result.first(kept.len()));
            })
        };
        for &(carried, bits) in &round.carried {
            // Before the first packing, handing back a result swaps its column away.
            let moved = round.results.iter().find(|([from, _], _)| self.packed.is_none() && *from == carried);
            keep(columns, moved.map_or(carried, |([_, to], _)| *to), carried, bits);
        }
        match self.packed {
            Some(_) => keep(columns, round.home, round.home, Bits::Sixteen),
            None => columns[round.home].first_mut(kept.len()).copy_from_slice(kept),
        }
    }

    /// Copies a loop's results to the lanes that its trials came from.
    pub fn hand_back(&self, round: &Round, columns: &mut [Box<Column>]) {
        for &([from, to], bits) in &round.results {
            let Some(count) = self.packed else {
                columns.swap(from, to);
                continue;
            };
            let Ok([home, from, to]) = columns.get_disjoint_mut([round.home, from, to]) else { continue };
            with_lanes!(bits, T => {
                let to = to.first_mut::<T>(WIDTH);
                for (&lane, &number) in home.first::<i16>(WIDTH)[..count].iter().zip(from.first::<T>(WIDTH)) {
                    to[lane as usize % WIDTH] = number;
                }
            });
        }
    }
}
