//! The random bits of one block of trials.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::vectors::resumed;

/// The generators that are stepped side by side, and the steps that each takes at a time.
const GENERATORS: usize = 32;
const STEPS: usize = 8;
const POOL: usize = GENERATORS * STEPS * 4;

#[repr(align(64))]
pub struct Random {
    /// Each generator's state lies across the four rows, which is what lets the compiler step them in vectors.
    states: [[u64; GENERATORS]; 4],
    pool: [[u64; GENERATORS]; STEPS],
    /// How many of the pool's 16-bit words are spent.
    used: usize,
    /// For lanes that are dealt with one at a time.
    single: Xoshiro256PlusPlus,
}

impl Random {
    /// The bits belong to these three numbers alone, not to a thread or a processor.
    pub fn new(seed: u64, stream: u64, block: u64) -> Self {
        let mix = |key: u64, part: u64| SplitMix64::seed_from_u64(key ^ part).next_u64();
        let mut seeds = SplitMix64::seed_from_u64([seed, stream, block].into_iter().fold(0, mix));
        let states = [[(); GENERATORS]; 4].map(|row| row.map(|()| seeds.next_u64()));
        Self { states, pool: [[0; GENERATORS]; STEPS], used: POOL, single: Xoshiro256PlusPlus::from_rng(&mut seeds) }
    }

    #[inline(always)]
    fn refill(&mut self) {
        for lane in 0..GENERATORS {
            let mut generator = resumed(std::array::from_fn(|row| self.states[row][lane]));
            for step in 0..STEPS {
                self.pool[step][lane] = generator.next_u64().to_le();
            }
            let state: [u64; 4] = bytemuck::cast(generator.state());
            (0..4).for_each(|row| self.states[row][lane] = u64::from_le(state[row]));
        }
        self.used = 0;
    }

    /// A fresh little-endian word for each of so many lanes, which are no more than a batch.
    #[inline(always)]
    pub fn words(&mut self, lanes: usize) -> &[u16] {
        if self.used + lanes > POOL {
            self.refill();
        }
        self.used += lanes;
        &bytemuck::cast_slice(self.pool.as_flattened())[self.used - lanes..self.used]
    }

    #[inline(always)]
    pub fn long_word(&mut self) -> i32 {
        self.single.next_u64() as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_is_an_unbroken_xoshiro_stream() {
        let mut random = Random::new(1, 2, 3);
        let seed = [0, 1, 2, 3].map(|row| random.states[row][5].to_le_bytes());
        let mut alone = Xoshiro256PlusPlus::from_seed(bytemuck::cast(seed));
        for _ in 0..3 {
            random.refill();
            assert!(random.pool.iter().all(|step| u64::from_le(step[5]) == alone.next_u64()));
        }
    }
}
