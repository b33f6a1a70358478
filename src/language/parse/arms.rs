//! Parses `match`, whose arms are statements or values.

use winnow::combinator::{alt, peek};

use super::expression::{Comparison, comparison, sum};
use super::modifiers::faces;
use super::tokens::{
    Input, Parsed, count_statement, end, expected, is_letter, keyword, mistake, require, rest, rest_of_line, start,
    symbol, take, typed,
};
use crate::dice::Faces;
use crate::language::syntax::{Form, Match, Pattern, Term};
use crate::program::Op;

const SHAPE: &str = "write each arm as `1..10 => …`, `11, 12 => …`, `>= 20 => …` or `else => …`";

/// Takes the word `match`, unless it is being used as a name.
pub fn opens_match(input: &mut Input) -> bool {
    start(input);
    let line = rest_of_line(input);
    let value = line.get(..5).filter(|word| word.eq_ignore_ascii_case("match")).map(|_| line[5..].trim_start());
    let word = value.and_then(|value| value.split(|letter| !is_letter(letter)).next()).unwrap_or_default();
    // Only a `match` has arms, which tells `match -x { 1 => …` from a subtraction.
    let has_arms = || line.contains("=>") || line.trim_end().ends_with('{') && !line.contains(['<', '>', '=']);
    let is_signed = |value: &str| value.starts_with('-') && !value.starts_with("-=") && has_arms();
    let has_value = value.is_some_and(|value| value.starts_with('(') || is_signed(value))
        || !["", "and", "or", "given", "times"].contains(&word);
    has_value && keyword(input, "match")
}

/// Whether the next line is an arm, so that a sign or a comparison at its start doesn't carry on this one.
pub fn starts_arm(input: &Input) -> bool {
    let line = rest_of_line(input);
    if !line.is_empty() && !line.starts_with('#') && !line.starts_with("//") {
        return false;
    }
    let next =
        rest(input).lines().skip(1).take(20).map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    next.is_some_and(|line| line.split('{').next().is_some_and(|head| head.contains("=>")))
}

/// All that follows `match`.
pub fn arms<T>(input: &mut Input, body: fn(&mut Input) -> Parsed<T>) -> Parsed<Match<T>> {
    let mut choice = Match { value: sum(input)?, arms: Vec::new(), otherwise: None };
    require(input, "{")?;
    let (terms, mut closed) = (input.state.terms, Vec::new());
    while !symbol(input, "}") {
        let at = start(input);
        count_statement(input, at)?;
        input.state.terms = terms;
        if choice.otherwise.is_some() {
            return expected(input, "`}`", "`else` is the last arm");
        }
        let mut patterns = Vec::new();
        if !keyword(input, "else") && !symbol(input, "_") {
            while patterns.is_empty() || take(input, alt((",", "|"))).is_some() || keyword(input, "or") {
                patterns.push(pattern(input, &mut closed)?);
            }
        }
        if !symbol(input, "=>") {
            return expected(input, "`=>`", SHAPE);
        }
        match body(input)? {
            body if patterns.is_empty() => choice.otherwise = Some(body),
            body => choice.arms.push((patterns, body)),
        }
        take(input, alt((",", ";")));
    }
    Ok(choice)
}

/// `closed` holds the ranges so far that have both ends written out.
fn pattern(input: &mut Input, closed: &mut Vec<(i32, i32)>) -> Parsed<Pattern> {
    let at = start(input);
    let bound = |input: &mut Input| match sum(input)? {
        term if term.rolls() => mistake(term.span, "dice can't be used here", "roll them into a variable first"),
        Term { form: Form::Binary(Op::Sub, pair), span }
            if pair.iter().all(|side| side.literal().is_some() && !side.span.is_empty()) =>
        {
            let [low, high] = pair.each_ref().map(|side| typed(input, &side.span));
            mistake(span, "this would subtract", format!("write the range as `{low}..{high}`"))
        }
        term => Ok(term),
    };
    if let Some(how) = comparison(input).or_else(|| symbol(input, "..").then_some(Comparison::AtMost)) {
        return faces(how, bound(input)?, at..end(input)).map(Pattern::Within);
    }
    let low = bound(input)?;
    let high = match take(input, alt(("..=", ".."))) {
        _ if matches!(low.form, Form::Word(_)) => return Ok(Pattern::Word(low)),
        Some(_) if take(input, peek(alt(("=>", ",")))).is_some() => {
            return faces(Comparison::AtLeast, low, at..end(input)).map(Pattern::Within);
        }
        Some(_) => bound(input)?,
        None => low.clone(),
    };
    if let Some((from, to)) = low.literal().zip(high.literal()) {
        if from > to {
            return mistake(
                at..end(input),
                "nothing lies in this range",
                "put the lower end first; on a d100, 00 is `100`",
            );
        } else if let Some((first, _)) = closed.iter().find(|&&(low, high)| low <= to && from <= high) {
            let message = format!("{} is in an earlier arm too", from.max(*first));
            return mistake(at..end(input), message, "a range includes both its ends; give each number one arm");
        }
        closed.push((from, to));
    }
    Ok(Pattern::Within(Faces { low, high }))
}
