//! What a run measures, and users' questions as things to measure.

use super::direction::Lean;
use super::language::{Asked, Combination, Statistic};
use super::passes::Range;
use super::{Better, Expr, Operand, Procedure};
use crate::problem::Result;
use crate::words::spoken;

/// A pair of numbers read from each finished trial, whose joint distribution an engine finds.
#[derive(Debug, Clone)]
pub struct Measure {
    pub value: Expr,
    /// A condition or a second metric; 0 if only the value matters.
    pub by: Expr,
    /// What is sure of the value, once the optimiser has looked.
    pub range: Range,
}

impl Measure {
    pub fn of(value: impl Into<Expr>) -> Self {
        Self::by(value, 0)
    }

    pub fn by(value: impl Into<Expr>, by: impl Into<Expr>) -> Self {
        Self { value: value.into(), by: by.into(), range: Range::ANY }
    }

    /// The value in the trials where `condition` holds, which have `by` at 1. It isn't worked out in the others.
    pub fn given(value: impl Into<Expr>, condition: Expr) -> Self {
        Self::by(condition.clone().pick(value, 0), condition)
    }

    pub fn expressions(&self) -> [&Expr; 2] {
        [&self.value, &self.by]
    }
}

/// What a question is about, however it was typed. Answers with the same subject can be compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The chance of the outcome, or the kind of outcome, of this name.
    Ending(String),
    /// The chance that the number of this name is not 0.
    Any(String),
    /// The mean of the number of this name, over all trials or over the successful ones.
    Mean { name: String, if_it_works: bool },
    /// Anything else, in the user's own words.
    Other(String),
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Ending(name) | Self::Any(name) => write!(f, "chance of {}", spoken(name)),
            Self::Mean { name, if_it_works } => {
                write!(f, "mean {}{}", spoken(name), if *if_it_works { " if it works" } else { "" })
            }
            Self::Other(text) => f.write_str(text),
        }
    }
}

/// A question about one procedure.
#[derive(Debug, Clone)]
pub struct Question {
    pub text: String,
    pub subject: Subject,
    pub better: Option<Better>,
    pub parts: Vec<(Statistic, Measure)>,
    pub combination: Combination,
}

impl Procedure {
    /// Checks a question's names against this procedure.
    pub fn question(&mut self, asked: &Asked) -> Result<Question> {
        let compiled = self.compile_question(asked)?;
        let leans: Vec<Lean> = compiled.iter().map(|(_, value, _)| self.lean(value)).collect();
        let part = |(statistic, value, given)| (statistic, Measure::given(value, given));
        Ok(Question {
            text: asked.text().to_owned(),
            subject: self.subject_of(asked),
            better: asked.better.or(Lean::of_combination(&asked.combination, &leans).better()),
            parts: compiled.into_iter().map(part).collect(),
            combination: asked.combination.clone(),
        })
    }
}
