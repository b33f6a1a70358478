//! Chooses vector instructions at run time. This is the crate's only `unsafe` code.
//!
//! The simulator is plain Rust, compiled once for each instruction set. What the compiler does not find by
//! itself is written here: looking up a small table held in registers, turning a comparison into bits, and resuming a
//! generator with no branch. Every set gives the same numbers.
#![allow(unsafe_code)]

use rand_xoshiro::Xoshiro256PlusPlus;

/// The lanes that are handled together, whatever the width of the machine's registers.
pub const GROUP: usize = 16;
pub type Group = [i32; GROUP];

/// A set of processor instructions that the simulator has a build for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InstructionSet {
    /// What every processor of this architecture has: SSE2 on x86-64, NEON on 64-bit Arm.
    Baseline,
    /// 256-bit vectors, on most x86-64 processors.
    Avx2,
    /// 512-bit vectors.
    Avx512,
}

pub trait Vectors: Copy {
    /// The table's entry for each index, taken modulo its size of 8, 16 or 32.
    fn look_up<const SIZE: usize>(self, table: &[i32; SIZE], indices: Group) -> Group;

    /// A bit for each lane that holds `value`.
    fn find(self, lanes: Group, value: i32) -> u16;
}

/// Work that is compiled for each instruction set. `run` must be `#[inline(always)]`, as must all that it calls.
pub trait Job {
    type Output;

    fn run(self, vectors: impl Vectors) -> Self::Output;
}

/// Runs a loop over columns on the machine's widest instructions. It must be marked `#[inline(always)]`.
#[inline(always)]
pub fn widely<T>(work: impl FnOnce() -> T) -> T {
    struct Closure<F>(F);
    impl<T, F: FnOnce() -> T> Job for Closure<F> {
        type Output = T;

        #[inline(always)]
        fn run(self, _: impl Vectors) -> T {
            self.0()
        }
    }
    InstructionSet::Avx512.run(Closure(work))
}

impl InstructionSet {
    /// The sets that this machine can run, from the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        [Self::Baseline, Self::Avx2, Self::Avx512].into_iter().filter(|set| set.is_available()).collect()
    }

    fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        {
            use std::is_x86_feature_detected as has;
            match self {
                Self::Baseline => true,
                Self::Avx2 => has!("avx2") && has!("bmi1") && has!("popcnt"),
                Self::Avx512 => {
                    Self::Avx2.is_available()
                        && has!("avx512f")
                        && has!("avx512dq")
                        && has!("avx512vl")
                        && has!("avx512bw")
                }
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        (self == Self::Baseline)
    }

    /// Runs the job on this set, or on the best below it that the machine has.
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        if self == Self::Avx512 && self.is_available() {
            // SAFETY: the processor has just been seen to have every feature that the function enables.
            return unsafe { x86::with_avx512(job) };
        } else if self != Self::Baseline && Self::Avx2.is_available() {
            // SAFETY: as above.
            return unsafe { x86::with_avx2(job) };
        }
        job.run(Portable)
    }
}

/// The generator with this state. `from_seed` gives the same, but its test for all zeros stops the compiler from
/// stepping generators in vectors.
#[inline(always)]
pub fn resumed(state: [u64; 4]) -> Xoshiro256PlusPlus {
    // SAFETY: the generator's one field is these four words, and any bits are valid there. `transmute` checks the size,
    // and a test in `random` checks the stream against `from_seed`.
    unsafe { std::mem::transmute(state) }
}

#[derive(Clone, Copy)]
struct Portable;

impl Vectors for Portable {
    #[inline(always)]
    fn look_up<const SIZE: usize>(self, table: &[i32; SIZE], indices: Group) -> Group {
        indices.map(|index| table[index as usize % SIZE])
    }

    #[inline(always)]
    fn find(self, lanes: Group, value: i32) -> u16 {
        (0..GROUP).fold(0, |bits, lane| bits | u16::from(lanes[lane] == value) << lane)
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned};

    use super::{Group, Job, Vectors};

    /// A value of either type is proof that the processor has its instructions: only the two functions below make one.
    #[derive(Clone, Copy)]
    struct Avx2(());
    #[derive(Clone, Copy)]
    struct Avx512(());

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub fn with_avx2<J: Job>(job: J) -> J::Output {
        job.run(Avx2(()))
    }

    #[target_feature(enable = "avx512f,avx512dq,avx512vl,avx512bw,avx2,bmi1,popcnt")]
    pub fn with_avx512<J: Job>(job: J) -> J::Output {
        job.run(Avx512(()))
    }

    /// The entries of a table from `start` on, as one register.
    #[inline(always)]
    fn load<T: bytemuck::Pod>(table: &[i32], start: usize) -> T {
        pod_read_unaligned(&bytemuck::cast_slice(&table[start..])[..size_of::<T>()])
    }

    impl Avx2 {
        /// Looks up sixteen entries from `start` on.
        #[inline(always)]
        fn among_16(self, table: &[i32], start: usize, indices: __m256i) -> __m256 {
            // SAFETY: `self` proves AVX2, and these touch no memory.
            unsafe {
                let low = _mm256_permutevar8x32_ps(load(table, start), indices);
                let high = _mm256_permutevar8x32_ps(load(table, start + 8), indices);
                _mm256_blendv_ps(low, high, cast(_mm256_slli_epi32::<28>(indices)))
            }
        }

        #[inline(always)]
        fn half<const SIZE: usize>(self, table: &[i32; SIZE], indices: __m256i) -> __m256 {
            // SAFETY: `self` proves AVX2, and these touch no memory.
            unsafe {
                match SIZE {
                    8 => _mm256_permutevar8x32_ps(load(table, 0), indices),
                    16 => self.among_16(table, 0, indices),
                    _ => {
                        let (low, high) = (self.among_16(table, 0, indices), self.among_16(table, 16, indices));
                        _mm256_blendv_ps(low, high, cast(_mm256_slli_epi32::<27>(indices)))
                    }
                }
            }
        }
    }

    impl Vectors for Avx2 {
        #[inline(always)]
        fn look_up<const SIZE: usize>(self, table: &[i32; SIZE], indices: Group) -> Group {
            let [low, high]: [__m256i; 2] = cast(indices);
            cast([self.half(table, low), self.half(table, high)])
        }

        #[inline(always)]
        fn find(self, lanes: Group, value: i32) -> u16 {
            let [low, high]: [__m256i; 2] = cast(lanes);
            // SAFETY: `self` proves AVX2, and these touch no memory.
            unsafe {
                let low = _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(low, _mm256_set1_epi32(value))));
                let high = _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(high, _mm256_set1_epi32(value))));
                (low | high << 8) as u16
            }
        }
    }

    impl Vectors for Avx512 {
        #[inline(always)]
        fn look_up<const SIZE: usize>(self, table: &[i32; SIZE], indices: Group) -> Group {
            // SAFETY: `self` proves AVX-512, and these touch no memory.
            cast(unsafe {
                match SIZE {
                    8 => _mm512_permutexvar_epi32(cast(indices), _mm512_broadcast_i32x8(load(table, 0))),
                    16 => _mm512_permutexvar_epi32(cast(indices), load(table, 0)),
                    _ => _mm512_permutex2var_epi32(load(table, 0), cast(indices), load(table, 16)),
                }
            })
        }

        #[inline(always)]
        fn find(self, lanes: Group, value: i32) -> u16 {
            // SAFETY: `self` proves AVX-512, and these touch no memory.
            unsafe { _mm512_cmpeq_epi32_mask(cast(lanes), _mm512_set1_epi32(value)) }
        }
    }
}
