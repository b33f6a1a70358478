//! A list of numbers for each lane to look one up in. A short one is shuffled in vector registers, a byte at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::column::{Bits, CHUNK, Column, WIDTH, with_lanes};
use super::kernels;

/// The most entries of a list whose positions are bytes, and the entries that one shuffle picks among.
pub const SHORT: usize = 256;
pub const PIECE: usize = 16;

/// One byte of each entry of a short list.
#[derive(Debug, Clone)]
pub struct Plane(pub Vec<[u8; PIECE]>);

impl Plane {
    pub fn of(numbers: &[i32], byte: usize) -> Self {
        let piece =
            |numbers: &[i32]| std::array::from_fn(|at| numbers.get(at).map_or(0, |number| number.to_le_bytes()[byte]));
        Self(numbers.chunks(PIECE).map(piece).collect())
    }

    /// A position past the end gets the entry at the same place in the first piece.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, positions: u8x64<S>) -> u8x64<S> {
        let within = positions & (PIECE as u8 - 1);
        let (start, mut next) = (positions ^ within, u8x64::splat(simd, 0));
        let mut found = shuffled(simd, &self.0[0], within);
        for piece in &self.0[1..] {
            next += PIECE as u8;
            found = start.simd_eq(next).select(shuffled(simd, piece, within), found);
        }
        found
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, positions: &[u8], to: &mut [u8]) {
        let chunks = to.as_chunks_mut::<CHUNK>().0.iter_mut().zip(positions.as_chunks::<CHUNK>().0);
        if let [only] = self.0[..] {
            for (to, positions) in chunks {
                shuffled(simd, &only, u8x64::from_slice(simd, positions) & (PIECE as u8 - 1)).store_slice(to);
            }
        } else {
            for (to, positions) in chunks {
                self.at(simd, u8x64::from_slice(simd, positions)).store_slice(to);
            }
        }
    }
}

#[inline(always)]
pub fn shuffled<S: Simd>(simd: S, piece: &[u8; PIECE], within: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::from_slice(simd, piece)).swizzle_dyn_within_blocks(within)
}

#[derive(Debug, Clone)]
pub struct Listing {
    /// A power of two of them.
    numbers: Vec<i32>,
    /// The low bytes and the next, if the list is short.
    pub planes: Option<[Plane; 2]>,
    /// The width of what is looked up.
    pub bits: Bits,
}

impl Listing {
    pub fn new(mut numbers: Vec<i32>, bits: Bits) -> Self {
        let planes = (numbers.len() <= SHORT).then(|| [0, 1].map(|byte| Plane::of(&numbers, byte)));
        numbers.resize(numbers.len().next_power_of_two(), 0);
        Self { numbers, planes, bits }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The width of the positions that it takes.
    pub fn positions(&self) -> Bits {
        if self.planes.is_some() { Bits::Eight } else { Bits::ThirtyTwo }
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(&self, simd: S, positions: &Column, lanes: usize, to: &mut Column) {
        match (&self.planes, self.bits) {
            (Some([low, _]), Bits::Eight) => low.look_up(simd, positions.first(lanes), to.first_mut(lanes)),
            (Some([low, high]), Bits::Sixteen) => {
                // The two planes are looked up into the half of the column that such lanes leave free.
                let (to, bytes) = to.first_mut::<i32>(WIDTH).split_at_mut(WIDTH / 2);
                let (lows, highs) = bytemuck::cast_slice_mut::<_, u8>(bytes).split_at_mut(WIDTH);
                low.look_up(simd, positions.first(lanes), lows);
                high.look_up(simd, positions.first(lanes), highs);
                let to = &mut bytemuck::cast_slice_mut::<_, u16>(to)[..positions.first::<u8>(lanes).len()];
                for ((to, &low), &high) in to.iter_mut().zip(&*lows).zip(&*highs) {
                    *to = u16::from(low) | u16::from(high) << 8;
                }
            }
            (Some(_), _) => kernels::gather::<_, i8, i32>(&self.numbers, positions.first(lanes), to.first_mut(lanes)),
            (None, bits) => {
                with_lanes!(bits, T => kernels::gather::<_, i32, T>(&self.numbers, positions.first(lanes), to.first_mut(lanes)))
            }
        }
    }
}
