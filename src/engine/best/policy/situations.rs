//! Follows best play forwards, to list the situations in which a player decides and how often each comes up.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::Best;
use crate::engine::best::graph::{Context, Graph, NOWHERE, Node, NodeId};
use crate::engine::best::layout::Piece;
use crate::engine::best::values::{Batch, Merit, Valued, Valuer};
use crate::limits;
use crate::program::{Choice, Var};

/// Situations that come up less often than this are left out.
const RAREST: f64 = 1e-12;

/// Past this many situations, the rarest are left out: each time, those that are up to ten times less rare.
const MOST_SITUATIONS: usize = 300_000;

/// One state in which a decision is made.
pub struct Situation {
    /// The values of its decision's variables.
    pub state: Vec<i32>,
    /// How often a trial comes to it, on average.
    pub visits: f64,
    /// Of each option, from the lowest.
    pub merits: Vec<Merit>,
    pub best: usize,
}

/// All the situations of one decision.
pub struct Situations<'a> {
    pub choice: &'a Choice,
    /// The variables that it may depend on.
    pub vars: Vec<Var>,
    pub met: Vec<Situation>,
}

/// The situations of one decision that have been met so far, by the values of its variables.
struct Met {
    vars: Vec<Var>,
    situations: IndexMap<Vec<i32>, Situation, RandomState>,
}

struct Follower<'a> {
    best: &'a Best,
    valuer: Valuer<'a>,
    straying: f64,
    rarest: f64,
    /// By piece and then by decision.
    met: Vec<Vec<Met>>,
    count: usize,
}

impl Best {
    /// Each decision that matters, in the order written, with the situations that a player comes to who picks at random
    /// in this share of their decisions.
    pub fn situations(&self, straying: f64) -> Vec<Situations<'_>> {
        let mut met: Vec<_> = self.layout.pieces.iter().map(|_| Vec::new()).collect();
        self.each_decisions_vars(self.layout.whole(), &[], &mut |piece, vars| {
            met[piece].push(Met { vars, situations: IndexMap::default() })
        });
        let mut follower = Follower { best: self, valuer: self.valuer(), straying, rarest: RAREST, met, count: 0 };
        let whole = self.atlas.whole();
        let mut arriving = vec![0.0; whole.len()];
        arriving[whole.start() as usize] = 1.0;
        follower.follow(whole, &self.valued, &mut arriving, &vec![0; self.layout.program.variables]);

        let mut all = Vec::new();
        for (piece, decisions) in self.layout.pieces.iter().zip(follower.met) {
            for ((_, choice), Met { vars, situations }) in piece.choices.iter().zip(decisions) {
                all.push(Situations { choice, vars, met: situations.into_values().collect() });
            }
        }
        all.sort_by_key(|situations| situations.choice.point);
        all
    }

    /// Gives the variables of each decision in a piece and below it: those of its station and of the contexts around.
    fn each_decisions_vars(&self, piece: usize, outside: &[Var], see: &mut dyn FnMut(usize, Vec<Var>)) {
        let Piece { plan, choices, calls, .. } = &self.layout.pieces[piece];
        let known_at = |station: usize, but: &[Var]| {
            let own = plan.stations[station].iter().filter(|var| !but.contains(var) && !outside.contains(var));
            own.chain(outside).copied().filter(|&var| self.aims.is_the_procedures(var)).collect::<Vec<Var>>()
        };
        choices.iter().for_each(|(station, _)| see(piece, known_at(*station, &[])));
        calls.iter().for_each(|call| self.each_decisions_vars(call.piece, &known_at(call.station, &call.entry), see));
    }
}

