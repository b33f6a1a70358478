//! What best play does best by: a sum of chances and means, or one such sum over another.

use crate::language::{Arithmetic, Combination, Statistic};
use crate::procedure::Question;
use crate::program::Expr;
use crate::terms::Better;

/// So many times the mean of one number, or of one number over another.
#[derive(Debug, Clone)]
pub struct Summand {
    pub weight: f64,
    pub value: Expr,
    pub divisor: Option<Expr>,
}

#[derive(Debug, Clone)]
pub struct Aim {
    /// All of a plain aim, or what is above the line of a rate.
    pub top: Vec<Summand>,
    /// What is below the line of a rate.
    pub bottom: Option<Vec<Summand>>,
    pub better: Better,
}

impl Aim {
    /// None if the question is not one that can be aimed at.
    pub fn of(question: &Question) -> Option<Self> {
        let [top, bottom] = question.combination.as_fraction();
        let summands = |combination: &Combination| {
            let mut summands = Vec::new();
            add_summands(question, combination, 1.0, &mut summands)?;
            Some(summands)
        };
        let bottom = match bottom {
            Combination::Number(_) => None,
            bottom => Some(summands(&bottom)?),
        };
        Some(Self { top: summands(&top)?, bottom, better: question.better.unwrap_or(Better::More) })
    }
}

/// Adds so many times a combination to a sum. Fails if it multiplies or divides by anything but a plain number.
fn add_summands(question: &Question, combination: &Combination, weight: f64, sum: &mut Vec<Summand>) -> Option<()> {
    let (how, first, second) = match combination {
        Combination::Number(number) => {
            sum.push(Summand { weight: weight * number, value: 1.into(), divisor: None });
            return Some(());
        }
        Combination::Part(index) => {
            let (statistic, measure) = &question.parts[*index];
            let divisor = (*statistic == Statistic::MeanOfQuotient).then(|| measure.by.clone());
            sum.push(Summand { weight, value: measure.value.clone(), divisor });
            return Some(());
        }
        Combination::Of(how, pair) => (how, &pair[0], &pair[1]),
    };
    match (how, first, second) {
        (Arithmetic::Add, ..) => {
            add_summands(question, first, weight, sum)?;
            add_summands(question, second, weight, sum)
        }
        (Arithmetic::Subtract, ..) => {
            add_summands(question, first, weight, sum)?;
            add_summands(question, second, -weight, sum)
        }
        (Arithmetic::Multiply, Combination::Number(factor), other)
        | (Arithmetic::Multiply, other, Combination::Number(factor)) => {
            add_summands(question, other, weight * factor, sum)
        }
        (Arithmetic::Divide, _, Combination::Number(divisor)) => add_summands(question, first, weight / divisor, sum),
        _ => None,
    }
}
