//! Compiles real arithmetic, which is what `mean( )` holds.
//!
//! The engines know only whole numbers. So a real number is kept as one whole number over another, and a mean is taken
//! apart into means of such numbers: `mean(cost / 200 + 0.5 * drain)` is a 200th of one mean and half of another.

use super::Compiler;
use crate::language::syntax::{Form, Match, Rounding, Span, Term};
use crate::problem::Result;
use crate::program::{Expr, Op, Operand, common_step};

/// One whole number over another. In real arithmetic the divisor is always above 0.
#[derive(Clone)]
pub struct Fraction {
    pub above: Expr,
    pub below: Expr,
}

impl Fraction {
    pub fn whole(number: Expr) -> Self {
        Self { above: number, below: 1.into() }
    }

    fn constant(&self) -> Option<f64> {
        Some(f64::from(self.above.constant()?) / f64::from(self.below.constant()?))
    }

    fn pick(condition: Expr, yes: Self, no: Self) -> Self {
        let below = if yes.below == no.below { yes.below } else { condition.clone().pick(yes.below, no.below) };
        Self { above: condition.pick(yes.above, no.above), below }
    }
}

/// A real number as a sum of fractions, each with its weight.
pub type Summands = Vec<(f64, Fraction)>;

impl Term {
    /// Whether it can come to something other than a whole number, where arithmetic is real.
    pub fn may_be_fractional(&self) -> bool {
        match &self.form {
            Form::Binary(Op::Less | Op::AtMost | Op::Equal | Op::Unequal, _) => false,
            Form::Binary(Op::Div, _) | Form::Fraction(_, 2..) | Form::Product(_) | Form::OnlyReal(..) => true,
            Form::Binary(_, pair) => pair.iter().any(Term::may_be_fractional),
            Form::Abs(inner) | Form::Commented(inner, ..) => inner.may_be_fractional(),
            Form::If(parts) => parts[1..].iter().any(Term::may_be_fractional),
            Form::Match(choice) => {
                choice.arms.iter().map(|(_, arm)| arm).chain(&choice.otherwise).any(Term::may_be_fractional)
            }
            _ => false,
        }
    }

    /// What it multiplies and divides by, in order, if it is a product.
    fn factors(&self) -> Option<Vec<(Op, &Term)>> {
        match &self.form {
            Form::Product(factors) => Some(factors.iter().map(|(op, factor)| (*op, factor)).collect()),
            Form::Binary(op @ (Op::Mul | Op::Div), pair) => Some(vec![(Op::Mul, &pair[0]), (*op, &pair[1])]),
            _ => None,
        }
    }
}

impl Compiler<'_, '_> {
    /// Adds so many times a term to a sum. Constant factors go into the weights, where they can't overflow.
    pub fn add_summands(&mut self, term: &Term, weight: f64, sum: &mut Summands) -> Result<()> {
        if term.may_be_fractional() {
            match &term.form {
                Form::Binary(op @ (Op::Add | Op::Sub), pair) => {
                    self.add_summands(&pair[0], weight, sum)?;
                    return self.add_summands(&pair[1], if *op == Op::Add { weight } else { -weight }, sum);
                }
                Form::OnlyReal(inner, _) => return self.add_summands(inner, weight, sum),
                _ if let Some((scale, only)) = self.scaled_factor(term)? => {
                    return self.add_summands(only, weight * scale, sum);
                }
                _ => {}
            }
        }
        let fraction = self.fraction(term)?;
        sum.push(match fraction.below.constant() {
            Some(below) => (weight / f64::from(below), Fraction::whole(fraction.above)),
            None => (weight, fraction),
        });
        Ok(())
    }

