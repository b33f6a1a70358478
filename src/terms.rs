//! The terms in which every attempt is described: outcomes, metrics and steps.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// How bad an ending is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// What was wanted.
    Success,
    /// Something was made, but not what was wanted.
    Flawed,
    /// The attempt is lost.
    Failure,
    /// Lasting harm, or more than the attempt is lost.
    Disaster,
}

impl Kind {
    /// From best to worst.
    pub const ALL: [Self; 4] = [Self::Success, Self::Flawed, Self::Failure, Self::Disaster];

    /// The word for it in scenarios and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Success => "success",
            Self::Flawed => "flawed",
            Self::Failure => "failure",
            Self::Disaster => "disaster",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

/// One way for a trial to end.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Its name in scenarios and results.
    pub name: Cow<'static, str>,
    /// How bad it is.
    pub kind: Kind,
    /// What it means at the table.
    pub meaning: Cow<'static, str>,
}

impl Outcome {
    pub(crate) const fn new(name: &'static str, kind: Kind, meaning: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), kind, meaning: Cow::Borrowed(meaning) }
    }
}

pub const SUCCESS: Outcome = Outcome::new("success", Kind::Success, "It works as intended.");
pub const UNFINISHED: Outcome =
    Outcome::new("unfinished", Kind::Failure, "A loop was still going after 10,000 rounds.");

/// The part that a metric plays, so that reports treat all games alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// How strong the result is.
    Potency,
    /// What it takes out of the crafter.
    Drain,
    /// How long the result lasts.
    Duration,
    /// How long the work takes.
    Time,
    /// What the work costs.
    Cost,
}

impl Role {
    /// In the order that reports show them.
    pub const ALL: [Self; 5] = [Self::Potency, Self::Drain, Self::Duration, Self::Time, Self::Cost];

    /// The word for it in scenarios and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Potency => "potency",
            Self::Drain => "drain",
            Self::Duration => "duration",
            Self::Time => "time",
            Self::Cost => "cost",
        }
    }

    /// Whether more is better for the crafter.
    pub const fn is_gain(self) -> bool {
        matches!(self, Self::Potency | Self::Duration)
    }
}

/// Which way a crafter wants a figure to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Better {
    /// Up.
    More,
    /// Down.
    Less,
}

impl Better {
    pub(crate) const ALL: [Self; 2] = [Self::More, Self::Less];

    /// The word for it in scenarios and results.
    pub fn name(self) -> &'static str {
        if self == Self::More { "more" } else { "less" }
    }

    pub(crate) fn opposite(self) -> Self {
        if self == Self::More { Self::Less } else { Self::More }
    }
}

/// A unit of time that a clock or a calendar tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clock {
    Minutes,
    Hours,
    Days,
    Weeks,
}

impl Clock {
    pub const ALL: [Self; 4] = [Self::Minutes, Self::Hours, Self::Days, Self::Weeks];

    pub const fn unit(self) -> &'static str {
        match self {
            Self::Minutes => "minutes",
            Self::Hours => "hours",
            Self::Days => "days",
            Self::Weeks => "weeks",
        }
    }

    /// Its length by the clock.
    pub const fn minutes(self) -> f64 {
        match self {
            Self::Minutes => 1.0,
            Self::Hours => 60.0,
            Self::Days => 1_440.0,
            Self::Weeks => 10_080.0,
        }
    }

    /// The whole units of work that fit in so many working days.
    pub fn in_days(self, days: i32, hours_a_day: i32) -> i32 {
        match self {
            Self::Minutes => days * hours_a_day * 60,
            Self::Hours => days * hours_a_day,
            Self::Days => days,
            Self::Weeks => days / 7,
        }
    }
}

/// A harm that a series reports, whatever it makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Risk {
    /// It counts the attempts that ended in a disaster.
    Disasters,
    /// Any value but 0 means that the crafter can't go on.
    StopsSeries,
}

