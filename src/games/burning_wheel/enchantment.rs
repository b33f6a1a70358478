//! An enchantment: what it takes, and its sheet.

use super::artha::{self, Artha};
use super::design::{Design, EFFECT};
use super::enchantment_steps::{self as steps, Enchantment};
use super::tables::{ANTECEDENTS, CONSTANTS, DURATIONS, EFFECTS, EXTERNAL_DURATIONS, QUANTITIES, TARGETS, TRIGGERS};
use super::test::{DICE, ENCHANTER, ENCHANTING};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, Values, Weights, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Clock, Figure, Metric, Role};

fn extracts(inputs: &Values) -> bool {
    inputs.get(&EXTRACT_DICE).is_some()
}

fn lasts_until_failure(inputs: &Values) -> bool {
    matches!(inputs.word(&DURATION), "" | "first_failure")
}

pub const EFFECT_LIST: Field =
    Field::new("effects", Shape::list(const { &EFFECT }), "What the item does: one effect or more.");
pub const ANTECEDENT: Field =
    Field::new("antecedent", Shape::row(&ANTECEDENTS), "The kind of trait that it draws on.").or_word("cosmetic");
pub const IDENTIFY_DICE: Field = Field::number("identify_dice", 0..=500, "The pool that identifies the antecedent.")
    .optional()
    .of_character()
    .only_if(extracts);
pub const EXTRACT_DICE: Field =
    Field::number("extract_dice", 0..=500, "The pool that extracts it; leave out if it is in hand.")
        .optional()
        .of_character();
pub const TRAIT_COST: Field =
    Field::number("trait_cost", 1..=100, "The trait's cost, which is the Ob to extract it.").or(3).only_if(extracts);
pub const EXTRACTIONS: Field =
    Field::number("extractions", 1..=100, "How many antecedents must be extracted.").or(1).only_if(extracts);
pub const VESSEL_DICE: Field =
    Field::number("vessel_dice", 0..=500, "The pool that makes the vessel; leave out if it is in hand.")
        .optional()
        .of_character();
pub const VESSEL_OB: Field = Field::number("vessel_ob", 1..=100, "The Ob to make the vessel.").optional();
pub const NAMED_VESSEL: Field = Field::flag("named_vessel", false, "Whether the vessel has a name.");
pub const DURATION: Field = Field::new(
    "duration",
    Shape::row(&DURATIONS),
    "How long the magic lasts; by default `first_failure`, or `condition` for a homunculus.",
)
.optional();
pub const EXTERNAL_DURATION: Field =
    Field::new("external_duration", Shape::row(&EXTERNAL_DURATIONS), "How long its effects on others last.")
        .or_word("scene");
pub const TRIGGER: Field =
    Field::new("trigger", Shape::row(&TRIGGERS), "What sets off the effects that have no trigger of their own.")
        .or_word("none");
pub const RECHARGEABLE: Field = Field::flag("rechargeable", false, "Whether it can be recharged.");
pub const MODULAR: Field = Field::flag("modular", false, "Whether it can be added to later.");
pub const QUANTITY: Field =
    Field::new("quantity", Shape::row(&QUANTITIES), "The size of the batch, which adds to the Ob.").or_word("unique");
pub const FAILURE: Field = Field::choice(
    "failure",
    &["straight", "sacrifice", "curse", "perversion", "ooze", "puca", "mimic", "freedom"],
    "What the GM says a failure will mean; the last four are for a homunculus.",
);

pub const WIELDER_DICE: Field =
    Field::number("wielder_dice", 0..=500, "The wielder's usual pool, to count uses until a failure.")
        .optional()
        .only_if(lasts_until_failure);
pub const WIELDER_OB: Field =
    Field::number("wielder_ob", 1..=100, "The wielder's usual Ob.").optional().only_if(lasts_until_failure);
pub const RITUAL_DICE: Field =
    Field::number("ritual_dice", 0..=500, "The wielder's pool for a `ritual` trigger.").optional();

pub const ITEM_TARGET_DICE: Field = Field::choice(
    "item_target_dice",
    &["each", "once"],
    "Whether the +1D for targeting the item comes with each such effect.",
);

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
