//! A set of weighted states, in which equal ones merge.

use hashbrown::HashTable;

use crate::procedure::Var;

/// Each state is the values of the same few variables. States stay in the order that they first came.
#[derive(Default)]
pub struct States {
    vars: Vec<Var>,
    values: Vec<i32>,
    weights: Vec<f64>,
    index: HashTable<u32>,
}

fn hash(values: impl Iterator<Item = i32>) -> u64 {
    let mixed =
        values.fold(0, |hash: u64, value| (hash.rotate_left(23) ^ value as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    mixed ^ mixed >> 32
}

impl States {
    pub fn new(vars: &[Var]) -> Self {
        Self { vars: vars.to_vec(), ..Self::default() }
    }

    /// A single state that is certain.
    pub fn one(vars: &[Var], values: &[i32]) -> Self {
        Self { values: values.to_vec(), weights: vec![1.0], ..Self::new(vars) }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn mass(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// Writes a state into all the variables, and gives its weight.
    #[inline]
    pub fn load(&self, state: usize, all: &mut [i32]) -> f64 {
        for (var, value) in self.vars.iter().zip(&self.values[state * self.vars.len()..]) {
            all[var.index()] = *value;
        }
        self.weights[state]
    }

    /// Adds weight to the state that the variables are in.
    #[inline]
    pub fn add(&mut self, all: &[i32], weight: f64) {
        let width = self.vars.len();
        let state = || self.vars.iter().map(|var| all[var.index()]);
        let stored = |at: &u32| self.values[*at as usize * width..][..width].iter().copied();
        let key = hash(state());
        match self.index.find(key, |at| stored(at).zip(state()).all(|(a, b)| a == b)) {
            Some(&at) => self.weights[at as usize] += weight,
            None => {
                self.index.insert_unique(key, self.weights.len() as u32, |at| hash(stored(at)));
                self.values.extend(state());
                self.weights.push(weight);
            }
        }
    }

    /// Moves every state into `spare`, whose storage this takes over.
    pub fn empty_into(&mut self, spare: &mut Self) {
        spare.vars.clone_from(&self.vars);
        std::mem::swap(&mut self.values, &mut spare.values);
        std::mem::swap(&mut self.weights, &mut spare.weights);
        self.values.clear();
        self.weights.clear();
        self.index.clear();
    }
}
