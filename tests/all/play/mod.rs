//! Best play, and the plans made from it.

mod loops;
mod plans;
mod search;
mod too_big;
