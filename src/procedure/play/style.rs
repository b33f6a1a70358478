//! How a scenario says that its decisions are played, and how they were.

use serde::Serialize;

use crate::language::{Asked, Formula};
use crate::procedure::Subject;
use crate::terms::Better;

/// How the decisions that have no rule of their own are made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Style {
    /// By the policy that does best by the aim.
    #[default]
    Best,
    /// By the simple rule that many tables follow.
    Habit,
    /// By always taking the first option, which spends nothing.
    Never,
}

impl Style {
    pub(crate) const ALL: [Self; 3] = [Self::Best, Self::Habit, Self::Never];

    /// The word for it in scenarios and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Habit => "habit",
            Self::Never => "never",
        }
    }
}

/// The `[play]` of a scenario.
#[derive(Debug, Clone, Default)]
pub struct Play {
    pub style: Style,
    /// A chance, a mean or a rate, which says which way is better.
    pub aim: Option<Asked>,
    /// By the name of the decision that each fixes.
    pub rules: Vec<(String, Formula)>,
}

/// How a result's decisions were made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// None if rules made them all.
    pub style: Option<Style>,
    /// Under best play, the question that it does best by, and which way that is.
    pub aim: Option<(String, Better)>,
    /// The decisions that the scenario's own rules made.
    pub rules: Vec<String>,
    /// Whether best play was asked for, but was too big to find. The figures are then by habit.
    pub is_too_big: bool,
    /// What made it too big.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_too_big: Option<String>,
    /// What the aim is about.
    #[serde(skip)]
    pub(crate) subject: Option<Subject>,
}
