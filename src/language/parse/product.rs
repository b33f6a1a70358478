//! Parses products, in which a decimal may be a factor, and refuses the ones that would round to a surprise.

use winnow::Parser;
use winnow::combinator::alt;

use super::expression::{signed, sum};
use super::tokens::{self, Input, Parsed, end, mistake, rest, rest_of_line, start, take, typed};
use crate::language::Code;
use crate::language::syntax::{Form, Mistake, Span, Term};
use crate::program::Op;

pub const FLOOR_DIVISION: (&str, &str) =
    ("this could divide, or start a comment", "`/` divides and rounds down; `#` starts a comment");

/// The operator of `a * b` or of `a *= b`.
pub fn multiplicative(input: &mut Input) -> Parsed<Op> {
    alt((alt(("*", "×")).value(Op::Mul), alt(("/", "÷")).value(Op::Div), "%".value(Op::Rem))).parse_next(input)
}

pub fn product(input: &mut Input) -> Parsed<Term> {
    let mut factors = vec![(Op::Mul, signed(input)?)];
    let comment = loop {
        let comment = doubtful_comment(input);
        match take(input, multiplicative) {
            Some(op) => factors.push((op, signed(input)?)),
            None => break comment,
        }
    };
    let lost_fraction = lost_fraction(input, &factors);
    let has_decimal = factors.len() > 1 && factors.iter().any(|(_, factor)| matches!(factor.form, Form::Fraction(..)));
    let mut term = if has_decimal { rounded_once(factors)? } else { in_order(factors) };
    match lost_fraction {
        Some(lost) if input.state.is_in_mean => {
            term = Term { span: term.span.clone(), form: Form::OnlyReal(Box::new(term), Box::new(lost)) };
        }
        Some(lost) => return mistake(lost.span, lost.message, lost.remedy),
        None => {}
    }
    Ok(match comment {
        Some((names, span)) => Term { span: term.span.clone(), form: Form::Commented(Box::new(term), names, span) },
        None => term,
    })
}

fn in_order(factors: Vec<(Op, Term)>) -> Term {
    let product = factors.into_iter().reduce(|(first, a), (op, b)| (first, Term::binary(op, a, b)));
    product.map_or(Term::number(1, &(0..0)), |(_, term)| term)
}

fn rounded_once(factors: Vec<(Op, Term)>) -> Parsed<Term> {
    let span = factors[0].1.span.start..factors[factors.len() - 1].1.span.end;
    if factors.iter().any(|(op, _)| *op == Op::Rem) {
        return mistake(span, "a remainder can't be mixed with a decimal", "put the product in brackets");
    }
    Ok(Term { form: Form::Product(factors), span })
}

/// `1/3 * price` would be 0 times the price, and `1/2d6` is 1 over two dice.
fn lost_fraction(input: &Input, factors: &[(Op, Term)]) -> Option<Mistake> {
    let lost = |a: &Term, b: &Term| a.literal().zip(b.literal()).filter(|&(a, b)| b > 0 && a % b != 0);
    let is_multiplied = factors[1..].iter().any(|(op, _)| *op == Op::Mul);
    let in_brackets = factors.iter().find_map(|(_, factor)| match &factor.form {
        Form::Binary(Op::Div, pair) if factors.len() > 1 => Some((lost(&pair[0], &pair[1])?, factor.span.clone())),
        _ => None,
    });
    let leading = match factors {
        [(_, a), (Op::Div, b), ..] if a.literal() == Some(1) && matches!(b.form, Form::Dice(_)) => {
            return Some(Mistake {
                span: a.span.start..b.span.end,
                message: "this is 1 divided by the dice".into(),
                remedy: "for half a die, write `d6 / 2` or `ceil(d6 / 2)`".into(),
            });
        }
        [(_, a), (Op::Div, b), ..] if is_multiplied => lost(a, b).map(|fraction| (fraction, a.span.start..b.span.end)),
        _ => None,
    };
    let ((above, below), span) = leading.or(in_brackets)?;
    let whole = Op::Div.wrapping(above, below);
    Some(Mistake {
        message: format!("`{}` would round down to {whole} before it is used", typed(input, &span)),
        remedy: format!("multiply first, as in `x * {above} / {below}`; or write `{whole}` if that is meant"),
        span,
    })
}

/// If `//` comes next on this line with nothing but a divisor after it, the names in that and its place.
fn doubtful_comment(input: &Input) -> Option<(Vec<String>, Span)> {
    let text = rest_of_line(input).strip_prefix("//")?.split("//").next()?;
    let code = Code::new("", text, None);
    let mut divisor = tokens::input(&code);
    sum(&mut divisor).ok()?;
    start(&mut divisor);
    let after = rest(&divisor);
    let is_whole = after.is_empty() || after.starts_with([';', ')', '}', '{', '<', '>']) || after.starts_with("==");
    let at = end(input) + rest(input).find("//")?;
    is_whole.then(|| (divisor.state.mentions.reads, at..at + 2))
}
