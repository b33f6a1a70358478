//! Parses statements. They need nothing between them, though a `;` may stand there.

use std::sync::Arc;

use winnow::ascii::Caseless;
use winnow::combinator::{alt, not, opt, peek, terminated};
use winnow::stream::Stream;

use super::arms::{arms, opens_match};
use super::calls::{BUILT_IN, rolls};
use super::expression::{additive, condition, expression};
use super::hints;
use super::product::multiplicative;
use super::tokens::{
    Input, LEVEL, Parsed, at_end, count_statement, deeper, end, expected, keyword, mistake, name, parse_all, quoted,
    require, rest, rest_of_line, start, symbol, take, typed,
};
use crate::language::Code;
use crate::language::syntax::{Form, Function, Name, Repetition, Script, Statement, Term, targets};
use crate::limits;
use crate::problem::Result;
use crate::program::Op;
use crate::terms::START;
use crate::words::nearest;

const STATEMENTS: &str = "start with `name = …`, `if`, `match`, `repeat`, `while` or `end`";

impl Script {
    pub fn parse(code: Code) -> Result<Self> {
        let (statements, state) = parse_all(&code, statements)?;
        let in_functions = state.functions.iter().flat_map(|function| targets(&function.body, &function.parameters));
        Ok(Self {
            code,
            targets: targets(&statements, &[]).into_iter().chain(in_functions).collect(),
            statements: statements.into(),
            functions: state.functions.into(),
            mentions: state.mentions.into(),
            size: state.statements,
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
        statements.extend(statement(input)?);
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

fn test(input: &mut Input) -> Parsed<Term> {
    input.state.terms = 0;
    condition(input)
}

fn assigning(input: &mut Input) -> Option<Option<Op>> {
    take(input, terminated(opt(alt((additive, multiplicative))), ("=", not(alt(("=", ">"))))))
}

/// Whether a name comes next that is about to be set. Any word but a keyword can be such a name.
fn is_assignment(input: &mut Input) -> bool {
    let before = input.checkpoint();
    let is_set = name(input).is_some() && (!symbol(input, ",") || name(input).is_some()) && assigning(input).is_some();
    input.reset(&before);
    is_set
}

/// None for a `def`, which is kept apart.
fn statement(input: &mut Input) -> Parsed<Option<Statement>> {
    let at = start(input);
    count_statement(input, at)?;
    input.state.terms = 0;
    Ok(Some(if is_assignment(input) {
        assignment(input)?
    } else if keyword(input, "if") {
        branch(input)?
    } else if opens_match(input) {
        let arm = |input: &mut Input| {
            if take(input, peek("{")).is_some() { block(input) } else { statement(input).map(Vec::from_iter) }
        };
        Statement::Match(deeper(input, LEVEL, |input| arms(input, arm))?)
    } else if keyword(input, "repeat") {
        repeat(input, at)?
    } else if keyword(input, "while") {
        let span = at..end(input);
        Statement::Repeat(Repetition::While(test(input)?), block(input)?, span)
    } else if keyword(input, "end") {
        let outcome = required_name(input, "an outcome", "name the ending: `end success`, `end ruined`")?;
        let kind = keyword(input, "as")
            .then(|| required_name(input, "a kind", "use `success`, `flawed`, `failure` or `disaster`"));
        Statement::End(outcome, kind.transpose()?)
    } else if keyword(input, "carry_on") {
        Statement::CarryOn(at..end(input))
    } else if keyword(input, "break") {
        Statement::Break(at..end(input))
    } else if keyword(input, "refuse") {
        let Some(reason) = quoted(input) else {
            return expected(input, "a reason", "give it in quotes: `refuse \"a wand holds 9 charges at most\"`");
        };
        Statement::Refuse(reason.to_owned(), at..end(input))
    } else if keyword(input, "step") {
        step(input)?
    } else if keyword(input, "def") {
        return function(input).map(|()| None);
    } else if input.state.is_in_function && keyword(input, "return") {
        Statement::Return(whole_value(input)?)
    } else {
        bare_value(input)?
    }))
}

fn required_name(input: &mut Input, what: &str, remedy: &str) -> Parsed<Name> {
    name(input).map_or_else(|| expected(input, what, remedy), Ok)
}

fn branch(input: &mut Input) -> Parsed<Statement> {
    let (condition, yes) = (test(input)?, block(input)?);
    // `else =>` is the next arm of a `match`.
    let before = input.checkpoint();
    let no = match keyword(input, "else") {
        true if symbol(input, "=>") => {
            input.reset(&before);
            Vec::new()
        }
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
    let until = keyword(input, "until").then(|| test(input)).transpose()?;
    let repetition = match (times, until) {
        (Some(times), until) => Repetition::Times(times, until),
        (None, until) => Repetition::Until(until.unwrap_or_else(|| Term::number(0, &span))),
    };
    Ok(Statement::Repeat(repetition, body, span))
}

fn step(input: &mut Input) -> Parsed<Statement> {
    let name = required_name(input, "a name", "name the step: `step check { … }`")?;
    input.state.steps += 1;
    if input.state.is_in_function {
        return mistake(name.span, "a function can't hold a step", "call the function from the step");
    } else if name.text == START.name {
        return mistake(name.span, "every attempt has a step `start` already", "give this one another name");
    } else if input.state.steps > limits::STEPS {
        return mistake(name.span, format!("this is past the limit of {} steps", limits::STEPS), "use fewer");
    }
    Ok(Statement::Step(name, quoted(input).unwrap_or_default().to_owned(), block(input)?))
}

fn function(input: &mut Input) -> Parsed<()> {
    const SHAPE: &str = "write it as `def degree(total, dc) { … }`";
    let own = required_name(input, "a name", SHAPE)?;
    if input.state.is_in_function {
        return mistake(own.span, "a function can't hold another", "define it outside");
    } else if BUILT_IN.contains(&own.text.as_str()) || own.text == "d" {
        return mistake(own.span, format!("`{}` is built in", own.text), "give this one another name");
    }
    require(input, "(")?;
    let mut parameters = Vec::new();
    while take(input, peek(")")).is_none() && (parameters.is_empty() || symbol(input, ",")) {
        match required_name(input, "a parameter", SHAPE)? {
            twice if parameters.contains(&twice.text) => {
                return mistake(twice.span, "two parameters have this name", "rename one");
            }
            parameter => parameters.push(parameter.text),
        }
    }
    require(input, ")")?;
    let outside = input.state.mentions.reads.len();
    input.state.is_in_function = true;
    let body = block(input)?;
    input.state.is_in_function = false;
    input.state.mentions.reads.extract_if(outside.., |read| parameters.contains(read)).for_each(drop);
    input.state.functions.push(Arc::new(Function { code: input.state.code.clone(), name: own, parameters, body }));
    Ok(())
}

/// A value that stands alone. In brackets, a comparison of several dice is plainly of their sum.
fn whole_value(input: &mut Input) -> Parsed<Term> {
    let term = value(input)?;
    Ok(match term.form {
        Form::DiceCompared(inner, _) if inner.span != term.span => *inner,
        _ => term,
    })
}

/// A call, or in a function any value.
fn bare_value(input: &mut Input) -> Parsed<Statement> {
    let before = input.checkpoint();
    let word = name(input);
    let is_call = word.is_some() && rest(input).starts_with('(');
    input.reset(&before);
    if is_call || input.state.is_in_function {
        return match whole_value(input)? {
            term if input.state.is_in_function || matches!(term.form, Form::Call(..)) => Ok(Statement::Value(term)),
            term => mistake(
                term.span.clone(),
                "this value goes nowhere",
                format!("name it: `x = {}`", typed(input, &term.span)),
            ),
        };
    }
    let Some(Name { text, span }) = word else {
        let is_value = rest(input).starts_with(|first: char| first.is_ascii_digit());
        return expected(
            input,
            "a statement",
            &if is_value { format!("name the result: `x = {}`", rest_of_line(input)) } else { STATEMENTS.into() },
        );
    };
    let keywords = ["if", "repeat", "while", "until", "end", "else", "carry_on", "match", "break", "step", "refuse"];
    let near = nearest(&text, keywords).map(|keyword| format!("did you mean `{keyword}`?"));
    let remedy = hints::for_word(&text).map(str::to_owned).or(near).unwrap_or(STATEMENTS.into());
    mistake(span, format!("expected `=` or `+=` after `{text}`"), remedy)
}

fn assignment(input: &mut Input) -> Parsed<Statement> {
    const PAIR: &str = "two names read one roll: `hits, ones = count(10d6 >= 5)`";
    let target = required_name(input, "a statement", STATEMENTS)?;
    if symbol(input, ",") {
        let second = required_name(input, "a name", PAIR)?;
        require(input, "=")?;
        return match value(input)? {
            Term { form: Form::Dice(roll), .. } => Ok(Statement::Read([target, second], roll)),
            other => mistake(other.span, "this is not a single roll", PAIR),
        };
    }
    let op = assigning(input).flatten();
    if let (None, Some(sign @ ("+ " | "- "))) = (op, rest(input).get(..2)) {
        let (sign, at) = (sign.trim(), end(input));
        return mistake(
            at - 1..at + 1,
            "this could change the variable, or set it",
            format!("write `{sign}=`, or `= {sign}…`"),
        );
    }
    let before = input.checkpoint();
    if op.is_none() && take(input, Caseless("pool")).is_some() && symbol(input, "(") {
        let rolls = rolls(input)?;
        return require(input, ")").map(|()| Statement::Pool(target, rolls));
    }
    input.reset(&before);
    Ok(Statement::Assign(target, op, whole_value(input)?))
}
