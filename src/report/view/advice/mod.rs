//! What to change, what to do, and how one attempt went.

pub mod narration;
pub mod plan;
pub mod sensitivity;
pub mod solution;
pub mod story;
