//! Parses what follows a name and a bracket: the built-in functions, users' own, and tables' cells.

use winnow::combinator::{alt, peek};

use super::dice::{group, one_fudge_die, only_roll};
use super::expression::{Comparison, comparison, expression, sum};
use super::modifiers::faces;
use super::tokens::{
    Input, Parsed, Wanted, adjoining, end, expected, is_letter, keyword, mistake, name, require, rest, start, symbol,
    take, typed, wanting,
};
use crate::dice::Hits;
use crate::language::syntax::{Cell, Form, Name, Read, Roll, Rounding, Source, Span, Term};
use crate::program::Op;

pub const BUILT_IN: [&str; 11] =
    ["min", "max", "abs", "count", "sum", "highest", "lowest", "pool", "floor", "ceil", "round"];

/// The rest of `function(…)`.
pub fn call(input: &mut Input, function: Name) -> Parsed<Form> {
    let form = match function.text.as_str() {
        "count" => count(input)?,
        "sum" => total(input)?,
        "highest" => Form::Read(Box::new(source(input)?), Box::new(Read::Highest)),
        "lowest" => Form::Read(Box::new(source(input)?), Box::new(Read::Lowest)),
        "abs" => Form::Abs(Box::new(expression(input)?)),
        "min" | "max" => extreme(input, &function)?,
        "floor" => rounded(input, Rounding::Down, &function)?,
        "ceil" => rounded(input, Rounding::Up, &function)?,
        "round" => rounded(input, Rounding::Nearest, &function)?,
        "pool" => {
            return mistake(
                function.span,
                "a kept roll needs a name",
                "write `roll = pool(4d6)`, and then read `roll`",
            );
        }
        _ => Form::Call(function, arguments(input)?),
    };
    require(input, ")").map(|()| form)
}

fn arguments(input: &mut Input) -> Parsed<Vec<Term>> {
    let mut arguments = Vec::new();
    while take(input, peek(")")).is_none() && (arguments.is_empty() || symbol(input, ",")) {
        arguments.push(expression(input)?);
    }
    Ok(arguments)
}

