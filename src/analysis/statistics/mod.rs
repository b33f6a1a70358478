//! Figures with their intervals, the distributions that they are read from, and the differences between them.

mod answer;
mod difference;
mod distribution;
mod estimate;
mod quotient;

pub use answer::Answer;
pub(crate) use answer::Part;
pub use difference::{Difference, Direction};
pub(crate) use distribution::Unseen;
pub use distribution::{Bin, Distribution};
pub use estimate::{Confidence, EXACT_SLACK, Estimate};
pub use quotient::Quotients;
