//! Gives waiting states their ways on: a roll's rows, a decision's options, or what the end of a trial is worth.

use super::Explorer;
use crate::engine::best::failure::{Failure, Limit};
use crate::engine::best::graph::{CERTAIN, Graph, Node, Way};
use crate::engine::stations::{BATCH, LaneRun};
use crate::limits;
use crate::procedure::Payoff;
use crate::program::{Choice, Draw, Fault, Var};

/// A row of a table that is less likely than this leads nowhere. All of them come to far less than a tie.
const UNSEEN: f64 = 1e-16;

/// A decision counts as this much of a point spent, so that no tie is settled by putting the end off for ever.
const DITHERING: f64 = 1e-6;

/// The ways that are being gathered at one station, until there are enough lanes to move.
struct Batch<'a> {
    station: usize,
    resume: usize,
    /// The variables that the ways themselves set.
    sets: &'a [Var],
    /// What each way pays besides its gains.
    toll: Payoff,
    /// For each way, the state that it leads from and its rows.
    runs: Vec<LaneRun>,
    /// For each way, where its chances are.
    first_chances: Vec<u32>,
    lanes: usize,
}

impl Batch<'_> {
    fn add(&mut self, state: usize, rows: usize, first_chance: u32) {
        self.runs.push(LaneRun { state: state as u32, lanes: rows as u32 });
        self.first_chances.push(first_chance);
        self.lanes += rows;
    }
}

