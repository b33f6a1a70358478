//! Refuses the keys that a table may not have.

use super::node::Map;
use crate::problem::{Problem, Problems, Result};
use crate::words::suggestion;

/// Says where a key belongs, if that is somewhere else.
pub type Elsewhere<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Reports each key that is not among the known ones. `within` names the table, as in "[inputs]".
pub fn unknown_keys(given: &Map, known: &[&str], within: &str, elsewhere: Elsewhere) -> Result<()> {
    let mut problems = Problems::default();
    for (name, entry) in given.iter().filter(|(name, _)| !known.contains(&name.as_str())).take(50) {
        let remedy = elsewhere(name).unwrap_or_else(|| suggestion(name, known));
        problems.add(Problem::new(format!("`{name}` is not a key of {within}")).at(&entry.key).remedy(remedy));
    }
    problems.check()
}
