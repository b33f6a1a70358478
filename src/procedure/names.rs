//! What the names in a user's rule, formula or question stand for.

use super::Var;

#[derive(Debug, Clone, PartialEq)]
pub enum Binding {
    /// An input, ruling or sheet figure that never changes.
    Number(i32),
    /// A variable that rules may change.
    Variable(Var),
    /// A variable that rules may only read, because the sheet is worked out from it or no step reads it.
    ReadOnly(Var),
    /// A choice. `known` pairs each spelling of an option with the option; free text has none.
    Choice {
        chosen: String,
        known: Vec<(String, String)>,
    },
    /// An optional input that the scenario doesn't give.
    Missing,
    List,
}
