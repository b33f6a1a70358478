//! Turns a program into instructions over columns: first a graph of values with no branches, and then code.

mod code;
mod emit;
mod graph;
mod listing;
mod lower;
mod print;
mod sampler;
mod tables;

pub use code::{Code, Draw, Formula, Held, Instruction, Operand, Register, Round, VariedRoll};
pub use emit::{RollsMet, emit};
pub use graph::{Graph, Node, Value};
pub use lower::lower;
pub use sampler::Alias;
pub use tables::folded;
