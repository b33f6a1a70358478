//! One control of the form, made from a field's declaration.

use askama::Template;

use crate::games::{Fallback, Field, Shape, Tables, Value};
use crate::page::shown::plainly;
use crate::report::units::value_in_words;
use crate::words::{capitalised, spoken};

pub enum Widget {
    /// Its least and most, if it is a number.
    Line(Option<(i32, i32)>),
    Flag,
    /// Each option's value and label.
    Menu(Vec<(String, String)>),
    /// The controls of each entry, and the word that can stand for them all.
    List(Vec<Vec<Control>>, Option<&'static str>),
    /// What the variants or `[vary]` have made it, so that the form can't.
    Settled,
}

#[derive(Template)]
#[template(path = "control.html", whitespace = "suppress")]
pub struct Control {
    pub path: String,
    pub label: String,
    pub help: String,
    pub value: String,
    /// What is in effect while its box is empty.
    pub placeholder: String,
    pub widget: Widget,
    pub is_hidden: bool,
    pub is_invalid: bool,
    pub problem: String,
}

impl Control {
    pub fn of(path: String, field: &Field, value: Option<&Value>, tables: &Tables) -> Self {
        let mut control = Self::shaped(path, &field.shape, value.or(field.default().as_ref()), tables);
        let is_optional = field.fallback == Fallback::Absent;
        if let Widget::Menu(options) = &mut control.widget
            && (is_optional || control.value.is_empty())
        {
            options.insert(0, (String::new(), if is_optional { "(usual)" } else { "(choose)" }.into()));
        }
        control.placeholder = if is_optional && value.is_none() { "none".into() } else { control.value.clone() };
        // A default is only a hint in the box, so that emptying the box doesn't seem to fail.
        if value.is_none() && matches!(control.widget, Widget::Line(_)) {
            control.value.clear();
        }
        Self { label: capitalised(&spoken(&field.name)), help: plainly(&field.help), ..control }
    }

    fn entry(path: String, number: usize, shape: &Shape, entry: &Value, tables: &Tables) -> Vec<Self> {
        let (Shape::Record(fields), Value::Record(values)) = (shape, entry) else {
            return vec![Self { label: format!("No. {number}"), ..Self::shaped(path, shape, Some(entry), tables) }];
        };
        let part = |field: &Field| Self {
            is_hidden: !(field.matters)(values) && values.get(field).is_none(),
            ..Self::of(format!("{path}/{}", field.name), field, values.get(field), tables)
        };
        fields.iter().map(part).collect()
    }

    fn shaped(path: String, shape: &Shape, value: Option<&Value>, tables: &Tables) -> Self {
        let (text, mut is_invalid) = (value.map(Value::to_string).unwrap_or_default(), false);
        let widget = match shape.holding(value) {
            Shape::Number { low, high } => {
                is_invalid =
                    value.is_some_and(|value| value.number().is_none_or(|number| number < low || number > high));
                Widget::Line(Some((low, high)))
            }
            Shape::Text | Shape::Free | Shape::Record(_) => Widget::Line(None),
            Shape::Flag => Widget::Flag,
            Shape::List { of, or_word } => {
                let entries = if let Some(Value::List(entries)) = value { &entries[..] } else { &[] };
                let entry = |(index, entry)| Self::entry(format!("{path}/{index}"), index + 1, of, entry, tables);
                Widget::List(entries.iter().enumerate().map(entry).collect(), or_word)
            }
            _ => {
                let option = |option: &Value| (option.to_string(), value_in_words(option, matches!(shape, Shape::Die)));
                let mut options: Vec<_> = shape.options(tables).iter().map(option).collect();
                if !text.is_empty() && options.iter().all(|(option, _)| *option != text) {
                    options.push((text.clone(), text.clone()));
                }
                Widget::Menu(options)
            }
        };
        let (label, help, placeholder, problem) = Default::default();
        Self { path, label, help, value: text, placeholder, widget, is_hidden: false, is_invalid, problem }
    }

    pub fn has_problem(&self) -> bool {
        !self.problem.is_empty()
    }
}
