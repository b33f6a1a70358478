//! The statement that makes a decision, and what the player looks at there.

use super::expr::{Expr, Operand, Var};

/// A noun in the singular and the plural.
pub type Noun = [&'static str; 2];

pub const ROUNDS: Noun = ["round left", "rounds left"];

/// How a number that a player looks at is spoken of.
#[derive(Debug, Clone, PartialEq)]
pub enum Wording {
    /// "2 hits short".
    Counted(Noun),
    /// "gold 2".
    Named(String),
}

/// A number that a player looks at before deciding, and so one that a plan can be put in terms of.
#[derive(Debug, Clone)]
pub struct Sight {
    pub wording: Wording,
    pub value: Expr,
}

impl Sight {
    /// Its name on its own.
    pub fn name(&self) -> &str {
        match &self.wording {
            Wording::Counted([_, many]) => many,
            Wording::Named(name) => name,
        }
    }

    pub fn of(value: impl Into<Expr>, noun: Noun) -> Self {
        Self { wording: Wording::Counted(noun), value: value.into() }
    }
}

/// The statement that makes a decision.
#[derive(Debug, Clone)]
pub struct Choice {
    /// Its position among the procedure's points.
    pub point: usize,
    pub into: Var,
    /// The options are the whole numbers from this one to the `highest`.
    pub lowest: Expr,
    pub highest: Expr,
    /// It need not be among the options.
    pub wanted: Expr,
    /// Whether it waits for best play to say what is wanted. Until then that is the habit.
    pub is_open: bool,
    pub sights: Vec<Sight>,
}

impl Choice {
    /// The option that is taken: the nearest there is to the one that is wanted.
    pub fn taken(&self) -> Expr {
        if self.wanted == self.lowest {
            return self.lowest.clone();
        }
        self.wanted.clone().at_most(self.highest.clone()).at_least(self.lowest.clone())
    }
}

/// A part of a procedure for which best play may be worked out apart from the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stretch {
    pub kind: StretchKind,
    /// It holds the number of the way in which the stretch is to be played. No two stretches share one.
    pub way: Var,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum StretchKind {
    Step,
    /// One attempt of a series.
    Attempt,
    /// One round of a loop.
    Round,
}
