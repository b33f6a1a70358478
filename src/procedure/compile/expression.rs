//! Compiles values and conditions.

use super::Compiler;
use super::real::Fraction;
use crate::language::parse::FLOOR_DIVISION;
use crate::language::syntax::{Form, Match, Pattern, Rounding, Span, Term};
use crate::problem::Result;
use crate::program::{Expr, Op, Operand, SiteId, Stmt};

impl Compiler<'_, '_> {
    pub fn operation(&mut self, op: Op, a: Expr, b: Expr, span: &Span) -> Expr {
        let site = if op.can_fault() { self.site(span) } else { SiteId::BUILT_IN };
        Expr::binary(op, a, b, site)
    }

    /// The term as 0 or 1.
    pub fn condition(&mut self, term: &Term) -> Result<Expr> {
        match &term.form {
            Form::DiceCompared(comparison, _) => self.value(comparison),
            Form::And(_)
            | Form::Or(_)
            | Form::Not(_)
            | Form::Binary(Op::Less | Op::AtMost | Op::Equal | Op::Unequal, _) => self.value(term),
            Form::Dice(roll)
                if roll.dice.hits.is_none()
                    && roll.dice.faces.is_none()
                    && roll.dice.count.literal().is_some_and(|count| count > 0) =>
            {
                let remedy =
                    format!("compare it, with a space before the comparison: `{} >= 4`", self.typed(&roll.span));
                self.refuse(&term.span, "these dice never come to 0, so this always holds", remedy)
            }
            _ => self.value(term).map(|value| value.is_not(0)),
        }
    }

    pub fn value(&mut self, term: &Term) -> Result<Expr> {
        self.counted(&term.span, 1, |this| match &term.form {
            // Long chains of operators recur through here, so the rest is kept out of this frame.
            Form::Binary(op, pair) => {
                if let Op::Equal | Op::Unequal = op
                    && let Some(same) = this.same_word(&pair[0], &pair[1])?
                {
                    return Ok(if *op == Op::Equal { same } else { same.not() });
                }
                // `a > b` is kept as `b < a`, and is still worked out from the left.
                let is_turned = pair[1].span.start < pair[0].span.start;
                let [left, right] = if is_turned { [&pair[1], &pair[0]] } else { [&pair[0], &pair[1]] };
                let left = this.value(left)?;
                let (left, right) = this.then_value(left, right)?;
                let [a, b] = if is_turned { [right, left] } else { [left, right] };
                Ok(this.operation(*op, a, b, &term.span))
            }
            _ => this.other_value(term),
        })
    }

    /// Works out a term that comes after a value, and gives both. If the term calls a function that changes what the
    /// value reads, the value is taken first.
    pub fn then_value(&mut self, earlier: Expr, term: &Term) -> Result<(Expr, Expr)> {
        let start = self.b.procedure.body.len();
        let later = self.value(term)?;
        Ok((self.taken_at(start, earlier), later))
    }

    /// The values of some terms, worked out from left to right.
    pub fn values_in_order(&mut self, terms: &[Term]) -> Result<Vec<Expr>> {
        let mut values = Vec::new();
        for term in terms {
            let start = self.b.procedure.body.len();
            let value = self.value(term)?;
            values = values.into_iter().map(|earlier| self.taken_at(start, earlier)).collect();
            values.push(value);
        }
        Ok(values)
    }

    /// A value as it was before the statements from this position on.
    fn taken_at(&mut self, position: usize, value: Expr) -> Expr {
        let since = &self.b.procedure.body[position..];
        let changes_it = |stmt: &Stmt| stmt.targets().iter().any(|&var| value.reads(var));
        if !since.iter().any(|stmt| stmt.holds(&changes_it)) {
            return value;
        }
        let taken = self.b.procedure.variable(None);
        self.b.procedure.body.insert(position, Stmt::Set(taken, value));
        taken.into()
    }

    /// `2d6 // two dice` has a comment, and `2d6 // 2` might not.
    pub fn refuse_floor_division(&self, names: &[String], marks: &Span) -> Result<()> {
        if names.iter().all(|name| self.meaning(name).is_some()) {
            return self.refuse(marks, FLOOR_DIVISION.0, FLOOR_DIVISION.1);
        }
        Ok(())
    }

