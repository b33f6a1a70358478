//! The form for a scenario, made from its attempt's declarations.

use askama::Template;

use super::library::Entry;
use crate::games::{Attempt, Fallback, Field, SERIES, Shape, Tables, Value, Values};
use crate::problem::Problem;
use crate::procedure::{Role, Sheet};
use crate::scenario::{Key, Scenario};
use crate::words::{capitalised, spoken};

enum Widget {
    /// Its least and most, if it is a number.
    Line(Option<(i32, i32)>),
    Flag,
    /// Each option's value and label.
    Menu(Vec<(String, String)>),
    /// The controls of each entry, and the word that can stand for them all.
    List(Vec<Vec<Control>>, Option<&'static str>),
}

#[derive(Template)]
#[template(path = "control.html", whitespace = "suppress")]
struct Control {
    path: String,
    label: String,
    help: String,
    value: String,
    placeholder: String,
    widget: Widget,
    is_hidden: bool,
    /// Whether `[vary]` or a variant settles it, so that the form can't.
    is_fixed: bool,
    problem: String,
}

#[derive(Template)]
#[template(path = "form.html", whitespace = "suppress")]
pub struct Form<'a> {
    characters: Vec<&'a Entry>,
    character: String,
    sheet: Vec<String>,
    common: Vec<Control>,
    /// Each group that is folded away at first, with its heading.
    groups: Vec<(&'static str, Vec<Control>)>,
    has_homebrew: bool,
}

fn control(path: String, field: &Field, value: Option<&Value>, tables: &Tables) -> Control {
    let mut control = shaped(path, &field.shape, value.or(field.default().as_ref()), tables);
    if let (Widget::Menu(options), true) =
        (&mut control.widget, field.fallback == Fallback::Absent || control.value.is_empty())
    {
        options
            .insert(0, (String::new(), if field.fallback == Fallback::Absent { "(usual)" } else { "(choose)" }.into()));
    }
    let placeholder = if field.fallback == Fallback::Absent {
        "none".to_owned()
    } else {
        field.default().map(|value| value.to_string()).unwrap_or_default()
    };
    // A default is only a hint in the box, so that emptying the box doesn't seem to fail.
    if value.is_none() && matches!(control.widget, Widget::Line(_)) {
        control.value.clear();
    }
    Control { label: capitalised(&spoken(&field.name)), help: field.help.replace('`', ""), placeholder, ..control }
}

fn shaped(path: String, shape: &Shape, value: Option<&Value>, tables: &Tables) -> Control {
    let text = value.map(Value::to_string).unwrap_or_default();
    let widget = match shape.holding(value) {
        Shape::Number { low, high } => Widget::Line(Some((low, high))),
        Shape::Text | Shape::Free | Shape::Record(_) => Widget::Line(None),
        Shape::Flag => Widget::Flag,
        Shape::List { of, or_word } => {
            let entries = if let Some(Value::List(entries)) = value { &entries[..] } else { &[] };
            let entry = |(index, entry): (usize, &Value)| match (of, entry) {
                (Shape::Record(fields), Value::Record(values)) => {
                    let key = |field: &Field| Control {
                        is_hidden: !(field.matters)(values),
                        ..control(format!("{path}/{index}/{}", field.name), field, values.get(field), tables)
                    };
                    fields.iter().map(key).collect()
                }
                _ => vec![Control {
                    label: format!("No. {}", index + 1),
                    ..shaped(format!("{path}/{index}"), of, Some(entry), tables)
                }],
            };
            Widget::List(entries.iter().enumerate().map(entry).collect(), or_word)
        }
        _ => {
            let label = |option: &Value| {
                if matches!(shape, Shape::Die) { format!("d{option}") } else { spoken(&option.to_string()) }
            };
            let mut options: Vec<(String, String)> =
                shape.options(tables).iter().map(|option| (option.to_string(), label(option))).collect();
            if !text.is_empty() && options.iter().all(|(option, _)| *option != text) {
                options.push((text.clone(), text.clone()));
            }
            Widget::Menu(options)
        }
    };
    let (label, help, placeholder, problem) = Default::default();
    Control { path, label, help, value: text, placeholder, widget, is_hidden: false, is_fixed: false, problem }
}

fn is_common(attempt: &Attempt, field: &Field, values: &Values) -> bool {
    // One that only some choice calls for belongs beside that choice once it is made.
    let is_called_for = !(field.matters)(&Values::default()) && (field.matters)(values);
    is_called_for || matches!(field.shape, Shape::Free) || attempt.example_line(field).is_some()
}

impl<'a> Form<'a> {
    pub fn new(
        scenario: &Scenario,
        sheet: Option<&Sheet>,
        problems: &[Problem],
        entries: &'a [Entry],
        character: Option<String>,
    ) -> Self {
        let (attempt, cell) = (&*scenario.attempt, &scenario.cells[0]);
        let (tables, given) = cell.draft();
        let variants: Vec<_> = scenario
            .cells
            .chunk_by(|a, b| a.label.variant == b.label.variant)
            .take(20)
            .map(|cells| cells[0].draft().1)
            .collect();
        let value_in =
            |all: &'_ [(Key, Value)], key: &Key| all.iter().find(|(own, _)| own == key).map(|(_, value)| value.clone());
        let inputs = Values(
            given
                .iter()
                .filter(|(key, _)| key.path()[0] == "inputs")
                .map(|(key, value)| (key.to_string(), value.clone()))
                .collect(),
        );
        let has_homebrew = cell.has_homebrew();

        let finished = |key: &Key, control: Control| {
            let own: Vec<&Problem> = problems
                .iter()
                .filter(|problem| problem.input.as_deref().map(Key::new).as_ref() == Some(key))
                .collect();
            let is_varied = cell.label.varied.iter().any(|(name, _)| *name == key.to_string());
            Control {
                problem: own
                    .iter()
                    .map(|problem| capitalised(&problem.message.replace('`', "")) + ".")
                    .collect::<Vec<_>>()
                    .join(" "),
                is_hidden: control.is_hidden && own.is_empty(),
                is_fixed: is_varied || variants.iter().any(|other| value_in(other, key) != value_in(&given, key)),
                ..control
            }
        };
        let declared = |section: &str, field: &Field, matters: bool| {
            let key = Key::new(&format!("{section}.{}", field.name));
            finished(
                &key,
                Control {
                    is_hidden: !matters,
                    ..control(format!("{section}/{}", field.name), field, value_in(&given, &key).as_ref(), &tables)
                },
            )
        };
        // A house rule or a formula may read any input, so with those none is hidden.
        let input = |field: &Field| declared("inputs", field, has_homebrew || (field.matters)(&inputs));
        let (common, more): (Vec<&Field>, Vec<&Field>) =
            attempt.inputs.iter().partition(|field| is_common(attempt, field, &inputs));

        let is_series = given.iter().any(|(key, _)| key.path()[0] == "series");
        let has_time =
            cell.described().is_ok_and(|attempt| attempt.metrics.iter().any(|metric| metric.role == Some(Role::Time)));
        let series = SERIES.iter().map(|field| match &*field.name {
            "attempts" => Control { placeholder: "just one".into(), ..declared("series", field, true) },
            "rest_every" => declared("series", field, is_series && attempt.rests),
            "days" => declared("series", field, has_time),
            "hours_a_day" => declared("series", field, value_in(&given, &Key::new("series.days")).is_some()),
            "time_limit" => declared("series", field, is_series && has_time),
            _ => declared("series", field, is_series),
        });
        let groups = vec![
            ("More inputs", more.into_iter().map(input).collect()),
            ("Rulings", attempt.rulings.iter().map(|field| declared("rulings", field, true)).collect()),
            ("Repeat as a series", series.collect()),
        ];
        let is_for_this =
            |entry: &&Entry| entry.character.as_ref().is_some_and(|(audience, _)| audience.includes(attempt));
        Self {
            characters: entries.iter().filter(is_for_this).collect(),
            character: character.unwrap_or_default(),
            sheet: sheet
                .iter()
                .flat_map(|sheet| sheet.lines.iter().filter(|line| line.parts.len() > 1).map(|line| line.working()))
                .collect(),
            common: common.into_iter().map(input).collect(),
            groups,
            has_homebrew,
        }
    }
}

impl Control {
    fn has_problem(&self) -> bool {
        !self.problem.is_empty()
    }
}
