//! What can be read from a roll, and how the readings of its dice go together.

use smallvec::SmallVec;

/// One figure that can be read from a roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// The sum of the faces, or the successes.
    Total,
    /// The dice that first showed 1. Throws added by an explosion don't count.
    Ones,
    /// The throws that were no success, added ones included.
    Misses,
    /// The best die and the worst; 0 if there are no dice.
    Highest,
    Lowest,
    /// The successes by one of the roll's further ways of counting.
    Count(usize),
}

/// A number for each of the parts that are read, from one die or from several.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reading(pub SmallVec<[i32; 4]>);

impl Part {
    pub(super) fn adds_up(self) -> bool {
        !matches!(self, Self::Highest | Self::Lowest)
    }

    fn of_no_dice(self) -> i32 {
        match self {
            Self::Highest => i32::MIN,
            Self::Lowest => i32::MAX,
            _ => 0,
        }
    }
}

impl Reading {
    pub(super) fn of_no_dice(parts: &[Part]) -> Self {
        Self(parts.iter().map(|part| part.of_no_dice()).collect())
    }

    /// The reading of these dice and those together.
    pub(super) fn with(&self, other: &Self, parts: &[Part]) -> Self {
        let both = parts.iter().zip(self.0.iter().zip(&other.0)).map(|(part, (&a, &b))| match part {
            Part::Highest => a.max(b),
            Part::Lowest => a.min(b),
            _ => a.saturating_add(b),
        });
        Self(both.collect())
    }

    /// As a procedure sees it.
    pub(super) fn finished(self, parts: &[Part]) -> Self {
        Self(
            parts
                .iter()
                .zip(self.0)
                .map(|(part, number)| if number == part.of_no_dice() { 0 } else { number })
                .collect(),
        )
    }
}
