//! The description of a roll, and the checks that it can be made.

use std::fmt;

use crate::limits;
use crate::words::grouped;

/// A roll of like dice. `N` is a number, or whatever stands for one until the roll is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dice<N = i32> {
    /// Fewer than none counts as none.
    pub count: N,
    pub sides: N,
    /// Whether the top face is thrown again and added to the same die, with no depth limit.
    pub explodes: bool,
    pub reroll: Option<Reroll<N>>,
    /// Counts successes in place of adding faces.
    pub hits: Option<Hits<N>>,
    pub keep: Option<Keep<N>>,
}

/// The faces from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Faces<N = i32> {
    pub low: N,
    pub high: N,
}

/// Faces that are thrown again and replaced, on a die's first throw or after it explodes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reroll<N = i32> {
    pub faces: Faces<N>,
    /// Whether the second face stands whatever it is.
    pub once: bool,
}

/// Which faces are successes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hits<N = i32> {
    pub faces: Faces<N>,
    /// A success on this face or above counts twice.
    pub double_from: N,
}

/// Keeps only the best or worst dice; an exploded die counts as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Keep<N = i32> {
    pub count: N,
    pub highest: bool,
}

/// One figure that can be read from a roll.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    /// The sum of the faces, or the successes.
    Total,
    /// The dice that first showed 1. Throws added by an explosion don't count.
    Ones,
    /// The throws that were no success, added ones included.
    Misses,
}

impl Faces {
    pub fn contains(self, face: i32) -> bool {
        (self.low..=self.high).contains(&face)
    }
}

impl<N: From<i32>> Dice<N> {
    /// Plain dice, added up.
    pub fn new(count: impl Into<N>, sides: impl Into<N>) -> Self {
        Self { count: count.into(), sides: sides.into(), explodes: false, reroll: None, hits: None, keep: None }
    }

    pub fn exploding(self, explodes: bool) -> Self {
        Self { explodes, ..self }
    }

    /// Counts the faces at or above `target`.
    pub fn hitting_on(self, target: i32) -> Self {
        let faces = Faces { low: target.into(), high: i32::MAX.into() };
        Self { hits: Some(Hits { faces, double_from: i32::MAX.into() }), ..self }
    }

    /// Counts successes on `face` or above twice.
    pub fn doubling(self, face: i32) -> Self {
        Self { hits: self.hits.map(|hits| Hits { double_from: face.into(), ..hits }), ..self }
    }
}

impl<N> Dice<N> {
    /// The same roll with each of its numbers replaced, always in the same order.
    pub fn try_map<M, E>(&self, mut change: impl FnMut(&N) -> Result<M, E>) -> Result<Dice<M>, E> {
        let mut dice = Dice {
            count: change(&self.count)?,
            sides: change(&self.sides)?,
            explodes: self.explodes,
            reroll: None,
            hits: None,
            keep: None,
        };
        if let Some(Reroll { faces, once }) = &self.reroll {
            dice.reroll =
                Some(Reroll { faces: Faces { low: change(&faces.low)?, high: change(&faces.high)? }, once: *once });
        }
        if let Some(Hits { faces, double_from }) = &self.hits {
            let faces = Faces { low: change(&faces.low)?, high: change(&faces.high)? };
            dice.hits = Some(Hits { faces, double_from: change(double_from)? });
        }
        if let Some(Keep { count, highest }) = &self.keep {
            dice.keep = Some(Keep { count: change(count)?, highest: *highest });
        }
        Ok(dice)
    }

    pub fn map<M>(&self, mut change: impl FnMut(&N) -> M) -> Dice<M> {
        let Ok(dice) = self.try_map(|number| Ok::<_, std::convert::Infallible>(change(number)));
        dice
    }
}

impl Dice {
    /// The roll with its counts brought into range, if it can be made at all.
    pub fn checked(self) -> Result<Self, DiceError> {
        let count = self.count.max(0);
        if count > limits::DICE {
            return Err(DiceError::TooMany(count));
        }
        if !(1..=limits::SIDES).contains(&self.sides) {
            return Err(DiceError::Sides(self.sides));
        }
        let always_rerolled = |face| self.reroll.is_some_and(|reroll| !reroll.once && reroll.faces.contains(face));
        let can_stop = |face| !(always_rerolled(face) || self.explodes && face == self.sides);
        if !(1..=self.sides).any(can_stop) {
            return Err(DiceError::Endless);
        }
        let keep = self.keep.filter(|keep| keep.count < count).map(|keep| Keep { count: keep.count.max(0), ..keep });
        Ok(Self { count, keep, ..self })
    }
}

/// Why a roll cannot be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiceError {
    TooMany(i32),
    Sides(i32),
    Endless,
    TableTooBig(Dice),
}

impl fmt::Display for DiceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooMany(count) => {
                write!(f, "a roll of {} dice is past the limit of {} dice", grouped(count), grouped(limits::DICE))
            }
            Self::Sides(sides) => {
                write!(
                    f,
                    "a die of {} sides is outside the limit of 1 to {} sides",
                    grouped(sides),
                    grouped(limits::SIDES)
                )
            }
            Self::Endless => write!(f, "this die would explode or be rerolled for ever"),
            Self::TableTooBig(dice) => {
                write!(
                    f,
                    "{}d{} has too many results, past the limit on building a roll's table",
                    dice.count, dice.sides
                )
            }
        }
    }
}
