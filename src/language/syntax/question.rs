//! The syntax trees of questions and claims.

use std::sync::Arc;

use super::Term;
use crate::language::Code;
use crate::problem::Place;
use crate::terms::Better;

/// What a question wants to know of its expression.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Statistic {
    /// How often it holds.
    Chance,
    /// Its average.
    Mean,
    /// The average of one number over another, which is what `mean(cost / items)` compiles to.
    MeanOfQuotient,
    /// The least value that at least this share of trials don't exceed.
    Percentile(f64),
}

/// One statistic of one expression, such as `mean(cost given success)`.
#[derive(Debug, Clone)]
pub(crate) struct Part {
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
    pub(crate) code: Code,
    pub(crate) text: String,
    pub(crate) parts: Arc<[Part]>,
    pub(crate) combination: Combination,
    /// The names that it reads.
    pub(crate) reads: Arc<[String]>,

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

impl Combination {
    /// Two numbers are worked out at once.
    pub fn of(how: Arithmetic, first: Self, second: Self) -> Self {
        match (&first, &second) {
            (Self::Number(first), Self::Number(second)) => Self::Number(how.apply(*first, *second)),
            _ => Self::Of(how, Box::new([first, second])),
        }
    }

    /// The same, with each part replaced by the one of these at its position.
    pub(crate) fn with_parts(&self, parts: &[Self]) -> Self {
        match self {
            Self::Part(index) => parts[*index].clone(),
            Self::Number(_) => self.clone(),
            Self::Of(how, pair) => Self::Of(*how, Box::new(pair.each_ref().map(|side| side.with_parts(parts)))),
        }
    }

    /// What is above the line and what is below it, which is the number 1 unless a question divides.
    pub fn as_fraction(&self) -> [Self; 2] {
        let one = Self::Number(1.0);
        let Self::Of(how @ (Arithmetic::Multiply | Arithmetic::Divide), pair) = self else {
            return [self.clone(), one];
        };
        let [first_top, first_bottom] = pair[0].as_fraction();
        let [mut second_top, mut second_bottom] = pair[1].as_fraction();
        if *how == Arithmetic::Divide {
            std::mem::swap(&mut second_top, &mut second_bottom);
        }
        let top = Self::of(Arithmetic::Multiply, first_top, second_top);
        match Self::of(Arithmetic::Multiply, first_bottom, second_bottom) {
            number @ Self::Number(_) => [Self::of(Arithmetic::Divide, top, number), one],
            bottom => [top, bottom],
        }
    }

    /// Whether it only adds up multiples of its parts.
    fn is_a_sum(&self) -> bool {
        let Self::Of(how, pair) = self else { return true };
        match (how, &pair[0], &pair[1]) {
            (Arithmetic::Add | Arithmetic::Subtract, first, second) => first.is_a_sum() && second.is_a_sum(),
            (Arithmetic::Multiply, Self::Number(_), other) => other.is_a_sum(),
            (Arithmetic::Multiply | Arithmetic::Divide, other, Self::Number(_)) => other.is_a_sum(),
            _ => false,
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
        self.combination == Combination::Part(0) && self.parts[0].statistic == Statistic::Chance
    }

    /// Whether best play can aim at it: it is a sum of chances and means over all trials, or one such sum over another.
    pub fn can_be_an_aim(&self) -> bool {
        let is_plain = |part: &Part| part.given.is_none() && !matches!(part.statistic, Statistic::Percentile(_));
        self.parts.iter().all(is_plain) && self.combination.as_fraction().iter().all(Combination::is_a_sum)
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
