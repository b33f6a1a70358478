//! A list of numbers for each lane to look one up in. A short one is shuffled in vector registers, a byte at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use crate::engine::vector::column::{Bits, CHUNK, Column, with_lanes};
use crate::engine::vector::kernels;

/// The most entries of a list whose positions are bytes, and the entries that one shuffle picks among.
pub const SHORT: usize = crate::engine::vector::SHORT_LIST;
pub const PIECE: usize = 16;

/// One byte of each entry of a short list. Any position finds an entry, and the same one on every processor.
#[derive(Debug, Clone)]
#[repr(align(64))]
pub struct Plane {
    /// The list is filled out to a power of two from its first piece, and repeated.
    bytes: [u8; SHORT],
    pieces: usize,
}

impl Plane {
    pub fn of(numbers: &[i32], byte: usize) -> Self {
        let pieces = numbers.len().div_ceil(PIECE).max(1);
        let entry = |position: usize| {
            let at = position % (pieces.next_power_of_two() * PIECE);
            numbers
                .get(if at < pieces * PIECE { at } else { at % PIECE })
                .map_or(0, |number| number.to_le_bytes()[byte])
        };
        Self { bytes: std::array::from_fn(entry), pieces }
    }

    /// All of it, if one shuffle picks among that.
    #[inline(always)]
    pub fn only_piece(&self) -> Option<[u8; PIECE]> {
        (self.pieces == 1).then_some(self.bytes.as_chunks().0[0])
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, positions: u8x64<S>) -> u8x64<S> {
        if S::u8s::LEN == CHUNK {
            // Registers this wide pick among half a short list at once.
            let (quarters, within) = (self.bytes.as_chunks::<CHUNK>().0, positions & (SHORT / 2 - 1) as u8);
            let low =
                u8x64::from_slice(simd, &quarters[0]).concat_swizzle_dyn(u8x64::from_slice(simd, &quarters[1]), within);
            if self.pieces * PIECE <= SHORT / 2 {
                return low;
            }
            let high =
                u8x64::from_slice(simd, &quarters[2]).concat_swizzle_dyn(u8x64::from_slice(simd, &quarters[3]), within);
            return within.simd_eq(positions).select(low, high);
        }
        let (pieces, within) = (&self.bytes.as_chunks::<PIECE>().0[..self.pieces], positions & (PIECE as u8 - 1));
        let start = positions & ((self.pieces.next_power_of_two() - 1) * PIECE) as u8;
        let (mut found, mut next) = (shuffled(simd, &pieces[0], within), u8x64::splat(simd, 0));
        for piece in &pieces[1..] {
            next += PIECE as u8;
            found = start.simd_eq(next).select(shuffled(simd, piece, within), found);
        }
        found
    }

    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, positions: &[u8], to: &mut [u8]) {
        let chunks = to.as_chunks_mut::<CHUNK>().0.iter_mut().zip(positions.as_chunks::<CHUNK>().0);
        if let Some(only) = self.only_piece() {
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
    pub planes: Option<Box<[Plane; 2]>>,
    /// The width of what is looked up.
    pub bits: Bits,
}

impl Listing {
    pub fn new(mut numbers: Vec<i32>, bits: Bits) -> Self {
        let planes = (numbers.len() <= SHORT).then(|| Box::new([0, 1].map(|byte| Plane::of(&numbers, byte))));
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
        match (self.planes.as_deref(), self.bits) {
            (Some([low, _]), Bits::Eight) => low.look_up(simd, positions.first(lanes), to.first_mut(lanes)),
            (Some([low, high]), Bits::Sixteen) => {
                let positions = positions.first::<u8>(lanes).as_chunks::<CHUNK>().0;
                for (to, positions) in to.first_mut::<u16>(lanes).as_chunks_mut::<CHUNK>().0.iter_mut().zip(positions) {
                    let positions = u8x64::from_slice(simd, positions);
                    let (lows, highs): ([u8; CHUNK], [u8; CHUNK]) =
                        (low.at(simd, positions).into(), high.at(simd, positions).into());
                    (0..CHUNK).for_each(|lane| to[lane] = u16::from_le_bytes([lows[lane], highs[lane]]));
                }
            }
            (Some(_), _) => kernels::gather::<_, i8, i32>(&self.numbers, positions.first(lanes), to.first_mut(lanes)),
            (None, bits) => {
                with_lanes!(bits, T => kernels::gather::<_, i32, T>(&self.numbers, positions.first(lanes), to.first_mut(lanes)))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::vector::InstructionSet;

    #[test]
    fn every_instruction_set_finds_each_entry_and_the_same_past_the_end() {
        let mut positions = Column::boxed();
        (0..SHORT).for_each(|lane| positions.set(lane, Bits::Eight, lane as i32));
        for length in 1..=SHORT {
            let numbers: Vec<i32> = (0..length as i32).map(|position| position * 251 + 3).collect();
            let (list, mut to) = (Listing::new(numbers.clone(), Bits::Sixteen), Column::boxed());
            let mut found = InstructionSet::available().into_iter().map(|set| {
                fearless_simd::dispatch!(set.vectors().level(), simd => list.look_up(simd, &positions, SHORT, &mut to));
                (0..SHORT).map(|lane| to.number(lane, Bits::Sixteen, 0)).collect::<Vec<_>>()
            });
            let first = found.next().unwrap();
            assert_eq!(first[..length], numbers);
            assert!(found.all(|other| other == first), "{length} entries");
        }
    }
}
