//! Renders a [`Document`](super::Document) for people, and escapes the text in it.

pub mod html;
pub mod markdown;
pub mod paper;
pub mod terminal;
