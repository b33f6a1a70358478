//! Restates a procedure as a problem of best play: what is gained on the way, and what at the end.
//!
//! A total that an aim adds up is paid out as it changes. So it need not be remembered, and days, points spent and
//! gold that nothing else reads don't tell states apart.

use super::aim::{Aim, Summand};
use crate::procedure::Procedure;
use crate::program::passes::measure::Measure;
use crate::program::passes::{Program, Range};
use crate::program::{Choice, Expr, OUTCOME, Op, Operand, Scene, Stmt, Var, each_choice};
use crate::terms::{Better, Kind, Metric, Role};

/// What a trial, or a part of one, comes to: first by the aim, and then by what settles the aim's ties.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Payoff {
    /// All of a plain aim, or what is above the line of a rate.
    pub top: f64,
    /// What is below the line of a rate.
    pub bottom: f64,
    pub disasters: f64,
    pub time: f64,
    pub points_spent: f64,
}

impl Payoff {
    pub const NOTHING: Self = Self { top: 0.0, bottom: 0.0, disasters: 0.0, time: 0.0, points_spent: 0.0 };

    /// Adds so many times another.
    pub fn add(&mut self, times: f64, other: &Self) {
        self.top += times * other.top;
        self.bottom += times * other.bottom;
        self.disasters += times * other.disasters;
        self.time += times * other.time;
        self.points_spent += times * other.points_spent;
    }
}

/// One whole number that counts towards the payoff.
pub struct Account {
    /// What each unit of it is worth.
    pub each: Payoff,
    /// What it gets on the way is added to this variable, which nothing reads.
    pub gain: Var,
    /// Whether what it gets at the end is its measure's `value` over that measure's `by`.
    pub is_quotient: bool,
    /// What it has already been paid, at any decision.
    pub so_far: Expr,
}

pub struct Aims {
    /// Its open decisions are its only ones. Its first measures are what each account gets at the end.
    pub program: Program,
    pub accounts: Vec<Account>,
    /// Which way the aim should move.
    pub better: Better,
    pub is_rate: bool,
    /// By variable, the range that the program keeps it within, since values beyond make no difference.
    pub kept_within: Vec<Range>,
}

impl Aims {
    /// Whether the procedure has this variable too. The gains, and any that the search adds, come after those.
    pub fn is_the_procedures(&self, var: Var) -> bool {
        var < self.accounts[0].gain
    }

    pub fn is_gain(&self, var: Var) -> bool {
        self.accounts.iter().any(|account| account.gain == var)
    }
}

/// Whether states are told apart by all that a player looks at, as a plan needs, or only by what bears on the aims.
#[derive(Clone, Copy, PartialEq)]
pub enum Sights {
    Kept,
    Dropped,
}

/// So many times every change to a variable goes to a gain.
struct Payment {
    of: Var,
    times: i32,
    to: Var,
    /// Whether it is paid for a series' total, which doesn't lose it when the next attempt starts afresh.
    is_totalled: bool,
}

impl Payment {
    /// The statement that adds this amount to the gain, or takes it away.
    fn made(&self, op: Op, amount: Expr) -> Stmt {
        let scaled = Expr::unchecked(Op::Mul, amount, self.times);
        Stmt::Set(self.to, Expr::unchecked(op, self.to, scaled))
    }
}

/// Takes the multiples of variables out of so many times a sum, and gives the rest.
fn split(expr: &Expr, times: i32, multiples: &mut Vec<(Var, i32)>) -> Expr {
    let scaled = |side: &Expr| times.checked_mul(side.constant()?);
    match expr {
        Expr::Var(var) if *var != OUTCOME => {
            multiples.push((*var, times));
            0.into()
        }
        Expr::Binary(Op::Add, pair, _) => split(&pair[0], times, multiples) + split(&pair[1], times, multiples),
        Expr::Binary(Op::Sub, pair, _) => {
            split(&pair[0], times, multiples) + split(&pair[1], times.wrapping_neg(), multiples)
        }
        Expr::Binary(Op::Mul, pair, _) if let Some(times) = scaled(&pair[0]) => split(&pair[1], times, multiples),
        Expr::Binary(Op::Mul, pair, _) if let Some(times) = scaled(&pair[1]) => split(&pair[0], times, multiples),
        _ => expr.clone() * times,
    }
}

/// A decision as the solver should meet it: only where it is open and has more than one option.
fn offered(choice: &Choice) -> Stmt {
    if !choice.is_open {
        return Stmt::Set(choice.into, choice.taken());
    }
    let open = Choice { wanted: 0.into(), ..choice.clone() };
    let has_options = choice.highest.clone().exceeds(choice.lowest.clone());
    Stmt::If(has_options, vec![Stmt::Choose(Box::new(open))], vec![Stmt::Set(choice.into, choice.lowest.clone())])
}

