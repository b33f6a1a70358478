//! The Delvers' four procedures, which put powers into devices.

use super::crafter::{
    self, BENNIES, BENNIES_SPENT, CRITICAL, DAYS, HOURS, MODIFIER, PENALTY, Roller, SKILL_DIE, SUCCESSES,
};
use super::one_roll::{RAISES, ROLL_MODIFIER, base, craft, modifier};
use super::tables::{CONSTANTS, PERIODS};
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Clock, Expr, Figure, Kind, Metric, Operand, Outcome, Role, Sight, Step, Sum};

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
        metrics: joined(&[&[RAISES, BENNIES_SPENT, HOURS]]),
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
        metrics: joined(&[&[RAISES, BENNIES_SPENT, DAYS]]),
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

const MODIFIERS: Field = Field::number("modifiers", 1..=1_000, "How many power modifiers the device offers.");
const SUCCESSES_NEEDED: Figure =
    Figure::new("successes_needed", "successes needed", "What the weeks must add up to.").changeable();
const CHARGES_HELD: Figure = Figure::new("max_charges", "charges at most", "The most that the device can hold.");
const WEEK: Step = Step::new("week", "One week's roll; a critical failure undoes all the work so far.")
    .exposing(&[SUCCESSES, CRITICAL, ("progress", "Successes and raises gathered so far.")])
    .repeated();

pub fn enchant_attempt() -> Attempt {
    Attempt {
        name: "asmythe/delver-enchant".into(),
        summary: "Build a Delver device with a large power source and modifiers to switch on, week by week.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, MODIFIERS]]),
        figures: vec![SUCCESSES_NEEDED, CHARGES_HELD],
        steps: vec![WEEK],
        metrics: joined(&[&[
            Metric::new("restarts", "restarts", "Times that the work went back to nothing.").playing(Role::Drain),
            Metric::time("weeks", Clock::Weeks, "Weeks worked."),
            BENNIES_SPENT,
        ]]),
        carries: vec![BENNIES],
        decisions: vec![crafter::REROLL],
        example: "skill_die = 8\nmodifiers = 4\nbennies = 0".into(),
        rules: Rules::BuiltIn(enchant),
        ..Attempt::default()
    }
}

fn enchant(setup: &Setup, b: &mut Builder) -> Result<()> {
    let needed = b.figure(&SUCCESSES_NEEDED, setup.inputs.number(&MODIFIERS))?;
    b.figure(&CHARGES_HELD, setup.inputs.number(&SKILL_DIE))?;
    let [weeks, restarts, progress, modifier] = b.names(["weeks", "restarts", "progress", &MODIFIER.name]);
    b.repeat(|b, done| {
        b.step(&WEEK, |b| {
            b.add(weeks, 1);
            let to_go = |own| {
                vec![Sight::of((needed - progress - own).at_least(0), ["success still to go", "successes still to go"])]
            };
            let roll = Roller::crafter(setup, modifier).roll_with_bennies(setup, b, to_go);
            b.add(restarts, roll.critical_failure);
            b.set(progress, roll.critical_failure.pick(0, progress + roll.successes));
        });
        b.leave_if(progress.reaches(needed), done);
    });
    Ok(())
}

const USES: Field = Field::number("uses", 1..=100, "How many times the device is to be worked.");
const POWER_SOURCE: Field = Field::choice(
    "power_source",
    &["single_use", "large"],
    "Whether it runs on a source for each use, or on one large one.",
);
const USER_DIE: Field = Field::new("user_die", Shape::Die, "The Science of someone else who works it.").optional();
const USER_WILD_CARD: Field = Field::flag("user_wild_card", true, "Whether that user rolls a Wild Die.")
    .only_if(|inputs| inputs.get(&USER_DIE).is_some());
const MAX_USES: Figure = Figure::new("max_uses", "uses at most", "What the power source allows.");
const RECHARGE_HOURS: Figure = Figure::new("recharge_hours", "hours to recharge", "Recharging, which takes no roll.");
const ACTIVATE: Step =
    Step::new("activate", "Work the device once; any failure stops it.").exposing(&[SUCCESSES, CRITICAL]).repeated();
const MALFUNCTION: Outcome = Outcome::new("malfunction", Kind::Failure, "The device stops until it is repaired.");
const CATASTROPHE: Outcome = Outcome::new("catastrophic_failure", Kind::Disaster, "The device must be rebuilt.");

pub fn wield_attempt() -> Attempt {
    Attempt {
        name: "asmythe/delver-use".into(),
        summary: "Work a Delver device several times in a row.".into(),
        inputs: joined(&[crafter::INPUTS, &[USES, BENNIES, PENALTY, POWER_SOURCE, USER_DIE, USER_WILD_CARD]]),
        tables: Table::all(&[&CONSTANTS]),
        figures: vec![MAX_USES, RECHARGE_HOURS],
        steps: vec![ACTIVATE],
        outcomes: vec![MALFUNCTION, CATASTROPHE],
        metrics: joined(&[&[
            Metric::new("activations", "uses", "Times that it works before it stops.")
                .playing(Role::Duration)
                .over_all_trials(),
            Metric::time("repair_hours", Clock::Hours, "Time to put it right."),
            BENNIES_SPENT,
        ]]),
        carries: vec![BENNIES],
        decisions: vec![crafter::REROLL],
        example: "skill_die = 8\nuses = 3\npenalty = 0\npower_source = \"single_use\"".into(),
        rules: Rules::BuiltIn(activate),
        ..Attempt::default()
    }
}

fn activate(setup: &Setup, b: &mut Builder) -> Result<()> {
    let inputs = &setup.inputs;
    let (uses, die, is_large) =
        (inputs.number(&USES), inputs.number(&SKILL_DIE), inputs.word(&POWER_SOURCE) == "large");
    let max_uses = if is_large { die } else { die / 2 };
    if uses > max_uses {
        let rule = format!("this power source allows a d{die} crafter {max_uses} uses, but `uses` is {uses}");
        return Err(
            USES.refused(rule, if is_large { "ask for fewer" } else { "ask for fewer, or use a `large` power source" })
        );
    }
    let [few_hours, week_days, small, large] = setup.tables.constants(
        b,
        &CONSTANTS,
        ["few_hours", "week_days", "small_recharge_hours", "large_recharge_hours"],
    )?;
    b.figure(&MAX_USES, max_uses)?;
    b.figure(&RECHARGE_HOURS, if is_large { large.into() } else { Expr::from(small) * uses })?;

    let [activations, repair_hours, modifier, penalty] =
        b.names(["activations", "repair_hours", &MODIFIER.name, &PENALTY.name]);
    let user = match inputs.optional(&USER_DIE) {
        Some(die) => Roller {
            who: "User".into(),
            die,
            is_wild_card: inputs.flag(&USER_WILD_CARD),
            modifier: Expr::from(0) - penalty,
        },
        None => Roller::crafter(setup, modifier - penalty),
    };
    b.repeat_times(uses, |b, _| {
        b.step(&ACTIVATE, |b| {
            let roll = if inputs.get(&USER_DIE).is_some() {
                user.roll(b)
            } else {
                user.roll_with_bennies(setup, b, |_| Vec::new())
            };
            b.when(roll.successes.is(0), |b| {
                b.set(repair_hours, roll.critical_failure.pick(Expr::from(week_days) * 24, few_hours));
                b.end_if(roll.critical_failure, &CATASTROPHE);
                b.end(&MALFUNCTION);
            });
            b.add(activations, 1);
        });
    });
    Ok(())
}
