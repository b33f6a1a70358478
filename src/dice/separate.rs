//! Keeps or drops among exploding dice whose added dice stand alone, as in `5d10!skh2`.
//!
//! There is no end to how many dice such a roll can come to, so they can't be dealt out to the faces as other kept dice
//! are. Instead the rolls are sorted by where the cut falls. The *picked* dice are the best or worst few, whether those
//! are kept or dropped. If the last of them shows a given face, and so many others lie beyond that face, then each die
//! that is thrown is known at once to be picked or not. The rolls that turn out so are added up for every such cut.

use super::die::{Die, Throw};
use super::spread::Spread;
use super::{Dice, Keep, NEGLIGIBLE, Part, Reading};
use crate::limits;

/// How a single die falls, apart from any that it adds.
struct Fall {
    /// Its position among the distinct results, from the end at which dice are picked.
    rank: usize,
    reading: Reading,
    adds_a_die: bool,
    chance: f64,
}

/// Where the picked dice end.
#[derive(Clone, Copy)]
struct Cut {
    rank: usize,
    /// How many dice come before that rank. All are picked.
    before: usize,
    /// How many dice of that rank are picked, which are the first to fall. More of them may follow.
    level: usize,
}

/// The rolls so far that can still fit a cut, by how many dice have fallen before its rank and then by how many at it.
type Tally<'a> = Vec<Vec<Spread<'a>>>;

struct Picking<'a> {
    parts: &'a [Part],
    drops: bool,
    first_falls: Vec<Fall>,
    added_falls: Vec<Fall>,
    work: u64,
}

impl Dice {
    /// The chances of a roll with this one keep or drop. None if that is too much work.
    pub(super) fn kept_among_separate<'a>(&self, die: Die<'a>, keep: Keep) -> Option<Spread<'a>> {
        let first = die.endings(die.unthrown())?;
        let added = match first.iter().find_map(|(throw, _)| die.added_by(throw)) {
            Some(start) => die.endings(start)?,
            None => Vec::new(),
        };
        let mut ranked: Vec<(i32, &Reading)> = first.iter().chain(&added).map(|(throw, _)| throw.rank()).collect();
        ranked.sort();
        ranked.dedup();
        let fall = |(throw, chance): &(Throw, f64)| {
            let from_the_bottom = ranked.partition_point(|other| *other < throw.rank());
            Fall {
                rank: if keep.highest { ranked.len() - 1 - from_the_bottom } else { from_the_bottom },
                reading: throw.reading.clone(),
                adds_a_die: die.added_by(throw).is_some(),
                chance: *chance,
            }
        };
        let mut picking = Picking {
            parts: die.parts,
            drops: keep.drops,
            first_falls: first.iter().map(fall).collect(),
            added_falls: added.iter().map(fall).collect(),
            work: 0,
        };

        let picked = keep.count.clamp(0, limits::DICE) as usize;
        let mut cuts = Vec::new();
        for before in 0..picked {
            cuts.extend((0..ranked.len()).map(|rank| Cut { rank, before, level: picked - before }));
            // The roll may come to fewer dice than are to be picked, and then they all are.
            if before >= self.count as usize {
                cuts.push(Cut { rank: ranked.len(), before, level: 0 });
            }
        }
        if picked == 0 {
            cuts.push(Cut { rank: 0, before: 0, level: 0 });
        }
        let mut all = Spread::empty(die.parts);
        for cut in cuts {
            all.add_all(&picking.rolls_with(cut, self.count)?);
        }
        Some(all)
    }
}

impl<'a> Picking<'a> {
    fn no_rolls(&self, cut: Cut) -> Tally<'a> {
        vec![vec![Spread::empty(self.parts); cut.level + 1]; cut.before + 1]
    }

    /// The rolls of so many dice that have this cut.
    fn rolls_with(&mut self, cut: Cut, dice: i32) -> Option<Spread<'a>> {
        let mut settled = self.no_rolls(cut);
        settled[0][0] = Spread::of_no_dice(self.parts);
        for _ in 0..dice {
            let before = std::mem::replace(&mut settled, self.no_rolls(cut));
            let mut owed = self.throw(cut, &before, false, &mut settled)?;
            while owed.iter().flatten().any(|rolls| !rolls.is_empty()) {
                owed = self.throw(cut, &owed, true, &mut settled)?;
            }
        }
        settled.pop()?.pop()
    }

    /// Throws one more die for each of these rolls. Those that it ends go to `settled`, and those that it adds another
    /// die to are given back.
    fn throw(&mut self, cut: Cut, rolls: &Tally<'a>, is_added: bool, settled: &mut Tally<'a>) -> Option<Tally<'a>> {
        let mut owed = self.no_rolls(cut);
        let falls = if is_added { &self.added_falls } else { &self.first_falls };
        let nothing = Reading::of_no_dice(self.parts);
        for (before, row) in rolls.iter().enumerate() {
            for (level, so_far) in row.iter().enumerate().filter(|(_, so_far)| !so_far.is_empty()) {
                self.work += so_far.work() * falls.len() as u64;
                for fall in falls.iter().filter(|fall| fall.chance > NEGLIGIBLE) {
                    let is_before = fall.rank < cut.rank;
                    let is_level = fall.rank == cut.rank && level < cut.level;
                    if is_before && before == cut.before {
                        continue;
                    }
                    let is_picked = is_before || is_level;
                    let reading = if is_picked == self.drops { &nothing } else { &fall.reading };
                    let next = if fall.adds_a_die { &mut owed } else { &mut *settled };
                    let next = &mut next[before + usize::from(is_before)][level + usize::from(is_level)];
                    next.add_with(so_far, reading, fall.chance);
                }
            }
        }
        owed.iter_mut().flatten().for_each(Spread::trim);
        (self.work <= limits::TABLE_WORK).then_some(owed)
    }
}
