//! Interval arithmetic: what is sure about a number before the dice are rolled.

use crate::dice::{Dice, Explosion, Hits, Modifier, NEGLIGIBLE, Part};
use crate::limits;
use crate::program::expr::Op;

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
                let is_doubtful = |modifier: &Modifier<Range>| match modifier {
                    Modifier::Reroll { once, .. } => !once,
                    Modifier::Explode(explosion) => explosion.on.is_some() || dice.sides.low < 2,
                    Modifier::AtLeast(face) | Modifier::AtMost(face) => {
                        face.low < -limits::FACE || face.high > limits::FACE
                    }
                    Modifier::Keep(_) => false,
                };
                dice.count.high > limits::DICE
                    || dice.sides.low < 1
                    || dice.sides.high > limits::SIDES
                    || dice.modifiers.iter().any(is_doubtful)
            }
        }
    }

    /// What can be read from a roll whose numbers lie in these ranges.
    pub fn of_roll(dice: &Dice<Range>, part: Part) -> Self {
        // No table follows an explosion past the depth at which its chances are negligible. On the top face that is
        // no deeper than for a coin.
        let coins = -NEGLIGIBLE.log2() as i64 + 2;
        let is_on_top = dice.faces.is_none() && dice.explosion().is_some_and(|explosion| explosion.on.is_none());
        Self::of_roll_within(
            dice,
            part,
            if is_on_top { coins } else { coins * i64::from(dice.sides.high.clamp(1, limits::SIDES)) },
        )
    }

    /// The same, where no die that explodes is thrown more than so many times.
    pub(super) fn of_roll_within(dice: &Dice<Range>, part: Part, most_throws: i64) -> Self {
        let numbered = Self { low: 1, high: dice.sides.high.clamp(1, limits::SIDES) };
        let plain = dice.faces.as_ref().map_or(numbered, |faces| Self::spanning(faces.iter().copied()));
        let face = dice.modifiers.iter().fold(plain, |face, modifier| match modifier {
            Modifier::AtLeast(floor) => Self::of(Op::Max, face, *floor).0,
            Modifier::AtMost(ceiling) => Self::of(Op::Min, face, *ceiling).0,
            Modifier::Explode(Explosion { penetrates: true, .. }) => face.join(Self { low: plain.low - 1, ..plain }),
            Modifier::Reroll { .. } | Modifier::Explode(_) => face.join(plain),
            Modifier::Keep(_) => face,
        });
        let throws = dice.explosion().map_or(1, |explosion| if explosion.once { 2 } else { most_throws });
        let times = |range: Self, low: i64, high: i64| Self::of(Op::Mul, range, Self::clamped(low, high)).0;
        let successes =
            |hits: &Hits<Range>| times(Self { low: 0, high: 1 + i32::from(hits.doubled.is_some()) }, 1, throws);
        let [least, most] = [dice.count.low, dice.count.high].map(|count| i64::from(count.clamp(0, limits::DICE)));
        let least = if dice.modifiers.iter().any(Modifier::keeps) { 0 } else { least };
        let each = match (part, &dice.hits) {
            (Part::Highest | Part::Lowest, _) => return times(times(face, 1, throws), least.min(1), 1),
            (Part::Ones, _) => Self::FLAG,
            (Part::Misses, _) => Self::clamped(0, throws),
            (Part::Total, None) => times(face, 1, throws),
            (Part::Total, Some(hits)) => successes(hits),
            (Part::Count(at), _) => successes(&dice.counts[at]),
        };
        times(each, least, most)
    }
}
