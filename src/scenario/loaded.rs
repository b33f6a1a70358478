//! A loaded scenario: its cells, and what they have in common.

use std::sync::Arc;

use indexmap::IndexMap;

use super::read::Key;
use super::sweep::too_many_cells;
use super::{Cell, Terms};
use crate::games::{Attempt, Fallback, Value};
use crate::limits;
use crate::problem::{Place, Problem, Result};
use crate::words::grouped;

/// A crafting attempt with its inputs and rules, loaded and checked. A sweep has many cells.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Scenario {
    /// Its `title`, or else its file's or its attempt's name.
    pub title: String,
    /// What it is about, in its writer's words.
    pub description: Option<String>,
    /// How it was named on the command line: a path, `-` or an attempt.
    pub source: String,
    /// Its path from the folder that holds all the sources named with it, with `/` between its parts.
    pub path: String,
    pub(crate) attempt: Arc<Attempt>,
    /// Whether its own file names a `game`.
    pub(crate) is_game: bool,
    pub(crate) balance: Terms,
    pub(crate) cells: Vec<Cell>,
}

impl Scenario {
    /// Builds cells until one is allowed, so that a slip shows before any long run starts.
    pub(crate) fn checked(self) -> Result<Self> {
        let mut first_refusal = None;
        for cell in &self.cells {
            match cell.build() {
                Ok(_) => return Ok(self),
                Err(error) if error.is_refusal() => drop(first_refusal.get_or_insert(error)),
                Err(error) => return Err(error),
            }
        }
        first_refusal.map_or(Ok(self), Err)
    }

    /// The name of its attempt, such as `shadowrun/preparation`.
    pub fn attempt(&self) -> &str {
        &self.attempt.name
    }

    pub(crate) fn only_cell(&self) -> Result<&Cell> {
        let [only] = &self.cells[..] else {
            let problem = Problem::new(format!("{} has {} results, not one", self.title, grouped(self.cells.len())));
            return Err(problem.remedy("`Results::find` gives them all").into());
        };
        Ok(only)
    }

    /// Whether it is only a game, which waits for a scenario to give it inputs.
    pub(crate) fn is_only_a_game(&self) -> bool {
        let given = || self.cells[0].typed().values;
        let mut required = self.attempt.inputs.iter().filter(|field| field.fallback == Fallback::Required);
        self.is_game && required.any(|field| given().iter().all(|(key, _)| key.input() != Some(&field.name)))
    }

    /// One cell for each that differs in more than this key, and the values that the key is varied over, if it is.
    pub(crate) fn cells_without(&self, key: &Key) -> (Vec<Cell>, Option<Vec<Value>>) {
        let (name, mut cells, mut values) = (key.to_string(), IndexMap::new(), IndexMap::new());
        for mut cell in self.cells.iter().cloned() {
            let varied = cell.label.varied.extract_if(.., |(own, _)| *own == name);
            values.extend(varied.map(|(_, value)| (value.to_string(), value)));
            cells.entry(cell.label.to_string()).or_insert(cell);
        }
        (cells.into_values().collect(), (!values.is_empty()).then(|| values.into_values().collect()))
    }

    /// Refuses an analysis that would multiply its cells past the limit.
    pub(crate) fn allow_cells(&self, cells: usize) -> Result<()> {
        if cells > limits::CELLS { Err(too_many_cells(self.cells[0].place()).into()) } else { Ok(()) }
    }

    /// Where a table's row was typed.
    pub(crate) fn place_of_row(&self, table: &str, row: &str) -> Option<&Place> {
        let key = Key::new(&format!("tables.{table}.{row}"));
        key.nearest_in(&self.cells[0].settings.sections).map(|(entry, _)| &entry.key)
    }
}
