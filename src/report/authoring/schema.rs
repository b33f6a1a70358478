//! A JSON Schema of scenario files, for completion and help in editors. It knows the canonical spellings only.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json, json};

use crate::games::{Attempt, CUSTOM, ColumnKind, Fallback, Field, GAMES, SERIES, Shape, Table, Tables, attempts};
use crate::procedure::{Style, Timing};
use crate::terms::{Better, Kind, Role};

fn shape(of: &Shape, tables: &Tables) -> Json {
    match of {
        Shape::Among(numbers) => json!({ "enum": &**numbers }),
        Shape::Free => json!({ "type": ["integer", "boolean", "string"] }),
        Shape::Number { low, high } => json!({ "type": "integer", "minimum": low, "maximum": high }),
        Shape::Points(most) => json!({ "type": ["integer", "boolean"], "minimum": 0, "maximum": most }),
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Die => {
            let dice: Json =
                Shape::DIE_SIDES.iter().flat_map(|sides| [json!(sides), json!(format!("d{sides}"))]).collect();
            json!({ "enum": dice })
        }
        Shape::Choice(options) => json!({ "enum": options.words() }),
        // A scenario may add rows, so any other name is allowed too.
        Shape::Row(table) => {
            let rows: Json = tables.rows(table).iter().flat_map(|row| row.spellings()).collect();
            json!({ "anyOf": [{ "enum": rows }, { "type": "string" }] })
        }
        Shape::Level(_) => json!({ "type": "integer", "minimum": 0 }),
        Shape::Text => json!({ "type": "string" }),
        Shape::List { of, or_word } => {
            let forms = [json!({ "type": "array", "items": shape(of, tables) }), shape(of, tables)]
                .into_iter()
                .chain(or_word.map(|word| json!({ "const": word })));
            json!({ "anyOf": forms.collect::<Json>() })
        }
        Shape::Record(keys) => fields(keys, tables),
    }
}

fn closed<'a>(properties: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    let properties: Map<String, Json> =
        properties.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn described(mut schema: Json, help: &str) -> Json {
    schema["description"] = help.into();
    schema
}

/// Nothing is marked as required, since another file or the command line may give it.
fn fields(fields: &[Field], tables: &Tables) -> Json {
    closed(fields.iter().map(|field| {
        let mut schema = described(
            shape(&field.shape, tables),
            &format!("{}{}", field.help, if field.fallback == Fallback::Required { " Required." } else { "" }),
        );
        field.default().into_iter().for_each(|default| schema["default"] = json!(default));
        (&*field.name, schema)
    }))
}

fn table(table: &Table, tables: &Tables) -> Json {
    let cell = |kind: &ColumnKind| match kind {
        ColumnKind::Number(_) => json!({ "type": ["integer", "string", "array"] }),
        ColumnKind::Flag => json!({ "type": ["boolean", "string"] }),
        ColumnKind::Text => json!({ "type": "string" }),
    };
    let like = described(shape(&Shape::Row(table.name.clone()), tables), "The row to start from, with its behaviour.");
    let columns = table.columns.iter().map(|column| (&*column.name, described(cell(&column.kind), &column.help)));
    let row = json!({ "anyOf": [closed(columns.chain([("like", like)])), cell(&table.columns[0].kind)] });
    let rows: Map<String, Json> =
        table.rows.iter().map(|each| (each.name.to_string(), json!({ "description": each.help }))).collect();
    json!({ "type": "object", "description": table.help, "properties": rows, "patternProperties": { "": row } })
}

/// The keys that depend on the attempt.
fn own_keys(attempt: &Attempt) -> Json {
    let tables = &Tables(attempt.tables.clone());
    let steps: Vec<Json> =
        attempt.all_steps().map(|step| json!({ "const": step.name, "description": step.help })).collect();
    let hooks: Map<String, Json> =
        Timing::ALL.iter().map(|timing| (timing.key().to_owned(), json!({ "anyOf": steps }))).collect();
    json!({
        "inputs": fields(&attempt.inputs, tables),
        "rulings": fields(&attempt.rulings, tables),
        "tables": closed(attempt.tables.iter().map(|each| (&*each.name, table(each, tables)))),
        "house_rule": { "items": { "properties": hooks } },
    })
}

/// The same keys, in a file and in each of its variants.
fn at_both_levels(keys: &Json) -> Json {
    json!({ "allOf": [keys, { "properties": { "variant": { "items": keys } } }] })
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{}", name.replace('/', ".")) })
}

/// What holds when a file names this attempt or game. A file that declares more than that has is left to itself.
fn when_named(name: &str) -> Json {
    let names = |key: &str| json!({ "properties": { key: { "const": name } }, "required": [key] });
    let in_a_variant =
        json!({ "properties": { "variant": { "contains": { "required": ["declare"] } } }, "required": ["variant"] });
    let declares = json!({ "anyOf": [{ "required": ["declare"] }, in_a_variant] });
    json!({ "if": { "anyOf": [names("attempt"), names("for")], "not": declares }, "then": at_both_levels(&reference(name)) })
}

/// The keys that a fragment for a whole game may have: those of any of its attempts.
fn any_keys<'a>(attempts: impl Iterator<Item = &'a Arc<Attempt>> + Clone) -> Json {
    let section = |section: &str| {
        let mut keys: IndexMap<String, IndexSet<Json>> = IndexMap::new();
        for own in attempts.clone().map(|attempt| own_keys(attempt)) {
            for (name, schema) in own[section]["properties"].as_object().into_iter().flatten() {
                keys.entry(name.clone()).or_default().insert(schema.clone());
            }
        }
        let any = |all: &IndexSet<Json>| json!({ "anyOf": all, "description": all[0]["description"] });
        closed(keys.iter().map(|(name, all)| (&**name, if all.len() == 1 { all[0].clone() } else { any(all) })))
    };
    json!({ "properties": { "inputs": section("inputs"), "rulings": section("rulings") } })
}

