//! Compiles the code that only reads: tables' formulas, a sheet's figures, and questions.

use super::real::Fraction;
use super::{Compiler, Powers, Setting};
use crate::language::syntax::{Arithmetic, Asked, Combination, Form, Formula, Part, Statistic, Term};
use crate::problem::Result;
use crate::procedure::question::Measured;
use crate::procedure::{Binding, Builder, Procedure, Subject, Sum};
use crate::program::{Expr, Op};

impl Builder<'_> {
    /// A table cell's formula, over the inputs and `extra`.
    pub fn formula(&mut self, formula: &Formula, extra: &[(&str, i32)]) -> Result<Expr> {
        let locals = extra.iter().map(|&(name, value)| (name.to_owned(), Binding::Number(value))).collect();
        Compiler { b: self, at: &Setting { locals, ..Setting::new(&formula.code, Powers::ReadInputs) } }
            .value(&formula.term)
    }

    /// A condition on any of the names.
    pub(in crate::procedure) fn condition(&mut self, formula: &Formula) -> Result<Expr> {
        Compiler { b: self, at: &Setting::new(&formula.code, Powers::Read) }.condition(&formula.term)
    }

    /// A number worked out from any of the names.
    pub(in crate::procedure) fn amount(&mut self, formula: &Formula) -> Result<Expr> {
        Compiler { b: self, at: &Setting::new(&formula.code, Powers::Read) }.value(&formula.term)
    }

    /// A figure's formula as the parts that add up to it, each labelled as it was typed.
    pub fn working(&mut self, formula: &Formula) -> Result<Sum> {
        let mut compiler = Compiler { b: self, at: &Setting::new(&formula.code, Powers::Read) };
        let (mut term, floor) = match &formula.term.form {
            Form::Binary(Op::Max, pair) if let Some(floor) = pair[0].literal() => (&pair[1], Some(floor)),
            Form::Binary(Op::Max, pair) if let Some(floor) = pair[1].literal() => (&pair[0], Some(floor)),
            _ => (&*formula.term, None),
        };
        let mut parts: Vec<(Op, &Term)> = Vec::new();
        while let Form::Binary(op @ (Op::Add | Op::Sub), pair) = &term.form {
            parts.push((*op, &pair[1]));
            term = &pair[0];
        }
        parts.push((Op::Add, term));
        let mut sum = Sum::default();
        for &(op, term) in parts.iter().rev() {
            let (value, label) = (compiler.value(term)?, compiler.label(term, parts.len() == 1));
            sum = if op == Op::Add { sum.plus(value, label) } else { sum.minus(value, label) };
        }
        Ok(floor.into_iter().fold(sum, Sum::at_least))
    }
}

impl Compiler<'_, '_> {
    /// Adds what one part of a question needs measured, and gives how its answer follows from that.
    fn part(&mut self, part: &Part, measured: &mut Vec<Measured>) -> Result<Combination> {
        let mut summands = Vec::new();
        match part.statistic {
            Statistic::Chance => summands.push((1.0, Fraction::whole(self.condition(&part.value)?))),
            Statistic::Percentile(_) => summands.push((1.0, Fraction::whole(self.value(&part.value)?))),
            Statistic::Mean | Statistic::MeanOfQuotient => self.add_summands(&part.value, 1.0, &mut summands)?,
        }
        let given = part.given.as_ref().map_or(Ok(true.into()), |given| self.condition(given))?;
        let mut sum = None;
        for (weight, Fraction { above, below }) in summands {
            let statistic = if below.constant().is_some() { part.statistic } else { Statistic::MeanOfQuotient };
            let mut summand = Combination::Part(measured.len());
            measured.push(Measured { statistic, value: above, divisor: below, given: given.clone() });
            if weight != 1.0 {
                summand = Combination::of(Arithmetic::Multiply, Combination::Number(weight), summand);
            }
            sum = Some(match sum {
                Some(earlier) => Combination::of(Arithmetic::Add, earlier, summand),
                None => summand,
            });
        }
        Ok(sum.unwrap_or(Combination::Number(0.0)))
    }

    /// What one part of a figure is for: the choice or the one name in it, or else the part as it was typed.
    fn label(&mut self, term: &Term, is_alone: bool) -> String {
        match &term.form {
            _ if is_alone => String::new(),
            Form::Number(_) => "base".into(),
            Form::Cell(cell) if let Ok(Some(Binding::Choice { chosen, .. })) = self.choice(&cell.row) => chosen,
            Form::Binary(Op::Mul, pair) if pair[0].literal().is_some() => self.label(&pair[1], false),
            Form::Binary(Op::Mul, pair) if pair[1].literal().is_some() => self.label(&pair[0], false),
            Form::Name(name) => name.clone(),
            _ => format!("for {}", self.typed(&term.span)),
        }
    }
}

impl Procedure {
    /// The parts that the engines measure, and how their answers make the question's.
    pub(in crate::procedure) fn compile_question(&mut self, asked: &Asked) -> Result<(Vec<Measured>, Combination)> {
        let mut b = Builder::around(std::mem::take(self), &[], &[]);
        let mut compiler = Compiler { b: &mut b, at: &Setting::new(&asked.code, Powers::Read) };
        let mut measured = Vec::new();
        let parts: Result<Vec<Combination>> =
            asked.parts.iter().map(|part| compiler.part(part, &mut measured)).collect();
        *self = b.procedure;
        Ok((measured, asked.combination.with_parts(&parts?)))
    }

    pub fn subject_of(&self, asked: &Asked) -> Subject {
        let Part { statistic, value, given } = &asked.parts[0];
        let if_it_works =
            given.as_ref().is_some_and(|given| matches!(&given.form, Form::Name(name) if name == "success"));
        let is_plain = asked.combination == Combination::Part(0) && (given.is_none() || if_it_works);
        match (is_plain.then_some(&value.form), statistic) {
            (Some(Form::Name(name)), Statistic::Mean) => Subject::Mean { name: name.clone(), if_it_works },
            (Some(Form::Name(name)), Statistic::Chance) if given.is_none() && self.scope.get(name).is_some() => {
                Subject::Any(name.clone())
            }
            (Some(Form::Name(name)), Statistic::Chance) if given.is_none() => Subject::Ending(name.clone()),
            (Some(Form::Outcome(name)), Statistic::Chance) if given.is_none() && name != "success" => {
                Subject::Ending(name.clone())
            }
            _ => Subject::Other(asked.text.clone()),
        }
    }
}
