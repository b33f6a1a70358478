//! The inputs and rulings of an enchantment.

use super::effect::EFFECT;
use super::tables::{ANTECEDENTS, DURATIONS, EXTERNAL_DURATIONS, QUANTITIES, TRIGGERS};
use crate::games::{Field, Shape, Values};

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
