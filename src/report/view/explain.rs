//! The attempts and their rules in plain words, from their declarations.

use super::in_force::table_changes;
use crate::games::{Attempt, CUSTOM, Fallback, Field, GAMES, Game, Row, SERIES, Setup, Shape, Table, Value, Values};
use crate::procedure::Procedure;
use crate::report::units::{field_in_words, setting_in_words};
use crate::report::{Block, Document, Grid, Text, Tone};
use crate::terms::{Better, Kind, SUCCESS};
use crate::words::{either, grouped, listed};

fn code(name: &str) -> Text {
    Text::prose(format!("`{name}`"))
}

pub fn attempts() -> Document {
    let mut document = Document::default();
    let games = GAMES.iter().map(|game| (game.title, &game.attempts[..]));
    for (title, attempts) in games.chain([("Your own", std::slice::from_ref(&*CUSTOM))]) {
        let mut grid = Grid::new(["", ""]);
        attempts.iter().for_each(|attempt| grid.row([code(&attempt.name), Text::prose(&*attempt.summary)]));
        document.table(2, title, grid);
    }
    document.paragraph(Text::prose(
        "`craftodds explain ATTEMPT` describes one, and `craftodds new ATTEMPT` writes a scenario for it.",
    ));
    document
}

/// The values that a shape takes.
pub fn values(shape: &Shape) -> String {
    match shape {
        Shape::Number { low: i32::MIN, high: i32::MAX } => "any whole number".into(),
        Shape::Number { low: i32::MIN, high } => format!("{} or less", grouped(high)),
        Shape::Among(numbers) => listed(numbers.iter(), "or"),
        Shape::Free => "a number, a word, or true or false".into(),
        Shape::Number { low, high: i32::MAX } => format!("{} or more", grouped(low)),
        Shape::Number { low, high } => format!("{} to {}", grouped(low), grouped(high)),
        Shape::Flag => "true or false".into(),
        Shape::Points(most) => format!("0 to {most}"),
        Shape::Die => "d4 to d12".into(),
        Shape::Choice(options) => either(options.words()),
        Shape::Row(table) | Shape::Level(table) => format!("a row of `{table}`"),
        Shape::Text => "any text".into(),
        Shape::List { of, or_word } => {
            format!("a list, each {}{}", values(of), or_word.map(|word| format!("; or `{word}`")).unwrap_or_default())
        }
        Shape::Record(_) => "a table of the keys below".into(),
    }
}

fn default(field: &Field) -> String {
    match field.fallback {
        Fallback::Required => "required".into(),
        Fallback::Absent => "optional".into(),
        _ => field.default().map(|value| format!("`{value}`")).unwrap_or_default(),
    }
}

fn fields<'a>(fields: impl Iterator<Item = &'a Field>) -> Grid {
    let mut grid = Grid::new(["Key", "Default", "Meaning"]);
    for field in fields {
        grid.row([
            code(&field.name),
            Text::prose(default(field)),
            Text::prose(format!("{} Takes {}.", field.help, values(&field.shape)).trim_start()),
        ]);
    }
    grid
}

fn remarks(row: &Row) -> String {
    let aliases = (!row.aliases.is_empty()).then(|| format!("Also {}.", either(row.aliases)));
    [Some(row.help.to_owned()), aliases].into_iter().flatten().collect::<Vec<_>>().join(" ").trim().to_owned()
}

pub fn table(table: &Table) -> Document {
    let mut document = Document::default();
    document.heading(3, format!("Table {}", table.name));
    let columns = table
        .columns
        .iter()
        .filter(|column| table.is_open && !column.help.is_empty())
        .map(|column| format!(" `{}`: {}", column.name, column.help));
    document.paragraph(Text::prose(table.help.to_string() + &columns.collect::<String>()));
    let mut grid = Grid::new(["Row"]).words(table.columns.iter().map(|column| &*column.name)).words([""]);
    for row in &*table.rows {
        let cells = table.columns.iter().map(|column| row.cell(table, column).to_string().into());
        grid.row([code(&row.name)].into_iter().chain(cells).chain([Text::prose(remarks(row))]));
    }
    document.add(Block::Table(grid));
    document
}