    /// If the term is one factor times known numbers, their product and that factor.
    fn scaled_factor<'t>(&mut self, term: &'t Term) -> Result<Option<(f64, &'t Term)>> {
        let mut scale = 1.0;
        let mut unknown = Vec::new();
        for (op, factor) in term.factors().unwrap_or_default() {
            match (op, self.fraction(factor)?.constant()) {
                (Op::Mul, Some(number)) => scale *= number,
                (_, Some(number)) if number != 0.0 => scale /= number,
                _ => unknown.push((op, factor)),
            }
        }
        Ok(if let [(Op::Mul, only)] = unknown[..] { Some((scale, only)) } else { None })
    }

    pub fn fraction(&mut self, term: &Term) -> Result<Fraction> {
        if !term.may_be_fractional() {
            return self.value(term).map(Fraction::whole);
        }
        let span = &term.span;
        let fraction = self.counted(span, 10, |this| match &term.form {
            Form::Fraction(above, below) => Ok(Fraction { above: (*above).into(), below: (*below).into() }),
            Form::OnlyReal(inner, _) => this.fraction(inner),
            Form::Commented(inner, names, marks) => {
                this.refuse_floor_division(names, marks)?;
                this.fraction(inner)
            }
            Form::Abs(inner) => {
                let Fraction { above, below } = this.fraction(inner)?;
                Ok(Fraction { above: this.operation(Op::Distance, above, 0.into(), span), below })
            }
            Form::If(parts) => {
                let condition = this.condition(&parts[0])?;
                Ok(Fraction::pick(condition, this.fraction(&parts[1])?, this.fraction(&parts[2])?))
            }
            Form::Match(choice) => this.matched_fraction(choice),
            Form::Binary(op, pair) => {
                let first = this.fraction(&pair[0])?;
                let second = this.fraction(&pair[1])?;
                Ok(this.combined(*op, first, second, span))
            }
            Form::Product(factors) => this.product(factors, span),
            _ => this.value(term).map(Fraction::whole),
        })?;
        // Each operation reads its operands more than once, so nested ones grow quickly.
        if fraction.above.size() + fraction.below.size() > MOST_TERMS {
            return self.refuse(span, "these fractions nest too deeply", "work the inner ones out in a house rule");
        }
        Ok(fraction)
    }

    fn product(&mut self, factors: &[(Op, Term)], span: &Span) -> Result<Fraction> {
        let mut product = Fraction::whole(1.into());
        for (op, factor) in factors {
            let factor = self.fraction(factor)?;
            product = self.combined(*op, product, factor, span);
        }
        Ok(product)
    }

    fn matched_fraction(&mut self, choice: &Match<Term>) -> Result<Fraction> {
        let tests = self.arm_tests(choice)?;
        let mut chosen = match &choice.otherwise {
            Some(term) => self.fraction(term)?,
            None => Fraction::whole(self.unmatched(&choice.value)),
        };
        for (test, (_, arm)) in tests.into_iter().zip(&choice.arms).rev() {
            chosen = Fraction::pick(test, self.fraction(arm)?, chosen);
        }
        Ok(chosen)
    }

    fn combined(&mut self, op: Op, first: Fraction, second: Fraction, span: &Span) -> Fraction {
        match op {
            Op::Mul => Fraction {
                above: self.operation(Op::Mul, first.above, second.above, span),
                below: self.operation(Op::Mul, first.below, second.below, span),
            },
            Op::Div => {
                let inverse = self.inverse(second, span);
                self.combined(Op::Mul, first, inverse, span)
            }
            // Over one divisor, sums, remainders and extremes are those of what is above the line.
            _ => {
                let [first_scale, second_scale] = scales_to_one_divisor(&first.below, &second.below);
                let below = self.operation(Op::Mul, first.below, first_scale.clone(), span);
                let first = self.operation(Op::Mul, first.above, first_scale, span);
                let second = self.operation(Op::Mul, second.above, second_scale, span);
                Fraction { above: self.operation(op, first, second, span), below }
            }
        }
    }

    /// One over a fraction, which faults where that is 0.
    fn inverse(&mut self, Fraction { above, below }: Fraction, span: &Span) -> Fraction {
        let size = self.operation(Op::Distance, above.clone(), 0.into(), span);
        let sign = self.operation(Op::Div, above, size.clone(), span);
        Fraction { above: self.operation(Op::Mul, below, sign, span), below: size }
    }

    /// A fraction as a whole number.
    pub fn rounded(&mut self, rounding: Rounding, Fraction { above, below }: Fraction, span: &Span) -> Expr {
        match rounding {
            Rounding::Down => self.operation(Op::Div, above, below, span),
            Rounding::Up => {
                let negated = self.operation(Op::Sub, 0.into(), above, span);
                let quotient = self.operation(Op::Div, negated, below, span);
                self.operation(Op::Sub, 0.into(), quotient, span)
            }
            Rounding::Nearest => {
                let twice_above = self.operation(Op::Mul, above, 2.into(), span);
                let with_a_half = self.operation(Op::Add, twice_above, below.clone(), span);
                let twice_below = self.operation(Op::Mul, below, 2.into(), span);
                self.operation(Op::Div, with_a_half, twice_below, span)
            }
        }
    }
}

/// The most terms that one fraction may come to once it is written in whole numbers.
const MOST_TERMS: usize = 5_000;

/// What each of two divisors is multiplied by, to make them the same.
fn scales_to_one_divisor(first: &Expr, second: &Expr) -> [Expr; 2] {
    match first.constant().zip(second.constant()) {
        Some((first, second)) => {
            let common = common_step(first.unsigned_abs(), second.unsigned_abs()).max(1) as i32;
            [(second / common).into(), (first / common).into()]
        }
        None => [second.clone(), first.clone()],
    }
}
