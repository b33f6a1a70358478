//! Making a focus from a formula.

use super::crafter::{self, Crafter, MAGIC, PHYSICAL, RESIST, STUN, TEST};
use super::edge::{self, pool};
use super::tables::{self, CONSTANTS, FOCI};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, Weights, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure, Sum};
use crate::program::{Expr, Operand};
use crate::terms::{Clock, Kind, Metric, Outcome, Role, Step};

const FORCE: Field =
    Field::number("force", 1..=50, "The formula's Force, which adds to the opposing pool, the drain and the days.");
const FOCUS_TYPE: Field = Field::new(
    "focus_type",
    Shape::row(&FOCI),
    "What the focus is for, which sets its value and the karma to bond it.",
);
const OBJECT_RESISTANCE: Field = Field::number(
    "object_resistance",
    0..=500,
    "The object's pool: about 3 if natural, 6 if simply made, 9 if high-tech, 15 if highly processed (assumed).",
);
const LODGE_FORCE: Field =
    Field::number("lodge_force", 1..=50, "The lodge's Force; by default the formula's.").optional();
const MIN_FORCE: Field = Field::number(
    "min_force",
    1..=50,
    "The weakest result worth keeping; by default 1, or for a qi focus the formula's Force.",
)
.optional();
const BONDED_FOCI: Field = Field::new(
    "bonded_foci",
    Shape::list(&Shape::Number { low: 1, high: 50 }),
    "The Force of each focus already bonded.",
)
.or_empty()
.of_character();

const OPPOSING_DICE: Figure =
    Figure::new("opposing_dice", "opposing dice", "The pool against the crafter.").changeable();
const AVAILABILITY: Figure = Figure::new("availability", "availability", "How hard one would be to buy.");
const CAN_BOND: Figure = Figure::flag("can_bond", "1 if the crafter has room to bond it at the formula's Force.");

const ENCHANTING: Step = Step::new("enchanting", "Spend the days and reagents; net hits become the Force.")
    .exposing(&[("result", "The net hits, from 0 to the formula's Force.")]);
const DRAIN: Step = Step::new("drain", "Take the drain as Stun; a glitch forbids resisting it.");
const FINISH: Step = Step::new("finish", "See what has been made.");

const ESSENCE_LOSS: Outcome =
    Outcome::new("essence_loss", Kind::Disaster, "A critical glitch costs a point of Essence.");
const NO_FORCE: Outcome = Outcome::new("no_force", Kind::Failure, "No net hits; the days and reagents are gone.");
const KNOCKED_OUT: Outcome = Outcome::new("knocked_out", Kind::Failure, "Drain floors the crafter before the end.");
const TOO_WEAK: Outcome = Outcome::new("too_weak", Kind::Flawed, "It works, at less Force than is worth keeping.");

pub fn attempt() -> Attempt {
    Attempt {
        name: "shadowrun/focus".into(),
        summary: "Make a focus from a formula.".into(),
        inputs: joined(&[
            crafter::INPUTS,
            &[FORCE, FOCUS_TYPE, OBJECT_RESISTANCE, LODGE_FORCE, MIN_FORCE, BONDED_FOCI, edge::POINTS, edge::ATTRIBUTE],
        ]),
        rulings: vec![crafter::WOUNDS_HINDER_DRAIN, edge::ON_DRAIN],
        decisions: edge::DRAIN.all(),
        tables: Table::all(&[&FOCI, &CONSTANTS]),
        figures: vec![crafter::DICE, crafter::RESIST_DICE, OPPOSING_DICE, AVAILABILITY, CAN_BOND],
        steps: vec![ENCHANTING, TEST, DRAIN, RESIST, FINISH],
        outcomes: vec![ESSENCE_LOSS, NO_FORCE, KNOCKED_OUT, TOO_WEAK],
        metrics: vec![
            Metric::new("final_force", "Force", "The Force of the finished focus.").playing(Role::Potency),
            crafter::DRAIN,
            Metric::time("days", Clock::Days, "Time in the lodge."),
            crafter::COST,
            crafter::GLITCH,
            Metric::new("essence_lost", "", "1 on a critical glitch.").unwanted(),
            crafter::KNOCKED_OUT,
            edge::SPENT,
            Metric::new("value", "nuyen", "What the focus is worth.").wanted(),
            Metric::new("karma", "Karma", "What bonding it costs.").unwanted(),
            Metric::new("bonding_hours", "hours", "How long bonding it takes.").unwanted(),
        ],
        carries: vec![STUN, PHYSICAL, edge::POINTS],
        rests: true,
        worth: Some(Weights {
            gain: Some("final_force"),
            paid: "days + drain + cost / 50",
            assumption: "a day, a box of drain and a dram count the same",
        }),
        example: "magic = 6\nenchanting = 6\nwillpower = 5\ntradition_attribute = 5\nforce = 3\n\
              focus_type = \"spell\"\nobject_resistance = 3"
            .into(),
        rules: Rules::BuiltIn(build),
        ..Attempt::default()
    }
}

