//! The parser's input, errors and smallest pieces. Every token skips the space and comments before it.

use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, eof, not, opt, repeat};
use winnow::error::{ErrMode, ParserError};
use winnow::stream::{Location, Stream};
use winnow::token::{one_of, take_till, take_while};
use winnow::{LocatingSlice, Parser, Stateful};

use super::Code;
use super::syntax::{Name, Span};
use crate::limits;
use crate::problem::Result;
use crate::words::{canonical, grouped};

const KEYWORDS: [&str; 12] =
    ["if", "else", "repeat", "until", "while", "end", "as", "and", "or", "not", "given", "carry_on"];

/// A level of nesting costs this much depth, and a link in a chain of `else if` costs 1.
pub const LEVEL: usize = 4;

/// What the parser keeps count of, to hold the text to its limits.
#[derive(Debug, Default)]
pub struct Counts {
    depth: usize,
    pub terms: usize,
    pub statements: usize,
    pub reads: Vec<String>,
    pub words: Vec<String>,
}

pub type Input<'a> = Stateful<LocatingSlice<&'a str>, Counts>;
pub type Parsed<T> = winnow::ModalResult<T, Mistake>;

#[derive(Debug, Default)]
pub struct Mistake {
    span: Span,
    message: String,
    remedy: String,
}

impl ParserError<Input<'_>> for Mistake {
    type Inner = Self;

    fn from_input(_: &Input) -> Self {
        Self::default()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// Parses all of the code.
pub fn parse_all<T>(code: &Code, parser: impl FnOnce(&mut Input) -> Parsed<T>) -> Result<(T, Counts)> {
    let mut input = Input { input: LocatingSlice::new(code.text()), state: Counts::default() };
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
    let token: Parsed<&str> = alt((take_while(1.., is_letter), take_while(1, |_| true))).parse_next(input);
    let Ok(token) = token else {
        return mistake(before..before, format!("expected {what}, but the text ends"), remedy);
    };
    let remedy = match token {
        "=" => "compare with `==`; a single `=` sets a variable",
        "&" => "write `and`",
        "|" => "write `or`",
        "!" => "write `not`, or `!=` for \"is not\"",
        "“" | "”" | "‘" | "’" => "use straight quotes; a word processor has curled these",
        _ => remedy,
    };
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
