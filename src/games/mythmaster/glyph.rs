//! A glyph, which gives an item a bonus.

use super::challenge::{self, ENCHANTING, NAMES, RUINED, Workshop};
use super::tables::{CONCENTRATION, CONSTANTS};
use crate::games::{Attempt, Field, Rules, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::Builder;
use crate::program::Expr;
use crate::terms::{Kind, Metric, Outcome, Role, Step};

const BONUS: Field = Field::new(
    "bonus",
    Shape::level(&CONCENTRATION),
    "What it adds to its item; more takes longer and more concentration.",
);
pub const BASE_ITEM_MINUTES: Field =
    Field::number("base_item_minutes", 1..=10_000_000, "How long the base item took to craft.");

pub const GLYPH: Step = Step::new("glyph", "Spend the time and concentration, and roll Enchanting.").exposing(NAMES);
pub const DESTROYED: Outcome = Outcome::new("destroyed", Kind::Disaster, "The glyph destroys the item.");
pub const FINAL_BONUS: Metric = Metric::new("final_bonus", "", "The glyph's bonus, with any from a critical.").wanted();

pub fn attempt() -> Attempt {
    Attempt {
        name: "mythmaster/glyph".into(),
        summary: "Inscribe a glyph that gives an item a bonus.".into(),
        inputs: vec![ENCHANTING, BONUS, BASE_ITEM_MINUTES],
        rulings: challenge::RULINGS.to_vec(),
        tables: Table::all(&[&CONCENTRATION, &CONSTANTS]),
        steps: vec![GLYPH],
        outcomes: vec![RUINED, DESTROYED],
        metrics: joined(&[&[FINAL_BONUS.playing(Role::Potency)], challenge::METRICS]),
        example: "enchanting = 12\nbonus = 2\nbase_item_minutes = 640".into(),
        rules: Rules::BuiltIn(|setup, b| {
            Workshop::new(setup, b)?.glyph(b, setup.inputs.number(&BONUS), setup.inputs.number(&BASE_ITEM_MINUTES))
        }),
        ..Attempt::default()
    }
}

impl Workshop<'_> {
    pub fn glyph(&self, b: &mut Builder, bonus: i32, base_item_minutes: i32) -> Result<()> {
        let (concentration, divisor) = (self.concentration(b, bonus)?, self.constant(b, "glyph_divisor")?);
        b.step(&GLYPH, |b| {
            Self::spend(b, (Expr::from(base_item_minutes) * bonus + (divisor - 1)) / divisor, concentration);
            let roll = self.enchant(b);
            roll.must_pass(b, &DESTROYED, &RUINED);
            b.set_named("final_bonus", roll.by_grade([0, (bonus / 4).max(1), (bonus / 2).max(1)]) + bonus);
        });
        Ok(())
    }
}
