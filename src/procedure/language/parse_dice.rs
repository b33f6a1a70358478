//! Parses dice notation: `3d6`, `d6!`, `4d6kh3`, `2d6ro<=2`, `(skill)d6` and `count(8d10 >= 7, double 10)`.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, not, peek};
use winnow::token::one_of;

use super::parse_expression::{Comparison, comparison, sum, tight_number};
use super::syntax::{Span, Term};
use super::tokens::{
    Input, Parsed, adjoining, count_statement, end, expected, is_letter, keyword, mistake, start, symbol,
};
use crate::dice::{Dice, Faces, Hits, Keep, Reroll};
use crate::procedure::Op;

const MODIFIERS: &str = "after the sides come `!`, `kh3`, `kl1`, `dl1`, `dh1`, `r1` or `ro1`, each once";

/// Dice whose count, if they have one, has just been read. Consumes nothing if no dice follow.
pub fn dice(input: &mut Input, count: Option<&Term>) -> Parsed<Option<Dice<Term>>> {
    let at = end(input);
    // A name such as `d20_bonus` is not dice.
    let sides_follow = peek(alt(("(".void(), (digit1, not("_")).void())));
    if adjoining(input, (Caseless("d"), sides_follow)).is_none() {
        return match count.and_then(|_| adjoining(input, peek(one_of(is_letter)))) {
            Some(_) => expected(input, "an operator", "write `2 * x` to multiply, and `2d6` or `(n)d(sides)` for dice"),
            None => Ok(None),
        };
    }
    count_statement(input, at)?;
    let count = count.cloned().unwrap_or_else(|| Term::number(1, &(at..at)));
    let sides = number(input)?;
    let mut dice = Dice { count, sides, explodes: false, reroll: None, hits: None, keep: None };
    loop {
        let at = end(input);
        // In `d6!=3` the mark belongs to the comparison.
        let explodes = ("!", not(("=", not("="))));
        let keeps = alt((Caseless("kl").value(false), Caseless("kh").value(true), Caseless("k").value(true)));
        let drops = alt((Caseless("dl").value(true), Caseless("dh").value(false)));
        let rerolls = alt((Caseless("ro").value(true), Caseless("r").value(false)));
        let repeated = if adjoining(input, explodes).is_some() {
            std::mem::replace(&mut dice.explodes, true)
        } else if let Some(highest) = adjoining(input, keeps) {
            let count = tight_number(input)?.unwrap_or_else(|| Term::number(1, &(at..at)));
            dice.keep.replace(Keep { count, highest }).is_some()
        } else if let Some(highest) = adjoining(input, drops) {
            let dropped = tight_number(input)?.unwrap_or_else(|| Term::number(1, &(at..at)));
            dice.keep.replace(Keep { count: Term::binary(Op::Sub, simple(&dice.count)?, dropped), highest }).is_some()
        } else if let Some(once) = adjoining(input, rerolls) {
            let how = comparison(input).unwrap_or(Comparison::Equal);
            let faces = faces(how, number(input)?, at..end(input))?;
            dice.reroll.replace(Reroll { faces, once }).is_some()
        } else if adjoining(input, peek(one_of(is_letter))).is_some() {
            return expected(input, "the end of the dice", MODIFIERS);
        } else {
            return Ok(Some(dice));
        };
        if repeated {
            return mistake(at..end(input), "these dice already have such a modifier", MODIFIERS);
        }
    }
}

/// The inside of `count(…)`.
pub fn count(input: &mut Input) -> Parsed<Dice<Term>> {
    const SHAPE: &str = "write it as `count(10d6 >= 5)` or `count((pool)d10 >= 7, double 10)`";
    let at = start(input);
    let number = tight_number(input)?;
    let Some(dice) = dice(input, number.as_ref())? else { return expected(input, "dice", SHAPE) };
    let Some(how) = comparison(input) else { return expected(input, "a comparison", SHAPE) };
    let faces = faces(how, sum(input)?, at..end(input))?;
    let double_from = match symbol(input, ",") {
        true if keyword(input, "double") => sum(input)?,
        true => return expected(input, "`double`", SHAPE),
        false => Term::number(i32::MAX, &(at..at)),
    };
    Ok(Dice { hits: Some(Hits { faces, double_from }), ..dice })
}

fn number(input: &mut Input) -> Parsed<Term> {
    match tight_number(input)? {
        Some(term) => Ok(term),
        None => expected(input, "a number", "put anything but digits in brackets: `(skill)d(sides)`"),
    }
}

/// A copy of a term that is needed twice, and so must not roll dice of its own.
fn simple(term: &Term) -> Parsed<Term> {
    if term.rolls() {
        return mistake(term.span.clone(), "dice can't be used here", "roll them into a variable first");
    }
    Ok(term.clone())
}

fn faces(how: Comparison, face: Term, span: Span) -> Parsed<Faces<Term>> {
    let number = |value| Term::number(value, &span);
    let (low, high) = match how {
        Comparison::AtLeast => (face, number(i32::MAX)),
        Comparison::Above => (Term::binary(Op::Add, face, number(1)), number(i32::MAX)),
        Comparison::AtMost => (number(1), face),
        Comparison::Below => (number(1), Term::binary(Op::Sub, face, number(1))),
        Comparison::Equal => (simple(&face)?, face),
        Comparison::Unequal => return mistake(span, "faces can't be picked with `!=`", "use `==`, `>=` or `<=`"),
    };
    Ok(Faces { low, high })
}
