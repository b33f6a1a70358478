//! Checks an expression's names against a procedure, and turns it into the procedure's own terms.

use super::Code;
use super::syntax::{Form, Formula, Span, Term};
use super::syntax_question::{Asked, Combination, Part as QuestionPart, Statistic};
use crate::dice::{Dice, Part};
use crate::problem::{Problem, Result};
use crate::procedure::{
    Binding, Cause, Draw, Expr, Kind, OUTCOME, Op, Operand, Procedure, Site, SiteId, Stmt, Subject, Var,
};
use crate::words::{nearest, suggestion};

/// Compiles the expressions of one piece of code. Rolls are added to the procedure's body, ahead of their use.
pub struct Compiler<'a> {
    pub procedure: &'a mut Procedure,
    pub code: &'a Code,
    pub dice_allowed: bool,
    /// Names that have no value yet where this code runs, each with the step that gives it one.
    pub not_yet: &'a [(&'a str, &'a str)],
}

impl Procedure {
    pub(in crate::procedure) fn compile_formula(&mut self, formula: &Formula) -> Result<Expr> {
        Compiler { procedure: self, code: &formula.code, dice_allowed: false, not_yet: &[] }.value(&formula.term)
    }

    /// Each part's statistic and expression, and the condition under which it is asked.
    pub(in crate::procedure) fn compile_question(&mut self, asked: &Asked) -> Result<Vec<(Statistic, Expr, Expr)>> {
        let mut compiler = Compiler { procedure: self, code: &asked.code, dice_allowed: false, not_yet: &[] };
        let part = |part: &QuestionPart| {
            let value = match part.statistic {
                Statistic::Chance => compiler.condition(&part.value)?,
                _ => compiler.value(&part.value)?,
            };
            let given = part.given.as_ref().map(|given| compiler.condition(given)).transpose()?;
            Ok((part.statistic, value, given.unwrap_or(true.into())))
        };
        asked.parts.iter().map(part).collect()
    }

    pub(in crate::procedure) fn subject_of(&self, asked: &Asked) -> Subject {
        let QuestionPart { statistic, value, given } = &asked.parts[0];
        let if_it_works =
            given.as_ref().is_some_and(|given| matches!(&given.form, Form::Name(name) if name == "success"));
        let is_plain = asked.combination == Combination::Part(0) && (given.is_none() || if_it_works);
        match (is_plain.then_some(&value.form), statistic) {
            (Some(Form::Name(name)), Statistic::Mean) => Subject::Mean { name: name.clone(), if_it_works },
            (Some(Form::Name(name)), Statistic::Chance) if given.is_none() && self.names.contains_key(name) => {
                Subject::Any(name.clone())
            }
            (Some(Form::Name(name) | Form::Outcome(name)), Statistic::Chance) if given.is_none() => {
                Subject::Ending(name.clone())
            }
            _ => Subject::Other(asked.text.clone()),
        }
    }
}

