//! A focus crystal, which supplies concentration.

use super::challenge::{self, Challenge, ENCHANTING, EXPLODED, NAMES, Workshop};
use super::tables::{CONCENTRATION, CONSTANTS};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::Builder;
use crate::program::{Expr, Operand};
use crate::terms::{Kind, Metric, Outcome, Role, Step};

const BONUS: Field = Field::new(
    "bonus",
    Shape::level(&CONCENTRATION),
    "The concentration that it is to supply; each point takes an hour.",
);
pub const CRYSTAL: Step =
    Step::new("crystal", "Spend the time and concentration on a gem, and roll Enchanting.").exposing(NAMES);
const PLAIN_GEM: Outcome = Outcome::new("plain_gem", Kind::Failure, "The gem stays an ordinary gem.");

pub fn attempt() -> Attempt {
    Attempt {
        name: "mythmaster/crystal".into(),
        summary: "Turn a gem into a focus crystal.".into(),
        inputs: vec![ENCHANTING, BONUS],
        rulings: challenge::RULINGS.to_vec(),
        tables: Table::all(&[&CONCENTRATION, &CONSTANTS]),
        steps: vec![CRYSTAL],
        outcomes: vec![PLAIN_GEM, EXPLODED],
        metrics: joined(&[
            &[Metric::new("supply", "points", "The concentration that it supplies.").playing(Role::Potency)],
            challenge::METRICS,
        ]),
        example: "enchanting = 12\nbonus = 5".into(),
        rules: Rules::BuiltIn(build),
        ..Attempt::default()
    }
}

/// A crystal to be made.
#[derive(Clone, Copy)]
pub struct Crystal {
    bonus: i32,
    minutes_each: i32,
    concentration: i32,
}

impl Crystal {
    pub fn new(workshop: &Workshop, b: &mut Builder, bonus: i32) -> Result<Self> {
        Ok(Self {
            bonus,
            minutes_each: workshop.constant(b, "crystal_minutes")?,
            concentration: workshop.concentration(b, bonus)?,
        })
    }

    pub fn make(self, workshop: &Workshop, b: &mut Builder) -> Challenge {
        let (roll, full) = (workshop.enchant(b), self.concentration);
        let spent = roll.passed.pick(roll.by_grade([full, (full + 1) / 2, 0]), full);
        Workshop::spend(b, Expr::from(self.minutes_each) * self.bonus, spent);
        self.explode(workshop, b, roll);
        roll
    }

    /// Does its damage if the roll was a catastrophe.
    pub fn explode(self, workshop: &Workshop, b: &mut Builder, roll: Challenge) {
        workshop.explode(b, roll, self.concentration, [(3, 0), (6, 0)]);
    }
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let workshop = Workshop::new(setup, b)?;
    let crystal = Crystal::new(&workshop, b, setup.inputs.number(&BONUS))?;
    b.step(&CRYSTAL, |b| {
        crystal.make(&workshop, b).must_pass(b, &EXPLODED, &PLAIN_GEM);
        b.set_named("supply", crystal.bonus);
    });
    Ok(())
}
