//! The keys of one of an item's effects.

use super::tables::{EFFECTS, TARGETS, TRIGGERS};
use crate::games::{Field, Shape, Values};

pub const KIND: Field = Field::new("kind", Shape::row(&EFFECTS), "What the effect does.");
pub const AMOUNT: Field = Field::number("amount", 1..=100, "Its dice, points or steps; more raises the Ob.")
    .or(1)
    .only_if(|effect| takes(effect, "amount"));
pub const TARGET: Field =
    Field::new("target", Shape::row(&TARGETS), "Whom it touches; each kind has its own default.").optional();
pub const OWN_TRIGGER: Field =
    Field::new("trigger", Shape::row(&TRIGGERS), "What sets it off; by default the item's trigger.").optional();
pub const LEARNS: Field =
    Field::flag("learns", false, "Whether a granted ability can advance.").only_if(|effect| takes(effect, "learns"));
pub const OPENS_SKILLS: Field =
    Field::flag("opens_skills", false, "Whether a granted stat that learns can open skills.")
        .only_if(|effect| takes(effect, "opens_skills"));
pub const LOCATIONS: Field = Field::number("locations", 1..=4, "The locations that armour covers.")
    .or(1)
    .only_if(|effect| takes(effect, "locations"));
pub const BREAKABLE: Field =
    Field::flag("breakable", false, "Whether armour can break.").only_if(|effect| takes(effect, "breakable"));
pub const EFFECT: Shape =
    Shape::Record(&[KIND, AMOUNT, TARGET, OWN_TRIGGER, LEARNS, OPENS_SKILLS, LOCATIONS, BREAKABLE]);

/// The keys of an effect that its row's formulas can read.
pub static PRICED_BY: [Field; 5] = [AMOUNT, LEARNS, OPENS_SKILLS, LOCATIONS, BREAKABLE];

/// Whether the built-in row of this effect's kind reads a key.
fn takes(effect: &Values, key: &str) -> bool {
    EFFECTS.rows.iter().find(|row| row.name == effect.word(&KIND)).is_none_or(|row| row.reads(key))
}
