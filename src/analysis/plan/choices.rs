//! Puts best play in terms of what a player looks at.

use super::rules::{Example, Rule, fit};
use crate::engine::best::{Best, Merit, Situation, Situations};
use crate::procedure::{Point, Procedure};
use crate::program::{Choice, Expr, Operand, Sight, Var, Wording};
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

/// Reads one part of a merit.
type MeritPart = fn(&Merit) -> f64;

/// The part of a merit that a plan is for, and what best play gains of that in all by not taking the lowest option.
/// Where every way of playing ties on the aim, it is whatever settles the tie.
fn purpose(strict: &[Situations]) -> Option<(MeritPart, f64)> {
    let parts: [MeritPart; 3] = [|merit| merit.aim, |merit| merit.safety, |merit| merit.speed];
    let gain = |part: MeritPart| {
        let all = strict.iter().flat_map(|situations| &situations.met);
        all.map(|Situation { visits, merits, best, .. }| visits * (part(&merits[*best]) - part(&merits[0])))
            .sum::<f64>()
    };
    parts.into_iter().map(|part| (part, gain(part))).find(|(_, gain)| *gain > 1e-9)
}

pub fn of(procedure: &Procedure, best: &Best) -> Vec<Choices> {
    let (straying, strict) = (best.situations(STRAYING), best.situations(0.0));
    let purpose = purpose(&strict);
    let choices = straying.iter().zip(&strict).map(|(Situations { choice, vars: state, met: examples }, strict)| {
        let [looked_at, rest] = sights(procedure, choice, state);
        let (looks_at, shown, mut values) =
            (looked_at.len(), [looked_at, rest].concat(), vec![0; procedure.variables.len()]);
        let mut read = |situation: &Situation| {
            state.iter().zip(&situation.state).for_each(|(var, value)| values[var.index()] = *value);
            let value = |expr: &Expr| expr.eval(&values).unwrap_or_default();
            (value(&choice.lowest), shown.iter().map(|sight| value(&sight.value)).collect::<Vec<i32>>())
        };
        let mut example = |situation: &Situation, (part, gain): (MeritPart, f64)| {
            let (lowest, mut seen) = read(situation);
            seen.truncate(looks_at);
            let worths = situation.merits.iter().enumerate().map(|(option, merit)| {
                let is_wasted =
                    option > 0 && situation.best == 0 && (part(merit) - part(&situation.merits[0])).abs() < 1e-9;
                situation.visits * (part(merit) / gain + PRICE * merit.thrift - if is_wasted { WASTE } else { 0.0 })
            });
            Example { seen, lowest, worths: worths.collect() }
        };
        let rules = purpose
            .map(|purpose| fit(examples.iter().map(|situation| example(situation, purpose)).collect()))
            .unwrap_or_default();
        let table = strict.met.iter().map(|situation| {
            let ((lowest, seen), Situation { visits, merits, best, .. }) = (read(situation), situation);
            Met { seen, visits: *visits, taken: lowest + *best as i32, gain: merits[*best].aim - merits[0].aim }
        });
        let mut table: Vec<Met> = table.collect();
        table.sort_by(|a, b| a.seen.cmp(&b.seen));
        let options = [choice.lowest.clone(), choice.highest.clone()];
        Choices { point: procedure.points[choice.point].clone(), position: choice.point, shown, rules, table, options }
    });
    choices.collect()
}
