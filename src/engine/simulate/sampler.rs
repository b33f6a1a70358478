//! Alias tables (Walker's method), which turn random bits into a row of a table.
//!
//! A draw has two levels. The first spends 16 bits on a table small enough for vector registers, in which each of
//! the likeliest rows has its chance rounded down to a multiple of 2^-16. All that is left over goes to the last
//! slot, and a lane that lands there draws again, alone, with 32 bits. Each row's chance is within 1e-9 of the truth.

use std::sync::Arc;

use crate::dice::Table;

const FIRST_BITS: u32 = 16;
const MOST_SLOTS: usize = 4096;

/// The low bits of a word pick a cell; the rest decide between the cell's own slot and its alias.
#[derive(Debug, Clone)]
pub struct Alias {
    /// The threshold in the high bits, the alias in the low.
    cells: Vec<i32>,
}

/// The slot that a word draws, given the cell that it picked. `mask` is one less than the number of slots.
#[inline(always)]
pub fn slot(word: i32, cell: i32, mask: i32) -> i32 {
    (if ((word | mask) as u32) < cell as u32 { word } else { cell }) & mask
}

impl Alias {
    /// There are a power of two of the weights, and they sum to the number of words that there are.
    fn of_weights(mut weights: Vec<u64>) -> Self {
        let slots = weights.len();
        let (bits, full) = (slots.ilog2(), weights.iter().sum::<u64>() / slots as u64);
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

    /// For 32-bit words. The chances need not sum to 1.
    pub fn new(chances: &[f64]) -> Self {
        let total: f64 = chances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let (mut so_far, mut given) = (0.0, 0);
        let mut weights = vec![0; chances.len().next_power_of_two()];
        // Rounding the running sum makes the weights sum to 2^32 exactly.
        for (index, chance) in chances.iter().enumerate().rev() {
            so_far += chance;
            let reached =
                if index == 0 { 1 << 32 } else { ((so_far / total * 2f64.powi(32)).round() as u64).min(1 << 32) };
            (weights[index], given) = (reached - given, reached);
        }
        Self::of_weights(weights)
    }

    #[inline(always)]
    pub fn draw(&self, word: i32) -> usize {
        let mask = self.cells.len() as i32 - 1;
        slot(word, self.cells[(word & mask) as usize], mask) as usize
    }
}

/// The first levels of some tables side by side, and their second levels. Their rows are numbered straight through.
///
/// A table past the last always draws its last slot.
#[derive(Debug, Clone)]
pub struct Sampler {
    /// For each table; a power of two.
    pub slots: usize,
    /// A power of two of them in all.
    pub cells: Vec<i32>,
    /// Each table's first row, and its second level.
    rest: Vec<(usize, Alias)>,
    rows: usize,
}

/// The fewest slots with which few lanes must draw twice. Up to 32 in all fit in registers, which is worth a few more.
fn slots_for(tables: &[Arc<Table>], room_for: usize) -> usize {
    let unplaced = |slots: usize| {
        tables.iter().map(|table| table.chances().iter().skip(slots - 1).sum::<f64>()).fold(0.0, f64::max)
    };
    let is_enough =
        |&slots: &usize| unplaced(slots) <= if (slots * room_for).next_power_of_two() == 32 { 0.05 } else { 0.003 };
    (3..).map(|bits| 1 << bits).take_while(|&slots| slots < MOST_SLOTS).find(is_enough).unwrap_or(MOST_SLOTS)
}

pub fn is_quick_to_draw(tables: &[Arc<Table>]) -> bool {
    slots_for(tables, tables.len()) * tables.len() <= 32
}

impl Sampler {
    /// With `has_blank`, there is room for a table past the last.
    pub fn new(tables: &[Arc<Table>], has_blank: bool) -> Self {
        let room_for = tables.len() + usize::from(has_blank);
        let mut sampler = Self { slots: slots_for(tables, room_for), cells: Vec::new(), rest: Vec::new(), rows: 0 };
        for table in tables {
            let scale = f64::from(1 << FIRST_BITS) / table.chances().iter().sum::<f64>();
            let mut left_over: Vec<f64> = table.chances().iter().map(|chance| chance * scale).collect();
            let mut weights = vec![0; sampler.slots];
            for (weight, left) in weights[..sampler.slots - 1].iter_mut().zip(&mut left_over) {
                (*weight, *left) = (*left as u64, left.fract());
            }
            weights[sampler.slots - 1] = (1 << FIRST_BITS) - weights.iter().sum::<u64>();
            sampler.cells.extend(Alias::of_weights(weights).cells);
            sampler.rest.push((sampler.rows, Alias::new(&left_over)));
            sampler.rows += table.len();
        }
        sampler.cells.resize((room_for * sampler.slots).next_power_of_two(), sampler.slots as i32 - 1);
        sampler
    }

    /// A number for each cell's own slot, from one for each row. A slot with no row of its own gets 0.
    pub fn by_slot(&self, by_row: &[i32]) -> Vec<i32> {
        let mut by_slot = vec![0; self.cells.len()];
        let ends = self.rest.iter().skip(1).map(|(first, _)| *first).chain([self.rows]);
        for ((slots, (first, _)), end) in by_slot.chunks_mut(self.slots).zip(&self.rest).zip(ends) {
            slots.iter_mut().zip(&by_row[*first..end]).for_each(|(slot, number)| *slot = *number);
        }
        by_slot
    }

    /// The row for a lane that drew its table's last slot, unless that table is past the last.
    #[inline(always)]
    pub fn draw_again(&self, table: usize, word: i32) -> Option<usize> {
        self.rest.get(table).map(|(first, alias)| first + alias.draw(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Dice, Part};

    #[test]
    fn every_row_is_drawn_within_a_billionth_of_its_chance() {
        let pools = [Dice::new(1, 4).exploding(true), Dice::new(12, 6).hitting_on(5), Dice::new(0, 6), Dice::new(1, 8)];
        for dice in pools.into_iter().chain([Dice::new(34, 6), Dice::new(30, 1000)]) {
            let table = dice.clone().table(&[Part::Total]).unwrap();
            let sampler = Sampler::new(std::slice::from_ref(&table), false);
            let (mask, again) = (sampler.slots as i32 - 1, &sampler.rest[0].1.cells);
            let mut drawn = vec![0.0; again.len().max(sampler.slots)];
            (0..1 << 16).for_each(|word| {
                drawn[slot(word, sampler.cells[(word & mask) as usize], mask) as usize] += 1.0 / 65536.0
            });
            let second_level = std::mem::take(&mut drawn[mask as usize]);
            for (own, &cell) in again.iter().enumerate() {
                let kept = f64::from(cell as u32 >> again.len().ilog2()) / 2f64.powi(32);
                drawn[own] += kept * second_level;
                drawn[cell as usize % again.len()] += (1.0 / again.len() as f64 - kept) * second_level;
            }
            for (row, share) in drawn.iter().enumerate() {
                let chance = table.chances().get(row).copied().unwrap_or(0.0);
                assert!((share - chance).abs() < 5e-10 && (chance > 0.0 || *share == 0.0), "{dice:?} row {row}");
            }
        }
    }
}
