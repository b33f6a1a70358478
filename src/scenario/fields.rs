//! Checks a table of keys against the fields that it may have.

use super::coerce;
use super::node::Map;
use crate::games::{Fallback, Field, Tables, Values};
use crate::problem::{Place, Problem, Problems, Result};
use crate::words::{listed, suggestion};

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

/// Each field's value or default, in the fields' order. What is missing is reported at `whole`.
pub fn read_fields(
    fields: &[Field],
    given: &Map,
    tables: &Tables,
    within: &str,
    whole: &Place,
    elsewhere: Elsewhere,
) -> Result<Values> {
    let mut problems = Problems::default();
    problems.keep(unknown_keys(given, &fields.iter().map(|field| &*field.name).collect::<Vec<_>>(), within, elsewhere));
    let (mut values, mut missing) = (Values::default(), Vec::new());
    for field in fields {
        let name = &*field.name;
        let value = match given.get(name) {
            Some(entry) => {
                let value = coerce::value(&entry.value, name, &field.shape, tables);
                problems.keep(value.map_err(|error| error.map(|problem| problem.about(name))))
            }
            None => {
                missing.extend((field.fallback == Fallback::Required).then_some(name));
                field.default()
            }
        };
        values.0.extend(value.map(|value| (name.to_owned(), value)));
    }
    if let Some(first) = missing.first() {
        let names = listed(missing.iter().map(|name| format!("`{name}`")), "and");
        let (verb, them) = if missing.len() == 1 { ("is", "it") } else { ("are", "them") };
        let remedy = format!(
            "give {them} as `{first} = …`, or `{first}=…` on the command line; `craftodds explain` describes each"
        );
        let problem = Problem::new(format!("{names} {verb} missing from {within}")).at(whole).about(first);
        problems.add(problem.remedy(remedy).on_the_page(format!("{names} must be filled in")));
    }
    problems.check().map(|()| values)
}
