//! Building a Delver device week by week.

use super::crafter::{self, BENNIES, BENNIES_SPENT, CRITICAL, MODIFIER, Roller, SKILL_DIE, SUCCESSES};
use crate::games::{Attempt, Field, Rules, Setup, joined};
use crate::problem::Result;
use crate::procedure::{Builder, Figure};
use crate::program::{Operand, Sight};
use crate::terms::{Clock, Metric, Role, Step};

const MODIFIERS: Field = Field::number("modifiers", 1..=1_000, "How many power modifiers the device offers.");
const SUCCESSES_NEEDED: Figure =
    Figure::new("successes_needed", "successes needed", "What the weeks must add up to.").changeable();
const CHARGES_HELD: Figure = Figure::new("max_charges", "charges at most", "The most that the device can hold.");
const WEEK: Step = Step::new("week", "One week's roll; a critical failure undoes all the work so far.")
    .exposing(&[SUCCESSES, CRITICAL, ("progress", "Successes and raises gathered so far.")])
    .repeated();

pub fn attempt() -> Attempt {
    Attempt {
        name: "asmythe/delver-enchant".into(),
        summary: "Build a Delver device with a large power source and modifiers to switch on, week by week.".into(),
        inputs: joined(&[crafter::INPUTS, &[BENNIES, MODIFIERS]]),
        figures: vec![SUCCESSES_NEEDED, CHARGES_HELD],
        steps: vec![WEEK],
        metrics: vec![
            Metric::new("restarts", "restarts", "Times that the work went back to nothing.").playing(Role::Drain),
            Metric::time("weeks", Clock::Weeks, "Weeks worked."),
            BENNIES_SPENT,
        ],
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
