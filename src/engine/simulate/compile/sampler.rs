//! Alias tables (Walker's method), which turn random bits into a row of a table.
//!
//! A draw has two levels. The first spends 16 bits on a table small enough for vector registers, in which each of
//! the likeliest rows has its chance rounded down to a multiple of 2^-16. All that is left over goes to the last
//! slot, and a lane that lands there draws again, alone, with 32 bits. Each row's chance is within 1e-9 of the truth.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::listing::{Listing, PIECE, SHORT, shuffled};
use crate::dice::Table;
use crate::engine::vector::column::{Bits, CHUNK, Column, Marks};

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
fn slot(word: i32, cell: i32, mask: i32) -> i32 {
    (if ((word | mask) as u32) < cell as u32 { word } else { cell }) & mask
}

/// The same for a chunk of lanes, with each word and cell as its low byte and its high one.
#[inline(always)]
fn slots<S: Simd>(word: [u8x64<S>; 2], cell: [u8x64<S>; 2], mask: u8x64<S>) -> u8x64<S> {
    let is_alias = word[1].simd_ge(cell[1]) & (!word[1].simd_eq(cell[1]) | (word[0] | mask).simd_ge(cell[0]));
    is_alias.select(cell[0], word[0]) & mask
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
    cell_count: usize,
    pub cells: Listing,
    /// Each table's first row, and its second level.
    rest: Vec<(usize, Alias)>,
    rows: usize,
}

/// The slots for each table that make a draw cheapest, and about how many cycles a hundred lanes then take. More slots
/// take longer to look up, and leave fewer lanes to draw twice.
fn cheapest(tables: &[Arc<Table>], room_for: usize, outputs: usize) -> (usize, usize) {
    let cost = |slots: usize| {
        let unplaced = tables.iter().map(|table| table.chances().iter().skip(slots - 1).sum::<f64>()).sum::<f64>();
        let first = match slots * room_for {
            cells @ ..=SHORT => 3 * cells.div_ceil(PIECE) * (2 + outputs),
            cells => 150 + 80 * outputs + cells / 100,
        };
        first + (unplaced / tables.len().max(1) as f64 * (1_600 + 150 * outputs) as f64) as usize
    };
    let choices = (2..=MOST_SLOTS.ilog2()).map(|bits| (1 << bits, cost(1 << bits)));
    choices.min_by_key(|(_, cost)| *cost).unwrap_or_default()
}

/// Whether one draw from these is quicker than two from small tables.
pub fn is_quick_to_draw(tables: &[Arc<Table>]) -> bool {
    cheapest(tables, tables.len(), 1).1 <= 100
}

impl Sampler {
    /// With `has_blank`, there is room for a table past the last.
    pub fn new(tables: &[Arc<Table>], has_blank: bool, outputs: usize) -> Self {
        let room_for = tables.len() + usize::from(has_blank);
        let (slots, mut cells, mut rest, mut rows) = (cheapest(tables, room_for, outputs).0, Vec::new(), Vec::new(), 0);
        for table in tables {
            let scale = f64::from(1 << FIRST_BITS) / table.chances().iter().sum::<f64>();
            let mut left_over: Vec<f64> = table.chances().iter().map(|chance| chance * scale).collect();
            let mut weights = vec![0; slots];
            for (weight, left) in weights[..slots - 1].iter_mut().zip(&mut left_over) {
                (*weight, *left) = (*left as u64, left.fract());
            }
            weights[slots - 1] = (1 << FIRST_BITS) - weights.iter().sum::<u64>();
            cells.extend(Alias::of_weights(weights).cells);
            rest.push((rows, Alias::new(&left_over)));
            rows += table.len();
        }
        cells.resize(room_for * slots, slots as i32 - 1);
        Self { slots, cell_count: cells.len(), cells: Listing::new(cells, Bits::ThirtyTwo), rest, rows }
    }

