//! Works out what each state is worth under best play, from the end of a graph back to its start.
//!
//! A state's value follows from those of the states that it leads to. A context's values come from going through the
//! graph that it calls, with each exit worth what follows it in that context. Eight contexts go through side by side.

mod cycles;
mod levels;
mod merit;
mod order;
mod recall;
mod ways;

pub use cycles::Cycles;
pub use merit::{AIM_TIE, Merit, Scoring, Target};
pub use order::{Batch, Orders};
pub use ways::{Repertoire, Ways};

use super::failure::{Failure, Limit};
use super::graph::{Atlas, Context, Graph, NO_PAYOFF, NOWHERE, Node, NodeId, Way};
use crate::engine::best::effort::Effort;
use crate::limits;
use merit::{Eight, Number};
use recall::{Cue, Memory, Recall};

/// What coming to the target of [`Scoring::Reaching`] is worth. It is large so that a tiny chance of it is no tie.
const REACHED: f64 = 1e12;

/// With fewer contexts than this, going through a graph once for each is quicker than going through it eight wide.
const WORTH_EIGHT_LANES: usize = 3;

/// The values of one graph, in so many contexts side by side.
#[derive(Default)]
pub struct Valued<N = f64> {
    /// By node.
    pub merits: Vec<Merit<N>>,
    /// By node and then by lane, the first of the best options.
    pub chosen: Vec<u32>,
    /// By context and then by lane, the way in which it is played, if ways are being kept.
    inner_ways: Vec<u32>,
}

/// Sets of values that are done with. A graph is gone through thousands of times, and needs a new set each time.
#[derive(Default)]
struct Spares {
    single: Vec<Valued>,
    eight_wide: Vec<Valued<Eight>>,
}

/// A number of lanes that values are worked out in.
trait Width: Number {
    fn spares(spares: &mut Spares) -> &mut Vec<Valued<Self>>;
}

impl Width for f64 {
    fn spares(spares: &mut Spares) -> &mut Vec<Valued> {
        &mut spares.single
    }
}

impl Width for Eight {
    fn spares(spares: &mut Spares) -> &mut Vec<Valued<Self>> {
        &mut spares.eight_wide
    }
}

/// One context, in one lane of the graph that holds it.
struct Job {
    context: usize,
    lane: usize,
    /// What its values are to be remembered by, if they are.
    cue: Option<Cue>,
}

pub struct Valuer<'a> {
    atlas: &'a Atlas,
    orders: &'a Orders,
    scoring: Scoring,
    effort: Effort<'a>,
    /// The merit of each of the atlas's payoffs.
    gains: Vec<Merit>,
    /// The graph that was asked about.
    outermost: usize,
    /// Where the ways of playing are kept, if they are wanted. None is kept while a cycle is still settling.
    pub ways: Option<Ways<'a>>,
    pub cycles: Cycles,
    spares: Spares,
    recall: Recall,
    /// The ways that have been gone through, to hold against the limit. Eight lanes count as much as two single ones.
    work: u64,
}

/// The greatest chance that any play has of coming to the target, from any entry of a graph.
pub fn chance_of_reaching(target: Target, atlas: &Atlas, graph: &Graph, effort: Effort) -> Result<f64, Failure> {
    let orders = Orders::new(atlas);
    let mut valuer = Valuer::new(atlas, &orders, Scoring::Reaching(target), effort);
    let valued = valuer.value(graph)?;
    if valuer.cycles.has_unsettled() {
        return Ok(1.0);
    }
    let entries = graph.stations[graph.entry].nodes.iter();
    Ok(entries.map(|&entry| valued.merits[entry as usize].aim / REACHED).fold(0.0, f64::max))
}

impl<'a> Valuer<'a> {
    pub fn new(atlas: &'a Atlas, orders: &'a Orders, scoring: Scoring, effort: Effort<'a>) -> Self {
        Self {
            atlas,
            orders,
            scoring,
            effort,
            gains: atlas.payoffs.iter().map(|payoff| scoring.merit(payoff)).collect(),
            outermost: 0,
            ways: None,
            cycles: Cycles::default(),
            spares: Spares::default(),
            recall: Recall::default(),
            work: 0,
        }
    }

    /// The values of a graph whose exits, if it has any, are worth nothing. The way that it is played is kept last.
    pub fn value(&mut self, graph: &Graph) -> Result<Valued, Failure> {
        self.outermost = graph.id;
        let mut valued = self.room_for(graph);
        self.work_back(graph, &mut valued)?;
        if let Some(ways) = &mut self.ways {
            ways.keep(graph, &valued.chosen, &valued.inner_ways, 1, 0)?;
        }
        Ok(valued)
    }

