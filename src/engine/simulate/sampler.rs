//! Alias tables (Walker's method), which turn one random 32-bit word into a row of a table.
//!
//! The likeliest rows get the slots of a table small enough for vector registers. The rest share its last slot,
//! and a lane that lands there draws again among them, one lane at a time. Chances are rounded to multiples of
//! 2^-32 at each of the two levels, so each is within 5e-10 of the true one.

use crate::dice::Table;

/// The low bits of a word pick a cell; the rest decide between the cell's own slot and its alias.
#[derive(Debug, Clone)]
pub struct Alias {
    /// The threshold in the high bits, the alias in the low.
    pub cells: Vec<i32>,
}

/// The slot that a word draws, given the cell that it picked. `mask` is one less than the number of slots.
#[inline(always)]
pub fn slot(word: i32, cell: i32, mask: i32) -> i32 {
    (if ((word | mask) as u32) < cell as u32 { word } else { cell }) & mask
}

impl Alias {
    /// `slots` is a power of two, and at least as many as the chances, which need not sum to 1.
    pub fn new(chances: &[f64], slots: usize) -> Self {
        let total: f64 = chances.iter().sum();
        let (mut so_far, mut given) = (0.0, 0);
        let mut weights = vec![0; slots];
        // Rounding the running sum, from the smallest up, makes the weights sum to 2^32 exactly.
        for (index, chance) in chances.iter().enumerate().rev() {
            so_far += chance;
            let reached =
                if index == 0 { 1 << 32 } else { ((so_far / total * 2f64.powi(32)).round() as u64).min(1 << 32) };
            (weights[index], given) = (reached - given, reached);
        }

        let (bits, full) = (slots.ilog2(), (1 << 32) / slots as u64);
        let mut cells: Vec<i32> = (0..slots as i32).collect();
        let (mut under, mut over): (Vec<usize>, Vec<usize>) = (0..slots).partition(|&slot| weights[slot] < full);
        while let (Some(&small), Some(&large)) = (under.last(), over.last()) {
            under.pop();
            cells[small] = (weights[small] << bits) as i32 | large as i32;
            weights[large] -= full - weights[small];
            if weights[large] < full {
                under.extend(over.pop());
            }
        }
        Self { cells }
    }

    pub fn whole(chances: &[f64]) -> Self {
        Self::new(chances, chances.len().next_power_of_two())
    }

    #[inline(always)]
    pub fn draw(&self, word: i32) -> usize {
        let mask = self.cells.len() as i32 - 1;
        slot(word, self.cells[(word & mask) as usize], mask) as usize
    }
}

/// The two levels of one table.
#[derive(Debug, Clone)]
pub struct Sampler {
    pub likely: Alias,
    /// For the rows from the last slot's on, if they don't all have a slot.
    pub rare: Option<Alias>,
}

/// The chance of the rows that would have no slot of their own.
fn rare_chance(table: &Table, slots: usize) -> f64 {
    if table.len() <= slots { 0.0 } else { table.chances()[slots - 1..].iter().sum() }
}

/// The fewest slots with which few lanes must draw twice. Up to 32 fit in registers, which is worth a few more.
pub fn slots_for(table: &Table) -> usize {
    let is_enough = |&slots: &usize| rare_chance(table, slots) <= if slots == 32 { 0.06 } else { 0.003 };
    (3..).map(|bits| 1 << bits).find(is_enough).unwrap_or(table.len())
}

pub fn is_quick_to_draw(table: &Table) -> bool {
    slots_for(table) <= 32
}

impl Sampler {
    pub fn new(table: &Table, slots: usize) -> Self {
        if table.len() <= slots {
            return Self { likely: Alias::new(table.chances(), slots), rare: None };
        }
        let (likely, rare) = table.chances().split_at(slots - 1);
        let likely = [likely, &[rare_chance(table, slots)]].concat();
        Self { likely: Alias::new(&likely, slots), rare: Some(Alias::whole(rare)) }
    }

    /// The row for a lane that drew the last slot.
    #[inline(always)]
    pub fn last_row(&self, word: i32) -> usize {
        self.likely.cells.len() - 1 + self.rare.as_ref().map_or(0, |rare| rare.draw(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Dice, Part};

    /// The share of all words that draw each slot, read from the cells.
    fn shares(alias: &Alias) -> Vec<f64> {
        let slots = alias.cells.len();
        let mut shares = vec![0.0; slots];
        for (own, &cell) in alias.cells.iter().enumerate() {
            let kept = f64::from(cell as u32 >> slots.ilog2()) / 2f64.powi(32);
            shares[own] += kept;
            shares[cell as usize % slots] += 1.0 / slots as f64 - kept;
        }
        shares
    }

    #[test]
    fn every_row_is_drawn_within_a_billionth_of_its_chance() {
        for dice in [Dice::new(34, 6), Dice::new(1, 4).exploding(true), Dice::new(12, 6).hitting_on(5), Dice::new(0, 6)]
        {
            let table = dice.table(&[Part::Total]).unwrap();
            for slots in [8, 32, slots_for(&table)] {
                let sampler = Sampler::new(&table, slots);
                let mut drawn = shares(&sampler.likely);
                if let Some(rare) = &sampler.rare {
                    let last = drawn.pop().unwrap();
                    drawn.extend(shares(rare).iter().map(|share| share * last));
                }
                for (row, share) in drawn.iter().enumerate() {
                    let chance = table.chances().get(row).copied().unwrap_or(0.0);
                    assert!((share - chance).abs() < 5e-10 && (chance > 0.0 || *share == 0.0), "{dice:?} row {row}");
                }
            }
        }
    }
}
