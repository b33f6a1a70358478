//! A set of weighted states, in which equal ones merge.

use super::lanes::Lanes;
use super::roster::Roster;
use super::spread::{Moved, Spread};
use crate::engine::vector::Vectors;
use crate::program::Var;

/// Carrying a total stops once its spreads have this many places for each value that has any weight.
const TOO_SPARSE: usize = 256;

/// Each state is the values of the same few variables. States stay in the order that they first came.
pub struct States {
    pub roster: Roster,
    pub weights: Vec<f64>,
    /// A total that tells no states apart. Each state has a spread of its values instead.
    pub carried: Option<Var>,
    pub spreads: Vec<Spread>,
    /// The places in all the spreads.
    pub places: usize,
    /// The states that repeat an earlier one, since their weight lay too far from its spread.
    repeats: usize,
}

/// What the lanes of a batch bring with them.
#[derive(Default)]
pub struct Cargo {
    /// By lane.
    pub weights: Vec<f64>,
    /// If they come from states that carry a total: by lane, that state and the share of it that the lane takes.
    pub shares: Vec<(u32, f64)>,
}

/// A carried total has passed what a number can hold.
pub struct Overflow;

impl States {
    /// The total is carried if it is one of the variables.
    pub fn new(vars: &[Var], total: Option<Var>) -> Self {
        let carried = total.filter(|total| vars.contains(total));
        let roster = Roster::new(vars.iter().copied().filter(|&var| Some(var) != carried).collect());
        Self { roster, weights: Vec::new(), carried, spreads: Vec::new(), places: 0, repeats: 0 }
    }

    /// A certain state for each of the lanes that are in use, which must all differ.
    pub fn certain(vars: &[Var], lanes: &mut Lanes) -> Self {
        let mut states = Self::new(vars, None);
        lanes.all_arrive();
        lanes.admit(&mut states.roster, |_, _| states.weights.push(1.0));
        states
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn mass(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// Adds the weight of each lane that has just arrived to its state. `sources` are the spreads that they come from.
    pub fn take_in(&mut self, lanes: &mut Lanes, cargo: &Cargo, sources: &[Spread]) -> Result<(), Overflow> {
        let Some(total) = self.carried else {
            let weights = &mut self.weights;
            lanes.admit(&mut self.roster, |lane, state| match weights.get_mut(state) {
                Some(weight) => *weight += cargo.weights[lane],
                None => weights.push(cargo.weights[lane]),
            });
            return Ok(());
        };
        let mut arrivals = Vec::new();
        lanes.admit(&mut self.roster, |lane, state| arrivals.push((lane, state)));
        lanes.columns[total.index()].resize(lanes.count, 0);
        // The lanes hold the total at its lowest, which has been moved as every other value of it would have been.
        let brought = |lane: usize| {
            let low = lanes.columns[total.index()][lane];
            match cargo.shares.get(lane) {
                Some(&(source, share)) => Moved::of(&sources[source as usize], low, share),
                None => Moved::one(low, cargo.weights[lane]),
            }
        };
        let mut too_far = Vec::new();
        for (lane, state) in arrivals {
            if brought(lane).high() > i32::MAX.into() {
                return Err(Overflow);
            } else if state == self.len() {
                self.push(brought(lane), cargo.weights[lane]);
            } else if !self.add_to(state, brought(lane), cargo.weights[lane], lanes.vectors) {
                too_far.push((lane, state));
            }
        }
        for (lane, state) in too_far {
            self.roster.repeat(state);
            self.repeats += 1;
            self.push(brought(lane), cargo.weights[lane]);
        }
        Ok(())
    }

    fn push(&mut self, more: Moved, weight: f64) {
        let spread = Spread::new(more);
        self.places += spread.len();
        self.spreads.push(spread);
        self.weights.push(weight);
    }

    /// Says whether the weight lay near enough to the state's spread to be taken in.
    fn add_to(&mut self, state: usize, more: Moved, weight: f64, vectors: Vectors) -> bool {
        let spread = &mut self.spreads[state];
        let before = spread.len();
        let is_near = spread.add(more, vectors);
        if is_near {
            self.places += spread.len() - before;
            self.weights[state] += weight;
        }
        is_near
    }

    /// Moves every state into `spare`, whose storage this takes over, and trims their spreads.
    pub fn empty_into(&mut self, spare: &mut Self, negligible: f64) {
        self.roster.empty_into(&mut spare.roster);
        spare.carried = self.carried;
        std::mem::swap(&mut self.weights, &mut spare.weights);
        std::mem::swap(&mut self.spreads, &mut spare.spreads);
        spare.spreads.iter_mut().for_each(|spread| spread.trim(negligible));
        self.weights.clear();
        self.spreads.clear();
        self.places = 0;
        self.repeats = 0;
    }

    /// Whether a carried total's values have come to lie so far apart that plain states would be quicker.
    pub fn is_sparse(&self) -> bool {
        let enough_values = self.places / TOO_SPARSE;
        let values = self.spreads.iter().flat_map(Spread::entries).take(enough_values).count();
        2 * self.repeats > self.len() || values < enough_values
    }
}
