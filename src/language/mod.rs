//! The language of house rules, custom procedures, table formulas and questions.
//!
//! Text is parsed once into a syntax tree, and compiled against each procedure that it is used with.
//! `docs/language.md` describes it for users.

pub mod parse;
pub mod syntax;

pub(super) use syntax::Read;
pub use syntax::{Arithmetic, Asked, Bound, Claim, Code, Combination, Formula, Function, Script, Statistic};
