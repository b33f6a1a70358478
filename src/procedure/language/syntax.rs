//! The syntax trees of the language. Names are in their canonical spelling.

use std::ops::Range;
use std::sync::Arc;

use super::Code;
use crate::dice::Dice;
use crate::problem::Place;
use crate::procedure::Op;
use crate::words::canonical;

pub(super) type Span = Range<usize>;

#[derive(Debug, Clone)]
pub(super) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(super) struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(super) enum Form {
    Number(i32),
    /// Quoted text, to compare with a choice.
    Word(String),
    Name(String),
    /// `outcome.NAME`.
    Outcome(String),
    Binary(Op, Box<[Term; 2]>),
    And(Box<[Term; 2]>),
    Or(Box<[Term; 2]>),
    Abs(Box<Term>),
    If(Box<[Term; 3]>),
    Dice(Box<Dice<Term>>),
}

impl Term {
    pub fn number(value: i32, span: &Span) -> Self {
        Self { form: Form::Number(value), span: span.clone() }
    }

    /// Joins two terms, spanning both.
    pub fn pair(a: Term, b: Term, form: impl FnOnce(Box<[Term; 2]>) -> Form) -> Self {
        let span = a.span.start.min(b.span.start)..a.span.end.max(b.span.end);
        Self { form: form(Box::new([a, b])), span }
    }

    pub fn binary(op: Op, a: Term, b: Term) -> Self {
        Self::pair(a, b, |pair| Form::Binary(op, pair))
    }

    pub fn rolls(&self) -> bool {
        match &self.form {
            Form::Dice(_) => true,
            Form::Binary(_, pair) | Form::And(pair) | Form::Or(pair) => pair.iter().any(Term::rolls),
            Form::If(parts) => parts.iter().any(Term::rolls),
            Form::Abs(term) => term.rolls(),
            Form::Number(_) | Form::Word(_) | Form::Name(_) | Form::Outcome(_) => false,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) enum Statement {
    /// `name = value`, or with an operation such as `+=`.
    Assign(Name, Option<Op>, Term),
    /// `hits, ones = count(…)`.
    Read([Name; 2], Box<Dice<Term>>, Span),
    If(Term, Vec<Statement>, Vec<Statement>),
    Repeat(Repetition, Vec<Statement>, Span),
    /// The outcome, and its kind if it is given.
    End(Name, Option<Name>),
    /// Cancels a step's pending ending.
    CarryOn(Span),
}

#[derive(Debug, Clone)]
pub(super) enum Repetition {
    Until(Term),
    While(Term),
    /// So many times, or until the condition holds.
    Times(Term, Option<Term>),
}

/// The statements of a house rule or a custom procedure.
#[derive(Debug, Clone)]
pub struct Script {
    pub(super) code: Code,
    pub(super) statements: Arc<[Statement]>,
    /// Every name that an expression reads.
    pub(super) reads: Arc<[String]>,
    /// All its quoted text.
    pub(super) words: Arc<[String]>,
    pub(super) size: usize,
}

/// An expression with no dice, in a table's cell.
#[derive(Debug, Clone)]
pub struct Formula {
    pub(super) code: Code,
    pub(super) term: Arc<Term>,
    pub(super) reads: Arc<[String]>,
}

impl Script {
    pub fn reads(&self, name: &str) -> bool {
        self.reads.iter().any(|read| read == name)
    }

    pub fn quotes(&self, word: &str) -> bool {
        self.words.iter().any(|quoted| quoted == word)
    }

    /// A checksum of its text, which comments and the way that names are typed don't change.
    pub fn fingerprint(&self) -> u32 {
        let code = self.text().lines().flat_map(|line| line.split('#').next()?.split("//").next());
        let pieces = code.flat_map(|line| line.split(['"', '\'']).enumerate());
        let letters: String =
            pieces.map(|(at, piece)| if at % 2 == 1 { canonical(piece) } else { piece.into() }).collect();
        crc32fast::hash(letters.to_lowercase().replace(|c: char| c.is_whitespace() || c == '_', "").as_bytes())
    }

    pub fn place(&self) -> Option<&Place> {
        self.code.place()
    }

    pub fn text(&self) -> &str {
        self.code.text()
    }
}

impl Formula {
    pub fn reads(&self, name: &str) -> bool {
        self.reads.iter().any(|read| read == name)
    }

    pub fn text(&self) -> &str {
        self.code.text()
    }
}
