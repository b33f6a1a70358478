//! How a game reads its inputs. Reading one as something that it isn't declared to be is a slip in the game's code,
//! which stops any test that meets it.

use super::{Field, Shape, Value, Values};
use crate::problem::{Problem, Result};
use crate::program::Expr;

impl Values {
    pub(crate) fn get(&self, field: &Field) -> Option<&Value> {
        self.0.get(&*field.name)
    }

    pub(crate) fn optional(&self, field: &Field) -> Option<i32> {
        let is_other = matches!(
            field.shape,
            Shape::Choice(_) | Shape::Row(_) | Shape::Text | Shape::List { .. } | Shape::Record(_)
        );
        debug_assert!(!is_other, "`{}` is not a number", field.name);
        self.get(field).and_then(Value::number)
    }

    pub(crate) fn number(&self, field: &Field) -> i32 {
        debug_assert!(self.get(field).is_some(), "`{}` may be left out, or is not of this attempt", field.name);
        self.optional(field).unwrap_or_default()
    }

    /// Whether a number is given and above 0. A form asks this of values that are only half filled in.
    pub(crate) fn has_any(&self, field: &Field) -> bool {
        self.optional(field).is_some_and(|number| number > 0)
    }

    /// Whether a list is given as the one word that stands for a whole list.
    pub(crate) fn is_its_word(&self, field: &Field) -> bool {
        debug_assert!(matches!(field.shape, Shape::List { or_word: Some(_), .. }), "`{}` has no word", field.name);
        matches!(self.get(field), Some(Value::Word(_)))
    }

    /// A number to calculate with, where the result might overflow.
    pub(crate) fn expr(&self, field: &Field) -> Expr {
        self.number(field).into()
    }

    pub(crate) fn flag(&self, field: &Field) -> bool {
        debug_assert!(matches!(field.shape, Shape::Flag), "`{}` is not a flag", field.name);
        self.number(field) != 0
    }

    pub(crate) fn word(&self, field: &Field) -> &str {
        debug_assert!(
            matches!(field.shape, Shape::Choice(_) | Shape::Row(_) | Shape::Text),
            "`{}` is not a word",
            field.name
        );
        self.get(field).and_then(Value::word).unwrap_or_default()
    }

    pub(crate) fn list(&self, field: &Field) -> &[Value] {
        debug_assert!(matches!(field.shape, Shape::List { .. }), "`{}` is not a list", field.name);
        match self.get(field) {
            Some(Value::List(entries)) => entries,
            _ => &[],
        }
    }

    /// A list that may not be empty.
    pub(crate) fn some_of(&self, field: &Field) -> Result<&[Value]> {
        match self.list(field) {
            [] => Err(field.refused(format!("`{}` needs at least one entry", field.name), "add one")),
            entries => Ok(entries),
        }
    }

    pub(crate) fn numbers(&self, field: &Field) -> Vec<i32> {
        self.list(field).iter().filter_map(Value::number).collect()
    }

    /// An optional input that `reason`, such as "the `time` trigger", can't do without.
    pub(crate) fn needed(&self, field: &Field, reason: &str) -> Result<i32> {
        let missing = || {
            let rule = format!("{reason} needs `{}`", field.name);
            let remedy = format!("add `{}` under [inputs]: {}", field.name, field.help);
            Problem::refusal(&field.name, &rule).remedy(remedy).on_the_page(rule).into()
        };
        self.optional(field).ok_or_else(missing)
    }

    /// Two optional inputs that are given together or not at all.
    pub(crate) fn pair(&self, a: &Field, b: &Field) -> Result<Option<(i32, i32)>> {
        if self.get(a).is_none() && self.get(b).is_none() {
            return Ok(None);
        }
        Ok(Some((self.needed(a, &format!("`{}`", b.name))?, self.needed(b, &format!("`{}`", a.name))?)))
    }
}
