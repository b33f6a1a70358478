//! An enchantment: its declaration, and its sheet.

use super::artha::{self, Artha};
use super::design::Design;
use super::enchantment_inputs::*;
use super::enchantment_steps::{self as steps, Enchantment};
use super::tables::{ANTECEDENTS, CONSTANTS, DURATIONS, EFFECTS, EXTERNAL_DURATIONS, QUANTITIES, TARGETS, TRIGGERS};
use super::test::{DICE, ENCHANTER, ENCHANTING};
use crate::games::{Attempt, Rules, Setup, Table, Weights, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure};
use crate::terms::{Clock, Metric, Role};

const OBSTACLE: Figure = Figure::new("obstacle", "Ob", "The obstacle, and the days of work.").changeable();
const HOMUNCULUS: Figure = Figure::flag("homunculus", "1 if it has both `vitality` and `mobility`.");

pub fn attempt() -> Attempt {
    Attempt {
        name: "burning-wheel/enchantment".into(),
        summary: "Design an item, extract its antecedent, and enchant it.".into(),
        inputs: joined(&[
            ENCHANTER,
            &[EFFECT_LIST, DURATION, TRIGGER, EXTERNAL_DURATION, QUANTITY, RECHARGEABLE, MODULAR, FAILURE],
            artha::INPUTS,
            &[ANTECEDENT, EXTRACT_DICE, IDENTIFY_DICE, TRAIT_COST, EXTRACTIONS, VESSEL_DICE, VESSEL_OB, NAMED_VESSEL],
            &[WIELDER_DICE, WIELDER_OB, RITUAL_DICE],
        ]),
        rulings: vec![ITEM_TARGET_DICE],
        tables: Table::all(&[
            &EFFECTS,
            &TARGETS,
            &DURATIONS,
            &EXTERNAL_DURATIONS,
            &TRIGGERS,
            &ANTECEDENTS,
            &QUANTITIES,
            &CONSTANTS,
        ]),
        figures: vec![OBSTACLE, DICE, HOMUNCULUS],
        steps: steps::STEPS.to_vec(),
        outcomes: steps::OUTCOMES.to_vec(),
        metrics: joined(&[
            &[
                Metric::new("extra_successes", "successes", "Successes over the obstacle.").playing(Role::Potency),
                Metric::new("failure_margin", "successes", "How far a failed test fell short.").playing(Role::Drain),
                Metric::new(
                    "uses",
                    "uses",
                    "Tests that the item serves, up to 100; 0 if its duration isn't counted in uses.",
                )
                .playing(Role::Duration)
                .where_zero_means("not counted in uses"),
                Metric::time("days", Clock::Days, "Time spent enchanting."),
                Metric::new("items", "items", "Items made, flawed ones included.").wanted(),
                Metric::new("ritual_fails", "", "1 if the wielder fails the trigger's ritual.").unwanted(),
            ],
            artha::METRICS,
        ]),
        carries: artha::INPUTS.to_vec(),
        decisions: artha::DECISIONS.to_vec(),
        worth: Some(Weights { gain: None, paid: "days", assumption: "one working item is as good as another" }),
        example: "enchanting = 6\nbonus_dice = 1\neffects = [{ kind = \"advantage\", amount = 2 }]\n\
              duration = \"die_of_fate\"\ntrigger = \"none\"\npersona = 0"
            .into(),
        rules: Rules::BuiltIn(build),
        ..Attempt::default()
    }
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let design = Design::new(setup, b)?;
    let artha = Artha::new(setup, b, setup.inputs.number(&ENCHANTING));
    let (obstacle, dice) = design.add_up(setup, b, artha)?;
    let (obstacle, dice) = (b.figure(&OBSTACLE, obstacle)?, b.figure(&DICE, dice)?);
    b.figure(&HOMUNCULUS, design.is_homunculus)?;
    Enchantment { setup, design, artha, obstacle, dice }.write(b)
}
