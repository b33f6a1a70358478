//! A spell inscribed in an item.

use super::challenge::{self, ENCHANTING, EXPLODED, GRADE, NAMES, NATURAL, PASSED, RUINED, Workshop};
use super::tables::{ACTIONS, CONCENTRATION, CONSTANTS, SCROLL_PRICES, UP_TO};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure};
use crate::program::{Expr, Operand};
use crate::terms::{Kind, Metric, Outcome, Role, Step};

const SPELL_SKILL: Field = Field::number("spell_skill", -20..=100, "The skill in this spell.").of_character();
pub const POWER: Field = Field::new(
    "power",
    Shape::level(&CONCENTRATION),
    "The spell's Power, which sets the concentration, the price and any blast.",
);
const SCROLL_PRICE: Field = Field::number(
    "scroll_price",
    1..=10_000_000,
    "The price of a scroll of the spell; needed except at Power 2 and 3.",
)
.optional();
pub const INPUTS: &[Field] = &[ENCHANTING, SPELL_SKILL, POWER, SCROLL_PRICE];

pub const LIST_PRICE: Figure = Figure::new("list_price", "list price", "The scroll's price times the Power.");

pub const CAST: Step = Step::new("cast", "Spend the time and concentration, and roll the spell's skill.").exposing(&[
    NATURAL,
    PASSED,
    GRADE,
    ("cast_effectiveness", "The effectiveness that the casting earned."),
]);
pub const FINISH: Step =
    Step::new("finish", "Roll Enchanting to fix the spell; a critical lowers its Power to cast.").exposing(NAMES);

pub const MISCAST: Outcome = Outcome::new("miscast", Kind::Disaster, "The spell goes wild as it is cast.");

pub const METRICS: &[Metric] = &[
    Metric::new("effectiveness", "", "The total with which the item casts its spell.").playing(Role::Potency),
    Metric::new("casting_power", "Power", "The Power that casting it counts as.").unwanted(),
    Metric::new("casting_cost", "points", "The concentration that each casting takes.").unwanted(),
    Metric::new("actions", "actions", "The actions that each casting takes.").unwanted(),
];

pub fn attempt() -> Attempt {
    Attempt {
        name: "mythmaster/inscription".into(),
        summary: "Inscribe a spell in an item.".into(),
        inputs: joined(&[INPUTS]),
        rulings: challenge::RULINGS.to_vec(),
        tables: Table::all(&[&CONCENTRATION, &ACTIONS, &SCROLL_PRICES, &CONSTANTS]),
        figures: vec![LIST_PRICE],
        steps: vec![CAST, FINISH],
        outcomes: vec![RUINED, MISCAST, EXPLODED],
        metrics: joined(&[METRICS, challenge::METRICS]),
        example: "enchanting = 13\nspell_skill = 14\npower = 2".into(),
        rules: Rules::BuiltIn(build),
        ..Attempt::default()
    }
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let workshop = Workshop::new(setup, b)?;
    let inscription = Inscription::new(&workshop, b)?;
    inscription.write(b, 0.into(), |b| inscription.set_casting_cost(b, 0))
}

/// A spell to be inscribed.
pub struct Inscription<'a> {
    workshop: &'a Workshop<'a>,
    list_price: Expr,
    /// The concentration for the Power that casting counts as.
    concentration_to_cast: Expr,
    /// The highest cost for each number of actions.
    action_limits: Vec<i32>,
}

impl<'a> Inscription<'a> {
    pub fn new(workshop: &'a Workshop, b: &mut Builder) -> Result<Self> {
        let Setup { inputs, tables, .. } = workshop.setup;
        let power = inputs.number(&POWER);
        let price = match inputs.optional(&SCROLL_PRICE) {
            None if tables.find(&SCROLL_PRICES, &power.to_string()).is_some() => {
                tables.value(b, &SCROLL_PRICES, &power.to_string())?
            }
            _ => inputs.needed(&SCROLL_PRICE, &format!("a spell of Power {power}"))?,
        };
        let list_price = b.figure(&LIST_PRICE, Expr::from(price) * power)?.into();
        b.named(&SPELL_SKILL.name);

        let (casting_power, mut concentration_to_cast) = (b.named("casting_power"), Expr::from(0));
        for level in tables.levels(&CONCENTRATION.name) {
            concentration_to_cast =
                casting_power.reaches(level).pick(workshop.concentration(b, level)?, concentration_to_cast);
        }
        let action_limits = tables.entries(&ACTIONS).map(|entry| entry.number(b, &UP_TO)).collect::<Result<_>>()?;
        Ok(Self { workshop, list_price, concentration_to_cast, action_limits })
    }

    /// The steps `cast` and `finish`; `finished` adds to the second when it passes.
    pub fn write(&self, b: &mut Builder, glyph_bonus: Expr, finished: impl FnOnce(&mut Builder)) -> Result<()> {
        let Workshop { setup, .. } = self.workshop;
        let power = setup.inputs.number(&POWER);
        let concentration = self.workshop.concentration(b, power)?;
        let [minutes_each, plain, per_grade] =
            setup.tables.constants(b, &CONSTANTS, ["minutes_per_price", "effectiveness", "critical_effectiveness"])?;
        let [spell_skill, cast_effectiveness] = b.names([&SPELL_SKILL.name, "cast_effectiveness"]);

        b.step(&CAST, |b| {
            Workshop::spend(b, self.list_price.clone() * minutes_each, concentration);
            let roll = self.workshop.challenge(b, "The spell", spell_skill);
            roll.must_pass(b, &MISCAST, &RUINED);
            b.set(cast_effectiveness, roll.grade * per_grade + plain);
        });
        b.step(&FINISH, |b| {
            let roll = self.workshop.enchant(b);
            self.workshop.explode(b, roll, power, [(6, 1), (12, 2)]);
            roll.must_pass(b, &EXPLODED, &RUINED);
            b.set_named("effectiveness", cast_effectiveness + glyph_bonus);
            b.set_named("casting_power", (Expr::from(power) - roll.grade).at_least(1));
            finished(b);
        });
        Ok(())
    }

    /// Sets `casting_cost` and `actions`, with crystals that supply so much.
    pub fn set_casting_cost(&self, b: &mut Builder, supply: i32) {
        let cost = b.named("casting_cost");
        b.set(cost, (self.concentration_to_cast.clone() - supply).at_least(0));
        b.set_named(
            "actions",
            self.action_limits.iter().fold(Expr::from(0), |actions, &limit| actions + cost.exceeds(limit)),
        );
    }
}