fn steps(attempt: &Attempt) -> Grid {
    let mut grid = Grid::new(["Step", "What happens"]);
    let mut told: Vec<&str> = Vec::new();
    for step in attempt.all_steps() {
        let names = step.names.iter().map(|(name, meaning)| {
            let is_new = !told.contains(name);
            told.push(name);
            if is_new { format!(" `{name}`: {meaning}") } else { format!(" Sets `{name}`.") }
        });
        let repeats = if step.repeats && step.within.is_none() { " It can repeat, and its rules with it." } else { "" };
        grid.row([code(&step.name), Text::prose(format!("{}{repeats}{}", step.help, names.collect::<String>()))]);
    }
    grid
}

/// All of an attempt but its tables, which several attempts may share.
pub fn attempt_alone(attempt: &Attempt) -> Document {
    let mut document = Document::default();
    document.heading(2, &*attempt.name);
    document.paragraph(Text::prose(&*attempt.summary));
    document.table(3, "Inputs", fields(attempt.inputs.iter()));
    for field in attempt.inputs.iter() {
        if let Shape::List { of: Shape::Record(keys), .. } = field.shape {
            document.table(3, format!("Each of {}", field.name), fields(keys.iter()));
        }
    }
    document.table(3, "Rulings", fields(attempt.rulings.iter()));
    let mut figures = Grid::new(["Figure", "Meaning"]);
    for figure in &attempt.figures {
        figures.row([
            code(&figure.name),
            Text::prose(format!(
                "{}{}{}",
                figure.formula.as_ref().map(|formula| format!("`{}`. ", formula.text())).unwrap_or_default(),
                figure.help,
                if figure.changeable { " A house rule may change it." } else { "" }
            )),
        ]);
    }
    document.table(3, "Sheet", figures);
    document.table(3, "Steps", steps(attempt));
    let mut decisions = Grid::new(["Decision", "What is chosen"]);
    attempt.decisions.iter().for_each(|decision| decisions.row([code(&decision.name), Text::prose(decision.help)]));
    document.table(3, "Decisions", decisions);

    let mut outcomes = Grid::new(["Outcome", "Kind", "Meaning"]);
    for outcome in [SUCCESS].iter().chain(&attempt.outcomes) {
        outcomes.row([
            code(&outcome.name),
            Text::toned(outcome.kind.name(), outcome.kind.into()),
            Text::prose(&*outcome.meaning),
        ]);
    }
    document.table(3, "Outcomes", outcomes);
    let mut metrics = Grid::new(["Metric", "Role", "Better", "Meaning"]);
    for metric in attempt.metrics.iter() {
        metrics.row([
            code(&metric.name),
            metric.role.map_or("", |role| role.name()).into(),
            metric.better.map_or("", Better::name).into(),
            Text::prose(&*metric.help),
        ]);
    }
    document.table(3, "Metrics", metrics);
    if !attempt.carries.is_empty() {
        let carried = listed(attempt.carries.iter().map(|field| format!("`{}`", field.name)), "and");
        document.paragraph(Text::prose(format!(
            "In a series, each attempt starts from what the last one left of {carried}."
        )));
    }
    document
}

pub fn attempt(attempt: &Attempt) -> Document {
    let tables = attempt.tables.iter().map(|each| table(each));
    std::iter::once(attempt_alone(attempt)).chain(tables).chain([procedure(attempt)]).collect()
}

fn procedure(attempt: &Attempt) -> Document {
    let mut document = Document::default();
    if let Some(script) = attempt.script() {
        document.heading(2, "Procedure");
        document.add(Block::Code(script.text().trim_end().into()));
    }
    document
}

