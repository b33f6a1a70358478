//! Users' questions as things to measure.

use super::Procedure;
use super::direction::Lean;
use crate::language::{Asked, Combination, Statistic};
use crate::problem::Result;
use crate::program::Expr;
use crate::program::passes::measure::Measure;
use crate::terms::Better;
use crate::words::spoken;

/// One statistic of one whole number, or of one over another.
pub struct Measured {
    pub statistic: Statistic,
    pub value: Expr,
    /// 1 unless the statistic is the mean of a quotient.
    pub divisor: Expr,
    /// The condition under which it is asked.
    pub given: Expr,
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
        let (measured, combination) = self.compile_question(asked)?;
        let mut leans = Vec::new();
        let mut parts = Vec::new();
        for Measured { statistic, value, divisor, given } in measured {
            leans.push(self.lean(&value).over(self.lean(&divisor)));
            parts.push((statistic, Measure::given(value, divisor, given)));
        }
        Ok(Question {
            text: asked.text().to_owned(),
            subject: self.subject_of(asked),
            better: asked.better.or(Lean::of_combination(&combination, &leans).better()),
            parts,
            combination,
        })
    }
}