impl Explorer<'_> {
    fn batch<'v>(&mut self, station: usize, resume: usize, sets: &'v [Var]) -> Batch<'v> {
        sets.iter().for_each(|var| self.solver.lanes.columns[var.index()].clear());
        Batch { station, resume, sets, toll: Payoff::NOTHING, runs: Vec::new(), first_chances: Vec::new(), lanes: 0 }
    }

    /// Moves a batch's lanes on, puts its ways in the graph, and leaves it empty.
    fn flush(&mut self, graph: &mut Graph, batch: &mut Batch) -> Result<(), Failure> {
        if batch.runs.is_empty() {
            return Ok(());
        }
        let plan = &self.piece_of(graph).plan;
        let lanes = &mut self.solver.lanes;
        lanes.load_runs(&graph.stations[batch.station].roster, &batch.runs, batch.sets);
        self.mover.advance(lanes, graph, (plan, batch.resume), self.aims, &mut self.atlas);

        let mut lane = 0;
        for (run, first_chance) in batch.runs.drain(..).zip(batch.first_chances.drain(..)) {
            let chances = &self.atlas.chances[first_chance as usize..][..run.lanes as usize];
            let mut payoff = self.mover.gained(lanes, lane, chances);
            payoff.add(1.0, &batch.toll);
            let payoff = self.mover.position_of(payoff, &mut self.atlas);
            let way = Way { first_target: (graph.targets.len() + lane) as u32, rows: run.lanes, first_chance, payoff };
            graph.add_way(graph.stations[batch.station].nodes[run.state as usize], way);
            lane += run.lanes as usize;
        }
        graph.targets.extend_from_slice(&self.mover.arrivals);
        batch.lanes = 0;
        batch.sets.iter().for_each(|var| lanes.columns[var.index()].clear());
        self.keep_within_limits()
    }

    /// Marks a state as one that can't go on. That is an error only if some play can come to it.
    fn fail_at(&mut self, graph: &mut Graph, station: usize, state: usize, fault: Fault) {
        graph.nodes[graph.stations[station].nodes[state] as usize] = self.atlas.faulty(fault);
    }

    /// Sends on the states that are waiting at a station where nothing is rolled or chosen.
    pub(super) fn pass_on(&mut self, graph: &mut Graph, station: usize, resume: usize) -> Result<(), Failure> {
        let mut batch = self.batch(station, resume, &[]);
        for state in graph.take_waiting(station) {
            batch.add(state, 1, CERTAIN);
            if batch.lanes >= BATCH {
                self.flush(graph, &mut batch)?;
            }
        }
        self.flush(graph, &mut batch)
    }

    pub(super) fn roll(
        &mut self,
        graph: &mut Graph,
        station: usize,
        draw: &Draw,
        resume: usize,
    ) -> Result<(), Failure> {
        let waiting = graph.take_waiting(station);
        let tables = self.solver.tables_of(draw, &graph.stations[station].roster, waiting.clone())?;
        let mut batch = self.batch(station, resume, &draw.into);
        for (state, id) in waiting.zip(tables) {
            let (table, lanes) = match self.solver.table_and_lanes(id) {
                Ok(both) => both,
                Err(fault) => {
                    self.fail_at(graph, station, state, fault);
                    continue;
                }
            };
            let rows = table.chances().partition_point(|&chance| chance >= UNSEEN);
            let first_chance = *self.chances_of.entry(id).or_insert_with(|| {
                self.atlas.chances.extend_from_slice(&table.chances()[..rows]);
                (self.atlas.chances.len() - rows) as u32
            });
            for (column, var) in draw.into.iter().enumerate() {
                lanes.columns[var.index()].extend_from_slice(&table.column(column)[..rows]);
            }
            batch.add(state, rows, first_chance);
            if batch.lanes >= BATCH {
                self.flush(graph, &mut batch)?;
            }
        }
        self.flush(graph, &mut batch)
    }

    pub(super) fn choose(
        &mut self,
        graph: &mut Graph,
        station: usize,
        choice: &Choice,
        resume: usize,
    ) -> Result<(), Failure> {
        let mut batch = self.batch(station, resume, std::slice::from_ref(&choice.into));
        batch.toll.points_spent = DITHERING;
        for state in graph.take_waiting(station) {
            graph.stations[station].roster.load(state, &mut self.values);
            let (lowest, highest) = match (choice.lowest.eval(&self.values), choice.highest.eval(&self.values)) {
                (Ok(lowest), Ok(highest)) => (lowest, highest),
                (Err(fault), _) | (_, Err(fault)) => {
                    self.fail_at(graph, station, state, fault);
                    continue;
                }
            };
            let options = u64::from(highest.abs_diff(lowest)) + 1;
            if options > limits::OPTIONS {
                return Err(Limit::Options { point: choice.point, options }.into());
            }
            self.solver.lanes.columns[choice.into.index()].extend(lowest..=highest);
            (lowest..=highest).for_each(|_| batch.add(state, 1, CERTAIN));
            if batch.lanes >= BATCH {
                self.flush(graph, &mut batch)?;
            }
        }
        self.flush(graph, &mut batch)
    }

    /// Settles the states that have come to the end of their piece.
    pub(super) fn end(&mut self, graph: &mut Graph, station: usize) -> Result<(), Failure> {
        for state in graph.take_waiting(station) {
            let node = graph.stations[station].nodes[state];
            if graph.piece != self.layout.whole() {
                graph.nodes[node as usize] = Node::Exit;
                continue;
            }
            graph.stations[station].roster.load(state, &mut self.values);
            match self.payoff_at_the_end() {
                Ok(payoff) => {
                    let payoff = self.mover.position_of(payoff, &mut self.atlas);
                    let first_target = graph.targets.len() as u32;
                    graph.add_way(node, Way { first_target, rows: 0, first_chance: CERTAIN, payoff });
                }
                Err(fault) => self.fail_at(graph, station, state, fault),
            }
        }
        Ok(())
    }

    fn payoff_at_the_end(&self) -> Result<Payoff, Fault> {
        let mut payoff = Payoff::NOTHING;
        for (account, measure) in self.aims.accounts.iter().zip(&self.layout.program.measures) {
            let divisor = if account.is_quotient { measure.by.eval(&self.values)? } else { 1 };
            payoff.add(f64::from(measure.value.eval(&self.values)?) / f64::from(divisor), &account.each);
        }
        Ok(payoff)
    }
}
