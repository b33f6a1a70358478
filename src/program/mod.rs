//! Programs: the statements over whole numbers that the engines run, and the [`passes`] that tidy them.
//!
//! A program rolls, computes, branches and repeats. It knows nothing of the rules or the text that it was made from.

mod choice;
mod expr;
mod fault;
pub mod passes;
pub mod print;
mod stmt;

pub use choice::{Choice, Noun, ROUNDS, Sight, Stretch, StretchKind, Wording};
pub use expr::{Expr, Listed, OUTCOME, Op, Operand, Var, common_step};
pub use fault::{Cause, Fault, SiteId};
pub(crate) use stmt::each_choice;
pub use stmt::{Chance, Draw, Folded, Label, Labels, Length, Loop, Roll, Scene, Stmt, walk};
