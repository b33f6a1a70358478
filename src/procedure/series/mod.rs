//! Series: any attempt, repeated.

mod cut_off;
mod repetition;
mod terms;

pub use cut_off::Room;
pub use repetition::SHORT;
pub(super) use terms::Carry;
pub use terms::{Rest, SUCCESSES, Series};