    /// The first level of a draw: writes each lane's place among the slots, and marks the lanes that must draw again.
    /// `tables` says which each lane draws from, in lanes as wide as the places. `random` has two bytes for each lane.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &self,
        simd: S,
        tables: Option<&Column>,
        random: &[u8],
        [places, scratch]: [&mut Column; 2],
        again: &mut Marks,
    ) {
        let (lanes, shift) = (random.len() / 2, self.slots.ilog2());
        let (lows, highs) = random.split_at(lanes);
        let Some([cell_lows, cell_highs]) = self.cells.planes.as_deref() else {
            let mask = self.slots as i32 - 1;
            let word = |low: u8, high: u8| i32::from(low) | i32::from(high) << 8;
            for ((place, &low), &high) in places.first_mut(lanes).iter_mut().zip(lows).zip(highs) {
                *place = word(low, high) & mask;
            }
            for (place, table) in places
                .first_mut::<i32>(lanes)
                .iter_mut()
                .zip(tables.map_or(&[][..], |tables| tables.first::<i32>(lanes)))
            {
                *place |= table << shift;
            }
            self.cells.look_up(simd, places, lanes, scratch);
            let drawn = places.first_mut::<i32>(lanes).iter_mut().zip(scratch.first::<i32>(lanes));
            for ((place, &cell), (&low, &high)) in drawn.zip(lows.iter().zip(highs)) {
                *place = *place & !mask | slot(word(low, high), cell, mask);
            }
            crate::engine::vector::kernels::map(places.first(lanes), scratch.first_mut(lanes), |place: i32| {
                u8::from(place & mask == mask)
            });
            return again.mark_flagged(simd, scratch.first(lanes));
        };
        let mask = u8x64::splat(simd, (self.slots - 1) as u8);
        let words = lows.as_chunks::<CHUNK>().0.iter().zip(highs.as_chunks::<CHUNK>().0);
        let chunks = words.zip(places.first_mut::<u8>(lanes).as_chunks_mut::<CHUNK>().0).enumerate();
        if let (None, Some(cell_lows), Some(cell_highs)) = (tables, cell_lows.only_piece(), cell_highs.only_piece()) {
            for (chunk, ((low, high), places)) in chunks {
                let word = [u8x64::from_slice(simd, low), u8x64::from_slice(simd, high)];
                let place = word[0] & mask;
                let slot = slots(word, [shuffled(simd, &cell_lows, place), shuffled(simd, &cell_highs, place)], mask);
                slot.store_slice(places);
                again.mark(chunk, slot.simd_eq(mask).to_bitmask());
            }
            return;
        }
        let tables = tables.map(|tables| tables.first::<u8>(lanes).as_chunks::<CHUNK>().0);
        for (chunk, ((low, high), places)) in chunks {
            let word = [u8x64::from_slice(simd, low), u8x64::from_slice(simd, high)];
            let table = match tables {
                Some(tables) => u8x64::from_slice(simd, &tables[chunk]) << shift.min(7),
                None => u8x64::splat(simd, 0),
            };
            let place = table | word[0] & mask;
            let slot = slots(word, [cell_lows.at(simd, place), cell_highs.at(simd, place)], mask);
            (table | slot).store_slice(places);
            again.mark(chunk, slot.simd_eq(mask).to_bitmask());
        }
    }

    /// A number for each cell's own slot, from one for each row. A slot with no row of its own gets 0.
    pub fn by_slot(&self, by_row: &[i32]) -> Vec<i32> {
        let mut by_slot = vec![0; self.cell_count];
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
            let sampler = Sampler::new(std::slice::from_ref(&table), false, 1);
            let (mask, again) = (sampler.slots as i32 - 1, &sampler.rest[0].1.cells);
            let mut drawn = vec![0.0; again.len().max(sampler.slots)];
            let (mut places, mut scratch) = (Column::boxed(), Column::boxed());
            for words in (0..=u16::MAX).collect::<Vec<_>>().chunks(CHUNK) {
                let random = [0, 1].map(|byte| words.iter().map(|word| word.to_le_bytes()[byte]).collect::<Vec<_>>());
                fearless_simd::dispatch!(fearless_simd::Level::new(), simd => sampler.draw(simd, None, &random.concat(), [&mut places, &mut scratch], &mut Marks::default()));
                (0..CHUNK).for_each(|lane| {
                    drawn[places.number(lane, sampler.cells.positions(), 0) as usize] += 1.0 / 65536.0
                });
            }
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
