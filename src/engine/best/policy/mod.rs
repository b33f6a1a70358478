//! Best play once it is found: its value, the tables that the engines follow, and the situations that a player meets.

mod lookup;
mod prospects;
mod rate;
mod situations;
mod tables;

pub use situations::{Situation, Situations};

use super::failure::Failure;
use super::graph::Atlas;
use super::layout::Layout;
use super::values::{AIM_TIE, Cycles, Orders, Scoring, Valued, Valuer, Ways};
use crate::engine::best::effort::Effort;
use crate::engine::vector::Vectors;
use crate::procedure::{Aims, Policy};
use crate::program::{Label, Length};
use rate::Rate;

/// A cycle takes about this many sweeps to settle for each round that a trial spends in it on average, or more.
const SWEEPS_PER_USUAL_ROUND: u64 = 16;

/// What is wanted of a search.
#[derive(Clone, Copy, PartialEq)]
pub enum Record {
    /// Only what best play is worth, which is quicker.
    Value,
    Policy,
}

pub struct Best {
    aims: Aims,
    layout: Layout,
    atlas: Atlas,
    orders: Orders,
    scoring: Scoring,
    vectors: Vectors,
    /// Of the graph of the whole.
    valued: Valued,
    /// If the aim is a rate, the best that there is.
    rate: Option<Rate>,
    /// It is there if it was asked for, or if any loop is `doubtful`.
    pub policy: Option<Policy>,
    /// The loops that must have their rounds counted, in a new search, before anything here can be trusted.
    pub unsound: Vec<Label>,
    /// The loops that need the same only if the policy turns out to leave any trials unfinished.
    pub doubtful: Vec<Label>,
}

impl Best {
    pub(super) fn new(
        aims: Aims,
        layout: Layout,
        atlas: Atlas,
        record: Record,
        effort: Effort,
    ) -> Result<Self, Failure> {
        let mut best = Self {
            orders: Orders::new(&atlas),
            scoring: Scoring::Aim { better: aims.better, rate: 0.0 },
            vectors: effort.vectors,
            valued: Valued::default(),
            rate: None,
            policy: None,
            unsound: Vec::new(),
            doubtful: Vec::new(),
            aims,
            layout,
            atlas,
        };
        match best.find(record, effort) {
            Ok(()) => Ok(best),
            Err(failure) => Err(best.atlas.explain(failure)),
        }
    }

    fn find(&mut self, record: Record, effort: Effort) -> Result<(), Failure> {
        if self.aims.is_rate {
            let rate = Rate::best(&self.atlas, &self.orders, self.aims.better, effort)?;
            self.scoring = rate.scoring(self.aims.better);
            self.rate = Some(rate);
        }
        self.work_out(record, effort)?;
        if record == Record::Value && self.unsound.is_empty() && !self.doubtful.is_empty() {
            self.work_out(Record::Policy, effort)?;
        }
        Ok(())
    }

    fn work_out(&mut self, record: Record, effort: Effort) -> Result<(), Failure> {
        let mut valuer = Valuer::new(&self.atlas, &self.orders, self.scoring, effort);
        valuer.ways = (record == Record::Policy).then(|| Ways::new(&self.layout));
        self.valued = valuer.value(self.atlas.whole())?;
        let Valuer { ways, cycles, .. } = valuer;
        if let Some(ways) = ways {
            self.policy = Some(tables::policy(&self.aims, &self.layout, &self.atlas, &ways.repertoires)?);
        }
        self.review_loops(&cycles);
        Ok(())
    }

    /// Lists the loops whose limit on rounds matters, or may.
    fn review_loops(&mut self, cycles: &Cycles) {
        self.unsound.clear();
        self.doubtful.clear();
        for graph in &self.atlas.graphs {
            for (&(station, length, limit), circuit) in
                self.layout.pieces[graph.piece].loops.iter().zip(&graph.circuits)
            {
                let Length::Open(label) = length else { continue };
                // No trial starts more rounds than there are levels at which one starts, but for going round a cycle.
                let depths = &self.orders.of(graph).depths;
                let levels: foldhash::HashSet<u32> =
                    graph.stations[station].nodes.iter().map(|&node| depths[node as usize]).collect();
                let sweeps = cycles.sweeps.get(&(graph.piece, station)).map_or(0, |&sweeps| u64::from(sweeps));
                let longest_play = levels.len() as u64 * (1 + sweeps / SWEEPS_PER_USUAL_ROUND) + sweeps;
                if cycles.unsound.contains(&(graph.piece, station)) && !self.unsound.contains(&label) {
                    self.unsound.push(label);
                }
                if (circuit.runs_out_of_rounds || longest_play > limit.into()) && !self.doubtful.contains(&label) {
                    self.doubtful.push(label);
                }
            }
        }
    }

    /// The answer to the aim. A rate whose bottom is 0 is infinite, or not a number.
    pub fn value(&self) -> f64 {
        if let Some(rate) = self.rate {
            return rate.ratio();
        }
        let value = self.aims.better.sign() * self.valued.merits[self.atlas.whole().start() as usize].aim;
        // A certainty that has been round a cycle comes out a hair from 1.
        if (value.abs() - 1.0).abs() < AIM_TIE { value.signum() } else { value + 0.0 }
    }

    /// Whether the aim is a rate whose bottom best play doesn't keep above 0.
    pub fn has_no_rate(&self) -> bool {
        self.rate.is_some_and(|rate| !rate.is_defined())
    }

    /// Something that works values out again, as they were found. It has passed all limits once already.
    fn valuer(&self) -> Valuer<'_> {
        Valuer::new(&self.atlas, &self.orders, self.scoring, Effort { vectors: self.vectors, go_on: &|| true })
    }
}

/// Every graph, with a line for each state and where it leads.
impl std::fmt::Display for Best {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.atlas.fmt(f)
    }
}
