//! Decisions: the points at which a player picks an option.

use std::borrow::Cow;

use super::style::{Played, Style};
use crate::language::Asked;
use crate::procedure::Procedure;
use crate::program::{Noun, Sight, Stmt, Var, walk};
use crate::terms::Better;
use crate::words::spoken;

/// A kind of choice that a player has.
#[derive(Debug, Clone)]
pub struct Decision {
    pub name: Cow<'static, str>,
    pub help: &'static str,
    /// What taking it is, as an order: "buy".
    pub verb: Cow<'static, str>,
    /// What its number counts. None if it is yes or no.
    pub noun: Option<Noun>,
}

impl Decision {
    pub const fn whether(name: &'static str, verb: &'static str, help: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), help, verb: Cow::Borrowed(verb), noun: None }
    }

    /// Taking this option, as an order: "buy 2 hits".
    pub fn taking(&self, option: i32) -> String {
        match self.noun {
            None if option == 0 => format!("don't {}", self.verb),
            None => self.verb.to_string(),
            Some(noun) => format!("{} {option} {}", self.verb, noun[usize::from(option != 1)]).trim_end().to_owned(),
        }
    }

    pub const fn how_many(name: &'static str, verb: &'static str, noun: Noun, help: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), help, verb: Cow::Borrowed(verb), noun: Some(noun) }
    }
}

/// A moment at which a player decides, and what they look at.
pub struct Occasion {
    /// "After the Enchanting roll".
    pub name: String,
    pub sights: Vec<Sight>,
}

/// One place in a procedure where a decision is made.
#[derive(Debug, Clone)]
pub struct Point {
    pub decision: Decision,
    pub occasion: String,
}

impl Procedure {
    /// Whether any decision waits for best play.
    pub fn is_open(&self) -> bool {
        !self.points.is_empty() && self.body.iter().any(Stmt::is_open)
    }

    /// What a player would call a variable: its name, or what it is said to count where they look at it.
    pub fn name_of(&self, var: Var) -> Option<String> {
        let mut name = self.variables.get(var.index())?.as_deref().map(spoken);
        walk(&self.body, &mut |stmt| {
            if let Stmt::Choose(choice) = stmt
                && let Some(sight) = choice.sights.iter().find(|sight| sight.value.reads(var))
            {
                name.get_or_insert_with(|| sight.name().to_owned());
            }
        });
        name
    }

    /// How its decisions are made, if it has any, given the question that best play does best by.
    pub fn played(&self, aim: &Asked) -> Option<Played> {
        let is_made = |name: &String| self.points.iter().any(|point| point.decision.name == **name);
        let rules: Vec<String> = self.play.rules.iter().map(|(name, _)| name.clone()).filter(is_made).collect();
        let has_others = self.points.iter().any(|point| rules.iter().all(|name| *name != point.decision.name));
        let style = has_others.then_some(self.play.style);
        let subject = Some(self.subject_of(aim));
        let aim = (style == Some(Style::Best)).then(|| (aim.text().to_owned(), aim.better.unwrap_or(Better::More)));
        (!self.points.is_empty()).then_some(Played { style, aim, rules, is_too_big: false, why_too_big: None, subject })
    }
}
