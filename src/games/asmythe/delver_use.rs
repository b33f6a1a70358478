//! Working a Delver device.

use super::crafter::{self, BENNIES, BENNIES_SPENT, CRITICAL, MODIFIER, PENALTY, Roller, SKILL_DIE, SUCCESSES};
use super::tables::CONSTANTS;
use crate::games::{Attempt, Field, Rules, Setup, Shape, Table, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure};
use crate::program::{Expr, Operand};
use crate::terms::{Clock, Kind, Metric, Outcome, Role, Step};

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

pub fn attempt() -> Attempt {
    Attempt {
        name: "asmythe/delver-use".into(),
        summary: "Work a Delver device several times in a row.".into(),
        inputs: joined(&[crafter::INPUTS, &[USES, BENNIES, PENALTY, POWER_SOURCE, USER_DIE, USER_WILD_CARD]]),
        tables: Table::all(&[&CONSTANTS]),
        figures: vec![MAX_USES, RECHARGE_HOURS],
        steps: vec![ACTIVATE],
        outcomes: vec![MALFUNCTION, CATASTROPHE],
        metrics: vec![
            Metric::new("activations", "uses", "Times that it works before it stops.")
                .playing(Role::Duration)
                .over_all_trials(),
            Metric::time("repair_hours", Clock::Hours, "Time to put it right."),
            BENNIES_SPENT,
        ],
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
