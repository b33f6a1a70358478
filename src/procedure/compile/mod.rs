//! What every part of compiling shares: the builder that is written to, and where the code runs.

mod declare;
mod dice;
mod expression;
mod formula;
mod function;
mod name;
mod real;
mod script;

use super::{Binding, Builder, Site, Timing};
use crate::language::Code;
use crate::language::syntax::Span;
use crate::limits;
use crate::problem::{Problem, Result};
use crate::program::{Expr, Label, Op, SiteId, Stmt, Var};
use crate::words::grouped;

/// How deep terms, statements and calls may lie within one another, which the stack has room for.
const DEEPEST: usize = 900;

/// What a piece of code may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Powers {
    /// Read the inputs, as a table's cell does.
    ReadInputs,
    /// Read any name, as a question does.
    Read,
    /// Anything; a house rule has its timing, and the label that its `end` leaves.
    Play(Option<(Timing, Label)>),
}

/// Where code runs.
#[derive(Clone)]
pub struct Setting<'a> {
    pub code: &'a Code,
    pub powers: Powers,
    /// Names that have no value yet here, each with the step that gives it one.
    pub not_yet: &'a [(&'a str, &'a str)],
    /// A function's parameters, which hide any other meaning of their names.
    pub locals: Vec<(String, Binding)>,
    /// What `break` leaves, and the flag that it raises if a step's rules must run first.
    pub way_out: Option<(Label, Option<Var>)>,
    /// Where a function's value goes, and what `return` leaves.
    pub result: Option<(Var, Label)>,
    /// The functions that are being written out.
    pub calls: Vec<String>,
    /// Whether it is in one of those or in a table, and so is written out anew at each use.
    pub is_expanded: bool,
}

impl<'a> Setting<'a> {
    pub fn new(code: &'a Code, powers: Powers) -> Self {
        Self {
            code,
            powers,
            not_yet: &[],
            locals: Vec::new(),
            way_out: None,
            result: None,
            calls: Vec::new(),
            is_expanded: false,
        }
    }
}

/// Turns code into a procedure's own terms. Rolls and calls are added to its body, ahead of their use.
pub struct Compiler<'a, 'b> {
    pub b: &'a mut Builder<'b>,
    pub at: &'a Setting<'a>,
}

impl<'b> Compiler<'_, 'b> {
    /// The same builder, for code that runs elsewhere.
    pub fn within<'c>(&'c mut self, at: &'c Setting<'c>) -> Compiler<'c, 'b> {
        Compiler { b: self.b, at }
    }

    pub fn site(&mut self, span: &Span) -> SiteId {
        self.b.procedure.site(Site::Written(self.at.code.clone(), span.clone()))
    }

    pub fn refuse<T>(&self, span: &Span, message: impl AsRef<str>, remedy: impl Into<String>) -> Result<T> {
        Err(self.at.code.problem(span, message).remedy(remedy).into())
    }

    pub fn typed(&self, span: &Span) -> &str {
        &self.at.code.text()[span.clone()]
    }

    /// A value that is this problem, if it is ever worked out.
    pub fn fault(&mut self, problem: Problem) -> Expr {
        let site = self.b.procedure.site(Site::Reached(problem));
        Expr::binary(Op::Div, 0.into(), 0.into(), site)
    }

    /// What `write` gives, and the statements that it makes, kept apart.
    pub fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, Vec<Stmt>) {
        let written = self.b.procedure.body.len();
        (write(self), self.b.procedure.body.split_off(written))
    }

    /// A value that is cheap to read many times, and that no later statement changes.
    pub fn held(&mut self, value: Expr) -> Expr {
        let is_free = value.constant().is_some() || !matches!(self.at.powers, Powers::Play(_));
        if is_free { value } else { self.b.hold(value).into() }
    }

    /// Compiles one term or statement, of so much weight towards the limit on writing functions out.
    pub fn counted<T>(&mut self, span: &Span, weight: usize, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let spent = &mut self.b.expansion;
        spent.tenths += if self.at.is_expanded { weight } else { 0 };
        if spent.tenths > 10 * limits::EXPANSION && self.at.is_expanded || spent.depth >= DEEPEST {
            let message = format!(
                "written out in full, this is past the limit of {} statements, or nests too deep",
                grouped(limits::EXPANSION)
            );
            return self.refuse(span, message, "call a function once inside a `repeat`, and not many times over");
        }
        spent.depth += 1;
        let written = write(self);
        self.b.expansion.depth -= 1;
        written
    }
}
