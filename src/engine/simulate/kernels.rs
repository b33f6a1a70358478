//! The simulator's inner loops: one operation over a column, written so that the compiler vectorises it.

use std::hint::select_unpredictable;

use super::code::Test;
use super::sampler::{Sampler, slot};
use super::vectors::{GROUP, Vectors};
use crate::procedure::Op;

/// The trials that are played at a time. It is part of what a seed means.
pub const WIDTH: usize = 512;
/// Loops narrow their columns in steps of this many lanes.
pub const CHUNK: usize = 64;

/// One number for each trial of a batch.
#[derive(Clone)]
#[repr(align(64))]
pub struct Column(pub [i32; WIDTH]);

/// A bit for each lane.
#[derive(Default)]
pub struct Lanes([[u16; CHUNK / GROUP]; WIDTH / CHUNK]);

#[derive(Clone, Copy)]
pub enum Input<'a> {
    Column(&'a [i32]),
    Const(i32),
}

impl Column {
    pub fn boxed() -> Box<Self> {
        Box::new(Self([0; WIDTH]))
    }

    /// The first `lanes`, in a form that shows the compiler that they are whole chunks.
    #[inline(always)]
    pub fn first(&self, lanes: usize) -> &[i32] {
        &self.0[..lanes.min(WIDTH) & !(CHUNK - 1)]
    }

    #[inline(always)]
    pub fn first_mut(&mut self, lanes: usize) -> &mut [i32] {
        &mut self.0[..lanes.min(WIDTH) & !(CHUNK - 1)]
    }
}

impl Input<'_> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> i32 {
        match self {
            Self::Column(column) => column[lane],
            Self::Const(number) => number,
        }
    }
}

impl Lanes {
    /// The lanes that hold `value`.
    #[inline(always)]
    pub fn holding(vectors: impl Vectors, column: &[i32], value: i32) -> Self {
        let mut lanes = Self::default();
        for (bits, group) in lanes.0.as_flattened_mut().iter_mut().zip(column.as_chunks::<GROUP>().0) {
            *bits = vectors.find(*group, value);
        }
        lanes
    }

    /// Lists them in rising order at the start of `list`, and gives the list.
    #[inline(always)]
    pub fn list<'a>(&self, list: &'a mut Column) -> &'a [i32] {
        let mut count = 0;
        for (chunk, groups) in self.0.iter().enumerate() {
            let mut bits = groups.iter().rev().fold(0, |bits, &group| bits << GROUP | u64::from(group));
            while bits != 0 {
                list.0[count % WIDTH] = (chunk * CHUNK) as i32 + bits.trailing_zeros() as i32;
                count += 1;
                bits &= bits - 1;
            }
        }
        &list.0[..count]
    }
}

#[inline(always)]
pub fn map(from: &[i32], to: &mut [i32], result: impl Fn(i32) -> i32) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = result(from);
    }
}

#[inline(always)]
pub fn map_pairs(a: &[i32], b: &[i32], to: &mut [i32], result: impl Fn(i32, i32) -> i32) {
    for ((to, &a), &b) in to.iter_mut().zip(a).zip(b) {
        *to = result(a, b);
    }
}

#[inline(always)]
pub fn combine(a: Input, b: Input, to: &mut [i32], result: impl Fn(i32, i32) -> i32) {
    match (a, b) {
        (Input::Column(a), Input::Column(b)) => map_pairs(a, b, to, result),
        (Input::Column(a), Input::Const(b)) => map(a, to, |a| result(a, b)),
        (Input::Const(a), Input::Column(b)) => map(b, to, |b| result(a, b)),
        (Input::Const(a), Input::Const(b)) => to.fill(result(a, b)),
    }
}

/// Division, rounding down, by a positive constant: a multiplication and a shift (Granlund and Montgomery, 1994).
#[inline(always)]
fn divider(divisor: i32) -> impl Fn(i32) -> i32 {
    let shift = 31 + (divisor as u32).next_power_of_two().ilog2();
    let factor = (1u64 << shift).div_ceil(divisor as u64) as u32;
    move |number| {
        let sign = number >> 31;
        sign ^ ((u64::from((number ^ sign) as u32) * u64::from(factor)) >> shift) as i32
    }
}

/// Runs `$body` with `$known` as a constant equal to `$op`, so that each operation gets a loop of its own.
macro_rules! for_each_op {
    ($op:expr, $known:ident => $body:expr) => {
        for_each_op!($op, $known => $body; Add Sub Mul Div Rem Distance Min Max Less AtMost Equal Unequal)
    };
    ($op:expr, $known:ident => $body:expr; $($name:ident)*) => {
        match $op {
            $(Op::$name => {
                const $known: Op = Op::$name;
                $body
            })*
        }
    };
}

#[inline(always)]
pub fn binary(op: Op, a: Input, b: Input, to: &mut [i32]) {
    match (op, a, b) {
        (Op::Div, Input::Column(a), Input::Const(divisor @ 1..)) => map(a, to, divider(divisor)),
        (Op::Rem, Input::Column(a), Input::Const(divisor @ 1..)) => {
            let divide = divider(divisor);
            map(a, to, |a| a.wrapping_sub(divide(a).wrapping_mul(divisor)));
        }
        _ => for_each_op!(op, OP => combine(a, b, to, |a, b| OP.wrapping(a, b))),
    }
}

/// Marks the lanes in which the operation might fault, and says whether there are any. It errs towards yes.
#[inline(always)]
pub fn might_fault(op: Op, a: Input, b: Input, scratch: &mut [i32]) -> bool {
    let size = |number: i32| number as f32;
    match op {
        Op::Div | Op::Rem => combine(a, b, scratch, |a, b| i32::from(b == 0) | i32::from(a == i32::MIN)),
        Op::Mul => combine(a, b, scratch, |a, b| i32::from((size(a) * size(b)).abs() > 2e9)),
        _ => combine(a, b, scratch, |a, b| (a.wrapping_add(1 << 29) | b.wrapping_add(1 << 29)) >> 30),
    }
    scratch.iter().fold(0, |any, &mark| any | mark) != 0
}

