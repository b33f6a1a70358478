//! A commented scenario to start from, made from an attempt's declarations.

use crate::games::{Attempt, Field, Shape, Value};
use crate::report::view::explain;
use crate::words::either;

fn comment(text: &str) -> String {
    textwrap::wrap(text, 98).iter().map(|line| format!("# {line}\n")).collect()
}

fn rows<'a>(attempt: &'a Attempt, table: &str) -> impl Iterator<Item = &'a str> {
    attempt.table(table).into_iter().flat_map(|table| &*table.rows).map(|row| &*row.name)
}

fn described(attempt: &Attempt, field: &Field) -> String {
    let rows = |table: &str| either(rows(attempt, table));
    let values = match field.shape {
        Shape::Row(ref table) => rows(table),
        Shape::List { of: Shape::Row(table), .. } => format!("a list of {}", rows(table)),
        Shape::List { of: Shape::Record(keys), .. } => {
            format!("a list of tables with {}", either(keys.iter().map(|key| &key.name)))
        }
        ref shape => explain::values(shape),
    };
    comment(format!("{} Takes {values}.", field.help).trim_start())
}

/// A line that is commented out, with the default, or else a value that it could take.
fn left_out(attempt: &Attempt, field: &Field) -> String {
    let value = field.default().unwrap_or_else(|| match field.shape {
        Shape::Number { low, high } => Value::Number(4.clamp(low, high)),
        Shape::Row(ref table) => Value::Word(rows(attempt, table).take(1).collect()),
        Shape::Free => Value::Number(4),
        Shape::Die => Value::Number(8),
        _ => Value::Word(String::new()),
    });
    format!("# {} = {}\n", field.name, serde_json::json!(value))
}

/// The line that names an attempt: by the path of its game's file, if it is in one.
fn naming(attempt: &Attempt, file: Option<&str>) -> String {
    format!(
        "{} = {}",
        if file.is_some() { "extends" } else { "attempt" },
        toml::Value::from(file.unwrap_or(&attempt.name))
    )
}

/// The shortest scenario of this attempt that runs.
pub fn bare(attempt: &Attempt, file: Option<&str>) -> String {
    let plain = || format!("{}\n\n[inputs]\n{}\n", naming(attempt, file), attempt.example.trim_end());
    attempt.template.map_or_else(plain, str::to_owned)
}

pub fn commented(attempt: &Attempt, file: Option<&str>) -> String {
    if let Some(template) = attempt.template {
        return template.to_owned();
    }
    let (described, left_out) = (|field| described(attempt, field), |field| left_out(attempt, field));
    let mut text = comment(&attempt.summary);
    text += &comment(&format!(
        "Run it with `craftodds run FILE`. `craftodds explain {}` has the rules.",
        file.unwrap_or(&attempt.name)
    ));
    let title = toml::Value::from(format!("My first {}", attempt.name));
    text += &format!("title = {title}\n{}\n\n[inputs]\n", naming(attempt, file));
    let given = |field: &Field| attempt.example_line(field);
    for (field, line) in attempt.inputs.iter().filter_map(|field| Some((field, given(field)?))) {
        text += &format!("{}{line}\n", described(field));
    }
    for field in attempt.inputs.iter().filter(|field| given(field).is_none()) {
        text += &format!("\n{}{}", described(field), left_out(field));
    }
    if !attempt.rulings.is_empty() {
        text += "\n[rulings]\n";
        attempt.rulings.iter().for_each(|field| text += &(described(field) + &left_out(field)));
    }
    text + "\n# To repeat the attempt:\n# [series]\n# attempts = 3\n# goal = 1\n\n\
            # For `craftodds check`:\n# [[check]]\n# name = \"It usually works\"\n# that = \"P(success) >= 50%\"\n"
}