/// A whole number that every trial has.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Metric {
    /// Its name in scenarios and results.
    pub name: Cow<'static, str>,
    /// What it counts, in the plural; empty for a plain number or a flag.
    pub unit: Cow<'static, str>,
    /// What it means.
    pub help: Cow<'static, str>,
    /// The part that it plays in reports.
    pub role: Option<Role>,
    /// Whether reports show it for the successful trials rather than for all.
    pub given_success: bool,
    /// Whether it is spent or suffered, so that a series adds it up.
    pub spent: bool,
    /// What a 0 stands for, where it isn't an amount.
    pub zero_means: Option<&'static str>,
    /// Which way a crafter wants it to move, if that is known.
    pub better: Option<Better>,
    /// Whether a user named it, and so wants to see it whatever it turns out to be.
    pub(crate) is_users: bool,
    /// Whether it counts points that a player chose to spend.
    pub(crate) is_points: bool,
    pub(crate) clock: Option<Clock>,
    pub(crate) risk: Option<Risk>,
}

impl Metric {
    pub(crate) const fn new(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self {
            name: Cow::Borrowed(name),
            unit: Cow::Borrowed(unit),
            help: Cow::Borrowed(help),
            role: None,
            given_success: false,
            spent: false,
            zero_means: None,
            better: None,
            is_users: false,
            is_points: false,
            clock: None,
            risk: None,
        }
    }

    /// A metric that a user has named, and of which nothing else is known.
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.to_owned().into(), is_users: true, ..Self::new("", "", "") }
    }

    /// The time that the work takes.
    pub(crate) const fn time(name: &'static str, clock: Clock, help: &'static str) -> Self {
        let mut metric = Self::new(name, clock.unit(), help).playing(Role::Time);
        metric.clock = Some(clock);
        metric
    }

    pub(crate) const fn wanted(mut self) -> Self {
        self.better = Some(Better::More);
        self
    }

    pub(crate) const fn unwanted(mut self) -> Self {
        self.better = Some(Better::Less);
        self
    }

    pub(crate) const fn risking(mut self, risk: Risk) -> Self {
        self.risk = Some(risk);
        self.unwanted()
    }

    pub(crate) const fn playing(mut self, role: Role) -> Self {
        (self.role, self.given_success, self.spent) = (Some(role), role.is_gain(), !role.is_gain());
        if role.is_gain() { self.wanted() } else { self.unwanted() }
    }

    pub(crate) const fn over_all_trials(mut self) -> Self {
        self.given_success = false;
        self
    }

    pub(crate) const fn spent(mut self) -> Self {
        self.spent = true;
        self.unwanted()
    }

    pub(crate) const fn of_points(mut self) -> Self {
        self.is_points = true;
        self.spent()
    }

    pub(crate) const fn where_zero_means(mut self, meaning: &'static str) -> Self {
        self.zero_means = Some(meaning);
        self
    }
}

/// A named stage of an attempt, to which house rules attach.
#[derive(Debug, Clone)]
pub struct Step {
    pub name: Cow<'static, str>,
    pub help: Cow<'static, str>,
    /// The variables besides metrics that its rules may read and change, each with its meaning.
    pub names: &'static [(&'static str, &'static str)],
    /// Whether a trial can pass through it more than once.
    pub repeats: bool,
    /// The step that it is a part of.
    pub within: Option<&'static str>,
}

/// The step that every attempt opens with, for house rules that are to run once.
pub static START: Step =
    Step::new("start", "Once, before anything is rolled: the place for a bonus that lasts the whole attempt.");

impl Step {
    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), help: Cow::Borrowed(help), names: &[], repeats: false, within: None }
    }

    /// One of a user's own procedure.
    pub fn written(name: &str, help: &str) -> Self {
        Self { name: name.to_owned().into(), help: help.to_owned().into(), ..Self::new("", "") }
    }

    pub const fn exposing(mut self, names: &'static [(&'static str, &'static str)]) -> Self {
        self.names = names;
        self
    }

    pub const fn part_of(mut self, whole: &'static str) -> Self {
        self.within = Some(whole);
        self
    }

    pub const fn repeated(mut self) -> Self {
        self.repeats = true;
        self
    }
}
