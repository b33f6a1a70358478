//! Turns text into syntax trees. Each file is one part of the grammar, and they call each other as the grammar does.

mod arms;
mod calls;
mod dice;
mod expression;
mod hints;
mod modifiers;
mod product;
mod question;
mod script;
mod tokens;

pub use calls::BUILT_IN;
pub use dice::one_fudge_die;
pub use product::FLOOR_DIVISION;
