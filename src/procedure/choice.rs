//! The statement that makes a decision, and what the player looks at there.

use super::{Expr, Operand, Var};

/// A noun in the singular and the plural.
pub type Noun = [&'static str; 2];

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
    /// The lowest option, the highest, and the one that is wanted.
    pub terms: [Expr; 3],
    /// Whether it waits for best play to say what is wanted. Until then that is the habit.
    pub is_open: bool,
    pub sights: Vec<Sight>,
}

impl Choice {
    /// The option that is taken: the nearest there is to the one that is wanted.
    pub fn taken(&self) -> Expr {
        let [low, high, wanted] = self.terms.clone();
        if wanted == low { low } else { wanted.at_most(high).at_least(low) }
    }
}
