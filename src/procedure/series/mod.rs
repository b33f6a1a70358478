//! Series: any attempt, repeated.

mod cut_off;
mod repetition;
mod terms;

pub(super) use terms::Carry;
pub use terms::{Rest, Room, SHORT, SUCCESSES, Series};
