//! Changes a scenario's text, keeping its comments and its order.

mod comments;
mod document;
mod edit;

pub use comments::with_comments_of;
pub use document::{Document, written};
pub use edit::Edit;
