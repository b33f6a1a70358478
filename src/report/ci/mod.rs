//! The results of `check` in the forms that CI services read.

pub mod github;
pub mod junit;