    /// A term of whole numbers, with any division that is its last step still to be made.
    fn undivided(&mut self, term: &Term) -> Result<Fraction> {
        match &term.form {
            Form::Binary(Op::Div, pair) => {
                let above = self.value(&pair[0])?;
                let (above, below) = self.then_value(above, &pair[1])?;
                Ok(Fraction { above, below })
            }
            Form::Product(factors) => self.undivided_product(factors, &term.span),
            _ => self.value(term).map(Fraction::whole),
        }
    }

    /// All that is multiplied, over all that divides.
    fn undivided_product(&mut self, factors: &[(Op, Term)], span: &Span) -> Result<Fraction> {
        let mut ops = Vec::new();
        let mut terms = Vec::new();
        for (op, factor) in factors {
            if let Form::Fraction(above, below) = factor.form {
                ops.extend([*op, if *op == Op::Mul { Op::Div } else { Op::Mul }]);
                terms.extend([above, below].map(|number| Term::number(number, &factor.span)));
            } else {
                ops.push(*op);
                terms.push(factor.clone());
            }
        }
        let mut above = Expr::from(1);
        let mut below = Expr::from(1);
        for (op, value) in ops.into_iter().zip(self.values_in_order(&terms)?) {
            let side = if op == Op::Mul { &mut above } else { &mut below };
            *side = self.operation(Op::Mul, side.clone(), value, span);
        }
        Ok(Fraction { above, below })
    }

    #[inline(never)]
    fn other_value(&mut self, term: &Term) -> Result<Expr> {
        let span = &term.span;
        match &term.form {
            Form::Number(number) | Form::Fraction(number, 1) => Ok((*number).into()),
            Form::Fraction(..) => {
                let remedy = format!("it can multiply, and the product rounds down: `{} * x`", self.typed(span));
                self.refuse(span, "only whole numbers are allowed here", remedy)
            }
            Form::Name(name) => self.name(name, span),
            Form::Outcome(name) => self.outcome(name, span),
            Form::Word(word) => self.refuse(
                span,
                format!("\"{word}\" is text, not a number"),
                "text can only be compared with a choice: `trigger == \"contact\"`",
            ),
            Form::Binary(..) => self.value(term),
            Form::And(pair) => self.pick(&pair[0], |this| this.condition(&pair[1]), |_| Ok(false.into())),
            Form::Or(pair) => self.pick(&pair[0], |_| Ok(true.into()), |this| this.condition(&pair[1])),
            Form::Not(inner) => self.condition(inner).map(Operand::not),
            Form::If(parts) => self.pick(&parts[0], |this| this.value(&parts[1]), |this| this.value(&parts[2])),
            Form::Match(choice) => self.matched_value(choice, span),
            Form::Abs(inner) => {
                let value = self.value(inner)?;
                Ok(self.operation(Op::Distance, value, 0.into(), span))
            }
            Form::Dice(roll) => self.total(roll),
            Form::Group(group) => self.group(group, span),
            Form::Read(source, read) => self.read(source, read, span),
            Form::Call(function, arguments) => self.call(function, arguments, true),
            Form::Cell(cell) => self.cell(cell, span),
            Form::DiceCompared(_, rewrites) => {
                self.refuse(span, "this could count the dice that pass, or compare their sum", rewrites)
            }
            Form::Commented(inner, names, marks) => {
                self.refuse_floor_division(names, marks)?;
                self.value(inner)
            }
            Form::Product(_) => self.undivided(term).map(|product| self.rounded(Rounding::Down, product, span)),
            Form::Rounded { how, inner, is_real } => {
                let fraction = if *is_real { self.fraction(inner)? } else { self.undivided(inner)? };
                Ok(self.rounded(*how, fraction, span))
            }
            Form::OnlyReal(_, mistake) => self.refuse(&mistake.span, &mistake.message, &mistake.remedy),
        }
    }

