//! Parses expressions, from the loosest operator to the tightest.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, delimited, not, terminated};
use winnow::token::take_till;

use super::Code;
use super::parse_dice::{count, dice};
use super::syntax::{Form, Formula, Name, Term};
use super::tokens::{
    Input, LEVEL, Parsed, adjoining, deeper, digits, end, expected, keyword, mistake, name, parse_all, require, start,
    symbol, take,
};
use crate::limits;
use crate::problem::Result;
use crate::procedure::Op;
use crate::words::{canonical, suggestion};

impl Formula {
    pub fn parse(code: Code) -> Result<Self> {
        let (term, counts) = parse_all(&code, expression)?;
        Ok(Self { code, term: term.into(), reads: counts.reads.into() })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    AtLeast,
    Above,
    AtMost,
    Below,
    Equal,
    Unequal,
}

pub fn comparison(input: &mut Input) -> Option<Comparison> {
    take(
        input,
        alt((
            alt((">=", "≥")).value(Comparison::AtLeast),
            alt(("<=", "≤")).value(Comparison::AtMost),
            alt(("!=", "≠")).value(Comparison::Unequal),
            "==".value(Comparison::Equal),
            ">".value(Comparison::Above),
            "<".value(Comparison::Below),
        )),
    )
}

pub fn expression(input: &mut Input) -> Parsed<Term> {
    let mut term = conjunction(input)?;
    while keyword(input, "or") {
        term = Term::pair(term, conjunction(input)?, Form::Or);
    }
    Ok(term)
}

fn conjunction(input: &mut Input) -> Parsed<Term> {
    let mut term = negation(input)?;
    while keyword(input, "and") {
        term = Term::pair(term, negation(input)?, Form::And);
    }
    Ok(term)
}

fn negation(input: &mut Input) -> Parsed<Term> {
    let at = start(input);
    if keyword(input, "not") {
        return Ok(Term::binary(Op::Equal, deeper(input, LEVEL, negation)?, Term::number(0, &(at..at))));
    }
    let left = sum(input)?;
    let Some(how) = comparison(input) else { return Ok(left) };
    let right = sum(input)?;
    if comparison(input).is_some() {
        return mistake(at..end(input), "comparisons can't be chained", "join two with `and`: `1 < x and x < 5`");
    }
    Ok(match how {
        Comparison::AtLeast => Term::binary(Op::AtMost, right, left),
        Comparison::Above => Term::binary(Op::Less, right, left),
        Comparison::AtMost => Term::binary(Op::AtMost, left, right),
        Comparison::Below => Term::binary(Op::Less, left, right),
        Comparison::Equal => Term::binary(Op::Equal, left, right),
        Comparison::Unequal => Term::binary(Op::Unequal, left, right),
    })
}

/// The operator of `a + b` or of `a += b`.
pub fn additive(input: &mut Input) -> Parsed<Op> {
    alt(("+".value(Op::Add), alt(("-", "−")).value(Op::Sub))).parse_next(input)
}

/// The operator of `a * b` or of `a *= b`.
pub fn multiplicative(input: &mut Input) -> Parsed<Op> {
    alt((alt(("*", "×")).value(Op::Mul), "/".value(Op::Div), "%".value(Op::Rem))).parse_next(input)
}

pub fn sum(input: &mut Input) -> Parsed<Term> {
    let mut term = product(input)?;
    while let Some(op) = take(input, additive) {
        term = Term::binary(op, term, product(input)?);
    }
    Ok(term)
}

fn product(input: &mut Input) -> Parsed<Term> {
    let mut term = signed(input)?;
    while let Some(op) = take(input, multiplicative) {
        term = Term::binary(op, term, signed(input)?);
    }
    Ok(term)
}

/// Counts one more term of an expression against the limit.
pub fn count_term(input: &mut Input) -> Parsed<()> {
    let at = start(input);
    input.state.terms += 1;
    if input.state.terms > limits::EXPRESSION_TERMS {
        let message = format!("this expression is past the limit of {} terms", limits::EXPRESSION_TERMS);
        return mistake(at..at + 1, message, "work it out in several statements");
    }
    Ok(())
}

fn signed(input: &mut Input) -> Parsed<Term> {
    let at = start(input);
    count_term(input)?;
    match take(input, additive) {
        Some(op) => Ok(Term::binary(op, Term::number(0, &(at..at)), deeper(input, LEVEL, signed)?)),
        None => atom(input).map(|form| Term { form, span: at..end(input) }),
    }
}

/// Digits or a bracketed expression, with no space before it: the numbers inside dice notation.
pub fn tight_number(input: &mut Input) -> Parsed<Option<Term>> {
    let at = end(input);
    if adjoining(input, "(").is_some() {
        let term = deeper(input, LEVEL, expression)?;
        return require(input, ")").map(|()| Some(term));
    }
    let Some(number) = digits(input)? else { return Ok(None) };
    if adjoining(input, (".", digit1)).is_some() {
        return mistake(at..end(input), "only whole numbers are allowed", "multiply and then divide: `x * 3 / 2`");
    }
    Ok(Some(Term::number(number, &(at..end(input)))))
}

fn atom(input: &mut Input) -> Parsed<Form> {
    let number = tight_number(input)?;
    if let Some(dice) = dice(input, number.as_ref())? {
        return Ok(Form::Dice(Box::new(dice)));
    }
    if let Some(number) = number {
        return Ok(number.form);
    }
    let quoted = |quote| delimited(quote, take_till(0.., [quote, '\n']), quote);
    if let Some(word) = take(input, alt((quoted('"'), quoted('\'')))) {
        input.state.words.push(canonical(word));
        return Ok(Form::Word(canonical(word)));
    }
    if keyword(input, "if") {
        return deeper(input, LEVEL, choice);
    }
    let is_outcome = take(input, terminated(Caseless("outcome."), not(" "))).is_some();
    let Some(name) = name(input) else {
        return expected(input, "a number, a name or dice", "write a value such as `3`, `potency` or `2d6`");
    };
    if symbol(input, "(") {
        return deeper(input, LEVEL, |input| call(input, &name));
    }
    input.state.reads.push(name.text.clone());
    Ok(match name.text.as_str() {
        _ if is_outcome => Form::Outcome(name.text),
        "true" => Form::Number(1),
        "false" => Form::Number(0),
        _ => Form::Name(name.text),
    })
}

/// The rest of `if condition { value } else { value }`.
fn choice(input: &mut Input) -> Parsed<Form> {
    let braced = |input: &mut Input| {
        require(input, "{")?;
        let term = expression(input)?;
        require(input, "}").map(|()| term)
    };
    let (condition, yes) = (expression(input)?, braced(input)?);
    if !keyword(input, "else") {
        return expected(input, "`else`", "an `if` that gives a value needs both: `if x { 1 } else { 2 }`");
    }
    let at = start(input);
    let no = match keyword(input, "if") {
        true => Term { form: deeper(input, 1, choice)?, span: at..end(input) },
        false => braced(input)?,
    };
    Ok(Form::If(Box::new([condition, yes, no])))
}

/// The rest of `function(…)`.
fn call(input: &mut Input, function: &Name) -> Parsed<Form> {
    let form = match function.text.as_str() {
        "count" => Form::Dice(Box::new(count(input)?)),
        "abs" => Form::Abs(Box::new(expression(input)?)),
        extreme @ ("min" | "max") => {
            let op = if extreme == "min" { Op::Min } else { Op::Max };
            let mut term = expression(input)?;
            if !symbol(input, ",") {
                return expected(input, "`,`", &format!("`{extreme}` takes two or more values"));
            }
            loop {
                term = Term::binary(op, term, expression(input)?);
                if !symbol(input, ",") {
                    break term.form;
                }
            }
        }
        other => {
            let remedy = match other {
                "floor" | "ceil" | "round" => "division rounds down; `(x + 1) / 2` is half of x, rounded up".to_owned(),
                _ => suggestion(other, ["min", "max", "abs", "count"]),
            };
            return mistake(function.span.clone(), format!("there is no function `{other}`"), remedy);
        }
    };
    require(input, ")").map(|()| form)
}
