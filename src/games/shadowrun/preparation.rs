//! An alchemical preparation: what it takes, and its sheet.

use super::crafter::{self, Crafter, PHYSICAL, STUN, focus_force};
use super::edge;
use super::preparation_steps::{self as steps, Preparation};
use super::tables::{self, CONSTANTS, TRIGGERS};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, Weights, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Clock, Figure, Metric, Role, Sum};

const SPELL_DRAIN: Field =
    Field::number("spell_drain", 0..=100, "The spell's drain value, before its trigger and any reagents.");
pub const TRIGGER: Field = Field::new("trigger", Shape::row(&TRIGGERS), "What sets the preparation off.");
const HEALTH_SPELL: Field =
    Field::flag("health_spell", false, "Whether it is a health spell, which some triggers don't take.");
const AMP_UP: Field = Field::number("amp_up", 0..=50, "Points of extra damage.").or(0);
const INCREASE_AREA: Field = Field::number("increase_area", 0..=50, "Steps of extra radius.").or(0);
const REAGENTS: Field = Field::number("reagents", 0..=2, "Drams spent on lowering drain.").or(0).spent();
const ALCHEMICAL_FOCUS: Field =
    Field::number("alchemical_focus", 0..=50, "The Force of a bonded alchemical focus.").or(0).of_character();
pub const EDGE: Field = Field::choice(
    "edge",
    &["none", "reroll_failures", "add_edge", "buy_hit"],
    "One boost for the Enchanting test of the first `edge_uses` attempts, in place of `edge_points`.",
)
.spent();

const EDGE_USES: Field = Field::number("edge_uses", 0..=1_000, "How many attempts the Edge will pay for.")
    .or(1)
    .spent()
    .only_if(|inputs| inputs.word(&EDGE) != "none");
pub const TIMER_HOURS: Field = Field::number("timer_hours", 0..=10_000, "Hours until a `time` trigger goes off.")
    .optional()
    .only_if(|inputs| inputs.word(&TRIGGER) == "time");
const DELAY_ROUNDS: Field = Field::number("delay_rounds", 1..=1_000, "Rounds between the word and a delayed spell.")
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
const TARGET_DICE: Field = Field::number("target_dice", 0..=500, "The pool that resists the spell.").or(0);
const OBSERVER_DICE: Field = Field::number("observer_dice", 0..=500, "The pool of someone who might spot it.").or(0);

