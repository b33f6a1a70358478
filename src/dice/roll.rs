//! The description of a roll, and the checks that it can be made.

use std::fmt;
use std::sync::Arc;

use crate::limits;
use crate::words::grouped;

/// A roll of like dice. `N` is a number, or whatever stands for one until the roll is made.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Dice<N = i32> {
    /// Fewer than none counts as none.
    pub count: N,
    pub sides: N,
    /// What each side shows, in rising order, unless that is its number.
    pub faces: Option<Arc<[i32]>>,
    /// They apply in this order. There is at most one explosion, and those that keep dice stand together.
    pub modifiers: Vec<Modifier<N>>,
    /// Counts successes in place of adding faces.
    pub hits: Option<Hits<N>>,
    /// Further ways to count the same dice.
    pub counts: Vec<Hits<N>>,
}

/// The faces from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Faces<N = i32> {
    pub low: N,
    pub high: N,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Modifier<N = i32> {
    /// These faces are thrown again and replaced; with `once`, the second face stands whatever it is.
    Reroll {
        faces: Faces<N>,
        once: bool,
    },
    Explode(Explosion<N>),
    /// A lower face counts as this one.
    AtLeast(N),
    AtMost(N),
    Keep(Keep<N>),
}

/// Some faces add another throw to their die, with no depth limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Explosion<N = i32> {
    /// Without these, the top face.
    pub on: Option<Faces<N>>,
    /// Whether the added throw adds no more.
    pub once: bool,
    pub added: Added,
    /// Whether each added throw is worth 1 less.
    pub penetrates: bool,
}

/// What the throws that an explosion adds count as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Added {
    /// Successes are counted on each throw. Such dice are only added up or counted, so nothing more need be said.
    Unsaid,
    /// A die's throws are one value.
    Compounded,
    /// Each is a die of its own, also to a keep, a drop, the highest and the lowest.
    Separate,
}

/// Which faces are successes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hits<N = i32> {
    pub faces: Faces<N>,
    /// The successes that count twice.
    pub doubled: Option<Faces<N>>,
}

/// Keeps or drops the best or worst dice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Keep<N = i32> {
    pub count: N,
    pub highest: bool,
    pub drops: bool,
}

impl Faces {
    pub fn contains(self, face: i32) -> bool {
        (self.low..=self.high).contains(&face)
    }
}

impl<N: From<i32>> Faces<N> {
    pub fn from_up(low: impl Into<N>) -> Self {
        Self { low: low.into(), high: i32::MAX.into() }
    }
}

impl<N> Faces<N> {
    fn try_map<M, E>(&self, change: &mut impl FnMut(&N) -> Result<M, E>) -> Result<Faces<M>, E> {
        Ok(Faces { low: change(&self.low)?, high: change(&self.high)? })
    }
}

impl Hits {
    /// The successes that a face is worth.
    pub fn of(self, face: i32) -> i32 {
        if self.faces.contains(face) {
            1 + i32::from(self.doubled.is_some_and(|faces| faces.contains(face)))
        } else {
            0
        }
    }
}

impl<N> Hits<N> {
    pub fn try_map<M, E>(&self, change: &mut impl FnMut(&N) -> Result<M, E>) -> Result<Hits<M>, E> {
        let faces = self.faces.try_map(change)?;
        Ok(Hits { faces, doubled: self.doubled.as_ref().map(|doubled| doubled.try_map(change)).transpose()? })
    }
}

impl<N> Explosion<N> {
    pub const USUAL: Self = Self { on: None, once: false, added: Added::Unsaid, penetrates: false };
}

impl Keep {
    /// Of the dice in this stretch of ranks, the best first, those that it leaves.
    pub fn leaves(self, ranks: std::ops::Range<usize>) -> std::ops::Range<usize> {
        let count = (self.count.max(0) as usize).min(ranks.len());
        let kept = if self.drops { ranks.len() - count } else { count };
        if self.highest != self.drops { ranks.start..ranks.start + kept } else { ranks.end - kept..ranks.end }
    }
}

impl<N> Modifier<N> {
    fn try_map<M, E>(&self, change: &mut impl FnMut(&N) -> Result<M, E>) -> Result<Modifier<M>, E> {
        Ok(match *self {
            Self::Reroll { ref faces, once } => Modifier::Reroll { faces: faces.try_map(change)?, once },
            Self::Explode(Explosion { ref on, once, added, penetrates }) => {
                let on = on.as_ref().map(|faces| faces.try_map(change)).transpose()?;
                Modifier::Explode(Explosion { on, once, added, penetrates })
            }
            Self::AtLeast(ref face) => Modifier::AtLeast(change(face)?),
            Self::AtMost(ref face) => Modifier::AtMost(change(face)?),
            Self::Keep(Keep { ref count, highest, drops }) => {
                Modifier::Keep(Keep { count: change(count)?, highest, drops })
            }
        })
    }

    pub fn keeps(&self) -> bool {
        matches!(self, Self::Keep(_))
    }
}

impl<N: From<i32>> Dice<N> {
    /// Plain dice, added up.
    pub fn new(count: impl Into<N>, sides: impl Into<N>) -> Self {
        Self::plain(count.into(), sides.into())
    }

