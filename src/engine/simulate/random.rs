//! The random words of one block of trials.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::vectors::GROUP;

/// Eight generators stepped side by side, which the compiler keeps in vector registers, and one for single lanes.
pub struct Random {
    side_by_side: [Xoshiro256PlusPlus; GROUP / 2],
    single: Xoshiro256PlusPlus,
}

impl Random {
    /// The words belong to these three numbers alone, not to a thread or a processor.
    pub fn new(seed: u64, stream: u64, block: u64) -> Self {
        let mix = |key: u64, part: u64| SplitMix64::seed_from_u64(key ^ part).next_u64();
        let mut seeds = SplitMix64::seed_from_u64([seed, stream, block].into_iter().fold(0, mix));
        let mut generator = || Xoshiro256PlusPlus::from_rng(&mut seeds);
        Self { side_by_side: std::array::from_fn(|_| generator()), single: generator() }
    }

    #[inline(always)]
    pub fn fill(&mut self, words: &mut [i32]) {
        let mut generators = self.side_by_side.clone();
        for group in bytemuck::cast_slice_mut::<i32, [u64; GROUP / 2]>(words) {
            for (pair, generator) in group.iter_mut().zip(&mut generators) {
                // The low half comes first in memory, whatever the byte order.
                let word = generator.next_u64();
                *pair = if cfg!(target_endian = "big") { word.rotate_left(32) } else { word };
            }
        }
        self.side_by_side = generators;
    }

    #[inline(always)]
    pub fn word(&mut self) -> i32 {
        self.single.next_u64() as i32
    }
}
