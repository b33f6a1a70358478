//! A table of results and their chances, and the store that lets all runs share a roll's table.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use foldhash::HashMap;

use super::{Dice, DiceError, Part, Reading};

/// A chance so small that dropping every one of them loses under 1e-15 in all.
pub const NEGLIGIBLE: f64 = 1e-22;

/// Distinct rows of numbers, each with its chance, the likeliest first.
#[derive(Debug, PartialEq)]
pub struct Table {
    /// One column after another.
    values: Vec<i32>,
    chances: Vec<f64>,
    /// For a roll, about how many multiplications making it took; many such tables add up against a budget.
    pub work: u64,
}

impl Table {
    /// Takes these rows of some columns, which are distinct.
    pub fn of_rows(columns: &[&[i32]], chances: &[f64], mut rows: Vec<usize>) -> Self {
        let values_in = |row: usize| columns.iter().map(move |column| column[row]);
        rows.sort_unstable_by(|&a, &b| chances[b].total_cmp(&chances[a]).then_with(|| values_in(a).cmp(values_in(b))));
        let mut values = Vec::with_capacity(columns.len() * rows.len());
        columns.iter().for_each(|column| values.extend(rows.iter().map(|&row| column[row])));
        Self { values, chances: rows.iter().map(|&row| chances[row]).collect(), work: 0 }
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    pub fn chances(&self) -> &[f64] {
        &self.chances
    }

    #[inline]
    pub fn column(&self, column: usize) -> &[i32] {
        &self.values[column * self.len()..][..self.len()]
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
        let (readings, chances): (Vec<Reading>, Vec<f64>) = key.0.readings(parts)?.into_iter().unzip();
        let column = |part: usize| readings.iter().map(|reading| reading.0[part]).collect();
        let columns: Vec<Vec<i32>> = (0..parts.len()).map(column).collect();
        let columns: Vec<&[i32]> = columns.iter().map(Vec::as_slice).collect();
        let table = Table::of_rows(&columns, &chances, (0..chances.len()).collect());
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
