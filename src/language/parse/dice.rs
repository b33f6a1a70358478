//! Parses dice notation: `3d6`, `4dF`, `d{0, 1, 1}`, `(skill)d6`, their modifiers, and groups such as `{d8, d6}kh1`.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, delimited, not, peek};
use winnow::token::{one_of, take_till};

use super::expression::{expression, signed, tight_number};
use super::modifiers::{modifiers, number};
use super::tokens::{
    Input, Parsed, adjoining, count_statement, end, expected, is_letter, mistake, require, rest, rest_of_line, start,
    symbol, take, typed,
};
use crate::dice::{Dice, DiceError, Keep, Modifier};
use crate::language::syntax::{Form, Group, Roll, Span, Term};
use crate::limits;

fn fudge(count: Term) -> Dice<Term> {
    Dice { faces: Some([-1, 0, 1].into()), ..Dice::plain(count.clone(), Term::number(3, &count.span)) }
}

/// `dF` with no count before it.
pub fn one_fudge_die(span: Span) -> Roll {
    Roll { dice: fudge(Term::number(1, &span)), label: None, if_ranked: None, span }
}

/// Dice whose count, if they have one, has just been read. Consumes nothing if no dice follow.
pub fn roll(input: &mut Input, count: Option<&Term>) -> Parsed<Option<Roll>> {
    let at = end(input);
    let Some(mut dice) = plain_dice(input, count)? else {
        return match count.and_then(|_| adjoining(input, peek(one_of(is_letter)))) {
            Some(_) => expected(input, "an operator", "write `2 * x` to multiply, and `2d6` or `(n)d(sides)` for dice"),
            None => Ok(None),
        };
    };
    count_statement(input, at)?;
    let first = count.map_or(at, |count| count.span.start);
    let if_ranked = modifiers(input, &mut dice, first)?;
    let span = first..end(input);
    let is_labelled = rest_of_line(input).starts_with('[');
    let label = is_labelled.then(|| take(input, delimited('[', take_till(1.., [']', '\n']), ']'))).flatten();
    Ok(Some(Roll { dice, label: label.map(|label: &str| label.trim().to_owned()), if_ranked, span }))
}

fn plain_dice(input: &mut Input, given: Option<&Term>) -> Parsed<Option<Dice<Term>>> {
    let at = end(input);
    let (count, has_count) = (given.cloned().unwrap_or_else(|| Term::number(1, &(at..at))), given.is_some());
    // With no count before it, `d` may be a name or the start of one: `d20_bonus`, `d%3`, `df`, `if x > d{ … }`.
    let Some(after) = rest(input).strip_prefix(['d', 'D']) else { return Ok(None) };
    let is_list = |text: &str| {
        let mut list = text
            .chars()
            .take_while(|&letter| letter.is_ascii_digit() || letter.is_whitespace() || ",.:+-−".contains(letter));
        list.any(|letter| ",.:".contains(letter))
    };
    if after.strip_prefix('%').is_some_and(|rest| has_count || !rest.starts_with(|next| is_letter(next) || next == '('))
    {
        adjoining(input, Caseless("d%"));
        return Ok(Some(Dice::plain(count, Term::number(100, &(at..end(input))))));
    }
    if has_count && adjoining(input, Caseless("df")).is_some() {
        if adjoining(input, (".1", not(digit1))).is_some() {
            return Ok(Some(Dice {
                faces: Some([-1, 0, 0, 0, 0, 1].into()),
                ..Dice::plain(count, Term::number(6, &(at..at)))
            }));
        }
        adjoining(input, (".2", not(digit1)));
        return Ok(Some(fudge(count)));
    }
    if after.strip_prefix('{').is_some_and(|list| has_count || is_list(list)) {
        adjoining(input, Caseless("d{"));
        let faces = own_faces(input)?;
        let sides = Term::number(faces.len() as i32, &(at..end(input)));
        return Ok(Some(Dice { faces: Some(faces.into()), ..Dice::plain(count, sides) }));
    }
    if adjoining(input, (Caseless("d"), peek(alt(("(".void(), (digit1, not("_")).void()))))).is_none() {
        return Ok(None);
    }
    let sides = number(input)?;
    let digits = match &*typed(input, &(at + 1..end(input))) {
        "66" => "10 * d6 + d6",
        "666" => "100 * d6 + 10 * d6 + d6",
        "00" => return mistake(at..end(input), "this die has no sides", "a percentile die is `d100` or `d%`"),
        _ => return Ok(Some(Dice::plain(count, sides))),
    };
    let remedy = format!("write `({digits})` for the digits, or `d({})` for so many sides", typed(input, &sides.span));
    mistake(at..end(input), "this could be six-sided dice read as digits, or one die", remedy)
}

