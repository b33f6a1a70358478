//! The syntax trees of questions and claims.

use std::sync::Arc;

use super::Code;
use super::syntax::Term;
use crate::problem::Place;
use crate::procedure::Better;

/// What a question wants to know of its expression.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Statistic {
    /// How often it holds.
    Chance,
    /// Its average.
    Mean,
    /// The least value that at least this share of trials don't exceed.
    Percentile(f64),
}

/// One statistic of one expression, such as `mean(cost given success)`.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub statistic: Statistic,
    pub value: Term,
    pub given: Option<Term>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// The two sides of a claim, which is about the first less the second.
    Against,
}

/// How the answers to a question's parts make its own, in real arithmetic.
#[derive(Debug, Clone, PartialEq)]
pub enum Combination {
    Part(usize),
    Number(f64),
    Of(Arithmetic, Box<[Combination; 2]>),
}

/// A question as it was typed.
#[derive(Debug, Clone)]
pub struct Asked {
    pub(super) code: Code,
    pub(super) text: String,
    pub(super) parts: Arc<[Part]>,
    pub(crate) combination: Combination,
    /// The names that it reads.
    pub(super) reads: Arc<[String]>,

    /// Which way its asker wants the answer to move, if they have said.
    pub(crate) better: Option<Better>,
}

/// What a claim says of its question's answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Bound {
    AtLeast(f64),
    Above(f64),
    AtMost(f64),
    Below(f64),
    /// Both ends are included. `== x` is between x and x.
    Between(f64, f64),
    Not(f64),
}

/// A question, and what its answer should be.
#[derive(Debug, Clone)]
pub struct Claim {
    pub question: Asked,
    pub bound: Bound,
}

impl Arithmetic {
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract | Self::Against => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
        }
    }
}

impl Asked {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn reads(&self, name: &str) -> bool {
        self.reads.iter().any(|read| read == name)
    }

    pub fn place(&self) -> Option<&Place> {
        self.code.place()
    }

    pub fn is_a_chance(&self) -> bool {
        self.is_a_plain_mean() && self.parts[0].statistic == Statistic::Chance
    }

    /// Whether it is one chance or one mean, over all trials.
    pub fn is_a_plain_mean(&self) -> bool {
        let is_plain = |part: &Part| part.given.is_none() && !matches!(part.statistic, Statistic::Percentile(_));
        self.combination == Combination::Part(0) && self.parts.iter().all(is_plain)
    }

    /// The same question, from someone who wants its answer to move this way.
    pub fn wanting(self, better: Better) -> Self {
        Self { better: Some(better), ..self }
    }
}

impl Claim {
    pub fn text(&self) -> &str {
        self.question.code.text().trim()
    }
}
