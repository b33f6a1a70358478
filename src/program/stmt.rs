//! The statements of a procedure.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::choice::{Choice, Stretch};
use super::expr::{Expr, Var};
use super::fault::{Cause, Fault, SiteId};
use crate::dice::{Dice, Part, Table};

/// Names a block, so that a statement inside can leave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Label(pub u32);

/// Hands out the labels of one procedure, and of every program that is made from it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Labels(u32);

impl Labels {
    /// One that no block has yet.
    pub fn fresh(&mut self) -> Label {
        self.0 += 1;
        Label(self.0)
    }
}

#[derive(Debug, Clone)]
pub enum Stmt {
    Set(Var, Expr),
    Draw(Box<Draw>),
    /// A player picks an option, knowing all that has been rolled so far and nothing that hasn't.
    Choose(Box<Choice>),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    Block(Label, Vec<Stmt>),
    /// Goes to the end of the enclosing block of that label.
    Leave(Label),
    Loop(Loop),
    /// Groups statements for narration, and bounds what may be folded into one table.
    Scene(Scene, Vec<Stmt>),
}

/// Runs its body until that leaves an enclosing block, or else for `rounds` rounds.
#[derive(Debug, Clone)]
pub struct Loop {
    pub rounds: u32,
    pub body: Vec<Stmt>,
    pub site: SiteId,
    pub length: Length,
}

