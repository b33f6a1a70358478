//! Restates a procedure as a problem of best play: what is gained on the way, and what at the end.
//!
//! A total that an aim adds up is paid out as it changes. So it need not be remembered, and days, points spent and
//! gold that nothing else reads don't tell states apart.

use super::passes::{Program, Range};
use super::stmt::each_choice;
use super::{Better, Choice, Expr, Kind, Measure, Metric, OUTCOME, Op, Operand, Procedure, Role, Scene, Stmt, Var};

/// The aim, and then what settles its ties: disasters, time and points spent.
pub const AIMS: usize = 4;

pub struct Aims {
    /// Its open decisions are its only ones. Its first measures are what each aim gets at the end.
    pub program: Program,
    /// By variable, the range that the program keeps it within, since values beyond make no difference.
    pub kept_within: Vec<Range>,
    /// What each aim gets on the way is added to one of these, which nothing reads.
    pub gains: [Var; AIMS],
    /// 1 where more is better, and -1 where less is.
    pub signs: [f64; AIMS],
    /// What the aim has already been paid, at any decision.
    pub so_far: Expr,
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
    let [low, high, _] = choice.terms.clone();
    if !choice.is_open {
        return Stmt::Set(choice.into, choice.taken());
    }
    let open = Choice { terms: [low.clone(), high.clone(), 0.into()], ..choice.clone() };
    Stmt::If(high.exceeds(low.clone()), vec![Stmt::Choose(Box::new(open))], vec![Stmt::Set(choice.into, low)])
}

fn paying(body: &[Stmt], payments: &[Payment], starts_attempt: bool) -> Vec<Stmt> {
    let mut out = Vec::new();
    for stmt in body {
        let is_due =
            |payment: &&Payment| stmt.targets().contains(&payment.of) && !(starts_attempt && payment.is_totalled);
        let pay = |op: Op, amount: &dyn Fn(Var) -> Expr| {
            let paid = |payment: &Payment| Expr::unchecked(Op::Mul, amount(payment.of), payment.times);
            let due = payments.iter().filter(is_due);
            due.map(|payment| Stmt::Set(payment.to, Expr::unchecked(op, payment.to, paid(payment)))).collect::<Vec<_>>()
        };
        let (before, after) = match stmt {
            Stmt::Set(var, Expr::Var(same)) if var == same => continue,
            Stmt::Set(var, expr) if let Some((op, step)) = expr.step_of(*var) => {
                (pay(op, &|_| step.clone()), Vec::new())
            }
            Stmt::Set(_, expr) => (pay(Op::Add, &|var| Expr::unchecked(Op::Sub, expr.clone(), var)), Vec::new()),
            _ => (pay(Op::Sub, &Expr::from), pay(Op::Add, &Expr::from)),
        };
        let own = match stmt {
            Stmt::Choose(choice) => offered(choice),
            _ => stmt.with_bodies(|inner| paying(inner, payments, matches!(stmt, Stmt::Scene(Scene::Attempt, _)))),
        };
        out.extend(before.into_iter().chain([own]).chain(after));
    }
    out
}

impl Procedure {
    fn sum_of(&self, counts: impl Fn(&Metric) -> bool) -> Expr {
        let metrics = self.metrics.iter().chain(&self.unlisted).filter(|(metric, _)| counts(metric));
        metrics.fold(0.into(), |sum: Expr, (_, var)| sum + *var)
    }

    /// The problem of making the mean of `aim` as good as it can be.
    pub fn aims(&self, aim: &Expr, better: Better, sights: Sights) -> Aims {
        let disasters = if self.series.is_some() {
            self.sum_of(|metric| metric.risk.is_some())
        } else {
            self.ended_as(Kind::Disaster)
        };
        let aims = [
            aim.clone(),
            disasters,
            self.sum_of(|metric| metric.role == Some(Role::Time)),
            self.sum_of(|metric| metric.is_points),
        ];
        let gains: [Var; AIMS] = std::array::from_fn(|at| Var((self.variables.len() + at) as u32));
        let (mut payments, mut measures, mut so_far) = (Vec::new(), Vec::new(), Expr::from(0));
        for (aim, to) in aims.iter().zip(gains) {
            let mut multiples = Vec::new();
            measures.push(Measure::of(split(aim, 1, &mut multiples)));
            for (var, times) in multiples {
                let own = self.totals.iter().find(|(total, _)| *total == var).map(|(_, own)| *own);
                payments.push(Payment { of: own.unwrap_or(var), times, to, is_totalled: own.is_some() });
                if to == gains[0] {
                    so_far = so_far + own.map_or(var.into(), |own| var + own) * times;
                }
            }
        }
        measures.extend(gains.map(Measure::of));
        let (mut body, variables) = (paying(&self.body, &payments, false), self.variables.len() + AIMS);
        if sights == Sights::Dropped {
            each_choice(&mut body, &mut |choice| choice.sights.clear());
        }
        let program = Program { body, exit: self.exit, measures, variables, unknown: AIMS, is_optimised: false };
        let signs = [if better == Better::More { 1.0 } else { -1.0 }, -1.0, -1.0, -1.0];

        let (program, kept_within) = program.optimised().coarsened();
        Aims { program, kept_within, gains, signs, so_far }
    }
}
