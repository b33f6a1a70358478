//! Checks each section of a scenario against its attempt, and gives it its real type.

pub mod balance;
mod book;
mod declare;
mod extras;
mod play;
mod series;
mod tables;

pub use balance::Terms;
pub use book::{declare_columns, is_like_another, read_table};
pub use declare::{is_of_columns, read_input};
pub use extras::{named, read_figures, read_metrics, read_outcomes};
pub use play::{AIMS, read_play};
pub use series::read_series;
pub use tables::read_tables;
