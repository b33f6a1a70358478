//! A table of results and their chances, and the store that lets all runs share a roll's table.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use foldhash::HashMap;

use super::{Dice, DiceError, Part};

/// A chance so small that dropping every one of them loses under 1e-15 in all.
pub const NEGLIGIBLE: f64 = 1e-22;

/// Distinct rows of numbers, each with its chance, the likeliest first.
#[derive(Debug, PartialEq)]
pub struct Table {
    width: usize,
    values: Vec<i32>,
    chances: Vec<f64>,
    /// For a roll, about how many multiplications making it took; many such tables add up against a budget.
    pub work: u64,
}

impl Table {
    /// Takes distinct rows of `width` numbers each.
    pub fn new(width: usize, mut rows: Vec<(Vec<i32>, f64)>) -> Self {
        rows.sort_by(|(a, p), (b, q)| q.total_cmp(p).then_with(|| a.cmp(b)));
        let chances = rows.iter().map(|(_, chance)| *chance).collect();
        Self { width, values: rows.into_iter().flat_map(|(row, _)| row).collect(), chances, work: 0 }
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    pub fn row(&self, index: usize) -> &[i32] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn chances(&self) -> &[f64] {
        &self.chances
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = i32> {
        (0..self.len()).map(move |index| self.row(index)[column])
    }
}

#[derive(Default)]
struct Store {
    tables: HashMap<(Dice, Vec<Part>), Arc<Table>>,
    rows: usize,
}

/// The store starts afresh past this many rows, so that a long-lived server stays small.
const STORED_ROWS: usize = 4_000_000;

static STORE: LazyLock<RwLock<Store>> = LazyLock::new(RwLock::default);

impl Dice {
    /// The table of this roll, with a column for each of `parts`.
    pub fn table(self, parts: &[Part]) -> Result<Arc<Table>, DiceError> {
        let counts = self.hits.is_some() || !parts.contains(&Part::Total);
        let key = (self.checked()?, parts.to_vec());
        if let Some(table) = STORE.read().unwrap_or_else(PoisonError::into_inner).tables.get(&key) {
            return Ok(table.clone());
        }
        let rows = key.0.readings(parts)?.into_iter();
        let rows = rows.map(|(reading, chance)| (reading.0.into_vec(), chance));
        let table = Table::new(parts.len(), rows.collect());
        let results_of_a_die = if counts { 3 } else { key.0.sides as u64 };
        let table = Arc::new(Table { work: key.0.count as u64 * results_of_a_die * table.len() as u64 / 2, ..table });

        let mut store = STORE.write().unwrap_or_else(PoisonError::into_inner);
        if store.rows > STORED_ROWS {
            *store = Store::default();
        }
        store.rows += table.len() + 16;
        store.tables.insert(key, table.clone());
        Ok(table)
    }
}
