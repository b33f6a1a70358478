//! The kinds of chart, a file for each.

mod bars;
mod columns;
mod curves;
mod endings;
mod heat_map;
mod prices;
mod scatter;
mod series;

pub use bars::{Bars, Mark};
pub use columns::Columns;
pub use curves::Curves;
pub use endings::Endings;
pub use heat_map::HeatMap;
pub use prices::Prices;
pub use scatter::{Point, Scatter};
pub use series::Curve;