/// Every attempt of a game, and then each of their tables once.
pub fn game(game: &Game) -> Document {
    let mut document: Document = game.attempts.iter().map(|attempt| attempt_alone(attempt)).collect();
    let tables: indexmap::IndexMap<&str, &Table> =
        game.attempts.iter().flat_map(|attempt| &attempt.tables).map(|each| (&*each.name, &**each)).collect();
    document.heading(2, "Tables");
    tables.values().for_each(|each| document.append(table(each)));
    document
}

fn settings(fields: &[Field], values: &Values, when_set: &Text) -> Grid {
    let mut grid = Grid::new(["", "", "", ""]);
    for (field, value) in fields.iter().filter_map(|field| Some((field, values.get(field)?))) {
        let mark = match field.default().as_ref() == Some(value) {
            true => Text::toned("default", Tone::Faint),
            false => when_set.clone(),
        };
        grid.row([field.name.to_string().into(), value.to_string().into(), mark, Text::prose(&*field.help)]);
    }
    grid
}

/// The inputs that are not at their defaults.
pub fn inputs(setup: &Setup) -> Vec<String> {
    let said = |(name, value): (&String, &Value)| match setup.attempt.inputs.iter().find(|field| field.name == *name) {
        Some(field) if field.default().as_ref() == Some(value) => None,
        Some(field) => Some(field_in_words(field, value)),
        None => Some(setting_in_words(name, value)),
    };
    setup.inputs.0.iter().filter_map(said).collect()
}

/// The text of each house rule, or of a custom procedure.
pub fn scripts(setup: &Setup) -> Document {
    let mut document = Document::default();
    for rule in &setup.house_rules {
        document
            .heading(2, format!("House rule \"{}\", {} {}", rule.name, rule.timing.key().replace('_', " "), rule.step));
        document.add(Block::Code(rule.script.text().trim_end().into()));
    }
    document.append(procedure(&setup.attempt));
    document
}

/// The rules in force for one scenario, with what is assumed or changed marked.
pub fn scenario(title: &str, setup: &Setup, procedure: &Procedure) -> Document {
    let (attempt, mut document) = (&*setup.attempt, Document::default());
    document.heading(1, title);
    document.note(&*attempt.name);
    document.add(Block::Facts(
        "Sheet",
        procedure.sheet.lines.iter().map(|line| line.working()).chain(procedure.sheet.notes.clone()).collect(),
    ));
    let (given, changed) = (Text::from("given"), Text::toned("changed", Tone::Warning));
    document.table(2, "Inputs", settings(&attempt.inputs, &setup.inputs, &given));
    document.table(2, "Rulings", settings(&attempt.rulings, &setup.rulings, &changed));
    document.table(2, "Series", settings(&SERIES, &setup.series_values, &given));

    let mut tables = Grid::new(["", ""]);
    table_changes(setup, &[]).into_iter().for_each(|change| tables.row([changed.clone(), change.into()]));
    for table in &setup.tables.0 {
        for row in table.rows.iter().filter(|row| row.is_assumed && row.changed.is_empty()) {
            tables.row([
                "assumed".into(),
                format!("{}.{} = {}. {}", table.name, row.name, row.cell(table, &table.columns[0]), row.help),
            ]);
        }
    }
    document.table(2, "Tables", tables);
    document.table(2, "Steps", steps(attempt));
    document.append(scripts(setup));
    let kind = |kind: Kind| if kind == Kind::Success { String::new() } else { format!(" ({})", kind.name()) };
    document.add(Block::Facts(
        "Outcomes",
        procedure.outcomes.iter().map(|outcome| format!("{}{}", outcome.name, kind(outcome.kind))).collect(),
    ));
    document
        .add(Block::Facts("Metrics", procedure.metrics.iter().map(|(metric, _)| metric.name.to_string()).collect()));
    document
}
