//! Series: any attempt, repeated.

mod cut_off;
mod repetition;