    /// The values of the graph that a context calls, given those of the graph that holds the context.
    pub fn value_within(&mut self, context: &Context, outer: &Valued) -> Result<Valued, Failure> {
        let inner = &self.atlas.graphs[context.graph];
        let mut valued = self.room_for(inner);
        self.set_exits(context, outer, 0, &mut valued, 0);
        self.work_back(inner, &mut valued).map(|()| valued)
    }

    /// Takes back values that are no longer wanted.
    pub fn put_away(&mut self, valued: Valued) {
        self.spares.single.push(valued);
    }

    fn room_for<N: Width>(&mut self, graph: &Graph) -> Valued<N> {
        let mut valued = N::spares(&mut self.spares).pop().unwrap_or_default();
        // What is left in it from another graph is set before it is read.
        let at_least = |length: usize, wanted: usize| length.max(wanted);
        valued.merits.resize(at_least(valued.merits.len(), graph.len()), Merit::default());
        valued.chosen.resize(at_least(valued.chosen.len(), graph.len() * N::LANES), 0);
        valued.inner_ways.resize(at_least(valued.inner_ways.len(), graph.contexts.len() * N::LANES), 0);
        valued
    }

    /// The merit of taking a way, and of playing best from there.
    #[inline(always)]
    pub fn merit_of<N: Number>(&self, graph: &Graph, way: &Way, merits: &[Merit<N>]) -> Merit<N> {
        let mut sum = Merit::everywhere(self.gains[way.payoff as usize]);
        for (&target, &chance) in graph.targets_of(way).iter().zip(self.atlas.chances_of(way)) {
            sum.add(chance, &merits[target as usize]);
        }
        sum
    }

    fn merit_of_leaf(&self, graph: &Graph, leaf: Node) -> Merit {
        let is_target = match (self.scoring, leaf) {
            (Scoring::Reaching(Target::Waiting), Node::Waiting) => graph.id == self.outermost,
            (Scoring::Reaching(Target::Fault(wanted)), Node::Fault(fault)) => wanted == fault,
            (Scoring::Reaching(_), _) => false,
            (_, Node::OutOfRounds) => return cycles::OUT_OF_ROUNDS,
            _ => false,
        };
        Merit { aim: if is_target { REACHED } else { 0.0 }, ..Merit::default() }
    }

    /// Sets the value of every node, given those of the exits.
    fn work_back<N: Width>(&mut self, graph: &Graph, valued: &mut Valued<N>) -> Result<(), Failure> {
        let order = self.orders.of(graph);
        for &leaf in &order.leaves {
            valued.merits[leaf as usize] = Merit::everywhere(self.merit_of_leaf(graph, graph.node(leaf)));
            valued.chosen[leaf as usize * N::LANES..][..N::LANES].fill(0);
        }
        for stage in &order.stages {
            match &stage.cycle {
                Some(members) => self.settle(graph, &stage.batches, members, valued)?,
                None => self.sweep(graph, &stage.batches, valued)?,
            }
        }
        self.cycles.note_first_rounds(graph, valued);
        self.spend::<N>(graph.targets.len() + graph.len())
    }

    fn spend<N: Width>(&mut self, ways: usize) -> Result<(), Failure> {
        self.work += (ways * N::LANES.min(2)) as u64;
        if self.work > limits::PLAY_WORK {
            return Err(Limit::Work.into());
        }
        self.effort.unless_stopped()
    }

    fn sweep<N: Width>(&mut self, graph: &Graph, batches: &[Batch], valued: &mut Valued<N>) -> Result<(), Failure> {
        for batch in batches {
            match batch {
                Batch::Nodes(nodes) => self.effort.vectors.run(
                    #[inline(always)]
                    || self.take_best_ways(graph, nodes, valued),
                ),
                Batch::Contexts(inner, contexts) => self.play_contexts(graph, *inner, contexts, valued)?,
            }
        }
        Ok(())
    }

    /// Nearly all the time of a large search is spent here.
    #[inline(always)]
    fn take_best_ways<N: Number>(&self, graph: &Graph, nodes: &[NodeId], valued: &mut Valued<N>) {
        for &node in nodes {
            let Some((first, others)) = graph.ways(node).split_first() else { continue };
            let mut best = self.merit_of(graph, first, &valued.merits);
            if !others.is_empty() {
                let chosen = &mut valued.chosen[node as usize * N::LANES..][..N::LANES];
                chosen.fill(0);
                for (option, way) in (1..).zip(others) {
                    best.keep_better(&self.merit_of(graph, way, &valued.merits), option, chosen);
                }
            }
            valued.merits[node as usize] = best;
        }
    }

