//! What a game is declared with: its inputs and rulings, its tables, and the values that a scenario gives them.

mod field;
mod reading;
mod table;
mod tables;
mod values;

pub use field::{Fallback, Field, Group, Options, SERIES, Shape};
pub(crate) use table::row;
pub use table::{Column, ColumnKind, Price, Row, Table, TableCell};
pub use tables::{Entry, Tables};
pub use values::{Value, Values};
