//! Fitting a Delver device with power modifiers, or with a source that recharges. Each takes one roll.

use super::crafter::{self, BENNIES, BENNIES_SPENT, DAYS, HOURS, PENALTY, SKILL_DIE};
use super::one_roll::{RAISES, ROLL_MODIFIER, base, craft, modifier};
use super::tables::{CONSTANTS, PERIODS};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure, Sum};
use crate::program::Expr;
use crate::terms::{Kind, Outcome};

const BUILD_DAYS: Figure = Figure::new("build_days", "days to build", "Building the device, which takes no roll.");
const MAJOR_ADJUSTMENTS: Outcome =
    Outcome::new("major_adjustments", Kind::Failure, "The device needs another week's work.");

pub fn modify_attempt() -> Attempt {
    Attempt {
        name: "asmythe/delver-modify".into(),
        summary: "Fit power modifiers to a Delver device.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, PENALTY]]),
        figures: vec![ROLL_MODIFIER, BUILD_DAYS],
        outcomes: vec![MAJOR_ADJUSTMENTS],
        metrics: vec![RAISES, BENNIES_SPENT, HOURS],
        example: "skill_die = 8\npenalty = 2\nbennies = 0".into(),
        rules: Rules::BuiltIn(modify),
        ..base()
    }
}

fn modify(setup: &Setup, b: &mut Builder) -> Result<()> {
    let [hours, week_days] = setup.tables.constants(b, &CONSTANTS, ["few_hours", "week_days"])?;
    b.figure(&BUILD_DAYS, week_days)?;
    craft(setup, b, modifier(setup), &[("hours", hours)], |b, _| {
        b.set_named("hours", Expr::from(week_days) * 24 + hours);
        b.end(&MAJOR_ADJUSTMENTS);
    })
}

const MAX_CHARGES: Field = Field::number("max_charges", 1..=100, "The charges that it holds.");
const RECHARGE: Field = Field::number("recharge", 1..=100, "The charges that come back each period.").or(1);
const PERIOD: Field = Field::new("period", Shape::row(&PERIODS), "How often they come back.").or_word("hour");
const SOURCE_RULING: Field = Field::choice(
    "source_penalty",
    &["example", "text"],
    "Whether the charges are halved in the penalty, as in the worked example, or the recharge, as in the rule.",
);
const SOURCE_PENALTY: Figure =
    Figure::new("source_penalty", "source penalty", "The penalty for a source that recharges.");
const DEVICE_RUINED: Outcome =
    Outcome::new("device_ruined", Kind::Failure, "The month's work and the device are lost.");
const WORKSHOP_DESTROYED: Outcome =
    Outcome::new("workshop_destroyed", Kind::Disaster, "The device takes the workshop with it.");

pub fn artifact_attempt() -> Attempt {
    Attempt {
        name: "asmythe/delver-artifact".into(),
        summary: "Give a Delver device a source that recharges itself.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, MAX_CHARGES, RECHARGE, PERIOD]]),
        rulings: vec![SOURCE_RULING],
        tables: Table::all(&[&PERIODS, &CONSTANTS]),
        figures: vec![SOURCE_PENALTY, ROLL_MODIFIER],
        outcomes: vec![DEVICE_RUINED, WORKSHOP_DESTROYED],
        metrics: vec![RAISES, BENNIES_SPENT, DAYS],
        example: "skill_die = 10\nmax_charges = 4\nrecharge = 1\nperiod = \"day\"\nbennies = 0".into(),
        rules: Rules::BuiltIn(artifact),
        ..base()
    }
}

fn artifact(setup: &Setup, b: &mut Builder) -> Result<()> {
    let inputs = &setup.inputs;
    let (charges, recharge, die) = (inputs.number(&MAX_CHARGES), inputs.number(&RECHARGE), inputs.number(&SKILL_DIE));
    if charges > die {
        let rule = format!(
            "a device holds no more charges than its maker's skill die, but `max_charges` is {charges} on a d{die}"
        );
        return Err(MAX_CHARGES.refused(rule, format!("use {die} or fewer")));
    }
    let (charges, recharge) =
        if setup.rulings.word(&SOURCE_RULING) == "example" { (charges / 2, recharge) } else { (charges, recharge / 2) };
    let period = inputs.word(&PERIOD);
    let steps = setup.tables.value(b, &PERIODS, period)?;
    let penalty = Sum::of(charges, "for charges").plus(recharge, "for recharge").minus(steps, period.to_owned());
    let penalty = b.figure(&SOURCE_PENALTY, penalty.at_least(0))?;
    let days = setup.tables.value(b, &CONSTANTS, "month_days")?;
    craft(setup, b, modifier(setup).minus(penalty, "source"), &[("days", days)], |b, roll| {
        b.end_if(roll.critical_failure, &WORKSHOP_DESTROYED);
        b.end(&DEVICE_RUINED);
    })
}
