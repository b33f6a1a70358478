//! What all the engines work on many numbers at once with: columns, loops over them, and the choice of instructions.

pub mod column;
mod dispatch;
pub mod kernels;
pub mod key;

pub use dispatch::{InstructionSet, Vectors};

/// The most entries of a list that is looked up within vector registers, which is several times as fast as from memory.
pub const SHORT_LIST: usize = 256;
