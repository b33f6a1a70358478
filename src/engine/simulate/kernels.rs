//! The simulator's inner loops: one operation over a column, written so that the compiler vectorises it.

use super::sampler::slot;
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
pub fn select(condition: &[i32], yes: Input, no: Input, to: &mut [i32]) {
    let pick = |condition: i32, yes: i32, no: i32| if condition != 0 { yes } else { no };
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
#[inline(always)]
pub fn look_up(vectors: impl Vectors, table: &[i32], indices: &[i32], to: &mut [i32]) {
    #[inline(always)]
    fn small<const SIZE: usize>(vectors: impl Vectors, table: &[i32; SIZE], indices: &[i32], to: &mut [i32]) {
        let table = *table;
        for (to, indices) in to.as_chunks_mut::<GROUP>().0.iter_mut().zip(indices.as_chunks::<GROUP>().0) {
            *to = vectors.look_up(&table, *indices);
        }
    }
    if let Ok(table) = table.try_into() {
        small::<8>(vectors, table, indices, to);
    } else if let Ok(table) = table.try_into() {
        small::<16>(vectors, table, indices, to);
    } else if let Ok(table) = table.try_into() {
        small::<32>(vectors, table, indices, to);
    } else {
        gather(table, indices, to);
    }
}

/// Plain loads beat the processor's gather instructions, so this stays out of the vectorised builds.
#[inline(never)]
pub fn gather(table: &[i32], indices: &[i32], to: &mut [i32]) {
    let Some(mask) = table.len().checked_sub(1) else { return };
    for (to, indices) in to.chunks_mut(8).zip(indices.chunks(8)) {
        match (<&mut [i32; 8]>::try_from(&mut *to), <&Group8>::try_from(indices)) {
            (Ok(to), Ok(indices)) => (0..8).for_each(|lane| to[lane] = table[indices[lane] as u32 as usize & mask]),
            _ => map(indices, to, |index| table[index as u32 as usize & mask]),
        }
    }
}
type Group8 = [i32; 8];

/// Draws a slot of an alias table for each random word.
#[inline(always)]
pub fn draw_slots(vectors: impl Vectors, cells: &[i32], words: &[i32], to: &mut [i32]) {
    look_up(vectors, cells, words, to);
    let mask = cells.len() as i32 - 1;
    for (to, &word) in to.iter_mut().zip(words) {
        *to = slot(word, *to, mask);
    }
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
