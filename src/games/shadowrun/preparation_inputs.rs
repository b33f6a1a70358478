//! The inputs and rulings of a preparation.

use super::tables::TRIGGERS;
use crate::games::{Field, Shape};

pub const SPELL_DRAIN: Field =
    Field::number("spell_drain", 0..=100, "The spell's drain value, before its trigger and any reagents.");
pub const TRIGGER: Field = Field::new("trigger", Shape::row(&TRIGGERS), "What sets the preparation off.");
pub const HEALTH_SPELL: Field =
    Field::flag("health_spell", false, "Whether it is a health spell, which some triggers don't take.");
pub const AMP_UP: Field = Field::number("amp_up", 0..=50, "Points of extra damage.").or(0);
pub const INCREASE_AREA: Field = Field::number("increase_area", 0..=50, "Steps of extra radius.").or(0);
pub const REAGENTS: Field = Field::number("reagents", 0..=2, "Drams spent on lowering drain.").or(0).spent();
pub const ALCHEMICAL_FOCUS: Field =
    Field::number("alchemical_focus", 0..=50, "The Force of a bonded alchemical focus.").or(0).of_character();
pub const EDGE: Field = Field::choice(
    "edge",
    &["none", "reroll_failures", "add_edge", "buy_hit"],
    "One boost for the Enchanting test of the first `edge_uses` attempts, in place of `edge_points`.",
)
.spent();

pub const EDGE_USES: Field = Field::number("edge_uses", 0..=1_000, "How many attempts the Edge will pay for.")
    .or(1)
    .spent()
    .only_if(|inputs| inputs.word(&EDGE) != "none");
pub const TIMER_HOURS: Field = Field::number("timer_hours", 0..=10_000, "Hours until a `time` trigger goes off.")
    .optional()
    .only_if(|inputs| inputs.word(&TRIGGER) == "time");
pub const DELAY_ROUNDS: Field =
    Field::number("delay_rounds", 1..=1_000, "Rounds between the word and a delayed spell.")
        .or(1)
        .only_if(|inputs| inputs.word(&TRIGGER) == "delayed_verbal");
pub const ASSENSING_DICE: Field =
    Field::number("assensing_dice", 0..=500, "The pool that reads the aura or the place.")
        .optional()
        .of_character()
        .only_if(|inputs| matches!(inputs.word(&TRIGGER), "specific_aura" | "location"));
pub const SIMILAR_AURAS: Field =
    Field::number("similar_auras", 0..=1_000, "Auras like the target's that pass by first.")
        .or(0)
        .only_if(|inputs| inputs.word(&TRIGGER) == "specific_aura");
pub const USED_AFTER_HOURS: Field = Field::number("used_after_hours", 0..=100_000, "Hours until it is set off.")
    .or(0)
    .only_if(|inputs| inputs.word(&TRIGGER) != "time");
pub const TARGET_DICE: Field = Field::number("target_dice", 0..=500, "The pool that resists the spell.").or(0);
pub const OBSERVER_DICE: Field =
    Field::number("observer_dice", 0..=500, "The pool of someone who might spot it.").or(0);

pub const OPPOSING_POOL: Field = Field::choice(
    "opposing_pool",
    &["after_reagents", "before_reagents"],
    "Whether reagents shrink the pool that opposes the crafter, as they do the drain.",
);
pub const DECAY: Field = Field::choice(
    "decay",
    &["stepwise", "grace"],
    "Whether full potency holds for 2 hours a point, or for twice that before it starts to fade.",
);
pub const POWER_FOCUS_ON_USE: Field =
    Field::flag("power_focus_on_use", true, "Whether a power focus adds dice when the spell goes off.");
