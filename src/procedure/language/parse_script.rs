//! Parses statements. They need nothing between them, though a `;` may stand there.

use winnow::combinator::{alt, not, opt, peek, terminated};

use super::Code;
use super::parse_expression::{additive, expression, multiplicative};
use super::syntax::{Form, Name, Repetition, Script, Statement, Term};
use super::tokens::{
    Input, LEVEL, Parsed, at_end, count_statement, deeper, end, expected, keyword, mistake, name, parse_all, require,
    start, symbol, take,
};
use crate::problem::Result;
use crate::procedure::Op;
use crate::words::nearest;

impl Script {
    pub fn parse(code: Code) -> Result<Self> {
        let (statements, counts) = parse_all(&code, statements)?;
        Ok(Self {
            code,
            statements: statements.into(),
            reads: counts.reads.into(),
            words: counts.words.into(),
            size: counts.statements,
        })
    }
}

fn statements(input: &mut Input) -> Parsed<Vec<Statement>> {
    let mut statements = Vec::new();
    loop {
        while symbol(input, ";") {}
        if at_end(input) || take(input, peek("}")).is_some() {
            return Ok(statements);
        }
        statements.push(statement(input)?);
    }
}

fn block(input: &mut Input) -> Parsed<Vec<Statement>> {
    require(input, "{")?;
    let opened = end(input);
    let body = deeper(input, LEVEL, statements)?;
    if symbol(input, "}") { Ok(body) } else { mistake(opened - 1..opened, "this `{` is never closed", "add a `}`") }
}

fn value(input: &mut Input) -> Parsed<Term> {
    input.state.terms = 0;
    expression(input)
}

fn statement(input: &mut Input) -> Parsed<Statement> {
    let at = start(input);
    count_statement(input, at)?;
    if keyword(input, "if") {
        branch(input)
    } else if keyword(input, "repeat") {
        repeat(input, at)
    } else if keyword(input, "while") {
        let span = at..end(input);
        Ok(Statement::Repeat(Repetition::While(value(input)?), block(input)?, span))
    } else if keyword(input, "end") {
        let outcome = required_name(input, "an outcome", "name the ending: `end success`, `end ruined`")?;
        let kind =
            keyword(input, "as").then(|| required_name(input, "a kind", "use `flawed`, `failure` or `disaster`"));
        Ok(Statement::End(outcome, kind.transpose()?))
    } else if keyword(input, "carry_on") {
        Ok(Statement::CarryOn(at..end(input)))
    } else {
        assignment(input)
    }
}

fn required_name(input: &mut Input, what: &str, remedy: &str) -> Parsed<Name> {
    name(input).map_or_else(|| expected(input, what, remedy), Ok)
}

fn branch(input: &mut Input) -> Parsed<Statement> {
    let (condition, yes) = (value(input)?, block(input)?);
    let no = match keyword(input, "else") {
        true if keyword(input, "if") => vec![deeper(input, 1, branch)?],
        true => block(input)?,
        false => Vec::new(),
    };
    Ok(Statement::If(condition, yes, no))
}

fn repeat(input: &mut Input, at: usize) -> Parsed<Statement> {
    let span = at..end(input);
    let times = take(input, peek("{")).is_none().then(|| value(input)).transpose()?;
    if times.is_some() {
        keyword(input, "times");
    }
    let body = block(input)?;
    let until = keyword(input, "until").then(|| value(input)).transpose()?;
    let repetition = match (times, until) {
        (Some(times), until) => Repetition::Times(times, until),
        (None, until) => Repetition::Until(until.unwrap_or_else(|| Term::number(0, &span))),
    };
    Ok(Statement::Repeat(repetition, body, span))
}

fn assignment(input: &mut Input) -> Parsed<Statement> {
    const STATEMENTS: &str = "start with `name = …`, `if`, `repeat`, `while` or `end`";
    let target = required_name(input, "a statement", STATEMENTS)?;
    if symbol(input, ",") {
        const SHAPE: &str = "two names read one roll: `hits, ones = count(10d6 >= 5)`";
        let second = required_name(input, "a name", SHAPE)?;
        require(input, "=")?;
        return match value(input)? {
            Term { form: Form::Dice(dice), span } => Ok(Statement::Read([target, second], dice, span)),
            other => mistake(other.span, "this is not a single roll", SHAPE),
        };
    }
    match take(input, terminated(opt(alt((additive, multiplicative))), ("=", not("=")))) {
        Some(op) => Ok(Statement::Assign(target, op, unmistakable(value(input)?)?)),
        None => {
            let remedy = match nearest(&target.text, ["if", "repeat", "while", "until", "end", "else", "carry_on"]) {
                _ if target.text.strip_prefix('d').is_some_and(|sides| sides.parse::<u32>().is_ok()) => {
                    "a number of dice that is worked out goes in brackets, with no space after: `(skill)d6`".to_owned()
                }
                Some(keyword) => format!("did you mean `{keyword}`?"),
                None => STATEMENTS.to_owned(),
            };
            mistake(target.span, format!("expected `=` or `+=` after `{}`", target.text), remedy)
        }
    }
}

/// Refuses `hits = 8d10 >= 7`, which counts successes on virtual tabletops and here would compare the sum. In
/// brackets it is plainly a condition.
fn unmistakable(value: Term) -> Parsed<Term> {
    if let Form::Binary(Op::AtMost | Op::Less | Op::Equal, pair) = &value.form
        && let (Form::Dice(dice), Form::Number(face)) | (Form::Number(face), Form::Dice(dice)) =
            (&pair[0].form, &pair[1].form)
        && pair.iter().any(|side| side.span.end == value.span.end)
        && dice.hits.is_none()
        && dice.keep.is_none()
        && !matches!(dice.count.form, Form::Number(1))
        && matches!(dice.sides.form, Form::Number(sides) if (1..=sides).contains(face))
    {
        let remedy = "count dice with `count(8d10 >= 7)`, or test the sum in brackets: `(2d6 >= 5)`";
        return mistake(value.span, "this could count the dice that pass, or compare their sum", remedy);
    }
    Ok(value)
}
