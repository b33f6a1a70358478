//! Numbers as people read them.

pub mod figures;
pub mod units;
