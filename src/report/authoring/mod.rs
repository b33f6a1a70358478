//! Help with writing scenarios, made from the attempts' declarations.

pub mod schema;
pub mod starter;
