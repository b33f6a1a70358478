//! Plays one trial with real faces on real dice, and keeps a record of it.
//!
//! It runs the procedure as it was built, with no tables and no optimiser, so it is also the check on both.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::dice::{Dice, Part, Reading, Thrown};
use crate::limits;
use crate::procedure::Procedure;
use crate::program::{Cause, Chance, Draw, Expr, Fault, Label, OUTCOME, Op, Scene, SiteId, Stmt, Var};

/// A longer trial is played to its end, but recorded only this far.
pub const MOST_EVENTS: usize = 50_000;

/// Something that happened in a trial.
#[derive(Debug, Clone)]
pub enum Event<'a> {
    Enter(&'a Scene),
    Exit,
    /// A loop starts a round.
    Round,
    Rolled {
        label: &'a str,
        dice: Dice,
        thrown: Vec<Thrown>,
        reading: Reading,
        parts: &'a [Part],
    },
    /// A decision was made among more options than one, with the variables as they were.
    Chose {
        point: usize,
        options: std::ops::RangeInclusive<i32>,
        taken: i32,
        values: Vec<i32>,
    },
    /// A variable was given a value, which may be the one that it had. It is idle if that only says that something
    /// still hasn't happened.
    Set {
        var: Var,
        value: i32,
        is_idle: bool,
    },
}

/// Fair dice from a seed.
pub fn seeded_dice(seed: u64) -> impl FnMut(i32) -> i32 {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    move |sides| ((u128::from(generator.next_u64()) * sides as u128) >> 64) as i32 + 1
}

/// A finished trial.
pub struct Trial<'a> {
    pub values: Vec<i32>,
    /// Empty unless it was recorded.
    pub events: Vec<Event<'a>>,
    pub operations: u64,
}

impl Trial<'_> {
    pub fn value(&self, var: Var) -> i32 {
        self.values[var.index()]
    }

    /// Its outcome's position in the procedure's list.
    pub fn outcome(&self) -> usize {
        self.value(OUTCOME) as usize - 1
    }
}

/// Plays a trial. `throw` is given a die's sides and gives its face.
pub fn play<'a>(procedure: &'a Procedure, throw: &mut dyn FnMut(i32) -> i32, record: bool) -> Result<Trial<'a>, Fault> {
    let trial = Trial { values: vec![0; procedure.variables.len()], events: Vec::new(), operations: 0 };
    let mut player = Player { trial, throw, record };
    player.list(&procedure.body)?;
    Ok(player.trial)
}

/// Whether a 0 from this expression is a result, and not a reset or a total that nothing was added to.
fn is_worked_out(var: Var, expr: &Expr) -> bool {
    let mut reads_itself = false;
    expr.each_var(&mut |read| reads_itself |= read == var);
    !reads_itself && expr.constant().is_none()
}

fn is_an_amount(expr: &Expr) -> bool {
    match expr {
        Expr::Const(_) | Expr::Binary(Op::Less | Op::AtMost | Op::Equal | Op::Unequal, ..) => false,
        Expr::Select(parts) => parts[1..].iter().any(is_an_amount),
        Expr::Binary(_, parts, _) => parts.iter().any(is_an_amount),
        Expr::Var(_) | Expr::Entry(..) => true,
    }
}

struct Player<'a, 'b> {
    trial: Trial<'a>,
    throw: &'b mut dyn FnMut(i32) -> i32,
    record: bool,
}

impl<'a> Player<'a, '_> {
    fn tell(&mut self, event: Event<'a>) {
        if self.record && self.trial.events.len() < MOST_EVENTS {
            self.trial.events.push(event);
        }
    }

    /// Gives the label that the statements left by, if they did.
    fn list(&mut self, body: &'a [Stmt]) -> Result<Option<Label>, Fault> {
        for stmt in body {
            self.trial.operations += 1;
            if let Some(label) = self.statement(stmt)? {
                return Ok(Some(label));
            }
        }
        Ok(None)
    }

    fn statement(&mut self, stmt: &'a Stmt) -> Result<Option<Label>, Fault> {
        match stmt {
            Stmt::Set(var, expr) => {
                let value = expr.eval(&self.trial.values)?;
                let is_new = std::mem::replace(&mut self.trial.values[var.index()], value) != value;
                if self.record && (is_new || value != 0 || is_worked_out(*var, expr)) {
                    self.tell(Event::Set { var: *var, value, is_idle: !is_new && value == 0 && !is_an_amount(expr) });
                }
            }
            Stmt::Draw(draw) => self.roll(draw)?,
            Stmt::Choose(choice) => {
                let values = &self.trial.values;
                let low = choice.lowest.eval(values)?;
                let high = choice.highest.eval(values)?;
                let wanted = choice.wanted.eval(values)?;
                let taken = wanted.min(high).max(low);
                if self.record && low < high {
                    self.tell(Event::Chose { point: choice.point, options: low..=high, taken, values: values.clone() });
                }
                self.trial.values[choice.into.index()] = taken;
            }
            Stmt::If(condition, yes, no) => {
                return self.list(if condition.eval(&self.trial.values)? != 0 { yes } else { no });
            }
            Stmt::Block(label, body) => return Ok(self.list(body)?.filter(|left| left != label)),
            Stmt::Leave(label) => return Ok(Some(*label)),
            Stmt::Loop(repeat) => {
                for _ in 0..repeat.rounds {
                    self.trial.operations += 1;
                    self.tell(Event::Round);
                    if let Some(label) = self.list(&repeat.body)? {
                        return Ok(Some(label));
                    }
                    self.within_budget(repeat.site)?;
                }
            }
            Stmt::Scene(Scene::Stretch(_), body) => return self.list(body),
            Stmt::Scene(scene, body) => {
                self.tell(Event::Enter(scene));
                let left = self.list(body)?;
                self.tell(Event::Exit);
                return Ok(left);
            }
        }
        Ok(None)
    }

    fn within_budget(&self, site: SiteId) -> Result<(), Fault> {
        if self.trial.operations > limits::BATCH_OPERATIONS { Err(Cause::TooLong.at(site)) } else { Ok(()) }
    }

    fn roll(&mut self, draw: &'a Draw) -> Result<(), Fault> {
        let Chance::Roll(roll) = &draw.chance else { unreachable!("only the optimiser makes other draws") };
        let dice = roll.dice.try_map(|&at| draw.arguments[at].eval(&self.trial.values))?;
        let dice = dice.checked().map_err(|error| Cause::Dice(error).at(draw.site))?;
        let side = |sides| {
            self.trial.operations += 1;
            (self.throw)(sides)
        };
        let (reading, thrown) = dice.throw(&roll.parts, side, self.record);
        for (var, value) in draw.into.iter().zip(&reading.0) {
            self.trial.values[var.index()] = *value;
        }
        self.tell(Event::Rolled { label: &roll.label, dice, thrown, reading, parts: &roll.parts });
        Ok(())
    }
}
