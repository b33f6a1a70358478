//! The language of house rules, custom procedures, table formulas and questions.
//!
//! Text is parsed once into a syntax tree, and compiled against each procedure that it is used with.
//! `docs/language.md` describes it for users.

mod code;
mod compile_dice;
mod compile_expression;
mod compile_formula;
mod compile_function;
mod compile_name;
mod compile_real;
mod compile_script;
mod compiler;
mod declare;
mod hints;
mod parse_calls;
mod parse_dice;
mod parse_expression;
mod parse_match;
mod parse_modifiers;
mod parse_product;
mod parse_question;
mod parse_script;
mod script;
mod syntax;
mod syntax_question;
mod tokens;

pub use code::Code;
pub(super) use compile_formula::Measured;
pub use script::Script;
pub(super) use syntax::Read;
pub use syntax::{Formula, Function};
pub use syntax_question::{Arithmetic, Asked, Bound, Claim, Combination, Statistic};
