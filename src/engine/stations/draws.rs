//! The tables that a solver has made, and which states draw from each.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::plan::Plan;
use super::roster::Roster;
use crate::dice::Table;
use crate::program::Fault;

/// A table's position among all that a solver has met.
pub type TableId = u32;

/// The sets of arguments that one draw has been made with.
pub struct Cases {
    /// Of the arguments that aren't constant.
    pub roster: Roster,
    pub tables: Vec<TableId>,
}

/// Both maps are keyed by the address of something in the program, which outlives the solver's work on it.
#[derive(Default)]
pub struct Draws {
    pub tables: Vec<Result<Arc<Table>, Fault>>,
    pub cases: HashMap<usize, Cases>,
    pub plans: HashMap<usize, Rc<Plan>>,
}

impl Draws {
    pub fn add(&mut self, table: Result<Arc<Table>, Fault>) -> TableId {
        self.tables.push(table);
        self.tables.len() as TableId - 1
    }
}
