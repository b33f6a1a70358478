//! The random bits of one block of trials.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use crate::engine::vector::column::WIDTH;

/// The generators that are stepped side by side, and the steps that each takes at a time.
const GENERATORS: usize = 8;
const STEPS: usize = 32;
const POOL: usize = GENERATORS * STEPS * 8;
const _: () = assert!(POOL >= 2 * WIDTH);

#[repr(align(64))]
pub struct Random {
    /// Each generator's state lies across the four rows.
    states: [[u64; GENERATORS]; 4],
    pool: [[u64; GENERATORS]; STEPS],
    /// How many of the pool's bytes are spent.
    used: usize,
    /// For lanes that are dealt with one at a time.
    single: Xoshiro256PlusPlus,
}

#[inline(always)]
fn rotated<S: Simd>(words: u64x8<S>, bits: u32) -> u64x8<S> {
    words << bits | words >> (64 - bits)
}

impl Random {
    /// The bits belong to these three numbers alone, not to a thread or a processor.
    pub fn new(seed: u64, stream: u64, block: u64) -> Self {
        let mix = |key: u64, part: u64| SplitMix64::seed_from_u64(key ^ part).next_u64();
        let mut seeds = SplitMix64::seed_from_u64([seed, stream, block].into_iter().fold(0, mix));
        let states = [[(); GENERATORS]; 4].map(|row| row.map(|()| seeds.next_u64()));
        Self { states, pool: [[0; GENERATORS]; STEPS], used: POOL, single: Xoshiro256PlusPlus::from_rng(&mut seeds) }
    }

    /// Steps xoshiro256++, which the crate can only do for one generator at a time.
    #[inline(always)]
    fn refill<S: Simd>(&mut self, simd: S) {
        let rows = &mut self.states;
        let (mut a, mut b) = (u64x8::from_slice(simd, &rows[0]), u64x8::from_slice(simd, &rows[1]));
        let (mut c, mut d) = (u64x8::from_slice(simd, &rows[2]), u64x8::from_slice(simd, &rows[3]));
        for words in &mut self.pool {
            (rotated(a + d, 23) + a).store_slice(words);
            (a, b, c, d) = (a ^ b ^ d, a ^ b ^ c, a ^ c ^ b << 17, rotated(b ^ d, 45));
        }
        *rows = [a.into(), b.into(), c.into(), d.into()];
        self.used = 0;
    }

    /// Two fresh bytes for each of so many lanes, which are no more than a batch.
    #[inline(always)]
    pub fn words<S: Simd>(&mut self, simd: S, lanes: usize) -> &[u8] {
        if self.used + 2 * lanes > POOL {
            simd.vectorize(
                #[inline(always)]
                || self.refill(simd),
            );
        }
        self.used += 2 * lanes;
        &bytemuck::cast_slice(self.pool.as_flattened())[self.used - 2 * lanes..self.used]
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
            fearless_simd::dispatch!(fearless_simd::Level::new(), simd => random.refill(simd));
            assert!(random.pool.iter().all(|step| step[5] == alone.next_u64()));
        }
    }
}
