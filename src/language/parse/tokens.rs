//! The parser's input, errors and smallest pieces. Every token skips the space and comments before it.

use std::sync::Arc;

use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, delimited, eof, not, opt, repeat};
use winnow::error::{ErrMode, ParserError};
use winnow::stream::{Location, Stream};
use winnow::token::{one_of, take_till, take_while};
use winnow::{LocatingSlice, Parser, Stateful};

use super::hints;
use crate::language::Code;
use crate::language::syntax::{Function, Mentions, Mistake, Name, Span};
use crate::limits;
use crate::problem::Result;
use crate::words::{canonical, grouped};

const KEYWORDS: [&str; 12] =
    ["if", "else", "repeat", "until", "while", "end", "as", "and", "or", "not", "given", "carry_on"];

/// A level of nesting costs this much depth, and a link in a chain of `else if` costs 1.
pub const LEVEL: usize = 4;

/// What the text being parsed is part of.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Wanted {
    #[default]
    Value,
    /// A condition that has no comparison yet.
    Condition,
    /// The dice of a `count`.
    Count,
}

/// What the parser has met so far, and where it is.
#[derive(Debug)]
pub struct State {
    pub code: Code,
    depth: usize,
    pub terms: usize,
    pub statements: usize,
    pub steps: usize,
    pub mentions: Mentions,
    pub functions: Vec<Arc<Function>>,
    pub wanted: Wanted,
    pub is_in_function: bool,
    /// Whether it is inside `mean( )`, where arithmetic is real.
    pub is_in_mean: bool,
}

pub type Input<'a> = Stateful<LocatingSlice<&'a str>, State>;
pub type Parsed<T> = winnow::ModalResult<T, Mistake>;

impl ParserError<Input<'_>> for Mistake {
    type Inner = Self;

    fn from_input(_: &Input) -> Self {
        Self::default()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

pub fn input(code: &Code) -> Input<'_> {
    let (mentions, functions, wanted) = Default::default();
    let state = State {
        code: code.clone(),
        depth: 0,
        terms: 0,
        statements: 0,
        steps: 0,
        mentions,
        functions,
        wanted,
        is_in_function: false,
        is_in_mean: false,
    };
    Input { input: LocatingSlice::new(code.text()), state }
}

/// The text that is still to be parsed.
pub fn rest<'a>(input: &Input<'a>) -> &'a str {
    &input.input
}

/// What is left of this line, from its next token on.
pub fn rest_of_line<'a>(input: &Input<'a>) -> &'a str {
    // Nothing that is looked ahead for is longer, and a file may be all one line.
    let rest = &rest(input)[..rest(input).floor_char_boundary(400)];
    rest.split('\n').next().unwrap_or_default().trim()
}

pub fn typed(input: &Input, span: &Span) -> String {
    input.state.code.text()[span.clone()].to_owned()
}

/// Parses something that is part of another kind of thing.
pub fn wanting<T>(input: &mut Input, wanted: Wanted, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    let outer = std::mem::replace(&mut input.state.wanted, wanted);
    let parsed = parser(input);
    input.state.wanted = outer;
    parsed
}