/// The formula's Force, if the crafter may attempt it.
fn formula_force(setup: &Setup) -> Result<i32> {
    let inputs = &setup.inputs;
    let force = inputs.number(&FORCE);
    let limits =
        [(inputs.optional(&MAGIC), "the crafter's Magic"), (inputs.optional(&LODGE_FORCE), "the lodge's Force")];
    for (limit, what) in limits {
        if let Some(limit) = limit.filter(|&limit| force > limit) {
            let rule = format!("a formula's Force can't be above {what}, but `force` is {force} against {limit}");
            return Err(FORCE.refused(rule, format!("use a Force of {limit} or less")));
        }
    }
    if inputs.optional(&MIN_FORCE).is_some_and(|least| least > force) {
        let rule =
            format!("a focus is never stronger than its formula, so `min_force` can't be above `force`, {force}");
        return Err(MIN_FORCE.refused(rule, "lower `min_force` or raise `force`"));
    }
    Ok(force)
}

fn build(setup: &Setup, b: &mut Builder) -> Result<()> {
    let inputs = &setup.inputs;
    let force = formula_force(setup)?;
    let crafter = Crafter::new(setup, b, 0, 0.into())?;
    let focus = setup.tables.entry(&FOCI, inputs.word(&FOCUS_TYPE));
    let (price, karma_each) = (focus.number(b, &tables::PRICE)?, focus.number(b, &tables::KARMA)?);
    let [dram_price, bonded_force] = setup.tables.constants(b, &CONSTANTS, ["dram_price", "bonded_force"])?;

    let opposing = Sum::of(force, "Force").plus(inputs.number(&OBJECT_RESISTANCE), "Object Resistance");
    let opposing_dice = b.figure(&OPPOSING_DICE, opposing)?;
    let rarity = focus.number(b, &tables::AVAILABILITY)?;
    b.figure(&AVAILABILITY, Sum::of(force, "Force").plus(rarity, focus.name()))?;
    let bonded = inputs.numbers(&BONDED_FOCI);
    let has_room = (Expr::from(bonded_force) * crafter.magic).reaches(bonded.iter().sum::<i32>() + force);
    b.figure(&CAN_BOND, has_room.and(bonded.len() < crafter.magic as usize))?;
    if focus.is("qi") {
        b.note(format!(
            "A qi focus of Force {force} holds a power that costs {} power points.",
            f64::from(force) / 4.0
        ));
    }

    b.note("The cost is the reagents alone, without the formula, the telesma or the lodge.");
    // A weaker qi focus couldn't hold its power.
    let min_force = inputs.optional(&MIN_FORCE).unwrap_or(if focus.is("qi") { force } else { 1 });

    let [days, cost, glitch, essence_lost, drain] = b.names(["days", "cost", "glitch", "essence_lost", "drain"]);
    let [hits, opposing_hits, result, knocked_out] = b.names(["hits", "opposing_hits", "result", "knocked_out"]);
    b.step(&ENCHANTING, |b| {
        b.set(days, force);
        b.set(cost, Expr::from(force) * dram_price);
        b.step(&TEST, |b| {
            Crafter::throw(b, "Enchanting + Magic", pool(crafter.dice));
            Crafter::oppose(b, opposing_dice);
        });
        b.set(result, (hits - opposing_hits).at_least(0).at_most(force));
        b.set(essence_lost, glitch.is_not(0).and(hits.is(0)));
    });
    b.step(&DRAIN, |b| {
        crafter.resist(b, opposing_hits * 2 + force, glitch.not());
        crafter.suffer(b, drain.into(), 0.into());
    });
    b.step(&FINISH, |b| {
        b.end_if(essence_lost.exceeds(0), &ESSENCE_LOSS);
        b.end_if(result.is_under(1), &NO_FORCE);
        b.end_if(knocked_out.is_not(0), &KNOCKED_OUT);
        b.end_if(result.is_under(min_force), &TOO_WEAK);
        for (metric, each) in [("final_force", 1), ("value", price), ("karma", karma_each), ("bonding_hours", 1)] {
            let metric = b.named(metric);
            b.set(metric, result * each);
        }
    });
    Ok(())
}
