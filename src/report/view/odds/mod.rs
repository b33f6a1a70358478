//! The odds of one result, or of several side by side.

pub mod at_least;
pub mod card;
pub mod charts;
pub mod chosen;
pub mod comparison;
pub mod pinned;
pub mod side_by_side;
pub mod summary_row;
pub mod sweep_charts;
