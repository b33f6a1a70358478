//! The language of house rules, custom procedures, table formulas and questions.
//!
//! Text is parsed once into a syntax tree, and compiled against each procedure that it is used with.
//! `docs/language.md` describes it for users.

mod code;
mod compile_expression;
mod compile_script;
mod declare;
mod parse_dice;
mod parse_expression;
mod parse_question;
mod parse_script;
mod syntax;
mod syntax_question;
mod tokens;

pub use code::Code;
pub use syntax::{Formula, Script};
pub use syntax_question::{Arithmetic, Asked, Bound, Claim, Combination, Statistic};
