//! Decisions: the points at which a player picks an option.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::choice::{Choice, Noun, Sight};
use super::style::{Play, Played, Style};
use crate::procedure::language::Asked;
use crate::procedure::{Better, Builder, Expr, Operand, Procedure, Stmt, Var, walk};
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

/// Points in hand, and the count of those spent.
#[derive(Clone, Copy)]
pub struct Points {
    pub left: Var,
    spent: Var,
}

impl Points {
    pub fn spend(self, b: &mut Builder, points: impl Into<Expr> + Clone) {
        // No decision spends more than is left, but only the floor shows the engines that narrow lanes will do.
        b.set(self.left, (self.left - points.clone()).at_least(self.left.at_most(0)));
        b.add(self.spent, points);
    }
}

impl Builder<'_> {
    /// The points of a carried input, unless there can never be any.
    pub fn points(&mut self, input: &str, spent: &str) -> Option<Points> {
        let [left, spent] = self.names([input, spent]);
        let is_given = self.rules.iter().any(|rule| rule.script.assigned().any(|name| name == input));
        (is_given || self.at_start(left).is_ok_and(|held| held > 0)).then_some(Points { left, spent })
    }

    /// A decision among the numbers from 0 to `most`.
    pub fn choose(
        &mut self,
        decision: &Decision,
        occasion: &Occasion,
        most: impl Into<Expr>,
        habit: impl Into<Expr>,
    ) -> Var {
        self.choose_within(decision, occasion, 0.into()..=most.into(), habit.into())
    }

    pub(in crate::procedure) fn choose_within(
        &mut self,
        decision: &Decision,
        occasion: &Occasion,
        options: RangeInclusive<Expr>,
        habit: Expr,
    ) -> Var {
        let (lowest, highest) = options.into_inner();
        let Play { style, rules, .. } = self.procedure.play.clone();
        let rule = rules.iter().find(|(name, _)| *name == decision.name).map(|(_, rule)| self.amount(rule));
        let is_open = rule.is_none() && style == Style::Best;
        let wanted = match rule.and_then(|rule| self.problems.keep(rule)) {
            Some(by_rule) => by_rule,
            None if style == Style::Never => lowest.clone(),
            None => habit,
        };
        let point = self.procedure.points.len();
        self.procedure.points.push(Point { decision: decision.clone(), occasion: occasion.name.clone() });
        let into = self.procedure.variable(None);
        let sights = occasion.sights.clone();
        self.push(Stmt::Choose(Box::new(Choice { point, into, lowest, highest, wanted, is_open, sights })));
        into
    }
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
