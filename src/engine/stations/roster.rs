//! Numbers the distinct states that some variables are met in, in the order that they are met.
//!
//! While the values lie close together, a state's key is its place in a list, and finding it takes one load. Otherwise
//! the key is a hash. Either way, the keys of a whole batch are worked out at once.

use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::engine::vector::Vectors;
use crate::engine::vector::key::{Layout, Seen};
use crate::program::Var;
use crate::program::passes::Range;

/// A list is used while it has no more places than this for each state.
const PLACES_PER_STATE: usize = 64;
/// A list of this many places is small however few states it has, and one of that many is too large however many.
const SMALL_LIST: usize = 1 << 11;
const LARGEST_LIST: usize = 1 << 22;

/// An odd number whose bits are well mixed: 2^32 over the golden ratio.
const MIXER: u32 = 0x9E37_79B9;

/// The lanes of a batch that have come to a station.
pub struct Arrivals<'a> {
    /// By variable.
    pub columns: &'a [Vec<i32>],
    /// In rising order.
    pub lanes: &'a [u32],
    /// Room for a key in every lane of the batch.
    pub keys: &'a mut [i32],
    pub vectors: Vectors,
}

#[derive(Clone, Copy)]
struct Hashed {
    key: u32,
    state: u32,
}

pub struct Roster {
    pub vars: Vec<Var>,
    /// For each variable, its value in each state.
    columns: Vec<Vec<i32>>,
    /// Each state's key.
    keys: Vec<u32>,
    /// How keys are packed, unless they are hashes.
    layout: Option<Layout>,
    /// By packed key, one more than its state, or 0.
    listed: Vec<u32>,
    hashed: HashTable<Hashed>,
    /// The most states that it has held, which is likely what it will hold again.
    most_states: usize,
    /// While keys are hashes, the count of states at which to see again whether a list would do.
    next_review: usize,
}

/// The hash table reads a hash's top bits as well as its low ones.
fn spread_out(key: u32) -> u64 {
    u64::from(key).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(16)
}

/// Writes the key of each lane of some columns.
#[inline(always)]
fn write_keys(layout: Option<&Layout>, columns: &[&[i32]], keys: &mut [i32]) {
    keys.fill(0);
    match layout {
        Some(layout) => layout.axes.iter().zip(columns).for_each(|(axis, values)| axis.add(values, keys)),
        None => {
            for values in columns {
                for (key, &value) in keys.iter_mut().zip(*values) {
                    *key = (key.rotate_left(13) ^ value).wrapping_mul(MIXER.cast_signed());
                }
            }
        }
    }
}

