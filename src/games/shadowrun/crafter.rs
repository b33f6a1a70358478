//! What both of Shadowrun's attempts share: the magician, their wounds, the Enchanting test and drain.

use super::edge::{self, Edge, Test, Throw, pool};
use super::tables::CONSTANTS;
use crate::dice::{Dice, Part};
use crate::games::{Field, Setup};
use crate::problem::Result;
use crate::procedure::{Builder, Figure, Sum};
use crate::program::{Expr, Operand, Sight, Var};
use crate::terms::{Metric, Risk, Role, Step};

pub const MAGIC: Field =
    Field::number("magic", 1..=50, "The crafter's Magic, which adds dice to the Enchanting test.").of_character();
const ENCHANTING: Field =
    Field::number("enchanting", 0..=50, "The skill's rating, which with Magic makes the dice pool.").of_character();
const WILLPOWER: Field = Field::number(
    "willpower",
    1..=50,
    "With the tradition's attribute it resists drain, and it sizes the Stun monitor.",
)
.of_character();
const TRADITION: Field =
    Field::number("tradition_attribute", 1..=50, "Logic, Charisma or whichever the tradition resists drain with.")
        .of_character();
const BODY: Field = Field::number("body", 1..=50, "Body, which sizes the Physical monitor.").or(3).of_character();
pub const POWER_FOCUS: Field =
    Field::number("power_focus", 0..=50, "The Force of a bonded power focus.").or(0).of_character();
const BONUS_DICE: Field =
    Field::number("bonus_dice", -100..=500, "Other dice on the Enchanting test.").or(0).of_character();
pub const STUN: Field = Field::number("stun", 0..=1_000, "Stun boxes already filled.").or(0).of_character();
pub const PHYSICAL: Field = Field::number("physical", 0..=1_000, "Physical boxes already filled.").or(0).of_character();
pub const INPUTS: &[Field] = &[MAGIC, ENCHANTING, WILLPOWER, TRADITION, BODY, POWER_FOCUS, BONUS_DICE, STUN, PHYSICAL];

pub const WOUNDS_HINDER_DRAIN: Field =
    Field::flag("wounds_hinder_drain", false, "Whether wounds also cost dice to resist drain.");

pub const DICE: Figure = Figure::new("dice", "dice", "The Enchanting pool.").changeable();
pub const RESIST_DICE: Figure =
    Figure::new("resist_dice", "dice to resist", "The pool that resists drain.").changeable();

pub const DRAIN: Metric = Metric::new("drain", "boxes", "Drain taken, after resisting.").playing(Role::Drain);
pub const COST: Metric = Metric::new("cost", "nuyen", "The price of the reagents.").playing(Role::Cost);
pub const GLITCH: Metric = Metric::new("glitch", "", "1 if the Enchanting test glitched.").unwanted();
pub const KNOCKED_OUT: Metric = Metric::new("knocked_out", "", "1 if a monitor is full.").risking(Risk::StopsSeries);

pub const TEST: Step = Step::new("test", "The two rolls of `enchanting`, before anything follows from them.")
    .exposing(&[
        ("hits", "The crafter's hits, with any from Edge."),
        ("ones", "The crafter's dice that first showed 1."),
        ("opposing_hits", "The opposing pool's hits."),
    ])
    .part_of("enchanting");
pub const RESIST: Step = Step::new("resist", "The part of `drain` that sets the amount, before any box is filled.")
    .exposing(&[("resisted", "Hits on the roll to resist.")])
    .part_of("drain");

/// Refuses a focus that the crafter could not use.
pub fn focus_force(setup: &Setup, focus: &Field) -> Result<i32> {
    let (force, magic) = (setup.inputs.number(focus), setup.inputs.number(&MAGIC));
    if force > magic {
        let rule = format!(
            "a focus can't be stronger than the crafter's Magic, but `{}` is {force} and `magic` {magic}",
            focus.name
        );
        return Err(focus.refused(rule, format!("use a Force of {magic} or less")));
    }
    Ok(force)
}

/// One of the two condition monitors.
struct Monitor {
    filled: Var,
    boxes: i32,
}

impl Monitor {
    fn new(setup: &Setup, b: &mut Builder, filled: &Field, attribute: &Field) -> Result<Self> {
        let boxes = setup.tables.value(b, &CONSTANTS, "monitor_boxes")? + (setup.inputs.number(attribute) + 1) / 2;
        if setup.inputs.number(filled) >= boxes {
            let rule =
                format!("a crafter whose monitor is full is out cold, and `{}` fills all {boxes} boxes", filled.name);
            return Err(filled.refused(rule, format!("use at most {}", boxes - 1)));
        }
        b.describe(Metric {
            name: filled.name.clone(),
            help: filled.help.clone(),
            ..Metric::new("", "boxes", "").unwanted()
        });
        Ok(Self { filled: b.named(&filled.name), boxes })
    }
}