/// Adds what depends on the attempt. Taplo completes nothing in a schema whose root has an `allOf`, and looks inside no
/// `then`; so what is checked goes under a `then`, and what is offered under an `anyOf` that allows anything.
fn add_attempts(schema: &mut Json) {
    let own = attempts().map(|attempt| (&*attempt.name, json!({ "properties": own_keys(attempt) })));
    let all: Vec<(&str, Json)> =
        own.chain(GAMES.iter().map(|game| (game.name, any_keys(game.attempts.iter())))).collect();
    schema["if"] = true.into();
    schema["then"] = json!({ "allOf": all.iter().map(|(name, _)| when_named(name)).collect::<Json>() });
    let offered = |attempt: &Arc<Attempt>| {
        let keys = reference(&attempt.name);
        [json!({ "properties": { "variant": { "items": keys } } }), keys]
    };
    schema["anyOf"] = [json!({})].into_iter().chain(attempts().flat_map(offered)).collect();
    schema["definitions"] = all.into_iter().map(|(name, keys)| (name.replace('/', "."), keys)).collect();
}

fn declaration() -> Json {
    let of = |kind: &str, help: &str| json!({ "type": kind, "description": help });
    let keys = [
        ("from", of("integer", "The least that it may be.")),
        ("to", of("integer", "The most that it may be.")),
        ("choices", of("array", "The words or numbers that it may be.")),
        ("table", of("string", "The table whose rows it chooses among.")),
        ("default", json!({ "description": "What it is when a scenario leaves it out." })),
        ("help", of("string", "What it means.")),
        ("character", of("boolean", "Whether it belongs to the crafter.")),
        ("spend", of("boolean", "Whether it is something to spend.")),
        ("ruling", of("boolean", "Whether it goes under [rulings].")),
        ("optional", of("boolean", "Whether it may be left out, with no default.")),
        ("carries", of("boolean", "Whether each attempt of a series starts from what the last one left.")),
    ];
    json!({ "properties": closed(keys)["properties"] })
}

/// For any scenario, or with `game` for the scenarios of a game in a file.
pub fn schema(game: Option<&Attempt>) -> String {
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
        (
            "declare",
            described(
                json!({ "type": "object", "additionalProperties": declaration() }),
                "Your own inputs and columns.",
            ),
        ),
        (
            "sheet",
            named(
                text("Its formula."),
                closed([
                    ("value", text("Its formula.")),
                    ("unit", text("What it counts.")),
                    ("help", text("What it means.")),
                ]),
                "Figures worked out before any roll.",
            ),
        ),
        ("inputs", object("The crafter and the task.")),
        ("rulings", object("How to read the rules where they can be read two ways.")),
        ("tables", object("Changes and additions to the game's tables.")),
        ("series", described(fields(&SERIES, &Tables::default()), "Repeats the attempt.")),
        (
            "outcomes",
            named(
                kind.clone(),
                closed([("kind", kind), ("meaning", text("What it means at the table."))]),
                "Your own endings.",
            ),
        ),
        ("metrics", named(text("Its unit."), metric, "Your own variables to report.")),
        (
            "play",
            described(
                closed([
                    ("style", described(json!({ "enum": Style::ALL }), "How decisions that have no rule are made.")),
                    ("maximize", text("The chance, mean or rate that best play makes as high as it can.")),
                    ("minimize", text("The chance, mean or rate that best play makes as low as it can.")),
                    ("rules", object("A formula for each decision that is to follow a rule of your own.")),
                ]),
                "How points are spent.",
            ),
        ),
        ("vary", object("Keys to try with every combination of these values: lists, or ranges such as \"4..7\".")),
        ("house_rule", list(rule, "Statements that run before, after or instead of a step.")),
        ("check", list(check, "Claims for `craftodds check`.")),
    ];
    let names = || attempts().chain([&*CUSTOM]).map(|attempt| &*attempt.name).chain(game.map(|game| &*game.name));
    let audiences: Json = GAMES.iter().map(|game| game.name).chain(names()).collect();
    let terms = closed([
        ("table", text("The table whose rows to judge; without one, all the homebrew.")),
        ("worth", text("What is got for what is put in, such as P(success) / mean(days).")),
        ("band", text("How far from its model's a fair row's worth may be, such as 15%.")),
        ("against", text("The row to hold every homebrew row against.")),
    ]);
    let own = [
        ("title", text("What results call it.")),
        ("description", text("What it is about; shown under its title.")),
        ("attempt", described(json!({ "enum": names().collect::<Json>() }), "What is attempted.")),
        ("game", text("The name of a game of your own, for characters to be `for`.")),
        (
            "for",
            described(
                json!({ "anyOf": [{ "enum": audiences }, { "type": "string" }] }),
                "The game or attempt that a fragment is for.",
            ),
        ),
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
    match game {
        None => add_attempts(&mut schema),
        Some(game) => {
            for (key, own) in own_keys(game).as_object().into_iter().flatten().filter(|(key, _)| *key != "house_rule") {
                schema["properties"][key] = own.clone();
                schema["properties"]["variant"]["items"]["properties"][key] = own.clone();
            }
            for (key, steps) in own_keys(game)["house_rule"]["items"]["properties"].as_object().into_iter().flatten() {
                schema["properties"]["house_rule"]["items"]["properties"][key] = steps.clone();
            }
        }
    }
    format!("{schema:#}\n")
}
