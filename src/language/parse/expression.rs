//! Parses expressions, from the loosest operator to the tightest.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, not, opt, preceded, terminated};
use winnow::token::one_of;

use super::arms::{arms, opens_match, starts_arm};
use super::calls::{call, cell};
use super::dice::{group, roll};
use super::product::product;
use super::tokens::{
    Input, LEVEL, Parsed, Wanted, adjoining, deeper, digits, end, expected, is_letter, keyword, mistake, name,
    parse_all, quoted, require, rest, rest_of_line, start, symbol, take, typed, wanting,
};
use crate::dice::Modifier;
use crate::language::Code;
use crate::language::syntax::{Form, Formula, Term};
use crate::limits;
use crate::problem::Result;
use crate::program::{Op, common_step};
use crate::words::canonical;

impl Formula {
    pub fn parse(code: Code) -> Result<Self> {
        let (term, state) = parse_all(&code, expression)?;
        Ok(Self { code, term: term.into(), mentions: state.mentions.into() })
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

fn comparison_mark(input: &mut Input) -> Parsed<Comparison> {
    alt((
        alt((">=", "≥")).value(Comparison::AtLeast),
        alt(("<=", "≤")).value(Comparison::AtMost),
        alt(("!=", "≠")).value(Comparison::Unequal),
        "==".value(Comparison::Equal),
        ">".value(Comparison::Above),
        "<".value(Comparison::Below),
    ))
    .parse_next(input)
}

pub fn comparison(input: &mut Input) -> Option<Comparison> {
    take(input, comparison_mark)
}

/// One with no space before it.
pub fn tight_comparison(input: &mut Input) -> Option<Comparison> {
    adjoining(input, comparison_mark.verify(|how| *how != Comparison::Unequal))
}

pub fn condition(input: &mut Input) -> Parsed<Term> {
    wanting(input, Wanted::Condition, expression)
}

pub fn expression(input: &mut Input) -> Parsed<Term> {
    joined(input, "or", Form::Or, |input| joined(input, "and", Form::And, negation))
}

fn joined(
    input: &mut Input,
    word: &'static str,
    form: fn(Box<[Term; 2]>) -> Form,
    operand: fn(&mut Input) -> Parsed<Term>,
) -> Parsed<Term> {
    let mut term = operand(input)?;
    while keyword(input, word) {
        let next = wanting(input, Wanted::Condition, operand)?;
        // `x == 1 or 2` would always hold.
        let bare = typed(input, &next.span);
        let is_bare =
            matches!(next.form, Form::Word(_)) || next.literal().is_some() && !bare.contains(char::is_alphabetic);
        if is_bare {
            let remedy = format!("compare each: `x == … {word} x == {bare}`, with any dice rolled into `x` first");
            return mistake(next.span, format!("`{word} {bare}` compares nothing"), remedy);
        }
        term = Term::pair(term, next, form);
    }
    Ok(term)
}

fn negation(input: &mut Input) -> Parsed<Term> {
    let at = start(input);
    if keyword(input, "not") {
        let inner = wanting(input, Wanted::Condition, |input| deeper(input, LEVEL, negation))?;
        return Ok(Term { span: at..inner.span.end, form: Form::Not(Box::new(inner)) });
    }
    let left = sum(input)?;
    let Some(how) = (!starts_arm(input)).then(|| comparison(input)).flatten() else { return Ok(left) };
    let right = wanting(input, Wanted::Value, sum)?;
    let rewrites = rewrites(input, &left, &right);
    if !starts_arm(input) && comparison(input).is_some() {
        let remedy = rewrites.unwrap_or("join two with `and`: `1 < x and x < 5`".into());
        return mistake(at..end(input), "comparisons can't be chained", remedy);
    }
    refuse_rounding_that_matters(input, &left, how, &right)?;
    let term = match how {
        Comparison::AtLeast => Term::binary(Op::AtMost, right, left),
        Comparison::Above => Term::binary(Op::Less, right, left),
        Comparison::AtMost => Term::binary(Op::AtMost, left, right),
        Comparison::Below => Term::binary(Op::Less, left, right),
        Comparison::Equal => Term::binary(Op::Equal, left, right),
        Comparison::Unequal => Term::binary(Op::Unequal, left, right),
    };
    Ok(match rewrites {
        Some(rewrites) => Term { span: term.span.clone(), form: Form::DiceCompared(Box::new(term), rewrites) },
        None => term,
    })
}

/// 3 over 2 is more than 1, but not once it is rounded down. Whether it is at least 1 comes out the same either way.
fn refuse_rounding_that_matters(input: &Input, left: &Term, how: Comparison, right: &Term) -> Parsed<()> {
    let quotient = match how {
        Comparison::Above | Comparison::AtMost => left,
        Comparison::Below | Comparison::AtLeast => right,
        Comparison::Equal | Comparison::Unequal => return Ok(()),
    };
    if !quotient.is_bare_quotient() {
        return Ok(());
    }
    let before = typed(input, &(left.span.start..quotient.span.start));
    let inside = typed(input, &quotient.span);
    let after = typed(input, &(quotient.span.end..right.span.end));
    let remedy = if quotient.divides_early() && !input.state.is_in_mean {
        format!(
            "to round down at each division, set a variable to `{inside}` and compare that; or multiply both sides out"
        )
    } else {
        format!(
            "write `{before}floor({inside}){after}` to round it down, or `{before}ceil({inside}){after}` to compare it in full"
        )
    };
    mistake(left.span.start..right.span.end, "this could compare the quotient in full, or rounded down", remedy)
}

/// Whether a term is more than one die, with nothing to say how they are read.
fn is_several_dice(input: &Input, term: &Term) -> bool {
    let keeps_one = |modifier: &Modifier<Term>| matches!(modifier, Modifier::Keep(keep) if !keep.drops && keep.count.literal() == Some(1));
    match &term.form {
        Form::Dice(roll) if roll.span.start == term.span.start => {
            roll.dice.hits.is_none()
                && roll.dice.count.literal() != Some(1)
                && !roll.dice.modifiers.iter().any(keeps_one)
        }
        Form::Group(group) if typed(input, &term.span).starts_with('{') => {
            group.hits.is_none()
                && group.keeps.iter().fold(0..group.members.len(), |ranks, keep| keep.leaves(ranks)).len() > 1
        }
        _ => false,
    }
}

/// If several dice stand next to a comparison, which virtual tabletops would count, how to say each thing plainly.
fn rewrites(input: &Input, left: &Term, right: &Term) -> Option<String> {
    let mut last = left;
    while let Form::Binary(_, pair) = &last.form
        && pair[1].span.end == last.span.end
    {
        last = &pair[1];
    }
    let (dice, test) = match (is_several_dice(input, last), is_several_dice(input, right)) {
        (true, _) => (last, typed(input, &(last.span.end..right.span.end))),
        (_, true) => (right, ">= …".to_owned()),
        _ => return None,
    };
    let (dice, test) = (typed(input, &dice.span), test.trim());
    Some(format!("write `count({dice} {test})` to count dice, or `sum({dice}) {test}` to compare their sum"))
}

/// The operator of `a + b` or of `a += b`.
pub fn additive(input: &mut Input) -> Parsed<Op> {
    alt(("+".value(Op::Add), alt(("-", "−")).value(Op::Sub))).parse_next(input)
}

pub fn sum(input: &mut Input) -> Parsed<Term> {
    let mut term = product(input)?;
    while let Some(op) = (!starts_arm(input)).then(|| take(input, additive)).flatten() {
        term = Term::binary(op, term, product(input)?);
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

pub fn signed(input: &mut Input) -> Parsed<Term> {
    let at = start(input);
    count_term(input)?;
    let Some(op) = take(input, additive) else { return atom(input).map(|form| Term { form, span: at..end(input) }) };
    Ok(match deeper(input, LEVEL, signed)? {
        Term { form: Form::Fraction(above, below), span } => {
            Term { form: Form::Fraction(op.wrapping(0, above), below), span: at..span.end }
        }
        inner => Term::binary(op, Term::number(0, &(at..at)), inner),
    })
}

/// Digits or a bracketed expression, with no space before it: the numbers inside dice notation.
pub fn tight_number(input: &mut Input) -> Parsed<Option<Term>> {
    let at = end(input);
    if adjoining(input, "(").is_some() {
        let term = deeper(input, LEVEL, expression)?;
        return require(input, ")").map(|()| Some(Term { span: at..end(input), ..term }));
    }
    let Some(number) = digits(input)? else { return Ok(None) };
    if adjoining(input, (".", digit1)).is_some() {
        return mistake(
            at..end(input),
            "only whole numbers are allowed here",
            "a decimal can multiply a roll: `1.5 * d6`",
        );
    }
    Ok(Some(Term::number(number, &(at..end(input)))))
}

/// `1.5`, `.5` or `50%`, in its lowest terms.
fn fraction(input: &mut Input) -> Parsed<Option<Form>> {
    // `7%3` is a remainder.
    let percent = || terminated("%", not(one_of(|next| is_letter(next) || next == '(')));
    let decimal = (opt(digit1), preceded(".", digit1), opt(percent()));
    let whole = (digit1.map(Some), "", percent().map(Some));
    let Some(((whole, decimals, percent), span)) = adjoining(input, alt((decimal, whole)).with_span()) else {
        return Ok(None);
    };
    let whole: &str = whole.unwrap_or("0");
    if decimals.len() == 3 && decimals.ends_with('0') && !whole.starts_with('0') {
        let remedy = format!("write `{whole}{decimals}`, or `{whole}.{}`", &decimals[..2]);
        return mistake(span, "this could be a number of thousands, or a decimal", remedy);
    }
    let below = 10_i32.checked_pow(decimals.len() as u32 + 2 * u32::from(percent.is_some()));
    let Some((above, below)) = format!("{whole}{decimals}").parse::<i32>().ok().zip(below) else {
        return mistake(span, "this number has too many digits", "round it");
    };
    let common = common_step(above.unsigned_abs(), below.unsigned_abs()) as i32;
    Ok(Some(Form::Fraction(above / common, below / common)))
}

fn atom(input: &mut Input) -> Parsed<Form> {
    if let Some(fraction) = fraction(input)? {
        if rest(input).starts_with(is_letter) {
            return expected(
                input,
                "an operator",
                "only whole numbers of dice can be rolled; multiply with `*`: `1.5 * d6`",
            );
        }
        return Ok(fraction);
    }
    let number = tight_number(input)?;
    if let Some(roll) = roll(input, number.as_ref())? {
        return Ok(Form::Dice(Box::new(roll)));
    }
    if let Some(number) = number {
        return Ok(number.form);
    }
    if let Some(word) = quoted(input).map(canonical) {
        input.state.mentions.words.push(word.clone());
        return Ok(Form::Word(word));
    }
    wanting(input, Wanted::Value, worded)
}

/// Whatever starts with a word or a brace.
fn worded(input: &mut Input) -> Parsed<Form> {
    if symbol(input, "{") {
        return deeper(input, LEVEL, group).map(|group| Form::Group(Box::new(group)));
    }
    if keyword(input, "if") {
        return deeper(input, LEVEL, choice);
    }
    if opens_match(input) {
        return deeper(input, LEVEL, |input| arms(input, expression)).map(|choice| Form::Match(Box::new(choice)));
    }
    let is_outcome = take(input, terminated(Caseless("outcome."), not(" "))).is_some();
    let Some(name) = name(input) else {
        return expected(input, "a number, a name or dice", "write a value such as `3`, `potency` or `2d6`");
    };
    if rest_of_line(input).starts_with('(') && symbol(input, "(") {
        return deeper(input, LEVEL, |input| call(input, name));
    }
    if adjoining(input, "[").is_some() {
        return deeper(input, LEVEL, |input| cell(input, name));
    }
    input.state.mentions.reads.push(name.text.clone());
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
    let (condition, yes) = (condition(input)?, braced(input)?);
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