/// The rest of `d{0, 0, 1..3}`, in rising order.
fn own_faces(input: &mut Input) -> Parsed<Vec<i32>> {
    const SHAPE: &str = "list whole numbers, each as often as the die has it: `d{0, 0, 1, 2}`";
    let face = |input: &mut Input| {
        input.state.terms = input.state.terms.saturating_sub(1);
        let term = signed(input)?;
        match term.literal() {
            Some(face) if face.abs() <= limits::FACE => Ok(face),
            Some(face) => mistake(term.span, DiceError::Face(face).to_string(), "use larger units"),
            None => mistake(term.span, "a face is a whole number", SHAPE),
        }
    };
    let (opened, mut faces) = (end(input), Vec::new());
    loop {
        let (at, low) = (start(input), face(input)?);
        let high = if symbol(input, "..") { face(input)? } else { low };
        let times = if symbol(input, ":") { face(input)? } else { 1 };
        let sides = faces.len() as i64 + (i64::from(high - low) + 1) * i64::from(times);
        if high < low || times < 1 {
            return mistake(at..end(input), "there is no face here", SHAPE);
        } else if sides > limits::SIDES.into() {
            return mistake(
                at..end(input),
                DiceError::Sides(sides.min(i32::MAX.into()) as i32).to_string(),
                "list fewer faces",
            );
        }
        faces.extend((0..times).flat_map(|_| low..=high));
        if !symbol(input, ",") {
            break;
        }
    }
    let list = typed(input, &(opened..end(input)));
    if list.contains(", ") || list.contains(",000") {
        super::calls::refuse_thousands(input, opened..end(input))?;
    }
    faces.sort_unstable();
    require(input, "}").map(|()| faces)
}

/// Dice, where nothing else will do.
pub fn only_roll(input: &mut Input) -> Parsed<Option<Roll>> {
    start(input);
    let count = tight_number(input)?;
    match (roll(input, count.as_ref())?, count) {
        (None, Some(_)) => expected(input, "dice", "write dice such as `4d6` or `(skill)d6`"),
        (roll, _) => Ok(roll),
    }
}

/// The rest of `{d8, d6}kh1`.
pub fn group(input: &mut Input) -> Parsed<Group> {
    let at = end(input) - 1;
    let mut members = vec![expression(input)?];
    while symbol(input, ",") {
        members.push(expression(input)?);
    }
    require(input, "}")?;
    if members.len() > limits::GROUP {
        return mistake(at..end(input), format!("this is past the limit of {} in a group", limits::GROUP), "use fewer");
    }
    let (closed, size) = (end(input), Term::number(members.len() as i32, &(at..at)));
    let mut dice = Dice::plain(size.clone(), size);
    // What follows a value in braces, as in `{ 1 }else`, is no modifier.
    if !rest(input).starts_with("else") {
        modifiers(input, &mut dice, at)?;
    }
    let keep = |modifier: &Modifier<Term>| match modifier {
        Modifier::Keep(Keep { count, highest, drops }) => {
            Some(Keep { count: count.literal()?, highest: *highest, drops: *drops })
        }
        _ => None,
    };
    let Some(keeps) = dice.modifiers.iter().map(keep).collect::<Option<Vec<Keep>>>() else {
        let remedy = "put the others on its dice: `{d8!, d6!}kh1`";
        return mistake(
            closed..end(input),
            "a group can only keep or drop a number that is written out, or count",
            remedy,
        );
    };
    let is_several = |member: &Term| {
        member.rolls() && !matches!(&member.form, Form::Dice(roll) if roll.dice.count.literal() == Some(1))
    };
    let is_all = |keep: &Keep| keep.count as usize >= members.len();
    if members.iter().any(is_several) && (keeps.iter().any(is_all) || members.len() == 1 && dice.hits.is_some()) {
        let remedy = "to choose among single dice, list each: `{d6, d6, d8}kh2`";
        return mistake(
            at..end(input),
            "each member of a group counts as one total, so there is nothing to choose among",
            remedy,
        );
    }
    Ok(Group { members, keeps, hits: dice.hits })
}
