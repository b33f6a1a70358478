//! What programs call, and the command line with them: each analysis by name, with its questions as text.

mod analyses;
mod attempts;
mod gate;
pub mod render;

pub use attempts::{Attempt, Input, attempts};
pub use render::Render;