/// What decides how long a loop runs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Length {
    /// It runs all its `rounds` unless it is left, and no variable knows which round it is in.
    Fixed,
    /// A variable counts its rounds, and the loop is left after the last.
    Counted,
    /// Its `rounds` are only a limit, at which the trial ends `unfinished`. The label tells it from other loops.
    Open(Label),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Scene {
    /// One attempt of a series.
    Attempt,
    Step(Cow<'static, str>),
    /// A house rule's name, and its position among them.
    HouseRule {
        name: String,
        index: usize,
    },
    /// What the game makes of a rule's change, such as boxes that overflow.
    Consequence,
    Stretch(Stretch),
}

/// Draws one row of a table into variables, a column each.
#[derive(Debug, Clone)]
pub struct Draw {
    pub chance: Chance,
    /// The numbers that the table depends on.
    pub arguments: Vec<Expr>,
    pub into: Vec<Var>,
    pub site: SiteId,
    /// Whether it must be made even if nothing reads it, since a user's numbers might make it impossible.
    pub might_fault: bool,
}

/// Where a draw's table comes from.
#[derive(Debug, Clone)]
pub enum Chance {
    Roll(Roll),
    /// Statements that the exact solver turns into a table for each set of arguments that it meets.
    Folded(Arc<Folded>),
    /// Statements that have been turned into tables. The one argument says which to draw from.
    Tables(Vec<Arc<Table>>),
}

/// Real dice, whose numbers are positions in the draw's arguments.
#[derive(Debug, Clone)]
pub struct Roll {
    pub dice: Dice<usize>,
    pub parts: Vec<Part>,
    /// What narration calls it.
    pub label: Cow<'static, str>,
}

impl Roll {
    pub fn table(&self, arguments: &[i32], site: SiteId) -> Result<Arc<Table>, Fault> {
        self.dice.map(|&at| arguments[at]).table(&self.parts).map_err(|error| Cause::Dice(error).at(site))
    }
}

/// Statements that stand alone: they read only `parameters` and matter only through `results`.
#[derive(Debug)]
pub struct Folded {
    pub parameters: Vec<Var>,
    pub body: Vec<Stmt>,
    pub results: Vec<Var>,
}

impl Draw {
    pub fn roll(label: Cow<'static, str>, dice: &Dice<Expr>, reads: &[(Part, Var)], site: SiteId) -> Self {
        let mut arguments = Vec::new();
        let dice = dice.map(|number| {
            arguments.push(number.clone());
            arguments.len() - 1
        });
        let (parts, into) = reads.iter().copied().unzip();
        Self {
            chance: Chance::Roll(Roll { dice, parts, label }),
            arguments,
            into,
            site,
            might_fault: site != SiteId::BUILT_IN,
        }
    }
}

impl Stmt {
    /// The lists of statements directly inside this one.
    pub fn bodies(&self) -> [&[Stmt]; 2] {
        match self {
            Self::If(_, yes, no) => [yes, no],
            Self::Block(_, body) | Self::Scene(_, body) | Self::Loop(Loop { body, .. }) => [body, &[]],
            _ => [&[], &[]],
        }
    }

    pub fn bodies_mut(&mut self) -> Vec<&mut Vec<Stmt>> {
        match self {
            Self::If(_, yes, no) => vec![yes, no],
            Self::Block(_, body) | Self::Scene(_, body) | Self::Loop(Loop { body, .. }) => vec![body],
            _ => Vec::new(),
        }
    }

    /// The same statement, with each list of statements inside it made anew.
    pub fn with_bodies(&self, mut anew: impl FnMut(&[Stmt]) -> Vec<Stmt>) -> Self {
        match self {
            Self::If(condition, yes, no) => Self::If(condition.clone(), anew(yes), anew(no)),
            Self::Block(label, body) => Self::Block(*label, anew(body)),
            Self::Scene(scene, body) => Self::Scene(scene.clone(), anew(body)),
            Self::Loop(repeat) => Self::Loop(Loop { body: anew(&repeat.body), ..*repeat }),
            _ => self.clone(),
        }
    }

    /// Whether this statement itself might fault in a way that is an error even if nothing reads its result.
    pub fn might_fault(&self) -> bool {
        matches!(self, Self::Draw(draw) if draw.might_fault)
            || self.expressions().iter().any(|expr| expr.might_fault(|site| site != SiteId::BUILT_IN))
    }

    /// Blames this site for whatever the game's own statements do wrong, here and within.
    pub(crate) fn blame(&mut self, site: SiteId) {
        match self {
            Self::Set(_, expr) | Self::If(expr, ..) => expr.blame(site),
            Self::Draw(draw) => {
                draw.arguments.iter_mut().for_each(|expr| expr.blame(site));
                if draw.site == SiteId::BUILT_IN {
                    (draw.site, draw.might_fault) = (site, true);
                }
            }
            Self::Loop(repeat) if repeat.site == SiteId::BUILT_IN => repeat.site = site,
            _ => {}
        }
        self.bodies_mut().into_iter().flatten().for_each(|inner| inner.blame(site));
    }

    /// The expressions that this statement itself works out.
    pub fn expressions(&self) -> SmallVec<[&Expr; 4]> {
        match self {
            Self::Set(_, expr) | Self::If(expr, ..) => smallvec![expr],
            Self::Draw(draw) => draw.arguments.iter().collect(),
            Self::Choose(choice) => smallvec![&choice.lowest, &choice.highest, &choice.wanted],
            _ => SmallVec::new(),
        }
    }

    pub fn expressions_mut(&mut self) -> SmallVec<[&mut Expr; 4]> {
        match self {
            Self::Set(_, expr) | Self::If(expr, ..) => smallvec![expr],
            Self::Draw(draw) => draw.arguments.iter_mut().collect(),
            Self::Choose(choice) => {
                let Choice { lowest, highest, wanted, .. } = &mut **choice;
                smallvec![lowest, highest, wanted]
            }
            _ => SmallVec::new(),
        }
    }

    /// The variables that this statement itself sets.
    pub fn targets(&self) -> &[Var] {
        match self {
            Self::Set(var, _) => std::slice::from_ref(var),
            Self::Draw(draw) => &draw.into,
            Self::Choose(choice) => std::slice::from_ref(&choice.into),
            _ => &[],
        }
    }

    pub fn draws(&self) -> bool {
        self.holds(&|stmt| matches!(stmt, Self::Draw(_)))
    }

    /// Whether it holds a decision that waits for best play.
    pub fn is_open(&self) -> bool {
        self.holds(&|stmt| matches!(stmt, Self::Choose(choice) if choice.is_open))
    }

    pub fn loops(&self) -> bool {
        self.holds(&|stmt| matches!(stmt, Self::Loop(_)))
    }

    /// Whether this statement, or any inside it, passes the test.
    pub fn holds(&self, test: &impl Fn(&Stmt) -> bool) -> bool {
        test(self) || self.bodies().into_iter().flatten().any(|inner| inner.holds(test))
    }
}

/// Visits every statement, at any depth, in order.
pub fn walk<'a>(body: &'a [Stmt], see: &mut impl FnMut(&'a Stmt)) {
    for stmt in body {
        see(stmt);
        stmt.bodies().into_iter().for_each(|inner| walk(inner, see));
    }
}

/// Visits every choice, at any depth.
pub(crate) fn each_choice(body: &mut [Stmt], see: &mut impl FnMut(&mut Choice)) {
    for stmt in body {
        match stmt {
            Stmt::Choose(choice) => see(choice),
            _ => stmt.bodies_mut().into_iter().for_each(|inner| each_choice(inner, see)),
        }
    }
}