pub struct Crafter {
    pub magic: i32,
    pub dice: Var,
    resist_dice: Var,
    pub edge: Option<Edge>,
    has_edge_on_drain: bool,
    stun: Monitor,
    physical: Monitor,
}

impl Crafter {
    /// Puts the two pools on the sheet. `other_focus` is the Force of a focus that may replace the power focus.
    pub fn new(setup: &Setup, b: &mut Builder, other_focus: i32, trigger_dice: Expr) -> Result<Self> {
        let inputs = &setup.inputs;
        let (stun, physical) = (Monitor::new(setup, b, &STUN, &WILLPOWER)?, Monitor::new(setup, b, &PHYSICAL, &BODY)?);
        let per_wound = setup.tables.value(b, &CONSTANTS, "boxes_per_wound")?;
        let wounds = stun.filled / per_wound + physical.filled / per_wound;
        let magic = inputs.number(&MAGIC);

        let dice = Sum::of(inputs.number(&ENCHANTING), "Enchanting")
            .plus(magic, "Magic")
            .plus(focus_force(setup, &POWER_FOCUS)?.max(other_focus), "focus")
            .plus(inputs.number(&BONUS_DICE), "bonus")
            .plus(trigger_dice, "trigger")
            .minus(wounds.clone(), "wounds");
        let dice = b.figure(&DICE, dice.at_least(0))?;
        let mut resist = Sum::of(inputs.number(&WILLPOWER), "Willpower").plus(inputs.number(&TRADITION), "tradition");
        if setup.rulings.flag(&WOUNDS_HINDER_DRAIN) {
            resist = resist.minus(wounds, "wounds");
        }
        let resist_dice = b.figure(&RESIST_DICE, resist.at_least(0))?;

        b.on_rest(|b| b.set(stun.filled, 0));
        let knocked_out = b.named("knocked_out");
        b.sleep_off(knocked_out, physical.filled.reaches(physical.boxes));
        let monitors = [stun.filled, physical.filled];
        let crafter = Self {
            magic,
            dice,
            resist_dice,
            edge: Edge::new(setup, b),
            has_edge_on_drain: setup.rulings.flag(&edge::ON_DRAIN),
            stun,
            physical,
        };
        b.after_any_change(&monitors, |b| {
            monitors.into_iter().for_each(|filled| b.set(filled, filled.at_least(0)));
            crafter.suffer(b, 0.into(), 0.into());
        });
        Ok(crafter)
    }

    /// The first throw of the Enchanting test, on which a glitch is judged.
    pub fn throw(b: &mut Builder, label: &'static str, dice: Dice<Expr>) {
        let (throw, count) = (Throw::of_enchanting(b), dice.count.clone());
        let [hits, ones] = b.roll_reading(label, dice, [Part::Total, Part::Ones]);
        throw.set(b, count, hits, ones);
    }

    pub fn oppose(b: &mut Builder, dice: Var) {
        b.roll_into("opposing_hits", "Opposing pool", pool(dice));
    }

    /// Sets `drain` to what is left of `amount` after resisting it, where the crafter may.
    pub fn resist(&self, b: &mut Builder, amount: Expr, may_resist: Expr) {
        let [drain, resisted] = b.names(["drain", "resisted"]);
        b.step(&RESIST, |b| {
            b.when(may_resist, |b| {
                let Some(edge) = self.edge.filter(|_| self.has_edge_on_drain) else {
                    b.roll_into("resisted", "Resist drain", pool(self.resist_dice));
                    return;
                };
                let coming = (amount.clone() - resisted).at_least(0);
                let sights = vec![
                    Sight::of(coming.clone(), ["box of drain coming", "boxes of drain coming"]),
                    Sight::of(
                        (coming + self.stun.filled - (self.stun.boxes - 1)).at_least(0),
                        ["box more than you can stay up with", "boxes more than you can stay up with"],
                    ),
                ];
                let (throw, dice) = (Throw { hits: resisted, ones: b.hold(0), glitch: b.hold(0) }, self.resist_dice);
                edge.test(
                    b,
                    &Test {
                        boosts: edge::DRAIN,
                        label: "Resist drain",
                        name: "resisting drain",
                        dice,
                        throw,
                        opposing: None,
                        sights,
                        is_lost: false.into(),
                    },
                );
            });
            b.set(drain, (amount - resisted).at_least(0));
        });
    }

    /// Fills boxes, with Stun that doesn't fit becoming Physical.
    pub fn suffer(&self, b: &mut Builder, stun_damage: Expr, physical_damage: Expr) {
        let (stun, physical, knocked_out) = (&self.stun, &self.physical, b.named("knocked_out"));
        let all_stun = b.hold(stun.filled + stun_damage.at_least(0));
        let overflow = (all_stun - stun.boxes).at_least(0);
        b.set(physical.filled, (physical.filled + physical_damage + overflow).at_most(physical.boxes));
        b.set(stun.filled, all_stun.at_most(stun.boxes));
        b.set(knocked_out, stun.filled.is(stun.boxes).or(physical.filled.is(physical.boxes)));
    }
}
