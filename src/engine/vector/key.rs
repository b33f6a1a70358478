//! Packs several numbers into one small index, from the values that they have been seen to take.

use super::column::Lane;
use crate::program::common_step;
use crate::program::passes::Range;

/// The values that a number has been seen to take: a range, in equal steps.
#[derive(Debug, Clone, Copy)]
pub struct Seen {
    range: Range,
    /// 0 while there has been only one value.
    step: u32,
}

impl Seen {
    pub fn of(values: impl IntoIterator<Item = i32>) -> Option<Self> {
        values.into_iter().fold(None, |seen, value| Some(Self::with(seen, value)))
    }

    /// The same for at least one value, and quicker for many: a step is looked for only where it could save much.
    pub fn of_many(values: impl Iterator<Item = i32> + Clone) -> Self {
        const NARROW: u64 = 32;
        let ends = |(low, high): (i32, i32), value: i32| (low.min(value), high.max(value));
        let (low, high) = values.clone().fold((i32::MAX, i32::MIN), ends);
        let range = Range { low, high };
        let mut step = u32::from(range.len() <= NARROW);
        for value in values {
            if step == 1 {
                break;
            }
            step = common_step(value.abs_diff(low), step);
        }
        Self { range, step }
    }

    fn with(seen: Option<Self>, value: i32) -> Self {
        let Some(Self { range, step }) = seen else { return Self { range: Range::only(value), step: 0 } };
        let step = if step == 1 { 1 } else { common_step(step, value.abs_diff(range.low)) };
        Self { range: range.join(Range::only(value)), step }
    }

    /// Reaches a little further, within what is possible, for the rarer values that a long run will meet.
    pub fn widened(self, possible: Range) -> Self {
        let step = i64::from(self.step.max(1));
        let margin = (self.count() as i64 / 4) * step;
        let room = |gap: i64| gap.clamp(0, margin) / step * step;
        let (low, high) = (i64::from(self.range.low), i64::from(self.range.high));
        let floor = if low >= 0 { possible.low.max(0) } else { possible.low };
        let range = Range::clamped(low - room(low - i64::from(floor)), high + room(i64::from(possible.high) - high));
        Self { range, ..self }
    }

    pub fn count(self) -> u64 {
        (self.range.len() - 1) / u64::from(self.step.max(1)) + 1
    }
}

/// One number's part in a key.
#[derive(Debug, Clone, Copy)]
pub struct Axis {
    pub low: i32,
    pub step: u32,
    /// Undoes multiplying by the odd part of the step, modulo 2^32.
    inverse: u32,
    pub count: u32,
    stride: u32,
}

/// Keys run from 0 up to `cells`. Any key that high stands for values that don't fit.
#[derive(Debug, Clone)]
pub struct Layout {
    pub axes: Vec<Axis>,
    pub cells: u32,
}

impl Axis {
    /// Adds this number of each lane into its key, or makes the key as high as it goes if the number doesn't fit.
    #[inline(always)]
    pub fn add<T: Lane, K: Lane>(self, values: &[T], keys: &mut [K]) {
        let (low, last, stride) = (T::cut(self.low), T::cut(self.count as i32 - 1), K::cut(self.stride as i32));
        let part = |position: T| {
            let part = K::cut(position.unsigned() as i32).times(stride);
            std::hint::select_unpredictable(position.is_within(last), part, K::cut(-1))
        };
        if self.step == 1 {
            for (key, &value) in keys.iter_mut().zip(values) {
                *key = key.plus_capped(part(value.minus(low)));
            }
        } else {
            // Exact division by the step: anything that isn't a multiple of it comes out huge.
            let (inverse, twos) = (T::cut(self.inverse as i32), self.step.trailing_zeros());
            for (key, &value) in keys.iter_mut().zip(values) {
                *key = key.plus_capped(part(value.minus(low).times(inverse).rotated(twos)));
            }
        }
    }

    pub fn value(self, key: u32) -> i32 {
        self.low.wrapping_add_unsigned(key / self.stride % self.count * self.step)
    }
}

impl Layout {
    /// A cell for each combination of the values seen, or none at all if that makes more than `most`.
    pub fn new(seen: &[Seen], most: u32) -> Self {
        if seen.iter().map(|seen| seen.count()).fold(1, u64::saturating_mul) > most.into() {
            return Self::empty();
        }
        let mut cells = 1;
        let axis = |seen: &Seen| {
            let (step, count, stride) = (seen.step.max(1), seen.count() as u32, cells);
            cells *= count;
            let odd = step >> step.trailing_zeros();
            // Newton's method doubles the correct bits each time.
            let inverse = (0..5).fold(odd, |guess, _| guess.wrapping_mul(2u32.wrapping_sub(odd.wrapping_mul(guess))));
            Axis { low: seen.range.low, step, inverse, count, stride }
        };
        let axes = seen.iter().map(axis).collect();
        Self { axes, cells }
    }

    /// A layout in which nothing fits.
    pub fn empty() -> Self {
        Self { axes: Vec::new(), cells: 0 }
    }
}
