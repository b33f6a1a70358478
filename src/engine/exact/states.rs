//! A set of weighted states, in which equal ones merge.

use hashbrown::HashTable;

use super::spread::{Moved, Spread};
use crate::procedure::Var;

/// Carrying a total pays if it leaves this many times fewer states.
const LEAST_GAIN: usize = 3;
/// It starts with at most the first of these for the places that its spreads have to each value, and stops past the second.
const SPARSEST: [usize; 2] = [64, 256];

/// Each state is the values of the same few variables. States stay in the order that they first came.
#[derive(Default)]
pub struct States {
    vars: Vec<Var>,
    values: Vec<i32>,
    weights: Vec<f64>,
    index: HashTable<u32>,
    /// A total that tells no states apart. Each state has a spread of its values instead.
    carried: Option<Var>,
    spreads: Vec<Spread>,
    /// The places in all the spreads.
    pub places: usize,
}

fn hash(values: impl Iterator<Item = i32>) -> u64 {
    let mixed =
        values.fold(0, |hash: u64, value| (hash.rotate_left(23) ^ value as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    mixed ^ mixed >> 32
}

impl States {
    /// The total is carried if it is one of the variables.
    pub fn new(vars: &[Var], total: Option<Var>) -> Self {
        let carried = total.filter(|total| vars.contains(total));
        Self { vars: vars.iter().copied().filter(|&var| Some(var) != carried).collect(), carried, ..Self::default() }
    }

    /// A single state that is certain.
    pub fn one(vars: &[Var], values: &[i32]) -> Self {
        Self { values: values.to_vec(), weights: vec![1.0], ..Self::new(vars, None) }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn mass(&self) -> f64 {
        self.weights.iter().sum()
    }

    pub fn spread(&self, state: usize) -> Option<&Spread> {
        self.spreads.get(state)
    }

    /// Writes a state into all the variables, with any carried total at its lowest, and gives its weight.
    #[inline]
    pub fn load(&self, state: usize, all: &mut [i32]) -> f64 {
        for (var, value) in self.vars.iter().zip(&self.values[state * self.vars.len()..]) {
            all[var.index()] = *value;
        }
        if let Some(total) = self.carried {
            all[total.index()] = self.spreads[state].low;
        }
        self.weights[state]
    }

    /// Visits each state, once for each value of any carried total.
    pub fn each<E>(&self, all: &mut [i32], mut see: impl FnMut(&mut [i32], f64) -> Result<(), E>) -> Result<(), E> {
        (0..self.len()).try_for_each(|state| match self.carried {
            None => {
                let weight = self.load(state, all);
                see(all, weight)
            }
            Some(total) => self.spreads[state].entries().try_for_each(|(value, weight)| {
                self.load(state, all);
                all[total.index()] = value;
                see(all, weight)
            }),
        })
    }

    /// Adds weight to the state that the variables are in. `from` is the spread that it came with, and by what chance.
    /// Says whether the carried total is still a number that can be kept.
    #[inline]
    pub fn add(&mut self, all: &[i32], weight: f64, from: Option<(&Spread, f64)>) -> bool {
        let width = self.vars.len();
        let state = || self.vars.iter().map(|var| all[var.index()]);
        let stored = |at: &u32| self.values[*at as usize * width..][..width].iter().copied();
        let key = hash(state());
        let found = self.index.find(key, |at| stored(at).zip(state()).all(|(a, b)| a == b)).map(|&at| at as usize);
        let mut home = found;
        if let Some(total) = self.carried {
            let low = all[total.index()];
            let more = from.map_or(Moved::one(low, weight), |(spread, chance)| Moved::of(spread, low, chance));
            if more.high() > i32::MAX.into() {
                return false;
            }
            // Weight that lies too far from its state's spread becomes a state of its own.
            let before = found.map_or(0, |at| self.spreads[at].len());
            home = found.filter(|&at| self.spreads[at].add(more));
            self.spreads.extend(home.is_none().then(|| Spread::new(more)));
            self.places += self.spreads[home.unwrap_or(self.weights.len())].len() - home.map_or(0, |_| before);
        }
        if found.is_none() {
            self.index.insert_unique(key, self.weights.len() as u32, |at| hash(stored(at)));
        }
        match home {
            Some(at) => self.weights[at] += weight,
            None => {
                self.values.extend(state());
                self.weights.push(weight);
            }
        }
        true
    }

    /// Moves every state into `spare`, whose storage this takes over, and trims their spreads.
    pub fn empty_into(&mut self, spare: &mut Self, negligible: f64) {
        spare.vars.clone_from(&self.vars);
        spare.carried = self.carried;
        std::mem::swap(&mut self.values, &mut spare.values);
        std::mem::swap(&mut self.weights, &mut spare.weights);
        std::mem::swap(&mut self.spreads, &mut spare.spreads);
        spare.spreads.iter_mut().for_each(|spread| spread.trim(negligible));
        self.values.clear();
        self.weights.clear();
        self.spreads.clear();
        self.index.clear();
        self.places = 0;
    }

    /// The same states, which carry no total, as they would be if they carried this one; unless that doesn't pay.
    pub fn carrying(&self, total: Var, all: &mut [i32]) -> Option<Self> {
        let mut carrying = Self::new(&self.vars, Some(total));
        let add = |all: &mut [i32], weight| {
            carrying.add(all, weight, None);
            let pays = carrying.len() * LEAST_GAIN <= self.len() && carrying.places <= self.len() * SPARSEST[0];
            if pays { Ok(()) } else { Err(()) }
        };
        self.each(all, add).ok().map(|()| carrying)
    }

    /// Whether a carried total's values have come to lie so far apart that plain states would be quicker.
    pub fn is_sparse(&self) -> bool {
        let least = self.places / SPARSEST[1];
        self.len() > 2 * self.index.len() || self.spreads.iter().flat_map(Spread::entries).take(least).count() < least
    }
}
