//! One die, from its first face to its last, and how the dice of a roll are read together.

use std::collections::BTreeMap;
use std::ops::Add;

use super::{Dice, NEGLIGIBLE, Part};

/// Everything that can be read from one die or from a whole roll.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reading {
    pub total: i32,
    pub ones: i32,
    pub misses: i32,
}

impl Reading {
    pub fn part(self, part: Part) -> i32 {
        match part {
            Part::Total => self.total,
            Part::Ones => self.ones,
            Part::Misses => self.misses,
        }
    }

    /// Forgets the parts that nobody reads, so that more results merge.
    pub(super) fn only(self, parts: &[Part]) -> Self {
        let kept = |part| if parts.contains(&part) { self.part(part) } else { 0 };
        Self { total: kept(Part::Total), ones: kept(Part::Ones), misses: kept(Part::Misses) }
    }

    pub(super) fn times(self, dice: i32) -> Self {
        Self { total: self.total * dice, ones: self.ones * dice, misses: self.misses * dice }
    }
}

impl Add for Reading {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { total: self.total + other.total, ones: self.ones + other.ones, misses: self.misses + other.misses }
    }
}

/// The state of one die while it is thrown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Throw {
    pub reading: Reading,
    /// Whether the last face was discarded by a reroll.
    pub rerolled: bool,
    pub exploded: bool,
    pub done: bool,
}

impl Throw {
    /// The state after the die shows `face`.
    pub fn see(self, dice: &Dice, face: i32) -> Self {
        if dice.reroll.is_some_and(|reroll| reroll.faces.contains(face) && !(reroll.once && self.rerolled)) {
            return Self { rerolled: true, ..self };
        }
        let score = match dice.hits {
            None => face,
            Some(hits) if hits.faces.contains(face) => 1 + i32::from(face >= hits.double_from),
            Some(_) => 0,
        };
        let seen =
            Reading { total: score, ones: i32::from(face == 1 && !self.exploded), misses: i32::from(score == 0) };
        let again = dice.explodes && face == dice.sides;
        Self { reading: self.reading + seen, rerolled: false, exploded: again, done: !again }
    }
}

impl Dice {
    /// Reads a roll from its finished dice.
    pub fn gather(&self, mut dice: Vec<Reading>) -> Reading {
        if let Some(keep) = self.keep {
            dice.sort_unstable();
            if keep.highest {
                dice.reverse();
            }
            dice.truncate(keep.count as usize);
        }
        dice.into_iter().fold(Reading::default(), Add::add)
    }

    /// Each way that one die can finish, with its chance, in rising order.
    pub(super) fn one_die(&self, parts: &[Part]) -> Vec<(Reading, f64)> {
        let mut finished = BTreeMap::new();
        let mut live = BTreeMap::from([(Throw::default(), 1.0)]);
        // A face that is always rerolled might as well not be on the die.
        let stays = |face: &i32| !self.reroll.is_some_and(|reroll| !reroll.once && reroll.faces.contains(*face));
        let faces: Vec<i32> = (1..=self.sides).filter(stays).collect();
        while !live.is_empty() {
            for (throw, chance) in std::mem::take(&mut live) {
                let each = chance / faces.len() as f64;
                for &face in &faces {
                    let next = throw.see(self, face);
                    if next.done {
                        *finished.entry(next.reading.only(parts)).or_insert(0.0) += each;
                    } else if each > NEGLIGIBLE {
                        *live.entry(next).or_insert(0.0) += each;
                    }
                }
            }
        }
        finished.into_iter().collect()
    }
}
