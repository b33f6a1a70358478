//! Procedures: small programs over whole numbers that roll, compute, branch, repeat and end with an outcome.
//!
//! Games make them with the [`Builder`], users write them in the [`language`], and [`passes`] tidy them for the
//! engines. Nothing here knows any game.

mod build;
mod compile;
mod direction;
mod house_rule;
mod opening;
mod play;
mod question;
mod scope;
mod series;
mod sheet;
mod sites;

pub use build::{Builder, Points};
pub use house_rule::{HouseRule, Timing};
pub use play::{Aim, Aims, Decision, Occasion, Payoff, Play, Played, Point, Policy, Sights, Style};
pub use question::{Question, Subject};
pub use scope::{Binding, Entry, Lookup, LookupRow, Scope};
pub use series::{Rest, Room, SHORT, SUCCESSES, Series};
pub use sheet::{Figure, Sheet, SheetLine, Sum};
pub use sites::Site;

use crate::program::passes::{Measure, Program};
use crate::program::{Expr, Label, Labels, OUTCOME, Operand, SiteId, Stmt, Var};
use crate::terms::{Kind, Metric, Outcome, Role, UNFINISHED};

/// A whole attempt, or a series of them, ready for any engine.
#[derive(Debug, Clone, Default)]
pub struct Procedure {
    pub body: Vec<Stmt>,
    /// Leaving this ends the trial.
    pub exit: Label,
    /// The name under which narration tells of each variable, if it does.
    pub variables: Vec<Option<String>>,
    pub outcomes: Vec<Outcome>,
    pub metrics: Vec<(Metric, Var)>,
    pub sheet: Sheet,
    pub series: Option<Series>,
    /// Each place where a decision is made.
    pub points: Vec<Point>,
    play: Play,
    /// Each of a series' totals, and the variable of one attempt that it adds up.
    totals: Vec<(Var, Var)>,
    /// In a series, its disasters and collapses added up.
    harm: Option<Expr>,
    /// In a series that may have to cut an attempt off, the time that an attempt has.
    pub room: Option<Room>,
    /// What questions can read besides the metrics that are reported.
    unlisted: Vec<(Metric, Var)>,
    sites: Vec<Site>,
    scope: Scope,
    labels: Labels,
}

impl Procedure {
    /// A new variable, which starts at 0.
    fn variable(&mut self, name: Option<&str>) -> Var {
        self.variables.push(name.map(str::to_owned));
        Var(self.variables.len() as u32 - 1)
    }

    /// What an engine runs to find these measures. Every decision in it takes the option that is wanted.
    pub fn program(&self, measures: &[Measure]) -> Program {
        fn decided(body: &[Stmt]) -> Vec<Stmt> {
            let made = |stmt: &Stmt| match stmt {
                Stmt::Choose(choice) => Stmt::Set(choice.into, choice.taken()),
                _ => stmt.with_bodies(decided),
            };
            body.iter().map(made).collect()
        }
        self.program_of(decided(&self.body), measures.to_vec())
    }

    /// A program of statements that use this procedure's variables and labels.
    fn program_of(&self, body: Vec<Stmt>, measures: Vec<Measure>) -> Program {
        Program {
            body,
            exit: self.exit,
            measures,
            variables: self.variables.len(),
            unknown: 0,
            labels: self.labels,
            is_optimised: false,
        }
    }

    fn site(&mut self, site: Site) -> SiteId {
        self.sites.push(site);
        SiteId(self.sites.len() as u32 - 1)
    }

    /// What [`OUTCOME`] holds after this ending.
    pub fn code_of(&self, outcome: &str) -> Option<i32> {
        self.outcomes.iter().position(|known| known.name == outcome).map(|index| index as i32 + 1)
    }

    /// The condition that the trial ended in an outcome of this kind.
    pub fn ended_as(&self, kind: Kind) -> Expr {
        let codes = (1..).zip(&self.outcomes).filter(|(_, outcome)| outcome.kind == kind);
        codes.fold(Expr::from(false), |any, (code, _)| any.or(OUTCOME.is(code)))
    }

    /// The condition that a loop ran out of rounds.
    pub fn ended_unfinished(&self) -> Expr {
        OUTCOME.is(self.code_of(&UNFINISHED.name).unwrap_or_default())
    }

    /// What questions can read besides the metrics that are reported.
    pub fn unlisted(&self) -> impl Iterator<Item = &Metric> {
        self.unlisted.iter().map(|(metric, _)| metric)
    }

    /// The metric in this role.
    pub fn role(&self, role: Role) -> Option<&(Metric, Var)> {
        self.metrics.iter().find(|(metric, _)| metric.role == Some(role))
    }
}