/// Refuses `1,500` in a list, where it could be one number or two.
pub fn refuse_thousands(input: &Input, list: Span) -> Parsed<()> {
    let text = typed(input, &list);
    let mut depth = 0;
    for (at, mark) in text.match_indices([',', '(', ')', '{', '}']) {
        depth += i32::from("({".contains(mark)) - i32::from(")}".contains(mark));
        let before = text[..at].rsplit(|letter| !is_letter(letter)).next().unwrap_or_default();
        let after = text[at + 1..].split(|letter| !is_letter(letter)).next().unwrap_or_default();
        let is_digits = |word: &str| word.bytes().all(|letter| letter.is_ascii_digit());
        let is_thousands = (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3;
        if mark == "," && depth == 0 && is_thousands && is_digits(before) && is_digits(after) {
            let span = list.start + at - before.len()..list.start + at + 4;
            return mistake(
                span,
                "this could be one number or two",
                format!("write `{before}{after}`, or `{before}, {after}`"),
            );
        }
    }
    Ok(())
}

fn extreme(input: &mut Input, function: &Name) -> Parsed<Form> {
    let (op, of_dice) = if function.text == "min" { (Op::Min, "lowest") } else { (Op::Max, "highest") };
    let (opened, arguments) = (end(input), arguments(input)?);
    match arguments.len() {
        0 | 1 => expected(
            input,
            "`,`",
            &format!(
                "`{}` takes two or more values; for one roll's {of_dice} die, write `{of_dice}(4d6)`",
                function.text
            ),
        )?,
        2 => {}
        _ => refuse_thousands(input, opened..end(input))?,
    }
    Ok(arguments.into_iter().reduce(|a, b| Term::binary(op, a, b)).map_or(Form::Number(0), |term| term.form))
}

/// The inside of `floor`, `ceil` or `round`. Outside a mean, that may divide only once.
fn rounded(input: &mut Input, rounding: Rounding, function: &Name) -> Parsed<Form> {
    let term = expression(input)?;
    if !input.state.is_in_mean && term.divides_early() {
        let remedy = format!("make it one division: `{}((a + b) / 2)`", function.text);
        return mistake(term.span, "each division here would round down before the whole is rounded", remedy);
    }
    Ok(Form::Rounded { how: rounding, inner: Box::new(term), is_real: input.state.is_in_mean })
}

/// `4d6`, `2d6, d8`, `2d6 + d8` or `{d8, d6}`.
pub fn rolls(input: &mut Input) -> Parsed<Vec<Roll>> {
    let (is_braced, mut rolls) = (symbol(input, "{"), Vec::new());
    while rolls.is_empty() || take(input, alt((",", "+"))).is_some() {
        match only_roll(input)? {
            Some(roll) if roll.dice.hits.is_none() => rolls.push(roll),
            Some(roll) => return mistake(roll.span, "these dice have already been counted", "leave out the `cs`"),
            None => {
                let at = start(input);
                if !keyword(input, "df") {
                    return expected(
                        input,
                        "dice",
                        "write dice such as `4d6`, or `2d6, d8`; of numbers, take `min` or `max`",
                    );
                }
                rolls.push(one_fudge_die(at..end(input)));
            }
        }
    }
    if is_braced { require(input, "}").map(|()| rolls) } else { Ok(rolls) }
}

/// The name of a kept roll, if that is what comes next.
fn pool_name(input: &mut Input) -> Option<Name> {
    start(input);
    let word = rest(input).split(|letter| !is_letter(letter)).next().unwrap_or_default();
    let is_dice = word.strip_prefix(['d', 'D']).is_some_and(|sides| {
        sides.is_empty() || sides.starts_with(|first: char| first.is_ascii_digit()) && !sides.contains('_')
    });
    if is_dice { None } else { name(input) }
}

fn source(input: &mut Input) -> Parsed<Source> {
    pool_name(input).map_or_else(|| rolls(input).map(Source::Fresh), |name| Ok(Source::Pool(name)))
}

/// The inside of `sum(…)`.
fn total(input: &mut Input) -> Parsed<Form> {
    let term = expression(input)?;
    Ok(match term.form {
        Form::Name(text) => Form::Read(Box::new(Source::Pool(Name { text, span: term.span })), Box::new(Read::Sum)),
        form => form,
    })
}

/// The inside of `count(…)`.
fn count(input: &mut Input) -> Parsed<Form> {
    const SHAPE: &str = "write it as `count(10d6 >= 5)` or `count((pool)d10 >= 7, double 10)`";
    let at = start(input);
    let hits = |input: &mut Input| {
        let Some(how) = comparison(input) else { return expected(input, "a comparison", SHAPE) };
        let hitting = faces(how, sum(input)?, at..end(input))?;
        // Rolling under, better is lower.
        let better = if matches!(how, Comparison::AtMost | Comparison::Below) {
            Comparison::AtMost
        } else {
            Comparison::AtLeast
        };
        let doubled = match symbol(input, ",") {
            true if keyword(input, "double") => Some(faces(better, sum(input)?, at..end(input))?),
            true => return expected(input, "`double`", SHAPE),
            false => None,
        };
        Ok(Hits { faces: hitting, doubled })
    };
    if symbol(input, "{") {
        let mut group = group(input)?;
        group.hits = Some(hits(input)?);
        return Ok(Form::Group(Box::new(group)));
    }
    Ok(match (wanting(input, Wanted::Count, source)?, hits(input)?) {
        (Source::Fresh(mut rolls), hits) if rolls.len() == 1 => {
            rolls[0].dice.hits = Some(hits);
            Form::Dice(Box::new(rolls.remove(0)))
        }
        (source, hits) => Form::Read(Box::new(source), Box::new(Read::Count(hits))),
    })
}

/// The rest of `table[row].column`.
pub fn cell(input: &mut Input, table: Name) -> Parsed<Form> {
    input.state.mentions.tables.push(table.text.clone());
    let row = expression(input)?;
    require(input, "]")?;
    let has_column = !rest(input).starts_with("..") && adjoining(input, ".").is_some();
    let column = match has_column.then(|| name(input)) {
        Some(None) => return expected(input, "a column", "write `table[row].column`"),
        column => column.flatten(),
    };
    Ok(Form::Cell(Box::new(Cell { table, row, column })))
}
