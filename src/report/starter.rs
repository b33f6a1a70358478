//! A commented scenario to start from, made from an attempt's declarations.

use super::view::explain;
use crate::games::{Attempt, Field, Shape, Value};
use crate::words::either;

const CUSTOM: &str = include_str!("templates/custom.toml");

fn comment(text: &str) -> String {
    textwrap::wrap(text, 98).iter().map(|line| format!("# {line}\n")).collect()
}

fn described(field: &Field) -> String {
    let rows = |table: &crate::games::Table| either(table.rows.iter().map(|row| &row.name));
    let values = match field.shape {
        Shape::Row(table) => rows(table),
        Shape::List { of: Shape::Row(table), .. } => format!("a list of {}", rows(table)),
        Shape::List { of: Shape::Record(keys), .. } => {
            format!("a list of tables with {}", either(keys.iter().map(|key| key.name)))
        }
        ref shape => explain::values(shape),
    };
    comment(&format!("{} Takes {values}.", field.help))
}

/// A line that is commented out, with the default, or else a value that it could take.
fn left_out(field: &Field) -> String {
    let value = field.default().unwrap_or_else(|| match field.shape {
        Shape::Number { low, high } => Value::Number(4.clamp(low, high)),
        Shape::Row(table) => Value::Word(table.rows[0].name.to_string()),
        Shape::Die => Value::Number(8),
        _ => Value::Word(String::new()),
    });
    format!("# {} = {}\n", field.name, serde_json::json!(value))
}

/// The shortest scenario of this attempt that runs.
pub fn bare(attempt: &Attempt) -> String {
    if attempt.is_custom() {
        CUSTOM.to_owned()
    } else {
        format!("attempt = \"{}\"\n\n[inputs]\n{}\n", attempt.name, attempt.example)
    }
}

pub fn commented(attempt: &Attempt) -> String {
    if attempt.is_custom() {
        return CUSTOM.to_owned();
    }
    let mut text = comment(attempt.summary);
    text += &comment(&format!("Run it with `craftodds run FILE`. `craftodds explain {}` has the rules.", attempt.name));
    text += &format!("title = \"My first {}\"\nattempt = \"{}\"\n\n[inputs]\n", attempt.name, attempt.name);
    let given = |field: &Field| attempt.example_line(field);
    for (field, line) in attempt.all_inputs().filter_map(|field| Some((field, given(field)?))) {
        text += &format!("{}{line}\n", described(field));
    }
    for field in attempt.all_inputs().filter(|field| given(field).is_none()) {
        text += &format!("\n{}{}", described(field), left_out(field));
    }
    if !attempt.rulings.is_empty() {
        text += "\n[rulings]\n";
        attempt.rulings.iter().for_each(|field| text += &(described(field) + &left_out(field)));
    }
    text + "\n# To repeat the attempt:\n# [series]\n# attempts = 3\n# goal = 1\n\n\
            # For `craftodds check`:\n# [[check]]\n# name = \"It usually works\"\n# that = \"P(success) >= 50%\"\n"
}