    fn play_contexts<N: Width>(
        &mut self,
        graph: &Graph,
        inner: usize,
        contexts: &[u32],
        valued: &mut Valued<N>,
    ) -> Result<(), Failure> {
        let inner = &self.atlas.graphs[inner];
        let mut jobs = Vec::new();
        for &context in contexts {
            for lane in 0..N::LANES {
                let cue = Cue::of(inner, self.exit_merits(&graph.contexts[context as usize], valued, lane));
                let job = Job { context: context as usize, lane, cue };
                if !self.play_from_memory(graph, inner, &job, valued) {
                    jobs.push(job);
                }
                if jobs.len() == Eight::LANES {
                    self.play_side_by_side::<N, Eight>(graph, inner, std::mem::take(&mut jobs), valued)?;
                }
            }
        }
        if jobs.len() >= WORTH_EIGHT_LANES {
            return self.play_side_by_side::<N, Eight>(graph, inner, jobs, valued);
        }
        jobs.into_iter().try_for_each(|job| self.play_side_by_side::<N, f64>(graph, inner, vec![job], valued))
    }

    /// Gives a job's callers the values that were found before for the same exits, and says whether there were any.
    fn play_from_memory<N: Width>(&self, graph: &Graph, inner: &Graph, job: &Job, outer: &mut Valued<N>) -> bool {
        let is_enough = |memory: &&Memory| self.ways.is_none() || memory.way.is_some();
        let Some(memory) = job.cue.as_ref().and_then(|cue| self.recall.find(cue)).filter(is_enough) else {
            return false;
        };
        let merit_at = |entry: NodeId| memory.entries[inner.homes[entry as usize].state as usize];
        outer.take_from_inner(graph, job, merit_at, memory.way);
        true
    }

    /// Goes through the inner graph with a job in each lane, and gives each job's callers their values.
    fn play_side_by_side<N: Width, M: Width>(
        &mut self,
        graph: &Graph,
        inner: &Graph,
        jobs: Vec<Job>,
        outer: &mut Valued<N>,
    ) -> Result<(), Failure> {
        let mut valued = self.room_for::<M>(inner);
        for lane in 0..M::LANES {
            // A spare lane repeats the last job, so that it settles when the others do.
            let job = &jobs[lane.min(jobs.len() - 1)];
            self.set_exits(&graph.contexts[job.context], outer, job.lane, &mut valued, lane);
        }
        self.work_back(inner, &mut valued)?;
        for (lane, job) in jobs.into_iter().enumerate() {
            let keep = |ways: &mut Ways| ways.keep(inner, &valued.chosen, &valued.inner_ways, M::LANES, lane);
            let way = self.ways.as_mut().map(keep).transpose()?;
            let merit_at = |entry: NodeId| valued.merits[entry as usize].lane(lane);
            outer.take_from_inner(graph, &job, merit_at, way);
            if let Some(cue) = job.cue {
                let entries = inner.stations[inner.entry].nodes.iter().copied().map(merit_at).collect();
                self.recall.keep(cue, Memory { entries, way });
            }
        }
        M::spares(&mut self.spares).push(valued);
        Ok(())
    }

    /// Makes each exit of the graph that a context calls worth what follows it there.
    fn set_exits<N: Number, M: Number>(
        &self,
        context: &Context,
        outer: &Valued<N>,
        outer_lane: usize,
        inner: &mut Valued<M>,
        inner_lane: usize,
    ) {
        let exits = self.atlas.graphs[context.graph].exits();
        for (node, merit) in exits.zip(self.exit_merits(context, outer, outer_lane)) {
            inner.merits[node as usize].set_lane(inner_lane, merit);
        }
    }

    /// What follows each exit of the graph that a context calls.
    fn exit_merits<N: Number>(&self, context: &Context, outer: &Valued<N>, lane: usize) -> impl Iterator<Item = Merit> {
        self.atlas.graphs[context.graph].exits().enumerate().map(move |(exit, _)| {
            let onward = context.returns.get(exit).copied().unwrap_or(NOWHERE);
            let mut merit = self.gains[context.payoffs.get(exit).copied().unwrap_or(NO_PAYOFF) as usize];
            merit.add(1.0, &outer.merits[onward as usize].lane(lane));
            merit
        })
    }
}

impl<N: Number> Valued<N> {
    /// Gives each caller of a job's context the merit of its entry, and notes the way in which the context is played.
    fn take_from_inner(&mut self, graph: &Graph, job: &Job, merit_at: impl Fn(NodeId) -> Merit, way: Option<u32>) {
        for &caller in &graph.contexts[job.context].callers {
            if let Node::Call { entry, .. } = graph.node(caller) {
                self.merits[caller as usize].set_lane(job.lane, merit_at(entry));
            }
        }
        if let Some(way) = way {
            self.inner_ways[job.context * N::LANES + job.lane] = way;
        }
    }
}
