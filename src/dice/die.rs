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
    /// Whether it is finished by a face that explodes, since the die that this adds is ranked apart from it.
    stops_at_explosion: bool,
}

/// The state of one die while it is thrown. Finished dice are in the order of their rank.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Throw {
    pub sum: i32,
    pub reading: Reading,
    /// The first modifier that the next face meets.
    stage: usize,
    /// The explosion that has earned the die another throw, once this one is settled; or that has added a die to it.
    owed: Option<usize>,
    has_exploded: bool,
    /// Whether the last face was discarded by a reroll.
    pub is_rerolled: bool,
    pub is_done: bool,
}

impl Throw {
    /// What finished dice are put in order by.
    pub fn rank(&self) -> (i32, &Reading) {
        (self.sum, &self.reading)
    }
}

impl Dice {
    /// A die as it is when any are dropped, and what is done after that to each that is kept, if anything is.
    pub(super) fn die<'a>(&'a self, parts: &'a [Part]) -> (Die<'a>, Option<Die<'a>>) {
        let keeps = self.modifiers.iter().rposition(Modifier::keeps);
        let (before, after) = self.modifiers.split_at(keeps.map_or(self.modifiers.len(), |last| last + 1));
        let needs_sum = keeps.is_some() || self.compounds() || !parts.iter().all(|part| part.adds_up());
        let stops_at_explosion = self.keep_among_separate().is_some();
        let die = |modifiers| Die { dice: self, modifiers, parts, needs_sum, stops_at_explosion };
        (die(before), (!after.is_empty()).then(|| die(after)))
    }
}

impl Die<'_> {
    pub fn unthrown(&self) -> Throw {
        Throw { reading: Reading(self.parts.iter().map(|_| 0).collect()), ..Throw::default() }
    }

    /// The die that a finished one adds, if it adds one that stands alone.
    pub fn added_by(&self, throw: &Throw) -> Option<Throw> {
        Some(Throw { stage: throw.owed?, has_exploded: true, ..self.unthrown() })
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
        throw.is_done = throw.owed.is_none() || self.stops_at_explosion;
        let counted = if self.dice.compounds() { throw.is_done.then_some(throw.sum) } else { Some(value) };
        let follows_separate_dice = throw.has_exploded && self.dice.adds_separate_dice() && !self.stops_at_explosion;
        let score = counted.map(|value| self.dice.hits.map_or(value, |hits| hits.of(value)));
        for (number, part) in throw.reading.0.iter_mut().zip(self.parts) {
            match *part {
                Part::Total => *number = number.saturating_add(score.unwrap_or(0)),
                Part::Ones => *number += i32::from(face == 1 && !throw.has_exploded),
                Part::Misses => *number += i32::from(score == Some(0)),
                Part::Highest if follows_separate_dice => *number = value.max(*number),
                Part::Lowest if follows_separate_dice => *number = value.min(*number),
                Part::Highest | Part::Lowest => *number = throw.sum,
                Part::Count(at) => *number += counted.map_or(0, |value| self.dice.counts[at].of(value)),
            }
        }
        throw.stage = if throw.is_done { 0 } else { throw.owed.take().unwrap_or(0) };
        throw.has_exploded = !throw.is_done;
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
