//! An alchemical preparation: its declaration, and its sheet.

use super::crafter::{self, Crafter, PHYSICAL, STUN, focus_force};
use super::edge;
use super::preparation_inputs::*;
use super::preparation_steps::{self as steps, Preparation};
use super::tables::{self, CONSTANTS, TRIGGERS};
use crate::games::{Attempt, Rules, Setup, Table, Weights, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure, Sum};
use crate::terms::{Clock, Metric, Role};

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
        metrics: vec![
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
        ],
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
