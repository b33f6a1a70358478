//! The engines' inner loops: one operation over a column, written so that the compiler vectorises it.

use std::hint::select_unpredictable;

use super::column::Lane;
use crate::program::Op;
use crate::program::passes::Range;

#[derive(Clone, Copy)]
pub enum Input<'a, T = i32> {
    Column(&'a [T]),
    Const(T),
}

/// Whether a number is in a range that may wrap round, as any comparison with a constant can be put.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Test {
    pub first: i32,
    pub last: i32,
}

impl Test {
    pub const NOT_ZERO: Self = Self { first: 1, last: -1 };

    /// `number op constant`, or `constant op number`, for a number in `range` of which it may hold or not.
    pub fn of(op: Op, constant: i32, is_constant_first: bool, range: Range) -> Option<Self> {
        let (above, below) = (constant.wrapping_add(1), constant.wrapping_sub(1));
        let (first, last) = match (op, is_constant_first) {
            (Op::Less, false) => (range.low, below),
            (Op::AtMost, false) => (range.low, constant),
            (Op::Less, true) => (above, range.high),
            (Op::AtMost, true) => (constant, range.high),
            (Op::Equal, _) => (constant, constant),
            (Op::Unequal, _) => (above, below),
            _ => return None,
        };
        Some(Self { first, last })
    }

    #[inline(always)]
    fn at<T: Lane>(self) -> impl Fn(T) -> bool {
        // Turned round so that one signed comparison does it, which every instruction set has.
        let turn = T::LEAST.minus(T::cut(self.first));
        let last = T::cut(self.last).plus(turn);
        move |number| number.plus(turn) <= last
    }
}

#[inline(always)]
pub fn map<A: Lane, T>(from: &[A], to: &mut [T], result: impl Fn(A) -> T) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = result(from);
    }
}

#[inline(always)]
pub fn map_pairs<A: Lane, B: Lane, T>(a: &[A], b: &[B], to: &mut [T], result: impl Fn(A, B) -> T) {
    for ((to, &a), &b) in to.iter_mut().zip(a).zip(b) {
        *to = result(a, b);
    }
}

#[inline(always)]
pub fn combine<A: Lane, B: Lane, T: Lane>(a: Input<A>, b: Input<B>, to: &mut [T], result: impl Fn(A, B) -> T) {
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

/// Gives each of these operations a loop of its own, in which it is the constant `$known`.
macro_rules! for_each_op {
    ($op:expr, $known:ident => $body:expr; $($name:ident)*; $otherwise:expr) => {
        match $op {
            $(Op::$name => {
                const $known: Op = Op::$name;
                $body
            })*
            _ => $otherwise,
        }
    };
}

/// An operation that is worked out in lanes of any width.
#[inline(always)]
pub fn arithmetic<T: Lane>(op: Op, a: Input<T>, b: Input<T>, to: &mut [T]) {
    match op {
        Op::Add => combine(a, b, to, T::plus),
        Op::Sub => combine(a, b, to, T::minus),
        Op::Mul => combine(a, b, to, T::times),
        Op::Min => combine(a, b, to, T::min),
        _ => combine(a, b, to, T::max),
    }
}

#[inline(always)]
pub fn compare<T: Lane>(op: Op, a: &[T], b: &[T], to: &mut [i8]) {
    match op {
        Op::Less => map_pairs(a, b, to, |a, b| (a < b).into()),
        Op::AtMost => map_pairs(a, b, to, |a, b| (a <= b).into()),
        Op::Equal => map_pairs(a, b, to, |a, b| (a == b).into()),
        _ => map_pairs(a, b, to, |a, b| (a != b).into()),
    }
}

#[inline(always)]
pub fn test<T: Lane>(test: Test, numbers: &[T], to: &mut [i8]) {
    let passes = test.at();
    map(numbers, to, |number| passes(number).into());
}

/// Any operation, on whole numbers.
#[inline(always)]
pub fn binary(op: Op, a: Input, b: Input, to: &mut [i32]) {
    match (op, a, b) {
        (Op::Div, Input::Column(a), Input::Const(divisor @ 1..)) => map(a, to, divider(divisor)),
        (Op::Rem, Input::Column(a), Input::Const(divisor @ 1..)) => {
            let divide = divider(divisor);
            map(a, to, |a| a.wrapping_sub(divide(a).wrapping_mul(divisor)));
        }
        _ => for_each_op!(op, OP => combine(a, b, to, |a, b| OP.wrapping(a, b));
            Div Rem Distance Less AtMost Equal Unequal; arithmetic(op, a, b, to)),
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
pub fn select<T: Lane>(condition: &[i8], test: Test, yes: Input<T>, no: Input<T>, to: &mut [T]) {
    let passes = test.at();
    // An `if` here can be compiled into picking an address and loading from it, which halves the speed of a run.
    let pick = |condition: i8, yes: T, no: T| select_unpredictable(passes(condition), yes, no);
    match (yes, no) {
        (Input::Column(yes), Input::Column(no)) => {
            for (((to, &condition), &yes), &no) in to.iter_mut().zip(condition).zip(yes).zip(no) {
                *to = pick(condition, yes, no);
            }
        }
        (Input::Column(yes), Input::Const(no)) => {
            map_pairs(condition, yes, to, |condition, yes| pick(condition, yes, no))
        }
        (Input::Const(yes), Input::Column(no)) => {
            map_pairs(condition, no, to, |condition, no| pick(condition, yes, no))
        }
        (Input::Const(yes), Input::Const(no)) => map(condition, to, |condition| pick(condition, yes, no)),
    }
}

/// A number in a lane of another width. It isn't below `low`, or too far above it for its own lane.
#[inline(always)]
fn resized<A: Lane, T: Lane>(number: A, low: i32) -> T {
    T::cut(number.minus(A::cut(low)).unsigned() as i32).plus(T::cut(low))
}

#[inline(always)]
pub fn resize<A: Lane, T: Lane>(from: &[A], low: i32, to: &mut [T]) {
    if low == 0 { map(from, to, |number| resized(number, 0)) } else { map(from, to, |number| resized(number, low)) }
}

#[inline(always)]
pub fn add_bytes<T: Lane>(totals: &[T], steps: &[i8], low: i32, to: &mut [T]) {
    map_pairs(totals, steps, to, |total, step| total.plus(resized(step, low)));
}

/// The table's entry for each index, taken modulo its size, which is a power of two.
///
/// Plain loads beat the processor's gather instructions, so this stays out of the vectorised builds.
#[inline(never)]
pub fn gather<E: Lane, I: Lane, T: Lane>(table: &[E], indices: &[I], to: &mut [T]) {
    let Some(mask) = table.len().checked_sub(1) else { return };
    let entry = |index: I| T::cut(table[index.unsigned() as usize & mask].into());
    for (to, indices) in to.as_chunks_mut::<8>().0.iter_mut().zip(indices.as_chunks::<8>().0) {
        (0..8).for_each(|lane| to[lane] = entry(indices[lane]));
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
