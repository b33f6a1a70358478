//! Using up one load of an enchanted object's or an artifact's charges.

use super::crafter::{Roller, SKILL_DIE};
use crate::games::{Field, Setup, Shape};
use crate::procedure::Builder;
use crate::program::Operand;
use crate::terms::{Metric, Role, Step};

pub const CHARGES: Field = Field::number("charges", 1..=100, "The charges put into it.");
const DIE: Field = Field::new(
    "wielder_die",
    Shape::Die,
    "Whichever of the wielder's skills suits the use; by default the crafter's arcane skill.",
)
.optional();
const WILD_CARD: Field = Field::flag("wielder_wild_card", true, "Whether the wielder rolls a Wild Die.");
const MODIFIER: Field = Field::number("wielder_modifier", -50..=50, "The modifier on the wielder's rolls.").or(0);
pub const INPUTS: &[Field] = &[CHARGES, DIE, WILD_CARD, MODIFIER];

pub const METRICS: &[Metric] = &[
    Metric::new("uses", "uses", "Charges on which the wielder succeeds.").playing(Role::Duration),
    Metric::new("user_backlashes", "", "Charges on which the wielder fails critically.").unwanted(),
];

pub const USE: Step = Step::new("use", "The wielder spends every charge, on one roll each.");

pub fn wield(setup: &Setup, b: &mut Builder) {
    let inputs = &setup.inputs;
    let [uses, user_backlashes, modifier] = b.names(["uses", "user_backlashes", &MODIFIER.name]);
    let die = inputs.optional(&DIE).unwrap_or(inputs.number(&SKILL_DIE));
    let wielder =
        Roller { who: "Wielder".into(), die, is_wild_card: inputs.flag(&WILD_CARD), modifier: modifier.into() };
    b.step(&USE, |b| {
        b.repeat_times(inputs.number(&CHARGES), |b, _| {
            let roll = wielder.roll(b);
            b.add(uses, roll.successes.exceeds(0));
            b.add(user_backlashes, roll.critical_failure);
        });
    });
}