#[inline(always)]
pub fn select(condition: &[i32], test: Test, yes: Input, no: Input, to: &mut [i32]) {
    // An `if` here can be compiled into picking an address and loading from it, which halves the speed of a run.
    let pick = |condition: i32, yes: i32, no: i32| select_unpredictable(test.passes(condition), yes, no);
    match (yes, no) {
        (Input::Column(yes), Input::Column(no)) => {
            for (((to, &condition), &yes), &no) in to.iter_mut().zip(condition).zip(yes).zip(no) {
                *to = pick(condition, yes, no);
            }
        }
        (_, Input::Const(no)) => combine(Input::Column(condition), yes, to, |condition, yes| pick(condition, yes, no)),
        (Input::Const(yes), Input::Column(no)) => {
            map_pairs(condition, no, to, |condition, no| pick(condition, yes, no))
        }
    }
}

/// The table's entry for each index, taken modulo its size, which is a power of two.
///
/// Plain loads beat the processor's gather instructions, so this stays out of the vectorised builds.
#[inline(never)]
pub fn gather(table: &[i32], indices: &[i32], to: &mut [i32]) {
    let Some(mask) = table.len().checked_sub(1) else { return };
    let entry = |index: i32| table[index as u32 as usize & mask];
    let ((whole, rest), (to_whole, to_rest)) = (indices.as_chunks::<8>(), to.as_chunks_mut::<8>());
    to_whole.iter_mut().zip(whole).for_each(|(to, indices)| (0..8).for_each(|lane| to[lane] = entry(indices[lane])));
    map(rest, to_rest, entry);
}

/// Which table each lane draws from, if they differ, and a random word for each.
type Bits<'a> = (Option<&'a [i32]>, &'a [u16]);

/// The first level of a draw: writes each lane's place among the sampler's slots, and the number that `by_slot` has
/// there. Gives the lanes that must draw again.
#[inline(always)]
pub fn draw(
    vectors: impl Vectors,
    sampler: &Sampler,
    by_slot: &[i32],
    bits: Bits,
    to: &mut [i32],
    places: &mut [i32],
) -> Lanes {
    match sampler.cells.len() {
        8 => return draw_in_registers::<8>(vectors, sampler, by_slot, bits, to, places),
        16 => return draw_in_registers::<16>(vectors, sampler, by_slot, bits, to, places),
        32 => return draw_in_registers::<32>(vectors, sampler, by_slot, bits, to, places),
        _ => {}
    }
    let ((keys, words), mask, shift) = (bits, sampler.slots as i32 - 1, sampler.slots.ilog2());
    places.iter_mut().zip(words).for_each(|(place, &word)| *place = i32::from(u16::from_le(word)) & mask);
    places.iter_mut().zip(keys.unwrap_or_default()).for_each(|(place, &key)| *place |= key << shift);
    gather(&sampler.cells, places, to);
    for ((place, cell), &word) in places.iter_mut().zip(&mut *to).zip(words) {
        *cell = slot(u16::from_le(word).into(), *cell, mask);
        *place = *place & !mask | *cell;
    }
    let again = Lanes::holding(vectors, to, mask);
    gather(by_slot, places, to);
    again
}

#[inline(always)]
fn draw_in_registers<const SIZE: usize>(
    vectors: impl Vectors,
    sampler: &Sampler,
    by_slot: &[i32],
    (keys, words): Bits,
    to: &mut [i32],
    places: &mut [i32],
) -> Lanes {
    let (mut again, mask, shift) = (Lanes::default(), sampler.slots as i32 - 1, sampler.slots.ilog2());
    let (Some(&cells), Some(&by_slot)) = (sampler.cells.first_chunk::<SIZE>(), by_slot.first_chunk::<SIZE>()) else {
        return again;
    };
    let keys = keys.unwrap_or(&[0; WIDTH]).as_chunks::<GROUP>().0.iter().zip(words.as_chunks::<GROUP>().0);
    let outputs = to.as_chunks_mut::<GROUP>().0.iter_mut().zip(places.as_chunks_mut::<GROUP>().0);
    for (((keys, words), (to, places)), again) in keys.zip(outputs).zip(again.0.as_flattened_mut()) {
        let (mut place, mut slots) = ([0; GROUP], [0; GROUP]);
        let word = |lane: usize| i32::from(u16::from_le(words[lane]));
        for lane in 0..GROUP {
            place[lane] = keys[lane] << shift | word(lane) & mask;
        }
        let cell = vectors.look_up(&cells, place);
        for lane in 0..GROUP {
            slots[lane] = slot(word(lane), cell[lane], mask);
            place[lane] = keys[lane] << shift | slots[lane];
        }
        (*to, *places, *again) = (vectors.look_up(&by_slot, place), place, vectors.find(slots, mask));
    }
    again
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dividing_by_multiplying_rounds_down_for_every_size_of_number() {
        let edges = |around: i32| (-3..=3).map(move |step| around.saturating_add(step));
        for divisor in (1..70).chain([1 << 20, 1_000_003, (1 << 30) + 1, i32::MAX]) {
            let multiple = i32::MAX / divisor * divisor;
            for number in [0, divisor, -divisor, multiple, -multiple, i32::MIN].into_iter().flat_map(edges) {
                assert_eq!(divider(divisor)(number), number.div_euclid(divisor), "{number} / {divisor}");
            }
        }
    }
}
