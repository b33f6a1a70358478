//! The syntax trees of expressions and statements. Names are in their canonical spelling.

mod code;
mod question;
mod script;

pub use code::Code;
pub(crate) use question::Part;
pub use question::{Arithmetic, Asked, Bound, Claim, Combination, Statistic};
pub use script::Script;
pub(crate) use script::targets;
use std::ops::Range;
use std::sync::Arc;

use crate::dice::{Dice, Faces, Hits, Keep};
use crate::program::Op;

pub(crate) type Span = Range<usize>;

#[derive(Debug, Clone)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub(crate) enum Form {
    Number(i32),
    /// A decimal or a percentage, as a numerator and a denominator. Only a product can use it.
    Fraction(i32, i32),
    /// Quoted text, to compare with a choice.
    Word(String),
    Name(String),
    /// `outcome.NAME`.
    Outcome(String),
    Binary(Op, Box<[Term; 2]>),
    /// What is multiplied and divided by, with a decimal among it. It is rounded once, at the end.
    Product(Vec<(Op, Term)>),
    /// `floor(…)`, `ceil(…)` or `round(…)`, of real arithmetic or else of one division of whole numbers.
    Rounded {
        how: Rounding,
        inner: Box<Term>,
        is_real: bool,
    },
    /// A term that is this mistake unless its arithmetic is real.
    OnlyReal(Box<Term>, Box<Mistake>),
    And(Box<[Term; 2]>),
    Or(Box<[Term; 2]>),
    Not(Box<Term>),
    Abs(Box<Term>),
    If(Box<[Term; 3]>),
    Match(Box<Match<Term>>),
    Dice(Box<Roll>),
    Group(Box<Group>),
    Read(Box<Source>, Box<Read<Term>>),
    Call(Name, Vec<Term>),
    Cell(Box<Cell>),
    /// A comparison of several dice, which is of their sum only where it is plainly a condition; with the rewrites.
    DiceCompared(Box<Term>, String),
    /// A term with `//` after it, which is a comment unless these names, all that follow it, mean something.
    Commented(Box<Term>, Vec<String>, Span),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Rounding {
    Down,
    Up,
    /// Halves go up.
    Nearest,
}

/// Why some text can't stand, and what to do about it.
#[derive(Debug, Clone, Default)]
pub struct Mistake {
    pub span: Span,
    pub message: String,
    pub remedy: String,
}

pub(crate) const UNSAID_ADDITIONS: &str =
    "a die that an explosion adds could stand alone here, or be added to its parent";

#[derive(Debug, Clone)]
pub(crate) struct Roll {
    pub dice: Dice<Term>,
    pub label: Option<String>,
    /// If it explodes without saying what the added throws are, the ways to say so, which ranking its dice needs.
    pub if_ranked: Option<String>,
    /// Of the notation alone.
    pub span: Span,
}

/// `{d8, d6}kh1`.
#[derive(Debug, Clone)]
pub(crate) struct Group {
    pub members: Vec<Term>,
    pub keeps: Vec<Keep>,
    pub hits: Option<Hits<Term>>,
}

/// The dice that a reading is of.
#[derive(Debug, Clone)]
pub(crate) enum Source {
    /// A kept roll.
    Pool(Name),
    Fresh(Vec<Roll>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Read<N> {
    Sum,
    Highest,
    Lowest,
    Count(Hits<N>),
}

/// `table[row].column`.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    pub table: Name,
    pub row: Term,
    pub column: Option<Name>,
}

#[derive(Debug, Clone)]
pub(crate) struct Match<T> {
    pub value: Term,
    pub arms: Vec<(Vec<Pattern>, T)>,
    pub otherwise: Option<T>,
}

#[derive(Debug, Clone)]
pub(crate) enum Pattern {
    Within(Faces<Term>),
    /// Quoted text.
    Word(Term),
}

#[derive(Debug, Clone)]
pub(crate) enum Statement {
    /// `name = value`, or with an operation such as `+=`.
    Assign(Name, Option<Op>, Term),
    /// `hits, ones = count(…)`.
    Read([Name; 2], Box<Roll>),
    /// `name = pool(…)`.
    Pool(Name, Vec<Roll>),
    If(Term, Vec<Statement>, Vec<Statement>),
    Match(Match<Vec<Statement>>),
    Repeat(Repetition, Vec<Statement>, Span),
    Break(Span),
    /// Its name, and what it is for.
    Step(Name, String, Vec<Statement>),
    /// The outcome, and its kind if it is given.
    End(Name, Option<Name>),
    /// Cancels a step's pending ending.
    CarryOn(Span),
    Refuse(String, Span),
    /// A call, or the value with which a function ends.
    Value(Term),
    Return(Term),
}

#[derive(Debug, Clone)]
pub(crate) enum Repetition {
    Until(Term),
    While(Term),
    /// So many times, or until the condition holds.
    Times(Term, Option<Term>),
}

/// A `def`.
#[derive(Debug)]
pub struct Function {
    pub(crate) code: Code,
    pub(crate) name: Name,
    pub(crate) parameters: Vec<String>,
    pub(crate) body: Vec<Statement>,
}

/// What a piece of code refers to.
#[derive(Debug, Default)]
pub(crate) struct Mentions {
    /// Every name that an expression reads.
    pub reads: Vec<String>,
    /// All its quoted text.
    pub words: Vec<String>,
    pub tables: Vec<String>,
}

/// An expression with no dice, such as a table's cell.
#[derive(Debug, Clone)]
pub struct Formula {
    pub(crate) code: Code,
    pub(crate) term: Arc<Term>,
    pub(super) mentions: Arc<Mentions>,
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