/// Parses all of the code.
pub fn parse_all<T>(code: &Code, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Result<(T, State)> {
    let mut input = input(code);
    let whole = parser(&mut input)
        .and_then(|tree| if at_end(&mut input) { Ok(tree) } else { expected(&mut input, "nothing more", "remove it") });
    let mistake = match whole {
        Ok(tree) => return Ok((tree, input.state)),
        Err(error) => error.into_inner().unwrap_or_default(),
    };
    Err(code.problem(&mistake.span, mistake.message).remedy(mistake.remedy).into())
}

pub fn mistake<T>(span: Span, message: impl Into<String>, remedy: impl Into<String>) -> Parsed<T> {
    Err(ErrMode::Cut(Mistake { span, message: message.into(), remedy: remedy.into() }))
}

/// Fails at the next token, saying what should have been there.
pub fn expected<T>(input: &mut Input, what: &str, remedy: &str) -> Parsed<T> {
    let before = end(input);
    let at = start(input);
    let hint = hints::for_stray(&input.state.code.text()[..at], rest_of_line(input));
    let token: Parsed<&str> = alt((take_while(1.., is_letter), take_while(1, |_| true))).parse_next(input);
    let Ok(token) = token else {
        return mistake(before..before, format!("expected {what}, but the text ends"), remedy);
    };
    let remedy = hint.unwrap_or_else(|| remedy.to_owned());
    mistake(at..end(input), format!("expected {what}, but found `{token}`"), remedy)
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Skips to the next token, and gives its position.
pub fn start(input: &mut Input) -> usize {
    let comment = (alt(("#", "//")), take_till(0.., '\n')).void();
    let _: Parsed<()> = repeat(0.., alt((take_while(1.., char::is_whitespace).void(), comment))).parse_next(input);
    input.current_token_start()
}

/// The position after the last token.
pub fn end(input: &Input) -> usize {
    input.previous_token_end()
}

pub fn at_end(input: &mut Input) -> bool {
    take(input, eof).is_some()
}

/// What `parser` makes of the next token; nothing is consumed if it doesn't match.
pub fn take<'a, T>(input: &mut Input<'a>, parser: impl Parser<Input<'a>, T, ErrMode<Mistake>>) -> Option<T> {
    let before = input.checkpoint();
    start(input);
    let found = adjoining(input, parser);
    if found.is_none() {
        input.reset(&before);
    }
    found
}

/// Like [`take`], for what must follow with no space between.
pub fn adjoining<'a, T>(input: &mut Input<'a>, parser: impl Parser<Input<'a>, T, ErrMode<Mistake>>) -> Option<T> {
    opt(parser).parse_next(input).ok().flatten()
}

pub fn symbol(input: &mut Input, symbol: &'static str) -> bool {
    take(input, symbol).is_some()
}

pub fn require(input: &mut Input, wanted: &'static str) -> Parsed<()> {
    if symbol(input, wanted) { Ok(()) } else { expected(input, &format!("`{wanted}`"), &format!("add `{wanted}`")) }
}

pub fn keyword(input: &mut Input, word: &'static str) -> bool {
    take(input, (Caseless(word), not(one_of(is_letter)))).is_some()
}

pub fn name(input: &mut Input) -> Option<Name> {
    let letters = (one_of(|c: char| c.is_alphabetic() || c == '_'), take_while(0.., is_letter)).take();
    let word = letters.map(canonical).verify(|text: &String| !text.is_empty() && !KEYWORDS.contains(&text.as_str()));
    take(input, word.with_span()).map(|(text, span)| Name { text, span })
}

/// Text in quotes, as it was typed.
pub fn quoted<'a>(input: &mut Input<'a>) -> Option<&'a str> {
    let within = |quote| delimited(quote, take_till(0.., [quote, '\n']), quote);
    take(input, alt((within('"'), within('\''))))
}

/// Digits with no space before them.
pub fn digits(input: &mut Input) -> Parsed<Option<i32>> {
    let Some((digits, span)) =
        adjoining(input, (digit1, repeat::<_, _, (), _, _>(0.., ('_', digit1))).take().with_span())
    else {
        return Ok(None);
    };
    match digits.replace('_', "").parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) => {
            mistake(span, format!("this number overflows the limit of {}", grouped(i32::MAX)), "use larger units")
        }
    }
}

/// Parses something that lies `cost` deeper than what holds it.
pub fn deeper<T>(input: &mut Input, cost: usize, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Parsed<T> {
    input.state.depth += cost;
    if input.state.depth > limits::NESTING * LEVEL {
        let at = end(input);
        let message = format!("this is past the nesting limit of {} levels", limits::NESTING);
        return mistake(at.saturating_sub(1)..at, message, "name some of the inner parts first");
    }
    let parsed = parser(input);
    input.state.depth -= cost;
    parsed
}

/// Counts a statement or a roll against the limit.
pub fn count_statement(input: &mut Input, at: usize) -> Parsed<()> {
    input.state.statements += 1;
    if input.state.statements <= limits::STATEMENTS {
        return Ok(());
    }
    let message = format!("this is past the limit of {} statements and rolls", grouped(limits::STATEMENTS));
    mistake(at..at + 1, message, "use `repeat` for what is written many times")
}
