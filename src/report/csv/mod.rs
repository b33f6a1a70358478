//! Results as tidy CSV: a header, one observation a row, and a column for each varied key.

mod analyses;
mod odds;
mod sheet;

pub use analyses::{balance, plans, sensitivity, solutions};
pub use odds::{DISTRIBUTIONS, FILES, WIDE, results, wide};

/// What a file starts with, or Excel misreads its accents.
pub const BYTE_ORDER_MARK: &str = "\u{FEFF}";
