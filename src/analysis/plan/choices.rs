//! Puts best play in terms of what a player looks at.

use super::thumb::{Example, Rule, fit};
use crate::engine::best::{Best, Merit, Situation};
use crate::procedure::{AIMS, Choice, Expr, Operand, Point, Procedure, Sight, Var, Wording};
use crate::words::spoken;

/// Rules are fitted to a player who strays this often, since one who follows them will leave best play's path too.
const STRAYING: f64 = 0.03;

/// What a point that is spent counts against a rule, as a share of all that best play gains.
const PRICE: f64 = 0.005;

/// The same for taking an option that gains nothing at all, which no player would.
const WASTE: f64 = 0.05;

/// One situation that best play comes to.
#[derive(Debug, Clone)]
pub struct Met {
    /// One for each of its decision's `shown`.
    pub seen: Vec<i32>,
    /// How often a trial comes to it, on average.
    pub visits: f64,
    pub taken: i32,
    /// What that gains of the aim over the lowest option.
    pub gain: f64,
}

/// How one decision is best made.
#[derive(Debug, Clone)]
pub struct Choices {
    pub point: Point,
    /// Its position among the procedure's points.
    pub position: usize,
    /// What the player looks at, and then all else that the full table depends on.
    pub shown: Vec<Sight>,
    /// The first that fits is followed, and with none the lowest option is taken.
    pub rules: Vec<Rule>,
    pub table: Vec<Met>,
    options: [Expr; 2],
}

impl Choices {
    /// The option that its rules want.
    pub(super) fn by_rules(&self) -> Expr {
        let wanted = |otherwise: Expr, rule: &Rule| {
            rule.test(&self.shown).pick(rule.amount.expr(&self.shown, &self.options), otherwise)
        };
        self.rules.iter().rev().fold(self.options[0].clone(), wanted)
    }
}

/// The sights that follow from the state and the named variables that they leave out; and then the rest of the state.
fn sights(procedure: &Procedure, choice: &Choice, state: &[Var]) -> [Vec<Sight>; 2] {
    let reads = |sight: &Sight| {
        let mut vars = Vec::new();
        sight.value.each_var(&mut |var| vars.push(var));
        vars
    };
    let is_known =
        |sight: &&Sight| sight.value.constant().is_none() && reads(sight).iter().all(|var| state.contains(var));
    let mut looked_at: Vec<Sight> = choice.sights.iter().filter(is_known).cloned().collect();
    let (read, mut rest) = (looked_at.iter().flat_map(reads).collect::<Vec<_>>(), Vec::new());
    for &var in state.iter().filter(|&&var| choice.sights.iter().all(|sight| sight.value != var.into())) {
        let name = procedure.variables[var.index()].as_deref();
        let sight = Sight {
            wording: Wording::Named(name.map_or_else(|| format!("unnamed {}", rest.len() + 1), spoken)),
            value: var.into(),
        };
        if name.is_some() && !read.contains(&var) { &mut looked_at } else { &mut rest }.push(sight);
    }
    [looked_at, rest]
}

/// What each aim gains in all by not taking the lowest option.
fn gains<'a>(situations: impl Iterator<Item = &'a Situation>) -> Merit {
    situations.fold(Merit::default(), |sum, Situation { visits, merits, best, .. }| {
        std::array::from_fn(|aim| sum[aim] + visits * (merits[*best][aim] - merits[0][aim]))
    })
}

pub fn of(procedure: &Procedure, best: &Best) -> Vec<Choices> {
    let (straying, strict) = (best.situations(STRAYING), best.situations(0.0));
    // Where every way of playing ties on the aim, the plan is for whatever settles that.
    let gains = gains(strict.iter().flat_map(|(_, _, situations)| situations));
    let aim = (0..AIMS - 1).find(|&aim| gains[aim] > 1e-9);
    let choices = straying.iter().zip(&strict).map(|((choice, state, examples), (_, _, met))| {
        let [looked_at, rest] = sights(procedure, choice, state);
        let (looks_at, shown, mut values) =
            (looked_at.len(), [looked_at, rest].concat(), vec![0; procedure.variables.len()]);
        let mut read = |situation: &Situation| {
            state.iter().zip(&situation.state).for_each(|(var, value)| values[var.index()] = *value);
            let value = |expr: &Expr| expr.eval(&values).unwrap_or_default();
            (value(&choice.terms[0]), shown.iter().map(|sight| value(&sight.value)).collect::<Vec<i32>>())
        };
        let mut example = |situation: &Situation, aim: usize| {
            let (lowest, mut seen) = read(situation);
            seen.truncate(looks_at);
            let worths = situation.merits.iter().enumerate().map(|(option, merit)| {
                let is_wasted =
                    option > 0 && situation.best == 0 && (merit[aim] - situation.merits[0][aim]).abs() < 1e-9;
                situation.visits
                    * (merit[aim] / gains[aim] + PRICE * merit[AIMS - 1] - if is_wasted { WASTE } else { 0.0 })
            });
            Example { seen, lowest, worths: worths.collect() }
        };
        let rules =
            aim.map(|aim| fit(examples.iter().map(|situation| example(situation, aim)).collect())).unwrap_or_default();
        let table = met.iter().map(|situation| {
            let ((lowest, seen), Situation { visits, merits, best, .. }) = (read(situation), situation);
            Met { seen, visits: *visits, taken: lowest + *best as i32, gain: merits[*best][0] - merits[0][0] }
        });
        let mut table: Vec<Met> = table.collect();
        table.sort_by(|a, b| a.seen.cmp(&b.seen));
        let options = [choice.terms[0].clone(), choice.terms[1].clone()];
        Choices { point: procedure.points[choice.point].clone(), position: choice.point, shown, rules, table, options }
    });
    choices.collect()
}