    fn pick(
        &mut self,
        condition: &Term,
        yes: impl FnOnce(&mut Self) -> Result<Expr>,
        no: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let condition = self.condition(condition)?;
        let ((yes, yes_rolls), (no, no_rolls)) = (self.apart(yes), self.apart(no));
        Ok(self.chosen(condition, (yes?, yes_rolls), (no?, no_rolls)))
    }

    /// One of two values, each with the statements that it needs. Dice are rolled only for the one that is chosen.
    fn chosen(
        &mut self,
        condition: Expr,
        (yes, mut yes_rolls): (Expr, Vec<Stmt>),
        (no, mut no_rolls): (Expr, Vec<Stmt>),
    ) -> Expr {
        if yes_rolls.is_empty() && no_rolls.is_empty() {
            return condition.pick(yes, no);
        }
        let chosen = self.b.procedure.variable(None);
        yes_rolls.push(Stmt::Set(chosen, yes));
        no_rolls.push(Stmt::Set(chosen, no));
        self.b.push(Stmt::If(condition, yes_rolls, no_rolls));
        chosen.into()
    }

    /// The condition of each arm of a `match`.
    pub fn arm_tests<T>(&mut self, choice: &Match<T>) -> Result<Vec<Expr>> {
        let mut number = None;
        let mut test = |pattern: &Pattern| match pattern {
            Pattern::Word(word) => match self.same_word(&choice.value, word)? {
                Some(same) => Ok(same),
                None => self.value(word),
            },
            Pattern::Within(range) => {
                let number = match &number {
                    Some(number) => number,
                    None => &*number.insert(self.value(&choice.value).map(|value| self.held(value))?),
                };
                Ok(Expr::clone(number).lies_within(self.value(&range.low)?, self.value(&range.high)?))
            }
        };
        let any = |(patterns, _): &(Vec<Pattern>, T)| {
            patterns.iter().map(&mut test).reduce(|a, b| Ok(a?.or(b?))).unwrap_or(Ok(false.into()))
        };
        choice.arms.iter().map(any).collect()
    }

    /// What a `match` of this value comes to if no arm takes it.
    pub fn unmatched(&mut self, value: &Term) -> Expr {
        let problem = self.at.code.problem(&value.span, "this can come to a value that no arm takes");
        self.fault(problem.remedy("add `else => …`"))
    }

    fn matched_value(&mut self, choice: &Match<Term>, span: &Span) -> Result<Expr> {
        let mut arms = Vec::new();
        for (test, (_, term)) in self.arm_tests(choice)?.into_iter().zip(&choice.arms) {
            let (value, rolls) = self.apart(|this| this.value(term));
            arms.push((test, value?, rolls));
        }

        let (otherwise, rolls) = self.apart(|this| match &choice.otherwise {
            Some(term) => this.value(term),
            None => Ok(this.unmatched(&choice.value)),
        });
        self.counted(span, 10 * arms.len(), |this| this.first_of(arms, (otherwise?, rolls)))
    }

    /// The value of the first arm whose test holds. Halving the arms keeps a long table from nesting deep.
    fn first_of(&mut self, mut arms: Vec<(Expr, Expr, Vec<Stmt>)>, otherwise: (Expr, Vec<Stmt>)) -> Result<Expr> {
        if arms.len() <= 1 {
            let Some((test, value, rolls)) = arms.pop() else {
                self.b.procedure.body.extend(otherwise.1);
                return Ok(otherwise.0);
            };
            return Ok(self.chosen(test, (value, rolls), otherwise));
        }
        let later = arms.split_off(arms.len() / 2);
        let is_early = Expr::any(arms.iter().map(|(test, ..)| test.clone()).collect());
        let last = arms.pop().map(|(_, value, rolls)| (value, rolls)).unwrap_or((0.into(), Vec::new()));
        let (early, early_rolls) = self.apart(|this| this.first_of(arms, last));
        let (late, late_rolls) = self.apart(|this| this.first_of(later, otherwise));
        Ok(self.chosen(is_early, (early?, early_rolls), (late?, late_rolls)))
    }
}
