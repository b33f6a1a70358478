//! Chooses vector instructions at run time. The inner loops are compiled once for each set, and all give the same numbers.

use fearless_simd::{Level, dispatch};

/// A set of processor instructions that craftodds has a build for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// What every processor of this architecture has: SSE2 on x86-64, NEON on 64-bit Arm.
    Baseline,
    /// 256-bit vectors, on most x86-64 processors.
    Avx2,
    /// 512-bit vectors.
    Avx512,
}

/// A set of instructions that this machine is known to have.
#[derive(Clone, Copy)]
pub struct Vectors(Level);

impl Vectors {
    /// Runs a loop over columns on these instructions. The closure must be marked `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self.0, _simd => work())
    }

    pub fn level(self) -> Level {
        self.0
    }
}

impl InstructionSet {
    /// The sets that this machine can run, from the slowest to the fastest.
    pub fn available() -> Vec<Self> {
        [Self::Baseline, Self::Avx2, Self::Avx512].into_iter().filter(|set| set.own_level().is_some()).collect()
    }

    fn own_level(self) -> Option<Level> {
        match self {
            Self::Baseline => Some(Level::baseline()),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(target_arch = "x86_64"))]
            _ => None,
        }
    }

    /// This set, or the best below it that the machine has.
    pub(crate) fn vectors(self) -> Vectors {
        Vectors(self.own_level().unwrap_or_else(Level::new))
    }
}