impl Compiler<'_> {
    fn site(&mut self, span: &Span) -> SiteId {
        self.procedure.site(Site::Written(self.code.clone(), span.clone()))
    }

    fn refuse<T>(&self, span: &Span, message: String, remedy: impl Into<String>) -> Result<T> {
        Err(self.code.problem(span, message).remedy(remedy).into())
    }

    pub fn operation(&mut self, op: Op, a: Expr, b: Expr, span: &Span) -> Expr {
        let site = if op.can_fault() { self.site(span) } else { SiteId::BUILT_IN };
        Expr::binary(op, a, b, site)
    }

    /// The term as 0 or 1.
    pub fn condition(&mut self, term: &Term) -> Result<Expr> {
        let is_condition = matches!(
            term.form,
            Form::And(_) | Form::Or(_) | Form::Binary(Op::Less | Op::AtMost | Op::Equal | Op::Unequal, _)
        );
        self.value(term).map(|value| if is_condition { value } else { value.is_not(0) })
    }

    pub fn value(&mut self, term: &Term) -> Result<Expr> {
        let span = &term.span;
        match &term.form {
            Form::Number(number) => Ok((*number).into()),
            Form::Name(name) => self.name(name, span),
            Form::Outcome(name) => self.ending(name).ok_or_else(|| self.unknown_outcome(name, span).into()),
            Form::Word(word) => self.refuse(
                span,
                format!("\"{word}\" is text, not a number"),
                "text can only be compared with a choice: `trigger == \"contact\"`",
            ),
            Form::Binary(op, pair) => {
                if let Op::Equal | Op::Unequal = op
                    && let Some(same) = self.choice(&pair[0], &pair[1]).or_else(|| self.choice(&pair[1], &pair[0]))
                {
                    return Ok(if *op == Op::Equal { same? } else { same?.not() });
                }
                let (a, b) = (self.value(&pair[0])?, self.value(&pair[1])?);
                Ok(self.operation(*op, a, b, span))
            }
            Form::And(pair) => self.pick(&pair[0], |this| this.condition(&pair[1]), |_| Ok(false.into())),
            Form::Or(pair) => self.pick(&pair[0], |_| Ok(true.into()), |this| this.condition(&pair[1])),
            Form::If(parts) => self.pick(&parts[0], |this| this.value(&parts[1]), |this| this.value(&parts[2])),
            Form::Abs(inner) => {
                let value = self.value(inner)?;
                Ok(self.operation(Op::Distance, value, 0.into(), span))
            }
            Form::Dice(dice) => {
                let total = self.procedure.variable(None);
                self.roll(dice, &[(Part::Total, total)], span).map(|()| total.into())
            }
        }
    }

    /// One of two values. Dice are rolled only for the one that is chosen.
    fn pick(
        &mut self,
        condition: &Term,
        yes: impl FnOnce(&mut Self) -> Result<Expr>,
        no: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let condition = self.condition(condition)?;
        let written = self.procedure.body.len();
        let (yes, mut yes_rolls) = (yes(self)?, self.procedure.body.split_off(written));
        let (no, mut no_rolls) = (no(self)?, self.procedure.body.split_off(written));
        if yes_rolls.is_empty() && no_rolls.is_empty() {
            return Ok(condition.pick(yes, no));
        }
        let chosen = self.procedure.variable(None);
        yes_rolls.push(Stmt::Set(chosen, yes));
        no_rolls.push(Stmt::Set(chosen, no));
        self.procedure.body.push(Stmt::If(condition, yes_rolls, no_rolls));
        Ok(chosen.into())
    }

    pub fn roll(&mut self, dice: &Dice<Term>, reads: &[(Part, Var)], span: &Span) -> Result<()> {
        if !self.dice_allowed {
            return self.refuse(span, "dice can't be rolled here".into(), "roll them in a house rule or the procedure");
        }
        let dice = dice.try_map(|term| self.value(term))?;
        let site = self.site(span);
        // Dice that are written out in full are refused at once, whether or not a trial would reach them.
        if let Ok(Err(error)) = dice.try_map(|number| number.constant().ok_or(())).map(Dice::checked) {
            return Err(self.procedure.explain(&Cause::Dice(error).at(site)).into());
        }
        let label = self.code.text()[span.clone()].to_owned();
        self.procedure.body.push(Stmt::Draw(Box::new(Draw::roll(label.into(), &dice, reads, site))));
        Ok(())
    }

    /// The condition that the trial has ended in this outcome or kind.
    fn ending(&self, name: &str) -> Option<Expr> {
        match self.procedure.code_of(name) {
            Some(code) => Some(OUTCOME.is(code)),
            None => Kind::named(name).map(|kind| self.procedure.ended_as(kind)),
        }
    }

    fn endings(&self) -> impl Iterator<Item = &str> {
        self.procedure
            .outcomes
            .iter()
            .map(|outcome| &*outcome.name)
            .chain(Kind::ALL[1..].iter().map(|kind| kind.name()))
    }

    fn unknown_outcome(&self, name: &str, span: &Span) -> Problem {
        self.code.problem(span, format!("there is no outcome `{name}`")).remedy(suggestion(name, self.endings()))
    }

    /// If these are a choice and quoted text, whether they are the same.
    fn choice(&mut self, choice: &Term, text: &Term) -> Option<Result<Expr>> {
        let (Form::Name(name), Form::Word(word)) = (&choice.form, &text.form) else { return None };
        if name == "outcome" {
            return Some(self.ending(word).ok_or_else(|| self.unknown_outcome(word, &text.span).into()));
        }
        Some(match self.procedure.names.get(name)? {
            Binding::Missing => Ok(false.into()),
            Binding::Choice { chosen, known } if known.is_empty() => Ok((chosen == word).into()),
            Binding::Choice { chosen, known } => match known.iter().find(|(spelling, _)| spelling == word) {
                Some((_, option)) => Ok((chosen == option).into()),
                None => {
                    let remedy = suggestion(word, known.iter().map(|(spelling, _)| spelling));
                    self.refuse(&text.span, format!("`{name}` is never \"{word}\""), remedy)
                }
            },
            _ => return None,
        })
    }

    pub fn name(&mut self, name: &str, span: &Span) -> Result<Expr> {
        if let Some((_, step)) = self.not_yet.iter().find(|(later, _)| *later == name) {
            let remedy = format!("attach the rule with `after = \"{step}\"`");
            return self.refuse(span, format!("nothing has set `{name}` yet at this point"), remedy);
        }
        match self.procedure.names.get(name) {
            Some(Binding::Number(number)) => Ok((*number).into()),
            Some(Binding::Variable(var) | Binding::ReadOnly(var)) => Ok((*var).into()),
            _ if let Some(ended) = self.ending(name) => Ok(ended),
            // A shared rule may read it under a condition that never holds here, so only reaching it is an error.
            Some(Binding::Missing) => {
                let site = self.procedure.site(Site::Missing(self.code.clone(), span.clone(), name.to_owned()));
                Ok(Expr::binary(Op::Div, 0.into(), 0.into(), site))
            }
            Some(Binding::Choice { chosen, .. }) => {
                let remedy = format!("compare it with a name in quotes: `{name} == \"{chosen}\"`");
                self.refuse(span, format!("`{name}` is a choice, not a number"), remedy)
            }
            Some(Binding::List) => self.refuse(
                span,
                format!("`{name}` is a list, not a number"),
                "read a sheet figure that follows from it",
            ),
            None => {
                let names = self.procedure.names.keys().map(String::as_str).chain(self.endings());
                let remedy = match nearest(name, names) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => "`craftodds explain` with this scenario lists the names that can be read".to_owned(),
                };
                self.refuse(span, format!("nothing sets `{name}`"), remedy)
            }
        }
    }
}