    /// Its value, if it is digits with or without a sign.
    pub fn literal(&self) -> Option<i32> {
        match &self.form {
            Form::Number(number) => Some(*number),
            Form::Binary(op @ (Op::Add | Op::Sub), pair) if pair[0].span.is_empty() => {
                Some(op.wrapping(0, pair[1].literal()?))
            }
            _ => None,
        }
    }

    /// Whether it is a quotient, or a product with a decimal, that nothing says how to round.
    pub fn is_bare_quotient(&self) -> bool {
        match &self.form {
            Form::Binary(Op::Div, pair) => match (pair[0].literal(), pair[1].literal()) {
                (Some(above), Some(below)) => Op::Rem.wrapping(above, below) != 0,
                (_, below) => below != Some(1),
            },
            Form::Product(_) => true,
            Form::OnlyReal(inner, _) | Form::Commented(inner, ..) => inner.is_bare_quotient(),
            _ => false,
        }
    }

    /// Whether any of its operands is a quotient, which whole-number arithmetic would round down first.
    pub fn divides_early(&self) -> bool {
        let divides =
            |part: &Term| matches!(part.form, Form::Binary(Op::Div, _) | Form::Product(_)) || part.divides_early();
        match &self.form {
            Form::Binary(_, pair) => pair.iter().any(divides),
            Form::Product(factors) => factors.iter().any(|(_, factor)| divides(factor)),
            _ => false,
        }
    }

    /// Whether working it out twice might give two answers.
    pub fn rolls(&self) -> bool {
        match &self.form {
            Form::Dice(_) | Form::Group(_) | Form::Call(..) | Form::Match(_) => true,
            Form::Read(source, _) => matches!(**source, Source::Fresh(_)),
            Form::Binary(_, pair) | Form::And(pair) | Form::Or(pair) => pair.iter().any(Term::rolls),
            Form::If(parts) => parts.iter().any(Term::rolls),
            Form::Cell(cell) => cell.row.rolls(),
            Form::Product(factors) => factors.iter().any(|(_, factor)| factor.rolls()),
            Form::Not(term) | Form::Abs(term) | Form::DiceCompared(term, _) | Form::Commented(term, ..) => term.rolls(),
            Form::Rounded { inner: term, .. } | Form::OnlyReal(term, _) => term.rolls(),
            Form::Number(_) | Form::Fraction(..) | Form::Word(_) | Form::Name(_) | Form::Outcome(_) => false,
        }
    }
}

impl Statement {
    /// The lists of statements directly inside this one.
    pub fn bodies(&self) -> Vec<&[Statement]> {
        match self {
            Self::If(_, yes, no) => vec![yes, no],
            Self::Match(choice) => {
                choice.arms.iter().map(|(_, body)| body).chain(&choice.otherwise).map(Vec::as_slice).collect()
            }
            Self::Repeat(_, body, _) | Self::Step(.., body) => vec![body],
            _ => Vec::new(),
        }
    }
}

/// Visits every statement, at any depth, in order.
pub(super) fn walk<'a>(statements: &'a [Statement], see: &mut impl FnMut(&'a Statement)) {
    for statement in statements {
        see(statement);
        statement.bodies().into_iter().for_each(|body| walk(body, see));
    }
}

impl Formula {
    pub fn reads(&self, name: &str) -> bool {
        self.names_read().any(|read| read == name)
    }

    pub fn names_read(&self) -> impl Iterator<Item = &str> {
        self.mentions.reads.iter().map(String::as_str)
    }

    pub fn tables_read(&self) -> impl Iterator<Item = &str> {
        self.mentions.tables.iter().map(String::as_str)
    }

    pub fn text(&self) -> &str {
        self.code.text()
    }
}
