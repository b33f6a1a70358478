//! A JSON Schema of scenario files, for completion and help in editors. It knows the canonical spellings only.

use serde_json::{Map, Value as Json, json};

use crate::games::{Attempt, CUSTOM, ColumnKind, Fallback, Field, GAMES, SERIES, Shape, Table, attempts};
use crate::procedure::{Better, Kind, Role, Timing};

fn shape(of: &Shape) -> Json {
    match *of {
        Shape::Number { low, high } => json!({ "type": "integer", "minimum": low, "maximum": high }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Die => {
            let dice: Json =
                Shape::DIE_SIDES.iter().flat_map(|sides| [json!(sides), json!(format!("d{sides}"))]).collect();
            json!({ "enum": dice })
        }
        Shape::Choice(options) => json!({ "enum": options }),
        // A scenario may add rows, so any other name is allowed too.
        Shape::Row(table) => {
            let rows: Json = table.rows.iter().flat_map(|row| row.spellings()).collect();
            json!({ "anyOf": [{ "enum": rows }, { "type": "string" }] })
        }
        Shape::Level(_) => json!({ "type": "integer", "minimum": 0 }),
        Shape::Text => json!({ "type": "string" }),
        Shape::List { of, or_word } => {
            let forms = [json!({ "type": "array", "items": shape(of) }), shape(of)]
                .into_iter()
                .chain(or_word.map(|word| json!({ "const": word })));
            json!({ "anyOf": forms.collect::<Json>() })
        }
        Shape::Record(keys) => fields(keys.iter()),
    }
}

fn closed(properties: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    let properties: Map<String, Json> =
        properties.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn described(mut schema: Json, help: &str) -> Json {
    schema["description"] = help.into();
    schema
}

/// Nothing is marked as required, since another file or the command line may give it.
fn fields(fields: impl Iterator<Item = &'static Field>) -> Json {
    closed(fields.map(|field| {
        let mut schema = described(
            shape(&field.shape),
            &format!("{}{}", field.help, if field.fallback == Fallback::Required { " Required." } else { "" }),
        );
        field.default().into_iter().for_each(|default| schema["default"] = json!(default));
        (field.name, schema)
    }))
}

fn table(table: &'static Table) -> Json {
    let cell = |kind: &ColumnKind| match kind {
        ColumnKind::Number(_) => json!({ "type": ["integer", "string", "array"] }),
        ColumnKind::Flag => json!({ "type": ["boolean", "string"] }),
        ColumnKind::Text => json!({ "type": "string" }),
    };
    let like = described(shape(&Shape::Row(table)), "The row to start from, with its behaviour.");
    let columns = table.columns.iter().map(|column| (column.name, described(cell(&column.kind), column.help)));
    let row = json!({ "anyOf": [closed(columns.chain([("like", like)])), cell(&table.columns[0].kind)] });
    let rows: Map<String, Json> =
        table.rows.iter().map(|each| (each.name.to_string(), json!({ "description": each.help }))).collect();
    json!({ "type": "object", "description": table.help, "properties": rows, "patternProperties": { "": row } })
}

/// What holds when a file names this attempt.
fn for_attempt(attempt: &'static Attempt) -> Json {
    let steps: Vec<Json> =
        attempt.all_steps().map(|step| json!({ "const": step.name, "description": step.help })).collect();
    let hooks: Map<String, Json> =
        Timing::ALL.iter().map(|timing| (timing.key().to_owned(), json!({ "anyOf": steps }))).collect();
    let own = json!({
        "inputs": fields(attempt.all_inputs()),
        "rulings": fields(attempt.rulings.iter()),
        "tables": closed(attempt.tables.iter().map(|each| (each.name, table(each)))),
        "house_rule": { "items": { "properties": hooks } },
    });
    let names = |key: &str| json!({ "properties": { key: { "const": attempt.name } }, "required": [key] });
    json!({ "if": { "anyOf": [names("attempt"), names("for")] }, "then": { "properties": own } })
}

pub fn schema() -> String {
    let text = |help: &str| json!({ "type": "string", "description": help });
    let object = |help: &str| json!({ "type": "object", "description": help });
    let list = |items: Json, help: &str| json!({ "type": "array", "items": items, "description": help });
    let named = |short: Json, long: Json, help: &str| {
        described(json!({ "type": "object", "additionalProperties": { "anyOf": [short, long] } }), help)
    };
    let kind = json!({ "enum": Kind::ALL });
    let hooks = Timing::ALL.map(|timing| (timing.key(), text("The step that the rule attaches to.")));
    let rule =
        closed([("name", text("What results call it.")), ("do", text("Its statements."))].into_iter().chain(hooks));
    let check =
        closed([("name", text("What results call it.")), ("that", text("A claim, such as P(success) >= 40%."))]);
    let metric = closed([
        ("unit", text("What it counts.")),
        ("role", json!({ "enum": Role::ALL })),
        ("better", described(json!({ "enum": Better::ALL }), "Whether more of it is better, or less.")),
        ("stops_series", described(json!({ "type": "boolean" }), "Whether any value but 0 stops a series.")),
        ("meaning", text("What it means.")),
    ]);
    let shared = [
        (
            "extends",
            described(
                json!({ "type": ["string", "array"], "items": { "type": "string" } }),
                "Files to start from, relative to this one.",
            ),
        ),
        ("procedure", text("The statements of a custom attempt.")),
        ("inputs", object("The crafter and the task.")),
        ("rulings", object("How to read the rules where they can be read two ways.")),
        ("tables", object("Changes and additions to the game's tables.")),
        ("series", described(fields(SERIES.iter()), "Repeats the attempt.")),
        (
            "outcomes",
            named(
                kind.clone(),
                closed([("kind", kind), ("meaning", text("What it means at the table."))]),
                "Your own endings.",
            ),
        ),
        ("metrics", named(text("Its unit."), metric, "Your own variables to report.")),
        ("vary", object("Keys to try with every combination of these values: lists, or ranges such as \"4..7\".")),
        ("house_rule", list(rule, "Statements that run before, after or instead of a step.")),
        ("check", list(check, "Claims for `craftodds check`.")),
    ];
    let names = || attempts().chain([&CUSTOM]).map(|attempt| attempt.name);
    let audiences: Json = GAMES.iter().map(|game| game.name).chain(names()).collect();
    let terms = closed([
        ("table", text("The table whose rows to judge; without one, all the homebrew.")),
        ("worth", text("What is got for what is put in, such as P(success) / mean(days).")),
        ("band", text("How far from its model's a fair row's worth may be, such as 15%.")),
        ("against", text("The row to hold every homebrew row against.")),
    ]);
    let own = [
        ("title", text("What results call it.")),
        ("attempt", described(json!({ "enum": names().collect::<Json>() }), "What is attempted.")),
        ("for", described(json!({ "enum": audiences }), "The game or attempt that a fragment is for.")),
        (
            "balance",
            described(
                json!({ "anyOf": [{ "type": ["string", "boolean"] }, terms] }),
                "The homebrew that `check` enforces.",
            ),
        ),
        (
            "variant",
            list(
                closed([("name", text("What results call it."))].into_iter().chain(shared.clone())),
                "Versions to run in place of the base.",
            ),
        ),
    ];
    let mut schema = closed(own.into_iter().chain(shared));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "craftodds scenario".into();
    schema["allOf"] = attempts().map(for_attempt).collect();
    format!("{schema:#}\n")
}