impl Follower<'_> {
    /// Moves all that is arriving at a graph's nodes on to its exits. `outside` holds the variables of its contexts.
    fn follow(&mut self, graph: &Graph, valued: &Valued, arriving: &mut [f64], outside: &[i32]) {
        let mut visits = vec![0.0; graph.len()];
        for stage in self.best.orders.of(graph).stages.iter().rev() {
            for _ in 0..limits::LOOP_ROUNDS {
                for batch in stage.batches.iter().rev() {
                    match batch {
                        Batch::Nodes(nodes) => {
                            for &node in nodes.iter().rev() {
                                visits[node as usize] += self.move_on(graph, node, valued, arriving);
                            }
                        }
                        Batch::Contexts(_, contexts) => {
                            for &context in contexts {
                                self.play(graph, &graph.contexts[context as usize], valued, arriving, outside);
                            }
                        }
                    }
                }
                let still_going: f64 = stage.cycle.iter().flatten().map(|&node| arriving[node as usize]).sum();
                if still_going < RAREST {
                    break;
                }
            }
        }
        self.note(graph, valued, &visits, outside);
    }

    /// Shares what has arrived at a node among those that it leads to, and says how much that was.
    fn move_on(&self, graph: &Graph, node: NodeId, valued: &Valued, arriving: &mut [f64]) -> f64 {
        let weight = std::mem::take(&mut arriving[node as usize]);
        let ways = if weight > 0.0 { graph.ways(node) } else { &[] };
        for (option, way) in (0..).zip(ways) {
            let is_best = ways.len() == 1 || option == valued.chosen[node as usize];
            let share = self.straying / ways.len() as f64 + if is_best { 1.0 - self.straying } else { 0.0 };
            for (&next, chance) in graph.targets_of(way).iter().zip(self.best.atlas.chances_of(way)) {
                arriving[next as usize] += weight * share * chance;
            }
        }
        weight
    }

    fn play(&mut self, graph: &Graph, context: &Context, valued: &Valued, arriving: &mut [f64], outside: &[i32]) {
        let weights: Vec<f64> =
            context.callers.iter().map(|&node| std::mem::take(&mut arriving[node as usize])).collect();
        if weights.iter().sum::<f64>() <= self.rarest {
            return;
        }
        let Ok(inner_values) = self.valuer.value_within(context, valued) else { return };
        let inner = &self.best.atlas.graphs[context.graph];
        let mut inside = vec![0.0; inner.len()];
        for (&caller, weight) in context.callers.iter().zip(weights) {
            if let Node::Call { entry, .. } = graph.node(caller) {
                inside[entry as usize] += weight;
            }
        }
        self.follow(inner, &inner_values, &mut inside, &self.values_at(graph, context.node, outside));
        self.valuer.put_away(inner_values);
        for (exit, &next) in inner.exits().zip(&context.returns).filter(|(_, next)| **next != NOWHERE) {
            arriving[next as usize] += inside[exit as usize];
        }
    }

    /// The procedure's own variables at a node.
    fn values_at(&self, graph: &Graph, node: NodeId, outside: &[i32]) -> Vec<i32> {
        let pieces = &self.best.layout.pieces;
        let counters = &pieces[graph.piece].counters;
        let mut values = outside.to_vec();
        counters.iter().for_each(|counter| values[counter.index()] = 0);
        graph.load(node, &mut values);
        // A round's graph holds only what it has added to its counters.
        counters.iter().for_each(|counter| values[counter.index()] += outside[counter.index()]);
        values
    }

    fn note(&mut self, graph: &Graph, valued: &Valued, visits: &[f64], outside: &[i32]) {
        for (decision, (station, _)) in self.best.layout.pieces[graph.piece].choices.iter().enumerate() {
            for &node in &graph.stations[*station].nodes {
                if visits[node as usize] <= self.rarest {
                    continue;
                }
                let values = self.values_at(graph, node, outside);
                let Met { vars, situations } = &mut self.met[graph.piece][decision];
                let state = vars.iter().map(|var| values[var.index()]).collect();
                let situation = situations.entry(state).or_insert_with_key(|state| {
                    self.count += 1;
                    Situation {
                        state: state.clone(),
                        visits: 0.0,
                        merits: graph
                            .ways(node)
                            .iter()
                            .map(|way| self.valuer.merit_of(graph, way, &valued.merits))
                            .collect(),
                        best: valued.chosen[node as usize] as usize,
                    }
                });
                situation.visits += visits[node as usize];
            }
        }
        while self.count > MOST_SITUATIONS {
            self.rarest *= 10.0;
            let all = self.met.iter_mut().flatten();
            all.for_each(|met| met.situations.retain(|_, situation| situation.visits > self.rarest));
            self.count = self.met.iter().flatten().map(|met| met.situations.len()).sum();
        }
    }
}