const OPPOSING_POOL: Field = Field::choice(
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

const FULL_DRAIN: Figure = Figure::new("full_drain", "drain", "The drain before reagents, and the hours of work.");
const DRAIN_VALUE: Figure = Figure::new("drain_value", "drain to resist", "The drain after reagents.").changeable();
const DRAMS: Figure = Figure::new("drams", "drams", "Reagents used up.").changeable();
const RADIUS: Figure = Figure::new("radius", "metres of radius", "The radius of an area spell.");

pub fn attempt() -> Attempt {
    Attempt {
        name: "shadowrun/preparation".into(),
        summary: "Put a spell into an object, to go off on a trigger.".into(),
        inputs: joined(&[
            crafter::INPUTS,
            &[SPELL_DRAIN, TRIGGER, HEALTH_SPELL, AMP_UP, INCREASE_AREA, REAGENTS, ALCHEMICAL_FOCUS],
            &[edge::POINTS, edge::ATTRIBUTE, EDGE, EDGE_USES, TIMER_HOURS, DELAY_ROUNDS, ASSENSING_DICE, SIMILAR_AURAS],
            &[USED_AFTER_HOURS, TARGET_DICE, OBSERVER_DICE],
        ]),
        rulings: vec![crafter::WOUNDS_HINDER_DRAIN, OPPOSING_POOL, DECAY, POWER_FOCUS_ON_USE, edge::ON_DRAIN],
        decisions: joined(&[&edge::ENCHANTING.all(), &[edge::OPPOSING], &edge::DRAIN.all()]),
        tables: Table::all(&[&TRIGGERS, &CONSTANTS]),
        figures: vec![crafter::DICE, crafter::RESIST_DICE, FULL_DRAIN, DRAIN_VALUE, DRAMS, RADIUS],
        steps: steps::STEPS.to_vec(),
        outcomes: steps::OUTCOMES.to_vec(),
        metrics: joined(&[&[
            Metric::new("potency", "", "Net hits on the Enchanting test.").playing(Role::Potency),
            crafter::DRAIN,
            Metric::new("shelf_hours", "hours", "How long until no potency is left.").playing(Role::Duration),
            Metric::time("hours", Clock::Hours, "Time at the bench."),
            crafter::COST,
            crafter::GLITCH,
            Metric::new("critical_glitch", "", "1 if it glitched with no hits.").unwanted(),
            Metric::new("physical_drain", "boxes", "The drain, when it is more than Magic and so Physical.").unwanted(),
            crafter::KNOCKED_OUT,
            edge::SPENT,
            Metric::new("potency_at_use", "", "The potency left when it goes off.").wanted(),
            Metric::new("spell_hits", "hits", "Hits on the spell's own roll.").wanted(),
            Metric::new("net_hits", "hits", "Those less the target's.").wanted(),
            Metric::new("range", "metres", "How far the spell reaches.").wanted(),
            Metric::new("sustain_minutes", "minutes", "How long a sustained spell lasts.").wanted(),
            Metric::new("spotted", "", "1 if the observer notices the preparation.").unwanted(),
        ]]),
        carries: vec![STUN, PHYSICAL, EDGE_USES, edge::POINTS],
        rests: true,
        worth: Some(Weights {
            gain: Some("net_hits"),
            paid: "hours + drain + cost / 50",
            assumption: "an hour, a box of drain and a dram count the same",
        }),
        example: "magic = 6\nenchanting = 6\nwillpower = 5\ntradition_attribute = 5\nspell_drain = 6\n\
              trigger = \"contact\"\nreagents = 0\nedge_points = 0"
            .into(),
        rules: Rules::BuiltIn(build),
        ..Attempt::default()
    }
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let inputs = &setup.inputs;
    let trigger = setup.tables.entry(&TRIGGERS, inputs.word(&TRIGGER));
    if inputs.flag(&HEALTH_SPELL) && !trigger.flag(b, &tables::HEALTH)? {
        let rule = format!("a health spell can't go on the `{}` trigger", trigger.name());
        return Err(TRIGGER.refused(rule, "use a trigger that takes one, such as `command`"));
    }
    if inputs.number(&edge::POINTS) > 0 && inputs.word(&EDGE) != "none" {
        return Err(edge::POINTS.refused(
            "`edge_points` are spent test by test, and `edge` fixes a boost in their place",
            "keep one or the other",
        ));
    }
    let trigger_dice = trigger.expr(b, &tables::DICE)?;
    let crafter = Crafter::new(setup, b, focus_force(setup, &ALCHEMICAL_FOCUS)?, trigger_dice)?;

    let [amp_up_drain, area_drain, radius_step] =
        setup.tables.constants(b, &CONSTANTS, ["amp_up_drain", "area_drain", "radius_step"])?;
    let (reagents, area) = (inputs.number(&REAGENTS), inputs.expr(&INCREASE_AREA));
    let full_drain = Sum::of(inputs.number(&SPELL_DRAIN), "spell")
        .plus(inputs.expr(&AMP_UP) * amp_up_drain, "amp up")
        .plus(area.clone() * area_drain, "area")
        .plus(trigger.expr(b, &tables::DRAIN)?, trigger.name());
    let full_drain = b.figure(&FULL_DRAIN, full_drain.at_least(0))?;
    let drain_value =
        b.figure(&DRAIN_VALUE, Sum::of(full_drain, "drain").minus(reagents, "for reagents").at_least(0))?;
    let drams =
        Sum::of(reagents, "against drain").plus(trigger.expr(b, &tables::DRAMS)?, format!("for {}", trigger.name()));
    let drams = b.figure(&DRAMS, drams.at_least(0))?;
    b.figure(&RADIUS, (area + 1) * radius_step)?;

    let opposing_dice = if setup.rulings.word(&OPPOSING_POOL) == "before_reagents" { full_drain } else { drain_value };
    let [target_dice, observer_dice] = b.names([&TARGET_DICE.name, &OBSERVER_DICE.name]);
    Preparation { setup, crafter, trigger, full_drain, drain_value, drams, opposing_dice, target_dice, observer_dice }
        .write(b)
}
