//! Interval arithmetic: what is sure about a number before the dice are rolled.

use crate::dice::{Dice, NEGLIGIBLE, Part};
use crate::limits;
use crate::procedure::Op;

/// The numbers from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    pub low: i32,
    pub high: i32,
}

impl Range {
    pub const ANY: Self = Self { low: i32::MIN, high: i32::MAX };
    pub const FLAG: Self = Self { low: 0, high: 1 };

    pub const fn only(value: i32) -> Self {
        Self { low: value, high: value }
    }

    /// The part of a wider range that a variable can hold.
    pub fn clamped(low: i64, high: i64) -> Self {
        let fit = |bound: i64| bound.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        Self { low: fit(low), high: fit(high) }
    }

    /// The least range that holds all these values, of which there is at least one.
    pub fn spanning(values: impl IntoIterator<Item = i32>) -> Self {
        values.into_iter().map(Self::only).reduce(Self::join).unwrap_or(Self::only(0))
    }

    pub fn constant(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn len(self) -> u64 {
        u64::from(self.high.abs_diff(self.low)) + 1
    }

    pub fn contains(self, value: i32) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_flag(self) -> bool {
        self.low >= 0 && self.high <= 1
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Self) -> Option<Self> {
        let both = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        (both.low <= both.high).then_some(both)
    }

    /// The range of `a op b` where it doesn't fault, and whether it might.
    pub fn of(op: Op, a: Self, b: Self) -> (Self, bool) {
        let corners = |b: [i32; 2]| {
            let values = [op.wide(a.low, b[0]), op.wide(a.low, b[1]), op.wide(a.high, b[0]), op.wide(a.high, b[1])];
            values.into_iter().fold((i64::MAX, i64::MIN), |(low, high), value| (low.min(value), high.max(value)))
        };
        let by_zero = matches!(op, Op::Div | Op::Rem) && b.contains(0);
        let (low, high) = match op {
            _ if a.constant().is_some() && b.constant().is_some() => corners([b.low, b.high]),
            Op::Div if by_zero => (corners([-1, 1]).0.min(0), corners([-1, 1]).1.max(0)),
            Op::Rem => ((i64::from(b.low) + 1).min(0), (i64::from(b.high) - 1).max(0)),
            Op::Distance => (0, corners([b.low, b.high]).1),
            Op::Equal | Op::Unequal if a.meet(b).is_some() => (0, 1),
            _ => corners([b.low, b.high]),
        };
        (Self::clamped(low, high), by_zero || low < i32::MIN.into() || high > i32::MAX.into())
    }

    /// Whether some roll whose numbers lie in these ranges might be one that can't be made.
    pub fn might_not_roll(dice: &Dice<Range>) -> bool {
        match dice.try_map(|range| range.constant().ok_or(())) {
            Ok(known) => known.checked().is_err(),
            Err(()) => {
                let least_sides = 1 + i32::from(dice.explodes);
                dice.count.high > limits::DICE
                    || dice.sides.low < least_sides
                    || dice.sides.high > limits::SIDES
                    || dice.reroll.is_some_and(|reroll| !reroll.once)
            }
        }
    }

    /// What can be read from a roll whose numbers lie in these ranges.
    pub fn of_roll(dice: &Dice<Range>, part: Part) -> Self {
        let count = |count: i32| i64::from(count.clamp(0, limits::DICE));
        let sides = dice.sides.high.clamp(1, limits::SIDES);
        // No table follows an explosion past the depth at which even a coin's chances are negligible.
        let throws = if dice.explodes { -NEGLIGIBLE.log2() as i64 + 2 } else { 1 };
        let most_each = match (part, &dice.hits) {
            (Part::Ones, _) => 1,
            (Part::Misses, _) => throws,
            (Part::Total, None) => throws * i64::from(sides),
            (Part::Total, Some(hits)) => throws * (1 + i64::from(hits.double_from.low <= sides)),
        };
        let adds_all_faces = part == Part::Total && dice.hits.is_none() && dice.keep.is_none();
        Self::clamped(if adds_all_faces { count(dice.count.low) } else { 0 }, count(dice.count.high) * most_each)
    }
}
