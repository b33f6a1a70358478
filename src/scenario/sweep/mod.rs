//! Multiplies settings into cells, one for each character, variant and varied value, and checks each into a setup.

mod cell;
mod typed;
mod vary;

pub use cell::{Cell, Label};
pub use typed::Typed;
pub use vary::{add_cells, spread_values, too_many_cells};