    pub fn exploding(mut self, explodes: bool) -> Self {
        self.modifiers.extend(explodes.then_some(Modifier::Explode(Explosion::USUAL)));
        self
    }

    /// Counts the faces at or above `target`.
    pub fn hitting_on(self, target: i32) -> Self {
        Self { hits: Some(Hits { faces: Faces::from_up(target), doubled: None }), ..self }
    }

    /// Counts successes on `face` or above twice.
    pub fn doubling(self, face: i32) -> Self {
        Self { hits: self.hits.map(|hits| Hits { doubled: Some(Faces::from_up(face)), ..hits }), ..self }
    }
}

impl<N> Dice<N> {
    pub fn plain(count: N, sides: N) -> Self {
        Self { count, sides, faces: None, modifiers: Vec::new(), hits: None, counts: Vec::new() }
    }

    pub fn explosion(&self) -> Option<&Explosion<N>> {
        self.modifiers
            .iter()
            .find_map(|modifier| if let Modifier::Explode(explosion) = modifier { Some(explosion) } else { None })
    }

    pub fn compounds(&self) -> bool {
        self.explosion().is_some_and(|explosion| explosion.added == Added::Compounded)
    }

    /// Whether the dice that an explosion adds stand alone.
    pub fn adds_separate_dice(&self) -> bool {
        self.explosion().is_some_and(|explosion| explosion.added == Added::Separate)
    }

    /// The keep or drop that chooses among the dice first thrown and those that they add, if there is one.
    pub fn keep_among_separate(&self) -> Option<&Keep<N>> {
        let from_the_explosion = self.modifiers.iter().skip_while(|modifier| !matches!(modifier, Modifier::Explode(_)));
        let mut keeps = from_the_explosion.filter_map(|modifier| match modifier {
            Modifier::Keep(keep) => Some(keep),
            _ => None,
        });
        keeps.next().filter(|_| self.adds_separate_dice())
    }

    /// The same roll with each of its numbers replaced, always in the same order.
    pub fn try_map<M, E>(&self, mut change: impl FnMut(&N) -> Result<M, E>) -> Result<Dice<M>, E> {
        Ok(Dice {
            count: change(&self.count)?,
            sides: change(&self.sides)?,
            faces: self.faces.clone(),
            modifiers: self.modifiers.iter().map(|modifier| modifier.try_map(&mut change)).collect::<Result<_, E>>()?,
            hits: self.hits.as_ref().map(|hits| hits.try_map(&mut change)).transpose()?,
            counts: self.counts.iter().map(|hits| hits.try_map(&mut change)).collect::<Result<_, E>>()?,
        })
    }

    pub fn map<M>(&self, mut change: impl FnMut(&N) -> M) -> Dice<M> {
        let Ok(dice) = self.try_map(|number| Ok::<_, std::convert::Infallible>(change(number)));
        dice
    }
}

impl Dice {
    /// What the side of this number shows.
    pub fn face(&self, side: i32) -> i32 {
        self.faces.as_ref().map_or(side, |faces| faces[side as usize - 1])
    }

    /// The roll with its count brought into range, if it can be made at all.
    pub fn checked(self) -> Result<Self, DiceError> {
        let count = self.count.max(0);
        if count > limits::DICE {
            return Err(DiceError::TooMany(count));
        }
        if !(1..=limits::SIDES).contains(&self.sides) {
            return Err(DiceError::Sides(self.sides));
        }
        let (bottom, top) = (self.face(1), self.face(self.sides));
        for modifier in &self.modifiers {
            let again = match *modifier {
                Modifier::Reroll { faces, once: false } => faces,
                Modifier::Explode(Explosion { on, once: false, .. }) => on.unwrap_or(Faces::from_up(top)),
                Modifier::AtLeast(face) | Modifier::AtMost(face) if face.unsigned_abs() > limits::FACE as u32 => {
                    return Err(DiceError::Face(face));
                }
                _ => continue,
            };
            if again.contains(bottom) && again.contains(top) {
                return Err(DiceError::Endless);
            }
        }
        Ok(Self { count, ..self })
    }

    /// The ranks of those that are kept out of so many dice, the best first.
    pub(super) fn kept(&self, dice: usize) -> std::ops::Range<usize> {
        self.modifiers.iter().fold(0..dice, |ranks, modifier| match modifier {
            Modifier::Keep(keep) => keep.leaves(ranks),
            _ => ranks,
        })
    }

    pub fn too_big(&self) -> DiceError {
        DiceError::TableTooBig { count: self.count, sides: self.sides }
    }
}

/// Why a roll cannot be made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DiceError {
    TooMany(i32),
    Sides(i32),
    Face(i32),
    Endless,
    TableTooBig { count: i32, sides: i32 },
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
            Self::Face(face) => {
                write!(f, "a face of {} is past the limit of {} either way", grouped(face), grouped(limits::FACE))
            }
            Self::Endless => write!(f, "this die would explode or be rerolled for ever"),
            Self::TableTooBig { count, sides } => {
                write!(f, "{count}d{sides} has too many results, past the limit on building a roll's table")
            }
        }
    }
}
