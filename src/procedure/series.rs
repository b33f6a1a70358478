//! What a series is, and what passes through one.

use super::Procedure;
use crate::language::Formula;
use crate::program::{Expr, Stmt, Var};
use crate::terms::{Kind, Metric, Outcome, Role};

/// The `[series]` of a scenario.
#[derive(Debug, Clone)]
pub struct Series {
    /// Without this, only the time limit bounds it.
    pub attempts: Option<i32>,
    pub goal: Option<i32>,
    /// In the unit of the attempt's time role.
    pub time_limit: Option<i32>,
    /// The days that the time limit stands for, if it was given in those.
    pub days: Option<i32>,
    pub rest: Option<Rest>,
    pub stop_when: Option<Formula>,
}

/// When the crafter sleeps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rest {
    /// After every so many attempts.
    Every(i32),
    /// After an attempt that ends on or after the end of a working day of this length.
    Nightly(i32),
}

pub const SHORT: Outcome = Outcome::new("short", Kind::Failure, "The series stops with too few successes.");

pub const SUCCESSES: Metric =
    Metric::new("successes", "successes", "Attempts that succeeded in time.").playing(Role::Potency).over_all_trials();

/// What passes from each attempt to the next.
#[derive(Default)]
pub struct Carry {
    pub inputs: Vec<(Var, i32)>,
    pub between: Vec<Stmt>,
    pub rest: Vec<Stmt>,
    /// The collapse that a night's rest mends, and the condition under which it doesn't.
    pub slept_off: Option<(Var, Expr)>,
}

impl Carry {
    /// Whether the variable is one of the carried inputs.
    pub fn holds(&self, var: Var) -> bool {
        self.inputs.iter().any(|(input, _)| *input == var)
    }

    /// Whether the next attempt starts from what this one leaves in the variable.
    pub fn passes_on(&self, var: Var) -> bool {
        let is_reset = |stmt: &Stmt| matches!(stmt, Stmt::Set(reset, Expr::Const(_)) if *reset == var);
        self.holds(var) && !self.between.iter().any(is_reset)
    }
}

/// The time that an attempt of a series has before it is cut off.
#[derive(Debug, Clone, Copy)]
pub struct Room {
    /// It is set as each attempt starts.
    pub left: Var,
    /// The time that the attempt takes.
    pub taken: Var,
    /// The most that `left` is ever set to.
    pub most: i32,
}

impl Procedure {
    /// Changes what each attempt's room is set to.
    pub fn change_room(&mut self, change: impl Fn(Expr) -> Expr) {
        fn changed(body: &[Stmt], left: Var, change: &impl Fn(Expr) -> Expr) -> Vec<Stmt> {
            let anew = |stmt: &Stmt| match stmt {
                Stmt::Set(var, time) if *var == left => Stmt::Set(left, change(time.clone())),
                _ => stmt.with_bodies(|inner| changed(inner, left, change)),
            };
            body.iter().map(anew).collect()
        }
        if let Some(Room { left, .. }) = self.room {
            self.body = changed(&self.body, left, &change);
        }
    }
}
