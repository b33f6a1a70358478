//! One die, from its first face to its last.

use std::collections::BTreeMap;

use super::{Dice, Faces, Modifier, NEGLIGIBLE, Part, Reading};

/// The most faces that are followed through one die's explosions.
const MOST_THROWS: usize = 10_000_000;

/// A die of a roll, under some of the roll's modifiers.
#[derive(Clone, Copy)]
pub struct Die<'a> {
    pub dice: &'a Dice,
    modifiers: &'a [Modifier],
    pub parts: &'a [Part],
    /// Whether anything depends on the sum of its throws. If not, more of its states merge.
    needs_sum: bool,
}

/// The state of one die while it is thrown. Finished dice are in the order of their rank.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Throw {
    pub sum: i32,
    pub reading: Reading,
    /// The first modifier that the next face meets.
    stage: usize,
    /// The explosion that has earned the die another throw, once this one is settled.
    owed: Option<usize>,
    has_exploded: bool,
    /// Whether the last face was discarded by a reroll.
    pub is_rerolled: bool,
    pub is_done: bool,
}

impl Dice {
    /// A die as it is when any are dropped, and what is done after that to each that is kept, if anything is.
    pub(super) fn die<'a>(&'a self, parts: &'a [Part]) -> (Die<'a>, Option<Die<'a>>) {
        let keeps = self.modifiers.iter().rposition(Modifier::keeps);
        let (before, after) = self.modifiers.split_at(keeps.map_or(self.modifiers.len(), |last| last + 1));
        let compounds = self.explosion().is_some_and(|explosion| explosion.compounds);
        let needs_sum = keeps.is_some() || compounds || !parts.iter().all(|part| part.adds_up());
        let die = |modifiers| Die { dice: self, modifiers, parts, needs_sum };
        (die(before), (!after.is_empty()).then(|| die(after)))
    }
}

impl Die<'_> {
    pub fn unthrown(&self) -> Throw {
        Throw { reading: Reading(self.parts.iter().map(|_| 0).collect()), ..Throw::default() }
    }

    /// Moves a die on by a face.
    pub fn see(&self, throw: &mut Throw, mut face: i32) {
        throw.is_rerolled = false;
        for (stage, modifier) in self.modifiers.iter().enumerate().skip(throw.stage) {
            match *modifier {
                Modifier::Reroll { faces, once } if faces.contains(face) => {
                    (throw.stage, throw.is_rerolled) = (stage + usize::from(once), true);
                    return;
                }
                Modifier::Explode(explosion) if !(explosion.once && throw.has_exploded) => {
                    let on = explosion.on.unwrap_or_else(|| Faces::from_up(self.dice.face(self.dice.sides)));
                    throw.owed = on.contains(face).then_some(stage);
                }
                Modifier::AtLeast(floor) => face = face.max(floor),
                Modifier::AtMost(ceiling) => face = face.min(ceiling),
                _ => {}
            }
        }
        self.settle(throw, face);
    }

    fn settle(&self, throw: &mut Throw, face: i32) {
        let explosion = self.dice.explosion();
        let value = face - i32::from(throw.has_exploded && explosion.is_some_and(|explosion| explosion.penetrates));
        throw.sum = if self.needs_sum { throw.sum.saturating_add(value) } else { 0 };
        throw.is_done = throw.owed.is_none();
        let counted = match explosion.is_some_and(|explosion| explosion.compounds) {
            true => throw.is_done.then_some(throw.sum),
            false => Some(value),
        };
        let score = counted.map(|value| self.dice.hits.map_or(value, |hits| hits.of(value)));
        for (number, part) in throw.reading.0.iter_mut().zip(self.parts) {
            match *part {
                Part::Total => *number = number.saturating_add(score.unwrap_or(0)),
                Part::Ones => *number += i32::from(face == 1 && !throw.has_exploded),
                Part::Misses => *number += i32::from(score == Some(0)),
                Part::Highest | Part::Lowest => *number = throw.sum,
                Part::Count(at) => *number += counted.map_or(0, |value| self.dice.counts[at].of(value)),
            }
        }
        (throw.stage, throw.has_exploded) = (throw.owed.take().unwrap_or(0), !throw.is_done);
    }

    /// Each way that it can finish from here, with its chance, in rising order; none if they are too many.
    pub fn endings(&self, start: Throw) -> Option<Vec<(Throw, f64)>> {
        let (mut finished, mut live, mut thrown) = (BTreeMap::new(), BTreeMap::new(), 0);
        if start.is_done { &mut finished } else { &mut live }.insert(start, 1.0);
        while !live.is_empty() {
            for (throw, chance) in std::mem::take(&mut live) {
                // A face that is always rerolled might as well not be on the die.
                let stays = |face: &i32| match self.modifiers.get(throw.stage) {
                    Some(Modifier::Reroll { faces, once: false }) => !faces.contains(*face),
                    _ => true,
                };
                let faces = (1..=self.dice.sides).map(|side| self.dice.face(side)).filter(stays);
                let each = chance / faces.clone().count() as f64;
                for face in faces {
                    let mut next = throw.clone();
                    self.see(&mut next, face);
                    if next.is_done {
                        *finished.entry(next).or_insert(0.0) += each;
                    } else if each > NEGLIGIBLE {
                        *live.entry(next).or_insert(0.0) += each;
                    }
                }
                thrown += self.dice.sides as usize;
                if thrown > MOST_THROWS {
                    return None;
                }
            }
        }
        Some(finished.into_iter().collect())
    }
}
