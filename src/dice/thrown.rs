//! A roll made with real faces.

use super::die::{Die, Throw};
use super::{Dice, Part, Reading};

/// One die as it fell.
#[derive(Debug, Clone, Default)]
pub struct Thrown {
    /// Each face, and whether it was thrown again and replaced.
    pub faces: Vec<(i32, bool)>,
    pub is_dropped: bool,
}

impl Die<'_> {
    fn finish(&self, throw: &mut Throw, thrown: &mut Option<Thrown>, side: &mut impl FnMut(i32) -> i32) {
        while !throw.is_done {
            let face = self.dice.face(side(self.dice.sides));
            self.see(throw, face);
            thrown.iter_mut().for_each(|thrown| thrown.faces.push((face, throw.is_rerolled)));
        }
    }
}

impl Dice {
    /// Makes a checked roll. `side` is given a die's sides, and says which came up. The dice are kept only to `record`.
    pub fn throw(&self, parts: &[Part], mut side: impl FnMut(i32) -> i32, record: bool) -> (Reading, Vec<Thrown>) {
        let (die, then) = self.die(parts);
        let mut dice = Vec::new();
        for _ in 0..self.count {
            let mut next = Some(die.unthrown());
            while let Some(mut throw) = next {
                let mut thrown = record.then(Thrown::default);
                die.finish(&mut throw, &mut thrown, &mut side);
                next = die.added_by(&throw);
                dice.push((throw, thrown));
            }
        }
        let kept = self.kept(dice.len());
        if kept.len() < dice.len() {
            dice.sort_by(|a, b| b.0.cmp(&a.0));
        }
        let mut reading = Reading::of_no_dice(parts);
        for (rank, (throw, thrown)) in dice.iter_mut().enumerate() {
            if !kept.contains(&rank) {
                thrown.iter_mut().for_each(|thrown| thrown.is_dropped = true);
                continue;
            }
            if let Some(then) = then {
                let face = std::mem::replace(throw, then.unthrown()).sum;
                then.see(throw, face);
                thrown
                    .iter_mut()
                    .flat_map(|thrown| thrown.faces.last_mut())
                    .for_each(|last| last.1 = throw.is_rerolled);
                then.finish(throw, thrown, &mut side);
            }
            reading = reading.with(&throw.reading, parts);
        }
        (reading.finished(parts), dice.into_iter().filter_map(|(_, thrown)| thrown).collect())
    }
}
