//! Columns: a number for each trial of a batch, in lanes as narrow as the number's range allows.
//!
//! A lane holds only the low bits of its number. That is all that adding, multiplying and selecting need, and the
//! least that the number can be gives back the rest.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::program::passes::Range;

/// The trials that are played at a time. It is part of what a seed means.
pub const WIDTH: usize = 1024;
/// Loops narrow their columns in steps of this many lanes.
pub const CHUNK: usize = 64;

/// How wide a column's lanes are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bits {
    Eight = 8,
    Sixteen = 16,
    ThirtyTwo = 32,
}

impl Bits {
    fn least(is_enough: impl Fn(u32) -> bool) -> Self {
        [Self::Eight, Self::Sixteen].into_iter().find(|&bits| is_enough(bits as u32)).unwrap_or(Self::ThirtyTwo)
    }

    /// Enough to tell these numbers apart.
    pub fn telling(range: Range) -> Self {
        Self::least(|bits| range.len() <= 1 << bits)
    }

    /// Enough to hold these numbers as they are, and so to put them in order.
    pub fn ordering(range: Range) -> Self {
        Self::least(|bits| range.low >= -1 << (bits - 1) && range.high < 1 << (bits - 1))
    }
}

/// Runs `$body` with `$lane` as the type of lanes of this width.
macro_rules! with_lanes {
    ($bits:expr, $lane:ident => $body:expr) => {
        match $bits {
            $crate::engine::vector::column::Bits::Eight => {
                type $lane = i8;
                $body
            }
            $crate::engine::vector::column::Bits::Sixteen => {
                type $lane = i16;
                $body
            }
            $crate::engine::vector::column::Bits::ThirtyTwo => {
                type $lane = i32;
                $body
            }
        }
    };
}
pub(in crate::engine) use with_lanes;

/// The type of a lane. Its arithmetic wraps.
pub trait Lane: Pod + Ord + Into<i32> {
    const LEAST: Self;

    /// A number's low bits.
    fn cut(number: i32) -> Self;
    fn unsigned(self) -> u32;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// These three take both numbers as unsigned.
    fn is_within(self, most: Self) -> bool;
    fn plus_capped(self, other: Self) -> Self;
    fn rotated(self, bits: u32) -> Self;
}

macro_rules! lanes {
    ($($lane:ty)*) => {$(
        impl Lane for $lane {
            const LEAST: Self = Self::MIN;

            #[inline(always)]
            fn cut(number: i32) -> Self {
                number as Self
            }

            #[inline(always)]
            fn unsigned(self) -> u32 {
                self.cast_unsigned().into()
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn is_within(self, most: Self) -> bool {
                self.cast_unsigned() <= most.cast_unsigned()
            }

            #[inline(always)]
            fn plus_capped(self, other: Self) -> Self {
                self.cast_unsigned().saturating_add(other.cast_unsigned()).cast_signed()
            }

            #[inline(always)]
            fn rotated(self, bits: u32) -> Self {
                self.rotate_right(bits)
            }
        }
    )*};
}
lanes!(i8 i16 i32);

/// It is a little longer than its widest lanes need, so that narrow columns don't all fall in the same part of the cache.
#[derive(Clone)]
#[repr(align(64))]
pub struct Column([i32; WIDTH + WIDTH / 4]);

impl Column {
    pub fn boxed() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    /// The first `lanes`, in a form that shows the compiler that they are whole chunks.
    #[inline(always)]
    pub fn first<T: Pod>(&self, lanes: usize) -> &[T] {
        &bytemuck::cast_slice(&self.0)[..lanes.min(WIDTH) & !(CHUNK - 1)]
    }

    #[inline(always)]
    pub fn first_mut<T: Pod>(&mut self, lanes: usize) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.0)[..lanes.min(WIDTH) & !(CHUNK - 1)]
    }

    /// The number in one lane, which is no less than `low`.
    #[inline(always)]
    pub fn number(&self, lane: usize, bits: Bits, low: i32) -> i32 {
        with_lanes!(bits, T => low.wrapping_add_unsigned(self.first::<T>(WIDTH)[lane].minus(T::cut(low)).unsigned()))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bits: Bits, number: i32) {
        with_lanes!(bits, T => self.first_mut(WIDTH)[lane] = T::cut(number));
    }
}

/// A bit for each lane.
#[derive(Default)]
pub struct Marks {
    bits: [u64; WIDTH / CHUNK],
    /// A bit for each chunk that has any. These two are kept up as chunks are marked, since reading `bits` back as
    /// a vector has to wait for every write to it.
    chunks: u32,
    pub count: usize,
}

impl Marks {
    #[inline(always)]
    pub fn mark(&mut self, chunk: usize, bits: u64) {
        self.bits[chunk % self.bits.len()] = bits;
        self.chunks |= u32::from(bits != 0) << chunk;
        self.count += bits.count_ones() as usize;
    }

    /// Marks the lanes in which a flag is 1.
    #[inline(always)]
    pub fn mark_flagged<S: Simd>(&mut self, simd: S, flags: &[u8]) {
        for (chunk, flags) in flags.as_chunks::<CHUNK>().0.iter().enumerate() {
            self.mark(chunk, u8x64::from_slice(simd, flags).simd_eq(1).to_bitmask());
        }
    }

    /// Lists them in rising order at the start of `list`, and gives the list.
    #[inline(always)]
    pub fn list<'a>(&self, list: &'a mut Column) -> &'a [i16] {
        let (list, mut count): (&mut [i16], _) = (bytemuck::cast_slice_mut(&mut list.0), 0);
        let mut chunks = self.chunks;
        while chunks != 0 {
            let chunk = chunks.trailing_zeros() as usize % self.bits.len();
            let (start, mut bits) = ((chunk * CHUNK) as i16, self.bits[chunk]);
            chunks &= chunks - 1;
            let mut at = count;
            count += bits.count_ones() as usize;
            // Writing a few too many costs less than a branch that can't be foreseen.
            loop {
                for lane in &mut list[at % (2 * WIDTH)..][..4] {
                    (*lane, bits) = (start + bits.trailing_zeros() as i16, bits & bits.wrapping_sub(1));
                }
                at += 4;
                if bits == 0 {
                    break;
                }
            }
        }
        &list[..count]
    }
}