impl Roster {
    pub fn new(vars: Vec<Var>) -> Self {
        Self {
            columns: vec![Vec::new(); vars.len()],
            vars,
            keys: Vec::new(),
            layout: Some(Layout::empty()),
            listed: Vec::new(),
            hashed: HashTable::new(),
            most_states: 0,
            next_review: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Each variable, with its value in each state.
    pub fn columns(&self) -> impl Iterator<Item = (Var, &[i32])> {
        self.vars.iter().copied().zip(self.columns.iter().map(Vec::as_slice))
    }

    pub fn column(&self, wanted: Var) -> Option<&[i32]> {
        self.columns().find(|(var, _)| *var == wanted).map(|(_, column)| column)
    }

    /// Sets the variables as they are in a state.
    #[inline]
    pub fn load(&self, state: usize, values: &mut [i32]) {
        self.columns().for_each(|(var, column)| values[var.index()] = column[state]);
    }

    /// Tells `found` each arriving lane and its state. A state that is new takes the next number.
    #[inline]
    pub fn admit(&mut self, arrivals: Arrivals, mut found: impl FnMut(usize, usize)) {
        let Arrivals { columns, lanes, keys, vectors } = arrivals;
        if lanes.is_empty() {
            return;
        }
        let columns: SmallVec<[&[i32]; 16]> = self.vars.iter().map(|var| &columns[var.index()][..]).collect();
        self.prepare(&columns, lanes, keys, vectors);
        for lane in lanes.iter().map(|&lane| lane as usize) {
            let key = keys[lane].cast_unsigned();
            let known = match self.layout {
                Some(_) => self.listed[key as usize].checked_sub(1),
                None => self.find_hashed(key, &columns, lane),
            };
            let state = known.unwrap_or_else(|| self.add(key, &columns, lane));
            found(lane, state as usize);
        }
    }

    /// Adds a second state with the values of one that it has. Nothing finds it but its number.
    pub fn repeat(&mut self, state: usize) -> usize {
        self.columns.iter_mut().for_each(|column| column.push(column[state]));
        self.keys.push(self.keys[state]);
        self.len() - 1
    }

    #[inline]
    fn find_hashed(&self, key: u32, new: &[&[i32]], lane: usize) -> Option<u32> {
        let is_it = |entry: &Hashed| {
            entry.key == key && self.columns.iter().zip(new).all(|(own, new)| own[entry.state as usize] == new[lane])
        };
        self.hashed.find(spread_out(key), is_it).map(|entry| entry.state)
    }

    fn add(&mut self, key: u32, new: &[&[i32]], lane: usize) -> u32 {
        let state = self.len() as u32;
        self.columns.iter_mut().zip(new).for_each(|(own, new)| own.push(new[lane]));
        self.keys.push(key);
        self.index(key, state);
        state
    }

    /// Makes a state the one that its key finds. Of two with the same values, the first is found.
    #[inline]
    fn index(&mut self, key: u32, state: u32) {
        if self.layout.is_none() {
            self.hashed.insert_unique(spread_out(key), Hashed { key, state }, |entry| spread_out(entry.key));
        } else if self.listed[key as usize] == 0 {
            self.listed[key as usize] = state + 1;
        }
    }

    /// Writes the keys of a batch, once it is sure that every arriving lane has one.
    fn prepare(&mut self, new: &[&[i32]], lanes: &[u32], keys: &mut [i32], vectors: Vectors) {
        let write = |layout: Option<&Layout>, keys: &mut [i32]| {
            vectors.run(
                #[inline(always)]
                || write_keys(layout, new, keys),
            )
        };
        write(self.layout.as_ref(), keys);
        let is_ready = match &self.layout {
            Some(layout) => lanes.iter().map(|&lane| keys[lane as usize].cast_unsigned()).max() < Some(layout.cells),
            None => self.len() < self.next_review,
        };
        if !is_ready {
            self.lay_out(new, lanes, vectors);
            write(self.layout.as_ref(), keys);
        }
    }

    /// Chooses keys that suit the states so far and these lanes, with some room to spare.
    #[cold]
    fn lay_out(&mut self, new: &[&[i32]], lanes: &[u32], vectors: Vectors) {
        let mut seen = SmallVec::<[Seen; 16]>::new();
        for (own, new) in self.columns.iter().zip(new) {
            let values = own.iter().copied().chain(lanes.iter().map(|&lane| new[lane as usize]));
            seen.push(Seen::of_many(values).widened(Range::ANY));
        }
        let states = self.most_states.max(self.len() + lanes.len());
        let layout = Layout::new(&seen, (PLACES_PER_STATE * states).clamp(SMALL_LIST, LARGEST_LIST) as u32);
        self.next_review = 2 * states;
        if layout.cells == 0 && self.layout.is_none() {
            return;
        }
        self.forget_keys();
        if self.listed.len() < layout.cells as usize {
            self.listed = vec![0; layout.cells as usize];
        }
        self.layout = (layout.cells > 0).then_some(layout);
        let columns: SmallVec<[&[i32]; 16]> = self.columns.iter().map(Vec::as_slice).collect();
        let keys: &mut [i32] = bytemuck::cast_slice_mut(&mut self.keys);
        vectors.run(
            #[inline(always)]
            || write_keys(self.layout.as_ref(), &columns, keys),
        );
        drop(columns);
        (0..self.len()).for_each(|state| self.index(self.keys[state], state as u32));
    }

    fn forget_keys(&mut self) {
        if self.layout.is_some() {
            self.keys.iter().for_each(|&key| self.listed[key as usize] = 0);
        }
        self.hashed.clear();
    }

    /// Moves every state into `spare`, where it can be read but not found, and takes over the storage of that.
    pub fn empty_into(&mut self, spare: &mut Self) {
        self.most_states = self.most_states.max(self.len());
        self.forget_keys();
        spare.vars.clone_from(&self.vars);
        if spare.columns.len() < self.columns.len() {
            spare.columns.resize(self.columns.len(), Vec::new());
        }
        for (own, spare) in self.columns.iter_mut().zip(&mut spare.columns) {
            std::mem::swap(own, spare);
            own.clear();
        }
        std::mem::swap(&mut self.keys, &mut spare.keys);
        self.keys.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::vector::InstructionSet;

    /// Admits the rows in batches, and holds each state's number to that of a plain search.
    fn assert_numbers_in_order(rows: &[[i32; 3]]) {
        let mut roster = Roster::new(vec![Var(0), Var(1), Var(2)]);
        let mut distinct = indexmap::IndexSet::new();
        for batch in rows.chunks(100) {
            let columns: Vec<Vec<i32>> = (0..3).map(|var| batch.iter().map(|row| row[var]).collect()).collect();
            // Every seventh lane has gone elsewhere.
            let lanes: Vec<u32> = (0..batch.len() as u32).filter(|lane| lane % 7 != 3).collect();
            let keys = &mut vec![0; batch.len()];
            let arrivals =
                Arrivals { columns: &columns, lanes: &lanes, keys, vectors: InstructionSet::Avx512.vectors() };
            roster.admit(arrivals, |lane, state| assert_eq!(state, distinct.insert_full(batch[lane]).0));
        }
        assert_eq!(roster.len(), distinct.len());
        for (state, row) in distinct.iter().enumerate() {
            let mut values = [0; 3];
            roster.load(state, &mut values);
            assert_eq!(values, *row);
        }
    }

    #[test]
    fn values_that_keep_growing_keep_their_numbers() {
        assert_numbers_in_order(&(0..5_000).map(|at| [at / 90, 50 * (at % 7), -at / 700]).collect::<Vec<_>>());
    }

    #[test]
    fn values_that_lie_far_apart_are_told_apart() {
        let scattered = |at: i32| (at % 1_500).wrapping_mul(1_234_567_891);
        let rows = (0..5_000).map(|at| [scattered(at), [i32::MIN, i32::MAX][at as usize % 2], at % 3]);
        assert_numbers_in_order(&rows.collect::<Vec<_>>());
    }

    #[test]
    fn a_range_that_fills_in_goes_back_to_a_list() {
        assert_numbers_in_order(&(0..20_000).map(|at| [at * 7_919 % 9_001, at % 2, 5]).collect::<Vec<_>>());
    }
}