/// The statements, with the payments that each of them is due.
fn paying(body: &[Stmt], payments: &[Payment], starts_attempt: bool) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        if matches!(stmt, Stmt::Set(var, Expr::Var(same)) if var == same) {
            continue;
        }
        let mut afterwards = Vec::new();
        for payment in payments.iter().filter(|payment| stmt.targets().contains(&payment.of)) {
            match stmt {
                _ if starts_attempt && payment.is_totalled => {}
                Stmt::Set(var, expr) if let Some((op, step)) = expr.step_of(*var) => {
                    out.push(payment.made(op, step.clone()));
                }
                Stmt::Set(var, expr) => out.push(payment.made(Op::Add, Expr::unchecked(Op::Sub, expr.clone(), *var))),
                _ => {
                    out.push(payment.made(Op::Sub, payment.of.into()));
                    afterwards.push(payment.made(Op::Add, payment.of.into()));
                }
            }
        }
        let is_attempt = matches!(stmt, Stmt::Scene(Scene::Attempt, _));
        out.push(match stmt {
            Stmt::Choose(choice) => offered(choice),
            _ => stmt.with_bodies(|inner| paying(inner, payments, is_attempt)),
        });
        out.append(&mut afterwards);
    }
    out
}

impl Procedure {
    fn sum_of(&self, counts: impl Fn(&Metric) -> bool) -> Expr {
        let metrics = self.metrics.iter().chain(&self.unlisted).filter(|(metric, _)| counts(metric));
        metrics.fold(0.into(), |sum: Expr, (_, var)| sum + *var)
    }

    /// Each number that counts, with its divisor if it has one, and what a unit of it is worth.
    fn what_counts(&self, aim: &Aim) -> Vec<(Expr, Option<Expr>, Payoff)> {
        let mut counted = Vec::new();
        for Summand { weight, value, divisor } in &aim.top {
            counted.push((value.clone(), divisor.clone(), Payoff { top: *weight, ..Payoff::NOTHING }));
        }
        for Summand { weight, value, divisor } in aim.bottom.iter().flatten() {
            counted.push((value.clone(), divisor.clone(), Payoff { bottom: *weight, ..Payoff::NOTHING }));
        }
        let disasters = self.harm.clone().unwrap_or_else(|| self.ended_as(Kind::Disaster));
        let time = self.sum_of(|metric| metric.role == Some(Role::Time));
        let points_spent = self.sum_of(|metric| metric.is_points);
        counted.push((disasters, None, Payoff { disasters: 1.0, ..Payoff::NOTHING }));
        counted.push((time, None, Payoff { time: 1.0, ..Payoff::NOTHING }));
        counted.push((points_spent, None, Payoff { points_spent: 1.0, ..Payoff::NOTHING }));
        counted
    }

    /// The problem of doing as well by an aim as can be done.
    pub fn aims(&self, aim: &Aim, sights: Sights) -> Aims {
        let mut accounts = Vec::new();
        let mut payments = Vec::new();
        let mut measures = Vec::new();
        for (value, divisor, each) in self.what_counts(aim) {
            let gain = Var((self.variables.len() + accounts.len()) as u32);
            let is_quotient = divisor.is_some();
            let mut multiples = Vec::new();
            measures.push(match divisor {
                Some(divisor) => Measure::by(value, divisor),
                None => Measure::of(split(&value, 1, &mut multiples)),
            });
            let mut so_far = Expr::from(0);
            for (var, times) in multiples {
                let in_one_attempt = self.totals.iter().find(|(total, _)| *total == var).map(|(_, own)| *own);
                let is_totalled = in_one_attempt.is_some();
                payments.push(Payment { of: in_one_attempt.unwrap_or(var), times, to: gain, is_totalled });
                so_far = so_far + in_one_attempt.map_or(var.into(), |own| var + own) * times;
            }
            accounts.push(Account { each, gain, is_quotient, so_far });
        }
        measures.extend(accounts.iter().map(|account| Measure::of(account.gain)));

        let mut body = paying(&self.body, &payments, false);
        if sights == Sights::Dropped {
            each_choice(&mut body, &mut |choice| choice.sights.clear());
        }
        let program = self.program_of(body, measures).with_unknowns(accounts.len());
        let (program, kept_within) = program.optimised().coarsened();
        Aims { program, accounts, better: aim.better, is_rate: aim.bottom.is_some(), kept_within }
    }
}
